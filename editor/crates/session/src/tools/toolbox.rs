//! The current tool, and the gesture that the pointer is making with it.

use editor_edit::commands::{Command, Landing};
use engine_level::scene::{Hit, Placed};
use engine_map::{ObjectId, ZoneId};
use glam::{DVec2, DVec3};
use transform_gizmo::GizmoDrawData;

use super::brushwork::{Brushwork, show_brush};
use super::drag::{Drag, Grip};
use super::gizmo::{Gizmo, Handling, Pivot};
use super::pen::Pen;
use super::place::Hand;
use super::{GizmoKind, Intent, LandTool, Pointer, Situation, Stamp, Tool, landing_at, require_ground, select};
use crate::document::Choose;

/// A press that wanders further than this many points is not a click.
const CLICK_SLOP: f64 = 5.0;
/// A box around more only counts them, since outlining them afresh for each frame would slow it.
const MOST_OUTLINED: usize = 20_000;

#[derive(Clone, Debug, Default, PartialEq)]
enum Gesture {
    #[default]
    None,
    /// A click, unless it wanders.
    Press {
        at: DVec2,
        hit: Option<Hit>,
    },
    Drag(Box<Drag>),
    Box {
        from: DVec2,
    },
    /// The press has fixed where the thing goes, and moving sideways turns it.
    Aim {
        from: DVec2,
        spot: (ZoneId, Landing),
        yaw: f64,
    },
    /// Something is being dragged out of the palette.
    Carry,
    /// Nothing happens until the button is released.
    Abandoned,
}

/// What the pointer is at, for the status bar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Doing {
    #[default]
    Nothing,
    OverHandle,
    OverObject,
    OverSelected,
    Dragging,
    Boxing,
    Aiming,
    Carrying,
    Brushing,
    DrawingPath,
}

/// A line to draw over the ground.
pub struct GroundLine {
    pub points: Vec<DVec3>,
    pub is_main: bool,
}

/// What the viewport should show for the tool.
#[derive(Default)]
pub struct Feedback {
    pub hovered: Vec<ObjectId>,
    pub ghost: Option<Placed>,
    pub handles: Option<GizmoDrawData>,
    pub read_out: Option<String>,
    pub marquee: Option<[DVec2; 2]>,
    /// The axis that a drag is confined to, a point on its line, and its direction.
    pub guide: Option<(usize, DVec3, DVec3)>,
    pub ground_lines: Vec<GroundLine>,
    /// The tool goes on working while nothing moves.
    pub is_restless: bool,
    /// Why it cannot work.
    pub complaint: Option<String>,
}

pub struct Toolbox {
    tool: Tool,
    /// The tool to return to when placing or shaping the land ends.
    before_placing: Tool,
    gesture: Gesture,
    doing: Doing,
    gizmo: Gizmo,
    hand: Hand,
    brushwork: Option<Brushwork>,
    pen: Pen,
    last_click: Option<DVec2>,
    last_pointer: Pointer,
    /// The pivot of the selection, and the version of that.
    pivot: Option<(u64, Option<Pivot>)>,
}

impl Default for Toolbox {
    fn default() -> Self {
        let (tool, (gesture, doing, gizmo, hand, last_click, pivot)) =
            (Tool::Gizmo(GizmoKind::Move), Default::default());
        Self {
            before_placing: tool.clone(),
            tool,
            gesture,
            doing,
            gizmo,
            hand,
            last_click,
            pivot,
            brushwork: None,
            last_pointer: Pointer::default(),
            pen: Pen::default(),
        }
    }
}

impl Toolbox {
    pub fn tool(&self) -> &Tool {
        &self.tool
    }

    pub fn doing(&self) -> Doing {
        self.doing
    }

    pub fn set_tool(&mut self, tool: Tool) {
        if !matches!(tool, Tool::Place(_) | Tool::Land(_)) {
            self.before_placing = tool.clone();
        }
        self.tool = tool;
    }

    /// Places one where the button, which is down, is released.
    pub fn carry(&mut self, stamp: Stamp) {
        (self.tool, self.gesture) = (Tool::Place(stamp), Gesture::Carry);
    }

    /// True if it was placing, or shaping the land.
    pub fn stop_placing(&mut self) -> bool {
        matches!(std::mem::replace(&mut self.tool, self.before_placing.clone()), Tool::Place(_) | Tool::Land(_))
    }

    pub fn turn_ghost(&mut self, radians: f64) {
        self.hand.yaw += radians;
    }

    pub fn is_dragging(&self) -> bool {
        self.brushwork.is_some() || !matches!(self.gesture, Gesture::None | Gesture::Press { .. } | Gesture::Abandoned)
    }

