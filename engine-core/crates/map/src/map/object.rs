//! A view of one object.

use easy_ext::ext;
use engine_base::lines::Span;
use engine_base::space::Transform;

use super::zone::ZoneExt;
use super::{Name, Page, Spot, Zone};
use crate::syntax::content::Row;
use crate::syntax::name::same_word;
use crate::syntax::properties::{ObjectText, TRANSFORM};

/// Names an object while its map is open, through edits, undo and moves between zones. It is never saved, and means
/// nothing in a map that was read apart from this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(super) u32);

#[ext(ObjectIdExt)]
pub impl ObjectId {
    #[inline]
    fn number(self) -> u32 {
        self.0
    }

    /// A number above 0 and up to 1 that says nothing about the object, and is spread evenly over any run of ids.
    #[inline]
    fn chance(self) -> f32 {
        ((self.0.wrapping_mul(0xc13f_a9a9) >> 8) + 1) as f32 / (1 << 24) as f32
    }

    /// Where in its clip the object starts, in 256ths. Steps of the golden ratio keep neighbours far apart.
    fn phase(self) -> u8 {
        (self.0 as u8).wrapping_mul(157)
    }
}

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
    pub(super) zone: &'a Zone,
    pub(super) page: usize,
    pub(super) row: usize,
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
        self.zone.objects_before_page(self.page) + self.row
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
        if !self.has_properties() && !TRANSFORM.iter().any(|own| same_word(own, name)) {
            return None;
        }
        let scanned = self.scan();
        scanned.find(name).map(|property| property.strings(scanned.text))
    }

    /// Every property but `Pos`, `Rotate` and `Scale`, in file order. Of a repeated one, the last counts.
    pub fn properties(&self) -> Vec<Property> {
        if !self.has_properties() {
            return Vec::new();
        }
        let scanned = self.scan();
        let mut seen = std::collections::HashSet::new();
        let mut properties: Vec<Property> = (scanned.properties.iter().rev())
            .map(|property| (&scanned.text[property.name.clone()], property))
            .filter(|(name, _)| !TRANSFORM.iter().any(|own| same_word(own, name)) && seen.insert(name.to_lowercase()))
            .map(|(name, property)| Property { name: name.to_owned(), values: property.strings(scanned.text) })
            .collect();
        properties.reverse();
        properties
    }

    /// The object's own text, from its opening tag to its closing one.
    #[inline]
    pub fn text(&self) -> &'a str {
        &self.page().text()[self.span()]
    }

    #[inline]
    pub(super) fn span(&self) -> Span {
        self.row().span()
    }

    #[inline]
    fn row(&self) -> &'a Row {
        &self.page().content.rows[self.row]
    }
}

#[ext(ObjectExt)]
pub impl<'a> Object<'a> {
    /// False if it surely has none but `Pos`, `Rotate` and `Scale`.
    #[inline]
    fn has_properties(&self) -> bool {
        self.row().has_more
    }

    /// Whether this one of `Pos`, `Rotate` and `Scale` is written but could not be read.
    fn has_damaged(&self, name: &str) -> bool {
        self.is_damaged() && {
            let scanned = self.scan();
            scanned.find(name).is_some_and(|property| property.read_numbers(scanned.text, &mut [0.0; 3]).is_err())
        }
    }

    /// Whether any of its text could not be understood.
    fn is_damaged(&self) -> bool {
        self.row().is_damaged
    }

    /// Where a property is written, or else the opening tag.
    fn spot(&self, property: Option<&str>) -> Spot {
        let scanned = self.scan();
        let span = property.and_then(|name| scanned.find(name)).map_or(&scanned.opening, |found| &found.span);
        Spot { zone: Some(self.zone.id()), page: self.page, span: span.clone() }
    }

    fn scan(&self) -> ObjectText<'a> {
        ObjectText::scan(self.page().text(), self.span())
    }

    /// The text of its page, and where it is in that.
    fn in_page(&self) -> (&'a str, Span) {
        (self.page().text(), self.span())
    }

    #[inline]
    fn page(&self) -> &'a Page {
        &self.zone.pages()[self.page]
    }

    /// Its place on its page.
    fn row_index(&self) -> usize {
        self.row
    }
}
