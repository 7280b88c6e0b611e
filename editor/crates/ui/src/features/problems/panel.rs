//! The list of what is wrong with the map, by code. A click goes to a problem, and shows its fixes.

use std::collections::HashSet;

use editor_edit::check::{Anchor, Problem, Severity, title};
use editor_edit::commands::of_type_in_location;
use editor_session::document::{Document, SelectionChange};
use editor_session::task::TaskHandle;
use editor_session::tools::Intent;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_map::{Locator, TextSpan};

use super::PROVE;
use super::filter::{Filter, Group};
use super::fixes::FixCache;
use super::proof::Prover;
use super::route::{ProofOverlay, Route};
use crate::dock::{Layout, Tab};
use crate::features::{camera, go_to, source};
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::{Feature, Overlay, PanelContext, Requests};

/// Where the text of a problem starts in its row, in points.
const TEXT_INSET: f32 = 34.0;
/// What stands for the route among the codes of collapsed groups.
const ROUTE: &str = "route";

#[derive(Default)]
pub struct Problems {
    pub prover: Prover,
    filter: Filter,
    listing: Option<Listing>,
    /// The codes whose groups are collapsed.
    collapsed: HashSet<&'static str>,
    selected: Option<Problem>,
    /// The index of the selected step of the route.
    selected_step: Option<usize>,
    /// Whether a problem has just been selected, so that its fixes must be scrolled into view.
    should_scroll: bool,
    fixes: FixCache,
}

/// The groups that one filter gave for one version of the checker and of the proof.
struct Listing {
    checker_version: u64,
    proof_version: u64,
    filter: Filter,
    groups: Vec<Group>,
}

