//! Merges a terrain image by pixel, and by channel where each channel stands for a thing of its own.

use engine_assets::Raster;
use engine_assets::raster::Pixel;
use engine_level::terrain::paint::{self, UNPAINTED};
use engine_map::{ImageRole, Map};
use glam::UVec2;
use image::{ColorType, ImageFormat};

use super::conflict::Conflict;
use super::resolver::ConflictResolver;
use super::sides::{OURS, THEIRS};
use crate::compare::pixel_region::PixelRegion;
use crate::compare::{Subject, wording};

/// The image that is being merged, for reporting its conflicts.
pub struct ImageFile<'a> {
    pub path: &'a str,
    /// A map that uses the image, which gives a conflict its place in the world.
    pub map: Option<&'a Map>,
    /// What the image is to that map.
    pub role: Option<&'a ImageRole>,
}

impl ImageFile<'_> {
    fn conflict(&self, region: PixelRegion, size: UVec2, descriptions: [String; 2]) -> Conflict {
        let figure = self.map.and_then(|map| region.figure(map, self.path, size));
        let title = wording::image_title(self.map, self.path);
        Conflict::new(Subject::Image(self.path.to_owned()), title, descriptions).shown_at(figure)
    }

    /// The pixel that an image which both sides added started from. Heights have no such past.
    fn blank(&self, sides: [&Raster; 2]) -> Option<Pixel> {
        match self.role {
            Some(ImageRole::Heights) => None,
            Some(role) => Some(paint::blank(role)),
            None => sides.iter().all(|side| side.has_alpha()).then_some(UNPAINTED),
        }
    }

    /// Whether a pixel's channels are one value, such as a colour, of which a mix would be neither side's.
    fn has_whole_pixels(&self) -> bool {
        !matches!(self.role, None | Some(ImageRole::Heights | ImageRole::Paint))
    }

    /// Whether a stroke can only add to an image or take from it, so that two which do the same agree.
    fn is_mask(&self) -> bool {
        matches!(self.role, Some(ImageRole::Holes | ImageRole::Cover(_)))
    }

    /// Reports pixels that both sides changed, and gives the side to take in them.
    pub fn report_pixels(&self, resolver: &ConflictResolver<'_>, region: PixelRegion, size: UVec2) -> usize {
        let descriptions = [format!("changed {}", region.describe(size)), "changed the same pixels otherwise".into()];
        resolver.report(self.conflict(region, size, descriptions))
    }
}

/// Whether the sides changed some channel of a pixel differently.
pub fn channels_conflict<const N: usize>(base: [u16; N], ours: [u16; N], theirs: [u16; N]) -> bool {
    (0..N).any(|channel| {
        ours[channel] != base[channel] && theirs[channel] != base[channel] && ours[channel] != theirs[channel]
    })
}

/// Each channel of a pixel from the side that changed it, and from the `winner` where both did.
pub fn merge_channels<const N: usize>(base: [u16; N], winner: [u16; N], loser: [u16; N]) -> [u16; N] {
    std::array::from_fn(|channel| if winner[channel] == base[channel] { loser[channel] } else { winner[channel] })
}

/// The further of two changes to a pixel, if both go the same way in every channel.
fn furthest(base: Pixel, ours: Pixel, theirs: Pixel) -> Option<Pixel> {
    let ways = |side: Pixel| [0, 1, 2, 3].map(|channel| side[channel].cmp(&base[channel]));
    let further = |channel: usize| {
        if ours[channel] > base[channel] {
            ours[channel].max(theirs[channel])
        } else {
            ours[channel].min(theirs[channel])
        }
    };
    (ways(ours) == ways(theirs)).then(|| std::array::from_fn(further))
}

/// An image of shares at the size of a finer one, and in its format.
fn resampled_as(image: &Raster, finer: &Raster) -> Raster {
    let mut resampled = widened(finer, image);
    let last = finer.size() - 1;
    let cells = last.max(UVec2::ONE).as_dvec2();
    resampled.update([UVec2::ZERO, last], |at, _| paint::pixel(paint::shares_at(image, at.as_dvec2() / cells)));
    resampled
}

