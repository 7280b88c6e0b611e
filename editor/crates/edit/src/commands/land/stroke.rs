//! One stroke of a brush over the ground, which can be carried on from where it has got to.

use engine_assets::lim_tex::with_limit;
use engine_assets::raster::Pixel;
use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::noise::{layered, smoothstep};
use engine_level::terrain::{UnknownGround, paint};
use engine_map::EditError;
use glam::{DVec2, Vec4};

use super::blur::BlurredGround;
use super::canvas::Layer;
use super::canvas_set::CanvasSet;
use crate::commands::brush::{Brush, Trail};
use crate::commands::edit::Planner;
use crate::commands::geometry::{around, distance_to, nearest_on};
use crate::commands::refusal::{check_heights, require};
use crate::commands::survey::Survey;
use crate::commands::zone_layout::ZoneLayout;

/// How far one dab at full strength raises the ground, as a share of the radius.
const RISE: f64 = 0.06;

/// What a brush does to the ground.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Raises it the more the longer the brush stays, or with a number, by exactly that at the brush's middle.
    Raise(Option<f64>),
    Lower(Option<f64>),
    Smooth,
    /// Levels it to a height in the world, or else to that under the first point.
    Flatten(Option<f64>),
    /// Lays an even slope from each point to the next: through these heights, or else those of the ground there.
    Ramp(Option<Vec<f64>>),
    /// Roughens it. `scale` is the width of a bump, or else half the radius. A negative `sign` undoes the same noise.
    Noise {
        seed: u64,
        scale: Option<f64>,
        sign: f64,
    },
    Block,
    Free,
    /// Paints the ground texture of this channel.
    Paint(usize),
    Unpaint,
}

/// An effect applied along the trail of a brush.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub trail: Trail,
    pub effect: Effect,
}

/// A stroke as far as it has gone. It is kept between previews, so that a new point costs only its own dabs.
struct StrokeProgress {
    stroke: Stroke,
    layout: ZoneLayout,
    set: CanvasSet,
    /// The heights that flattening and ramps aim for: one in all, or one for each point.
    target_heights: Vec<f64>,
}

#[derive(Debug, thiserror::Error)]
#[error("the stroke touches no zone")]
struct TouchesNoZone;

impl Effect {
    fn layer(&self) -> Layer {
        match self {
            Self::Block | Self::Free => Layer::Limits,
            Self::Paint(_) | Self::Unpaint => Layer::Paint,
            Self::Raise(_) | Self::Lower(_) | Self::Smooth | Self::Flatten(_) | Self::Ramp(_) | Self::Noise { .. } => {
                Layer::Heights
            }
        }
    }

    fn label(&self, level: &Level) -> String {
        let label = match self {
            Self::Raise(_) => "Raise the ground",
            Self::Lower(_) => "Lower the ground",
            Self::Smooth => "Smooth the ground",
            Self::Flatten(_) => "Flatten the ground",
            Self::Ramp(_) => "Make a ramp",
            Self::Noise { .. } => "Roughen the ground",
            Self::Block => "Block ground",
            Self::Free => "Free ground",
            Self::Paint(channel) => return format!("Paint {}", level.project.ground_textures()[*channel].name),
            Self::Unpaint => "Erase paint",
        };
        label.to_owned()
    }
}

impl Stroke {
    pub(super) fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        self.check()?;
        let mut progress = match planner.take_progress::<StrokeProgress>() {
            Some(progress) if self.carries_on_from(&progress.stroke) => progress,
            _ => StrokeProgress::start(planner.level, self)?,
        };
        progress.advance_to(self);
        let planned = progress.plan(planner);
        planner.keep_progress(progress);
        planned?;
        Ok(self.effect.label(planner.level))
    }

    /// Whether it only adds points to an earlier stroke. A ramp is always laid afresh.
    fn carries_on_from(&self, earlier: &Self) -> bool {
        self.effect == earlier.effect
            && self.trail.carries_on_from(&earlier.trail)
            && !matches!(self.effect, Effect::Ramp(_))
    }

    fn check(&self) -> Result<(), EditError> {
        self.trail.check()?;
        match &self.effect {
            Effect::Raise(height) | Effect::Lower(height) | Effect::Flatten(height) => check_heights(*height),
            Effect::Ramp(heights) => {
                require(self.trail.points.len() > 1, "a ramp needs two points")?;
                require(
                    heights.as_ref().is_none_or(|heights| heights.len() == self.trail.points.len()),
                    "a ramp needs one height for each point",
                )?;
                check_heights(heights.iter().flatten().copied())
            }
            Effect::Noise { scale, .. } => {
                require(scale.is_none_or(|scale| scale >= 0.01), "the scale must be 0.01 or more")
            }
            Effect::Paint(channel) => require(*channel < 4, "there are four ground textures"),
            Effect::Smooth | Effect::Block | Effect::Free | Effect::Unpaint => Ok(()),
        }
    }
}

