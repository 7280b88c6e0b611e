//! Keeps the problems of a level up to date. Each check runs again only when what it looks at has changed: a page,
//! a zone, a ground, a border, an object with relations or the outline of the world.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::images::Images;
use engine_level::prelude::*;
use engine_level::terrain::{Ground, GroundSource};
use engine_map::project::Project;
use engine_map::{Locations, Map, Page, Zone};
use foldhash::HashMap;

use super::border_state::Borders;
use super::findings::Findings;
use super::problem::Problem;
use super::related_state::RelatedState;
use super::rule::Check;
use super::rules::{all_checks, files};
use super::scopes::{Duplicates, Link, PageScope, Related, Shapes, World};
use super::shape_state::ShapeState;
use super::support_state::SupportState;
use super::zone_state::{PageState, ZoneState};

/// How many grounds keep their measurements. Zones often share one model and LimTex, and comparing those is slow.
const GROUNDS_REMEMBERED: usize = 32;
const READ_AHEAD: usize = 8;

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

/// What every check may depend on, as of the last call.
struct SharedInputs {
    project: Arc<Project>,
    locations: Arc<Locations>,
    images: Images,
    /// The text above the first zone.
    head: Arc<Page>,
    asset_generation: u64,
}

/// Which of the shared inputs have changed since the last call.
struct InputChanges {
    project: bool,
    models: bool,
    /// The plain paths of the terrain images that have been edited.
    images: BTreeSet<String>,
    head: bool,
}

struct MeasuredGround {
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
    /// Catches up with the level. Past `deadline` it stops, having done something, for the next call to go on.
    pub fn advance(&mut self, level: &Level, load_mode: LoadMode, deadline: Option<Instant>) {
        if load_mode == LoadMode::Wait {
            // A ground counts as sure until one of its images has been found unreadable.
            level.outline_images(level.map.terrain_images(), load_mode);
        }
        self.is_waiting = false;
        self.invalidate(level, load_mode);
        let mut pass = Pass { level, load_mode, deadline, may_have_changed_problems: false };
        self.check_what_is_due(&mut pass);
        if pass.may_have_changed_problems {
            self.version += 1;
        }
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

    /// Forgets the results that the level's changes have made out of date.
    fn invalidate(&mut self, level: &Level, load_mode: LoadMode) {
        let Some(changed) = self.update_inputs(level) else { return };
        let has_new_list = self.follow_zone_list(&level.map);
        let may_have_new_grounds = changed.project || changed.models;
        // An edited image may stand in for a file that could not be read, or leave its path to one.
        let may_have_new_files = !changed.images.is_empty()
            && (self.world.iter().flatten().any(files::is_about_a_file)
                || changed.images.iter().any(|path| level.images.get(path).is_none()));
        let mut has_new_outline = may_have_new_grounds || may_have_new_files || changed.head;
        let mut has_new_numbers = has_new_list;
        let revision_before = self.last_revision;
        for (index, zone) in level.map.zones().iter().enumerate() {
            let known = &self.zones[index];
            if may_have_new_grounds
                || has_new_list
                || !Arc::ptr_eq(&known.zone, zone)
                || known.uses_any(&changed.images)
            {
                self.shapes.note(zone);
                has_new_numbers |= zone.number() != known.zone.number();
                has_new_outline |=
                    self.invalidate_zone(index, zone, level.sure_ground_source(zone, load_mode), &changed);
            }
        }
        self.related.invalidate(level);
        // A zone starts afresh when its terrain, its ground or the project has changed.
        self.support.invalidate(level, changed.models || has_new_list || self.last_revision != revision_before);
        if has_new_numbers {
            for (index, state) in self.zones.iter_mut().enumerate() {
                state.forget_pages(|depends_on| depends_on.zone_numbers);
                if state.is_due() {
                    self.due.insert(index);
                }
            }
        }
        if has_new_outline || has_new_numbers {
            self.world = None;
            self.borders.invalidate_all();
            self.version += 1;
        }
    }

    fn update_inputs(&mut self, level: &Level) -> Option<InputChanges> {
        let now = SharedInputs {
            project: level.project.clone(),
            locations: level.map.locations().clone(),
            images: level.images.clone(),
            head: level.map.pages_of(None).first()?.clone(),
            asset_generation: level.assets.generation(),
        };
        let changed = match &self.inputs {
            Some(before) => InputChanges {
                project: !Arc::ptr_eq(&before.project, &now.project),
                models: before.asset_generation != now.asset_generation
                    || !Arc::ptr_eq(&before.locations, &now.locations),
                images: before.images.differing_paths(&now.images),
                head: !Arc::ptr_eq(&before.head, &now.head),
            },
            None => InputChanges { project: true, models: true, images: BTreeSet::new(), head: true },
        };
        self.inputs = Some(now);
        Some(changed)
    }

    /// Lines the states up with the map's zones, and returns whether any zone has come, gone or changed its index.
    fn follow_zone_list(&mut self, map: &Map) -> bool {
        // Comparing the addresses first spares a visit to each zone.
        let is_in_place =
            |(state, zone): (&ZoneState, &Arc<Zone>)| Arc::ptr_eq(&state.zone, zone) || state.zone.id() == zone.id();
        if self.zones.len() == map.zones().len() && self.zones.iter().zip(map.zones()).all(is_in_place) {
            return false;
        }
        let mut old: HashMap<_, _> = self.zones.drain(..).map(|state| (state.zone.id(), state)).collect();
        self.zones =
            map.zones().iter().map(|zone| old.remove(&zone.id()).unwrap_or_else(|| ZoneState::new(zone))).collect();
        self.due = (0..self.zones.len()).filter(|index| self.zones[*index].is_due()).collect();
        true
    }

    /// Forgets what is out of date in one zone, and returns whether the outline of the world has changed with it.
    fn invalidate_zone(
        &mut self,
        index: usize,
        zone: &Arc<Zone>,
        ground: Option<GroundSource>,
        changed: &InputChanges,
    ) -> bool {
        let state = &mut self.zones[index];
        let is_changed_throughout =
            changed.project || state.revision == 0 || !state.has_same_terrain(zone, ground.as_ref());
        let has_new_place = is_changed_throughout && !state.differs_only_in_pixels(zone, ground.as_ref());
        let has_new_outline = has_new_place || !state.zone.same_outline(zone);
        if is_changed_throughout {
            self.borders.invalidate_at(zone.id());
            self.version += 1;
            self.last_revision += 1;
            *state = ZoneState::new(zone);
            state.ground = ground.map(Arc::new);
            state.revision = self.last_revision;
        } else if !Arc::ptr_eq(&state.zone, zone) {
            let drops_problems = state.keep_unchanged_pages(zone);
            self.version += u64::from(drops_problems);
        }
        if changed.models {
            state.forget_pages(|depends_on| depends_on.models);
        }
        if state.is_due() {
            self.due.insert(index);
        }
        has_new_outline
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
