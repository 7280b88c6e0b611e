//! One stroke of a brush over the ground, which can be carried on from where it has got to.

use engine_assets::lim_tex::with_limit;
use engine_assets::raster::{Pixel, grid};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::noise::{layered, ramp};
use engine_level::terrain::{UnknownGround, paint};
use engine_map::{Draft, EditError};
use glam::{DVec2, UVec2, Vec4};

use super::Care;
use super::patchwork::Patchwork;
use super::sheet::Layer;
use crate::commands::brush::{Brush, Trail, nearest_on};
use crate::commands::plots::{Plots, around, distance_to};
use crate::commands::refusal::{check_heights, require};
use crate::commands::{Outcome, Survey};

/// How far one dab at full strength raises the ground, as a share of the radius.
const RISE: f64 = 0.06;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// The more the longer the brush stays. With a number, by exactly that at its middle.
    Raise(Option<f64>),
    Lower(Option<f64>),
    Smooth,
    /// To a height in the world, or else to that under the first point.
    Flatten(Option<f64>),
    /// An even slope from each point to the next: through these heights, or else those of the ground there.
    Ramp(Option<Vec<f64>>),
    /// `scale` is the width of a bump, or else half the radius. A negative `sign` undoes the same noise.
    Noise {
        seed: u64,
        scale: Option<f64>,
        sign: f64,
    },
    Block,
    Free,
    /// The channel of a ground texture.
    Paint(usize),
    Unpaint,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub trail: Trail,
    pub effect: Effect,
}

/// A stroke as far as it has gone.
pub struct Progress {
    stroke: Stroke,
    plots: Plots,
    patchwork: Patchwork,
    /// The height of the ground under each point when the stroke began, as far as that is needed.
    levels: Vec<f64>,
}

