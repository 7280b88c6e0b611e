//! Keeps the problems of a level up to date. Each rule runs again only when what it looks at has changed: a page,
//! a zone, a border or the outline of the world.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use engine_core::Level;
use engine_core::assets::Patience;
use engine_core::images::Images;
use engine_core::map::{Locations, Page, Zone, ZoneId};
use engine_core::project::Project;
use engine_core::space::Footprint;
use engine_core::terrain::Ground;
use glam::Vec3Swizzles;

use super::findings::{Border, Findings, World};
use super::rules::{self, Scope, Twins};
use super::{Problem, Severity};

/// Zones often share one model and LimTex, and comparing those is slow.
const GROUNDS_REMEMBERED: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub errors: usize,
    pub warnings: usize,
    pub waived: usize,
}

#[derive(Default)]
pub struct Checker {
    /// What every rule may depend on, as of the last call.
    bound_to: Option<Bindings>,
    zones: Vec<ZoneState>,
    /// `None` while it is out of date.
    world: Option<Vec<Problem>>,
    /// By the zone that reports it, with the stamps of the two zones.
    borders: HashMap<(ZoneId, u8), ([u64; 2], Vec<Problem>)>,
    are_borders_done: bool,
    grounds_seen: Vec<(Ground, Vec<Option<String>>)>,
    last_stamp: u64,
    version: u64,
    objects_visited: usize,
}

struct Bindings {
    project: Arc<Project>,
    locations: Arc<Locations>,
    images: Images,
    head: Arc<Page>,
    generation: u64,
}

struct ZoneState {
    zone: Arc<Zone>,
    /// `None` unless all its files are there.
    ground: Option<Ground>,
    /// Changes with its terrain, its ground and the project.
    stamp: u64,
    /// `None` for one that is yet to be checked.
    pages: Vec<Option<PageState>>,
    twins: Twins,
    /// Those that are of no one page. `None` while they are out of date.
    own: Option<Vec<Problem>>,
    of_ground: Option<Vec<Problem>>,
}

struct PageState {
    problems: Vec<Problem>,
    likenesses: Vec<u64>,
}

impl Checker {
    /// Catches up with the level. Past `deadline` it stops, having done something, for the next call to go on.
    pub fn advance(&mut self, level: &Level, patience: Patience, deadline: Option<Instant>) {
        self.take_in(level, patience);
        self.version += 1;
        let is_late = || deadline.is_some_and(|deadline| Instant::now() > deadline);
        let run = |rule: &dyn Fn(&mut Findings<'_>, &Scope)| {
            let mut findings = Findings { level, patience, problems: Vec::new() };
            rules::ALL.iter().for_each(|it| rule(&mut findings, &it.scope));
            findings.problems
        };
        let world = || World { level, footprints: self.zones.iter().map(ZoneState::footprint).collect() };
        if self.world.is_none() {
            let world = world();
            self.world = Some(run(&|findings, scope| {
                if let Scope::World(rule) = scope {
                    rule(&world, findings)
                }
            }));
        }
        for state in self.zones.iter_mut().filter(|state| state.own.is_none()) {
            for index in (0..state.pages.len()).filter(|index| state.pages[*index].is_none()).collect::<Vec<_>>() {
                let likenesses = state.twins.add(&state.zone, index);
                let problems = run(&|findings, scope| {
                    if let Scope::Page(rule) = scope {
                        rule(&state.zone, index, state.ground.as_ref(), findings)
                    }
                });
                self.objects_visited += likenesses.len();
                state.pages[index] = Some(PageState { problems, likenesses });
                if is_late() {
                    return;
                }
            }
            if state.of_ground.is_none() {
                state.of_ground = Some(check_ground(
                    &mut self.grounds_seen,
                    state,
                    Findings { level, patience, problems: Vec::new() },
                ));
            }
            let likenesses: Vec<_> = state.pages.iter().flatten().map(|page| &page.likenesses[..]).collect();
            state.own = Some(run(&|findings, scope| match scope {
                Scope::Zone(rule) => rule(&state.zone, findings),
                Scope::Twins(rule) => rule(&state.zone, &state.twins, &likenesses, findings),
                _ => {}
            }));
        }
        if !self.are_borders_done {
            self.are_borders_done = self.check_borders(level, &is_late, &|border| {
                run(&|findings, scope| {
                    if let Scope::Border(rule) = scope {
                        rule(border, findings)
                    }
                })
            });
        }
    }

    pub fn is_done(&self) -> bool {
        self.are_borders_done && self.zones.iter().all(|state| state.own.is_some())
    }

    /// Goes up whenever the problems may have changed.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// How many objects have been checked, for tests of how much work an edit is.
    pub fn objects_visited(&self) -> usize {
        self.objects_visited
    }

