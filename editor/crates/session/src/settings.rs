//! What the editor remembers from one run to the next.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use engine_base::held_file;
use engine_level::store;
use engine_render::{Quality, ViewMode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tools::{CameraPose, ToolOptions};
use crate::workspace::{ViewSwitches, Workspace};

pub const SETTINGS_FILE: &str = "settings.json";
const MOST_RECENT_FILES: usize = 10;
const MOST_RECENT_TYPES: usize = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Theme {
    #[default]
    Dark,
    Light,
    System,
}

/// A place of the camera that the user has named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub name: String,
    pub pose: CameraPose,
}

/// The types and prefabs of one project that the user keeps at hand, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PaletteMarks {
    pub favourites: Vec<String>,
    /// What was picked last, newest first.
    pub recent: Vec<String>,
}

impl PaletteMarks {
    pub fn remember(&mut self, name: &str) {
        self.recent.retain(|known| known != name);
        self.recent.insert(0, name.to_owned());
        self.recent.truncate(MOST_RECENT_TYPES);
    }
}

/// The window as it was when the editor was last closed.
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

/// What the designer chose when they last hosted a play-test. `None` stands for the usual choice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HostingChoices {
    pub address: Option<IpAddr>,
    pub port: Option<u16>,
    pub name: Option<String>,
}

/// What `settings.json` holds.
///
/// Unknown keys are ignored and absent ones take their defaults, so any version reads any other's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The maps that were opened or saved last, newest first.
    pub recent: Vec<PathBuf>,
    /// With `None`, the quality is chosen to suit the graphics driver.
    pub quality: Option<Quality>,
    /// Whether the viewport is lit by a clear day, whatever the location's environment.
    pub neutral_light: bool,
    /// It is not kept, since a wireframe would be a puzzling sight to start with.
    #[serde(skip)]
    pub view_mode: ViewMode,
    pub grid: bool,
    pub zone_borders: bool,
    pub animations: bool,
    pub limits_overlay: bool,
    pub reach_overlay: bool,
    pub shows_contours: bool,
    /// The height from one contour line to the next.
    pub contour_step: f32,
    pub shows_slopes: bool,
    pub shows_cover: bool,
    /// Whether files are chosen inside the editor, and not with the system's dialog.
    pub own_file_chooser: bool,
    /// Whether the hint about the controls shows, as it does until it is dismissed.
    pub first_steps: bool,
    pub window: WindowShape,
    pub theme: Theme,
    pub interface_scale: f32,
    /// Past this much memory, the oldest steps of the history are forgotten.
    pub undo_memory_mib: usize,
    pub tools: ToolOptions,
    /// The shortcuts of each action that does not have its usual ones.
    pub keys: BTreeMap<String, Vec<String>>,
    /// By project root, the game's command that the user has agreed to run.
    pub trusted_commands: BTreeMap<String, Vec<String>>,
    /// The bookmarks of each map, by its path.
    pub bookmarks: BTreeMap<String, Vec<Bookmark>>,
    /// The favourite and recent types of each project, by its root.
    pub palettes: BTreeMap<String, PaletteMarks>,
    pub hosting: HostingChoices,
    /// The workspace in use. The viewport's switches among these settings are its own.
    pub workspace: Workspace,
    /// The viewport's switches in each other workspace that has been used.
    pub other_workspaces: BTreeMap<Workspace, ViewSwitches>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            quality: None,
            neutral_light: false,
            view_mode: ViewMode::Lit,
            grid: false,
            zone_borders: false,
            animations: true,
            limits_overlay: false,
            reach_overlay: false,
            shows_contours: false,
            contour_step: 2.0,
            shows_slopes: false,
            shows_cover: true,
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
            palettes: BTreeMap::new(),
            hosting: HostingChoices::default(),
            workspace: Workspace::default(),
            other_workspaces: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// Puts the viewport's switches away for the workspace in use, and takes out those of another.
    pub fn switch_workspace(&mut self, to: Workspace) {
        self.other_workspaces.insert(self.workspace, self.view_switches());
        let switches = self.other_workspaces.remove(&to).unwrap_or(to.usual_view());
        self.set_view_switches(switches);
        self.workspace = to;
    }

    fn view_switches(&self) -> ViewSwitches {
        ViewSwitches {
            grid: self.grid,
            zone_borders: self.zone_borders,
            contours: self.shows_contours,
            slopes: self.shows_slopes,
            limits: self.limits_overlay,
            reach: self.reach_overlay,
            neutral_light: self.neutral_light,
            lamp_icons: !self.tools.hides_lamp_icons,
            gameplay_icons: !self.tools.hides_gameplay_icons,
            wires: !self.tools.hides_wires,
        }
    }

    pub fn set_view_switches(&mut self, switches: ViewSwitches) {
        self.grid = switches.grid;
        self.zone_borders = switches.zone_borders;
        self.shows_contours = switches.contours;
        self.shows_slopes = switches.slopes;
        self.limits_overlay = switches.limits;
        self.reach_overlay = switches.reach;
        self.neutral_light = switches.neutral_light;
        self.tools.hides_lamp_icons = !switches.lamp_icons;
        self.tools.hides_gameplay_icons = !switches.gameplay_icons;
        self.tools.hides_wires = !switches.wires;
    }

    /// Puts a map first among the recent files.
    pub fn remember_file(&mut self, path: &Path) {
        // The settings file cannot hold a path that is not Unicode.
        if path.to_str().is_some() {
            self.recent.retain(|known| known != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MOST_RECENT_FILES);
        }
    }
}

