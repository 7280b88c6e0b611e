//! Decides the ground of each zone, before any text is written.
//!
//! Pixels mean heights only together with `HeightRange`, and places only together with `Size`. So a zone's image and
//! those properties are merged as one thing, and the map's text and the image files then follow what is decided here.

use std::sync::Arc;

use editor_edit::commands::{ImageRole, as_stamp, stamp_of};
use engine_base::content_hash::ContentHash;
use engine_base::path_spelling::plain_path;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::Zone;
use foldhash::HashMap;

use super::judge::{BASE, Conflict, Judge, OURS, THEIRS};
use super::sides::Sides;
use super::{heights, image};
use crate::compare::ground::{Content, Extent, Layer};
use crate::compare::listing::zone_figure;
use crate::compare::{Key, Subject};

/// One image of one zone, in the three versions and in the result.
pub struct MergedLayer {
    pub versions: [Layer; 3],
    pub result: Layer,
    /// Whether a side changed the pixels. If so, the path, the stamp and the range are not merged as text.
    pub is_decided: bool,
}

pub struct ZoneGround {
    /// In the order of [`ImageRole::ALL`].
    pub layers: [MergedLayer; 2],
    pub extents: [Extent; 3],
    pub extent: Extent,
    /// The side whose terrain is taken whole, because the sides disagree on what the images lie on.
    pub terrain_from: Option<usize>,
}

impl ZoneGround {
    pub fn heights(&self) -> &MergedLayer {
        &self.layers[0]
    }

    /// The sculptable ground in one version, if it is known.
    pub fn ground_in(&self, side: usize) -> Option<Ground> {
        self.extents[side].ground(&self.heights().versions[side])
    }

    /// The merged sculptable ground, if it is known.
    pub fn ground(&self) -> Option<Ground> {
        self.extent.ground(&self.heights().result)
    }

    /// Whether the merged heights are those of one version.
    pub fn has_heights_of(&self, side: usize) -> bool {
        self.extent == self.extents[side] && self.heights().result.means_the_same(&self.heights().versions[side])
    }
}

/// The ground of every zone that either side has.
pub struct Grounds(HashMap<Key, ZoneGround>);

impl Grounds {
    pub fn decide(sides: &Sides<'_>, judge: &Judge<'_>) -> Self {
        let mut grounds = HashMap::default();
        for side in [OURS, THEIRS] {
            for at in 0..sides.maps()[side].zones().len() {
                let key = sides.zones.key(side, at);
                grounds.entry(key).or_insert_with(|| decide_zone(sides, judge, key, sides.listings[side].zone(at)));
            }
        }
        Self(grounds)
    }

    pub fn of(&self, zone: Key) -> &ZoneGround {
        &self.0[&zone]
    }
}

fn decide_zone(sides: &Sides<'_>, judge: &Judge<'_>, key: Key, zone: &Zone) -> ZoneGround {
    let zones = sides.zone(key);
    let extents = [BASE, OURS, THEIRS].map(|side| zones[side].map(|zone| Extent::of(sides.maps()[side], zone)));
    let terrain = sides.zones.places(key)[OURS].and_then(|at| sides.listings[OURS].terrain_of(at));
    let terrain = terrain.map_or(Subject::Zone(key), |at| Subject::Object(sides.objects.key(OURS, at)));
    let only_side = [OURS, THEIRS].into_iter().find(|side| zones[OURS + THEIRS - side].is_none());
    // Twins, which both sides added, have no past in which their extent was another.
    let extents = extents.map(|extent| extent.or(extents[OURS]).unwrap_or_default());
    let mut decider = Decider { sides, judge, zone, is_old: zones[BASE].is_some(), terrain, extents, taken: None };
    let layers = ImageRole::ALL.map(|role| {
        let layer = |side: usize| zones[side].map(|zone| Layer::of(sides.versions[side], zone, role));
        let versions = sharing_pixels([BASE, OURS, THEIRS].map(|side| layer(side).unwrap_or_default()));
        match only_side {
            Some(side) => MergedLayer { result: versions[side].clone(), versions, is_decided: false },
            None => decider.decide(role, versions),
        }
    });
    let extent = match only_side.or(decider.taken) {
        Some(side) => extents[side],
        None => extents[judge.spelling(&decider.terrain, extents)],
    };
    ZoneGround { layers, extents, extent, terrain_from: decider.taken }
}

