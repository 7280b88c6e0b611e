//! Edits to zones, their links and their locations.

use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::space::{Footprint, Side, Transform};
use engine_level::Level;
use engine_level::terrain::DEFAULT_SIZE;
use engine_map::syntax::properties::SIZE;
use engine_map::{Change, Draft, EditError, Map, ObjectId, Zone, ZoneId};
use engine_runtime::prelude::*;
use engine_runtime::{DESTINATION, destination, is_portal};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::new_ground::{self, numbers};
use super::refusal::existing_zone;
use super::{ImageRole, Outcome, Site, Survey, location_range};

#[derive(Clone, Debug, PartialEq)]
pub enum ZoneEdit {
    /// A sculptable zone against a side, linked there unless it is a backdrop.
    Add {
        beside: ZoneId,
        side: Side,
        is_backdrop: bool,
    },
    /// The first zone of a map that has none.
    AddFirst,
    Remove(ZoneId),
    /// Its links follow: those that no longer fit go, and it links with what it now touches.
    Move(ZoneId, DVec3),
    Duplicate(ZoneId, DVec3),
    /// `None` is one past the highest.
    Renumber(ZoneId, Option<u32>),
    /// Both ways. Whatever either side led to before is unlinked.
    Link {
        zone: ZoneId,
        side: Side,
        to: ZoneId,
    },
    /// Both ways. `None` is every side.
    Unlink(ZoneId, Option<Side>),
    /// Links free sides that face each other, of one zone or of all.
    LinkTouching(Option<ZoneId>),
    /// On a location's first zone, this renames it.
    StartLocation(ZoneId, String),
    /// Moves zones to the location of another zone.
    Join(Vec<ZoneId>, ZoneId),
    /// Moves one zone to a new location.
    Secede(ZoneId, String),
    /// Gives a zone a terrain, or its terrain a position, where its links say that it lies.
    Ground(ZoneId),
    PutTerrainFirst(ZoneId),
}

impl ZoneEdit {
    pub const RENUMBERING: &str = "a 2008 game ties terrains to zone numbers, so it will need the same change";

    /// Moves the whole location of one zone into that of another.
    pub fn merge(map: &Map, zone: ZoneId, into: ZoneId) -> Self {
        let zones = &map.zones()[location_range(map, zone)];
        Self::Join(zones.iter().map(|zone| zone.id()).collect(), into)
    }

