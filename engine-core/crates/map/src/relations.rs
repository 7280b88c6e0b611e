//! Finding objects by their ids, and those that refer to an id, without visiting them all.
//!
//! The index is made when it is first asked for, so a map that has no relations never pays for one. After an edit it
//! is brought up to date from the pages that differ. Its tables are persistent, so snapshots share them.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use rayon::prelude::*;

use crate::ids::ObjectId;
use crate::page::{Page, PageChanges};
use crate::syntax::relation::Relation;
use crate::syntax::type_name::Name;
use crate::syntax::uid::Uid;
use crate::zone::{Zone, ZoneExt};

/// Fewer pages than twice this are not worth waking another core for.
const PAGES_PER_TASK: usize = 16;

/// The objects that have each key.
#[derive(Clone)]
pub struct Table<K>(imbl::HashMap<K, Arc<BTreeSet<ObjectId>>>);

impl<K> Default for Table<K> {
    fn default() -> Self {
        Self(imbl::HashMap::default())
    }
}

impl<K: Clone + Eq + Hash> Table<K> {
    /// The objects that have a key, the oldest first.
    pub fn get(&self, key: &K) -> impl Iterator<Item = ObjectId> + use<'_, K> {
        self.0.get(key).into_iter().flat_map(|ids| ids.iter().copied())
    }

    pub fn count(&self, key: &K) -> usize {
        self.0.get(key).map_or(0, |ids| ids.len())
    }

    pub fn contains(&self, key: &K) -> bool {
        self.0.contains_key(key)
    }

    /// Every key that an object has, in no order.
    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.0.keys()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn change(&mut self, key: &K, ids: &[ObjectId], is_added: bool) {
        let set = Arc::make_mut(self.0.entry(key.clone()).or_default());
        if is_added {
            set.extend(ids);
            return;
        }
        for id in ids {
            set.remove(id);
        }
        if set.is_empty() {
            self.0.remove(key);
        }
    }
}

/// The relations of a whole map, as they are written. [`MapHierarchyExt`](crate::prelude) makes sense of them.
#[derive(Clone, Default)]
pub struct Relations {
    /// The objects that have each id. There is only one, unless the map has a mistake.
    pub holders: Table<Uid>,
    /// The objects that have each id as their `Parent`.
    pub members: Table<Uid>,
    /// The objects that have each id in any other property.
    pub referrers: Table<Uid>,
    /// The groups that name each prefab.
    pub instances: Table<Name>,
    /// The objects that each shape has made.
    pub generated: Table<Uid>,
    /// How many objects each layer has.
    pub layers: imbl::OrdMap<Name, usize>,
}

impl Relations {
    /// Adds or removes some objects, each with its relation.
    fn change(&mut self, objects: &[(ObjectId, &Arc<Relation>)], is_added: bool) {
        for run in objects.chunk_by(|left, right| Arc::ptr_eq(left.1, right.1)) {
            let ids: Vec<_> = run.iter().map(|(id, _)| *id).collect();
            let Relation { uid, parent, layer, prefab, references, maker, is_piece: _ } = &**run[0].1;
            if let Some(uid) = uid {
                self.holders.change(uid, &ids, is_added);
            }
            if let Some(parent) = parent {
                self.members.change(parent, &ids, is_added);
            }
            for reference in references {
                self.referrers.change(reference, &ids, is_added);
            }
            if let Some(prefab) = prefab {
                self.instances.change(prefab, &ids, is_added);
            }
            if let Some(maker) = maker {
                self.generated.change(maker, &ids, is_added);
            }
            if let Some(layer) = layer {
                let count = self.layers.entry(layer.clone()).or_default();
                *count = if is_added { *count + ids.len() } else { *count - ids.len() };
                if *count == 0 {
                    self.layers.remove(layer);
                }
            }
        }
    }
}

/// The relations of one state of a map's zones.
#[derive(Default)]
struct Snapshot {
    zones: Vec<Arc<Zone>>,
    relations: Arc<Relations>,
}

impl Snapshot {
    /// The snapshot of a later state. Its relations keep their address unless one has changed.
    fn followed_by(&self, zones: &[Arc<Zone>]) -> Self {
        let [old_pages, new_pages] = changed_pages(&self.zones, zones);
        new_pages.par_iter().with_min_len(PAGES_PER_TASK).for_each(|page| _ = page.relations());
        let mut removed: HashMap<_, _> = old_pages.iter().flat_map(|page| page.related_objects()).collect();
        let mut added = Vec::new();
        for (id, relation) in new_pages.iter().flat_map(|page| page.related_objects()) {
            if removed.get(&id) == Some(&relation) {
                removed.remove(&id);
            } else {
                added.push((id, relation));
            }
        }
        let mut relations = self.relations.clone();
        if !removed.is_empty() || !added.is_empty() {
            let mut removed = Vec::from_iter(removed);
            removed.sort_unstable_by_key(|(id, _)| *id);
            let changed = Arc::make_mut(&mut relations);
            changed.change(&removed, false);
            changed.change(&added, true);
        }
        Self { zones: zones.to_vec(), relations }
    }
}

/// The pages that only the old zones have, and those that only the new ones have.
pub fn changed_pages<'a>(old: &'a [Arc<Zone>], new: &'a [Arc<Zone>]) -> [Vec<&'a Page>; 2] {
    let is_in_place =
        |index: usize, zone, others: &[Arc<Zone>]| others.get(index).is_some_and(|own| Arc::ptr_eq(own, zone));
    let mut old_by_id = HashMap::default();
    for (index, zone) in old.iter().enumerate() {
        if !is_in_place(index, zone, new) {
            old_by_id.insert(zone.id(), zone);
        }
    }
    let mut removed = Vec::new();
    let mut added = Vec::new();
    for (index, zone) in new.iter().enumerate() {
        if is_in_place(index, zone, old) {
            continue;
        }
        let old_pages = old_by_id.remove(&zone.id()).map_or(&[][..], |old| old.pages());
        let changes = PageChanges::between(old_pages, zone.pages());
        removed.extend(changes.removed.iter().map(|page| &*old_pages[*page]));
        added.extend(changes.added.iter().map(|page| &*zone.pages()[*page]));
    }
    removed.extend(old_by_id.values().flat_map(|zone| zone.pages()).map(|page| &**page));
    [removed, added]
}

/// A map's relations, once they have been asked for. Snapshots of one state share them.
#[derive(Clone, Default)]
pub(crate) struct LazyRelations {
    current: Arc<OnceLock<Arc<Snapshot>>>,
    /// The latest earlier state whose relations are known.
    earlier: Arc<Snapshot>,
}

impl LazyRelations {
    pub fn of(&self, zones: &[Arc<Zone>]) -> &Arc<Relations> {
        // The work uses other cores, which may be asking too, so it must not be done while holding the cell.
        let current = match self.current.get() {
            Some(current) => current,
            None => {
                let made = Arc::new(self.earlier.followed_by(zones));
                self.current.get_or_init(|| made)
            }
        };
        &current.relations
    }

    /// Notes that the zones are about to change.
    pub fn invalidate(&mut self) {
        if let Some(known) = std::mem::take(&mut self.current).get() {
            self.earlier = known.clone();
        }
    }
}
