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
use engine_runtime::{Play, PlayerId};

use super::debug::Debugger;
use super::tab::PlayTab;
use super::trail::sample_of;
use super::{StartAt, close_borrowed_tab, has_zone, is_hosting, start_play, stop_playing};
use crate::dock::Tab;
use crate::features::review::{self, Review};
use crate::workspace::keys::ctrl;
use crate::workspace::{Action, Feature, Group, Question, Registry, Workspace};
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
    registry.on_event(|workspace, event| {
        if let Event::DocumentReplaced = event {
            leaving::follow_to_another_map(workspace);
        }
    });
}

pub const HOST: Action = Action::new(Group::Play, "Host", "Host a play-test…", |workspace| {
    if is_hosting(workspace) {
        workspace.layout.reveal(Tab::Hosting);
    } else {
        workspace.open_popup(HostForm::new(&workspace.settings.hosting));
    }
})
.keys(&[ctrl(Key::F6)])
.enabled_when(has_zone)
.on_when(is_hosting)
.global();

pub const COPY_INVITE: Action = Action::new(Group::Play, "CopyInvite", "Copy the invite", |workspace| {
    if let Some(invite) = party_mut(workspace).and_then(|party| party.invite()) {
        workspace.ctx.copy_text(invite.to_string());
        workspace.notices.info("Copied the invite. Whoever has it can join");
    }
})
.enabled_when(is_hosting);

pub const START_AGAIN: Action = Action::new(Group::Play, "StartAgain", "Start the hosted game again", |workspace| {
    if let Some(play) = start_play(workspace, StartAt::Zone) {
        start_again(workspace, play);
    }
})
.enabled_when(is_hosting);

pub const END: Action = Action::new(Group::Play, "EndHosting", "End the hosted game", |workspace| {
    let guests = guest_count(workspace);
    if guests == 0 {
        return end_and_review(workspace);
    }
    let text = format!("That sends {} back to their menu. The notes and the paths stay.", counted(guests, "guest"));
    workspace.ask(Question::new("End the game for everyone?", text).button("End it", end_and_review).dismiss("Cancel"));
})
.keys(&[ctrl(Key::F8)])
.enabled_when(is_hosting)
.global();

fn party_mut(workspace: &mut Workspace) -> Option<&mut Party> {
    workspace.feature_mut::<PlayTab>().view_mut()?.party.as_mut()
}

fn guest_count(workspace: &Workspace) -> usize {
    workspace.feature::<Hosting>().status.as_ref().map_or(0, |status| status.guests)
}

/// Starts a game on the map as it stands, and listens at one address. Any game that was being played alone stops.
fn begin(workspace: &mut Workspace, address: SocketAddr, options: HostOptions) -> Result<(), HostingError> {
    let Some(mut play) = start_play(workspace, StartAt::Zone) else { return Ok(()) };
    let party = Party::host(address, &mut play, options)?;
    stop_playing(workspace);
    let ctx = workspace.ctx.clone();
    workspace.feature_mut::<PlayTab>().host(&ctx, play, party);
    workspace.feature_mut::<Debugger>().reset();
    workspace.feature_mut::<Review>().trails = Rc::default();
    workspace.layout.reveal(Tab::Hosting);
    keep_going(workspace);
    Ok(())
}

/// Goes on with a new game, with the same guests and the same invite.
pub fn start_again(workspace: &mut Workspace, play: Play) {
    let ctx = workspace.ctx.clone();
    workspace.feature_mut::<PlayTab>().host_again(&ctx, play);
    workspace.feature_mut::<Debugger>().reset();
    Rc::make_mut(&mut workspace.feature_mut::<Review>().trails).interrupt();
}

/// Ends the game for everyone, and stops listening.
pub fn end(workspace: &mut Workspace) {
    if !is_hosting(workspace) {
        return;
    }
    collect_notes(workspace);
    let ctx = workspace.ctx.clone();
    workspace.feature_mut::<PlayTab>().stop(&ctx);
    *workspace.feature_mut::<Hosting>() = Hosting::default();
    close_borrowed_tab(workspace);
    workspace.layout.close(Tab::Hosting);
}

fn end_and_review(workspace: &mut Workspace) {
    end(workspace);
    workspace.notices.info("The game has ended, and nothing is listening");
    review::show_findings(workspace);
}

/// Lets the game have the latest edits and its share of time. Call it before every frame, even while a job runs.
pub fn keep_going(workspace: &mut Workspace) {
    if !is_hosting(workspace) {
        return;
    }
    let ctx = workspace.ctx.clone();
    let (tab, session) = workspace.feature_and_session::<PlayTab>();
    let warnings = tab.run_unseen(&ctx, session.document());
    workspace.notices.warn_of(warnings.iter().map(|warning| format!("In the hosted game: {warning}")));
    collect_notes(workspace);
    record_paths(workspace);
    let status = workspace.feature::<PlayTab>().shared().map(|(play, party)| Rc::new(Status::of(play, party)));
    let is_chat_in_sight = workspace.layout.is_in_front(Tab::Hosting) || workspace.layout.is_in_front(Tab::Play);
    workspace.feature_mut::<Hosting>().update(status, is_chat_in_sight);
}

fn collect_notes(workspace: &mut Workspace) {
    let Some(view) = workspace.feature_mut::<PlayTab>().view_mut() else { return };
    let Some(party) = &mut view.party else { return };
    let mut arrived = Vec::new();
    for note in party.take_notes() {
        let engine_net::Note { author, zone, text, at, eye, yaw, pitch, picture } = note;
        let zone = view.play.level().map.zone(zone).and_then(|zone| zone.number());
        arrived.push((Remark { author, text, zone, at, eye, yaw, pitch }, picture));
    }
    for (remark, picture) in arrived {
        review::receive_note(workspace, remark, picture);
    }
}

fn record_paths(workspace: &mut Workspace) {
    let tab = workspace.feature::<PlayTab>();
    let Some((play, _)) = tab.shared() else { return };
    let players = play.participants();
    let mut samples = Vec::new();
    for player in &players {
        let is_away = player.is_own && !tab.has_keyboard();
        samples.push((player.id, player.name.as_str(), sample_of(play, player, is_away)));
    }
    Rc::make_mut(&mut workspace.feature_mut::<Review>().trails).record(&samples);
}

/// Carries out what a button in the list of members asks for.
fn act_on_member(workspace: &mut Workspace, action: MemberAction) {
    match action {
        MemberAction::GoTo(player) => go_to(workspace, player),
        MemberAction::Remove(player) => {
            let Some(party) = party_mut(workspace) else { return };
            party.remove(player);
            let text = "The guest is removed, and the invite has changed. The other guests stay";
            workspace.notices.offer(text, "Copy the new invite", COPY_INVITE);
        }
    }
}

/// Takes the designer to a player, in whichever of the game and the viewport is in sight.
fn go_to(workspace: &mut Workspace, player: PlayerId) {
    if workspace.layout.is_in_front(Tab::Play)
        && let Some(party) = party_mut(workspace)
    {
        party.go_to(player);
    } else {
        workspace.layout.reveal(Tab::Viewport);
    }
    let players = workspace.feature::<PlayTab>().play().map(|play| play.participants()).unwrap_or_default();
    if let Some(player) = players.iter().find(|other| other.id == player) {
        workspace.session.make_current(player.zone);
        workspace.camera.stand_behind(workspace.session.document(), player.feet, player.yaw);
    }
}
