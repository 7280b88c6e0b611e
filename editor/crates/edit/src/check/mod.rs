//! Finds what is wrong with a map, keeps that up to date through edits, and offers repairs.
//!
//! Each file in `rules` holds one rule: its problem codes, its checks and its fixes. A check looks at one scope, such
//! as a page of objects or a border, and the [`Checker`] runs it again only when that has changed. A [`Problem`] is
//! anchored to ids, and gets its line only when it is shown.

mod border_state;
mod checker;
mod duplicates;
mod findings;
mod locate;
mod playability;
mod problem;
mod related_state;
mod rule;
mod rules;
mod scopes;
mod shape_state;
mod support_state;
pub mod waiver;
mod zone_state;

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;

use findings::Findings;

pub use checker::Checker;
pub use locate::{Located, locate};
pub use playability::{Playability, Verdict};
pub use problem::{Anchor, Fix, Problem, Severity, Tally};
pub use rules::{codes, fix_all, fixes, title};
pub use scopes::Border;

/// Every problem that is not waived, in file order. Files that `load_mode` does not wait for count as fine.
pub fn check(level: &Level, load_mode: LoadMode) -> Vec<Located> {
    let mut checker = Checker::default();
    checker.advance(level, load_mode, None);
    locate(level, checker.problems().filter(|problem| !problem.is_waived))
}

/// Only the files that are missing or cannot be read, which takes no look at any object. Of a large land, only the
/// images that have been read so far count.
pub fn check_files(level: &Level) -> Vec<Located> {
    if level.has_small_land() {
        level.outline_images(level.map.terrain_images(), LoadMode::Wait);
    }
    let mut findings = Findings::new(level, LoadMode::Wait);
    rules::check_files(&mut findings);
    locate(level, findings.problems.iter().filter(|problem| !problem.is_waived))
}