/// A row of the list. The selected problem takes one for each line of its message, and one for its fixes.
enum Row<'a> {
    Heading(&'a Group),
    /// A problem, with the first line of its message if it is the selected one.
    Problem(&'a Problem, Option<String>),
    Line(String),
    Fixes(&'a Problem),
    RouteHeading(&'a Route),
    Step(&'a Route, usize),
}

impl Feature for Problems {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Problems)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let document = context.document;
        ui.horizontal(|ui| {
            context.controls.button(ui, PROVE, icons::ICON_FLAG, "Prove", context.requests);
            self.filter.show(ui, document, self.prover.problems());
        });
        self.prover.show(ui, context);
        let listing = self.take_listing(document);
        let route = self.prover.route().cloned();
        if listing.groups.is_empty() && route.is_none() {
            widgets::empty_state(ui, why_empty(document, self.prover.problems()));
        }
        let selected_before = self.selected.clone();
        let mut rows = self.rows(ui, document, &listing.groups);
        if let Some(route) = &route {
            rows.push(Row::RouteHeading(route));
            if !self.collapsed.contains(ROUTE) {
                rows.extend((0..route.itinerary.legs.len()).map(|index| Row::Step(route, index)));
            }
        }
        self.show_rows(ui, document, &rows, context.requests);
        self.should_scroll = self.selected != selected_before;
        self.listing = Some(listing);
    }

    fn overlay(&mut self, document: &Document, layout: &Layout) -> Option<Box<dyn Overlay>> {
        let outcome = self.prover.outcome.as_ref().filter(|_| layout.is_in_front(Tab::Problems))?;
        let playability = &outcome.playability;
        let with_findings = playability.problems.iter().zip(&playability.proof.findings);
        let unwaived = with_findings.filter(|(problem, _)| !problem.is_waived);
        Some(Box::new(ProofOverlay {
            route: outcome.route.clone().filter(|_| !self.collapsed.contains(ROUTE)),
            selected_step: self.selected_step,
            places: unwaived.filter_map(|(problem, finding)| Some((finding.place?.1, title(problem.code)))).collect(),
            is_current: outcome.is_current(document),
        }))
    }

    fn task(&self) -> Option<(&'static str, &TaskHandle)> {
        Some(("Proving", self.prover.task()?))
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}

impl Problems {
    /// Takes the last frame's listing, or makes a new one if that is out of date.
    fn take_listing(&mut self, document: &Document) -> Listing {
        let checker_version = document.checker().version();
        let proof_version = self.prover.version;
        if let Some(listing) = self.listing.take() {
            if listing.proof_version != proof_version {
                self.selected_step = None;
            } else if listing.checker_version == checker_version && listing.filter == self.filter {
                return listing;
            }
        }
        let groups = self.filter.groups(document, self.prover.problems());
        Listing { checker_version, proof_version, filter: self.filter.clone(), groups }
    }

    /// A problem's place in the map's text. One that is about a place in the world has none.
    fn span_of(&self, document: &Document, problem: &Problem) -> Option<TextSpan> {
        if self.prover.place_of(problem).is_some() { None } else { problem.anchor.span(&document.level().map) }
    }

    fn rows<'a>(&self, ui: &egui::Ui, document: &Document, groups: &'a [Group]) -> Vec<Row<'a>> {
        let mut rows = Vec::new();
        for group in groups {
            rows.push(Row::Heading(group));
            if self.collapsed.contains(group.code) {
                continue;
            }
            for problem in &group.listed {
                if self.selected.as_ref() == Some(problem) {
                    let mut lines = wrapped_message(ui, document, problem, self.span_of(document, problem)).into_iter();
                    rows.push(Row::Problem(problem, lines.next()));
                    rows.extend(lines.map(Row::Line));
                    rows.push(Row::Fixes(problem));
                } else {
                    rows.push(Row::Problem(problem, None));
                }
            }
        }
        rows
    }

    fn show_rows(&mut self, ui: &mut egui::Ui, document: &Document, rows: &[Row<'_>], requests: &mut Requests) {
        let mut locator = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, in_view| {
            for index in in_view.clone() {
                ui.push_id(index, |ui| match &rows[index] {
                    Row::Heading(group) => self.show_heading(ui, document, group, requests),
                    Row::Problem(problem, first_line) => {
                        let locator = locator.get_or_insert_with(|| Locator::new(&document.level().map));
                        self.show_problem(ui, document, problem, first_line.as_deref(), locator, requests);
                    }
                    Row::Line(text) => {
                        let row = continuation_row(ui);
                        widgets::row_text(ui, row, TEXT_INSET, text);
                    }
                    Row::Fixes(problem) => {
                        let row = continuation_row(ui);
                        widgets::row_buttons(ui, row, |ui| {
                            self.fixes.show_row(ui, row.width(), document, problem, requests)
                        });
                    }
                    Row::RouteHeading(route) => {
                        let row = widgets::list_row(ui, false, || route.heading.clone());
                        self.show_fold(ui, &row, row.rect, ROUTE, &route.heading);
                    }
                    Row::Step(route, step) => {
                        if route.show_step(ui, document, *step, self.selected_step == Some(*step), requests) {
                            self.selected_step = Some(*step);
                        }
                    }
                });
            }
            if std::mem::take(&mut self.should_scroll) {
                scroll_to_fixes(ui, rows, in_view.start);
            }
        });
    }

    fn show_heading(&mut self, ui: &mut egui::Ui, document: &Document, group: &Group, requests: &mut Requests) {
        let heading = format!("{} ({})", title(group.code), group.count);
        let row = widgets::list_row(ui, false, || heading.clone());
        let room = widgets::row_buttons(ui, row.rect, |ui| {
            let can_fix_all = group.has_fix && group.count > 1;
            if can_fix_all && ui.small_button("Fix all").accessible_name(format!("Fix all {}", group.code)).clicked() {
                let all = self
                    .filter
                    .apply(document, self.prover.problems())
                    .filter(|problem| problem.code == group.code && !problem.is_waived);
                requests.push(super::fix_all(all.cloned().collect()));
            }
        });
        let painted = self.show_fold(ui, &row, room, group.code, &heading);
        widgets::row_text(ui, room, painted.width() + 24.0, RichText::new(group.code).weak().size(11.0));
    }

    /// Paints a heading with its arrow in `room`, and gives where the text is. A click on the row folds or unfolds it.
    fn show_fold(
        &mut self,
        ui: &egui::Ui,
        row: &egui::Response,
        room: egui::Rect,
        code: &'static str,
        heading: &str,
    ) -> egui::Rect {
        let is_collapsed = self.collapsed.contains(code);
        let arrow = if is_collapsed { icons::ICON_CHEVRON_RIGHT } else { icons::ICON_EXPAND_MORE };
        widgets::row_text(ui, room, 0.0, arrow.rich_text());
        if row.clicked() {
            if is_collapsed {
                self.collapsed.remove(code);
            } else {
                self.collapsed.insert(code);
            }
        }
        widgets::row_text(ui, room, 16.0, RichText::new(heading).strong())
    }

    fn show_problem(
        &mut self,
        ui: &mut egui::Ui,
        document: &Document,
        problem: &Problem,
        first_line: Option<&str>,
        locator: &mut Locator<'_>,
        requests: &mut Requests,
    ) {
        let span = self.span_of(document, problem);
        let place = span.as_ref().and_then(|span| locator.place(span));
        let message = message_with_line(problem, place.as_ref().map(|place| place.line));
        let row = widgets::list_row(ui, self.selected.as_ref() == Some(problem), || message.clone());
        row.context_menu(|ui| self.fixes.show_menu(ui, document, problem, requests));
        widgets::row_text(ui, row.rect, 16.0, severity_icon(ui, problem));
        let text = match first_line {
            Some(line) => line.to_owned(),
            None => widgets::prose(&message),
        };
        widgets::row_text(ui, row.rect, TEXT_INSET, text);
        if row.clicked() {
            self.selected = Some(problem.clone());
            match self.prover.place_of(problem) {
                Some(point) => go_to::points([point], requests),
                None => go_to_subject(document, problem, requests),
            }
            if let Some(span) = span {
                requests.push(source::show_span(span));
            }
        }
        row.on_hover_ui(|ui| {
            ui.label(widgets::prose(&problem.message));
            ui.weak("Click: go there, and see its fixes");
            if let Some(place) = &place {
                ui.monospace(place.source_line.trim().chars().take(200).collect::<String>());
            }
        });
    }
}

fn why_empty(document: &Document, of_proof: &[Problem]) -> &'static str {
    if document.problems().chain(of_proof).any(|problem| !problem.is_waived) {
        "None passes the filter"
    } else if document.is_checking() {
        "Checking…"
    } else {
        "No problems found"
    }
}

