//! Adds, removes and rewrites the declarations of models.

use std::ops::Range;

use easy_ext::ext;
use engine_base::lines::{self, Span};
use engine_base::path_spelling::same_path;

use super::error::EditError;
use super::rewrite::{PageEdits, PageIndex};
use super::state::Draft;
use crate::ids::ZoneId;
use crate::object::ObjectExt;
use crate::syntax::content::{Declaration, MeshKindExt};
use crate::syntax::reader::DECLARATION_BLOCK;
use crate::syntax::scanner::Scanner;
use crate::syntax::splice::{Splice, deeper, quoted};
use crate::syntax::type_name::Name;
use crate::zone::{Zone, ZoneExt};

impl Draft<'_> {
    /// Adds declarations to the zone at an index, after those that it has, in a new block if it has none.
    pub(super) fn declare(&mut self, index: usize, models: &[Declaration]) -> Result<(), EditError> {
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
