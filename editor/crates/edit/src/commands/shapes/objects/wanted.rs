//! An object that a shape wants, and what working that out takes.

use engine_base::space::Transform;
use engine_level::Level;
use engine_map::{Name, Zone, ZoneId};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::commands::rounding::to_six_decimals;
use crate::commands::scatter::{Mix, Models, Variety};
use crate::commands::shapes::overrides::stamp;
use crate::commands::shapes::site::Site;
use crate::commands::shapes::stack::Stack;
use crate::shape::catalogue::{RANDOM_YAW, SCALE, SEED, TILT};
use crate::shape::{Shape, ShapeOption};

pub struct Context<'a> {
    /// The level with the shapes laid on its ground.
    pub level: &'a Level,
    pub stack: &'a Stack,
    /// The sites of that level, which has the same as the stack.
    pub sites: &'a [Site],
    pub models: Models<'a>,
}

pub struct Wanted {
    /// What tells it from its shape's other objects, whatever becomes of those.
    pub slot: String,
    pub zone: ZoneId,
    /// A type, or a prefab.
    pub name: Name,
    pub is_prefab: bool,
    /// As it will read back from the map.
    pub transform: Transform,
    pub properties: Vec<(String, Vec<String>)>,
    /// Its X and Z in the world, and how far from there it takes up the ground.
    pub at: DVec2,
    pub radius: f64,
}

/// A circle of ground that something takes up.
#[derive(Clone, Copy)]
pub struct Occupant {
    pub at: DVec2,
    pub radius: f64,
}

impl Context<'_> {
    /// The types of one of a shape's options, with the shape's seed and variety.
    pub fn mix(&self, shape: &Shape, types: &ShapeOption) -> Mix {
        let options = &shape.options;
        let scale = options.span(&SCALE).unwrap_or([1.0; 2]);
        let variety = Variety { random_yaw: options.flag(&RANDOM_YAW), tilt: options.number(&TILT), scale };
        Mix { types: options.types(types, self.level), seed: options.number(&SEED) as u64, variety }
    }

    /// `transform` counts from the zone's centre.
    pub fn wanted(&self, slot: String, zone: &Zone, name: &Name, mut transform: Transform) -> Wanted {
        let is_prefab = self.models.is_prefab(name);
        if is_prefab && let Ok(template) = self.models.templates.get(name) {
            transform.scale *= template.scale;
        }
        // Adding 0 turns a negative zero into the plain one.
        let round = |vector: DVec3| to_six_decimals(vector) + 0.0;
        let transform =
            Transform { pos: round(transform.pos), rotate: round(transform.rotate), scale: round(transform.scale) };
        let at = (zone.centre() + transform.pos).xz();
        Wanted {
            slot,
            zone: zone.id(),
            name: name.clone(),
            is_prefab,
            transform,
            properties: Vec::new(),
            at,
            radius: 0.0,
        }
    }
}

impl Wanted {
    pub fn stamp(&self) -> String {
        stamp(&self.name, self.transform, self.properties.iter().map(|(name, values)| (&name[..], &values[..])))
    }

    pub fn as_occupant(&self) -> Occupant {
        Occupant { at: self.at, radius: self.radius }
    }
}
