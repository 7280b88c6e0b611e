//! Adds the objects of a fragment of map text.

use engine_map::{EditError, Zone, ZoneId};

use super::copies::{PlacedCopy, Source, add_copies};
use super::targets::FEW_OBJECTS;
use crate::commands::edit::{Edit, Planner};
use crate::commands::fragment::{Fragment, Landing, TextDamage};
use crate::commands::refusal::existing_zone;
use crate::wording::counted;

/// Pastes the clipboard, or places a prefab.
pub struct Paste<'a> {
    pub fragment: &'a Fragment,
    /// The zone that the landing counts from.
    pub zone: ZoneId,
    /// With no landing, the objects go where they were in the world.
    pub landing: Option<Landing>,
}

#[derive(Debug, thiserror::Error)]
#[error("some text was left out, from {0}")]
struct TextLeftOut(TextDamage);

impl Edit for Paste<'_> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let zone: &Zone = existing_zone(&level.map, self.zone)?;
        let fragment = self.fragment.with_current_names(&level.project)?;
        let transforms = fragment.layout(&planner.survey, zone, self.landing)?;
        let placed = fragment.outermost().into_iter().zip(transforms);
        let copies: Vec<_> = placed.map(|(source, transform)| PlacedCopy { source, zone, transform }).collect();
        let source =
            Source { map: fragment.map(), model_of: &|object| fragment.model_of(level, object), keeps_parents: false };
        planner.outcome.added = add_copies(planner, &source, &copies, copies.len())?;
        if let Some(damage) = fragment.first_left_out() {
            planner.warn(TextLeftOut(damage.clone()));
        }
        Ok(format!("Paste {}", counted(planner.outcome.added.len(), "object")))
    }

    fn is_slight(&self) -> bool {
        self.fragment.objects().len() <= FEW_OBJECTS
    }

    fn places_objects(&self) -> bool {
        true
    }

    fn activity(&self) -> String {
        "Pasting".to_owned()
    }
}
