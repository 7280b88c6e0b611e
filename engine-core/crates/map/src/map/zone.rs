//! One zone: its pages, and the little that is summed up from them.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use easy_ext::ext;
use glam::DVec3;

use super::{Declaration, Name, Object, ObjectId, Page, PageChanges, Spot, Terrain};
use crate::syntax::content::PageContent;
use crate::syntax::damage::{Damage, Fault};
use crate::syntax::properties::ObjectText;

/// Names a zone while its map is open, even if its number is damaged or used twice. It is never saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ZoneId(pub(super) u32);

/// A piece of the world: a terrain, the objects on it and the models that it declares.
pub struct Zone {
    id: ZoneId,
    /// Never empty: the first holds the opening tag.
    pages: Vec<Arc<Page>>,
    /// What is asked of every page at once, kept side by side.
    briefs: Vec<Brief>,
    /// With the page and row that it is in.
    terrain: Option<(Terrain, usize, usize)>,
    outline: Arc<Outline>,
}

#[derive(Clone)]
struct Brief {
    objects: usize,
    /// Those of the pages before it.
    objects_before: usize,
    ids: RangeInclusive<ObjectId>,
    is_damaged: bool,
}

#[derive(Default)]
struct Outline {
    declarations: Vec<Declaration>,
    object_types: BTreeSet<Name>,
}

impl Brief {
    fn of(page: &Page) -> Self {
        let (objects, ids) = (page.ids.len(), page.id_range.clone());
        Self { objects, objects_before: 0, ids, is_damaged: !page.content.damage.is_empty() }
    }
}

impl Zone {
    pub(super) fn new(id: ZoneId, pages: Vec<Arc<Page>>) -> Self {
        let zone = Self::without_outline(id, pages.iter().map(|page| Brief::of(page)).collect(), pages);
        Self { outline: Arc::new(zone.find_outline()), ..zone }
    }

    /// The same for another state of this zone, without visiting the pages that the two share.
    pub(super) fn with_pages(&self, pages: Vec<Arc<Page>>) -> Self {
        let (changes, mut briefs) = (PageChanges::between(&self.pages, &pages), self.briefs.clone());
        changes.follow(&mut briefs, |at| Brief::of(&pages[at]));
        let zone = Self::without_outline(self.id, briefs, pages);
        let declares =
            |zone: &Self, pages: &[usize]| pages.iter().any(|at| !zone.pages[*at].content.declarations.is_empty());
        let is_still_used = |name| (0..zone.pages.len()).any(|page| zone.types_of_page(page).any(|it| it == name));
        let has_same_outline = !(declares(self, &changes.gone) || declares(&zone, &changes.come))
            && self.terrain().map(|it| it.id) == zone.terrain().map(|it| it.id)
            && changes.come.iter().flat_map(|at| zone.types_of_page(*at)).all(|it| self.object_types().contains(it))
            && changes
                .gone
                .iter()
                .flat_map(|at| self.types_of_page(*at))
                .collect::<BTreeSet<_>>()
                .into_iter()
                .all(is_still_used);
        Self { outline: if has_same_outline { self.outline.clone() } else { Arc::new(zone.find_outline()) }, ..zone }
    }

    fn without_outline(id: ZoneId, mut briefs: Vec<Brief>, pages: Vec<Arc<Page>>) -> Self {
        let terrain = pages.iter().enumerate().find_map(|(page_index, page)| {
            let row_index = page.content.first_terrain?;
            let row = &page.content.rows[row_index];
            let type_name = page.content.types[row.type_index as usize].clone();
            let text = ObjectText::scan(page.text(), row.span());
            Some((Terrain::read(page.ids[row_index], type_name, row.transform, &text), page_index, row_index))
        });
        briefs.iter_mut().fold(0, |before, brief| {
            brief.objects_before = before;
            before + brief.objects
        });
        Self { id, pages, briefs, terrain, outline: Arc::default() }
    }

    fn find_outline(&self) -> Outline {
        let declarations = self.placed_declarations().map(|(_, declaration)| declaration.clone()).collect();
        let mut object_types = BTreeSet::new();
        for name in (0..self.pages.len()).flat_map(|page| self.types_of_page(page)) {
            if !object_types.contains(name) {
                object_types.insert(name.clone());
            }
        }
        Outline { declarations, object_types }
    }

    /// Without one that only the terrain has.
    fn types_of_page(&self, page: usize) -> impl Iterator<Item = &Name> {
        let PageContent { rows, types, .. } = &self.pages[page].content;
        let of_terrain = self.terrain.as_ref().filter(|it| it.1 == page).map(|(.., row)| rows[*row].type_index);
        let left_out = of_terrain.filter(|own| rows.iter().filter(|row| row.type_index == *own).count() == 1);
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
        self.terrain.as_ref().map(|(terrain, ..)| terrain)
    }

