//! Which locations are loaded, and which of their zones are alive.
//!
//! The `loader` reads a location whole, and each of its zones then has `zone_actors`. A zone near a player is alive:
//! its objects have actors of their own. Only a location with a player in it has living zones, so how long a worker
//! takes changes nothing in the game. `layout` decides which loaded zones are seen, and where.

mod layout;
mod loader;
mod object_actor;
mod warnings;
mod zone_actors;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Scene, ZoneScene};
use engine_map::syntax::relation::is_named_for_gameplay;
use engine_map::{Map, Name, ObjectId, ZoneId};
use glam::{DVec2, Vec3Swizzles};

use crate::behaviours::{TypeBehaviour, vocabulary};
use crate::locations::{location_of, zones_of};
use crate::physics::Walker;
use crate::volume::BoxIndex;
use crate::wiring::Part;
use crate::world::World;
use layout::WrappedZone;
use loader::Loader;
use warnings::{send_each_once, unknown_behaviours, unreadable_assets, unreadable_ground};

pub use object_actor::{Remains, SpawnContext};
pub use zone_actors::ZoneActors;

/// How near a link the player must be for the location beyond it to be loaded.
const LOADING: Hysteresis = Hysteresis { starts_within: 60.0, stops_beyond: 90.0 };
/// How near a zone the player must be for it to be alive.
const LIVING: Hysteresis = Hysteresis { starts_within: 80.0, stops_beyond: 110.0 };

/// How far the player goes before the zones near them are listed again.
const NEARBY_MARGIN: f64 = 32.0;

/// Two distances, so that something does not start and stop with each step across one.
struct Hysteresis {
    starts_within: f64,
    stops_beyond: f64,
}

impl Hysteresis {
    fn is_on(&self, distance: f64, was_on: bool) -> bool {
        distance <= if was_on { self.stops_beyond } else { self.starts_within }
    }
}

/// Where a player is.
#[derive(Clone, Copy)]
pub struct PlayerPlace {
    /// The indexes of their zone and of its location.
    zone: usize,
    pub location: usize,
    place: DVec2,
}

impl PlayerPlace {
    pub fn of(map: &Map, walker: &Walker) -> Option<Self> {
        let zone = map.zone_index(walker.zone().id())?;
        Some(Self { zone, location: map.locations().index_of_zone(zone), place: walker.position().xz() })
    }
}

#[derive(Default)]
pub struct Streaming {
    /// The loaded zones, by their index in the map.
    pub zones: BTreeMap<usize, ZoneActors>,
    /// The locations that were wanted in the last step.
    wanted: BTreeSet<usize>,
    loader: Loader,
    /// The copies that each location with a player in it has.
    wrapped_zones: BTreeMap<usize, Vec<WrappedZone>>,
    /// The zones of a large land whose images have been looked at, and warned of if need be.
    grounds_read: HashSet<ZoneId>,
    /// For each player, the zones that are so near that they may wake or sleep, as of their place when those were
    /// listed.
    nearby: Vec<Option<(DVec2, Vec<usize>)>>,
    /// The players' locations when the layout was last worked out, or `None` if zones have come or gone since.
    laid_out_for: Option<BTreeSet<usize>>,
    /// The locations whose triggers the world has, as the map is now.
    has_volumes_of: BTreeSet<usize>,
    /// Counts down the steps until what was unloaded has left the world, and its assets can be released.
    steps_until_release: u32,
}

impl Streaming {
    pub fn new(prepared: Scene) -> Self {
        Self { loader: Loader::new(prepared), ..Self::default() }
    }

    /// Loads, unloads, wakes and puts to sleep, by where the players are. Their locations are loaded when this returns.
    pub fn update(&mut self, context: &mut SpawnContext<'_>, players: &[PlayerPlace]) {
        let homes: BTreeSet<_> = players.iter().map(|player| player.location).collect();
        let wanted: BTreeSet<_> =
            players.iter().flat_map(|player| self.wanted_locations(context, player.location, player.place)).collect();
        let has_changed = self.laid_out_for.is_none() || wanted != self.wanted || self.loader.is_busy();
        if has_changed {
            self.start_loading(context.level, &wanted);
            self.take_in_loaded(context, |location| homes.contains(&location));
            self.unload_all_but(context, &wanted);
            self.wanted = wanted;
        }

        if self.has_volumes_of != homes {
            context.world.views.all.retain(|location, _| homes.contains(location));
            for home in homes.difference(&self.has_volumes_of) {
                register_volumes(context, *home);
            }
            self.has_volumes_of = homes.clone();
        }
        if self.laid_out_for.as_ref() != Some(&homes) {
            self.nearby.clear();
            self.wrapped_zones = layout::lay_out(&mut self.zones, context, &homes);
            self.laid_out_for = Some(homes);
        }
        self.wake_near_zones(context, players);
        for (home, copies) in &self.wrapped_zones {
            let wrapped_actors = copies.iter().flat_map(|wrapped| {
                self.zones[&wrapped.index].actors().map(|actor| (actor, wrapped.shift.extend(0.0).xzy()))
            });
            context.world.views.all.entry(*home).or_default().set_wrapped_actors(wrapped_actors);
        }

        if self.steps_until_release == 1 {
            context.level.assets.release_unused();
        }
        self.steps_until_release = self.steps_until_release.saturating_sub(1);
    }

