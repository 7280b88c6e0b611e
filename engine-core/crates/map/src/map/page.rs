//! A run of a zone's text and what was read from it: the unit that snapshots share and edits replace.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use engine_base::lines;
use foldhash::HashMap;

use super::ObjectId;
use crate::syntax::content::PageContent;

/// A page never changes, so its address tells whatever is derived from it whether it is still current.
pub struct Page {
    /// Unedited pages share the file's buffer, so opening copies nothing.
    source: Arc<String>,
    start: usize,
    pub content: PageContent,
    /// One for each row.
    pub ids: Vec<ObjectId>,
    pub(super) id_range: RangeInclusive<ObjectId>,
    line_breaks: OnceLock<usize>,
}

impl Page {
    pub(super) fn new(source: Arc<String>, start: usize, content: PageContent, ids: Vec<ObjectId>) -> Self {
        let lowest = ids.iter().copied().min().unwrap_or(ObjectId(1));
        let highest = ids.iter().copied().max().unwrap_or(ObjectId(0));
        Self { source, start, content, ids, id_range: lowest..=highest, line_breaks: OnceLock::new() }
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.source[self.start..self.start + self.content.length]
    }

    /// With text of its own, so that it does not keep the whole of a file in memory.
    pub(super) fn apart(text: &str, content: PageContent, ids: Vec<ObjectId>) -> Arc<Self> {
        Arc::new(Self::new(Arc::new(text.to_owned()), 0, content, ids))
    }

    pub(super) fn line_breaks(&self) -> usize {
        *self.line_breaks.get_or_init(|| lines::count_breaks(self.text()))
    }

    /// False only if it holds none of them.
    pub fn may_hold_any(&self, ids: &BTreeSet<ObjectId>) -> bool {
        !self.ids.is_empty() && ids.range(self.id_range.clone()).next().is_some()
    }

    /// The rows whose ids are in a sorted list.
    pub(super) fn rows_among(&self, sorted: &[ObjectId], mut found: impl FnMut(usize)) {
        let from = sorted.partition_point(|id| id < self.id_range.start());
        let near = &sorted[from..][..sorted[from..].partition_point(|id| id <= self.id_range.end())];
        match near {
            [] => {}
            _ if near == self.ids => (0..near.len()).for_each(found),
            _ if self.ids.is_sorted() => near.iter().filter_map(|id| self.ids.binary_search(id).ok()).for_each(found),
            _ => (0..self.ids.len()).filter(|row| near.binary_search(&self.ids[*row]).is_ok()).for_each(&mut found),
        }
    }
}

/// What differs between two states of a zone, as places in each. The pages that are left are shared, and in one order.
#[derive(Default)]
pub struct PageChanges {
    pub gone: Vec<usize>,
    pub come: Vec<usize>,
}

impl PageChanges {
    pub fn between(old: &[Arc<Page>], new: &[Arc<Page>]) -> Self {
        let is_same = |(old, new): &(&Arc<Page>, &Arc<Page>)| Arc::ptr_eq(old, new);
        let start = old.iter().zip(new).take_while(is_same).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
        let places: HashMap<_, _> = (start..old.len() - end).map(|at| (Arc::as_ptr(&old[at]), at)).collect();
        let (mut changes, mut next) = (Self::default(), start);
        for (index, page) in new[..new.len() - end].iter().enumerate().skip(start) {
            match places.get(&Arc::as_ptr(page)).filter(|at| **at >= next) {
                Some(&at) => changes.gone.extend(std::mem::replace(&mut next, at + 1)..at),
                None => changes.come.push(index),
            }
        }
        changes.gone.extend(next..old.len() - end);
        changes
    }

    /// Turns a list with an entry for each old page into one for the new pages, and gives what it took out.
    pub fn follow<T>(&self, entries: &mut Vec<T>, mut make: impl FnMut(usize) -> T) -> Vec<T> {
        if self.gone == self.come {
            return self.come.iter().map(|&at| std::mem::replace(&mut entries[at], make(at))).collect();
        }
        let (mut gone, mut come, mut taken) = (self.gone.iter().peekable(), self.come.iter().peekable(), Vec::new());
        for (index, entry) in std::mem::take(entries).into_iter().enumerate() {
            while let Some(&at) = come.next_if_eq(&&entries.len()) {
                entries.push(make(at));
            }
            if gone.next_if_eq(&&index).is_some() { taken.push(entry) } else { entries.push(entry) }
        }
        entries.extend(come.map(|&at| make(at)));
        taken
    }
}

pub(super) fn text_of(pages: &[Arc<Page>]) -> String {
    pages.iter().map(|page| page.text()).collect()
}
