//! Splices pages and reads them again, refusing an edit that would change what it was not meant to.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use engine_base::lines;
use engine_base::progress::Stage;
use rayon::iter::Either;
use rayon::prelude::*;

use super::object::ObjectExt;
use super::zone::ZoneExt;
use super::{Draft, EditError, Object, ObjectId, Page, Zone};
use crate::syntax::MAX_LINE_BYTES;
use crate::syntax::content::{Known, PageStart};
use crate::syntax::reader::{read_page_again, starts_with_object};
use crate::syntax::splice::{self, Splice};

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
        let (zones, stage) = (&self.map.zones, Stage::begin("Rewriting objects", edits.len()));
        let read = |zone: usize, pages: Range<usize>, edited: Edited<'_>| {
            edited.read(pages.start == 0, &zones[zone]).map(|new| (zone, pages, new))
        };
        let splice = |((zone, page), edit): ((usize, usize), PageEdit)| {
            stage.advance(1)?;
            let edited = Edited::new(&zones[zone].pages()[page], edit);
            match page == 0 || starts_with_object(&edited.text) {
                true => read(zone, page..page + 1, edited).map(Either::Left),
                false => Ok(Either::Right((zone, page, edited))),
            }
        };
        // Gathered in order first, so that the same edit always gets the same refusal.
        let spliced: Vec<_> = Vec::from_iter(edits).into_par_iter().with_min_len(PAGES_A_TASK).map(splice).collect();
        let mut all: Vec<(usize, Range<usize>, Vec<Arc<Page>>)> = Vec::new();
        for spliced in spliced {
            // What no longer starts with an object could belong to the one before it, so is read along with that.
            let run = spliced?.either(Ok, |(zone, page, edited)| {
                let untouched = || (zone, page - 1..page, vec![zones[zone].pages()[page - 1].clone()]);
                let (_, earlier, mut pages) =
                    all.pop_if(|it| (it.0, it.1.end) == (zone, page)).unwrap_or_else(untouched);
                let Some(last) = pages.pop() else { return read(zone, page..page + 1, edited) };
                let joined = Edited::new(&last, PageEdit::default()).followed_by(edited);
                pages.extend(joined.read(earlier.start == 0 && pages.is_empty(), &zones[zone])?);
                Ok((zone, earlier.start..page + 1, pages))
            });
            all.push(run?);
        }
        for runs in all.chunk_by(|left, right| left.0 == right.0) {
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
struct Edited<'a> {
    text: String,
    known: Vec<Known<'a>>,
    /// The objects that it must hold, with the length of each that was left alone.
    objects: Vec<(ObjectId, Option<usize>)>,
}

impl<'a> Edited<'a> {
    fn new(page: &'a Page, edit: PageEdit) -> Self {
        let rows = &page.content.rows;
        let (mut removed, mut changed) = (edit.removed_rows.iter().peekable(), edit.changed_rows.iter().peekable());
        let (mut objects, mut known) = (Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len()));
        for (index, (row, id)) in rows.iter().zip(&page.ids).enumerate() {
            let (is_removed, is_changed) =
                (removed.next_if_eq(&&index).is_some(), changed.next_if_eq(&&index).is_some());
            objects.extend((!is_removed).then(|| (*id, (!is_changed).then(|| row.span().len()))));
            known.extend(page.content.known(index, page.text()).filter(|_| !is_removed && !is_changed));
        }
        let at = edit.inserted_at.unwrap_or(objects.len());
        objects.splice(at..at, edit.inserted.iter().map(|id| (*id, None)));
        Self { text: splice::apply(page.text(), edit.splices), known, objects }
    }

    fn followed_by(mut self, next: Self) -> Self {
        self.text += &next.text;
        self.known.extend(next.known);
        self.objects.extend(next.objects);
        self
    }

    fn read(self, opens_zone: bool, zone: &Zone) -> Result<Vec<Arc<Page>>, EditError> {
        if lines::first_longer_than(&self.text, MAX_LINE_BYTES).is_some() {
            return Err(EditError::line_too_long());
        }
        let (source, mut expected, mut at) = (Arc::new(self.text), self.objects.as_slice(), 0);
        let (mut pages, mut known) = (Vec::new(), &self.known[..]);
        let mut next = Some(if opens_zone { PageStart::Zone } else { PageStart::Object(zone.number()) });
        while let Some(start) = next {
            let content;
            (content, next) = read_page_again(&source[at..], start, &mut known);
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