fn severity_icon(ui: &egui::Ui, problem: &Problem) -> RichText {
    if problem.is_waived {
        return icons::ICON_CHECK_CIRCLE.rich_text().color(ui.visuals().weak_text_color());
    }
    match problem.severity {
        Severity::Error => icons::ICON_ERROR.rich_text().color(ui.visuals().error_fg_color),
        Severity::Warning => icons::ICON_WARNING.rich_text().color(ui.visuals().warn_fg_color),
    }
}

fn message_with_line(problem: &Problem, line_of_map: Option<usize>) -> String {
    if let Anchor::Project { line, .. } = &problem.anchor {
        return format!("project.toml, line {line}: {}", problem.message);
    }
    match line_of_map {
        Some(line) => format!("Line {line}: {}", problem.message),
        None => problem.message.clone(),
    }
}

/// The whole message of a problem, broken into lines that fit the panel.
fn wrapped_message(ui: &egui::Ui, document: &Document, problem: &Problem, span: Option<TextSpan>) -> Vec<String> {
    let line = span.and_then(|span| Some(Locator::new(&document.level().map).place(&span)?.line));
    let text = widgets::prose(&message_with_line(problem, line));
    let font = egui::TextStyle::Body.resolve(ui.style());
    let width = ui.available_width() - TEXT_INSET - 16.0;
    let galley = ui.painter().layout(text, font, egui::Color32::PLACEHOLDER, width);
    galley.rows.iter().map(|row| row.text()).collect()
}

/// Adds an empty row that continues the selected one.
fn continuation_row(ui: &mut egui::Ui) -> egui::Rect {
    let (row, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW_HEIGHT), egui::Sense::hover());
    // The fill also covers the rounded corners of the row above, which no text reaches.
    ui.painter().rect_filled(row.with_min_y(row.top() - 2.0), 0.0, ui.visuals().selection.bg_fill);
    row
}

fn scroll_to_fixes(ui: &egui::Ui, rows: &[Row<'_>], first_in_view: usize) {
    let index = rows.iter().position(|row| matches!(row, Row::Fixes(_))).unwrap_or(first_in_view);
    let top = ui.max_rect().left_top() + egui::Vec2::Y * (index as f32 - first_in_view as f32) * ROW_HEIGHT;
    let row = egui::Rect::from_min_size(top, egui::Vec2::splat(ROW_HEIGHT));
    ui.scroll_to_rect_animation(row, None, egui::style::ScrollAnimation::none());
}

/// Makes the problem's zone current, selects its object or else one of its type, and frames that.
fn go_to_subject(document: &Document, problem: &Problem, requests: &mut Requests) {
    let Some(zone) = problem.zone else { return };
    requests.push(Intent::MakeCurrent(zone));
    let map = &document.level().map;
    let of_its_type = || of_type_in_location(map, zone, problem.anchor.type_name(map)?).next();
    let object = problem.anchor.object(map).or_else(of_its_type);
    requests.push(SelectionChange::Only(object.iter().map(|object| object.id()).collect()));
    requests.push(camera::FRAME);
}
