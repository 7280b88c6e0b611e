//! Hosting and joining, on the loopback address: a full server, a bad line, and edits in a large world.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use editor_session::script;
use editor_testing::in_repository;
use engine_level::store;
use engine_net::{HostOptions, Invite, JoinOptions, Joining, MOST_GUESTS, Metronome, Party};
use engine_runtime::prelude::*;
use engine_runtime::{Behaviours, Input, Play, Start};
use engine_testing::relay::{Conditions, Relay};

use crate::programs::{ONE_EDIT, tool};
use crate::report::{Cell, heading, median, megabytes, row, time};
use crate::worlds::{MILLION, OBJECTS_PER_ZONE, Worlds};

/// For how many steps each walk is measured.
const STEPS: u32 = 1800;
const EDITS: usize = 20;

pub fn run(worlds: &Worlds) -> Result<()> {
    heading(&["Work", "Target", "Measured"]);
    let cache = worlds.scratch("guests");
    time_full_server(&cache)?;
    time_bad_line(&cache)?;
    for per_zone in OBJECTS_PER_ZONE {
        time_edits(&worlds.map(MILLION, per_zone)?, &cache, per_zone)?;
    }
    Ok(())
}

/// `map-tool serve` on the sample. It is ended when it is dropped.
struct Server {
    process: Child,
    invite: Invite,
}

impl Server {
    fn start() -> Result<Self> {
        let mut command = tool(&[&"serve", &in_repository("samples/valley/valley.map"), &"--listen", &"127.0.0.1:0"]);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut line = String::new();
        BufReader::new(process.stdout.take().context("no output")?).read_line(&mut line)?;
        let printed: serde_json::Value = serde_json::from_str(&line)?;
        Ok(Self { process, invite: printed["invite"].as_str().context("no invite")?.parse()? })
    }

    /// The processor time of all its threads so far, in seconds. Only Linux says.
    fn processor_seconds(&self) -> Result<f64> {
        const TICKS_A_SECOND: f64 = 100.0;
        let status = std::fs::read_to_string(format!("/proc/{}/stat", self.process.id()))?;
        let user_and_system = status.split(' ').skip(13).take(2).map(str::parse::<f64>);
        Ok(user_and_system.sum::<Result<f64, _>>()? / TICKS_A_SECOND)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Err(error) = self.process.kill().and_then(|()| self.process.wait()) {
            eprintln!("the server was not ended: {error}");
        }
    }
}

fn joining(invite: &Invite, cache: &Path) -> Joining {
    Joining::start(invite.clone(), JoinOptions { name: "Guest".to_owned(), cache: Some(cache.to_owned()) })
}

fn bytes_of(party: &Party) -> f64 {
    (party.traffic().sent + party.traffic().received) as f64
}

/// Has a player run and look about, in a curve that changes every two seconds.
fn wandering(guest: usize, step: u32) -> Input {
    let mut random = fastrand::Rng::with_seed(guest as u64 * 1000 + u64::from(step / 120));
    let mut input = Input::default();
    input.movement.y = 1.0;
    input.look.x = (random.f64() - 0.5) * 0.04;
    input.run = random.bool();
    input.jump = step % 200 == 100;
    input
}

fn time_full_server(cache: &Path) -> Result<()> {
    let server = Server::start()?;
    let mut guests = Vec::new();
    for _ in 0..MOST_GUESTS {
        guests.push(joining(&server.invite, cache).wait(&Behaviours::default())?);
    }
    let mut metronome = Metronome::default();
    let mut walk = |guests: &mut [(Party, Play)], steps: std::ops::Range<u32>| -> Result<()> {
        for step in steps {
            metronome.wait();
            for (index, (party, play)) in guests.iter_mut().enumerate() {
                party.update(play, &wandering(index, step), Play::STEP)?;
            }
        }
        Ok(())
    };
    walk(&mut guests, 0..300)?;
    let bytes_before: Vec<_> = guests.iter().map(|(party, _)| bytes_of(party)).collect();
    let (began, processor_before) = (Instant::now(), server.processor_seconds()?);
    walk(&mut guests, 300..300 + STEPS)?;
    let seconds = began.elapsed().as_secs_f64();
    let cores = (server.processor_seconds()? - processor_before) / seconds;
    ensure!(seconds < f64::from(STEPS) * Play::STEP * 1.05, "the guests could not keep real time");
    ensure!(guests.iter().all(|(_, play)| play.participants().len() == MOST_GUESTS), "not everyone is in");

    let rates = guests.iter().zip(bytes_before).map(|((party, _), before)| (bytes_of(party) - before) / seconds);
    let most = rates.fold(0.0, f64::max);
    row(
        &["32 walking guests: the host", "0.5 cores"],
        [Cell { text: format!("{cores:.2} cores"), is_missed: cores >= 0.5 }],
    );
    let traffic = Cell { text: format!("{:.1} kB/s", most / 1e3), is_missed: most >= 20e3 };
    row(&["The busiest guest, both ways together", "20 kB/s"], [traffic]);
    Ok(())
}

