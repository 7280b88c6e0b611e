//! Keeps the uniqueness rule true through an edit, and every location's boundary where it was.
//!
//! The rule is that a location declares each type once, in or before the first zone that uses it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use easy_ext::ext;
use engine_base::lines::{self, Span};
use engine_base::path_spelling::same_path;

use super::change::Change;
use super::error::{EditError, Refusal};
use super::rewrite::{PageEdits, PageIndex};
use super::state::Draft;
use super::warning::DraftWarning;
use crate::hierarchy::MapHierarchyExt;
use crate::ids::ZoneId;
use crate::locations::{Location, LocationExt, Locations};
use crate::object::ObjectExt;
use crate::syntax::content::{Declaration, MeshKindExt};
use crate::syntax::properties::LOCATION;
use crate::syntax::reader::DECLARATION_BLOCK;
use crate::syntax::relation::{GAMEPLAY, GROUP, LIGHT, ROUTE};
use crate::syntax::scanner::Scanner;
use crate::syntax::splice::{Splice, deeper, quoted};
use crate::syntax::type_name::Name;
use crate::zone::{Zone, ZoneExt, ZoneTitle};

/// The declarations to add and to remove, by the indices of their zones. They are all gathered before any is made,
/// since each rewriting reads a zone's declarations again.
#[derive(Default)]
struct DeclarationPlan {
    to_add: BTreeMap<usize, Vec<Declaration>>,
    /// Those that come after their type's first use, and so move up.
    too_late: BTreeMap<usize, BTreeSet<Name>>,
}

