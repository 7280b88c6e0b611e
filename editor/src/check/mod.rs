//! Finds what is wrong with a map. One rule a file.

mod damage;
mod declarations;
mod files;
mod neighbors;
mod properties;
mod terrain;
mod zone_numbers;

use engine_core::Level;
use engine_core::assets::Patience;
use engine_core::map::{Locator, Spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    /// `None` for a problem in `project.toml`.
    pub spot: Option<Spot>,
    pub line: usize,
    pub column: usize,
}

/// What a rule looks at, and where it reports.
struct Findings<'a> {
    level: &'a Level,
    patience: Patience,
    problems: Vec<Problem>,
}

impl Findings<'_> {
    fn report(&mut self, severity: Severity, code: &'static str, spot: Spot, message: String) {
        self.problems.push(Problem { code, severity, message, spot: Some(spot), line: 0, column: 0 });
    }

    fn error(&mut self, code: &'static str, spot: Spot, message: String) {
        self.report(Severity::Error, code, spot, message);
    }
}

const RULES: [fn(&mut Findings<'_>); 7] = [
    damage::check,
    zone_numbers::check,
    terrain::check,
    neighbors::check,
    declarations::check,
    files::check,
    properties::check,
];

/// Every problem, in file order. Without patience, files that are still loading count as fine.
/// The rules look at zones and pages, not at each object.
pub fn check(level: &Level, patience: Patience) -> Vec<Problem> {
    let mistakes = level.project.mistakes.iter().map(|mistake| Problem {
        code: "bad-project",
        severity: if mistake.is_unknown_key { Severity::Warning } else { Severity::Error },
        message: mistake.message.clone(),
        spot: None,
        line: mistake.line,
        column: mistake.column,
    });
    let mut findings = Findings { level, patience, problems: mistakes.collect() };
    RULES.iter().for_each(|rule| rule(&mut findings));
    let mut problems = findings.problems;
    problems.sort_by_cached_key(|problem| problem.spot.as_ref().map(|spot| level.map.file_order(spot)));
    let mut locator = Locator::new(&level.map);
    for problem in &mut problems {
        if let Some(place) = problem.spot.as_ref().and_then(|spot| locator.place(spot)) {
            (problem.line, problem.column) = (place.line, place.column);
        }
    }
    problems
}
