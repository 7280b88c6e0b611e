//! Play-testing: in a tab of the editor, alone or with guests, or in another program.

mod debug;
mod external;
mod hosting;
mod output;
mod tab;
mod trail;

use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::Key;
use engine_runtime::prelude::*;
use engine_runtime::{Behaviours, Itinerary, Play, Start, player_start};
use glam::Vec3Swizzles;

use crate::dock::Tab;
use crate::workspace::keys::{alt, ctrl, plain, shift};
use crate::workspace::{Action, Feature, Group, Question, Registry, Workspace};
use debug::Debugger;
use output::Output;
use tab::PlayTab;

pub use hosting::{
    HostedGame, ask_before_another_map, ask_before_quitting, end as end_hosting, keep_going, show_in_status_bar,
};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[
        PLAY,
        PLAY_FROM_CURSOR,
        PLAY_BESIDE,
        PLAY_IN_WINDOW,
        PLAY_GAME,
        STOP,
        PAUSE,
        STEP,
        SHOW_DEBUG,
        GO_TO_PLAYER,
        CLEAR_TRAIL,
    ]);
    registry.add_feature_with(|startup| PlayTab::new(startup.render_state));
    registry.add_feature::<Output>();
    registry.add_feature::<Debugger>();
    hosting::register(registry);
    registry.on_update(debug::follow_play);
    registry.on_update(|workspace| {
        if let Some(failure) = workspace.feature_mut::<Output>().catch_up() {
            workspace.notices.error(failure);
        }
    });
}

pub const PLAY: Action =
    Action::new(Group::Play, "Play", "Play the zone", |workspace| play_in_tab(workspace, StartAt::Zone, false))
        .keys(&[plain(Key::F5)])
        .enabled_when(has_zone)
        .global();

const PLAY_FROM_CURSOR: Action = Action::new(Group::Play, "PlayFromCursor", "Play from the cursor", |workspace| {
    play_in_tab(workspace, StartAt::Cursor, false);
})
.keys(&[plain(Key::F6)])
.enabled_when(has_zone);

const PLAY_BESIDE: Action = Action::new(Group::Play, "PlayBeside", "Play beside the viewport", |workspace| {
    if current_play(workspace).is_some() {
        dock_beside_viewport(workspace);
    } else {
        play_in_tab(workspace, StartAt::Zone, true);
    }
})
.keys(&[alt(Key::F5)])
.enabled_when(has_zone)
.global();

const PLAY_IN_WINDOW: Action = Action::new(Group::Play, "PlayInWindow", "Play in map-scene", |workspace| {
    if let Some(play) = start_play(workspace, StartAt::Zone) {
        external::play_in_map_scene(workspace, &play);
    }
})
.keys(&[shift(Key::F5)])
.enabled_when(has_zone)
.global();

const PLAY_GAME: Action = Action::new(Group::Play, "PlayGame", "Play in the project's game", |workspace| {
    if let Some(play) = start_play(workspace, StartAt::Zone) {
        external::play_in_own_game(workspace, &play);
    }
})
.keys(&[ctrl(Key::F5)])
.enabled_when(has_zone)
.global();

pub const STOP: Action = Action::new(Group::Play, "Stop", "Stop", |workspace| {
    workspace.feature_mut::<Output>().stop();
    if is_playing(workspace) && is_hosting(workspace) {
        leave_controls(workspace);
    }
    stop_playing(workspace);
})
.keys(&[plain(Key::F8)])
.with_shift_and_alt()
.enabled_when(|workspace| is_playing(workspace) || is_running_a_program(workspace))
.global();

const PAUSE: Action = Action::new(Group::Play, "PausePlay", "Pause time", |workspace| {
    if let Some(view) = workspace.feature_mut::<PlayTab>().view_mut() {
        view.is_frozen ^= true;
    }
    workspace.layout.reveal(Tab::Play);
})
.keys(&[plain(Key::F9)])
.with_shift_and_alt()
.enabled_when(is_playing_alone)
.on_when(|workspace| workspace.feature::<PlayTab>().is_paused())
.global();

const STEP: Action = Action::new(Group::Play, "StepPlay", "Step time", |workspace| {
    if let Some(view) = workspace.feature_mut::<PlayTab>().view_mut() {
        view.step();
    }
    workspace.layout.reveal(Tab::Play);
})
.keys(&[plain(Key::F10)])
.with_shift_and_alt()
.enabled_when(is_playing_alone)
.repeating()
.global();

