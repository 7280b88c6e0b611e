//! Work that goes on behind the designer's, and whose outcome needs a dialog.

use anyhow::Result;
use editor_session::task::{Task, TaskHandle};

pub struct Background<T> {
    task: Option<Task<T>>,
    /// The outcome of a task that has ended, while it waits for another dialog to be answered.
    unreported: Option<Result<T>>,
}

impl<T> Default for Background<T> {
    fn default() -> Self {
        Self { task: None, unreported: None }
    }
}

impl<T: Send + 'static> Background<T> {
    pub fn of(task: Task<T>) -> Self {
        Self { task: Some(task), unreported: None }
    }

    pub fn handle(&self) -> Option<&TaskHandle> {
        self.task.as_ref().map(Task::handle)
    }

    /// Whether it is running, or has not been reported yet.
    pub fn is_pending(&self) -> bool {
        self.task.is_some() || self.unreported.is_some()
    }

    /// The outcome, once the work has ended and no other dialog is open.
    pub fn take_outcome(&mut self, has_dialog: bool) -> Option<Result<T>> {
        if let Some(outcome) = Task::take(&mut self.task) {
            self.unreported = Some(outcome);
        }
        self.unreported.take_if(|_| !has_dialog)
    }
}
