//! Map text that has been typed and not yet applied, in a form that outlasts other edits and a crash.

use engine_level::prelude::*;
use engine_map::{EditError, Map, ZoneId};
use serde::{Deserialize, Serialize};

use crate::commands::Command;
use crate::commands::text_diff::{retyped, shifted};

/// Text that has been typed over some lines of a map, and is not in the map yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypedText {
    /// The zone's place in the file when typing began, or `None` for the text above the first.
    pub zone: Option<usize>,
    /// Where `original` then started in the text of that zone.
    pub offset: usize,
    /// The lines that were typed over.
    pub original: String,
    /// What they read now, with LF for every line break.
    pub typed: String,
}

impl TypedText {
    /// The edit that it stands for. It follows the original lines if other edits have moved them.
    pub fn command(&self, map: &Map) -> Result<Command, EditError> {
        let (zone, offset) = self.place_in(map).ok_or_else(|| {
            EditError::new("the map has changed under it. Copy what you need of it, and press Revert")
        })?;
        let splices = retyped(&self.original, &self.typed, |_| None);
        Ok(Command::Text(zone, splices.into_iter().map(|splice| shifted(splice, offset)).collect()))
    }

    /// The zone and the offset of the original lines: where they were, or else the only place that has them.
    fn place_in(&self, map: &Map) -> Option<(Option<ZoneId>, usize)> {
        let text_of = |zone| map.pages_of(zone).iter().map(|page| page.text()).collect::<String>();
        // These are the text above the first zone, and then each zone.
        let mut parts = vec![None];
        parts.extend(map.zones().iter().map(|zone| Some(zone.id())));
        let own_index = self.zone.map_or(0, |index| index.saturating_add(1));
        if let Some(&zone) = parts.get(own_index)
            && text_of(zone).get(self.offset..).is_some_and(|rest| rest.starts_with(&self.original))
        {
            return Some((zone, self.offset));
        }
        let mut found = None;
        for zone in parts {
            for (offset, _) in text_of(zone).match_indices(&self.original) {
                if found.is_some() {
                    return None;
                }
                found = Some((zone, offset));
            }
        }
        found
    }
}
