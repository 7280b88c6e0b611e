//! A view of one object, and the ways to get one from its zone.

use std::collections::{BTreeSet, HashSet};

use easy_ext::ext;
use engine_base::lines::Span;
use engine_base::space::Transform;

use crate::ids::ObjectId;
use crate::page::Page;
use crate::syntax::content::Row;
use crate::syntax::generated::{GENERATED_BY, GeneratedTag};
use crate::syntax::name::same_word;
use crate::syntax::properties::{ObjectText, TRANSFORM};
use crate::syntax::relation::{NAME, Relation};
use crate::syntax::type_name::Name;
use crate::syntax::uid::Uid;
use crate::text_span::TextSpan;
use crate::zone::{Zone, ZoneExt};

/// A property as text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Property {
    /// The name as it is spelt.
    pub name: String,
    /// The values, without their quotes.
    pub values: Vec<String>,
}

/// One entry of a zone's draw list, which is its objects in file order, the terrain included.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub(crate) zone: &'a Zone,
    pub(crate) page: usize,
    pub(crate) row: usize,
}

impl<'a> Object<'a> {
    /// The object's id.
    #[inline]
    pub fn id(&self) -> ObjectId {
        self.page().ids[self.row]
    }

    /// The zone that lists it.
    #[inline]
    pub fn zone(&self) -> &'a Zone {
        self.zone
    }

    /// Its place in the zone's draw list.
    #[inline]
    pub fn index(&self) -> usize {
        self.zone.summaries[self.page].objects_before + self.row
    }

    /// Its type.
    #[inline]
    pub fn type_name(&self) -> &'a Name {
        &self.page().content.types[self.row().type_index as usize]
    }

    /// Whether it is its zone's terrain.
    #[inline]
    pub fn is_terrain(&self) -> bool {
        self.zone.terrain().is_some_and(|terrain| terrain.id == self.id())
    }

    /// `Pos`, `Rotate` and `Scale` as written: relative to the zone's centre, except on the terrain.
    #[inline]
    pub fn transform(&self) -> Transform {
        self.row().transform
    }

    /// The transform with its position in the world.
    #[inline]
    pub fn world_transform(&self) -> Transform {
        let own = self.transform();
        if self.is_terrain() { own } else { Transform { pos: self.zone.centre() + own.pos, ..own } }
    }

    /// The values of a property, by its name in any letter case.
    pub fn property(&self, name: &str) -> Option<Vec<String>> {
        if self.has_only_a_transform() && !TRANSFORM.iter().any(|own| same_word(own, name)) {
            return None;
        }
        let scanned = self.scan();
        scanned.find(name).map(|property| property.strings(scanned.text))
    }

    /// Every property but `Pos`, `Rotate` and `Scale`, in file order. Of a repeated one, the last counts.
    pub fn properties(&self) -> Vec<Property> {
        if self.has_only_a_transform() {
            return Vec::new();
        }
        let scanned = self.scan();
        let mut seen = HashSet::new();
        let mut properties = Vec::new();
        for property in scanned.properties.iter().rev() {
            let name = &scanned.text[property.name.clone()];
            if !TRANSFORM.iter().any(|own| same_word(own, name)) && seen.insert(name.to_lowercase()) {
                properties.push(Property { name: name.to_owned(), values: property.strings(scanned.text) });
            }
        }
        properties.reverse();
        properties
    }

    /// The object's own text, from its opening tag to its closing one.
    #[inline]
    pub fn text(&self) -> &'a str {
        &self.page().text()[self.span()]
    }

    #[inline]
    fn has_only_a_transform(&self) -> bool {
        !self.row().has_more && !self.row().is_tagged
    }

    #[inline]
    pub(crate) fn span(&self) -> Span {
        self.row().span()
    }

    #[inline]
    fn row(&self) -> &'a Row {
        &self.page().content.rows[self.row]
    }
}

/// An object as text: where it is written, and what is wrong with it.
#[ext(ObjectExt)]
pub impl<'a> Object<'a> {
    /// Whether it may have any property but `Pos`, `Rotate`, `Scale` and `GeneratedBy`.
    #[inline]
    fn has_properties(&self) -> bool {
        self.row().has_more
    }