    pub(super) fn plan(&self, draft: &mut Draft<'_>, survey: &Survey<'_>) -> Result<Outcome, EditError> {
        let (map, mut outcome) = (&survey.level.map, Outcome::default());
        let zone = |id: ZoneId| existing_zone(map, id).map(|it| &**it);
        outcome.label = match *self {
            Self::Add { beside, side, is_backdrop } => {
                let (beside, own) = (zone(beside)?, survey.level.known_footprint(zone(beside)?)?);
                let footprint = own.moved(side.outward() * own.size());
                refuse_overlap(survey, beside, &footprint)?;
                let new = add(draft, survey, Some(beside), footprint, &mut outcome)?;
                if !is_backdrop {
                    link(draft, beside.id(), side, new)?;
                }
                format!("Add zone {}{}", map.next_zone_number()?, if is_backdrop { " as a backdrop" } else { "" })
            }
            Self::AddFirst if !map.zones().is_empty() => return Err(EditError::new("a new zone goes beside another")),
            Self::AddFirst => add(draft, survey, None, Footprint::centred(DEFAULT_SIZE), &mut outcome)
                .map(|_| "Add zone 0".to_owned())?,
            Self::Remove(id) => draft.remove_zone(id).and_then(|()| Ok(format!("Delete {}", zone(id)?.title())))?,
            Self::Move(id, by) => {
                let terrain =
                    zone(id)?.terrain().ok_or_else(|| EditError::new("a zone without a terrain cannot be moved"))?;
                let (old, pos) = (terrain.transform, terrain.transform.pos + by);
                draft.change([(terrain.id, Change::between(old, Transform { pos, ..old }))])?;
                if let Some(footprint) = survey.footprint(zone(id)?).filter(|_| by.xz() != DVec2::ZERO) {
                    follow_move(draft, survey, zone(id)?, &footprint.moved(by.xz()))?;
                }
                format!("Move {}", zone(id)?.title())
            }
            Self::Duplicate(id, by) => {
                let (original, footprint) = (zone(id)?, survey.level.known_footprint(zone(id)?)?.moved(by.xz()));
                refuse_overlap(survey, original, &footprint)?;
                let copy = draft.duplicate_zone(id, by)?;
                copy_images(draft, survey.level, copy, &site(map, Some(original), footprint)?, &mut outcome)?;
                if has_links(map, original) || map.location_of(id).is_some_and(|it| it.zones().len() == 1) {
                    link_touching(draft, survey, original, (copy, &footprint))?;
                }
                outcome.new_zone = Some(copy);
                format!("Duplicate {}", original.title())
            }
            Self::Renumber(id, number) => {
                let number = number.map_or_else(|| map.next_zone_number(), Ok)?;
                draft.renumber_zone(id, number)?;
                // Of two zones with one number, portals lead to the first, as links do.
                let old = zone(id)?
                    .number()
                    .filter(|old| *old != number && map.zone_numbered(*old).is_some_and(|it| it.id() == id));
                let redirected = |portal| (portal, Change::property(DESTINATION, vec![number.to_string()]));
                draft.change(old.into_iter().flat_map(|old| portals_to(survey.level, old)).map(redirected))?;
                outcome.warnings.extend((zone(id)?.number() != Some(number)).then(|| Self::RENUMBERING.to_owned()));
                format!("Renumber {} as {number}", zone(id)?.title())
            }
            Self::Link { zone: from, side, to } => {
                link(draft, from, side, to)?;
                format!("Link {} and {}", zone(from)?.title(), zone(to)?.title())
            }
            Self::Unlink(id, only) => {
                Side::ALL
                    .into_iter()
                    .filter(|side| only.is_none_or(|it| it == *side))
                    .try_for_each(|side| unlink(draft, id, side))?;
                incoming(map, zone(id)?)
                    .filter(|_| only.is_none())
                    .try_for_each(|(from, side)| draft.set_link(from.id(), side, None))?;
                format!("Unlink {}", zone(id)?.title())
            }
            Self::LinkTouching(only) => {
                for zone in map.zones().iter().filter(|zone| only.is_none_or(|id| id == zone.id())) {
                    survey
                        .footprint(zone)
                        .iter()
                        .try_for_each(|footprint| link_touching(draft, survey, zone, (zone.id(), footprint)))?;
                }
                "Link zones that touch".to_owned()
            }
            Self::StartLocation(id, ref name) => {
                draft.start_location(id, name).map(|()| format!("Name the location {name}"))?
            }
            Self::Join(ref zones, target) => {
                let mut zones = zones.iter().map(|id| zone(*id)).collect::<Result<Vec<_>, _>>()?;
                zones.sort_by_key(|zone| map.zone_index(zone.id()));
                draft.join_location(&zones.iter().map(|zone| zone.id()).collect::<Vec<_>>(), Some(target))?;
                if let [only] = zones[..] {
                    format!("Move {} to another location", only.title())
                } else {
                    "Merge locations".to_owned()
                }
            }
            Self::Secede(id, ref name) => {
                draft.join_location(&[id], None).and_then(|()| draft.start_location(id, name))?;
                format!("Move {} to the new location {name}", zone(id)?.title())
            }
            Self::Ground(id) => give_ground(draft, survey, zone(id)?).map(|()| "Place a terrain".to_owned())?,
            Self::PutTerrainFirst(id) => draft.put_terrain_first(id).map(|()| "Put the terrain first".to_owned())?,
        };
        Ok(outcome)
    }
}

/// Each link to a zone: the zone that it is from, and the side there.
pub fn incoming<'a>(map: &'a Map, zone: &'a Zone) -> impl Iterator<Item = (&'a Zone, Side)> {
    let sides = map.zones().iter().flat_map(|other| Side::ALL.map(|side| (&**other, side)));
    sides.filter(move |(other, side)| map.neighbor(other, *side).is_some_and(|it| it.id() == zone.id()))
}

/// Whether any side of it leads to a zone.
pub fn links_out(map: &Map, zone: &Zone) -> bool {
    Side::ALL.into_iter().any(|side| map.neighbor(zone, side).is_some())
}

