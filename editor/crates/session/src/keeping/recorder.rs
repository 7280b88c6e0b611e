//! Keeps a copy of the unsaved work on disk, from a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::unsaved::{Abandoned, Held, Work};

/// Between two writes, and before a failed one is tried again.
const REST: Duration = Duration::from_secs(1);

struct Message {
    /// `None` when nothing is unsaved.
    work: Option<Work>,
    /// To be removed once that is safe.
    supersedes: Option<Abandoned>,
}

/// Dropping it, as a panic does, waits for the last work to be written.
pub struct Recorder {
    messages: Option<mpsc::Sender<Message>>,
    thread: Option<std::thread::JoinHandle<()>>,
    trouble: Arc<Mutex<Option<String>>>,
}

#[derive(Default)]
struct Keeper {
    held: Option<Held>,
    /// What has not been written yet.
    due: Option<Option<Work>>,
    superseded: Vec<Abandoned>,
}

impl Recorder {
    /// `wake` is called when [`Recorder::trouble`] changes.
    pub fn start(folder: PathBuf, wake: impl Fn() + Send + 'static) -> Self {
        let ((sender, messages), trouble) = (mpsc::channel(), Arc::new(Mutex::new(None)));
        let shared = trouble.clone();
        let thread = std::thread::spawn(move || {
            let (mut keeper, mut earliest, mut is_ending) = (Keeper::default(), Instant::now(), false);
            while !is_ending {
                let wait = if keeper.due.is_some() {
                    earliest.saturating_duration_since(Instant::now())
                } else {
                    Duration::MAX
                };
                match messages.recv_timeout(wait) {
                    Ok(first) => std::iter::once(first).chain(messages.try_iter()).for_each(|it| keeper.take(it)),
                    Err(error) => is_ending = error == RecvTimeoutError::Disconnected,
                }
                if keeper.due.is_some() && (is_ending || Instant::now() >= earliest) {
                    let trouble = keeper.write(&folder).err().map(|error| format!("{error:#}"));
                    trouble.iter().filter(|_| is_ending).for_each(|trouble| log::error!("{trouble}"));
                    if std::mem::replace(&mut *shared.lock().unwrap_or_else(PoisonError::into_inner), trouble.clone())
                        != trouble
                    {
                        wake();
                    }
                    earliest = Instant::now() + REST;
                }
            }
        });
        Self { messages: Some(sender), thread: Some(thread), trouble }
    }

    /// `supersedes` is the copy that the work was recovered from.
    pub fn keep(&self, work: Option<Work>, supersedes: Option<Abandoned>) {
        if self.messages.as_ref().is_some_and(|messages| messages.send(Message { work, supersedes }).is_err()) {
            *self.trouble.lock().unwrap_or_else(PoisonError::into_inner) = Some("its thread has failed".to_owned());
        }
    }

    /// Why the last work could not be written.
    pub fn trouble(&self) -> Option<String> {
        self.trouble.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.messages = None;
        if let Some(Err(_)) = self.thread.take().map(std::thread::JoinHandle::join) {
            log::error!("the thread that keeps unsaved work has failed");
        }
    }
}

impl Keeper {
    fn take(&mut self, message: Message) {
        self.due = Some(message.work);
        self.superseded.extend(message.supersedes);
    }

    fn write(&mut self, folder: &Path) -> Result<()> {
        match &self.due {
            Some(Some(work)) => self
                .held
                .take()
                .map_or_else(|| Held::create(folder), Ok)
                .and_then(|it| self.held.insert(it).write(work))?,
            _ => self.held.take().map_or(Ok(()), Held::remove)?,
        }
        self.due = None;
        self.superseded.drain(..).try_for_each(Abandoned::discard)
    }
}
