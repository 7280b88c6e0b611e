//! The built-in file chooser: a list of one folder, and a field for a name.

use std::io;
use std::path::{Path, PathBuf};

use eframe::egui::{self, Key};
use egui_material_icons::icons;
use engine_base::real_path::RealPath;

use super::purpose::{Choice, Purpose};
use crate::widgets::{self, ROW_HEIGHT};

struct Entry {
    name: String,
    path: PathBuf,
    is_folder: bool,
}

pub struct Browser {
    purpose: Purpose,
    title: String,
    folder: PathBuf,
    /// The folder's entries. They are read when first shown, since the system's dialog usually answers instead.
    listing: Option<io::Result<Vec<Entry>>>,
    /// A name in `folder`, or a whole path.
    typed: String,
    /// Why the last choice was not accepted.
    warning: Option<String>,
    /// The file that the user has been told exists.
    replacing: Option<PathBuf>,
    wants_focus: bool,
}

impl Browser {
    pub fn new(purpose: Purpose, folder: PathBuf, file_name: &str) -> Self {
        let typed = if purpose.saves_a_file() { file_name.to_owned() } else { String::new() };
        Self {
            purpose,
            title: purpose.title(file_name),
            folder,
            listing: None,
            typed,
            warning: None,
            replacing: None,
            wants_focus: true,
        }
    }

    /// Accepts the system dialog's answer, unless adding an extension makes it a file that nobody agreed to replace.
    pub fn accept_system_answer(&mut self, path: PathBuf) -> Option<PathBuf> {
        if !self.purpose.saves_a_file() || path.extension().is_some() {
            return Some(path);
        }
        self.typed = path.to_string_lossy().into_owned();
        self.confirm()
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Choice {
        let modal = widgets::modal(ctx, "file chooser").show(ctx, |ui| {
            ui.set_width(560.0);
            ui.heading(&self.title);
            ui.horizontal(|ui| {
                if widgets::icon_button(ui, icons::ICON_ARROW_UPWARD, "Up one folder").clicked() {
                    self.enter(self.folder.parent().unwrap_or(&self.folder).to_owned());
                }
                widgets::truncated_label(ui, self.folder.display().to_string());
            });
            let frame = egui::Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(4.0).corner_radius(4.0);
            let double_clicked = frame.show(ui, |ui| self.show_listing(ui)).inner;
            self.show_answer(ui, double_clicked)
        });
        if ctx.input(|input| input.key_pressed(Key::Escape)) { Choice::Cancelled } else { modal.inner }
    }

    /// Draws the folder's entries. True if one was chosen by a double click.
    fn show_listing(&mut self, ui: &mut egui::Ui) -> bool {
        let height = (ui.content_rect().height() - 260.0).clamp(80.0, 300.0);
        ui.set_height(height);
        ui.spacing_mut().item_spacing.y = 0.0;
        let listing = match self.listing.get_or_insert_with(|| list(&self.folder, self.purpose)) {
            Ok(listing) => listing,
            Err(error) => {
                widgets::empty_state(ui, &format!("This folder cannot be read: {error}"));
                return false;
            }
        };
        let mut double_clicked = false;
        let mut entered = None;
        let area = egui::ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false).max_height(height);
        area.show_rows(ui, ROW_HEIGHT, listing.len(), |ui, rows| {
            for entry in &listing[rows] {
                let row = widgets::list_row(ui, entry.name == self.typed, || entry.name.clone());
                let icon = if entry.is_folder { icons::ICON_FOLDER } else { icons::ICON_DRAFT };
                widgets::row_text(ui, row.rect, 4.0, format!("{}  {}", icon.codepoint, entry.name));
                if row.double_clicked() && entry.is_folder {
                    entered = Some(entry.path.clone());
                } else if row.clicked() && !(entry.is_folder && self.purpose.saves_a_file()) {
                    self.typed = entry.name.clone();
                    double_clicked = row.double_clicked();
                }
            }
        });
        if let Some(folder) = entered {
            self.enter(folder);
        }
        double_clicked
    }

