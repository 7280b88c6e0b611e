//! One stroke of a brush over the ground, which can be carried on from where it has got to.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use engine_assets::lim_tex::with_limit;
use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::terrain::UnknownGround;
use engine_level::terrain::noise::{layered, smoothstep};
use engine_map::EditError;
use glam::{DVec2, Vec3, Vec4};

use super::blur::BlurredGround;
use super::canvas::Layer;
use super::canvas_set::{CanvasSet, fade_towards};
use super::effect::{Effect, Sowing};
use super::field::Field;
use super::painting::set_share;
use crate::commands::brush::{Brush, Trail};
use crate::commands::edit::Planner;
use crate::commands::geometry::{around, nearest_on};
use crate::commands::survey::Survey;
use crate::commands::zone_layout::ZoneLayout;

/// How far one dab at full strength raises the ground, as a share of the radius.
const RISE: f64 = 0.06;
/// How far one dab at full strength takes the ground towards a tint.
const TINT_FLOW: f32 = 0.5;

/// An effect applied along the trail of a brush.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub trail: Trail,
    pub effect: Effect,
    /// With none, the brush is plain and round.
    pub tip: Option<Tip>,
}

/// An image that shapes a brush, which acts where that is light.
#[derive(Clone, Debug, PartialEq)]
pub struct Tip {
    pub image: Field,
    /// Clockwise from above, in degrees.
    pub turn: f64,
}

/// A stroke as far as it has gone. It is kept between previews, so that a new point costs only its own dabs.
struct StrokeProgress {
    stroke: Stroke,
    layout: Arc<ZoneLayout>,
    set: CanvasSet,
    /// The heights that flattening and ramps aim for: one in all, or one for each point.
    target_heights: Vec<f64>,
    dabs_done: u64,
}

#[derive(Debug, thiserror::Error)]
#[error("the stroke touches no zone")]
struct TouchesNoZone;

/// The brush as one canvas feels it.
struct FittedBrush<'a> {
    brush: Brush,
    tip: Option<&'a Tip>,
}

impl<'a> FittedBrush<'a> {
    /// Widens a brush that could fall between the pixels of cells of this size.
    fn on(stroke: &'a Stroke, cell: f64) -> Self {
        let brush = stroke.trail.brush;
        Self { brush: Brush { radius: brush.radius.max(cell * 0.75), ..brush }, tip: stroke.tip.as_ref() }
    }

    /// How much the brush acts at an offset from its middle.
    fn weight(&self, offset: DVec2) -> f64 {
        let round = self.brush.weight(offset.length());
        match self.tip {
            Some(Tip { image, turn }) if round > 0.0 => {
                let turned = DVec2::from_angle(turn.to_radians()).rotate(offset) / self.brush.radius;
                round * image.sample(turned / 2.0 + 0.5).clamp(0.0, 1.0)
            }
            Some(_) | None => round,
        }
    }
}

impl Stroke {
    pub(super) fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        self.trail.check()?;
        self.effect.check(self.trail.points.len(), &planner.level.project.ground)?;
        let mut progress = match planner.take_progress::<StrokeProgress>() {
            Some(progress) if self.carries_on_from(&progress.stroke) => progress,
            _ => StrokeProgress::start(planner.level, self)?,
        };
        progress.advance_to(self);
        let planned = progress.plan(planner);
        planner.keep_progress(progress);
        planned?;
        Ok(self.effect.label(&planner.level.project.ground))
    }

    /// Whether it only adds points to an earlier stroke. A ramp is always laid afresh.
    fn carries_on_from(&self, earlier: &Self) -> bool {
        self.effect == earlier.effect
            && self.tip == earlier.tip
            && self.trail.carries_on_from(&earlier.trail)
            && !matches!(self.effect, Effect::Ramp(_))
    }
}

impl StrokeProgress {
    /// The progress of a stroke before its first point.
    fn start(level: &Level, stroke: &Stroke) -> Result<Self, UnknownGround> {
        let mut progress = Self {
            stroke: Stroke { trail: Trail { points: Vec::new(), ..stroke.trail }, ..stroke.clone() },
            layout: Arc::new(ZoneLayout::around(level, stroke.trail.zone)),
            set: CanvasSet::new(level, stroke.effect.layer(&level.project.ground)),
            target_heights: Vec::new(),
            dabs_done: 0,
        };
        let points = &stroke.trail.points;
        progress.target_heights = match &stroke.effect {
            Effect::Flatten(Some(height)) => vec![*height],
            Effect::Flatten(None) => vec![progress.starting_height(level, points[0])?],
            Effect::Ramp(Some(heights)) => heights.clone(),
            Effect::Ramp(None) => {
                points.iter().map(|point| progress.starting_height(level, *point)).collect::<Result<_, _>>()?
            }
            Effect::Raise(_)
            | Effect::Lower(_)
            | Effect::Smooth
            | Effect::Noise { .. }
            | Effect::Block
            | Effect::Free
            | Effect::Terrace(_)
            | Effect::Erode(_)
            | Effect::Hole
            | Effect::SquareHole(_)
            | Effect::FillHole
            | Effect::Paint(_)
            | Effect::Unpaint
            | Effect::Tint(_)
            | Effect::Cover(..) => Vec::new(),
        };
        Ok(progress)
    }

