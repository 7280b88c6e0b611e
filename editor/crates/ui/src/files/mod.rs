//! New, Open, Save and Quit, and the questions that they ask on the way.

mod browser;
mod chooser;
mod dialog;
mod safekeeping;
mod saving;

use std::path::{Path, PathBuf};

use editor_edit::commands::land::Grid;
use editor_edit::wording::counted;
use editor_exchange::relocate;
use editor_session::document::{Destination, Document, Home};
use editor_session::starter;
use editor_session::tools::Toolbox;
use eframe::egui;

use super::Editor;
use super::dock::Tab;
use super::notices::Tone;
use super::popups::Popup;
use saving::Order;

pub use chooser::{Chooser, Purpose};
pub use dialog::Dialog;
pub use safekeeping::Safekeeping;
pub use saving::Traffic;

/// A reason to put the open map away.
#[derive(Clone, Debug)]
pub enum Leaving {
    New(Grid),
    Sample,
    ChooseMap,
    /// With the root, if one was named.
    Open(PathBuf, Option<PathBuf>),
    Recover,
    Quit,
}

/// What to go on to once a save has succeeded.
#[derive(Clone, Default)]
pub enum Then {
    #[default]
    Nothing,
    Leave(Leaving),
    MarkSettled,
}

impl Editor {
    /// Asks first if there is unsaved work.
    pub(super) fn leave(&mut self, ctx: &egui::Context, leaving: Leaving) {
        self.stop_playing(ctx);
        self.abandon_drag();
        if let Some(Popup::Type(form)) = &mut self.popup
            && form.has_changes()
        {
            form.trouble = "These changes would be lost. Apply or cancel them first".to_owned();
            return;
        }
        if self.holds_back(&leaving) {
            return;
        }
        if self.has_unsaved_work() {
            self.dialog = Some(Dialog::Unsaved(leaving));
        } else {
            self.leave_now(ctx, leaving);
        }
    }

    fn leave_now(&mut self, ctx: &egui::Context, leaving: Leaving) {
        let opened = match leaving {
            Leaving::New(grid) => starter::new_map(&self.document, &grid),
            Leaving::Sample => starter::sample(),
            Leaving::Open(path, root) => return self.open(path, root),
            Leaving::Recover => return self.recover(),
            Leaving::ChooseMap => return self.choose(ctx, Purpose::Open, Then::Nothing),
            Leaving::Quit => {
                self.may_close = true;
                self.settings.window = super::window::shape_now(ctx, self.settings.window);
                self.safekeeping.forget();
                return ctx.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        };
        match opened {
            Ok(document) => self.take_document(document),
            Err(error) => self.dialog = Some(Dialog::failure("The map was not opened", error)),
        }
    }

    pub(super) fn open(&mut self, path: PathBuf, root: Option<PathBuf>) {
        let title = format!("Opening {}", path.file_name().unwrap_or_default().display());
        let work = move || Document::open(&path, root.as_deref()).map_err(|error| (error, root));
        self.run_job(title, work, |editor, opened| match opened {
            Ok(document) => {
                let is_first = editor.is_blank;
                editor.take_document(document);
                if is_first {
                    editor.offer_abandoned_work();
                }
            }
            Err((error, root)) => {
                editor.leave_blank_page();
                editor.dialog = Some(Dialog::not_opened(error, root));
            }
        });
    }

    /// Falls back on the sample world, where the first map was not opened.
    pub(super) fn leave_blank_page(&mut self) {
        if self.is_blank {
            self.leave_now(&self.ctx.clone(), Leaving::Sample);
        }
    }

    fn take_document(&mut self, document: Document) {
        (self.document, self.dialog, self.popup, self.is_blank) = (document, None, None, false);
        self.safekeeping.forget();
        self.greet_document();
    }

    /// Forgets what belonged to the last map.
    pub(super) fn greet_document(&mut self) {
        self.toolbox = Toolbox::default();
        self.panels.reset();
        self.notices.withdraw_offers();
        (self.nudging, self.importing, self.traffic) = (None, None, Traffic::default());
        // Git may have left it unmerged.
        self.traffic.should_look = true;
        self.document.set_undo_budget(self.settings.undo_memory_mib.saturating_mul(1 << 20));
        self.list_earlier_saves();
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
            self.layout.reveal(if self.document.unsettled_conflicts() > 0 { Tab::Conflicts } else { Tab::Problems });
        }
    }

    pub(super) fn save(&mut self, ctx: &egui::Context, then: Then) {
        match self.document.file() {
            Some(path) => self.write(ctx, Order { to: Destination::at(path), then }),
            None => self.save_as(ctx, then),
        }
    }

    pub(super) fn save_as(&mut self, ctx: &egui::Context, then: Then) {
        self.choose(ctx, if self.document.is_built_in() { Purpose::ProjectFolder } else { Purpose::SaveAs }, then);
    }

    fn choose(&mut self, ctx: &egui::Context, purpose: Purpose, then: Then) {
        let near = match self.document.home() {
            Home::File(path) => path.parent().map(Path::to_owned),
            Home::Untitled => Some(self.document.level().assets.root().to_owned()),
            Home::BuiltIn { .. } => self.settings.recent.first().and_then(|map| {
                // Beside the last project, not inside it.
                let root = engine_level::store::project_folder(map.parent()?);
                root.as_ref().unwrap_or(map).parent().map(Path::to_owned)
            }),
        };
        let chooser =
            Chooser::start(ctx, purpose, near.as_deref(), &self.document.file_name(), self.settings.own_file_chooser);
        self.dialog = Some(Dialog::Choosing(chooser, then));
    }

    fn use_choice(&mut self, ctx: &egui::Context, purpose: Purpose, path: PathBuf, then: Then) {
        match purpose {
            Purpose::SaveAs => {
                let new_root = relocate::other_root(self.document.level(), &path);
                let order = Order { to: Destination { path, new_root, ..Destination::default() }, then };
                if order.to.new_root.is_some() {
                    self.dialog = Some(Dialog::AwayFromAssets(order))
                } else {
                    self.write(ctx, order)
                }
            }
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
                let to = Destination {
                    path: root.join(name),
                    new_root: Some(root),
                    copies_assets: true,
                    overwrites: Vec::new(),
                };
                self.write(ctx, Order { to, then });
            }
            _ => self.leave_now(ctx, Leaving::Open(path, None)),
        }
    }
}
