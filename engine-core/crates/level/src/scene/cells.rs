//! A zone's objects, in cells of those that stand near each other, for culling and picking.
//!
//! A cell that holds too many is halved where its objects' keys first differ. So the tree depends only on the objects,
//! and an edit makes new cells only along the way to those that it touched.

use std::sync::Arc;

use engine_assets::prelude::*;
use engine_base::space::{Bounds, Ray};
use engine_map::ObjectId;
use engine_map::prelude::*;
use glam::{DVec3, Vec4};

use super::batch::{ShapeBox, bounds_around};
use super::{Batch, Instance, Shape};

const MOST_IN_A_CELL: usize = 128;
/// Fewer are not worth waking another core for.
const FEWEST_SHARED_OUT: usize = 8192;

/// The bits of X and Z in whole units, taken in turn, and then the object's id.
#[derive(Clone, Copy)]
pub struct Key(u64);

impl Key {
    pub fn new(id: ObjectId, pos: DVec3) -> Self {
        let spread = |at: f64| {
            let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
            let bits = u64::from((f64::from(at as f32) + 32768.0) as u16);
            steps.into_iter().fold(bits, |bits, (by, mask)| (bits | bits << by) & mask)
        };
        Self((spread(pos.x) << 1 | spread(pos.z)) << 32 | u64::from(id.number()))
    }

    fn has(self, bit: u64) -> bool {
        self.0 & bit != 0
    }
}

/// The shapes that instances count in, with their boxes.
#[derive(Clone, Default)]
pub struct Palette {
    pub shapes: Arc<[Shape]>,
    boxes: Arc<[ShapeBox]>,
}

impl Palette {
    pub fn place_of(&mut self, shape: &Shape) -> u32 {
        let place = self.shapes.iter().position(|known| known == shape).unwrap_or_else(|| {
            self.shapes = self.shapes.iter().chain([shape]).cloned().collect();
            self.boxes = self.boxes.iter().copied().chain([ShapeBox::of(shape)]).collect();
            self.shapes.len() - 1
        });
        place as u32
    }
}

#[derive(Clone, Copy)]
pub struct Entry {
    id: ObjectId,
    instance: Instance,
    ball: Vec4,
    rank: f32,
}

impl Entry {
    pub fn new(id: ObjectId, instance: Instance, palette: &Palette) -> Self {
        let ball = palette.boxes[instance.shape as usize].ball(instance.matrix);
        Self { id, instance, ball, rank: ball.w * ball.w / id.chance() }
    }

    /// The highest rank comes first.
    fn order(&self) -> u64 {
        u64::from(!self.rank.to_bits()) << 32 | u64::from(self.id.number())
    }

    fn key(&self) -> Key {
        Key::new(self.id, self.instance.matrix.translation.as_dvec3())
    }
}

pub struct Cell {
    pub batch: Arc<Batch>,
    /// One for each instance.
    pub ids: Vec<ObjectId>,
}

impl Cell {
    fn entries(&self) -> impl Iterator<Item = Entry> {
        let Batch { instances, balls, ranks, .. } = &*self.batch;
        (0..self.ids.len()).map(|at| Entry {
            id: self.ids[at],
            instance: instances[at],
            ball: balls[at],
            rank: ranks[at],
        })
    }
}

/// A clone shares them all.
#[derive(Clone, Default)]
pub struct Cells(Option<Arc<Node>>);

struct Node {
    count: usize,
    bounds: Bounds,
    content: Content,
}

enum Content {
    One(Cell),
    /// Its keys agree with `like` above `bit`, which tells the halves apart.
    Halves {
        like: Key,
        bit: u64,
        halves: [Cells; 2],
    },
}

/// An entry by its key and its place in a list, which is quicker to move about.
type Tag = (Key, u32);

