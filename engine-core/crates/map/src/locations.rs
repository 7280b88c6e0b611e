//! Where locations start, and which model each name has in them.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use easy_ext::ext;
use engine_base::space::Side;

use crate::syntax::content::Declaration;
use crate::syntax::relation::has_built_in_name;
use crate::syntax::type_name::Name;
use crate::zone::Zone;

/// A run of zones that load together. Within it each model is declared once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    zones: Range<usize>,
    name: Option<String>,
    /// The first declaration of each name, and the index of its zone.
    declared: BTreeMap<Name, (Declaration, usize)>,
}

impl Location {
    /// Its zones' places in [`Map::zones`](crate::Map::zones).
    pub fn zones(&self) -> Range<usize> {
        self.zones.clone()
    }

    /// The name that its first terrain gives it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The model of a type. Of two declarations, the first counts.
    pub fn declaration(&self, type_name: &Name) -> Option<&Declaration> {
        self.declared.get(type_name).map(|(declaration, _)| declaration)
    }

    /// Every model that it loads, by name.
    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.declared.values().map(|(declaration, _)| declaration)
    }
}

/// Where in a location a type is declared.
#[ext(LocationExt)]
pub impl Location {
    /// The index of the first zone that declares a type.
    fn declaring_zone(&self, type_name: &Name) -> Option<usize> {
        self.declared.get(type_name).map(|(_, zone)| *zone)
    }
}

/// All the locations of a map, in file order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Locations {
    all: Vec<Location>,
    index_of_zone: Vec<usize>,
}

impl Locations {
    /// Works out the boundaries by the format's rule. A zone starts a location if its terrain names one, or if it
    /// declares a type again, and either has no link with the location before it or declares all that it uses.
    pub(crate) fn find(zones: &[Arc<Zone>]) -> Self {
        // The numbers of the current location's zones, and those that its zones link to.
        let mut numbers = HashSet::new();
        let mut link_targets = HashSet::new();
        Self::build(zones, |index, current| {
            let zone = &zones[index];
            let links = || Side::ALL.into_iter().filter_map(|side| zone.terrain()?.neighbor(side));
            let starts = current.is_none_or(|current| {
                let is_linked = zone.number().is_some_and(|number| link_targets.contains(&number))
                    || links().any(|number| numbers.contains(&number));
                let redeclares = zone.declarations().iter().any(|own| current.declared.contains_key(&own.name));
                zone.names_a_location() || (redeclares && (!is_linked || declares_all_it_uses(zone, current)))
            });
            if starts {
                numbers.clear();
                link_targets.clear();
            }
            numbers.extend(zone.number());
            link_targets.extend(links());
            starts
        })
    }

    /// The locations that there would be with boundaries before these zones.
    pub(crate) fn with_starts(zones: &[Arc<Zone>], starts: &[bool]) -> Self {
        Self::build(zones, |index, _| starts[index])
    }

    fn build(zones: &[Arc<Zone>], mut starts: impl FnMut(usize, Option<&Location>) -> bool) -> Self {
        let mut locations = Self::default();
        for (index, zone) in zones.iter().enumerate() {
            if starts(index, locations.all.last()) || index == 0 {
                let name = zone.terrain().and_then(|terrain| terrain.location.clone());
                locations.all.push(Location { zones: index..index, name, declared: BTreeMap::new() });
            }
            let last = locations.all.len() - 1;
            let current = &mut locations.all[last];
            current.zones.end = index + 1;
            for declaration in zone.declarations() {
                current.declared.entry(declaration.name.clone()).or_insert_with(|| (declaration.clone(), index));
            }
            locations.index_of_zone.push(last);
        }
        locations
    }

    /// Each location.
    pub fn all(&self) -> &[Location] {
        &self.all
    }

    /// The index in [`Locations::all`] for the zone at an index in the map.
    ///
    /// # Panics
    /// If the map has no zone at that index.
    pub fn index_of_zone(&self, zone_index: usize) -> usize {
        self.index_of_zone[zone_index]
    }

    /// The location of the zone at an index in the map.
    ///
    /// # Panics
    /// If the map has no zone at that index.
    pub fn of_zone(&self, zone_index: usize) -> &Location {
        &self.all[self.index_of_zone(zone_index)]
    }

    pub(crate) fn starts_at(&self, zone_index: usize) -> bool {
        self.of_zone(zone_index).zones.start == zone_index
    }
}

/// Whether a zone itself declares every type that it uses. A terrain whose name nothing has declared is built from its
/// LimTex, so it uses no model, and nor does a built-in type.
fn declares_all_it_uses(zone: &Zone, current: &Location) -> bool {
    let own: HashSet<&Name> = zone.declarations().iter().map(|declaration| &declaration.name).collect();
    let terrain = zone.terrain().map(|terrain| &terrain.type_name).filter(|name| current.declared.contains_key(name));
    let needs_model = |name: &&Name| !has_built_in_name(name) || current.declared.contains_key(name);
    zone.object_types().iter().filter(needs_model).chain(terrain).all(|name| own.contains(name))
}
