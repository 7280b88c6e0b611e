//! What is wrong with the map, by kind. A click goes there, and the buttons put it right.

use std::collections::{BTreeMap, HashSet};

use editor_edit::check::{Anchor, Fix, Problem, Severity, fixes, title, waiver};
use editor_edit::commands::{Command, of_type_in_location};
use editor_session::document::{Choose, Document};
use editor_session::tools::Intent;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_map::{Locator, ZoneId};

use crate::dock::Tab;
use crate::features::{camera, palette, source};
use crate::widgets::{self, ROW_HEIGHT};
use crate::workspace::{Feature, PanelContext, Request, Requests};

/// Of one kind. Fixing them all still reaches the rest.
const MOST_LISTED: usize = 2000;
const TEXT_INSET: f32 = 34.0;

#[derive(Default)]
pub struct Problems {
    filter: Filter,
    /// With the version of the checker and the filter that they are for.
    groups: Option<(u64, Filter, Vec<Group>)>,
    folded: HashSet<&'static str>,
    chosen: Option<Problem>,
    /// To the repairs of a problem that has just been chosen.
    should_scroll: bool,
    /// The repairs of one problem, with the version of the document that they are for.
    repairs: Vec<(u64, Problem, Vec<Fix>)>,
}

impl Feature for Problems {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Problems)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show(ui, context.document, context.requests);
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}

#[derive(Clone, Default, PartialEq)]
struct Filter {
    search: String,
    hides_errors: bool,
    hides_warnings: bool,
    shows_waived: bool,
    /// Only this zone's, which follows the current one.
    zone: Option<ZoneId>,
}

struct Group {
    code: &'static str,
    count: usize,
    listed: Vec<Problem>,
    has_fix: bool,
}

