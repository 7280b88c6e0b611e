//! The entries of a zone's draw list that match a search, kept up to date page by page.
//!
//! An **index** counts objects in the draw list, and a **place** counts results.

use std::sync::Arc;

use engine_level::prelude::*;
use engine_map::{Object, PageChanges, Zone};

/// The objects of a zone that match a text by their type, their properties or their index.
pub struct Search {
    zone: Arc<Zone>,
    /// The text, in lower case.
    text: String,
    /// The rows of each page that match by their type or their properties.
    pages: Vec<Vec<usize>>,
    /// What comes before each page, and lastly the totals.
    starts: Vec<PageStart>,
    /// The object whose index is the text, if it matches in no other way.
    by_index: Option<IndexMatch>,
}

#[derive(Clone, Copy, Default)]
struct PageStart {
    objects: usize,
    matches: usize,
}

#[derive(Clone, Copy)]
struct IndexMatch {
    index: usize,
    place: usize,
}

impl Search {
    /// Searches a zone. Pages that have not changed since `old` are not searched again.
    pub fn of(zone: &Arc<Zone>, text: &str, old: Option<Self>) -> Self {
        let text = text.trim().to_lowercase();
        let (mut pages, changes) = match old.filter(|old| old.text == text) {
            Some(old) if Arc::ptr_eq(&old.zone, zone) => return old,
            Some(old) => (old.pages, PageChanges::between(old.zone.pages(), zone.pages())),
            None => (Vec::new(), PageChanges::between(&[], zone.pages())),
        };
        changes.follow(&mut pages, |page| matching_rows(zone, page, &text));

        let mut starts = vec![PageStart::default()];
        let mut matches = 0;
        for (page, rows) in pages.iter().enumerate() {
            matches += rows.len();
            starts.push(PageStart { objects: zone.objects_up_to(page), matches });
        }

        let mut search = Self { zone: zone.clone(), text, pages, starts, by_index: None };
        if let Ok(index) = search.text.parse::<usize>()
            && index < zone.object_count()
            && let Err(place) = search.place_in_pages(index)
        {
            search.by_index = Some(IndexMatch { index, place });
        }
        search
    }

    /// How many results there are.
    pub fn count(&self) -> usize {
        self.starts[self.pages.len()].matches + usize::from(self.by_index.is_some())
    }

    /// The index in the draw list of one result.
    pub fn index(&self, place: usize) -> Option<usize> {
        let place = match self.by_index {
            Some(extra) if extra.place == place => return Some(extra.index),
            Some(extra) if extra.place < place => place - 1,
            Some(_) | None => place,
        };
        let page = self.starts.partition_point(|start| start.matches <= place) - 1;
        let start = self.starts[page];
        Some(start.objects + self.pages.get(page)?[place - start.matches])
    }

    /// The place among the results of an index in the draw list.
    pub fn place(&self, index: usize) -> Option<usize> {
        match self.by_index {
            Some(extra) if extra.index == index => Some(extra.place),
            Some(extra) if extra.index < index => Some(self.place_in_pages(index).ok()? + 1),
            Some(_) | None => self.place_in_pages(index).ok(),
        }
    }

    /// The place of an index among the matches by type or property. As in a binary search, `Err` is where it would be.
    fn place_in_pages(&self, index: usize) -> Result<usize, usize> {
        let page = self.starts.partition_point(|start| start.objects <= index) - 1;
        let start = self.starts[page];
        let Some(rows) = self.pages.get(page) else { return Err(start.matches) };
        match rows.binary_search(&(index - start.objects)) {
            Ok(place) => Ok(start.matches + place),
            Err(place) => Err(start.matches + place),
        }
    }
}

fn matching_rows(zone: &Zone, page: usize, text: &str) -> Vec<usize> {
    let content = &zone.pages()[page].content;
    let type_matches: Vec<_> = content.types.iter().map(|name| name.folded().contains(text)).collect();
    let mut rows = Vec::new();
    for (row, object) in zone.objects_of_page(page).enumerate() {
        if type_matches[content.rows[row].type_index as usize] || has_matching_property(&object, text) {
            rows.push(row);
        }
    }
    rows
}

fn has_matching_property(object: &Object<'_>, text: &str) -> bool {
    let contains = |haystack: &str| haystack.to_lowercase().contains(text);
    // Parsing the properties is slow, so the object's whole text is tried first.
    if !object.has_properties() || !contains(object.text()) {
        return false;
    }
    let properties = object.properties();
    properties.iter().any(|property| contains(&property.name) || property.values.iter().any(|value| contains(value)))
}