/// Why a file of the settings could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("cannot read {}: {cause}", file.display())]
    Read { file: PathBuf, cause: io::Error },
    #[error("{name} was damaged ({cause}), and is set aside as {}", aside.display())]
    SetAside { name: String, cause: String, aside: PathBuf },
    #[error("{} is damaged ({cause}), and cannot be set aside: {rename_error}", file.display())]
    NotSetAside { file: PathBuf, cause: String, rename_error: io::Error },
    #[error("cannot save {}: {cause}", file.display())]
    Serialize { file: PathBuf, cause: String },
    #[error("cannot save {}: {cause}", file.display())]
    Write { file: PathBuf, cause: io::Error },
}

/// Where the settings are kept. With no folder, nothing is remembered.
#[derive(Clone)]
pub struct SettingsFolder(pub Option<PathBuf>);

impl SettingsFolder {
    pub fn of_user() -> Self {
        Self(directories::ProjectDirs::from("", "", "map-editor").map(|folders| folders.config_dir().to_owned()))
    }

    /// Reads the window's shape before there is a window.
    ///
    /// Any failure is reported once there is one, when the settings are read again.
    pub fn window_shape(&self) -> WindowShape {
        if let Some(file) = self.file(SETTINGS_FILE)
            && let Ok(Some(text)) = read_text(&file)
            && let Ok(settings) = serde_json::from_str::<Settings>(&text)
        {
            return settings.window;
        }
        WindowShape::default()
    }

    fn file(&self, name: &str) -> Option<PathBuf> {
        self.0.as_ref().map(|folder| folder.join(name))
    }

    /// Reads and parses a file. `Ok(None)` if there is no such file yet. One that does not parse is set aside.
    pub fn load<T, E: Display>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>, SettingsError> {
        let Some(file) = self.file(name) else { return Ok(None) };
        let Some(text) = read_text(&file)? else { return Ok(None) };
        let cause = match parse(&text) {
            Ok(parsed) => return Ok(Some(parsed)),
            Err(cause) => cause.to_string(),
        };
        let aside = free_path_for_damaged(&file);
        match held_file::change(|| fs::rename(&file, &aside)) {
            Ok(()) => Err(SettingsError::SetAside { name: name.to_owned(), cause, aside }),
            Err(rename_error) => Err(SettingsError::NotSetAside { file, cause, rename_error }),
        }
    }

