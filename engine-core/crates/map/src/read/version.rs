//! Reading another version of a map a part at a time, so that only what differs from it takes any memory.

use std::sync::Arc;

use engine_base::encoding::Codec;
use engine_base::lines;
use engine_base::progress::Stage;

use super::error::ReadError;
use super::sequential::{READING, assemble};
use super::sharing::SharingReader;
use crate::map::Map;
use crate::page::Page;
use crate::syntax::MAX_LINE_BYTES;
use crate::syntax::content::PageStart;
use crate::syntax::reader::read_page;

/// How much is read at a time: little enough to stay in a core's cache.
pub(super) const PART_BYTES: usize = 1 << 18;

/// A map in the making. It shares the pages that it has in common with another, which also makes the two quick to
/// compare.
pub struct VersionReader<'a> {
    /// The end of the text, which is added to here. At least its last line is always left.
    pub text: String,
    /// How long `text` must be before it is worth reading.
    due_at: usize,
    head: Option<Arc<Page>>,
    pages: SharingReader<'a>,
    stage: Stage,
}

impl<'a> VersionReader<'a> {
    /// Starts with no text. It will share the pages of `like`.
    pub fn of(like: &'a Map) -> Self {
        let stage = Stage::begin(READING, like.pages().map(|page| page.content.length).sum());
        let pages = SharingReader::new(like.pages().skip(1), like.next_object_id);
        Self { text: String::new(), due_at: PART_BYTES, head: None, pages, stage }
    }

    /// Reads what it can of the text so far, if there is enough of it.
    pub fn digest(&mut self) -> Result<(), ReadError> {
        if self.text.len() >= self.due_at {
            // Not after a CR, whose LF may be yet to come.
            let end = lines::start(&self.text, self.text.trim_end_matches('\r').len());
            let done = self.read(end, false)?;
            self.text.drain(..done);
            self.due_at = PART_BYTES.max(2 * self.text.len());
        }
        Ok(())
    }

    /// Reads the rest of the text, and gives the map. `codec` must be able to write the text.
    pub fn finish(mut self, codec: Codec) -> Result<Map, ReadError> {
        self.read(self.text.len(), true)?;
        let head = self.head.unwrap_or_else(|| Page::detached("", Default::default(), Vec::new()));
        assemble(codec, head, self.pages.zones, self.pages.next_id)
    }

    /// Reads the text up to `end`, and gives how much of it has become pages.
    fn read(&mut self, end: usize, is_the_end: bool) -> Result<usize, ReadError> {
        if let Some(at) = lines::first_longer_than(&self.text, MAX_LINE_BYTES) {
            let before = self.head.iter().chain(self.pages.zones.iter().flatten()).map(|page| page.line_breaks());
            return Err(ReadError::LineTooLong(before.sum::<usize>() + lines::count_breaks(&self.text[..at]) + 1));
        }
        let text = &self.text[..end];
        let mut at = 0;
        if self.head.is_none() {
            let (head, next) = read_page(text, PageStart::File);
            if next.is_none() && !is_the_end {
                return Ok(0);
            }
            at = head.length;
            self.head = Some(Page::detached(&text[..at], head, Vec::new()));
        }
        Ok(at + self.pages.read(&text[at..], is_the_end, &self.stage).map_err(ReadError::Cancelled)?)
    }
}
