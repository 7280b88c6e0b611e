//! What the editor remembers from one run to the next.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use engine_render::Quality;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tools::{CameraPose, ToolOptions};

pub const SETTINGS_FILE: &str = "settings.json";
const MOST_RECENT_FILES: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Theme {
    #[default]
    Dark,
    Light,
    System,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub name: String,
    pub pose: CameraPose,
}

/// As the editor was last closed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowShape {
    pub size: [f32; 2],
    pub maximized: bool,
}

impl Default for WindowShape {
    fn default() -> Self {
        Self { size: [1440.0, 900.0], maximized: false }
    }
}

/// Unknown keys are ignored and absent ones take their defaults, so any version reads any other's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// `None` suits the graphics driver.
    pub quality: Option<Quality>,
    pub grid: bool,
    pub zone_borders: bool,
    pub animations: bool,
    pub limits_overlay: bool,
    pub reach_overlay: bool,
    /// Choose files inside the editor, not with the system's dialog.
    pub own_file_chooser: bool,
    /// The hint of the controls, until it is dismissed.
    pub first_steps: bool,
    pub window: WindowShape,
    pub theme: Theme,
    pub interface_scale: f32,
    /// Past this, the oldest steps of the history are forgotten.
    pub undo_memory_mib: usize,
    pub tools: ToolOptions,
    /// The shortcuts of each action that does not have its usual ones.
    pub keys: BTreeMap<String, Vec<String>>,
    /// By project root, the game's command that the user has agreed to run.
    pub trusted_commands: BTreeMap<String, Vec<String>>,
    /// By the map's path.
    pub bookmarks: BTreeMap<String, Vec<Bookmark>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            quality: None,
            grid: false,
            zone_borders: true,
            animations: true,
            limits_overlay: false,
            reach_overlay: false,
            own_file_chooser: false,
            first_steps: true,
            window: WindowShape::default(),
            theme: Theme::default(),
            interface_scale: 1.0,
            undo_memory_mib: 512,
            tools: ToolOptions::default(),
            keys: BTreeMap::new(),
            trusted_commands: BTreeMap::new(),
            bookmarks: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub fn remember_file(&mut self, path: &Path) {
        // The settings file cannot hold a path that is not Unicode.
        if path.to_str().is_some() {
            self.recent.retain(|known| known != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MOST_RECENT_FILES);
        }
    }
}

/// Where the settings are kept. With no folder, nothing is remembered.
#[derive(Clone)]
pub struct SettingsFolder(pub Option<PathBuf>);

impl SettingsFolder {
    pub fn of_user() -> Self {
        Self(directories::ProjectDirs::from("", "", "map-editor").map(|folders| folders.config_dir().to_owned()))
    }

    /// For before there is a window. Any trouble is reported once there is one, when the settings are read again.
    pub fn window_shape(&self) -> WindowShape {
        let text = self.text_of(SETTINGS_FILE).ok().flatten().unwrap_or_default().1;
        serde_json::from_str::<Settings>(&text).unwrap_or_default().window
    }

    fn text_of(&self, name: &str) -> Result<Option<(PathBuf, String)>, String> {
        let Some(path) = self.0.as_ref().map(|folder| folder.join(name)) else { return Ok(None) };
        match fs::read(&path) {
            Ok(bytes) => Ok(Some((path, engine_base::encoding::Codec::decode(bytes, None).1))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(format!("cannot read {}: {error}", path.display())),
        }
    }

    /// `Ok(None)` if there is no such file yet. One that does not parse is set aside.
    pub fn read<T>(&self, name: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
        let Some((path, text)) = self.text_of(name)? else { return Ok(None) };
        parse(&text).map(Some).map_err(|cause| {
            let endings = std::iter::once("damaged".to_owned()).chain((2..).map(|number| format!("damaged-{number}")));
            let aside = endings.map(|it| path.with_added_extension(it)).find(|it| !it.exists()).unwrap_or_default();
            match fs::rename(&path, &aside) {
                Ok(()) => format!("{name} was damaged ({cause}), and is set aside as {}", aside.display()),
                Err(error) => format!("{} is damaged ({cause}), and cannot be set aside: {error}", path.display()),
            }
        })
    }

    /// Writes what has changed from `old` to `new`. The rest stays as the file has it, since another editor that is
    /// running may have changed that.
    pub fn update_settings(&self, old: &Settings, new: &Settings) -> Result<(), String> {
        let parse = |text: &str| serde_json::from_str::<Value>(text).map_err(|error| error.to_string());
        let stored = self.read(SETTINGS_FILE, parse);
        let text = || {
            let (old, new) = (serde_json::to_value(old)?, serde_json::to_value(new)?);
            let mut stored = stored.clone().ok().flatten().unwrap_or_else(|| old.clone());
            carry_changes(&old, &new, &mut stored);
            serde_json::to_string_pretty(&stored)
        };
        self.write(SETTINGS_FILE, text()).and(stored.map(drop))
    }

    pub fn write(&self, name: &str, text: Result<String, impl std::fmt::Display>) -> Result<(), String> {
        let Some(folder) = &self.0 else { return Ok(()) };
        let failed = |cause: &dyn std::fmt::Display| format!("cannot save {}: {cause}", folder.join(name).display());
        let text = text.map_err(|error| failed(&error))?;
        engine_level::store::put_file(&folder.join(name), text.as_bytes()).map_err(|error| failed(&error))
    }
}

/// Makes in `stored` the changes that lead from `old` to `new`, key by key.
fn carry_changes(old: &Value, new: &Value, stored: &mut Value) {
    match (old, new, stored) {
        (Value::Object(old), Value::Object(new), Value::Object(stored)) => {
            stored.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
            for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
                let was = old.get(key).unwrap_or(&Value::Null);
                carry_changes(was, value, stored.entry(key).or_insert_with(|| was.clone()));
            }
        }
        (_, _, stored) => stored.clone_from(new),
    }
}

#[cfg(test)]
mod tests {
    use super::{SETTINGS_FILE, Settings, SettingsFolder};

    #[test]
    fn two_editors_keep_each_other_s_changes() {
        let folder = tempfile::tempdir().unwrap();
        let (settings, mut start) = (SettingsFolder(Some(folder.path().to_owned())), Settings::default());
        start.keys.insert("Undo".to_owned(), vec!["U".to_owned()]);
        let (mut first, mut second) = (start.clone(), start.clone());
        first.bookmarks.insert("cave.map".to_owned(), Vec::new());
        first.keys.clear();
        second.bookmarks.insert("town.map".to_owned(), Vec::new());
        second.grid = true;
        settings.update_settings(&start, &first).unwrap();
        settings.update_settings(&start, &second).unwrap();
        let text = std::fs::read_to_string(folder.path().join(SETTINGS_FILE)).unwrap();
        let stored: Settings = serde_json::from_str(&text).unwrap();
        assert_eq!(stored.bookmarks.keys().collect::<Vec<_>>(), ["cave.map", "town.map"]);
        assert!(stored.grid && stored.keys.is_empty());
    }
}
