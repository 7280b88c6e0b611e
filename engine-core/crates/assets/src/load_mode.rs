//! Asking for an asset without waiting for it.

/// Whether to wait for an asset that is not loaded yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadMode {
    /// Answer once it has loaded.
    Wait,
    /// Answer `None`, and have a worker thread load it.
    Background,
}

/// How many of the files asked for in the background are done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoadProgress {
    pub done: usize,
    pub total: usize,
}
