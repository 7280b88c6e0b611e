//! Moving and turning the selection by keys. Holding a key makes one step of the history.

use editor_edit::commands::{About, Command, Motion, Revision, middle_of};
use editor_session::tools::Gesture;
use editor_session::tools::place::PlaceTool;
use eframe::egui::Key;
use glam::{DQuat, DVec2, DVec3};

use crate::workbench::keys::{ctrl, plain};
use crate::workbench::{Action, Feature, Group, Press, Registry, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[TURN_LEFT, TURN_RIGHT]);
    registry.add_actions(NUDGES);
    registry.add_feature::<HeldKey>();
}

pub const TURN_LEFT: Action =
    turn_action("TurnLeft", "Turn left by a step", |workbench, press| turn(workbench, press, -1.0))
        .found_by("rotate yaw")
        .keys(&[plain(Key::Comma)]);

pub const TURN_RIGHT: Action =
    turn_action("TurnRight", "Turn right by a step", |workbench, press| turn(workbench, press, 1.0))
        .found_by("rotate yaw")
        .keys(&[plain(Key::Period)]);

pub const NUDGES: &[Action] = &[
    nudge_action("NudgeLeft", "Nudge left", |workbench, press| nudge_on_screen(workbench, press, DVec2::NEG_X))
        .keys(&[plain(Key::ArrowLeft)]),
    nudge_action("NudgeRight", "Nudge right", |workbench, press| nudge_on_screen(workbench, press, DVec2::X))
        .keys(&[plain(Key::ArrowRight)]),
    nudge_action("NudgeAway", "Nudge away", |workbench, press| nudge_on_screen(workbench, press, DVec2::Y))
        .keys(&[plain(Key::ArrowUp)]),
    nudge_action("NudgeNearer", "Nudge nearer", |workbench, press| nudge_on_screen(workbench, press, DVec2::NEG_Y))
        .keys(&[plain(Key::ArrowDown)]),
    nudge_action("NudgeUp", "Nudge up", |workbench, press| nudge(workbench, press, DVec3::Y))
        .keys(&[ctrl(Key::ArrowUp)]),
    nudge_action("NudgeDown", "Nudge down", |workbench, press| nudge(workbench, press, DVec3::NEG_Y))
        .keys(&[ctrl(Key::ArrowDown)]),
];

const fn turn_action(name: &'static str, label: &'static str, run: fn(&mut Workbench, Press)) -> Action {
    Action::with_press(Group::Arrange, name, label, run)
        .enabled_when(|workbench| workbench.has_selection() || workbench.toolbox.active::<PlaceTool>().is_some())
        .keeps_gesture_when(|gesture| gesture == Gesture::Carrying)
        .repeating()
}

const fn nudge_action(name: &'static str, label: &'static str, run: fn(&mut Workbench, Press)) -> Action {
    Action::with_press(Group::Arrange, name, label, run)
        .enabled_when(Workbench::has_selection)
        .with_shift_and_alt()
        .repeating()
}

/// The last nudge or turn, which holding its key makes longer.
#[derive(Default)]
struct HeldKey(Option<LastPress>);

struct LastPress {
    action: Action,
    /// The state of the history that it left.
    revision: Revision,
    /// How many steps it has come to.
    steps: f64,
}

impl Feature for HeldKey {
    fn reset(&mut self) {
        self.0 = None;
    }
}

/// Turns the ghost that is being placed, or else the selection. `sign` is 1 for the right and -1 for the left.
fn turn(workbench: &mut Workbench, press: Press, sign: f64) {
    let step = workbench.settings.tools.angle_step.to_radians() * sign;
    if let Some(tool) = workbench.toolbox.active_mut::<PlaceTool>() {
        return tool.turn_ghost(step);
    }
    let steps = take_over_held_key(workbench, press);
    let objects = workbench.document().selected_objects();
    let about = if workbench.settings.tools.own_origins || objects.len() == 1 {
        About::EachWithWorldAxes
    } else {
        About::Point(middle_of(&objects), DQuat::IDENTITY)
    };
    move_selection(workbench, press, steps, Motion::Turn { axis: DVec3::Y, radians: step * steps, about });
}

/// Nudges along the axis that is nearest to a direction of the picture, given as right and up.
fn nudge_on_screen(workbench: &mut Workbench, press: Press, direction: DVec2) {
    let document = workbench.document();
    let axes = match document.selected_objects().first() {
        Some(first) if workbench.settings.tools.local_axes => {
            document.level().project.rotation_order.rotation(first.transform().rotate)
        }
        _ => DQuat::IDENTITY,
    };
    nudge(workbench, press, workbench.camera.projection().nearest_axis(direction, axes));
}

fn nudge(workbench: &mut Workbench, press: Press, direction: DVec3) {
    let steps = take_over_held_key(workbench, press);
    move_selection(workbench, press, steps, Motion::Nudge(direction * workbench.settings.tools.nudge() * steps));
}

/// How many steps to move by. While a key is held, this undoes what it has done so far, and counts that in.
fn take_over_held_key(workbench: &mut Workbench, press: Press) -> f64 {
    let mut steps = if press.modifiers.shift { 10.0 } else { 1.0 };
    if press.modifiers.alt {
        steps *= 0.1;
    }
    if let Some(last) = workbench.feature_mut::<HeldKey>().0.take()
        && press.is_repeat
        && last.action == press.action
        && last.revision == workbench.document().history().revision()
    {
        workbench.session.undo();
        workbench.finish_job();
        steps += last.steps;
    }
    steps
}

fn move_selection(workbench: &mut Workbench, press: Press, steps: f64, motion: Motion) {
    let command = Command::Arrange(workbench.document().selected_ids(), motion);
    // Taking back a long step to make it longer would hold the window up.
    let can_be_extended = command.is_slight();
    workbench.edit_then(command, move |workbench| {
        if can_be_extended {
            let revision = workbench.document().history().revision();
            workbench.feature_mut::<HeldKey>().0 = Some(LastPress { action: press.action, revision, steps });
        }
    });
}