    /// Also after a drag was dropped, until its button is released.
    pub fn is_held(&self) -> bool {
        self.is_dragging() || self.pen.is_drawing() || self.gesture == Gesture::Abandoned
    }

    pub fn is_drawing_path(&self) -> bool {
        self.pen.is_drawing()
    }

    pub fn finish_path(&mut self) {
        self.pen.should_finish = true;
    }

    /// What finishing the path now would do.
    pub fn path_so_far(&self) -> Option<&Command> {
        self.pen.so_far()
    }

    pub fn take_back_corner(&mut self) {
        self.pen.take_back_corner();
    }

    pub fn is_carrying(&self) -> bool {
        self.gesture == Gesture::Carry
    }

    /// Confines the drag to an axis, or frees it from that axis.
    pub fn constrain(&mut self, axis: usize) {
        if let Gesture::Drag(drag) = &mut self.gesture {
            drag.constraint = (drag.constraint != Some(axis)).then_some(axis);
        }
    }

    /// Drops the gesture in progress. The caller drops its preview.
    pub fn abandon(&mut self) {
        if self.is_carrying() {
            self.stop_placing();
        }
        self.pen = Pen::default();
        if self.brushwork.take().is_some() || self.gesture != Gesture::None {
            self.gesture = Gesture::Abandoned;
        }
    }

    /// Ends the gesture in progress as releasing the button would, or the path at its last corner.
    pub fn finish(&mut self, situation: &Situation<'_>) -> Vec<Intent> {
        let mut intents = Vec::new();
        if self.is_dragging() || self.pen.so_far().is_some() {
            self.pen.should_finish = self.pen.is_drawing();
            let released = Pointer { is_down: false, is_over: false, pressed_at: None, ..self.last_pointer };
            self.update(situation, &released, &mut intents);
        }
        intents
    }

    /// Takes one frame of the pointer.
    pub fn update(&mut self, situation: &Situation<'_>, pointer: &Pointer, intents: &mut Vec<Intent>) -> Feedback {
        self.last_pointer = *pointer;
        if let Tool::Land(tool) = self.tool {
            return self.work_the_land(tool, situation, pointer, intents);
        }
        let handling = self.handling(situation);
        if let Some(at) = pointer.pressed_at.filter(|_| !self.is_dragging()) {
            self.gesture = self.begin(situation, handling.as_ref(), pointer, at);
        }
        if let Gesture::Press { at, hit } = self.gesture
            && pointer.position.is_some_and(|now| now.distance(at) > CLICK_SLOP)
        {
            self.gesture = self.wander(situation, pointer, at, hit, intents).unwrap_or(Gesture::Box { from: at });
        }
        let mut feedback = Feedback::default();
        self.doing = self.carry_on(situation, handling.as_ref(), pointer, &mut feedback, intents);
        if !pointer.is_down {
            self.gesture = Gesture::None;
        }
        let hover = pointer.position.filter(|_| pointer.is_over && (!self.is_dragging() || self.is_carrying()));
        let is_held = matches!(&self.gesture, Gesture::Drag(drag) if matches!(drag.grip, Grip::Handle(_)));
        let handling = handling.filter(|_| is_held || !self.is_dragging());
        let on_handle = handling.as_ref().is_some_and(|it| !is_held && self.gizmo.hover(it, hover));
        feedback.handles = handling.map(|_| self.gizmo.picture());
        match (&self.tool, hover) {
            (_, None) => {}
            _ if on_handle => self.doing = Doing::OverHandle,
            (Tool::Place(_), Some(at)) => {
                feedback.ghost = self.ghost(situation, landing_at(situation, at, pointer.ctrl))
            }
            (_, Some(at)) => {
                feedback.hovered.extend(select::hit_at(situation, at).and_then(|hit| hit.object));
                self.doing = match feedback.hovered.first() {
                    Some(id) if situation.document.selection().contains(id) => Doing::OverSelected,
                    Some(_) => Doing::OverObject,
                    None => Doing::Nothing,
                };
            }
        }
        feedback
    }

