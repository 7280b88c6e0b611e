//! Works the real editor as a user does, with no window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use editor_session::document::Document;
use editor_session::settings::SettingsFolder;
use editor_ui::{Editor, Launch, Rescued};
use eframe::egui::os::OperatingSystem;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use engine_base::space::Transform;
use glam::DVec3;
use image::RgbaImage;

use crate::support::manual::as_in_repository;

/// The editor in a test harness. Most methods give one input, and then run frames until the editor is idle.
pub struct Driver {
    pub harness: Harness<'static, Editor>,
    pub device: eframe::wgpu::Device,
    /// The modifier keys that are down.
    held: Modifiers,
}

/// A file that is dropped on the window.
#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Driver {
    pub fn open(map: &Path) -> Self {
        Self::launch(Some(map.to_owned()), None)
    }

    /// Starts the editor, dismisses the first hint, and shows the draw list, by whose rows the tests name objects.
    pub fn launch(map: Option<PathBuf>, settings: Option<&Path>) -> Self {
        let mut driver = Self::start(map, settings, [1200.0, 800.0]);
        if driver.shows("First steps") {
            // This does not use the pointer, which a dialog may keep off the button.
            driver.harness.get_by_label("Got it").click_accesskit();
            driver.settle();
        }
        driver.show_tab("Draw list");
        driver
    }

    /// Brings a panel to the front, if it is open.
    pub fn show_tab(&mut self, title: &str) {
        if let Some(tab) = self.harness.query_by_role_and_label(Role::Tab, title) {
            tab.click_accesskit();
            self.settle();
        }
    }

    /// Brings a panel to the front, and opens it if need be.
    pub fn open_panel(&mut self, title: &str) {
        if self.harness.query_by_role_and_label(Role::Tab, title).is_some() {
            self.show_tab(title);
        } else {
            self.menu(&["Window", "Panels", title]);
        }
    }

    pub fn switch_to(&mut self, workspace: &str) {
        self.click(&format!("{workspace} workspace button"));
    }

    /// Starts the editor as a user finds it, with any hint still showing.
    pub fn start(map: Option<PathBuf>, settings: Option<&Path>, size: [f32; 2]) -> Self {
        Self::start_with(map, settings, size, None)
    }

    /// Starts the editor. With `rescued`, this is the window that follows one whose graphics device has failed.
    pub fn start_with(map: Option<PathBuf>, settings: Option<&Path>, size: [f32; 2], rescued: Option<Rescued>) -> Self {
        Self::start_on(OperatingSystem::Nix, map, settings, size, rescued)
    }

    /// Starts the editor with the conventions of some system.
    pub fn start_on(
        os: OperatingSystem,
        map: Option<PathBuf>,
        settings: Option<&Path>,
        size: [f32; 2],
        rescued: Option<Rescued>,
    ) -> Self {
        let launch = Launch {
            map,
            root: None,
            settings: SettingsFolder(settings.map(Path::to_owned)),
            data_folder: settings.map(|folder| folder.join("kept")),
            manual: as_in_repository(),
        };
        // egui_dock's splitters have no names.
        let builder = Harness::builder().with_accessibility_check(false).with_size(size).with_render_cursor(false);
        let device = std::cell::OnceCell::new();
        let harness = builder.with_os(os).with_step_dt(0.1).wgpu().build_eframe(|creation| {
            // The harness names its system only once the editor, and so its keymap, has been made.
            creation.egui_ctx.set_os(os);
            let state = creation.wgpu_render_state.as_ref().unwrap();
            device.get_or_init(|| state.device.clone());
            match rescued {
                Some(rescued) => Editor::resume(&creation.egui_ctx, state, launch, rescued).unwrap(),
                None => Editor::new(&creation.egui_ctx, state, launch).unwrap(),
            }
        });
        let mut driver = Self { harness, device: device.into_inner().unwrap(), held: Modifiers::NONE };
        driver.settle();
        driver
    }

    pub fn editor(&self) -> &Editor {
        self.harness.state()
    }

    pub fn document(&self) -> &Document {
        self.editor().document()
    }

    /// The map as it would be saved.
    pub fn text(&self) -> String {
        String::from_utf8(self.document().level().map.to_bytes()).unwrap()
    }

    /// Runs frames until the editor is no longer busy.
    pub fn settle(&mut self) {
        self.harness.run_steps(3);
        while self.editor().is_busy() {
            // The window's clock all but stands still, or on a loaded machine a notice could leave before it is seen.
            self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + 1e-4);
            self.harness.step();
            self.harness.input_mut().time = None;
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        self.harness.run_steps(2);
    }

    /// Waits for something that another thread or program brings about, and then settles.
    #[track_caller]
    pub fn wait_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        self.step_until(is_so);
        self.settle();
    }

    /// Runs frames until a condition holds, for at most 40 seconds.
    #[track_caller]
    pub fn step_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let start = std::time::Instant::now();
        while !is_so(self) {
            assert!(start.elapsed().as_secs() < 40, "it never came about");
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.harness.step();
        }
    }

    /// Whether any widget has this text in its label.
    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.settle();
    }

    pub fn click_containing(&mut self, text: &str) {
        self.harness.get_by_label_contains(text).click();
        self.settle();
    }

    /// Opens a drop-down list or a menu of plain buttons, and chooses from it.
    pub fn choose(&mut self, list: &str, item: &str) {
        self.click(list);
        self.click(item);
    }

    pub fn scroll_to(&mut self, label: &str) {
        self.harness.get_by_label(label).scroll_to_me();
        self.harness.run_steps(8);
    }

    /// Opens menus in turn, and chooses the item that is named last.
    pub fn menu(&mut self, path: &[&str]) {
        let (item, menus) = path.split_last().unwrap();
        for menu in menus {
            self.open_menu(menu);
        }
        self.click(&format!("{item} item"));
    }

    pub fn open_menu(&mut self, menu: &str) {
        let is_menu = |node: &egui_kittest::Node<'_>| {
            let label = node.accesskit_node().label().unwrap_or_default();
            label.trim_end_matches([' ', '⏵']) == menu && node.accesskit_node().role() != Role::Tab
        };
        self.harness.get_all_by_label_contains(menu).find(is_menu).unwrap().click();
        self.settle();
    }

    /// Runs the first match for a search in the command palette.
    pub fn command(&mut self, search: &str) {
        self.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
        self.enter(search);
    }

    /// Types text and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.type_text(text);
        self.press(Key::Enter);
    }

    /// Replaces what a field holds, and leaves it focused.
    pub fn fill(&mut self, field: &str, text: &str) {
        self.click(field);
        self.press_with(Modifiers::COMMAND, Key::A);
        self.type_text(text);
    }

    pub fn middle_of(&self, label: &str) -> Pos2 {
        self.harness.get_by_label(label).rect().center()
    }

    pub fn right_click(&mut self, pos: Pos2) {
        self.button(pos, PointerButton::Secondary, true);
        self.button(pos, PointerButton::Secondary, false);
        self.settle();
    }

    /// Keeps modifier keys down until told otherwise.
    pub fn hold(&mut self, modifiers: Modifiers) {
        self.held = modifiers;
        self.harness.event(Event::ModifiersChanged(modifiers));
        self.harness.step();
    }

    /// Sends what Ctrl+C or Ctrl+X does, and gives what went to the clipboard.
    pub fn take_to_clipboard(&mut self, event: Event) -> String {
        self.harness.input_mut().events.push(event);
        self.harness.step();
        let copied = |command: &egui::OutputCommand| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        };
        let text = self.harness.output().platform_output.commands.iter().find_map(copied).unwrap();
        self.settle();
        text
    }

    /// Pastes text with the pointer over a point of the world.
    pub fn paste_at(&mut self, point: [f64; 3], text: &str) {
        self.move_to(self.on_screen(point));
        self.harness.event(Event::Paste(text.to_owned()));
        self.settle();
    }

    pub fn drop_file(&mut self, path: PathBuf) {
        self.start_dropping(path);
        self.settle();
    }

    pub fn start_dropping(&mut self, path: PathBuf) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    }

    /// The transform of an object of the first zone.
    pub fn transform(&self, index: usize) -> Transform {
        self.document().level().map.zones()[0].object(index).unwrap().transform()
    }

    /// Each selected object's place in its draw list.
    pub fn selected(&self) -> Vec<usize> {
        self.document().selected_objects().iter().map(|object| object.index()).collect()
    }

    /// How many steps of the history could be undone.
    pub fn steps_done(&self) -> usize {
        self.document().history().progress().0
    }

    /// Undoes every step, and asserts that this leaves the map with this text and nothing to save.
    pub fn assert_undoes_to(&mut self, text: &str) {
        for _ in 0..self.steps_done() {
            self.press_with(Modifiers::COMMAND, Key::Z);
        }
        assert_eq!((self.text(), self.document().has_unsaved_work()), (text.to_owned(), false));
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Turns the player with the arrow keys, to about this yaw.
    pub fn face(&mut self, yaw: f64) {
        let left_to_turn = |driver: &Self| yaw - driver.editor().play().unwrap().yaw();
        let (key, sign) = if left_to_turn(self) > 0.0 { (Key::ArrowRight, 1.0) } else { (Key::ArrowLeft, -1.0) };
        self.harness.key_down(key);
        self.step_until(|driver| left_to_turn(driver) * sign <= 0.1);
        self.harness.key_up(key);
        self.settle();
    }

    /// Turns the wheel over the middle of the viewport.
    pub fn zoom(&mut self, points: f32) {
        self.zoom_at(self.editor().viewport().0.center(), points);
    }

    pub fn zoom_at(&mut self, pos: Pos2, points: f32) {
        self.move_to(pos);
        self.harness.event(Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Wheel,
            delta: vec2(0.0, points),
            modifiers: self.held,
        });
        self.harness.run_steps(8);
    }

    pub fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.settle();
    }

    /// Where a point of the world is in the window.
    pub fn on_screen(&self, point: impl Into<DVec3>) -> Pos2 {
        let (rect, projection) = self.editor().viewport();
        let at = projection.project(point.into()).unwrap();
        rect.min + vec2(at.x as f32, at.y as f32)
    }

    /// A point of the gizmo at `pivot`, so many points of the screen along a direction of the world.
    pub fn on_gizmo(&self, pivot: [f64; 3], direction: DVec3, points: f64) -> Pos2 {
        let pivot = DVec3::from(pivot);
        let (_, projection) = self.editor().viewport();
        let units_per_point = 2.0
            * projection.camera.half_extents(1.0).y
            * (pivot - projection.camera.eye).dot(projection.camera.forward())
            / projection.size.y;
        self.on_screen(pivot + direction * points * units_per_point)
    }

    pub fn move_to(&mut self, pos: Pos2) {
        self.harness.event(Event::PointerMoved(pos));
        self.harness.run_steps(2);
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.move_to(pos);
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: self.held });
        self.harness.step();
    }

    /// Clicks on a point of the world.
    pub fn click_at(&mut self, point: [f64; 3]) {
        let pos = self.on_screen(point);
        self.button(pos, PointerButton::Primary, true);
        self.release(pos);
    }

    pub fn double_click_at(&mut self, point: [f64; 3]) {
        let pos = self.on_screen(point);
        self.move_to(pos);
        for pressed in [true, false, true, false] {
            self.harness.event(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: self.held,
            });
            self.harness.step();
        }
        self.settle();
    }

    /// Drags with the primary button, and leaves it down.
    pub fn start_drag(&mut self, from: Pos2, to: Pos2) {
        self.button(from, PointerButton::Primary, true);
        self.move_to(from.lerp(to, 0.5));
        self.move_to(to);
    }

    pub fn release(&mut self, pos: Pos2) {
        self.button(pos, PointerButton::Primary, false);
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.start_drag(from, to);
        self.release(to);
    }

    /// A picture of the viewport, with the pointer out of the way.
    pub fn picture(&mut self) -> RgbaImage {
        self.move_to(Pos2::new(1190.0, 5.0));
        let rect = self.editor().viewport().0;
        let [x, y, width, height] = [rect.left(), rect.top(), rect.width(), rect.height()].map(|points| points as u32);
        image::imageops::crop_imm(&self.harness.render().unwrap(), x, y, width, height).to_image()
    }
}
