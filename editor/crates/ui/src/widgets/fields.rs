//! Buttons and fields, and the rows of a form that name them.

use eframe::egui;

use super::rows::row_text;

/// A button that shows an icon alone. `name` is its tooltip, and what a screen reader says.
pub fn icon_button(ui: &mut egui::Ui, icon: egui_material_icons::MaterialIcon, name: &str) -> egui::Response {
    let button = ui.add(egui::Button::new(icon.rich_text().size(15.0)).frame_when_inactive(false).small());
    button.accessible_name(name).on_hover_text(name)
}

/// A text field that fills its row.
pub fn wide_field(ui: &mut egui::Ui, text: &mut String, hint: &str) -> egui::Response {
    ui.add(egui::TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY)).accessible_name(hint)
}

/// Focuses a text field and selects its text, so that typing replaces it.
pub fn focus_and_select_all(ui: &egui::Ui, field: egui::Id, text: &str) {
    let mut state = egui::TextEdit::load_state(ui, field).unwrap_or_default();
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(ui, field);
    if !ui.memory(|memory| memory.has_focus(field)) {
        ui.memory_mut(|memory| memory.request_focus(field));
    }
}

/// A number to drag or type, which takes what the inspector's fields take. Merely showing it changes nothing.
pub fn number(value: &mut f64) -> egui::DragValue<'_> {
    let old = *value;
    egui::DragValue::new(value)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_formatter(|value, _| engine_map::syntax::number::write(value, Default::default()))
        .custom_parser(move |text| Some(crate::formula::Formula::parse(text)?.apply(old)))
}

/// Sets a number up as the angle of a slope.
pub fn slope(number: egui::DragValue<'_>) -> egui::DragValue<'_> {
    number.range(1.0..=89.0).speed(0.2).max_decimals(0).suffix("°")
}

/// A row of a form: a name of fixed width, then whatever it names.
pub fn labelled<R>(ui: &mut egui::Ui, name: &str, add: impl FnOnce(&mut egui::Ui) -> R) -> R {
    labelled_within(ui, name, 70.0, add)
}

/// [`labelled`] for a form whose names need another width.
pub fn labelled_within<R>(ui: &mut egui::Ui, name: &str, width: f32, add: impl FnOnce(&mut egui::Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(egui::vec2(width, ui.spacing().interact_size.y), egui::Sense::hover());
        row_text(ui, rect.with_max_x(rect.right() + 8.0), 0.0, name);
        add(ui)
    });
    row.inner
}

/// A row of a form with one number. `set_up` gives the number its range and speed.
pub fn field(
    ui: &mut egui::Ui,
    name: &str,
    value: &mut f64,
    set_up: impl Fn(egui::DragValue<'_>) -> egui::DragValue<'_>,
) -> egui::Response {
    labelled(ui, name, |ui| ui.add(set_up(number(value))).accessible_name(name))
}

/// A row of a form with two numbers, each after a word of its own.
pub fn pair(
    ui: &mut egui::Ui,
    name: &str,
    words: [&str; 2],
    values: &mut [f64; 2],
    set_up: impl Fn(egui::DragValue<'_>) -> egui::DragValue<'_>,
) {
    labelled(ui, name, |ui| {
        for (value, word) in values.iter_mut().zip(words) {
            ui.weak(word);
            ui.add(set_up(number(value))).accessible_name(format!("{name} {word}"));
        }
    });
}

/// A row of a form with a random seed, and a button that draws another.
pub fn seed(ui: &mut egui::Ui, seed: &mut u64) {
    labelled(ui, "Seed", |ui| {
        ui.add(egui::DragValue::new(seed)).accessible_name("Seed").on_hover_text("The same seed gives the same result");
        if icon_button(ui, egui_material_icons::icons::ICON_CASINO, "Another seed").clicked() {
            *seed = fastrand::u64(1..10_000);
        }
    });
}

/// A tick box for each of a model's parts, of which the last that is on stays on. Gives whether `hidden` has changed.
pub fn part_switches(ui: &mut egui::Ui, parts: &[String], hidden: &mut Vec<String>) -> bool {
    let same = |one: &str, other: &str| one.to_lowercase() == other.to_lowercase();
    let is_on: Vec<_> = parts.iter().map(|part| !hidden.iter().any(|name| same(name, part))).collect();
    let is_last = is_on.iter().filter(|is_on| **is_on).count() == 1;
    let mut is_changed = false;
    ui.horizontal_wrapped(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for (part, mut is_on) in parts.iter().zip(is_on) {
            if ui.add_enabled(!(is_on && is_last), egui::Checkbox::new(&mut is_on, part)).changed() {
                hidden.retain(|name| !name.is_empty() && !same(name, part));
                hidden.extend((!is_on).then(|| part.clone()));
                is_changed = true;
            }
        }
    });
    is_changed
}

/// A least and a greatest number, either of which pushes the other along.
pub fn span(
    ui: &mut egui::Ui,
    name: &str,
    [least, most]: &mut [f64; 2],
    set_up: impl Fn(egui::DragValue<'_>) -> egui::DragValue<'_>,
) {
    if ui.add(set_up(number(least))).accessible_name(format!("Least {name}")).changed() {
        *most = most.max(*least);
    }
    ui.weak("to");
    if ui.add(set_up(number(most))).accessible_name(format!("Greatest {name}")).changed() {
        *least = least.min(*most);
    }
}