    fn work_the_land(
        &mut self,
        tool: LandTool,
        situation: &Situation<'_>,
        pointer: &Pointer,
        intents: &mut Vec<Intent>,
    ) -> Feedback {
        let mut feedback = Feedback::default();
        if !pointer.is_down {
            self.gesture = Gesture::None;
        }
        let Some(brush) = situation.options.land.brush(tool) else {
            self.pen.update(situation, pointer, &mut feedback, intents);
            self.doing = if self.pen.is_drawing() { Doing::DrawingPath } else { Doing::Nothing };
            return feedback;
        };
        if let Some(at) = pointer.pressed_at.filter(|_| self.brushwork.is_none()) {
            self.brushwork = Brushwork::begin(tool, situation, pointer, at);
        }
        self.brushwork.take_if(|work| !work.update(situation, pointer, &mut feedback, intents));
        let hover = pointer.position.filter(|_| pointer.is_over && self.brushwork.is_none());
        if let Some(hit) = hover.and_then(|at| situation.document.scene().pick_ground(&situation.lens.ray(at))) {
            show_brush(situation, &hit, brush, &mut feedback);
        }
        self.doing = if self.brushwork.is_some() { Doing::Brushing } else { Doing::Nothing };
        feedback
    }

    /// `None` where no gizmo shows.
    fn handling(&mut self, situation: &Situation<'_>) -> Option<Handling> {
        let (Tool::Gizmo(kind), lens) = (self.tool.clone(), situation.lens) else { return None };
        let pivot = if let Gesture::Drag(drag) = &self.gesture { drag.pivot } else { self.pivot(situation)? };
        lens.project(pivot.position).map(|_| Handling {
            kind,
            position: pivot.position,
            axes: pivot.axes(kind, situation.options),
            lens,
        })
    }

    fn pivot(&mut self, Situation { document, .. }: &Situation<'_>) -> Option<Pivot> {
        self.pivot.take_if(|(version, _)| *version != document.selection_version());
        let find = || Pivot::of(&document.selected_objects(), document.level().project.rotation_order);
        self.pivot
            .get_or_insert_with(|| (document.selection_version(), find()))
            .1
            .filter(|_| !document.is_selection_locked())
    }

    fn begin(
        &mut self,
        situation: &Situation<'_>,
        handling: Option<&Handling>,
        pointer: &Pointer,
        at: DVec2,
    ) -> Gesture {
        if let Tool::Place(_) = self.tool {
            let spot = landing_at(situation, at, pointer.ctrl);
            return spot.map_or(Gesture::Abandoned, |spot| Gesture::Aim { from: at, spot, yaw: self.hand.yaw });
        }
        match handling.filter(|handling| self.gizmo.grab(handling, at)).zip(self.pivot(situation)) {
            Some((handling, pivot)) => {
                let targets = situation.document.selected_ids();
                Gesture::Drag(Box::new(Drag::new(Grip::Handle(handling.kind), pivot, targets, at, pointer.shift)))
            }
            None => Gesture::Press { at, hit: select::hit_at(situation, at) },
        }
    }

    /// The slide that a press turns into, if it was on something to slide.
    fn wander(
        &mut self,
        situation: &Situation<'_>,
        pointer: &Pointer,
        at: DVec2,
        front: Option<Hit>,
        intents: &mut Vec<Intent>,
    ) -> Option<Gesture> {
        let (document, front) = (situation.document, front.filter(|hit| hit.object.is_some())?);
        // What was reached by clicking again can be dragged from behind the rest.
        let selected = select::hits_at(situation, at)
            .into_iter()
            .find(|hit| hit.object.is_some_and(|id| document.selection().contains(&id)));
        let (held, level) = (selected.unwrap_or(front), document.level());
        let object = level.map.object(held.object?).filter(|object| !object.is_terrain())?;
        let (pivot, targets) = match selected {
            // Just missing a ring or a scale handle must not move the object.
            Some(_) if matches!(self.tool, Tool::Gizmo(GizmoKind::Rotate | GizmoKind::Scale)) => {
                return Some(Gesture::Abandoned);
            }
            Some(_) => (self.pivot(situation)?, document.selected_ids()),
            None if self.tool != Tool::Gizmo(GizmoKind::Move) || pointer.ctrl || pointer.shift => return None,
            None => {
                intents.push(Intent::Choose(Choose::Only(vec![object.id()])));
                (Pivot::of(&[object], level.project.rotation_order)?, vec![object.id()])
            }
        };
        let grip = Grip::on_object(situation, object.id(), held.point, at)?;
        Some(Gesture::Drag(Box::new(Drag::new(grip, pivot, targets, at, pointer.shift))))
    }

