//! One zone: its pages, and the little that is summed up from them.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use easy_ext::ext;
use engine_base::lines;
use glam::DVec3;

use crate::ids::{ObjectId, ZoneId};
use crate::page::{Page, PageChanges};
use crate::same_bytes::are_same_bytes;
use crate::syntax::content::{Declaration, PageContent};
use crate::syntax::damage::{Damage, Fault};
use crate::syntax::properties::ObjectText;
use crate::syntax::relation::is_named_for_shapes;
use crate::syntax::type_name::Name;
use crate::terrain::Terrain;
use crate::text_span::TextSpan;

/// A piece of the world: a terrain, the objects on it and the models that it declares.
pub struct Zone {
    id: ZoneId,
    /// Never empty: the first holds the opening tag.
    pages: Vec<Arc<Page>>,
    /// One for each page. They lie side by side, so that a search through all the pages stays in the cache.
    pub(crate) summaries: Vec<PageSummary>,
    pub(crate) terrain: Option<TerrainRow>,
    outline: Arc<Outline>,
}

/// What is asked of every page of a zone at once.
#[derive(Clone)]
pub(crate) struct PageSummary {
    pub objects: usize,
    /// How many objects the pages before it have.
    pub objects_before: usize,
    pub ids: RangeInclusive<ObjectId>,
    is_damaged: bool,
}

impl PageSummary {
    fn of(page: &Page) -> Self {
        Self {
            objects: page.ids.len(),
            objects_before: 0,
            ids: page.id_range.clone(),
            is_damaged: !page.content.damage.is_empty(),
        }
    }
}

/// A zone's terrain, and where it is among the zone's pages.
pub(crate) struct TerrainRow {
    values: Terrain,
    pub page: usize,
    pub row: usize,
}

impl TerrainRow {
    fn find(pages: &[Arc<Page>]) -> Option<Self> {
        for (page_index, page) in pages.iter().enumerate() {
            let Some(row_index) = page.content.first_terrain else { continue };
            let row = &page.content.rows[row_index];
            let type_name = page.content.types[row.type_index as usize].clone();
            let text = ObjectText::scan(page.text(), row.span());
            let values = Terrain::read(page.ids[row_index], type_name, row.transform, &text);
            return Some(Self { values, page: page_index, row: row_index });
        }
        None
    }
}

/// The types that a zone declares and uses. Most edits leave these alone, so its states share them.
#[derive(Default)]
struct Outline {
    declarations: Vec<Declaration>,
    object_types: BTreeSet<Name>,
    has_shape_types: bool,
}

/// What a message calls a zone, such as "zone 3".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ZoneTitle(Option<u32>);

impl ZoneTitle {
    pub fn of(zone: &Zone) -> Self {
        Self(zone.number())
    }
}

impl fmt::Display for ZoneTitle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(number) => write!(out, "zone {number}"),
            None => write!(out, "an unnumbered zone"),
        }
    }
}

impl Zone {
    pub(crate) fn new(id: ZoneId, pages: Vec<Arc<Page>>) -> Self {
        let summaries = pages.iter().map(|page| PageSummary::of(page)).collect();
        let mut zone = Self::without_outline(id, summaries, pages);
        zone.outline = Arc::new(zone.find_outline());
        zone
    }

    /// Another state of this zone, made without visiting the pages that the two share.
    pub(crate) fn with_pages(&self, pages: Vec<Arc<Page>>) -> Self {
        let changes = PageChanges::between(&self.pages, &pages);
        let mut summaries = self.summaries.clone();
        changes.follow(&mut summaries, |index| PageSummary::of(&pages[index]));
        let mut zone = Self::without_outline(self.id, summaries, pages);
        zone.outline =
            if self.outline_holds_for(&zone, &changes) { self.outline.clone() } else { Arc::new(zone.find_outline()) };
        zone
    }

