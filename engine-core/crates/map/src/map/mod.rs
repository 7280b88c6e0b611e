//! A map: zones, their objects and locations, over the very text that they were read from.
//!
//! The text is the truth. Typed values are only ever read from it, so saving is concatenation, and a clone of a [`Map`]
//! is a snapshot that shares every page.

pub(crate) mod adopt;
pub(crate) mod change;
pub(crate) mod copy;
pub(crate) mod declare;
pub(crate) mod draft;
mod former_names;
mod index;
pub(crate) mod locations;
pub(crate) mod membership;
pub(crate) mod object;
mod page;
mod paging;
pub(crate) mod patch;
pub(crate) mod place;
pub(crate) mod reread;
pub(crate) mod retype;
mod rewrite;
pub(crate) mod structure;
pub(crate) mod terrain;
pub(crate) mod typed_properties;
pub(crate) mod variant;
pub(crate) mod zone;

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::Arc;

use easy_ext::ext;
use encoding_rs::Encoding;
use engine_base::encoding::Codec;
use engine_base::progress::Cancelled;
use engine_base::{file_signature, lines};
use rayon::prelude::*;

use crate::syntax::content::PageStart;
use crate::syntax::number::DecimalMark;
use crate::syntax::reader::read_page;
use crate::syntax::{MAX_FILE_BYTES, MAX_LINE_BYTES};
use index::{ZoneLookup, ZoneOfObject};
use terrain::TerrainExt;
use zone::ZoneExt;

pub use change::Change;
pub use draft::{Draft, EditError};
pub use locations::Location;
pub use locations::Locations;
pub use object::{Object, ObjectId, Property};
pub use page::{Page, PageChanges};
pub use patch::Patch;
pub use place::{Locator, Place, Spot};
pub use terrain::Terrain;
pub use variant::Variant;
pub use zone::{Zone, ZoneId};

pub use crate::syntax::content::{Declaration, MeshKind};
pub use crate::syntax::name::Name;

/// Why some bytes were not opened as a map. Damage is never a reason.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file is plainly something else.
    #[error("this is {0}, not a tagged map")]
    NotAMap(&'static str),
    /// The file is past the size limit.
    #[error("the file is larger than the limit of 1 GiB for a map")]
    TooLarge,
    /// This line is past the length limit.
    #[error("line {0} is longer than the limit of 1 MiB")]
    LineTooLong(usize),
    #[doc(hidden)]
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The zones of one map file, with its text. A clone is a cheap snapshot that later edits do not affect.
#[derive(Clone)]
pub struct Map {
    codec: Codec,
    decimal_mark: DecimalMark,
    /// The text above the first zone.
    head: Arc<Page>,
    zones: Vec<Arc<Zone>>,
    lookup: Arc<ZoneLookup>,
    locations: Arc<Locations>,
    zone_of_object: ZoneOfObject,
    next_object_id: u32,
    next_zone_id: u32,
}

impl Map {
    /// Reads a map file's bytes. Text that is not UTF-8 or UTF-16 is taken as Windows-1251:
    /// `store::open` heeds the project's code page instead. What cannot be understood is kept as
    /// it is.
    pub fn read(bytes: impl Into<Vec<u8>>) -> Result<Self, ReadError> {
        Self::read_in(bytes.into(), None, None)
    }

    fn of_pages(codec: Codec, head: Arc<Page>, pages: paging::Zones, next_object_id: u32) -> Result<Self, ReadError> {
        if let Some(kind) = pages.is_empty().then(|| file_signature::kind_of_zoneless_text(head.text())).flatten() {
            return Err(ReadError::NotAMap(kind));
        }
        let comma_lead: i64 = pages.iter().flatten().map(|page| page.content.comma_lead).sum();
        let zone = |(id, pages)| Arc::new(Zone::new(ZoneId(id as u32), pages));
        let zones: Vec<_> = pages.into_par_iter().enumerate().with_min_len(64).map(zone).collect();
        let lookup = ZoneLookup::new(&zones);
        Ok(Self {
            codec,
            decimal_mark: if comma_lead > 0 { DecimalMark::Comma } else { DecimalMark::Point },
            head,
            locations: Arc::new(Locations::find(&zones)),
            lookup: Arc::new(lookup),
            zone_of_object: ZoneOfObject::new(&zones),
            next_zone_id: zones.len() as u32,
            zones,
            next_object_id,
        })
    }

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
    pub fn neighbor(&self, zone: &Zone, side: engine_base::space::Side) -> Option<&Arc<Zone>> {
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
        let zone_of = |id: &ObjectId| self.zone_of_object.get(*id);
        let (mut runs, mut rest) = (Vec::new(), &ids[..]);
        while let Some(zone) = rest.first().map(zone_of) {
            let run;
            (run, rest) = rest.split_at(rest.iter().take_while(|id| zone_of(id) == zone).count());
            runs.extend(zone.and_then(|zone| Some((self.zone_index(zone)?, run))));
        }
        runs.sort_by_key(|(zone, _)| *zone);
        let (mut objects, mut of_zone) = (Vec::with_capacity(ids.len()), Vec::new());
        for runs in runs.chunk_by(|left, right| left.0 == right.0) {
            of_zone.clear();
            runs.iter().for_each(|(_, run)| of_zone.extend_from_slice(run));
            self.zones[runs[0].0].find_sorted(&of_zone, |object| objects.push(object));
        }
        objects
    }

    /// How many objects there are, terrains included.
    pub fn object_count(&self) -> usize {
        self.zones.iter().map(|zone| zone.object_count()).sum()
    }

    /// Starts a set of changes. The map stays as it is until their patch is applied.
    pub fn draft(&self) -> Draft<'_> {
        Draft::new(self)
    }

    fn pages(&self) -> impl Iterator<Item = &Arc<Page>> {
        std::iter::once(&self.head).chain(self.zones.iter().flat_map(|zone| zone.pages()))
    }
}

