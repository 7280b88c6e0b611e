//! Merges one image of a zone that both sides have, together with its path, its stamp and its range.

use std::sync::Arc;

use editor_edit::commands::{as_stamp, stamp_of};
use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_base::path_spelling::folded_path;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::{ImageRole, Zone};
use glam::DVec2;

use super::MergedImage;
use crate::compare::merge::conflict::Conflict;
use crate::compare::merge::heights::{self, Heightmap};
use crate::compare::merge::pixels::{self, ImageFile};
use crate::compare::merge::resolver::ConflictResolver;
use crate::compare::merge::sides::{BASE, OURS, Sides, THEIRS};
use crate::compare::terrain_image::{Content, Extent, TerrainImage, stands_alone};
use crate::compare::{Figure, Subject, wording};

/// Merges the images of a zone that both sides have.
pub(super) struct ImageMerger<'a> {
    pub(super) sides: &'a Sides<'a>,
    pub(super) resolver: &'a ConflictResolver<'a>,
    pub(super) zone: &'a Zone,
    pub(super) is_in_base: bool,
    /// The subject of the zone's terrain object.
    pub(super) terrain: Subject,
    pub(super) extents: [Extent; 3],
    /// The side whose terrain must be taken whole.
    pub(super) terrain_from: Option<usize>,
}

impl ImageMerger<'_> {
    pub(super) fn merge(&mut self, role: ImageRole, versions: [TerrainImage; 3]) -> MergedImage {
        let [base, ours, theirs] = &versions;
        let mut we_edited = !ours.has_same_pixels(base);
        let mut they_edited = !theirs.has_same_pixels(base);
        if !we_edited && !they_edited {
            if ours.has_same_pixels(theirs) {
                return MergedImage { role, result: self.merge_as_text(&versions), versions, is_edited: false };
            }
            // With a base that is not loaded, only the sides' differing shows that somebody has changed the pixels.
            we_edited = true;
            they_edited = true;
        }
        let we_changed_ground = we_edited || ours.range != base.range;
        let they_changed_ground = they_edited || theirs.range != base.range;
        let [we_resized, they_resized] = [OURS, THEIRS].map(|side| self.extents[side] != self.extents[BASE]);
        let is_resized_under_an_edit =
            self.extents[OURS] != self.extents[THEIRS] && ((we_resized && they_edited) || (they_resized && we_edited));
        let result = if !self.includes_theirs(&role, ours, theirs) {
            ours.clone()
        } else if is_resized_under_an_edit {
            let descriptions = [we_resized, they_resized]
                .map(|resized| if resized { "gave the terrain another size or model" } else { "edited the image" });
            let side = self.report(&role, &versions, "", descriptions);
            versions[*self.terrain_from.get_or_insert(side)].clone()
        } else if !they_changed_ground || ours.gives_same_ground(theirs) {
            with_merged_path(ours.clone(), &versions)
        } else if !we_changed_ground {
            with_merged_path(theirs.clone(), &versions)
        } else {
            self.merge_both_edits(&role, &versions)
        };
        MergedImage { role, result, versions, is_edited: true }
    }

    /// What merging the terrain's text will give, for an image whose pixels nobody changed.
    fn merge_as_text(&self, versions: &[TerrainImage; 3]) -> TerrainImage {
        let range_from = self.resolver.choose(&self.terrain, versions.each_ref().map(|image| image.range));
        let path_from = self.resolver.choose(&self.terrain, versions.each_ref().map(|image| &image.path));
        TerrainImage { range: versions[range_from].range, ..versions[path_from].clone() }
    }

    /// Whether the merge takes their change to an image. A revert takes an image back together with the properties
    /// that give its pixels their meaning, whichever of the two it was asked for.
    fn includes_theirs(&self, role: &ImageRole, ours: &TerrainImage, theirs: &TerrainImage) -> bool {
        if !self.resolver.is_reverting() {
            return true;
        }
        let includes_file =
            |image: &TerrainImage| image.path.clone().is_some_and(|path| self.resolver.includes(&Subject::Image(path)));
        let includes_image = includes_file(ours);
        if stands_alone(role) && ours.path.is_some() != theirs.path.is_some() {
            return includes_image || includes_file(theirs);
        }
        let includes_text =
            self.resolver.includes(&self.terrain) && (ours.range != theirs.range || !ours.has_same_path(theirs));
        let can_be_restored = !theirs.is_unknown() || !ours.has_same_path(theirs);
        (includes_image || includes_text) && can_be_restored
    }

    /// Joins what both sides did to an image.
    fn merge_both_edits(&self, role: &ImageRole, versions: &[TerrainImage; 3]) -> TerrainImage {
        let [base, ours, theirs] = versions;
        let (Some(path), Some(_)) = (&ours.path, &theirs.path) else {
            let descriptions =
                [ours, theirs].map(|side| if side.path.is_some() { "edited it" } else { "took it off the terrain" });
            return versions[self.report(role, versions, "", descriptions)].clone();
        };
        let (Some(our_pixels), Some(their_pixels), false) = (ours.pixels(), theirs.pixels(), base.is_unknown()) else {
            return self.merge_without_pixels(role, versions);
        };
        let file = ImageFile { path, map: Some(self.sides.map(OURS)), role: Some(role) };
        let has_one_range = base.range == ours.range && ours.range == theirs.range;
        if *role != ImageRole::Heights || (has_one_range && base.path.is_some()) {
            let base_pixels = base.pixels().map(|pixels| &**pixels);
            let merged = pixels::merge(self.resolver, &file, base_pixels, [our_pixels, their_pixels]);
            return with_merged_pixels(merged, ours.range, versions);
        }

        let was_flat = self.is_in_base && self.extents[BASE].model.is_none();
        let has_one_size =
            versions.iter().filter_map(TerrainImage::pixels).all(|pixels| pixels.size() == our_pixels.size());
        if let [Some(base_range), Some(our_range), Some(their_range)] =
            versions.each_ref().map(|version| self.range_of(version))
            && (base.path.is_some() || was_flat)
            && has_one_size
        {
            let (merged, range) = heights::merge(
                self.resolver,
                &file,
                base.pixels().map(|image| Heightmap { image, range: base_range }),
                Heightmap { image: our_pixels, range: our_range },
                Heightmap { image: their_pixels, range: their_range },
            );
            return with_merged_pixels(merged, if range == our_range { ours.range } else { Some(range) }, versions);
        }
        let descriptions = [our_pixels, their_pixels]
            .map(|pixels| format!("made it anew, at {} x {} pixels", pixels.size().x, pixels.size().y));
        versions[self.report(role, versions, "", descriptions)].clone()
    }

    /// Merges an image that some version lacks the pixels of. Only one that keeps its file and its range can be left to
    /// a merge of that file alone.
    fn merge_without_pixels(&self, role: &ImageRole, versions: &[TerrainImage; 3]) -> TerrainImage {
        let [base, ours, theirs] = versions;
        let is_unreadable = versions.iter().any(|image| matches!(image.content, Content::Unreadable(_)));
        let keeps_file = ours.has_same_path(theirs) && (base.path.is_none() || base.has_same_path(ours));
        let keeps_range = ours.range == theirs.range && (base.path.is_none() || base.range == ours.range);
        let are_sides_loaded = ours.pixels().is_some() && theirs.pixels().is_some();
        if keeps_file && keeps_range && !is_unreadable && !are_sides_loaded {
            let mut stamps = [&ours.stamp, &theirs.stamp].map(|stamp| stamp.as_deref().unwrap_or_default());
            stamps.sort_unstable();
            let stamp = as_stamp(ContentHash::of(stamps.join(" ").as_bytes()));
            return TerrainImage { stamp: Some(stamp), content: Content::NotLoaded, ..ours.clone() };
        }
        let cause =
            versions.iter().find_map(TerrainImage::why_unknown).map(|reason| reason.to_string()).unwrap_or_default();
        let descriptions = [ours, theirs].map(|side| match side.range {
            Some([low, high]) if side.range != base.range => format!("made HeightRange {low} to {high}"),
            _ => "edited it".to_owned(),
        });
        versions[self.report(role, versions, &format!(", which cannot be merged because {cause}"), descriptions)]
            .clone()
    }

    /// The heights that no red and full red stand for. `None` where only the terrain's model could say.
    fn range_of(&self, image: &TerrainImage) -> Option<[f64; 2]> {
        let has_model = self.extents.iter().any(|extent| extent.model.is_some());
        if image.range.is_some() || has_model {
            image.range
        } else {
            Some(Ground::new(None, None, None, DVec2::ONE).height_range)
        }
    }

    /// Reports a conflict over a whole image, and gives the side to take. `remark` ends its title.
    fn report(
        &self,
        role: &ImageRole,
        versions: &[TerrainImage; 3],
        remark: &str,
        descriptions: [impl Into<String>; 2],
    ) -> usize {
        let path = [OURS, THEIRS, BASE].into_iter().find_map(|side| versions[side].path.clone()).unwrap_or_default();
        let title = wording::role_title(role, self.zone).unwrap_or_else(|| format!("{path} of {}", self.zone.title()));
        let title = title + remark;
        let conflict = Conflict::new(Subject::Image(path), title, descriptions);
        self.resolver.report(conflict.shown_at(Some(Figure::of_zone(self.zone))))
    }
}

