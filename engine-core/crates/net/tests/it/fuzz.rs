//! Real messages, damaged at random and handed to real games, in both directions.

use engine_level::Level;
use engine_level::prelude::*;
use engine_mirror::Publisher;
use engine_net::protocol::{GAME, Listed, NOTES, NumberedSnapshot, ToGuest, ToHost, Welcome, encode, protocol};
use engine_net::{JoinOptions, Joining, Metronome};
use engine_runtime::prelude::*;
use engine_runtime::{
    Actor, Behaviours, Commands, Component, ComponentId, Event, Input, Play, PlayerId, Snapshot, Start, Update,
};
use engine_transport::{Link, Listener, SendError};
use fastrand::Rng;

use crate::room::{Room, loopback, sample};

const ANN: PlayerId = PlayerId::from_number(1);

fn damaged(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..=bytes.len());
        let extreme = [f64::NAN, f64::INFINITY, -1e300, 9e11, -9e11, 1e-300, 0.0][random.usize(..7)].to_le_bytes();
        match random.u8(..10) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, random.u8(..)),
            2 => drop(bytes.splice(at..at, [0xff, 0xff, 0xff, 0xff, 0x0f])),
            3..=5 => bytes[at..].iter_mut().zip(extreme).for_each(|(byte, new)| *byte = new),
            _ => bytes[at..].iter_mut().take(1).for_each(|byte| *byte = random.u8(..)),
        }
    }
    bytes
}

/// Sends a message, unless the other end has had enough.
fn offer(link: &Link, message: Vec<u8>) {
    assert!(matches!(link.channel(GAME).send(message), Ok(()) | Err(SendError::Closed)));
}

fn guest_of(level: &Level) -> Play {
    Play::start_as_guest(level.clone(), Start::default(), ANN, Behaviours::default(), &[]).unwrap()
}

/// What passes between a host and a guest who runs up the sample's street.
struct Recording {
    host: Play,
    commands: Vec<Commands>,
    snapshots: Vec<Snapshot>,
    updates: Vec<Update>,
}

fn record(level: &Level) -> Recording {
    let mut host = Play::start(level.clone(), Start::default()).unwrap();
    host.open_to_guests(Some("Hal"), true);
    host.admit(ANN, "Ann").unwrap();
    let model = level.model(&level.map.zones()[0].declarations()[1]).unwrap();
    let mut gift = Actor::builder("gift", Component::static_mesh(model.clone()));
    gift.attach(ComponentId::ROOT, Component::skeletal_mesh(model, ""));
    host.world_mut().spawn(gift);
    host.world_mut().share("score", Some("1"));
    host.world_mut().send(Event::Message { text: "Hello".to_owned(), seconds: 3.0 });

    let mut guest = guest_of(level);
    let mut recording = Recording { host, commands: Vec::new(), snapshots: Vec::new(), updates: Vec::new() };
    let mut input = Input::default();
    (input.movement.y, input.run) = (1.0, true);
    for step in 0..90 {
        input.jump = step == 60;
        guest.update(&input, Play::STEP);
        if let Some(commands) = guest.take_commands() {
            recording.host.take_commands_of(ANN, &commands, || true);
            recording.commands.push(commands);
        }
        recording.host.update(&Input::default(), Play::STEP);
        for (_, updates, snapshot) in recording.host.updates_for_guests() {
            updates.iter().for_each(|update| guest.apply_update(update.clone()));
            guest.apply_snapshot(snapshot.clone());
            recording.updates.extend(updates);
            recording.snapshots.push(snapshot);
        }
    }
    assert!(guest.world().count("coin") > 0.0 && guest.world().actors().any(|(_, actor)| actor.name() == "gift"));
    recording
}

/// A damaged copy of one of some messages, if that can still be decoded.
fn mutant<T: serde::Serialize + serde::de::DeserializeOwned>(originals: &[T], random: &mut Rng) -> Option<T> {
    postcard::from_bytes(&damaged(&encode(&originals[random.usize(..originals.len())]), random)).ok()
}

#[test]
fn no_snapshot_or_update_breaks_a_guest_s_game() {
    let level = sample();
    let Recording { snapshots, updates, .. } = record(&level);
    let mut guest = guest_of(&level);
    let mut random = Rng::with_seed(1);
    let mut applied = 0;
    for round in 0..1500 {
        if round % 100 == 0 {
            updates.iter().for_each(|update| guest.apply_update(update.clone()));
        }
        for update in (0..20).filter_map(|_| mutant(&updates, &mut random)) {
            guest.apply_update(update);
            applied += 1;
        }
        mutant(&snapshots, &mut random).into_iter().for_each(|snapshot| guest.apply_snapshot(snapshot));
        guest.update(&Input::default(), Play::STEP);
        let (camera, time, placed) = guest.picture();
        assert!(camera.eye.is_finite() && time.is_finite() && guest.hour().is_finite());
        assert!(placed.iter().all(|placed| placed.matrix.is_finite()));
        assert!(guest.participants().iter().all(|player| player.feet.is_finite()));
    }
    assert!(applied > 10_000);
}

