//! Coming, going and coming back.

use std::time::Duration;

use engine_base::space::Transform;
use engine_map::Change;
use engine_net::protocol::{GAME, ToGuest, ToHost, encode, protocol};
use engine_net::{Ended, HostOptions, JoinError, JoinOptions, JoinProgress, Joining, NewNote, Party};
use engine_runtime::prelude::*;
use engine_runtime::{Behaviours, Event, Play, PlayerId, Start};
use engine_testing::relay::{Conditions, Relay};
use engine_transport::{ConnectError, Invite, Link, Protocol, connect};
use glam::DVec3;

use crate::room::{Room, loopback, sample};

const CLEAR: Conditions = Conditions { delay: Duration::ZERO, loss: 0.0, seed: 1 };
const CUT: Conditions = Conditions { loss: 1.0, ..CLEAR };

/// A line to the host that a test can cut, and the invite that leads over it.
fn relayed(room: &mut Room, conditions: Conditions) -> (Relay, Invite) {
    let invite = room.invite();
    let relay = Relay::start(invite.address().parse().unwrap(), conditions);
    let invite = invite.with_address(relay.address().to_string()).unwrap();
    (relay, invite)
}

/// A link that has been welcomed, and the ticket that it was given.
fn welcomed(room: &mut Room, invite: &Invite) -> (Link, Invite) {
    let link = connect(invite, &protocol()).unwrap();
    link.channel(GAME).send(encode(&ToHost::Hello { name: "Ann".to_owned() })).unwrap();
    let mut answer = None;
    room.until(|_| {
        answer = link.channel(GAME).try_receive().unwrap();
        answer.is_some()
    });
    let Ok(ToGuest::Welcome(welcome)) = postcard::from_bytes(&answer.unwrap()) else { panic!("no welcome") };
    (link, welcome.ticket.parse().unwrap())
}

#[test]
fn guests_see_each_other_walk_and_leave() {
    let mut room = Room::new();
    let [ann, twin] = ["Ann", "ann"].map(|name| room.join(name));
    room.until(|room| room.guests[ann].names() == ["Hal", "Ann", "ann 2"]);
    room.guests[ann].input.movement.y = 1.0;
    room.until(|room| room.guests[twin].feet_of("Ann").is_some_and(|feet| feet.z > 5.0));
    assert!(room.host().feet_of("Ann").unwrap().z > 5.0);
    room.guests.remove(ann);
    room.until(|room| room.guests[0].has_read("Ann has left") && room.guests[0].feet_of("Ann").is_none());
}

#[test]
fn an_edit_reaches_a_guest_with_the_same_ids() {
    let mut room = Room::new();
    let ann = room.join("Ann");
    let mut level = room.host().play.level().clone();
    let tree = level.map.zones()[0].objects().nth(1).unwrap().id();
    let mut draft = level.draft();
    draft.change([(tree, Change::to(Transform::at(DVec3::X * 9.0)))]).unwrap();
    let (mut patch, _) = draft.finish().unwrap();
    level.map.apply(&mut patch);
    room.host().play.follow(&level);
    room.until(|room| room.guests[ann].play.level().map.object(tree).unwrap().transform().pos.x == 9.0);
    assert_eq!(room.guests[ann].play.level().map.to_bytes(), level.map.to_bytes());
}

#[test]
fn guests_are_told_when_the_host_ends_the_game() {
    let mut room = Room::new();
    let ann = room.join("Ann");
    room.host = None;
    room.until(|room| room.guests[ann].ended.is_some());
    assert_eq!(room.guests[ann].ended.as_ref().unwrap().to_string(), "the host has ended the game");
}

#[test]
fn one_who_is_removed_cannot_come_back_and_the_others_stay() {
    let mut room = Room::new();
    let old = room.invite();
    let [ann, bob] = ["Ann", "Bob"].map(|name| room.join(name));
    let id = room.guests[ann].play.world().own_player();
    room.host().party.remove(id);
    room.until(|room| room.guests[ann].ended.is_some() && room.guests[bob].names() == ["Hal", "Bob"]);
    assert!(room.guests[ann].ended.as_ref().unwrap().to_string().contains("removed you"));
    assert!(matches!(room.join_by(old, "Ann"), Err(JoinError::Connect(ConnectError::Refused))));
    room.join("Cy");
}

#[test]
fn one_who_is_removed_cannot_come_back_by_the_ticket_of_an_earlier_visit() {
    let mut room = Room::new();
    let (first_relay, first_invite) = relayed(&mut room, CLEAR);
    let (second_relay, second_invite) = relayed(&mut room, CLEAR);
    let (_first_link, first_ticket) = welcomed(&mut room, &first_invite);
    let (_second_link, second_ticket) = welcomed(&mut room, &second_invite);
    first_relay.set_conditions(CUT);
    second_relay.set_conditions(CUT);
    room.until(|room| room.host().names() == ["Hal"]);

    let _back = welcomed(&mut room, &first_ticket);
    let id = room.host().party.members()[1].id;
    room.host().party.remove(id);
    for ticket in [first_ticket, second_ticket] {
        assert!(matches!(connect(&ticket, &protocol()), Err(ConnectError::Refused)));
    }
}