    /// What ties it to other objects, if anything does.
    #[inline]
    fn relation(&self) -> Option<&'a Relation> {
        if self.has_only_a_transform() { None } else { self.page().relations().get(self.row)?.as_deref() }
    }

    /// The id that is written for it.
    fn uid(&self) -> Option<&'a Uid> {
        self.relation()?.uid.as_ref()
    }

    /// The id of the shape that made it, and keeps it up to date.
    #[inline]
    fn maker(&self) -> Option<&'a Uid> {
        if self.row().is_tagged { self.relation()?.maker.as_ref() } else { None }
    }

    fn generated_tag(&self) -> Option<GeneratedTag> {
        self.maker().and_then(|_| GeneratedTag::read(self.property(GENERATED_BY)?))
    }

    /// The `Name` that a designer has given it, unless that is empty.
    fn given_name(&self) -> Option<String> {
        self.property(NAME).map(|values| values.join("; ")).filter(|name| !name.is_empty())
    }

    /// The layer that it is on.
    fn layer(&self) -> Option<&'a Name> {
        self.relation()?.layer.as_ref()
    }

    /// The prefab that it names, if it is a group.
    fn prefab(&self) -> Option<&'a Name> {
        self.relation()?.prefab.as_ref()
    }

    /// Whether this one of `Pos`, `Rotate` and `Scale` is written but could not be read.
    fn has_damaged(&self, name: &str) -> bool {
        if !self.is_damaged() {
            return false;
        }
        let scanned = self.scan();
        scanned.find(name).is_some_and(|property| property.read_numbers(scanned.text, &mut [0.0; 3]).is_err())
    }

    /// Whether any of its text could not be understood.
    fn is_damaged(&self) -> bool {
        self.row().is_damaged
    }

    /// Where a property is written, or else the opening tag.
    fn text_span(&self, property: Option<&str>) -> TextSpan {
        let scanned = self.scan();
        let span = property.and_then(|name| scanned.find(name)).map_or(&scanned.opening, |found| &found.span);
        TextSpan { zone: Some(self.zone.id()), page: self.page, bytes: span.clone() }
    }

    /// Scans its text again, to find its tags and properties.
    fn scan(&self) -> ObjectText<'a> {
        ObjectText::scan(self.page().text(), self.span())
    }

    /// The text of its page, and where it is in that.
    fn in_page(&self) -> (&'a str, Span) {
        (self.page().text(), self.span())
    }

    /// The page that holds it.
    #[inline]
    fn page(&self) -> &'a Page {
        &self.zone.pages()[self.page]
    }

    /// The index of its row on its page.
    fn row_index(&self) -> usize {
        self.row
    }
}

impl Zone {
    /// Its terrain as an entry of the draw list.
    pub fn terrain_object(&self) -> Option<Object<'_>> {
        self.terrain.as_ref().map(|terrain| Object { zone: self, page: terrain.page, row: terrain.row })
    }

    /// Its draw list: every object in file order, the terrain included.
    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        (0..self.pages().len()).flat_map(|page| self.objects_of_page(page))
    }

    /// The object at a place in its draw list.
    pub fn object(&self, index: usize) -> Option<Object<'_>> {
        let page = self.summaries.partition_point(|summary| summary.objects_before + summary.objects <= index);
        let summary = self.summaries.get(page)?;
        Some(Object { zone: self, page, row: index - summary.objects_before })
    }

    /// Calls `found` with each of its objects whose id is in a sorted list, in the order of its draw list.
    pub(crate) fn find_sorted<'a>(&'a self, ids: &[ObjectId], mut found: impl FnMut(Object<'a>)) {
        let (Some(first), Some(last)) = (ids.first(), ids.last()) else { return };
        for (page, summary) in self.summaries.iter().enumerate() {
            if summary.ids.start() <= last && first <= summary.ids.end() {
                self.pages()[page].rows_among(ids, |row| found(Object { zone: self, page, row }));
            }
        }
    }
}

/// Finding a zone's objects by page, by id or by a span in their text.
#[ext(ZoneObjectsExt)]
pub impl Zone {
    /// Those of its objects that are among `ids`, in order.
    fn objects_among<'a>(&'a self, ids: &'a BTreeSet<ObjectId>) -> impl Iterator<Item = Object<'a>> {
        let pages = (0..self.pages().len()).filter(|page| self.pages()[*page].may_hold_any(ids));
        pages.flat_map(|page| self.objects_of_page(page)).filter(|object| ids.contains(&object.id()))
    }

    /// Its objects of the types that pass a test. Only the pages that have such a type are looked at.
    fn objects_of_types(&self, is_wanted: impl Fn(&Name) -> bool + Copy) -> impl Iterator<Item = Object<'_>> {
        let pages = (0..self.pages().len()).filter(move |page| self.pages()[*page].content.types.iter().any(is_wanted));
        let objects = pages.flat_map(|page| self.objects_of_page(page));
        objects.filter(move |object| is_wanted(object.type_name()) && !object.is_terrain())
    }

    /// The objects of one page, in order.
    #[inline]
    fn objects_of_page(&self, page: usize) -> impl Iterator<Item = Object<'_>> {
        (0..self.pages()[page].ids.len()).map(move |row| Object { zone: self, page, row })
    }

    /// The object whose text holds a span of this zone.
    fn object_at(&self, span: &TextSpan) -> Option<Object<'_>> {
        let rows = &self.pages().get(span.page)?.content.rows;
        let row = rows.partition_point(|row| row.span().end <= span.bytes.start);
        if rows.get(row)?.span().start <= span.bytes.start {
            Some(Object { zone: self, page: span.page, row })
        } else {
            None
        }
    }
}