    /// Whether this zone's outline is sure to be that of a new state too, judging by the pages that differ.
    fn outline_holds_for(&self, new: &Self, changes: &PageChanges) -> bool {
        let declares =
            |zone: &Self, pages: &[usize]| pages.iter().any(|&page| !zone.pages[page].content.declarations.is_empty());
        if declares(self, &changes.removed) || declares(new, &changes.added) {
            return false;
        }
        if self.terrain().map(|terrain| terrain.id) != new.terrain().map(|terrain| terrain.id) {
            return false;
        }
        let mut added_types = changes.added.iter().flat_map(|&page| new.types_of_page(page));
        if !added_types.all(|name| self.object_types().contains(name)) {
            return false;
        }
        let removed_types: BTreeSet<_> = changes.removed.iter().flat_map(|&page| self.types_of_page(page)).collect();
        let is_still_used = |name| (0..new.pages.len()).any(|page| new.types_of_page(page).any(|used| used == name));
        removed_types.into_iter().all(is_still_used)
    }

    fn without_outline(id: ZoneId, mut summaries: Vec<PageSummary>, pages: Vec<Arc<Page>>) -> Self {
        let mut objects_before = 0;
        for summary in &mut summaries {
            summary.objects_before = objects_before;
            objects_before += summary.objects;
        }
        Self { id, terrain: TerrainRow::find(&pages), pages, summaries, outline: Arc::default() }
    }

    fn find_outline(&self) -> Outline {
        let declarations = self.placed_declarations().map(|(_, declaration)| declaration.clone()).collect();
        let mut object_types = BTreeSet::new();
        for name in (0..self.pages.len()).flat_map(|page| self.types_of_page(page)) {
            if !object_types.contains(name) {
                object_types.insert(name.clone());
            }
        }
        Outline { declarations, has_shape_types: object_types.iter().any(is_named_for_shapes), object_types }
    }

    /// The types of a page's objects, without one that only the terrain has.
    fn types_of_page(&self, page: usize) -> impl Iterator<Item = &Name> {
        let PageContent { rows, types, .. } = &self.pages[page].content;
        let mut left_out = None;
        if let Some(terrain) = &self.terrain
            && terrain.page == page
        {
            let terrain_type = rows[terrain.row].type_index;
            if rows.iter().filter(|row| row.type_index == terrain_type).count() == 1 {
                left_out = Some(terrain_type);
            }
        }
        (0..).zip(types).filter(move |(index, _)| Some(*index) != left_out).map(|(_, name)| name)
    }

    /// The zone's id.
    #[inline]
    pub fn id(&self) -> ZoneId {
        self.id
    }

    /// The number in its tag, unless that is damaged.
    pub fn number(&self) -> Option<u32> {
        self.pages[0].content.zone_number
    }

    /// Its terrain, which only a damaged zone lacks.
    #[inline]
    pub fn terrain(&self) -> Option<&Terrain> {
        self.terrain.as_ref().map(|terrain| &terrain.values)
    }

    /// The point in the world that its objects' positions count from.
    #[inline]
    pub fn centre(&self) -> DVec3 {
        self.terrain().map_or(DVec3::ZERO, |terrain| terrain.transform.pos)
    }

    /// The models that this zone itself declares.
    pub fn declarations(&self) -> &[Declaration] {
        &self.outline.declarations
    }

    /// The types of its objects other than the terrain.
    pub fn object_types(&self) -> &BTreeSet<Name> {
        &self.outline.object_types
    }

    /// The length of its draw list.
    pub fn object_count(&self) -> usize {
        self.objects_up_to(self.summaries.len() - 1)
    }

    /// Whether its terrain has `Location`, which makes it the first zone of one.
    pub(crate) fn names_a_location(&self) -> bool {
        self.terrain().is_some_and(|terrain| terrain.location.is_some())
    }

    pub(crate) fn last_page(&self) -> &Page {
        &self.pages[self.pages.len() - 1]
    }

    /// Where in its last page its [trailer](ZoneExt::trailer) begins.
    pub(crate) fn trailer_start(&self) -> usize {
        let text = self.last_page().text();
        let end = self.last_page().content.last_token_end;
        let start = if lines::is_last_on_line(text, end) { lines::next(text, end) } else { end };
        // Ctrl+Z must stay the file's last byte.
        start.min(text.trim_end_matches('\u{1a}').len())
    }