const SHOW_DEBUG: Action = Action::new(Group::Play, "ShowDebug", "Show the event log and counts", |workspace| {
    workspace.layout.reveal(Tab::Debug);
})
.keys(&[ctrl(Key::F9)])
.global();

const GO_TO_PLAYER: Action = Action::new(Group::Play, "GoToPlayer", "Go to where the player stood", |workspace| {
    if let Some((feet, yaw)) = workspace.feature::<PlayTab>().trail.end() {
        workspace.camera.stand_behind(workspace.session.document(), feet, yaw);
    }
    workspace.layout.reveal(Tab::Viewport);
})
.keys(&[plain(Key::F7)])
.enabled_when(has_trail);

const CLEAR_TRAIL: Action = Action::new(Group::Play, "ClearTrail", "Clear the path walked", |workspace| {
    workspace.feature_mut::<PlayTab>().trail = Rc::default();
})
.enabled_when(has_trail);

pub const MENU: &[&[Action]] = &[
    &[PLAY, PLAY_FROM_CURSOR, PLAY_BESIDE, STOP],
    &[PAUSE, STEP, SHOW_DEBUG],
    &[PLAY_IN_WINDOW, PLAY_GAME],
    &[GO_TO_PLAYER, CLEAR_TRAIL],
    &[hosting::HOST, hosting::COPY_INVITE, hosting::START_AGAIN, hosting::END],
];

fn has_zone(workspace: &Workspace) -> bool {
    workspace.document().current_zone().is_some()
}

fn has_trail(workspace: &Workspace) -> bool {
    workspace.feature::<PlayTab>().trail.end().is_some()
}

/// The game that is being played in the tab.
pub fn current_play(workspace: &Workspace) -> Option<&Play> {
    workspace.feature::<PlayTab>().play()
}

/// Whether the designer is playing. A hosted game counts only while it is in sight.
pub fn is_playing(workspace: &Workspace) -> bool {
    is_playing_alone(workspace) || (is_hosting(workspace) && workspace.layout.is_in_front(Tab::Play))
}

fn is_playing_alone(workspace: &Workspace) -> bool {
    current_play(workspace).is_some() && !is_hosting(workspace)
}

pub fn is_hosting(workspace: &Workspace) -> bool {
    workspace.feature::<PlayTab>().shared().is_some()
}

pub fn is_running_a_program(workspace: &Workspace) -> bool {
    workspace.feature::<Output>().is_running()
}

/// Ends the program that the editor launched, if there is one.
pub fn end_program(workspace: &mut Workspace) {
    *workspace.feature_mut::<Output>() = Output::default();
}

/// Call this once a frame, after the panels. It gives whether the game has the keyboard.
pub fn end_frame(workspace: &mut Workspace) -> bool {
    let ctx = workspace.ctx.clone();
    if !workspace.layout.is_open(Tab::Play) {
        stop_playing(workspace);
        workspace.feature_mut::<PlayTab>().has_borrowed_its_place = false;
    } else if workspace.is_modal() {
        workspace.feature_mut::<PlayTab>().let_go(&ctx);
    }
    workspace.feature_mut::<PlayTab>().keeps_keyboard(&ctx)
}

/// Where the player starts.
#[derive(Clone, Copy, PartialEq)]
enum StartAt {
    /// In the current zone: at its `player_start`, or else where the camera looks.
    Zone,
    /// On the ground under the cursor, if there is any.
    Cursor,
}

/// Starts a game on a snapshot of the map, or shows a notice of why it cannot.
fn start_play(workspace: &mut Workspace, from: StartAt) -> Option<Play> {
    let start = start_for(workspace, from)?;
    start_on_snapshot(workspace, start)
}

fn start_for(workspace: &Workspace, from: StartAt) -> Option<Start> {
    let document = workspace.document();
    let zone = document.current_zone()?;
    let mut ground = if from == StartAt::Cursor { workspace.camera.ground_under_cursor(document) } else { None };
    if ground.is_none() && player_start(document.level(), zone).is_none() {
        ground = workspace.camera.ground_ahead(document).filter(|hit| hit.zone == zone.id());
    }
    let mut start = Start::default();
    start.zone = Some(ground.map_or(zone.id(), |hit| hit.zone));
    start.at = ground.map(|hit| hit.point.xz());
    start.yaw = workspace.camera.rig.yaw();
    Some(start)
}

