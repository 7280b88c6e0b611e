//! `map-tool serve` hosts a map with no window and no player of its own, until it is interrupted.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result};
use editor_app::program::say;
use engine_net::{HostOptions, Metronome, Party};
use engine_runtime::{Event, Input, Play, Start};
use serde_json::json;

use crate::shared::level::open;
use crate::shared::output::{Outcome, print_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The map to host
    map: PathBuf,
    /// The only address to listen on, such as 192.168.1.20:47620. Port 0 takes a free one
    #[arg(long, value_name = "ADDRESS:PORT")]
    listen: SocketAddr,
}

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let level = open(&arguments.map, root)?;
    let mut play = Play::start(level, Start::default()).with_context(|| arguments.map.display().to_string())?;
    // Ending in good order tells the guests at once, and they need not wait for the connection to time out.
    let is_interrupted = Arc::new(AtomicBool::new(false));
    let flag = is_interrupted.clone();
    ctrlc::set_handler(move || flag.store(true, Ordering::SeqCst)).context("cannot listen for Ctrl+C")?;

    let options = HostOptions { name: String::new(), has_player: false, allows_aids: true, takes_notes: false };
    let mut party = Party::host(arguments.listen, &mut play, options)?;
    print_json(&json!({"invite": party.invite().map(|invite| invite.to_string())}))?;

    let mut metronome = Metronome::default();
    let mut chat_shown_until = Instant::now();
    while !is_interrupted.load(Ordering::SeqCst) {
        metronome.wait();
        party.update(&mut play, &Input::default(), Play::STEP)?;
        for event in play.take_events() {
            if let Event::Warning(warning) = event {
                say(format_args!("{}: warning: {warning}", arguments.map.display()));
            }
        }
        for line in party.chat().iter().filter(|line| line.at >= chat_shown_until) {
            match &line.from {
                Some(name) => say(format_args!("<{name}> {}", line.text)),
                None => say(format_args!("* {}", line.text)),
            }
        }
        chat_shown_until = Instant::now();
    }
    Ok(Outcome::AllWell)
}
