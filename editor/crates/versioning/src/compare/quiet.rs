//! Runs of objects that no version has touched. A diff or a merge takes each as one piece, so that its work goes by
//! the changes and not by the size of the map.

use std::ops::Range;

use engine_level::prelude::*;
use engine_map::Page;

use super::listing::Listing;
use super::matching::Pairs;

/// A later version of a zone, and what the objects of the base are in it.
pub struct Later<'a> {
    pub listing: &'a Listing<'a>,
    pub zone: usize,
    pub pairs: &'a Pairs,
}

/// Objects that are next to each other on one page in every version, with the same text in and between them.
pub struct Run {
    /// Their places in the base.
    pub objects: Range<usize>,
}

impl Run {
    pub fn objects_in(&self, pairs: &Pairs) -> Range<usize> {
        pairs.new_of(self.objects.start).map_or(0..0, |first| first..first + self.objects.len())
    }
}

/// In order. The objects at both ends of a stretch are left out of its run, since the text around them may differ.
pub fn runs(base: &Listing<'_>, zone: usize, later: &[Later<'_>], is_sure: impl Fn(usize) -> bool) -> Vec<Run> {
    let (mut runs, terrain) = (Vec::new(), base.terrain_of(zone));
    for (page, objects) in base.pages_of(zone).filter(|(page, _)| holds_only_objects(page)) {
        let mut first = objects.start;
        while first < objects.end {
            let reach = later.iter().map(|it| it.stretch(page, first - objects.start, first..objects.end)).min();
            let is_quiet = |at: &usize| Some(*at) != terrain && is_sure(*at);
            let end = first + (first..first + reach.unwrap_or(0)).take_while(is_quiet).count();
            runs.extend((end > first + 2).then(|| Run { objects: first + 1..end - 1 }));
            first = end.max(first + 1);
        }
    }
    runs
}

impl Later<'_> {
    /// How many of some objects of the base, which start at a row of a page, follow one another unchanged here.
    fn stretch(&self, page: &Page, row: usize, objects: Range<usize>) -> usize {
        let first = self.pairs.new_of(objects.start).filter(|at| self.listing.objects_of(self.zone).contains(at));
        let Some((first, object)) = first.map(|at| (at, self.listing.object(at))) else { return 0 };
        let (own, own_row) = (object.page(), object.row_index());
        if !holds_only_objects(own) {
            return 0;
        }
        let text = |page: &'_ Page, row: usize, step: usize| -> Range<usize> {
            let rows = &page.content.rows[row..];
            step.checked_sub(1).map_or(rows[0].span().start, |before| rows[before].span().end)..rows[step].span().end
        };
        let (terrain, is_shared) = (self.listing.terrain_of(self.zone), std::ptr::eq(page, own) && row == own_row);
        let is_same = |step: &usize| {
            self.pairs.new_of(objects.start + step) == Some(first + step)
                && Some(first + step) != terrain
                && (is_shared || page.text()[text(page, row, *step)] == own.text()[text(own, own_row, *step)])
        };
        (0..objects.len().min(own.ids.len() - own_row)).take_while(is_same).count()
    }
}

/// From its first object to its last.
fn holds_only_objects(page: &Page) -> bool {
    let content = &page.content;
    let last_declared = content.declarations.last().map(|(span, _)| span).or(content.declaration_block.as_ref());
    content.damage.is_empty()
        && last_declared.is_none_or(|span| content.rows.first().is_some_and(|first| span.start < first.span().start))
}
