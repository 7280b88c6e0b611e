//! Map text that has been typed and not yet applied, in a form that outlasts other edits and a crash.

use engine_level::prelude::*;
use engine_map::syntax::splice::Splice;
use engine_map::{EditError, Map, ZoneId};
use serde::{Deserialize, Serialize};

use crate::commands::{Command, retyped};

/// Text that has been typed over some lines of a map, and is not in the map yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypedText {
    /// The zone's place in the file when typing began, or `None` for the text above the first.
    pub zone: Option<usize>,
    /// Where `original` then started in the text of that zone.
    pub offset: usize,
    pub original: String,
    /// With LF for every line break.
    pub typed: String,
}

impl TypedText {
    /// The edit that it stands for. It follows the original lines if other edits have moved them.
    pub fn command(&self, map: &Map) -> Result<Command, EditError> {
        let (zone, offset) = self.place_in(map).ok_or_else(|| {
            EditError::new("the map has changed under it. Copy what you need of it, and press Revert")
        })?;
        let shifted = |it: Splice| Splice { span: it.span.start + offset..it.span.end + offset, ..it };
        Ok(Command::Text(zone, retyped(&self.original, &self.typed, |_| None).into_iter().map(shifted).collect()))
    }

    fn place_in(&self, map: &Map) -> Option<(Option<ZoneId>, usize)> {
        let text_of = |zone| map.pages_of(zone).iter().map(|page| page.text()).collect::<String>();
        let own_zone = self.zone.map_or(Some(None), |index| Some(Some(map.zones().get(index)?.id())));
        if let Some(zone) = own_zone
            && text_of(zone).get(self.offset..).is_some_and(|rest| rest.starts_with(&self.original))
        {
            return Some((zone, self.offset));
        }
        let zones = [None].into_iter().chain(map.zones().iter().map(|zone| Some(zone.id())));
        let places_in =
            |zone| text_of(zone).match_indices(&self.original).take(2).map(|(at, _)| (zone, at)).collect::<Vec<_>>();
        let mut places = zones.flat_map(places_in);
        places.next().filter(|_| places.next().is_none())
    }
}