/// The chosen problem takes a row for each line of its message, and one for its repairs.
enum Row<'a> {
    Heading(&'a Group),
    /// With its first line, if it is the chosen one.
    Problem(&'a Problem, Option<String>),
    Line(String),
    Repairs(&'a Problem),
}

impl Filter {
    fn apply<'a>(&'a self, document: &'a Document) -> impl Iterator<Item = &'a Problem> {
        let search = self.search.trim().to_lowercase();
        document.checker().problems().filter(move |it| {
            let is_shown = match it.severity {
                _ if it.is_waived => self.shows_waived,
                Severity::Error => !self.hides_errors,
                Severity::Warning => !self.hides_warnings,
            };
            let holds = |text: &str| text.to_lowercase().contains(&search);
            is_shown
                && self.zone.is_none_or(|zone| it.zone == Some(zone))
                && (search.is_empty() || holds(&it.message) || holds(it.code))
        })
    }

    fn groups(&self, document: &Document) -> Vec<Group> {
        let mut groups = BTreeMap::new();
        for problem in self.apply(document) {
            let group = groups.entry((problem.severity, problem.code)).or_insert(Group {
                code: problem.code,
                count: 0,
                listed: Vec::new(),
                has_fix: false,
            });
            group.count += 1;
            group.listed.extend((group.count <= MOST_LISTED).then(|| problem.clone()));
        }
        let has_fix = |group: &Group| {
            group.listed.iter().filter(|it| !it.is_waived).take(4).any(|it| !fixes(it, document.level()).is_empty())
        };
        groups.into_values().map(|group| Group { has_fix: has_fix(&group), ..group }).collect()
    }
}

impl Problems {
    fn show(&mut self, ui: &mut egui::Ui, document: &Document, requests: &mut Requests) {
        self.show_filter(ui, document);
        let chosen_before = self.chosen.clone();
        let version = document.checker().version();
        let known = self.groups.take().filter(|(own, filter, _)| *own == version && *filter == self.filter);
        let (.., groups) = known.unwrap_or_else(|| (version, self.filter.clone(), self.filter.groups(document)));
        if groups.is_empty() {
            widgets::empty_state(
                ui,
                match document.problems().next() {
                    Some(_) => "None passes the filter",
                    None if document.is_checking() => "Checking…",
                    None => "No problems found",
                },
            );
        }
        let (rows, mut locator) = (self.rows(ui, document, &groups), None);
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, in_view| {
            for (place, row) in in_view.clone().zip(&rows[in_view.clone()]) {
                ui.push_id(place, |ui| match row {
                    Row::Heading(group) => self.show_heading(ui, document, group, requests),
                    Row::Problem(problem, first_line) => {
                        let locator = locator.get_or_insert_with(|| Locator::new(&document.level().map));
                        self.show_problem(ui, document, (problem, first_line.as_deref(), locator), requests)
                    }
                    Row::Line(text) => {
                        let row = blank_row(ui);
                        widgets::row_text(ui, row, TEXT_INSET, text);
                    }
                    Row::Repairs(problem) => {
                        let (row, repairs) = (blank_row(ui), self.repairs(document, problem));
                        widgets::row_buttons(ui, row, |ui| {
                            show_repairs(ui, document, (problem, repairs), Some(row.width()), requests)
                        });
                    }
                });
            }
            if std::mem::take(&mut self.should_scroll) {
                let last = rows.iter().position(|row| matches!(row, Row::Repairs(_))).unwrap_or(in_view.start);
                let top = ui.max_rect().left_top() + egui::Vec2::Y * (last as f32 - in_view.start as f32) * ROW_HEIGHT;
                let row = egui::Rect::from_min_size(top, egui::Vec2::splat(ROW_HEIGHT));
                ui.scroll_to_rect_animation(row, None, egui::style::ScrollAnimation::none());
            }
        });
        self.should_scroll = self.chosen != chosen_before;
        self.groups = Some((version, self.filter.clone(), groups));
    }

    fn rows<'a>(&self, ui: &egui::Ui, document: &Document, groups: &'a [Group]) -> Vec<Row<'a>> {
        let mut rows = Vec::new();
        for group in groups {
            rows.push(Row::Heading(group));
            for problem in group.listed.iter().filter(|_| !self.folded.contains(group.code)) {
                if self.chosen.as_ref() != Some(problem) {
                    rows.push(Row::Problem(problem, None));
                    continue;
                }
                let map = &document.level().map;
                let line = problem.anchor.spot(map).and_then(|spot| Locator::new(map).place(&spot).map(|it| it.line));
                let (text, font) =
                    (widgets::prose(&described(problem, line)), egui::TextStyle::Body.resolve(ui.style()));
                let width = ui.available_width() - TEXT_INSET - 16.0;
                let galley = ui.painter().layout(text, font, egui::Color32::PLACEHOLDER, width);
                let mut lines = galley.rows.iter().map(|row| row.text());
                rows.push(Row::Problem(problem, lines.next()));
                rows.extend(lines.map(Row::Line).chain([Row::Repairs(problem)]));
            }
        }
        rows
    }

    fn show_filter(&mut self, ui: &mut egui::Ui, document: &Document) {
        let (tally, filter) = (document.tally(None), &mut self.filter);
        widgets::row_from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let mut is_local = filter.zone.is_some();
            ui.toggle_value(&mut is_local, "This zone");
            filter.zone = document.current_zone().map(|zone| zone.id()).filter(|_| is_local);
            let switches = [
                (&mut filter.shows_waived, true, icons::ICON_CHECK_CIRCLE, tally.waived, "Show waived warnings"),
                (&mut filter.hides_warnings, false, icons::ICON_WARNING, tally.warnings, "Show warnings"),
                (&mut filter.hides_errors, false, icons::ICON_ERROR, tally.errors, "Show errors"),
            ];
            for (flag, when, icon, count, name) in switches {
                *flag ^= ui
                    .selectable_label(*flag == when, format!("{} {count}", icon.codepoint))
                    .accessible_name(name)
                    .on_hover_text(name)
                    .clicked();
            }
            widgets::wide_field(ui, &mut filter.search, "Search problems");
        });
    }

    fn show_heading(&mut self, ui: &mut egui::Ui, document: &Document, group: &Group, requests: &mut Requests) {
        let (heading, is_folded) =
            (format!("{} ({})", title(group.code), group.count), self.folded.contains(group.code));
        let row = widgets::list_row(ui, false, || heading.clone());
        let room = widgets::row_buttons(ui, row.rect, |ui| {
            let is_wanted = group.has_fix
                && group.count > 1
                && ui.small_button("Fix all").accessible_name(format!("Fix all {}", group.code)).clicked();
            let all = self.filter.apply(document).filter(|it| it.code == group.code && !it.is_waived);
            if is_wanted {
                requests.push(super::fix_all(all.cloned().collect()));
            }
        });
        widgets::row_text(
            ui,
            room,
            0.0,
            if is_folded { icons::ICON_CHEVRON_RIGHT } else { icons::ICON_EXPAND_MORE }.rich_text(),
        );
        let painted = widgets::row_text(ui, room, 16.0, RichText::new(heading).strong());
        widgets::row_text(ui, room, painted.width() + 24.0, RichText::new(group.code).weak().size(11.0));
        if row.clicked() && !self.folded.remove(group.code) {
            self.folded.insert(group.code);
        }
    }

    fn show_problem(
        &mut self,
        ui: &mut egui::Ui,
        document: &Document,
        (problem, first_line, locator): (&Problem, Option<&str>, &mut Locator<'_>),
        requests: &mut Requests,
    ) {
        let (level, is_chosen) = (document.level(), self.chosen.as_ref() == Some(problem));
        let spot = problem.anchor.spot(&level.map);
        let place = spot.as_ref().and_then(|spot| locator.place(spot));
        let text = described(problem, place.as_ref().map(|place| place.line));
        let row = widgets::list_row(ui, is_chosen, || text.clone());
        row.context_menu(|ui| show_repairs(ui, document, (problem, self.repairs(document, problem)), None, requests));
        let (icon, colour) = match problem.severity {
            _ if problem.is_waived => (icons::ICON_CHECK_CIRCLE, ui.visuals().weak_text_color()),
            Severity::Error => (icons::ICON_ERROR, ui.visuals().error_fg_color),
            Severity::Warning => (icons::ICON_WARNING, ui.visuals().warn_fg_color),
        };
        widgets::row_text(ui, row.rect, 16.0, icon.rich_text().color(colour));
        widgets::row_text(ui, row.rect, TEXT_INSET, first_line.map_or_else(|| widgets::prose(&text), str::to_owned));
        if row.clicked() {
            self.chosen = Some(problem.clone());
            go_to(document, problem, requests);
            spot.into_iter().for_each(|spot| requests.push(source::show_spot(spot)));
        }
        row.on_hover_ui(|ui| {
            ui.label(widgets::prose(&problem.message));
            ui.weak("Click: go there, and see its fixes");
            place
                .iter()
                .for_each(|place| drop(ui.monospace(place.source_line.trim().chars().take(200).collect::<String>())));
        });
    }

    /// Those of the chosen row and of the one with a menu open are kept, since finding them can take a while.
    fn repairs(&mut self, document: &Document, problem: &Problem) -> &[Fix] {
        let version = document.version();
        let known = self
            .repairs
            .iter()
            .position(|(own, it, _)| *own == version && it == problem)
            .map(|place| self.repairs.remove(place));
        self.repairs.insert(0, known.unwrap_or_else(|| (version, problem.clone(), fixes(problem, document.level()))));
        self.repairs.truncate(3);
        &self.repairs[0].2
    }
}

