//! Hosting from the editor, with real guests on the loopback address, and the review of what they leave behind.

use std::net::UdpSocket;
use std::time::{Duration, Instant};

use editor_testing::pictures::{differing, jpeg};
use editor_testing::{Project, WELL, YARD, assert_near, yard_with};
use eframe::egui::{Key, OutputCommand, Role, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::Queryable;
use engine_net::{Ended, JoinOptions, Joining, NewNote, Party};
use engine_runtime::prelude::*;
use engine_runtime::{Behaviours, Input, Play};
use glam::{DVec2, DVec3};

use crate::support::driver::Driver;
use crate::support::window::{CTRL, SHIFT, choose_file, delete_the_well, launch, lose, step_hidden};

/// The editor, and the guests who have joined it.
struct Game {
    driver: Driver,
    guests: Vec<Guest>,
    project: Project,
    is_window_hidden: bool,
}

struct Guest {
    party: Party,
    play: Play,
    input: Input,
    ended: Option<Ended>,
    updated_at: Instant,
}

/// Opens the dialog, and chooses the loopback address and a port.
fn fill_in_dialog(driver: &mut Driver, port: u16) {
    driver.menu(&["Play", "Host a play-test…"]);
    driver.click("127.0.0.1");
    driver.fill("Port", &port.to_string());
    driver.fill("Your name", "Dee");
}

impl Game {
    /// Hosts the yard, with one guest, whose name is Ann.
    fn of_two() -> Self {
        Self::of_two_in(YARD)
    }

    fn of_two_in(map: &str) -> Self {
        let project = Project::new(map);
        let mut driver = launch(Some(&project.map), &project);
        fill_in_dialog(&mut driver, 0);
        driver.click("Start hosting");
        let mut game = Self { driver, guests: Vec::new(), project, is_window_hidden: false };
        game.join("Ann");
        game
    }

    fn invite(&mut self) -> String {
        self.driver.harness.get_by_label("Copy the invite").click_accesskit();
        self.driver.harness.step();
        let copied = self.driver.harness.output().platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        copied.unwrap()
    }

    fn join(&mut self, name: &str) {
        let invite = self.invite();
        assert!(invite.starts_with("127.0.0.1:"), "{invite}");
        let options = JoinOptions { name: name.to_owned(), cache: Some(self.project.folder.path().join(name)) };
        let mut joining = Joining::start(invite.parse().unwrap(), options);
        let mut joined = None;
        self.until(|_| {
            joined = joining.poll(Behaviours::default);
            joined.is_some()
        });
        let (party, play) = joined.unwrap().unwrap();
        self.guests.push(Guest { party, play, input: Input::default(), ended: None, updated_at: Instant::now() });
        self.until(|game| game.driver.shows(&format!("{name} has joined")));
    }

    /// Runs the editor and the guests until a condition holds.
    #[track_caller]
    fn until(&mut self, mut is_so: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(start.elapsed().as_secs() < 60, "it never came about");
            std::thread::sleep(Duration::from_millis(10));
            if self.is_window_hidden {
                step_hidden(&self.driver.harness.ctx.clone(), self.driver.harness.state_mut(), &[]);
            } else {
                self.driver.harness.step();
            }
            for guest in self.guests.iter_mut().filter(|guest| guest.ended.is_none()) {
                let seconds = std::mem::replace(&mut guest.updated_at, Instant::now()).elapsed().as_secs_f64();
                guest.ended = guest.party.update(&mut guest.play, &guest.input, seconds.min(0.25)).err();
            }
        }
    }

    /// Waits until the first guest has the map that the editor shows.
    #[track_caller]
    fn until_in_step(&mut self) {
        let shown = self.driver.document().shown().map.to_bytes();
        self.until(|game| game.guests[0].play.level().map.to_bytes() == shown);
    }

    /// Asserts that the game goes on, by having a line of chat go to the host and back.
    #[track_caller]
    fn assert_goes_on(&mut self, line: &str) {
        self.guests[0].party.say(line);
        self.until(|game| game.guests[0].ended.is_some() || game.guests[0].has_heard(line));
        assert!(self.guests[0].ended.is_none(), "{line}");
    }

    fn why_it_ended(&mut self, guest: usize) -> String {
        self.until(|game| game.guests[guest].ended.is_some());
        self.guests[guest].ended.as_ref().unwrap().to_string()
    }

    fn leave_note(&mut self, text: &str, picture: Vec<u8>) {
        let note = NewNote { text: text.to_owned(), at: WELL.into(), eye: EYE.into(), yaw: 0.5, pitch: 0.25, picture };
        self.guests[0].party.leave_note(note).unwrap();
    }
}

