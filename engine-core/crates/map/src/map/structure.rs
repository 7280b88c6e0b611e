//! Adding, removing, renumbering and linking zones.

use std::sync::Arc;

use easy_ext::ext;
use engine_base::lines;
use engine_base::space::{Side, Transform};
use glam::DVec3;

use super::copy::DraftCopyExt;
use super::draft::EditErrorExt;
use super::membership::MapMembershipExt;
use super::object::ObjectExt;
use super::page::text_of;
use super::paging::read_zones;
use super::rewrite::{PageEdit, PageEdits};
use super::zone::ZoneExt;
use super::{Change, Draft, EditError, Map, MapExt, Name, Object, ObjectId, Page, Zone, ZoneId};
use crate::syntax::content::PageStart;
use crate::syntax::properties::NEIGHBORS;
use crate::syntax::reader::read_page;
use crate::syntax::splice::{self, ObjectStyle, Splice};

#[ext(MapStructureExt)]
pub impl Map {
    /// One past the highest.
    fn next_zone_number(&self) -> Result<u32, EditError> {
        let highest = self.zones.iter().filter_map(|zone| zone.number()).max();
        highest
            .map_or(Some(0), |it| it.checked_add(1))
            .ok_or_else(|| EditError::new("no zone number is left above the highest"))
    }
}

#[ext(ZoneStructureExt)]
pub impl Zone {
    /// The text that merely follows it, up to the next zone.
    fn trailer(&self) -> &str {
        &self.last_page().text()[trailer_start(self)..]
    }
}

