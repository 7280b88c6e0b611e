//! What a rule consists of: the codes that it reports, the checks that find them, and their fixes.

use engine_level::Level;
use engine_level::terrain::Ground;
use engine_map::Zone;

use super::findings::Findings;
use super::problem::{Fix, Problem};
use super::scopes::{BorderMeasure, Duplicates, Link, PageScope, Related, Shapes, World};

pub struct Rule {
    pub codes: &'static [Code],
    pub checks: &'static [Check],
    /// The ways to put one of its problems right, the likeliest first.
    pub fixes: fn(&Problem, &Level) -> Option<Vec<Fix>>,
}

/// A kind of problem.
pub struct Code {
    /// The word that reports and waivers hold. Users have stored it, so it must not change.
    pub name: &'static str,
    /// The heading over its problems.
    pub title: &'static str,
    pub is_waivable: bool,
}

/// A function that finds problems. Its variant says what it looks at, and so when it must run again.
pub enum Check {
    /// Looks at the zones as wholes.
    World(fn(&World<'_>, &mut Findings<'_>)),
    /// Looks at a zone and its pages, but not at its objects.
    Zone(fn(&Zone, &mut Findings<'_>)),
    /// Looks at the objects of one page.
    Page(fn(&PageScope<'_>, &mut Findings<'_>)),
    /// Looks at one object that has relations, and at those that it is related to.
    Related(fn(&Related<'_>, &mut Findings<'_>)),
    /// Looks at the objects of a zone that may be duplicates of each other.
    Duplicates(fn(&Duplicates<'_>, &mut Findings<'_>)),
    /// Looks at all the shapes, and at whether what they generate is up to date.
    Shapes(fn(&Shapes, &mut Findings<'_>)),
    /// Measures each ground once, and reports what it finds for each zone that has that ground.
    Ground { measure: fn(&Ground) -> Option<String>, report: fn(&Zone, &str, &mut Findings<'_>) },
    /// Looks at how the grounds on both sides of a link meet.
    Border(fn(Link<'_>, BorderMeasure, &mut Findings<'_>)),
}

impl Code {
    /// A code whose problems no waiver covers.
    pub const fn error(name: &'static str, title: &'static str) -> Self {
        Self { name, title, is_waivable: false }
    }

    /// A code whose problems, or some of them, are warnings that a designer can waive.
    pub const fn warning(name: &'static str, title: &'static str) -> Self {
        Self { name, title, is_waivable: true }
    }
}

/// The `fixes` of a rule that has none.
pub fn no_fix(_: &Problem, _: &Level) -> Option<Vec<Fix>> {
    None
}
