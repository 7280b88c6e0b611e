//! A zone's objects, in cells of those that stand near each other, for culling and picking.
//!
//! The cells are the leaves of a radix tree over Morton codes: one that holds too many objects is halved at the first
//! bit in which their keys differ. So the tree depends only on the objects, and an edit makes new nodes only along the
//! way to the cells that it touched. All other nodes are shared with earlier snapshots, which parry3d's BVH cannot do:
//! among 100,000 objects, moving one in a copy of that takes 16 times as long, and keeps 8 MB more.

use std::sync::Arc;

use engine_assets::prelude::*;
use engine_base::space::{Bounds, Ray};
use engine_map::ObjectId;
use engine_map::prelude::*;
use glam::{DVec3, Vec4};

use super::batch::{Batch, Instance, ShapeBox};
use super::shape::Shape;
use super::traversal::nearer_first;

const MAX_OBJECTS_PER_CELL: usize = 128;
/// Fewer changes than this are not worth waking another core for.
const MIN_PARALLEL_CHANGES: usize = 8192;

/// An object's place in the tree: the Morton code of its X and Z in whole units, and then its id.
#[derive(Clone, Copy)]
pub struct Key(u64);

impl Key {
    pub fn new(id: ObjectId, pos: DVec3) -> Self {
        let morton_code = spread_bits(pos.x) << 1 | spread_bits(pos.z);
        Self(morton_code << 32 | u64::from(id.number()))
    }

    fn has_bit(self, bit: u64) -> bool {
        self.0 & bit != 0
    }

    fn id_number(self) -> u32 {
        self.0 as u32
    }
}

/// A coordinate as 16 bits, with a gap before each. It is rounded as an instance's matrix is.
#[inline]
fn spread_bits(coordinate: f64) -> u64 {
    let mut bits = u64::from((f64::from(coordinate as f32) + 32768.0) as u16);
    bits = (bits | bits << 8) & 0x00ff_00ff;
    bits = (bits | bits << 4) & 0x0f0f_0f0f;
    bits = (bits | bits << 2) & 0x3333_3333;
    (bits | bits << 1) & 0x5555_5555
}

/// The shapes that a zone's instances name by index, with their boxes.
#[derive(Clone, Default)]
pub struct ShapeTable {
    shapes: Arc<[Shape]>,
    boxes: Arc<[ShapeBox]>,
}

impl ShapeTable {
    /// The index of a shape, which is added if it is new.
    pub fn index_of(&mut self, shape: &Shape) -> u32 {
        if let Some(index) = self.shapes.iter().position(|known| known == shape) {
            return index as u32;
        }
        self.shapes = self.shapes.iter().chain([shape]).cloned().collect();
        self.boxes = self.boxes.iter().copied().chain([ShapeBox::of(shape)]).collect();
        self.shapes.len() as u32 - 1
    }
}

/// All that a cell holds about one object.
#[derive(Clone, Copy)]
pub struct Entry {
    id: ObjectId,
    instance: Instance,
    sphere: Vec4,
    /// See [`Batch::ranks`].
    rank: f32,
}

impl Entry {
    pub fn new(id: ObjectId, instance: Instance, table: &ShapeTable) -> Self {
        let sphere = table.boxes[instance.shape as usize].bounding_sphere(instance.matrix);
        Self { id, instance, sphere, rank: sphere.w * sphere.w / id.unit_hash() }
    }

    /// Sorts the entries of a cell, the highest rank first.
    fn order(&self) -> u64 {
        u64::from(!self.rank.to_bits()) << 32 | u64::from(self.id.number())
    }
}

/// An entry's key and its index in a list, which is quicker to move about than the entry.
#[derive(Clone, Copy)]
struct Handle {
    key: Key,
    index: u32,
}

impl Handle {
    fn all_of(entries: &[Entry]) -> Vec<Self> {
        let key = |entry: &Entry| Key::new(entry.id, entry.instance.matrix.translation.as_dvec3());
        entries.iter().zip(0..).map(|(entry, index)| Self { key: key(entry), index }).collect()
    }

    fn entry(self, entries: &[Entry]) -> &Entry {
        &entries[self.index as usize]
    }
}

/// Some objects that stand near each other.
pub struct Cell {
    pub batch: Arc<Batch>,
    /// The object of each instance.
    pub ids: Vec<ObjectId>,
}