impl Effect {
    fn layer(&self) -> Layer {
        match self {
            Self::Block | Self::Free => Layer::Limits,
            Self::Paint(_) | Self::Unpaint => Layer::Paint,
            _ => Layer::Heights,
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
    /// Takes up `progress` if that is the start of this stroke, and leaves it at the end.
    pub(super) fn plan(
        &self,
        draft: &mut Draft<'_>,
        level: &Level,
        (progress, care): (&mut Option<Progress>, Care),
    ) -> Result<Outcome, EditError> {
        self.check()?;
        progress.take_if(|it| {
            it.stroke.effect != self.effect
                || !self.trail.carries_on_from(&it.stroke.trail)
                || matches!(self.effect, Effect::Ramp(_))
        });
        let progress = match progress {
            Some(progress) => progress,
            None => progress.insert(Progress::start(level, self)?),
        };
        let done = std::mem::replace(&mut progress.stroke, self.clone()).trail.points.len();
        match self.effect {
            Effect::Ramp(_) => progress.lay_ramp(),
            _ => self.trail.dabs(done).for_each(|dab| progress.dab_everywhere(dab)),
        }
        let patchwork = &mut progress.patchwork;
        patchwork.require_known_ground()?;
        patchwork.care = care;
        if self.effect.layer() == Layer::Heights {
            patchwork.weld(&|_, _, _| false);
        }
        let mut outcome = patchwork.plan(draft, self.effect.label(level))?;
        patchwork.tell_of_fixed(&mut outcome);
        outcome.warnings.extend(
            (patchwork.sheets.is_empty() && patchwork.fixed.is_empty())
                .then(|| "the stroke touches no zone".to_owned()),
        );
        Ok(outcome)
    }

    fn check(&self) -> Result<(), EditError> {
        self.trail.check()?;
        match &self.effect {
            Effect::Raise(height) | Effect::Lower(height) | Effect::Flatten(height) => check_heights(*height),
            Effect::Ramp(heights) => {
                require(self.trail.points.len() > 1, "a ramp needs two points")?;
                require(
                    heights.as_ref().is_none_or(|it| it.len() == self.trail.points.len()),
                    "a ramp needs one height for each point",
                )?;
                check_heights(heights.iter().flatten().copied())
            }
            Effect::Noise { scale, .. } => require(scale.is_none_or(|it| it >= 0.01), "the scale must be 0.01 or more"),
            Effect::Paint(channel) => require(*channel < 4, "there are four ground textures"),
            _ => Ok(()),
        }
    }
}

impl Progress {
    fn start(level: &Level, stroke: &Stroke) -> Result<Self, UnknownGround> {
        let (plots, mut patchwork) =
            (Plots::around(level, stroke.trail.zone), Patchwork::new(level, stroke.effect.layer()));
        let mut ground = |point: &DVec2| {
            patchwork.open_under(&plots, around([*point], stroke.trail.brush.radius));
            let under = plots.under(around([*point], 0.0)).next();
            let exact = under.map(|plot| Survey::new(level).height_in_world(&plot.zone, *point)).transpose()?;
            Ok(exact.flatten().or_else(|| patchwork.wanted_height(*point)).unwrap_or(0.0))
        };
        let levels = match &stroke.effect {
            Effect::Flatten(Some(height)) => vec![*height],
            Effect::Flatten(None) => vec![ground(&stroke.trail.points[0])?],
            Effect::Ramp(Some(heights)) => heights.clone(),
            Effect::Ramp(None) => stroke.trail.points.iter().map(ground).collect::<Result<_, UnknownGround>>()?,
            _ => Vec::new(),
        };
        let stroke = Stroke { trail: Trail { points: Vec::new(), ..stroke.trail }, effect: stroke.effect.clone() };
        Ok(Self { stroke, plots, patchwork, levels })
    }

    fn dab_everywhere(&mut self, centre: DVec2) {
        let wraps = self.plots.wraps(&self.patchwork.level, around([centre], self.stroke.trail.brush.radius));
        std::iter::once(DVec2::ZERO).chain(wraps).for_each(|shift| self.dab(centre + shift));
    }

    fn dab(&mut self, centre: DVec2) {
        let Brush { radius, strength, .. } = self.stroke.trail.brush;
        let (line, rise) = ([centre; 2], strength * radius * RISE);
        self.patchwork.open_under(&self.plots, around(line, radius));
        match self.stroke.effect.clone() {
            Effect::Raise(None) => self.shape(line, |_, weight, now, _| now + rise * weight),
            Effect::Lower(None) => self.shape(line, |_, weight, now, _| now - rise * weight),
            Effect::Raise(Some(by)) => self.shape_by(line, by),
            Effect::Lower(Some(by)) => self.shape_by(line, -by),
            Effect::Flatten(_) => {
                let level = self.levels[0];
                self.shape(line, |_, weight, now, _| now + (level - now) * weight * strength);
            }
            Effect::Smooth => {
                let blurred = Blurred::around(&self.patchwork, centre, radius);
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
                // No more than the brush's weight, or its soft rim would fill up as it moves.
                let more = (weight as f32 - shares[channel]).max(0.0) * strength as f32;
                paint::pixel(shares.lerp(Vec4::AXES[channel], more / (1.0 - shares[channel]).max(1e-6)))
            }),
            Effect::Unpaint => {
                self.mark(centre, |weight, pixel| paint::pixel(paint::shares(pixel) - (weight * strength) as f32))
            }
            Effect::Ramp(_) => {}
        }
    }

    fn shape_by(&mut self, line: [DVec2; 2], by: f64) {
        self.shape(
            line,
            |_, weight, now, before| {
                if by > 0.0 { now.max(before() + by * weight) } else { now.min(before() + by * weight) }
            },
        );
    }

    fn lay_ramp(&mut self) {
        let (trail, levels) = (self.stroke.trail.clone(), self.levels.clone());
        for (line, levels) in trail.segments().skip(1).zip(levels.windows(2)) {
            let wraps = self.plots.wraps(&self.patchwork.level, around(line, trail.brush.radius));
            for line in std::iter::once(DVec2::ZERO).chain(wraps).map(|shift| line.map(|end| end + shift)) {
                self.patchwork.open_under(&self.plots, around(line, trail.brush.radius));
                let level = |point| levels[0] + (levels[1] - levels[0]) * nearest_on(line, point).0;
                self.shape(line, |point, weight, now, _| now + (level(point) - now) * weight);
            }
        }
    }

    /// `change` is given each point, the brush's weight there, its height now, and its height before the stroke.
    fn shape(&mut self, line: [DVec2; 2], change: impl Fn(DVec2, f64, f64, &dyn Fn() -> f64) -> f64) {
        let (brush, Patchwork { sheets, fixed, .. }) = (self.stroke.trail.brush, &mut self.patchwork);
        for sheet in sheets {
            let cell = sheet.lattice.cell().max_element();
            let brush = at_least_a_pixel(brush, cell);
            // The ground fades to nothing towards a zone that cannot follow it.
            let fade = |point| {
                fixed
                    .iter()
                    .map(|(it, _)| ramp(distance_to(&it.footprint, point), cell * 0.99, cell + brush.radius / 2.0))
                    .product::<f64>()
            };
            sheet.shape(around(line, brush.radius), |point, now, before| {
                let distance = if line[0] == line[1] { line[0].distance(point) } else { nearest_on(line, point).1 };
                let weight = brush.weight(distance) * fade(point);
                if weight > 0.0 { change(point, weight, now, before) } else { now }
            });
        }
    }

    fn mark(&mut self, centre: DVec2, change: impl Fn(f64, Pixel) -> Pixel) {
        for sheet in &mut self.patchwork.sheets {
            let brush = at_least_a_pixel(self.stroke.trail.brush, sheet.lattice.cell().max_element());
            sheet.update(around([centre], brush.radius), |_, point, pixel| {
                let distance = centre.distance(point);
                if distance <= brush.radius { change(brush.weight(distance), pixel) } else { pixel }
            });
        }
    }
}

fn at_least_a_pixel(brush: Brush, cell: f64) -> Brush {
    Brush { radius: brush.radius.max(cell * 0.75), ..brush }
}

/// The ground under a brush, blurred on a grid of its own, so that zones of any resolution agree on it.
struct Blurred {
    origin: DVec2,
    step: f64,
    heights: Vec<f64>,
}

impl Blurred {
    const SIDE: u32 = 17;

