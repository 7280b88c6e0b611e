//! Edits the types of a level without writing `project.toml` each time.
//!
//! Writing the file and reading it back costs as much as the whole list of types, which a script of many type edits
//! cannot afford for each line. So the edits change the level's list in place, and its `source` lags behind until
//! [`UnwrittenTypes::write`] puts them all into the text at once.

use std::sync::Arc;

use editor_edit::commands::{Command, Swap, TypeEdit, Warning};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::EditError;
use engine_map::project::{EntryEdit, Project};

pub struct UnwrittenTypes {
    /// The project as its text has it, without the edits.
    written: Arc<Project>,
    edits: Vec<EntryEdit>,
    /// Whether the text is known to be sound enough to edit.
    is_editable: bool,
}

/// A command that is sure to apply. Its swap leaves `project.toml` alone.
pub struct SplitPlan {
    pub swap: Swap,
    pub entries: Vec<EntryEdit>,
    pub warnings: Vec<Warning>,
}

impl UnwrittenTypes {
    pub fn new(level: &Level) -> Self {
        Self { written: level.project.clone(), edits: Vec::new(), is_editable: false }
    }

    /// Whether a command must be planned here, since [`Command::plan`] would edit the text that lags behind.
    pub fn is_needed_for(command: &Command) -> bool {
        match command {
            Command::Batch(_, commands) => commands.iter().any(Self::is_needed_for),
            other => matches!(other, Command::Types(_)),
        }
    }

    pub fn plan(&mut self, command: &Command, level: &Level) -> Result<SplitPlan, EditError> {
        match command {
            Command::Types(edit) => {
                let mut draft = level.draft();
                let entries = edit.plan_entries(&mut draft, level)?;
                if !entries.is_empty() && !self.is_editable {
                    TypeEdit::write_entries(&self.written, &entries)?;
                    self.is_editable = true;
                }
                let (patch, warnings) = draft.finish_with_typed_warnings()?;
                let warnings = warnings.into_iter().map(Warning::new).collect();
                Ok(SplitPlan { swap: Swap::new(level, patch, None, Vec::new()), entries, warnings })
            }
            Command::Batch(_, commands) => {
                let mut edited = level.clone();
                let mut entries = Vec::new();
                let mut warnings = Vec::new();
                for command in commands {
                    let mut plan = self.plan(command, &edited)?;
                    plan.swap.apply(&mut edited);
                    for entry in &plan.entries {
                        entry.apply(Arc::make_mut(&mut edited.project));
                    }
                    entries.extend(plan.entries);
                    warnings.extend(plan.warnings);
                }
                Ok(SplitPlan { swap: Swap::between(level, &edited), entries, warnings })
            }
            other => {
                let planned = other.plan(level)?;
                Ok(SplitPlan { swap: planned.swap, entries: Vec::new(), warnings: planned.warnings })
            }
        }
    }

    /// Makes edits in the level's list of types, and remembers them for the text.
    pub fn apply(&mut self, level: &mut Level, entries: &[EntryEdit]) {
        for entry in entries {
            let file = level.project_file();
            let project = Arc::make_mut(&mut level.project);
            project.file = Some(file);
            entry.apply(project);
            self.edits.push(entry.clone());
        }
    }

    /// Makes the edits again, if a step has changed the text in another way, as one of a layer does.
    pub fn follow_text(&mut self, level: &mut Level) {
        if level.project.source != self.written.source {
            self.written = level.project.clone();
            let edits = std::mem::take(&mut self.edits);
            self.apply(level, &edits);
        }
    }

    /// Takes back the last so many edits.
    pub fn revert(&mut self, level: &mut Level, count: usize) {
        for entry in self.edits.drain(self.edits.len().saturating_sub(count)..).rev() {
            entry.revert(Arc::make_mut(&mut level.project));
        }
    }

    /// Gives the level the project that its edited text reads as.
    pub fn write(self, level: &mut Level) -> Result<(), EditError> {
        level.project = match TypeEdit::write_entries(&self.written, &self.edits)? {
            Some(bytes) => Arc::new(Project::from_bytes(level.project_file(), bytes)),
            None => self.written,
        };
        Ok(())
    }
}
