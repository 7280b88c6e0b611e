//! What can be placed: the commands that place it, and the ghost that shows what they would do.

use std::sync::Arc;

use editor_edit::commands::prefabs::PlacePrefab;
use editor_edit::commands::relations::placing::carried;
use editor_edit::commands::{Command, Landing, NewObject, NewObjects, Survey, tidy};
use editor_edit::prefabs::Content;
use engine_assets::LoadMode;
use engine_base::light::Light;
use engine_base::space::{Transform, yaw_and_pitch};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Instance, Lamp, ModelState, Placed, Shape};
use engine_map::syntax::relation::{is_named_for_gameplay, is_named_light};
use engine_map::{Change, Declaration, Name, Zone};
use engine_runtime::{Volume, is_volume_type};
use glam::{DAffine3, DQuat, DVec3};

use super::options::ToolOptions;
use super::placement::{LEAST_UP_OF_A_TOP, Placement};
use super::snapping::PieceBox;
use crate::document::{Extent, Fixture};

/// How far above a floor a lamp is placed, and how far from a wall or a ceiling. On the surface it would light nothing.
pub const LAMP_HEIGHT: f64 = 2.5;
const LAMP_CLEARANCE: f64 = 0.6;
/// How far above a floor something is placed that is only an icon, such as a timer.
const ICON_HEIGHT: f64 = 1.0;
/// A new volume spans a path, and is too high to jump over. A hazard is low, as spikes or a fire are.
const VOLUME_SIZE: DVec3 = DVec3::new(4.0, 3.0, 4.0);
const HAZARD_SIZE: DVec3 = DVec3::new(4.0, 1.0, 4.0);

/// What a click places.
#[derive(Clone, Debug, PartialEq)]
pub enum Placeable {
    Type(Declaration),
    Prefab(Name, Content),
}

impl Placeable {
    pub fn name(&self) -> &str {
        match self {
            Self::Type(model) => model.name.as_str(),
            Self::Prefab(name, _) => name.as_str(),
        }
    }

    /// The command that puts one of this at each of some placements, which are all in one zone. `None` if that is gone.
    pub fn command(&self, level: &Level, options: &ToolOptions, placements: &[Placement]) -> Option<Command> {
        let first = placements.first()?;
        let zone = level.map.zone(first.zone)?;
        let transforms: Vec<_> = placements.iter().map(|at| self.transform(level, options, zone, at)).collect();
        let zone = zone.id();
        Some(match (self, &transforms[..]) {
            (Self::Type(model), &[only]) => Command::Add(Box::new(NewObject {
                zone,
                type_name: model.name.clone(),
                values: Change::to(only),
                model: Some(model.clone()),
            })),
            (Self::Type(model), _) => Command::new(NewObjects { zone, model: model.clone(), transforms }),
            (Self::Prefab(name, Content::Linked(_)), _) => {
                Command::new(PlacePrefab { name: name.clone(), zone, transforms, uid: None })
            }
            (Self::Prefab(_, Content::Loose(fragment)), _) => {
                Command::Paste { fragment: fragment.clone(), zone, landing: Some(first.landing) }
            }
        })
    }

    /// Whether one command can place many of it.
    pub fn can_be_tiled(&self) -> bool {
        !matches!(self, Self::Prefab(_, Content::Loose(_)))
    }

