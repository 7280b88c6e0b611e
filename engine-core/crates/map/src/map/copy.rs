//! Edits that carry an object's own text elsewhere, with its comments and spelling.

use std::collections::BTreeMap;

use easy_ext::ext;
use engine_base::progress::Stage;
use engine_base::space::Transform;

use super::draft::EditErrorExt;
use super::object::ObjectExt;
use super::rewrite::{PageEdit, PageEdits};
use super::{Change, Declaration, Draft, EditError, Object, ObjectId, ZoneId};
use crate::syntax::properties::ObjectText;
use crate::syntax::splice::{self, ObjectStyle, Splice};

impl Draft<'_> {
    /// Adds copies of objects, of this map or another, to the end of a zone, each with some new values. They keep their
    /// comments and spelling. Gives their ids.
    pub fn add_copies(&mut self, zone: ZoneId, copies: &[(Object<'_>, Change)]) -> Result<Vec<ObjectId>, EditError> {
        let style = self.style_at_end(self.existing_zone(zone)?);
        let (mut text, stage) = (String::new(), Stage::begin("Copying objects", copies.len()));
        for (object, _) in copies {
            stage.advance(1)?;
            if object.is_damaged() {
                return Err(EditError::new(format!("this {} has damaged text: repair it first", object.type_name())));
            }
            let type_name = self.declared_spelling(zone, object.type_name()).unwrap_or_else(|reason| {
                self.warnings.extend(Some(reason.to_string()).filter(|it| !self.warnings.contains(it)));
                object.type_name().clone()
            });
            let lines = style.adopt(object.page().text(), &object.span());
            let copy = ObjectText::scan(&lines, style.indent.len()..lines.len());
            text += &splice::apply(
                &lines,
                [copy.rename(type_name.as_str()), copy.respell_numbers(self.map.decimal_mark)].concat(),
            );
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

#[ext(DraftCopyExt)]
pub impl Draft<'_> {
    /// Names the model that objects arriving in a zone had where they came from.
    fn bring_model(&mut self, zone: ZoneId, model: Declaration) {
        self.brought.insert((zone, model.name.clone()), model);
    }

    /// [`Draft::move_to_zone`] for many zones, reading each page that objects leave only once.
    fn move_to_zones(&mut self, arrivals: &BTreeMap<ZoneId, Vec<ObjectId>>) -> Result<(), EditError> {
        let (mut lists, mut changes, mut brought) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (&zone, ids) in arrivals {
            let target = self.existing_zone(zone)?;
            let (style, mut text, mut moved) = (self.style_at_end(target), String::new(), Vec::new());
            for object in self.existing(ids.iter().copied())?.iter().filter(|object| object.zone.id() != zone) {
                text += &style.adopt(object.page().text(), &object.span());
                moved.push(object.id());
                let (old, shift) = (object.transform(), object.zone.centre() - target.centre());
                changes.push((object.id(), Change::between(old, Transform { pos: old.pos + shift, ..old })));
                let model = self.map.declaration(object.zone.id(), object.type_name());
                brought.extend(model.map(|model| ((zone, &model.name), model)));
            }
            lists.push((zone, text, style, moved));
        }
        let brought: Vec<_> = brought.into_iter().map(|((zone, _), model)| (zone, model.clone())).collect();
        brought.into_iter().for_each(|(zone, model)| self.bring_model(zone, model));
        self.remove(&changes.iter().map(|(id, _)| *id).collect::<Vec<_>>())?;
        let edits = lists.into_iter().flat_map(|(zone, text, style, moved)| self.appending(zone, &text, &style, moved));
        self.rewrite(edits.collect())?;
        self.change(changes)
    }

    /// Moves objects up or down their zone's draw list, to follow another of its objects in their present order.
    fn reorder(&mut self, ids: &[ObjectId], after: ObjectId) -> Result<(), EditError> {
        let (objects, anchor) = (self.existing(ids.iter().copied())?, self.existing([after].into_iter())?[0]);
        if objects.iter().any(|object| object.zone.id() != anchor.zone.id() || object.id() == after) {
            return Err(EditError::new("objects can only be listed after another object of their own zone"));
        }
        if objects.iter().any(Object::is_terrain) {
            return Err(EditError::new("the terrain stays first in the draw list"));
        }
        if objects.iter().map(Object::index).eq((anchor.index() + 1..).take(objects.len())) {
            return Ok(());
        }
        let style = ObjectStyle::of(&anchor.scan(), self.line_break_near(anchor.page(), anchor.span().end));
        let text: String = objects.iter().map(|object| style.adopt(object.page().text(), &object.span())).collect();
        let inserted: Vec<_> = objects.iter().map(Object::id).collect();
        self.remove(&inserted)?;
        let (anchor, mut edits) = (self.existing([after].into_iter())?[0], PageEdits::new());
        let splices = vec![Splice::lines_after(anchor.page().text(), anchor.span().end, &text, style.line_break)];
        *self.edit_of(&mut edits, &anchor) =
            PageEdit { splices, inserted, inserted_at: Some(anchor.row + 1), ..PageEdit::default() };
        self.rewrite(edits)
    }
}
