//! An open map: its level, its history, the selection, and everything derived from them.
//!
//! The level changes only by a step of the history, or by an **external change**, which is somebody else's and which no
//! undo takes back. The scene and the problems then follow it. A **preview** is a copy of the level with the gesture in
//! progress applied, and is shown in its place.
//!
//! Slow operations come in two halves. The first works from a snapshot, on any thread. The second applies its outcome
//! to the document, and is quick.

mod conflicts;
mod delta;
mod derived;
mod diagram;
mod disk_scan;
mod editing;
mod files;
mod held_images;
mod integrity;
mod merge_state;
mod open_group;
mod open_merges;
mod outline;
mod prepared_edit;
mod recovery;
mod saving;
mod search;
mod selection;
mod undoing;
mod visibility;
mod work_place;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use editor_edit::check::{Checker, Problem, Tally};
use editor_edit::commands::prefab_links::Templates;
use editor_edit::commands::{Command, Context, History};
use editor_edit::prefabs::{self, Prefab};
use editor_edit::shape::Shape;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Marks, Placed, Scene, ZoneScene};
use engine_map::{Name, Object, ObjectId, Zone, ZoneId};

use disk_scan::LastScan;
use editing::Preview;
use files::Saved;
use held_images::EditTracker;
use merge_state::{ConflictState, Merges};

pub(crate) use derived::CHECKING_TIME;
pub(crate) use disk_scan::ScanResult;
pub(crate) use files::NEW_MAP_NAME;
pub(crate) use recovery::Recovered;
pub(crate) use saving::{SaveOutcome, SaveProgress};

pub use crate::save::Destination;
pub use conflicts::Choice;
pub use diagram::{Diagram, Extent, Fixture, Link, Sheet};
pub use disk_scan::{ExternalChange, ScanOutcome};
pub use editing::EditWarnings;
pub use files::{ChangeStamp, Home};
pub use integrity::Damage;
pub use merge_state::{ConflictId, MergeSource};
pub use outline::{Outline, OutlineRow};
pub use recovery::{RecoveryError, RecoveryNote, Unfinished};
pub use search::Search;
pub use selection::SelectionChange;
pub use undoing::UndoWarning;
pub use visibility::VisibilityChange;
pub use work_place::WorkHeight;

/// The selected objects. The set is shared, because every step of the history remembers two.
pub type Selection = Arc<BTreeSet<ObjectId>>;

/// The state outside the map that undo and redo restore along with it.
#[derive(Clone, Default)]
pub struct StepContext {
    selection: Selection,
    /// The newest duplicates, each as the original and its copy.
    duplicates: Arc<Vec<(ObjectId, ObjectId)>>,
    current_zone: Option<ZoneId>,
    /// The group whose members are picked one by one.
    open_group: Option<ObjectId>,
    conflicts: Arc<ConflictState>,
}

impl Context for StepContext {
    fn unshared_bytes(&self, before: &Self) -> usize {
        const BYTES_PER_ID: usize = 8;
        let mut ids = before.selection.len();
        if !Arc::ptr_eq(&self.selection, &before.selection) {
            ids += self.selection.len();
        }
        if !Arc::ptr_eq(&self.duplicates, &before.duplicates) {
            ids += self.duplicates.len();
        }
        ids * BYTES_PER_ID
    }
}

pub struct Document {
    level: Level,
    home: Home,
    history: History<StepContext>,
    saved: Saved,
    edit_tracker: EditTracker,
    last_scan: LastScan,
    merges: Merges,
    preview: Option<Preview>,
    context: StepContext,
    last_selection: Selection,
    locked: Marks,
    current_layer: Option<Name>,
    work_height: Option<WorkHeight>,
    /// A number that goes up whenever what is hidden or locked changes, or the current layer does.
    view_version: u64,
    /// The level's prefabs as read, once they have been asked for, and what they were read from.
    prefabs: OnceCell<(Templates, Vec<Prefab>)>,
    /// The scene of the preview where there is one, and otherwise of the level.
    scene: Scene,
    /// The selected objects as that scene draws them.
    selected_placed: Vec<Placed>,
    /// Where a drag would take the selected objects, while they are too many to preview.
    dragged_placed: Option<Vec<Placed>>,
    is_selection_locked: bool,
    checker: Checker,
    /// The shapes in their order, once they have been asked for.
    shapes: OnceCell<Vec<Shape>>,
    /// It catches up with what is shown when it is asked for.
    diagram: RefCell<Diagram>,
    /// The counts of problems by zone, with those of the whole map under `None`.
    tallies: OnceCell<HashMap<Option<ZoneId>, Tally>>,
    /// The generation of the assets that the scene and the problems were found with.
    checked_generation: u64,
    /// How much of the terrain images had been read when the scene last followed them.
    seen_arrivals: u64,
    version: u64,
    selection_version: u64,
    objects_visited: usize,
}