impl Cell {
    fn entries(&self) -> impl Iterator<Item = Entry> {
        let Batch { instances, spheres, ranks, .. } = &*self.batch;
        (0..self.ids.len()).map(|index| Entry {
            id: self.ids[index],
            instance: instances[index],
            sphere: spheres[index],
            rank: ranks[index],
        })
    }

    /// Its entries without those removed and with those added, in their order.
    fn merged(&self, removed: &mut [Key], handles: &mut [Handle], added: &[Entry]) -> Vec<Entry> {
        removed.sort_unstable_by_key(|key| key.id_number());
        // Most ids need no search, since no removed one shares their last bits.
        let last_bits = removed.iter().fold(0_u128, |bits, key| bits | 1 << (key.id_number() % 128));
        let is_removed = |id: u32| {
            last_bits >> (id % 128) & 1 != 0 && removed.binary_search_by_key(&id, |key| key.id_number()).is_ok()
        };
        handles.sort_unstable_by_key(|handle| handle.entry(added).order());
        let mut new_entries = handles.iter().map(|handle| *handle.entry(added)).peekable();
        let mut entries = Vec::with_capacity(self.ids.len() + handles.len());
        for kept in self.entries().filter(|entry| !is_removed(entry.id.number())) {
            while let Some(new) = new_entries.next_if(|new| new.order() < kept.order()) {
                entries.push(new);
            }
            entries.push(kept);
        }
        entries.extend(new_entries);
        entries
    }
}

/// A tree of cells, which may be empty. A clone shares them all.
#[derive(Clone, Default)]
pub struct Cells(Option<Arc<Node>>);

struct Node {
    count: usize,
    bounds: Bounds,
    kind: NodeKind,
}

enum NodeKind {
    Leaf(Cell),
    Branch(Branch),
}

struct Branch {
    /// A key that agrees with all of the branch's in the bits above `bit`.
    prefix: Key,
    /// The bit that tells the halves apart.
    bit: u64,
    halves: [Cells; 2],
}

