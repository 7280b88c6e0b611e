//! The tool that draws a path for objects to stand along: corner by corner with clicks, or freehand in one drag.

use editor_edit::commands::Command;
use editor_edit::commands::scatter::{Row, Spread};
use engine_map::ZoneId;
use glam::{DVec2, Vec3Swizzles};

use super::input::ToolContext;
use super::output::{GroundLine, Intent, ToolOutput};
use super::pointer::Pointer;
use super::tool::{Gesture, Tool};

/// A click within this many points of the last corner finishes the path.
const NEAR: f64 = 8.0;
/// A freehand line gets a corner each time that the pointer has moved this many points.
const FREEHAND_STEP: f64 = 24.0;

#[derive(Default)]
pub struct PathTool {
    /// The zone in which the path began.
    zone: Option<ZoneId>,
    corners: Vec<DVec2>,
    /// Where on the screen the last corner was made, while the button is down.
    held_at: Option<DVec2>,
    is_freehand: bool,
    should_finish: bool,
    /// The edit that is being previewed, which includes the stretch that follows the pointer.
    previewed: Option<Command>,
    /// The edit that the corners alone make. There is none until there are two.
    so_far: Option<Command>,
}

impl Tool for PathTool {
    fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        if let Some(at) = pointer.pressed_at {
            self.press(context, pointer, at);
        }
        let aim = if self.held_at.is_some() { pointer.position } else { pointer.hover() };
        let ahead = aim.and_then(|at| snapped_ground(context, pointer, at)).map(|(_, point)| point);
        self.draw_freehand(pointer, ahead);
        match self.zone {
            Some(zone) if !self.corners.is_empty() => self.preview_or_finish(context, zone, ahead, output),
            _ => {
                if self.previewed.is_some() {
                    output.intents.push(Intent::CancelPreview);
                }
                self.cancel();
            }
        }
    }

    fn gesture(&self) -> Gesture {
        if self.corners.is_empty() { Gesture::None } else { Gesture::Drawing }
    }

    fn cancel(&mut self) {
        *self = Self::default();
    }

    fn finish_drawing(&mut self) {
        self.should_finish = true;
    }

    fn remove_last_point(&mut self) {
        self.corners.pop();
    }

    fn drawn_so_far(&self) -> Option<&Command> {
        self.so_far.as_ref()
    }
}

impl PathTool {
    /// Adds a corner, or finishes the path if the press is on its last one.
    fn press(&mut self, context: &ToolContext<'_>, pointer: &Pointer, at: DVec2) {
        let Some((zone, point)) = snapped_ground(context, pointer, at) else { return };
        let last = GroundLine::draped(context.document, zone, self.corners.last().copied()).points.pop();
        let is_near_last =
            last.and_then(|last| context.projection.project(last)).is_some_and(|last| last.distance(at) <= NEAR);
        if is_near_last || self.corners.last() == Some(&point) {
            self.should_finish = self.corners.len() > 1;
        } else {
            self.corners.push(point);
        }
        self.zone.get_or_insert(zone);
        self.held_at = Some(at);
    }

    /// Adds corners while the button is held. Releasing it finishes a path that has any such.
    fn draw_freehand(&mut self, pointer: &Pointer, ahead: Option<DVec2>) {
        if let (Some(last), Some(now), Some(point)) = (self.held_at, pointer.position, ahead) {
            let is_last_stretch = self.is_freehand && !pointer.is_down && last.distance(now) > NEAR;
            if last.distance(now) >= FREEHAND_STEP || is_last_stretch {
                self.corners.push(point);
                self.held_at = Some(now);
                self.is_freehand = true;
            }
        }
        if !pointer.is_down {
            self.held_at = None;
            self.should_finish |= self.is_freehand;
        }
    }

    fn preview_or_finish(
        &mut self,
        context: &ToolContext<'_>,
        zone: ZoneId,
        ahead: Option<DVec2>,
        output: &mut ToolOutput,
    ) {
        let level = context.document.level();
        let options = &context.options.land;
        let is_curved = options.is_path_curved || self.is_freehand;
        let row_along = |points| Row { is_curved, ..options.row(zone, points) };
        self.so_far = match self.corners.len() {
            0 | 1 => None,
            _ => options.scatter(level, Spread::Along(row_along(self.corners.clone()))).ok(),
        };
        let mut points = self.corners.clone();
        if !self.should_finish {
            points.extend(ahead);
        }
        let row = row_along(points);
        show_line(context, zone, &row.line(), output);
        match options.scatter(level, Spread::Along(row)) {
            Ok(command) if self.should_finish => {
                output.intents.push(Intent::Edit(command));
                self.cancel();
            }
            Ok(command) => {
                if self.previewed.as_ref() != Some(&command) {
                    output.intents.push(Intent::Preview(command.clone()));
                    self.previewed = Some(command);
                }
            }
            Err(refusal) => {
                output.refusal = Some(refusal.to_string());
                output.intents.push(Intent::CancelPreview);
                self.cancel();
            }
        }
    }
}

/// The zone and the X and Z of the ground under a point of the viewport, on the grid if snapping is on.
fn snapped_ground(context: &ToolContext<'_>, pointer: &Pointer, at: DVec2) -> Option<(ZoneId, DVec2)> {
    let grid = context.options.snapping(pointer.ctrl).grid;
    let hit = context.ground_at(at)?;
    Some((hit.zone, hit.point.xz().map(|value| grid.nearest(value).unwrap_or(value))))
}

fn show_line(context: &ToolContext<'_>, zone: ZoneId, line: &[DVec2], output: &mut ToolOutput) {
    // Each stretch is cut up, so that it follows the ground between its ends.
    const STEPS: u32 = 8;
    let mut points = Vec::new();
    let mut length = 0.0;
    for ends in line.windows(2) {
        points.extend((0..=STEPS).map(|step| ends[0].lerp(ends[1], f64::from(step) / f64::from(STEPS))));
        length += ends[0].distance(ends[1]);
    }
    output.ground_lines.push(GroundLine::draped(context.document, zone, points));
    output.read_out = Some(format!("{length:.1} long"));
}
