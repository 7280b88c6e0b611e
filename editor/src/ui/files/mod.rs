//! New, Open, Save and Quit, and the questions that they ask on the way.

mod browser;
mod chooser;
mod dialog;

use std::path::{Path, PathBuf};

pub use chooser::{Chooser, Purpose};
pub use dialog::Dialog;
use eframe::egui;

use super::Editor;
use super::dock::Tab;
use super::notices::Tone;
use crate::document::{Document, Home};
use crate::edit::land::Grid;
use crate::tools::Toolbox;
use crate::{counted, relocate, starter};

/// A reason to put the open map away.
#[derive(Clone, Debug)]
pub enum Leaving {
    New(Grid),
    Sample,
    ChooseMap,
    Open(PathBuf),
    Quit,
}

/// What to go on to once a save has succeeded.
type Then = Option<Leaving>;

impl Editor {
    /// Asks first if there is unsaved work.
    pub(super) fn leave(&mut self, ctx: &egui::Context, leaving: Leaving) {
        self.stop_playing(ctx);
        self.abandon_drag();
        if self.document.has_unsaved_work() {
            self.dialog = Some(Dialog::Unsaved(leaving));
        } else {
            self.leave_now(ctx, leaving);
        }
    }

    fn leave_now(&mut self, ctx: &egui::Context, leaving: Leaving) {
        let opened = match leaving {
            Leaving::New(grid) => starter::new_map(&self.document, &grid),
            Leaving::Sample => starter::sample(),
            Leaving::Open(path) => Document::open(&path, None).map_err(Into::into),
            Leaving::ChooseMap => return self.choose(ctx, Purpose::Open, None),
            Leaving::Quit => {
                self.may_close = true;
                return ctx.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        };
        match opened {
            Ok(document) => {
                (self.document, self.dialog, self.popup) = (document, None, None);
                self.greet_document();
            }
            Err(error) => self.dialog = Some(Dialog::failure("The map was not opened", error)),
        }
    }

    /// Forgets what belonged to the last map.
    pub(super) fn greet_document(&mut self) {
        self.toolbox = Toolbox::default();
        self.panels.reset();
        self.notices.withdraw_offers();
        (self.nudging, self.importing) = (None, None);
        let bookmarks = self.bookmarks_key().and_then(|key| self.settings.bookmarks.get(&key).cloned());
        self.viewport.reset(bookmarks.unwrap_or_default());
        self.reload_project_and_prefabs();
        if let Home::File(path) = self.document.home() {
            self.settings.remember_file(path);
        }
        self.is_newly_opened = true;
    }

    /// Shows the problems of a map that was just opened, once its files have loaded and all are known.
    pub(super) fn announce_problems(&mut self) {
        if self.document.is_loading() || self.document.is_checking() || !std::mem::take(&mut self.is_newly_opened) {
            return;
        }
        let count = self.document.problems().count();
        if count > 0 {
            self.notices.add(Tone::Warning, format!("{} has {}", self.document.file_name(), counted(count, "problem")));
            self.layout.reveal(Tab::Problems);
        }
    }

    pub(super) fn save(&mut self, ctx: &egui::Context, then: Then) {
        match self.document.home() {
            Home::File(path) => match self.document.changed_on_disk() {
                Some(changed) => {
                    self.dialog = Some(Dialog::ChangedOnDisk { changed: changed.to_owned(), path: path.clone(), then });
                }
                None => self.write(ctx, &path.clone(), None, then),
            },
            Home::Untitled | Home::BuiltIn { .. } => self.save_as(ctx, then),
        }
    }

    pub(super) fn save_as(&mut self, ctx: &egui::Context, then: Then) {
        self.choose(ctx, if self.document.is_built_in() { Purpose::ProjectFolder } else { Purpose::SaveAs }, then);
    }

    fn choose(&mut self, ctx: &egui::Context, purpose: Purpose, then: Then) {
        let near = match self.document.home() {
            Home::File(path) => path.parent(),
            Home::Untitled => Some(self.document.level().assets.root()),
            Home::BuiltIn { .. } => self.settings.recent.first().and_then(|path| path.parent()),
        };
        let chooser = Chooser::start(ctx, purpose, near, &self.document.file_name(), self.settings.own_file_chooser);
        self.dialog = Some(Dialog::Choosing(chooser, then));
    }

    fn use_choice(&mut self, ctx: &egui::Context, purpose: Purpose, path: PathBuf, then: Then) {
        match purpose {
            Purpose::SaveAs => match relocate::other_root(self.document.level(), &path) {
                Some(root) => self.dialog = Some(Dialog::AwayFromAssets { path, root, then }),
                None => self.write(ctx, &path, None, then),
            },
            Purpose::ProjectFolder => {
                // A typed name that ends in `.map` names the map, not a folder.
                let (folder, name) = match path.parent().zip(path.file_name()) {
                    Some((folder, name))
                        if !path.is_dir() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("map")) =>
                    {
                        (folder, PathBuf::from(name))
                    }
                    _ => (&*path, self.document.file_name().into()),
                };
                let root = relocate::project_folder_in(folder, &name.file_stem().unwrap_or_default().to_string_lossy());
                self.write_with_assets(ctx, &root.join(name), &root, then);
            }
            _ => self.leave_now(ctx, Leaving::Open(path)),
        }
    }

    fn write_with_assets(&mut self, ctx: &egui::Context, path: &Path, root: &Path, then: Then) {
        let saved = self.document.save_types().map_err(Into::into);
        match saved.and_then(|()| relocate::copy_assets(self.document.level(), root)) {
            Ok(warnings) => {
                self.notices.warn_of(warnings);
                self.write(ctx, path, Some(root), then);
            }
            Err(error) => self.dialog = Some(Dialog::failure("The map was not saved", error)),
        }
    }

    fn write(&mut self, ctx: &egui::Context, path: &Path, new_root: Option<&Path>, then: Then) {
        match self.document.save_to(path, new_root) {
            Ok(remark) => self.notices.warn_of(remark),
            Err(error) => {
                return self.dialog = Some(Dialog::failure("The map was not saved", error));
            }
        }
        self.reload_project_and_prefabs();
        self.settings.remember_file(path);
        self.notices.add(Tone::Info, format!("Saved {}", path.display()));
        then.into_iter().for_each(|leaving| self.leave_now(ctx, leaving));
    }
}
