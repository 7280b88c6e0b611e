//! Jobs: work that the document has to wait for.
//!
//! A job works from a snapshot on another thread, and the session takes in its outcome at the end. Nothing has changed
//! until then, so cancelling a job is just dropping it.

use std::time::Duration;

use super::{Event, Pending, Session};
use crate::task::{Task, TaskHandle};

/// A job that ends within this takes effect before the call that started it returns.
const GRACE_PERIOD: Duration = Duration::from_millis(60);

/// The part of a job that is left to do on the session's thread.
type Completion = Box<dyn FnOnce(&mut Session) + Send>;

pub(super) struct Job {
    title: String,
    task: Task<Completion>,
}

impl Session {
    pub fn is_job_running(&self) -> bool {
        self.job.is_some()
    }

    /// The title of the job that is running, and its progress.
    pub fn running_job(&self) -> Option<(&str, &TaskHandle)> {
        self.job.as_ref().map(|job| (job.title.as_str(), job.task.handle()))
    }

    /// Runs work as a job, for a caller that needs the document to stay as it is meanwhile.
    pub fn run_job<T: Send + 'static>(
        &mut self,
        title: impl Into<String>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Pending<T> {
        self.start_job(title, work, |_, outcome| outcome)
    }

    /// Runs `work` on another thread. Unless the job is cancelled, `complete` then turns its outcome into the answer.
    pub(super) fn start_job<W: Send + 'static, T: Send + 'static>(
        &mut self,
        title: impl Into<String>,
        work: impl FnOnce() -> W + Send + 'static,
        complete: impl FnOnce(&mut Self, W) -> T + Send + 'static,
    ) -> Pending<T> {
        self.finish_job();
        let (reply, pending) = Pending::new();
        let task = Task::start(&self.waker, move || {
            let outcome = work();
            let completion: Completion = Box::new(move |session| reply.send(complete(session, outcome)));
            Ok(completion)
        });
        self.job = Some(Job { title: title.into(), task });
        self.wait_for_job(GRACE_PERIOD);
        pending
    }

    /// Waits for the job that is running, however long it takes.
    pub(super) fn finish_job(&mut self) {
        self.wait_for_job(Duration::MAX);
    }

    /// Takes in the job that is running, if it ends within the timeout.
    pub fn wait_for_job(&mut self, timeout: Duration) {
        let Some(outcome) = self.job.as_ref().and_then(|job| job.task.wait(timeout)) else { return };
        self.job = None;
        match outcome {
            Ok(complete) => complete(self),
            Err(error) => self.events.push_back(Event::JobFailed(error)),
        }
    }

    pub fn cancel_job(&mut self) {
        if let Some(job) = self.job.take() {
            self.document.cancel_preview();
            self.events.push_back(Event::JobCancelled(job.title));
        }
    }
}