impl Draft<'_> {
    /// Declares what the edits need, and then puts back any boundary that they moved by accident.
    pub(super) fn keep_uniqueness_rule(&mut self) -> Result<(), EditError> {
        self.warn_of_changed_models();
        if self.required_types.is_empty()
            && self.membership.is_unchanged()
            && self.changed_zones().iter().all(|(old, new)| old.same_outline(new))
        {
            return Ok(());
        }
        let starts = self.intended_starts();
        self.declare_what_is_needed(&starts)?;
        self.warn_of_declared_built_ins();
        self.hold_boundaries(&starts)
    }

    fn warn_of_declared_built_ins(&mut self) {
        let Some(project) = self.project else { return };
        for name in [GROUP, LIGHT, ROUTE].into_iter().chain(GAMEPLAY).map(Name::new) {
            let declares_it = |zone: &Zone| zone.declarations().iter().any(|model| model.name == name);
            if self.base.uses_built_in(project, &name) && self.map.zones.iter().any(|zone| declares_it(zone)) {
                self.warn_once(DraftWarning::BuiltInDeclared(name));
            }
        }
    }

    fn warn_of_changed_models(&mut self) {
        for (zone, model) in self.displaced_models() {
            let drawn_with = self.map.declaration(zone, &model.name).map_or("", |there| &there.path).to_owned();
            self.warn_once(DraftWarning::OtherModel { model, drawn_with });
        }
    }

    /// Declares the types that the edits need, in locations that start at the zones for which `starts` is true.
    fn declare_what_is_needed(&mut self, starts: &[bool]) -> Result<(), EditError> {
        let plan = self.plan_declarations(&Locations::with_starts(&self.map.zones, starts));
        for (index, names) in plan.too_late {
            self.undeclare(index, |name| names.contains(name))?;
        }
        for (index, mut models) in plan.to_add {
            if self.declares_in_order_of_use && models.len() > 1 {
                let mut first_uses = BTreeMap::new();
                for (position, object) in self.map.zones[index].objects().enumerate() {
                    first_uses.entry(object.type_name()).or_insert(position);
                }
                models.sort_by_cached_key(|model| first_uses.get(&model.name).copied());
            }
            self.declare(index, &models)?;
        }
        Ok(())
    }

    fn plan_declarations(&self, locations: &Locations) -> DeclarationPlan {
        let mut plan = DeclarationPlan::default();
        let mut planned = BTreeSet::new();
        for (index, zone) in self.map.zones.iter().enumerate() {
            let location = locations.of_zone(index);
            let first_zone = location.zones().start;
            if self.required_types.is_empty() && self.membership.is_unchanged() && self.is_as_before(zone, first_zone) {
                continue;
            }
            for name in zone.used_types() {
                if is_declared_by(location, name, index) || !self.is_ours_to_declare(zone, name) {
                    continue;
                }
                let model = location.declaration(name).cloned().or_else(|| self.model_for(zone.id(), name));
                let Some(model) = model else { continue };
                if !planned.insert((first_zone, name)) {
                    continue;
                }
                let first_user =
                    (first_zone..index).find(|&earlier| self.map.zones[earlier].object_types().contains(name));
                plan.to_add.entry(first_user.unwrap_or(index)).or_default().push(model);
                if let Some(late) = location.declaring_zone(name) {
                    plan.too_late.entry(late).or_default().insert(name.clone());
                }
            }
        }
        plan
    }

    /// Whether no edit has touched a zone, and its location started at `first_zone` before too.
    fn is_as_before(&self, zone: &Arc<Zone>, first_zone: usize) -> bool {
        let Some(old_index) = self.base.zone_index(zone.id()) else { return false };
        Arc::ptr_eq(&self.base.zones[old_index], zone)
            && self.base.locations.of_zone(old_index).zones().start == first_zone
    }

    /// Whether this draft must declare a type that a zone uses and lacks. A mistake that was already there is for the
    /// designer to settle.
    fn is_ours_to_declare(&self, zone: &Zone, name: &Name) -> bool {
        let old_index = self.base.zone_index(zone.id());
        if old_index.is_some_and(|index| is_declared_by(self.base.locations.of_zone(index), name, index)) {
            return true;
        }
        if !zone.object_types().contains(name) {
            // A terrain without a model is no mistake, so it only gets one that it had or was given.
            return self.carried_models.contains_key(&(zone.id(), name.clone()));
        }
        let is_new_to_zone = old_index.is_none_or(|index| !self.base.zones[index].object_types().contains(name));
        is_new_to_zone || self.required_types.contains(name)
    }

    /// Repairs the text until locations start at just the zones for which `starts` is true. Each repair settles the
    /// first zone that is wrong, and cannot unsettle those before it.
    fn hold_boundaries(&mut self, starts: &[bool]) -> Result<(), EditError> {
        let mut settled = 0;
        loop {
            let now = Locations::find(&self.map.zones);
            let Some(index) = (0..starts.len()).find(|&index| now.starts_at(index) != starts[index]) else {
                return Ok(());
            };
            let zone = &self.map.zones[index];
            let refusal = EditError(Refusal::BoundaryMoved(ZoneTitle::of(zone)));
            if index <= settled {
                return Err(refusal);
            }
            if starts[index] {
                let terrain = zone.terrain().ok_or(refusal)?.id;
                let number = starts[..=index].iter().filter(|start| **start).count();
                self.change([(terrain, Change::property(LOCATION, vec![format!("location{number}")]))])?;
            } else {
                // Only its repeated declarations, which draw nothing, make this zone look like a start.
                self.undeclare(index, |name| now.of_zone(index - 1).declaration(name).is_some())?;
            }
            settled = index;
        }
    }

    /// Adds declarations to the zone at an index, after those that it has, in a new block if it has none.
    fn declare(&mut self, index: usize, models: &[Declaration]) -> Result<(), EditError> {
        for model in models {
            self.map.check_writable(model.name.as_str())?;
            self.map.check_writable(&model.path)?;
        }
        let zone = &self.map.zones[index];
        let anchor = Anchor::of(zone);
        let page = &zone.pages()[anchor.page];
        let line_break = self.line_break_near(page, anchor.span.end);
        let anchor_indent = lines::indent(page.text(), anchor.span.start);
        let new_lines = match anchor.kind {
            AnchorKind::LastDeclaration => declaration_lines(models, anchor_indent, line_break),
            AnchorKind::EmptyBlock => declaration_lines(models, &deeper(anchor_indent), line_break),
            AnchorKind::ZoneOpening => {
                let (outer, inner) = match zone.object(0).map(|object| object.scan()) {
                    Some(first) => {
                        (lines::indent(first.text, first.span.start).to_owned(), first.property_indent_or_deeper())
                    }
                    None => (deeper(anchor_indent), deeper(&deeper(anchor_indent))),
                };
                let lines = declaration_lines(models, &inner, line_break);
                format!("{outer}[{DECLARATION_BLOCK}\\]{line_break}{lines}{outer}[\\{DECLARATION_BLOCK}]{line_break}")
            }
        };
        let splice = Splice::lines_after(page.text(), anchor.span.end, &new_lines, line_break);
        self.splice_page(PageIndex { zone: index, page: anchor.page }, splice)
    }

    /// Removes the declarations for which `should_go` is true from the zone at an index. It is asked in file order.
    pub(super) fn undeclare(
        &mut self,
        index: usize,
        mut should_go: impl FnMut(&Name) -> bool,
    ) -> Result<(), EditError> {
        let zone = &self.map.zones[index];
        let mut edits = PageEdits::new();
        for (span, _) in zone.placed_declarations().filter(|(_, declaration)| should_go(&declaration.name)) {
            let splice = Splice::remove(zone.pages()[span.page].text(), &span.bytes);
            edits.entry(PageIndex { zone: index, page: span.page }).or_default().splices.push(splice);
        }
        self.rewrite(edits)
    }
}

/// Whether a location declares a type in or before the zone at an index.
fn is_declared_by(location: &Location, name: &Name, zone_index: usize) -> bool {
    location.declaring_zone(name).is_some_and(|declaring| declaring <= zone_index)
}

