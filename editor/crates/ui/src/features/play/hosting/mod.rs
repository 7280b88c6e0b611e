//! Hosting a play-test that others join, while the designer goes on editing.
//!
//! The game is the Play tab's, with a party. [`keep_going`] runs it in every frame, whether or not that tab is in sight,
//! hands what it finds to the review, and copies what [`Hosting`] shows in its panel and in the viewport.
//!
//! Only [`end`] ends it, and whatever would lead there asks first. Stopping only leaves the controls.

mod figures;
mod form;
mod leaving;
mod panel;
mod rescue;
mod status;

use std::net::SocketAddr;
use std::rc::Rc;

use editor_edit::wording::counted;
use editor_session::Event;
use editor_session::review::Remark;
use eframe::egui::Key;
use engine_host::MemberAction;
use engine_net::{HostOptions, HostingError, Party};
use engine_runtime::prelude::*;
use engine_runtime::{Participant, Play, PlayerId};

use super::debug::Debugger;
use super::tab::PlayTab;
use super::trail::sample_of;
use super::{StartAt, close_borrowed_tab, has_zone, is_hosting, start_play, stop_playing};
use crate::dock::{Layout, Tab};
use crate::features::review::{self, Review};
use crate::workbench::keys::ctrl;
use crate::workbench::{Action, Feature, Group, Question, Registry, Workbench};
use form::HostForm;
use panel::Hosting;
use status::Status;

pub use leaving::{ask_before_another_map, ask_before_quitting};
pub use panel::show_in_status_bar;
pub use rescue::HostedGame;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[HOST, COPY_INVITE, START_AGAIN, END]);
    registry.add_feature::<Hosting>();
    registry.add_feature::<leaving::Plan>();
    registry.on_event(|workbench, event| {
        if let Event::DocumentReplaced = event {
            leaving::follow_to_another_map(workbench);
        }
    });
}

pub const HOST: Action = Action::new(Group::Play, "Host", "Host a play-test…", |workbench| {
    if is_hosting(workbench) {
        workbench.layout.reveal(Tab::Hosting);
    } else {
        workbench.open_popup(HostForm::new(&workbench.settings.hosting));
    }
})
.found_by("multiplayer server share online")
.keys(&[ctrl(Key::F6)])
.enabled_when(has_zone)
.on_when(is_hosting)
.global();

pub const COPY_INVITE: Action = Action::new(Group::Play, "CopyInvite", "Copy the invite", |workbench| {
    if let Some(invite) = party_mut(workbench).and_then(|party| party.invite()) {
        workbench.ctx.copy_text(invite.to_string());
        workbench.notices.info("Copied the invite. Whoever has it can join");
    }
})
.found_by("join link")
.enabled_when(is_hosting);

pub const START_AGAIN: Action = Action::new(Group::Play, "StartAgain", "Start the hosted game again", |workbench| {
    if let Some(play) = start_play(workbench, StartAt::Level) {
        start_again(workbench, play);
    }
})
.enabled_when(is_hosting);

pub const END: Action = Action::new(Group::Play, "EndHosting", "End the hosted game", |workbench| {
    let guests = guest_count(workbench);
    if guests == 0 {
        return end_and_review(workbench);
    }
    let text = format!("That sends {} back to their menu. The notes and the paths stay.", counted(guests, "guest"));
    workbench.ask(Question::new("End the game for everyone?", text).button("End it", end_and_review).dismiss("Cancel"));
})
.found_by("stop server")
.keys(&[ctrl(Key::F8)])
.enabled_when(is_hosting)
.global();

fn party_mut(workbench: &mut Workbench) -> Option<&mut Party> {
    workbench.feature_mut::<PlayTab>().view_mut()?.party.as_mut()
}

fn guest_count(workbench: &Workbench) -> usize {
    workbench.feature::<Hosting>().status.as_ref().map_or(0, |status| status.guests)
}

/// Starts a game on the map as it stands, and listens at one address. Any game that was being played alone stops.
fn begin(workbench: &mut Workbench, address: SocketAddr, options: HostOptions) -> Result<(), HostingError> {
    let Some(mut play) = start_play(workbench, StartAt::Level) else { return Ok(()) };
    let party = Party::host(address, &mut play, options)?;
    stop_playing(workbench);
    let ctx = workbench.ctx.clone();
    workbench.feature_mut::<PlayTab>().host(&ctx, play, party);
    workbench.feature_mut::<Debugger>().reset();
    workbench.feature_mut::<Review>().trails = Rc::default();
    workbench.layout.reveal(Tab::Hosting);
    keep_going(workbench);
    Ok(())
}

