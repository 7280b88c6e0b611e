//! Reads the part that an object has in a level's logic.

use std::sync::Arc;

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Shape, light_of};
use engine_map::{Name, Object, Zone};

use super::spawning::Spawning;
use super::stock::shared::{self, STARTS_DISABLED};
use super::type_behaviour::{OwnNames, TypeBehaviour};
use crate::pose::Pose;
use crate::volume::Volume;
use crate::wiring::{Cast, Circuit, Connections, Part, Role, signals, template_of};

/// A level's circuit, in a program that has registered these behaviours of its own.
pub fn circuit_of(level: &Level, own: OwnNames) -> Arc<Circuit> {
    let for_reader = own.clone();
    let reader = Box::new(move |level: &Level, connections: &Connections, object: Object<'_>| {
        read(level, connections, object, &for_reader)
    });
    let starts = |name: &_| matches!(own.of_type(level, name), TypeBehaviour::Stock(stock) if stock.starts_by_itself);
    Arc::new(Circuit::new(level, reader, starts))
}

/// The objects of a zone that are no mere scenery, in a program with no behaviours of its own.
pub fn stock_cast(circuit: &Circuit, zone: &Zone) -> Cast {
    let has_behaviour = |name: &Name| !matches!(OwnNames::default().of_type(&circuit.level, name), TypeBehaviour::None);
    Cast::of(zone, &circuit.connections, has_behaviour)
}

/// The object that one looks and behaves like, which for a spawner is its template, and the shape of that.
pub fn looks_of<'a>(level: &'a Level, object: Object<'a>, load_mode: LoadMode) -> (Object<'a>, Option<Shape>) {
    let like = template_of(level, &object).unwrap_or(object);
    let declaration = level.map.declaration(like.zone().id(), like.type_name());
    (like, declaration.map(|own| Shape::of(level, own, load_mode).of_object(&like, &level.project)))
}

fn read(level: &Level, connections: &Connections, object: Object<'_>, own: &OwnNames) -> Part {
    let order = level.project.rotation_order;
    let (like, shape) = looks_of(level, object, LoadMode::Wait);
    let is_spawner = like.id() != object.id();
    let transform = object.world_transform();
    let scale = transform.scale * if is_spawner { like.transform().scale } else { glam::DVec3::ONE };
    let home = Pose { location: transform.pos, rotation: order.rotation(transform.rotate), scale };
    let body = match &shape {
        Some(shape) => Volume::around(shape.model.bounds(), home.matrix()),
        None => Volume::new(home.matrix(), false),
    };

    let spawning = Spawning::new(like, level);
    let mut part = Part::new(object.id(), home, body);
    part.initial.is_hidden = is_spawner || connections.starts_hidden(&object);
    part.initial.is_disabled = STARTS_DISABLED.is_set(&spawning);
    part.is_lit = match &shape {
        Some(shape) => shape.look.lights.iter().any(|light| light.is_on),
        None => level.is_lamp(&object) && light_of(&object, order).is_on,
    };
    match own.of_type(level, like.type_name()) {
        TypeBehaviour::None => {}
        TypeBehaviour::Stock(stock) => (stock.read)(&spawning, connections, &mut part),
        TypeBehaviour::Own(_) | TypeBehaviour::Unknown => part.role = Role::Own,
    }
    if part.prompt.is_none() && connections.has_output(part.id, &[signals::USED]) {
        part.prompt = shared::prompt(&spawning, "Use");
    }
    part.warnings = spawning.into_warnings();
    part
}
