//! Which locations are loaded, and which of their zones are alive.
//!
//! A location loads whole. Only the player's own has living zones, so how long a worker takes changes nothing in the game.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::thread::JoinHandle;

use engine_assets::LoadMode;
use engine_base::space::{Footprint, Side, with_corner_shifts};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Scene, Stand, ZoneScene};
use engine_map::project::Collision;
use engine_map::{Declaration, ZoneId};
use glam::{DVec2, Vec3Swizzles};
use rayon::prelude::*;

use super::Event;
use super::walker::Walker;
use super::zone_actors::{Stage, ZoneActors};

/// The distances at which something starts, and at which it stops again.
const LOADING: [f64; 2] = [60.0, 90.0];
const LIVING: [f64; 2] = [80.0, 110.0];

#[derive(Default)]
pub struct Streaming {
    /// By the place of each zone in the map.
    pub zones: BTreeMap<usize, ZoneActors>,
    /// By the place of the location.
    loading: BTreeMap<usize, JoinHandle<Vec<ZoneScene>>>,
    /// Batches to take over instead of building them again.
    pub prepared: Scene,
    /// Zones to draw again, so far away, where a link wraps around to them.
    echoes: Vec<(usize, DVec2)>,
    /// The player's location when it was last worked out what is in sight, unless zones have come or gone since.
    arranged_for: Option<usize>,
    /// Counts down the steps until what was unloaded has left the world.
    until_release: u32,
}

impl Streaming {
    /// The player's own location is loaded by the time that this returns.
    pub fn keep_up(&mut self, stage: &mut Stage<'_>, walker: &Walker) {
        let (map, here) = (&stage.level.map, walker.position().xz());
        let Some(home) = map.zone_index(walker.zone().id()).map(|index| map.locations().index_of_zone(index)) else {
            return;
        };
        let wanted = self.wanted(stage, home, here);
        for &location in wanted.iter().filter(|location| !self.has(stage.level, **location)).collect::<Vec<_>>() {
            let (level, prepared) = (stage.level.clone(), self.prepared.clone());
            self.loading
                .entry(location)
                .or_insert_with(|| std::thread::spawn(move || load(&level, location, &prepared)));
        }
        self.adopt(stage, |location, job| location == home || job.is_finished());
        for (_, zone) in self.zones.extract_if(.., |index, _| !wanted.contains(&map.locations().index_of_zone(*index)))
        {
            zone.unload(stage);
            (self.until_release, self.arranged_for) = (2, None);
        }
        if self.arranged_for.replace(home) != Some(home) {
            self.hide_what_is_elsewhere(stage, home);
            self.find_echoes(stage.level);
        }
        for (&index, zone) in &mut self.zones {
            let shifts =
                self.echoes.iter().filter(|(own, _)| *own == index).map(|(_, shift)| *shift).chain([DVec2::ZERO]);
            let distance = shifts
                .filter_map(|shift| Some(distance(&zone.footprint()?.moved(shift), here)))
                .fold(f64::INFINITY, f64::min);
            let is_near =
                distance <= LIVING[usize::from(zone.is_alive())] || zone.scene.zone.id() == walker.zone().id();
            match (zone.is_alive(), is_near && map.locations().index_of_zone(index) == home) {
                (false, true) => zone.wake(stage),
                (true, false) => zone.sleep(stage),
                _ => {}
            }
        }
        let actors =
            |&(index, shift): &(usize, DVec2)| self.zones[&index].actors().map(move |id| (id, shift.extend(0.0).xzy()));
        stage.world.set_echoes(self.echoes.iter().flat_map(actors));
        if self.until_release == 1 {
            stage.level.assets.release_unused();
        }
        self.until_release = self.until_release.saturating_sub(1);
    }

    pub fn is_loading(&self) -> bool {
        !self.loading.is_empty()
    }

    /// Takes in the locations that `is_due`, waiting for them if need be.
    pub fn adopt(&mut self, stage: &mut Stage<'_>, is_due: impl Fn(usize, &JoinHandle<Vec<ZoneScene>>) -> bool) {
        for (_, job) in self.loading.extract_if(.., |location, job| is_due(*location, job)).collect::<Vec<_>>() {
            let scenes = job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            warn_of_lacks(stage, &scenes);
            self.arranged_for = None;
            for scene in scenes {
                if let Some(index) = stage.level.map.zone_index(scene.zone.id()) {
                    self.zones.entry(index).or_insert_with(|| ZoneActors::new(stage, scene));
                }
            }
        }
    }

