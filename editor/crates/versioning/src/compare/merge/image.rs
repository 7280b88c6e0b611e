//! Merges a terrain image by pixel and channel.

use engine_assets::Raster;
use engine_level::terrain::paint::UNPAINTED;
use engine_map::Map;
use glam::UVec2;
use image::{ColorType, ImageFormat};

use super::judge::{Conflict, Judge, OURS, THEIRS};
use crate::compare::Subject;
use crate::compare::wording::Pixels;

/// The image that is being merged, for reporting its conflicts.
pub struct Place<'a> {
    pub path: &'a str,
    /// Puts a conflict in the world.
    pub map: Option<&'a Map>,
}

impl Place<'_> {
    fn report(&self, judge: &Judge<'_>, pixels: Pixels, size: UVec2, deeds: [String; 2]) -> usize {
        let figure = self.map.and_then(|map| pixels.figure(map, self.path, size));
        let conflict = Conflict::new(Subject::Image(self.path.to_owned()), self.path.to_owned(), deeds);
        judge.report(Conflict { figures: [figure.clone(), figure], ..conflict })
    }

    /// Reports pixels that both sides changed, and gives the side to take in them.
    pub fn report_clashes(&self, judge: &Judge<'_>, pixels: Pixels, size: UVec2) -> usize {
        let deeds = [format!("changed {}", pixels.describe(size)), "changed the same pixels otherwise".to_owned()];
        self.report(judge, pixels, size, deeds)
    }
}

pub fn merge(judge: &Judge<'_>, place: &Place<'_>, base: Option<&Raster>, sides: [&Raster; 2]) -> Raster {
    let [ours, theirs] = sides;
    if let Some(side) = judge.uncontested(&Subject::Image(place.path.to_owned()), &[base, Some(ours), Some(theirs)]) {
        return sides[side - OURS].clone();
    }
    let size = ours.size();
    let blank = Raster::filled(size, ColorType::Rgba16, UNPAINTED);
    let choose_one = |deeds| sides[place.report(judge, Pixels::default(), size, deeds) - OURS].clone();
    // Paint starts from nothing. Any other image that both sides added has no past to merge from.
    let Some(base) = base.or(sides.iter().all(|it| it.has_alpha()).then_some(&blank)) else {
        return choose_one(["added it".into(), "added another of that name".into()]);
    };
    if [base.size(), theirs.size()] != [size; 2] {
        return choose_one(sides.map(|it| format!("changed it, at {} x {} pixels", it.size().x, it.size().y)));
    }
    if !ours.is_writable() {
        return choose_one(sides.map(|it| format!("changed it, as a {} that cannot be written", it.extension())));
    }
    let (mut merged, mut clashes) = (roomy_enough(ours, theirs), Vec::new());
    merged.update([UVec2::ZERO, size - 1], |at, own| {
        let (was, other) = (base.get(at), theirs.get(at));
        let clash = |it: usize| own[it] != was[it] && other[it] != was[it] && own[it] != other[it];
        clashes.extend((0..4).any(clash).then_some(at));
        std::array::from_fn(|channel| if own[channel] == was[channel] { other[channel] } else { own[channel] })
    });
    let mut pixels = Pixels::default();
    clashes.iter().for_each(|at| pixels.add(*at));
    if pixels.count > 0 && place.report_clashes(judge, pixels, size) == THEIRS {
        for at in clashes {
            let (was, own, other) = (base.get(at), ours.get(at), theirs.get(at));
            merged.set(at, std::array::from_fn(|it| if other[it] == was[it] { own[it] } else { other[it] }));
        }
    }
    merged
}

/// Our image, with any depth or alpha channel that only theirs has.
fn roomy_enough(ours: &Raster, theirs: &Raster) -> Raster {
    let (is_deep, has_alpha) = (ours.is_deep() || theirs.is_deep(), ours.has_alpha() || theirs.has_alpha());
    if (is_deep, has_alpha) == (ours.is_deep(), ours.has_alpha()) {
        return ours.clone();
    }
    let colour = [[ColorType::Rgb8, ColorType::Rgba8], [ColorType::Rgb16, ColorType::Rgba16]][usize::from(is_deep)];
    let format = ImageFormat::from_extension(theirs.extension()).filter(|_| !is_deep).unwrap_or(ImageFormat::Png);
    ours.converted(format, colour[usize::from(has_alpha)])
}
