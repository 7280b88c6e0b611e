//! Gives each merged image a file, and has the merged terrains say what was decided about their ground.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use editor_edit::commands::{ImageRole, stamp_of};
use engine_assets::Raster;
use engine_base::path_spelling::plain_path;
use engine_level::prelude::*;
use engine_map::syntax::number;
use engine_map::syntax::properties::HEIGHT_RANGE;
use engine_map::{Change, EditError, Zone};

use super::grounds::{Grounds, MergedLayer};
use super::judge::{BASE, Conflict, Judge, OURS, THEIRS};
use super::sides::Sides;
use crate::compare::ground::{Content, Layer};
use crate::compare::listing::zone_figure;
use crate::compare::{Key, Subject, Version};

/// One image of one zone of the merged map.
struct Use<'a> {
    /// The zone's place in the merged map.
    zone: usize,
    key: Key,
    role: ImageRole,
    layer: &'a MergedLayer,
}

/// `zones` says which zone each of the merged map's is.
pub fn write(
    merged: &mut Version,
    zones: &[Key],
    grounds: &Grounds,
    sides: &Sides<'_>,
    judge: &Judge<'_>,
) -> Result<(), EditError> {
    let mut by_path = BTreeMap::<Option<String>, Vec<Use<'_>>>::new();
    for (zone, &key) in zones.iter().enumerate() {
        for (role, layer) in ImageRole::ALL.into_iter().zip(&grounds.of(key).layers) {
            let path = layer.result.path.as_deref().map(plain_path);
            by_path.entry(path).or_default().push(Use { zone, key, role, layer });
        }
    }
    report_edits_to_shared_files(&by_path, merged, sides, judge);
    let mut changes = BTreeMap::<usize, Change>::new();
    for uses in by_path.values_mut() {
        // A file stays with a zone that we have in it already, so that our side changes as little as it can.
        uses.sort_by_key(|it| !it.layer.versions[OURS].has_same_path(&it.layer.result));
        let holder = uses.iter().find_map(|it| it.layer.result.pixels());
        for Use { zone, role, layer, .. } in &*uses {
            let mut result = layer.result.clone();
            if let (Some(path), Content::Known(pixels)) = (&mut result.path, &result.content) {
                if holder != Some(pixels) {
                    *path = another_file(path, pixels);
                }
                merged.set_image(path, pixels.clone());
            } else if let (Some(path), Content::Unreadable(unreadable), None) = (&result.path, &result.content, holder)
            {
                merged.images.replace(path, None);
                merged.unreadable.insert(plain_path(path), unreadable.clone());
            }
            let properties = properties_to_set(merged, &merged.map.zones()[*zone], *role, &result, layer.is_decided);
            changes.entry(*zone).or_default().properties.extend(properties);
        }
    }
    let mut draft = merged.map.draft();
    let changes = changes.into_iter().filter(|(_, change)| !change.properties.is_empty());
    draft.change(changes.filter_map(|(zone, change)| Some((merged.map.zones()[zone].terrain()?.id, change))))?;
    let (mut patch, _) = draft.finish()?;
    merged.map.apply(&mut patch);
    Ok(())
}

/// The name depends on the pixels alone, so that everybody who makes this merge gets the same one.
fn another_file(path: &str, pixels: &Arc<Raster>) -> String {
    let (stem, extension) = path.rsplit_once('.').unwrap_or((path, pixels.extension()));
    format!("{stem}-{}.{extension}", &stamp_of(pixels)[..6])
}

/// What a terrain lacks of saying `wanted`. Where no side changed the pixels, merging the text has seen to all but
/// the path.
fn properties_to_set(
    merged: &Version,
    zone: &Zone,
    role: ImageRole,
    wanted: &Layer,
    is_decided: bool,
) -> Vec<(String, Option<Vec<String>>)> {
    let written = Layer::of(merged, zone, role);
    let mut properties = Vec::new();
    if !written.has_same_path(wanted) {
        properties.push((role.property().to_owned(), wanted.path.clone().map(|path| vec![path])));
    }
    if is_decided && written.stamp != wanted.stamp {
        properties.push((role.stamp_property().to_owned(), wanted.stamp.clone().map(|stamp| vec![stamp])));
    }
    if is_decided && written.range != wanted.range {
        let values = wanted.range.map(|range| range.map(|end| number::write(end, merged.map.decimal_mark())).into());
        properties.push((HEIGHT_RANGE.to_owned(), values));
    }
    properties
}

/// An image that is not at hand cannot be copied, so a zone that needs it as it was cannot be given its own.
fn report_edits_to_shared_files(
    by_path: &BTreeMap<Option<String>, Vec<Use<'_>>>,
    merged: &Version,
    sides: &Sides<'_>,
    judge: &Judge<'_>,
) {
    for uses in by_path.values() {
        for side in [OURS, THEIRS] {
            let has_this_file = |it: &&Use<'_>, side: usize| it.layer.versions[side].has_same_path(&it.layer.result);
            let is_edited_in_place = |it: &&Use<'_>| {
                let versions = &it.layer.versions;
                has_this_file(it, BASE) && has_this_file(it, side) && !versions[side].has_same_pixels(&versions[BASE])
            };
            let newcomer = uses.iter().find(|it| !has_this_file(it, side) && it.layer.result.is_unknown());
            let Some((editor, newcomer)) = uses.iter().find(is_edited_in_place).zip(newcomer) else { continue };
            let [edited, other] = [editor, newcomer].map(|it| &merged.map.zones()[it.zone]);
            let mut deeds = [format!("edited it for {}", edited.title()), format!("gave it to {}", other.title())];
            deeds.rotate_left(side - OURS);
            let cause = newcomer.layer.result.why_unknown().unwrap_or_default();
            let title = format!("two zones get one image, which cannot be copied because {cause}");
            let conflict = Conflict::new(Subject::Fit(editor.key, newcomer.key), title, deeds);
            judge.report(Conflict { figures: [0, 1].map(|_| Some(zone_figure(other))), ..conflict });
        }
    }
    // An image that was edited without a stamp may hold work that no zone is left to show.
    let theirs: HashSet<_> = sides.maps()[THEIRS].terrain_images().map(plain_path).collect();
    for path in sides.versions[OURS].image_paths() {
        let plain = plain_path(&path);
        if sides.versions[OURS].images.get(&path).is_none()
            && theirs.contains(&plain)
            && !by_path.contains_key(&Some(plain))
        {
            let title = format!("zones shared {path}, and any work in it would be left behind");
            let deeds = ["took one zone off it".to_owned(), "took another off it".to_owned()];
            judge.report(Conflict::new(Subject::Image(path), title, deeds));
        }
    }
}
