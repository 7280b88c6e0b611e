//! The actions that choose, hide, arrange and duplicate objects.

use editor_edit::commands::{About, Command, Edge, Motion, Revision, middle_of};
use editor_edit::wording::counted;
use editor_session::document::{Choose, Veil};
use editor_session::tools::Tool;
use eframe::egui;
use engine_map::Object;
use glam::{DQuat, DVec2, DVec3};

use crate::actions::{Action, Press};
use crate::notices::Tone;
use crate::popups::{Picker, Popup, Question};
use crate::{Editor, Request};

/// The last nudge or turn by key, so that holding the key makes one step of the history.
#[derive(Clone, Copy)]
pub struct Nudging {
    action: Action,
    revision: Revision,
    presses: f64,
}

impl Action {
    /// What it does to the selection, where that depends on nothing else.
    fn motion(self) -> Option<Motion> {
        use Action::*;
        let aligns = [
            AlignMinX,
            AlignMiddleX,
            AlignMaxX,
            AlignMinY,
            AlignMiddleY,
            AlignMaxY,
            AlignMinZ,
            AlignMiddleZ,
            AlignMaxZ,
        ];
        let place_in = |all: &[Self]| all.iter().position(|action| *action == self);
        match self {
            DropToGround => Some(Motion::DropToGround),
            AlignToSlope => Some(Motion::AlignToSlope),
            DistributeLine | DistributeX | DistributeY | DistributeZ => {
                Some(Motion::Distribute { axis: place_in(&[DistributeX, DistributeY, DistributeZ]) })
            }
            _ => place_in(&aligns)
                .map(|it| Motion::Align { axis: it / 3, to: [Edge::Min, Edge::Middle, Edge::Max][it % 3] }),
        }
    }

    pub(super) fn fewest_objects(self) -> usize {
        match self.motion() {
            Some(Motion::Distribute { .. }) => 3,
            Some(Motion::Align { .. }) => 2,
            _ => 1,
        }
    }
}

impl Editor {
    pub(super) fn act_on_objects(&mut self, ctx: &egui::Context, press: Press) {
        use Action::*;
        let (action, document) = (press.action, &self.document);
        let marks = || document.selected_marks(matches!(action, HideType | IsolateType | LockType | SelectType));
        let request: Option<Request> = match action {
            SelectAll => Some(Choose::All.into()),
            SelectZone => Some(Choose::AllInZone.into()),
            SelectType => Some(Choose::OfTypes(marks().types).into()),
            Reselect => Some(Choose::Last.into()),
            Invert => Some(Choose::Inverse.into()),
            Hide | HideType => Some(Veil::Hide(marks()).into()),
            Isolate | IsolateType => {
                let ends = self.is_on(action) == Some(true) || document.selection().is_empty();
                Some(Veil::Isolate((!ends).then(marks)).into())
            }
            ShowAll => Some(Veil::ShowAll.into()),
            Lock | LockType => Some(Veil::Lock(marks()).into()),
            UnlockAll => Some(Veil::UnlockAll.into()),
            Duplicate => return self.duplicate(),
            Repeat => document.repeat(1).map(Into::into),
            RepeatMany => Some(Request::Ask(Question::RepeatCount)),
            SavePrefab => Some(Request::Ask(Question::PrefabName)),
            Replace => return self.popup = Some(Popup::Picker(Picker::of_replacements(document))),
            Delete => Some(self.removal().into()),
            ListFirst | ListEarlier | ListLater | ListLast => self.reordering(action).map(Into::into),
            TurnLeft | TurnRight => return self.nudge(press),
            _ if action.is_nudge() => return self.nudge(press),
            _ => action.motion().map(|motion| Command::Arrange(document.selected_ids(), motion).into()),
        };
        request.into_iter().for_each(|request| self.apply(ctx, request));
    }

    /// A terrain that is selected along with other objects stays. Alone, it gets the refusal.
    pub(super) fn removal(&self) -> Command {
        let objects = self.document.selected_objects();
        let has_others = objects.iter().any(|object| !object.is_terrain());
        Command::Remove(objects.iter().filter(|object| !(has_others && object.is_terrain())).map(Object::id).collect())
    }

    fn duplicate(&mut self) {
        self.edit_then(Command::Duplicate(self.document.selected_ids(), Motion::by(DVec3::ZERO)), |editor| {
            editor.toolbox.stop_placing();
            // The copies cover their originals, so nothing else would show that they exist.
            let count = counted(editor.document.selection().len(), "object");
            editor.notices.add(Tone::Info, format!("Duplicated {count} in place: drag or nudge to move the copy"));
        });
    }

    /// For the part of the selection that is in the current zone.
    fn reordering(&self, action: Action) -> Option<Command> {
        let (zone, mut objects) = (self.document.current_zone()?, self.document.selected_objects());
        objects.retain(|object| object.zone().id() == zone.id() && !object.is_terrain());
        let (first, last) = (objects.first()?.index(), objects.last()?.index());
        let after = match action {
            Action::ListFirst => zone.terrain_object(),
            Action::ListEarlier => zone.object(first.checked_sub(2)?),
            Action::ListLater => zone.object(last + 1),
            _ => zone.objects().filter(|object| !self.document.selection().contains(&object.id())).last(),
        };
        Some(Command::Reorder { targets: objects.iter().map(Object::id).collect(), after: after?.id() })
    }

    fn nudge(&mut self, Press { action, is_repeat, modifiers }: Press) {
        let options = &self.settings.tools;
        let turn = options.angle_step.to_radians() * if action == Action::TurnLeft { -1.0 } else { 1.0 };
        if !action.is_nudge() && matches!(self.toolbox.tool(), Tool::Place(_)) {
            return self.toolbox.turn_ghost(turn);
        }
        let revision = self.document.history().revision();
        let held = self.nudging.filter(|last| is_repeat && last.action == action && last.revision == revision);
        if held.is_some() {
            self.document.undo();
        }
        let size = if modifiers.shift { 10.0 } else { 1.0 } * if modifiers.alt { 0.1 } else { 1.0 };
        let presses = held.map_or(0.0, |held| held.presses) + size;
        let along = |way: DVec3| Motion::Nudge(way * options.nudge() * presses);
        let (level, first) = (self.document.level(), self.document.selected_objects().first().map(Object::transform));
        let axes = first
            .filter(|_| options.local_axes)
            .map_or(DQuat::IDENTITY, |it| level.project.rotation_order.rotation(it.rotate));
        let on_screen = |way| along(self.viewport.lens().nearest_axis(way, axes));
        let motion = match action {
            Action::NudgeLeft => on_screen(DVec2::NEG_X),
            Action::NudgeRight => on_screen(DVec2::X),
            Action::NudgeAway => on_screen(DVec2::Y),
            Action::NudgeNearer => on_screen(DVec2::NEG_Y),
            Action::NudgeUp => along(DVec3::Y),
            Action::NudgeDown => along(DVec3::NEG_Y),
            _ => {
                let objects = self.document.selected_objects();
                let is_each = options.own_origins || objects.len() == 1;
                let about =
                    if is_each { About::EachWithWorldAxes } else { About::Point(middle_of(&objects), DQuat::IDENTITY) };
                Motion::Turn { axis: DVec3::Y, radians: turn * presses, about }
            }
        };
        let command = Command::Arrange(self.document.selected_ids(), motion);
        // Taking back a long step to make it longer would hold the window up.
        let can_go_on = command.is_slight();
        self.nudging = None;
        self.edit_then(command, move |editor| {
            editor.nudging =
                can_go_on.then_some(Nudging { action, revision: editor.document.history().revision(), presses });
        });
    }
}
