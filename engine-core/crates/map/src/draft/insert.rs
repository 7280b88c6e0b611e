//! Adding many objects at chosen places of the draw lists.

use easy_ext::ext;
use foldhash::HashMap;
use rayon::prelude::*;

use super::change::Change;
use super::error::EditError;
use super::rewrite::PageEdits;
use super::state::Draft;
use crate::ids::ObjectId;
use crate::object::{Object, ObjectExt};
use crate::syntax::object_style::ObjectStyle;
use crate::syntax::splice::Splice;
use crate::syntax::type_name::Name;

/// Objects, each a type and its values, that are to follow one that is there.
pub struct Insertion {
    pub after: ObjectId,
    pub objects: Vec<(Name, Change)>,
}

/// Adding objects between others.
#[ext(DraftInsertExt)]
pub impl Draft<'_> {
    /// Makes the insertions, reading each page only once. Those after one object keep their order.
    fn insert(&mut self, insertions: Vec<Insertion>) -> Result<(), EditError> {
        let mut by_anchor: HashMap<ObjectId, Vec<(Name, Change)>> = HashMap::default();
        for Insertion { after, objects } in insertions {
            by_anchor.entry(after).or_default().extend(objects);
        }
        let mut ids = self.new_ids(by_anchor.values().map(Vec::len).sum()).into_iter();
        let anchors = self.existing(&Vec::from_iter(by_anchor.keys().copied()))?;
        let splice = |anchor: &Object<'_>| self.splice_after(anchor, &by_anchor[&anchor.id()]);
        let splices: Vec<_> = anchors.par_iter().map(splice).collect();

        let mut edits = PageEdits::new();
        for (anchor, splice) in anchors.iter().zip(splices) {
            let count = by_anchor[&anchor.id()].len();
            let edit = self.edit_of(&mut edits, anchor)?;
            edit.splices.push(splice?);
            edit.inserted.extend(ids.by_ref().take(count));
            edit.inserted_at.extend(std::iter::repeat_n(anchor.row + 1, count));
        }
        self.rewrite(edits)
    }
}

impl Draft<'_> {
    fn splice_after(&self, anchor: &Object<'_>, objects: &[(Name, Change)]) -> Result<Splice, EditError> {
        let style = ObjectStyle::of(&anchor.scan(), self.line_break_near(anchor.page(), anchor.span().end));
        let mut spellings = HashMap::default();
        let mut text = String::new();
        for (type_name, values) in objects {
            if !spellings.contains_key(type_name) {
                spellings.insert(type_name, self.declared_spelling(anchor.zone.id(), type_name)?);
            }
            values.validate(&self.map)?;
            text += &style.write(spellings[type_name].as_str(), &values.written(&self.map));
        }
        Ok(Splice::lines_after(anchor.page().text(), anchor.span().end, &text, style.line_break))
    }
}
