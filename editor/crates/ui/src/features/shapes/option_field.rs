//! The widgets for one option of a shape, whatever its kind.

use editor_edit::commands::tidy;
use editor_edit::shape::{OptionKind, ShapeOption, Value};
use eframe::egui::{self, DragValue};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::{PropertyKind, PropertyValue};
use engine_map::syntax::name::same_word;
use engine_map::syntax::number::DecimalMark;

use crate::{type_picker, value_field, widgets};

/// Draws its row, and gives the value that it was moved to. `start` is what an unset number becomes when it is ticked.
pub fn show(ui: &mut egui::Ui, level: &Level, option: &ShapeOption, value: &Value, start: f64) -> Option<Value> {
    let name = option.label;
    let row = ui.scope(|ui| {
        widgets::labelled_within(ui, name, 84.0, |ui| match (option.kind, value) {
            (OptionKind::Number(limits) | OptionKind::Whole(limits), _) => number(ui, option, value, limits, start),
            (OptionKind::Span(limits), _) => span(ui, option, value, limits, start),
            (OptionKind::Flag, _) => {
                let mut flag = *value == Value::Flag(true);
                ui.checkbox(&mut flag, "").accessible_name(name).changed().then_some(Value::Flag(flag))
            }
            (OptionKind::Colour, Value::Names(names)) => {
                let moved = value_field::show(ui, name, &PropertyKind::Colour, PropertyKind::Colour.read(names).ok()?);
                moved.map(|colour: PropertyValue| Value::Names(vec![colour.written(DecimalMark::Point)]))
            }
            (OptionKind::Choice(choices), Value::Names(names)) => one_of(ui, name, choices.iter().copied(), names),
            (OptionKind::Texture, Value::Names(names)) => {
                one_of(ui, name, std::iter::once("").chain(textures(level)), names)
            }
            (OptionKind::Textures, Value::Names(names)) => any_of(ui, name, textures(level).collect(), names),
            (OptionKind::Categories, Value::Names(names)) => {
                let mut categories: Vec<_> =
                    level.project.types.iter().filter_map(|listed| listed.category.as_deref()).collect();
                categories.sort_unstable();
                categories.dedup();
                any_of(ui, name, categories, names)
            }
            (OptionKind::Mix, Value::Mix(mix)) => ui
                .vertical(|ui| type_picker::show_mix(ui, level, &format!("type to {name}"), mix))
                .inner
                .map(Value::Mix),
            (
                OptionKind::Colour
                | OptionKind::Choice(_)
                | OptionKind::Texture
                | OptionKind::Textures
                | OptionKind::Categories
                | OptionKind::Mix,
                _,
            ) => None,
        })
    });
    row.response.on_hover_text(option.help);
    row.inner
}

fn textures(level: &Level) -> impl Iterator<Item = &str> {
    level.project.ground.textures.iter().map(|texture| texture.name.as_str())
}

/// Sets a number up so that a drag across the panel covers what is useful of it.
fn within(field: DragValue<'_>, [least, most]: [f64; 2], value: f64) -> DragValue<'_> {
    field.range(least..=most).speed(((most - least) / 400.0).min((value.abs() / 100.0).max(0.03)))
}

/// For an option that may be unset, a tick box. Gives whether it is set.
fn tick_box(ui: &mut egui::Ui, option: &ShapeOption, value: &Value) -> bool {
    let mut is_set = *value != Value::Unset;
    if option.default.is_empty() {
        ui.checkbox(&mut is_set, "").accessible_name(format!("Set {}", option.label));
    }
    is_set
}

fn number(ui: &mut egui::Ui, option: &ShapeOption, value: &Value, limits: [f64; 2], start: f64) -> Option<Value> {
    let old = if let Value::Number(old) = value { *old } else { start.clamp(limits[0], limits[1]) };
    let mut number = old;
    let is_set = tick_box(ui, option, value);
    let is_whole = matches!(option.kind, OptionKind::Whole(_));
    let field = within(widgets::number(&mut number), limits, if is_whole { old.max(20.0) } else { old });
    ui.add_enabled(is_set, field).accessible_name(option.label);
    if number != old {
        number = if is_whole { number.round() } else { tidy(number) };
    }
    Some(if is_set { Value::Number(number) } else { Value::Unset }).filter(|new| new != value)
}

fn span(ui: &mut egui::Ui, option: &ShapeOption, value: &Value, limits: [f64; 2], start: f64) -> Option<Value> {
    let old = if let Value::Span(old) = value { *old } else { [start - 10.0, start + 10.0] };
    let mut ends = old;
    let is_set = tick_box(ui, option, value);
    ui.add_enabled_ui(is_set, |ui| {
        widgets::span(ui, &option.label.to_lowercase(), &mut ends, |field| within(field, limits, old[1]))
    });
    if ends != old {
        ends = ends.map(tidy);
    }
    Some(if is_set { Value::Span(ends) } else { Value::Unset }).filter(|new| new != value)
}

/// A list to choose from, in which an empty choice is none.
fn one_of<'a>(
    ui: &mut egui::Ui,
    name: &str,
    choices: impl Iterator<Item = &'a str>,
    chosen: &[String],
) -> Option<Value> {
    let chosen = chosen.first().map_or("", String::as_str);
    let title = |choice: &str| if choice.is_empty() { "none".to_owned() } else { choice.to_owned() };
    let mut picked = None;
    let list = egui::ComboBox::from_id_salt(name).truncate().selected_text(title(chosen)).show_ui(ui, |ui| {
        for choice in choices {
            if ui.selectable_label(same_word(choice, chosen), title(choice)).clicked() {
                picked = Some(Value::Names(Vec::from_iter((!choice.is_empty()).then(|| choice.to_owned()))));
            }
        }
    });
    list.response.accessible_name(name);
    picked
}

/// A switch for each of some words, and for any other that is chosen.
fn any_of<'a>(ui: &mut egui::Ui, name: &str, mut words: Vec<&'a str>, chosen: &'a [String]) -> Option<Value> {
    let others: Vec<_> = chosen.iter().filter(|own| !words.iter().any(|word| same_word(word, own))).collect();
    words.extend(others.into_iter().map(String::as_str));
    let mut changed = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for word in words {
            let mut is_on = chosen.iter().any(|own| same_word(own, word));
            if ui.toggle_value(&mut is_on, word).accessible_name(format!("{name} {word}")).changed() {
                let rest = chosen.iter().filter(|own| !same_word(own, word)).cloned();
                changed = Some(Value::Names(rest.chain(is_on.then(|| word.to_owned())).collect()));
            }
        }
    });
    changed
}