/// Goes on with a new game, with the same guests and the same invite.
pub fn start_again(workbench: &mut Workbench, play: Play) {
    let ctx = workbench.ctx.clone();
    workbench.feature_mut::<PlayTab>().host_again(&ctx, play);
    workbench.feature_mut::<Debugger>().reset();
    Rc::make_mut(&mut workbench.feature_mut::<Review>().trails).interrupt();
}

/// Ends the game for everyone, and stops listening.
pub fn end(workbench: &mut Workbench) {
    if !is_hosting(workbench) {
        return;
    }
    collect_notes(workbench);
    let ctx = workbench.ctx.clone();
    workbench.feature_mut::<PlayTab>().stop(&ctx);
    *workbench.feature_mut::<Hosting>() = Hosting::default();
    close_borrowed_tab(workbench);
    if !Layout::usual(workbench.settings.workspace).is_open(Tab::Hosting) {
        workbench.layout.close(Tab::Hosting);
    }
}

fn end_and_review(workbench: &mut Workbench) {
    end(workbench);
    workbench.notices.info("The game has ended, and nothing is listening");
    review::show_findings(workbench);
}

/// Lets the game have the latest edits and its share of time. Call it before every frame, even while a job runs.
pub fn keep_going(workbench: &mut Workbench) {
    if !is_hosting(workbench) {
        return;
    }
    let ctx = workbench.ctx.clone();
    let (tab, session) = workbench.feature_and_session::<PlayTab>();
    let warnings = tab.run_unseen(&ctx, session.document());
    workbench.notices.warn_of(warnings.iter().map(|warning| format!("In the hosted game: {warning}")));
    collect_notes(workbench);
    let status = workbench.feature::<PlayTab>().shared().map(|(play, party)| Rc::new(Status::of(play, party)));
    if let Some(status) = &status {
        record_paths(workbench, &status.players);
    }
    let is_chat_in_sight = workbench.layout.is_in_front(Tab::Hosting) || workbench.layout.is_in_front(Tab::Play);
    workbench.feature_mut::<Hosting>().update(status, is_chat_in_sight);
}

fn collect_notes(workbench: &mut Workbench) {
    let Some(view) = workbench.feature_mut::<PlayTab>().view_mut() else { return };
    let Some(party) = &mut view.party else { return };
    let mut arrived = Vec::new();
    for note in party.take_notes() {
        let engine_net::Note { author, zone, text, at, eye, yaw, pitch, picture } = note;
        let zone = view.play.level().map.zone(zone).and_then(|zone| zone.number());
        arrived.push((Remark { author, text, zone, at, eye, yaw, pitch }, picture));
    }
    for (remark, picture) in arrived {
        review::receive_note(workbench, remark, picture);
    }
}

fn record_paths(workbench: &mut Workbench, players: &[Participant]) {
    let tab = workbench.feature::<PlayTab>();
    let Some((play, _)) = tab.shared() else { return };
    let mut samples = Vec::new();
    for player in players {
        let is_away = player.is_own && !tab.has_keyboard();
        samples.push((player.id, player.name.as_str(), sample_of(play, player, is_away)));
    }
    Rc::make_mut(&mut workbench.feature_mut::<Review>().trails).record(&samples);
}

/// Carries out what a button in the list of members asks for.
fn act_on_member(workbench: &mut Workbench, action: MemberAction) {
    match action {
        MemberAction::GoTo(player) => go_to(workbench, player),
        MemberAction::Remove(player) => {
            let Some(party) = party_mut(workbench) else { return };
            party.remove(player);
            let text = "The guest is removed, and the invite has changed. The other guests stay";
            workbench.notices.offer(text, "Copy the new invite", COPY_INVITE);
        }
    }
}

/// Takes the designer to a player, in whichever of the game and the viewport is in sight.
fn go_to(workbench: &mut Workbench, player: PlayerId) {
    if workbench.layout.is_in_front(Tab::Play)
        && let Some(party) = party_mut(workbench)
    {
        party.go_to(player);
    } else {
        workbench.layout.reveal(Tab::Viewport);
    }
    let players = workbench.feature::<PlayTab>().play().map(|play| play.participants()).unwrap_or_default();
    if let Some(player) = players.iter().find(|other| other.id == player) {
        workbench.session.make_current(player.zone);
        workbench.camera.stand_behind(workbench.session.document(), player.feet, player.yaw);
    }
}
