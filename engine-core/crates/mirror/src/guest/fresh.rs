//! Taking the fresh bytes of a revision, and parts of the state before, with every bound checked.

use crate::error::{MirrorError, within};
use crate::wire::Splice;

pub const MISFIT: MirrorError = MirrorError::Malformed("an edit that does not fit the level");

/// The fresh bytes that have not been taken yet.
pub struct Fresh<'a>(pub &'a [u8]);

impl<'a> Fresh<'a> {
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], MirrorError> {
        self.0.split_off(..length).ok_or(MISFIT)
    }

    /// The text that a splice makes of an old one. `what` is the unit of its `limit`.
    pub fn splice(
        &mut self,
        old: &str,
        splice: Splice,
        limit: usize,
        what: &'static str,
    ) -> Result<String, MirrorError> {
        let old = old.as_bytes();
        let end = old.len().checked_sub(splice.kept_end).ok_or(MISFIT)?;
        let parts = [part(old, 0, splice.kept_start)?, self.take(splice.fresh)?, &old[end..]];
        within(parts.iter().map(|part| part.len()).sum(), limit, what)?;
        text_of(parts.concat())
    }
}

/// `count` items of a list from `first` on.
pub fn part<T>(list: &[T], first: usize, count: usize) -> Result<&[T], MirrorError> {
    list.get(first..).and_then(|rest| rest.get(..count)).ok_or(MISFIT)
}

pub fn text_of(bytes: Vec<u8>) -> Result<String, MirrorError> {
    String::from_utf8(bytes).map_err(|_| MirrorError::Malformed("text that is not UTF-8"))
}
