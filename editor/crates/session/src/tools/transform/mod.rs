//! The default tool: it selects by click or box, and moves, turns and scales the selection.

mod attraction;
mod drag;
mod gizmo;
mod lamp_handles;
mod volume_handles;

use editor_edit::wording::counted;
use engine_level::prelude::*;
use engine_level::scene::{Hit, bounds_of};
use glam::{DVec2, DVec3};

use super::icons;
use super::input::{CLICK_SLOP, ToolContext};
use super::output::{Intent, ToolOutput};
use super::picking;
use super::pointer::Pointer;
use super::snapping::nearest_vertex;
use super::tool::{Gesture, Tool};
use crate::document::{Document, SelectionChange};
use drag::{Drag, Grip};
use gizmo::{Gizmo, GizmoFrame, Pivot};
use lamp_handles::{LampDrag, SelectedLamp};
use volume_handles::{SelectedVolume, VolumeDrag};

pub use gizmo::GizmoKind;

/// A box around more objects only counts them, since outlining them afresh for each frame would slow it.
const MOST_OUTLINED: usize = 20_000;
/// A drag starts to count once the pointer has moved this many points.
const DRAG_THRESHOLD: f64 = 2.0;
/// A second click within this many seconds opens a group. A later one reaches what is behind.
const DOUBLE_CLICK_SECONDS: f64 = 0.45;

#[derive(Default)]
enum State {
    #[default]
    Idle,
    /// A click, unless the pointer moves away.
    Pressed {
        at: DVec2,
        hit: Option<Hit>,
    },
    Dragging(Box<Drag>),
    ShapingLamp(Box<LampDrag>),
    SizingVolume(Box<VolumeDrag>),
    Boxing {
        from: DVec2,
    },
    /// The press missed, and nothing happens until the button is released.
    Missed,
}

/// What the pointer was doing in the last frame, for hints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activity {
    #[default]
    Nothing,
    OverHandle,
    OverLampHandle,
    OverVolumeHandle,
    OverObject,
    OverSelected,
    Dragging,
    Sizing,
    Boxing,
}

pub struct TransformTool {
    /// The handles that the selection has. With none, the tool only selects and slides.
    pub handles: Option<GizmoKind>,
    state: State,
    activity: Activity,
    gizmo: Gizmo,
    /// Where the last click was, and when.
    last_click: Option<(DVec2, f64)>,
    /// The pivot of the selection, with the version of the selection that it is for.
    pivot: Option<(u64, Option<Pivot>)>,
}

impl Default for TransformTool {
    fn default() -> Self {
        Self {
            handles: Some(GizmoKind::Move),
            state: State::Idle,
            activity: Activity::Nothing,
            gizmo: Gizmo::default(),
            last_click: None,
            pivot: None,
        }
    }
}

impl Tool for TransformTool {
    fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        let frame = self.gizmo_frame(context);
        if self.gesture() != Gesture::Dragging
            && let Some(at) = pointer.pressed_at
        {
            self.state = self.press(context, frame.as_ref(), pointer, at);
        }
        if let State::Pressed { at, hit } = self.state
            && pointer.position.is_some_and(|now| now.distance(at) > CLICK_SLOP)
        {
            self.state = self.start_slide(context, pointer, at, hit, output).unwrap_or(State::Boxing { from: at });
        }
        self.activity = self.follow_pointer(context, frame.as_ref(), pointer, output);
        if !pointer.is_down {
            self.state = State::Idle;
        }
        if self.gesture() != Gesture::Dragging {
            self.hover(context, frame.as_ref(), pointer, output);
        } else if frame.is_some() && matches!(&self.state, State::Dragging(drag) if drag.is_by_handle()) {
            output.handles = Some(self.gizmo.picture());
        }
        if let Some(lamp) = SelectedLamp::of(context) {
            let active = match &self.state {
                State::ShapingLamp(drag) => Some(drag.handle),
                _ => pointer.hover().and_then(|at| lamp.handle_at(context, at)),
            };
            lamp.show(active, output);
        }
        if let Some(volume) = SelectedVolume::of(context) {
            let active = match &self.state {
                State::SizingVolume(drag) => Some(drag.face),
                _ => pointer.hover().and_then(|at| volume.handle_at(context, at)),
            };
            volume.show(context, active, output);
        }
    }

    fn gesture(&self) -> Gesture {
        match self.state {
            State::Idle => Gesture::None,
            State::Pressed { .. } => Gesture::Pressed,
            State::Dragging(_) | State::ShapingLamp(_) | State::SizingVolume(_) | State::Boxing { .. } => {
                Gesture::Dragging
            }
            State::Missed => Gesture::Cancelled,
        }
    }

    fn cancel(&mut self) {
        self.state = State::Idle;
    }
}

