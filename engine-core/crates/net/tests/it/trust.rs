//! Guests who do not keep to the rules, and what no guest may get.

use std::time::Instant;

use engine_level::store;
use engine_net::protocol::{GAME, ToHost, encode, protocol};
use engine_net::{HostOptions, HostingError, Party};
use engine_runtime::prelude::*;
use engine_runtime::{Input, Play, Start};
use engine_transport::{Closed, connect};

use crate::room::{Room, loopback};

#[test]
fn a_guest_cannot_move_faster_than_time() {
    let mut room = Room::new();
    let link = room.join_bare("Eve");
    let start = room.host().feet_of("Eve").unwrap();
    let began = Instant::now();
    // A command has a movement, a climb, a yaw, a pitch and buttons. These ask for far more than straight on.
    let command = ([127_i8, 127], 0_i8, 0_u16, 0_i8, 0_u8);
    for packet in 0..120_u32 {
        link.send_datagram(encode(&(1 + packet * 100, vec![command; 100])));
        room.step();
    }
    let gone = room.host().feet_of("Eve").unwrap().distance(start);
    // Up to four seconds may be saved up, which is what a guest that has stalled needs.
    let allowed = Input::WALKING_SPEED * (began.elapsed().as_secs_f64() * 1.05 + 4.0);
    assert!(gone > 1.0 && gone <= allowed, "{gone} of {allowed}");
}

#[test]
fn a_flood_of_chat_is_dropped_and_the_others_play_on() {
    let mut room = Room::new();
    let ann = room.join("Ann");
    let link = room.join_bare("Eve");
    let began = Instant::now();
    for _ in 0..2000 {
        link.channel(GAME).try_send(encode(&ToHost::Say("spam".to_owned()))).unwrap();
    }
    room.guests[ann].input.movement.y = 1.0;
    room.until(|room| room.host().feet_of("Ann").unwrap().z > 8.0);
    let shown = room.guests[ann].party.chat().iter().filter(|line| line.text == "spam").count();
    assert!((1..=9 + began.elapsed().as_secs() as usize).contains(&shown), "{shown}");
}

#[test]
fn a_guest_who_reads_nothing_is_dropped_and_the_others_get_everything() {
    let mut room = Room::new();
    let ann = room.join("Ann");
    let _unread = room.join_bare("Eve");
    let mut round = 0;
    room.until(|room| {
        // Each round waits until Ann has all of the one before, so only Eve's queue can grow.
        let world = room.guests[ann].play.world();
        let arrived = world.all_shared().filter(|(_, value)| value.starts_with(&format!("{round} "))).count();
        if round == 0 || arrived == 32 {
            round += 1;
            for key in 0..32 {
                let value = format!("{round} {}", "x".repeat(60_000));
                room.host().play.world_mut().share(&key.to_string(), Some(&value));
            }
        }
        room.host().names() == ["Hal", "Ann"]
    });
    assert!(room.guests[ann].ended.is_none());
}

#[test]
fn messages_out_of_order_and_silence_end_a_link() {
    let mut room = Room::new();
    let [hasty, silent] = [(); 2].map(|()| connect(&room.invite(), &protocol()).unwrap());
    hasty.channel(GAME).send(encode(&ToHost::Ready)).unwrap();
    room.until(|_| hasty.closed().is_some() && silent.closed().is_some());
    for (link, cause) in [(hasty, "out of order"), (silent, "greeting")] {
        assert!(matches!(link.closed(), Some(Closed::ByPeer(reason)) if reason.contains(cause)));
    }
    assert_eq!(room.host().names(), ["Hal"]);
}

#[test]
fn what_is_only_for_the_editor_is_never_shared() {
    let folder = tempfile::tempdir().unwrap();
    engine_testing::write(folder.path(), "project.toml", "[[layers]]\nname = 'Plans'\neditor_only = true\n");
    engine_testing::write(folder.path(), "Media/mill.x", "the model of a secret");
    let whole = engine_testing::MEADOW.replace("    Scale = -2", "    Layer = Plans;\n    Scale = -2");
    let play = |text: &str| {
        let level = store::open(&engine_testing::write(folder.path(), "m.map", text), None).unwrap();
        Play::start(level, Start::default()).unwrap()
    };
    assert!(engine_level::used::used_files(play(&whole).level_for_guests().unwrap()).is_empty());
    assert_eq!(engine_level::used::used_files(play(engine_testing::MEADOW).level()).len(), 1);

    let damaged = whole.replace("  [\\tree]\n", "").replace("  [\\mill]\n", "  [\\mill]\n    Stray = 1;\n");
    let options = HostOptions { name: String::new(), has_player: true, allows_aids: true, takes_notes: true };
    assert!(matches!(Party::host(loopback(), &mut play(&damaged), options), Err(HostingError::KeptLayers(_))));
}
