//! What the editor is started with.

use std::path::PathBuf;

use editor_app::manual::Manual;
use editor_session::settings::SettingsFolder;

#[derive(Clone)]
pub struct Launch {
    /// The map to open. With none, the editor shows the sample world.
    pub map: Option<PathBuf>,
    /// The folder that the map's paths start at, if it should not be found by the usual rule.
    pub root: Option<PathBuf>,
    pub settings: SettingsFolder,
    /// Where unsaved work and earlier saves are kept, if anywhere.
    pub data_folder: Option<PathBuf>,
    pub manual: Manual,
}