impl TransformTool {
    pub fn activity(&self) -> Activity {
        self.activity
    }

    /// Confines the drag to an axis, or frees it from that axis.
    pub fn constrain(&mut self, axis: usize) {
        if let State::Dragging(drag) = &mut self.state {
            drag.constraint = if drag.constraint == Some(axis) { None } else { Some(axis) };
        }
    }

    /// Where the gizmo stands in this frame, if it shows.
    fn gizmo_frame(&mut self, context: &ToolContext<'_>) -> Option<GizmoFrame> {
        let kind = self.handles?;
        let pivot = match &self.state {
            State::Dragging(drag) => drag.pivot,
            State::Idle
            | State::Pressed { .. }
            | State::ShapingLamp(_)
            | State::SizingVolume(_)
            | State::Boxing { .. }
            | State::Missed => self.pivot(context.document)?,
        };
        // A pivot behind the camera has no place in the picture.
        context.projection.project(pivot.position)?;
        Some(GizmoFrame {
            kind,
            position: pivot.position,
            axes: pivot.axes(kind, context.options),
            projection: context.projection,
            // The rings already lie well clear of the pivot.
            clearance: if kind == GizmoKind::Rotate { 0.0 } else { clearance_for_small(context, pivot.position) },
        })
    }

    /// The pivot of the selection. `None` if that is empty or locked.
    fn pivot(&mut self, document: &Document) -> Option<Pivot> {
        let version = document.selection_version();
        if self.pivot.is_none_or(|(known, _)| known != version) {
            let pivot = Pivot::of(&document.selected_objects(), document.level().project.rotation_order);
            self.pivot = Some((version, pivot));
        }
        if document.is_selection_locked() { None } else { self.pivot?.1 }
    }

    fn press(&mut self, context: &ToolContext<'_>, frame: Option<&GizmoFrame>, pointer: &Pointer, at: DVec2) -> State {
        if let Some(lamp) = SelectedLamp::of(context)
            && let Some(handle) = lamp.handle_at(context, at)
        {
            return State::ShapingLamp(Box::new(LampDrag::new(lamp, handle, at)));
        }
        if let Some(volume) = SelectedVolume::of(context)
            && let Some(face) = volume.handle_at(context, at)
        {
            return State::SizingVolume(Box::new(VolumeDrag::new(volume, face, at)));
        }
        if let Some(frame) = frame
            && self.gizmo.grab(frame, at)
            && let Some(pivot) = self.pivot(context.document)
        {
            let targets = context.document.selected_ids();
            return State::Dragging(Box::new(Drag::new(Grip::Handle(frame.kind), pivot, targets, at, pointer.shift)));
        }
        State::Pressed { at, hit: picking::hit_at(context, at) }
    }