    /// Draws the field and the buttons.
    fn show_answer(&mut self, ui: &mut egui::Ui, double_clicked: bool) -> Choice {
        let field = widgets::wide_field(ui, &mut self.typed, field_hint(self.purpose));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if std::mem::take(&mut self.wants_focus) {
            widgets::focus_and_select_all(ui, field.id, &self.typed);
        }
        if field.changed() {
            self.clear_warning();
        }
        ui.colored_label(ui.visuals().warn_fg_color, self.warning.as_deref().unwrap_or_default());
        let verb = if self.replacing.is_some() { "Replace" } else { self.purpose.verb() };
        let mut is_confirmed = entered || double_clicked;
        let mut is_cancelled = false;
        ui.horizontal(|ui| {
            is_confirmed |= widgets::dialog_button(ui, verb, true).clicked();
            is_cancelled = widgets::dialog_button(ui, "Cancel", false).clicked();
        });
        if is_cancelled {
            return Choice::Cancelled;
        }
        if is_confirmed {
            self.wants_focus = true;
            if let Some(path) = self.confirm() {
                return Choice::Made(path);
            }
        }
        Choice::Pending
    }

    fn clear_warning(&mut self) {
        self.warning = None;
        self.replacing = None;
    }

    fn enter(&mut self, folder: PathBuf) {
        if !self.purpose.saves_a_file() {
            self.typed.clear();
        }
        self.folder = folder;
        self.listing = None;
        self.clear_warning();
    }

    /// The path that was chosen, or `None` if the user has more to do.
    fn confirm(&mut self) -> Option<PathBuf> {
        let mut path = self.typed_path();
        if !self.purpose.wants_folder() && path.is_dir() {
            self.typed.clear();
            self.enter(path.real_or_given());
            return None;
        }
        if path.extension().is_none()
            && let Some(extension) = self.purpose.extension_to_save()
        {
            path.set_extension(extension);
        }
        self.warning = self.check(&path);
        self.warning.is_none().then_some(path)
    }

    fn typed_path(&self) -> PathBuf {
        let typed = self.typed.trim().trim_matches('"');
        if let Some(rest) = typed.strip_prefix("~/")
            && let Some(home) = home_folder()
        {
            return home.join(rest);
        }
        self.folder.join(typed)
    }

    /// The warning that stops a path from being chosen. A file to be replaced is warned of only once.
    fn check(&mut self, path: &Path) -> Option<String> {
        let shown = path.display();
        match self.purpose {
            Purpose::ModelFolder => (!path.is_dir()).then(|| format!("There is no folder {shown}")),
            Purpose::Open
            | Purpose::Model
            | Purpose::ModelOrZip
            | Purpose::Texture
            | Purpose::Panorama
            | Purpose::GroundTexture
            | Purpose::Heightmap
            | Purpose::Mask
            | Purpose::Compare
            | Purpose::Player => (!path.exists()).then(|| format!("There is no file {shown}")),
            Purpose::ProjectFolder | Purpose::PackageFolder => {
                path.is_file().then(|| format!("{shown} is a file, not a folder"))
            }
            Purpose::SaveAs
            | Purpose::SaveHeightmap(_)
            | Purpose::SaveOldFormat
            | Purpose::SaveGlb
            | Purpose::SavePicture => {
                if !path.exists() || self.replacing.as_deref() == Some(path) {
                    return None;
                }
                self.replacing = Some(path.to_owned());
                Some(format!("{shown} exists. Replace it?"))
            }
        }
    }
}

pub fn home_folder() -> Option<PathBuf> {
    Some(directories::UserDirs::new()?.home_dir().to_owned())
}

fn field_hint(purpose: Purpose) -> &'static str {
    if purpose == Purpose::ProjectFolder {
        "A new folder's name, or one that ends in .map. Leave empty for this folder"
    } else if purpose.wants_folder() {
        "A folder. Leave empty for this one"
    } else {
        "A file's name, or a whole path"
    }
}

/// The entries of a folder that suit a purpose: folders, then maps, then other files.
fn list(folder: &Path, purpose: Purpose) -> io::Result<Vec<Entry>> {
    let mut listing = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = entry.path();
        let is_folder = path.is_dir();
        if !name.starts_with('.') && (is_folder || purpose.lists(&path)) {
            listing.push(Entry { name, path, is_folder });
        }
    }
    listing.sort_by_cached_key(|entry| {
        let name = entry.name.to_lowercase();
        (!entry.is_folder, !name.ends_with(".map"), name)
    });
    Ok(listing)
}