    fn carry_on(
        &mut self,
        situation: &Situation<'_>,
        handling: Option<&Handling>,
        pointer: &Pointer,
        feedback: &mut Feedback,
        intents: &mut Vec<Intent>,
    ) -> Doing {
        let (to, is_released) = (pointer.position, !pointer.is_down);
        match &mut self.gesture {
            Gesture::Drag(drag) => {
                let to = to.filter(|to| drag.has_moved() || to.distance(drag.from) > 2.0);
                let handling = handling.filter(|_| matches!(drag.grip, Grip::Handle(_)));
                let measured = handling.zip(to).and_then(|(handling, to)| self.gizmo.drag(handling, to));
                let has_changed = to.is_some_and(|to| drag.update(situation, pointer, to, measured));
                (feedback.read_out, feedback.guide) = (drag.read_out(), drag.guide(situation));
                match (drag.command(), drag.from) {
                    (Some(command), _) if is_released => intents.push(Intent::Edit(command)),
                    (Some(command), _) if has_changed => intents.push(Intent::Preview(command)),
                    // The handles must not stand in the way of clicking again.
                    (None, at) if is_released => intents.extend(self.click(situation, pointer, at).map(Intent::Choose)),
                    _ => {}
                }
                return Doing::Dragging;
            }
            &mut Gesture::Box { from } => {
                let corners = [from, to.unwrap_or(from)];
                let caught = select::in_box(situation, corners);
                if is_released {
                    let choose = if pointer.ctrl || pointer.shift { Choose::Also } else { Choose::Only };
                    intents.push(Intent::Choose(choose(caught)));
                } else {
                    feedback.read_out = Some(editor_edit::wording::counted(caught.len(), "object"));
                    feedback.marquee = Some(corners);
                    feedback.hovered = if caught.len() <= MOST_OUTLINED { caught } else { Vec::new() };
                }
                return Doing::Boxing;
            }
            &mut Gesture::Aim { from, spot, yaw } => {
                if let Some(by) = to.map(|to| from.x - to.x).filter(|by| by.abs() > CLICK_SLOP || self.hand.yaw != yaw)
                {
                    self.hand.yaw = situation.options.snapping(pointer.ctrl).angle.angle(yaw + by.to_radians());
                    feedback.read_out = Some(format!("{:.0}°", self.hand.yaw.to_degrees().rem_euclid(360.0)));
                }
                match is_released {
                    true => intents.extend(self.place(situation, spot, feedback)),
                    false => feedback.ghost = self.ghost(situation, Some(spot)),
                }
                return Doing::Aiming;
            }
            Gesture::Carry if is_released => {
                let spot = to.filter(|_| pointer.is_over).and_then(|at| landing_at(situation, at, pointer.ctrl));
                intents.extend(spot.and_then(|spot| self.place(situation, spot, feedback)));
                self.stop_placing();
            }
            Gesture::Carry => return Doing::Carrying,
            &mut Gesture::Press { at, hit } if is_released => match self.click(situation, pointer, at) {
                Some(choose) => intents.push(Intent::Choose(choose)),
                None if pointer.ctrl || pointer.shift => {}
                None => {
                    intents.push(Intent::Choose(Choose::Only(Vec::new())));
                    intents.extend(hit.map(|ground| Intent::MakeCurrent(ground.zone)));
                }
            },
            _ => {}
        }
        Doing::Nothing
    }

    /// `None` if there is no object to click on.
    fn click(&mut self, situation: &Situation<'_>, pointer: &Pointer, at: DVec2) -> Option<Choose> {
        let (hits, selection) = (select::hits_at(situation, at), situation.document.selection());
        let is_again = self.last_click.replace(at).is_some_and(|last| last.distance(at) <= CLICK_SLOP);
        let front = hits.first().and_then(|hit| hit.object);
        if pointer.ctrl || pointer.shift {
            return front.map(Choose::Toggle);
        }
        let behind = selection
            .first()
            .filter(|_| is_again && selection.len() == 1)
            .and_then(|id| select::next_behind(&hits, *id));
        behind.or(front).map(|id| Choose::Only(vec![id]))
    }

    fn ghost(&self, situation: &Situation<'_>, spot: Option<(ZoneId, Landing)>) -> Option<Placed> {
        let (Tool::Place(stamp), (zone, landing)) = (&self.tool, spot?) else { return None };
        stamp.ghost(situation.document.level(), situation.options, (zone, self.hand.hold(landing, situation.options)))
    }

    fn place(
        &mut self,
        situation: &Situation<'_>,
        (zone, landing): (ZoneId, Landing),
        feedback: &mut Feedback,
    ) -> Option<Intent> {
        let (Tool::Place(stamp), landing) = (&self.tool, self.hand.hold(landing, situation.options)) else {
            return None;
        };
        if let Err(unknown) = require_ground(situation.document.level(), (zone, landing)) {
            feedback.complaint = Some(format!("Nothing was placed: {unknown}"));
            return None;
        }
        self.hand.draw_again();
        stamp.command(situation.document.level(), situation.options, (zone, landing)).map(Intent::Edit)
    }
}
