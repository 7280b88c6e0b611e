//! Words what the session reports about jobs, files and the autosave.

use editor_session::Event;
use engine_base::lfs;

use super::closing::cancel_closing;
use super::opening::fall_back_on_sample;
use crate::workbench::Workbench;

pub fn report(workbench: &mut Workbench, event: &Event) {
    let map = workbench.document().file_name();
    let notices = &mut workbench.notices;
    match event {
        Event::JobCancelled(title) => {
            fall_back_on_sample(workbench);
            workbench.notices.info(format!("{title} was cancelled"));
        }
        Event::SaveCancelled => {
            notices.warn("The save was cancelled, and the files are as they were");
            cancel_closing(workbench);
        }
        Event::JobFailed(error) => workbench.alert("That was not done", error),
        Event::AssetReloaded(file) => {
            notices.info(format!("Reloaded {}", file.file_name().unwrap_or_default().display()))
        }
        Event::AssetNotReloaded(error) => notices.warn(format!("Not reloaded: {error}")),
        Event::ProjectReloaded(None) => notices.info("Reloaded project.toml"),
        Event::ProjectReloaded(Some(mistake)) => {
            notices.warn(format!("project.toml, line {}: {}", mistake.line, mistake.message));
        }
        Event::ExternalChangeRefused(error) => {
            notices.warn(format!("{map} has changed on disk, but was not taken in: {error:#}"));
        }
        Event::ScanCancelled => notices.info("Any change on disk will be looked for again before a save"),
        Event::MapLost => notices.warn(format!("{map} is gone from its folder. Saving puts it back")),
        Event::ImageLost { path, is_lfs_pointer: true } => {
            notices.warn(format!("{path} cannot be read: {}", lfs::NOT_FETCHED))
        }
        Event::ImageLost { path, is_lfs_pointer: false } => {
            notices.warn(format!("{path} is gone or cannot be read. Saving puts it back"));
        }
        Event::AutosaveFailed(cause) => {
            notices.error(format!("Unsaved work would not survive a crash, so save often: {cause}"));
        }
        Event::Warning(warning) => notices.warn(warning),
        // Other features tell of these.
        Event::DocumentReplaced | Event::FirstCheckEnded | Event::ExternalChange(_) => {}
    }
}
