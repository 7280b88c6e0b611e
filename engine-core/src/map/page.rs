//! A run of a zone's text and what was read from it: the unit that snapshots share and edits replace.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::ObjectId;
use crate::syntax::lines;
use crate::syntax::reader::{PageContent, PageStart, read_page};

/// A page never changes, so its address tells whatever is derived from it whether it is still current.
#[doc(hidden)]
pub struct Page {
    /// Unedited pages share the file's buffer, so opening copies nothing.
    source: Arc<String>,
    start: usize,
    pub content: PageContent,
    /// One for each row.
    pub ids: Vec<ObjectId>,
    id_range: RangeInclusive<ObjectId>,
    line_breaks: OnceLock<usize>,
}

impl Page {
    pub(super) fn new(source: Arc<String>, start: usize, content: PageContent, ids: Vec<ObjectId>) -> Self {
        let lowest = ids.iter().copied().min().unwrap_or(ObjectId(1));
        let highest = ids.iter().copied().max().unwrap_or(ObjectId(0));
        Self { source, start, content, ids, id_range: lowest..=highest, line_breaks: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        &self.source[self.start..self.start + self.content.length]
    }

    pub(super) fn line_breaks(&self) -> usize {
        *self.line_breaks.get_or_init(|| lines::count_breaks(self.text()))
    }

    /// False only if it holds none of them.
    pub fn may_hold_any(&self, ids: &BTreeSet<ObjectId>) -> bool {
        !self.ids.is_empty() && ids.range(self.id_range.clone()).next().is_some()
    }

    /// The rows whose ids are in a sorted list.
    pub fn rows_among<'a>(&'a self, sorted: &'a [ObjectId]) -> impl Iterator<Item = usize> + 'a {
        let from = sorted.partition_point(|id| id < self.id_range.start());
        let near = &sorted[from..][..sorted[from..].partition_point(|id| id <= self.id_range.end())];
        let rows = if near.is_empty() { 0 } else { self.ids.len() };
        (0..rows).filter(move |&row| near.binary_search(&self.ids[row]).is_ok())
    }
}

/// The pages of each zone from `at` on, where one opens or the text ends. `id_at` names the object at an offset.
pub(super) fn read_zones(
    source: &Arc<String>,
    mut at: usize,
    mut id_at: impl FnMut(usize) -> ObjectId,
) -> Vec<Vec<Arc<Page>>> {
    let (mut zones, mut pages) = (Vec::new(), Vec::new());
    let mut next = (at < source.len()).then_some(PageStart::Zone);
    while let Some(start) = next {
        let content;
        (content, next) = read_page(&source[at..], start);
        let ids = content.rows.iter().map(|row| id_at(at + row.span().start)).collect();
        let page = Page::new(source.clone(), at, content, ids);
        at += page.text().len();
        pages.push(Arc::new(page));
        if !matches!(next, Some(PageStart::Object(_))) {
            zones.push(std::mem::take(&mut pages));
        }
    }
    zones
}

pub(super) fn text_of(pages: &[Arc<Page>]) -> String {
    pages.iter().map(|page| page.text()).collect()
}
