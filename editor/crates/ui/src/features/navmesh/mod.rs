//! The navmesh in the viewport, and the tint on the ground where the player can get to.
//!
//! Both come from one survey, which runs in the background after each edit. Its [`Navigator`](engine_runtime::Navigator)
//! is kept while either is shown, so that only the tiles that were edited are built again.

mod legend;
mod models;
mod survey;

use std::rc::Rc;
use std::sync::Arc;

use editor_edit::commands::Revision;
use editor_session::Session;
use editor_session::document::Document;
use editor_session::task::{Task, TaskHandle};
use engine_base::progress::Cancelled;
use engine_level::prelude::*;
use engine_level::scene::Placed;

use crate::dock::Layout;
use crate::overlay_painter::OverlayPainter;
use crate::workbench::{Action, Feature, Group, Overlay, Registry, WalkableGround, Workbench};
pub use survey::SharedNavigator;
use survey::{Survey, Wanted};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[NAVMESH]);
    registry.add_feature::<Navmesh>();
    registry.on_update(follow_edits);
}

pub const NAVMESH: Action = Action::new(Group::View, "ToggleNavmesh", "Navmesh", |workbench| {
    workbench.feature_mut::<Navmesh>().is_shown ^= true;
    workbench.ctx.request_repaint();
})
.found_by("show overlay navigation pathfinding")
.on_when(|workbench| workbench.feature::<Navmesh>().is_shown);

/// The state of a map and of its files. What was worked out from one holds for as long as that stays the same.
#[derive(Clone, Copy, PartialEq)]
pub struct LevelState {
    revision: Revision,
    asset_generation: u64,
}

impl LevelState {
    pub fn of(document: &Document) -> Self {
        Self { revision: document.history().revision(), asset_generation: document.level().assets.generation() }
    }
}

#[derive(Default)]
struct Navmesh {
    is_shown: bool,
    /// It is `None` while nothing is wanted.
    kept: Option<Kept>,
}

#[derive(Default)]
struct Kept {
    navigator: SharedNavigator,
    /// What the newest survey was started for.
    asked: Option<(LevelState, Wanted)>,
    pending: Option<Task<Survey>>,
    found: Rc<Survey>,
}

/// The navigator that is being kept, or else a new one.
pub fn navigator(workbench: &Workbench) -> SharedNavigator {
    workbench.feature::<Navmesh>().kept.as_ref().map(|kept| kept.navigator.clone()).unwrap_or_default()
}

/// The model of each tile that is drawn.
pub fn tile_models(workbench: &Workbench) -> &[Placed] {
    workbench.feature::<Navmesh>().kept.as_ref().map_or(&[], |kept| &kept.found.tiles.placed)
}

fn follow_edits(workbench: &mut Workbench) {
    let ground = workbench.settings.reach_overlay;
    let (navmesh, session) = workbench.feature_and_session::<Navmesh>();
    let wanted = Wanted { tiles: navmesh.is_shown, ground };
    if !wanted.tiles && !wanted.ground {
        navmesh.kept = None;
    } else if let Err(error) = navmesh.kept.get_or_insert_default().follow(session, wanted) {
        // Switching them off keeps an old picture from passing for the map as it is now.
        *navmesh = Navmesh::default();
        workbench.settings.reach_overlay = false;
        if !error.is::<Cancelled>() {
            workbench.notices.error(format!("Cannot find where the player can get to: {error:#}"));
        }
    }
}

impl Kept {
    /// Takes in a finished survey, and starts another if the map or what is wanted has changed.
    fn follow(&mut self, session: &Session, wanted: Wanted) -> anyhow::Result<()> {
        if let Some(survey) = Task::take(&mut self.pending) {
            self.found = Rc::new(survey?);
        }
        if self.found.has_more_than(wanted) {
            self.found = Rc::new(self.found.only(wanted));
        }
        let document = session.document();
        let question = Some((LevelState::of(document), wanted));
        if self.pending.is_none() && self.asked != question {
            self.asked = question;
            let navigator = self.navigator.clone();
            let level = document.level().clone();
            let scene = document.scene().clone();
            let before = self.found.tiles.clone();
            let work = move || Ok(Survey::of(&navigator, &level, &scene, wanted, &before)?);
            self.pending = Some(Task::start(session.waker(), work));
        }
        Ok(())
    }
}

impl Feature for Navmesh {
    fn overlay(&mut self, _: &Document, _: &Layout) -> Option<Box<dyn Overlay>> {
        Some(Box::new(self.kept.as_ref()?.found.clone()))
    }

    fn reset(&mut self) {
        self.kept = None;
    }

    fn task(&self) -> Option<(&'static str, &TaskHandle)> {
        Some(("Building the navmesh", self.kept.as_ref()?.pending.as_ref()?.handle()))
    }
}

impl Overlay for Rc<Survey> {
    fn paint(&self, painter: &OverlayPainter) {
        if let Some(polygons) = self.polygon_count {
            legend::paint(painter, polygons);
        }
    }

    fn models(&self) -> &[Placed] {
        &self.tiles.placed
    }

    fn walkable_ground(&self) -> Option<&Arc<WalkableGround>> {
        self.ground.as_ref()
    }
}
