//! Adding, removing, renumbering and linking zones.

use easy_ext::ext;
use engine_base::lines;
use engine_base::space::{Side, Transform};
use glam::DVec3;

use super::change::Change;
use super::copy::DraftMoveExt;
use super::error::{EditError, Refusal};
use super::state::Draft;
use super::zone_text::{number_splices, reread_zone};
use crate::ids::ZoneId;
use crate::map::{Map, MapExt};
use crate::object::ObjectExt;
use crate::page::text_of;
use crate::syntax::object_style::ObjectStyle;
use crate::syntax::properties::NEIGHBORS;
use crate::syntax::splice;
use crate::zone::{ZoneExt, ZoneTitle};

/// Numbering a new zone.
#[ext(MapZonesExt)]
pub impl Map {
    /// The number for a new zone: one past the highest.
    fn next_zone_number(&self) -> Result<u32, EditError> {
        match self.zones.iter().filter_map(|zone| zone.number()).max() {
            Some(highest) => highest.checked_add(1).ok_or(EditError(Refusal::NoZoneNumberLeft)),
            None => Ok(0),
        }
    }
}

impl Draft<'_> {
    /// Adds a zone with the next number, last in the location of `beside`, or else last in the map. It holds only a
    /// terrain with these values and no model.
    pub fn add_zone(&mut self, beside: Option<ZoneId>, terrain: &Change) -> Result<ZoneId, EditError> {
        terrain.validate(&self.map)?;
        let number = self.map.next_zone_number()?;
        let line_break = self.map.usual_line_break();
        let like = beside.and_then(|zone| self.map.zone(zone)).or(self.map.zones.last());
        let outer = like.map_or("", |zone| lines::indent(zone.pages()[0].text(), 0));
        let style = match like.and_then(|zone| zone.terrain_object()) {
            Some(terrain) => ObjectStyle::of(&terrain.scan(), line_break),
            None => ObjectStyle { indent: "  ".to_owned(), property_indent: Some("    ".to_owned()), line_break },
        };
        let body = style.write(self.map.unused_terrain_name().as_str(), &terrain.written(&self.map));
        let text = format!("{outer}[zone {number}\\]{line_break}{body}{outer}[\\zone {number}]{line_break}");
        self.insert_new(beside.or(like.map(|zone| zone.id())), text)
    }

    /// Removes a zone, and sets the links to it to -1. Comments around it stay.
    pub fn remove_zone(&mut self, zone: ZoneId) -> Result<(), EditError> {
        if self.map.zones.len() == 1 {
            return Err(EditError(Refusal::LastZone));
        }
        self.redirect_links(zone, None)?;
        self.pass_on_location_names(&[zone])?;
        self.take_out(zone)?;
        self.membership.has_lost_zones = true;
        self.intend_locations();
        Ok(())
    }

    /// Links one side of a zone to the zone with a number, or to none. The link back is the other zone's to set.
    pub fn set_link(&mut self, zone: ZoneId, side: Side, number: Option<u32>) -> Result<(), EditError> {
        let terrain = self.terrain_of(zone)?;
        let number = number.map_or(-1, i64::from);
        let links = terrain.zone.terrain().map_or([-1; 4], |terrain| terrain.neighbors);
        if links[side as usize] == number {
            return Ok(());
        }
        let mut values = terrain.property(NEIGHBORS).unwrap_or_else(|| vec!["-1".to_owned(); 4]);
        if values.len() != 4 {
            return Err(EditError::damage_in_the_way(terrain.zone));
        }
        values[side as usize] = number.to_string();
        self.change([(terrain.id(), Change::property(NEIGHBORS, values))])
    }

    /// Points the links that lead to a zone at another number, or at none. Where two zones share a number, the later
    /// one owns only the links that answer its own.
    fn redirect_links(&mut self, zone: ZoneId, to: Option<u32>) -> Result<(), EditError> {
        let target = self.existing_zone(zone)?;
        let Some(number) = target.number() else { return Ok(()) };
        let is_first = self.map.zone_numbered(number).is_some_and(|first| first.id() == zone);
        let mut links = Vec::new();
        for other in self.map.zones() {
            let Some(terrain) = other.terrain() else { continue };
            for side in Side::ALL {
                let is_answer =
                    || self.map.neighbor(target, side.opposite()).is_some_and(|back| back.id() == other.id());
                if terrain.neighbor(side) == Some(number) && (is_first || is_answer()) {
                    links.push((other.id(), side));
                }
            }
        }
        for (other, side) in links {
            self.set_link(other, side, to)?;
        }
        Ok(())
    }
}

/// Copying and renumbering a zone, and repairing its terrain.
#[ext(DraftZonesExt)]
pub impl Draft<'_> {
    /// Adds a copy of a zone, with no links and a terrain name of its own, last in its location.
    fn duplicate_zone(&mut self, zone: ZoneId, by: DVec3) -> Result<ZoneId, EditError> {
        let original = self.existing_zone(zone)?;
        let terrain = self.terrain_of(zone)?;
        if original.damage().next().is_some() {
            return Err(EditError(Refusal::DamagedZone(ZoneTitle::of(original))));
        }
        let model = self.map.declaration(zone, terrain.type_name()).cloned();
        let old = terrain.transform();
        let whole = text_of(original.pages());
        let own = &whole[..whole.len() - original.trailer().len()];
        let mut text = splice::apply(own, number_splices(original, self.map.next_zone_number()?));
        if !text.ends_with(['\r', '\n']) {
            text += self.map.usual_line_break();
        }
        let copy = self.insert_new(Some(zone), text)?;
        self.undeclare(self.index_of(copy)?, |_| true)?;
        self.rename_terrain(copy, model)?;
        self.name_location(copy, None)?;
        for side in Side::ALL {
            self.set_link(copy, side, None)?;
        }
        self.change([(self.terrain_of(copy)?.id(), Change::between(old, Transform { pos: old.pos + by, ..old }))])?;
        Ok(copy)
    }

    /// Gives a zone a number that is free. The links to it follow.
    fn renumber_zone(&mut self, zone: ZoneId, number: u32) -> Result<(), EditError> {
        match self.map.zone_numbered(number) {
            Some(holder) if holder.id() == zone => return Ok(()),
            Some(_) => return Err(EditError(Refusal::ZoneNumberTaken(number))),
            None => self.redirect_links(zone, Some(number))?,
        }
        let index = self.index_of(zone)?;
        let old = &self.map.zones[index];
        let text = splice::apply(&text_of(old.pages()), number_splices(old, number));
        let mut zones = self.map.zones.to_vec();
        zones[index] = reread_zone(old, text)?;
        self.map.replace_list(zones);
        Ok(())
    }

    /// Gives a zone that has none a terrain with no model, as its first object.
    fn add_terrain(&mut self, zone: ZoneId, values: &Change) -> Result<(), EditError> {
        if self.existing_zone(zone)?.terrain().is_none() {
            let name = self.map.unused_terrain_name();
            values.validate(&self.map)?;
            let style = self.style_at_end(self.existing_zone(zone)?);
            let ids = self.new_ids(1);
            self.append(zone, &style.write(name.as_str(), &values.written(&self.map)), &style, ids)?;
        }
        self.put_terrain_first(zone)
    }

    /// Lists the objects that come before a zone's terrain right after it.
    fn put_terrain_first(&mut self, zone: ZoneId) -> Result<(), EditError> {
        let terrain = self.terrain_of(zone)?;
        let before: Vec<_> = terrain.zone.objects().take(terrain.index()).map(|object| object.id()).collect();
        self.reorder(&before, terrain.id())
    }
}
