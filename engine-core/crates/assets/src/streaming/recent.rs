//! Keeps what was used last alive, up to a budget.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// So many are kept however large they are, since one question can need them all at once.
const FEWEST: usize = 8;

pub struct Recent<T> {
    pub budget: usize,
    bytes: usize,
    clock: u64,
    /// When each was last used, by its address.
    times: HashMap<usize, u64>,
    by_time: BTreeMap<u64, (Arc<T>, usize)>,
}

impl<T> Recent<T> {
    pub fn new(budget: usize) -> Self {
        Self { budget, bytes: 0, clock: 0, times: HashMap::new(), by_time: BTreeMap::new() }
    }

    /// Notes a use of something, and lets go of the oldest that there is no more room for.
    pub fn touch(&mut self, item: &Arc<T>, bytes: usize) {
        self.clock += 1;
        match self.times.insert(Arc::as_ptr(item).addr(), self.clock) {
            Some(before) => drop(self.by_time.remove(&before)),
            None => self.bytes += bytes,
        }
        self.by_time.insert(self.clock, (item.clone(), bytes));
        while self.bytes > self.budget
            && self.by_time.len() > FEWEST
            && let Some((_, (oldest, bytes))) = self.by_time.pop_first()
        {
            self.times.remove(&Arc::as_ptr(&oldest).addr());
            self.bytes -= bytes;
        }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.budget);
    }
}