#[ext(MapExt)]
pub impl Map {
    /// It shares the pages that it has in common with `like`, which saves reading them, and comparing them later.
    fn read_in(bytes: Vec<u8>, code_page: Option<&'static Encoding>, like: Option<&Self>) -> Result<Map, ReadError> {
        if let Some(kind) = file_signature::kind_by_signature(&bytes) {
            return Err(ReadError::NotAMap(kind));
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let (codec, text) = Codec::decode(bytes, code_page);
        if let Some(mut variant) = like.map(Variant::of) {
            variant.text = text;
            return variant.finish(codec);
        }
        if let Some(at) = lines::first_longer_than(&text, MAX_LINE_BYTES) {
            return Err(ReadError::LineTooLong(lines::count_breaks(&text[..at]) + 1));
        }
        let (head, mut next_object_id, source) = (read_page(&text, PageStart::File).0, 0, Arc::new(text));
        let pages = paging::read_side_by_side(&source, head.length, paging::STRETCH, &mut next_object_id)?;
        Self::of_pages(codec, Arc::new(Page::new(source, 0, head, Vec::new())), pages, next_object_id)
    }

    /// The same bytes, a page at a time.
    fn encoded(&self) -> impl Iterator<Item = Cow<'_, [u8]>> {
        let pages = self.pages().map(|page| self.codec.encode(page.text()));
        std::iter::once(self.codec.bom().into()).chain(pages).chain([self.codec.tail().into()])
    }

    fn codec(&self) -> Codec {
        self.codec
    }

    /// Whether the two would save alike.
    fn has_same_bytes(&self, other: &Self) -> bool {
        let length = |map: &Self| map.pages().map(|page| page.content.length).sum::<usize>();
        length(self) == length(other) && are_same_bytes(self.encoded(), other.encoded())
    }

    fn decimal_mark(&self) -> DecimalMark {
        self.decimal_mark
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
        zone.map_or(std::slice::from_ref(&self.head), |zone| self.zone(zone).map_or(&[], |zone| zone.pages()))
    }

    /// The line break that the file starts out with.
    fn usual_line_break(&self) -> &'static str {
        self.pages().find_map(|page| lines::break_near(page.text(), 0)).unwrap_or("\n")
    }
}

/// However they are cut into pieces.
pub fn are_same_bytes<T: AsRef<[u8]>>(mut left: impl Iterator<Item = T>, mut right: impl Iterator<Item = T>) -> bool {
    let (mut pieces, mut passed) = ([left.next(), right.next()], [0, 0]);
    loop {
        let rests = [0, 1].map(|side| pieces[side].as_ref().map(|piece| &piece.as_ref()[passed[side]..]));
        match rests {
            [Some([]), _] => (pieces[0], passed[0]) = (left.next(), 0),
            [_, Some([])] => (pieces[1], passed[1]) = (right.next(), 0),
            [Some(own), Some(other)] => {
                let length = own.len().min(other.len());
                if own.as_ptr() != other.as_ptr() && own[..length] != other[..length] {
                    return false;
                }
                passed = passed.map(|it| it + length);
            }
            _ => return rests == [None, None],
        }
    }
}