impl Guest {
    fn has_heard(&self, text: &str) -> bool {
        self.party.chat().iter().any(|line| line.text == text)
    }
}

const EYE: [f64; 3] = [-9.0, 2.0, -4.0];

#[test]
fn nothing_listens_until_the_dialog_is_confirmed_which_says_why_it_cannot_and_remembers_the_choices() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    fill_in_dialog(&mut driver, address.port());
    assert!(driver.shows("Only this computer") && driver.editor().play().is_none());
    driver.click("Start hosting");
    assert!(driver.shows("Not hosting: ") && driver.editor().play().is_none());
    driver.fill("Port", "70000");
    driver.click("Start hosting");
    assert!(driver.shows("from 0 to 65535"));
    driver.fill("Port", "0");
    driver.click("Start hosting");
    assert!(driver.shows("Hosting 0 guests") && driver.shows("1 player at 127.0.0.1:"));
    let settings: serde_json::Value = serde_json::from_str(&project.read("config/settings.json")).unwrap();
    assert_eq!(settings["hosting"], serde_json::json!({"address": "127.0.0.1", "port": 0, "name": "Dee"}));
    driver.click("End the game");
    assert!(!driver.shows("Hosting 0 guests") && driver.editor().play().is_none());
}

#[test]
fn every_kind_of_change_reaches_a_guest_while_the_game_is_out_of_sight() {
    let mut game = Game::of_two();
    assert!(game.driver.shows("Hosting 1 guest"));
    delete_the_well(&mut game.driver);
    game.until_in_step();
    game.driver.press_with(CTRL, Key::Z);
    game.until_in_step();

    game.driver.click("1 well");
    let handle = game.driver.on_gizmo(WELL, DVec3::X, 50.0);
    game.driver.start_drag(handle, handle + eframe::egui::vec2(60.0, 0.0));
    assert!(game.driver.document().shown().map.to_bytes() != YARD.as_bytes() && game.driver.text() == YARD);
    game.until_in_step();
    game.driver.press(Key::Escape);
    game.driver.release(handle);
    game.until_in_step();

    game.is_window_hidden = true;
    let changed = YARD.replace("6; 0; 5", "7; 0; 5");
    game.project.write("yard.map", &changed);
    game.until(|game| game.guests[0].play.level().map.to_bytes() == changed.as_bytes());
}

#[test]
fn stopping_playing_closing_tabs_and_cancelled_questions_all_leave_the_game_going() {
    let mut game = Game::of_two();
    delete_the_well(&mut game.driver);
    let time = |game: &Game| game.driver.editor().play().unwrap().world().time();
    game.until(|game| time(game) > 0.5);
    for key in [Key::F5, Key::F9, Key::F10, Key::Escape, Key::F5, Key::F8, Key::F8, Key::F6, Key::F8] {
        game.driver.press(key);
        assert!(time(&game) > 0.5 && !game.driver.shows("paused"), "{key:?}");
    }
    game.driver.press(Key::F5);
    // Tab and Space are the game's, and must not reach the editor's buttons.
    game.driver.press(Key::Tab);
    game.driver.press(Key::Space);
    assert!(!game.driver.harness.ctx.any_popup_open());
    game.driver.menu(&["Window", "Panels", "Play-test"]);
    game.driver.menu(&["Window", "Panels", "Hosting"]);
    game.assert_goes_on("after the keys");
    game.until(|game| game.driver.shows("Hosting 1 guest, 1 new message"));

    let ctx = game.driver.harness.ctx.clone();
    let commands = step_hidden(&ctx, game.driver.harness.state_mut(), &[ViewportEvent::Close]);
    assert!(!commands.contains(&ViewportCommand::Close));
    game.driver.settle();
    game.driver.click("End the game and quit");
    assert!(game.driver.shows("Save the changes to yard.map?"));
    game.driver.click("Cancel");
    game.driver.press_with(CTRL, Key::F8);
    game.driver.press(Key::Escape);
    game.assert_goes_on("after the questions");

    game.driver.command("start the hosted game again");
    game.until(|game| game.guests[0].has_heard("The host has started again"));
    game.until_in_step();
    game.driver.press_with(CTRL, Key::F8);
    game.driver.click("End it");
    assert!(game.why_it_ended(0).contains("ended the game"));
    assert!(game.driver.document().has_unsaved_work() && game.project.text() == YARD);
}

