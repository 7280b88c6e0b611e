//! Dragging a brush over the ground: to sculpt, paint, limit, scatter or erase.

use std::f64::consts::TAU;

use editor_edit::commands::land::{Effect, Stroke};
use editor_edit::commands::scatter::{self, Spread};
use editor_edit::commands::{Brush, Command, LandEdit, Survey, Trail, tidy};
use engine_level::scene::{Hit, Scene};
use engine_map::{Object, ZoneId};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::land_options::NO_TYPES;
use super::{Feedback, GroundLine, Intent, LandOptions, LandTool, Pointer, Sculpting, Situation};

/// How often a brush that is held still works.
const DAB_SECONDS: f64 = 0.06;
const MOST_DABS_A_FRAME: f64 = 4.0;

enum Work {
    Ground(Effect),
    Scatter,
    Erase,
}

/// A stroke in progress. What it does is settled when the button goes down.
pub struct Brushwork {
    work: Work,
    trail: Trail,
    /// The pointer goes by the ground as it was, or the brush would creep towards the eye as that rises.
    scene: Scene,
    last_dab: f64,
    shown: Option<Command>,
}

impl Brushwork {
    pub fn begin(tool: LandTool, situation: &Situation<'_>, pointer: &Pointer, at: DVec2) -> Option<Self> {
        let (scene, options) = (situation.document.scene(), &situation.options.land);
        let hit = scene.pick_ground(&situation.lens.ray(at))?;
        let trail = Trail { zone: hit.zone, brush: options.brush(tool)?, points: vec![hit.point.xz()] };
        let work = match tool {
            LandTool::Sculpt => Work::Ground(sculpting(options, pointer)),
            LandTool::Paint => {
                Work::Ground(options.texture.filter(|_| !pointer.ctrl).map_or(Effect::Unpaint, Effect::Paint))
            }
            LandTool::Limits => Work::Ground(if options.blocks != pointer.ctrl { Effect::Block } else { Effect::Free }),
            _ if options.erases != pointer.ctrl => Work::Erase,
            _ => Work::Scatter,
        };
        Some(Self { work, trail, scene: scene.clone(), last_dab: pointer.now, shown: None })
    }

    /// False once it is over.
    pub fn update(
        &mut self,
        situation: &Situation<'_>,
        pointer: &Pointer,
        feedback: &mut Feedback,
        intents: &mut Vec<Intent>,
    ) -> bool {
        let hit = pointer.position.and_then(|at| self.scene.pick_ground(&situation.lens.ray(at)));
        hit.iter().for_each(|hit| self.reach(hit.point.xz(), pointer));
        let command = match self.command(situation) {
            Ok(command) => command,
            Err(lack) => {
                feedback.complaint = Some(lack.to_owned());
                return false;
            }
        };
        if !pointer.is_down {
            intents.push(command.map_or(Intent::CancelPreview, Intent::Edit));
            return false;
        }
        if command != self.shown {
            intents.push(command.clone().map_or(Intent::CancelPreview, Intent::Preview));
            self.shown = command;
        }
        hit.iter().for_each(|hit| show_brush(situation, hit, self.trail.brush, feedback));
        if let (Work::Ground(Effect::Ramp(_)), &[from, to]) = (&self.work, &self.trail.points[..]) {
            let (level, zone) = (situation.document.level(), self.trail.zone);
            let [low, high] = [from, to].map(|point| {
                level.map.zone(zone).and_then(|zone| Survey::new(level).height_in_world(zone, point).ok()?)
            });
            let rise = high.zip(low).map_or(0.0, |(high, low)| high - low);
            feedback.read_out =
                Some(format!("{:.1} long, {:.0}°", from.distance(to), rise.atan2(from.distance(to)).to_degrees()));
            feedback.ground_lines.push(draped(
                situation,
                zone,
                (0..=32).map(|step| from.lerp(to, f64::from(step) / 32.0)),
                true,
            ));
        } else if let (Work::Ground(_), Some(hit)) = (&self.work, hit.filter(|_| self.changes_heights())) {
            feedback.read_out =
                draped(situation, hit.zone, [hit.point.xz()], true).points.first().map(|it| format!("Y {:.2}", it.y));
        }
        feedback.is_restless = self.changes_heights();
        true
    }

    fn changes_heights(&self) -> bool {
        matches!(
            self.work,
            Work::Ground(
                Effect::Raise(_) | Effect::Lower(_) | Effect::Smooth | Effect::Flatten(_) | Effect::Noise { .. }
            )
        )
    }

