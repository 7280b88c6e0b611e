//! The sheet's list: a row for each type, with its thumbnail, and its size beside that of a person.

use editor_exchange::import::{Proposal, Standing};
use eframe::egui::{self, Rect, RichText, pos2, vec2};
use engine_base::space::Bounds;

use super::{Context, Rows};
use crate::features::palette::tile::{paint_portrait, size_text};
use crate::{theme, widgets};

const ROW_HEIGHT: f32 = 54.0;
/// How high the built-in figure is.
const PERSON: f32 = 1.8;
/// A model that is larger than this was most likely made in centimetres.
const HUGE: f64 = 150.0;

pub fn show(ui: &mut egui::Ui, rows: &mut Rows, context: &mut Context<'_>) {
    let listed = rows.listed();
    ui.horizontal(|ui| {
        let mut all = listed.iter().all(|row| rows.is_taken[*row]);
        if ui.checkbox(&mut all, "All").on_hover_text("Import all that are listed, or none").changed() {
            rows.change(&listed, |settings| settings.is_left_out = !all);
        }
        if widgets::wide_field(ui, &mut rows.search, "Filter the models").changed() {
            rows.selected.clear();
        }
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(4.0);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, listed.len(), |ui, in_view| {
        for &row in &listed[in_view] {
            if ui.push_id(row, |ui| show_row(ui, rows, row, context)).inner.clicked() {
                select(rows, row, &listed, ui.input(|input| input.modifiers));
            }
        }
    });
}

/// A click selects one row, or none if that was the only one. Ctrl adds or removes it, and Shift takes a range.
fn select(rows: &mut Rows, row: usize, listed: &[usize], modifiers: egui::Modifiers) {
    if modifiers.shift {
        let range = rows.anchor.min(row)..=rows.anchor.max(row);
        rows.selected = listed.iter().copied().filter(|other| range.contains(other)).collect();
        return;
    }
    let was_selected = rows.selected.remove(&row) && (modifiers.command || rows.selected.is_empty());
    if !modifiers.command {
        rows.selected.clear();
    }
    if !was_selected {
        rows.selected.insert(row);
    }
    rows.anchor = row;
}

fn show_row(ui: &mut egui::Ui, rows: &mut Rows, row: usize, context: &mut Context<'_>) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), egui::Sense::click());
    let decided = &rows.decided[row];
    let name = decided.object_type.declaration.name.to_string();
    let is_selected = rows.selected.contains(&row);
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, format!("Model {name}")));
    if is_selected || response.hovered() {
        let fill = if is_selected { ui.visuals().selection.bg_fill } else { ui.visuals().faint_bg_color };
        ui.painter().rect_filled(rect, 4.0, fill);
    }
    let picture = Rect::from_min_size(rect.min + vec2(28.0, 2.0), egui::Vec2::splat(ROW_HEIGHT - 4.0));
    ui.painter().rect_filled(picture, 4.0, ui.visuals().widgets.inactive.bg_fill);
    let subject = context.subject(decided);
    paint_portrait(ui, picture, context.portraits.get(&subject).as_ref());

    let bounds = decided.placed_bounds(context.kit);
    let diagram = Rect::from_min_max(pos2(rect.right() - 110.0, rect.top() + 5.0), rect.max - vec2(16.0, 5.0));
    let size = rect.with_min_x(diagram.left() - 150.0).with_max_x(diagram.left());
    if !bounds.is_empty() {
        paint_beside_person(ui, diagram, bounds);
        widgets::row_text(ui, size, 0.0, size_text(bounds.max - bounds.min));
    }
    let text = rect.with_min_x(picture.right() + 10.0).with_max_x(size.left()).shrink2(vec2(0.0, 8.0));
    let (upper, lower) = text.split_top_bottom_at_fraction(0.5);
    widgets::row_text(ui, upper, 0.0, RichText::new(&name).strong());
    widgets::row_text(ui, lower, 0.0, remark(ui, decided, context));

    let mut is_taken = rows.is_taken[row];
    let tick = Rect::from_center_size(pos2(rect.left() + 14.0, rect.center().y), egui::Vec2::splat(18.0));
    let mut child = ui.new_child(egui::UiBuilder::new().max_rect(tick));
    if child.checkbox(&mut is_taken, "").accessible_name(format!("Import {name}")).changed() {
        let targets = if is_selected { rows.targets() } else { vec![row] };
        rows.change(&targets, |settings| settings.is_left_out = !is_taken);
    }
    response
}

/// What stands under a row's name: its category, and whatever the designer should know.
fn remark(ui: &egui::Ui, decided: &Proposal, context: &Context<'_>) -> RichText {
    let model = &context.kit.models[decided.model];
    let is_whole_pack = model.pieces.len() > 1 && decided.object_type.model_settings.fit.node.is_none();
    let bounds = decided.placed_bounds(context.kit);
    let is_huge = !bounds.is_empty() && (bounds.max - bounds.min).max_element() > HUGE;
    let pieces = format!("can be split into {}", model.pieces.len());
    let remarks = [
        is_huge.then_some("huge: made in cm?"),
        decided.object_type.category.as_deref(),
        match decided.standing {
            Standing::New => None,
            Standing::Changed => Some("updates this type"),
            Standing::Unchanged => Some("is a type already"),
        },
        decided.has_namesake.then_some("numbered, since its name is taken"),
        is_whole_pack.then_some(&*pieces),
        (!model.warnings.is_empty()).then_some("lacks a texture"),
    ];
    let text = RichText::new(remarks.into_iter().flatten().collect::<Vec<_>>().join("  ·  "));
    if model.warnings.is_empty() && !is_huge { text.weak() } else { text.color(ui.visuals().warn_fg_color) }
}

/// Paints a box from the front beside a person, to one scale, on a line that is the height of its origin.
fn paint_beside_person(ui: &egui::Ui, rect: Rect, bounds: Bounds) {
    let [min, max] = [bounds.min, bounds.max].map(|corner| corner.as_vec3());
    let top = max.y.max(PERSON);
    let gap = 0.9;
    let width = (max.x - min.x).max(max.z - min.z);
    let points_a_unit = (rect.height() / (top - min.y.min(0.0))).min(rect.width() / (gap + width));
    let ground = rect.bottom() + min.y.min(0.0) * points_a_unit;
    let at = |across: f32, up: f32| pos2(rect.left() + across * points_a_unit, ground - up * points_a_unit);
    let painter = ui.painter();
    let ink = ui.visuals().text_color();
    painter.hline(rect.x_range(), ground, (1.0, ui.visuals().weak_text_color()));
    let model = Rect::from_two_pos(at(gap, min.y), at(gap + width, max.y));
    painter.rect_filled(
        model.union(Rect::from_center_size(model.center(), egui::Vec2::splat(1.5))),
        1.0,
        theme::ACCENT,
    );
    painter.circle_filled(at(0.3, PERSON - 0.15), 0.15 * points_a_unit, ink);
    painter.rect_filled(Rect::from_two_pos(at(0.05, 0.8), at(0.55, PERSON - 0.34)), 0.1 * points_a_unit, ink);
    for left in [0.13, 0.32] {
        painter.rect_filled(Rect::from_two_pos(at(left, 0.0), at(left + 0.15, 0.85)), 0.0, ink);
    }
}