    /// The slide that a press turns into when the pointer moves away, if it was on something to slide.
    fn start_slide(
        &mut self,
        context: &ToolContext<'_>,
        pointer: &Pointer,
        at: DVec2,
        front: Option<Hit>,
        output: &mut ToolOutput,
    ) -> Option<State> {
        let document = context.document;
        let front = front.filter(|hit| hit.object.is_some())?;
        // What was reached by clicking again can be dragged from behind the rest.
        let is_selected =
            |hit: &Hit| picking::unit_of(document, hit).is_some_and(|id| document.selection().contains(&id));
        let selected = picking::hits_at(context, at).into_iter().find(is_selected);
        let held = selected.unwrap_or(front);
        let object =
            document.level().map.object(picking::unit_of(document, &held)?).filter(|object| !object.is_terrain())?;
        let (pivot, targets) = match selected {
            // Just missing a ring or a scale handle must not move the object.
            Some(_) if matches!(self.handles, Some(GizmoKind::Rotate | GizmoKind::Scale)) => {
                return Some(State::Missed);
            }
            Some(_) => (self.pivot(document)?, document.selected_ids()),
            None if self.handles != Some(GizmoKind::Move) || pointer.ctrl || pointer.shift => return None,
            None => {
                output.intents.push(Intent::ChangeSelection(SelectionChange::Only(vec![object.id()])));
                (Pivot::of(&[object], document.level().project.rotation_order)?, vec![object.id()])
            }
        };
        let grip = Grip::on_object(context, object.id(), &held, at)?;
        Some(State::Dragging(Box::new(Drag::new(grip, pivot, targets, at, pointer.shift))))
    }

    /// Carries the gesture on, or ends it if the button is up.
    fn follow_pointer(
        &mut self,
        context: &ToolContext<'_>,
        frame: Option<&GizmoFrame>,
        pointer: &Pointer,
        output: &mut ToolOutput,
    ) -> Activity {
        match &mut self.state {
            State::Dragging(drag) => {
                let at = drag.from;
                follow_drag(drag, &mut self.gizmo, context, frame, pointer, output);
                // The handles must not stand in the way of clicking again.
                if !pointer.is_down && !drag.has_moved() {
                    let change = self.click(context, pointer, at);
                    output.intents.extend(change.map(Intent::ChangeSelection));
                }
                Activity::Dragging
            }
            State::ShapingLamp(drag) => {
                drag.follow(context, pointer, output);
                Activity::Sizing
            }
            State::SizingVolume(drag) => {
                drag.follow(context, pointer, output);
                Activity::Sizing
            }
            &mut State::Boxing { from } => {
                follow_box(from, context, pointer, output);
                Activity::Boxing
            }
            &mut State::Pressed { at, hit } if !pointer.is_down => {
                if let Some(change) = self.click(context, pointer, at) {
                    output.intents.push(Intent::ChangeSelection(change));
                } else if !pointer.ctrl && !pointer.shift {
                    output.intents.push(Intent::ChangeSelection(SelectionChange::Only(Vec::new())));
                    output.intents.extend(hit.map(|ground| Intent::MakeCurrent(ground.zone)));
                }
                Activity::Nothing
            }
            State::Pressed { .. } | State::Idle | State::Missed => Activity::Nothing,
        }
    }

    /// What a click does to the selection. `None` if there is no object to click on.
    fn click(&mut self, context: &ToolContext<'_>, pointer: &Pointer, at: DVec2) -> Option<SelectionChange> {
        let hits = picking::hits_at(context, at);
        let document = context.document;
        let last = self.last_click.replace((at, pointer.now)).filter(|(last, _)| last.distance(at) <= CLICK_SLOP);
        let front = hits.first().and_then(|hit| picking::unit_of(document, hit));
        if pointer.ctrl || pointer.shift {
            return front.map(SelectionChange::Toggle);
        }
        let selection = document.selection();
        let further = match (selection.first(), last) {
            (Some(&only), Some((_, time))) if selection.len() == 1 => {
                let is_double = pointer.now - time <= DOUBLE_CLICK_SECONDS;
                let member = hits.first().filter(|_| is_double).and_then(|hit| picking::member_of(document, hit, only));
                member.or_else(|| picking::next_behind(document, &hits, only))
            }
            _ => None,
        };
        further.or(front).map(|id| SelectionChange::Only(vec![id]))
    }

