//! A drag of one handle of a shape.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::{Reshape, ReshapeTogether, SetOptions};
use editor_edit::shape::catalogue::{LEVEL, WIDTHS};
use editor_edit::shape::{Kind, Point, Shape, Value};
use engine_level::scene::Scene;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::handles::points_per_height;
use super::outline::Outlines;
use crate::tools::input::{CLICK_SLOP, ToolContext};
use crate::tools::output::{HandleKind, Intent, ShapeHandle, ToolOutput};
use crate::tools::pointer::Pointer;

pub struct HandleDrag {
    /// The shape at the press, with the new point if that made one.
    shape: Shape,
    pub handle: ShapeHandle,
    /// The other shapes that have a point in the same place, each with the index of that.
    joined: Vec<(Shape, usize)>,
    from: DVec2,
    /// The scene at the press. A point that followed the ground which it is itself changing would never settle.
    scene: Scene,
    has_moved: bool,
    /// What releasing the button would do.
    command: Option<Command>,
    previewed: Option<Command>,
}

impl HandleDrag {
    pub fn new(context: &ToolContext<'_>, shape: Shape, handle: ShapeHandle, from: DVec2, is_new: bool) -> Self {
        let command = is_new.then(|| Command::new(Reshape { target: shape.id, points: shape.points.clone() }));
        let document = context.document;
        let own = shape.points[handle.index];
        let may_follow = |other: &&Shape| {
            let is_free = document.level().map.object(other.id).is_some_and(|object| document.is_free(&object));
            other.kind == shape.kind && other.kind.has_ends() && other.id != shape.id && is_free && !is_new
        };
        let with_index =
            |other: &Shape| Some((other.clone(), other.points.iter().position(|point| point.is_at(&own))?));
        Self {
            joined: document.shapes_in_order().iter().filter(may_follow).filter_map(with_index).collect(),
            shape,
            handle,
            from,
            scene: context.document.scene().clone(),
            has_moved: false,
            command,
            previewed: None,
        }
    }

    /// Previews the shape under the pointer, and makes the edit once the button is up.
    pub fn follow(
        &mut self,
        context: &ToolContext<'_>,
        pointer: &Pointer,
        outlines: &Outlines,
        output: &mut ToolOutput,
    ) {
        self.has_moved |= pointer.position.is_some_and(|at| at.distance(self.from) > CLICK_SLOP);
        if self.has_moved
            && let Some(at) = pointer.position
            && let Some(command) = self.command_for(context, pointer, at, outlines, output)
        {
            self.command = Some(command);
        }
        let Some(command) = self.command.clone() else { return };
        if !pointer.is_down {
            output.intents.push(Intent::Edit(command));
        } else if self.previewed != self.command {
            self.previewed = Some(command.clone());
            output.intents.push(Intent::Preview(command));
        }
    }

    fn command_for(
        &self,
        context: &ToolContext<'_>,
        pointer: &Pointer,
        at: DVec2,
        outlines: &Outlines,
        output: &mut ToolOutput,
    ) -> Option<Command> {
        let ShapeHandle { kind, index, anchor, .. } = self.handle;
        let grid = context.options.snapping(pointer.ctrl).grid;
        let snapped = |value: f64| grid.or_twentieth(value);
        let mut points = self.shape.points.clone();
        match kind {
            HandleKind::Point { .. } | HandleKind::Insert => {
                let joined = if pointer.shift { &[] } else { &self.joined[..] };
                let junction = outlines.junction(
                    context,
                    self.shape.kind,
                    at,
                    &Vec::from_iter(joined.iter().map(|(shape, _)| shape.id)),
                );
                output.snap_points.extend(junction);
                let moved =
                    || Some(points[index].at + self.ground_at(context, at)? - self.ground_at(context, self.from)?);
                let place = junction.map(|point| point.xz()).or_else(|| Some(moved()?.map(snapped)))?;
                // On its neighbour it might leave no shape at all, and that would end the drag.
                if points.iter().enumerate().any(|(own, point)| own != index && point.is_at(&Point::from(place))) {
                    return None;
                }
                let moved = |shape: &Shape, index: usize| {
                    let mut points = shape.points.clone();
                    points[index].at = place;
                    Reshape { target: shape.id, points }
                };
                let all = std::iter::once(moved(&self.shape, index))
                    .chain(joined.iter().map(|(shape, index)| moved(shape, *index)));
                return Some(Command::new(ReshapeTogether(all.collect())));
            }
            HandleKind::Width => {
                let aside = (self.handle.at - anchor).xz().normalize_or_zero();
                let width = 2.0 * (on_the_level(context, at, anchor.y)? - anchor.xz()).dot(aside);
                let width = snapped(width).clamp(WIDTHS[0], WIDTHS[1]);
                output.read_out = Some(format!("Width {width}"));
                points[index].width = Some(width);
            }
            HandleKind::Height => {
                let height = snapped(anchor.y + (self.from.y - at.y) / points_per_height(&context.projection, anchor)?);
                output.read_out = Some(format!("Height {height}"));
                if self.shape.kind == Kind::Lake {
                    let changes = vec![(&LEVEL, Some(Value::Number(height)))];
                    return Some(Command::new(SetOptions { targets: vec![self.shape.id], changes }));
                }
                points[index].height = Some(height);
            }
        }
        Some(Command::new(Reshape { target: self.shape.id, points }))
    }

    /// The X and Z under a point of the viewport. Past the world's edge, that is at the handle's height.
    fn ground_at(&self, context: &ToolContext<'_>, at: DVec2) -> Option<DVec2> {
        let hit = self.scene.pick_surface(&context.projection.ray(at));
        hit.map(|hit| hit.point.xz()).or_else(|| on_the_level(context, at, self.handle.at.y))
    }
}

/// Where the ray through a point of the viewport is at some height, unless that is out towards the horizon.
fn on_the_level(context: &ToolContext<'_>, at: DVec2, height: f64) -> Option<DVec2> {
    const LEAST_SLANT: f64 = 0.03;
    let ray = context.projection.ray(at);
    let distance = (height - ray.origin.y) / ray.direction.y;
    (distance > 0.0 && ray.direction.normalize().dot(DVec3::Y).abs() > LEAST_SLANT).then(|| ray.at(distance).xz())
}
