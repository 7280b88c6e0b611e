//! How large the types and prefabs of a mix are, and how one lies along a path.

use std::f64::consts::FRAC_PI_2;

use engine_assets::AssetError;
use engine_base::space::{Bounds, RotationOrder, Transform};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Name, ZoneId};
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use crate::commands::prefab_links::Templates;
use crate::commands::rounding::tidy;
use crate::commands::zone_queries::first_declaration;
use crate::commands::zone_queries::is_known_type;

/// Looks up what the names of a mix stand for.
pub struct Models<'a> {
    level: &'a Level,
    pub templates: Templates,
}

/// How a model lies along a path, at its usual scale.
pub struct ModelFit {
    /// Its longer level axis, which goes along the path.
    pub axis: usize,
    /// The yaw that turns that axis to X.
    yaw: f64,
    pub length: f64,
    pub width: f64,
    /// From its origin to its middle, on the level.
    middle: DVec3,
}

impl<'a> Models<'a> {
    pub fn of(level: &'a Level) -> Self {
        Self { level, templates: Templates::of(level) }
    }

    /// Whether a name is a prefab's, and no type's.
    pub fn is_prefab(&self, name: &Name) -> bool {
        !is_known_type(self.level, name) && self.level.prefabs.file(name).is_some()
    }

    /// The box around a type's model, if it has one with any triangles.
    pub fn bounds_of(&self, zone: ZoneId, name: &Name) -> Result<Option<Bounds>, AssetError> {
        let level = self.level;
        if self.is_prefab(name) {
            return self.bounds_of_prefab(zone, name);
        }
        let in_project = || level.project.object_type(name).map(|listed| &listed.declaration);
        let elsewhere = || first_declaration(&level.map, name);
        let Some(declared) = level.map.declaration(zone, name).or_else(in_project).or_else(elsewhere) else {
            return Ok(None);
        };
        let bounds = level.model(declared)?.bounds();
        Ok(if bounds.is_empty() { None } else { Some(bounds) })
    }

    /// The box around a new instance, counted from its pivot. A prefab that cannot be read is refused when it is placed.
    fn bounds_of_prefab(&self, zone: ZoneId, name: &Name) -> Result<Option<Bounds>, AssetError> {
        let Ok(template) = self.templates.get(name) else { return Ok(None) };
        let mut all = Bounds::EMPTY;
        for (piece, at) in
            template.pieces.iter().zip(template.layout(Transform { scale: template.scale, ..Transform::IDENTITY }))
        {
            if !self.is_prefab(&piece.type_name)
                && let Some(bounds) = self.bounds_of(zone, &piece.type_name)?
            {
                all = all.union(bounds.transformed(&at.matrix(template.order)));
            }
        }
        Ok(if all.is_empty() { None } else { Some(all) })
    }
}

impl ModelFit {
    /// The fit of a model with these bounds. With none, it is a unit long.
    pub fn of(bounds: Option<Bounds>, scale: f64) -> Self {
        let Some(bounds) = bounds else {
            return Self { axis: 0, yaw: 0.0, length: 1.0, width: 1.0, middle: DVec3::ZERO };
        };
        let size = (bounds.max - bounds.min) * scale;
        let (axis, yaw) = if size.z > size.x { (2, FRAC_PI_2) } else { (0, 0.0) };
        let middle = bounds.centre().with_y(0.0) * scale;
        Self { axis, yaw, length: size.x.max(size.z), width: size.x.min(size.z), middle }
    }

    /// Stands it upright at a position, along a direction.
    pub fn upright(&self, pos: DVec3, direction: DVec2) -> Transform {
        Transform { pos, rotate: DVec3::Y * (self.yaw - direction.to_angle()), scale: DVec3::ONE }
    }

    /// How far its arms reach, if it is shaped like an L with its origin in the corner.
    pub fn arm(&self) -> Option<f64> {
        let aside = self.middle.xz().abs();
        (aside.min_element() > 0.15 * self.length).then(|| aside.max_element() + self.length / 2.0)
    }

    /// Stands such a piece upright, with its arms to either side of a direction.
    pub fn in_corner(&self, pos: DVec3, inside: DVec2) -> Transform {
        Transform {
            pos,
            rotate: DVec3::Y * (self.middle.xz().signum().to_angle() - inside.to_angle()),
            scale: DVec3::ONE,
        }
    }

    /// Leans, stretches and centres it, so that it covers a `run` on the level and a `rise`, with its middle at `pos`.
    pub fn spanning(&self, pos: DVec3, run: DVec2, rise: f64, order: RotationOrder) -> Transform {
        let upright = self.upright(pos, run);
        let across = run.normalize_or(DVec2::X).perp().extend(0.0).xzy();
        let rotate = order.turned(upright.rotate, across, rise.atan2(run.length()));
        let mut scale = DVec3::ONE;
        scale[self.axis] = tidy(run.length().hypot(rise) / self.length);
        // A model need not have its origin in its middle.
        let to_middle = DQuat::from_rotation_y(upright.rotate.y) * (self.middle * scale);
        Transform { pos: (pos - to_middle).map(tidy), rotate, scale }
    }
}
