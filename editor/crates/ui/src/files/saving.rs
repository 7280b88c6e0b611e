//! Saving in the background, and taking in what others have saved.

use std::path::PathBuf;

use editor_edit::wording::counted;
use editor_session::document::{Destination, News, SaveOutcome, Sighting, TakenIn};
use editor_session::tools::Doing;
use editor_versioning::git;
use eframe::egui;
use engine_base::progress::{self, Cancelled};
use engine_level::prelude::*;
use engine_level::store::StoreError;

use super::{Dialog, Leaving, Then};
use crate::Editor;
use crate::actions::Action;
use crate::dock::Tab;
use crate::notices::Tone;
use crate::task::{Task, Watch};

/// A save that has been asked for.
#[derive(Clone, Default)]
pub struct Order {
    pub to: Destination,
    pub then: Then,
}

#[derive(Default)]
pub struct Traffic {
    saving: Option<Task<SaveOutcome>>,
    order: Order,
    next_order: Option<Order>,
    next_leaving: Option<Leaving>,
    looking: Option<Task<Sighting>>,
    pub should_look: bool,
    /// The file that stopped the last save, which is tried again once that has been merged.
    in_the_way: Option<PathBuf>,
}

impl Traffic {
    pub fn is_saving(&self) -> bool {
        self.saving.is_some() || self.in_the_way.is_some()
    }

    pub fn save_watch(&self) -> Option<&Watch> {
        self.saving.as_ref().map(|task| &task.watch)
    }

    pub fn look_watch(&self) -> Option<&Watch> {
        self.looking.as_ref().map(|task| &task.watch)
    }

    pub fn is_busy(&self) -> bool {
        self.is_saving() || self.looking.is_some()
    }
}

impl Editor {
    /// True if it has to wait for a save or an export.
    pub(super) fn holds_back(&mut self, leaving: &Leaving) -> bool {
        let must_wait = self.traffic.is_saving() || (self.exporting.is_some() && matches!(leaving, Leaving::Quit));
        self.traffic.next_leaving = Some(leaving.clone()).filter(|_| must_wait);
        must_wait
    }

    pub(super) fn write(&mut self, ctx: &egui::Context, order: Order) {
        if self.traffic.is_saving() {
            self.traffic.next_order = Some(order);
        } else if self.document.unsettled_conflicts() > 0 {
            self.dialog = Some(Dialog::Unsettled(order));
        } else {
            let (job, folder) = (self.document.start_save(order.to.clone()), self.safekeeping.folder.clone());
            self.traffic.saving = Some(Task::start(ctx, move || job.run(folder.as_deref())));
            // What it would find may be from before this save.
            self.traffic.should_look |= self.traffic.looking.take().is_some();
            self.traffic.order = order;
        }
    }

    /// Lets a save that is under way come to its end.
    pub(crate) fn await_save(&mut self, ctx: &egui::Context) {
        while let Some(outcome) = Task::wait(&mut self.traffic.saving, std::time::Duration::MAX) {
            self.finish_save(ctx, outcome);
        }
    }

    pub(crate) fn follow_traffic(&mut self, ctx: &egui::Context) {
        if let Some(outcome) = Task::take(&mut self.traffic.saving) {
            self.finish_save(ctx, outcome);
        }
        if self.job.is_running() {
            return;
        }
        // The map must not change under a gesture, a question or a field that is being typed in.
        let is_calm = self.dialog.is_none()
            && self.popup.is_none()
            && !self.toolbox.is_held()
            && self.toolbox.doing() != Doing::DrawingPath
            // The buttons' state stands still while the window is hidden.
            && !ctx.input(|input| input.raw.focused && input.pointer.primary_down())
            && !self.panels.source.is_being_typed_in();
        let may_look = self.traffic.saving.is_none() && (is_calm || self.traffic.in_the_way.is_some());
        if !may_look {
            self.traffic.should_look |= self.traffic.looking.take().is_some();
        } else if let Some(outcome) = Task::take(&mut self.traffic.looking) {
            let lost_before = self.document.lost_images().to_vec();
            let taken = outcome.map(|sighting| self.document.take_in(sighting));
            for path in self.document.lost_images().iter().filter(|path| !lost_before.contains(path)) {
                let file = self.document.level().assets.locate(path);
                let text = match file
                    .ok()
                    .and_then(|it| std::fs::read(it).ok())
                    .is_some_and(|it| engine_base::lfs::is_pointer(&it))
                {
                    true => format!("{path} cannot be read: {}", engine_base::lfs::NOT_FETCHED),
                    false => format!("{path} is gone or cannot be read. Saving puts it back"),
                };
                self.notices.add(Tone::Warning, text);
            }
            self.finish_look(ctx, taken);
        }
        if may_look && self.traffic.looking.is_none() && std::mem::take(&mut self.traffic.should_look) {
            match self.document.look_at_files() {
                Some(look) => {
                    // A merge that was cancelled half way may have given up on whole files.
                    let work = move || look.run().and_then(|sighting| Ok(progress::go_on().map(|()| sighting)?));
                    self.traffic.looking = Some(Task::start(ctx, work));
                }
                None => self.finish_look(ctx, Ok(TakenIn::Nothing)),
            }
        }
        if !self.traffic.is_saving() {
            let (order, leaving) = (self.traffic.next_order.take(), self.traffic.next_leaving.take());
            if let Some(order) = order.filter(|_| self.dialog.is_none()) {
                self.write(ctx, order);
            }
            if let Some(leaving) = leaving.filter(|_| self.dialog.is_none()) {
                self.leave(ctx, leaving);
            }
        }
    }

