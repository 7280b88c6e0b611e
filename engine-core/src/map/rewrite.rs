//! Splices pages and reads them again, refusing an edit that would change what it was not meant to.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Draft, EditError, Object, ObjectId, Page, Zone};
use crate::meter::Stage;
use crate::syntax::reader::{PageStart, read_page, starts_with_object};
use crate::syntax::splice::{self, Splice};
use crate::syntax::{MAX_LINE_BYTES, lines};

/// Changes to one page's text, and to the objects that it should then hold.
#[derive(Default)]
pub(super) struct PageEdit {
    pub splices: Vec<Splice>,
    /// Both lists of rows are in order.
    pub changed_rows: Vec<usize>,
    pub removed_rows: Vec<usize>,
    pub inserted: Vec<ObjectId>,
    /// Their place among the rows that stay. `None` is the end.
    pub inserted_at: Option<usize>,
}

/// Page edits by the places of their zone and page.
pub(super) type PageEdits = BTreeMap<(usize, usize), PageEdit>;

/// Fewer pages than twice this are not worth waking another core for.
pub(super) const PAGES_A_TASK: usize = 4;

impl Draft<'_> {
    /// The edits that `edit` makes for each of some objects, which are in file order.
    pub(super) fn page_edits(
        &self,
        objects: &[Object<'_>],
        edit: impl Fn(&Object<'_>, &mut PageEdit) + Sync,
    ) -> Result<PageEdits, EditError> {
        let pages: Vec<_> = objects.chunk_by(|left, right| std::ptr::eq(left.page(), right.page())).collect();
        let stage = Stage::begin("Editing objects", objects.len());
        let of_page = |objects: &[Object<'_>]| {
            let (zone, mut own) = (self.index_of(objects[0].zone.id())?, PageEdit::default());
            objects.iter().for_each(|object| edit(object, &mut own));
            stage.advance(objects.len())?;
            Ok(((zone, objects[0].page), own))
        };
        let all: Vec<_> =
            pages.into_par_iter().with_min_len(PAGES_A_TASK).map(of_page).collect::<Result<_, EditError>>()?;
        Ok(all.into_iter().filter(|(_, edit)| !edit.splices.is_empty()).collect())
    }

    /// Makes the edits, and reads the pages that they touch again.
    pub(super) fn rewrite(&mut self, edits: PageEdits) -> Result<(), EditError> {
        let (zones, stage) = (&self.map.zones, Stage::begin("Rewriting objects", 2 * edits.len()));
        let splice = |((zone, page), edit): ((usize, usize), PageEdit)| {
            stage.advance(1).map(|()| (zone, page..page + 1, Edited::new(&zones[zone].pages()[page], edit)))
        };
        let spliced = Vec::from_iter(edits).into_par_iter().with_min_len(PAGES_A_TASK).map(splice);
        let mut runs: Vec<(usize, Range<usize>, Edited)> = Vec::new();
        for (zone, mut pages, mut edited) in spliced.collect::<Result<Vec<_>, _>>()? {
            // What no longer starts with an object could belong to the one before it.
            if let Some(before) = pages.start.checked_sub(1).filter(|_| !starts_with_object(&edited.text)) {
                let untouched =
                    || (zone, before..before, Edited::new(&zones[zone].pages()[before], PageEdit::default()));
                let (_, earlier, text) =
                    runs.pop_if(|it| (it.0, it.1.end) == (zone, pages.start)).unwrap_or_else(untouched);
                (pages.start, edited) = (earlier.start, text.followed_by(edited));
            }
            runs.push((zone, pages, edited));
        }
        let read = |(zone, pages, edited): (usize, Range<usize>, Edited)| {
            stage.advance(pages.len())?;
            edited.read(pages.start == 0, &zones[zone]).map(|new| (zone, pages, new))
        };
        // Gathered in order first, so that the same edit always gets the same refusal.
        let read: Vec<_> = runs.into_par_iter().with_min_len(PAGES_A_TASK).map(read).collect();
        for runs in read.into_iter().collect::<Result<Vec<_>, _>>()?.chunk_by(|left, right| left.0 == right.0) {
            let (index, mut kept) = (runs[0].0, 0);
            let (zone, mut pages) = (&self.map.zones[index], Vec::new());
            for (_, old, new) in runs {
                pages.extend_from_slice(&zone.pages()[std::mem::replace(&mut kept, old.end)..old.start]);
                pages.extend_from_slice(new);
            }
            pages.extend_from_slice(&zone.pages()[kept..]);
            self.map.replace_zone(index, Arc::new(zone.with_pages(pages)));
        }
        Ok(())
    }
}

/// Spliced text that has not been read yet.
struct Edited {
    text: String,
    /// The objects that it must hold, with the length of each that was left alone.
    objects: Vec<(ObjectId, Option<usize>)>,
}

impl Edited {
    fn new(page: &Page, edit: PageEdit) -> Self {
        let rows = page.content.rows.iter().zip(&page.ids).enumerate();
        let kept =
            rows.filter(|(index, _)| edit.removed_rows.binary_search(index).is_err()).map(|(index, (row, id))| {
                (*id, edit.changed_rows.binary_search(&index).is_err().then(|| row.span().len()))
            });
        let mut objects: Vec<_> = kept.collect();
        let at = edit.inserted_at.unwrap_or(objects.len());
        objects.splice(at..at, edit.inserted.iter().map(|id| (*id, None)));
        Self { text: splice::apply(page.text(), edit.splices), objects }
    }

    fn followed_by(mut self, next: Self) -> Self {
        self.text += &next.text;
        self.objects.extend(next.objects);
        self
    }

    fn read(self, opens_zone: bool, zone: &Zone) -> Result<Vec<Arc<Page>>, EditError> {
        if lines::first_longer_than(&self.text, MAX_LINE_BYTES).is_some() {
            return Err(EditError::new("this edit would make a line longer than the limit of 1 MiB"));
        }
        let (source, mut expected, mut at) = (Arc::new(self.text), self.objects.as_slice(), 0);
        let mut pages = Vec::new();
        let mut next = Some(if opens_zone { PageStart::Zone } else { PageStart::Object(zone.number()) });
        while let Some(start) = next {
            let content;
            (content, next) = read_page(&source[at..], start);
            let own = expected.split_off(..content.rows.len()).filter(|own| {
                let mut pairs = own.iter().zip(&content.rows);
                next != Some(PageStart::Zone)
                    && pairs.all(|((_, was), row)| was.is_none_or(|it| it == row.span().len()))
            });
            let ids = own.ok_or_else(|| EditError::damage_in_the_way(zone))?.iter().map(|(id, _)| *id).collect();
            let page = Page::new(source.clone(), at, content, ids);
            at += page.text().len();
            pages.push(Arc::new(page));
        }
        if expected.is_empty() { Ok(pages) } else { Err(EditError::damage_in_the_way(zone)) }
    }
}