fn declaration_lines(models: &[Declaration], indent: &str, line_break: &str) -> String {
    let line = |model: &Declaration| {
        format!("{indent}{} {} {};{line_break}", model.kind.keyword(), model.name, quoted(&model.path, '\''))
    };
    models.iter().map(line).collect()
}

/// The text of a zone that new declarations follow.
struct Anchor {
    kind: AnchorKind,
    page: usize,
    span: Span,
}

enum AnchorKind {
    LastDeclaration,
    EmptyBlock,
    ZoneOpening,
}

impl Anchor {
    fn of(zone: &Zone) -> Self {
        if let Some((span, _)) = zone.placed_declarations().last() {
            return Self { kind: AnchorKind::LastDeclaration, page: span.page, span: span.bytes };
        }
        for (index, page) in zone.pages().iter().enumerate() {
            if let Some(block) = &page.content.declaration_block {
                return Self { kind: AnchorKind::EmptyBlock, page: index, span: block.clone() };
            }
        }
        Self { kind: AnchorKind::ZoneOpening, page: 0, span: zone.text_span().bytes }
    }
}

/// The splices that turn the declaration at an offset of some text from `old` into `new`.
fn changed_words(text: &str, at: usize, old: &Declaration, new: &Declaration) -> Vec<Splice> {
    let mut scanner = Scanner::new(text, at);
    let keyword = scanner.name();
    scanner.skip_spaces();
    let name = scanner.name();
    let path = scanner.value();
    let mut splices = Vec::new();
    if old.kind != new.kind {
        splices.push(Splice { span: keyword, text: new.kind.keyword().to_owned() });
    }
    if old.name != new.name {
        splices.push(Splice { span: name, text: new.name.to_string() });
    }
    if old.path != new.path {
        splices.push(Splice { span: path.span, text: quoted(&new.path, path.quote.unwrap_or('\'')) });
    }
    splices
}

/// Editing the declarations of models, and steering those that a draft adds by itself.
#[ext(DraftDeclarationsExt)]
pub impl Draft<'_> {
    /// Each model that objects came to a zone with, where its location gives their type another.
    fn displaced_models(&self) -> Vec<(ZoneId, Declaration)> {
        let mut displaced = Vec::new();
        for ((zone, _), carried) in &self.carried_models {
            if let Some(there) = self.map.declaration(*zone, &carried.name)
                && !same_path(&there.path, &carried.path)
            {
                displaced.push((*zone, carried.clone()));
            }
        }
        displaced
    }

    /// Has new declarations come in the order of their first objects, as if each object had been added by an edit of
    /// its own. Otherwise they come by name.
    fn declare_in_order_of_use(&mut self) {
        self.declares_in_order_of_use = true;
    }

    /// Removes some of a zone's declarations, by their indices among them. One that is needed comes back.
    fn remove_declarations(&mut self, zone: ZoneId, indices: &[usize]) -> Result<(), EditError> {
        let mut next_index = 0;
        self.undeclare(self.index_of(zone)?, |_| {
            next_index += 1;
            indices.contains(&(next_index - 1))
        })
    }

    /// Rewrites each declaration for which `replacement` gives another, in the zones at some indices of the map. It
    /// changes only the words that differ.
    fn redeclare(
        &mut self,
        zones: Range<usize>,
        replacement: impl Fn(&Declaration) -> Option<Declaration>,
    ) -> Result<(), EditError> {
        let mut edits = PageEdits::new();
        for (index, zone) in zones.clone().zip(&self.map.zones[zones]) {
            for (span, old) in zone.placed_declarations() {
                let Some(new) = replacement(old) else { continue };
                self.map.check_type_name(&new.name)?;
                self.map.check_writable(&new.path)?;
                for splice in changed_words(zone.pages()[span.page].text(), span.bytes.start, old, &new) {
                    edits.entry(PageIndex { zone: index, page: span.page }).or_default().splices.push(splice);
                }
            }
        }
        self.rewrite(edits)
    }

    /// Has a type declared in time in every location that uses it, also where the map lacked that before.
    fn ensure_declared(&mut self, type_name: Name) {
        self.required_types.insert(type_name);
    }

    /// Removes and adds declarations by the indices of their zones, then has locations start where `starts` says.
    fn settle_declarations(
        &mut self,
        surplus: &[(usize, Name)],
        missing: &[(usize, Declaration)],
        starts: &[bool],
    ) -> Result<(), EditError> {
        self.is_verbatim = true;
        for (zone, name) in surplus {
            self.undeclare(*zone, |declared| declared == name)?;
        }
        for (zone, model) in missing {
            self.declare(*zone, std::slice::from_ref(model))?;
        }
        self.hold_boundaries(starts)
    }
}