    /// Its terrain as an entry of the draw list.
    pub fn terrain_object(&self) -> Option<Object<'_>> {
        self.terrain.as_ref().map(|&(_, page, row)| Object { zone: self, page, row })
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
        self.objects_up_to(self.briefs.len() - 1)
    }

    /// Its draw list: every object in file order, the terrain included.
    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        (0..self.pages.len()).flat_map(|page| self.objects_of_page(page))
    }

    /// The object at a place in its draw list.
    pub fn object(&self, index: usize) -> Option<Object<'_>> {
        let page = self.briefs.partition_point(|it| it.objects_before + it.objects <= index);
        (page < self.pages.len()).then(|| Object { zone: self, page, row: index - self.objects_before_page(page) })
    }

    pub(super) fn last_page(&self) -> &Page {
        &self.pages[self.pages.len() - 1]
    }

    pub(super) fn objects_before_page(&self, page: usize) -> usize {
        self.briefs[page].objects_before
    }

    /// In the order of its draw list.
    pub(super) fn find_sorted<'a>(&'a self, ids: &[ObjectId], mut found: impl FnMut(Object<'a>)) {
        let Some((first, last)) = ids.first().zip(ids.last()) else { return };
        for (page, brief) in self.briefs.iter().enumerate() {
            if brief.ids.start() <= last && first <= brief.ids.end() {
                self.pages[page].rows_among(ids, |row| found(Object { zone: self, page, row }));
            }
        }
    }
}

#[ext(ZoneExt)]
pub impl Zone {
    /// "zone 3", for messages.
    fn title(&self) -> String {
        self.number().map_or_else(|| "an unnumbered zone".to_owned(), |number| format!("zone {number}"))
    }

    /// The types of all its objects.
    fn used_types(&self) -> impl Iterator<Item = &Name> {
        self.terrain().map(|terrain| &terrain.type_name).into_iter().chain(self.object_types())
    }

    /// Those of its objects that are among `ids`, in order.
    fn objects_among<'a>(&'a self, ids: &'a BTreeSet<ObjectId>) -> impl Iterator<Item = Object<'a>> {
        let pages = (0..self.pages.len()).filter(|page| self.pages[*page].may_hold_any(ids));
        pages.flat_map(|page| self.objects_of_page(page)).filter(|object| ids.contains(&object.id()))
    }

    #[inline]
    fn pages(&self) -> &[Arc<Page>] {
        &self.pages
    }

    #[inline]
    fn objects_of_page(&self, page: usize) -> impl Iterator<Item = Object<'_>> {
        (0..self.pages[page].ids.len()).map(move |row| Object { zone: self, page, row })
    }

    /// Where the opening tag is.
    fn spot(&self) -> Spot {
        Spot { zone: Some(self.id), page: 0, span: self.pages[0].content.zone_opening.clone().unwrap_or_default() }
    }

    /// Its declarations, and where each is written.
    fn placed_declarations(&self) -> impl Iterator<Item = (Spot, &Declaration)> {
        self.pages.iter().enumerate().flat_map(move |(page, text)| {
            let spot = move |span| Spot { zone: Some(self.id), page, span };
            text.content.declarations.iter().map(move |(span, declaration)| (spot(span.clone()), declaration))
        })
    }

    /// The text that could not be understood.
    fn damage(&self) -> impl Iterator<Item = (Spot, Fault)> {
        let placed =
            move |page, damage: &Damage| (Spot { zone: Some(self.id), page, span: damage.span.clone() }, damage.fault);
        let unclosed = self.last_page().content.zone_closing.is_none().then(|| (self.spot(), Fault::UnclosedTag));
        let damaged = (0..self.briefs.len()).filter(|page| self.briefs[*page].is_damaged);
        let in_pages = damaged.map(|page| (page, &self.pages[page].content.damage));
        let in_terrain = self.terrain.iter().map(|(terrain, page, _)| (*page, &terrain.damage));
        let found = in_pages.chain(in_terrain).flat_map(move |(page, all)| all.iter().map(move |it| placed(page, it)));
        unclosed.into_iter().chain(found)
    }

    /// The object whose text holds a spot of this zone.
    fn object_at(&self, spot: &Spot) -> Option<Object<'_>> {
        let rows = &self.pages.get(spot.page)?.content.rows;
        let row = rows.partition_point(|row| row.span().end <= spot.span.start);
        (rows.get(row)?.span().start <= spot.span.start).then_some(Object { zone: self, page: spot.page, row })
    }

    /// Those of a page and of all before it.
    #[inline]
    fn objects_up_to(&self, page: usize) -> usize {
        self.briefs[page].objects_before + self.briefs[page].objects
    }

    /// Whether the two agree in all that locations are worked out from.
    fn same_outline(&self, other: &Self) -> bool {
        fn links(zone: &Zone) -> Option<(&Name, [i64; 4], &Option<String>)> {
            zone.terrain().map(|terrain| (&terrain.type_name, terrain.neighbors, &terrain.location))
        }
        self.number() == other.number()
            && links(self) == links(other)
            && self.declarations() == other.declarations()
            && self.object_types() == other.object_types()
    }
}
