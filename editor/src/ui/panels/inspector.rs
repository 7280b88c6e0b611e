//! The selection's position, rotation, scale and other properties.

use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_core::map::{Change, Object, Property, Terrain};
use engine_core::syntax::name::same_word;
use engine_core::syntax::number::{self, DecimalMark};
use engine_core::syntax::properties::{NEIGHBORS, TRANSFORM};

use super::typing::{Entered, Entry, Field, Typing, Vector};
use crate::counted;
use crate::document::{Document, Selection};
use crate::edit::Command;
use crate::tools::{Intent, tidy};
use crate::ui::{Request, Requests, theme, widgets};

const AXIS_LABEL_WIDTH: f32 = 13.0;
const GAP: f32 = 3.0;

#[derive(Default)]
pub struct Inspector {
    typing: Typing,
    /// How far an axis label has been dragged, in points.
    scrub: Option<f32>,
    /// The nine numbers as text, empty where the objects differ, and the version of the document that they are for.
    numbers: Option<(u64, [[String; 3]; 3])>,
    new_name: String,
    new_value: String,
    /// The object that the new property is being typed for.
    new_targets: Selection,
}

impl Inspector {
    /// Ends all typing, and gives what was typed.
    pub fn finish_typing(&mut self, ctx: &egui::Context) -> Vec<Entry> {
        self.typing.finish(ctx).into_iter().chain(self.take_new_property()).collect()
    }

    fn take_new_property(&mut self) -> Option<Entry> {
        let (name, value) = (std::mem::take(&mut self.new_name).trim().to_owned(), std::mem::take(&mut self.new_value));
        (!name.is_empty())
            .then(|| Entry { targets: self.new_targets.clone(), entered: Entered::NewProperty { name, value } })
    }

    /// True if a number was being dragged.
    pub fn abandon_scrub(&mut self) -> bool {
        self.scrub.take().is_some()
    }

    pub fn show(&mut self, ui: &mut egui::Ui, document: &Document, requests: &mut Requests) {
        let selection = document.selection();
        if selection.is_empty() {
            return widgets::empty_state(ui, "Click an object in the viewport or the draw list");
        }
        let only = selection.first().filter(|_| selection.len() == 1).and_then(|id| document.shown().map.object(*id));
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            match &only {
                Some(object) => heading(ui, document, object),
                None => drop(ui.heading(counted(selection.len(), "object"))),
            }
            self.numbers.take_if(|(version, _)| *version != document.version());
            let (_, numbers) =
                self.numbers.get_or_insert_with(|| (document.version(), shared_numbers(document))).clone();
            for ((vector, texts), name) in Vector::ALL.into_iter().zip(numbers).zip(TRANSFORM) {
                ui.horizontal(|ui| {
                    ui.spacing_mut().interact_size.y = 0.0;
                    ui.label(format!("{vector:?}"));
                    match vector {
                        _ if only.is_some_and(|it| it.has_damaged(name)) => {
                            ui.colored_label(ui.visuals().error_fg_color, "damaged in the file")
                        }
                        Vector::Position if only.is_some_and(|it| it.is_terrain()) => {
                            ui.weak("the zone's centre in the world")
                        }
                        Vector::Position => ui.weak("from the zone's centre"),
                        Vector::Rotation => ui.weak("degrees"),
                        Vector::Scale => ui.weak(""),
                    };
                });
                self.show_vector(ui, document, vector, &texts, requests);
            }
            if let Some(object) = &only {
                ui.separator();
                object
                    .properties()
                    .iter()
                    .for_each(|property| self.show_property(ui, document, object, property, requests));
                self.new_targets = selection.clone();
                self.show_new_property(ui, requests);
            }
        });
    }

    fn show_vector(
        &mut self,
        ui: &mut egui::Ui,
        document: &Document,
        vector: Vector,
        texts: &[String; 3],
        requests: &mut Requests,
    ) {
        let width = ((ui.available_width() - 5.0 * GAP) / 3.0 - AXIS_LABEL_WIDTH).floor().max(20.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for (axis, text) in texts.iter().enumerate() {
                let label = egui::Label::new(RichText::new(["X", "Y", "Z"][axis]).color(theme::AXES[axis]))
                    .sense(egui::Sense::DRAG);
                let handle = ui.add_sized([AXIS_LABEL_WIDTH, ui.spacing().interact_size.y], label);
                self.scrub(
                    &handle.on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal),
                    document,
                    (vector, axis),
                    requests,
                );
                self.typing.field(ui, Field::Number(vector, axis), (text, width), document.selection(), requests);
            }
        });
    }

    /// Dragging an axis label previews a change, and releasing it makes one edit.
    fn scrub(
        &mut self,
        handle: &egui::Response,
        document: &Document,
        (vector, axis): (Vector, usize),
        requests: &mut Requests,
    ) {
        if handle.drag_started() {
            self.scrub = Some(0.0);
        }
        let Some(points) = self.scrub.as_mut().filter(|_| handle.drag_delta().x != 0.0 || handle.drag_stopped()) else {
            return;
        };
        *points += handle.drag_delta().x;
        let by = tidy(f64::from(points.round()) * [0.05, 0.5, 0.01][vector as usize]);
        let objects = document.level().map.objects(document.selection().iter().copied());
        let changes = objects
            .iter()
            .filter(|_| by != 0.0)
            .map(|it| (it.id(), vector.change(axis, vector.shown(&it.transform(), axis) + by)));
        let command = Command::Set(changes.collect());
        self.scrub.take_if(|_| handle.drag_stopped());
        requests.push(match self.scrub {
            _ if handle.ctx.input(|input| input.key_pressed(egui::Key::Escape)) => Intent::CancelPreview,
            Some(_) => Intent::Preview(command),
            None => Intent::Edit(command),
        });
    }

    fn show_property(
        &mut self,
        ui: &mut egui::Ui,
        document: &Document,
        object: &Object<'_>,
        property: &Property,
        requests: &mut Requests,
    ) {
        let Property { name, values } = property;
        let (mut is_removed, mut new_count) = (false, None);
        ui.allocate_ui_with_layout(
            egui::vec2(ui.available_width(), 0.0),
            egui::Layout::right_to_left(egui::Align::Min),
            |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                if widgets::icon_button(ui, icons::ICON_DELETE, &format!("Remove {name}")).clicked() {
                    is_removed = true;
                }
                if !(object.is_terrain() && Terrain::value_count(name) == Some(values.len())) {
                    if widgets::icon_button(ui, icons::ICON_ADD, &format!("Add a value to {name}")).clicked() {
                        new_count = Some(values.len() + 1);
                    }
                    if values.len() > 1
                        && widgets::icon_button(ui, icons::ICON_REMOVE, &format!("Drop the last value of {name}"))
                            .clicked()
                    {
                        new_count = Some(values.len() - 1);
                    }
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Min), |ui| {
                    ui.add(egui::Label::new(name).truncate());
                    if same_word(name, NEIGHBORS) {
                        ui.add(egui::Label::new(RichText::new("  left, top, right, bottom").weak()).truncate());
                    }
                });
            },
        );
        let columns = values.len().clamp(1, 4);
        let width = ((ui.available_width() + GAP) / columns as f32 - GAP).floor();
        for first in (0..values.len().max(1)).step_by(columns) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for index in first..(first + columns).min(values.len().max(1)) {
                    let shown = values.get(index).map_or("", String::as_str);
                    self.typing.field(
                        ui,
                        Field::Value(name.clone(), index),
                        (shown, width),
                        document.selection(),
                        requests,
                    );
                }
            });
        }
        if let Some(count) = new_count {
            let entered = Entered::ValueCount { name: name.clone(), count };
            requests.push(Request::Typed(Entry { targets: document.selection().clone(), entered }));
        }
        if is_removed {
            let change = Change { properties: vec![(name.clone(), None)], ..Change::default() };
            requests.push(Intent::Edit(Command::Set(vec![(object.id(), change)])));
        }
    }

    fn show_new_property(&mut self, ui: &mut egui::Ui, requests: &mut Requests) {
        ui.add_space(4.0);
        let size = [((ui.available_width() - 56.0) / 2.0).floor(), ui.spacing().interact_size.y];
        ui.horizontal(|ui| {
            let fields =
                [(&mut self.new_name, "New property"), (&mut self.new_value, "Its value")].map(|(text, hint)| {
                    ui.add_sized(size, egui::TextEdit::singleline(text).hint_text(hint)).accessible_name(hint)
                });
            let left_with =
                |key| fields.iter().any(egui::Response::lost_focus) && ui.input(|input| input.key_pressed(key));
            let (entered, dropped) = (left_with(egui::Key::Enter), left_with(egui::Key::Escape));
            let added = ui.add_enabled(!self.new_name.trim().is_empty(), egui::Button::new("Add")).clicked();
            if let Some(entry) =
                (added || entered || dropped).then(|| self.take_new_property()).flatten().filter(|_| !dropped)
            {
                requests.push(Request::Typed(entry));
            }
        });
    }
}

