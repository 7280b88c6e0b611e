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
use crate::workbench::keys::{alt, ctrl, ctrl_shift, plain, shift};
use crate::workbench::{Action, Feature, Group, Question, Registry, Workbench};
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
    registry.on_update(|workbench| {
        if let Some(failure) = workbench.feature_mut::<Output>().catch_up() {
            workbench.notices.error(failure);
        }
    });
}

pub const PLAY: Action =
    Action::new(Group::Play, "Play", "Play the zone", |workbench| play_in_tab(workbench, StartAt::Zone, false))
        .found_by("run test start game")
        .keys(&[plain(Key::F5)])
        .enabled_when(has_zone)
        .global();

const PLAY_FROM_CURSOR: Action = Action::new(Group::Play, "PlayFromCursor", "Play from the cursor", |workbench| {
    play_in_tab(workbench, StartAt::Cursor, false);
})
.found_by("here run test")
.keys(&[plain(Key::F6)])
.enabled_when(has_zone);

const PLAY_BESIDE: Action = Action::new(Group::Play, "PlayBeside", "Play beside the viewport", |workbench| {
    if current_play(workbench).is_some() {
        dock_beside_viewport(workbench);
    } else {
        play_in_tab(workbench, StartAt::Zone, true);
    }
})
.found_by("split")
.keys(&[alt(Key::F5)])
.enabled_when(has_zone)
.global();

const PLAY_IN_WINDOW: Action = Action::new(Group::Play, "PlayInWindow", "Play in map-scene", |workbench| {
    if let Some(play) = start_play(workbench, StartAt::Zone) {
        external::play_in_map_scene(workbench, &play);
    }
})
.found_by("standalone run")
.keys(&[shift(Key::F5)])
.enabled_when(has_zone)
.global();

const PLAY_GAME: Action = Action::new(Group::Play, "PlayGame", "Play in the project's game", |workbench| {
    if let Some(play) = start_play(workbench, StartAt::Zone) {
        external::play_in_own_game(workbench, &play);
    }
})
.found_by("launch run")
.keys(&[ctrl(Key::F5)])
// Cmd+F5 starts VoiceOver.
.mac_keys(&[ctrl_shift(Key::F5)])
.enabled_when(has_zone)
.global();

pub const STOP: Action = Action::new(Group::Play, "Stop", "Stop", |workbench| {
    workbench.feature_mut::<Output>().stop();
    if is_playing(workbench) && is_hosting(workbench) {
        leave_controls(workbench);
    }
    stop_playing(workbench);
})
.keys(&[plain(Key::F8)])
.with_shift_and_alt()
.enabled_when(|workbench| is_playing(workbench) || is_running_a_program(workbench))
.global();

const PAUSE: Action = Action::new(Group::Play, "PausePlay", "Pause time", |workbench| {
    if let Some(view) = workbench.feature_mut::<PlayTab>().view_mut() {
        view.is_frozen ^= true;
    }
    workbench.layout.reveal(Tab::Play);
})
.keys(&[plain(Key::F9)])
.with_shift_and_alt()
.enabled_when(is_playing_alone)
.on_when(|workbench| workbench.feature::<PlayTab>().is_paused())
.global();

const STEP: Action = Action::new(Group::Play, "StepPlay", "Step time", |workbench| {
    if let Some(view) = workbench.feature_mut::<PlayTab>().view_mut() {
        view.step();
    }
    workbench.layout.reveal(Tab::Play);
})
.keys(&[plain(Key::F10)])
.with_shift_and_alt()
.enabled_when(is_playing_alone)
.repeating()
.global();

const SHOW_DEBUG: Action = Action::new(Group::Play, "ShowDebug", "Show the event log and counts", |workbench| {
    workbench.layout.reveal(Tab::Debug);
})
.found_by("debug variables")
.keys(&[ctrl(Key::F9)])
.global();

const GO_TO_PLAYER: Action = Action::new(Group::Play, "GoToPlayer", "Go to where the player stood", |workbench| {
    if let Some((feet, yaw)) = workbench.feature::<PlayTab>().trail.end() {
        workbench.camera.stand_behind(workbench.session.document(), feet, yaw);
    }
    workbench.layout.reveal(Tab::Viewport);
})
.keys(&[plain(Key::F7)])
.enabled_when(has_trail);

const CLEAR_TRAIL: Action = Action::new(Group::Play, "ClearTrail", "Clear the path walked", |workbench| {
    workbench.feature_mut::<PlayTab>().trail = Rc::default();
})
.enabled_when(has_trail);