    fn reach(&mut self, point: DVec2, pointer: &Pointer) {
        let (is_airbrush, points) = (self.changes_heights(), &mut self.trail.points);
        let distance = points.last().map_or(0.0, |last| last.distance(point));
        if matches!(self.work, Work::Ground(Effect::Ramp(_))) {
            points.truncate(1);
            points.extend(Some(point).filter(|_| points[0].distance(point) > 0.1));
        } else if distance >= self.trail.brush.spacing() || (!pointer.is_down && !is_airbrush && distance > 0.0) {
            points.push(point);
            self.last_dab = pointer.now;
        } else if is_airbrush && pointer.is_down && pointer.now - self.last_dab >= DAB_SECONDS {
            let due = ((pointer.now - self.last_dab) / DAB_SECONDS).min(MOST_DABS_A_FRAME);
            points.extend(std::iter::repeat_n(point, due as usize));
            self.last_dab = pointer.now;
        }
    }

    /// `None` while there is nothing to do yet.
    fn command(&self, situation: &Situation<'_>) -> Result<Option<Command>, &'static str> {
        let (document, options, trail) = (situation.document, &situation.options.land, self.trail.clone());
        let level = document.level();
        Ok(match &self.work {
            Work::Ground(Effect::Ramp(_)) if trail.points.len() < 2 => None,
            Work::Ground(effect) => Some(Command::Land(LandEdit::Stroke(Stroke { trail, effect: effect.clone() }))),
            Work::Scatter => Some(options.scatter(level, Spread::Brush(trail, options.habitat_in(level)))?),
            Work::Erase => {
                let types: Vec<_> = options.scattered.types_in(level).into_iter().map(|(name, _)| name).collect();
                if types.is_empty() && !options.erases_any_type {
                    return Err(NO_TYPES);
                }
                let mut objects = scatter::under(level, &trail, Some(&types[..]).filter(|_| !options.erases_any_type));
                objects.retain(|object| !document.locked().holds(object) && !document.scene().mask().hides(object));
                (!objects.is_empty()).then(|| Command::Remove(objects.iter().map(Object::id).collect()))
            }
        })
    }
}

/// Shift smooths, and Ctrl does the opposite where there is one.
fn sculpting(options: &LandOptions, pointer: &Pointer) -> Effect {
    match (options.sculpting, pointer.ctrl) {
        _ if pointer.shift => Effect::Smooth,
        (Sculpting::Raise, false) | (Sculpting::Lower, true) => Effect::Raise(None),
        (Sculpting::Raise | Sculpting::Lower, _) => Effect::Lower(None),
        (Sculpting::Smooth, _) => Effect::Smooth,
        (Sculpting::Flatten, _) => Effect::Flatten(options.level),
        (Sculpting::Ramp, _) => Effect::Ramp(None),
        (Sculpting::Noise, is_inverted) => {
            Effect::Noise { seed: options.seed, scale: None, sign: if is_inverted { -1.0 } else { 1.0 } }
        }
    }
}

/// Its rim, and where it starts to fade.
pub fn show_brush(situation: &Situation<'_>, hit: &Hit, brush: Brush, feedback: &mut Feedback) {
    const CORNERS: u32 = 72;
    let ring = |radius: f64, is_main| {
        let points = (0..=CORNERS)
            .map(|corner| hit.point.xz() + DVec2::from_angle(f64::from(corner) / f64::from(CORNERS) * TAU) * radius);
        draped(situation, hit.zone, points, is_main)
    };
    let core = (brush.radius * (1.0 - brush.falloff)).max(brush.radius * 0.03);
    feedback
        .ground_lines
        .extend([ring(brush.radius, true)].into_iter().chain((tidy(brush.falloff) > 0.0).then(|| ring(core, false))));
}

/// A line on the ground as it is shown. Past the world's edge, and over unknown ground, it keeps the last height.
pub fn draped(
    situation: &Situation<'_>,
    zone: ZoneId,
    points: impl IntoIterator<Item = DVec2>,
    is_main: bool,
) -> GroundLine {
    let survey = Survey::new(situation.document.shown());
    let height = |point| survey.height_in_world(survey.level.map.zone(zone)?, point).ok()?;
    let points: Vec<_> = points.into_iter().map(|point| (point, height(point))).collect();
    let mut last = points.iter().find_map(|(_, height)| *height).unwrap_or(0.0);
    let place = |(point, height): (DVec2, Option<f64>)| {
        last = height.unwrap_or(last);
        DVec3::new(point.x, last, point.y)
    };
    GroundLine { points: points.into_iter().map(place).collect(), is_main }
}