impl Cells {
    /// How many objects they hold.
    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(0, |node| node.count)
    }

    pub fn bounds(&self) -> Bounds {
        self.0.as_ref().map_or(Bounds::EMPTY, |node| node.bounds)
    }

    pub fn all(&self) -> impl Iterator<Item = &Cell> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            loop {
                match stack.pop()?.kind() {
                    Some(NodeKind::Leaf(cell)) => return Some(cell),
                    Some(NodeKind::Branch(branch)) => stack.extend(branch.halves.iter().rev()),
                    None => {}
                }
            }
        })
    }

    /// Visits the cells that a ray meets before `limit`, the nearer half first. A visit may lower the limit.
    pub fn visit_along(&self, ray: &Ray, limit: &mut f64, visit: &mut impl FnMut(&Cell, &mut f64)) {
        match self.kind() {
            Some(NodeKind::Leaf(cell)) => visit(cell, limit),
            Some(NodeKind::Branch(Branch { halves, .. })) => {
                for (enter, half) in nearer_first(ray, halves.each_ref().map(Self::bounds)) {
                    if enter <= *limit {
                        halves[half].visit_along(ray, limit, visit);
                    }
                }
            }
            None => {}
        }
    }

    /// The tree without some objects, which it need not hold, and then with others.
    pub fn changed(&self, removed: &mut [Key], added: &[Entry], table: &ShapeTable) -> Self {
        self.change(removed, &mut Handle::all_of(added), added, table)
    }

    fn kind(&self) -> Option<&NodeKind> {
        self.0.as_ref().map(|node| &node.kind)
    }

    /// `handles` are those of `added` that belong under this node.
    fn change(&self, removed: &mut [Key], handles: &mut [Handle], added: &[Entry], table: &ShapeTable) -> Self {
        if removed.is_empty() && handles.is_empty() {
            return self.clone();
        }
        let branch = match self.kind() {
            None => return Self::build(handles, added, table),
            Some(NodeKind::Leaf(cell)) => {
                let entries = cell.merged(removed, handles, added);
                return match entries.len() {
                    1..=MAX_OBJECTS_PER_CELL => Self::leaf(entries.iter(), table),
                    _ => Self::build(&mut Handle::all_of(&entries), &entries, table),
                };
            }
            Some(NodeKind::Branch(branch)) => branch,
        };
        // A new key that differs above the branch's bit makes this whole branch one half of a new one.
        let empty = Self(None);
        let (bit, [low, high]) = match first_difference(branch.prefix, handles) {
            Some(bit) if bit > branch.bit && branch.prefix.has_bit(bit) => (bit, [&empty, self]),
            Some(bit) if bit > branch.bit => (bit, [self, &empty]),
            _ => (branch.bit, branch.halves.each_ref()),
        };
        let changes = removed.len() + handles.len();
        let (low_handles, high_handles) = partition(handles, |handle| handle.key.has_bit(bit));
        let (low_removed, high_removed) = partition(removed, |key| key.has_bit(bit));
        let halves = make_halves(
            changes,
            || low.change(low_removed, low_handles, added, table),
            || high.change(high_removed, high_handles, added, table),
        );
        Self::join(Branch { prefix: branch.prefix, bit, halves }, table)
    }

    /// A new tree of those of `entries` that have a handle.
    fn build(handles: &mut [Handle], entries: &[Entry], table: &ShapeTable) -> Self {
        let Some(&Handle { key: prefix, .. }) = handles.first() else { return Self(None) };
        let count = handles.len();
        if count > MAX_OBJECTS_PER_CELL
            && let Some(bit) = first_difference(prefix, handles)
        {
            let (low, high) = partition(handles, |handle| handle.key.has_bit(bit));
            let halves = make_halves(count, || Self::build(low, entries, table), || Self::build(high, entries, table));
            return Self::join(Branch { prefix, bit, halves }, table);
        }
        let mut ranked: Vec<_> = handles.iter().map(|handle| (handle.entry(entries).order(), handle.index)).collect();
        ranked.sort_unstable_by_key(|(order, _)| *order);
        Self::leaf(ranked.iter().map(|(_, index)| &entries[*index as usize]), table)
    }

    fn leaf<'a>(in_order: impl Iterator<Item = &'a Entry> + Clone, table: &ShapeTable) -> Self {
        let instances: Vec<_> = in_order.clone().map(|entry| entry.instance).collect();
        let count = instances.len();
        let spheres = in_order.clone().map(|entry| entry.sphere).collect();
        let ranks = in_order.clone().map(|entry| entry.rank).collect();
        let batch = Arc::new(Batch::of_measured(table.shapes.clone(), &table.boxes, instances, spheres, ranks));
        let bounds = batch.bounds;
        let kind = NodeKind::Leaf(Cell { batch, ids: in_order.map(|entry| entry.id).collect() });
        Self(Some(Arc::new(Node { count, bounds, kind })))
    }

    /// Makes a node of a branch, unless one half is empty or both fit in one cell.
    fn join(branch: Branch, table: &ShapeTable) -> Self {
        let [low, high] = &branch.halves;
        if low.0.is_none() {
            return high.clone();
        }
        if high.0.is_none() {
            return low.clone();
        }
        let count = low.count() + high.count();
        if count <= MAX_OBJECTS_PER_CELL {
            let entries: Vec<_> = low.all().chain(high.all()).flat_map(Cell::entries).collect();
            return Self::build(&mut Handle::all_of(&entries), &entries, table);
        }
        let bounds = low.bounds().union(high.bounds());
        Self(Some(Arc::new(Node { count, bounds, kind: NodeKind::Branch(branch) })))
    }
}

/// The highest bit in which any of the keys differs from `other`.
fn first_difference(other: Key, handles: &[Handle]) -> Option<u64> {
    let differences = handles.iter().fold(0, |all, handle| all | (handle.key.0 ^ other.0));
    differences.checked_ilog2().map(|position| 1 << position)
}

/// Reorders a list, and gives the items that are not high and those that are.
fn partition<T>(all: &mut [T], is_high: impl Fn(&T) -> bool) -> (&mut [T], &mut [T]) {
    let mut lows = 0;
    for index in 0..all.len() {
        let is_low = !is_high(&all[index]);
        all.swap(lows, index);
        lows += usize::from(is_low);
    }
    all.split_at_mut(lows)
}

/// Makes two halves, on two cores if there are enough changes.
fn make_halves(changes: usize, low: impl FnOnce() -> Cells + Send, high: impl FnOnce() -> Cells + Send) -> [Cells; 2] {
    if changes >= MIN_PARALLEL_CHANGES { rayon::join(low, high).into() } else { [low(), high()] }
}
