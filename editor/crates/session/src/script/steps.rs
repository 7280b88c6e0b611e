//! Carries out a script's commands, and keeps what its `undo` and `redo` lines need.

use std::sync::Arc;

use editor_edit::commands::{Command, Context, History, Swap};
use engine_level::Level;
use engine_map::project::EntryEdit;
use engine_map::{EditError, ObjectId};

use super::unwritten_types::UnwrittenTypes;
use super::warning::Warning;

/// Each object that a duplicate was made of, with its copy. A repeat carries on from these.
pub type DuplicatePairs = Vec<(ObjectId, ObjectId)>;

pub struct Steps {
    history: History<Extras>,
    types: UnwrittenTypes,
    pairs: DuplicatePairs,
    /// The most of the steps so far that the rest of the script could undo.
    pub undo_depth: usize,
}

/// What a step changes beside its swap.
#[derive(Clone)]
struct Extras {
    pairs: DuplicatePairs,
    entries: Arc<[EntryEdit]>,
}

impl Context for Extras {
    fn unshared_bytes(&self, _: &Self) -> usize {
        size_of_val(&self.pairs[..]) + size_of_val(&self.entries[..])
    }
}

impl Steps {
    pub fn new(level: &Level) -> Self {
        Self { history: History::default(), types: UnwrittenTypes::new(level), pairs: Vec::new(), undo_depth: 0 }
    }

    pub fn last_duplicate(&self) -> &DuplicatePairs {
        &self.pairs
    }

    /// Plans and applies a command, and gives its warnings.
    pub fn execute(&mut self, level: &mut Level, command: &Command) -> Result<Vec<Warning>, EditError> {
        if UnwrittenTypes::is_needed_for(command) {
            let plan = self.types.plan(command, level)?;
            self.record(level, plan.swap, plan.entries, Vec::new());
            return Ok(plan.warnings.into_iter().map(Warning::other).collect());
        }
        let planned = command.plan(level)?;
        self.record(level, planned.swap, Vec::new(), planned.pairs);
        Ok(planned
            .offers
            .into_iter()
            .map(|offer| offer.warning)
            .map(Warning::other)
            .chain(planned.warnings.into_iter().map(Warning::other))
            .collect())
    }

    /// Makes one step, unless it changes nothing. With no `pairs`, the last ones stay.
    pub fn record(&mut self, level: &mut Level, swap: Swap, entries: Vec<EntryEdit>, pairs: DuplicatePairs) {
        if swap.is_empty() && entries.is_empty() {
            return;
        }
        self.types.apply(level, &entries);
        let before = Extras { pairs: self.pairs.clone(), entries: entries.into() };
        if !pairs.is_empty() {
            self.pairs = pairs;
        }
        let after = Extras { pairs: self.pairs.clone(), entries: before.entries.clone() };
        // The history always keeps its last step. The earlier ones are freed once no line can go back to them.
        self.history.budget = if self.undo_depth <= 1 { 0 } else { usize::MAX };
        let edits_project = swap.edits_project();
        self.history.record(level, String::new(), swap, [before, after]);
        if edits_project {
            self.types.follow_text(level);
        }
    }

    /// Undoes the last step. Gives false if there is none.
    pub fn undo(&mut self, level: &mut Level) -> bool {
        let Some(extras) = self.history.undo(level) else { return false };
        self.types.follow_text(level);
        self.types.revert(level, extras.entries.len());
        self.pairs = extras.pairs;
        true
    }

    /// Redoes the last step that was undone. Gives false if there is none.
    pub fn redo(&mut self, level: &mut Level) -> bool {
        let Some(extras) = self.history.redo(level) else { return false };
        self.types.follow_text(level);
        self.types.apply(level, &extras.entries);
        self.pairs = extras.pairs;
        true
    }

    /// Brings the text of the level's `project.toml` up to date.
    pub fn finish(self, level: &mut Level) -> Result<(), EditError> {
        self.types.write(level)
    }
}