#[test]
fn a_link_that_drops_while_the_level_is_fetched_is_made_again() {
    let mut room = Room::new();
    let host = room.host();
    host.play = Play::start(sample(), Start::default()).unwrap();
    host.party.start_again(&mut host.play);
    // The delay keeps the files from arriving before the line is cut.
    let (relay, invite) = relayed(&mut room, Conditions { delay: Duration::from_millis(200), ..CLEAR });
    let cache = Some(room.folder.path().join("cache"));
    let mut joining = Joining::start(invite, JoinOptions { name: "Ann".to_owned(), cache });
    room.until(|_| {
        assert!(joining.poll(Behaviours::default).is_none());
        joining.progress() != JoinProgress::Connecting
    });
    relay.set_conditions(CUT);
    room.until(|room| room.host().names() == ["Hal"]);
    relay.set_conditions(CLEAR);

    let mut joined = None;
    room.until(|_| {
        joined = joining.poll(Behaviours::default);
        joined.is_some()
    });
    let (_party, play) = joined.unwrap().unwrap();
    assert_eq!(play.world().own_player(), PlayerId::from_number(1));
    assert!(room.host().has_read("Ann has joined"));
}

#[test]
fn a_guest_comes_back_by_itself_after_a_drop_and_sees_the_present_state() {
    let mut room = Room::new();
    let (relay, invite) = relayed(&mut room, CLEAR);
    let ann = room.join_by(invite, "Ann").unwrap();
    let id = room.guests[ann].play.world().own_player();
    room.guests[ann].input.movement.y = 1.0;
    room.until(|room| room.host().feet_of("Ann").unwrap().z > 4.0);
    room.guests[ann].input.movement.y = 0.0;

    relay.set_conditions(CUT);
    let note = NewNote { text: "Sent into silence".to_owned(), ..NewNote::default() };
    room.guests[ann].party.leave_note(note.clone()).unwrap();
    room.until(|room| room.guests[ann].party.is_reconnecting() && room.host().feet_of("Ann").is_none());
    room.host().play.world_mut().add_to_count("coin", 3.0);
    relay.set_conditions(CLEAR);
    room.until(|room| room.guests[ann].play.world().count("coin") == 3.0);
    assert!(room.host().feet_of("Ann").unwrap().z > 4.0 && room.host().has_read("Ann is back"));
    assert_eq!(room.host().party.members()[1].id, id);
    room.until(|room| room.guests[ann].has_read("The host has your note"));
    assert_eq!(room.host().party.take_notes().len(), 1);

    relay.set_conditions(CUT);
    room.guests[ann].party.leave_note(note).unwrap();
    room.until(|room| room.guests[ann].ended.is_some());
    assert!(matches!(&room.guests[ann].ended, Some(Ended::LostWithNote(text)) if text == "Sent into silence"));
}

#[test]
fn the_host_starts_again_on_another_map_with_the_same_guests() {
    let mut room = Room::new();
    let ann = room.join("Ann");
    room.host().play.world_mut().add_to_count("coin", 3.0);
    room.until(|room| room.guests[ann].play.world().count("coin") == 3.0);
    let host = room.host();
    host.play = Play::start(sample(), Start::default()).unwrap();
    host.party.start_again(&mut host.play);
    let start = host.play.position();
    room.until(|room| {
        room.guests[ann].play.position().distance(start) < 0.01 && room.guests[ann].feet_of("Hal").is_some()
    });
    let play = &mut room.guests[ann].play;
    assert!(play.take_events().contains(&Event::StartedAgain) && play.world().count("coin") == 0.0);
}

#[test]
fn a_guest_s_game_tells_the_host_s() {
    let mut room = Room::new();
    let ann = room.join("Ann");
    room.guests[ann].play.tell_host("ready");
    let told = Event::Told { from: PlayerId::from_number(1), text: "ready".to_owned() };
    room.until(|room| room.host().play.take_events().contains(&told));
}

#[test]
fn another_version_is_refused_with_both_named() {
    let mut room = Room::new();
    let other = Protocol { version: "9.9.9 (protocol 9)".to_owned(), ..protocol() };
    let message = connect(&room.invite(), &other).err().unwrap().to_string();
    assert!(message.contains("9.9.9") && message.contains(env!("CARGO_PKG_VERSION")), "{message}");
}

#[test]
fn the_whole_line_that_a_server_prints_is_an_invite() {
    let invite = Room::new().invite();
    assert_eq!(format!("{{\"invite\":\"{invite}\"}}\n").parse(), Ok(invite));
}

#[test]
fn a_declared_model_is_sent_once_it_has_an_object() {
    let mut room = Room::new();
    engine_testing::write(room.folder.path(), "host/Media/mill.x", "a model");
    let whole = room.host().play.level().clone();
    whole.assets.look_again();
    let mut without_mill = whole.clone();
    let mut draft = whole.draft();
    draft.remove(&[whole.map.zones()[0].objects().nth(2).unwrap().id()]).unwrap();
    without_mill.map.apply(&mut draft.finish().unwrap().0);
    let host = room.host();
    host.play = Play::start(without_mill, Start::default()).unwrap();
    let options = HostOptions { name: "Hal".to_owned(), has_player: true, allows_aids: true, takes_notes: true };
    host.party = Party::host(loopback(), &mut host.play, options).unwrap();
    let ann = room.join("Ann");
    let has_model = |room: &mut Room| room.guests[ann].play.level().assets.locate("Media\\mill.x").is_ok();
    room.until(|room| room.guests[ann].party.fetching().is_none() && !has_model(room));
    room.host().play.follow(&whole);
    room.until(has_model);
}
