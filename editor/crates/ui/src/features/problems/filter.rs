//! Which problems the panel lists, and their grouping by code.

use std::collections::BTreeMap;

use editor_edit::check::{self, Problem, Severity};
use editor_session::document::Document;
use eframe::egui;
use egui_material_icons::{MaterialIcon, icons};
use engine_map::ZoneId;

use crate::widgets;

/// The most rows listed for one problem code. "Fix all" also covers those not shown.
const MOST_LISTED: usize = 2000;
/// How many of a group's problems are tried, to learn whether it has a fix.
const MOST_TRIED_FOR_A_FIX: usize = 4;

#[derive(Clone, PartialEq)]
pub struct Filter {
    search: String,
    shows_errors: bool,
    shows_warnings: bool,
    shows_waived: bool,
    /// The only zone whose problems are shown. It follows the current zone.
    zone: Option<ZoneId>,
}

/// The problems of one code that pass the filter.
pub struct Group {
    pub code: &'static str,
    pub count: usize,
    pub listed: Vec<Problem>,
    pub has_fix: bool,
}

impl Default for Filter {
    fn default() -> Self {
        Self { search: String::new(), shows_errors: true, shows_warnings: true, shows_waived: false, zone: None }
    }
}

impl Filter {
    /// Those of the document's problems and of the proof's that pass the filter.
    pub fn apply<'a>(&'a self, document: &'a Document, of_proof: &'a [Problem]) -> impl Iterator<Item = &'a Problem> {
        let search = self.search.trim().to_lowercase();
        document.checker().problems().chain(of_proof).filter(move |problem| {
            let matches = |text: &str| text.to_lowercase().contains(&search);
            self.shows_severity_of(problem)
                && self.zone.is_none_or(|zone| problem.zone == Some(zone))
                && (search.is_empty() || matches(&problem.message) || matches(problem.code))
        })
    }

    fn shows_severity_of(&self, problem: &Problem) -> bool {
        if problem.is_waived {
            return self.shows_waived;
        }
        match problem.severity {
            Severity::Error => self.shows_errors,
            Severity::Warning => self.shows_warnings,
        }
    }

    /// The problems that pass the filter, by code, with the errors first.
    pub fn groups(&self, document: &Document, of_proof: &[Problem]) -> Vec<Group> {
        let mut groups = BTreeMap::new();
        for problem in self.apply(document, of_proof) {
            let empty = Group { code: problem.code, count: 0, listed: Vec::new(), has_fix: false };
            let group = groups.entry((problem.severity, problem.code)).or_insert(empty);
            group.count += 1;
            if group.count <= MOST_LISTED {
                group.listed.push(problem.clone());
            }
        }
        for group in groups.values_mut() {
            let mut tried = group.listed.iter().filter(|problem| !problem.is_waived).take(MOST_TRIED_FOR_A_FIX);
            group.has_fix = tried.any(|problem| !check::fixes(problem, document.level()).is_empty());
        }
        groups.into_values().collect()
    }

    /// Draws the search field and the switches.
    pub fn show(&mut self, ui: &mut egui::Ui, document: &Document, of_proof: &[Problem]) {
        let mut tally = document.tally(None);
        for problem in of_proof {
            tally.add(problem);
        }
        widgets::row_from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let mut is_local = self.zone.is_some();
            ui.toggle_value(&mut is_local, "This zone");
            self.zone = if is_local { document.current_zone().map(|zone| zone.id()) } else { None };
            switch(ui, &mut self.shows_waived, icons::ICON_CHECK_CIRCLE, tally.waived, "Show waived warnings");
            switch(ui, &mut self.shows_warnings, icons::ICON_WARNING, tally.warnings, "Show warnings");
            switch(ui, &mut self.shows_errors, icons::ICON_ERROR, tally.errors, "Show errors");
            widgets::wide_field(ui, &mut self.search, "Search problems");
        });
    }
}

fn switch(ui: &mut egui::Ui, is_on: &mut bool, icon: MaterialIcon, count: usize, name: &str) {
    let label = ui.selectable_label(*is_on, format!("{} {count}", icon.codepoint));
    if label.accessible_name(name).on_hover_text(name).clicked() {
        *is_on = !*is_on;
    }
}
