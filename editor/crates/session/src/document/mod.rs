//! An open map: its history, the selection, and everything derived from them.

mod derived;
mod disk;
mod disputes;
mod files;
mod recovery;
mod rehearsal;
mod rewrite;
mod saving;
mod search;
mod selection;
mod undoing;

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use editor_edit::check::{Checker, Problem, Tally};
use editor_edit::commands::land::{Care, Progress};
use editor_edit::commands::{Command, Context, Displaced, FEW_OBJECTS, History, Offer, Planned};
use editor_edit::prefabs::Prefab;
use engine_level::Level;
use engine_level::scene::{Marks, Placed, Scene, ZoneScene};
use engine_map::{EditError, Object, ObjectId, Zone, ZoneId};

use files::Saved;

pub use derived::CHECKING_TIME;
pub use disk::{News, Sighting, TakenIn};
pub use disputes::{Choice, ConflictId, Party};
pub use files::{Home, Moment, NEW_MAP_NAME};
pub use recovery::{Recovered, Unfinished};
pub use saving::{Destination, SaveOutcome};
pub use search::Search;
pub use selection::{Choose, Veil};

/// Shared, because every step of the history remembers two.
pub type Selection = Arc<BTreeSet<ObjectId>>;

/// What comes back with a step of the history.
#[derive(Clone, Default)]
pub struct Focus {
    selection: Selection,
    /// The newest copies, each after the object that it follows.
    pairs: Arc<Vec<(ObjectId, ObjectId)>>,
    zone: Option<ZoneId>,
    standing: Arc<disputes::Standing>,
}

impl Context for Focus {
    fn weight_beside(&self, before: &Self) -> usize {
        const BYTES_AN_ID: usize = 8;
        let selected = before.selection.len()
            + if Arc::ptr_eq(&self.selection, &before.selection) { 0 } else { self.selection.len() };
        (selected + if Arc::ptr_eq(&self.pairs, &before.pairs) { 0 } else { self.pairs.len() }) * BYTES_AN_ID
    }
}

/// What the designer should be told about an edit.
pub struct Remarks {
    pub warnings: Vec<String>,
    pub displaced: Vec<Displaced>,
    pub offers: Vec<Offer>,
}

/// The level as it would be if the gesture in progress ended now.
struct Preview {
    level: Level,
    selection: Selection,
    progress: Option<Progress>,
}

pub struct Document {
    level: Level,
    home: Home,
    history: History<Focus>,
    saved: Saved,
    seen: disk::Seen,
    disputes: disputes::Disputes,
    preview: Option<Preview>,
    focus: Focus,
    last_selection: Selection,
    locked: Marks,
    prefabs: Vec<Prefab>,
    /// These follow the preview, where there is one.
    scene: Scene,
    selected_placed: Vec<Placed>,
    /// Where a drag of too many to preview would take them.
    dragged_placed: Option<Vec<Placed>>,
    is_selection_locked: bool,
    checker: Checker,
    /// By zone, and in all under `None`.
    tallies: OnceCell<HashMap<Option<ZoneId>, Tally>>,
    /// The generation of the assets that the scene and the problems were found with.
    checked_generation: u64,
    version: u64,
    selection_version: u64,
    objects_visited: usize,
}

impl Document {
    /// Its assets load in the background: see [`Document::catch_up`].
    pub fn new(level: Level, home: Home) -> Self {
        let mut document = Self {
            focus: Focus { zone: level.map.zones().first().map(|zone| zone.id()), ..Focus::default() },
            saved: Saved::of(&level),
            seen: Default::default(),
            disputes: Default::default(),
            level,
            home,
            history: History::default(),
            preview: None,
            last_selection: Selection::default(),
            locked: Marks::default(),
            prefabs: Vec::new(),
            scene: Scene::default(),
            selected_placed: Vec::new(),
            dragged_placed: None,
            is_selection_locked: false,
            checker: Checker::default(),
            tallies: OnceCell::new(),
            checked_generation: u64::MAX,
            version: 0,
            selection_version: 0,
            objects_visited: 0,
        };
        document.derive_all();
        document
    }

    /// The level that would be saved.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The level to show, with the gesture in progress.
    pub fn shown(&self) -> &Level {
        self.preview.as_ref().map_or(&self.level, |preview| &preview.level)
    }

    pub fn history(&self) -> &History<Focus> {
        &self.history
    }

    pub fn set_undo_budget(&mut self, bytes: usize) {
        self.history.budget = bytes;
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn checker(&self) -> &Checker {
        &self.checker
    }

    /// Those found so far that are not waived.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.checker.problems().filter(|problem| !problem.is_waived)
    }

    /// Of one zone, or of the whole map.
    pub fn tally(&self, zone: Option<ZoneId>) -> Tally {
        let count = || {
            let mut tallies = HashMap::<_, Tally>::new();
            for problem in self.checker.problems() {
                tallies.entry(None).or_default().add(problem);
                if problem.zone.is_some() {
                    tallies.entry(problem.zone).or_default().add(problem);
                }
            }
            tallies
        };
        self.tallies.get_or_init(count).get(&zone).copied().unwrap_or_default()
    }

    /// Goes up whenever anything that is shown changes.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Goes up whenever the selected objects may be others, or have other values.
    pub fn selection_version(&self) -> u64 {
        self.selection_version
    }

    /// How many objects have been visited to keep the scene and the problems in step, for tests of an edit's cost.
    pub fn objects_visited(&self) -> usize {
        self.objects_visited + self.checker.objects_visited()
    }

