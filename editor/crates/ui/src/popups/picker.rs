//! A searchable list to run one thing from: the command palette, and the choice of a type.

use editor_edit::commands::{Command, ZoneEdit};
use editor_edit::palette;
use editor_edit::wording::{counted, location_title};
use editor_session::document::Document;
use editor_session::tools::{Stamp, Tool};
use eframe::egui::{self, Key, Modifiers, RichText};
use engine_level::prelude::*;
use engine_map::{Map, ZoneId};

use super::Question;
use crate::actions::Action;
use crate::dock::Tab;
use crate::widgets::{self, ROW_HEIGHT};
use crate::{Editor, Request, Requests};

const ROWS_SHOWN: f32 = 16.0;

struct Choice {
    label: String,
    group: String,
    shortcut: String,
    /// `None` if it does not apply now.
    run: Option<Run>,
}

enum Run {
    Request(Request),
    /// Built only when chosen, since it holds the whole selection.
    Later(Box<dyn Fn() -> Request>),
}

pub struct Picker {
    hint: &'static str,
    choices: Vec<Choice>,
    search: String,
    /// Among those that match.
    highlighted: usize,
}

impl Picker {
    pub fn of_commands(ctx: &egui::Context, editor: &Editor) -> Self {
        let (controls, document) = (editor.controls(), &editor.document);
        let actions = Action::ALL.iter().filter(|action| **action != Action::Commands).map(|&action| Choice {
            label: controls.label(action),
            group: action.group().title().to_owned(),
            shortcut: controls.shortcut(ctx, action),
            run: controls.state(action).is_enabled.then(|| Run::Request(action.into())),
        });
        let other = |group: &str, label, request| Choice {
            label,
            group: group.to_owned(),
            shortcut: String::new(),
            run: Some(Run::Request(request)),
        };
        let panels = Tab::PANELS
            .map(|tab| other("Window", format!("Open or close the {} panel", tab.title()), Request::ToggleTab(tab)));
        let types = palette::categories(document.level(), document.current_zone().map(|zone| zone.id()));
        let prefabs =
            document.prefabs().iter().filter_map(|it| Some(Stamp::Prefab(it.name.clone(), it.fragment.clone().ok()?)));
        let stamps = (types.into_iter().flat_map(|(_, types)| types).map(Stamp::Type).chain(prefabs))
            .map(|stamp| other("Palette", format!("Place {}", stamp.name()), Request::UseTool(Tool::Place(stamp))));
        let bookmarks = (editor.viewport.bookmarks.iter().enumerate())
            .map(|(index, it)| other("Bookmarks", format!("Go to {}", it.name), Request::GoToBookmark(index)));
        Self::new("Search commands", actions.chain(panels).chain(stamps).chain(bookmarks).collect())
    }

    pub fn of_replacements(document: &Document) -> Self {
        let mut choices = Vec::new();
        for (group, types) in palette::categories(document.level(), document.current_zone().map(|zone| zone.id())) {
            for model in types {
                let (label, selection) = (model.name.to_string(), document.selection().clone());
                let replace = move || {
                    let targets = selection.iter().copied().collect();
                    Command::Replace { targets, type_name: model.name.clone(), model: Some(model.clone()) }.into()
                };
                choices.push(Choice {
                    label,
                    group: group.clone(),
                    shortcut: String::new(),
                    run: Some(Run::Later(Box::new(replace))),
                });
            }
        }
        Self::new("Replace the selection with", choices)
    }

    /// Where a zone, or with `is_whole` its whole location, can go.
    pub fn of_locations(map: &Map, zone: ZoneId, is_whole: bool) -> Self {
        let choice =
            |label, group, request| Choice { label, group, shortcut: String::new(), run: Some(Run::Request(request)) };
        let own = map.zone_index(zone).map(|index| map.locations().index_of_zone(index));
        let others = map.locations().all().iter().enumerate().filter(|(index, _)| Some(*index) != own).map(
            |(index, location)| {
                let there = map.zones()[location.zones().start].id();
                let edit = if is_whole { ZoneEdit::merge(map, zone, there) } else { ZoneEdit::Join(vec![zone], there) };
                choice(location_title(map, index), counted(location.zones().len(), "zone"), edit.into())
            },
        );
        let new = (!is_whole)
            .then(|| choice("A new location…".to_owned(), String::new(), Request::Ask(Question::NewLocation(zone))));
        Self::new(if is_whole { "Merge the location into" } else { "Move the zone to" }, others.chain(new).collect())
    }