    /// Takes in an edit: `stage` has the level after it.
    pub fn follow(&mut self, stage: &mut Stage<'_>, before: &Level, has_new_assets: bool) {
        let level = stage.level;
        let has_same_types = Arc::ptr_eq(&before.project, &level.project);
        let may_differ = has_new_assets
            || !has_same_types
            || !before.images.is_same(&level.images)
            || !Arc::ptr_eq(before.map.locations(), level.map.locations());
        // They are of the map as it was.
        self.loading.clear();
        let mut new_lacks = BTreeSet::new();
        for old in std::mem::take(&mut self.zones).into_values() {
            let Some(index) = level.map.zone_index(old.scene.zone.id()) else {
                old.unload(stage);
                continue;
            };
            let zone = &level.map.zones()[index];

            let scene = (may_differ || !Arc::ptr_eq(zone, &old.scene.zone))
                .then(|| ZoneScene::build(level, zone, Some(&old.scene), LoadMode::Wait).0);
            let new = match scene {
                Some(scene) => {
                    let known: BTreeSet<_> = lacks(before, &old.scene).collect();
                    new_lacks.extend(lacks(level, &scene).filter(|lack| !known.contains(lack)));
                    old.follow(stage, scene, has_same_types)
                }
                None => old,
            };
            self.zones.insert(index, new);
        }
        new_lacks.into_iter().for_each(|warning| stage.world.send(Event::Warning(warning)));
        self.arranged_for = None;
    }

    /// Another location is only part of this world where a link joins the two, and no zone of the player's lies.
    fn hide_what_is_elsewhere(&mut self, stage: &mut Stage<'_>, home: usize) {
        let map = &stage.level.map;
        let (location_of, mut joined) = (|index| map.locations().index_of_zone(index), BTreeSet::new());
        for (index, side) in self.zones.keys().flat_map(|index| Side::ALL.map(|side| (*index, side))) {
            let beyond = map.neighbor(&map.zones()[index], side).and_then(|zone| map.zone_index(zone.id()));
            let ends = [Some(index), beyond].map(|end| end.map(location_of));
            joined.extend(ends.into_iter().flatten().filter(|_| ends.contains(&Some(home))));
        }
        let own = self.zones.range(map.locations().all()[home].zones());
        let own: Vec<_> = own.filter_map(|(_, zone)| zone.footprint()).collect();
        for (&index, zone) in &mut self.zones {
            let is_in_the_way = || zone.footprint().is_some_and(|it| own.iter().any(|own| own.overlaps(&it)));
            let is_hidden = location_of(index) != home && (!joined.contains(&location_of(index)) || is_in_the_way());
            zone.set_hidden(stage, is_hidden);
        }
    }

    fn has(&self, level: &Level, location: usize) -> bool {
        let zones = level.map.locations().all()[location].zones();
        self.zones.range(zones.clone()).count() == zones.len()
    }

    /// The player's, those that a nearby link leads into, and those that they are expected in.
    fn wanted(&self, stage: &Stage<'_>, home: usize, here: DVec2) -> BTreeSet<usize> {
        let map = &stage.level.map;
        let location_of = |zone: ZoneId| Some(map.locations().index_of_zone(map.zone_index(zone)?));
        let mut wanted: BTreeSet<_> =
            stage.world.expected.iter().filter_map(|number| location_of(map.zone_numbered(*number)?.id())).collect();
        let own = self
            .zones
            .range(map.locations().all()[home].zones())
            .filter_map(|(_, zone)| Some((zone, zone.footprint()?)));
        for (zone, footprint) in own.filter(|(_, footprint)| distance(footprint, here) <= LOADING[1]) {
            for (side, beyond) in
                Side::ALL.into_iter().filter_map(|side| Some((side, map.neighbor(&zone.scene.zone, side)?.id())))
            {
                let edge = Footprint::centred(footprint.size() * side.along()).moved(footprint.middle_of(side));
                let is_loaded = map.zone_index(beyond).is_some_and(|index| self.zones.contains_key(&index));
                wanted.extend(location_of(beyond).filter(|_| distance(&edge, here) <= LOADING[usize::from(is_loaded)]));
            }
        }
        wanted.insert(home);
        wanted
    }