fn described(problem: &Problem, line: Option<usize>) -> String {
    match (&problem.anchor, line) {
        (Anchor::Project { line, .. }, _) => format!("project.toml, line {line}: {}", problem.message),
        (_, Some(line)) => format!("Line {line}: {}", problem.message),
        (_, None) => problem.message.clone(),
    }
}

/// One that carries the chosen row on.
fn blank_row(ui: &mut egui::Ui) -> egui::Rect {
    let (row, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW_HEIGHT), egui::Sense::hover());
    // Up over the rounded corners of the row before, which no text reaches.
    ui.painter().rect_filled(row.with_min_y(row.top() - 2.0), 0.0, ui.visuals().selection.bg_fill);
    row
}

/// In a row, the likeliest and a menu of the rest. Otherwise all of them.
fn show_repairs(
    ui: &mut egui::Ui,
    document: &Document,
    (problem, fixes): (&Problem, &[Fix]),
    row_width: Option<f32>,
    requests: &mut Requests,
) {
    let level = document.level();
    let step = |fix: &Fix| Command::Batch(fix.label.clone(), vec![fix.command.clone()]);
    let mut offers: Vec<(String, Request)> = fixes.iter().map(|fix| (fix.label.clone(), step(fix).into())).collect();
    if let Some(name) = problem.anchor.type_name(&level.map).filter(|_| problem.severity == Severity::Error) {
        offers.push(("Choose a model…".to_owned(), palette::relink(name.clone())));
    }
    let verb = if problem.is_waived { "Stop waiving" } else { "Waive" };
    offers.extend(waiver::toggle(level, problem).map(|command| (verb.to_owned(), command.into())));
    let by_type = waiver::toggle_for_type(level, problem).zip(problem.anchor.object(&level.map));
    offers
        .extend(by_type.map(|(command, object)| (format!("{verb} for every {}", object.type_name()), command.into())));
    if offers.is_empty() {
        return drop(ui.label(RichText::new("No fix is known: edit its text").italics()));
    }
    let mut list = |ui: &mut egui::Ui, offers: Vec<(String, Request)>| {
        for (label, request) in offers {
            let button = if row_width.is_some() {
                egui::Button::new(&label).small().truncate()
            } else {
                egui::Button::new(&label)
            };
            if ui.add(button).on_hover_text(label).clicked() {
                requests.push(request);
            }
        }
    };
    let Some(width) = row_width else { return list(ui, offers) };
    let others = offers.split_off(offers.len().min(1));
    if !others.is_empty() {
        let more = widgets::icon_button(ui, icons::ICON_MORE_HORIZ, "Other fixes");
        egui::Popup::menu(&more).show(|ui| list(ui, others));
    }
    ui.allocate_ui_with_layout(egui::vec2(width - 70.0, ROW_HEIGHT), *ui.layout(), |ui| list(ui, offers));
}

fn go_to(document: &Document, problem: &Problem, requests: &mut Requests) {
    let Some(zone) = problem.zone else { return };
    requests.push(Intent::MakeCurrent(zone));
    let map = &document.level().map;
    let of_its_type = || of_type_in_location(map, zone, problem.anchor.type_name(map)?).next();
    let object = problem.anchor.object(map).or_else(of_its_type);
    requests.push(Choose::Only(object.iter().map(|object| object.id()).collect()));
    requests.push(camera::FRAME);
}