    /// Those found so far, waived or not, roughly in file order.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let of_zones = self.zones.iter().flat_map(|state| {
            let borders = (0..4).filter_map(|side| self.borders.get(&(state.zone.id(), side))).flat_map(|(_, all)| all);
            let pages = state.pages.iter().flatten().flat_map(|page| &page.problems);
            state.own.iter().chain(&state.of_ground).flatten().chain(borders).chain(pages)
        });
        self.world.iter().flatten().chain(of_zones)
    }

    /// Notes what is out of date.
    fn take_in(&mut self, level: &Level, patience: Patience) {
        let (map, generation) = (&level.map, level.assets.generation());
        let Some(head) = map.pages_of(None).first().cloned() else { return };
        let now = Bindings {
            project: level.project.clone(),
            locations: map.locations().clone(),
            images: level.images.clone(),
            head,
            generation,
        };
        let before = self.bound_to.as_ref();
        let has_new_project = before.is_none_or(|it| !Arc::ptr_eq(&it.project, &now.project));
        let may_have_new_grounds = has_new_project
            || before.is_none_or(|it| {
                it.generation != generation
                    || !Arc::ptr_eq(&it.locations, &now.locations)
                    || !it.images.is_same(&now.images)
            });
        let mut has_new_outline = may_have_new_grounds || before.is_none_or(|it| !Arc::ptr_eq(&it.head, &now.head));
        self.bound_to = Some(now);
        if !self.zones.iter().map(|state| state.zone.id()).eq(map.zones().iter().map(|zone| zone.id())) {
            let mut old: HashMap<_, _> = self.zones.drain(..).map(|state| (state.zone.id(), state)).collect();
            self.zones =
                map.zones().iter().map(|zone| old.remove(&zone.id()).unwrap_or_else(|| ZoneState::new(zone))).collect();
            has_new_outline = true;
        }
        for (state, zone) in self.zones.iter_mut().zip(map.zones()) {
            if !may_have_new_grounds && Arc::ptr_eq(&state.zone, zone) && state.stamp != 0 {
                continue;
            }
            let ground = level.sure_ground(zone, patience);
            let has_new_ground = !ground
                .as_ref()
                .zip(state.ground.as_ref())
                .map_or(ground.is_none() == state.ground.is_none(), |(new, old)| new.is_same(old));
            let terrain =
                |zone: &'_ Zone| zone.terrain_object().map(|it| (it.id(), it.text().to_owned(), zone.number()));
            let is_changed_throughout =
                has_new_project || has_new_ground || state.stamp == 0 || terrain(zone) != terrain(&state.zone);
            has_new_outline |= is_changed_throughout || !state.zone.same_outline(zone);
            if is_changed_throughout {
                self.last_stamp += 1;
                *state = ZoneState { ground, stamp: self.last_stamp, ..ZoneState::new(zone) };
            } else if !Arc::ptr_eq(&state.zone, zone) {
                state.keep_unchanged_pages(zone);
            }
        }
        if has_new_outline {
            (self.world, self.are_borders_done) = (None, false);
        }
    }

    /// True if it got through them all.
    fn check_borders(
        &mut self,
        level: &Level,
        is_late: &dyn Fn() -> bool,
        check: &dyn Fn(&Border<'_>) -> Vec<Problem>,
    ) -> bool {
        let (mut old, mut is_done) = (std::mem::take(&mut self.borders), true);
        let state = |zone: &Zone| {
            level.map.zone_index(zone.id()).map(|index| &self.zones[index]).filter(|it| it.footprint().is_some())
        };
        let mut has_worked = false;
        for (zone, side, other) in (World { level, footprints: Vec::new() }).joins() {
            let Some((own, theirs)) = state(zone).zip(state(other)) else { continue };
            let (key, stamps) = ((zone.id(), side as u8), [own.stamp, theirs.stamp]);
            match (
                old.remove(&key).filter(|(known, _)| *known == stamps),
                own.ground.as_ref().zip(theirs.ground.as_ref()),
            ) {
                (Some(known), _) => drop(self.borders.insert(key, known)),
                _ if has_worked && is_late() => is_done = false,
                (None, grounds) => {
                    let problems =
                        grounds.map(|grounds| check(&Border { side, zones: [zone, other], grounds: grounds.into() }));
                    self.borders.insert(key, (stamps, problems.unwrap_or_default()));
                    has_worked = true;
                }
            }
        }
        is_done
    }
}

fn check_ground(
    seen: &mut Vec<(Ground, Vec<Option<String>>)>,
    state: &ZoneState,
    mut findings: Findings<'_>,
) -> Vec<Problem> {
    let Some(ground) = &state.ground else { return Vec::new() };
    let rules = || {
        rules::ALL.iter().filter_map(|rule| {
            if let Scope::Ground(measure, report) = rule.scope { Some((measure, report)) } else { None }
        })
    };
    let known = seen.iter().position(|(other, _)| other.is_same(ground)).map(|place| seen.remove(place));
    let entry = known.unwrap_or_else(|| (ground.clone(), rules().map(|(measure, _)| measure(ground)).collect()));
    rules()
        .zip(&entry.1)
        .for_each(|((_, report), fault)| fault.iter().for_each(|fault| report(&state.zone, fault, &mut findings)));
    seen.insert(0, entry);
    seen.truncate(GROUNDS_REMEMBERED);
    findings.problems
}

impl ZoneState {
    fn new(zone: &Arc<Zone>) -> Self {
        let pages = zone.pages().iter().map(|_| None).collect();
        Self { zone: zone.clone(), ground: None, stamp: 0, pages, twins: Twins::default(), own: None, of_ground: None }
    }

    fn footprint(&self) -> Option<Footprint> {
        let terrain = self
            .zone
            .terrain_object()
            .filter(|it| self.zone.terrain().is_some_and(|it| it.has_pos) && !it.is_damaged());
        terrain.and(self.ground.as_ref()).map(|ground| ground.footprint.moved(self.zone.centre().xz()))
    }

    fn keep_unchanged_pages(&mut self, zone: &Arc<Zone>) {
        let mut old: HashMap<_, _> = self.zone.pages().iter().map(Arc::as_ptr).zip(self.pages.drain(..)).collect();
        self.pages = zone.pages().iter().map(|page| old.remove(&Arc::as_ptr(page)).flatten()).collect();
        old.into_values().flatten().for_each(|page| self.twins.remove(&page.likenesses));
        (self.zone, self.own) = (zone.clone(), None);
    }
}

impl Tally {
    pub fn add(&mut self, problem: &Problem) {
        match problem.severity {
            _ if problem.is_waived => self.waived += 1,
            Severity::Error => self.errors += 1,
            Severity::Warning => self.warnings += 1,
        }
    }
}