impl Document {
    /// Makes a document of a level. Its assets load in the background: see [`Document::catch_up`].
    pub fn new(level: Level, home: Home) -> Self {
        level.use_summary_cache();
        let current_zone = level.map.zones().first().map(|zone| zone.id());
        let mut document = Self {
            context: StepContext { current_zone, ..StepContext::default() },
            saved: Saved::of(&level),
            edit_tracker: EditTracker::new(&level.map),
            last_scan: LastScan::default(),
            merges: Merges::default(),
            level,
            home,
            history: History::default(),
            preview: None,
            last_selection: Selection::default(),
            locked: Marks::default(),
            current_layer: None,
            work_height: None,
            view_version: 0,
            prefabs: OnceCell::new(),
            scene: Scene::default(),
            selected_placed: Vec::new(),
            dragged_placed: None,
            is_selection_locked: false,
            checker: Checker::default(),
            shapes: OnceCell::new(),
            diagram: RefCell::default(),
            tallies: OnceCell::new(),
            checked_generation: u64::MAX,
            seen_arrivals: 0,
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

    pub fn history(&self) -> &History<StepContext> {
        &self.history
    }

    /// Has the oldest steps of the history forgotten once it holds more than so many bytes.
    pub fn set_undo_budget(&mut self, bytes: usize) {
        self.history.budget = bytes;
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Every prefab, sorted by name.
    pub fn prefabs(&self) -> &[Prefab] {
        &self.read_prefabs().1
    }

    /// The linked prefabs, each of which is read once.
    pub fn templates(&self) -> &Templates {
        &self.read_prefabs().0
    }

    fn read_prefabs(&self) -> &(Templates, Vec<Prefab>) {
        self.prefabs.get_or_init(|| (Templates::of(&self.level), prefabs::all(&self.level)))
    }

    pub fn checker(&self) -> &Checker {
        &self.checker
    }

    /// The problems found so far that are not waived.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.checker.problems().filter(|problem| !problem.is_waived)
    }

    /// Counts the problems of one zone, or with `None` of the whole map.
    pub fn tally(&self, zone: Option<ZoneId>) -> Tally {
        self.tallies.get_or_init(|| self.count_problems()).get(&zone).copied().unwrap_or_default()
    }

    fn count_problems(&self) -> HashMap<Option<ZoneId>, Tally> {
        let mut tallies = HashMap::<_, Tally>::new();
        for problem in self.checker.problems() {
            tallies.entry(None).or_default().add(problem);
            if problem.zone.is_some() {
                tallies.entry(problem.zone).or_default().add(problem);
            }
        }
        tallies
    }

    /// A number that goes up whenever anything that is shown changes.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// A number that goes up whenever the selected objects may be others, or have other values.
    pub fn selection_version(&self) -> u64 {
        self.selection_version
    }

    /// How many objects have been visited to keep the scene and the problems in step, for tests of an edit's cost.
    pub fn objects_visited(&self) -> usize {
        self.objects_visited + self.checker.objects_visited()
    }

    /// The selection as it is shown, which during a preview is what that adds.
    pub fn selection(&self) -> &Selection {
        self.preview.as_ref().map_or(&self.context.selection, |preview| &preview.selection)
    }

    pub fn selected_ids(&self) -> Vec<ObjectId> {
        self.selection().iter().copied().collect()
    }

    /// The selection as it is shown, in file order.
    pub fn selected_objects(&self) -> Vec<Object<'_>> {
        self.shown().map.objects(self.selection().iter().copied())
    }

    /// What to draw for the outline of the selection.
    pub fn selected_placed(&self) -> &[Placed] {
        self.dragged_placed.as_ref().unwrap_or(&self.selected_placed)
    }

    pub fn current_zone(&self) -> Option<&Arc<Zone>> {
        self.shown().map.zone(self.context.current_zone?)
    }

    pub fn zone_scene(&self, zone: ZoneId) -> Option<&ZoneScene> {
        let index = self.shown().map.zone_index(zone)?;
        self.scene.zones().get(index).map(|scene| &**scene)
    }

    pub(crate) fn make_current(&mut self, zone: ZoneId) {
        self.context.current_zone = Some(zone);
        self.version += 1;
    }

    /// The command that carries on from the last duplicate, if there was one.
    pub fn repeat(&self, count: usize) -> Option<Command> {
        if !self.can_repeat() {
            return None;
        }
        Some(Command::Repeat { pairs: self.context.duplicates.to_vec(), count })
    }

    /// Whether the last copies are still the selection. Repeating at any other time would act out of sight.
    pub fn can_repeat(&self) -> bool {
        let StepContext { duplicates, selection, .. } = &self.context;
        duplicates.len() == selection.len() && duplicates.first().is_some_and(|(_, copy)| selection.contains(copy))
    }
}
