//! Pointing at a piece of a map's text.

use engine_base::lines::Span;

use crate::ids::ZoneId;

/// Some text of one state of a map. Edits to other zones leave it valid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextSpan {
    /// `None` above the first zone.
    pub zone: Option<ZoneId>,
    /// The index of its page among those of the zone.
    pub page: usize,
    /// It counts from the start of the page.
    pub bytes: Span,
}
