//! Edits a map as text.

use engine_level::prelude::*;
use engine_map::syntax::splice::Splice;
use engine_map::{EditError, ZoneId};

use super::edit::{Edit, Planner};

/// Splices text into the map verbatim, without enforcing any of the format's rules.
pub struct SpliceText<'a> {
    /// The zone whose text is spliced, or `None` for the text above the first.
    pub zone: Option<ZoneId>,
    pub splices: &'a [Splice],
}

impl Edit for SpliceText<'_> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        planner.draft.splice_text(self.zone, self.splices)?;
        Ok("Edit the text".to_owned())
    }

    fn counts_on_text(&self) -> bool {
        true
    }
}
