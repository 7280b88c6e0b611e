//! A run of a zone's text and what was read from it: the unit that snapshots share and edits replace.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use engine_base::lines;
use foldhash::HashMap;

use crate::ids::ObjectId;
use crate::syntax::content::{PageContent, PageStart};
use crate::syntax::reader::read_page;
use crate::syntax::relation::Relation;

/// Some text with its objects. A page never changes, so its address tells whatever is derived from it whether it is
/// still current.
pub struct Page {
    /// Unedited pages share the file's buffer, so opening copies nothing.
    source: Arc<String>,
    start: usize,
    /// What was read from its text.
    pub content: PageContent,
    /// The id of each row.
    pub ids: Vec<ObjectId>,
    /// From the lowest of its ids to the highest.
    pub(crate) id_range: RangeInclusive<ObjectId>,
    line_breaks: OnceLock<usize>,
    relations: OnceLock<Vec<Option<Arc<Relation>>>>,
}

impl Page {
    pub(crate) fn new(source: Arc<String>, start: usize, content: PageContent, ids: Vec<ObjectId>) -> Self {
        let lowest = ids.iter().copied().min().unwrap_or(ObjectId(1));
        let highest = ids.iter().copied().max().unwrap_or(ObjectId(0));
        Self {
            source,
            start,
            content,
            ids,
            id_range: lowest..=highest,
            line_breaks: OnceLock::new(),
            relations: OnceLock::new(),
        }
    }

    /// The page above the first zone, from a text that starts a file.
    pub(crate) fn head_of(source: Arc<String>) -> Arc<Self> {
        let (content, _) = read_page(&source, PageStart::File);
        Arc::new(Self::new(source, 0, content, Vec::new()))
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.source[self.start..self.start + self.content.length]
    }

    /// A page with its own copy of its text, so that it does not keep the whole of a file in memory.
    pub(crate) fn detached(text: &str, content: PageContent, ids: Vec<ObjectId>) -> Arc<Self> {
        Arc::new(Self::new(Arc::new(text.to_owned()), 0, content, ids))
    }

    pub(crate) fn line_breaks(&self) -> usize {
        *self.line_breaks.get_or_init(|| lines::count_breaks(self.text()))
    }

    /// The relation of each row, or an empty list if no row has any. They are read when first asked for.
    pub fn relations(&self) -> &[Option<Arc<Relation>>] {
        self.relations.get_or_init(|| Relation::of_page(self.text(), &self.content))
    }

    /// Those of its objects that have a relation.
    pub fn related_objects(&self) -> impl Iterator<Item = (ObjectId, &Arc<Relation>)> {
        self.relations().iter().zip(&self.ids).filter_map(|(relation, id)| Some((*id, relation.as_ref()?)))
    }

    /// Whether it may hold any of some objects. It goes only by the range of its ids.
    pub fn may_hold_any(&self, ids: &BTreeSet<ObjectId>) -> bool {
        !self.ids.is_empty() && ids.range(self.id_range.clone()).next().is_some()
    }

    /// Calls `found` with each row whose id is in a sorted list, in order.
    pub(crate) fn rows_among(&self, sorted: &[ObjectId], mut found: impl FnMut(usize)) {
        let from = sorted.partition_point(|id| id < self.id_range.start());
        let near = &sorted[from..][..sorted[from..].partition_point(|id| id <= self.id_range.end())];
        if near.is_empty() {
            return;
        }
        if near == self.ids {
            for row in 0..near.len() {
                found(row);
            }
        } else if self.ids.is_sorted() {
            for row in near.iter().filter_map(|id| self.ids.binary_search(id).ok()) {
                found(row);
            }
        } else {
            for (row, id) in self.ids.iter().enumerate() {
                if near.binary_search(id).is_ok() {
                    found(row);
                }
            }
        }
    }
}

/// What differs between two states of a zone. The other pages are shared, and in the same order in both.
#[derive(Default)]
pub struct PageChanges {
    /// The indices of the pages that only the old state has.
    pub removed: Vec<usize>,
    /// The indices of the pages that only the new state has.
    pub added: Vec<usize>,
}

impl PageChanges {
    /// Compares two lists of pages by their addresses.
    pub fn between(old: &[Arc<Page>], new: &[Arc<Page>]) -> Self {
        let prefix = old.iter().zip(new).take_while(|(old, new)| Arc::ptr_eq(old, new)).count();
        let from_the_end = old[prefix..].iter().rev().zip(new[prefix..].iter().rev());
        let suffix = from_the_end.take_while(|(old, new)| Arc::ptr_eq(old, new)).count();
        let old_end = old.len() - suffix;
        let old_indices: HashMap<_, _> = (prefix..old_end).map(|index| (Arc::as_ptr(&old[index]), index)).collect();
        let mut changes = Self::default();
        let mut next_old = prefix;
        for (index, page) in new[..new.len() - suffix].iter().enumerate().skip(prefix) {
            match old_indices.get(&Arc::as_ptr(page)) {
                Some(&old_index) if old_index >= next_old => {
                    changes.removed.extend(next_old..old_index);
                    next_old = old_index + 1;
                }
                _ => changes.added.push(index),
            }
        }
        changes.removed.extend(next_old..old_end);
        changes
    }

    /// Turns a list with an entry for each old page into one for the new pages, and gives what it took out.
    pub fn follow<T>(&self, entries: &mut Vec<T>, mut make: impl FnMut(usize) -> T) -> Vec<T> {
        if self.removed == self.added {
            return self.added.iter().map(|&at| std::mem::replace(&mut entries[at], make(at))).collect();
        }
        let mut removed = self.removed.iter().copied().peekable();
        let mut added = self.added.iter().copied().peekable();
        let mut taken = Vec::new();
        for (index, entry) in std::mem::take(entries).into_iter().enumerate() {
            while let Some(at) = added.next_if_eq(&entries.len()) {
                entries.push(make(at));
            }
            if removed.next_if_eq(&index).is_some() {
                taken.push(entry);
            } else {
                entries.push(entry);
            }
        }
        entries.extend(added.map(make));
        taken
    }
}

/// The text of some pages, joined.
pub(crate) fn text_of(pages: &[Arc<Page>]) -> String {
    pages.iter().map(|page| page.text()).collect()
}
