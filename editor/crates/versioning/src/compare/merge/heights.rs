//! Merges a LimTex by the heights that it gives in the world, where its versions have different ranges.

use engine_assets::Raster;
use engine_assets::lim_tex::blocks;
use engine_assets::raster::{Pixel, grid};
use glam::UVec2;
use image::ColorType;

use super::image::Place;
use super::judge::{BASE, Judge, OURS, THEIRS};
use crate::compare::wording::Pixels;

const FULL: f64 = u16::MAX as f64;

/// An image of heights, with those that its least and its most red stand for.
#[derive(Clone, Copy)]
pub struct Relief<'a> {
    pub image: &'a Raster,
    pub range: [f64; 2],
}

impl Relief<'_> {
    fn height(&self, at: UVec2) -> f64 {
        self.range[0] + (self.range[1] - self.range[0]) * f64::from(self.image.get(at)[0]) / FULL
    }

    /// How far a height may have strayed just by being rounded to this range, perhaps more than once.
    fn rounding(&self) -> f64 {
        2.0 * (self.range[1] - self.range[0]).abs() / FULL
    }

    /// Green, blue and alpha. Those of a grey image only repeat its heights.
    fn other_channels(&self, at: UVec2) -> [u16; 3] {
        let pixel = self.image.get(at);
        if self.image.is_grey() && !blocks(pixel) { [0, 0, pixel[3]] } else { [pixel[1], pixel[2], pixel[3]] }
    }
}

/// Gives the merged image and its range. With no base the ground was flat. All the images must have one size.
pub fn merge(
    judge: &Judge<'_>,
    place: &Place<'_>,
    base: Option<Relief<'_>>,
    sides: [Relief<'_>; 2],
) -> (Raster, [f64; 2]) {
    let versions = Versions { base, sides };
    let size = sides[0].image.size();
    let mut clashes = Pixels::default();
    grid(size).filter(|at| versions.clashes(*at)).for_each(|at| clashes.add(at));
    let winner = if clashes.count > 0 { place.report_clashes(judge, clashes, size) } else { OURS };
    let heights = grid(size).map(|at| versions.merged_height(at, winner));
    let (lowest, highest) = heights.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let range = versions.range_for([lowest, highest]);
    let pixel = |at: UVec2| -> Pixel {
        let share = (versions.merged_height(at, winner) - range[0]) / (range[1] - range[0]);
        let [green, blue, alpha] = versions.merged_channels(at, winner);
        [(share * FULL).round() as u16, green, blue, alpha]
    };
    let has_alpha = sides.iter().any(|side| side.image.has_alpha());
    (Raster::from_fn(size, if has_alpha { ColorType::Rgba16 } else { ColorType::Rgb16 }, pixel), range)
}

struct Versions<'a> {
    base: Option<Relief<'a>>,
    sides: [Relief<'a>; 2],
}

impl Versions<'_> {
    /// How far a side's height may be from the base's without having been sculpted.
    fn tolerance(&self, side: usize) -> f64 {
        let own = &self.sides[side - OURS];
        if self.base.is_some_and(|base| base.range == own.range) { 0.0 } else { own.rounding() }
    }

    fn heights(&self, at: UVec2) -> [f64; 3] {
        [self.base.map_or(0.0, |base| base.height(at)), self.sides[0].height(at), self.sides[1].height(at)]
    }

    fn channels(&self, at: UVec2) -> [[u16; 3]; 3] {
        let base = self.base.map_or([0, 0, u16::MAX], |base| base.other_channels(at));
        [base, self.sides[0].other_channels(at), self.sides[1].other_channels(at)]
    }

    /// Whether we changed the height here, and whether they did.
    fn sculpted(&self, heights: [f64; 3]) -> [bool; 2] {
        [OURS, THEIRS].map(|side| (heights[side] - heights[BASE]).abs() > self.tolerance(side))
    }

    fn clashes(&self, at: UVec2) -> bool {
        let heights = self.heights(at);
        let [base, ours, theirs] = self.channels(at);
        let are_apart = (heights[OURS] - heights[THEIRS]).abs() > self.tolerance(OURS) + self.tolerance(THEIRS);
        (self.sculpted(heights) == [true; 2] && are_apart)
            || (0..3).any(|it| ours[it] != base[it] && theirs[it] != base[it] && ours[it] != theirs[it])
    }

    fn merged_height(&self, at: UVec2, winner: usize) -> f64 {
        let heights = self.heights(at);
        match self.sculpted(heights) {
            [true, true] => heights[winner],
            [true, false] => heights[OURS],
            [false, true] => heights[THEIRS],
            [false, false] => heights[self.side_with_new_range()],
        }
    }

    fn merged_channels(&self, at: UVec2, winner: usize) -> [u16; 3] {
        let channels = self.channels(at);
        let (base, first, second) = (channels[BASE], channels[winner], channels[OURS + THEIRS - winner]);
        std::array::from_fn(|it| if first[it] == base[it] { second[it] } else { first[it] })
    }

    /// Ours, unless only they changed the range. Ground that nobody sculpted keeps that side's very pixels.
    fn side_with_new_range(&self) -> usize {
        if self.base.is_some_and(|base| base.range == self.sides[0].range) { THEIRS } else { OURS }
    }

    /// The range that one side asked for, if that holds these heights. Otherwise one that covers both sides' ranges.
    fn range_for(&self, [lowest, highest]: [f64; 2]) -> [f64; 2] {
        let asked = self.sides[self.side_with_new_range() - OURS];
        let is_only_request = self.base.is_some_and(|base| self.sides.iter().any(|side| side.range == base.range));
        let [low, high] = [asked.range[0].min(asked.range[1]), asked.range[0].max(asked.range[1])];
        if is_only_request && low < high && low - asked.rounding() <= lowest && highest <= high + asked.rounding() {
            return asked.range;
        }
        let ends = self.sides.iter().flat_map(|side| side.range);
        [ends.clone().fold(f64::MAX, f64::min), ends.fold(f64::MIN, f64::max)]
    }
}
