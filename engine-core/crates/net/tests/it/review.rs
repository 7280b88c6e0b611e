//! Chat, pointing, going to somebody, and notes.

use engine_net::{LARGEST_PICTURE, LONGEST_CHAT, NewNote, NoteError};
use engine_runtime::PlayerId;
use glam::DVec3;

use crate::room::Room;

#[test]
fn chat_and_pointers_reach_everyone_as_plain_text() {
    let mut room = Room::new();
    let [ann, bob] = ["A\u{1b}[2J\nnn\u{202e}", "Bob"].map(|name| room.join(name));
    room.guests[ann].party.say("Привет\u{7}, <b>all</b>\r\n");
    room.guests[ann].party.say(&"é".repeat(5000));
    room.guests[ann].party.point_at(DVec3::NAN);
    room.guests[ann].party.point_at(DVec3::X);
    room.until(|room| room.guests[bob].party.pointers().any(|pointer| pointer.at == DVec3::X));
    for party in [&room.guests[bob].party, &room.host.as_ref().unwrap().party] {
        let said = party.chat().iter().filter(|line| line.from.as_deref() == Some("A[2J nn"));
        let said: Vec<_> = said.map(|line| line.text.clone()).collect();
        assert_eq!(said, ["Привет, <b>all</b>".to_owned(), "é".repeat(LONGEST_CHAT)]);
    }
}

#[test]
fn a_guest_goes_to_another_player_only_where_the_host_allows_it() {
    for allows_aids in [true, false] {
        let mut room = Room::with(|options| options.allows_aids = allows_aids);
        let ann = room.join("Ann");
        room.host().input.movement.y = -1.0;
        room.until(|room| room.host().play.position().z < -10.0);
        room.host().input.movement.y = 0.0;
        room.guests[ann].party.go_to(PlayerId::HOST);
        room.guests[ann].party.say("done");
        room.until(|room| room.host().has_read("done"));
        assert_eq!(room.host().feet_of("Ann").unwrap().z < -10.0, allows_aids);
    }
}

#[test]
fn a_note_arrives_whole_under_its_author_s_name() {
    let mut room = Room::new();
    let ann = room.join("Ann");
    let note = NewNote {
        text: "Gap here\r\n[\\zone 0]".to_owned(),
        at: DVec3::Z,
        picture: vec![7; LARGEST_PICTURE],
        ..NewNote::default()
    };
    let party = &mut room.guests[ann].party;
    let too_large = NewNote { picture: vec![7; LARGEST_PICTURE + 1], ..note.clone() };
    assert_eq!(party.leave_note(too_large), Err(NoteError::PictureTooLarge));
    assert_eq!(party.leave_note(NewNote { text: " ".to_owned(), ..note.clone() }), Err(NoteError::Empty));
    party.leave_note(note.clone()).unwrap();
    room.until(|room| room.guests[ann].has_read("The host has your note"));
    let [got] = &room.host().party.take_notes()[..] else { panic!("there is not exactly one note") };
    assert_eq!((got.author.as_str(), got.text.as_str(), got.at), ("Ann", "Gap here\n[\\zone 0]", DVec3::Z));
    assert!(got.picture == note.picture);
}
