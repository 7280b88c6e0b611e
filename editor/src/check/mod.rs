//! Finds what is wrong with a map, keeps that up to date through edits, and offers repairs.

mod checker;
mod findings;
mod problem;
mod rules;
pub mod waiver;

pub use checker::{Checker, Tally};
use engine_core::Level;
use engine_core::assets::Patience;
use engine_core::map::Locator;
pub use problem::{Anchor, Fix, Problem, Severity};
pub use rules::{fix_all, fixes, title};

/// A problem with its place in its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    pub problem: Problem,
    pub line: usize,
    pub column: usize,
}

/// Every problem that is not waived, in file order. Without patience, files that are still loading count as fine.
pub fn check(level: &Level, patience: Patience) -> Vec<Located> {
    let mut checker = Checker::default();
    checker.advance(level, patience, None);
    locate(level, checker.problems().filter(|problem| !problem.is_waived))
}

/// Only the files that are missing or cannot be read, which takes no look at any object.
pub fn check_files(level: &Level) -> Vec<Located> {
    let mut findings = findings::Findings { level, patience: Patience::Wait, problems: Vec::new() };
    rules::check_files(&findings::World { level, footprints: Vec::new() }, &mut findings);
    locate(level, findings.problems.iter().filter(|problem| !problem.is_waived))
}

pub fn locate<'a>(level: &Level, problems: impl Iterator<Item = &'a Problem>) -> Vec<Located> {
    let mut spotted: Vec<_> = problems.map(|problem| (problem, problem.anchor.spot(&level.map))).collect();
    spotted.sort_by_cached_key(|(problem, spot)| (spot.as_ref().map(|spot| level.map.file_order(spot)), problem.code));
    let mut locator = Locator::new(&level.map);
    let locate = |(problem, spot): (&Problem, Option<_>)| {
        let (line, column) = match problem.anchor {
            Anchor::Project { line, column } => (line, column),
            _ => spot.and_then(|spot| locator.place(&spot)).map_or((0, 0), |place| (place.line, place.column)),
        };
        Located { problem: problem.clone(), line, column }
    };
    spotted.into_iter().map(locate).collect()
}
