//! Hosting and joining from a game's window, on the loopback address: its menus, its keys and what it draws.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use editor_testing::{Project, YARD};
use eframe::egui::{self, Key, Modifiers, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use engine_host::{Game, GameWindow, Launch, who_can_reach};
use engine_net::{HostOptions, LARGEST_PICTURE, Party};
use engine_runtime::{Event, Play};

use crate::support::window::step_hidden;

const ANY_PORT: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);
const DEADLINE: Duration = Duration::from_secs(120);

type Window = Harness<'static, GameWindow<Walk>>;

#[derive(Default)]
struct Walk {
    has_aids: bool,
    starts: u32,
    keys_heard: Vec<Key>,
}

impl Game for Walk {
    fn has_aids(&self) -> bool {
        self.has_aids
    }

    fn started(&mut self, _: &mut Play) {
        self.starts += 1;
    }

    fn event(&mut self, _: &mut Play, event: &Event) {
        self.starts += u32::from(*event == Event::StartedAgain);
    }

    fn window_event(&mut self, event: &egui::Event) {
        if let egui::Event::Key { key, pressed: true, .. } = event {
            self.keys_heard.push(*key);
        }
    }
}

fn window(name: &str, mut launch: Launch, has_aids: bool) -> Window {
    launch.name = Some(name.to_owned());
    let game = Walk { has_aids, ..Walk::default() };
    Harness::builder()
        .with_accessibility_check(false)
        .with_size([600.0, 560.0])
        .wgpu()
        .build_eframe(|context| GameWindow::new(context.wgpu_render_state.as_ref().unwrap(), game, launch))
}

/// Ann hosts the yard and Bob, whose game has the aids, joins her. Both are then in play.
fn ann_and_bob(project: &Project, host_has_aids: bool) -> [Window; 2] {
    let mut ann = window("Ann", Launch::of(&project.map), host_has_aids);
    ann.state_mut().session.host(ANY_PORT);
    ann.run_steps(3);
    click(&mut ann, "Resume");
    let mut launch = Launch::default();
    launch.join = Some(ann.state().session.invite().unwrap().to_owned());
    let mut windows = [ann, window("Bob", launch, true)];
    run_until(&mut windows, "Bob is in", |windows| windows.iter().all(|window| player_count(window) == 2));
    windows
}