fn has_links(map: &Map, zone: &Zone) -> bool {
    links_out(map, zone) || incoming(map, zone).next().is_some()
}

fn refuse_overlap(survey: &Survey<'_>, like: &Zone, footprint: &Footprint) -> Result<(), EditError> {
    let map = &survey.level.map;
    let home = &map.zones()[location_range(map, like.id())];
    let there = home.iter().find(|zone| survey.footprint(zone).is_some_and(|it| it.overlaps(footprint)));
    there.map_or(Ok(()), |zone| Err(EditError::new(format!("{} is there already", zone.title()))))
}

fn add(
    draft: &mut Draft<'_>,
    survey: &Survey<'_>,
    beside: Option<&Zone>,
    footprint: Footprint,
    outcome: &mut Outcome,
) -> Result<ZoneId, EditError> {
    let (map, (image, range)) = (&survey.level.map, new_ground::meeting_edges(survey, beside, footprint)?);
    let path = site(map, beside, footprint)?.image_path(survey.level, ImageRole::Heights, "png");
    let terrain = new_ground::terrain(map, (footprint, beside.map_or(0.0, |zone| zone.centre().y)), &path, range);
    outcome.images.push((path, Arc::new(image)));
    draft.add_zone(beside.map(Zone::id), &terrain).inspect(|zone| outcome.new_zone = Some(*zone))
}

/// Where the next new zone is, if it joins the location of another.
fn site<'a>(map: &'a Map, beside: Option<&Zone>, footprint: Footprint) -> Result<Site<'a>, EditError> {
    let location = beside.and_then(|zone| map.location_of(zone.id())?.name());
    Ok(Site { zone: map.next_zone_number()?.to_string(), location, footprint })
}

/// Gives a duplicate images of its own at once, or it would get whatever another branch does to its original's. An
/// image whose format cannot be written is never edited in place, so that one stays shared.
fn copy_images(
    draft: &mut Draft<'_>,
    level: &Level,
    copy: ZoneId,
    site: &Site<'_>,
    outcome: &mut Outcome,
) -> Result<(), EditError> {
    let Some(terrain) = existing_zone(draft.map(), copy)?.terrain().cloned() else { return Ok(()) };
    let mut change = Change::default();
    for role in ImageRole::ALL {
        let Some(image) = role.path(&terrain).and_then(|path| level.image(path, LoadMode::Wait)) else { continue };
        let image =
            image.map_err(|error| EditError::new(format!("its {} cannot be copied: {error}", role.property())))?;
        if image.is_writable() {
            let path = site.image_path(level, role, image.extension());
            change.properties.push((role.property().to_owned(), Some(vec![path.clone()])));
            outcome.images.push((path, image));
        }
    }
    draft.change([(terrain.id, change)])
}

fn link(draft: &mut Draft<'_>, from: ZoneId, side: Side, to: ZoneId) -> Result<(), EditError> {
    let number = |id| {
        let number = draft.map().zone(id).and_then(|zone| zone.number());
        let own = number.filter(|number| draft.map().zone_numbered(*number).is_some_and(|first| first.id() == id));
        own.ok_or_else(|| EditError::new("a zone needs a number of its own before it can be linked"))
    };
    let ends = [(from, side, number(to)?), (to, side.opposite(), number(from)?)];
    for (zone, side, number) in ends {
        if draft.map().zone(zone).and_then(|zone| zone.terrain()?.neighbor(side)) != Some(number) {
            unlink(draft, zone, side)?;
        }
    }
    ends.into_iter().try_for_each(|(zone, side, number)| draft.set_link(zone, side, Some(number)))
}

fn unlink(draft: &mut Draft<'_>, zone: ZoneId, side: Side) -> Result<(), EditError> {
    let beyond = |zone, side| draft.map().neighbor(draft.map().zone(zone)?, side).map(|it| it.id());
    if let Some(other) = beyond(zone, side).filter(|other| beyond(*other, side.opposite()) == Some(zone)) {
        draft.set_link(other, side.opposite(), None)?;
    }
    draft.set_link(zone, side, None)
}

