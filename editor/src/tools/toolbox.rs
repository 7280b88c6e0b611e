//! The current tool, and the gesture that the pointer is making with it.

use engine_core::map::ObjectId;
use engine_core::scene::Placed;
use glam::DVec2;
use transform_gizmo::GizmoDrawData;

use super::gizmo::{Amount, Gizmo, Handling, Pivot};
use super::{GizmoKind, Intent, Lens, Pointer, Tool, place};
use crate::document::Document;
use crate::edit::Command;

/// A press that wanders further than this many points is not a click.
const CLICK_SLOP: f64 = 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Gesture {
    #[default]
    None,
    Click {
        at: DVec2,
    },
    /// A preview until the button is released, which commits one command.
    Drag {
        from: DVec2,
        pivot: Pivot,
        amount: Option<Amount>,
    },
    /// Nothing happens until the button is released.
    Abandoned,
}

/// What the viewport should show for the tool.
#[derive(Default)]
pub struct Feedback {
    pub hovered: Option<ObjectId>,
    pub ghost: Option<Placed>,
    pub handles: Option<GizmoDrawData>,
    pub read_out: Option<String>,
}

pub struct Toolbox {
    tool: Tool,
    /// The tool to return to when placing ends.
    before_placing: Tool,
    gesture: Gesture,
    gizmo: Gizmo,
    /// The pivot of the selection, and the version of the document that it is for.
    pivot: Option<(u64, Option<Pivot>)>,
}

impl Default for Toolbox {
    fn default() -> Self {
        let tool = Tool::Gizmo(GizmoKind::Move);
        Self { before_placing: tool.clone(), tool, gesture: Gesture::None, gizmo: Gizmo::default(), pivot: None }
    }
}

impl Toolbox {
    pub fn tool(&self) -> &Tool {
        &self.tool
    }

    pub fn set_tool(&mut self, tool: Tool) {
        if !matches!(tool, Tool::Place(_)) {
            self.before_placing = tool.clone();
        }
        self.tool = tool;
    }

    /// True if it was placing.
    pub fn stop_placing(&mut self) -> bool {
        matches!(std::mem::replace(&mut self.tool, self.before_placing.clone()), Tool::Place(_))
    }

    pub fn is_dragging(&self) -> bool {
        matches!(self.gesture, Gesture::Drag { .. })
    }

    /// Drops the gesture in progress. The caller drops its preview.
    pub fn abandon(&mut self) {
        if self.gesture != Gesture::None {
            self.gesture = Gesture::Abandoned;
        }
    }

    /// Takes one frame of the pointer. `time` is how long animations have played.
    pub fn update(
        &mut self,
        document: &Document,
        (lens, time): (Lens, f64),
        pointer: &Pointer,
        intents: &mut Vec<Intent>,
    ) -> Feedback {
        let handling = self.handling(document, lens, pointer);
        if let Some(at) = pointer.pressed_at.filter(|_| !self.is_dragging()) {
            let grabbed = handling.as_ref().filter(|handling| self.gizmo.grab(handling, at));
            self.gesture =
                grabbed.map_or(Gesture::Click { at }, |it| Gesture::Drag { from: at, pivot: it.pivot, amount: None });
        }
        let mut feedback = Feedback::default();
        let has_wandered = |from: DVec2, slop| pointer.position.is_some_and(|now| now.distance(from) > slop);
        match (&mut self.gesture, &handling) {
            (Gesture::Drag { from, pivot, amount }, Some(handling)) => {
                let to = pointer.position.filter(|_| amount.is_some() || has_wandered(*from, 1.0));
                let now = to.and_then(|to| self.gizmo.drag(handling, to)).or(*amount);
                let has_changed = std::mem::replace(amount, now) != now;
                if let Some(now) = now.filter(|_| has_changed || !pointer.is_down) {
                    let command = drag_command(document, now, pivot);
                    intents.push(if pointer.is_down { Intent::Preview(command) } else { Intent::Edit(command) });
                }
                feedback.read_out = now.map(Amount::read_out);
            }
            (Gesture::Drag { .. }, None) => {
                self.gesture = Gesture::Abandoned;
                intents.push(Intent::CancelPreview);
            }
            (&mut Gesture::Click { at }, _) if has_wandered(at, CLICK_SLOP) => self.gesture = Gesture::Abandoned,
            (&mut Gesture::Click { at }, _) if !pointer.is_down => {
                self.click(document, (lens, time), at, pointer, intents)
            }
            _ => {}
        }
        if !pointer.is_down {
            self.gesture = Gesture::None;
        }
        let hover = pointer.position.filter(|_| pointer.is_over && !self.is_dragging());
        let on_handle = handling.as_ref().is_some_and(|it| self.is_dragging() || self.gizmo.hover(it, hover));
        feedback.handles = handling.map(|_| self.gizmo.picture());
        match (&self.tool, hover.filter(|_| !on_handle).map(|at| lens.ray(at))) {
            (_, None) => {}
            (Tool::Place(model), Some(ray)) => {
                feedback.ghost =
                    document.scene().pick_ground(&ray).map(|ground| place::ghost(document.level(), model, &ground));
            }
            (_, Some(ray)) => feedback.hovered = document.scene().pick(&ray, time).and_then(|hit| hit.object),
        }
        feedback
    }

    /// `None` where no gizmo shows.
    fn handling(&mut self, document: &Document, lens: Lens, pointer: &Pointer) -> Option<Handling> {
        let Tool::Gizmo(kind) = self.tool else { return None };
        let pivot = match (self.gesture, self.pivot) {
            (Gesture::Drag { pivot, .. }, _) => pivot,
            (_, Some((version, pivot))) if version == document.version() => pivot?,
            _ => {
                let pivot = Pivot::of(&document.selected_objects(), document.level().project.rotation_order);
                self.pivot.insert((document.version(), pivot)).1?
            }
        };
        lens.project(pivot.position).map(|_| Handling { kind, pivot, lens, snapping: pointer.ctrl })
    }

    fn click(
        &self,
        document: &Document,
        (lens, time): (Lens, f64),
        at: DVec2,
        pointer: &Pointer,
        intents: &mut Vec<Intent>,
    ) {
        let (scene, ray) = (document.scene(), lens.ray(at));
        if let Tool::Place(model) = &self.tool {
            intents.extend(
                scene.pick_ground(&ray).and_then(|it| place::command(document.level(), model, &it)).map(Intent::Edit),
            );
            return;
        }
        let hit = scene.pick(&ray, time);
        match (hit.and_then(|hit| hit.object), pointer.ctrl || pointer.shift) {
            (Some(object), true) => intents.push(Intent::Toggle(object)),
            (Some(object), false) => intents.push(Intent::Select(vec![object])),
            (None, true) => {}
            (None, false) => {
                intents.push(Intent::Select(Vec::new()));
                intents.extend(hit.map(|ground| Intent::MakeCurrent(ground.zone)));
            }
        }
    }
}

fn drag_command(document: &Document, amount: Amount, pivot: &Pivot) -> Command {
    let level = document.level();
    amount.command(
        &level.map.objects(document.selection().iter().copied()),
        pivot.position,
        level.project.rotation_order,
    )
}