fn heading(ui: &mut egui::Ui, document: &Document, object: &Object<'_>) {
    let zone = object.zone();
    ui.horizontal(|ui| {
        ui.add(egui::Label::new(RichText::new(object.type_name().as_str()).size(16.0).strong()).truncate());
        ui.add(
            egui::Label::new(RichText::new(format!("index {} of {}", object.index(), zone.title())).weak()).truncate(),
        );
    });
    let model = match document.shown().map.declaration(zone.id(), object.type_name()) {
        Some(declaration) => RichText::new(&declaration.path).weak(),
        None if object.is_terrain() => {
            RichText::new("Built from its LimTex, so rotation and scale do not apply").weak()
        }
        None => RichText::new("No model is declared for this type").color(ui.visuals().error_fg_color),
    };
    ui.add(egui::Label::new(model).truncate());
    ui.separator();
}

fn shared_numbers(document: &Document) -> [[String; 3]; 3] {
    let objects = document.selected_objects();
    Vector::ALL.map(|vector| {
        std::array::from_fn(|axis| {
            if let [only] = &objects[..]
                && is_unreadable(only, TRANSFORM[vector as usize], axis)
            {
                return "?".to_owned();
            }
            let mut numbers = objects.iter().map(|object| vector.shown(&object.transform(), axis));
            let shared = numbers.next().filter(|first| numbers.all(|number| number == *first));
            // Radians with four decimals are only good to a hundredth of a degree.
            let rounded =
                |number: f64| if vector == Vector::Rotation { (number * 100.0).round() / 100.0 } else { number };
            shared.map(|number| number::write(rounded(number), DecimalMark::Point)).unwrap_or_default()
        })
    })
}

/// Whether the file's text for one axis is no number, so that any number typed there is a change.
fn is_unreadable(object: &Object<'_>, name: &str, axis: usize) -> bool {
    object.property(name).is_some_and(|values| values.len() != 3 || number::parse(&values[axis]).is_none())
}
