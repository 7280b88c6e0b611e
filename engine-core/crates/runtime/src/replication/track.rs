//! The places that something was at, for drawing it between them.

use std::collections::VecDeque;

const MOST_SAMPLES: usize = 64;
/// Something that was not heard of for longer than this stood still, and only set out just before its next sample.
const LONGEST_GAP: f64 = 0.6;
const USUAL_GAP: f64 = 0.1;

pub trait Blend: Clone {
    /// What lies a share of the way from this to a later sample.
    fn blend(&self, later: &Self, share: f64) -> Self;
}

/// Samples with their game times, the oldest first.
pub struct Track<T>(VecDeque<(f64, T)>);

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Blend> Track<T> {
    /// Adds a sample. Any that is not older is of a game that has started again, and is dropped.
    pub fn add(&mut self, time: f64, sample: T) {
        self.0.retain(|(earlier, _)| *earlier < time);
        if let Some((last_time, last)) = self.0.back().cloned()
            && time - last_time > LONGEST_GAP
        {
            self.0.push_back((time - USUAL_GAP, last));
        }
        self.0.push_back((time, sample));
        self.0.drain(..self.0.len().saturating_sub(MOST_SAMPLES));
    }

    /// How it was at some time. It is never taken past its last sample, which could put it inside a wall.
    pub fn at(&self, time: f64) -> Option<T> {
        let next = self.0.partition_point(|(own, _)| *own <= time);
        let (since, from) = self.0.get(next.saturating_sub(1))?;
        match self.0.get(next).filter(|_| next > 0) {
            Some((until, to)) => Some(from.blend(to, (time - since) / (until - since))),
            None => Some(from.clone()),
        }
    }
}