impl StrokeProgress {
    /// The progress of a stroke before its first point.
    fn start(level: &Level, stroke: &Stroke) -> Result<Self, UnknownGround> {
        let mut progress = Self {
            stroke: Stroke { trail: Trail { points: Vec::new(), ..stroke.trail }, effect: stroke.effect.clone() },
            layout: ZoneLayout::around(level, stroke.trail.zone),
            set: CanvasSet::new(level, stroke.effect.layer()),
            target_heights: Vec::new(),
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
            | Effect::Paint(_)
            | Effect::Unpaint => Vec::new(),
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
        for centre in stroke.trail.dabs(done) {
            for shift in self.shifts(around([centre], stroke.trail.brush.radius)) {
                self.dab(centre + shift);
            }
        }
    }

    fn plan(&mut self, planner: &mut Planner<'_>) -> Result<(), EditError> {
        let set = &mut self.set;
        set.require_known_ground()?;
        set.precision = planner.precision;
        if self.stroke.effect.layer() == Layer::Heights {
            set.weld(&|_, _, _| false);
        }
        set.plan(planner)?;
        if set.canvases.is_empty() && set.skipped.is_empty() {
            planner.warn(TouchesNoZone);
        }
        Ok(())
    }

    /// The offsets at which an area is to be edited: where it is, and beyond each link that wraps around.
    fn shifts(&self, area: Footprint) -> impl Iterator<Item = DVec2> + use<> {
        std::iter::once(DVec2::ZERO).chain(self.layout.wraps(&self.set.level, area))
    }

    /// Brings the brush down once.
    fn dab(&mut self, centre: DVec2) {
        let Brush { radius, strength, .. } = self.stroke.trail.brush;
        let line = [centre; 2];
        let rise = strength * radius * RISE;
        self.set.open_under(&self.layout, around(line, radius));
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
            Effect::Block => self.mark(centre, |_, pixel| with_limit(pixel, true)),
            Effect::Free => self.mark(centre, |_, pixel| with_limit(pixel, false)),
            Effect::Paint(channel) => self.mark(centre, |weight, pixel| {
                let shares = paint::shares(pixel);
                // The share stops at the brush's weight, or its soft rim would fill up as it moves.
                let more = (weight as f32 - shares[channel]).max(0.0) * strength as f32;
                paint::pixel(shares.lerp(Vec4::AXES[channel], more / (1.0 - shares[channel]).max(1e-6)))
            }),
            Effect::Unpaint => {
                self.mark(centre, |weight, pixel| paint::pixel(paint::shares(pixel) - (weight * strength) as f32))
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
            for shift in self.shifts(around(segment, trail.brush.radius)) {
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
        let skipped = &self.set.skipped;
        for canvas in &mut self.set.canvases {
            let cell = canvas.lattice.cell().max_element();
            let brush = at_least_a_pixel(self.stroke.trail.brush, cell);
            // The effect fades to nothing towards a zone that cannot follow it.
            let fade = |point| {
                let distances = skipped.iter().map(|(placed, _)| distance_to(&placed.footprint, point));
                distances.map(|distance| smoothstep(distance, cell * 0.99, cell + brush.radius / 2.0)).product::<f64>()
            };
            canvas.shape(around(line, brush.radius), |point, now, before| {
                let distance =
                    if line[0] == line[1] { line[0].distance(point) } else { nearest_on(line, point).distance };
                let weight = brush.weight(distance) * fade(point);
                if weight > 0.0 { change(point, weight, now, before) } else { now }
            });
        }
    }

    /// Changes the pixels under the brush. `change` is given the brush's weight at each, and its value.
    fn mark(&mut self, centre: DVec2, change: impl Fn(f64, Pixel) -> Pixel) {
        for canvas in &mut self.set.canvases {
            let brush = at_least_a_pixel(self.stroke.trail.brush, canvas.lattice.cell().max_element());
            canvas.update(around([centre], brush.radius), |_, point, pixel| {
                let distance = centre.distance(point);
                if distance <= brush.radius { change(brush.weight(distance), pixel) } else { pixel }
            });
        }
    }
}

/// Widens a brush that could fall between the pixels of cells of this size.
fn at_least_a_pixel(brush: Brush, cell: f64) -> Brush {
    Brush { radius: brush.radius.max(cell * 0.75), ..brush }
}
