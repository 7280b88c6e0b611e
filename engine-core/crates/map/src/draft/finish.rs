//! The last checks and repairs that turn a draft into a patch.

use easy_ext::ext;

use super::error::{EditError, Refusal};
use super::state::Draft;
use super::warning::DraftWarning;
use crate::object::ObjectExt;
use crate::patch::{Patch, PatchExt};
use crate::syntax::damage::Fault;
use crate::zone::{Zone, ZoneTitle};

impl Draft<'_> {
    /// Declares the models that the edits need, and keeps each zone in its location. Gives the patch, and warnings in
    /// words for a designer.
    pub fn finish(self) -> Result<(Patch, Vec<String>), EditError> {
        let (patch, warnings) = self.finish_with_typed_warnings()?;
        Ok((patch, warnings.iter().map(DraftWarning::to_string).collect()))
    }

    fn refuse_new_terrain_damage(&self) -> Result<(), EditError> {
        for (old, new) in self.changed_zones() {
            if let Some(old_terrain) = old.terrain()
                && new.terrain().is_none_or(|terrain| terrain.id != old_terrain.id)
            {
                return Err(EditError(Refusal::TerrainLost(ZoneTitle::of(old))));
            }
            // Damage counts as old if a designer would be told the same of it, although its text may have moved.
            let known: Vec<_> = terrain_damage(old).into_iter().map(|(fault, text)| fault.message(text)).collect();
            for (fault, text) in terrain_damage(new) {
                if !known.contains(&fault.message(text)) {
                    return Err(EditError(Refusal::NewTerrainDamage { fault, text: text.to_owned() }));
                }
            }
        }
        Ok(())
    }
}

/// Finishing a draft for a caller that must tell its warnings apart.
#[ext(DraftFinishExt)]
pub impl Draft<'_> {
    /// Does what [`Draft::finish`] does, and leaves the warnings as values.
    fn finish_with_typed_warnings(mut self) -> Result<(Patch, Vec<DraftWarning>), EditError> {
        if !self.is_verbatim {
            self.refuse_new_terrain_damage()?;
            self.keep_uniqueness_rule()?;
        }
        Ok((Patch::between(self.base, &self.map), self.warnings))
    }
}

/// Each fault in the properties of a zone's terrain, with its text.
fn terrain_damage(zone: &Zone) -> Vec<(Fault, &str)> {
    let (Some(terrain), Some(object)) = (zone.terrain(), zone.terrain_object()) else { return Vec::new() };
    let text = object.page().text();
    terrain.damage.iter().map(|damage| (damage.fault, &text[damage.span.clone()])).collect()
}
