//! Hearing from the session: its events, and its answers to the requests that took a while.

use editor_session::document::Home;
use editor_session::tools::Toolbox;
use editor_session::{Event, Pending, Poll};

use super::request::Callback;
use super::{Phase, Workbench};

/// Polls an answer, and once that has come, gives what is to be done with it.
pub(super) type Continuation = Box<dyn FnMut() -> Poll<Callback>>;

impl Workbench {
    /// Calls `then` with an answer of the session: now if it is there, and never if the request is dropped.
    pub fn when_ready<T: 'static>(&mut self, pending: Pending<T>, then: impl FnOnce(&mut Self, T) + 'static) {
        let mut then = Some(then);
        self.continuations.push(Box::new(move || match pending.poll() {
            Poll::Ready(answer) => match then.take() {
                Some(then) => Poll::Ready(Box::new(move |workbench| then(workbench, answer))),
                None => Poll::Dropped,
            },
            Poll::Waiting => Poll::Waiting,
            Poll::Dropped => Poll::Dropped,
        }));
        self.follow_session();
    }

    /// Runs work as a job, so that the document stays as it is until `then` has had the outcome.
    pub fn run_job<T: Send + 'static>(
        &mut self,
        title: impl Into<String>,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        let pending = self.session.run_job(title, work);
        self.when_ready(pending, then);
    }

    /// Deals with all that the session has to say. Events come before answers, which may count on them.
    pub fn follow_session(&mut self) {
        loop {
            if let Some(event) = self.session.next_event() {
                self.handle_event(&event);
            } else if let Some(callback) = self.take_ready_continuation() {
                callback(self);
            } else {
                return;
            }
            self.ctx.request_repaint();
        }
    }

    fn take_ready_continuation(&mut self) -> Option<Callback> {
        let mut index = 0;
        while let Some(continuation) = self.continuations.get_mut(index) {
            match continuation() {
                Poll::Waiting => index += 1,
                Poll::Dropped => drop(self.continuations.remove(index)),
                Poll::Ready(callback) => {
                    drop(self.continuations.remove(index));
                    return Some(callback);
                }
            }
        }
        None
    }

    fn handle_event(&mut self, event: &Event) {
        if let Event::DocumentReplaced = event {
            self.forget_last_document();
        } else if let Event::JobCancelled(_) = event {
            self.waiting.clear();
        }
        for hook in &self.registry.clone().event_hooks {
            hook(self, event);
        }
    }

    fn forget_last_document(&mut self) {
        self.phase = Phase::Running;
        self.dialog = None;
        self.popup = None;
        self.toolbox = Toolbox::default();
        self.notices.withdraw_offers();
        for feature in &mut self.features {
            feature.reset();
        }
        let bookmarks = self.bookmarks_key().and_then(|key| self.settings.bookmarks.get(&key).cloned());
        self.camera.reset(bookmarks.unwrap_or_default());
        if let Some(pose) = self.session.camera() {
            self.camera.start_at(pose);
        }
        if let Home::File(path) = self.session.document().home() {
            self.settings.remember_file(path);
        }
    }
}