    /// Whether a zone is part of the world of the current view.
    pub fn shows(&self, world: &World, map: &Map, zone: ZoneId) -> bool {
        let loaded = map.zone_index(zone).and_then(|index| self.zones.get(&index));
        loaded.is_some_and(|loaded| !loaded.is_hidden()) && world.views.current().has(Some(zone))
    }

    pub fn is_loading(&self) -> bool {
        self.loader.is_busy()
    }

    /// Waits for all the locations that are loading, and takes them in.
    pub fn finish_loading(&mut self, context: &mut SpawnContext<'_>) {
        self.take_in_loaded(context, |_| true);
    }

    /// Shows what the logic has done to objects since this was last called.
    pub fn follow_logic(&mut self, context: &mut SpawnContext<'_>) {
        let map = &context.level.map;
        let spawned = std::mem::take(&mut context.world.objects.spawned);
        let changed = std::mem::take(&mut context.world.objects.changed);
        if spawned.is_empty() && changed.is_empty() {
            return;
        }
        for id in &spawned {
            context.start_afresh(*id);
        }
        let objects = map.objects(changed.union(&spawned).copied());
        for of_zone in objects.chunk_by(|left, right| left.zone().id() == right.zone().id()) {
            if let Some(zone) = map.zone_index(of_zone[0].zone().id()).and_then(|index| self.zones.get_mut(&index)) {
                zone.follow_logic(context, of_zone, &spawned);
            }
        }
    }

    /// Takes in an edit. `context` has the level after it, and `affected` the objects that it changed from afar.
    pub fn follow_edit(
        &mut self,
        context: &mut SpawnContext<'_>,
        before: &Level,
        has_new_assets: bool,
        affected: &BTreeSet<ObjectId>,
    ) {
        let level = context.level;
        let has_same_types = Arc::ptr_eq(&before.project, &level.project);
        let affects_every_zone = has_new_assets
            || !has_same_types
            || !before.images.is_same(&level.images)
            || !Arc::ptr_eq(before.map.locations(), level.map.locations());
        // What is loading or prepared is of the map as it was.
        self.loader = Loader::default();

        let mut new_warnings = Vec::new();
        for old in std::mem::take(&mut self.zones).into_values() {
            let Some(index) = level.map.zone_index(old.scene.zone.id()) else {
                old.unload(context);
                continue;
            };
            let zone = &level.map.zones()[index];
            let is_affected = zone.objects_among(affected).next().is_some();
            if !affects_every_zone && !is_affected && Arc::ptr_eq(zone, &old.scene.zone) {
                self.zones.insert(index, old);
                continue;
            }
            let (scene, _) = ZoneScene::build(level, zone, Some(&old.scene), LoadMode::Wait);
            // A warning is new if the player has not yet been told it in these words.
            let told: BTreeSet<_> = unreadable_assets(before, &old.scene).iter().map(ToString::to_string).collect();
            let warnings = unreadable_assets(level, &scene).into_iter();
            new_warnings.extend(warnings.filter(|warning| !told.contains(&warning.to_string())));
            self.zones.insert(index, old.follow_edit(context, scene, has_same_types, affected));
        }
        send_each_once(context.world, &new_warnings);
        self.has_volumes_of.clear();
        self.laid_out_for = None;
    }

    /// A player's location, those that a nearby link leads into, and those that any player is expected in.
    fn wanted_locations(&self, context: &SpawnContext<'_>, home: usize, player: DVec2) -> BTreeSet<usize> {
        let map = &context.level.map;
        let mut wanted = BTreeSet::from([home]);
        let expected_zones = context.world.expected_zones.iter().filter_map(|number| map.zone_numbered(*number));
        wanted.extend(expected_zones.filter_map(|zone| location_of(map, zone.id())));

        if map.locations().all().len() == 1 {
            return wanted;
        }
        for (_, zone) in self.zones.range(map.locations().all()[home].zones()) {
            let Some(footprint) = zone.footprint() else { continue };
            if footprint.distance_to(player) > LOADING.stops_beyond {
                continue;
            }
            for side in Side::ALL {
                let Some(neighbor) = map.neighbor(&zone.scene.zone, side) else { continue };
                let edge = Footprint::centred(footprint.size() * side.along()).moved(footprint.middle_of(side));
                let is_loaded = map.zone_index(neighbor.id()).is_some_and(|index| self.zones.contains_key(&index));
                if LOADING.is_on(edge.distance_to(player), is_loaded) {
                    wanted.extend(location_of(map, neighbor.id()));
                }
            }
        }
        wanted
    }

