//! What reading a page finds.

use easy_ext::ext;
use engine_base::lines::Span;
use engine_base::space::Transform;

use super::damage::Damage;
use super::type_name::Name;

/// What a page starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageStart {
    /// Whatever stands above the first zone.
    File,
    /// A zone's opening tag.
    Zone,
    /// An object of the zone with this number.
    Object(Option<u32>),
}

/// Whether a model is declared as still or as animated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeshKind {
    /// `mesh`
    #[default]
    Static,
    /// `animmesh`
    Animated,
}

/// How a map spells a mesh kind.
#[ext(MeshKindExt)]
pub impl MeshKind {
    /// The word that a map uses.
    fn keyword(self) -> &'static str {
        match self {
            Self::Static => "mesh",
            Self::Animated => "animmesh",
        }
    }
}

/// A line of `[zoneobjects\]`: the model that objects of a type are drawn with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// Still or animated.
    pub kind: MeshKind,
    /// The type.
    pub name: Name,
    /// The model's path as it is written.
    pub path: String,
}

/// The typed values of one object.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub(super) start: u32,
    pub(super) end: u32,
    /// Which of the page's `types` it has.
    pub type_index: u32,
    /// Whether it holds anything but `Pos`, `Rotate`, `Scale` and `GeneratedBy`.
    pub has_more: bool,
    /// Whether it holds `GeneratedBy`. A wood has so many such objects that they must be as quick as plain ones.
    pub is_tagged: bool,
    /// Whether any of its text could not be understood.
    pub is_damaged: bool,
    /// Transform values written with a decimal comma, less those written with a point.
    pub(crate) comma_balance: i8,
    pub transform: Transform,
}

impl Row {
    /// The row of an object that has shown no damage, and no property but its transform.
    #[inline]
    pub(super) fn new(span: Span, type_index: u32, transform: Transform, comma_balance: i8) -> Self {
        let start = span.start as u32;
        let end = span.end as u32;
        Self { start, end, type_index, has_more: false, is_tagged: false, is_damaged: false, comma_balance, transform }
    }

    /// Its text, from the opening tag to the closing one, or to the last thing that an unclosed object holds.
    #[inline]
    pub fn span(&self) -> Span {
        self.start as usize..self.end as usize
    }
}

/// Everything found in one page. Spans count from its start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PageContent {
    /// The length of the page's text in bytes.
    pub length: usize,
    /// A row for each object, in file order.
    pub rows: Vec<Row>,
    /// Each spelling of a type that its objects have.
    pub types: Vec<Name>,
    /// The first row that could be its zone's terrain.
    pub(crate) first_terrain: Option<usize>,
    pub declarations: Vec<(Span, Declaration)>,
    /// The opening tag of the first `[zoneobjects\]`.
    pub declaration_block: Option<Span>,
    pub zone_number: Option<u32>,
    pub zone_opening: Option<Span>,
    pub zone_closing: Option<Span>,
    /// The end of the last thing that belongs to the zone.
    pub last_token_end: usize,
    pub damage: Vec<Damage>,
    /// The only rows that can have a property twice.
    pub may_repeat: Vec<usize>,
    /// The sum of the comma balances of its rows.
    pub(crate) comma_balance: i64,
}

/// An object that need not be read where its text comes again.
pub(crate) struct ReusableRow<'a> {
    pub(super) text: &'a str,
    pub(super) row: &'a Row,
    pub(super) type_name: &'a Name,
}

impl PageContent {
    /// One of its rows for reuse, if the row says all there is to say about its object. `text` is the page's.
    pub(crate) fn reusable_row<'a>(&'a self, row: usize, text: &'a str) -> Option<ReusableRow<'a>> {
        let row = &self.rows[row];
        if row.has_more || !self.damage.is_empty() || !self.may_repeat.is_empty() {
            return None;
        }
        Some(ReusableRow { text: &text[row.span()], row, type_name: &self.types[row.type_index as usize] })
    }
}
