//! The questions and failures that stop the editor until they are answered.

use std::path::PathBuf;

use eframe::egui;

use super::chooser::{Choice, Chooser};
use super::{Leaving, Then};
use crate::launch::{self, Order};
use crate::ui::apply::{Errand, ModelUse};
use crate::ui::{Editor, widgets};

pub enum Dialog {
    Unsaved(Leaving),
    /// Saving the map to `path` would overwrite a change in it, in `project.toml` or in a terrain image.
    ChangedOnDisk {
        changed: PathBuf,
        path: PathBuf,
        then: Then,
    },
    ChoosingModel(Chooser, ModelUse),
    /// A command from `project.toml` that the user has not yet agreed to run.
    Untrusted(Order),
    ChoosingFor(Chooser, Errand),
    Choosing(Chooser, Then),
    /// The map is about to be saved where its paths would start at `root`.
    AwayFromAssets {
        path: PathBuf,
        root: PathBuf,
        then: Then,
    },
    Message {
        title: &'static str,
        message: String,
    },
}

impl Dialog {
    pub fn failure(title: &'static str, error: impl std::fmt::Display) -> Self {
        Self::Message { title, message: format!("{error:#}") }
    }
}

impl Editor {
    pub(in crate::ui) fn show_dialog(&mut self, ctx: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let answer = match &mut dialog {
            Dialog::Unsaved(_) => {
                let title = format!("Save the changes to {}?", self.document.file_name());
                ask(ctx, &title, "They will be lost otherwise.", &["Save", "Don't save", "Cancel"])
            }
            Dialog::ChangedOnDisk { changed, path, .. } => {
                let title = format!("{} has changed on disk", changed.file_name().unwrap_or_default().display());
                let first = if *changed == self.document.project_file() {
                    "Drop my type edits"
                } else if changed == path {
                    "Save As…"
                } else {
                    "Save elsewhere…"
                };
                ask(ctx, &title, "Saving over it would lose that change.", &[first, "Overwrite", "Cancel"])
            }
            Dialog::AwayFromAssets { root, .. } => {
                let (old, new) = (self.document.level().assets.root().display(), root.display());
                let text =
                    format!("Its models and images are under {old}. Saved here, it will look for them under {new}.");
                ask(ctx, "Copy the map's assets too?", &text, &["Copy them", "Save the map alone", "Cancel"])
            }
            Dialog::Untrusted(order) => {
                let (command, root) = (launch::shown(&order.command), self.document.level().assets.root().display());
                let text = format!(
                    "project.toml asks to run this in {root}:\n\n{command}\n\nIt can do whatever you can. You will be asked again if the command changes."
                );
                ask(ctx, "Run the project's game?", &text, &["Run it", "Cancel"])
            }
            Dialog::Message { title, message } => ask(ctx, title, message, &["OK"]),
            Dialog::ChoosingModel(chooser, model_use) => match chooser.show(ctx) {
                Choice::Pending => None,
                Choice::Cancelled => Some(0),
                Choice::Made(path) => {
                    self.use_model(ctx, model_use, path);
                    Some(0)
                }
            },
            Dialog::ChoosingFor(chooser, errand) => match chooser.show(ctx) {
                Choice::Pending => None,
                Choice::Cancelled => Some(0),
                Choice::Made(path) => {
                    self.run_errand(errand.clone(), &path);
                    Some(0)
                }
            },
            Dialog::Choosing(chooser, then) => match chooser.show(ctx) {
                Choice::Pending => None,
                Choice::Cancelled => Some(0),
                Choice::Made(path) => {
                    self.use_choice(ctx, chooser.purpose(), path, then.take());
                    Some(0)
                }
            },
        };
        let Some(answer) = answer else {
            self.dialog = Some(dialog);
            return;
        };
        ctx.request_repaint();
        match (dialog, answer) {
            (Dialog::Untrusted(order), 0) => self.trust_and_launch(ctx, order),
            (Dialog::Unsaved(leaving), 0) => self.save(ctx, Some(leaving)),
            (Dialog::Unsaved(leaving), 1) => self.leave_now(ctx, leaving),
            (Dialog::AwayFromAssets { path, root, then }, 0) => self.write_with_assets(ctx, &path, &root, then),
            (Dialog::AwayFromAssets { path, root, then }, 1) => self.write(ctx, &path, Some(&root), then),
            (Dialog::ChangedOnDisk { changed, then, .. }, 0) if changed != self.document.project_file() => {
                self.save_as(ctx, then)
            }
            (Dialog::ChangedOnDisk { then, .. }, 0) => {
                self.document.revert_types();
                self.save(ctx, then);
            }
            (Dialog::ChangedOnDisk { changed, then, .. }, 1) => {
                self.document.agree_to_overwrite(changed);
                self.save(ctx, then);
            }
            _ => {}
        }
    }
}

/// The place of the button that was chosen. Enter chooses the first, and Escape the last.
fn ask(ctx: &egui::Context, title: &str, text: &str, buttons: &[&str]) -> Option<usize> {
    let modal = egui::Modal::new(egui::Id::unique(title)).show(ctx, |ui| {
        ui.set_width(420.0);
        ui.heading(title);
        egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| ui.add(egui::Label::new(text).selectable(true)));
        widgets::dialog_buttons(ui, buttons)
    });
    let key = |key| ctx.input(|input| input.key_pressed(key));
    modal.inner.or(key(egui::Key::Enter).then_some(0)).or(key(egui::Key::Escape).then_some(buttons.len() - 1))
}