impl Cells {
    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(0, |node| node.count)
    }

    pub fn bounds(&self) -> Bounds {
        self.0.as_ref().map_or(Bounds::EMPTY, |node| node.bounds)
    }

    pub fn all(&self) -> impl Iterator<Item = &Cell> {
        let mut open = vec![self];
        std::iter::from_fn(move || {
            loop {
                match open.pop()?.0.as_ref().map(|node| &node.content) {
                    Some(Content::One(cell)) => return Some(cell),
                    Some(Content::Halves { halves, .. }) => open.extend(halves.iter().rev()),
                    None => {}
                }
            }
        })
    }

    /// Visits the cells that a ray meets before `limit`, the nearer half first. A visit may lower the limit.
    pub fn along(&self, ray: &Ray, limit: &mut f64, visit: &mut impl FnMut(&Cell, &mut f64)) {
        match self.0.as_ref().map(|node| &node.content) {
            Some(Content::One(cell)) => visit(cell, limit),
            Some(Content::Halves { halves, .. }) => {
                for (enter, half) in super::nearer_first(ray, halves.each_ref().map(Self::bounds)) {
                    if enter <= *limit {
                        halves[half].along(ray, limit, visit);
                    }
                }
            }
            None => {}
        }
    }

    /// Without some objects, which it need not hold, and then with others.
    pub fn changed(&self, removed: &mut [Key], added: &[Entry], palette: &Palette) -> Self {
        self.change(removed, &mut tags_of(added), added, palette)
    }

    fn change(&self, removed: &mut [Key], tags: &mut [Tag], added: &[Entry], palette: &Palette) -> Self {
        let Some(node) = &self.0 else { return Self::of(tags, added, palette) };
        match &node.content {
            _ if removed.is_empty() && tags.is_empty() => self.clone(),
            Content::One(cell) => {
                removed.sort_unstable_by_key(|key| key.0 as u32);
                // Most ids need no search, since no removed one shares their last bits.
                let sieve = removed.iter().fold(0_u128, |sieve, key| sieve | 1 << (key.0 % 128));
                let is_removed = |id: u32| {
                    sieve >> (id % 128) & 1 != 0 && removed.binary_search_by_key(&id, |key| key.0 as u32).is_ok()
                };
                tags.sort_unstable_by_key(|(_, at)| added[*at as usize].order());
                let mut arrivals = tags.iter().map(|(_, at)| added[*at as usize]).peekable();
                let mut entries = Vec::with_capacity(cell.ids.len() + tags.len());
                for entry in cell.entries().filter(|entry| !is_removed(entry.id.number())) {
                    entries.extend(std::iter::from_fn(|| arrivals.next_if(|it| it.order() < entry.order())));
                    entries.push(entry);
                }
                entries.extend(arrivals);
                match entries.len() {
                    1..=MOST_IN_A_CELL => Self::cell(entries.iter(), palette),
                    _ => Self::of(&mut tags_of(&entries), &entries, palette),
                }
            }
            &Content::Halves { like, bit, ref halves } => {
                let is_large = removed.len() + tags.len() >= FEWEST_SHARED_OUT;
                let higher = first_difference(like, tags).filter(|higher| *higher > bit);
                let (bit, [low, high]) = match higher {
                    Some(bit) if like.has(bit) => (bit, [&Self(None), self]),
                    Some(bit) => (bit, [self, &Self(None)]),
                    None => (bit, halves.each_ref()),
                };
                let (tags, removed) = (split(tags, |it| it.0.has(bit)), split(removed, |key| key.has(bit)));
                let halves = both(
                    is_large,
                    || low.change(removed.0, tags.0, added, palette),
                    || high.change(removed.1, tags.1, added, palette),
                );
                Self::joined(like, bit, halves, palette)
            }
        }
    }

    fn of(tags: &mut [Tag], entries: &[Entry], palette: &Palette) -> Self {
        let Some(&(like, _)) = tags.first() else { return Self(None) };
        if let Some(bit) = first_difference(like, tags).filter(|_| tags.len() > MOST_IN_A_CELL) {
            let (is_large, (low, high)) = (tags.len() >= FEWEST_SHARED_OUT, split(tags, |it| it.0.has(bit)));
            let halves = both(is_large, || Self::of(low, entries, palette), || Self::of(high, entries, palette));
            return Self::joined(like, bit, halves, palette);
        }
        let mut ranked: Vec<_> = tags.iter().map(|(_, at)| (entries[*at as usize].order(), *at)).collect();
        ranked.sort_unstable_by_key(|(order, _)| *order);
        Self::cell(ranked.iter().map(|(_, at)| &entries[*at as usize]), palette)
    }

    fn cell<'a>(in_order: impl Iterator<Item = &'a Entry> + Clone, palette: &Palette) -> Self {
        let instances: Vec<_> = in_order.clone().map(|it| it.instance).collect();
        let (count, bounds) = (instances.len(), bounds_around(&instances, &palette.boxes));
        let (balls, ranks) =
            (in_order.clone().map(|it| it.ball).collect(), in_order.clone().map(|it| it.rank).collect());
        let batch = Arc::new(Batch { shapes: palette.shapes.clone(), instances, balls, ranks, bounds, ground: None });
        let content = Content::One(Cell { batch, ids: in_order.map(|it| it.id).collect() });
        Self(Some(Arc::new(Node { count, bounds, content })))
    }

    fn joined(like: Key, bit: u64, halves: [Self; 2], palette: &Palette) -> Self {
        let count = halves[0].count() + halves[1].count();
        match halves {
            [only, Self(None)] | [Self(None), only] => only,
            _ if count <= MOST_IN_A_CELL => {
                let entries: Vec<_> = halves.iter().flat_map(Self::all).flat_map(Cell::entries).collect();
                Self::of(&mut tags_of(&entries), &entries, palette)
            }
            _ => {
                let bounds = halves[0].bounds().union(halves[1].bounds());
                Self(Some(Arc::new(Node { count, bounds, content: Content::Halves { like, bit, halves } })))
            }
        }
    }
}

fn tags_of(entries: &[Entry]) -> Vec<Tag> {
    entries.iter().map(Entry::key).zip(0..).collect()
}

/// The highest bit in which any key differs from one.
fn first_difference(like: Key, tags: &[Tag]) -> Option<u64> {
    tags.iter().fold(0, |all, (key, _)| all | (key.0 ^ like.0)).checked_ilog2().map(|place| 1 << place)
}

/// Those that are not high, and those that are.
fn split<T>(all: &mut [T], is_high: impl Fn(&T) -> bool) -> (&mut [T], &mut [T]) {
    let mut lows = 0;
    for index in 0..all.len() {
        let is_low = !is_high(&all[index]);
        all.swap(lows, index);
        lows += usize::from(is_low);
    }
    all.split_at_mut(lows)
}

fn both(is_large: bool, low: impl FnOnce() -> Cells + Send, high: impl FnOnce() -> Cells + Send) -> [Cells; 2] {
    if is_large { rayon::join(low, high).into() } else { [low(), high()] }
}
