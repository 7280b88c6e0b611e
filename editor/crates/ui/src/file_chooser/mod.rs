//! Choosing a file or folder: with the system's dialog, or with our own where there is none.

mod browser;
mod purpose;

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use eframe::egui;

use crate::widgets;
use browser::Browser;
use purpose::IMAGES;

pub use purpose::{Choice, Purpose};

/// With no desktop portal and no zenity, rfd answers as it does for Cancel, only sooner than a person could.
const TOO_QUICK_FOR_A_PERSON: Duration = Duration::from_millis(500);

pub struct Chooser {
    /// Gives the path, and how long the dialog took.
    system: Option<mpsc::Receiver<(Option<PathBuf>, Duration)>>,
    browser: Browser,
}

impl Chooser {
    pub fn start(ctx: &egui::Context, purpose: Purpose, near: Option<&Path>, file_name: &str, use_own: bool) -> Self {
        let home = || directories::UserDirs::new().map(|folders| folders.home_dir().to_owned());
        let folder = near.filter(|it| it.is_dir()).map(Path::to_owned).or_else(home).unwrap_or_else(std::env::temp_dir);
        let system = (!use_own).then(|| ask_system(ctx.clone(), purpose, &folder, file_name));
        Self { system, browser: Browser::new(purpose, folder, file_name) }
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Choice {
        match self.system.as_ref().map(mpsc::Receiver::try_recv) {
            Some(Ok((Some(path), _))) => return self.browser.take_over(path).unwrap_or_else(|| self.fall_back(ctx)),
            Some(Ok((None, took))) if took > TOO_QUICK_FOR_A_PERSON => return Choice::Cancelled,
            Some(Err(mpsc::TryRecvError::Empty)) => {}
            _ => return self.fall_back(ctx),
        }
        // A dialog that failed to appear must not leave the editor waiting for ever.
        let modal = widgets::modal(ctx, "system file dialog").show(ctx, |ui| {
            ui.label("Waiting for the system's file dialog…");
            ui.button("Choose here instead").clicked()
        });
        self.system.take_if(|_| modal.inner);
        Choice::Pending
    }

    fn fall_back(&mut self, ctx: &egui::Context) -> Choice {
        self.system = None;
        self.browser.show(ctx)
    }
}

/// The dialog is made on this thread, as macOS demands, and waited for on another.
fn ask_system(
    ctx: egui::Context,
    purpose: Purpose,
    folder: &Path,
    file_name: &str,
) -> mpsc::Receiver<(Option<PathBuf>, Duration)> {
    let dialog = rfd::AsyncFileDialog::new().set_title(purpose.title(file_name)).set_directory(folder);
    let of_maps = || dialog.clone().add_filter("Maps", &["map", "MAP"]).add_filter("All files", &["*"]);
    let answer: Pin<Box<dyn Future<Output = _> + Send>> = match purpose {
        Purpose::Open | Purpose::Compare => Box::pin(of_maps().pick_file()),
        Purpose::Heightmap => {
            Box::pin(dialog.add_filter("Images", &IMAGES).add_filter("All files", &["*"]).pick_file())
        }
        Purpose::SaveGlb => Box::pin(dialog.add_filter("GLB", &["glb"]).set_file_name(file_name).save_file()),
        Purpose::SaveHeightmap | Purpose::SavePicture => {
            Box::pin(dialog.add_filter("PNG", &["png"]).set_file_name(file_name).save_file())
        }
        Purpose::SaveAs | Purpose::SaveOldFormat => Box::pin(of_maps().set_file_name(file_name).save_file()),
        Purpose::Model => Box::pin(dialog.add_filter("Models", &["x", "X", "gltf", "glb", "GLB"]).pick_file()),
        Purpose::ProjectFolder | Purpose::ModelFolder => {
            Box::pin(dialog.set_can_create_directories(true).pick_folder())
        }
    };
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let start = Instant::now();
        let path = pollster::block_on(answer).map(|file| file.path().to_owned());
        if sender.send((path, start.elapsed())).is_ok() {
            ctx.request_repaint();
        }
    });
    receiver
}