impl Draft<'_> {
    /// Adds a zone with the next number, last in the location of `beside`, or else last in the map. It holds only a
    /// terrain with these values and no model.
    pub fn add_zone(&mut self, beside: Option<ZoneId>, terrain: &Change) -> Result<ZoneId, EditError> {
        terrain.validate(&self.map)?;
        let (number, line_break) = (self.map.next_zone_number()?, self.map.usual_line_break());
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
            return Err(EditError::new("a map needs at least one zone"));
        }
        self.redirect_links(zone, None)?;
        self.hand_on_names(&[zone])?;
        self.take_out(zone)?;
        self.membership.has_lost_zones = true;
        self.intend_locations();
        Ok(())
    }

    /// Links one side of a zone to the zone with a number, or to none. The link back is the other zone's to set.
    pub fn set_link(&mut self, zone: ZoneId, side: Side, number: Option<u32>) -> Result<(), EditError> {
        let (terrain, number) = (self.terrain_of(zone)?, number.map_or(-1, i64::from));
        let links = terrain.zone.terrain().map_or([-1; 4], |terrain| terrain.neighbors);
        if links[side as usize] == number {
            return Ok(());
        }
        let mut values = terrain.property(NEIGHBORS).unwrap_or_else(|| vec!["-1".to_owned(); 4]);
        let count = values.len();
        *values
            .get_mut(side as usize)
            .filter(|_| count == 4)
            .ok_or_else(|| EditError::damage_in_the_way(terrain.zone))? = number.to_string();
        self.change([(terrain.id(), Change::property(NEIGHBORS, values))])
    }

    pub(super) fn terrain_of(&self, zone: ZoneId) -> Result<Object<'_>, EditError> {
        let zone = self.existing_zone(zone)?;
        zone.terrain_object()
            .ok_or_else(|| EditError::new(format!("{} has no terrain: give it one first", zone.title())))
    }

    /// Moves a zone's text, with the comment right above it.
    pub(super) fn move_zone_after(&mut self, zone: ZoneId, after: ZoneId) -> Result<(), EditError> {
        let index = self.index_of(zone)?;
        if zone == after || index == self.index_of(after)? + 1 {
            return Ok(());
        }
        let mut comment = String::new();
        // What stands above the first zone may as well be about the whole map.
        if let Some(before) = index.checked_sub(1) {
            comment = self.cut_end(before, comment_start(&self.map.zones[before]))?;
        }
        let moved = self.take_out(zone)?;
        self.insert(Some(after), &comment, |trailer| {
            read_zone(zone, text_of(moved.pages()) + trailer, &object_ids(&moved))
        })
    }

    /// Where two zones share a number, the later one owns only the links that answer its own.
    fn redirect_links(&mut self, zone: ZoneId, to: Option<u32>) -> Result<(), EditError> {
        let target = self.existing_zone(zone)?;
        let Some(number) = target.number() else { return Ok(()) };
        let is_first = self.map.zone_numbered(number).is_some_and(|first| first.id() == zone);
        let mut links = Vec::new();
        for (other, side) in self.map.zones.iter().flat_map(|other| Side::ALL.map(|side| (other, side))) {
            let is_answer = || self.map.neighbor(target, side.opposite()).is_some_and(|it| it.id() == other.id());
            if other.terrain().and_then(|it| it.neighbor(side)) == Some(number) && (is_first || is_answer()) {
                links.push((other.id(), side));
            }
        }
        links.into_iter().try_for_each(|(other, side)| self.set_link(other, side, to))
    }

    fn insert_new(&mut self, beside: Option<ZoneId>, text: String) -> Result<ZoneId, EditError> {
        let id = ZoneId(self.map.next_zone_id);
        self.map.next_zone_id += 1;
        let last = beside.and_then(|zone| self.map.location_of(zone)).map(|it| self.map.zones[it.zones().end - 1].id());
        let mut ids = self.map.next_object_id..;
        self.insert(last, "", |trailer| {
            let pages = read_zones(&Arc::new(text + trailer), 0, |_| ObjectId(ids.next().unwrap_or_default()));
            Ok(Arc::new(Zone::new(id, pages.into_iter().next().unwrap_or_default())))
        })?;
        self.map.next_object_id = ids.start;
        self.membership.join(id, beside);
        self.intend_locations();
        Ok(id)
    }

    /// What followed the zone before, such as the comment of the next, goes to `make` to follow the new one.
    fn insert(
        &mut self,
        after: Option<ZoneId>,
        comment: &str,
        make: impl FnOnce(&str) -> Result<Arc<Zone>, EditError>,
    ) -> Result<(), EditError> {
        let before = after.map(|zone| self.index_of(zone)).transpose()?;
        let trailer = before
            .map(|index| self.cut_end(index, trailer_start(&self.map.zones[index])))
            .transpose()?
            .unwrap_or_default();
        let gap = if before.is_some() && !lines::break_after(&trailer, 0).is_empty() && lines::end(&trailer, 0) == 0 {
            lines::break_after(&trailer, 0)
        } else {
            ""
        };
        self.extend_end(before, &format!("{gap}{comment}"))?;
        let mut zones = self.map.zones.clone();
        zones.insert(before.map_or(0, |index| index + 1), make(&trailer)?);
        self.map.replace_list(zones);
        Ok(())
    }

    /// Gives the zone without what followed it, which stays in the map.
    fn take_out(&mut self, zone: ZoneId) -> Result<Arc<Zone>, EditError> {
        let index = self.index_of(zone)?;
        let trailer = self.cut_end(index, trailer_start(&self.map.zones[index]))?;
        self.extend_end(Some(index), "")?;
        let mut zones = self.map.zones.clone();
        let taken = zones.remove(index);
        self.map.replace_list(zones);
        let before = index.checked_sub(1);
        let end = before.map_or(&*self.map.head, |index| self.map.zones[index].last_page()).text();
        // The blank lines on either side of it become one.
        let has_gap =
            end.is_empty() || end.trim_end_matches(['\r', '\n']).len() + self.map.usual_line_break().len() < end.len();
        self.extend_end(before, if has_gap { trailer.trim_start_matches(['\r', '\n']) } else { &trailer })?;
        Ok(taken)
    }

    /// Removes the text of a zone's last page from `at` on, and gives it.
    fn cut_end(&mut self, index: usize, at: usize) -> Result<String, EditError> {
        let text = self.map.zones[index].last_page().text();
        let cut = text[at..].to_owned();
        self.splice_last_page(index, Splice { span: at..text.len(), text: String::new() }).map(|()| cut)
    }

    /// Ends the last line of a zone, or of the text above the first, and adds more.
    fn extend_end(&mut self, index: Option<usize>, more: &str) -> Result<(), EditError> {
        let text = index.map_or(&*self.map.head, |index| self.map.zones[index].last_page()).text();
        let line_break = if text.is_empty() || text.ends_with(['\r', '\n']) { "" } else { self.map.usual_line_break() };
        let Some(index) = index else {
            let source = Arc::new(format!("{text}{line_break}{more}"));
            self.map.head = Arc::new(Page::new(source.clone(), 0, read_page(&source, PageStart::File).0, Vec::new()));
            return Ok(());
        };
        self.splice_last_page(index, Splice::insert(text.len(), format!("{line_break}{more}")))
    }

    fn splice_last_page(&mut self, index: usize, splice: Splice) -> Result<(), EditError> {
        if splice.span.is_empty() && splice.text.is_empty() {
            return Ok(());
        }
        let page = self.map.zones[index].pages().len() - 1;
        self.rewrite(PageEdits::from([((index, page), PageEdit { splices: vec![splice], ..PageEdit::default() })]))
    }
}

