//! Finds what is wrong with a map, keeps that up to date through edits, and offers repairs.

mod checker;
mod findings;
mod problem;
mod rules;
pub mod waiver;

pub use checker::{Checker, Tally};
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Locator, Map, Name, Object, Spot, ZoneId};
pub use findings::Border;
use foldhash::HashMap;
pub use problem::{Anchor, Fix, Problem, Severity};
pub use rules::{codes, fix_all, fixes, title};

/// A problem with its place in its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    pub problem: Problem,
    pub line: usize,
    pub column: usize,
    /// `None` outside the map.
    pub spot: Option<Spot>,
}

/// Every problem that is not waived, in file order. Without load_mode, files that are still loading count as fine.
pub fn check(level: &Level, load_mode: LoadMode) -> Vec<Located> {
    let mut checker = Checker::default();
    checker.advance(level, load_mode, None);
    locate(level, checker.problems().filter(|problem| !problem.is_waived))
}

/// Only the files that are missing or cannot be read, which takes no look at any object.
pub fn check_files(level: &Level) -> Vec<Located> {
    let mut findings = findings::Findings { level, load_mode: LoadMode::Wait, problems: Vec::new() };
    rules::check_files(&findings::World { level, footprints: Vec::new() }, &mut findings);
    locate(level, findings.problems.iter().filter(|problem| !problem.is_waived))
}

pub fn locate<'a>(level: &Level, problems: impl Iterator<Item = &'a Problem>) -> Vec<Located> {
    let mut spotter = Spotter::default();
    let mut spotted: Vec<_> = problems.map(|problem| (problem, spotter.spot(&level.map, &problem.anchor))).collect();
    spotted.sort_by_cached_key(|(problem, spot)| (spot.as_ref().map(|spot| level.map.file_order(spot)), problem.code));
    let mut locator = Locator::new(&level.map);
    let locate = |(problem, spot): (&Problem, Option<Spot>)| {
        let (line, column) = match problem.anchor {
            Anchor::Project { line, column } => (line, column),
            _ => spot.as_ref().and_then(|spot| locator.place(spot)).map_or((0, 0), |place| (place.line, place.column)),
        };
        Located { problem: problem.clone(), line, column, spot }
    };
    spotted.into_iter().map(locate).collect()
}

/// Finds what [`Anchor::spot`] does, but searches a zone once rather than for each of its problems.
#[derive(Default)]
struct Spotter<'a> {
    declarations: HashMap<ZoneId, Vec<Spot>>,
    first_uses: HashMap<ZoneId, HashMap<&'a Name, Object<'a>>>,
}

impl<'a> Spotter<'a> {
    fn spot(&mut self, map: &'a Map, anchor: &Anchor) -> Option<Spot> {
        match anchor {
            Anchor::Declaration(id, place) => {
                let all = map.zone(*id)?.placed_declarations().map(|(spot, _)| spot);
                self.declarations.entry(*id).or_insert_with(|| all.collect()).get(*place).cloned()
            }
            Anchor::Use(id, name) => {
                let objects = map.zone(*id)?.objects().filter(|object| !object.is_terrain());
                let firsts = self.first_uses.entry(*id).or_insert_with(|| {
                    let mut firsts = HashMap::default();
                    objects.for_each(|object| _ = firsts.entry(object.type_name()).or_insert(object));
                    firsts
                });
                Some(firsts.get(name)?.spot(None))
            }
            _ => anchor.spot(map),
        }
    }
}