    /// A world that wraps around goes on past its edge, wherever no zone lies there.
    fn find_echoes(&mut self, level: &Level) {
        let placed: Vec<_> = (self.zones.iter().filter(|(_, zone)| !zone.is_hidden()))
            .filter_map(|(index, zone)| Some((*index, &zone.scene.zone, zone.footprint()?)))
            .collect();
        let sides = placed.iter().flat_map(|zone| Side::ALL.map(|side| (zone, side)));
        let shifts = with_corner_shifts(sides.filter_map(|((_, zone, own), side)| {
            let beyond = self.zones.get(&level.map.zone_index(level.map.neighbor(zone, side)?.id())?)?.footprint()?;
            own.wraps_to(&beyond, side).then(|| -side.outward() * own.gap_to(&beyond, side))
        }));
        let mut taken: Vec<_> = placed.iter().map(|(.., footprint)| *footprint).collect();
        self.echoes.clear();
        for (shift, (index, _, footprint)) in
            shifts.into_iter().flat_map(|shift| placed.iter().map(move |zone| (shift, zone)))
        {
            if !taken.iter().any(|other| other.overlaps(&footprint.moved(shift))) {
                taken.push(footprint.moved(shift));
                self.echoes.push((*index, shift));
            }
        }
    }
}

fn distance(footprint: &Footprint, point: DVec2) -> f64 {
    point.clamp(footprint.min, footprint.max).distance(point)
}

fn load(level: &Level, location: usize, prepared: &Scene) -> Vec<ZoneScene> {
    let location = &level.map.locations().all()[location];
    // Side by side, and all done before this returns. What cannot be loaded is reported when the zones are taken in.
    location
        .declarations()
        .collect::<Vec<_>>()
        .into_par_iter()
        .for_each(|declaration| drop(level.assets.model(&declaration.path)));
    let build = |index: usize| {
        let old = prepared.zones().get(index).filter(|old| old.zone.id() == level.map.zones()[index].id());
        ZoneScene::build(level, &level.map.zones()[index], old.map(|old| &**old), LoadMode::Wait).0
    };
    let scenes: Vec<_> = location.zones().map(build).collect();
    // Or the first step against a large model would stall.
    let shapes = scenes.iter().flat_map(ZoneScene::shapes);
    shapes.filter(|shape| shape.collision == Collision::Mesh && shape.stand == Stand::Itself).for_each(|shape| {
        shape.model.collider();
    });
    scenes
}

/// What a zone is played without, because it cannot be read.
fn lacks(level: &Level, scene: &ZoneScene) -> impl Iterator<Item = String> {
    let drawn = scene.ground_batch.as_ref().and_then(|batch| batch.ground.as_ref());
    let ground = drawn.and_then(|it| it.ground.unknown.as_ref()).map(|it| format!("{it}, so nobody can walk there"));
    let paint = drawn.and_then(|it| it.unknown_paint.as_ref()).map(ToString::to_string);
    let is_painted = drawn.is_some_and(|it| it.paint.is_some());
    let textures = level.project.own_ground_textures.iter().filter(move |_| is_painted).filter_map(|texture| {
        let error = level.assets.ask_texture(texture.image.as_ref()?, LoadMode::Wait)?.err()?;
        Some(format!("the ground texture `{}`: {error}", texture.name))
    });
    let declared = scene.zone.used_types().filter_map(|name| level.map.declaration(scene.zone.id(), name));
    let models = declared.flat_map(|Declaration { name, path, .. }| match level.assets.model(path) {
        Err(error) => vec![format!("the model of `{name}`: {error}")],
        Ok(model) if model.triangle_count() == 0 => vec![format!("the model of `{name}`: {path} has no triangles")],
        Ok(model) => model.warnings.iter().map(|error| format!("a texture of `{name}`: {error}")).collect(),
    });
    ground.into_iter().chain(paint).chain(textures).chain(models)
}

fn warn_of_lacks(stage: &mut Stage<'_>, scenes: &[ZoneScene]) {
    let level = stage.level;
    let mut warnings: BTreeSet<_> = scenes.iter().flat_map(|scene| lacks(level, scene)).collect();
    for name in scenes.iter().flat_map(|scene| scene.zone.used_types()) {
        let behaviour = level.project.object_type(name).and_then(|listed| listed.behaviour.as_ref());
        if let Some(behaviour) = behaviour.filter(|_| stage.behaviours.of_type(level, name).is_none()) {
            warnings.insert(format!("`{name}` does nothing here, since this program has no behaviour `{behaviour}`"));
        }
    }
    warnings.into_iter().for_each(|warning| stage.world.send(Event::Warning(warning)));
}
