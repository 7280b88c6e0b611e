//! What a merge has to say on standard error.

use editor_app::program::say;
use editor_edit::wording::counted;
use editor_versioning::compare::{Conflict, Merged};

use super::inputs::Inputs;

pub struct Report {
    pub conflicts: Vec<Conflict>,
    pub notes: Vec<String>,
    /// The paths of the images that the merged map needs, and that merging file by file does not give.
    pub unwritten_images: Vec<String>,
}

impl Report {
    pub fn of<T>(Merged { conflicts, notes, .. }: Merged<T>) -> Self {
        Self { conflicts, notes, unwritten_images: Vec::new() }
    }

    pub fn is_clean(&self) -> bool {
        self.conflicts.is_empty() && self.unwritten_images.is_empty()
    }

    pub fn print(&self, inputs: &Inputs<'_>) {
        let name = inputs.name.display();
        for note in &self.notes {
            say(format_args!("{name}: note: {note}"));
        }
        for conflict in &self.conflicts {
            say(format_args!("{name}: conflict: {conflict}"));
        }
        for image in &self.unwritten_images {
            say(format_args!("{name}: conflict: the merged map needs pixels in {image} that neither side has there"));
        }
        let kept_ours = self.conflicts.iter().filter(|conflict| !conflict.keeps_both()).count();
        if kept_ours > 0 {
            say(format_args!("{name}: ours was kept in {}", counted(kept_ours, "conflict")));
        }
        if inputs.is_driver && !self.is_clean() {
            say(format_args!(
                "{name}: to finish the merge, open the map in the editor or run `map-tool resolve` on it"
            ));
        }
    }
}
