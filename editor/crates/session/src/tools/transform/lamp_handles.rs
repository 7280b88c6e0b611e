//! The outline of a selected lamp's reach, with a handle for its range and one for a spot light's cone.

use std::f64::consts::TAU;

use editor_edit::commands::Command;
use engine_base::light::{CONES, Light, RANGES};
use engine_level::prelude::*;
use engine_level::scene::light_of;
use engine_map::project::PropertyValue;
use engine_map::{Change, ObjectId};
use glam::{DVec2, DVec3};

use crate::tools::input::ToolContext;
use crate::tools::output::{Intent, ToolOutput};
use crate::tools::pointer::Pointer;

/// How many points from a handle the pointer still takes it.
const GRAB_RADIUS: f64 = 9.0;
/// A handle keeps so many points from the picture's edge, and from the lamp's icon.
const MARGIN: f64 = 24.0;
/// A plane is too nearly edge-on to measure in if a ray meets it at a sine below this.
const LEAST_SLANT: f64 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handle {
    Range,
    Cone,
}

/// The one lamp that is selected, in the world.
#[derive(Clone, Copy)]
pub struct SelectedLamp {
    id: ObjectId,
    light: Light,
    position: DVec3,
    /// The way to the handle of its range: along a spot light's cone, or else to the picture's right.
    axis: DVec3,
    /// The way from that axis to the handle of its cone.
    side: DVec3,
    /// The share of the range at which the handles sit. It is below 1 where they would be out of the picture, and
    /// `None` where they cannot be used at all.
    share: Option<f64>,
}

impl SelectedLamp {
    pub fn of(context: &ToolContext<'_>) -> Option<Self> {
        let document = context.document;
        let level = document.shown();
        let id = *document.selection().first().filter(|_| document.selection().len() == 1)?;
        let object = level.map.object(id).filter(|object| level.is_lamp(object) && !document.is_selection_locked())?;
        let light = light_of(&object, level.project.rotation_order);
        let camera = &context.projection.camera;
        let axis = if light.is_spot { light.direction.as_dvec3() } else { camera.rotation * DVec3::X };
        let side = axis.cross(camera.forward()).normalize_or(camera.rotation * DVec3::X);
        let lamp = Self { id, light, position: object.world_transform().pos, axis, side, share: None };
        let mut nearer_and_nearer = (0..8).map(|halvings| Self { share: Some(0.5_f64.powi(halvings)), ..lamp });
        Some(nearer_and_nearer.find(|lamp| lamp.has_usable_handles(context)).unwrap_or(lamp))
    }

    fn has_usable_handles(&self, context: &ToolContext<'_>) -> bool {
        let projection = &context.projection;
        let Some(icon) = projection.project(self.position) else { return false };
        let is_clear = |at: DVec2| {
            at.min_element() > MARGIN && (projection.size - at).min_element() > MARGIN && at.distance(icon) > MARGIN
        };
        projection.ray(icon).direction.normalize().dot(self.axis.cross(self.side)).abs() > LEAST_SLANT
            && self.handles().into_iter().all(|(_, point)| projection.project(point).is_some_and(is_clear))
    }

    fn handles(&self) -> Vec<(Handle, DVec3)> {
        let Some(share) = self.share else { return Vec::new() };
        let along = |direction: DVec3| self.position + direction * self.light.range * share;
        let (sine, cosine) = self.light.cone_angles()[1].sin_cos();
        let mut handles = vec![(Handle::Range, along(self.axis))];
        if self.light.is_spot {
            handles.push((Handle::Cone, along(self.axis * cosine + self.side * sine)));
        }
        handles
    }

    pub fn handle_at(&self, context: &ToolContext<'_>, at: DVec2) -> Option<Handle> {
        let is_under = |point| context.projection.project(point).is_some_and(|own| own.distance(at) <= GRAB_RADIUS);
        self.handles().into_iter().find(|(_, point)| is_under(*point)).map(|(handle, _)| handle)
    }

    pub fn show(&self, active: Option<Handle>, output: &mut ToolOutput) {
        let Self { position, axis, side, light, .. } = *self;
        let circle = |centre: DVec3, across: DVec3, up: DVec3| {
            (0..=64)
                .map(|step| DVec2::from_angle(f64::from(step) / 64.0 * TAU))
                .map(|at| centre + across * at.x + up * at.y)
                .collect()
        };
        if light.is_spot {
            let (sine, cosine) = light.cone_angles()[1].sin_cos();
            let centre = position + axis * cosine * light.range;
            let [across, up] = [side, axis.cross(side)].map(|way| way * sine * light.range);
            output.lamp_lines.push(circle(centre, across, up));
            output.lamp_lines.extend([across, -across, up, -up].map(|out| vec![position, centre + out]));
        } else {
            output.lamp_lines.push(circle(position, axis * light.range, side * light.range));
            output.lamp_lines.push(circle(position, DVec3::X * light.range, DVec3::Z * light.range));
        }
        output.lamp_lines.push(vec![position, position + axis * light.range]);
        output.size_handles.extend(self.handles().into_iter().map(|(handle, point)| (point, active == Some(handle))));
    }
}

/// A drag of one handle. It measures in the plane through the lamp that both handles lie in.
pub struct LampDrag {
    lamp: SelectedLamp,
    pub handle: Handle,
    from: DVec2,
    value: Option<f64>,
}

impl LampDrag {
    pub fn new(lamp: SelectedLamp, handle: Handle, from: DVec2) -> Self {
        Self { lamp, handle, from, value: None }
    }

    /// Previews the value under the pointer, and makes the edit once the button is up.
    pub fn follow(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        let before = self.value;
        if let Some(at) = pointer.position.filter(|at| self.value.is_some() || *at != self.from) {
            self.value = self.measure(context, at).or(self.value);
        }
        let Some(value) = self.value else { return };
        let (name, unit) = if self.handle == Handle::Range { ("Range", "") } else { ("Cone", "°") };
        output.read_out = Some(format!("{name} {value}{unit}"));
        let written = PropertyValue::Number(value).written(context.document.level().map.decimal_mark());
        let command = Command::Set(vec![(self.lamp.id, Change::property(name, vec![written]))]);
        if !pointer.is_down {
            output.intents.push(Intent::Edit(command));
        } else if self.value != before {
            output.intents.push(Intent::Preview(command));
        }
    }

    fn measure(&self, context: &ToolContext<'_>, at: DVec2) -> Option<f64> {
        let SelectedLamp { position, axis, side, light, share, .. } = self.lamp;
        let ray = context.projection.ray(at);
        let normal = axis.cross(side);
        let distance = (position - ray.origin).dot(normal) / ray.direction.dot(normal);
        let offset = Some(ray.at(distance) - position).filter(|offset| offset.is_finite() && distance > 0.0)?;
        Some(match self.handle {
            Handle::Range => {
                let distance = if light.is_spot { offset.dot(axis) } else { offset.length() };
                ((distance / share? * 10.0).round() / 10.0).clamp(RANGES[0], RANGES[1])
            }
            Handle::Cone => {
                (2.0 * offset.dot(side).abs().atan2(offset.dot(axis)).to_degrees()).round().clamp(CONES[0], CONES[1])
            }
        })
    }
}
