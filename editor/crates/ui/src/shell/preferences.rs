//! Reading the user's settings and layouts when a window opens, and writing them as they change.

use std::collections::BTreeMap;

use editor_session::settings::{SETTINGS_FILE, Settings, SettingsFolder};
use editor_session::workspace::Workspace;

use crate::dock::Layout;
use crate::workbench::Workbench;

/// What the settings folder held, with defaults for whatever could not be read.
#[derive(Default)]
pub struct Stored {
    pub settings: Settings,
    pub layouts: BTreeMap<Workspace, Layout>,
    pub warnings: Vec<String>,
}

/// What is in the settings folder, to know when it needs writing.
pub struct Preferences {
    folder: SettingsFolder,
    settings: Settings,
    /// Each layout as text. It is known only after a frame in its workspace, which gives the panels their sizes.
    layouts: BTreeMap<Workspace, Option<String>>,
}

impl Preferences {
    pub fn read(folder: SettingsFolder) -> (Self, Stored) {
        let mut stored = Stored::default();
        match folder.load(SETTINGS_FILE, |text| serde_json::from_str(text)) {
            Ok(settings) => stored.settings = settings.unwrap_or_default(),
            Err(error) => stored.warnings.push(error.to_string()),
        }
        for workspace in Workspace::ALL {
            match folder.load(layout_file(workspace), Layout::parse) {
                Ok(layout) => stored.layouts.extend(layout.map(|layout| (workspace, layout))),
                Err(error) => stored.warnings.push(error.to_string()),
            }
        }
        (Self { folder, settings: stored.settings.clone(), layouts: BTreeMap::new() }, stored)
    }

    /// Call it after each frame.
    pub fn write_changes(&mut self, workbench: &mut Workbench) {
        let workspace = workbench.settings.workspace;
        let has_switched = workspace != self.settings.workspace;
        if !has_switched {
            self.layouts.entry(workspace).or_insert_with(|| workbench.layout.to_text().ok());
        }
        // Dragging a number changes the settings in every frame, so this waits for the button's release.
        if !workbench.ctx.input(|input| input.pointer.any_down()) {
            self.write_settings(workbench);
        }
        // Dragging a tab or a splitter ends with a release of the pointer.
        if has_switched || workbench.ctx.input(|input| input.pointer.any_released()) {
            self.write_layouts(workbench);
        }
    }

    /// Call it when the window closes.
    pub fn write_all_changes(&mut self, workbench: &mut Workbench) {
        self.write_settings(workbench);
        self.write_layouts(workbench);
    }

    fn write_settings(&mut self, workbench: &mut Workbench) {
        file_bookmarks(workbench);
        if self.settings != workbench.settings {
            workbench.notices.warn_of(self.folder.update_settings(&self.settings, &workbench.settings).err());
            self.settings = workbench.settings.clone();
        }
    }

    fn write_layouts(&mut self, workbench: &mut Workbench) {
        for (workspace, known) in &mut self.layouts {
            let text = workbench.other_layouts.get(workspace).unwrap_or(&workbench.layout).to_text();
            if text.as_ref().ok() != known.as_ref() {
                *known = text.clone().ok();
                workbench.notices.warn_of(self.folder.write(layout_file(*workspace), text).err());
            }
        }
    }
}

fn layout_file(workspace: Workspace) -> &'static str {
    match workspace {
        Workspace::Land => "layout-land.ron",
        Workspace::Build => "layout.ron",
        Workspace::Light => "layout-light.ron",
        Workspace::Gameplay => "layout-gameplay.ron",
        Workspace::Review => "layout-review.ron",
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