/// `like` is the zone itself as it was, or its original.
fn link_touching(
    draft: &mut Draft<'_>,
    survey: &Survey<'_>,
    like: &Zone,
    (zone, footprint): (ZoneId, &Footprint),
) -> Result<(), EditError> {
    for side in Side::ALL {
        let is_original_there =
            like.id() != zone && survey.footprint(like).is_some_and(|it| footprint.touches(&it, side));
        let others = is_original_there.then_some(like).into_iter().chain(survey.touching(like, footprint, side));
        let is_free = |zone, side, partner| {
            draft.map().zone(zone).is_some_and(|it| draft.map().neighbor(it, side).is_none_or(|it| it.id() == partner))
        };
        let other =
            others.map(Zone::id).find(|other| is_free(zone, side, *other) && is_free(*other, side.opposite(), zone));
        other.into_iter().try_for_each(|other| link(draft, zone, side, other))?;
    }
    Ok(())
}

/// A backdrop stays one.
fn follow_move(draft: &mut Draft<'_>, survey: &Survey<'_>, zone: &Zone, now: &Footprint) -> Result<(), EditError> {
    let (map, before) = (&survey.level.map, survey.footprint(zone));
    let outgoing = Side::ALL.into_iter().filter_map(|side| Some((zone, side, &**map.neighbor(zone, side)?, side)));
    let links = outgoing.chain(incoming(map, zone).map(|(other, side)| (other, side, other, side.opposite())));
    for (holder, held_side, other, side) in links.filter(|(.., other, _)| other.id() != zone.id()) {
        let Some(theirs) = survey.footprint(other) else { continue };
        let wrapped = before.is_some_and(|it| it.wraps_to(&theirs, side)) && now.wraps_to(&theirs, side);
        if !now.touches(&theirs, side) && !wrapped {
            draft.set_link(holder.id(), held_side, None)?;
        }
    }
    if has_links(map, zone) { link_touching(draft, survey, zone, (zone.id(), now)) } else { Ok(()) }
}

/// With no links to go by, it goes to the right of its location, or else at the origin.
fn give_ground(draft: &mut Draft<'_>, survey: &Survey<'_>, zone: &Zone) -> Result<(), EditError> {
    let map = &survey.level.map;
    let outgoing = Side::ALL.into_iter().filter_map(|side| Some((&**map.neighbor(zone, side)?, side.opposite())));
    let home = map.zones()[location_range(map, zone.id())].iter().filter(|it| it.id() != zone.id());
    let rightmost =
        home.filter(|it| it.terrain().is_some()).max_by(|left, right| left.centre().x.total_cmp(&right.centre().x));
    let guide = incoming(map, zone)
        .chain(outgoing)
        .chain(rightmost.map(|zone| (&**zone, Side::Right)))
        .find(|(it, _)| it.id() != zone.id());
    let guide = guide.and_then(|(other, side)| Some((other.centre().y, survey.footprint(other)?, side)));
    let own = survey.footprint(zone).map(|it| it.moved(-zone.centre().xz()));
    let own = own.unwrap_or(Footprint::centred(guide.map_or(DEFAULT_SIZE, |(_, theirs, _)| theirs.size())));
    let pos = guide.map_or(DVec3::ZERO, |(y, theirs, side)| {
        (theirs.middle_of(side) - own.middle_of(side.opposite())).extend(y).xzy()
    });
    let mut change = Change { pos: pos.to_array().map(Some), ..Change::default() };
    if let Some(terrain) = zone.terrain() {
        return draft.change([(terrain.id, change)]);
    }
    change.properties.push((SIZE.to_owned(), numbers(map, own.size().into())));
    draft.add_terrain(zone.id(), &change)?;
    incoming(map, zone).try_for_each(|(other, side)| draft.set_link(zone.id(), side.opposite(), other.number()))
}

pub(super) fn portals_to(level: &Level, number: u32) -> impl Iterator<Item = ObjectId> {
    let zones = level
        .map
        .zones()
        .iter()
        .filter(|zone| zone.used_types().into_iter().any(|name| is_portal(&level.project, name)));
    zones
        .flat_map(|zone| zone.objects())
        .filter(move |it| destination(&level.project, *it) == Some(number))
        .map(|it| it.id())
}
