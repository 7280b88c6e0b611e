//! Applying a command to a document: as a step of its history, or as a preview.

use std::mem::take;
use std::sync::Arc;

use editor_edit::commands::land::{Precision, Progress};
use editor_edit::commands::{Command, Displaced, FEW_OBJECTS, Offer, Planned, Warning};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Placed;
use engine_map::{EditError, ObjectId};
use glam::DAffine3;

use super::{Document, Selection, StepContext};

/// What the user should be told about an edit.
pub struct EditWarnings {
    pub warnings: Vec<Warning>,
    pub displaced: Vec<Displaced>,
    pub offers: Vec<Offer>,
}

/// The level as it would be if the gesture in progress ended now.
pub(super) struct Preview {
    pub level: Level,
    pub selection: Selection,
    /// How far a stroke has been planned, so that the next frame can carry on from there.
    progress: Option<Progress>,
    /// The count of replaced terrain images when that was planned.
    terrain_changes: u64,
}

impl Document {
    /// Makes an edit as one step of the history. What it adds becomes the selection.
    pub fn execute(&mut self, command: &Command) -> Result<EditWarnings, EditError> {
        let progress = self.take_progress();
        self.preview = None;
        match self.plan_exactly(command, progress) {
            Ok(planned) => Ok(self.commit(command, planned)),
            Err(refusal) => {
                // The scene still shows the preview.
                self.derive_scene();
                Err(refusal)
            }
        }
    }

    /// What the preview has planned, unless somebody else's images have come in since. Work that started from the old
    /// pixels would undo theirs.
    fn take_progress(&mut self) -> Option<Progress> {
        let terrain_changes = self.level.assets.terrain_changes();
        self.preview.as_mut().filter(|preview| preview.terrain_changes == terrain_changes)?.progress.take()
    }

    fn plan_exactly(&self, command: &Command, mut progress: Option<Progress>) -> Result<Planned, EditError> {
        self.refuse_locked(command)?;
        loop {
            let terrain_changes = self.level.assets.terrain_changes();
            let planned = self.directed(command).plan_further(&self.level, &mut progress, Precision::Exact)?;
            if self.level.assets.terrain_changes() == terrain_changes {
                return Ok(planned);
            }
            progress = None;
        }
    }

    /// Applies a command that has been planned, as one step of the history.
    pub(super) fn commit(&mut self, command: &Command, mut planned: Planned) -> EditWarnings {
        let warnings = EditWarnings {
            warnings: take(&mut planned.warnings),
            displaced: take(&mut planned.displaced),
            offers: take(&mut planned.offers),
        };
        let added = take(&mut planned.added);

        let mut after: StepContext = self.context.clone();
        if planned.new_zone.is_some() {
            after.current_zone = planned.new_zone;
            after.selection = Selection::default();
        }
        if !planned.pairs.is_empty() {
            after.duplicates = Arc::new(take(&mut planned.pairs));
            after.selection = Arc::new(after.duplicates.iter().map(|(_, copy)| *copy).collect());
        } else if !added.is_empty() || matches!(command, Command::Remove(_)) {
            after.selection = Arc::new(added.iter().copied().collect());
        }

        let context = self.history.apply(&mut self.level, planned, [self.context.clone(), after]);
        self.reveal(if let Command::Replace { targets, .. } = command { targets } else { &added });
        self.after_step(context);
        warnings
    }

    /// Shows what a command would do, without doing it. Of very many objects, only the outline or a sample moves.
    pub fn preview(&mut self, command: &Command) -> Result<(), EditError> {
        if command.is_slight() {
            return self.preview_in_full(command);
        }
        if let Command::Arrange(targets, motion) | Command::Duplicate(targets, motion) = command {
            let Some(matrix) = motion.as_one_piece() else {
                return self.preview(&Command::Arrange(sample(targets), *motion));
            };
            self.preview_outline(matrix);
            Ok(())
        } else if let Command::Set(changes) = command {
            self.preview(&Command::Set(sample(changes)))
        } else {
            self.preview_in_full(command)
        }
    }

    /// Moves the outline of the selection, and leaves the objects where they are.
    fn preview_outline(&mut self, matrix: DAffine3) {
        let moved = |placed: &Placed| Placed { matrix: matrix * placed.matrix, ..placed.clone() };
        self.dragged_placed = Some(self.selected_placed.iter().map(moved).collect());
        self.version += 1;
    }

    fn preview_in_full(&mut self, command: &Command) -> Result<(), EditError> {
        self.refuse_locked(command)?;
        let terrain_changes = self.level.assets.terrain_changes();
        let mut progress = self.take_progress();
        let mut planned = self.directed(command).plan_further(&self.level, &mut progress, Precision::Preview)?;
        let mut level = self.level.clone();
        planned.swap.apply(&mut level);
        let selection = if planned.added.is_empty() {
            self.context.selection.clone()
        } else {
            Arc::new(planned.added.into_iter().collect())
        };
        self.preview = Some(Preview { level, selection, progress, terrain_changes });
        self.derive_scene();
        Ok(())
    }

    /// Whether an object is selected, or would be if the gesture in progress ended now.
    pub fn is_shown_selected(&self, id: ObjectId) -> bool {
        self.preview.as_ref().map_or(&self.context.selection, |preview| &preview.selection).contains(&id)
    }

    pub fn cancel_preview(&mut self) {
        if self.preview.take().is_some() || self.dragged_placed.is_some() {
            self.derive_scene();
        }
    }
}

/// Evenly spaced items, few enough to preview.
fn sample<T: Clone>(all: &[T]) -> Vec<T> {
    all.iter().step_by(all.len().div_ceil(FEW_OBJECTS)).cloned().collect()
}