#[track_caller]
fn run_until<const N: usize>(windows: &mut [Window; N], what: &str, is_so: impl Fn(&[Window; N]) -> bool) {
    let started = Instant::now();
    while !is_so(windows) {
        assert!(started.elapsed() < DEADLINE, "it never came about that {what}");
        windows.iter_mut().for_each(Window::step);
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn click(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    window.run_steps(3);
}

fn press(window: &mut Window, key: Key) {
    window.key_press(key);
    window.run_steps(3);
}

fn key_event(key: Key, pressed: bool) -> egui::Event {
    egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE }
}

/// Types lower-case letters within the next frame, as a keyboard reports them.
fn type_letters(window: &mut Window, letters: &str) {
    for letter in letters.chars().map(String::from) {
        let key = Key::from_name(&letter).unwrap();
        window.input_mut().events.extend([key_event(key, true), egui::Event::Text(letter), key_event(key, false)]);
    }
}

fn fill(window: &mut Window, role: Role, label: &str, text: &str) {
    window.get_by_role_and_label(role, label).focus();
    window.run_steps(2);
    window.key_press_modifiers(Modifiers::COMMAND, Key::A);
    window.event(egui::Event::Text(text.to_owned()));
    window.run_steps(2);
}

fn shows(window: &Window, text: &str) -> bool {
    window.query_all_by_label_contains(text).next().is_some()
}

fn play(window: &Window) -> &Play {
    &window.state().view.as_ref().unwrap().play
}

fn party(window: &Window) -> &Party {
    window.state().view.as_ref().unwrap().party.as_ref().unwrap()
}

fn player_count(window: &Window) -> usize {
    window.state().view.as_ref().map_or(0, |view| view.play.world().players().count())
}

fn has_copied(window: &Window, text: &str) -> bool {
    window.output().platform_output.commands.contains(&egui::OutputCommand::CopyText(text.to_owned()))
}

#[test]
fn the_menus_host_join_and_remove_and_say_what_went_wrong() {
    let project = Project::new(YARD);
    let mut ann = window("Ann", Launch::of(&project.map), false);
    ann.get_by_label("Host…").focus();
    ann.step();
    press(&mut ann, Key::Enter);
    assert!(ann.state().view.is_none());
    click(&mut ann, "127.0.0.1");
    // Any other choice would listen on the network.
    assert_eq!(ann.get_by_label("127.0.0.1").accesskit_node().toggled(), Some(true.into()));
    let taken = UdpSocket::bind(ANY_PORT).unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    fill(&mut ann, Role::SpinButton, "UDP port", &port);
    click(&mut ann, "Start hosting");
    assert!(ann.state().view.is_none() && shows(&ann, &format!("127.0.0.1:{port}")));
    fill(&mut ann, Role::SpinButton, "UDP port", "0");
    click(&mut ann, "Start hosting");
    let invite = ann.state().session.invite().unwrap().to_owned();
    ann.get_by_label("Copy").click();
    ann.step();
    assert!(invite.starts_with("127.0.0.1:") && has_copied(&ann, &invite));

    let mut bob = window("nobody", Launch::default(), false);
    click(&mut bob, "Join…");
    fill(&mut bob, Role::TextInput, "Your name", "Bob");
    fill(&mut bob, Role::TextInput, "Invite", "hello");
    click(&mut bob, "Join");
    assert!(shows(&bob, "this is not an invite"));
    fill(&mut bob, Role::TextInput, "Invite", &invite);
    press(&mut bob, Key::Enter);
    let mut windows = [ann, bob];
    run_until(&mut windows, "Bob is in", |[ann, bob]| shows(ann, "2 players") && player_count(bob) == 2);
    assert!(windows[0].query_by_label("Bob").is_some() && !shows(&windows[0], "Go to"));

    click(&mut windows[0], "Remove");
    run_until(&mut windows, "Bob is told", |[_, bob]| bob.state().view.is_none() && shows(bob, "removed"));
    assert!(windows[0].state().session.invite().is_some_and(|new| new != invite));
}

#[test]
fn joining_a_host_that_does_not_answer_can_be_cancelled() {
    let project = Project::new(YARD);
    let mut ann = window("Ann", Launch::of(&project.map), false);
    ann.state_mut().session.host(ANY_PORT);
    ann.step();
    let silent = UdpSocket::bind(ANY_PORT).unwrap();
    let invite = party(&ann).invite().unwrap().with_address(silent.local_addr().unwrap().to_string()).unwrap();
    let mut launch = Launch::default();
    launch.join = Some(invite.to_string());
    let mut bob = window("Bob", launch, false);
    bob.run_steps(2);
    assert!(bob.state().session.is_joining() && shows(&bob, "Connecting…"));
    click(&mut bob, "Cancel");
    assert!(!bob.state().session.is_joining() && shows(&bob, "Join a game"));
    click(&mut bob, "Cancel");
    assert!(!shows(&bob, "Join a game"));
}

#[test]
fn what_is_typed_into_the_chat_is_sent_as_it_is_and_steers_nothing() {
    let project = Project::new(YARD);
    let mut windows = ann_and_bob(&project, true);
    let [_, bob] = &mut windows;
    // On a slow computer, the key that opens the chat and the first letters fall into one frame.
    bob.input_mut().events.extend([key_event(Key::Enter, true), key_event(Key::Enter, false)]);
    type_letters(bob, "fv");
    bob.step();
    bob.state_mut().game.keys_heard.clear();
    type_letters(bob, "g");
    bob.key_down(Key::W);
    bob.event(egui::Event::Text(" <b>*x*</b>".to_owned()));
    bob.step();
    let before = (play(bob).position(), play(bob).world().time());
    run_until(&mut windows, "time passes", |[_, bob]| play(bob).world().time() > before.1 + 0.5);
    let [_, bob] = &mut windows;
    assert!((play(bob).position() - before.0).with_y(0.0).length() < 0.5 && bob.state().game.keys_heard.is_empty());
    assert!(!play(bob).is_flying() && !play(bob).is_third_person() && party(bob).pointers().count() == 0);
    bob.key_up(Key::W);
    press(bob, Key::Enter);
    run_until(&mut windows, "Ann has it", |[ann, _]| party(ann).chat().iter().any(|line| line.from.is_some()));

    let [ann, _] = &mut windows;
    press(ann, Key::Enter);
    assert!(shows(ann, "Bob: fvg <b>*x*</b>"));
    type_letters(ann, "no");
    press(ann, Key::Escape);
    assert!(!ann.state().view.as_ref().unwrap().is_typing() && !shows(ann, "Playing together"));
    press(ann, Key::Enter);
    press(ann, Key::Enter);
    assert_eq!(party(ann).chat().iter().filter(|line| line.from.is_some()).count(), 1);
}

#[test]
fn a_guest_points_lists_the_players_and_flies_only_where_the_host_allows_it() {
    for allows_aids in [false, true] {
        let project = Project::new(YARD);
        let mut windows = ann_and_bob(&project, allows_aids);
        let [_, bob] = &mut windows;
        assert_eq!(shows(bob, "F flies"), allows_aids);
        assert!(shows(bob, "G points") && !shows(bob, "leaves a note") && !shows(bob, "2 players"));
        bob.key_down(Key::Tab);
        bob.run_steps(2);
        assert!(shows(bob, "2 players"));
        bob.key_up(Key::Tab);

        // Dragging downwards makes Bob look at the ground.
        bob.drag_at(egui::pos2(300.0, 150.0));
        bob.hover_at(egui::pos2(300.0, 200.0));
        bob.hover_at(egui::pos2(300.0, 400.0));
        bob.drop_at(egui::pos2(300.0, 400.0));
        bob.run_steps(2);
        press(bob, Key::G);
        run_until(&mut windows, "Ann sees it", |[ann, _]| party(ann).pointers().any(|pointer| pointer.name == "Bob"));
        let [_, bob] = &mut windows;
        press(bob, Key::F);
        assert_eq!(play(bob).is_flying(), allows_aids);
        press(bob, Key::Escape);
        assert!(shows(bob, "Leave") && !shows(bob, "Remove") && !shows(bob, "Start again") && !shows(bob, "Invite"));
        assert_eq!(shows(bob, "Go to"), allows_aids);
    }
}

#[test]
fn a_shared_game_goes_on_while_it_is_paused_frozen_or_hidden() {
    let project = Project::new(YARD);
    let mut windows = [window("Ann", Launch::of(&project.map), false)];
    windows[0].state_mut().session.host(ANY_PORT);
    run_until(&mut windows, "the menu opens", |[ann]| shows(ann, "Playing together"));
    let time = |ann: &Window| play(ann).world().time();
    let before = time(&windows[0]);
    run_until(&mut windows, "time passes in the menu", |[ann]| time(ann) > before + 0.1);

    click(&mut windows[0], "Resume");
    windows[0].state_mut().view.as_mut().unwrap().is_frozen = true;
    let before = time(&windows[0]);
    run_until(&mut windows, "time passes while frozen", |[ann]| time(ann) > before + 0.1);

    let [ann] = &mut windows;
    let before = time(ann);
    let started = Instant::now();
    while time(ann) < before + 0.1 {
        assert!(started.elapsed() < DEADLINE, "time stands still while the window is hidden");
        step_hidden(&ann.ctx.clone(), ann.state_mut(), &[]);
    }
}

#[test]
fn guests_come_along_when_the_host_starts_again_and_are_told_when_it_ends() {
    let project = Project::new(YARD);
    let mut windows = ann_and_bob(&project, false);
    let [ann, _] = &mut windows;
    let invite = ann.state().session.invite().unwrap().to_owned();
    press(ann, Key::Escape);
    std::fs::remove_file(&project.map).unwrap();
    click(ann, "Start again");
    assert!(shows(ann, "yard.map") && player_count(ann) == 2 && ann.state().game.starts == 1);

    std::fs::write(&project.map, YARD).unwrap();
    click(ann, "Start again");
    run_until(&mut windows, "both start again", |windows| {
        windows.iter().all(|window| window.state().game.starts == 2 && player_count(window) == 2)
    });
    let [ann, _] = &mut windows;
    assert_eq!(ann.state().session.invite(), Some(&*invite));

    press(ann, Key::Escape);
    click(ann, "End the game");
    assert!(ann.state().view.is_none() && ann.state().session.invite().is_none());
    run_until(&mut windows, "Bob is told", |[_, bob]| bob.state().view.is_none() && shows(bob, "ended"));
}

#[test]
fn a_note_has_its_text_and_a_small_picture_of_the_world_alone() {
    let project = Project::new(YARD);
    let mut ann = window("Ann", Launch::of(&project.map), true);
    click(&mut ann, "Play");
    let view = ann.state_mut().view.as_mut().unwrap();
    let options = HostOptions { name: "Ann".to_owned(), has_player: true, allows_aids: true, takes_notes: true };
    view.party = Some(Party::host(ANY_PORT, &mut view.play, options).unwrap());
    ann.set_size(egui::vec2(1200.0, 500.0));
    ann.run_steps(2);
    assert!(shows(&ann, "N leaves a note"));
    let take_notes = |ann: &mut Window| ann.state_mut().view.as_mut().unwrap().party.as_mut().unwrap().take_notes();

    type_letters(&mut ann, "nno");
    ann.run_steps(2);
    press(&mut ann, Key::Escape);
    assert!(take_notes(&mut ann).is_empty() && !shows(&ann, "Leave a note") && !shows(&ann, "Playing together"));

    type_letters(&mut ann, "ngap");
    ann.run_steps(2);
    ann.key_press_modifiers(Modifiers::SHIFT, Key::Enter);
    ann.run_steps(2);
    type_letters(&mut ann, "here");
    press(&mut ann, Key::Enter);
    let [note] = &take_notes(&mut ann)[..] else { panic!("there should be one note") };
    assert_eq!((&*note.author, &*note.text), ("Ann", "gap\nhere"));
    assert!(note.eye.distance(play(&ann).position()) < 2.0 && note.picture.len() < LARGEST_PICTURE);
    let picture = image::load_from_memory_with_format(&note.picture, image::ImageFormat::Jpeg).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (960, 400));
    // The figures lie on a dark plate in this corner of the window.
    let on_screen = ann.render().unwrap().get_pixel(12, 20).0[2];
    assert!(picture.get_pixel(10, 16).0[2] > on_screen + 30);
}

