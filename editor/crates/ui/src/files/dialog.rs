//! The questions and failures that stop the editor until they are answered.

use std::path::PathBuf;

use editor_edit::wording::counted;
use editor_session::{keeping, launch};
use eframe::egui;
use engine_level::store::{self, Disk, IfChanged, StoreError};

use super::chooser::{Choice, Chooser};
use super::{Leaving, Order, Then};
use crate::apply::{Errand, ModelUse};
use crate::dock::Tab;
use crate::{Editor, widgets};

pub enum Dialog {
    Unsaved(Leaving),
    /// The save would overwrite a change that cannot be merged.
    ChangedOnDisk {
        changed: PathBuf,
        order: Order,
    },
    /// The save would keep ours in conflicts that the designer has not looked at.
    Unsettled(Order),
    /// An earlier save was cut short, and a file has changed since.
    Interrupted {
        map: PathBuf,
        root: Option<PathBuf>,
        cause: String,
        should_open: bool,
    },
    Recover,
    ChoosingModel(Chooser, ModelUse),
    /// A command from `project.toml` that the user has not yet agreed to run.
    Untrusted(launch::Order),
    ChoosingFor(Chooser, Errand),
    Choosing(Chooser, Then),
    /// The map is about to be saved where its paths would start at another root.
    AwayFromAssets(Order),
    Message {
        title: &'static str,
        message: String,
    },
}

impl Dialog {
    pub fn failure(title: &'static str, error: impl std::fmt::Display) -> Self {
        Self::Message { title, message: format!("{error:#}") }
    }

    pub fn not_opened(error: StoreError, root: Option<PathBuf>) -> Self {
        match &error {
            StoreError::Interrupted { path, .. } => {
                Self::Interrupted { map: path.clone(), root, cause: error.to_string(), should_open: true }
            }
            _ => Self::failure("The map was not opened", error),
        }
    }
}

impl Editor {
    pub(crate) fn show_dialog(&mut self, ctx: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let answer = match &mut dialog {
            Dialog::Unsaved(_) => {
                let title = format!("Save the changes to {}?", self.document.file_name());
                let text = match self.panels.source.typed() {
                    Some(_) => "They will be lost otherwise. The text in the Source panel cannot be saved as it is.",
                    None => "They will be lost otherwise.",
                };
                ask(ctx, &title, text, &["Save", "Don't save", "Cancel"])
            }
            Dialog::ChangedOnDisk { changed, .. } => {
                let title = format!("{} has changed on disk", changed.file_name().unwrap_or_default().display());
                ask(
                    ctx,
                    &title,
                    "That change cannot be merged, and saving over it would lose it.",
                    &["Save As…", "Overwrite", "Cancel"],
                )
            }
            Dialog::Unsettled(_) => {
                let title = format!("{} to settle", counted(self.document.unsettled_conflicts(), "conflict"));
                ask(
                    ctx,
                    &title,
                    "Saving now would keep ours, and drop the other side's change.",
                    &["Show conflicts", "Keep ours and save", "Cancel"],
                )
            }
            Dialog::Interrupted { cause, .. } => {
                let text = format!(
                    "It cannot be finished without asking: {cause}.\n\nWhichever you choose, the other version is kept beside the file."
                );
                ask(ctx, "A save was interrupted", &text, &["Finish the save", "Keep the files as they are", "Cancel"])
            }
            Dialog::Recover => {
                let Some(work) = self.safekeeping.abandoned.first() else { return };
                let text = format!(
                    "The editor stopped with unsaved changes to {}, last edited {}.\n\nRecovering them changes no file until you save.",
                    work.map().display(),
                    keeping::ago(work.time())
                );
                ask(ctx, "Recover unsaved work?", &text, &["Recover", "Discard it", "Later"])
            }
            Dialog::AwayFromAssets(order) => {
                let (old, new) = (self.document.level().assets.root(), order.to.new_root.clone().unwrap_or_default());
                let (old, new) = (old.display(), new.display());
                let text = format!(
                    "Its models are under {old}. Saved here, it will look for them under {new}. Its ground goes along either way."
                );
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
                    self.run_errand(ctx, errand.clone(), path);
                    Some(0)
                }
            },
            Dialog::Choosing(chooser, then) => match chooser.show(ctx) {
                Choice::Pending => None,
                Choice::Cancelled => Some(0),
                Choice::Made(path) => {
                    self.use_choice(ctx, chooser.purpose(), path, std::mem::take(then));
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
            (Dialog::Unsaved(leaving), 0) => self.save(ctx, Then::Leave(leaving)),
            (Dialog::Unsaved(leaving), 1) => self.leave_now(ctx, leaving),
            (Dialog::AwayFromAssets(mut order), 0 | 1) => {
                order.to.copies_assets = answer == 0;
                self.write(ctx, order);
            }
            (Dialog::ChangedOnDisk { order, .. }, 0) => self.save_as(ctx, order.then),
            (Dialog::ChangedOnDisk { mut order, changed }, 1) => {
                order.to.overwrites.push(changed);
                self.write(ctx, order);
            }
            (Dialog::Unsettled(_), 0) => self.layout.reveal(Tab::Conflicts),
            (Dialog::Unsettled(order), 1) => {
                let open = self.document.conflicts().filter(|choice| choice.takes_theirs.is_none());
                let settlement = self.document.plan_settlement(open.map(|choice| choice.id).collect(), false)();
                self.document.settle(settlement);
                self.write(ctx, order);
            }
            (Dialog::Interrupted { map, root, should_open, .. }, 0 | 1) => {
                match store::finish_save(
                    &map,
                    root.as_deref(),
                    [IfChanged::Finish, IfChanged::Abandon][answer],
                    Disk::REAL,
                ) {
                    Ok(kept) => {
                        self.notices.warn_of(kept.iter().map(|file| format!("Kept {}", file.display())));
                        self.traffic.should_look = true;
                        if should_open {
                            self.leave_now(ctx, Leaving::Open(map, root));
                        }
                    }
                    Err(error) => self.dialog = Some(Dialog::failure("The save was not settled", error)),
                }
            }
            (Dialog::Recover, 0) => self.leave(ctx, Leaving::Recover),
            (Dialog::Recover, 1) => self.discard_abandoned_work(),
            (Dialog::Recover, _) => self.safekeeping.abandoned.clear(),
            _ => {}
        }
    }
}

/// The place of the button that was chosen. Enter chooses the first, and Escape the last.
fn ask(ctx: &egui::Context, title: &str, text: &str, buttons: &[&str]) -> Option<usize> {
    let modal = widgets::modal(ctx, title).show(ctx, |ui| {
        ui.set_width(440.0);
        ui.heading(title);
        egui::ScrollArea::vertical()
            .max_height(400.0)
            .show(ui, |ui| ui.add(egui::Label::new(widgets::prose(text)).selectable(true)));
        widgets::dialog_buttons(ui, buttons)
    });
    let key = |key| ctx.input(|input| input.key_pressed(key));
    modal.inner.or(key(egui::Key::Enter).then_some(0)).or(key(egui::Key::Escape).then_some(buttons.len() - 1))
}
