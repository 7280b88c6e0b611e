//! The map's objects by layer and group. Only the rows in view are laid out.

mod layer_row;
mod object_row;

use std::ops::Range;
use std::sync::Arc;

use editor_edit::commands::Command;
use editor_edit::commands::groups::Regroup;
use editor_edit::commands::layers::MoveToLayer;
use editor_session::document::{Document, Outline, OutlineRow, Selection, SelectionChange};
use eframe::egui;
use egui_material_icons::icons;
use engine_level::prelude::*;
use engine_map::{Name, Object, ObjectId};

use crate::dock::Tab;
use crate::features::groups::layers::NEW_LAYER;
use crate::features::{camera, objects, wiring};
use crate::theme;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::{Feature, PanelContext, Registry, Requests};

pub fn register(registry: &mut Registry) {
    registry.add_feature::<Outliner>();
}

#[derive(Default)]
struct Outliner {
    outline: Outline,
    search: String,
    /// The selection as of the last frame, to scroll to one made elsewhere.
    seen_selection: Selection,
    rows_in_view: Range<usize>,
    /// The object that a Shift-click extends from.
    anchor: Option<ObjectId>,
    /// Whether the selection is being dragged to another group or layer.
    is_dragging: bool,
    /// The colour that is being picked for a layer. It is entered when the button is released.
    held_colour: Option<(Name, [u8; 3])>,
}

/// A row that has been asked to show or hide what is under it.
enum Fold {
    Layer(Option<Name>),
    Group(ObjectId),
}

impl Feature for Outliner {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Outliner)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        widgets::row_from_right(ui, |ui| {
            context.controls.button(ui, NEW_LAYER, icons::ICON_ADD, "", context.requests);
            widgets::wide_field(ui, &mut self.search, "Search by name, type or prefab");
        });
        // The rows borrow the outline while the rest of the state changes.
        let mut outline = std::mem::take(&mut self.outline);
        let row_to_reveal = self.follow_document(&mut outline, context.document);
        if outline.row_count() == 0 {
            widgets::empty_state(ui, "Nothing matches");
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        if let Some(row) = row_to_reveal {
            area = area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        let shown = area.show_rows(ui, ROW_HEIGHT, outline.row_count(), |ui, in_view| {
            self.show_rows(ui, &outline, in_view, context)
        });
        match shown.inner {
            Some(Fold::Layer(layer)) => outline.collapsed_layers = &outline.collapsed_layers ^ &[layer].into(),
            Some(Fold::Group(group)) => outline.expanded_groups = &outline.expanded_groups ^ &[group].into(),
            None => {}
        }
        self.outline = outline;
        self.is_dragging &= ui.input(|input| input.pointer.primary_down());
    }

    fn reset(&mut self) {
        *self = Self::default();
    }

    fn cancel_drag(&mut self) -> bool {
        std::mem::take(&mut self.is_dragging)
    }
}

impl Outliner {
    /// Lays the rows out, and gives the row of a new selection unless some of that is in view.
    fn follow_document(&mut self, outline: &mut Outline, document: &Document) -> Option<usize> {
        let level = document.level();
        let selection = document.selection();
        let is_new = !Arc::ptr_eq(&std::mem::replace(&mut self.seen_selection, selection.clone()), selection);
        let first = selection.first().filter(|_| is_new).and_then(|first| level.map.object(*first));
        if let Some(first) = &first {
            outline.reveal(&level.map, first);
        }
        outline.update(level, &self.search);
        let is_selected =
            |row| object_at(outline, document, row).is_some_and(|object| selection.contains(&object.id()));
        first.filter(|_| !self.rows_in_view.clone().any(is_selected)).and_then(|first| outline.row_of(&first))
    }

    fn show_rows(
        &mut self,
        ui: &mut egui::Ui,
        outline: &Outline,
        in_view: Range<usize>,
        context: &mut PanelContext<'_>,
    ) -> Option<Fold> {
        let PanelContext { document, controls, toolbox, requests, .. } = context;
        // Unless the list ends here, the last row that is laid out is cut off or out of sight.
        self.rows_in_view =
            in_view.start..if in_view.end == outline.row_count() { in_view.end } else { in_view.end - 1 };
        let mut fold = None;
        for (index, row) in in_view.filter_map(|index| Some((index, outline.row(&document.level().map, index)?))) {
            let response = match row {
                OutlineRow::Layer { layer, count } => {
                    let name = layer.map(|layer| layer.name.clone());
                    let heading =
                        layer_row::Heading { layer, count, is_collapsed: outline.collapsed_layers.contains(&name) };
                    let (response, is_folded) =
                        ui.push_id(&name, |ui| heading.show(ui, document, &mut self.held_colour, requests)).inner;
                    if is_folded {
                        fold = Some(Fold::Layer(name));
                    }
                    response
                }
                OutlineRow::Object { object, depth } => {
                    let is_expanded = outline.expanded_groups.contains(&object.id());
                    let show =
                        |ui: &mut egui::Ui| object_row::show(ui, document, &object, depth, is_expanded, requests);
                    let (response, is_folded) = ui.push_id((object.id(), depth), show).inner;
                    if is_folded {
                        fold = Some(Fold::Group(object.id()));
                    }
                    if !wiring::offer_row(&response, object.id(), toolbox, requests) {
                        self.follow_click(&response, outline, document, index, requests);
                        response.context_menu(|ui| objects::selection_menu(ui, controls, requests));
                    }
                    response
                }
            };
            self.follow_drop(ui, response.rect, row, document, requests);
        }
        self.scroll_while_dragging(ui);
        fold
    }

