//! Putting a new object or a prefab under the pointer.

use std::f64::consts::TAU;
use std::sync::Arc;

use editor_edit::commands::{Command, Fragment, Landing, NewObject, Survey, tidy};
use engine_assets::LoadMode;
use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Instance, Placed, Shape, Stand};
use engine_level::terrain::UnknownGround;
use engine_map::{Change, Declaration, ObjectId, Zone, ZoneId};
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles};

use super::{Situation, ToolOptions};

/// What a click places.
#[derive(Clone, Debug, PartialEq)]
pub enum Stamp {
    Type(Declaration),
    Prefab(String, Arc<Fragment>),
}

impl Stamp {
    pub fn name(&self) -> &str {
        match self {
            Self::Type(model) => model.name.as_str(),
            Self::Prefab(name, _) => name,
        }
    }

    pub fn command(&self, level: &Level, options: &ToolOptions, (zone, landing): (ZoneId, Landing)) -> Option<Command> {
        Some(match self {
            Self::Type(model) => Command::Add(Box::new(NewObject {
                zone,
                type_name: model.name.clone(),
                values: Change::to(transform(level, options, model, level.map.zone(zone)?, landing)),
                model: Some(model.clone()),
            })),
            Self::Prefab(_, fragment) => Command::Paste { fragment: fragment.clone(), zone, landing: Some(landing) },
        })
    }

    /// What that command would place.
    pub fn ghost(&self, level: &Level, options: &ToolOptions, (zone, landing): (ZoneId, Landing)) -> Option<Placed> {
        let zone = level.map.zone(zone)?;
        let shape = |name, own: Option<&Declaration>| {
            let listed = || level.project.object_type(name).map(|it| &it.declaration);
            let model = level.map.declaration(zone.id(), name).or(own).or_else(listed);
            model.map_or_else(Shape::missing, |model| Shape::of(level, model, LoadMode::Background))
        };
        let (shapes, transforms) = match self {
            Self::Type(model) => {
                (vec![shape(&model.name, Some(model))], vec![transform(level, options, model, zone, landing)])
            }
            Self::Prefab(_, fragment) => (
                fragment
                    .objects()
                    .iter()
                    .map(|object| shape(object.type_name(), fragment.model_of(level, object)))
                    .collect(),
                fragment.layout(&Survey::new(level), zone, Some(landing)).ok()?,
            ),
        };
        let instance = |(shape, at): (u32, Transform)| Instance {
            matrix: at.matrix(level.project.rotation_order).as_affine3(),
            shape,
            phase: 0,
        };
        let batch = Batch::new(shapes, (0..).zip(transforms).map(instance).collect());
        Some(Placed { batch: Arc::new(batch), matrix: DAffine3::from_translation(zone.centre()) })
    }
}

/// The turn and size of the next thing to be placed. Its luck is drawn beforehand, so that the ghost shows it.
pub struct Hand {
    pub yaw: f64,
    luck: [f64; 2],
    random: fastrand::Rng,
}

impl Default for Hand {
    fn default() -> Self {
        let mut random = fastrand::Rng::new();
        Self { yaw: 0.0, luck: [random.f64(), random.f64()], random }
    }
}

impl Hand {
    pub fn draw_again(&mut self) {
        self.luck = [self.random.f64(), self.random.f64()];
    }

    pub fn hold(&self, landing: Landing, options: &ToolOptions) -> Landing {
        let [least, most] = options.scale_range;
        Landing {
            yaw: (self.yaw + if options.random_yaw { tidy(self.luck[0] * TAU) } else { 0.0 }).rem_euclid(TAU),
            scale: if options.random_scale { tidy(least + (most - least) * self.luck[1]).max(0.001) } else { 1.0 },
            ..landing
        }
    }
}

/// The place under a point of the viewport. An origin goes there, not the bottom of a box: a tree's roots
/// belong under the ground.
pub fn landing_at(situation: &Situation<'_>, at: DVec2, ctrl: bool) -> Option<(ZoneId, Landing)> {
    let (scene, ray, survey) =
        (situation.document.scene(), situation.lens.ray(at), Survey::new(situation.document.level()));
    let hit = if situation.options.place_on_objects {
        scene.pick_among(&ray, situation.time, |id| has_its_model(survey.level, id))
    } else {
        scene.pick_ground(&ray)
    }?;
    let grid = situation.options.snapping(ctrl).grid;
    let snapped = hit.point.xz().map(|it| grid.nearest(it).unwrap_or(it));
    let zone = survey.zone_for(survey.level.map.zone(hit.zone)?, snapped);
    let mut pos = (snapped.extend(hit.point.y).xzy() - zone.centre()).map(tidy);
    if hit.object.is_none() && snapped != hit.point.xz() {
        pos.y = survey.height(zone, pos).ok().flatten().map_or(pos.y, tidy);
    }
    Some((zone.id(), Landing { pos, follows_ground: hit.object.is_none(), yaw: 0.0, scale: 1.0 }))
}

/// Refuses a landing on the stand-in for unknown ground, whose height means nothing.
pub fn require_ground(level: &Level, (zone, landing): (ZoneId, Landing)) -> Result<(), UnknownGround> {
    match level.map.zone(zone) {
        Some(zone) if landing.follows_ground => Survey::new(level).height(zone, landing.pos).map(drop),
        _ => Ok(()),
    }
}

/// The box that stands in for a model says nothing of its shape, so nothing is placed on it.
fn has_its_model(level: &Level, id: ObjectId) -> bool {
    let declared = level.map.object(id).and_then(|it| level.map.declaration(it.zone().id(), it.type_name()));
    declared.is_some_and(|it| Shape::of(level, it, LoadMode::Background).stand == Stand::Itself)
}

fn transform(level: &Level, options: &ToolOptions, model: &Declaration, zone: &Zone, landing: Landing) -> Transform {
    let mut rotate = DVec3::Y * landing.yaw;
    if options.place_along_slope
        && landing.follows_ground
        && let Ok(Some(up)) = Survey::new(level).normal(zone, landing.pos)
    {
        let (axis, radians) = DQuat::from_rotation_arc(DVec3::Y, up).to_axis_angle();
        rotate = level.project.rotation_order.turned(rotate, axis, radians);
    }
    Transform { pos: landing.pos, rotate, scale: usual_scale(level, model, zone, options) * landing.scale }
}

/// Models come in all sorts of units: the type's own scale, else the one that the zone's objects of it share.
fn usual_scale(level: &Level, model: &Declaration, zone: &Zone, options: &ToolOptions) -> DVec3 {
    const MOST_LOOKED_AT: usize = 1000;
    if let Some(scale) = level.project.object_type(&model.name).and_then(|listed| listed.scale) {
        return DVec3::splat(scale);
    }
    let objects = zone.objects().take(MOST_LOOKED_AT).filter(|object| *object.type_name() == model.name);
    let scales: Vec<_> = objects.map(|object| object.transform().scale).collect();
    // One alone may have got its scale by chance.
    let is_shared = |first: &DVec3| scales.iter().all(|it| it == first) && (scales.len() > 1 || !options.random_scale);
    scales.first().copied().filter(|first| first.min_element() > 0.0 && is_shared(first)).unwrap_or(DVec3::ONE)
}
