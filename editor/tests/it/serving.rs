//! `map-tool serve`, and `walk --join`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use editor_testing::Project;
use editor_testing::ground::{USUAL, quarters};
use engine_net::{JoinOptions, Joining};
use engine_runtime::Behaviours;
use serde_json::{Value, json};

use crate::support::tool::{TOOL, edit, run};

/// It is ended when it is dropped.
struct Server {
    process: Child,
    invite: String,
}

impl Server {
    fn start(project: &Project) -> Self {
        let mut command = Command::new(TOOL);
        command.arg("serve").arg(&project.map).args(["--listen", "127.0.0.1:0"]);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let invite = serde_json::from_str::<Value>(&line).unwrap()["invite"].as_str().unwrap().to_owned();
        Self { process, invite }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn hill() -> Project {
    let project = quarters([USUAL; 4]);
    let hill = json!({"op": "raise", "points": [[0, 10]], "radius": 15, "by": 3});
    assert_eq!(edit(&project, &[json!({"op": "add", "type": "start", "at": [0, -10]}), hill]).code, 0);
    project
}

#[test]
fn a_guest_with_no_files_walks_up_the_host_s_hill_and_counts_who_is_there() {
    let (project, elsewhere) = (hill(), Project::new(""));
    let server = Server::start(&project);
    let (address, secret) = server.invite.split_once('/').unwrap();
    assert!(address.starts_with("127.0.0.1:") && secret.chars().all(|letter| letter.is_ascii_alphanumeric()));
    let walk = format!("walk --join {} --to 0,10", server.invite);
    let report = run(&elsewhere, &walk).json();
    assert_eq!((&report["arrived"], &report["players"]), (&json!(true), &json!(1)));
    assert!((report["position"][1].as_f64().unwrap() - 3.0).abs() < 0.05, "{report}");

    let _other =
        Joining::start(server.invite.parse().unwrap(), JoinOptions::default()).wait(&Behaviours::default()).unwrap();
    assert_eq!(run(&elsewhere, &walk).json()["players"], 2);
}

#[test]
fn a_wrong_invite_is_refused_without_being_repeated() {
    let project = hill();
    let server = Server::start(&project);
    let (most, last) = server.invite.split_at(server.invite.len() - 1);
    for wrong in [format!("{most}{}", if last == "a" { "b" } else { "a" }), most.to_owned()] {
        let refused = run(&project, &format!("walk --join {wrong} --to 0,0"));
        assert_eq!((refused.code, refused.output.as_str()), (2, ""));
        assert!(refused.messages.contains("invite") && !refused.messages.contains(most), "{}", refused.messages);
    }
}

#[test]
fn an_address_that_is_taken_is_named() {
    let project = hill();
    let server = Server::start(&project);
    let address = server.invite.split_once('/').unwrap().0;
    let second = run(&project, &format!("serve yard.map --listen {address}"));
    assert!(second.code == 2 && second.messages.contains(address), "{}", second.messages);
}

#[cfg(unix)]
#[test]
fn a_server_that_is_asked_to_end_tells_its_guests() {
    use engine_net::Metronome;
    use engine_runtime::{Input, Play};

    let project = hill();
    let mut server = Server::start(&project);
    let joining = Joining::start(server.invite.parse().unwrap(), JoinOptions::default());
    let (mut party, mut play) = joining.wait(&Behaviours::default()).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill {}", server.process.id())]).status().unwrap().success());
    let mut metronome = Metronome::default();
    let ended = std::iter::repeat_with(|| {
        metronome.wait();
        party.update(&mut play, &Input::default(), Play::STEP)
    })
    .take(6000)
    .find_map(Result::err);
    assert_eq!(ended.unwrap().to_string(), "the host has ended the game");
    assert!(server.process.wait().unwrap().success());
}
