//! The current zone's objects in file order. Only the rows in view are laid out.

use std::sync::Arc;

use editor_edit::commands::Command;
use editor_edit::wording::{counted, object_name};
use editor_session::document::{Document, Search, Selection, SelectionChange};
use eframe::egui::{self, RichText};

use engine_level::prelude::*;
use engine_level::scene::Marks;
use engine_map::{Object, ObjectId, Zone, ZoneId};

use super::menus::selection_menu;
use crate::dock::Tab;
use crate::features::row_switches::Switches;
use crate::features::{camera, wiring};
use crate::theme;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::{Feature, PanelContext, Requests};

/// The least width of each of the X, Y and Z columns.
const COLUMN_WIDTH: f32 = 36.0;

#[derive(Default)]
pub struct DrawList {
    filter: String,
    search: Option<Search>,
    /// The selection as of the last frame, to scroll to one made elsewhere.
    seen_selection: Selection,
    seen_zone: Option<ZoneId>,
    rows_in_view: std::ops::Range<usize>,
    /// The object that a Shift-click extends from.
    anchor: Option<ObjectId>,
    /// Whether the selection is being dragged to another place in the list.
    is_reordering: bool,
}

impl Feature for DrawList {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::DrawList)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show(ui, context);
    }

    fn reset(&mut self) {
        *self = Self::default();
    }

    fn cancel_drag(&mut self) -> bool {
        std::mem::take(&mut self.is_reordering)
    }
}

/// What the list shows, row by row.
struct Rows<'a> {
    zone: &'a Zone,
    /// The objects that pass the filter, or `None` while the filter is empty.
    search: Option<&'a Search>,
}

impl Rows<'_> {
    fn count(&self) -> usize {
        self.search.map_or(self.zone.object_count(), Search::count)
    }

    fn object(&self, row: usize) -> Option<Object<'_>> {
        self.zone.object(self.search.map_or(Some(row), |search| search.index(row))?)
    }

    fn row_of(&self, object: &Object<'_>) -> Option<usize> {
        let index = (object.zone().id() == self.zone.id()).then(|| object.index())?;
        self.search.map_or(Some(index), |search| search.place(index))
    }
}

