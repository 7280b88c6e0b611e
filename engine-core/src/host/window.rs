//! A window with nothing in it but the game.

use std::path::Path;

use eframe::egui;

use super::{Canvas, PlayView, gpu_of};
use crate::render::{NO_DRIVER, Renderer};
use crate::runtime::{Play, Start};
use crate::store;

/// Why no window could be opened.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WindowError(String);

/// Runs an egui program until its window closes, and explains a failure to start.
pub fn run_window<A: eframe::App + 'static>(
    viewport: egui::ViewportBuilder,
    create: impl FnOnce(&eframe::CreationContext<'_>, &eframe::egui_wgpu::RenderState) -> Result<A, String>,
) -> Result<(), WindowError> {
    let name = viewport.title.clone().unwrap_or_default();
    // Dithering would add noise to the picture that the renderer has already finished.
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let result = eframe::run_native(
        &name,
        options,
        Box::new(|context| {
            let state = context.wgpu_render_state.as_ref().ok_or(NO_DRIVER)?;
            Ok(Box::new(create(context, state)?))
        }),
    );
    result.map_err(|error| {
        WindowError(match error {
            eframe::Error::Wgpu(cause) => format!("{NO_DRIVER} ({cause})"),
            eframe::Error::AppCreation(cause) => cause.to_string(),
            other => format!("cannot open a window: {other}"),
        })
    })
}

/// Plays until the window is closed. With nothing to play, it asks for a map.
pub fn play_in_window(title: &str, play: Option<Play>) -> Result<(), WindowError> {
    run_window(egui::ViewportBuilder::default().with_title(title).with_inner_size([1280.0, 720.0]), |_, state| {
        Ok(GameWindow {
            canvas: Canvas::new(state),
            renderer: Renderer::new(gpu_of(state)),
            view: play.map(PlayView::new),
            typed_path: String::new(),
            trouble: None,
        })
    })
}

struct GameWindow {
    canvas: Canvas,
    renderer: Renderer,
    view: Option<PlayView>,
    typed_path: String,
    trouble: Option<String>,
}

impl eframe::App for GameWindow {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        if let Some(dropped) = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.open(&dropped);
        }
        let Some(view) = &mut self.view else {
            egui::CentralPanel::default().show(ui, |ui| ui.vertical_centered(|ui| self.ask_for_map(ui)));
            return;
        };
        let quality = self.renderer.gpu().usual_quality();
        if let Err(error) = view.show(ui, (&mut self.canvas, &mut self.renderer), quality, "") {
            view.hold_mouse(ui, false);
            (self.view, self.trouble) = (None, Some(error.to_string()));
        }
    }
}

impl GameWindow {
    fn ask_for_map(&mut self, ui: &mut egui::Ui) {
        ui.add_space(ui.available_height() / 3.0);
        ui.heading("Drop a map here, or type its path");
        let field = ui.add(egui::TextEdit::singleline(&mut self.typed_path).desired_width(480.0));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if ui.button("Play").clicked() || entered {
            self.open(Path::new(&self.typed_path.trim().to_owned()));
        }
        if let Some(trouble) = &self.trouble {
            ui.colored_label(ui.visuals().error_fg_color, trouble);
        }
    }

    fn open(&mut self, path: &Path) {
        let level = store::open(path, None).map_err(|error| error.to_string());
        let play = level
            .and_then(|it| Play::start(it, Start::default()).map_err(|error| format!("{}: {error}", path.display())));
        self.trouble = play.as_ref().err().cloned();
        self.view = play.ok().map(PlayView::new);
    }
}