pub const MENU: &[&[Action]] = &[
    &[PLAY, PLAY_FROM_CURSOR, PLAY_BESIDE, STOP],
    &[PAUSE, STEP, SHOW_DEBUG],
    &[PLAY_IN_WINDOW, PLAY_GAME],
    &[GO_TO_PLAYER, CLEAR_TRAIL],
    &[hosting::HOST, hosting::COPY_INVITE, hosting::START_AGAIN, hosting::END],
];

fn has_zone(workbench: &Workbench) -> bool {
    workbench.document().current_zone().is_some()
}

fn has_trail(workbench: &Workbench) -> bool {
    workbench.feature::<PlayTab>().trail.end().is_some()
}

/// The game that is being played in the tab.
pub fn current_play(workbench: &Workbench) -> Option<&Play> {
    workbench.feature::<PlayTab>().play()
}

/// Whether the designer is playing. A hosted game counts only while it is in sight.
pub fn is_playing(workbench: &Workbench) -> bool {
    is_playing_alone(workbench) || (is_hosting(workbench) && workbench.layout.is_in_front(Tab::Play))
}

fn is_playing_alone(workbench: &Workbench) -> bool {
    current_play(workbench).is_some() && !is_hosting(workbench)
}

pub fn is_hosting(workbench: &Workbench) -> bool {
    workbench.feature::<PlayTab>().shared().is_some()
}

pub fn is_running_a_program(workbench: &Workbench) -> bool {
    workbench.feature::<Output>().is_running()
}

/// Ends the program that the editor launched, if there is one.
pub fn end_program(workbench: &mut Workbench) {
    *workbench.feature_mut::<Output>() = Output::default();
}

/// Call this once a frame, after the panels. It gives whether the game has the keyboard.
pub fn end_frame(workbench: &mut Workbench) -> bool {
    let ctx = workbench.ctx.clone();
    if !workbench.layout.is_open(Tab::Play) {
        stop_playing(workbench);
        workbench.feature_mut::<PlayTab>().has_borrowed_its_place = false;
    } else if workbench.is_modal() {
        workbench.feature_mut::<PlayTab>().let_go(&ctx);
    }
    workbench.feature_mut::<PlayTab>().keeps_keyboard(&ctx)
}

/// Runs something that puts another layout in place, and takes the game's tab along, since closing that stops the game.
pub fn keep_tab_during(workbench: &mut Workbench, replace_layout: impl FnOnce(&mut Workbench)) {
    let has_game = current_play(workbench).is_some() && workbench.layout.is_open(Tab::Play);
    let was_in_front = workbench.layout.is_in_front(Tab::Play);
    let had_borrowed_its_place = workbench.feature::<PlayTab>().has_borrowed_its_place;
    let was_beside = was_in_front && workbench.layout.is_in_front(Tab::Viewport);
    if had_borrowed_its_place {
        close_borrowed_tab(workbench);
    } else if has_game {
        workbench.layout.reveal(Tab::Viewport);
    }
    replace_layout(workbench);
    if !has_game {
        return;
    }
    workbench.layout.reveal(Tab::Play);
    if was_beside {
        dock_beside_viewport(workbench);
    } else if !was_in_front {
        workbench.layout.reveal(Tab::Viewport);
    }
}

/// Where the player starts.
#[derive(Clone, Copy, PartialEq)]
enum StartAt {
    /// In the current zone: at its `player_start`, or else where the camera looks.
    Zone,
    /// As for `Zone`, unless only another zone has a `player_start`. Guests should begin where the level does.
    Level,
    /// On the ground under the cursor, if there is any.
    Cursor,
}

/// Starts a game on a snapshot of the map, or shows a notice of why it cannot.
fn start_play(workbench: &mut Workbench, from: StartAt) -> Option<Play> {
    let start = start_for(workbench, from)?;
    start_on_snapshot(workbench, start)
}

fn start_for(workbench: &Workbench, from: StartAt) -> Option<Start> {
    let document = workbench.document();
    let zone = document.current_zone()?;
    let has_start = |zone| player_start(document.level(), zone).is_some();
    if from == StartAt::Level && !has_start(zone) && document.level().map.zones().iter().any(|other| has_start(other)) {
        return Some(Start::default());
    }
    let mut ground = if from == StartAt::Cursor { workbench.camera.ground_under_cursor(document) } else { None };
    if ground.is_none() && !has_start(zone) {
        ground = workbench.camera.ground_ahead(document).filter(|hit| hit.zone == zone.id());
    }
    let mut start = Start::default();
    start.zone = Some(ground.map_or(zone.id(), |hit| hit.zone));
    start.at = ground.map(|hit| hit.point.xz());
    start.yaw = workbench.camera.rig.yaw();
    Some(start)
}

