//! Splices pages and reads them again, refusing an edit that would change what it was not meant to.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use engine_base::lines;
use engine_base::progress::Stage;
use rayon::prelude::*;

use super::error::{EditError, Refusal};
use super::state::Draft;
use crate::ids::{ObjectId, ZoneId};
use crate::object::{Object, ObjectExt};
use crate::page::Page;
use crate::syntax::MAX_LINE_BYTES;
use crate::syntax::content::{PageStart, ReusableRow};
use crate::syntax::object_style::ObjectStyle;
use crate::syntax::reader::{read_page_again, starts_with_object};
use crate::syntax::splice::{self, Splice};
use crate::zone::{Zone, ZoneExt};

/// The fewest pages that one core is given. Fewer than twice this are not worth waking another core for.
const PAGES_PER_TASK: usize = 4;

/// Changes to one page's text, and to the objects that it should then hold.
#[derive(Default)]
pub(super) struct PageEdit {
    pub splices: Vec<Splice>,
    /// The rows whose text the splices change, in order.
    pub changed_rows: Vec<usize>,
    /// The rows that the splices remove, in order.
    pub removed_rows: Vec<usize>,
    /// The ids for the objects that the splices add.
    pub inserted: Vec<ObjectId>,
    /// How many of the rows that stay come before each of those. One that is not listed goes at the end.
    pub inserted_at: Vec<usize>,
}

impl PageEdit {
    /// Adds splices within the object of a row, which must come after the rows that were changed before.
    pub fn change_row(&mut self, row: usize, splices: Vec<Splice>) {
        if !splices.is_empty() {
            self.changed_rows.push(row);
            self.splices.extend(splices);
        }
    }
}

/// The indices of a zone and of one of its pages.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PageIndex {
    pub zone: usize,
    pub page: usize,
}

/// Edits to pages, in file order.
pub(super) type PageEdits = BTreeMap<PageIndex, PageEdit>;

impl Draft<'_> {
    /// The edit, among `edits`, of the page that holds an object.
    pub(super) fn edit_of<'e>(
        &self,
        edits: &'e mut PageEdits,
        object: &Object<'_>,
    ) -> Result<&'e mut PageEdit, EditError> {
        let zone = self.index_of(object.zone.id())?;
        Ok(edits.entry(PageIndex { zone, page: object.page }).or_default())
    }

    /// The edits that `edit` makes for each of some objects, which are in file order.
    pub(super) fn page_edits(
        &self,
        objects: &[Object<'_>],
        edit: impl Fn(&Object<'_>, &mut PageEdit) + Sync,
    ) -> Result<PageEdits, EditError> {
        let pages: Vec<_> = objects.chunk_by(|left, right| std::ptr::eq(left.page(), right.page())).collect();
        let stage = Stage::begin("Editing objects", objects.len());
        let of_page = |objects: &[Object<'_>]| {
            let index = PageIndex { zone: self.index_of(objects[0].zone.id())?, page: objects[0].page };
            let mut page_edit = PageEdit::default();
            for object in objects {
                edit(object, &mut page_edit);
            }
            stage.advance(objects.len())?;
            Ok((index, page_edit))
        };
        let all: Vec<_> =
            pages.into_par_iter().with_min_len(PAGES_PER_TASK).map(of_page).collect::<Result<_, EditError>>()?;
        Ok(all.into_iter().filter(|(_, edit)| !edit.splices.is_empty()).collect())
    }

    /// Adds the text of some objects, which get these ids, to the end of a zone.
    pub(super) fn append(
        &mut self,
        zone: ZoneId,
        text: &str,
        style: &ObjectStyle,
        ids: Vec<ObjectId>,
    ) -> Result<(), EditError> {
        self.rewrite(self.appending(zone, text, style, ids)?)
    }

    /// The edits that [`Draft::append`] would make.
    pub(super) fn appending(
        &self,
        zone: ZoneId,
        text: &str,
        style: &ObjectStyle,
        ids: Vec<ObjectId>,
    ) -> Result<PageEdits, EditError> {
        if ids.is_empty() {
            return Ok(PageEdits::new());
        }
        let index = self.index_of(zone)?;
        let zone = &self.map.zones[index];
        let page = zone.last_page();
        let splice = match &page.content.zone_closing {
            Some(closing) => Splice::lines_before(page.text(), closing.start, text, style.line_break),
            None => Splice::lines_after(page.text(), page.content.last_token_end, text, style.line_break),
        };
        let edit = PageEdit { splices: vec![splice], inserted: ids, ..PageEdit::default() };
        Ok(PageEdits::from([(PageIndex { zone: index, page: zone.pages().len() - 1 }, edit)]))
    }

    /// Makes one splice that touches no object.
    pub(super) fn splice_page(&mut self, index: PageIndex, splice: Splice) -> Result<(), EditError> {
        self.rewrite(PageEdits::from([(index, PageEdit { splices: vec![splice], ..PageEdit::default() })]))
    }

    /// Makes the edits, and reads the pages that they touch again.
    pub(super) fn rewrite(&mut self, edits: PageEdits) -> Result<(), EditError> {
        let stage = Stage::begin("Rewriting objects", edits.len());
        let replacements = read_edited_pages(&self.map.zones, edits, &stage)?;
        for of_zone in replacements.chunk_by(|left, right| left.zone == right.zone) {
            let index = of_zone[0].zone;
            let zone = &self.map.zones[index];
            let mut pages = Vec::new();
            let mut next_old = 0;
            for replacement in of_zone {
                pages.extend_from_slice(&zone.pages()[next_old..replacement.old.start]);
                pages.extend_from_slice(&replacement.new);
                next_old = replacement.old.end;
            }
            pages.extend_from_slice(&zone.pages()[next_old..]);
            self.map.replace_zone(index, Arc::new(zone.with_pages(pages)));
        }
        Ok(())
    }
}

/// New pages in place of a run of a zone's old ones.
struct Replacement {
    zone: usize,
    old: Range<usize>,
    new: Vec<Arc<Page>>,
}

/// A page after its splices have been made.
enum Spliced<'a> {
    Read(Replacement),
    /// It no longer starts with an object, so its start could belong to the page before it, and must be read with that.
    Unread(PageIndex, EditedText<'a>),
}

/// Splices and reads pages on every core, and gives the replacements in file order.
fn read_edited_pages(zones: &[Arc<Zone>], edits: PageEdits, stage: &Stage) -> Result<Vec<Replacement>, EditError> {
    let splice = |(index, edit): (PageIndex, PageEdit)| -> Result<Spliced<'_>, EditError> {
        stage.advance(1)?;
        let zone = &zones[index.zone];
        let edited = EditedText::new(&zone.pages()[index.page], edit);
        if index.page > 0 && !starts_with_object(&edited.text) {
            return Ok(Spliced::Unread(index, edited));
        }
        let new = edited.read(index.page == 0, zone)?;
        Ok(Spliced::Read(Replacement { zone: index.zone, old: index.page..index.page + 1, new }))
    };
    // Errors are gathered in order first, so that the same edit always gets the same refusal.
    let spliced: Vec<_> = Vec::from_iter(edits).into_par_iter().with_min_len(PAGES_PER_TASK).map(splice).collect();
    let mut replacements: Vec<Replacement> = Vec::new();
    for page in spliced {
        match page? {
            Spliced::Read(replacement) => replacements.push(replacement),
            Spliced::Unread(index, mut edited) => {
                let zone = &zones[index.zone];
                let before = index.page - 1;
                let mut run = replacements
                    .pop_if(|run| run.zone == index.zone && run.old.end == index.page)
                    .unwrap_or_else(|| Replacement {
                        zone: index.zone,
                        old: before..index.page,
                        new: vec![zone.pages()[before].clone()],
                    });
                let last = run.new.pop();
                if let Some(last) = &last {
                    edited = EditedText::new(last, PageEdit::default()).followed_by(edited);
                }
                let opens_zone = run.old.start == 0 && run.new.is_empty();
                run.new.extend(edited.read(opens_zone, zone)?);
                run.old.end = index.page + 1;
                replacements.push(run);
            }
        }
    }
    Ok(replacements)
}

