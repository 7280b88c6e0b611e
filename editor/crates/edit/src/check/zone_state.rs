//! What the checker remembers of one zone: the problems of each part that has not changed since it was checked.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_base::path_spelling::folded_path;
use engine_base::space::Footprint;
use engine_level::prelude::*;
use engine_level::terrain::GroundSource;
use engine_map::{ImageRole, PageChanges, Zone};
use glam::Vec3Swizzles;

use super::duplicates::DuplicateIndex;
use super::findings::Dependencies;
use super::problem::Problem;

pub struct ZoneState {
    pub zone: Arc<Zone>,
    /// The zone's ground, if all its files are there.
    pub ground: Option<Arc<GroundSource>>,
    /// The plain paths of its terrain's images.
    image_paths: Vec<String>,
    /// A number that changes with the terrain, the ground and the project. It is 0 until the ground has been asked for.
    pub revision: u64,
    /// `None` for a page that is yet to be checked.
    pub pages: Vec<Option<PageState>>,
    pub duplicates: DuplicateIndex,
    /// The hashes of the pages that are gone, which `duplicates` still counts.
    pub stale_hashes: Vec<Vec<u64>>,
    /// The problems that are of no one page, or `None` while they are out of date.
    pub zone_problems: Option<Vec<Problem>>,
    /// The problems of the ground, or `None` while they are out of date.
    pub ground_problems: Option<Vec<Problem>>,
}

pub struct PageState {
    pub problems: Vec<Problem>,
    /// The hash of each object, as the [`DuplicateIndex`] counts it.
    pub hashes: Vec<u64>,
    pub depends_on: Dependencies,
}

impl ZoneState {
    /// The state of a zone of which nothing has been checked.
    pub fn new(zone: &Arc<Zone>) -> Self {
        Self {
            zone: zone.clone(),
            ground: None,
            image_paths: zone.terrain().iter().flat_map(|terrain| terrain.images()).map(folded_path).collect(),
            revision: 0,
            pages: zone.pages().iter().map(|_| None).collect(),
            duplicates: DuplicateIndex::default(),
            stale_hashes: Vec::new(),
            zone_problems: None,
            ground_problems: None,
        }
    }

    /// Whether any of it is yet to be checked. The checks of the whole zone run last.
    pub fn is_due(&self) -> bool {
        self.zone_problems.is_none()
    }

    /// Where the zone lies, if its ground and its position are both sure.
    pub fn footprint(&self) -> Option<Footprint> {
        if !self.zone.terrain()?.has_pos || self.zone.terrain_object()?.is_damaged() {
            return None;
        }
        Some(self.ground.as_ref()?.footprint.moved(self.zone.centre().xz()))
    }

    /// Whether a newer version of the zone has the same terrain, under the same number, and this ground.
    pub fn has_same_terrain(&self, zone: &Zone, ground: Option<&GroundSource>) -> bool {
        let is_same_ground = match (ground, &self.ground) {
            (Some(new), Some(old)) => new.is_same(old),
            (new, old) => new.is_none() && old.is_none(),
        };
        let is_same_text = match (zone.terrain_object(), self.zone.terrain_object()) {
            (Some(new), Some(old)) => {
                new.id() == old.id() && new.text() == old.text() && zone.number() == self.zone.number()
            }
            (new, old) => new.is_none() && old.is_none(),
        };
        is_same_ground && is_same_text
    }

    pub fn uses_any(&self, image_paths: &BTreeSet<String>) -> bool {
        !image_paths.is_empty() && self.image_paths.iter().any(|path| image_paths.contains(path))
    }

    /// Whether a newer version of the zone has the same terrain in the same place, but for what its images hold.
    pub fn differs_only_in_pixels(&self, zone: &Zone, ground: Option<&GroundSource>) -> bool {
        let without_stamps = |zone: &Zone| {
            let terrain = zone.terrain_object().filter(|terrain| !terrain.is_damaged())?;
            let mut properties = terrain.properties();
            properties.retain(|property| !ImageRole::is_stamp(&property.name));
            Some((terrain.id(), terrain.transform(), zone.terrain()?.has_pos, properties))
        };
        ground.zip(self.ground.as_ref()).is_some_and(|(new, old)| new.footprint == old.footprint)
            && without_stamps(zone).is_some_and(|new| Some(new) == without_stamps(&self.zone))
    }

    /// Has the pages that depend on something that has changed checked again.
    pub fn forget_pages(&mut self, is_stale: impl Fn(Dependencies) -> bool) {
        for page in &mut self.pages {
            if let Some(stale) = page.take_if(|checked| is_stale(checked.depends_on)) {
                self.stale_hashes.push(stale.hashes);
                self.zone_problems = None;
            }
        }
    }

    /// Moves on to a newer version of the zone, and keeps the pages that are still in it. Returns whether that drops
    /// any problem.
    pub fn keep_unchanged_pages(&mut self, zone: &Arc<Zone>) -> bool {
        let gone = PageChanges::between(self.zone.pages(), zone.pages()).follow(&mut self.pages, |_| None);
        let mut drops_problems = self.zone_problems.take().is_some_and(|problems| !problems.is_empty());
        for page in gone.into_iter().flatten() {
            drops_problems |= !page.problems.is_empty();
            self.stale_hashes.push(page.hashes);
        }
        self.zone = zone.clone();
        drops_problems
    }
}
