//! Edits to zones, their links and their locations.
//!
//! A link is a zone's number on one side of a terrain, and edits set and clear links in both directions. A location is
//! a run of zones in the file that share their declarations.

mod add;
mod links;
mod place_terrain;

use engine_base::space::{Side, Transform};
use engine_level::prelude::*;
use engine_map::{Change, EditError, Map, ZoneId};
use engine_runtime::DESTINATION;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::edit::{Edit, Planner};
use super::refusal::existing_zone;
use super::zone_queries::{location_range, own_number, portals_to};

/// An edit to whole zones.
#[derive(Clone, Debug, PartialEq)]
pub enum ZoneEdit {
    /// Adds a sculptable zone against a side, linked there unless it is a backdrop.
    Add {
        beside: ZoneId,
        side: Side,
        is_backdrop: bool,
    },
    /// Adds the first zone of a map that has none.
    AddFirst,
    Remove(ZoneId),
    /// Moves a zone. The links that no longer fit go, and it links with what it now touches.
    Move(ZoneId, DVec3),
    Duplicate(ZoneId, DVec3),
    /// Gives a zone another number. `None` is one past the highest.
    Renumber(ZoneId, Option<u32>),
    /// Links two zones both ways. Whatever either side led to before is unlinked.
    Link {
        zone: ZoneId,
        side: Side,
        to: ZoneId,
    },
    /// Unlinks a side both ways. `None` is every side.
    Unlink(ZoneId, Option<Side>),
    /// Links free sides that face each other, of one zone or of all.
    LinkTouching(Option<ZoneId>),
    /// Starts a named location at a zone. On a location's first zone, this renames it.
    StartLocation(ZoneId, String),
    /// Moves zones to the location of another zone.
    Join(Vec<ZoneId>, ZoneId),
    /// Moves one zone to a new location.
    Secede(ZoneId, String),
    /// Gives a zone a terrain, or its terrain a position, where its links say that it lies.
    PlaceTerrain(ZoneId),
    PutTerrainFirst(ZoneId),
}

#[derive(Debug, thiserror::Error)]
#[error("{}", ZoneEdit::RENUMBERING)]
struct Renumbered;

impl ZoneEdit {
    /// The warning that goes with giving a zone another number.
    pub const RENUMBERING: &str = "a 2008 game ties terrains to zone numbers, so it will need the same change";

    /// Moves the whole location of one zone into that of another.
    pub fn merge(map: &Map, zone: ZoneId, into: ZoneId) -> Self {
        let zones = &map.zones()[location_range(map, zone)];
        Self::Join(zones.iter().map(|zone| zone.id()).collect(), into)
    }
}

impl Edit for ZoneEdit {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let title = |id: ZoneId| existing_zone(map, id).map(|zone| zone.title());
        match *self {
            Self::Add { beside, side, is_backdrop } => add::add_beside(planner, beside, side, is_backdrop),
            Self::AddFirst => add::add_first(planner),
            Self::Duplicate(id, by) => add::duplicate(planner, id, by),
            Self::Move(id, by) => move_zone(planner, id, by),
            Self::Renumber(id, number) => renumber(planner, id, number),
            Self::Join(ref zones, target) => join_location(planner, zones, target),
            Self::Remove(id) => {
                planner.draft.remove_zone(id)?;
                Ok(format!("Delete {}", title(id)?))
            }
            Self::Link { zone, side, to } => {
                links::link(&mut planner.draft, zone, side, to)?;
                Ok(format!("Link {} and {}", title(zone)?, title(to)?))
            }
            Self::Unlink(id, side) => {
                match side {
                    Some(side) => links::unlink(&mut planner.draft, id, side)?,
                    None => links::unlink_all(planner, id)?,
                }
                Ok(format!("Unlink {}", title(id)?))
            }
            Self::LinkTouching(only) => {
                for zone in map.zones().iter().filter(|zone| only.is_none_or(|id| id == zone.id())) {
                    if let Some(footprint) = planner.survey.footprint(zone) {
                        links::link_touching(planner, zone, zone.id(), &footprint)?;
                    }
                }
                Ok("Link zones that touch".to_owned())
            }
            Self::StartLocation(id, ref name) => {
                planner.draft.start_location(id, name)?;
                Ok(format!("Name the location {name}"))
            }
            Self::Secede(id, ref name) => {
                planner.draft.join_location(&[id], None)?;
                planner.draft.start_location(id, name)?;
                Ok(format!("Move {} to the new location {name}", title(id)?))
            }
            Self::PlaceTerrain(id) => {
                place_terrain::place_terrain(planner, existing_zone(map, id)?)?;
                Ok("Place a terrain".to_owned())
            }
            Self::PutTerrainFirst(id) => {
                planner.draft.put_terrain_first(id)?;
                Ok("Put the terrain first".to_owned())
            }
        }
    }

    fn can_share_draft(&self) -> bool {
        matches!(self, Self::Link { .. } | Self::Unlink(_, Some(_)))
    }
}

fn move_zone(planner: &mut Planner<'_>, id: ZoneId, by: DVec3) -> Result<String, EditError> {
    let zone = existing_zone(&planner.level.map, id)?;
    let terrain = zone.terrain().ok_or_else(|| EditError::new("a zone without a terrain cannot be moved"))?;
    let old = terrain.transform;
    planner.draft.change([(terrain.id, Change::between(old, Transform { pos: old.pos + by, ..old }))])?;
    if let Some(footprint) = planner.survey.footprint(zone)
        && by.xz() != DVec2::ZERO
    {
        links::follow_move(planner, zone, &footprint.moved(by.xz()))?;
    }
    Ok(format!("Move {}", zone.title()))
}

fn renumber(planner: &mut Planner<'_>, id: ZoneId, number: Option<u32>) -> Result<String, EditError> {
    let level = planner.level;
    let number = match number {
        Some(number) => number,
        None => level.map.next_zone_number()?,
    };
    planner.draft.renumber_zone(id, number)?;
    let zone = existing_zone(&level.map, id)?;
    if zone.number() != Some(number) {
        if let Some(old) = own_number(&level.map, zone) {
            let redirected = |portal| (portal, Change::property(DESTINATION, vec![number.to_string()]));
            planner.draft.change(portals_to(level, old).into_iter().map(redirected))?;
        }
        planner.warn(Renumbered);
    }
    Ok(format!("Renumber {} as {number}", zone.title()))
}

fn join_location(planner: &mut Planner<'_>, ids: &[ZoneId], target: ZoneId) -> Result<String, EditError> {
    let map = &planner.level.map;
    let mut zones = ids.iter().map(|id| existing_zone(map, *id)).collect::<Result<Vec<_>, _>>()?;
    zones.sort_by_key(|zone| map.zone_index(zone.id()));
    let in_file_order: Vec<_> = zones.iter().map(|zone| zone.id()).collect();
    planner.draft.join_location(&in_file_order, Some(target))?;
    match zones[..] {
        [only] => Ok(format!("Move {} to another location", only.title())),
        _ => Ok("Merge locations".to_owned()),
    }
}
