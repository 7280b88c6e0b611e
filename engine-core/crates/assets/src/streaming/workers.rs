//! The threads that read terrain images in the background.
//!
//! They are not rayon's, where thousands of waiting images would hold up every model and every parallel loop.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex};

use engine_base::sync::lock;

use crate::load_mode::LoadProgress;

static MOST_THREADS: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone, Copy)]
pub enum Urgency {
    /// Somebody has nothing to show or to check until it is done.
    Needed,
    Later,
}

#[derive(Default)]
struct State {
    /// A queue for each [`Urgency`].
    waiting: [VecDeque<Job>; 2],
    threads: usize,
    progress: LoadProgress,
}

/// Threads start when there is work, and end when there is none.
#[derive(Default)]
pub struct Workers(Arc<Mutex<State>>);

impl Workers {
    pub fn add(&self, urgency: Urgency, job: impl FnOnce() + Send + 'static) {
        let mut state = lock(&self.0);
        state.waiting[urgency as usize].push_back(Box::new(job));
        state.progress.total += 1;
        if state.threads < *MOST_THREADS {
            state.threads += 1;
            let shared = self.0.clone();
            std::thread::spawn(move || work(&shared));
        }
    }

    /// Both counts are 0 while there is no work.
    pub fn progress(&self) -> LoadProgress {
        lock(&self.0).progress
    }
}

fn work(shared: &Mutex<State>) {
    let mut state = lock(shared);
    while let Some(job) = state.waiting.iter_mut().find_map(VecDeque::pop_front) {
        drop(state);
        job();
        state = lock(shared);
        state.progress.done += 1;
        if state.progress.done == state.progress.total {
            state.progress = LoadProgress::default();
        }
    }
    state.threads -= 1;
}
