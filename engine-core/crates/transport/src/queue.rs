//! A bounded queue of messages between callers' threads and one task on the network thread.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use engine_base::sync::lock;
use tokio::sync::Notify;

use crate::closed::Closed;
use crate::limits::LEAST_MESSAGE_COST;

/// Why a message was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SendError {
    #[error("too much is already waiting to be sent")]
    Full,
    #[error("the message is larger than its channel allows")]
    TooLarge,
    #[error("the connection is closed")]
    Closed,
}

pub struct Queue {
    capacity: usize,
    state: Mutex<State>,
    wake_threads: Condvar,
    wake_task: Notify,
}

#[derive(Default)]
struct State {
    messages: VecDeque<Vec<u8>>,
    /// The cost of the messages, and of one that has been taken and not yet released.
    bytes: usize,
    closed: Option<Closed>,
}

fn cost(length: usize) -> usize {
    length.max(LEAST_MESSAGE_COST)
}

impl State {
    fn has_room(&self, length: usize, capacity: usize) -> bool {
        self.bytes == 0 || self.bytes + cost(length) <= capacity
    }

    fn push(&mut self, message: Vec<u8>) {
        self.bytes += cost(message.len());
        self.messages.push_back(message);
    }

    fn pop(&mut self) -> Option<Vec<u8>> {
        let message = self.messages.pop_front()?;
        self.bytes -= cost(message.len());
        Some(message)
    }
}

impl Queue {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, state: Mutex::default(), wake_threads: Condvar::new(), wake_task: Notify::new() }
    }

    pub fn bytes(&self) -> usize {
        lock(&self.state).bytes
    }

    /// Takes no more messages. Those in the queue can still be taken out.
    pub fn close(&self, why: &Closed) {
        lock(&self.state).closed.get_or_insert_with(|| why.clone());
        self.wake_threads.notify_all();
        self.wake_task.notify_one();
    }
}

/// The side of the callers' threads.
impl Queue {
    pub fn send(&self, message: Vec<u8>) -> Result<(), SendError> {
        let must_wait = |state: &mut State| state.closed.is_none() && !state.has_room(message.len(), self.capacity);
        let state = self.wake_threads.wait_while(lock(&self.state), must_wait).unwrap_or_else(PoisonError::into_inner);
        self.send_locked(state, message)
    }

    pub fn try_send(&self, message: Vec<u8>) -> Result<(), SendError> {
        self.send_locked(lock(&self.state), message)
    }

    fn send_locked(&self, mut state: MutexGuard<'_, State>, message: Vec<u8>) -> Result<(), SendError> {
        if state.closed.is_some() {
            return Err(SendError::Closed);
        }
        if !state.has_room(message.len(), self.capacity) {
            return Err(SendError::Full);
        }
        state.push(message);
        self.wake_task.notify_one();
        Ok(())
    }

    pub fn receive(&self, timeout: Duration) -> Result<Option<Vec<u8>>, Closed> {
        let mut state = lock(&self.state);
        if !timeout.is_zero() {
            let must_wait = |state: &mut State| state.closed.is_none() && state.messages.is_empty();
            let waited = self.wake_threads.wait_timeout_while(state, timeout, must_wait);
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        if let Some(message) = state.pop() {
            self.wake_task.notify_one();
            return Ok(Some(message));
        }
        state.closed.clone().map_or(Ok(None), Err)
    }
}

/// The side of the network's task.
impl Queue {
    /// The next message to send, which takes up room until it is released. `None` means closed and empty.
    pub async fn take(&self) -> Option<Vec<u8>> {
        loop {
            {
                let mut state = lock(&self.state);
                if !state.messages.is_empty() || state.closed.is_some() {
                    return state.messages.pop_front();
                }
            }
            self.wake_task.notified().await;
        }
    }

    pub fn release(&self, message: Vec<u8>) {
        lock(&self.state).bytes -= cost(message.len());
        self.wake_threads.notify_all();
    }

    pub async fn room_for(&self, length: usize) {
        while !lock(&self.state).has_room(length, self.capacity) {
            self.wake_task.notified().await;
        }
    }

    /// Adds a message whether or not there is room.
    pub fn deliver(&self, message: Vec<u8>) {
        let mut state = lock(&self.state);
        if state.closed.is_none() {
            state.push(message);
            self.wake_threads.notify_all();
        }
    }

    pub fn deliver_dropping_oldest(&self, message: Vec<u8>) {
        let mut state = lock(&self.state);
        while !state.has_room(message.len(), self.capacity) {
            state.pop();
        }
        state.push(message);
    }
}