    /// Whether the two have the same text and the same objects, wherever their pages end.
    pub(crate) fn same_text_and_ids(&self, other: &Self) -> bool {
        if std::ptr::eq(self, other) {
            return true;
        }
        let shared = self.pages.iter().zip(&other.pages).take_while(|(own, other)| Arc::ptr_eq(own, other)).count();
        let sides = [&self.pages[shared..], &other.pages[shared..]];
        let [own_text, other_text] = sides.map(|pages| pages.iter().map(|page| page.text()));
        let [own_ids, other_ids] = sides.map(|pages| pages.iter().flat_map(|page| &page.ids));
        are_same_bytes(own_text, other_text) && own_ids.eq(other_ids)
    }
}

/// A zone as text: its pages, and where things are written in them.
#[ext(ZoneExt)]
pub impl Zone {
    /// What a message calls it, such as "zone 3".
    fn title(&self) -> String {
        ZoneTitle::of(self).to_string()
    }

    /// The types of all its objects.
    fn used_types(&self) -> impl Iterator<Item = &Name> {
        self.terrain().map(|terrain| &terrain.type_name).into_iter().chain(self.object_types())
    }

    /// Whether any of its objects has a type with the name of a shape, or of something that only shapes make.
    #[inline]
    fn has_shape_types(&self) -> bool {
        self.outline.has_shape_types
    }

    /// Its pages in file order. There is at least one.
    #[inline]
    fn pages(&self) -> &[Arc<Page>] {
        &self.pages
    }

    /// Where the opening tag is.
    fn text_span(&self) -> TextSpan {
        TextSpan { zone: Some(self.id), page: 0, bytes: self.pages[0].content.zone_opening.clone().unwrap_or_default() }
    }

    /// Its declarations, and where each is written.
    fn placed_declarations(&self) -> impl Iterator<Item = (TextSpan, &Declaration)> {
        self.pages.iter().enumerate().flat_map(move |(page, text)| {
            let on_page = move |bytes| TextSpan { zone: Some(self.id), page, bytes };
            text.content.declarations.iter().map(move |(span, declaration)| (on_page(span.clone()), declaration))
        })
    }

    /// The text that could not be understood.
    fn damage(&self) -> impl Iterator<Item = (TextSpan, Fault)> {
        let span = move |page, damage: &Damage| TextSpan { zone: Some(self.id), page, bytes: damage.span.clone() };
        let is_closed = self.last_page().content.zone_closing.is_some();
        let unclosed = if is_closed { None } else { Some((self.text_span(), Fault::UnclosedTag)) };
        let damaged_pages = (0..self.summaries.len()).filter(|&page| self.summaries[page].is_damaged);
        let in_pages = damaged_pages.map(|page| (page, &self.pages[page].content.damage));
        let in_terrain = self.terrain.iter().map(|terrain| (terrain.page, &terrain.values.damage));
        let found = in_pages
            .chain(in_terrain)
            .flat_map(move |(page, list)| list.iter().map(move |damage| (span(page, damage), damage.fault)));
        unclosed.into_iter().chain(found)
    }

    /// The text that merely follows it, up to the next zone.
    fn trailer(&self) -> &str {
        &self.last_page().text()[self.trailer_start()..]
    }

    /// How many objects a page and all before it have.
    #[inline]
    fn objects_up_to(&self, page: usize) -> usize {
        self.summaries[page].objects_before + self.summaries[page].objects
    }

    /// Whether the two agree in all that locations are worked out from.
    fn same_outline(&self, other: &Self) -> bool {
        let same_terrain = match (self.terrain(), other.terrain()) {
            (Some(own), Some(other)) => {
                own.type_name == other.type_name && own.neighbors == other.neighbors && own.location == other.location
            }
            (None, None) => true,
            (Some(_), None) | (None, Some(_)) => false,
        };
        self.number() == other.number()
            && same_terrain
            && self.declarations() == other.declarations()
            && self.object_types() == other.object_types()
    }
}
