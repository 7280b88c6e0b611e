//! Our own file chooser.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Key};
use egui_material_icons::icons;
use engine_base::real_path::RealPath;

use super::purpose::{Choice, IMAGES, Purpose};
use crate::widgets::{self, ROW_HEIGHT};

struct Listed {
    name: String,
    path: PathBuf,
    is_folder: bool,
}

pub struct Browser {
    purpose: Purpose,
    title: String,
    folder: PathBuf,
    /// Read when first shown, since the system's dialog usually answers instead.
    listing: Option<Result<Vec<Listed>, String>>,
    /// A name in `folder`, or a whole path.
    typed: String,
    trouble: Option<String>,
    /// The file that the user has been told exists.
    replacing: Option<PathBuf>,
    wants_focus: bool,
}

impl Browser {
    pub fn new(purpose: Purpose, folder: PathBuf, file_name: &str) -> Self {
        let typed = if purpose.saves().is_some() { file_name.to_owned() } else { String::new() };
        Self {
            purpose,
            title: purpose.title(file_name),
            folder,
            listing: None,
            typed,
            trouble: None,
            replacing: None,
            wants_focus: true,
        }
    }

    /// Accepts the system dialog's answer, unless adding `.map` makes it a file that nobody agreed to replace.
    pub fn take_over(&mut self, path: PathBuf) -> Option<Choice> {
        if self.purpose.saves().is_none() || path.extension().is_some() {
            return Some(Choice::Made(path));
        }
        self.typed = path.to_string_lossy().into_owned();
        self.confirm().map(Choice::Made)
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Choice {
        let modal = widgets::modal(ctx, "file chooser").show(ctx, |ui| {
            ui.set_width(560.0);
            ui.heading(&self.title);
            ui.horizontal(|ui| {
                if widgets::icon_button(ui, icons::ICON_ARROW_UPWARD, "Up one folder").clicked() {
                    self.enter(self.folder.parent().unwrap_or(&self.folder).to_owned());
                }
                ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
            });
            let frame = egui::Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(4.0).corner_radius(4.0);
            let double_clicked = frame.show(ui, |ui| self.show_listing(ui)).inner;
            self.show_answer(ui, double_clicked)
        });
        if ctx.input(|input| input.key_pressed(Key::Escape)) { Choice::Cancelled } else { modal.inner }
    }

    /// True if a row was double-clicked.
    fn show_listing(&mut self, ui: &mut egui::Ui) -> bool {
        let height = (ui.content_rect().height() - 260.0).clamp(80.0, 300.0);
        ui.set_height(height);
        ui.spacing_mut().item_spacing.y = 0.0;
        let listing = match self.listing.get_or_insert_with(|| list(&self.folder, self.purpose)) {
            Ok(listing) => listing,
            Err(cause) => {
                widgets::empty_state(ui, cause);
                return false;
            }
        };
        let (mut double_clicked, mut entered) = (false, None);
        let area = egui::ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false).max_height(height);
        area.show_rows(ui, ROW_HEIGHT, listing.len(), |ui, rows| {
            for entry in &listing[rows] {
                let row = widgets::list_row(ui, entry.name == self.typed, || entry.name.clone());
                let icon = if entry.is_folder { icons::ICON_FOLDER } else { icons::ICON_DRAFT };
                widgets::row_text(ui, row.rect, 4.0, format!("{}  {}", icon.codepoint, entry.name));
                if row.double_clicked() && entry.is_folder {
                    entered = Some(entry.path.clone());
                } else if row.clicked() && !(entry.is_folder && self.purpose.saves().is_some()) {
                    self.typed = entry.name.clone();
                    double_clicked = row.double_clicked();
                }
            }
        });
        entered.into_iter().for_each(|folder| self.enter(folder));
        double_clicked
    }

