//! Finds runs of objects that no version has touched. A diff or a merge takes each as one piece, so that its work goes
//! by the changes and not by the size of the map.

use std::ops::Range;

use engine_level::prelude::*;
use engine_map::Page;

use super::indexed_map::IndexedMap;
use super::matching::Pairs;

/// The base's indices of objects that are next to each other on one page in every version, with the same text in and
/// between them.
pub type Run = Range<usize>;

/// A later version of a zone.
pub struct LaterZone<'a> {
    pub map: &'a IndexedMap<'a>,
    pub zone: usize,
    /// Pairs the base's objects with those of `map`.
    pub pairs: &'a Pairs,
}

/// The indices that a run's objects have in a later version.
pub fn in_later_version(run: &Run, pairs: &Pairs) -> Range<usize> {
    match pairs.new_of(run.start) {
        Some(first) => first..first + run.len(),
        None => 0..0,
    }
}

/// The runs of a zone, in order. An object can be in one only if its match `is_certain`.
pub fn runs(
    base: &IndexedMap<'_>,
    zone: usize,
    later: &[LaterZone<'_>],
    is_certain: impl Fn(usize) -> bool,
) -> Vec<Run> {
    let terrain = base.terrain_of(zone);
    let mut runs = Vec::new();
    for (page, objects) in base.pages_of(zone).filter(|(page, _)| holds_only_objects(page)) {
        let mut first = objects.start;
        while first < objects.end {
            let row = first - objects.start;
            let unchanged = later.iter().map(|zone| zone.count_unchanged(page, row, first..objects.end)).min();
            let candidates = first..first + unchanged.unwrap_or(0);
            let end = first + candidates.take_while(|index| Some(*index) != terrain && is_certain(*index)).count();
            // The objects at both ends are left out, since the text around them may differ.
            if end > first + 2 {
                runs.push(first + 1..end - 1);
            }
            first = end.max(first + 1);
        }
    }
    runs
}

impl LaterZone<'_> {
    /// How many of some objects of the base, which start at a row of a page, follow one another unchanged here.
    fn count_unchanged(&self, base_page: &Page, base_row: usize, objects: Range<usize>) -> usize {
        let Some(first) = self.pairs.new_of(objects.start) else { return 0 };
        if !self.map.objects_of(self.zone).contains(&first) {
            return 0;
        }
        let object = self.map.object(first);
        let page = object.page();
        let row = object.row_index();
        if !holds_only_objects(page) {
            return 0;
        }
        let terrain = self.map.terrain_of(self.zone);
        let is_shared = std::ptr::eq(base_page, page) && base_row == row;
        let is_unchanged = |&step: &usize| {
            self.pairs.new_of(objects.start + step) == Some(first + step)
                && Some(first + step) != terrain
                && (is_shared || text_of_step(base_page, base_row, step) == text_of_step(page, row, step))
        };
        (0..objects.len().min(page.ids.len() - row)).take_while(is_unchanged).count()
    }
}

/// The text of the object `step` rows after `first_row`. After the first, it includes what lies between two objects.
fn text_of_step(page: &Page, first_row: usize, step: usize) -> &str {
    let rows = &page.content.rows[first_row..];
    let start = if step == 0 { rows[0].span().start } else { rows[step - 1].span().end };
    &page.text()[start..rows[step].span().end]
}

/// Whether a page has no damage, and no declaration after its first object.
fn holds_only_objects(page: &Page) -> bool {
    let content = &page.content;
    let last_declared = content.declarations.last().map(|(span, _)| span).or(content.declaration_block.as_ref());
    content.damage.is_empty()
        && last_declared.is_none_or(|span| content.rows.first().is_some_and(|first| span.start < first.span().start))
}
