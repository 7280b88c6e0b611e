//! Finds what the text of a terrain tells of its images: which it has gained or lost, and which have new stamps.

use engine_base::path_spelling::folded_path;
use engine_level::prelude::*;
use engine_map::{ImageRole, Zone};

use super::Differ;
use crate::compare::matching::{NEW, OLD};
use crate::compare::terrain_image::{TerrainImage, roles_of, stands_alone};
use crate::compare::{Detail, Difference, Figure, Subject, Verb, wording};

impl Differ<'_> {
    /// Lists the images that a zone has gained or lost, and records those whose stamps show a change. Gives the names
    /// of the properties that tell of these, which are no differences of their own.
    pub(super) fn diff_images(&mut self, old_zone: &Zone, new_zone: &Zone) -> Vec<String> {
        let mut told = Vec::new();
        for role in roles_of([old_zone, new_zone]) {
            let old = TerrainImage::of(self.versions[OLD], old_zone, &role);
            let new = TerrainImage::of(self.versions[NEW], new_zone, &role);
            if role.is_underlay() {
                told.extend([role.property().into_owned(), role.stamp_property()]);
                continue;
            }
            let underlays = role.underlay().map(|role| {
                [(OLD, old_zone), (NEW, new_zone)]
                    .map(|(side, zone)| TerrainImage::of(self.versions[side], zone, &role))
            });
            let is_relaid = underlays.is_some_and(|[old, new]| old.stamp != new.stamp);
            self.found.relaid.extend(new.path.as_deref().filter(|_| is_relaid).map(folded_path));
            match (&old.path, &new.path) {
                (None, Some(path)) | (Some(path), None)
                    if stands_alone(&role) || (is_relaid && role == ImageRole::Paint) =>
                {
                    told.extend([role.property().into_owned(), role.stamp_property()]);
                    let change = match old.path {
                        None => Detail::new(Verb::Added, format!("added, as {path}")),
                        Some(_) => Detail::new(Verb::Removed, "removed"),
                    };
                    let title = wording::role_title(&role, new_zone).unwrap_or_else(|| path.clone());
                    let zones = [old_zone, new_zone];
                    let difference = Difference {
                        figures: zones.map(|zone| Some(Figure::of_zone(zone))),
                        spans: zones.map(|zone| zone.terrain_object().map(|terrain| terrain.text_span(None))),
                        ..Difference::new(Subject::Image(path.clone()), title, vec![change])
                    };
                    if is_relaid && old.path.is_none() {
                        self.found.added_under_shapes.insert(folded_path(path), difference);
                    } else {
                        self.found.differences.push(difference);
                    }
                }
                (_, Some(path)) if old.stamp != new.stamp && !old.has_same_pixels(&new) => {
                    told.push(role.stamp_property());
                    if old.has_same_path(&new) {
                        self.found.restamped.insert(folded_path(path), Figure::of_zone(new_zone));
                    }
                }
                _ => {}
            }
        }
        told
    }
}
