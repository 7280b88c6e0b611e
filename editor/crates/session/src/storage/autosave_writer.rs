//! Writes the autosave from a thread of its own, at most once a second.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use engine_base::sync::lock;

use super::autosave::{AbandonedAutosave, AutosaveFolder};
use super::error::StorageError;
use super::unsaved_work::UnsavedWork;

/// The pause between two writes, and before a failed one is tried again.
const PAUSE: Duration = Duration::from_secs(1);

struct Request {
    /// `None` when nothing is unsaved.
    work: Option<UnsavedWork>,
    /// An older autosave, to be removed once this one is on disk.
    supersedes: Option<AbandonedAutosave>,
}

/// The reason why the last write failed, as the user is told it. Both threads share it.
#[derive(Clone, Default)]
struct LastFailure(Arc<Mutex<Option<String>>>);

impl LastFailure {
    fn get(&self) -> Option<String> {
        lock(&self.0).clone()
    }

    /// True if that is a change.
    fn set(&self, failure: Option<String>) -> bool {
        let mut last = lock(&self.0);
        let has_changed = *last != failure;
        *last = failure;
        has_changed
    }
}

/// The handle of the thread that writes the autosave. Dropping it, as a panic does, waits for the last write.
pub struct AutosaveWriter {
    requests: Option<mpsc::Sender<Request>>,
    thread: Option<JoinHandle<()>>,
    failure: LastFailure,
}

impl AutosaveWriter {
    /// Starts the thread. It calls `wake` when writing starts to fail, fails in another way, or works again.
    pub fn start(data_folder: PathBuf, wake: impl Fn() + Send + 'static) -> Self {
        let (sender, requests) = mpsc::channel();
        let failure = LastFailure::default();
        let worker = Worker {
            data_folder,
            failure: failure.clone(),
            folder: None,
            work: None,
            is_due: false,
            superseded: Vec::new(),
        };
        let thread = std::thread::spawn(move || worker.run(&requests, wake));
        Self { requests: Some(sender), thread: Some(thread), failure }
    }

    /// Has the autosave hold this work, or with `None` removes it. `supersedes` is the autosave that the work came from.
    pub fn keep(&self, work: Option<UnsavedWork>, supersedes: Option<AbandonedAutosave>) {
        if let Some(requests) = &self.requests
            && requests.send(Request { work, supersedes }).is_err()
        {
            self.failure.set(Some("its thread has failed".to_owned()));
        }
    }

    /// Why the last work could not be written.
    pub(crate) fn failure(&self) -> Option<String> {
        self.failure.get()
    }
}

impl Drop for AutosaveWriter {
    fn drop(&mut self) {
        self.requests = None;
        if let Some(thread) = self.thread.take()
            && thread.join().is_err()
        {
            log::error!("the thread that writes the autosave has failed");
        }
    }
}

/// The state of the thread.
struct Worker {
    data_folder: PathBuf,
    failure: LastFailure,
    /// The autosave's own folder, which exists only while there is unsaved work.
    folder: Option<AutosaveFolder>,
    /// Whether the last request has yet to be carried out.
    is_due: bool,
    /// The work of that request.
    work: Option<UnsavedWork>,
    superseded: Vec<AbandonedAutosave>,
}

impl Worker {
    fn run(mut self, requests: &mpsc::Receiver<Request>, wake: impl Fn()) {
        let mut next_write = Instant::now();
        let mut is_ending = false;
        while !is_ending {
            let timeout =
                if self.is_due { next_write.saturating_duration_since(Instant::now()) } else { Duration::MAX };
            match requests.recv_timeout(timeout) {
                Ok(first) => {
                    for request in std::iter::once(first).chain(requests.try_iter()) {
                        self.is_due = true;
                        self.work = request.work;
                        self.superseded.extend(request.supersedes);
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => is_ending = true,
            }
            if self.is_due && (is_ending || Instant::now() >= next_write) {
                let failure = self.write().err().map(|error| error.to_string());
                // Nobody is left to ask for the failure.
                if is_ending && let Some(failure) = &failure {
                    log::error!("{failure}");
                }
                if self.failure.set(failure) {
                    wake();
                }
                next_write = Instant::now() + PAUSE;
            }
        }
    }

    fn write(&mut self) -> Result<(), StorageError> {
        match (&self.work, self.folder.take()) {
            (Some(work), Some(folder)) => self.folder.insert(folder).write(work)?,
            (Some(work), None) => self.folder.insert(AutosaveFolder::create(&self.data_folder)?).write(work)?,
            (None, Some(folder)) => folder.remove()?,
            (None, None) => {}
        }
        self.is_due = false;
        self.work = None;
        for autosave in self.superseded.drain(..) {
            autosave.discard()?;
        }
        Ok(())
    }
}
