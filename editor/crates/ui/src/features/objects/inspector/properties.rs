//! The selection's other properties: a proper widget for each that its type describes, and text for the rest.

use editor_edit::commands::{Command, FEW_OBJECTS, tidy};
use editor_session::document::Selection;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Change;
use engine_map::project::{PropertyKind, PropertyValue};
use engine_map::syntax::name::same_word;
use engine_map::syntax::number::DecimalMark;
use engine_map::syntax::properties::{NEIGHBORS, terrain_value_count};

use super::entry::{Entered, Entry, Field};
use super::summary::{PlainRow, TypedRow};
use super::typing::Room;
use super::{GAP, Inspector, reference};
use crate::workbench::{Request, Requests};
use crate::{value_field, widgets};

/// A number gets a slider only where its row has more room than this.
const ROOM_FOR_SLIDER: f32 = 110.0;
/// The width of the text field beside a slider.
const SLIDER_FIELD_WIDTH: f32 = 56.0;
const MOST_VALUES_A_LINE: usize = 4;

impl Inspector {
    pub(super) fn show_typed(
        &mut self,
        ui: &mut egui::Ui,
        level: &Level,
        row: &TypedRow,
        selected: usize,
        requests: &mut Requests,
    ) {
        let name = &row.spec.name;
        let label_width = (ui.available_width() * 0.34).floor();
        widgets::row_from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            let reset = ui.add_enabled_ui(row.is_written, |ui| {
                if row.spec.kind == PropertyKind::Object {
                    widgets::icon_button(ui, icons::ICON_CLOSE, &format!("Clear {name}"))
                } else {
                    widgets::icon_button(ui, icons::ICON_UNDO, &format!("Reset {name} to its default"))
                }
            });
            if reset.inner.clicked() {
                requests.push(removal(name, &row.holders));
            }
            widgets::rest_of_row(ui, |ui| {
                show_typed_label(ui, row, label_width, selected);
                if row.spec.kind == PropertyKind::Object {
                    reference::show(ui, level, row, requests);
                } else if let Some(value) = self.show_widget(ui, row, requests) {
                    let entry = Entry { targets: row.holders.clone(), entered: Entered::Value(name.clone(), value) };
                    if !self.is_cancelled
                        && row.holders.len() <= FEW_OBJECTS
                        && ui.input(|input| input.pointer.any_down())
                    {
                        requests.push(entry.clone().preview());
                    }
                    self.held = Some(entry);
                }
            });
        });
        if let Some((_, rule)) = &row.fault {
            widgets::error_label(ui, &format!("{name} {rule}"));
        }
    }

    /// Gives the value that the user has just moved it to.
    fn show_widget(&mut self, ui: &mut egui::Ui, row: &TypedRow, requests: &mut Requests) -> Option<PropertyValue> {
        let name = &row.spec.name;
        let room = ui.available_width();
        let value = match &self.held {
            Some(Entry { entered: Entered::Value(own, value), .. }) if own == name => Some(value.clone()),
            _ => row.value.clone(),
        };
        let is_settled = value.is_some() && row.fault.is_none();
        let text =
            value.as_ref().map(|value| row.fault.clone().map_or(value.written(DecimalMark::Point), |(text, _)| text));
        let mut field = |ui: &mut egui::Ui, width| {
            self.typing.field(ui, Field::Typed(name.clone()), text.as_deref(), width, &row.holders, requests)
        };
        match (&row.spec.kind, value.unwrap_or(row.spec.default.clone())) {
            (&PropertyKind::Number { min: Some(min), max: Some(max) }, PropertyValue::Number(mut number))
                if room > ROOM_FOR_SLIDER =>
            {
                ui.spacing_mut().slider_width = room - SLIDER_FIELD_WIDTH - GAP;
                let slider = ui.add(value_field::slider(&mut number, min, max));
                field(ui, SLIDER_FIELD_WIDTH);
                slider
                    .accessible_name(format!("{name} slider"))
                    .changed()
                    .then(|| PropertyValue::Number(tidy(number).clamp(min, max)))
            }
            (PropertyKind::Flag, PropertyValue::Flag(flag)) => {
                let mut flag = flag && is_settled;
                let checkbox = ui.add(egui::Checkbox::without_text(&mut flag).indeterminate(!is_settled));
                checkbox.accessible_name(format!("{name} flag")).changed().then_some(PropertyValue::Flag(flag))
            }
            (PropertyKind::Choice(choices), _) => {
                let list = egui::ComboBox::from_id_salt(name)
                    .width(room)
                    .truncate()
                    .selected_text(text.as_deref().unwrap_or("mixed"));
                let chosen = list.show_ui(ui, |ui| {
                    let mut clicked = None;
                    for choice in choices {
                        if ui.selectable_label(text.as_ref() == Some(choice), choice).clicked() && clicked.is_none() {
                            clicked = Some(PropertyValue::Text(choice.clone()));
                        }
                    }
                    clicked
                });
                chosen.response.accessible_name(format!("{name} choice"));
                chosen.inner.flatten()
            }
            (PropertyKind::Colour, PropertyValue::Colour(mut colour)) => {
                let button = ui.color_edit_button_srgb(&mut colour).accessible_name(format!("{name} colour"));
                field(ui, ui.available_width());
                button.changed().then_some(PropertyValue::Colour(colour))
            }
            (PropertyKind::Text, _) => {
                let shown = text.as_deref().ok_or("mixed");
                self.typing.hinted_field(
                    ui,
                    Field::Typed(name.clone()),
                    shown,
                    Room::Paragraph,
                    &row.holders,
                    requests,
                );
                None
            }
            _ => {
                field(ui, room);
                None
            }
        }
    }

    pub(super) fn show_plain(
        &mut self,
        ui: &mut egui::Ui,
        row: &PlainRow,
        selected: usize,
        is_terrain: bool,
        requests: &mut Requests,
    ) {
        let PlainRow { name, holders, values } = row;
        widgets::row_from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if widgets::icon_button(ui, icons::ICON_DELETE, &format!("Remove {name}")).clicked() {
                requests.push(removal(name, holders));
            }
            let counts = [
                (icons::ICON_ADD, "Add a value to", values.len() + 1),
                (icons::ICON_REMOVE, "Drop the last value of", values.len().max(1) - 1),
            ];
            let has_fixed_count = is_terrain && terrain_value_count(name) == Some(values.len());
            for (icon, verb, count) in counts {
                if !has_fixed_count && count > 0 && widgets::icon_button(ui, icon, &format!("{verb} {name}")).clicked()
                {
                    requests.push(Request::from(Entry {
                        targets: holders.clone(),
                        entered: Entered::ValueCount { name: name.clone(), count },
                    }));
                }
            }
            widgets::rest_of_row(ui, |ui| {
                ui.add(egui::Label::new(name).truncate());
                let remark = if same_word(name, NEIGHBORS) {
                    "  left, top, right, bottom".to_owned()
                } else {
                    share(holders, selected)
                };
                ui.add(egui::Label::new(RichText::new(remark).weak()).truncate());
            });
        });
        self.show_plain_values(ui, row, requests);
    }

    fn show_plain_values(&mut self, ui: &mut egui::Ui, row: &PlainRow, requests: &mut Requests) {
        let PlainRow { name, holders, values } = row;
        let count = values.len().max(1);
        let columns = count.min(MOST_VALUES_A_LINE);
        let width = ((ui.available_width() + GAP) / columns as f32 - GAP).floor();
        for first in (0..count).step_by(columns) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for index in first..(first + columns).min(count) {
                    let shown = values.get(index).map_or(Some(""), Option::as_deref);
                    self.typing.field(ui, Field::Value(name.clone(), index), shown, width, holders, requests);
                }
            });
        }
    }

    pub(super) fn show_new_property(&mut self, ui: &mut egui::Ui, requests: &mut Requests) {
        ui.add_space(4.0);
        let size = [((ui.available_width() - 56.0) / 2.0).floor(), ui.spacing().interact_size.y];
        ui.horizontal(|ui| {
            let fields =
                [(&mut self.new_name, "New property"), (&mut self.new_value, "Its value")].map(|(text, hint)| {
                    ui.add_sized(size, egui::TextEdit::singleline(text).hint_text(hint)).accessible_name(hint)
                });
            let left_with =
                |key| fields.iter().any(egui::Response::lost_focus) && ui.input(|input| input.key_pressed(key));
            let entered = left_with(egui::Key::Enter);
            let dropped = left_with(egui::Key::Escape);
            let added = ui.add_enabled(!self.new_name.trim().is_empty(), egui::Button::new("Add")).clicked();
            if dropped {
                self.new_name.clear();
                self.new_value.clear();
            } else if (added || entered)
                && let Some(entry) = self.take_new_property()
            {
                requests.push(Request::from(entry));
            }
        });
    }
}