    /// Lights the handle or the object under the pointer.
    fn hover(
        &mut self,
        context: &ToolContext<'_>,
        frame: Option<&GizmoFrame>,
        pointer: &Pointer,
        output: &mut ToolOutput,
    ) {
        let mut is_on_handle = false;
        if let Some(frame) = frame {
            is_on_handle = self.gizmo.hover(frame, pointer.hover());
            output.handles = Some(self.gizmo.picture());
        }
        let Some(at) = pointer.hover() else { return };
        if SelectedLamp::of(context).is_some_and(|lamp| lamp.handle_at(context, at).is_some()) {
            self.activity = Activity::OverLampHandle;
            return;
        }
        if SelectedVolume::of(context).is_some_and(|volume| volume.handle_at(context, at).is_some()) {
            self.activity = Activity::OverVolumeHandle;
            return;
        }
        if is_on_handle {
            self.activity = Activity::OverHandle;
            return;
        }
        let hit = picking::hit_at(context, at);
        if context.options.snap_to_vertices {
            output.snap_points.extend(hit.and_then(|hit| nearest_vertex(context.document.level(), &hit)));
        }
        let object = hit.and_then(|hit| picking::unit_of(context.document, &hit));
        output.hovered.extend(object);
        self.activity = match object {
            Some(id) if context.document.selection().contains(&id) => Activity::OverSelected,
            Some(_) => Activity::OverObject,
            None => Activity::Nothing,
        };
    }
}

/// For a selection that is small in the picture, how many points around the pivot it takes up. Otherwise 0.
fn clearance_for_small(context: &ToolContext<'_>, pivot: DVec3) -> f64 {
    const SMALL: f64 = 45.0;
    let document = context.document;
    if document.selection().len() != 1 {
        return 0.0;
    }
    let bounds = bounds_of(document.selected_placed().iter().cloned());
    if bounds.is_empty() {
        return icons::RADIUS;
    }
    let edge =
        pivot + context.projection.camera.rotation * DVec3::X * (bounds.radius() + bounds.centre().y - bounds.min.y);
    match [pivot, edge].map(|point| context.projection.project(point)) {
        [Some(centre), Some(edge)] if centre.distance(edge) <= SMALL => centre.distance(edge),
        _ => 0.0,
    }
}

fn follow_drag(
    drag: &mut Drag,
    gizmo: &mut Gizmo,
    context: &ToolContext<'_>,
    frame: Option<&GizmoFrame>,
    pointer: &Pointer,
    output: &mut ToolOutput,
) {
    let mut has_changed = false;
    if let Some(to) = pointer.position
        && (drag.has_moved() || to.distance(drag.from) > DRAG_THRESHOLD)
    {
        let measured = match frame {
            Some(frame) if drag.is_by_handle() => gizmo.drag(frame, to),
            _ => None,
        };
        has_changed = drag.update(context, pointer, to, measured);
    }
    output.read_out = drag.read_out();
    output.axis_guide = drag.guide(context);
    drag.snapped_to.show(output);
    let Some(command) = drag.command() else { return };
    if !pointer.is_down {
        output.intents.push(Intent::Edit(command));
    } else if has_changed {
        output.intents.push(Intent::Preview(command));
    }
}

fn follow_box(from: DVec2, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
    let corners = [from, pointer.position.unwrap_or(from)];
    let caught = picking::in_box(context, corners);
    if pointer.is_down {
        output.read_out = Some(counted(caught.len(), "object"));
        output.marquee = Some(corners);
        if caught.len() <= MOST_OUTLINED {
            output.hovered = caught;
        }
    } else if pointer.ctrl || pointer.shift {
        output.intents.push(Intent::ChangeSelection(SelectionChange::Also(caught)));
    } else {
        output.intents.push(Intent::ChangeSelection(SelectionChange::Only(caught)));
    }
}
