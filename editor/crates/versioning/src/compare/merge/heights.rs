//! Merges a LimTex by the heights that it gives in the world, where its versions have different ranges.

use engine_assets::Raster;
use engine_assets::lim_tex::blocks;
use engine_assets::raster::{Pixel, grid};
use glam::UVec2;
use image::ColorType;

use super::pixels::{ImageFile, channels_conflict, merge_channels};
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, THEIRS, other_side};
use crate::compare::pixel_region::PixelRegion;

/// An image of heights, with those that its least and its most red stand for.
#[derive(Clone, Copy)]
pub struct Heightmap<'a> {
    pub image: &'a Raster,
    pub range: [f64; 2],
}

impl Heightmap<'_> {
    fn height(&self, at: UVec2) -> f64 {
        let [low, high] = self.range;
        low + (high - low) * f64::from(self.image.get(at)[0]) / f64::from(u16::MAX)
    }

    /// How far a height may have strayed just by being rounded to this range, perhaps more than once.
    fn rounding_error(&self) -> f64 {
        let [low, high] = self.range;
        2.0 * (high - low).abs() / f64::from(u16::MAX)
    }

    /// Green, blue and alpha. The green and blue of a grey image only repeat its heights, and count as none.
    fn other_channels(&self, at: UVec2) -> [u16; 3] {
        let pixel @ [_, green, blue, alpha] = self.image.get(at);
        if self.image.is_grey() && !blocks(pixel) { [0, 0, alpha] } else { [green, blue, alpha] }
    }
}

/// Gives the merged image and its range. With no base the ground was flat. All the images must have one size.
pub fn merge(
    resolver: &ConflictResolver<'_>,
    file: &ImageFile<'_>,
    base: Option<Heightmap<'_>>,
    ours: Heightmap<'_>,
    theirs: Heightmap<'_>,
) -> (Raster, [f64; 2]) {
    let versions = Heightmaps { base, ours, theirs };
    let size = ours.image.size();
    let mut conflicts = PixelRegion::default();
    for at in grid(size).filter(|at| versions.conflict_at(*at)) {
        conflicts.add(at);
    }
    let winner = if conflicts.count > 0 { file.report_pixels(resolver, conflicts, size) } else { OURS };

    let mut lowest = f64::MAX;
    let mut highest = f64::MIN;
    for height in grid(size).map(|at| versions.merged_height(at, winner)) {
        lowest = lowest.min(height);
        highest = highest.max(height);
    }
    let range @ [low, high] = versions.merged_range(lowest, highest);

    let pixel = |at: UVec2| -> Pixel {
        let share = (versions.merged_height(at, winner) - low) / (high - low);
        let channels = versions.other_channels(at);
        let [green, blue, alpha] = merge_channels(channels[BASE], channels[winner], channels[other_side(winner)]);
        [(share * f64::from(u16::MAX)).round() as u16, green, blue, alpha]
    };
    let colour = if ours.image.has_alpha() || theirs.image.has_alpha() { ColorType::Rgba16 } else { ColorType::Rgb16 };
    (Raster::from_fn(size, colour, pixel), range)
}

struct Heightmaps<'a> {
    base: Option<Heightmap<'a>>,
    ours: Heightmap<'a>,
    theirs: Heightmap<'a>,
}

impl Heightmaps<'_> {
    fn side(&self, side: usize) -> &Heightmap<'_> {
        if side == OURS { &self.ours } else { &self.theirs }
    }

    fn keeps_range(&self, side: usize) -> bool {
        self.base.is_some_and(|base| base.range == self.side(side).range)
    }

    /// How far a side's height may be from the base's without having been sculpted.
    fn tolerance(&self, side: usize) -> f64 {
        if self.keeps_range(side) { 0.0 } else { self.side(side).rounding_error() }
    }

    fn heights(&self, at: UVec2) -> [f64; 3] {
        [self.base.map_or(0.0, |base| base.height(at)), self.ours.height(at), self.theirs.height(at)]
    }

    fn other_channels(&self, at: UVec2) -> [[u16; 3]; 3] {
        let base = self.base.map_or([0, 0, u16::MAX], |base| base.other_channels(at));
        [base, self.ours.other_channels(at), self.theirs.other_channels(at)]
    }

    /// Whether we changed the height of a pixel, and whether they did.
    fn sculpted(&self, heights: [f64; 3]) -> [bool; 2] {
        [OURS, THEIRS].map(|side| (heights[side] - heights[BASE]).abs() > self.tolerance(side))
    }

    fn conflict_at(&self, at: UVec2) -> bool {
        let heights = self.heights(at);
        let [base, ours, theirs] = self.other_channels(at);
        let are_apart = (heights[OURS] - heights[THEIRS]).abs() > self.tolerance(OURS) + self.tolerance(THEIRS);
        (self.sculpted(heights) == [true, true] && are_apart) || channels_conflict(base, ours, theirs)
    }

    /// `winner` is the side to take where both sculpted.
    fn merged_height(&self, at: UVec2, winner: usize) -> f64 {
        let heights = self.heights(at);
        match self.sculpted(heights) {
            [true, true] => heights[winner],
            [true, false] => heights[OURS],
            [false, true] => heights[THEIRS],
            [false, false] => heights[self.side_with_new_range()],
        }
    }

    /// Ours, unless we kept the base's range. Ground that nobody sculpted keeps that side's very pixels.
    fn side_with_new_range(&self) -> usize {
        if self.keeps_range(OURS) { THEIRS } else { OURS }
    }

    /// The range that one side asked for, if that holds the merged heights. Otherwise one that covers both sides'
    /// ranges.
    fn merged_range(&self, lowest: f64, highest: f64) -> [f64; 2] {
        let asked = self.side(self.side_with_new_range());
        let is_only_request = self.keeps_range(OURS) || self.keeps_range(THEIRS);
        let low = asked.range[0].min(asked.range[1]);
        let high = asked.range[0].max(asked.range[1]);
        let holds_all = low - asked.rounding_error() <= lowest && highest <= high + asked.rounding_error();
        if is_only_request && low < high && holds_all {
            return asked.range;
        }
        let ends = self.ours.range.into_iter().chain(self.theirs.range);
        [ends.clone().fold(f64::MAX, f64::min), ends.fold(f64::MIN, f64::max)]
    }
}