/// The guest wanders through the sample's village.
fn time_bad_line(cache: &Path) -> Result<()> {
    let server = Server::start()?;
    let conditions = Conditions { delay: Duration::from_millis(150), loss: 0.05, seed: 1 };
    let relay = Relay::start(server.invite.address().parse()?, conditions);
    let invite = server.invite.with_address(relay.address().to_string())?;
    let (mut party, mut play) = joining(&invite, cache).wait(&Behaviours::default())?;
    let mut metronome = Metronome::default();
    let mut answers_at_once = true;
    for step in 0..STEPS {
        metronome.wait();
        let before = play.position();
        let is_resting = step % 300 < 30;
        party.update(&mut play, &if is_resting { Input::default() } else { wandering(0, step) }, Play::STEP)?;
        answers_at_once &= step != 30 || play.position() != before;
    }
    let answer = if answers_at_once { "the same frame" } else { "a later frame" };
    let work = "150 ms each way and 5% lost: the player answers in";
    row(&[work, "the same frame"], [Cell { text: answer.to_owned(), is_missed: !answers_at_once }]);
    let correction = play.largest_correction();
    let cell = Cell { text: format!("{correction:.3} units"), is_missed: correction >= 0.3 };
    row(&["The largest correction there", "0.3 units"], [cell]);
    Ok(())
}

/// Each time runs from the host's game being given the edit until the guest's has it. Both are stepped on one thread.
fn time_edits(map: &Path, cache: &Path, per_zone: usize) -> Result<()> {
    let mut level = store::open(map, None)?;
    let mut host = Play::start(level.clone(), Start::default())?;
    let options = HostOptions { name: "Host".to_owned(), has_player: true, allows_aids: true, takes_notes: true };
    let mut party = Party::host(([127, 0, 0, 1], 0).into(), &mut host, options)?;
    let mut metronome = Metronome::default();
    let began = Instant::now();
    let mut joining = joining(&party.invite().context("no invite")?, cache);
    let (mut guest_party, mut guest) = loop {
        metronome.wait();
        party.update(&mut host, &Input::default(), Play::STEP)?;
        if let Some(joined) = joining.poll(Behaviours::default) {
            break joined?;
        }
    };
    let fetched = format!("{}, {}", time(began.elapsed().as_secs_f64()), megabytes(bytes_of(&party)));
    row(&[&format!("Joining a million objects, {per_zone} a zone"), ""], [Cell::plain(fetched)]);

    let place_in = |play: &Play| play.level().map.zones()[0].objects().nth(1).map(|object| object.transform().pos);
    let mut step = |host: &mut Play, guest: &mut Play| -> Result<f64> {
        metronome.wait();
        party.update(host, &Input::default(), Play::STEP)?;
        guest_party.update(guest, &Input::default(), Play::STEP)?;
        Ok(party.traffic().sent as f64)
    };
    // Each edit is followed by a second of play, whose bytes are compared with those of a second with no edit.
    let (mut times, mut bytes, mut idle_bytes) = (Vec::new(), Vec::new(), Vec::new());
    let mut sent = step(&mut host, &mut guest)?;
    for round in 0..2 * EDITS {
        let is_edited = round % 2 == 1;
        if is_edited {
            script::run(&mut level, ONE_EDIT)?;
        }
        let (began, sent_before) = (Instant::now(), sent);
        host.follow(&level);
        while place_in(&guest) != place_in(&host) {
            step(&mut host, &mut guest)?;
        }
        times.extend(is_edited.then(|| began.elapsed().as_secs_f64()));
        while began.elapsed() < Duration::from_secs(1) {
            sent = step(&mut host, &mut guest)?;
        }
        if is_edited { &mut bytes } else { &mut idle_bytes }.push(sent - sent_before);
    }
    let worst = times.iter().copied().fold(0.0, f64::max);
    let text = format!("{}, at worst {}", time(median(times)), time(worst));
    row(&["An edit there reaches the guest", "200 ms"], [Cell { text, is_missed: worst >= 0.2 }]);
    row(
        &["It adds to what the host sends", ""],
        [Cell::plain(format!("{:.0} bytes", median(bytes) - median(idle_bytes)))],
    );
    Ok(())
}