/// The image that holds merged pixels. Where those are one side's, it keeps that side's stamp.
fn with_merged_pixels(pixels: Raster, range: Option<[f64; 2]>, versions: &[TerrainImage; 3]) -> TerrainImage {
    let [_, ours, theirs] = versions;
    let image = match [ours, theirs].into_iter().find(|side| side.pixels().is_some_and(|own| **own == pixels)) {
        Some(side) => TerrainImage { range, ..side.clone() },
        None => {
            let is_stamped = ours.stamp.is_some() || theirs.stamp.is_some();
            let stamp = is_stamped.then(|| stamp_of(&pixels));
            TerrainImage { path: ours.path.clone(), stamp, range, content: Content::Known(Arc::new(pixels)) }
        }
    };
    with_merged_path(image, versions)
}

/// Follows a side that moved the zone to another file, if that file is of the right format for the pixels.
fn with_merged_path(mut image: TerrainImage, versions: &[TerrainImage; 3]) -> TerrainImage {
    let Some(format) = image.pixels().map(|pixels| pixels.extension()) else { return image };
    let [base, ours, theirs] = versions.each_ref().map(|version| version.path.as_deref().map(folded_path));
    let preference = if ours == base && theirs != base { [THEIRS, OURS] } else { [OURS, THEIRS] };
    let has_format = |side: &usize| versions[*side].pixels().is_some_and(|pixels| pixels.extension() == format);
    if let Some(side) = preference.into_iter().find(has_format) {
        image.path = versions[side].path.clone();
    }
    image
}