/// Merges our image and theirs. `base` is `None` if both added it.
pub fn merge(
    resolver: &ConflictResolver<'_>,
    file: &ImageFile<'_>,
    base: Option<&Raster>,
    sides: [&Raster; 2],
) -> Raster {
    let [ours, theirs] = sides;
    let take = |side: usize| if side == OURS { ours.clone() } else { theirs.clone() };
    let subject = Subject::Image(file.path.to_owned());
    if let Some(side) = resolver.choose_trivially(&subject, &[base, Some(ours), Some(theirs)]) {
        return take(side);
    }
    // A new image is as fine as its zone's heights, which one side may have replaced.
    if base.is_none() && ours.size() != theirs.size() && file.role.is_some() && file.blank(sides).is_some() {
        return if ours.size().element_product() > theirs.size().element_product() {
            merge(resolver, file, None, [ours, &resampled_as(theirs, ours)])
        } else {
            merge(resolver, file, None, [&resampled_as(ours, theirs), theirs])
        };
    }
    let size = ours.size();
    let conflict_on_whole =
        |descriptions| take(resolver.report(file.conflict(PixelRegion::default(), size, descriptions)));
    let base = match (base, file.blank(sides)) {
        (Some(base), _) => base,
        (None, Some(blank)) => &Raster::filled(size, ColorType::Rgba16, blank),
        (None, None) => return conflict_on_whole(["added it".into(), "added another of that name".into()]),
    };
    if base.size() != size || theirs.size() != size {
        return conflict_on_whole(
            sides.map(|side| format!("changed it, at {} x {} pixels", side.size().x, side.size().y)),
        );
    }
    if !ours.is_writable() {
        return conflict_on_whole(
            sides.map(|side| format!("changed it, as a {} that cannot be written", side.extension())),
        );
    }

    let has_whole_pixels = file.has_whole_pixels();
    let is_conflict = |base: Pixel, ours: Pixel, theirs: Pixel| {
        if has_whole_pixels {
            ours != base && theirs != base && ours != theirs
        } else {
            channels_conflict(base, ours, theirs)
        }
    };
    let merge_pixel = |base: Pixel, winner: Pixel, loser: Pixel| {
        if has_whole_pixels && winner != base { winner } else { merge_channels(base, winner, loser) }
    };
    let mut merged = widened(ours, theirs);
    let mut conflicts = Vec::new();
    let mut region = PixelRegion::default();
    merged.update([UVec2::ZERO, size - 1], |at, our_pixel| {
        let base_pixel = base.get(at);
        let their_pixel = theirs.get(at);
        if is_conflict(base_pixel, our_pixel, their_pixel) {
            if file.is_mask()
                && let Some(agreed) = furthest(base_pixel, our_pixel, their_pixel)
            {
                return agreed;
            }
            conflicts.push(at);
            region.add(at);
        }
        merge_pixel(base_pixel, our_pixel, their_pixel)
    });
    if !conflicts.is_empty() && file.report_pixels(resolver, region, size) == THEIRS {
        for at in conflicts {
            merged.set(at, merge_pixel(base.get(at), theirs.get(at), ours.get(at)));
        }
    }
    merged
}

/// Our image, with any depth or alpha channel that only theirs has.
fn widened(ours: &Raster, theirs: &Raster) -> Raster {
    let is_16_bit = ours.is_16_bit() || theirs.is_16_bit();
    let has_alpha = ours.has_alpha() || theirs.has_alpha();
    if is_16_bit == ours.is_16_bit() && has_alpha == ours.has_alpha() {
        return ours.clone();
    }
    let colour = match (is_16_bit, has_alpha) {
        (false, false) => ColorType::Rgb8,
        (false, true) => ColorType::Rgba8,
        (true, false) => ColorType::Rgb16,
        (true, true) => ColorType::Rgba16,
    };
    let format = match ImageFormat::from_extension(theirs.extension()) {
        Some(format) if !is_16_bit => format,
        _ => ImageFormat::Png,
    };
    ours.converted(format, colour)
}
