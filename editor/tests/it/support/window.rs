//! Opens projects in the window, and takes the steps there that many tests share.

use std::path::Path;

use editor_testing::{Project, YARD};
use eframe::App;
use eframe::egui::{self, Event, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use eframe::wgpu;
use egui_kittest::kittest::Queryable;

use crate::support::driver::Driver;

pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const SHIFT: Modifiers = Modifiers::SHIFT;

/// Opens a new project that has this map. The project must outlive the driver's use of it.
pub fn open(text: &str) -> (Driver, Project) {
    let project = Project::new(text);
    (Driver::open(&project.map), project)
}

pub fn yard() -> (Driver, Project) {
    open(YARD)
}

/// Starts the editor with its settings and autosaves in the project's folder. It uses the built-in file chooser, so that
/// no test opens a dialog of the system's.
pub fn launch(map: Option<&Path>, project: &Project) -> Driver {
    project.write("config/settings.json", r#"{ "own_file_chooser": true, "quality": "Low" }"#);
    Driver::launch(map.map(Path::to_owned), Some(&project.folder.path().join("config")))
}

/// Answers the file chooser that is open.
pub fn choose_file(driver: &mut Driver, path: &Path) {
    driver.type_text(path.to_str().unwrap());
    driver.press(Key::Enter);
}

pub fn delete_the_well(driver: &mut Driver) {
    driver.click("1 well");
    driver.press(Key::Delete);
}

pub fn move_the_rock(driver: &mut Driver, x: &str) {
    driver.click("2 rock");
    driver.fill("Position X", x);
    driver.press(Key::Enter);
}

/// How many objects of a type the map has.
pub fn object_count(driver: &Driver, name: &str) -> usize {
    driver.text().matches(&format!("[{name}\\]")).count()
}

/// A `project.toml` with comments, odd spacing and CRLF, all of which an edit must keep.
pub const TYPES: &str = "\
# Наши типы\r
rotation_order = 'zxy'  # as in 2008\r
\r
[[types]]\r
name  = 'well'   # the one in the yard\r
code  = 7\r
model = \"Models/well.x\"\r
\r
# Big stones\r
[[types]]\r
name = 'rock'\r
code = 40\r
model = 'Models\\rock.x'\r
";

pub fn with_own_types(map: &str) -> (Driver, Project) {
    let project = Project::new(map);
    project.write("project.toml", TYPES);
    let settings = project.write("settings/settings.json", r#"{"own_file_chooser": true}"#);
    (Driver::launch(Some(project.map.clone()), settings.parent()), project)
}

/// How many autosaves the editor from [`launch`] has left.
pub fn autosave_count(project: &Project) -> usize {
    let folders = project.folder.path().join("config/kept/unsaved").read_dir().into_iter().flatten().flatten();
    folders.filter(|folder| folder.path().join("work.json").exists()).count()
}

/// Does what eframe does in place of a frame while the window is hidden. Gives
/// what the program asks of its window.
pub fn step_hidden(ctx: &egui::Context, app: &mut impl App, events: &[ViewportEvent]) -> Vec<ViewportCommand> {
    let mut input = egui::RawInput { focused: false, ..Default::default() };
    let window = input.viewports.entry(ViewportId::ROOT).or_default();
    window.minimized = Some(true);
    window.events = events.to_vec();
    let mut output = ctx.run_logic(&input, |ctx| app.logic(ctx, &mut eframe::Frame::_new_kittest()));
    output.viewport_commands.remove(&ViewportId::ROOT).unwrap_or_default()
}

pub fn source_text(driver: &Driver) -> String {
    driver.harness.get_by_label("Map text").value().unwrap()
}

/// Opens the Source panel and changes its text, without applying the change.
pub fn type_in_source(driver: &mut Driver, old: &str, new: &str) {
    driver.press_with(CTRL, Key::U);
    let text = source_text(driver).replace(old, new);
    driver.harness.get_by_label("Map text").focus();
    driver.press_with(CTRL, Key::A);
    driver.harness.event(Event::Paste(text));
    driver.settle();
}

/// Has a graphics device fail, as one does whose driver is reset.
pub fn lose(device: &wgpu::Device) {
    device.destroy();
    device.poll(wgpu::PollType::wait_indefinitely()).ok();
}