    /// What [`Placeable::command`] would place, to draw under the pointer.
    pub fn ghost(&self, level: &Level, options: &ToolOptions, placements: &[Placement]) -> Option<Placed> {
        let zone = level.map.zone(placements.first()?.zone)?;
        let mut names: Vec<&Name> = Vec::new();
        let mut shapes = Vec::new();
        let mut instances = Vec::new();
        let mut lamps = Vec::new();
        for placement in placements {
            for (name, model, transform) in self.parts(level, options, zone, placement)? {
                if level.map.is_built_in(&level.project, name) {
                    let light = Light { position: transform.pos.as_vec3(), ..Light::default() };
                    // The settings of a prefab's lamps are not at hand, so only a lamp by itself lights its way.
                    let is_lone_lamp = matches!(self, Self::Type(_)) && is_named_light(name);
                    lamps.extend(is_lone_lamp.then_some(Lamp { object: None, light }));
                    continue;
                }
                let shape = names.iter().position(|known| *known == name).unwrap_or_else(|| {
                    names.push(name);
                    shapes.push(shape_in(level, zone, name, model));
                    shapes.len() - 1
                });
                let matrix = transform.matrix(level.project.rotation_order).as_affine3();
                instances.push(Instance::new(matrix, shape.try_into().ok()?));
            }
        }
        Some(Placed {
            batch: Arc::new(Batch::new(shapes, instances).with_lamps(lamps)),
            matrix: DAffine3::from_translation(zone.centre()),
        })
    }

    /// What would be placed, if this is a built-in type for gameplay, which [`Placeable::ghost`] has no model for.
    pub fn ghost_fixture(&self, level: &Level, options: &ToolOptions, placement: &Placement) -> Option<Fixture> {
        let type_name = self.built_in_name(level).filter(|name| is_named_for_gameplay(name))?;
        let zone = level.map.zone(placement.zone)?;
        let transform = self.transform(level, options, zone, placement);
        let position = zone.centre() + transform.pos;
        let matrix = Transform { pos: position, ..transform }.matrix(level.project.rotation_order);
        let extent = if is_volume_type(level, type_name) {
            Extent::Volume(Box::new(Volume::new(matrix, false)))
        } else if Fixture::is_arrival(type_name) {
            Extent::Facing(matrix.transform_vector3(DVec3::Z))
        } else {
            Extent::None
        };
        Some(Fixture { type_name: type_name.clone(), position, extent })
    }

    fn built_in_name(&self, level: &Level) -> Option<&Name> {
        match self {
            Self::Type(model) => Some(&model.name).filter(|name| level.map.is_built_in(&level.project, name)),
            Self::Prefab(..) => None,
        }
    }

