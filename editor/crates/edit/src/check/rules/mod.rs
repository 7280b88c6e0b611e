//! One rule a file, each with its repairs.

mod bad_project;
mod bad_property;
mod blocked_border;
mod damage;
mod dead_portal;
mod duplicate_object;
mod duplicate_property;
mod duplicate_zone;
mod files;
mod former_model;
mod former_name;
mod limtex_mismatch;
mod link_mismatch;
mod no_effect;
mod no_zones;
mod off_ground;
mod one_way_link;
mod outside_zone;
mod redeclared;
mod seam;
mod terrain;
mod undeclared;
mod unknown_clip;
mod unknown_neighbor;
mod unreachable;
mod unused_mesh;
mod zero_scale;
mod zone_overlap;

pub use dead_portal::has_portals;
pub use duplicate_object::Twins;
use engine_base::progress::Stage;
use engine_level::Level;
use engine_level::terrain::Ground;
use engine_map::Zone;

use super::findings::{Border, Findings, World};
use super::{Fix, Problem};
use crate::commands::Command;
use crate::wording::counted;

pub use files::check as check_files;
pub use unknown_clip::has_clips;

pub struct Rule {
    /// Each code that it reports, with the heading for it.
    codes: &'static [(&'static str, &'static str)],
    pub scope: Scope,
    /// The likeliest first.
    fixes: fn(&Problem, &Level) -> Option<Vec<Fix>>,
}

/// What a rule looks at, and so when it must run again.
pub enum Scope {
    World(fn(&World<'_>, &mut Findings<'_>)),
    /// A zone and its pages, but not its objects.
    Zone(fn(&Zone, &mut Findings<'_>)),
    /// The objects of one page, and the zone's ground if that is known.
    Page(fn(&Zone, usize, Option<&Ground>, &mut Findings<'_>)),
    /// A zone, and the likeness of each object page by page.
    Twins(fn(&Zone, &Twins, &[&[u64]], &mut Findings<'_>)),
    /// Finds a fault in a ground, and reports it for each zone that has that ground.
    Ground(fn(&Ground) -> Option<String>, fn(&Zone, &str, &mut Findings<'_>)),
    Border(fn(&Border<'_>, &mut Findings<'_>)),
}

pub const ALL: &[Rule] = &[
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
    former_name::OF_TYPES,
    former_name::OF_PROPERTIES,
    unknown_clip::OF_OBJECTS,
    unknown_clip::OF_TYPES,
    redeclared::RULE,
    unused_mesh::RULE,
    duplicate_property::RULE,
    duplicate_object::RULE,
    zero_scale::RULE,
    no_effect::OF_OBJECTS,
    no_effect::OF_TYPES,
    dead_portal::RULE,
    one_way_link::RULE,
    link_mismatch::RULE,
    zone_overlap::RULE,
    unreachable::RULE,
    outside_zone::RULE,
    off_ground::RULE,
    seam::RULE,
    blocked_border::RULE,
    limtex_mismatch::RULE,
];

fn no_fix(_: &Problem, _: &Level) -> Option<Vec<Fix>> {
    None
}

/// Users' waivers and scripts hold these.
pub fn codes() -> impl Iterator<Item = &'static str> {
    ALL.iter().flat_map(|rule| rule.codes).map(|(code, _)| *code)
}

/// The heading for a code.
pub fn title(code: &'static str) -> &'static str {
    ALL.iter().flat_map(|rule| rule.codes).find(|(own, _)| *own == code).map_or(code, |(_, title)| title)
}

pub fn fixes(problem: &Problem, level: &Level) -> Vec<Fix> {
    let rule = ALL.iter().find(|rule| rule.codes.iter().any(|(code, _)| *code == problem.code));
    rule.and_then(|rule| (rule.fixes)(problem, level)).unwrap_or_default()
}

/// The likeliest fix of each problem, as one step. They are all of one code, since one kind of fix can spoil another.
pub fn fix_all<'a>(problems: impl Iterator<Item = &'a Problem>, level: &Level) -> Option<Command> {
    let problems: Vec<_> = problems.collect();
    let stage = Stage::begin("Finding the fixes", problems.len());
    let problems = problems.into_iter().take_while(|_| stage.advance(1).is_ok());
    let commands: Vec<_> =
        problems.filter_map(|problem| fixes(problem, level).into_iter().next()).map(|fix| fix.command).collect();
    (!commands.is_empty()).then(|| Command::batch(format!("Fix {}", counted(commands.len(), "problem")), commands))
}
