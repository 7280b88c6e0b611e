//! Edits to what objects are: their type, and the model that a type is declared with.

use super::rewrite::PageEdits;
use super::{Declaration, Draft, EditError, Name, ObjectId};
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

    /// Rewrites each declaration for which `replacement` gives another, changing only the words that differ.
    #[doc(hidden)]
    pub fn redeclare(&mut self, replacement: impl Fn(&Declaration) -> Option<Declaration>) -> Result<(), EditError> {
        let mut edits = PageEdits::new();
        for (index, zone) in self.map.zones.iter().enumerate() {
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
                edits.entry((index, spot.page)).or_default().splices.extend(splices);
            }
        }
        self.rewrite(edits)
    }

    /// Has a type declared in time in every location that uses it, also where the map lacked that before.
    #[doc(hidden)]
    pub fn ensure_declared(&mut self, type_name: Name) {
        self.wanted.insert(type_name);
    }
}
