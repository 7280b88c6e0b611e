//! A whole map: its zones, and finding things in them.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::Arc;

use easy_ext::ext;
use engine_base::encoding::Codec;
use engine_base::lines;
use engine_base::space::Side;

use crate::ids::{ObjectId, ZoneId};
use crate::index::{ZoneLookup, ZoneOfObject};
use crate::locations::{Location, Locations};
use crate::object::Object;
use crate::page::{Page, PageChanges};
use crate::relations::LazyRelations;
use crate::same_bytes::are_same_bytes;
use crate::syntax::content::Declaration;
use crate::syntax::number::DecimalMark;
use crate::syntax::type_name::{Name, NameExt};
use crate::terrain::{Terrain, TerrainExt};
use crate::zone::{Zone, ZoneExt};

/// The zones of one map file, with its text. A clone is a cheap snapshot that later edits do not affect.
#[derive(Clone)]
pub struct Map {
    pub(crate) codec: Codec,
    pub(crate) decimal_mark: DecimalMark,
    /// The text above the first zone.
    pub(crate) head: Arc<Page>,
    /// The list is shared too, since the checks take a snapshot after every edit.
    pub(crate) zones: Arc<Vec<Arc<Zone>>>,
    pub(crate) lookup: Arc<ZoneLookup>,
    pub(crate) locations: Arc<Locations>,
    pub(crate) zone_of_object: ZoneOfObject,
    pub(crate) relations: LazyRelations,
    pub(crate) next_object_id: u32,
    pub(crate) next_zone_id: u32,
}

impl Map {
    /// Writes the file: the bytes that were read, but for what was edited.
    pub fn write_to(&self, mut out: impl Write) -> io::Result<()> {
        self.encoded().try_for_each(|bytes| out.write_all(&bytes))
    }

    /// The bytes that [`Map::write_to`] writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encoded().collect::<Vec<_>>().concat()
    }

    /// The name of the file's encoding, such as `UTF-8` or `windows-1251`.
    pub fn encoding(&self) -> &'static str {
        self.codec.name()
    }

    /// The zones in file order.
    pub fn zones(&self) -> &[Arc<Zone>] {
        &self.zones
    }

    /// A zone by its id.
    pub fn zone(&self, id: ZoneId) -> Option<&Arc<Zone>> {
        self.zones.get(self.zone_index(id)?)
    }

    /// A zone's place in [`Map::zones`].
    pub fn zone_index(&self, id: ZoneId) -> Option<usize> {
        self.lookup.by_id(id)
    }

    /// The first zone with this number.
    pub fn zone_numbered(&self, number: u32) -> Option<&Arc<Zone>> {
        self.zones.get(self.lookup.by_number(number)?)
    }

    /// The zone that lies beyond one side of another, by its `Neighbors`.
    pub fn neighbor(&self, zone: &Zone, side: Side) -> Option<&Arc<Zone>> {
        self.zone_numbered(zone.terrain()?.neighbor(side)?)
    }

    /// The location that a zone is in.
    pub fn location_of(&self, zone: ZoneId) -> Option<&Location> {
        Some(self.locations.of_zone(self.zone_index(zone)?))
    }

    /// The model that objects of a type are drawn with in a zone.
    pub fn declaration(&self, zone: ZoneId, type_name: &Name) -> Option<&Declaration> {
        self.location_of(zone)?.declaration(type_name)
    }

    /// An object by its id, unless it has been removed.
    pub fn object(&self, id: ObjectId) -> Option<Object<'_>> {
        let mut found = None;
        self.zone(self.zone_of_object.get(id)?)?.find_sorted(&[id], |object| found = Some(object));
        found
    }

    /// The objects among `ids` that exist, in file order. For many, this is far quicker than one by one.
    pub fn objects(&self, ids: impl IntoIterator<Item = ObjectId>) -> Vec<Object<'_>> {
        let mut ids: Vec<_> = ids.into_iter().collect();
        ids.sort_unstable();
        ids.dedup();
        // Consecutive ids are mostly in one zone, so they are sorted by zone a run at a time.
        let mut runs = Vec::new();
        let mut rest = &ids[..];
        while let Some(&first) = rest.first() {
            let zone = self.zone_of_object.get(first);
            let (run, after) =
                rest.split_at(rest.iter().take_while(|id| self.zone_of_object.get(**id) == zone).count());
            if let Some(zone_index) = zone.and_then(|zone| self.zone_index(zone)) {
                runs.push((zone_index, run));
            }
            rest = after;
        }
        runs.sort_by_key(|(zone_index, _)| *zone_index);
        let mut objects = Vec::with_capacity(ids.len());
        let mut ids_of_zone = Vec::new();
        for runs_of_zone in runs.chunk_by(|left, right| left.0 == right.0) {
            ids_of_zone.clear();
            for (_, run) in runs_of_zone {
                ids_of_zone.extend_from_slice(run);
            }
            let (zone_index, _) = runs_of_zone[0];
            self.zones[zone_index].find_sorted(&ids_of_zone, |object| objects.push(object));
        }
        objects
    }

    /// How many objects there are, terrains included.
    pub fn object_count(&self) -> usize {
        self.zones.iter().map(|zone| zone.object_count()).sum()
    }

    /// Every page in file order, starting with that above the first zone.
    pub(crate) fn pages(&self) -> impl Iterator<Item = &Arc<Page>> {
        std::iter::once(&self.head).chain(self.zones.iter().flat_map(|zone| zone.pages()))
    }

    pub(crate) fn new_object_id(&mut self) -> ObjectId {
        self.next_object_id += 1;
        ObjectId(self.next_object_id - 1)
    }

    pub(crate) fn new_zone_id(&mut self) -> ZoneId {
        self.next_zone_id += 1;
        ZoneId(self.next_zone_id - 1)
    }

    /// The map's own state of a zone if that has the same text and ids, or else the new one.
    pub(crate) fn share_if_unchanged(&self, new: Zone) -> Arc<Zone> {
        match self.zone(new.id()) {
            Some(old) if old.same_text_and_ids(&new) => old.clone(),
            _ => Arc::new(new),
        }
    }

    /// Puts another state of a zone in its place, and gives the old one. The zone must keep its number. The caller must
    /// then work out the locations.
    pub(crate) fn replace_zone(&mut self, index: usize, zone: Arc<Zone>) -> Arc<Zone> {
        for page in PageChanges::between(self.zones[index].pages(), zone.pages()).added {
            self.zone_of_object.record(&zone.pages()[page], zone.id());
        }
        self.relations.invalidate();
        std::mem::replace(&mut Arc::make_mut(&mut self.zones)[index], zone)
    }

    /// Replaces the whole list of zones, and gives the old one. The caller must then work out the locations.
    pub(crate) fn replace_list(&mut self, zones: Vec<Arc<Zone>>) -> Vec<Arc<Zone>> {
        for zone in &zones {
            if self.zone(zone.id()).is_none_or(|old| !Arc::ptr_eq(old, zone)) {
                for page in zone.pages() {
                    self.zone_of_object.record(page, zone.id());
                }
            }
        }
        self.relations.invalidate();
        self.lookup = Arc::new(ZoneLookup::new(&zones));
        Arc::unwrap_or_clone(std::mem::replace(&mut self.zones, Arc::new(zones)))
    }
}

