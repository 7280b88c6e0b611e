//! Splices pages and reads them again, refusing an edit that would change what it was not meant to.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Draft, EditError, ObjectId, Page, Zone};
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

impl Draft<'_> {
    /// Makes the edits, and reads the pages that they touch again.
    pub(super) fn rewrite(&mut self, mut edits: PageEdits) -> Result<(), EditError> {
        while let Some(&(index, _)) = edits.keys().next() {
            let zone = self.map.zones[index].clone();
            let mut pieces: Vec<Piece> = Vec::new();
            for (page_index, page) in zone.pages().iter().enumerate() {
                let Some(edit) = edits.remove(&(index, page_index)) else {
                    pieces.push(Piece::Kept(page.clone()));
                    continue;
                };
                let mut edited = Edited::new(page, edit);
                // What no longer starts with an object could belong to the one before it.
                if let Some(before) = pieces.pop_if(|_| !starts_with_object(&edited.text)) {
                    edited = before.into_edited().followed_by(edited);
                }
                pieces.push(Piece::Edited(edited));
            }
            let mut pages = Vec::with_capacity(pieces.len());
            for piece in pieces {
                match piece {
                    Piece::Kept(page) => pages.push(page),
                    Piece::Edited(edited) => edited.read_into(&mut pages, &zone)?,
                }
            }
            self.map.replace_zone(index, Arc::new(Zone::new(zone.id(), pages)));
        }
        Ok(())
    }
}

enum Piece {
    Kept(Arc<Page>),
    Edited(Edited),
}

impl Piece {
    fn into_edited(self) -> Edited {
        match self {
            Self::Kept(page) => Edited::new(&page, PageEdit::default()),
            Self::Edited(edited) => edited,
        }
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

    fn read_into(self, pages: &mut Vec<Arc<Page>>, zone: &Zone) -> Result<(), EditError> {
        if lines::first_longer_than(&self.text, MAX_LINE_BYTES).is_some() {
            return Err(EditError::new("this edit would make a line longer than the limit of 1 MiB"));
        }
        let (source, mut expected, mut at) = (Arc::new(self.text), self.objects.as_slice(), 0);
        let mut next = Some(if pages.is_empty() { PageStart::Zone } else { PageStart::Object(zone.number()) });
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
        if expected.is_empty() { Ok(()) } else { Err(EditError::damage_in_the_way(zone)) }
    }
}
