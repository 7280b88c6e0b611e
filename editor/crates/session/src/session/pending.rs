//! The answer to a request that may take the session a while.

use std::sync::mpsc::{self, TryRecvError};

/// An answer that may not be there yet. It arrives during a later call on the session that gave it.
#[must_use = "the request may be refused"]
pub struct Pending<T>(mpsc::Receiver<T>);

/// How a [`Pending`] answer stands.
pub enum Poll<T> {
    Ready(T),
    Waiting,
    /// The request was cancelled or superseded, so no answer will come.
    Dropped,
}

/// The session's end of a [`Pending`] answer.
pub(super) struct Reply<T>(mpsc::Sender<T>);

impl<T> Pending<T> {
    pub(super) fn new() -> (Reply<T>, Self) {
        let (sender, receiver) = mpsc::channel();
        (Reply(sender), Self(receiver))
    }

    pub(super) fn ready(answer: T) -> Self {
        let (reply, pending) = Self::new();
        reply.send(answer);
        pending
    }

    pub fn poll(&self) -> Poll<T> {
        match self.0.try_recv() {
            Ok(answer) => Poll::Ready(answer),
            Err(TryRecvError::Empty) => Poll::Waiting,
            Err(TryRecvError::Disconnected) => Poll::Dropped,
        }
    }
}

impl<T> Reply<T> {
    pub fn send(self, answer: T) {
        // Sending fails only if the caller has dropped its end, and so does not want the answer.
        self.0.send(answer).ok();
    }
}
