//! The entries of a zone's draw list that pass a search, kept up page by page.

use std::sync::Arc;

use engine_level::prelude::*;
use engine_map::{Object, PageChanges, Zone};

pub struct Search {
    zone: Arc<Zone>,
    /// In lower case.
    text: String,
    /// The rows of each page that pass by their type or their properties.
    pages: Vec<Vec<usize>>,
    /// Before each page and after the last: how many objects there are, and how many of them pass.
    counts: Vec<(usize, usize)>,
    /// The index that the text names, if that passes by nothing else, and its place among the results.
    named: Option<(usize, usize)>,
}

impl Search {
    /// Takes what still holds from `old`.
    pub fn of(zone: &Arc<Zone>, text: &str, old: Option<Self>) -> Self {
        let text = text.trim().to_lowercase();
        let (mut pages, changes) = match old.filter(|old| old.text == text) {
            Some(old) if Arc::ptr_eq(&old.zone, zone) => return old,
            Some(old) => (old.pages, PageChanges::between(old.zone.pages(), zone.pages())),
            None => (Vec::new(), PageChanges::between(&[], zone.pages())),
        };
        changes.follow(&mut pages, |page| passing_rows(zone, page, &text));
        let mut counts = vec![(0, 0)];
        counts.extend(pages.iter().enumerate().scan(0, |passed, (page, rows)| {
            *passed += rows.len();
            Some((zone.objects_up_to(page), *passed))
        }));
        let mut search = Self { zone: zone.clone(), text, pages, counts, named: None };
        let index = search.text.parse().ok().filter(|index| *index < zone.object_count());
        search.named = index.and_then(|index| Some((index, search.place_unnamed(index).err()?)));
        search
    }

    pub fn count(&self) -> usize {
        self.counts[self.pages.len()].1 + usize::from(self.named.is_some())
    }

    /// The index in the draw list of one result.
    pub fn index(&self, place: usize) -> Option<usize> {
        let place = match self.named {
            Some((index, own)) if own == place => return Some(index),
            named => place - usize::from(named.is_some_and(|(_, own)| own < place)),
        };
        let page = self.counts.partition_point(|(_, passed)| *passed <= place) - 1;
        Some(self.counts[page].0 + self.pages.get(page)?[place - self.counts[page].1])
    }

    /// The place among the results of an index in the draw list.
    pub fn place(&self, index: usize) -> Option<usize> {
        match self.named {
            Some((own, place)) if own == index => Some(place),
            named => Some(self.place_unnamed(index).ok()? + usize::from(named.is_some_and(|(own, _)| own < index))),
        }
    }

    /// Or else where it would be.
    fn place_unnamed(&self, index: usize) -> Result<usize, usize> {
        let page = self.counts.partition_point(|(objects, _)| *objects <= index) - 1;
        let (objects, passed) = self.counts[page];
        let found = self.pages.get(page).map_or(Err(0), |rows| rows.binary_search(&(index - objects)));
        found.map(|at| passed + at).map_err(|at| passed + at)
    }
}

fn passing_rows(zone: &Zone, page: usize, search: &str) -> Vec<usize> {
    let content = &zone.pages()[page].content;
    let by_type: Vec<_> = content.types.iter().map(|name| name.folded().contains(search)).collect();
    let holds = |text: &str| text.to_lowercase().contains(search);
    let by_property = |object: &Object<'_>| {
        (object.has_properties() && holds(object.text()))
            && object.properties().iter().any(|it| holds(&it.name) || it.values.iter().any(|it| holds(it)))
    };
    let passes =
        |(row, object): &(usize, Object<'_>)| by_type[content.rows[*row].type_index as usize] || by_property(object);
    zone.objects_of_page(page).enumerate().filter(passes).map(|(row, _)| row).collect()
}