    /// The height of the ground at a point before the stroke. Off the ground, it is that of the nearest edge.
    fn starting_height(&mut self, level: &Level, point: DVec2) -> Result<f64, UnknownGround> {
        self.set.open_under(&self.layout, around([point], self.stroke.trail.brush.radius));
        if let Some(placed) = self.layout.under(around([point], 0.0)).next()
            && let Some(height) = Survey::new(level).height_in_world(&placed.zone, point)?
        {
            return Ok(height);
        }
        Ok(self.set.wanted_height(point).unwrap_or(0.0))
    }

    /// Applies the points of a stroke that have not been applied yet.
    fn advance_to(&mut self, stroke: &Stroke) {
        let done = self.stroke.trail.points.len();
        self.stroke = stroke.clone();
        if matches!(stroke.effect, Effect::Ramp(_)) {
            self.lay_ramp();
            return;
        }
        let to_corner = if matches!(stroke.effect, Effect::SquareHole(_)) { SQRT_2 } else { 1.0 };
        let radius = stroke.trail.brush.radius * to_corner;
        // The way to the first new point starts at the last old one. The margin allows for the rounding of the dabs.
        let area = around(stroke.trail.points[done.saturating_sub(1)..].iter().copied(), radius + 1.0);
        let whole_layout = self.layout.clone();
        let layout = whole_layout.narrowed_to(&self.set.level, area);
        for centre in stroke.trail.dabs(done) {
            for shift in self.shifts(&layout, around([centre], radius)) {
                self.set.open_under(&layout, around([centre + shift], radius));
                self.dab(centre + shift);
            }
            self.dabs_done += 1;
        }
    }

    fn plan(&mut self, planner: &mut Planner<'_>) -> Result<(), EditError> {
        let set = &mut self.set;
        set.require_known_ground()?;
        set.precision = planner.precision;
        if self.stroke.effect.layer(&set.level.project.ground) == Layer::Heights {
            set.weld(&|_, _, _| false);
        }
        set.plan(planner)?;
        if set.canvases.is_empty() && set.skipped.is_empty() {
            planner.warn(TouchesNoZone);
        }
        Ok(())
    }

    /// The offsets at which an area is to be edited: where it is, and beyond each link that wraps around.
    fn shifts(&self, layout: &ZoneLayout, area: Footprint) -> impl Iterator<Item = DVec2> + use<> {
        std::iter::once(DVec2::ZERO).chain(layout.wraps(&self.set.level, area))
    }

    /// Brings the brush down once. The canvases under it must be open.
    fn dab(&mut self, centre: DVec2) {
        let Brush { radius, strength, .. } = self.stroke.trail.brush;
        let line = [centre; 2];
        let rise = strength * radius * RISE;

        match self.stroke.effect.clone() {
            Effect::Raise(None) => self.shape(line, |_, weight, now, _| now + rise * weight),
            Effect::Lower(None) => self.shape(line, |_, weight, now, _| now - rise * weight),
            Effect::Raise(Some(by)) => self.shape_by(line, by),
            Effect::Lower(Some(by)) => self.shape_by(line, -by),
            Effect::Flatten(_) => {
                let target = self.target_heights[0];
                self.shape(line, |_, weight, now, _| now + (target - now) * weight * strength);
            }
            Effect::Smooth => {
                let blurred = BlurredGround::around(&self.set, centre, radius);
                self.shape(line, |point, weight, now, _| now + (blurred.height(point) - now) * weight * strength);
            }
            Effect::Noise { seed, scale, sign } => {
                let scale = scale.unwrap_or(radius / 2.0);
                let height = strength * scale * RISE * 4.0 * sign;
                self.shape(line, |point, weight, now, _| {
                    now + (layered(point / scale, 3, seed) - 0.5) * height * weight
                });
            }
            Effect::Terrace(step) => self.shape(line, |_, weight, now, before| {
                let steps = before() / step;
                let target = (steps.floor() + smoothstep(steps - steps.floor(), 0.35, 0.65)) * step;
                now + (target - now) * weight * strength
            }),
            Effect::Erode(erosion) => {
                let wear = erosion.under_brush(&self.set, centre, radius, self.dabs_done);
                self.shape(line, |point, weight, now, _| now + wear.at(point) * weight * strength);
            }
            Effect::Block => self.limit(centre, true),
            Effect::Free => self.limit(centre, false),
            Effect::Hole => self.cut(centre, true, DVec2::length),
            Effect::SquareHole(turn) => {
                let turn_back = DVec2::from_angle(turn.to_radians());
                self.cut(centre, true, |offset| turn_back.rotate(offset).abs().max_element());
            }
            Effect::FillHole => self.cut(centre, false, DVec2::length),
            Effect::Paint(texture) => {
                for of_zone in self.set.by_zone() {
                    let fitted = FittedBrush::on(&self.stroke, of_zone[0].lattice.cell().max_element());
                    // The share stops at the brush's weight, or its soft rim would fill up as it moves.
                    set_share(of_zone, texture, around(line, fitted.brush.radius), |point, share| {
                        share + (fitted.weight(point - centre) as f32 - share).max(0.0) * strength as f32
                    });
                }
            }
            Effect::Unpaint => self.mark(centre, |amount, shares| shares - amount),
            Effect::Tint(colour) => {
                let colour = (Vec3::from(colour.map(f32::from)) / 255.0).extend(0.0);
                self.mark(centre, |amount, own| own.lerp(colour, amount * TINT_FLOW));
            }
            Effect::Cover(_, sowing) => {
                let target = match sowing {
                    Sowing::Sow => Vec4::X,
                    Sowing::Clear => Vec4::Y,
                    Sowing::Reset => Vec4::ZERO,
                };
                self.mark(centre, |amount, own| own.lerp(target, amount));
            }
            Effect::Ramp(_) => {}
        }
    }

