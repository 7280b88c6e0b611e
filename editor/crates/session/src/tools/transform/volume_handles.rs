//! The handles on the faces of a selected volume. One moves that face of a box, or sets the radius of a sphere.

use editor_edit::commands::{Command, tidy};
use engine_base::space::Transform;
use engine_map::{Change, ObjectId};
use engine_runtime::volume_of;
use glam::{DQuat, DVec2, DVec3};

use crate::tools::input::ToolContext;
use crate::tools::output::{Intent, ToolOutput};
use crate::tools::pointer::Pointer;

/// How many points from a handle the pointer still takes it.
const GRAB_RADIUS: f64 = 8.0;
/// A handle that shows nearer than this to the icon would cover it, or is seen too nearly end-on to be dragged.
const CLEARANCE: f64 = 18.0;
const LEAST_SIDE: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub struct Face {
    axis: usize,
    /// 1 or -1.
    side: f64,
}

/// The one volume that is selected.
#[derive(Clone, Copy)]
pub struct SelectedVolume {
    id: ObjectId,
    transform: Transform,
    /// Its middle in the world.
    centre: DVec3,
    rotation: DQuat,
    is_round: bool,
}

impl SelectedVolume {
    pub fn of(context: &ToolContext<'_>) -> Option<Self> {
        let document = context.document;
        let level = document.shown();
        let id = *document.selection().first().filter(|_| document.selection().len() == 1)?;
        let object = level.map.object(id).filter(|_| !document.is_selection_locked())?;
        let volume = volume_of(level, &object)?;
        let transform = object.transform();
        let rotation = level.project.rotation_order.rotation(transform.rotate);
        Some(Self { id, transform, centre: volume.centre(), rotation, is_round: volume.is_round })
    }

    fn outwards(&self, face: Face) -> DVec3 {
        self.rotation * DVec3::AXES[face.axis] * face.side
    }

    fn handles(&self, context: &ToolContext<'_>) -> Vec<(Face, DVec3, DVec2)> {
        let handle = |face: Face| {
            let point = self.centre + self.outwards(face) * self.transform.scale[face.axis].abs() / 2.0;
            let at = context.projection.project(point)?;
            let is_clear = context.projection.project(self.centre).is_none_or(|icon| icon.distance(at) > CLEARANCE);
            is_clear.then_some((face, point, at))
        };
        (0..3).flat_map(|axis| [1.0, -1.0].map(|side| Face { axis, side })).filter_map(handle).collect()
    }

    pub fn handle_at(&self, context: &ToolContext<'_>, at: DVec2) -> Option<Face> {
        self.handles(context).into_iter().find(|(.., own)| own.distance(at) <= GRAB_RADIUS).map(|(face, ..)| face)
    }

    pub fn show(&self, context: &ToolContext<'_>, active: Option<Face>, output: &mut ToolOutput) {
        let handles = self.handles(context).into_iter();
        output.size_handles.extend(handles.map(|(face, point, _)| (point, active == Some(face))));
    }

    /// Its transform once a face has moved outwards by some distance.
    fn resized(&self, face: Face, by: f64, round: impl Fn(f64) -> f64) -> Transform {
        let Transform { pos, scale, .. } = self.transform;
        let old = scale[face.axis].abs();
        if self.is_round {
            let new = round(old + 2.0 * by).max(LEAST_SIDE);
            return Transform { scale: (scale * new / old.max(LEAST_SIDE)).map(tidy), ..self.transform };
        }
        let new = round(old + by).max(LEAST_SIDE);
        let mut scale = scale;
        scale[face.axis] = tidy(new).copysign(scale[face.axis]);
        let shift = (self.outwards(face) * (new - old) / 2.0).map(tidy);
        Transform { pos: pos + shift, scale, ..self.transform }
    }
}

/// A drag of one handle, along the line from the middle through its face.
pub struct VolumeDrag {
    volume: SelectedVolume,
    pub face: Face,
    from: DVec2,
    resized: Option<Transform>,
}

impl VolumeDrag {
    pub fn new(volume: SelectedVolume, face: Face, from: DVec2) -> Self {
        Self { volume, face, from, resized: None }
    }

    /// Previews the size under the pointer, and makes the edit once the button is up.
    pub fn follow(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        let before = self.resized;
        if let Some(at) = pointer.position.filter(|at| self.resized.is_some() || *at != self.from)
            && let Some((start, now)) = self.measure(context, self.from).zip(self.measure(context, at))
        {
            let grid = context.options.snapping(pointer.ctrl).grid;
            self.resized = Some(self.volume.resized(self.face, now - start, |side| grid.or_twentieth(side)));
        }
        let Some(resized) = self.resized else { return };
        let size = resized.scale.abs();
        output.read_out = Some(format!("{} × {} × {}", size.x, size.y, size.z));
        let old = self.volume.transform;
        let changed = |new: DVec3, old: DVec3| [0, 1, 2].map(|axis| Some(new[axis]).filter(|new| *new != old[axis]));
        let change = Change {
            pos: changed(resized.pos, old.pos),
            scale: changed(resized.scale, old.scale),
            ..Change::default()
        };
        let command = Command::Set(vec![(self.volume.id, change)]);
        if !pointer.is_down {
            output.intents.push(Intent::Edit(command));
        } else if self.resized != before {
            output.intents.push(Intent::Preview(command));
        }
    }

    /// How far from the middle the pointer's ray passes nearest to the handle's line.
    fn measure(&self, context: &ToolContext<'_>, at: DVec2) -> Option<f64> {
        let ray = context.projection.ray(at);
        let outwards = self.volume.outwards(self.face);
        let across = outwards.reject_from(ray.direction);
        let distance = (ray.origin - self.volume.centre).dot(across) / outwards.dot(across);
        (across.length() > 0.05 && distance.is_finite()).then_some(distance)
    }
}
