//! Adds zones: new sculptable ones, and duplicates.

use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::space::{Footprint, Side};
use engine_level::prelude::*;
use engine_level::terrain::DEFAULT_SIZE;
use engine_map::{Change, EditError, ImageRole, Map, Zone, ZoneId};
use glam::{DVec3, Vec3Swizzles};

use super::links::{has_links, link, link_touching};
use crate::commands::edit::Planner;
use crate::commands::image_names::ImageOwner;
use crate::commands::new_ground;
use crate::commands::objects::copies::relink;
use crate::commands::prefab_links::Templates;
use crate::commands::refusal::{existing_zone, require};
use crate::commands::relations::references::of_properties;
use crate::commands::survey::Survey;
use crate::commands::zone_queries::location_range;

pub fn add_beside(
    planner: &mut Planner<'_>,
    beside: ZoneId,
    side: Side,
    is_backdrop: bool,
) -> Result<String, EditError> {
    let level = planner.level;
    let beside: &Zone = existing_zone(&level.map, beside)?;
    let theirs = level.known_footprint(beside)?;
    let footprint = theirs.moved(side.outward() * theirs.size());
    refuse_overlap(&planner.survey, beside, &footprint)?;
    let new = add_sculptable(planner, Some(beside), footprint)?;
    let number = level.map.next_zone_number()?;
    if is_backdrop {
        return Ok(format!("Add zone {number} as a backdrop"));
    }
    link(&mut planner.draft, beside.id(), side, new)?;
    Ok(format!("Add zone {number}"))
}

pub fn add_first(planner: &mut Planner<'_>) -> Result<String, EditError> {
    require(planner.level.map.zones().is_empty(), "a new zone goes beside another")?;
    add_sculptable(planner, None, Footprint::centred(DEFAULT_SIZE))?;
    Ok("Add zone 0".to_owned())
}

pub fn duplicate(planner: &mut Planner<'_>, id: ZoneId, by: DVec3) -> Result<String, EditError> {
    let level = planner.level;
    let map = &level.map;
    let original: &Zone = existing_zone(map, id)?;
    let footprint = level.known_footprint(original)?.moved(by.xz());
    refuse_overlap(&planner.survey, original, &footprint)?;
    let copy = planner.draft.duplicate_zone(id, by)?;
    give_own_ids(planner, original, copy)?;
    copy_images(planner, copy, &next_owner(map, Some(original), footprint)?)?;
    let is_backdrop = !has_links(map, original) && location_range(map, id).len() != 1;
    if !is_backdrop {
        link_touching(planner, original, copy, &footprint)?;
    }
    planner.outcome.new_zone = Some(copy);
    Ok(format!("Duplicate {}", original.title()))
}

/// Gives the objects of a duplicate ids of their own. One whose group is listed in another zone is in none.
fn give_own_ids(planner: &mut Planner<'_>, original: &Zone, copy: ZoneId) -> Result<(), EditError> {
    let level = planner.level;
    let originals: Vec<_> = original.objects().collect();
    let mut links = relink(planner, &level.map, &originals, &Templates::of(level), false);
    let copies = existing_zone(planner.draft.map(), copy)?.objects().map(|object| object.id());
    let pairs = originals.iter().zip(copies);
    let changes: Vec<_> =
        pairs.filter_map(|(original, copy)| Some((copy, of_properties(links.remove(&original.id())?)))).collect();
    planner.draft.change(changes)
}

/// Refuses a footprint that overlaps a zone in the location of `member`.
fn refuse_overlap(survey: &Survey<'_>, member: &Zone, footprint: &Footprint) -> Result<(), EditError> {
    let map = &survey.level.map;
    for zone in &map.zones()[location_range(map, member.id())] {
        if survey.footprint(zone).is_some_and(|theirs| theirs.overlaps(footprint)) {
            return Err(EditError::new(format!("{} is there already", zone.title())));
        }
    }
    Ok(())
}

fn add_sculptable(planner: &mut Planner<'_>, beside: Option<&Zone>, footprint: Footprint) -> Result<ZoneId, EditError> {
    let level = planner.level;
    let (image, range) = new_ground::meeting_edges(&planner.survey, beside, footprint)?;
    let path = next_owner(&level.map, beside, footprint)?.image_path(level, &ImageRole::Heights, "png");
    let height = beside.map_or(0.0, |zone| zone.centre().y);
    let terrain = new_ground::terrain(&level.map, footprint, height, &path, range);
    planner.images.push((path, Arc::new(image)));
    let zone = planner.draft.add_zone(beside.map(Zone::id), &terrain)?;
    planner.outcome.new_zone = Some(zone);
    Ok(zone)
}

/// Describes the next new zone, which joins the location of `beside`, for naming its images.
fn next_owner<'a>(map: &'a Map, beside: Option<&Zone>, footprint: Footprint) -> Result<ImageOwner<'a>, EditError> {
    let location = beside.and_then(|zone| map.location_of(zone.id())?.name());
    Ok(ImageOwner { zone: map.next_zone_number()?.to_string(), location, footprint })
}

/// Gives a duplicate images of its own at once, or it would get whatever another branch does to its original's. An
/// image whose format cannot be written is never edited in place, so that one stays shared.
fn copy_images(planner: &mut Planner<'_>, copy: ZoneId, owner: &ImageOwner<'_>) -> Result<(), EditError> {
    let level = planner.level;
    let Some(terrain) = existing_zone(planner.draft.map(), copy)?.terrain().cloned() else { return Ok(()) };
    let mut change = Change::default();
    for (role, path) in terrain.images_by_role() {
        let Some(image) = level.image(path, LoadMode::Wait) else { continue };
        let image =
            image.map_err(|error| EditError::new(format!("its {} cannot be copied: {error}", role.property())))?;
        if image.is_writable() {
            let path = owner.image_path(level, &role, image.extension());
            change.properties.push((role.property().into_owned(), Some(vec![path.clone()])));
            planner.images.push((path, image));
        }
    }
    planner.draft.change([(terrain.id, change)])
}