/// Names a property, in bold if the map sets it, and says how many of the selected objects have it.
fn show_typed_label(ui: &mut egui::Ui, row: &TypedRow, label_width: f32, selected: usize) {
    let name = &row.spec.name;
    let (rect, label) =
        ui.allocate_exact_size(egui::vec2(label_width, ui.spacing().interact_size.y), egui::Sense::hover());
    let painted = widgets::row_text(
        ui,
        rect,
        0.0,
        if row.is_written { RichText::new(name).strong() } else { RichText::new(name) },
    );
    if row.holders.len() < selected {
        widgets::row_text(ui, rect, painted.width() + 4.0, RichText::new(format!("× {}", row.holders.len())).weak());
    }
    let default = row.spec.default.written(DecimalMark::Point);
    let hint = row.hint.map(|hint| format!("{hint}\n")).unwrap_or_default();
    label.on_hover_text(format!(
        "{hint}{name} is {}, and by default `{default}`{}",
        row.spec.kind.description(),
        share(&row.holders, selected)
    ));
}

fn removal(name: &str, holders: &Selection) -> Command {
    let change = Change { properties: vec![(name.to_owned(), None)], ..Change::default() };
    Command::Set(holders.iter().map(|id| (*id, change.clone())).collect())
}

/// Says so if only some of the selection has a property.
fn share(holders: &Selection, selected: usize) -> String {
    if holders.len() == selected { String::new() } else { format!("  on {} of {selected}", holders.len()) }
}
