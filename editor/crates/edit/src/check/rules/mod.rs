//! One rule a file, each with its problem codes, its checks and its fixes.
//!
//! To add one, write a file that defines a `RULE`, and give it a `mod` line and a line in `ALL`. `zero_scale.rs` is a
//! short example.

mod bad_project;
mod bad_property;
mod bad_shape;
mod bad_wire;
mod blocked_border;
mod crowded_lamps;
mod damage;
mod dead_portal;
mod dead_reference;
mod duplicate_id;
mod duplicate_object;
mod duplicate_property;
mod duplicate_zone;
pub(super) mod files;
mod former_model;
mod former_name;
mod limtex_mismatch;
mod link_mismatch;
mod loose_end;
mod no_effect;
mod no_zones;
mod off_ground;
mod one_way_link;
mod outside_zone;
pub(super) mod playable;
mod redeclared;
mod seam;
mod stale_instance;
mod stale_shape;
mod terrain;
mod undeclared;
mod unknown_clip;
mod unknown_neighbor;
mod unknown_part;
mod unreachable;
mod unused_mesh;
mod zero_scale;
mod zone_overlap;

use engine_base::progress::Stage;
use engine_level::Level;

use super::problem::{Fix, Problem};
use super::rule::{Check, Code, Rule};
use crate::commands::Command;
use crate::wording::counted;

pub use files::check_files;

/// Every rule. Within one scope, problems are listed in this order.
const ALL: &[Rule] = &[
    bad_project::RULE,
    damage::RULE,
    no_zones::RULE,
    duplicate_zone::RULE,
    terrain::RULE,
    unknown_neighbor::RULE,
    undeclared::RULE,
    files::RULE,
    bad_property::RULE,
    former_model::RULE,
    former_name::RULE,
    unknown_clip::RULE,
    unknown_part::RULE,
    redeclared::RULE,
    unused_mesh::RULE,
    duplicate_property::RULE,
    duplicate_object::RULE,
    crowded_lamps::RULE,
    zero_scale::RULE,
    no_effect::RULE,
    loose_end::RULE,
    dead_portal::RULE,
    duplicate_id::RULE,
    dead_reference::RULE,
    bad_wire::RULE,
    stale_instance::RULE,
    bad_shape::RULE,
    stale_shape::RULE,
    one_way_link::RULE,
    link_mismatch::RULE,
    zone_overlap::RULE,
    unreachable::RULE,
    outside_zone::RULE,
    off_ground::RULE,
    seam::RULE,
    blocked_border::RULE,
    limtex_mismatch::RULE,
    playable::RULE,
];

/// The checks of all the rules.
pub fn all_checks() -> impl Iterator<Item = &'static Check> {
    ALL.iter().flat_map(|rule| rule.checks)
}

fn all_codes() -> impl Iterator<Item = &'static Code> {
    ALL.iter().flat_map(|rule| rule.codes)
}

/// The name of every kind of problem. Users' waivers and scripts hold these.
pub fn codes() -> impl Iterator<Item = &'static str> {
    all_codes().map(|code| code.name)
}

/// The heading for a code.
pub fn title(code: &'static str) -> &'static str {
    all_codes().find(|known| known.name == code).map_or(code, |known| known.title)
}

/// The ways to put a problem right, the likeliest first.
pub fn fixes(problem: &Problem, level: &Level) -> Vec<Fix> {
    let rule = ALL.iter().find(|rule| rule.codes.iter().any(|code| code.name == problem.code));
    rule.and_then(|rule| (rule.fixes)(problem, level)).unwrap_or_default()
}

/// The likeliest fix of each problem, as one step. They must all be of one code, since one kind of fix can spoil
/// another.
pub fn fix_all<'a>(problems: impl Iterator<Item = &'a Problem>, level: &Level) -> Option<Command> {
    let problems: Vec<_> = problems.collect();
    let stage = Stage::begin("Finding the fixes", problems.len());
    let mut commands = Vec::new();
    for problem in problems {
        if stage.advance(1).is_err() {
            break;
        }
        if let Some(likeliest) = fixes(problem, level).into_iter().next() {
            commands.push(likeliest.command);
        }
    }
    if commands.is_empty() {
        return None;
    }
    Some(Command::batch(format!("Fix {}", counted(commands.len(), "problem")), commands))
}
