//! The tool that drags a brush over the ground: to sculpt, paint, limit, scatter or erase.

use std::f64::consts::TAU;

use editor_edit::commands::land::{Effect, Stroke, Tip};
use editor_edit::commands::scatter::{self, Spread};
use editor_edit::commands::{Brush, Command, LandEdit, Survey, Trail, tidy};
use engine_level::scene::{Hit, Scene};
use engine_map::Object;
use glam::{DVec2, Vec3Swizzles};

use super::input::ToolContext;
use super::land_options::{BrushKind, LandOptions, NoTypes};
use super::output::{GroundLine, Intent, ToolOutput};
use super::pointer::Pointer;
use super::stamping::{Stamping, show_square};
use super::tool::{Gesture, Tool};
use crate::document::Document;

/// How often a brush that is held still works.
const DAB_SECONDS: f64 = 0.06;
const MOST_DABS_A_FRAME: f64 = 4.0;
const SHORTEST_RAMP: f64 = 0.1;

#[derive(Default)]
pub struct BrushTool {
    pub kind: BrushKind,
    stroke: Option<ActiveStroke>,
    stamping: Stamping,
}

impl Tool for BrushTool {
    fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        let starts_stamp = self.stroke.is_none() && context.options.land.is_stamping(self.kind) && !pointer.shift;
        if starts_stamp || self.stamping.is_dragging() {
            return self.stamping.update(context, pointer, output);
        }
        if self.stroke.is_none()
            && let Some(at) = pointer.pressed_at
        {
            self.stroke = ActiveStroke::begin(self.kind, context, pointer, at);
        }
        if let Some(stroke) = &mut self.stroke {
            match stroke.update(context, pointer, output) {
                Ok(()) if pointer.is_down => return,
                Ok(()) => {}
                Err(refusal) => output.refusal = Some(refusal.to_string()),
            }
            self.stroke = None;
        }
        if let Some(hit) = pointer.hover().and_then(|at| context.surface_at(at)) {
            let options = &context.options.land;
            if self.kind == BrushKind::Sculpt
                && matches!(options.sculpting_effect(pointer), Some(Effect::SquareHole(_)))
            {
                show_square(context, hit.zone, hit.point.xz(), false, output);
            } else {
                show_brush(context.document, &hit, options.brush(self.kind), output);
            }
        }
    }

    fn gesture(&self) -> Gesture {
        if self.stroke.is_some() || self.stamping.is_dragging() { Gesture::Dragging } else { Gesture::None }
    }

    fn cancel(&mut self) {
        self.stroke = None;
        self.stamping.cancel();
    }
}

enum Operation {
    Ground(Effect),
    Scatter,
    Erase,
}

/// A stroke in progress. What it does is settled when the button goes down.
struct ActiveStroke {
    operation: Operation,
    trail: Trail,
    tip: Option<Tip>,
    /// The pointer goes by the ground as it was, or the brush would creep towards the eye as that rises.
    scene_before: Scene,
    last_dab: f64,
    previewed: Option<Command>,
}

impl ActiveStroke {
    fn begin(kind: BrushKind, context: &ToolContext<'_>, pointer: &Pointer, at: DVec2) -> Option<Self> {
        let options = &context.options.land;
        let hit = context.surface_at(at)?;
        let operation = match kind {
            BrushKind::Sculpt => Operation::Ground(options.sculpting_effect(pointer)?),
            BrushKind::Paint => Operation::Ground(options.painting_effect(pointer)),
            BrushKind::Limits if options.blocks != pointer.ctrl => Operation::Ground(Effect::Block),
            BrushKind::Limits => Operation::Ground(Effect::Free),
            BrushKind::Scatter if options.erases != pointer.ctrl => Operation::Erase,
            BrushKind::Scatter => Operation::Scatter,
        };
        Some(Self {
            operation,
            trail: Trail { zone: hit.zone, brush: options.brush(kind), points: vec![hit.point.xz()] },
            tip: options.tip_of(kind),
            scene_before: context.document.scene().clone(),
            last_dab: pointer.now,
            previewed: None,
        })
    }

    fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) -> Result<(), NoTypes> {
        let hit = pointer.position.and_then(|at| self.scene_before.pick_surface(&context.projection.ray(at)));
        if let Some(hit) = &hit {
            self.extend_to(hit.point.xz(), pointer);
        }
        let command = self.command(context)?;
        if !pointer.is_down {
            output.intents.push(command.map_or(Intent::CancelPreview, Intent::Edit));
            return Ok(());
        }
        if command != self.previewed {
            output.intents.push(command.clone().map_or(Intent::CancelPreview, Intent::Preview));
            self.previewed = command;
        }
        if let Some(hit) = &hit {
            if matches!(self.operation, Operation::Ground(Effect::SquareHole(_))) {
                show_square(context, hit.zone, hit.point.xz(), false, output);
            } else {
                show_brush(context.document, hit, self.trail.brush, output);
            }
            if self.is_airbrush() {
                let under = GroundLine::draped(context.document, hit.zone, [hit.point.xz()]);
                output.read_out = under.points.first().map(|point| format!("Y {:.2}", point.y));
            }
        }
        if self.is_ramp() {
            self.show_ramp(context.document, output);
        }
        output.needs_frame = self.is_airbrush();
        Ok(())
    }

    /// Whether the brush goes on working while it is held still.
    fn is_airbrush(&self) -> bool {
        use Effect::{Erode, Flatten, Lower, Noise, Raise, Smooth, Terrace};
        matches!(
            self.operation,
            Operation::Ground(Raise(_) | Lower(_) | Smooth | Flatten(_) | Noise { .. } | Terrace(_) | Erode(_))
        )
    }

    fn is_ramp(&self) -> bool {
        matches!(self.operation, Operation::Ground(Effect::Ramp(_)))
    }

    fn extend_to(&mut self, point: DVec2, pointer: &Pointer) {
        let is_airbrush = self.is_airbrush();
        let distance = self.trail.points.last().map_or(0.0, |last| last.distance(point));
        if self.is_ramp() {
            self.trail.points.truncate(1);
            if self.trail.points[0].distance(point) > SHORTEST_RAMP {
                self.trail.points.push(point);
            }
        } else if distance >= self.trail.brush.spacing() || (!pointer.is_down && !is_airbrush && distance > 0.0) {
            self.trail.points.push(point);
            self.last_dab = pointer.now;
        } else if is_airbrush && pointer.is_down && pointer.now - self.last_dab >= DAB_SECONDS {
            let due = ((pointer.now - self.last_dab) / DAB_SECONDS).min(MOST_DABS_A_FRAME);
            self.trail.points.extend(std::iter::repeat_n(point, due as usize));
            self.last_dab = pointer.now;
        }
    }

    /// The edit that the stroke has come to. `None` while there is nothing to do yet.
    fn command(&self, context: &ToolContext<'_>) -> Result<Option<Command>, NoTypes> {
        let level = context.document.level();
        let options = &context.options.land;
        let trail = self.trail.clone();
        match &self.operation {
            Operation::Ground(Effect::Ramp(_)) if trail.points.len() < 2 => Ok(None),
            Operation::Ground(effect) => Ok(Some(Command::Land(LandEdit::Stroke(Stroke {
                trail,
                effect: effect.clone(),
                tip: self.tip.clone(),
            })))),
            Operation::Scatter => options.scatter(level, Spread::Brush(trail, options.habitat_in(level))).map(Some),
            Operation::Erase => erasure(context.document, options, &trail),
        }
    }

    /// Shows the line between the ramp's ends, with its length and slope.
    fn show_ramp(&self, document: &Document, output: &mut ToolOutput) {
        const STEPS: u32 = 32;
        let [from, to] = self.trail.points[..] else { return };
        let level = document.level();
        let height_at = |point| Survey::new(level).height_in_world(level.map.zone(self.trail.zone)?, point).ok()?;
        let rise = match (height_at(from), height_at(to)) {
            (Some(start), Some(end)) => end - start,
            _ => 0.0,
        };
        let length = from.distance(to);
        output.read_out = Some(format!("{length:.1} long, {:.0}°", rise.atan2(length).to_degrees()));
        let points = (0..=STEPS).map(|step| from.lerp(to, f64::from(step) / f64::from(STEPS)));
        output.ground_lines.push(GroundLine::draped(document, self.trail.zone, points));
    }
}

/// Removes what is under a trail, unless it is hidden or locked.
fn erasure(document: &Document, options: &LandOptions, trail: &Trail) -> Result<Option<Command>, NoTypes> {
    let level = document.level();
    let types: Vec<_> = options.scattered.types_in(level).into_iter().map(|(name, _)| name).collect();
    let only = if options.erases_any_type { None } else { Some(&types[..]) };
    if only.is_some_and(<[_]>::is_empty) {
        return Err(NoTypes);
    }
    let mut objects = scatter::under(level, trail, only);
    objects.retain(|object| document.is_free(object));
    if objects.is_empty() {
        return Ok(None);
    }
    Ok(Some(Command::Remove(objects.iter().map(Object::id).collect())))
}

/// Shows the brush's rim, and the ring where it starts to fade.
fn show_brush(document: &Document, hit: &Hit, brush: Brush, output: &mut ToolOutput) {
    const CORNERS: u32 = 72;
    let ring = |radius: f64| {
        let corner = |index| hit.point.xz() + DVec2::from_angle(f64::from(index) / f64::from(CORNERS) * TAU) * radius;
        GroundLine::draped(document, hit.zone, (0..=CORNERS).map(corner))
    };
    output.ground_lines.push(ring(brush.radius));
    if tidy(brush.falloff) > 0.0 {
        let core = (brush.radius * (1.0 - brush.falloff)).max(brush.radius * 0.03);
        output.ground_lines.push(GroundLine { is_faint: true, ..ring(core) });
    }
}
