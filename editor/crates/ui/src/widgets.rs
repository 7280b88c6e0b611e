//! Small widgets that several panels use.

use std::sync::Arc;

use eframe::egui;

/// The height of a row of a list, in points.
pub const ROW_HEIGHT: f32 = 20.0;

/// A button that shows an icon alone. `name` is its tooltip, and what a screen reader says.
pub fn icon_button(ui: &mut egui::Ui, icon: egui_material_icons::MaterialIcon, name: &str) -> egui::Response {
    let button = ui.add(egui::Button::new(icon.rich_text().size(15.0)).frame_when_inactive(false).small());
    button.accessible_name(name).on_hover_text(name)
}

/// A menu or a submenu, which scrolls if the window is too low for it.
pub fn menu<'a>(ui: &mut egui::Ui, title: impl egui::IntoAtoms<'a>, add: impl FnOnce(&mut egui::Ui)) -> egui::Response {
    ui.menu_button(title, |ui| scroll_within_window(ui, 52.0, add)).response
}

/// Lays out what a popup holds, in a scroll area if it would not leave `spare` points of the window's height.
pub fn scroll_within_window<R>(ui: &mut egui::Ui, spare: f32, add: impl FnOnce(&mut egui::Ui) -> R) -> R {
    let height = ui.content_rect().height() - spare;
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, add).inner
}

/// A text field that fills its row.
pub fn wide_field(ui: &mut egui::Ui, text: &mut String, hint: &str) -> egui::Response {
    ui.add(egui::TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY)).accessible_name(hint)
}

/// A label that ends in an ellipsis if there is no room for all of it.
pub fn truncated_label(ui: &mut egui::Ui, text: impl Into<egui::WidgetText>) -> egui::Response {
    ui.add(egui::Label::new(text).truncate())
}

/// Says why a panel has nothing to show.
pub fn empty_state(ui: &mut egui::Ui, text: &str) {
    ui.add_space(12.0);
    ui.vertical_centered(|ui| ui.weak(text));
}

/// A full-width row of a list, with its background painted. The caller paints what it holds.
pub fn list_row(ui: &mut egui::Ui, is_selected: bool, name: impl Fn() -> String) -> egui::Response {
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW_HEIGHT), egui::Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, name()));
    if is_selected || response.hovered() {
        let fill = if is_selected { ui.visuals().selection.bg_fill } else { ui.visuals().faint_bg_color };
        ui.painter().rect_filled(rect, 3.0, fill);
    }
    response
}

/// One line of text that ends in an ellipsis if it is wider than `width`.
pub fn clipped_text(ui: &egui::Ui, text: impl Into<egui::WidgetText>, width: f32) -> Arc<egui::Galley> {
    text.into().into_galley(ui, Some(egui::TextWrapMode::Truncate), width.max(0.0), egui::TextStyle::Body)
}

/// Paints one line of text in a row, from `left` points in, and no further than the row's end.
pub fn row_text(ui: &egui::Ui, row: egui::Rect, left: f32, text: impl Into<egui::WidgetText>) -> egui::Rect {
    let galley = clipped_text(ui, text, row.width() - left - 4.0);
    let rect = egui::Align2::LEFT_CENTER.anchor_size(row.left_center() + egui::vec2(left, 0.0), galley.size());
    ui.painter().galley(rect.min, galley, ui.visuals().text_color());
    rect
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

/// A row of buttons to end a dialog, of which the first is the usual one. Gives the index of the one clicked.
pub fn dialog_buttons(ui: &mut egui::Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    let mut clicked = None;
    ui.horizontal(|ui| {
        for (index, label) in labels.iter().enumerate() {
            if dialog_button(ui, label, index == 0).clicked() {
                clicked.get_or_insert(index);
            }
        }
    });
    clicked
}

/// One of the buttons that end a dialog. The usual one is highlighted.
pub fn dialog_button(ui: &mut egui::Ui, label: &str, is_usual: bool) -> egui::Response {
    ui.add(egui::Button::new(label).selected(is_usual).min_size(egui::vec2(80.0, 26.0)))
}

/// A full-width row that is filled from its right end, so that the last widget can take what is left.
pub fn row_from_right<R>(ui: &mut egui::Ui, add: impl FnOnce(&mut egui::Ui) -> R) -> R {
    let size = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), add).inner
}

/// Whatever is left of a row that is being filled from the right, filled from the left.
pub fn rest_of_row<R>(ui: &mut egui::Ui, add: impl FnOnce(&mut egui::Ui) -> R) -> R {
    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), add).inner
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

/// Fills a row from its right end, and gives what is left of it.
pub fn row_buttons(ui: &mut egui::Ui, row: egui::Rect, add: impl FnOnce(&mut egui::Ui)) -> egui::Rect {
    let layout = egui::Layout::right_to_left(egui::Align::Center);
    let mut child = ui.new_child(egui::UiBuilder::new().max_rect(row.with_max_x(row.right() - 10.0)).layout(layout));
    child.spacing_mut().item_spacing.x = 3.0;
    add(&mut child);
    row.with_max_x(child.cursor().right().min(row.right()))
}

/// A dialog, with room around what it holds.
pub fn modal(ctx: &egui::Context, name: &str) -> egui::Modal {
    egui::Modal::new(egui::Id::unique(name)).frame(egui::Frame::popup(&ctx.global_style()).inner_margin(14.0))
}

/// Whether a field or a list had the keyboard at the end of the last frame. Call it once a frame, after drawing a dialog
/// in which Escape should first leave those, and only then close it.
pub fn was_busy(ctx: &egui::Context) -> bool {
    let is_busy = ctx.any_popup_open() || ctx.memory(|memory| memory.focused().is_some());
    ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(egui::Id::unique("dialog busy")), is_busy))
}

/// A message for the window, with quotation marks where the command line has backticks.
pub fn prose(message: &str) -> String {
    if !message.matches('`').count().is_multiple_of(2) {
        return message.to_owned();
    }
    let mut text = String::with_capacity(message.len());
    let mut is_quoting = false;
    for letter in message.chars() {
        if letter == '`' {
            text.push(if is_quoting { '”' } else { '“' });
            is_quoting = !is_quoting;
        } else {
            text.push(letter);
        }
    }
    text
}

/// A label that says why something was refused, or cannot be used.
pub fn error_label(ui: &mut egui::Ui, message: &str) -> egui::Response {
    ui.colored_label(ui.visuals().error_fg_color, prose(message))
}

/// A name on one line, with an ellipsis before its last letters if it is too wide, since variants differ at the end.
pub fn clipped_name(
    ui: &egui::Ui,
    name: &str,
    style: impl Fn(String) -> egui::RichText,
    width: f32,
) -> Arc<egui::Galley> {
    const LETTERS_AT_END: usize = 5;
    let whole = clipped_text(ui, style(name.to_owned()), width);
    if !whole.elided {
        return whole;
    }
    let letters: Vec<_> = name.chars().collect();
    let (start, end) = letters.split_at(letters.len().saturating_sub(LETTERS_AT_END));
    for kept in (1..start.len()).rev() {
        let shortened = start[..kept].iter().chain(&['…']).chain(end).collect();
        let galley = clipped_text(ui, style(shortened), width);
        if !galley.elided {
            return galley;
        }
    }
    whole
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
