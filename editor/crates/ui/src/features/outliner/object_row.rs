//! The row of one object or group.

use editor_edit::commands::prefab_links::values::Fields;
use editor_edit::shape::Kind;
use editor_edit::wording::object_name;
use editor_session::document::Document;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_level::prelude::*;
use engine_level::scene::Marks;
use engine_map::Object;
use engine_map::syntax::relation::NAME;

use crate::features::row_switches::{self, Switches, room_for_text};
use crate::features::shapes;
use crate::features::wiring::Symbol;
use crate::theme;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::Requests;

const INDENT: f32 = 12.0;

/// Draws the row, and says whether its arrow was clicked.
pub fn show(
    ui: &mut egui::Ui,
    document: &Document,
    object: &Object<'_>,
    depth: usize,
    is_expanded: bool,
    requests: &mut Requests,
) -> (egui::Response, bool) {
    let level = document.level();
    let title = object.property(NAME).map_or_else(|| object_name(object), |values| values.join("; "));
    let is_selected = document.selection().contains(&object.id());
    let row = widgets::list_row(ui, is_selected, || format!("{title} in the outliner"));
    let room = room_for_text(row.rect);
    let mut left = INDENT * (depth + 1) as f32;
    let is_folded = level.map.has_members(object) && row_switches::arrow(ui, &row, left, is_expanded, &title);
    left += ROW_HEIGHT;
    if level.is_group(object) {
        let icon = match object.prefab() {
            Some(_) => icons::ICON_DEPLOYED_CODE.rich_text().color(theme::PREFAB),
            None => icons::ICON_FOLDER.rich_text(),
        };
        left += widgets::row_text(ui, room, left, icon).width() + 4.0;
    } else if let Some(kind) = Kind::named(object.type_name()).filter(|_| level.is_shape(object)) {
        left += widgets::row_text(ui, room, left, shapes::icon_of(kind).rich_text()).width() + 4.0;
    } else if level.is_lamp(object) || level.is_for_gameplay(object) {
        left += widgets::row_text(ui, room, left, Symbol::of(object.type_name()).icon.rich_text()).width() + 4.0;
    }

    let is_hidden = document.is_put_away(object);
    let text = RichText::new(&title);
    let is_overridden =
        object.relation().is_some_and(|relation| relation.is_piece) && !Fields::overridden_in(object).0.is_empty();
    let text = if is_hidden {
        text.weak()
    } else if is_overridden {
        text.color(theme::ACCENT)
    } else {
        text
    };
    left += widgets::row_text(ui, room, left, text).width() + 6.0;
    let kind = object.prefab().unwrap_or(object.type_name()).as_str();
    if kind != title && left < room.width() - 30.0 {
        widgets::row_text(ui, room, left, RichText::new(kind).weak().size(11.5));
    }

    let marks = Marks { objects: [object.id()].into(), ..Marks::default() };
    Switches { title: &title, marks, is_locked: document.locked().holds(object), is_hidden }.show(ui, &row, requests);
    (row, is_folded)
}
