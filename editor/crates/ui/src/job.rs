//! Work that the document has to wait for. If it lasts, the window shows how far it has got and offers to cancel it.

use std::time::Duration;

use eframe::egui;

use super::files::Dialog;
use super::notices::Tone;
use super::task::Task;
use super::{Editor, Request, widgets};

/// A job that ends within this takes effect in the frame that started it.
const WAITED_FOR: Duration = Duration::from_millis(60);

/// What is left to do on the window's thread.
type Ending = Box<dyn FnOnce(&mut Editor) + Send>;

#[derive(Default)]
pub struct Job {
    title: String,
    task: Option<Task<Ending>>,
    /// What was asked for behind it. That counts on the job, so it is cancelled along with it.
    pub waiting: Vec<Request>,
}

impl Job {
    pub fn is_running(&self) -> bool {
        self.task.is_some()
    }
}

impl Editor {
    /// Nothing changes the document until `end` has had the outcome of `work`. After a cancel it never does.
    pub(super) fn run_job<T: Send + 'static>(
        &mut self,
        title: impl Into<String>,
        work: impl FnOnce() -> T + Send + 'static,
        end: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let work = move || {
            let outcome = work();
            Ok(Box::new(move |editor: &mut Self| end(editor, outcome)) as Ending)
        };
        (self.job.title, self.job.task) = (title.into(), Some(Task::start(&self.ctx, work)));
        self.await_job(WAITED_FOR);
    }

    pub(super) fn await_job(&mut self, longest: Duration) {
        match Task::wait(&mut self.job.task, longest) {
            Some(Ok(ending)) => ending(self),
            Some(Err(error)) => self.dialog = Some(Dialog::failure("That was not done", error)),
            None => {}
        }
    }

    /// Ends a job that is done, and gives the requests that were waiting for it.
    pub(super) fn follow_job(&mut self) -> Vec<Request> {
        self.await_job(Duration::ZERO);
        if self.job.is_running() { Vec::new() } else { std::mem::take(&mut self.job.waiting) }
    }

    pub(super) fn cancel_job(&mut self) {
        if self.job.task.take().is_some() {
            self.job.waiting.clear();
            self.document.cancel_preview();
            self.leave_blank_page();
            self.notices.add(Tone::Info, format!("{} was cancelled", self.job.title));
            self.ctx.request_repaint();
        }
    }

    pub(super) fn show_job(&mut self, ctx: &egui::Context) {
        let Some(watch) = self.job.task.as_ref().map(|task| &task.watch) else { return };
        let (modal, title) = (widgets::modal(ctx, "job"), &self.job.title);
        // At first it only keeps the pointer off the panels.
        let is_clicked = if watch.is_noticed(ctx) {
            let shown = modal.show(ctx, |ui| {
                ui.set_width(340.0);
                ui.add(egui::Label::new(egui::RichText::new(title).heading()).truncate());
                ui.add(watch.bar("Working"));
                widgets::dialog_buttons(ui, &["Cancel"])
            });
            shown.inner.is_some()
        } else {
            modal.backdrop_color(egui::Color32::TRANSPARENT).frame(egui::Frame::NONE).show(ctx, |_| false).inner
        };
        if is_clicked || ctx.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.cancel_job();
        }
    }
}