    pub fn selection(&self) -> &Selection {
        self.preview.as_ref().map_or(&self.focus.selection, |preview| &preview.selection)
    }

    pub fn selected_ids(&self) -> Vec<ObjectId> {
        self.selection().iter().copied().collect()
    }

    /// The selection as it is shown, in file order.
    pub fn selected_objects(&self) -> Vec<Object<'_>> {
        self.shown().map.objects(self.selection().iter().copied())
    }

    pub fn selected_placed(&self) -> &[Placed] {
        self.dragged_placed.as_ref().unwrap_or(&self.selected_placed)
    }

    pub fn current_zone(&self) -> Option<&Arc<Zone>> {
        self.shown().map.zone(self.focus.zone?)
    }

    pub fn zone_scene(&self, zone: ZoneId) -> Option<&ZoneScene> {
        self.scene.zones().get(self.shown().map.zone_index(zone)?).map(|scene| &**scene)
    }

    pub fn make_current(&mut self, zone: ZoneId) {
        self.focus.zone = Some(zone);
        self.version += 1;
    }

    /// The command that carries on from the last duplicate, if there was one.
    pub fn repeat(&self, count: usize) -> Option<Command> {
        self.can_repeat().then(|| Command::Repeat { pairs: self.focus.pairs.to_vec(), count })
    }

    /// Only while the last copies are the selection, or the key would act out of sight.
    pub fn can_repeat(&self) -> bool {
        let Focus { pairs, selection, .. } = &self.focus;
        pairs.len() == selection.len() && pairs.first().is_some_and(|(_, copy)| selection.contains(copy))
    }

    /// Makes an edit as one step of the history, and gives its warnings. What it adds becomes the selection.
    pub fn execute(&mut self, command: &Command) -> Result<Remarks, EditError> {
        let mut progress = self.preview.take().and_then(|preview| preview.progress);
        let planned =
            self.refuse_locked(command).and_then(|()| command.plan_further(&self.level, (&mut progress, Care::Exact)));
        let planned = planned.inspect_err(|_| self.derive_scene())?;
        Ok(self.commit(command, planned))
    }

    fn commit(&mut self, command: &Command, mut planned: Planned) -> Remarks {
        let (warnings, displaced) = (std::mem::take(&mut planned.warnings), std::mem::take(&mut planned.displaced));
        let (added, offers, mut after) =
            (std::mem::take(&mut planned.added), std::mem::take(&mut planned.offers), self.focus.clone());
        if planned.new_zone.is_some() {
            (after.zone, after.selection) = (planned.new_zone, Selection::default());
        }
        if !planned.pairs.is_empty() {
            after.pairs = Arc::new(std::mem::take(&mut planned.pairs));
            after.selection = Arc::new(after.pairs.iter().map(|(_, copy)| *copy).collect());
        } else if !added.is_empty() || matches!(command, Command::Remove(_)) {
            after.selection = Arc::new(added.iter().copied().collect());
        }
        if planned.swap.edits_images() {
            self.note_loaded_images();
        }
        let step = self.history.apply(&mut self.level, planned, [self.focus.clone(), after]);
        self.reveal(if let Command::Replace { targets, .. } = command { targets } else { &added });
        self.after_step(step);
        Remarks { warnings, displaced, offers }
    }

    /// Shows what a command would do, without doing it. Of very many objects, only the outline or a sample moves.
    pub fn preview(&mut self, command: &Command) -> Result<(), EditError> {
        fn sample<T: Clone>(all: &[T]) -> Vec<T> {
            all.iter().step_by(all.len().div_ceil(FEW_OBJECTS)).cloned().collect()
        }
        match command {
            _ if command.is_slight() => {}
            Command::Arrange(targets, motion) | Command::Duplicate(targets, motion) => {
                let Some(matrix) = motion.as_one_piece() else {
                    return self.preview(&Command::Arrange(sample(targets), *motion));
                };
                let moved = self.selected_placed.iter().map(|it| Placed { matrix: matrix * it.matrix, ..it.clone() });
                (self.dragged_placed, self.version) = (Some(moved.collect()), self.version + 1);
                return Ok(());
            }
            Command::Set(changes) => return self.preview(&Command::Set(sample(changes))),
            _ => {}
        }
        self.refuse_locked(command)?;
        let mut progress = self.preview.as_mut().and_then(|preview| preview.progress.take());
        let (mut planned, mut level) =
            (command.plan_further(&self.level, (&mut progress, Care::Sketch))?, self.level.clone());
        planned.swap.apply(&mut level);
        let added = Some(planned.added).filter(|added| !added.is_empty());
        let selection = added.map_or(self.focus.selection.clone(), |added| Arc::new(added.into_iter().collect()));
        self.preview = Some(Preview { level, selection, progress });
        self.derive_scene();
        Ok(())
    }

    pub fn cancel_preview(&mut self) {
        if self.preview.take().is_some() || self.dragged_placed.is_some() {
            self.derive_scene();
        }
    }

    fn after_step(&mut self, focus: Option<Focus>) {
        if let Some(focus) = focus {
            let (map, before) = (&self.level.map, std::mem::replace(&mut self.focus, focus));
            let zones = [self.focus.zone, before.zone, map.zones().first().map(|zone| zone.id())];
            self.focus.zone = zones.into_iter().flatten().find(|zone| map.zone(*zone).is_some());
            self.follow_assets();
            self.sync_scene();
            self.settle_selection(true);
            return self.check(CHECKING_TIME);
        }
        self.derive_all();
    }
}
