//! The system's window around the editor.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use editor_session::settings::WindowShape;
use eframe::egui::{self, ViewportBuilder};
use engine_base::console;

use super::Editor;
use crate::launch::Launch;

/// The least size of the window, in points.
const SMALLEST: [f32; 2] = [800.0, 500.0];
/// A graphics driver that has just been reset needs a moment.
const PAUSE_BEFORE_REOPENING: Duration = Duration::from_secs(1);
/// The editor gives up after this many windows in a row that each lasted less than [`SHORT_LIFE`].
const MOST_SHORT_LIVES: usize = 3;
const SHORT_LIFE: Duration = Duration::from_secs(60);

/// Runs the editor until its window closes. If the graphics device fails, it carries on in a new window.
pub fn run(launch: Launch) -> anyhow::Result<()> {
    editor_session::task::lower_priority_of_workers();
    let mut rescued = None;
    let mut short_lives = 0;
    loop {
        let opened = Instant::now();
        let mut shown = None;
        let outcome = engine_host::run_window(options(&launch)?, |context, state| {
            let editor = match rescued.take() {
                Some(rescued) => Editor::resume(&context.egui_ctx, state, launch.clone(), rescued),
                None => Editor::new(&context.egui_ctx, state, launch.clone()),
            };
            let editor = editor.map_err(|error| format!("{error:#}"))?;
            Ok(Shared(shown.insert(Rc::new(RefCell::new(editor))).clone()))
        });
        let Err(error) = outcome else { return Ok(()) };
        rescued = shown.and_then(Rc::into_inner).and_then(|editor| editor.into_inner().rescue()).or(rescued);
        if rescued.is_none() {
            return Err(error.into());
        }
        short_lives = if opened.elapsed() < SHORT_LIFE { short_lives + 1 } else { 0 };
        if short_lives == MOST_SHORT_LIVES {
            // This waits for the recovery copy to be written.
            drop(rescued);
            let message = format!("The editor had to stop: {error}. Start it again to recover any unsaved work");
            // Where there is no standard error, every failure gets a dialog anyway.
            if console::has_error_output() {
                show_fatal_error(&message);
            }
            return Err(anyhow!(message));
        }
        log::error!("{error}, so the window is opened again");
        std::thread::sleep(PAUSE_BEFORE_REOPENING);
    }
}

/// Uses the system's own dialog, since the editor has no window left to show anything in.
fn show_fatal_error(message: &str) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Map Editor");
    dialog.set_description(message).show();
}

fn options(launch: &Launch) -> anyhow::Result<eframe::NativeOptions> {
    let WindowShape { size, maximized } = launch.settings.window_shape();
    let viewport = ViewportBuilder::default()
        .with_title("Map Editor")
        // The name of the desktop entry, by which a desktop finds the icon.
        .with_app_id("map-editor")
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../../../../../packaging/map-editor.png"))?)
        .with_inner_size(egui::Vec2::from(size).max(SMALLEST.into()))
        .with_min_inner_size(SMALLEST)
        .with_maximized(maximized);
    Ok(eframe::NativeOptions {
        viewport,
        // The default menu's Quit takes Cmd+Q and ends the program unasked. Without it, the key reaches our own Quit.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    })
}

/// Lets the editor outlive its window.
struct Shared(Rc<RefCell<Editor>>);

impl eframe::App for Shared {
    fn logic(&mut self, ctx: &egui::Context, frame: &mut eframe::Frame) {
        self.0.borrow_mut().logic(ctx, frame);
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.0.borrow_mut().ui(ui, frame);
    }

    fn on_exit(&mut self) {
        self.0.borrow_mut().on_exit();
    }
}
