//! Keeps the uniqueness rule true through an edit, and every location's boundary where it was.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use easy_ext::ext;
use engine_base::lines;
use engine_base::path_spelling::same_path;

use super::draft::EditErrorExt;
use super::locations::LocationExt;
use super::object::ObjectExt;
use super::rewrite::{PageEdit, PageEdits};
use super::zone::ZoneExt;
use super::{Change, Declaration, Draft, EditError, Locations, Name, ZoneId};
use crate::syntax::content::MeshKindExt;
use crate::syntax::properties::LOCATION;
use crate::syntax::reader::DECLARATION_BLOCK;
use crate::syntax::splice::{Splice, deeper, quoted};

impl Draft<'_> {
    pub(super) fn keep_uniqueness_rule(&mut self) -> Result<(), EditError> {
        self.warn_of_changed_models();
        if self.wanted.is_empty()
            && self.membership.is_unchanged()
            && self.changed_zones().all(|(old, new)| old.same_outline(new))
        {
            return Ok(());
        }
        let starts = self.intended_starts();
        self.declare_what_is_needed(&starts)?;
        self.hold_boundaries(&starts)
    }

    fn warn_of_changed_models(&mut self) {
        for (zone, Declaration { name, path, .. }) in self.displaced_models() {
            let there = self.map.declaration(zone, &name).map_or("", |model| &model.path);
            let warning = format!("`{name}` is drawn with {there} in this location, not {path}");
            self.warnings.extend(Some(warning).filter(|it| !self.warnings.contains(it)));
        }
    }

    fn declare_what_is_needed(&mut self, starts: &[bool]) -> Result<(), EditError> {
        let locations = Locations::with_starts(&self.map.zones, starts);
        // By the places of zones. They are gathered first, since each rewriting reads a zone's declarations again.
        let mut due = BTreeMap::<usize, Vec<Declaration>>::new();
        let mut too_late = BTreeMap::<usize, BTreeSet<Name>>::new();
        let mut settled = BTreeSet::new();
        for index in 0..self.map.zones.len() {
            let zone = self.map.zones[index].clone();
            let old =
                self.base.zone_index(zone.id()).map(|at| (at, &self.base.zones[at], self.base.locations.of_zone(at)));
            let is_as_before = old.is_some_and(|(_, old, location)| {
                Arc::ptr_eq(old, &zone) && location.zones().start == locations.of_zone(index).zones().start
            });
            if is_as_before && self.wanted.is_empty() && self.membership.is_unchanged() {
                continue;
            }
            for name in zone.used_types() {
                let was_declared =
                    old.is_some_and(|(at, _, location)| location.declaring_zone(name).is_some_and(|it| it <= at));
                let is_new =
                    old.is_none_or(|(_, old, _)| !old.object_types().contains(name)) || self.wanted.contains(name);
                // A terrain without a model is no mistake, so it only gets one that it had or was given.
                let is_due = if zone.object_types().contains(name) {
                    is_new
                } else {
                    self.brought.contains_key(&(zone.id(), name.clone()))
                };
                let location = locations.of_zone(index);
                // A mistake that was already there is for the designer to settle.
                if location.declaring_zone(name).is_some_and(|it| it <= index) || !(is_due || was_declared) {
                    continue;
                }
                let Some(model) = location.declaration(name).cloned().or_else(|| self.model_for(zone.id(), name))
                else {
                    continue;
                };
                if !settled.insert((location.zones().start, name.clone())) {
                    continue;
                }
                let uses = |earlier: &usize| self.map.zones[*earlier].object_types().contains(name);
                due.entry((location.zones().start..index).find(uses).unwrap_or(index)).or_default().push(model);
                if let Some(late) = location.declaring_zone(name) {
                    too_late.entry(late).or_default().insert(name.clone());
                }
            }
        }
        for (index, names) in too_late {
            self.undeclare(index, |name| names.contains(name))?;
        }
        for (index, mut models) in due {
            if self.declares_in_order_of_use && models.len() > 1 {
                let mut first_uses = BTreeMap::new();
                for (place, object) in self.map.zones[index].objects().enumerate() {
                    first_uses.entry(object.type_name()).or_insert(place);
                }
                models.sort_by_cached_key(|model| first_uses.get(&model.name).copied());
            }
            self.declare(index, &models)?;
        }
        Ok(())
    }

    /// Each repair settles the first zone that is wrong, and cannot unsettle those before it.
    pub(super) fn hold_boundaries(&mut self, starts: &[bool]) -> Result<(), EditError> {
        let mut settled = 0;
        loop {
            let now = Locations::find(&self.map.zones);
            let Some(index) = (0..starts.len()).find(|&index| now.starts_at(index) != starts[index]) else {
                return Ok(());
            };
            let zone = self.map.zones[index].clone();
            match zone.terrain() {
                Some(terrain) if starts[index] && index > settled => {
                    let number = starts[..=index].iter().filter(|start| **start).count();
                    self.change([(terrain.id, Change::property(LOCATION, vec![format!("location{number}")]))])?;
                }
                // Only its repeated declarations, which draw nothing, make this zone look like a start.
                _ if !starts[index] && index > settled => {
                    self.undeclare(index, |name| now.of_zone(index - 1).declaration(name).is_some())?;
                }
                _ => return Err(EditError::new(format!("this edit would move {} to another location", zone.title()))),
            }
            settled = index;
        }
    }

    pub(super) fn declare(&mut self, index: usize, models: &[Declaration]) -> Result<(), EditError> {
        for model in models {
            self.map.check_writable(model.name.as_str())?;
            self.map.check_writable(&model.path)?;
        }
        let zone = self.map.zones[index].clone();
        let last = zone.placed_declarations().last().map(|(spot, _)| (spot.page, spot.span));
        let mut blocks = zone.pages().iter().enumerate();
        let block = blocks.find_map(|(page, text)| Some((page, text.content.declaration_block.clone()?)));
        let (page_index, anchor) = last.clone().or(block.clone()).unwrap_or((0, zone.spot().span));
        let page = &zone.pages()[page_index];
        let (text, line_break) = (page.text(), self.line_break_near(page, anchor.end));
        let anchor_indent = lines::indent(text, anchor.start);
        let lines_at = |indent: &str| -> String {
            let line = |model: &Declaration| {
                format!("{indent}{} {} {};{line_break}", model.kind.keyword(), model.name, quoted(&model.path, '\''))
            };
            models.iter().map(line).collect()
        };
        let new_lines = if last.is_some() {
            lines_at(anchor_indent)
        } else if block.is_some() {
            lines_at(&deeper(anchor_indent))
        } else {
            let first = zone.object(0).map(|object| object.scan());
            let outer =
                first.as_ref().map_or_else(|| deeper(anchor_indent), |it| lines::indent(it.text, it.span.start).into());
            let inner = first.as_ref().and_then(|it| it.property_indent()).map_or_else(|| deeper(&outer), Into::into);
            let lines = lines_at(&inner);
            format!("{outer}[{DECLARATION_BLOCK}\\]{line_break}{lines}{outer}[\\{DECLARATION_BLOCK}]{line_break}")
        };
        let splices = vec![Splice::lines_after(text, anchor.end, &new_lines, line_break)];
        self.rewrite(PageEdits::from([((index, page_index), PageEdit { splices, ..PageEdit::default() })]))
    }

    pub(super) fn undeclare(
        &mut self,
        index: usize,
        mut should_go: impl FnMut(&Name) -> bool,
    ) -> Result<(), EditError> {
        let zone = self.map.zones[index].clone();
        let mut edits = PageEdits::new();
        for (spot, _) in zone.placed_declarations().filter(|(_, declaration)| should_go(&declaration.name)) {
            let splice = Splice::remove(zone.pages()[spot.page].text(), &spot.span);
            edits.entry((index, spot.page)).or_default().splices.push(splice);
        }
        self.rewrite(edits)
    }
}

#[ext(DraftDeclareExt)]
pub impl Draft<'_> {
    /// Each model that objects came to a zone with, where its location gives their type another.
    fn displaced_models(&self) -> Vec<(ZoneId, Declaration)> {
        let is_displaced = |zone, own: &Declaration| {
            self.map.declaration(zone, &own.name).is_some_and(|it| !same_path(&it.path, &own.path))
        };
        self.brought
            .iter()
            .map(|((zone, _), model)| (*zone, model.clone()))
            .filter(|(zone, model)| is_displaced(*zone, model))
            .collect()
    }

    /// Has new declarations come in the order of their first objects, as if each object had been added by an edit of
    /// its own. Otherwise they come by name.
    fn declare_in_order_of_use(&mut self) {
        self.declares_in_order_of_use = true;
    }

    /// Removes some of a zone's declarations, by their places among them. One that is needed comes back.
    fn remove_declarations(&mut self, zone: ZoneId, places: &[usize]) -> Result<(), EditError> {
        let mut all = 0..;
        self.undeclare(self.index_of(zone)?, |_| all.next().is_some_and(|place| places.contains(&place)))
    }
}
