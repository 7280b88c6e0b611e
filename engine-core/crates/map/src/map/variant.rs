//! Reading another version of a map a part at a time, so that only what differs from it takes any memory.

use std::io::{self, Read};
use std::sync::Arc;

use easy_ext::ext;
use encoding_rs::Encoding;
use engine_base::encoding::Codec;
use engine_base::progress::Stage;
use engine_base::{file_signature, lines};

use super::paging::{READING, Recogniser};
use super::{Map, Page, ReadError};
use crate::syntax::content::PageStart;
use crate::syntax::reader::read_page;
use crate::syntax::{MAX_FILE_BYTES, MAX_LINE_BYTES};

/// Little enough to stay in a core's cache.
const PART: usize = 1 << 18;

/// A map in the making. It shares the pages that it has in common with another, which also makes the two quick to
/// compare.
pub struct Variant<'a> {
    /// The end of the text, which is added to here. At least its last line is always left.
    pub text: String,
    /// How long that must be before it is worth reading.
    due_at: usize,
    head: Option<Arc<Page>>,
    pages: Recogniser<'a>,
    stage: Stage,
}

impl<'a> Variant<'a> {
    pub fn of(like: &'a Map) -> Self {
        let stage = Stage::begin(READING, like.pages().map(|page| page.content.length).sum());
        let pages = Recogniser::new(like.pages().skip(1), like.next_object_id);
        Self { text: String::new(), due_at: PART, head: None, pages, stage }
    }

    /// Reads what it can of the text so far, if there is enough of it.
    pub fn digest(&mut self) -> Result<(), ReadError> {
        if self.text.len() >= self.due_at {
            // Not after a CR, whose LF may be yet to come.
            let end = lines::start(&self.text, self.text.trim_end_matches('\r').len());
            let done = self.read(end, false)?;
            self.text.drain(..done);
            self.due_at = PART.max(2 * self.text.len());
        }
        Ok(())
    }

    /// `codec` must be able to write the text.
    pub fn finish(mut self, codec: Codec) -> Result<Map, ReadError> {
        self.read(self.text.len(), true)?;
        let head = self.head.unwrap_or_else(|| Page::apart("", Default::default(), Vec::new()));
        Map::of_pages(codec, head, self.pages.zones, self.pages.next_id)
    }

    fn read(&mut self, end: usize, is_the_end: bool) -> Result<usize, ReadError> {
        if let Some(at) = lines::first_longer_than(&self.text, MAX_LINE_BYTES) {
            let before = self.head.iter().chain(self.pages.zones.iter().flatten()).map(|page| page.line_breaks());
            return Err(ReadError::LineTooLong(before.sum::<usize>() + lines::count_breaks(&self.text[..at]) + 1));
        }
        let (text, mut at) = (&self.text[..end], 0);
        if self.head.is_none() {
            let (head, next) = read_page(text, PageStart::File);
            if next.is_none() && !is_the_end {
                return Ok(0);
            }
            at = head.length;
            self.head = Some(Page::apart(&text[..at], head, Vec::new()));
        }
        Ok(at + self.pages.read(&text[at..], is_the_end, &self.stage)?)
    }
}

#[ext(MapVariantExt)]
pub impl Map {
    /// Reads another version of this map without ever holding its file. `None` if the file's encoding can only be told
    /// from all of it, or if it is refused, and then it must be read whole.
    fn read_variant(&self, mut file: impl Read, code_page: Option<&'static Encoding>) -> io::Result<Option<Map>> {
        let (mut variant, mut codec, mut rest, mut length) = (Variant::of(self), None, Vec::new(), 0);
        loop {
            let mut bytes = std::mem::take(&mut rest);
            bytes.reserve(PART);
            let count = file.by_ref().take(PART as u64).read_to_end(&mut bytes)?;
            length += count as u64;
            if bytes.is_empty() {
                return Ok(codec.and_then(|codec| variant.finish(codec).ok()));
            }
            let end = if count == PART { memchr::memrchr2(b'\r', b'\n', &bytes) } else { Some(bytes.len() - 1) };
            let Some(end) = end.filter(|_| length <= MAX_FILE_BYTES) else { return Ok(None) };
            rest = bytes.split_off(end + 1);
            let is_foreign = codec.is_none() && file_signature::kind_by_signature(&bytes).is_some();
            let (own, text) = Codec::decode(bytes, code_page);
            variant.text += &text;
            if is_foreign || !own.is_unmarked() || *codec.get_or_insert(own) != own || variant.digest().is_err() {
                return Ok(None);
            }
        }
    }
}