    fn around(patchwork: &Patchwork, centre: DVec2, radius: f64) -> Self {
        let under = patchwork.sheets.iter().filter(|sheet| distance_to(&sheet.lattice.footprint, centre) <= radius);
        let step = under.map(|sheet| sheet.lattice.cell().max_element()).fold(radius / 6.0, f64::max);
        let origin = centre - step * f64::from(Self::SIDE / 2);
        let height = |at: UVec2| patchwork.wanted_height(origin + at.as_dvec2() * step).unwrap_or(0.0);
        Self { origin, step, heights: grid(UVec2::splat(Self::SIDE)).map(height).collect() }
    }

    /// A quadratic B-spline, which blurs as it interpolates.
    fn height(&self, point: DVec2) -> f64 {
        let at = ((point - self.origin) / self.step).clamp(DVec2::ONE, DVec2::splat(f64::from(Self::SIDE - 2)));
        let nearest = (at + 0.5).as_uvec2();
        let [across, up] = (at - nearest.as_dvec2())
            .to_array()
            .map(|by| [(0.5 - by).powi(2) / 2.0, 0.75 - by * by, (0.5 + by).powi(2) / 2.0]);
        let row = |y: u32| {
            let heights = &self.heights[((nearest.y + y - 1) * Self::SIDE + nearest.x - 1) as usize..][..3];
            heights[0] * across[0] + heights[1] * across[1] + heights[2] * across[2]
        };
        row(0) * up[0] + row(1) * up[1] + row(2) * up[2]
    }
}
