//! Small widgets that several panels use.

use eframe::egui;

pub const ROW_HEIGHT: f32 = 20.0;

/// A button that shows an icon alone. `name` is its tooltip, and what a screen reader says.
pub fn icon_button(ui: &mut egui::Ui, icon: egui_material_icons::MaterialIcon, name: &str) -> egui::Response {
    let button = ui.add(egui::Button::new(icon.rich_text().size(15.0)).frame_when_inactive(false).small());
    button.accessible_name(name).on_hover_text(name)
}

/// A text field that fills its row.
pub fn wide_field(ui: &mut egui::Ui, text: &mut String, hint: &str) -> egui::Response {
    ui.add(egui::TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY)).accessible_name(hint)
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
        ui.painter().rect_filled(
            rect,
            3.0,
            if is_selected { ui.visuals().selection.bg_fill } else { ui.visuals().faint_bg_color },
        );
    }
    response
}

/// One line of text that ends in an ellipsis if it is wider than `width`.
pub fn clipped_text(ui: &egui::Ui, text: impl Into<egui::WidgetText>, width: f32) -> std::sync::Arc<egui::Galley> {
    text.into().into_galley(ui, Some(egui::TextWrapMode::Truncate), width.max(0.0), egui::TextStyle::Body)
}

/// Paints one line of text in a row, from `left` points in, and no further than the row's end.
pub fn row_text(ui: &egui::Ui, row: egui::Rect, left: f32, text: impl Into<egui::WidgetText>) -> egui::Rect {
    let galley = clipped_text(ui, text, row.width() - left - 4.0);
    let rect = egui::Align2::LEFT_CENTER.anchor_size(row.left_center() + egui::vec2(left, 0.0), galley.size());
    ui.painter().galley(rect.min, galley, ui.visuals().text_color());
    rect
}

/// So that typing replaces what a text field holds.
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
    let now = *value;
    egui::DragValue::new(value)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_formatter(|value, _| engine_map::syntax::number::write(value, Default::default()))
        .custom_parser(move |text| Some(crate::formula::Formula::parse(text)?.apply(now)))
}

/// A row of buttons to end a dialog, of which the first is the usual one. Gives the place of the one clicked.
pub fn dialog_buttons(ui: &mut egui::Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    let button = |(index, label): (usize, &&str)| {
        egui::Button::new(*label).selected(index == 0).min_size(egui::vec2(80.0, 26.0))
    };
    let clicks =
        ui.horizontal(|ui| labels.iter().enumerate().map(|it| ui.add(button(it)).clicked()).collect::<Vec<_>>());
    clicks.inner.iter().position(|clicked| *clicked)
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
    let row = ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(egui::vec2(70.0, ui.spacing().interact_size.y), egui::Sense::hover());
        row_text(ui, rect.with_max_x(rect.right() + 8.0), 0.0, name);
        add(ui)
    });
    row.inner
}

pub fn field(
    ui: &mut egui::Ui,
    name: &str,
    value: &mut f64,
    set_up: impl Fn(egui::DragValue<'_>) -> egui::DragValue<'_>,
) -> egui::Response {
    labelled(ui, name, |ui| ui.add(set_up(number(value))).accessible_name(name))
}

/// Two numbers in a row. The names are the row's, and a word for each.
pub fn pair(
    ui: &mut egui::Ui,
    [name, first, second]: [&str; 3],
    values: &mut [f64; 2],
    set_up: impl Fn(egui::DragValue<'_>) -> egui::DragValue<'_>,
) {
    labelled(ui, name, |ui| {
        for (value, word) in values.iter_mut().zip([first, second]) {
            ui.weak(word);
            ui.add(set_up(number(value))).accessible_name(format!("{name} {word}"));
        }
    });
}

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

/// A message for the window, with quotation marks where the command line has backticks.
pub fn prose(message: &str) -> String {
    if !message.matches('`').count().is_multiple_of(2) {
        return message.to_owned();
    }
    message
        .split('`')
        .zip(["", "“"].into_iter().chain(["”", "“"].into_iter().cycle()))
        .flat_map(|(part, mark)| [mark, part])
        .collect()
}

/// Why something was refused, or cannot be used.
pub fn trouble(ui: &mut egui::Ui, message: &str) -> egui::Response {
    ui.colored_label(ui.visuals().error_fg_color, prose(message))
}

/// Like [`clipped_text`], but it keeps a name's end, where variants differ.
pub fn clipped_name(
    ui: &egui::Ui,
    name: &str,
    style: impl Fn(String) -> egui::RichText,
    width: f32,
) -> std::sync::Arc<egui::Galley> {
    const END: usize = 3;
    let letters: Vec<_> = name.chars().collect();
    let (start, end) = letters.split_at(letters.len().saturating_sub(END));
    let shorter = (1..start.len()).rev().map(|kept| start[..kept].iter().chain(&['…']).chain(end).collect::<String>());
    let mut tries = std::iter::once(name.to_owned()).chain(shorter).map(|text| clipped_text(ui, style(text), width));
    tries.find(|galley| !galley.elided).unwrap_or_else(|| clipped_text(ui, style(name.to_owned()), width))
}
