//! Keeps the problems of a level up to date. Each rule runs again only when what it looks at has changed: a page,
//! a zone, a border or the outline of the world.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use engine_assets::LoadMode;
use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::images::Images;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::project::Project;
use engine_map::{Locations, Page, PageChanges, Zone, ZoneId};
use foldhash::HashMap;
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
    /// The places of those that are out of date.
    due: BTreeSet<usize>,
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
    /// The likenesses of pages that are gone, which `twins` still counts.
    departed: Vec<Vec<u64>>,
    /// Those that are of no one page. `None` while they are out of date.
    own: Option<Vec<Problem>>,
    of_ground: Option<Vec<Problem>>,
}

struct PageState {
    problems: Vec<Problem>,
    likenesses: Vec<u64>,
    /// Whether its problems depend on the models too.
    has_clips: bool,
}

impl Checker {
    /// Catches up with the level. Past `deadline` it stops, having done something, for the next call to go on.
    pub fn advance(&mut self, level: &Level, load_mode: LoadMode, deadline: Option<Instant>) {
        self.take_in(level, load_mode);
        let has_found_any = Cell::new(false);
        self.work(level, load_mode, deadline, &has_found_any);
        self.version += u64::from(has_found_any.get());
    }

    fn work(&mut self, level: &Level, load_mode: LoadMode, deadline: Option<Instant>, has_found_any: &Cell<bool>) {
        let is_late = || deadline.is_some_and(|deadline| Instant::now() > deadline);
        let run = |rule: &dyn Fn(&mut Findings<'_>, &Scope)| {
            let mut findings = Findings { level, load_mode, problems: Vec::new() };
            rules::ALL.iter().for_each(|it| rule(&mut findings, &it.scope));
            has_found_any.update(|so_far| so_far || !findings.problems.is_empty());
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
        while let Some(state) = self.due.first().map(|index| &mut self.zones[*index]) {
            while let Some(likenesses) = state.departed.pop() {
                state.twins.remove(&likenesses);
                if is_late() {
                    return;
                }
            }
            for index in (0..state.pages.len()).filter(|index| state.pages[*index].is_none()).collect::<Vec<_>>() {
                let likenesses = state.twins.add(&state.zone, index);
                let problems = run(&|findings, scope| {
                    if let Scope::Page(rule) = scope {
                        rule(&state.zone, index, state.ground.as_ref(), findings)
                    }
                });
                self.objects_visited += likenesses.len();
                state.pages[index] =
                    Some(PageState { problems, likenesses, has_clips: rules::has_clips(&state.zone, index) });
                if is_late() {
                    return;
                }
            }
            if state.of_ground.is_none() {
                has_found_any.set(true);
                state.of_ground = Some(check_ground(
                    &mut self.grounds_seen,
                    state,
                    Findings { level, load_mode, problems: Vec::new() },
                ));
            }
            let pages = if state.twins.has_any() { &state.pages[..] } else { &[] };
            let likenesses: Vec<_> = pages.iter().flatten().map(|page| &page.likenesses[..]).collect();
            state.own = Some(run(&|findings, scope| match scope {
                Scope::Zone(rule) => rule(&state.zone, findings),
                Scope::Twins(rule) => rule(&state.zone, &state.twins, &likenesses, findings),
                _ => {}
            }));
            self.due.pop_first();
        }
        if !self.are_borders_done {
            has_found_any.set(true);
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
        self.are_borders_done && self.due.is_empty()
    }

    /// By its pages.
    pub fn percent_done(&self) -> usize {
        let due = self.due.iter().flat_map(|index| &self.zones[*index].pages).filter(|page| page.is_none()).count();
        100 - (100 * due).div_ceil(self.zones.iter().map(|state| state.pages.len()).sum::<usize>().max(1))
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
    fn take_in(&mut self, level: &Level, load_mode: LoadMode) {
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
        let has_new_models =
            before.is_none_or(|it| it.generation != generation || !Arc::ptr_eq(&it.locations, &now.locations));
        let may_have_new_grounds =
            has_new_project || has_new_models || before.is_none_or(|it| !it.images.is_same(&now.images));
        let mut has_new_outline = may_have_new_grounds || before.is_none_or(|it| !Arc::ptr_eq(&it.head, &now.head));
        self.bound_to = Some(now);
        let is_in_place =
            |(state, zone): (&ZoneState, &Arc<Zone>)| Arc::ptr_eq(&state.zone, zone) || state.zone.id() == zone.id();
        let has_new_list =
            self.zones.len() != map.zones().len() || !self.zones.iter().zip(map.zones()).all(is_in_place);
        if has_new_list {
            let mut old: HashMap<_, _> = self.zones.drain(..).map(|state| (state.zone.id(), state)).collect();
            self.zones =
                map.zones().iter().map(|zone| old.remove(&zone.id()).unwrap_or_else(|| ZoneState::new(zone))).collect();
            self.due = (0..self.zones.len()).filter(|index| self.zones[*index].own.is_none()).collect();
            has_new_outline = true;
        }
        let mut has_new_numbers = has_new_list;
        for (index, (state, zone)) in self.zones.iter_mut().zip(map.zones()).enumerate() {
            if !may_have_new_grounds && !has_new_list && Arc::ptr_eq(&state.zone, zone) {
                continue;
            }
            has_new_numbers |= zone.number() != state.zone.number();
            let ground = level.sure_ground(zone, load_mode);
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
                self.version += u64::from(state.keep_unchanged_pages(zone));
            }
            if has_new_models {
                state.forget_pages(|_, checked| checked.has_clips);
            }
            self.due.extend(state.own.is_none().then_some(index));
        }
        if has_new_numbers {
            has_new_outline = true;
            for (index, state) in self.zones.iter_mut().enumerate() {
                state.forget_pages(|page, _| rules::has_portals(level, page));
                self.due.extend(state.own.is_none().then_some(index));
            }
        }
        if has_new_outline {
            (self.world, self.are_borders_done, self.version) = (None, false, self.version + 1);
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
        Self {
            zone: zone.clone(),
            ground: None,
            stamp: 0,
            pages,
            twins: Twins::default(),
            departed: Vec::new(),
            own: None,
            of_ground: None,
        }
    }

    fn footprint(&self) -> Option<Footprint> {
        let terrain = self
            .zone
            .terrain_object()
            .filter(|it| self.zone.terrain().is_some_and(|it| it.has_pos) && !it.is_damaged());
        terrain.and(self.ground.as_ref()).map(|ground| ground.footprint.moved(self.zone.centre().xz()))
    }

    fn forget_pages(&mut self, is_stale: impl Fn(&Page, &PageState) -> bool) {
        for (page, state) in self.zone.pages().iter().zip(&mut self.pages) {
            if let Some(stale) = state.take_if(|checked| is_stale(page, checked)) {
                self.departed.push(stale.likenesses);
                self.own = None;
            }
        }
    }

    /// True if that drops any problem.
    fn keep_unchanged_pages(&mut self, zone: &Arc<Zone>) -> bool {
        let gone = PageChanges::between(self.zone.pages(), zone.pages()).follow(&mut self.pages, |_| None);
        let had_any =
            self.own.take().iter().chain(gone.iter().flatten().map(|it| &it.problems)).any(|all| !all.is_empty());
        self.departed.extend(gone.into_iter().flatten().map(|page| page.likenesses));
        self.zone = zone.clone();
        had_any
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