    fn new(hint: &'static str, choices: Vec<Choice>) -> Self {
        Self { hint, choices, search: String::new(), highlighted: 0 }
    }

    /// False once it has been closed.
    pub fn show(&mut self, ctx: &egui::Context, requests: &mut Requests) -> bool {
        let id = egui::Id::unique("picker");
        let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, egui::vec2(0.0, 70.0));
        let modal =
            egui::Modal::new(id).area(area).backdrop_color(egui::Color32::from_black_alpha(40)).show(ctx, |ui| {
                ui.set_width(480.0);
                // Before the text field, which would take them.
                let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
                    .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
                let field = widgets::wide_field(ui, &mut self.search, self.hint);
                field.request_focus();
                let found = matching(&self.choices, &self.search);
                let from = if field.changed() { 0 } else { self.highlighted };
                self.highlighted = (from + down).saturating_sub(up).min(found.len().saturating_sub(1));
                let clicked = show_rows(ui, &found, self.highlighted, up + down > 0 || field.changed());
                let chosen = found.get(clicked.or((enter > 0).then_some(self.highlighted))?)?;
                chosen.run.as_ref().map(|run| match run {
                    Run::Request(request) => request.clone(),
                    Run::Later(make) => make(),
                })
            });
        let stays = modal.inner.is_none() && !modal.should_close();
        modal.inner.into_iter().for_each(|request| requests.push(request));
        stays
    }
}

/// Those that hold every word, the likeliest first.
fn matching<'a>(choices: &'a [Choice], search: &str) -> Vec<&'a Choice> {
    let search = search.trim().to_lowercase();
    let holds_all = |text: &str| search.split_whitespace().all(|word| text.to_lowercase().contains(word));
    let mut found: Vec<_> = choices.iter().filter(|it| holds_all(&format!("{} {}", it.label, it.group))).collect();
    found.sort_by_cached_key(|it| {
        let label = it.label.to_lowercase();
        (it.run.is_none(), label != search, !label.starts_with(&search), !holds_all(&label))
    });
    found
}

/// Gives the row that was clicked.
fn show_rows(ui: &mut egui::Ui, found: &[&Choice], highlighted: usize, scrolls: bool) -> Option<usize> {
    let height = (ROWS_SHOWN * ROW_HEIGHT).min(ui.content_rect().height() - 160.0);
    if found.is_empty() {
        widgets::empty_state(ui, "Nothing matches");
        return None;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let (mut area, mut clicked) = (egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height), None);
    if scrolls {
        area = area.vertical_scroll_offset((highlighted as f32 * ROW_HEIGHT - height / 2.0).max(0.0));
    }
    area.show_rows(ui, ROW_HEIGHT, found.len(), |ui, rows| {
        for (index, choice) in rows.clone().zip(&found[rows]) {
            let row = widgets::list_row(ui, index == highlighted, || format!("Run {}", choice.label));
            let label = RichText::new(&choice.label);
            let label = widgets::row_text(ui, row.rect, 6.0, if choice.run.is_some() { label } else { label.weak() });
            widgets::row_text(ui, row.rect, label.width() + 16.0, RichText::new(&choice.group).weak().size(11.0));
            let font = egui::FontId::proportional(12.0);
            let end = row.rect.right_center() - egui::vec2(12.0, 0.0);
            ui.painter().text(end, egui::Align2::RIGHT_CENTER, &choice.shortcut, font, ui.visuals().text_color());
            clicked = clicked.or(row.clicked().then_some(index));
        }
    });
    clicked
}
