//! The open document, and all that happens to it: edits, jobs, saves, changes on disk and the autosave.
//!
//! A [`Session`] is the only thing that changes its [`Document`]. Whoever drives it makes requests through its methods,
//! calls [`Session::update`] whenever the wake callback fires, and reads what happened from [`Session::next_event`].
//! A request that may take a while answers through a [`Pending`], which [`Session::wait`] can block on.
//!
//! Slow work runs on other threads, from snapshots. A **job** is work that the document has to wait for, such as a large
//! edit, and only one runs at a time. Saves and scans of the disk run while editing goes on.

mod autosaving;
mod editing;
mod event;
mod file_watcher;
mod job;
mod pending;
mod reloading;
mod remembering;
mod save_queue;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use editor_edit::commands::land::Grid;
use engine_level::store::StoreError;

use crate::camera::CameraPose;
use crate::document::{CHECKING_TIME, Document};
use crate::starter;
use crate::storage::EarlierSave;
use crate::task::Waker;
use autosaving::Autosave;
use job::Job;
use reloading::DiskMonitor;
use remembering::Remembered;
use save_queue::SaveQueue;

pub use autosaving::Recovery;
pub use editing::EditReport;
pub use event::Event;
pub use pending::{Pending, Poll};
pub use save_queue::{SaveError, SaveReport};

/// What one update gives to checking while the user does nothing.
const IDLE_CHECKING_TIME: Duration = Duration::from_millis(40);

/// What a session is started with.
#[derive(Clone)]
pub struct SessionOptions {
    /// Where autosaves and earlier saves are kept. With no folder, none are.
    pub data_folder: Option<PathBuf>,
    /// Past this many bytes, the oldest steps of the history are forgotten.
    pub undo_budget: usize,
}

/// What the user is doing, which decides how far an update may go.
#[derive(Clone, Copy, Debug, Default)]
pub struct UserActivity {
    /// Nothing is waiting for a quick answer, so more time can go to checking.
    pub is_idle: bool,
    /// A gesture, a question or typing is under way, and the map must not change beneath it.
    pub is_mid_edit: bool,
}

pub struct Session {
    document: Document,
    options: SessionOptions,
    waker: Waker,
    events: VecDeque<Event>,
    job: Option<Job>,
    saves: SaveQueue,
    /// The earlier saves of the document's file, newest first.
    earlier_saves: Vec<EarlierSave>,
    disk: DiskMonitor,
    autosave: Autosave,
    awaits_first_check: bool,
    /// What was hidden and locked when that was last stored.
    remembered: Remembered,
    /// Where the window looks from, if there is one. Until it says, this is where the map was last worked on.
    camera: Option<CameraPose>,
}

impl Session {
    /// Starts a session. Any thread may call `wake`, to ask for [`Session::update`].
    pub fn new(document: Document, options: SessionOptions, wake: impl Fn() + Send + 'static) -> Self {
        let waker = Waker::new(wake);
        let mut session = Self {
            disk: DiskMonitor::start(&document, &waker),
            autosave: Autosave::start(options.data_folder.clone(), &waker),
            document,
            options,
            waker,
            events: VecDeque::new(),
            job: None,
            saves: SaveQueue::default(),
            earlier_saves: Vec::new(),
            awaits_first_check: false,
            remembered: Remembered::default(),
            camera: None,
        };
        session.begin_document();
        session
    }

    /// Hands the session to another window, which hears of the document as if it had just been opened.
    pub fn hand_over(&mut self, wake: impl Fn() + Send + 'static) {
        self.waker.redirect(wake);
        self.begin_document();
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The waker for the tasks that run beside this session.
    pub fn waker(&self) -> &Waker {
        &self.waker
    }

    pub fn data_folder(&self) -> Option<&Path> {
        self.options.data_folder.as_deref()
    }

    /// The oldest event that has not been taken yet.
    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Opens a map in place of the document, as a job. It does not ask about unsaved work.
    pub fn open(&mut self, path: PathBuf, root: Option<PathBuf>) -> Pending<Result<(), StoreError>> {
        let title = format!("Opening {}", path.file_name().unwrap_or_default().display());
        let open = move || Document::open(&path, root.as_deref());
        self.start_job(title, open, |session, opened| {
            session.replace_document(opened?);
            Ok(())
        })
    }

    /// Makes a new map in place of the document, as a job. It does not ask about unsaved work.
    pub fn open_new_map(&mut self, grid: Grid) -> Pending<anyhow::Result<()>> {
        let make = starter::prepare_new_map(&self.document, grid);
        self.start_job("Making a new map", make, |session, made| {
            session.replace_document(made?);
            Ok(())
        })
    }

    /// Takes up another document, and drops the autosave of the last one.
    pub fn replace_document(&mut self, document: Document) {
        self.remember_camera();
        self.camera = None;
        self.document = document;
        self.autosave.discard();
        self.begin_document();
    }

    fn begin_document(&mut self) {
        self.events.push_back(Event::DocumentReplaced);
        self.saves = SaveQueue::default();
        self.disk.cancel_scan();
        // Git may have left the map unmerged.
        self.request_scan();
        self.document.set_undo_budget(self.options.undo_budget);
        self.list_earlier_saves();
        self.reload_project_and_prefabs();
        self.recall_view();
        self.awaits_first_check = true;
    }

    /// Takes in whatever has ended or changed since the last call, and checks the map a little more.
    pub fn update(&mut self, user: UserActivity) {
        self.wait_for_job(Duration::ZERO);
        if self.is_job_running() {
            return;
        }
        self.take_file_changes();
        self.document.catch_up_for(if user.is_idle { IDLE_CHECKING_TIME } else { CHECKING_TIME });
        self.wait_for_save(Duration::ZERO);
        self.advance_scan(user);
        self.start_queued_save();
        self.remember_view();
        if self.awaits_first_check && !self.document.is_loading() && !self.document.is_checking() {
            self.awaits_first_check = false;
            self.events.push_back(Event::FirstCheckEnded);
        }
    }

    /// How soon [`Session::update`] has more to do that no wake will announce.
    pub fn next_update(&self) -> Option<Duration> {
        const WHILE_LOADING: Duration = Duration::from_millis(40);
        let is_checking = self.document.is_checking();
        if is_checking && !self.document.checker().is_waiting() && !self.is_job_running() {
            Some(Duration::ZERO)
        } else if is_checking || self.document.is_loading() || self.awaits_first_check {
            Some(WHILE_LOADING)
        } else {
            None
        }
    }

    /// Whether a job, a save, a scan of the disk, loading or checking is under way.
    pub fn is_busy(&self) -> bool {
        self.is_job_running()
            || self.is_saving()
            || self.running_scan().is_some()
            || self.document.is_loading()
            || self.document.is_checking()
    }

    /// Updates the session until an answer comes, for a caller that has no window. `None` if the request was dropped.
    pub fn wait<T>(&mut self, pending: Pending<T>) -> Option<T> {
        const PAUSE: Duration = Duration::from_millis(2);
        loop {
            match pending.poll() {
                Poll::Ready(answer) => return Some(answer),
                Poll::Dropped => return None,
                Poll::Waiting => std::thread::sleep(PAUSE),
            }
            self.update(UserActivity::default());
        }
    }

    fn warn(&mut self, warning: impl std::fmt::Display) {
        self.events.push_back(Event::Warning(format!("{warning:#}")));
    }
}
