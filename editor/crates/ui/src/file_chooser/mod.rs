//! Choosing a file or folder: with the system's dialog, or with our own where there is none.
//!
//! A [`Chooser`] is shown once a frame until it gives a [`Choice`] other than `Pending`. It waits for the system's
//! dialog on another thread, and falls back to the built-in browser if that fails or the user gives up on it.

mod browser;
mod purpose;

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use eframe::egui;
use purpose::{IMAGES, PANORAMAS};

use crate::widgets;
use browser::Browser;

pub use browser::home_folder;
pub use purpose::{Choice, Purpose};

/// With no desktop portal and no zenity, rfd answers as it does for Cancel, only sooner than a person could.
const TOO_QUICK_FOR_A_PERSON: Duration = Duration::from_millis(500);

pub struct Chooser {
    /// Where the system's dialog will answer, while it is being waited for.
    system: Option<mpsc::Receiver<SystemAnswer>>,
    browser: Browser,
}

struct SystemAnswer {
    path: Option<PathBuf>,
    /// How long the dialog was open.
    took: Duration,
}

impl Chooser {
    /// Starts in the folder `near`, or else at home. `use_own` skips the system's dialog.
    pub fn start(ctx: &egui::Context, purpose: Purpose, near: Option<&Path>, file_name: &str, use_own: bool) -> Self {
        let folder = match near {
            Some(near) if near.is_dir() => near.to_owned(),
            _ => home_folder().unwrap_or_else(std::env::temp_dir),
        };
        let system = if use_own { None } else { Some(ask_system(ctx.clone(), purpose, &folder, file_name)) };
        Self { system, browser: Browser::new(purpose, folder, file_name) }
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Choice {
        let Some(system) = &self.system else { return self.browser.show(ctx) };
        match system.try_recv() {
            Ok(SystemAnswer { path: Some(path), .. }) => match self.browser.accept_system_answer(path) {
                Some(path) => Choice::Made(path),
                None => self.fall_back(ctx),
            },
            Ok(answer) if answer.took > TOO_QUICK_FOR_A_PERSON => Choice::Cancelled,
            Ok(_) | Err(mpsc::TryRecvError::Disconnected) => self.fall_back(ctx),
            Err(mpsc::TryRecvError::Empty) => {
                self.show_waiting(ctx);
                Choice::Pending
            }
        }
    }

    /// Offers a way out, so that a system dialog that failed to appear does not leave the editor waiting for ever.
    fn show_waiting(&mut self, ctx: &egui::Context) {
        widgets::modal(ctx, "system file dialog").show(ctx, |ui| {
            ui.label("Waiting for the system's file dialog…");
            if ui.button("Choose here instead").clicked() {
                self.system = None;
            }
        });
    }

    fn fall_back(&mut self, ctx: &egui::Context) -> Choice {
        self.system = None;
        self.browser.show(ctx)
    }
}

/// Opens the system's dialog. It is made on this thread, as macOS demands, and waited for on another.
fn ask_system(ctx: egui::Context, purpose: Purpose, folder: &Path, file_name: &str) -> mpsc::Receiver<SystemAnswer> {
    let dialog = rfd::AsyncFileDialog::new().set_title(purpose.title(file_name)).set_directory(folder);
    let of_maps = || dialog.clone().add_filter("Maps", &["map", "MAP"]).add_filter("All files", &["*"]);
    // On Linux, a filter tells letter cases apart.
    let both_cases = |extension: &str| [extension.to_owned(), extension.to_uppercase()];
    let answer: Pin<Box<dyn Future<Output = _> + Send>> = match purpose {
        Purpose::Open | Purpose::Compare => Box::pin(of_maps().pick_file()),
        Purpose::Heightmap | Purpose::Mask => {
            let extensions: Vec<_> = editor_exchange::heightmap::extensions().flat_map(both_cases).collect();
            Box::pin(dialog.add_filter("Images and RAW", &extensions).add_filter("All files", &["*"]).pick_file())
        }
        Purpose::Texture | Purpose::GroundTexture => {
            Box::pin(dialog.add_filter("Images", IMAGES).add_filter("All files", &["*"]).pick_file())
        }
        Purpose::Panorama => {
            Box::pin(dialog.add_filter("Panoramas", PANORAMAS).add_filter("All files", &["*"]).pick_file())
        }
        Purpose::SaveGlb => Box::pin(dialog.add_filter("GLB", &["glb"]).set_file_name(file_name).save_file()),
        Purpose::SaveHeightmap(format) => {
            Box::pin(dialog.add_filter(format.label(), &[format.extension()]).set_file_name(file_name).save_file())
        }
        Purpose::SavePicture => Box::pin(dialog.add_filter("PNG", &["png"]).set_file_name(file_name).save_file()),
        Purpose::SaveAs | Purpose::SaveOldFormat => Box::pin(of_maps().set_file_name(file_name).save_file()),
        Purpose::Model | Purpose::ModelOrZip => {
            let zip = (purpose == Purpose::ModelOrZip).then_some("zip");
            let extensions: Vec<_> = engine_assets::formats::extensions().chain(zip).flat_map(both_cases).collect();
            Box::pin(dialog.add_filter("Models", &extensions).pick_file())
        }
        Purpose::Player => Box::pin(dialog.pick_file()),
        Purpose::ProjectFolder | Purpose::ModelFolder | Purpose::PackageFolder => {
            Box::pin(dialog.set_can_create_directories(true).pick_folder())
        }
    };
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let start = Instant::now();
        let path = pollster::block_on(answer).map(|file| file.path().to_owned());
        if sender.send(SystemAnswer { path, took: start.elapsed() }).is_ok() {
            ctx.request_repaint();
        }
    });
    receiver
}