/// A map as a file, and what holds across all its zones.
#[ext(MapExt)]
pub impl Map {
    /// Whether the file's encoding has a character.
    fn can_encode(&self, letter: char) -> bool {
        self.codec.first_unwritable(letter.encode_utf8(&mut [0; 4])).is_none()
    }

    /// The bytes of its file, a page at a time.
    fn encoded(&self) -> impl Iterator<Item = Cow<'_, [u8]>> {
        let pages = self.pages().map(|page| self.codec.encode(page.text()));
        std::iter::once(self.codec.bom().into()).chain(pages).chain([self.codec.tail().into()])
    }

    /// How its file spells its characters.
    fn codec(&self) -> Codec {
        self.codec
    }

    /// Whether the two would save alike.
    fn has_same_bytes(&self, other: &Self) -> bool {
        let length = |map: &Self| map.pages().map(|page| page.content.length).sum::<usize>();
        length(self) == length(other) && are_same_bytes(self.encoded(), other.encoded())
    }

    /// The mark that new numbers are written with: the one that most of its transforms had when it was read.
    fn decimal_mark(&self) -> DecimalMark {
        self.decimal_mark
    }

    /// How many objects it has held since it was read. An undo never lowers that.
    fn objects_ever(&self) -> u32 {
        self.next_object_id
    }

    /// The runs of zones that load together.
    fn locations(&self) -> &Arc<Locations> {
        &self.locations
    }

    /// The path of each terrain's images, as often as it is written.
    fn terrain_images(&self) -> impl Iterator<Item = &str> {
        self.zones.iter().filter_map(|zone| zone.terrain()).flat_map(Terrain::images)
    }

    /// The text of a zone, up to where the next one opens, or with `None` the text above the first.
    fn pages_of(&self, zone: Option<ZoneId>) -> &[Arc<Page>] {
        let Some(id) = zone else { return std::slice::from_ref(&self.head) };
        self.zone(id).map_or(&[], |zone| zone.pages())
    }

    /// A `nanoterraN` that nothing in the map is called.
    fn unused_terrain_name(&self) -> Name {
        let mut highest = None;
        for zone in self.zones() {
            let declared = zone.declarations().iter().map(|declaration| &declaration.name);
            for name in zone.used_types().chain(declared) {
                let number = name.folded().strip_prefix("nanoterra").and_then(|digits| digits.parse::<u32>().ok());
                highest = highest.max(number);
            }
        }
        Name::new(&format!("nanoterra{}", u64::from(highest.unwrap_or(1)) + 1))
    }

    /// The line break that the file starts out with.
    fn usual_line_break(&self) -> &'static str {
        self.pages().find_map(|page| lines::break_near(page.text(), 0)).unwrap_or("\n")
    }
}