#[ext(DraftStructureExt)]
pub impl Draft<'_> {
    /// Adds a copy of a zone, with no links and a terrain name of its own, last in its location.
    fn duplicate_zone(&mut self, zone: ZoneId, by: DVec3) -> Result<ZoneId, EditError> {
        let (original, old) = (self.existing_zone(zone)?, self.terrain_of(zone)?);
        if original.damage().next().is_some() {
            return Err(EditError::new(format!("{} has damaged text: repair it first", original.title())));
        }
        let (model, old) = (self.map.declaration(zone, old.type_name()).cloned(), old.transform());
        let whole = text_of(original.pages());
        let own = &whole[..whole.len() - (original.last_page().text().len() - trailer_start(original))];
        let mut text = splice::apply(own, number_splices(original, self.map.next_zone_number()?));
        text += if text.ends_with(['\r', '\n']) { "" } else { self.map.usual_line_break() };
        let copy = self.insert_new(Some(zone), text)?;
        self.undeclare(self.index_of(copy)?, |_| true)?;
        self.rename_terrain(copy, model)?;
        self.name_location(copy, None)?;
        Side::ALL.into_iter().try_for_each(|side| self.set_link(copy, side, None))?;
        self.change([(self.terrain_of(copy)?.id(), Change::between(old, Transform { pos: old.pos + by, ..old }))])?;
        Ok(copy)
    }

    /// Gives a zone a number that is free. The links to it follow.
    fn renumber_zone(&mut self, zone: ZoneId, number: u32) -> Result<(), EditError> {
        match self.map.zone_numbered(number) {
            Some(holder) if holder.id() == zone => return Ok(()),
            Some(_) => return Err(EditError::new(format!("there is a zone {number} already"))),
            None => self.redirect_links(zone, Some(number))?,
        }
        let index = self.index_of(zone)?;
        let (old, mut zones) = (&self.map.zones[index], self.map.zones.clone());
        let text = splice::apply(&text_of(old.pages()), number_splices(old, number));
        zones[index] = read_zone(zone, text, &object_ids(old))?;
        self.map.replace_list(zones);
        Ok(())
    }

    /// Gives a zone that has none a terrain with no model, as its first object.
    fn add_terrain(&mut self, zone: ZoneId, values: &Change) -> Result<(), EditError> {
        if self.existing_zone(zone)?.terrain().is_none() {
            let name: Name = self.map.unused_terrain_name();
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

/// Where in its last page the text that merely follows a zone begins.
fn trailer_start(zone: &Zone) -> usize {
    let (text, end) = (zone.last_page().text(), zone.last_page().content.last_token_end);
    let start = if lines::is_last_on_line(text, end) { lines::next(text, end) } else { end };
    // Ctrl+Z must stay the file's last byte.
    start.min(text.trim_end_matches('\u{1a}').len())
}

/// Where in its last page the comment lines that end it begin.
fn comment_start(zone: &Zone) -> usize {
    let (text, first) = (zone.last_page().text(), trailer_start(zone));
    let starts = std::iter::successors(Some(first), |at| Some(lines::next(text, *at)).filter(|it| *it < text.len()));
    let is_comment = |at: &usize| text[*at..].trim_start_matches(lines::is_space).starts_with("//");
    starts.collect::<Vec<_>>().into_iter().rev().take_while(is_comment).last().unwrap_or(text.len())
}

/// They count from the start of the zone's text.
fn number_splices(zone: &Zone, number: u32) -> Vec<Splice> {
    let (first, last) = (&zone.pages()[0], zone.last_page());
    let last_start = zone.pages().iter().map(|page| page.text().len()).sum::<usize>() - last.text().len();
    let tags = [(&**first, 0, &first.content.zone_opening), (last, last_start, &last.content.zone_closing)];
    let splice = |(page, offset, tag): (&Page, usize, &Option<engine_base::lines::Span>)| {
        let tag = tag.clone()?;
        let (text, start) = (&page.text()[tag.clone()], offset + tag.start);
        let word_end = text.to_ascii_lowercase().find("zone")? + "zone".len();
        let end = text.trim_end_matches(|it| matches!(it, ']' | '\\' | '/') || lines::is_space(it)).len().max(word_end);
        let label = end - text[word_end..end].trim_start_matches(lines::is_space).len();
        Some(Splice {
            span: start + label..start + end,
            text: if label == word_end { format!(" {number}") } else { number.to_string() },
        })
    };
    tags.into_iter().filter_map(splice).collect()
}

fn object_ids(zone: &Zone) -> Vec<ObjectId> {
    zone.objects().map(|object| object.id()).collect()
}

/// Text that must read as one zone with these objects.
fn read_zone(id: ZoneId, text: String, ids: &[ObjectId]) -> Result<Arc<Zone>, EditError> {
    let mut left = ids.iter().copied();
    let mut zones = read_zones(&Arc::new(text), 0, |_| left.next().unwrap_or(ObjectId(0)));
    let zone = zones
        .pop()
        .map(|pages| Zone::new(id, pages))
        .filter(|zone| zones.is_empty() && zone.object_count() == ids.len());
    zone.map(Arc::new)
        .ok_or_else(|| EditError::new("damaged text in this zone would change meaning with this edit: repair it first"))
}
