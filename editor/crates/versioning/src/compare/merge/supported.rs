//! Keeps an object on what one side rested it on, where the other side's sculpt has lifted that.
//!
//! This is the one part of a merge that needs models, and it loads them only for an object that is off the ground.

use std::cell::OnceCell;
use std::sync::Arc;

use editor_edit::commands::support::{Bodies, riders};
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Object, ObjectId};
use foldhash::HashMap;

use super::sides::Sides;

/// Each side as a level. It is `None` if nothing says where the models are.
#[derive(Default)]
pub struct SideLevels([OnceCell<Option<Level>>; 3]);

pub struct Supports<'a> {
    sides: &'a Sides<'a>,
    levels: &'a SideLevels,
    bodies: [Option<Bodies<'a>>; 3],
    /// How far the objects that have been found to ride rise, by their side.
    rises: HashMap<(usize, ObjectId), f64>,
}

impl<'a> Supports<'a> {
    pub fn new(sides: &'a Sides<'a>, levels: &'a SideLevels) -> Self {
        Self { sides, levels, bodies: Default::default(), rises: HashMap::default() }
    }

    /// How far one side's object rises with what holds it up. `rise_of` says how far the ground lifts one that stands.
    pub fn rise(&mut self, side: usize, object: ObjectId, rise_of: impl Fn(Object<'_>) -> Option<f64>) -> Option<f64> {
        if let Some(&rise) = self.rises.get(&(side, object)) {
            return Some(rise);
        }
        let level = self.levels.0[side].get_or_init(|| level_of(self.sides, side)).as_ref()?;
        let bodies = self.bodies[side].get_or_insert_with(|| Bodies::new(level, LoadMode::Wait));
        let joined = riders(bodies, level.map.object(object), rise_of);
        self.rises.extend(joined.into_iter().map(|(rider, rise)| ((side, rider.id()), rise)));
        self.rises.get(&(side, object)).copied()
    }
}

fn level_of(sides: &Sides<'_>, side: usize) -> Option<Level> {
    let assets = sides.versions.iter().find_map(|version| version.assets.clone())?;
    let mut level = Level::of_parts(sides.map(side).clone(), Arc::new(sides.project.clone()), assets);
    level.images = sides.versions[side].images.clone();
    Some(level)
}
