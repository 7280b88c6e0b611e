//! One zone: its pages, and the little that is summed up from them.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec3;

use super::{Declaration, Name, Object, ObjectId, Page, Spot, Terrain};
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
    /// How many objects there are up to the end of each page.
    page_ends: Vec<usize>,
    /// With the page and row that it is in.
    terrain: Option<(Terrain, usize, usize)>,
    declarations: Vec<Declaration>,
    object_types: BTreeSet<Name>,
}

impl Zone {
    pub(super) fn new(id: ZoneId, pages: Vec<Arc<Page>>) -> Self {
        let terrain = pages.iter().enumerate().find_map(|(page_index, page)| {
            let row_index = page.content.first_terrain?;
            let row = &page.content.rows[row_index];
            let type_name = page.content.types[row.type_index as usize].clone();
            let text = ObjectText::scan(page.text(), row.span());
            Some((Terrain::read(page.ids[row_index], type_name, row.transform, &text), page_index, row_index))
        });
        let (mut object_types, mut page_ends, mut declarations) = (BTreeSet::new(), Vec::new(), Vec::new());
        for (page_index, page) in pages.iter().enumerate() {
            let content = &page.content;
            let terrain_row = terrain.as_ref().filter(|(_, page, _)| *page == page_index).map(|(.., row)| *row);
            let only_terrain_has = |type_index: usize| {
                let mut rows = content.rows.iter().enumerate().filter(|(_, row)| row.type_index as usize == type_index);
                terrain_row.is_some_and(|terrain_row| rows.all(|(row, _)| row == terrain_row))
            };
            for (type_index, name) in content.types.iter().enumerate() {
                if !object_types.contains(name) && !only_terrain_has(type_index) {
                    object_types.insert(name.clone());
                }
            }
            page_ends.push(page_ends.last().unwrap_or(&0) + content.rows.len());
            declarations.extend(content.declarations.iter().map(|(_, declaration)| declaration.clone()));
        }
        Self { id, pages, page_ends, terrain, declarations, object_types }
    }

    /// The zone's id.
    pub fn id(&self) -> ZoneId {
        self.id
    }

    /// The number in its tag, unless that is damaged.
    pub fn number(&self) -> Option<u32> {
        self.pages[0].content.zone_number
    }

    /// "zone 3", for messages.
    pub fn title(&self) -> String {
        self.number().map_or_else(|| "an unnumbered zone".to_owned(), |number| format!("zone {number}"))
    }

    /// Its terrain, which only a damaged zone lacks.
    pub fn terrain(&self) -> Option<&Terrain> {
        self.terrain.as_ref().map(|(terrain, ..)| terrain)
    }

    /// Its terrain as an entry of the draw list.
    pub fn terrain_object(&self) -> Option<Object<'_>> {
        self.terrain.as_ref().map(|&(_, page, row)| Object { zone: self, page, row })
    }

    /// The point in the world that its objects' positions count from.
    pub fn centre(&self) -> DVec3 {
        self.terrain().map_or(DVec3::ZERO, |terrain| terrain.transform.pos)
    }

    /// The models that this zone itself declares.
    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    /// The types of its objects other than the terrain.
    pub fn object_types(&self) -> &BTreeSet<Name> {
        &self.object_types
    }

    /// The types of all its objects.
    pub fn used_types(&self) -> impl Iterator<Item = &Name> {
        self.terrain().map(|terrain| &terrain.type_name).into_iter().chain(&self.object_types)
    }

    /// The length of its draw list.
    pub fn object_count(&self) -> usize {
        self.objects_before_page(self.pages.len())
    }

    /// Its draw list.
    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        (0..self.pages.len()).flat_map(|page| self.objects_of_page(page))
    }

    /// One entry of its draw list.
    pub fn object(&self, index: usize) -> Option<Object<'_>> {
        let page = self.page_ends.partition_point(|&end| end <= index);
        (page < self.pages.len()).then(|| Object { zone: self, page, row: index - self.objects_before_page(page) })
    }

    #[doc(hidden)]
    pub fn pages(&self) -> &[Arc<Page>] {
        &self.pages
    }

    #[doc(hidden)]
    pub fn objects_of_page(&self, page: usize) -> impl Iterator<Item = Object<'_>> {
        (0..self.pages[page].ids.len()).map(move |row| Object { zone: self, page, row })
    }

    /// Where the opening tag is.
    #[doc(hidden)]
    pub fn spot(&self) -> Spot {
        Spot { zone: Some(self.id), page: 0, span: self.pages[0].content.zone_opening.clone().unwrap_or_default() }
    }

    /// Its declarations, and where each is written.
    #[doc(hidden)]
    pub fn placed_declarations(&self) -> impl Iterator<Item = (Spot, &Declaration)> {
        self.pages.iter().enumerate().flat_map(move |(page, text)| {
            let spot = move |span| Spot { zone: Some(self.id), page, span };
            text.content.declarations.iter().map(move |(span, declaration)| (spot(span.clone()), declaration))
        })
    }

    /// The text that could not be understood.
    #[doc(hidden)]
    pub fn damage(&self) -> impl Iterator<Item = (Spot, Fault)> {
        let placed =
            move |page, damage: &Damage| (Spot { zone: Some(self.id), page, span: damage.span.clone() }, damage.fault);
        let unclosed = self.last_page().content.zone_closing.is_none().then(|| (self.spot(), Fault::UnclosedTag));
        let in_pages = self.pages.iter().map(|page| &page.content.damage).enumerate();
        let in_terrain = self.terrain.iter().map(|(terrain, page, _)| (*page, &terrain.damage));
        let found = in_pages.chain(in_terrain).flat_map(move |(page, all)| all.iter().map(move |it| placed(page, it)));
        unclosed.into_iter().chain(found)
    }

    /// The object whose text holds a spot of this zone.
    #[doc(hidden)]
    pub fn object_at(&self, spot: &Spot) -> Option<Object<'_>> {
        let rows = &self.pages.get(spot.page)?.content.rows;
        let row = rows.partition_point(|row| row.span().end <= spot.span.start);
        (rows.get(row)?.span().start <= spot.span.start).then_some(Object { zone: self, page: spot.page, row })
    }

    pub(super) fn last_page(&self) -> &Page {
        &self.pages[self.pages.len() - 1]
    }

    pub(super) fn objects_before_page(&self, page: usize) -> usize {
        page.checked_sub(1).map_or(0, |before| self.page_ends[before])
    }

    pub(super) fn find_sorted(&self, ids: &[ObjectId]) -> Vec<Object<'_>> {
        let pages = self.pages.iter().enumerate();
        pages.flat_map(|(page, text)| text.rows_among(ids).map(move |row| Object { zone: self, page, row })).collect()
    }

    /// Whether the two agree in all that locations are worked out from.
    #[doc(hidden)]
    pub fn same_outline(&self, other: &Self) -> bool {
        fn links(zone: &Zone) -> Option<(&Name, [i64; 4], &Option<String>)> {
            zone.terrain().map(|terrain| (&terrain.type_name, terrain.neighbors, &terrain.location))
        }
        self.number() == other.number()
            && links(self) == links(other)
            && self.declarations == other.declarations
            && self.object_types == other.object_types
    }
}