    /// The objects that one placement makes, each with its type, its own model and its transform.
    fn parts<'a>(
        &'a self,
        level: &'a Level,
        options: &ToolOptions,
        zone: &Zone,
        placement: &Placement,
    ) -> Option<Vec<(&'a Name, Option<&'a Declaration>, Transform)>> {
        let transform = self.transform(level, options, zone, placement);
        let mut parts = Vec::new();
        match self {
            Self::Type(model) => parts.push((&model.name, Some(model), transform)),
            Self::Prefab(_, Content::Linked(template)) => {
                let layout = template.layout(Transform { scale: transform.scale * template.scale, ..transform });
                parts.extend(
                    template.pieces.iter().zip(layout).map(|(piece, at)| (&piece.type_name, piece.model.as_ref(), at)),
                );
            }
            Self::Prefab(_, Content::Loose(fragment)) => {
                let layout = fragment.layout(&Survey::new(level), zone, Some(placement.landing)).ok()?;
                for (object, at) in fragment.outermost().into_iter().zip(layout) {
                    let members = carried(fragment.map(), &object, at, level.project.rotation_order);
                    let all = std::iter::once((object, at)).chain(members);
                    parts.extend(all.map(|(object, at)| (object.type_name(), fragment.model_of(level, &object), at)));
                }
            }
        }
        Some(parts)
    }

    /// Its box, if it is a piece of a kit. `factor` multiplies its usual scale.
    pub(super) fn piece_box(&self, level: &Level, options: &ToolOptions, zone: &Zone, factor: f64) -> Option<PieceBox> {
        let Self::Type(model) = self else { return None };
        let shape = shape_in(level, zone, &model.name, Some(model));
        if shape.state != ModelState::Loaded {
            return None;
        }
        PieceBox::of(&shape.model, usual_scale(level, model, zone, options) * factor)
    }

    /// The yaw that turns it out from the wall that it lands on, if its origin is at its back, as a torch's is.
    pub(super) fn yaw_on_wall(&self, level: &Level, placement: &Placement) -> Option<f64> {
        let Self::Type(model) = self else { return None };
        let (_, normal) = placement.support.filter(|(_, normal)| normal.y.abs() < LEAST_UP_OF_A_TOP)?;
        let shape = shape_in(level, level.map.zone(placement.zone)?, &model.name, Some(model));
        let bounds = Some(shape.model.bounds()).filter(|_| shape.state == ModelState::Loaded)?;
        // Along each level axis this is 0 for an origin in the middle of the box, and 1 or -1 for one on its side.
        let offset = bounds.centre() / (bounds.max - bounds.min).max(DVec3::splat(1e-6)) * 2.0;
        let out = match [offset.x, offset.z].map(|offset| offset.abs() > 0.7) {
            [true, false] => DVec3::X * offset.x,
            [false, true] => DVec3::Z * offset.z,
            [true, true] | [false, false] => return None,
        };
        Some(yaw_and_pitch(normal).0 - yaw_and_pitch(out).0)
    }

    fn transform(&self, level: &Level, options: &ToolOptions, zone: &Zone, placement: &Placement) -> Transform {
        let Landing { pos, yaw, scale, .. } = placement.landing;
        if let Some(name) = self.built_in_name(level) {
            let upright = Transform { pos, rotate: DVec3::Y * yaw, scale: DVec3::ONE };
            if is_volume_type(level, name) {
                let size = if name.folded() == "hazard" { HAZARD_SIZE } else { VOLUME_SIZE };
                return Transform { pos: pos + DVec3::Y * size.y / 2.0, scale: size, ..upright };
            }
            if Fixture::is_arrival(name) {
                return upright;
            }
            let height = if is_named_light(name) { LAMP_HEIGHT } else { ICON_HEIGHT };
            let offset = match placement.support {
                Some((_, normal)) if normal.y < LEAST_UP_OF_A_TOP => (normal * LAMP_CLEARANCE).map(tidy),
                _ => DVec3::Y * height,
            };
            return Transform::at(pos + offset);
        }
        let mut rotate = DVec3::Y * yaw;
        if options.place_along_slope
            && let Some(up) = placement.normal(level, zone)
        {
            let (axis, radians) = DQuat::from_rotation_arc(DVec3::Y, up).to_axis_angle();
            rotate = level.project.rotation_order.turned(rotate, axis, radians);
        }
        let usual = match self {
            Self::Type(model) => usual_scale(level, model, zone, options),
            Self::Prefab(..) => DVec3::ONE,
        };
        Transform { pos, rotate, scale: usual * scale }
    }
}

/// The shape that a type has in a zone: as the map declares it, else as `own` does, else as the project lists it.
fn shape_in(level: &Level, zone: &Zone, name: &Name, own: Option<&Declaration>) -> Shape {
    let listed = || level.project.object_type(name).map(|object_type| &object_type.declaration);
    match level.map.declaration(zone.id(), name).or(own).or_else(listed) {
        Some(model) => Shape::of(level, model, LoadMode::Background),
        None => Shape::missing(),
    }
}

/// The scale for a new object, since models come in all sorts of units.
///
/// It is the type's own scale, or else the one that the zone's objects of that type share.
fn usual_scale(level: &Level, model: &Declaration, zone: &Zone, options: &ToolOptions) -> DVec3 {
    const MOST_LOOKED_AT: usize = 1000;
    if let Some(scale) = level.project.object_type(&model.name).and_then(|listed| listed.scale) {
        return DVec3::splat(scale);
    }
    let objects = zone.objects().take(MOST_LOOKED_AT).filter(|object| *object.type_name() == model.name);
    let scales: Vec<_> = objects.map(|object| object.transform().scale).collect();
    let Some(&first) = scales.first() else { return DVec3::ONE };
    // An object that stands alone may have got its scale by chance.
    let is_shared = scales.iter().all(|scale| *scale == first) && (scales.len() > 1 || !options.random_scale);
    if is_shared && first.min_element() > 0.0 { first } else { DVec3::ONE }
}