fn start_on_snapshot(workspace: &mut Workspace, start: Start) -> Option<Play> {
    let document = workspace.document();
    let play = Play::start_from(document.level().clone(), document.scene().clone(), start, Behaviours::default());
    play.inspect_err(|error| workspace.notices.error(format!("Cannot play: {error}"))).ok()
}

fn play_in_tab(workspace: &mut Workspace, from: StartAt, is_beside_viewport: bool) {
    if is_hosting(workspace) {
        return join_hosted_game(workspace, from);
    }
    let Some(play) = start_play(workspace, from) else { return };
    if is_beside_viewport {
        dock_beside_viewport(workspace);
    }
    enter_tab(workspace, play);
}

/// Takes the controls of the designer's own player, and brings it to the cursor if asked. The game goes on as it is.
fn join_hosted_game(workspace: &mut Workspace, from: StartAt) {
    if from == StartAt::Cursor
        && let Some(start) = start_for(workspace, from)
        && let Some(view) = workspace.feature_mut::<PlayTab>().view_mut()
        && let Err(error) = view.play.go_to(start)
    {
        return workspace.notices.error(format!("Cannot play from there: {error}"));
    }
    let ctx = workspace.ctx.clone();
    workspace.feature_mut::<PlayTab>().take_controls(&ctx);
    workspace.layout.reveal(Tab::Play);
}

/// Goes back to editing, while a hosted game goes on.
fn leave_controls(workspace: &mut Workspace) {
    let ctx = workspace.ctx.clone();
    workspace.feature_mut::<PlayTab>().let_go(&ctx);
    close_borrowed_tab(workspace);
    workspace.notices.info("The game goes on for your guests");
}

/// Starts a game in the tab from where the proof starts, in which the player walks a route.
pub fn watch(workspace: &mut Workspace, itinerary: Arc<Itinerary>) {
    if !is_hosting(workspace) {
        return start_watching(workspace, itinerary);
    }
    let text = "The route needs every door and count as it is at first. Your guests stay, and go back to the start.";
    let question = Question::new("Start the hosted game again?", text)
        .button("Start again and watch", |workspace| start_watching(workspace, itinerary))
        .dismiss("Cancel");
    workspace.ask(question);
}

fn start_watching(workspace: &mut Workspace, itinerary: Arc<Itinerary>) {
    let Some(play) = start_on_snapshot(workspace, Start::default()) else { return };
    if is_hosting(workspace) {
        hosting::start_again(workspace, play);
        join_hosted_game(workspace, StartAt::Zone);
    } else {
        enter_tab(workspace, play);
    }
    workspace.feature_mut::<PlayTab>().watch(itinerary);
}

fn enter_tab(workspace: &mut Workspace, play: Play) {
    let ctx = workspace.ctx.clone();
    workspace.feature_mut::<PlayTab>().start(&ctx, play);
    workspace.feature_mut::<Debugger>().reset();
    workspace.layout.reveal(Tab::Play);
}

fn dock_beside_viewport(workspace: &mut Workspace) {
    if !workspace.layout.is_in_front(Tab::Play) || !workspace.layout.is_in_front(Tab::Viewport) {
        workspace.layout.dock_beside_viewport(Tab::Play);
        workspace.feature_mut::<PlayTab>().has_borrowed_its_place = true;
    }
}

/// Brings the viewport to the front, and gives it back any room that the tab took from it.
fn close_borrowed_tab(workspace: &mut Workspace) {
    if std::mem::take(&mut workspace.feature_mut::<PlayTab>().has_borrowed_its_place) {
        workspace.layout.close(Tab::Play);
    }
    workspace.layout.reveal(Tab::Viewport);
}

/// Stops a game that is played alone. A hosted one goes on.
pub fn stop_playing(workspace: &mut Workspace) {
    if !is_playing_alone(workspace) {
        return;
    }
    debug::follow_play(workspace);
    let ctx = workspace.ctx.clone();
    let tab = workspace.feature_mut::<PlayTab>();
    tab.stop(&ctx);
    let has_walked = tab.trail.has_line();
    close_borrowed_tab(workspace);
    if has_walked {
        workspace.notices.offer("The path that you walked is drawn", GO_TO_PLAYER.label(), GO_TO_PLAYER);
    }
}
