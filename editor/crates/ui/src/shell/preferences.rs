//! Reading the user's settings and layout when a window opens, and writing them as they change.

use editor_session::settings::{SETTINGS_FILE, Settings, SettingsFolder};

use crate::dock::Layout;
use crate::workbench::Workbench;

const LAYOUT_FILE: &str = "layout.ron";

/// What the settings folder held, with defaults for whatever could not be read.
#[derive(Default)]
pub struct Stored {
    pub settings: Settings,
    pub layout: Layout,
    pub warnings: Vec<String>,
}

/// What is in the settings folder, to know when it needs writing.
pub struct Preferences {
    folder: SettingsFolder,
    settings: Settings,
    /// The layout as text. It is known only after the first frame, which gives the panels their sizes.
    layout: Option<String>,
}

impl Preferences {
    pub fn read(folder: SettingsFolder) -> (Self, Stored) {
        let mut stored = Stored::default();
        match folder.load(SETTINGS_FILE, |text| serde_json::from_str(text)) {
            Ok(settings) => stored.settings = settings.unwrap_or_default(),
            Err(error) => stored.warnings.push(error.to_string()),
        }
        match folder.load(LAYOUT_FILE, Layout::parse) {
            Ok(layout) => stored.layout = layout.unwrap_or_default(),
            Err(error) => stored.warnings.push(error.to_string()),
        }
        (Self { folder, settings: stored.settings.clone(), layout: None }, stored)
    }

    pub fn write_changes(&mut self, workbench: &mut Workbench) {
        file_bookmarks(workbench);
        // Dragging a number changes the settings in every frame, so this waits for the button's release.
        if self.settings != workbench.settings && !workbench.ctx.input(|input| input.pointer.any_down()) {
            workbench.notices.warn_of(self.folder.update_settings(&self.settings, &workbench.settings).err());
            self.settings = workbench.settings.clone();
        }
        // Every change of layout ends with a release of the pointer.
        if self.layout.is_none() || workbench.ctx.input(|input| input.pointer.any_released()) {
            let text = workbench.layout.to_text();
            let before = std::mem::replace(&mut self.layout, text.clone().ok());
            if before.is_some() && before != self.layout {
                workbench.notices.warn_of(self.folder.write(LAYOUT_FILE, text).err());
            }
        }
    }
}

/// Copies the camera's bookmarks into the settings, under the map's path.
fn file_bookmarks(workbench: &mut Workbench) {
    let Some(key) = workbench.bookmarks_key() else { return };
    if workbench.camera.bookmarks.is_empty() {
        workbench.settings.bookmarks.remove(&key);
    } else {
        workbench.settings.bookmarks.insert(key, workbench.camera.bookmarks.clone());
    }
}