#[test]
fn another_map_is_shared_only_if_the_guests_are_taken_along() {
    let mut game = Game::of_two();
    let second = YARD.replace("6; 0; 5", "7.5; 0; 5");
    let open = |game: &mut Game, text: &str, answer: &str| {
        let map = game.project.write(&format!("{}.map", text.len()), text);
        game.driver.press_with(CTRL, Key::O);
        game.driver.click(answer);
        choose_file(&mut game.driver, &map);
        assert_eq!(game.driver.text(), text);
    };
    open(&mut game, &second, "Take the guests along");
    game.until_in_step();
    open(&mut game, &YARD.replace("6; 0; 5", "8.25; 0; 5"), "End the game and go on");
    assert!(game.why_it_ended(0).contains("ended the game"));
    assert_eq!(game.guests[0].play.level().map.to_bytes(), second.as_bytes());
}

#[test]
fn the_panel_chats_goes_to_a_guest_and_removes_one() {
    let mut game = Game::of_two();
    game.guests[0].party.say("Hello");
    game.until(|game| game.driver.shows("Ann: Hello"));
    game.driver.fill("Say to everyone", "Welcome");
    game.driver.press(Key::Enter);
    game.until(|game| game.guests[0].has_heard("Welcome"));

    let spot = DVec3::new(-6.0, 0.0, -6.0);
    let around_spot = |driver: &mut Driver| {
        let at = driver.on_screen(spot) - driver.editor().viewport().0.min;
        image::imageops::crop_imm(&driver.picture(), at.x as u32 - 15, at.y as u32 - 15, 30, 30).to_image()
    };
    let without_ring = around_spot(&mut game.driver);
    // A ring lasts only seconds, which a loaded machine may take over one picture.
    let is_drawn = (0..10).any(|_| {
        game.guests[0].party.point_at(spot);
        game.until(|game| game.guests[0].party.pointers().count() == 1);
        differing(&without_ring, &around_spot(&mut game.driver)) > 200
    });
    assert!(is_drawn);
    game.driver.click("Go to");
    let camera = game.driver.editor().viewport().1.camera;
    assert_near(camera.eye + camera.forward() * 8.0, (game.guests[0].play.position() + DVec3::Y * 1.7).into());

    let first_invite = game.invite();
    game.driver.click("Remove");
    assert!(game.why_it_ended(0).contains("removed"));
    game.until(|game| game.driver.shows("Hosting 0 guests"));
    assert_ne!(game.invite(), first_invite);
    game.join("Bob");
}

#[test]
fn notes_are_pins_that_outlive_a_crash_and_enter_the_map_only_when_accepted() {
    let mut game = Game::of_two();
    game.leave_note("@gate", jpeg(320, 200));
    game.until(|game| game.driver.shows("Ann left a note"));
    game.driver.click("Go to the note");
    let camera = game.driver.editor().viewport().1.camera;
    assert_near(camera.eye, EYE);
    assert_near(camera.forward(), (engine_base::space::facing(0.5, 0.25) * DVec3::Z).into());
    game.leave_note("Too\ndark", [&jpeg(320, 200)[..20], &[7; 300]].concat());
    game.until(|game| game.driver.shows("Its picture is left out"));
    assert_eq!(game.driver.text(), YARD);

    let Game { driver, project, .. } = game;
    drop(driver);
    let mut driver = launch(Some(&project.map), &project);
    assert!(driver.shows("This map has 2 open notes"));
    driver.click("Show them");
    assert!(driver.shows("No picture: it is not a JPEG"));
    driver.click("Picture from Ann");
    assert!(driver.shows("What Ann saw"));
    driver.press(Key::Escape);
    driver.click("Accept note 1");
    assert!(driver.text().contains("Text = '@gate';") && driver.text().contains("Author = Ann;"), "{}", driver.text());
    assert!(driver.shows("In the map") && driver.shows("Notes (1)") && driver.steps_done() == 1);
    driver.assert_undoes_to(YARD);
    assert!(driver.shows("Accept note 1") && driver.shows("Notes (2)"));
    driver.press_with(CTRL, Key::Y);
    assert!(driver.shows("In the map") && driver.shows("Notes (1)"));
    driver.press(Key::Delete);
    assert!(!driver.shows("In the map") && driver.shows("Notes (1)"));
    driver.show_tab("Palette");
    driver.click("Pin 2");
    assert!(driver.shows("Tick off note 2") && driver.selected().is_empty());

    let with_pin = driver.picture();
    driver.click("Tick off note 2");
    assert!(differing(&with_pin, &driver.picture()) > 200);
    driver.click("Discard ticked");
    driver.click("Bring back");
    driver.click("Discard note 1");
    let mut driver = launch(Some(&project.map), &project);
    driver.command("show the guests' notes");
    assert!(driver.shows("Too\ndark") && !driver.shows("@gate") && !driver.shows("open note"));
}

