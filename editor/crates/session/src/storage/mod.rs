//! Copies of the user's work that are kept in the editor's data folder, apart from their own files.
//!
//! The **autosave** holds what is unsaved, so that it survives a crash. **Backups** hold what a map's files were before
//! each of its last few saves. Each is a **content store**: blobs named after their hashes, and a JSON index that says
//! how they fit together. So writing one again costs only what has changed.
//!
//! Later releases must read what is stored here, so the names of folders, files and JSON fields never change.

mod autosave;
mod autosave_writer;
mod backups;
mod content_store;
mod error;
mod land_size;
mod note_folder;
mod unsaved_work;
mod view;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use editor_edit::wording::counted;

pub use autosave::AbandonedAutosave;
pub use autosave_writer::AutosaveWriter;
pub use backups::{EarlierSave, EarlierSaves};
pub use error::StorageError;
pub(crate) use land_size::is_held_whole;
pub(crate) use note_folder::{NoteFolder, StoredNote};
pub use unsaved_work::UnsavedWork;
pub(crate) use unsaved_work::{OpenMerge, Origin, OverwrittenEdits};
pub(crate) use view::{StoredMarks, StoredView, Viewpoint};

/// The editor's data folder for this user, if the system has one.
pub fn user_data_folder() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "map-editor").map(|folders| folders.data_local_dir().to_owned())
}

/// Says how long ago a time was, such as "5 minutes ago".
pub fn ago(time: SystemTime) -> String {
    let seconds = time.elapsed().unwrap_or(Duration::ZERO).as_secs() as usize;
    for (length, unit) in [(86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")] {
        if seconds >= length {
            return format!("{} ago", counted(seconds / length, unit));
        }
    }
    "just now".to_owned()
}