#[test]
fn a_game_reads_the_arguments_for_hosting_and_joining() {
    let read = |line: &str| Launch::from_arguments(line.split(' ').map(Into::into));
    let launch = read("yard.map --host 127.0.0.1:0 --name=Аня").unwrap();
    assert_eq!((launch.host, launch.name.as_deref()), (Some(ANY_PORT), Some("Аня")));

    let project = Project::new(YARD);
    let mut play = Play::start(engine_level::store::open(&project.map, None).unwrap(), Default::default()).unwrap();
    let options = HostOptions { name: "Ann".to_owned(), has_player: true, allows_aids: false, takes_notes: false };
    let invite = Party::host(ANY_PORT, &mut play, options).unwrap().invite().unwrap().to_string();
    assert_eq!(read(&format!("--join {invite}")).unwrap().join, Some(invite.clone()));
    for line in ["--host 127.0.0.1", "--join hello", "--name", &format!("yard.map --join {invite}")] {
        assert!(read(line).is_err(), "{line}");
    }
}

#[test]
fn each_kind_of_address_says_who_can_reach_it() {
    for (address, who) in [
        ("127.0.0.1", "Only this"),
        ("::1", "Only this"),
        ("192.168.1.5", "local network"),
        ("fd00::5", "local network"),
        ("100.127.0.5", "Tailscale"),
        ("100.128.0.5", "internet"),
        ("2001:db8::5", "internet"),
    ] {
        assert!(who_can_reach(address.parse().unwrap()).contains(who), "{address}");
    }
}