#[test]
fn a_guest_s_path_and_death_are_drawn_after_the_game_and_outlast_playing_alone() {
    let mut game = Game::of_two();
    game.driver.command("show the players' paths");
    let start = game.guests[0].play.position();
    game.guests[0].input.movement = DVec2::Y;
    game.until(|game| game.guests[0].play.position().distance(start) > 4.0);
    game.guests[0].input = Input::default();
    game.until(|game| game.driver.editor().play().unwrap().participants()[1].feet.distance(start) > 4.0);
    game.project.write("yard.map", yard_with(&[("hazard", (game.guests[0].play.position() + DVec3::Y).into())]));
    game.until(|game| game.driver.shows("Ann: Died"));
    game.driver.click("End the game");
    game.driver.click("End it");

    let driver = &mut game.driver;
    driver.press(Key::F5);
    driver.press(Key::F8);
    driver.click_containing("Ann: Died");
    let camera = driver.editor().viewport().1.camera;
    assert!((camera.eye + camera.forward() * 8.0).distance(start) > 4.0);
    driver.step_until(|driver| !driver.shows("The game has ended"));
    let with_path = driver.picture();
    driver.click("Path of Ann");
    assert!(differing(&with_path, &driver.picture()) > 200 && !driver.shows("Ann: Died"));
    driver.click("Clear");
    assert!(driver.shows("No paths") && driver.harness.query_by_role_and_label(Role::Tab, "Hosting").is_none());
}

#[test]
fn watching_a_route_asks_and_then_starts_again_with_the_same_guests() {
    let mut game = Game::of_two_in(&yard_with(&[("goal", [0.0, 1.0, 9.0])]));
    game.driver.press(Key::F12);
    game.driver.press_with(SHIFT, Key::F12);
    game.driver.click("Start again and watch");
    game.until(|game| game.guests[0].has_heard("The host has started again"));
    game.until(|game| game.driver.editor().play().unwrap().finished_at().is_some());
    game.assert_goes_on("after the route");
}

#[test]
fn the_game_goes_on_in_the_window_that_follows_a_lost_graphics_device() {
    let Game { mut driver, guests, project, is_window_hidden } = Game::of_two();
    lose(&driver.device);
    driver.harness.run_steps(2);
    let driver = Driver::start_with(None, None, [1200.0, 800.0], driver.harness.into_state().rescue());
    let mut game = Game { driver, guests, project, is_window_hidden };
    game.assert_goes_on("in the new window");
    game.until(|game| game.driver.shows("Hosting 1 guest"));
}

#[test]
fn guests_begin_at_the_level_s_start_whichever_zone_is_current() {
    let map = YARD.replace("    mesh well", "    mesh player_start 'Models\\well.x';\n    mesh well");
    let map = map.replace("[\\zone 1]", "  [player_start\\]\n    Pos = 5; 0; 5;\n  [\\player_start]\n[\\zone 1]");
    let game = Game::of_two_in(&map);
    assert_eq!(game.driver.document().current_zone().unwrap().number(), Some(0));
    assert_eq!(game.guests[0].play.zone().number(), Some(1));
}

#[test]
fn the_window_is_seldom_drawn_while_nobody_has_joined() {
    let mut game = Game::of_two();
    let rest = |game: &Game| game.driver.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay;
    assert!(rest(&game) < Duration::from_millis(50));
    game.guests.clear();
    game.until(|game| rest(game) > Duration::from_millis(100));
}
