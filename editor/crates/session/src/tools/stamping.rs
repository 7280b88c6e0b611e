//! The modes of the sculpting brush that press one square into the ground: a heightmap, or a copy of other ground.

use editor_edit::commands::land::{GroundCopy, Stamp, StampShape};
use editor_edit::commands::{Command, LandEdit};
use engine_level::scene::{Hit, Scene};
use engine_map::{EditError, ZoneId};
use glam::{DVec2, Vec3Swizzles};

use super::input::ToolContext;
use super::land_options::{BrushKind, Sculpting};
use super::output::{GroundLine, Intent, ToolOutput};
use super::pointer::Pointer;

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("Choose a heightmap to stamp in the Land panel first")]
    NoHeightmap,
    #[error("Copy some ground first. The status bar says how")]
    NoCopy,
    #[error("Not copied: {0}")]
    NotCopied(#[from] EditError),
}

#[derive(Default)]
pub(super) struct Stamping {
    /// It outlasts the map, so that ground can be taken to another.
    copy: Option<GroundCopy>,
    /// The stamp that the button holds, with the ground as it was before that was previewed.
    held: Option<(Stamp, Scene)>,
}

impl Stamping {
    pub fn is_dragging(&self) -> bool {
        self.held.is_some()
    }

    pub fn cancel(&mut self) {
        self.held = None;
    }

    pub fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        if self.held.is_none()
            && let Some(hit) = pointer.pressed_at.and_then(|at| context.surface_at(at))
            && let Err(refusal) = self.press(context, pointer, &hit, output)
        {
            output.refusal = Some(refusal.to_string());
        }
        let Some((stamp, scene_before)) = &mut self.held else {
            if let Some(hit) = pointer.hover().and_then(|at| context.surface_at(at)) {
                let is_copying = is_copying(context, pointer);
                show_square(context, hit.zone, hit.point.xz(), is_copying, output);
            }
            return;
        };
        let hit = pointer.position.and_then(|at| scene_before.pick_surface(&context.projection.ray(at)));
        let before = stamp.at;
        stamp.at = hit.map_or(before, |hit| hit.point.xz());
        show_square(context, stamp.zone, stamp.at, false, output);
        if !pointer.is_down {
            output.intents.push(Intent::Edit(command(stamp)));
            self.held = None;
        } else if stamp.at != before || pointer.pressed_at.is_some() {
            output.intents.push(Intent::Preview(command(stamp)));
        }
    }

    fn press(
        &mut self,
        context: &ToolContext<'_>,
        pointer: &Pointer,
        hit: &Hit,
        output: &mut ToolOutput,
    ) -> Result<(), Refusal> {
        let options = &context.options.land;
        let brush = options.brush(BrushKind::Sculpt);
        let at = hit.point.xz();
        if is_copying(context, pointer) {
            self.copy = Some(GroundCopy::take(context.document.level(), hit.zone, at, brush.radius)?);
            output.read_out = Some("Copied".to_owned());
            return Ok(());
        }
        let shape = if options.sculpting == Sculpting::Clone {
            StampShape::Copy(self.copy.clone().ok_or(Refusal::NoCopy)?)
        } else {
            let image = options.stamp.as_ref().ok_or(Refusal::NoHeightmap)?.image.clone();
            StampShape::Heightmap { image, height: options.stamp_height * if pointer.ctrl { -1.0 } else { 1.0 } }
        };
        let stamp = Stamp {
            zone: hit.zone,
            at,
            radius: brush.radius,
            turn: options.turn,
            falloff: options.stamp_falloff,
            shape,
        };
        self.held = Some((stamp, context.document.scene().clone()));
        Ok(())
    }
}

fn is_copying(context: &ToolContext<'_>, pointer: &Pointer) -> bool {
    pointer.ctrl && context.options.land.sculpting == Sculpting::Clone
}

fn command(stamp: &Stamp) -> Command {
    Command::Land(LandEdit::Stamp(Box::new(stamp.clone())))
}

/// Shows the square that would be stamped or cut out, or the one that would be copied, which is never turned.
pub(super) fn show_square(
    context: &ToolContext<'_>,
    zone: ZoneId,
    at: DVec2,
    is_copying: bool,
    output: &mut ToolOutput,
) {
    const STEPS_A_SIDE: u32 = 18;
    let options = &context.options.land;
    let turn = if is_copying { 0.0 } else { options.turn };
    let corners = Stamp::corners(at, options.brush(BrushKind::Sculpt).radius, turn);
    let point = |step: u32| {
        let side = (step / STEPS_A_SIDE) as usize;
        corners[side % 4].lerp(corners[(side + 1) % 4], f64::from(step % STEPS_A_SIDE) / f64::from(STEPS_A_SIDE))
    };
    let outline = GroundLine::draped(context.document, zone, (0..=STEPS_A_SIDE * 4).map(point));
    output.ground_lines.push(GroundLine { is_faint: is_copying, ..outline });
}
