//! Cuts text into pages on every core.
//!
//! Each chunk is read on the guess that it starts inside a zone. One pass in order then confirms each guess, and reads
//! again what a wrong one may have spoilt.

use std::sync::Arc;

use engine_base::lines::{self, Span};
use engine_base::progress::{Cancelled, Stage};
use rayon::prelude::*;

use super::sequential::{PageRead, Pager, READING, ZonePages, new_ids};
use crate::page::Page;
use crate::syntax::content::{PageContent, PageStart};
use crate::syntax::reader::{read_page, starts_with_object};
use crate::syntax::type_name::NameExt;

/// Reads from `at` on, which is where a zone opens or the text ends, in chunks of about `chunk_bytes`. Ids count up
/// from `next_id`.
pub(super) fn read_zones(
    source: &Arc<String>,
    at: usize,
    chunk_bytes: usize,
    next_id: &mut u32,
) -> Result<ZonePages, Cancelled> {
    let mut cuts = vec![at];
    for near in (at..source.len()).step_by(chunk_bytes).skip(1) {
        cuts.extend(object_line_in(source, near..near + chunk_bytes / 4));
    }
    cuts.push(source.len());

    let stage = Stage::begin(READING, source.len() - at);
    let guess_chunk = |ends: &[usize]| {
        let start = if ends[0] == at { PageStart::Zone } else { PageStart::Object(None) };
        let guesses = guess_pages(source, ends[0]..ends[1], start);
        stage.advance(ends[1] - ends[0])?;
        Ok(guesses)
    };
    let chunks: Vec<_> = cuts.par_windows(2).map(guess_chunk).collect::<Result<_, Cancelled>>()?;

    let mut guesses = chunks.into_iter().flatten().peekable();
    let mut pager = Pager::new(source, at);
    while let Some(start) = pager.next {
        let chunk_end = cuts[cuts.partition_point(|cut| *cut <= pager.at)];
        while guesses.next_if(|guess| guess.at < pager.at).is_some() {}
        let guessed = guesses.next_if(|guess| guess.at == pager.at).and_then(|guess| guess.confirmed(start));
        let read = guessed.unwrap_or_else(|| read_page(&source[pager.at..chunk_end], start));
        let (content, next) = pager.across_cut(read, start);
        let ids = new_ids(next_id, &content);
        pager.push(Arc::new(Page::new(source.clone(), pager.at, content, ids)), next);
    }
    Ok(pager.zones)
}

/// Where the first line that opens an object starts, after the line that holds the start of `near` and before its end.
fn object_line_in(text: &str, near: Span) -> Option<usize> {
    let window = &text[..text.floor_char_boundary(near.end)];
    let mut at = lines::next(window, text.floor_char_boundary(near.start));
    while at < window.len() {
        if starts_with_object(&text[at..]) {
            return Some(at);
        }
        at = lines::next(window, at);
    }
    None
}

/// The pages of one chunk, if it starts as `first_start` says.
fn guess_pages(source: &str, chunk: Span, first_start: PageStart) -> Vec<Guess> {
    let mut guesses = Vec::new();
    let mut at = chunk.start;
    let mut next_start = Some(first_start);
    while let Some(start) = next_start
        && at < chunk.end
    {
        let (content, next) = read_page(&source[at..chunk.end], start);
        let length = content.length;
        guesses.push(Guess { at, start, content, next });
        at += length;
        next_start = next;
    }
    guesses
}

/// A page as it reads if it starts as `start` says.
struct Guess {
    at: usize,
    start: PageStart,
    content: PageContent,
    next: Option<PageStart>,
}

impl Guess {
    /// The page, if it reads the same under the way in which it really starts.
    fn confirmed(self, start: PageStart) -> Option<PageRead> {
        if start == self.start {
            Some((self.content, self.next))
        } else if let PageStart::Object(zone_number) = start
            && self.fits_any_zone()
        {
            Some((PageContent { zone_number, ..self.content }, self.next.and(Some(start))))
        } else {
            None
        }
    }

    /// Whether it has no tag that looks like a zone's. Only those read differently under another zone number.
    fn fits_any_zone(&self) -> bool {
        self.content.zone_opening.is_none()
            && self.content.zone_closing.is_none()
            && self.content.damage.is_empty()
            && self.next != Some(PageStart::Zone)
            && self.content.types.iter().all(|name| !name.folded().starts_with("zone"))
    }
}
