//! What a package is called, which system it is for, and where it goes.

use std::path::{Path, PathBuf};

use editor_exchange::package::{Package, PackageError, Player, file_name_for, usual_title};
use editor_session::document::Document;
use eframe::egui::{self, Key};

use super::start;
use crate::file_chooser::{Purpose, home_folder};
use crate::widgets;
use crate::workbench::{Popup, Requests, Workbench};

/// The place of "Package" among the dialog's buttons.
const ACCEPT: usize = 0;

#[derive(Clone)]
pub struct PackageForm {
    /// The root and the file name of the map that it was opened for.
    map: PathBuf,
    title: String,
    is_zip: bool,
    /// The folder in which the package is made, as it is typed.
    folder: String,
    /// The player of another system, if one has been chosen.
    other_player: Option<Player>,
    uses_other_player: bool,
    error: Option<String>,
}

impl PackageForm {
    pub fn new(workbench: &Workbench) -> Self {
        let document = workbench.document();
        // Beside the project, a package stays out of its version control.
        let folder = workbench.users_root().and_then(Path::parent).map(Path::to_owned).or_else(home_folder);
        Self {
            map: map_of(document),
            title: usual_title(document.level(), &map_of(document)),
            is_zip: false,
            folder: folder.unwrap_or_default().join("Packages").display().to_string(),
            other_player: None,
            uses_other_player: false,
            error: None,
        }
    }

    pub fn is_for(&self, document: &Document) -> bool {
        self.map == map_of(document)
    }

    fn chosen_player(&self) -> Option<&Player> {
        self.other_player.as_ref().filter(|_| self.uses_other_player)
    }

    /// A package for another system has that in its name, so that it does not replace the one for this.
    fn destination(&self) -> PathBuf {
        let system = self.chosen_player().map(|player| format!(" for {}", player.system().name()));
        let ending = if self.is_zip { ".zip" } else { "" };
        let name = format!("{}{}{ending}", file_name_for(self.title.trim()), system.unwrap_or_default());
        Path::new(self.folder.trim()).join(name)
    }

    fn package(&self) -> anyhow::Result<Package> {
        anyhow::ensure!(!self.title.trim().is_empty(), "Give the level a title");
        anyhow::ensure!(self.destination().is_absolute(), "Choose a folder, or type its whole path");
        let player = self.chosen_player().cloned().map_or_else(Player::own, Ok)?;
        Ok(Package { title: self.title.trim().to_owned(), player, to: self.destination() })
    }

    fn show_fields(&mut self, ui: &mut egui::Ui, requests: &mut Requests) {
        ui.label(
            "It holds the map as it stands, the files that it uses, and a program that plays, hosts and joins. \
             Notes and editor-only layers stay out.",
        );
        ui.add_space(4.0);
        widgets::labelled(ui, "Title", |ui| widgets::wide_field(ui, &mut self.title, "").accessible_name("Title"));
        widgets::labelled(ui, "For", |ui| {
            ui.selectable_value(&mut self.uses_other_player, false, "This system");
            if let Some(player) = &self.other_player {
                ui.selectable_value(&mut self.uses_other_player, true, player.system().name())
                    .on_hover_text(player.file().display().to_string());
            }
            let hint = "Choose that system's map-scene, or the zip that holds it";
            if ui.button("Another system…").on_hover_text(hint).clicked() {
                requests.run(choose_player);
            }
        });
        widgets::labelled(ui, "As", |ui| {
            ui.selectable_value(&mut self.is_zip, false, "A folder");
            ui.selectable_value(&mut self.is_zip, true, "A zip");
        });
        widgets::labelled(ui, "In", |ui| {
            widgets::row_from_right(ui, |ui| {
                if ui.button("Choose…").clicked() {
                    let near =
                        Path::new(self.folder.trim()).ancestors().find(|folder| folder.is_dir()).map(Path::to_owned);
                    requests.run(|workbench| choose_folder(workbench, near));
                }
                widgets::wide_field(ui, &mut self.folder, "").accessible_name("Folder");
            });
        });
        ui.weak(format!("This writes {}", self.destination().display()));
        if let Some(error) = &self.error {
            widgets::error_label(ui, error);
        }
    }

    fn take_player(&mut self, player: Result<Player, PackageError>) {
        self.error = player.as_ref().err().map(PackageError::to_string);
        if let Ok(player) = player {
            self.other_player = Some(player);
            self.uses_other_player = true;
        }
    }
}

fn map_of(document: &Document) -> PathBuf {
    document.level().assets.root().join(document.file_name())
}

fn choose_player(workbench: &mut Workbench) {
    workbench.choose_file(Purpose::Player, "", |workbench, file| {
        if let Some(form) = workbench.popup_mut::<PackageForm>() {
            form.take_player(Player::at(&file));
        }
    });
}

fn choose_folder(workbench: &mut Workbench, near: Option<PathBuf>) {
    workbench.choose_file_near(Purpose::PackageFolder, near, "", |workbench, folder| {
        if let Some(form) = workbench.popup_mut::<PackageForm>() {
            form.folder = folder.display().to_string();
        }
    });
}

impl Popup for PackageForm {
    fn show(&mut self, ctx: &egui::Context, _: &Workbench, requests: &mut Requests) -> bool {
        let was_typing = ctx.text_edit_focused();
        let modal = widgets::modal(ctx, "package form").show(ctx, |ui| {
            ui.set_width(480.0);
            ui.heading("Package the level");
            self.show_fields(ui, requests);
            widgets::dialog_buttons(ui, &["Package", "Cancel"])
        });
        let is_entered = !was_typing && ctx.input(|input| input.key_pressed(Key::Enter));
        let answer = modal.inner.or(is_entered.then_some(ACCEPT));
        if answer != Some(ACCEPT) {
            return answer.is_none() && !modal.should_close();
        }
        match self.package() {
            Ok(package) => {
                let form = Self { error: None, ..self.clone() };
                requests.run(move |workbench| start(workbench, package, form));
                false
            }
            Err(error) => {
                self.error = Some(error.to_string());
                true
            }
        }
    }
}
