//! Copies of the designer's work that are kept apart from their files: what is unsaved, and earlier saves.

mod earlier;
mod recorder;
mod unsaved;
mod vault;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use editor_edit::wording::counted;

pub use earlier::{EarlierSave, EarlierSaves};
pub use recorder::Recorder;
pub use unsaved::{Abandoned, GivenUp, OpenMerge, Origin, Work};

pub fn users_folder() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "map-editor").map(|folders| folders.data_local_dir().to_owned())
}

/// Such as "5 minutes ago".
pub fn ago(time: SystemTime) -> String {
    let seconds = time.elapsed().unwrap_or(Duration::ZERO).as_secs() as usize;
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")];
    let unit = units.into_iter().find(|(length, _)| seconds >= *length);
    unit.map_or("just now".to_owned(), |(length, name)| format!("{} ago", counted(seconds / length, name)))
}