    fn finish_save(&mut self, ctx: &egui::Context, outcome: anyhow::Result<SaveOutcome>) {
        let order = self.traffic.order.clone();
        match outcome {
            Ok(SaveOutcome::NeedsEdit(command, reason)) => match self.document.execute(&command) {
                Ok(_) => {
                    self.notices.add(Tone::Warning, reason);
                    self.write(ctx, order);
                }
                Err(refusal) => self.dialog = Some(Dialog::failure("The map was not saved", refusal)),
            },
            Ok(SaveOutcome::Done(job, warnings)) => {
                self.document.finish_save(*job);
                self.reload_project_and_prefabs();
                self.list_earlier_saves();
                self.settings.remember_file(&order.to.path);
                self.notices.warn_of(warnings);
                let left_out =
                    if self.panels.source.typed().is_some() { ", without the Source panel's text" } else { "" };
                let text = format!("Saved {}{left_out}", order.to.path.display());
                match self.document.close_disputes() && matches!(order.then, Then::Nothing) {
                    true => {
                        self.notices.offer(Tone::Info, text, Action::MarkSettled.label(), Action::MarkSettled.into())
                    }
                    false => self.notices.add(Tone::Info, text),
                }
                match order.then {
                    Then::Nothing => {}
                    Then::Leave(leaving) => self.leave(ctx, leaving),
                    Then::MarkSettled => self.mark_settled(ctx),
                }
            }
            Err(error) if error.is::<Cancelled>() => {
                (self.traffic.next_order, self.traffic.next_leaving) = (None, None);
                self.notices.add(Tone::Warning, "The save was cancelled, and the files are as they were");
            }
            Err(error) => match error.downcast_ref() {
                Some(StoreError::Changed { path }) => {
                    (self.traffic.in_the_way, self.traffic.should_look) = (Some(path.clone()), true)
                }
                Some(StoreError::Interrupted { .. }) => {
                    let (map, root) = (order.to.path, Some(self.document.level().assets.root().to_owned()));
                    self.dialog = Some(Dialog::Interrupted { map, root, cause: error.to_string(), should_open: false });
                }
                _ => {
                    self.dialog = Some(Dialog::failure(
                        "The map was not saved",
                        format_args!("{error:#}\n\nThe files are as they were."),
                    ))
                }
            },
        }
    }

    fn finish_look(&mut self, ctx: &egui::Context, taken: anyhow::Result<TakenIn>) {
        let name = self.document.file_name();
        match &taken {
            Ok(TakenIn::TooLate) => return self.traffic.should_look = true,
            Ok(TakenIn::Nothing) => {}
            Ok(TakenIn::Gone) => {
                self.notices.add(Tone::Warning, format!("{name} is gone from its folder. Saving puts it back"))
            }
            Ok(TakenIn::News(news)) => self.tell_news(news),
            Err(error) if error.is::<Cancelled>() => {
                self.traffic.in_the_way = None;
                self.notices.add(Tone::Info, "Any change on disk will be looked for again before a save")
            }
            Err(error) => {
                self.document.note_ruined_file();
                self.notices.add(Tone::Warning, format!("{name} has changed on disk, but was not taken in: {error:#}"))
            }
        }
        if let Some(changed) = self.traffic.in_the_way.take() {
            match (taken, self.traffic.order.clone()) {
                (Ok(TakenIn::News(_)), order) => self.write(ctx, order),
                (_, order) => self.dialog = Some(Dialog::ChangedOnDisk { changed, order }),
            }
        }
    }

    fn tell_news(&mut self, News { before, summary, is_merged, is_from_git, conflicts, notes }: &News) {
        let name = self.document.file_name();
        let text = match (is_from_git, is_merged) {
            (true, _) => format!("Git has left {name} unmerged"),
            (_, true) => format!("Merged what changed on disk: {summary}"),
            _ => format!("Reloaded {name}: {summary}"),
        };
        self.notices.withdraw_offers();
        self.notices.warn_of(notes.iter().cloned());
        self.panels.changes.before_news = Some(before.clone());
        let (show, compare) = ("Show what changed", Action::CompareWithBeforeNews.into());
        if *conflicts > 0 {
            self.notices.offer(
                Tone::Warning,
                format!("{text}. Settle {}", counted(*conflicts, "conflict")),
                show,
                compare,
            );
            self.layout.reveal(Tab::Conflicts);
        } else if *is_from_git {
            self.notices.offer(
                Tone::Info,
                format!("{text}, but it has no conflicts"),
                Action::MarkSettled.label(),
                Action::MarkSettled.into(),
            );
        } else {
            self.notices.offer(Tone::Info, text, show, compare);
        }
    }

    /// Saves first, if need be.
    pub(crate) fn mark_settled(&mut self, ctx: &egui::Context) {
        let Some(places) = self.document.places() else { return };
        if self.document.has_unsaved_work() {
            return self.save(ctx, Then::MarkSettled);
        }
        match git::mark_settled(&places, self.document.saved_version()) {
            Ok(advice) => {
                self.notices.add(Tone::Info, "Added to Git. Commit to finish the merge");
                advice.into_iter().for_each(|advice| self.notices.add(Tone::Warning, advice));
            }
            Err(error) => self.dialog = Some(Dialog::failure("Git was not told", error)),
        }
        self.traffic.should_look = true;
    }
}