    /// Moves the ground to `by` above where it was before the stroke, however often the brush passes.
    fn shape_by(&mut self, line: [DVec2; 2], by: f64) {
        self.shape(
            line,
            |_, weight, now, before| {
                if by > 0.0 { now.max(before() + by * weight) } else { now.min(before() + by * weight) }
            },
        );
    }

    fn lay_ramp(&mut self) {
        let trail = self.stroke.trail.clone();
        let heights = self.target_heights.clone();
        for (segment, ends) in trail.segments().skip(1).zip(heights.windows(2)) {
            for shift in self.shifts(&self.layout, around(segment, trail.brush.radius)) {
                let line = segment.map(|end| end + shift);
                self.set.open_under(&self.layout, around(line, trail.brush.radius));
                let target = |point| ends[0] + (ends[1] - ends[0]) * nearest_on(line, point).share;
                self.shape(line, |point, weight, now, _| now + (target(point) - now) * weight);
            }
        }
    }

    /// Changes the heights along a line. `change` is given each point, the brush's weight there, its height now, and
    /// its height before the stroke.
    fn shape(&mut self, line: [DVec2; 2], change: impl Fn(DVec2, f64, f64, &dyn Fn() -> f64) -> f64) {
        for canvas in &mut self.set.canvases {
            let cell = canvas.lattice.cell().max_element();
            let fitted = FittedBrush::on(&self.stroke, cell);
            let radius = fitted.brush.radius;
            canvas.shape(around(line, radius), |point, now, before| {
                let offset =
                    if line[0] == line[1] { point - line[0] } else { DVec2::X * nearest_on(line, point).distance };
                let weight = fitted.weight(offset) * fade_towards(&self.set.skipped, point, cell, radius);
                if weight > 0.0 { change(point, weight, now, before) } else { now }
            });
        }
    }

    /// Changes the channels under the brush. `change` is given how much the brush does at a pixel, and its channels.
    fn mark(&mut self, centre: DVec2, change: impl Fn(f32, Vec4) -> Vec4) {
        for canvas in &mut self.set.canvases {
            let fitted = FittedBrush::on(&self.stroke, canvas.lattice.cell().max_element());
            canvas.change_shares(around([centre], fitted.brush.radius), |point, channels| {
                let amount = fitted.weight(point - centre) * fitted.brush.strength;
                (amount > 0.0).then(|| change(amount as f32, channels))
            });
        }
    }

    fn limit(&mut self, centre: DVec2, blocks: bool) {
        for canvas in &mut self.set.canvases {
            let radius = FittedBrush::on(&self.stroke, canvas.lattice.cell().max_element()).brush.radius;
            canvas.update(around([centre], radius), |_, point, pixel| {
                if centre.distance(point) <= radius { with_limit(pixel, blocks) } else { pixel }
            });
        }
    }

    /// Cuts or fills a hole. Its rim is where the image crosses a half, so a ramp across it keeps it round.
    fn cut(&mut self, centre: DVec2, is_hole: bool, distance: impl Fn(DVec2) -> f64 + Sync) {
        for canvas in &mut self.set.canvases {
            let cell = canvas.lattice.cell().max_element();
            // Filling reaches further, so that the brush which cut a hole leaves nothing of it.
            let radius = FittedBrush::on(&self.stroke, cell).brush.radius + if is_hole { 0.0 } else { 2.0 * cell };
            canvas.change_shares(around([centre], (radius + cell) * SQRT_2), |point, own| {
                let inside = (0.5 + (radius - distance(point - centre)) / (2.0 * cell)).clamp(0.0, 1.0) as f32;
                let new = if is_hole { own.x.max(inside) } else { own.x.min(1.0 - inside) };
                (new != own.x).then_some(Vec4::splat(new))
            });
        }
    }
}