fn start_on_snapshot(workbench: &mut Workbench, start: Start) -> Option<Play> {
    let document = workbench.document();
    let play = Play::start_from(document.level().clone(), document.scene().clone(), start, Behaviours::default());
    play.inspect_err(|error| workbench.notices.error(format!("Cannot play: {error}"))).ok()
}

fn play_in_tab(workbench: &mut Workbench, from: StartAt, is_beside_viewport: bool) {
    if is_hosting(workbench) {
        return join_hosted_game(workbench, from);
    }
    let Some(play) = start_play(workbench, from) else { return };
    if is_beside_viewport {
        dock_beside_viewport(workbench);
    }
    enter_tab(workbench, play);
}

/// Takes the controls of the designer's own player, and brings it to the cursor if asked. The game goes on as it is.
fn join_hosted_game(workbench: &mut Workbench, from: StartAt) {
    if from == StartAt::Cursor
        && let Some(start) = start_for(workbench, from)
        && let Some(view) = workbench.feature_mut::<PlayTab>().view_mut()
        && let Err(error) = view.play.go_to(start)
    {
        return workbench.notices.error(format!("Cannot play from there: {error}"));
    }
    let ctx = workbench.ctx.clone();
    workbench.feature_mut::<PlayTab>().take_controls(&ctx);
    workbench.layout.reveal(Tab::Play);
}

/// Goes back to editing, while a hosted game goes on.
fn leave_controls(workbench: &mut Workbench) {
    let ctx = workbench.ctx.clone();
    workbench.feature_mut::<PlayTab>().let_go(&ctx);
    close_borrowed_tab(workbench);
    workbench.notices.info("The game goes on for your guests");
}

/// Starts a game in the tab from where the proof starts, in which the player walks a route.
pub fn watch(workbench: &mut Workbench, itinerary: Arc<Itinerary>) {
    if !is_hosting(workbench) {
        return start_watching(workbench, itinerary);
    }
    let text = "The route needs every door and count as it is at first. Your guests stay, and go back to the start.";
    let question = Question::new("Start the hosted game again?", text)
        .button("Start again and watch", |workbench| start_watching(workbench, itinerary))
        .dismiss("Cancel");
    workbench.ask(question);
}

fn start_watching(workbench: &mut Workbench, itinerary: Arc<Itinerary>) {
    let Some(play) = start_on_snapshot(workbench, Start::default()) else { return };
    if is_hosting(workbench) {
        hosting::start_again(workbench, play);
        join_hosted_game(workbench, StartAt::Zone);
    } else {
        enter_tab(workbench, play);
    }
    workbench.feature_mut::<PlayTab>().watch(itinerary);
}

fn enter_tab(workbench: &mut Workbench, play: Play) {
    let ctx = workbench.ctx.clone();
    workbench.feature_mut::<PlayTab>().start(&ctx, play);
    workbench.feature_mut::<Debugger>().reset();
    workbench.layout.reveal(Tab::Play);
}

fn dock_beside_viewport(workbench: &mut Workbench) {
    if !workbench.layout.is_in_front(Tab::Play) || !workbench.layout.is_in_front(Tab::Viewport) {
        workbench.layout.dock_beside_viewport(Tab::Play);
        workbench.feature_mut::<PlayTab>().has_borrowed_its_place = true;
    }
}

/// Brings the viewport to the front, and gives it back any room that the tab took from it.
fn close_borrowed_tab(workbench: &mut Workbench) {
    if std::mem::take(&mut workbench.feature_mut::<PlayTab>().has_borrowed_its_place) {
        workbench.layout.close(Tab::Play);
    }
    workbench.layout.reveal(Tab::Viewport);
}

/// Stops a game that is played alone. A hosted one goes on.
pub fn stop_playing(workbench: &mut Workbench) {
    if !is_playing_alone(workbench) {
        return;
    }
    debug::follow_play(workbench);
    let ctx = workbench.ctx.clone();
    let tab = workbench.feature_mut::<PlayTab>();
    tab.stop(&ctx);
    let has_walked = tab.trail.has_line();
    close_borrowed_tab(workbench);
    if has_walked {
        workbench.notices.offer("The path that you walked is drawn", GO_TO_PLAYER.label(), GO_TO_PLAYER);
    }
}
