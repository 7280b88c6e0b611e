//! Edits to what objects are: their type, and the model that a type is declared with.

use std::ops::Range;

use easy_ext::ext;

use super::draft::EditErrorExt;
use super::object::ObjectExt;
use super::rewrite::PageEdits;
use super::zone::ZoneExt;
use super::{Declaration, Draft, EditError, Name, Object, ObjectId};
use crate::syntax::content::MeshKindExt;
use crate::syntax::name::NameExt;
use crate::syntax::scanner::Scanner;
use crate::syntax::splice::{Splice, quoted};

impl Draft<'_> {
    /// Gives objects another type. All else about them stays.
    pub fn replace_type(&mut self, ids: &[ObjectId], type_name: &Name) -> Result<(), EditError> {
        let mut edits = PageEdits::new();
        for object in self.existing(ids.iter().copied())?.iter().filter(|object| object.type_name() != type_name) {
            if object.is_terrain() || type_name.names_a_terrain() {
                return Err(EditError::new("a terrain cannot be replaced by an object, nor an object by a terrain"));
            }
            let splices = object.scan().rename(self.declared_spelling(object.zone.id(), type_name)?.as_str());
            let edit = self.edit_of(&mut edits, object);
            edit.splices.extend(splices);
            edit.changed_rows.push(object.row);
        }
        self.rewrite(edits)
    }
}

#[ext(DraftRetypeExt)]
pub impl Draft<'_> {
    /// Changes words within objects, which are in file order and on pages that this draft has not yet changed.
    fn splice_objects(
        &mut self,
        objects: &[Object<'_>],
        splices: impl Fn(&Object<'_>) -> Vec<Splice> + Sync,
    ) -> Result<(), EditError> {
        let edits = self.page_edits(objects, |object, edit| {
            let splices = splices(object);
            edit.changed_rows.extend((!splices.is_empty()).then_some(object.row));
            edit.splices.extend(splices);
        })?;
        edits.values().flat_map(|edit| &edit.splices).try_for_each(|splice| self.map.check_writable(&splice.text))?;
        self.rewrite(edits)
    }

    /// Rewrites each declaration for which `replacement` gives another, in the zones at some places in the map. It
    /// changes only the words that differ.
    fn redeclare(
        &mut self,
        zones: Range<usize>,
        replacement: impl Fn(&Declaration) -> Option<Declaration>,
    ) -> Result<(), EditError> {
        let mut edits = PageEdits::new();
        for (index, zone) in zones.clone().zip(&self.map.zones[zones]) {
            for (spot, old) in zone.placed_declarations() {
                let Some(new) = replacement(old) else { continue };
                self.check_type_name(&new.name)?;
                self.map.check_writable(&new.path)?;
                let mut scanner = Scanner::new(zone.pages()[spot.page].text(), spot.span.start);
                let keyword = scanner.name();
                scanner.skip_spaces();
                let (name, path) = (scanner.name(), scanner.value());
                let words = [
                    (old.kind != new.kind, keyword, new.kind.keyword().to_owned()),
                    (old.name != new.name, name, new.name.to_string()),
                    (old.path != new.path, path.span, quoted(&new.path, path.quote.unwrap_or('\''))),
                ];
                let splices =
                    words.into_iter().filter_map(|(differs, span, text)| differs.then_some(Splice { span, text }));
                splices.for_each(|splice| edits.entry((index, spot.page)).or_default().splices.push(splice));
            }
        }
        self.rewrite(edits)
    }

    /// Has a type declared in time in every location that uses it, also where the map lacked that before.
    fn ensure_declared(&mut self, type_name: Name) {
        self.wanted.insert(type_name);
    }
}