#[test]
fn no_command_breaks_the_host_s_game() {
    let Recording { mut host, commands, .. } = record(&sample());
    let mut random = Rng::with_seed(2);
    for round in 0..2000 {
        // A run with a high number shuts out all later ones, so the guest keeps coming in afresh.
        if round % 20 == 0 {
            host.admit(ANN, "Ann").unwrap();
        }
        mutant(&commands, &mut random).iter().for_each(|commands| host.take_commands_of(ANN, commands, || true));
        host.update(&Input::default(), Play::STEP);
        assert!(host.participants().iter().all(|player| player.feet.is_finite()));
        assert!(host.updates_for_guests().iter().all(|(.., snapshot)| encode(snapshot).len() < 200));
    }
}

#[test]
fn no_message_on_a_link_breaks_the_host() {
    let mut room = Room::new();
    let ann = room.join("Ann");
    let messages = [
        ToHost::Hello { name: "Eve".to_owned() },
        ToHost::Say("Привет".to_owned()),
        ToHost::Point([1.0, 2.0, 3.0]),
        ToHost::GoTo(1),
        ToHost::Tell("ready".to_owned()),
    ];
    let note = encode(&(1_u32, "A gap", [1.0; 3], [2.0; 3], [0.5; 2], vec![7_u8; 20]));
    let mut random = Rng::with_seed(3);
    for _ in 0..25 {
        let link = room.join_bare("Eve");
        link.channel(NOTES).send(damaged(&note, &mut random)).unwrap();
        room.step();
        for message in (0..30).filter_map(|_| mutant(&messages[1..], &mut random)) {
            offer(&link, encode(&message));
        }
        offer(&link, damaged(&encode(&messages[0]), &mut random));
        link.send_datagram(damaged(&[1, 2, 0, 127, 0, 0, 0, 0], &mut random));
        (0..3).for_each(|_| room.step());
    }
    room.guests[ann].party.say("still here");
    room.until(|room| room.guests[ann].has_read("still here"));
    let party = &mut room.host().party;
    assert!(party.pointers().all(|pointer| pointer.at.is_finite()));
    assert!(party.chat().iter().all(|line| !line.text.contains(char::is_control)));
    let notes = party.take_notes();
    assert!(!notes.is_empty() && notes.iter().all(|note| note.at.is_finite() && note.yaw.is_finite()));
}

#[test]
fn no_message_on_a_link_breaks_a_guest() {
    let mut room = Room::new();
    let level = room.host().play.level().clone();
    let Recording { snapshots, updates, .. } = record(&sample());
    let listener = Listener::bind(loopback(), protocol()).unwrap();
    let publisher = Publisher::new(&level);
    let messages = [
        ToGuest::Members(vec![Listed { player: 1, name: "Ann".to_owned(), is_loading: false, round_trip_ms: Some(3) }]),
        ToGuest::Chat { player: Some(1), text: "Привет".to_owned() },
        ToGuest::Point { player: 1, at: [1.0; 3] },
    ];
    let mut random = Rng::with_seed(4);
    let mut joined = 0;
    for round in 0..30 {
        let options = JoinOptions { name: "Ann".to_owned(), cache: Some(room.folder.path().join("cache")) };
        let mut joining = Joining::start(listener.invite(), options);
        let mut accepted = None;
        room.until(|_| {
            accepted = listener.accept();
            accepted.is_some()
        });
        let link = accepted.unwrap();
        let welcome = encode(&ToGuest::Welcome(Welcome {
            player: 1,
            ticket: listener.invite().to_string(),
            zone: level.map.zones()[0].id().counter(),
            at: [0.0; 2],
            behaviours: vec!["tree".to_owned()],
            allows_aids: true,
            takes_notes: true,
        }));
        let is_welcome_damaged = round % 3 != 0;
        offer(&link, if is_welcome_damaged { damaged(&welcome, &mut random) } else { welcome });
        publisher.serve(link.clone());
        offer(&link, encode(&ToGuest::Updates(updates.clone())));
        offer(&link, encode(&messages[0]));
        // A second welcome would end the game before the rest is read.
        let mutants = (0..200).filter_map(|_| mutant(&messages, &mut random));
        for message in mutants.filter(|message| !matches!(message, ToGuest::Welcome(_))) {
            offer(&link, encode(&message));
        }
        // The player stands in the first zone, at its middle, after no commands.
        let body = (level.map.zones()[0].id().counter(), [0.0; 2], 0.0, None::<f64>, false, None::<u8>);
        link.send_datagram(encode(&(1_u64, 1.0, (0_u32, 0_u32, body, None::<u8>, 1_u32, None::<u8>), 0_u8)));

        let mut outcome = None;
        let mut steps = 0..;
        // A guest that is welcomed as somebody else waits for a player that never comes.
        room.until(|_| {
            outcome = joining.poll(Behaviours::default);
            outcome.is_some() || (is_welcome_damaged && steps.next() > Some(60))
        });
        let Some(Ok((mut party, mut play))) = outcome else { continue };
        joined += 1;
        let mut metronome = Metronome::default();
        for number in 2..8 {
            link.send_datagram(damaged(&encode(&NumberedSnapshot(number, snapshots[0].clone())), &mut random));
            metronome.wait();
            if party.update(&mut play, &Input::default(), Play::STEP).is_err() {
                break;
            }
        }
        assert!(party.chat().iter().all(|line| !line.text.contains(char::is_control)));
        assert!(party.members().iter().all(|member| !member.name.contains(char::is_control)));
        assert!(party.pointers().all(|pointer| pointer.at.is_finite()) && play.position().is_finite());
    }
    assert!(joined >= 10);
}
