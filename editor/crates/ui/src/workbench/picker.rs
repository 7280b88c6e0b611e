//! A searchable list to run one thing from, such as the command palette.

use eframe::egui::{self, Key, Modifiers, RichText};

use super::Workbench;
use super::popup::Popup;
use super::request::{Request, Requests};
use crate::widgets::{self, ROW_HEIGHT};

const ROWS_SHOWN: f32 = 16.0;

/// A row of a picker.
pub struct PickerItem {
    pub label: String,
    pub group: String,
    /// More words that it is found by, which are not shown.
    pub search_words: &'static str,
    pub shortcut: String,
    /// What choosing it asks for. `None` if it does not apply now.
    pub request: Option<Request>,
}

impl PickerItem {
    pub fn new(label: impl Into<String>, group: impl Into<String>, request: impl Into<Request>) -> Self {
        Self {
            label: label.into(),
            group: group.into(),
            search_words: "",
            shortcut: String::new(),
            request: Some(request.into()),
        }
    }
}

/// A popup with a search field over a list of items.
pub struct Picker {
    hint: &'static str,
    items: Vec<PickerItem>,
    search: String,
    /// The row that Enter would choose, among those that match.
    highlighted: usize,
}

impl Picker {
    pub fn new(hint: &'static str, items: Vec<PickerItem>) -> Self {
        Self { hint, items, search: String::new(), highlighted: 0 }
    }

    /// Draws the field and the list, and gives what the chosen item asks for.
    fn show_contents(&mut self, ui: &mut egui::Ui) -> Option<Request> {
        ui.set_width(480.0);
        // These are read before the text field, which would take them.
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let field = widgets::wide_field(ui, &mut self.search, self.hint);
        field.request_focus();
        let mut found = matching(&mut self.items, &self.search);
        let from = if field.changed() { 0 } else { self.highlighted };
        self.highlighted = (from + down).saturating_sub(up).min(found.len().saturating_sub(1));
        let mut chosen = show_rows(ui, &found, self.highlighted, up + down > 0 || field.changed());
        if enter > 0 {
            chosen.get_or_insert(self.highlighted);
        }
        found.get_mut(chosen?)?.request.take()
    }
}

impl Popup for Picker {
    fn show(&mut self, ctx: &egui::Context, _: &Workbench, requests: &mut Requests) -> bool {
        let id = egui::Id::unique("picker");
        let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, egui::vec2(0.0, 70.0));
        let modal = egui::Modal::new(id).area(area).backdrop_color(egui::Color32::from_black_alpha(40));
        let shown = modal.show(ctx, |ui| self.show_contents(ui));
        if let Some(request) = shown.inner {
            requests.push(request);
            return false;
        }
        !shown.should_close()
    }
}

/// The items that hold every word of the search, the likeliest first.
fn matching<'a>(items: &'a mut [PickerItem], search: &str) -> Vec<&'a mut PickerItem> {
    let search = search.trim().to_lowercase();
    let holds_all = |text: &str| search.split_whitespace().all(|word| text.to_lowercase().contains(word));
    let mut found: Vec<_> = items
        .iter_mut()
        .filter(|item| holds_all(&format!("{} {} {}", item.label, item.group, item.search_words)))
        .collect();
    found.sort_by_cached_key(|item| {
        let label = item.label.to_lowercase();
        let is_named = |text: &str| search.split_whitespace().all(|word| text.split(' ').any(|own| own == word));
        let has_whole_words = is_named(&format!("{} {}", label.trim_end_matches('…'), item.search_words));
        (item.request.is_none(), label != search, !has_whole_words, !label.starts_with(&search), !holds_all(&label))
    });
    found
}

/// Draws the list, and gives the row that was clicked.
fn show_rows(
    ui: &mut egui::Ui,
    found: &[&mut PickerItem],
    highlighted: usize,
    scrolls_to_highlight: bool,
) -> Option<usize> {
    if found.is_empty() {
        widgets::empty_state(ui, "Nothing matches");
        return None;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let height = (ROWS_SHOWN * ROW_HEIGHT).min(ui.content_rect().height() - 160.0);
    let mut area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    if scrolls_to_highlight {
        area = area.vertical_scroll_offset((highlighted as f32 * ROW_HEIGHT - height / 2.0).max(0.0));
    }
    let mut clicked = None;
    area.show_rows(ui, ROW_HEIGHT, found.len(), |ui, in_view| {
        for index in in_view {
            if show_row(ui, found[index], index == highlighted).clicked() {
                clicked.get_or_insert(index);
            }
        }
    });
    clicked
}

fn show_row(ui: &mut egui::Ui, item: &PickerItem, is_highlighted: bool) -> egui::Response {
    let row = widgets::list_row(ui, is_highlighted, || format!("Run {}", item.label));
    let label = RichText::new(&item.label);
    let painted = widgets::row_text(ui, row.rect, 6.0, if item.request.is_some() { label } else { label.weak() });
    widgets::row_text(ui, row.rect, painted.width() + 16.0, RichText::new(&item.group).weak().size(11.0));
    let font = egui::FontId::proportional(12.0);
    let end = row.rect.right_center() - egui::vec2(12.0, 0.0);
    ui.painter().text(end, egui::Align2::RIGHT_CENTER, &item.shortcut, font, ui.visuals().text_color());
    row
}