    fn show_answer(&mut self, ui: &mut egui::Ui, double_clicked: bool) -> Choice {
        let hint = match self.purpose {
            Purpose::ProjectFolder => "A new folder's name, or one that ends in .map. Leave empty for this folder",
            Purpose::ModelFolder => "A folder. Leave empty for this one",
            _ => "A file's name, or a whole path",
        };
        let field = widgets::wide_field(ui, &mut self.typed, hint);
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if std::mem::take(&mut self.wants_focus) {
            widgets::focus_and_select_all(ui, field.id, &self.typed);
        }
        if field.changed() {
            (self.trouble, self.replacing) = (None, None);
        }
        ui.colored_label(ui.visuals().warn_fg_color, self.trouble.as_deref().unwrap_or_default());
        let verb = match self.purpose {
            _ if self.replacing.is_some() => "Replace",
            Purpose::Open => "Open",
            Purpose::Model | Purpose::ModelFolder | Purpose::Heightmap | Purpose::Compare => "Choose",
            Purpose::SaveHeightmap | Purpose::SaveOldFormat | Purpose::SaveGlb | Purpose::SavePicture => "Export",
            Purpose::SaveAs | Purpose::ProjectFolder => "Save here",
        };
        let button = |label| egui::Button::new(label).min_size(egui::vec2(80.0, 26.0));
        match ui
            .horizontal(|ui| (ui.add(button(verb).selected(true)).clicked(), ui.add(button("Cancel")).clicked()))
            .inner
        {
            (_, true) => Choice::Cancelled,
            (clicked, _) if clicked || entered || double_clicked => {
                self.wants_focus = true;
                self.confirm().map_or(Choice::Pending, Choice::Made)
            }
            _ => Choice::Pending,
        }
    }

    fn enter(&mut self, folder: PathBuf) {
        if self.purpose.saves().is_none() {
            self.typed.clear();
        }
        (self.folder, self.listing, self.trouble, self.replacing) = (folder, None, None, None);
    }

    /// The path that was chosen, or `None` if the user has more to do.
    fn confirm(&mut self) -> Option<PathBuf> {
        let typed = self.typed.trim().trim_matches('"');
        let in_home =
            typed.strip_prefix("~/").zip(directories::UserDirs::new()).map(|(rest, it)| it.home_dir().join(rest));
        let mut path = in_home.unwrap_or_else(|| self.folder.join(typed));
        if !self.purpose.wants_folder() && path.is_dir() {
            self.typed.clear();
            self.enter(path.real_or_given());
            return None;
        }
        if let Some(extension) = self.purpose.saves().filter(|_| path.extension().is_none()) {
            path.set_extension(extension);
        }
        let shown = path.display();
        self.trouble = match self.purpose {
            Purpose::ModelFolder if !path.is_dir() => Some(format!("There is no folder {shown}")),
            Purpose::Open | Purpose::Model | Purpose::Heightmap | Purpose::Compare if !path.exists() => {
                Some(format!("There is no file {shown}"))
            }
            Purpose::ProjectFolder if path.is_file() => Some(format!("{shown} is a file, not a folder")),
            purpose
                if purpose.saves().is_some()
                    && path.exists()
                    && self.replacing.replace(path.clone()).as_ref() != Some(&path) =>
            {
                Some(format!("{shown} exists. Replace it?"))
            }
            _ => None,
        };
        self.trouble.is_none().then_some(path)
    }
}

/// Folders, then maps, then other files, since a map may have any extension.
fn list(folder: &Path, purpose: Purpose) -> Result<Vec<Listed>, String> {
    let is_offered = |file: &Path| match purpose {
        Purpose::Open | Purpose::SaveAs | Purpose::SaveOldFormat | Purpose::Compare => true,
        Purpose::SaveGlb => file.extension().is_some_and(|it| it.eq_ignore_ascii_case("glb")),
        Purpose::Heightmap | Purpose::SaveHeightmap | Purpose::SavePicture => {
            file.extension().is_some_and(|own| IMAGES.iter().any(|it| own.eq_ignore_ascii_case(it)))
        }
        Purpose::Model => editor_exchange::import::is_model(file),
        Purpose::ProjectFolder | Purpose::ModelFolder => false,
    };
    let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut listing: Vec<_> = (entries.map_err(|error| format!("This folder cannot be read: {error}"))?.into_iter())
        .map(|it| Listed {
            name: it.file_name().to_string_lossy().into_owned(),
            is_folder: it.path().is_dir(),
            path: it.path(),
        })
        .filter(|entry| !entry.name.starts_with('.') && (entry.is_folder || is_offered(&entry.path)))
        .collect();
    listing.sort_by_cached_key(|it| (!it.is_folder, !it.name.to_lowercase().ends_with(".map"), it.name.to_lowercase()));
    Ok(listing)
}