/// Gives a layer that was not loaded the pixels that other versions have under the same path and stamp.
fn sharing_pixels(layers: [Layer; 3]) -> [Layer; 3] {
    layers.clone().map(|mut layer| {
        let mut known = layers.iter().filter(|other| other.has_same_pixels(&layer)).filter_map(Layer::pixels);
        if matches!(layer.content, Content::NotLoaded)
            && let Some(first) = known.next()
            && known.all(|other| other == first)
        {
            layer.content = Content::Known(first.clone());
        }
        layer
    })
}

/// Decides the layers of a zone that both sides have.
struct Decider<'a> {
    sides: &'a Sides<'a>,
    judge: &'a Judge<'a>,
    zone: &'a Zone,
    /// Whether the base has the zone too.
    is_old: bool,
    terrain: Subject,
    extents: [Extent; 3],
    /// The side whose terrain must be taken whole.
    taken: Option<usize>,
}

impl Decider<'_> {
    fn decide(&mut self, role: ImageRole, versions: [Layer; 3]) -> MergedLayer {
        let [base, ours, theirs] = &versions;
        let mut repainted = [ours, theirs].map(|side| !side.has_same_pixels(base));
        // With a base that is not at hand, only this shows that somebody has changed the pixels.
        if repainted == [false; 2] && !ours.has_same_pixels(theirs) {
            repainted = [true; 2];
        }
        if repainted == [false; 2] {
            return MergedLayer { result: self.as_text(&versions), versions, is_decided: false };
        }
        let changed = [0, 1].map(|side| repainted[side] || versions[side + OURS].range != base.range);
        let stretched = [OURS, THEIRS].map(|side| self.extents[side] != self.extents[BASE]);
        let is_stretched_under_the_other = self.extents[OURS] != self.extents[THEIRS]
            && ((stretched[0] && repainted[1]) || (stretched[1] && repainted[0]));
        let result = if !self.wants_theirs(&versions) {
            ours.clone()
        } else if is_stretched_under_the_other {
            let deeds = [0, 1].map(|side| match stretched[side] {
                true => "gave the terrain another size or model".to_owned(),
                false => "edited the image".to_owned(),
            });
            let side = self.contest(&versions, "", deeds);
            versions[*self.taken.get_or_insert(side)].clone()
        } else if !changed[1] || ours.means_the_same(theirs) {
            self.with_merged_path(ours.clone(), &versions)
        } else if !changed[0] {
            self.with_merged_path(theirs.clone(), &versions)
        } else {
            self.blend(role, &versions)
        };
        MergedLayer { result, versions, is_decided: true }
    }

    /// What merging the terrain's text will give, for a layer whose pixels nobody changed.
    fn as_text(&self, versions: &[Layer; 3]) -> Layer {
        let paths = versions.each_ref().map(|layer| layer.path.clone());
        let range = versions[self.judge.side(&self.terrain, versions.each_ref().map(|layer| layer.range))].range;
        Layer { range, ..versions[self.judge.side(&self.terrain, paths)].clone() }
    }

    /// A revert takes back an image together with the properties that give its pixels their meaning.
    fn wants_theirs(&self, [_, ours, theirs]: &[Layer; 3]) -> bool {
        if !self.judge.is_reverting() {
            return true;
        }
        let is_image_wanted = ours.path.clone().is_some_and(|path| self.judge.takes(&Subject::Image(path)));
        let is_text_wanted =
            self.judge.takes(&self.terrain) && (ours.range != theirs.range || !ours.has_same_path(theirs));
        let can_be_restored = !theirs.is_unknown() || !ours.has_same_path(theirs);
        (is_image_wanted || is_text_wanted) && can_be_restored
    }

    /// Joins what both sides did to a layer.
    fn blend(&self, role: ImageRole, versions: &[Layer; 3]) -> Layer {
        let [base, ours, theirs] = versions;
        if ours.path.is_none() || theirs.path.is_none() {
            let deed = |layer: &Layer| if layer.path.is_some() { "edited it" } else { "took it off the terrain" };
            return versions[self.contest(versions, "", [ours, theirs].map(|it| deed(it).to_owned()))].clone();
        }
        if versions.iter().any(Layer::is_unknown) {
            return self.blend_unseen(versions);
        }
        let (Some(path), Some(own), Some(other)) = (ours.path.as_ref(), ours.pixels(), theirs.pixels()) else {
            return ours.clone();
        };
        let place = image::Place { path, map: Some(self.sides.maps()[OURS]) };
        let is_flat = role == ImageRole::Heights && self.is_old && self.extents[BASE].model.is_none();
        let has_one_range = base.range == ours.range && ours.range == theirs.range;
        let (pixels, range) = if role == ImageRole::Paint || (has_one_range && base.path.is_some()) {
            (image::merge(self.judge, &place, base.pixels().map(|it| &**it), [own, other]), ours.range)
        } else {
            let ranges = versions.each_ref().map(|layer| self.range_of(layer));
            let has_past = base.path.is_some() || is_flat;
            let is_aligned = versions.iter().filter_map(Layer::pixels).all(|image| image.size() == own.size());
            let ([Some(was), Some(own_range), Some(other_range)], true) = (ranges, has_past && is_aligned) else {
                let deeds = [own, other].map(|it| format!("made it anew, at {} x {} pixels", it.size().x, it.size().y));
                return versions[self.contest(versions, "", deeds)].clone();
            };
            let past = base.pixels().map(|image| heights::Relief { image, range: was });
            let reliefs =
                [(own, own_range), (other, other_range)].map(|(image, range)| heights::Relief { image, range });
            let (pixels, range) = heights::merge(self.judge, &place, past, reliefs);
            (pixels, if range == own_range { ours.range } else { Some(range) })
        };
        let stamp = (ours.stamp.is_some() || theirs.stamp.is_some()).then(|| stamp_of(&pixels));
        let same_as = [ours, theirs].into_iter().find(|side| side.pixels().is_some_and(|image| **image == pixels));
        let layer = match same_as {
            Some(side) => Layer { range, ..side.clone() },
            None => Layer { path: ours.path.clone(), stamp, range, content: Content::Known(Arc::new(pixels)) },
        };
        self.with_merged_path(layer, versions)
    }

    /// Without the pixels, only an image that keeps its file and its range can be left to be merged by itself.
    fn blend_unseen(&self, versions: &[Layer; 3]) -> Layer {
        let [base, ours, theirs] = versions;
        let is_unreadable = versions.iter().any(|layer| matches!(layer.content, Content::Unreadable(_)));
        let keeps_file = ours.has_same_path(theirs) && (base.path.is_none() || base.has_same_path(ours));
        let keeps_range = ours.range == theirs.range && (base.path.is_none() || base.range == ours.range);
        let is_at_hand = ours.pixels().is_some() && theirs.pixels().is_some();
        if keeps_file && keeps_range && !is_unreadable && !is_at_hand {
            let mut stamps = [&ours.stamp, &theirs.stamp].map(|stamp| stamp.as_deref().unwrap_or_default());
            stamps.sort_unstable();
            let stamp = as_stamp(ContentHash::of(stamps.join(" ").as_bytes()));
            return Layer { stamp: Some(stamp), content: Content::NotLoaded, ..ours.clone() };
        }
        let cause = versions.iter().find_map(Layer::why_unknown).unwrap_or_default();
        let deeds = [ours, theirs].map(|layer| match layer.range {
            Some([low, high]) if layer.range != base.range => format!("made HeightRange {low} to {high}"),
            _ => "edited it".to_owned(),
        });
        versions[self.contest(versions, &format!(", which cannot be merged because {cause}"), deeds)].clone()
    }

    /// The heights of no red and of full red. `None` where only the terrain's model could say.
    fn range_of(&self, layer: &Layer) -> Option<[f64; 2]> {
        let has_model = self.extents.iter().any(|extent| extent.model.is_some());
        layer.range.or_else(|| (!has_model).then(|| Ground::new(None, None, None, glam::DVec2::ONE).height_range))
    }

    /// Follows a side that moved the zone to another file, if that file is of the right format for the pixels.
    fn with_merged_path(&self, mut layer: Layer, versions: &[Layer; 3]) -> Layer {
        let Some(format) = layer.pixels().map(|image| image.extension()) else { return layer };
        let paths = versions.each_ref().map(|layer| layer.path.as_deref().map(plain_path));
        let mover = if paths[OURS] == paths[BASE] && paths[THEIRS] != paths[BASE] { THEIRS } else { OURS };
        let mut candidates = [mover, OURS + THEIRS - mover].into_iter().map(|side| &versions[side]);
        if let Some(fitting) = candidates.find(|it| it.pixels().is_some_and(|image| image.extension() == format)) {
            layer.path = fitting.path.clone();
        }
        layer
    }

    /// Reports a conflict over a whole layer, and gives the side to take.
    fn contest(&self, versions: &[Layer; 3], remark: &str, deeds: [String; 2]) -> usize {
        let path = [OURS, THEIRS, BASE].into_iter().find_map(|side| versions[side].path.clone()).unwrap_or_default();
        let title = format!("{path} of {}{remark}", self.zone.title());
        let figure = Some(zone_figure(self.zone));
        let conflict = Conflict::new(Subject::Image(path), title, deeds);
        self.judge.report(Conflict { figures: [figure.clone(), figure], ..conflict })
    }
}
