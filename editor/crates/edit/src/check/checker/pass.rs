//! Runs the checks that are due, as far as a deadline allows.

use std::sync::Arc;
use std::time::Instant;

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::terrain::{Ground, GroundSource};

use super::Checker;
use crate::check::findings::Findings;
use crate::check::rule::Check;
use crate::check::rules::all_checks;
use crate::check::scopes::{Duplicates, Link, PageScope, Related, Shapes, World};
use crate::check::zone_state::{PageState, ZoneState};

/// How many grounds keep their measurements. Zones often share one model and LimTex, and comparing those is slow.
const GROUNDS_REMEMBERED: usize = 32;

/// For how many of the zones that are due the images are asked for ahead.
const READ_AHEAD: usize = 8;

pub(super) struct MeasuredGround {
    ground: Arc<GroundSource>,
    /// What each check of grounds found in it.
    faults: Vec<Option<String>>,
}

/// One call of [`Checker::advance`].
struct Pass<'a> {
    level: &'a Level,
    load_mode: LoadMode,
    deadline: Option<Instant>,
    may_have_changed_problems: bool,
}

impl<'a> Pass<'a> {
    fn is_late(&self) -> bool {
        is_past(self.deadline)
    }

    /// Offers every check to `run`, which calls those of its own scope.
    fn run(&mut self, mut run: impl FnMut(&Check, &mut Findings<'a>)) -> Findings<'a> {
        let mut findings = Findings::new(self.level, self.load_mode);
        for check in all_checks() {
            run(check, &mut findings);
        }
        self.may_have_changed_problems |= !findings.problems.is_empty();
        findings
    }
}

impl Checker {
    pub(super) fn run_pass(&mut self, level: &Level, load_mode: LoadMode, deadline: Option<Instant>) {
        let mut pass = Pass { level, load_mode, deadline, may_have_changed_problems: false };
        self.check_what_is_due(&mut pass);
        if pass.may_have_changed_problems {
            self.version += 1;
        }
    }

    fn check_what_is_due(&mut self, pass: &mut Pass<'_>) {
        if self.world.is_none() {
            self.check_world(pass);
        }
        while let Some(&index) = self.due.first() {
            // The workers read the next zones' images while this one is checked.
            for next in self.due.iter().skip(1).take(READ_AHEAD) {
                self.heights_of(*next, LoadMode::Background);
            }
            let Some(heights) = self.heights_of(index, pass.load_mode) else {
                self.is_waiting = true;
                return;
            };
            if !self.check_pages(index, heights.as_ref(), pass) {
                return;
            }
            self.check_ground(index, heights.as_ref(), pass);
            self.check_zone(index, pass);
            self.due.pop_first();
        }
        if !self.borders.is_done() {
            self.check_borders(pass);
        }
        self.check_relations_and_shapes(pass);
    }

    /// Runs the checks whose problems keep to no zone.
    fn check_relations_and_shapes(&mut self, pass: &mut Pass<'_>) {
        let Pass { level, load_mode, deadline, .. } = *pass;
        let is_late = || is_past(deadline);
        let run = |related: &Related<'_>| {
            pass.run(|check, findings| {
                if let Check::Related(check) = check {
                    check(related, findings);
                }
            })
        };
        let has_changed = self.related.check(level, run, is_late);
        pass.may_have_changed_problems |= has_changed | self.support.check(level, load_mode, is_late);
        let run = |shapes: &Shapes| {
            let findings = pass.run(|check, findings| {
                if let Check::Shapes(check) = check {
                    check(shapes, findings);
                }
            });
            findings.problems
        };
        let has_changed = self.shapes.check(level, load_mode, deadline, run);
        pass.may_have_changed_problems |= has_changed;
    }

    fn check_world(&mut self, pass: &mut Pass<'_>) {
        let world = World { level: pass.level, footprints: self.zones.iter().map(ZoneState::footprint).collect() };
        let findings = pass.run(|check, findings| {
            if let Check::World(check) = check {
                check(&world, findings);
            }
        });
        self.world = Some(findings.problems);
    }

    /// Checks the pages of a zone that are due. Returns false if it stops for the deadline.
    fn check_pages(&mut self, zone_index: usize, heights: Option<&Ground>, pass: &mut Pass<'_>) -> bool {
        let state = &mut self.zones[zone_index];
        while let Some(hashes) = state.stale_hashes.pop() {
            state.duplicates.remove_page(&hashes);
            if pass.is_late() {
                return false;
            }
        }
        for (index, page_state) in state.pages.iter_mut().enumerate() {
            if page_state.is_some() {
                continue;
            }
            let hashes = state.duplicates.add_page(&state.zone, index);
            let page = PageScope { zone: &state.zone, index, ground: state.ground.as_deref(), heights };
            let findings = pass.run(|check, findings| {
                if let Check::Page(check) = check {
                    check(&page, findings);
                }
            });
            self.objects_visited += hashes.len();
            self.support.note(&findings.problems);
            *page_state = Some(PageState { problems: findings.problems, hashes, depends_on: findings.depends_on });
            if pass.is_late() {
                return false;
            }
        }
        true
    }

    fn check_ground(&mut self, zone_index: usize, heights: Option<&Ground>, pass: &mut Pass<'_>) {
        let state = &mut self.zones[zone_index];
        if state.ground_problems.is_some() {
            return;
        }
        pass.may_have_changed_problems = true;
        let Some((source, ground)) = state.ground.as_ref().zip(heights) else {
            state.ground_problems = Some(Vec::new());
            return;
        };
        let measured = match self.measured.iter().position(|known| known.ground.is_same(source)) {
            Some(index) => self.measured.remove(index),
            None => MeasuredGround::of(source, ground),
        };
        let mut faults = measured.faults.iter();
        let findings = pass.run(|check, findings| {
            if let Check::Ground { report, .. } = check
                && let Some(Some(fault)) = faults.next()
            {
                report(&state.zone, fault, findings);
            }
        });
        state.ground_problems = Some(findings.problems);
        self.measured.insert(0, measured);
        self.measured.truncate(GROUNDS_REMEMBERED);
    }

    fn check_zone(&mut self, zone_index: usize, pass: &mut Pass<'_>) {
        let state = &mut self.zones[zone_index];
        let hashes = state.pages.iter().flatten().flat_map(|page| page.hashes.iter().copied());
        let duplicates = Duplicates { zone: &state.zone, objects: state.duplicates.repeated_among(hashes) };
        let findings = pass.run(|check, findings| match check {
            Check::Zone(check) => check(&state.zone, findings),
            Check::Duplicates(check) => check(&duplicates, findings),
            Check::World(_)
            | Check::Page(_)
            | Check::Related(_)
            | Check::Shapes(_)
            | Check::Ground { .. }
            | Check::Border(_) => {}
        });
        state.zone_problems = Some(findings.problems);
    }

    fn check_borders(&mut self, pass: &mut Pass<'_>) {
        pass.may_have_changed_problems = true;
        let Pass { level, load_mode, deadline, .. } = *pass;
        let run = |link: Link<'_>, measure| {
            let findings = pass.run(|check, findings| {
                if let Check::Border(check) = check {
                    check(link, measure, findings);
                }
            });
            findings.problems
        };
        self.is_waiting = self.borders.check(&level.map, &self.zones, load_mode, || is_past(deadline), run);
    }

    /// The ground of a zone with its images, if its checks need those. `None` while they load.
    fn heights_of(&self, index: usize, load_mode: LoadMode) -> Option<Option<Ground>> {
        let state = &self.zones[index];
        let is_needed =
            |ground: &&Arc<GroundSource>| ground.surface().is_some() || state.zone.objects().nth(1).is_some();
        match state.ground.as_ref().filter(is_needed) {
            Some(ground) => Some(Some(ground.load(load_mode)?).filter(|ground| ground.unknown.is_none())),
            None => Some(None),
        }
    }
}

fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() > deadline)
}

impl MeasuredGround {
    fn of(source: &Arc<GroundSource>, ground: &Ground) -> Self {
        let mut faults = Vec::new();
        for check in all_checks() {
            if let Check::Ground { measure, .. } = check {
                faults.push(measure(ground));
            }
        }
        Self { ground: source.clone(), faults }
    }
}