/// Spliced text that has not been read yet.
struct EditedText<'a> {
    text: String,
    reusable: Vec<ReusableRow<'a>>,
    /// The objects that it must hold, in order.
    expected: Vec<ExpectedObject>,
}

struct ExpectedObject {
    id: ObjectId,
    /// The length of its text, if the edit left it alone.
    length: Option<usize>,
}

impl<'a> EditedText<'a> {
    fn new(page: &'a Page, edit: PageEdit) -> Self {
        let rows = &page.content.rows;
        let mut removed = edit.removed_rows.iter().copied().peekable();
        let mut changed = edit.changed_rows.iter().copied().peekable();
        let mut expected = Vec::with_capacity(rows.len());
        let mut reusable = Vec::with_capacity(rows.len());
        for (index, (row, &id)) in rows.iter().zip(&page.ids).enumerate() {
            let is_changed = changed.next_if_eq(&index).is_some();
            if removed.next_if_eq(&index).is_some() {
                continue;
            }
            if is_changed {
                expected.push(ExpectedObject { id, length: None });
            } else {
                expected.push(ExpectedObject { id, length: Some(row.span().len()) });
                reusable.extend(page.content.reusable_row(index, page.text()));
            }
        }
        for (count, &id) in edit.inserted.iter().enumerate() {
            let at = edit.inserted_at.get(count).map_or(expected.len(), |at| at + count);
            expected.insert(at, ExpectedObject { id, length: None });
        }
        Self { text: splice::apply(page.text(), edit.splices), reusable, expected }
    }

    fn followed_by(mut self, next: Self) -> Self {
        self.text += &next.text;
        self.reusable.extend(next.reusable);
        self.expected.extend(next.expected);
        self
    }

    /// Reads the text into pages of `zone`. It is refused unless it holds just the expected objects, and no other zone.
    fn read(self, opens_zone: bool, zone: &Zone) -> Result<Vec<Arc<Page>>, EditError> {
        if lines::first_longer_than(&self.text, MAX_LINE_BYTES).is_some() {
            return Err(EditError(Refusal::LineTooLong));
        }
        let source = Arc::new(self.text);
        let mut expected = self.expected.as_slice();
        let mut reusable = self.reusable.as_slice();
        let mut pages = Vec::new();
        let mut at = 0;
        let mut next = Some(if opens_zone { PageStart::Zone } else { PageStart::Object(zone.number()) });
        while let Some(start) = next {
            let content;
            (content, next) = read_page_again(&source[at..], start, &mut reusable);
            let Some(objects) = expected.split_off(..content.rows.len()) else {
                return Err(EditError::damage_in_the_way(zone));
            };
            let mut pairs = objects.iter().zip(&content.rows);
            let is_as_expected =
                pairs.all(|(object, row)| object.length.is_none_or(|length| length == row.span().len()));
            if !is_as_expected || next == Some(PageStart::Zone) {
                return Err(EditError::damage_in_the_way(zone));
            }
            let page = Page::new(source.clone(), at, content, objects.iter().map(|object| object.id).collect());
            at += page.text().len();
            pages.push(Arc::new(page));
        }
        if expected.is_empty() { Ok(pages) } else { Err(EditError::damage_in_the_way(zone)) }
    }
}