    /// Acts on a click on an object's row, or on the start of a drag.
    fn follow_click(
        &mut self,
        response: &egui::Response,
        outline: &Outline,
        document: &Document,
        row: usize,
        requests: &mut Requests,
    ) {
        let Some(id) = object_at(outline, document, row).map(|object| object.id()) else { return };
        let is_dragged = response.drag_started_by(egui::PointerButton::Primary);
        self.is_dragging |= is_dragged;
        if (is_dragged || response.secondary_clicked()) && !document.selection().contains(&id) {
            requests.push(SelectionChange::Only(vec![id]));
        }
        if !response.clicked() {
            return;
        }
        let modifiers = response.ctx.input(|input| input.modifiers);
        let anchor = self
            .anchor
            .filter(|_| modifiers.shift)
            .and_then(|anchor| outline.row_of(&document.level().map.object(anchor)?));
        if let Some(anchor) = anchor {
            let between = (anchor.min(row)..=anchor.max(row)).filter_map(|row| object_at(outline, document, row));
            let objects = document.level().map.outermost_among(between.collect());
            let change = if modifiers.command { SelectionChange::Also } else { SelectionChange::Only };
            requests.push(change(objects.iter().map(Object::id).collect()));
        } else {
            self.anchor = Some(id);
            requests.push(if modifiers.command {
                SelectionChange::Toggle(id)
            } else {
                SelectionChange::Only(vec![id])
            });
        }
        if response.double_clicked() {
            requests.push(camera::FRAME);
        }
    }

    /// Marks the row that a drag is over, and moves the selection there on release.
    fn follow_drop(
        &self,
        ui: &egui::Ui,
        rect: egui::Rect,
        row: OutlineRow<'_>,
        document: &Document,
        requests: &mut Requests,
    ) {
        let is_over =
            ui.input(|input| input.pointer.latest_pos()).is_some_and(|at| rect.intersect(ui.clip_rect()).contains(at));
        if !self.is_dragging || !is_over {
            return;
        }
        let Some(command) = drop_on(row, document) else { return };
        ui.painter().rect_stroke(rect, 3.0, egui::Stroke::new(1.5, theme::ACCENT), egui::StrokeKind::Inside);
        if ui.input(|input| input.pointer.primary_released()) {
            requests.push(command);
        }
    }

    fn scroll_while_dragging(&self, ui: &egui::Ui) {
        let view = ui.clip_rect();
        if let Some(at) = ui.input(|input| input.pointer.latest_pos())
            && self.is_dragging
            && view.x_range().contains(at.x)
        {
            let beyond = at.y.max(view.top() + 8.0).min(view.bottom() - 8.0) - at.y;
            ui.scroll_with_delta_animation(
                egui::vec2(0.0, beyond.clamp(-60.0, 60.0)),
                egui::style::ScrollAnimation::none(),
            );
            ui.request_repaint();
        }
    }
}

fn object_at<'a>(outline: &'a Outline, document: &'a Document, row: usize) -> Option<Object<'a>> {
    match outline.row(&document.level().map, row)? {
        OutlineRow::Object { object, .. } => Some(object),
        OutlineRow::Layer { .. } => None,
    }
}

/// What dropping the selection on a row does: it goes into a group, or else beside what the row shows.
fn drop_on(row: OutlineRow<'_>, document: &Document) -> Option<Command> {
    let level = document.level();
    let targets = document.selected_ids();
    let (group, layer) = match row {
        OutlineRow::Object { object, .. } if document.selection().contains(&object.id()) => return None,
        OutlineRow::Object { object, .. } if level.is_group(&object) => (Some(object), None),
        OutlineRow::Object { object, .. } => (level.map.parent_of(&object), object.layer().cloned()),
        OutlineRow::Layer { layer, .. } => (None, layer.map(|layer| layer.name.clone())),
    };
    let regroup = Command::new(Regroup { targets: targets.clone(), parent: group.map(|group| group.id()) });
    let (label, layer) = match group {
        Some(group) => (format!("Move into {}", editor_edit::wording::object_name(&group)), group.layer().cloned()),
        None => (format!("Move to {}", layer.as_ref().map_or("no layer", Name::as_str)), layer),
    };
    Some(Command::batch(label, [regroup, Command::new(MoveToLayer { targets, layer })]))
}