impl DrawList {
    fn show(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let PanelContext { document, controls, toolbox, requests, .. } = context;
        let Some(zone) = document.current_zone() else { return widgets::empty_state(ui, "This map has no zones") };
        widgets::wide_field(ui, &mut self.filter, "Search by type, index or property");
        let search = (!self.filter.trim().is_empty()).then(|| Search::of(zone, &self.filter, self.search.take()));
        let rows = Rows { zone, search: search.as_ref() };
        show_count(ui, &rows, requests);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = egui::ScrollArea::vertical().id_salt(zone.id()).auto_shrink(false);
        if self.seen_zone.replace(zone.id()) != Some(zone.id()) {
            self.rows_in_view = 0..0;
        }
        if !Arc::ptr_eq(&self.seen_selection, document.selection()) {
            self.seen_selection = document.selection().clone();
            if let Some(first) = self.row_to_reveal(document, &rows) {
                area = area.vertical_scroll_offset((first as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
            }
        }
        area.show_rows(ui, ROW_HEIGHT, rows.count(), |ui, in_view| {
            // Unless the list ends here, the last row that is laid out is cut off or out of sight.
            self.rows_in_view = in_view.start..if in_view.end == rows.count() { in_view.end } else { in_view.end - 1 };
            let top = ui.cursor().top() - in_view.start as f32 * ROW_HEIGHT;
            for (row, object) in in_view.filter_map(|row| Some((row, rows.object(row)?))) {
                let response = ui.push_id(object.id(), |ui| show_row(ui, document, &object, requests)).inner;
                if !wiring::offer_row(&response, object.id(), toolbox, requests) {
                    self.follow_row(&response, document, &rows, row, &object, requests);
                    response.context_menu(|ui| selection_menu(ui, controls, requests));
                }
            }
            self.follow_reordering(ui, document, &rows, top, requests);
        });
        self.search = search;
    }

    /// The first selected row, unless a selected row is in view already.
    fn row_to_reveal(&self, document: &Document, rows: &Rows<'_>) -> Option<usize> {
        let selection = document.selection();
        let is_selected = |row| rows.object(row).is_some_and(|object| selection.contains(&object.id()));
        if self.rows_in_view.clone().any(is_selected) {
            return None;
        }
        rows.zone.objects_among(selection).find_map(|object| rows.row_of(&object))
    }

    /// Acts on a click on a row, or on the start of a drag.
    fn follow_row(
        &mut self,
        response: &egui::Response,
        document: &Document,
        rows: &Rows<'_>,
        row: usize,
        object: &Object<'_>,
        requests: &mut Requests,
    ) {
        let modifiers = response.ctx.input(|input| input.modifiers);
        let is_dragged = response.drag_started_by(egui::PointerButton::Primary);
        self.is_reordering |= is_dragged && !object.is_terrain();
        if (is_dragged || response.secondary_clicked()) && !document.selection().contains(&object.id()) {
            requests.push(SelectionChange::Only(vec![object.id()]));
        }
        if !response.clicked() {
            return;
        }
        let anchor = if modifiers.shift { self.anchor } else { None };
        match anchor.and_then(|id| rows.row_of(&document.shown().map.object(id)?)) {
            Some(anchor) => {
                let between = (anchor.min(row)..=anchor.max(row)).filter_map(|row| rows.object(row));
                let change = if modifiers.command { SelectionChange::Also } else { SelectionChange::Only };
                requests.push(change(between.map(|object| object.id()).collect()));
            }
            None => {
                self.anchor = Some(object.id());
                requests.push(if modifiers.command {
                    SelectionChange::Toggle(object.id())
                } else {
                    SelectionChange::Only(vec![object.id()])
                });
            }
        }
        if response.double_clicked() {
            requests.push(camera::FRAME);
        }
    }

    /// Marks the gap that the selection would go into, and puts it there on release. `top` is where row 0 starts.
    fn follow_reordering(
        &mut self,
        ui: &egui::Ui,
        document: &Document,
        rows: &Rows<'_>,
        top: f32,
        requests: &mut Requests,
    ) {
        let (pointer, is_down) = ui.input(|input| (input.pointer.latest_pos(), input.pointer.primary_down()));
        let was_reordering = self.is_reordering;
        let view = ui.clip_rect();
        self.is_reordering &= is_down;
        let Some(at) = pointer.filter(|at| was_reordering && view.x_range().contains(at.x)) else { return };
        let inside = at.y.clamp(view.top() + 4.0, view.bottom() - 4.0);
        if inside != at.y {
            ui.scroll_with_delta_animation(
                egui::vec2(0.0, (inside - at.y).clamp(-60.0, 60.0)),
                egui::style::ScrollAnimation::none(),
            );
            ui.request_repaint();
        }
        // The gap above row 0 is not offered: the terrain stays first.
        let gap = (((inside - top) / ROW_HEIGHT).round() as usize).min(rows.count()).max(1);
        ui.painter().hline(view.x_range(), top + gap as f32 * ROW_HEIGHT, egui::Stroke::new(2.0, theme::ACCENT));
        if !is_down && let Some(command) = reorder_into_gap(document, rows, gap) {
            requests.push(command);
        }
    }
}

/// The command that moves the zone's selected objects to just above the row `gap`.
fn reorder_into_gap(document: &Document, rows: &Rows<'_>, gap: usize) -> Option<Command> {
    let above = rows.object(gap - 1)?;
    let is_moving = |object: &Object<'_>| document.selection().contains(&object.id()) && !object.is_terrain();
    let after =
        (0..=above.index()).rev().filter_map(|index| rows.zone.object(index)).find(|object| !is_moving(object))?;
    let targets = document
        .selected_objects()
        .into_iter()
        .filter(|object| object.zone().id() == rows.zone.id() && is_moving(object));
    Some(Command::Reorder { targets: targets.map(|object| object.id()).collect(), after: after.id() })
}

/// Says how many objects are listed, and offers to select those that pass the filter.
fn show_count(ui: &mut egui::Ui, rows: &Rows<'_>, requests: &mut Requests) {
    let zone = rows.zone;
    widgets::row_from_right(ui, |ui| {
        if rows.search.is_some() && ui.small_button("Select them").clicked() {
            let objects = (0..rows.count()).filter_map(|row| rows.object(row)).filter(|object| !object.is_terrain());
            requests.push(SelectionChange::Only(objects.map(|object| object.id()).collect()));
        }
        let passing = rows.search.map(|search| format!("{} of ", search.count())).unwrap_or_default();
        let text = format!("{passing}{} in {}", counted(zone.object_count(), "object"), zone.title());
        widgets::rest_of_row(ui, |ui| ui.add(egui::Label::new(RichText::new(text).weak()).truncate()));
    });
}

fn show_row(ui: &mut egui::Ui, document: &Document, object: &Object<'_>, requests: &mut Requests) -> egui::Response {
    let is_selected = document.selection().contains(&object.id());
    let is_hidden = document.scene().mask().hides(object);
    let response = widgets::list_row(ui, is_selected, || format!("{} {}", object.index(), object.type_name()));
    let rect = response.rect;
    let font = egui::FontId::proportional(11.5);
    let weak = if is_selected { ui.visuals().text_color() } else { ui.visuals().weak_text_color() };
    let index_width = 14.0 + 7.0 * object.zone().object_count().max(10).ilog10() as f32;
    ui.painter().text(
        rect.left_center() + egui::vec2(index_width, 0.0),
        egui::Align2::RIGHT_CENTER,
        object.index(),
        font.clone(),
        weak,
    );
    let name = RichText::new(object_name(object));
    let name = widgets::row_text(ui, rect, index_width + 8.0, if is_hidden { name.weak() } else { name });
    paint_position(ui, object, rect, name.right(), &font, weak);
    let marks = Marks { objects: [object.id()].into(), ..Marks::default() };
    let title = format!("row {}", object.index());
    Switches { title: &title, marks, is_locked: document.locked().holds(object), is_hidden }
        .show(ui, &response, requests);
    response
}

/// Paints the X, Y and Z columns, unless they would run into the name, which ends at `name_end`.
fn paint_position(
    ui: &egui::Ui,
    object: &Object<'_>,
    rect: egui::Rect,
    name_end: f32,
    font: &egui::FontId,
    weak: egui::Color32,
) {
    let texts = if object.is_terrain() {
        vec!["terrain".to_owned()]
    } else {
        object.transform().pos.to_array().map(|coordinate| format!("{coordinate:.1}")).into()
    };
    let cells: Vec<_> = texts.into_iter().map(|text| ui.painter().layout_no_wrap(text, font.clone(), weak)).collect();
    let widths: Vec<_> = cells.iter().map(|cell| (cell.size().x + 5.0).max(COLUMN_WIDTH)).collect();
    let mut right = rect.right() - 2.0 * ROW_HEIGHT - 12.0 - widths.iter().sum::<f32>();
    if right > name_end {
        for (cell, width) in cells.into_iter().zip(widths) {
            right += width;
            ui.painter().galley(egui::pos2(right - cell.size().x, rect.center().y - cell.size().y / 2.0), cell, weak);
        }
    }
}
