//! Edits that carry an object's own text elsewhere, with its comments and spelling.

use std::collections::BTreeMap;

use easy_ext::ext;
use engine_base::progress::Stage;
use engine_base::space::Transform;

use super::change::Change;
use super::error::{EditError, Refusal};
use super::rewrite::{PageEdit, PageEdits};
use super::state::Draft;
use super::warning::DraftWarning;
use crate::ids::{ObjectId, ZoneId};
use crate::object::{Object, ObjectExt};
use crate::syntax::content::Declaration;
use crate::syntax::object_style::ObjectStyle;
use crate::syntax::properties::ObjectText;
use crate::syntax::splice::{self, Splice};

/// Objects on their way to the end of a zone.
struct Transfer {
    zone: ZoneId,
    style: ObjectStyle,
    /// Their lines, in that style.
    text: String,
    ids: Vec<ObjectId>,
}

impl Draft<'_> {
    /// Adds copies of objects, of this map or another, to the end of a zone, each with some new values. They keep their
    /// comments and spelling. Gives their ids.
    pub fn add_copies(&mut self, zone: ZoneId, copies: &[(Object<'_>, Change)]) -> Result<Vec<ObjectId>, EditError> {
        let style = self.style_at_end(self.existing_zone(zone)?);
        let stage = Stage::begin("Copying objects", copies.len());
        let mut text = String::new();
        for (object, _) in copies {
            stage.advance(1)?;
            if object.is_damaged() {
                return Err(EditError(Refusal::DamagedObject(object.type_name().clone())));
            }
            let type_name = self.declared_spelling(zone, object.type_name()).unwrap_or_else(|reason| {
                self.warn_once(DraftWarning::NotDeclared(reason));
                object.type_name().clone()
            });
            let lines = style.reindent(object.page().text(), &object.span());
            let copy = ObjectText::scan(&lines, style.indent.len()..lines.len());
            let mut splices = copy.rename(type_name.as_str());
            splices.extend(copy.respell_numbers(self.map.decimal_mark));
            text += &splice::apply(&lines, splices);
        }
        drop(stage);
        self.map.check_encodable(&text)?;
        let ids = self.new_ids(copies.len());
        self.append(zone, &text, &style, ids.clone())?;
        self.change(ids.iter().zip(copies).map(|(id, (_, change))| (*id, change.clone())))?;
        Ok(ids)
    }

    /// Moves objects to the end of another zone. They keep their ids, their text and their places in the world.
    pub fn move_to_zone(&mut self, ids: &[ObjectId], zone: ZoneId) -> Result<(), EditError> {
        self.move_to_zones(&BTreeMap::from([(zone, ids.to_vec())]))
    }
}

/// Moving objects between zones, and within one.
#[ext(DraftMoveExt)]
pub impl Draft<'_> {
    /// Names the model that objects arriving in a zone had where they came from.
    fn carry_model(&mut self, zone: ZoneId, model: Declaration) {
        self.carried_models.insert((zone, model.name.clone()), model);
    }

    /// [`Draft::move_to_zone`] for many zones, reading each page that objects leave only once.
    fn move_to_zones(&mut self, arrivals: &BTreeMap<ZoneId, Vec<ObjectId>>) -> Result<(), EditError> {
        let mut transfers = Vec::new();
        let mut changes = Vec::new();
        let mut models = BTreeMap::new();
        for (&zone, ids) in arrivals {
            let target = self.existing_zone(zone)?;
            let mut transfer =
                Transfer { zone, style: self.style_at_end(target), text: String::new(), ids: Vec::new() };
            for object in self.existing(ids)?.iter().filter(|object| object.zone.id() != zone) {
                transfer.text += &transfer.style.reindent(object.page().text(), &object.span());
                transfer.ids.push(object.id());
                let old = object.transform();
                let shift = object.zone.centre() - target.centre();
                changes.push((object.id(), Change::between(old, Transform { pos: old.pos + shift, ..old })));
                if let Some(model) = self.map.declaration(object.zone.id(), object.type_name()) {
                    models.insert((zone, &model.name), model);
                }
            }
            transfers.push(transfer);
        }
        for ((zone, name), model) in models {
            self.carried_models.insert((zone, name.clone()), model.clone());
        }
        let moved: Vec<_> = changes.iter().map(|(id, _)| *id).collect();
        self.remove(&moved)?;
        let mut edits = PageEdits::new();
        for Transfer { zone, style, text, ids } in transfers {
            edits.extend(self.appending(zone, &text, &style, ids)?);
        }
        self.rewrite(edits)?;
        self.change(changes)
    }

    /// Moves objects up or down their zone's draw list, to follow another of its objects in their present order.
    fn reorder(&mut self, ids: &[ObjectId], after: ObjectId) -> Result<(), EditError> {
        let objects = self.existing(ids)?;
        let anchor = self.existing_object(after)?;
        if objects.iter().any(|object| object.zone.id() != anchor.zone.id() || object.id() == after) {
            return Err(EditError(Refusal::BadReorderAnchor));
        }
        if objects.iter().any(Object::is_terrain) {
            return Err(EditError(Refusal::TerrainReordered));
        }
        if objects.iter().map(Object::index).eq((anchor.index() + 1..).take(objects.len())) {
            return Ok(());
        }
        let style = ObjectStyle::of(&anchor.scan(), self.line_break_near(anchor.page(), anchor.span().end));
        let text: String = objects.iter().map(|object| style.reindent(object.page().text(), &object.span())).collect();
        let inserted: Vec<_> = objects.iter().map(Object::id).collect();
        self.remove(&inserted)?;
        let anchor = self.existing_object(after)?;
        let mut edits = PageEdits::new();
        let splices = vec![Splice::lines_after(anchor.page().text(), anchor.span().end, &text, style.line_break)];
        let inserted_at = vec![anchor.row + 1; inserted.len()];
        *self.edit_of(&mut edits, &anchor)? = PageEdit { splices, inserted, inserted_at, ..PageEdit::default() };
        self.rewrite(edits)
    }
}
