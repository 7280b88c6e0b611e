//! Keeps the problems of a level up to date. Each check runs again only when what it looks at has changed: a page,
//! a zone, a ground, a border, an object with relations or the outline of the world.

mod invalidation;
mod pass;

use std::collections::BTreeSet;
use std::time::Instant;

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;

use super::border_state::Borders;
use super::problem::Problem;
use super::related_state::RelatedState;
use super::shape_state::ShapeState;
use super::support_state::SupportState;
use super::zone_state::ZoneState;

use invalidation::SharedInputs;
use pass::MeasuredGround;

/// The problems of one level, as far as they have been found.
#[derive(Default)]
pub struct Checker {
    inputs: Option<SharedInputs>,
    /// The state of each zone, in file order.
    zones: Vec<ZoneState>,
    /// The indices of the zones that are out of date.
    due: BTreeSet<usize>,
    /// The problems of the world's outline, or `None` while they are out of date.
    world: Option<Vec<Problem>>,
    borders: Borders,
    /// Whether the last call stopped for terrain images that are still loading.
    is_waiting: bool,
    /// The grounds that were measured last, the newest first.
    measured: Vec<MeasuredGround>,
    related: RelatedState,
    support: SupportState,
    shapes: ShapeState,
    last_revision: u64,
    version: u64,
    objects_visited: usize,
}

impl Checker {
    /// Catches up with the level. Past `deadline` it stops, having done something, for the next call to go on.
    pub fn advance(&mut self, level: &Level, load_mode: LoadMode, deadline: Option<Instant>) {
        if load_mode == LoadMode::Wait {
            // A ground counts as sure until one of its images has been found unreadable.
            level.outline_images(level.map.terrain_images(), load_mode);
        }
        self.is_waiting = false;
        self.invalidate(level, load_mode);
        self.run_pass(level, load_mode, deadline);
    }

    pub fn is_done(&self) -> bool {
        self.borders.is_done()
            && self.due.is_empty()
            && self.related.is_done()
            && self.support.is_done()
            && self.shapes.is_done()
    }

    /// Whether calling again is of no use until more terrain images have loaded.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// The share of the pages that have been checked.
    pub fn percent_done(&self) -> usize {
        let due = self.due.iter().flat_map(|index| &self.zones[*index].pages).filter(|page| page.is_none()).count();
        let all: usize = self.zones.iter().map(|state| state.pages.len()).sum();
        100 - (100 * due).div_ceil(all.max(1))
    }

    /// A number that goes up whenever the problems may have changed.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// How many objects have been checked, for tests of how much work an edit is.
    pub fn objects_visited(&self) -> usize {
        self.objects_visited
    }

    /// The problems found so far, waived or not, roughly in file order.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let of_zones = self.zones.iter().flat_map(|state| {
            let of_zone = state.zone_problems.iter().chain(&state.ground_problems).flatten();
            let pages = state.pages.iter().flatten();
            of_zone.chain(self.borders.problems_of(state.zone.id())).chain(pages.flat_map(|page| &page.problems))
        });
        let of_zones = of_zones.filter(|problem| self.support.counts(problem));
        self.world.iter().flatten().chain(of_zones).chain(self.related.problems()).chain(&self.shapes.problems)
    }
}