    /// Writes what has changed from `old` to `new`. The rest stays as the file has it, since another editor that is
    /// running may have changed that.
    pub fn update_settings(&self, old: &Settings, new: &Settings) -> Result<(), SettingsError> {
        match self.load(SETTINGS_FILE, |text| serde_json::from_str::<Value>(text)) {
            Ok(stored) => self.write(SETTINGS_FILE, updated_text(old, new, stored)),
            Err(read_error) => {
                self.write(SETTINGS_FILE, updated_text(old, new, None))?;
                Err(read_error)
            }
        }
    }

    /// Replaces a file with a text, or reports why that text could not be made.
    pub fn write(&self, name: &str, text: Result<String, impl Display>) -> Result<(), SettingsError> {
        let Some(file) = self.file(name) else { return Ok(()) };
        match text {
            Ok(text) => store::put_file(&file, text.as_bytes()).map_err(|cause| SettingsError::Write { file, cause }),
            Err(cause) => Err(SettingsError::Serialize { file, cause: cause.to_string() }),
        }
    }
}

/// `Ok(None)` if there is no such file. A byte order mark, which a text editor may have added, is honoured.
fn read_text(file: &Path) -> Result<Option<String>, SettingsError> {
    match held_file::read(file) {
        Ok(bytes) => Ok(Some(UTF_8.decode(&bytes).0.into_owned())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(SettingsError::Read { file: file.to_owned(), cause }),
    }
}

fn free_path_for_damaged(file: &Path) -> PathBuf {
    let mut path = file.with_added_extension("damaged");
    let mut number = 2;
    while path.exists() {
        path = file.with_added_extension(format!("damaged-{number}"));
        number += 1;
    }
    path
}

/// The stored settings with the changes that lead from `old` to `new`, as JSON.
fn updated_text(old: &Settings, new: &Settings, stored: Option<Value>) -> serde_json::Result<String> {
    let old = serde_json::to_value(old)?;
    let new = serde_json::to_value(new)?;
    let mut stored = stored.unwrap_or_else(|| old.clone());
    carry_changes(&old, &new, &mut stored);
    serde_json::to_string_pretty(&stored)
}

/// Makes in `stored` the changes that lead from `old` to `new`, key by key.
fn carry_changes(old: &Value, new: &Value, stored: &mut Value) {
    match (old, new, stored) {
        (Value::Object(old), Value::Object(new), Value::Object(stored)) => {
            stored.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
            for (key, value) in new {
                if old.get(key) != Some(value) {
                    let was = old.get(key).unwrap_or(&Value::Null);
                    carry_changes(was, value, stored.entry(key).or_insert_with(|| was.clone()));
                }
            }
        }
        (_, _, stored) => stored.clone_from(new),
    }
}

#[cfg(test)]
mod tests {
    use super::{SETTINGS_FILE, Settings, SettingsFolder};

    #[test]
    fn the_defaults_are_the_usual_view_of_the_first_workspace() {
        let settings = Settings::default();
        assert_eq!(settings.view_switches(), settings.workspace.usual_view());
    }

    #[test]
    fn a_byte_order_mark_is_honoured() {
        let folder = tempfile::tempdir().unwrap();
        let text = "\u{feff}{ \"window\": { \"maximized\": true } }";
        for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            std::fs::write(folder.path().join(SETTINGS_FILE), bytes).unwrap();
            assert!(SettingsFolder(Some(folder.path().to_owned())).window_shape().maximized);
        }
    }

    #[test]
    fn two_editors_keep_each_other_s_changes() {
        let folder = tempfile::tempdir().unwrap();
        let settings = SettingsFolder(Some(folder.path().to_owned()));
        let mut start = Settings::default();
        start.keys.insert("Undo".to_owned(), vec!["U".to_owned()]);
        let mut first = start.clone();
        let mut second = start.clone();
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