    fn start_loading(&mut self, level: &Level, locations: &BTreeSet<usize>) {
        for &location in locations {
            let zones = level.map.locations().all()[location].zones();
            if self.zones.range(zones.clone()).count() < zones.len() {
                self.loader.start(level, location);
            }
        }
    }

    /// Takes in the locations that have loaded, and those that it `waits_for`.
    fn take_in_loaded(&mut self, context: &mut SpawnContext<'_>, waits_for: impl Fn(usize) -> bool) {
        for scenes in self.loader.take(waits_for) {
            let mut warnings = Vec::new();
            for scene in &scenes {
                warnings.extend(unreadable_assets(context.level, scene));
                warnings.extend(unknown_behaviours(context.level, context.behaviours, scene));
            }
            send_each_once(context.world, &warnings);
            self.laid_out_for = None;
            for scene in scenes {
                if let Some(index) = context.level.map.zone_index(scene.zone.id()) {
                    self.zones.entry(index).or_insert_with(|| ZoneActors::new(context, scene));
                }
            }
        }
    }

    fn unload_all_but(&mut self, context: &mut SpawnContext<'_>, wanted: &BTreeSet<usize>) {
        let locations = context.level.map.locations();
        for (_, zone) in self.zones.extract_if(.., |index, _| !wanted.contains(&locations.index_of_zone(*index))) {
            zone.unload(context);
            self.steps_until_release = 2;
            self.laid_out_for = None;
        }
    }

    /// Wakes the zones that are near a player in their location, and puts all others to sleep.
    fn wake_near_zones(&mut self, context: &mut SpawnContext<'_>, players: &[PlayerPlace]) {
        if self.nearby.len() != players.len() {
            self.nearby = vec![None; players.len()];
        }
        for (index, player) in players.iter().enumerate() {
            if self.nearby[index].as_ref().is_none_or(|(at, _)| at.distance(player.place) > NEARBY_MARGIN) {
                let is_nearby = |zone: &usize| {
                    self.zones[zone].is_alive()
                        || self.distance_to(*zone, player) <= LIVING.stops_beyond + NEARBY_MARGIN
                };
                self.nearby[index] = Some((player.place, self.zones.keys().copied().filter(is_nearby).collect()));
            }
        }
        let mut due: Vec<_> = self.nearby.iter().flatten().flat_map(|(_, zones)| zones.iter().copied()).collect();
        due.extend(players.iter().map(|player| player.zone));
        due.sort_unstable();
        due.dedup();
        for index in due {
            let location = context.level.map.locations().index_of_zone(index);
            let was_alive = self.zones.get(&index).is_some_and(ZoneActors::is_alive);
            let should_live = players.iter().any(|player| {
                player.zone == index
                    || (player.location == location && LIVING.is_on(self.distance_to(index, player), was_alive))
            });
            let Some(zone) = self.zones.get_mut(&index) else { continue };
            if should_live && !zone.is_alive() {
                zone.wake(context);
                if !context.level.has_small_land() && self.grounds_read.insert(zone.scene.zone.id()) {
                    send_each_once(context.world, &unreadable_ground(context.level, &zone.scene));
                }
            } else if !should_live && zone.is_alive() {
                zone.sleep(context);
            }
        }
    }

    /// How far a player is from a loaded zone, or from the nearest copy of it in a world that wraps around.
    fn distance_to(&self, index: usize, player: &PlayerPlace) -> f64 {
        let Some(footprint) = self.zones.get(&index).and_then(ZoneActors::footprint) else { return f64::INFINITY };
        let copies = self.wrapped_zones.get(&player.location).into_iter().flatten();
        let shifts = copies.filter(|copy| copy.index == index).map(|copy| copy.shift).chain([DVec2::ZERO]);
        shifts.map(|shift| footprint.moved(shift).distance_to(player.place)).fold(f64::INFINITY, f64::min)
    }
}

/// Gives the world the triggers and other volumes of a location. A large one may reach far beyond its own zone, so they
/// do not sleep.
fn register_volumes(context: &mut SpawnContext<'_>, location: usize) {
    let level = context.level;
    let is_volume = |name: &Name| {
        vocabulary::is_volume_type(level, name)
            && matches!(context.behaviours.of_type(level, name), TypeBehaviour::Stock(_))
    };
    let mut parts = Vec::new();
    for zone in zones_of(&level.map, location) {
        let types: Vec<_> =
            zone.object_types().iter().filter(|name| is_named_for_gameplay(name) && is_volume(name)).collect();
        if !types.is_empty() {
            let objects = zone.objects_of_types(|name| types.contains(&name));
            parts.extend(objects.filter_map(|object| context.circuit.part(object.id())));
        }
    }
    context.world.views.all.entry(location).or_default().volumes =
        BoxIndex::new(parts, |part: &Arc<Part>| part.body.bounds());
}
