//! A host and its guests in one thread, with real links on the loopback address.

use std::net::SocketAddr;
use std::path::Path;
use std::time::{Duration, Instant};

use engine_level::{Level, store};
use engine_net::protocol::{GAME, ToGuest, ToHost, encode, protocol};
use engine_net::{Ended, HostOptions, Invite, JoinError, JoinOptions, Joining, Metronome, Party};
use engine_runtime::prelude::*;
use engine_runtime::{Behaviours, Input, Play, Start};
use engine_transport::{Link, connect};
use glam::DVec3;

const PATIENCE: Duration = Duration::from_secs(120);

pub fn sample() -> Level {
    store::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../samples/valley/valley.map"), None).unwrap()
}

pub fn loopback() -> SocketAddr {
    ([127, 0, 0, 1], 0).into()
}

pub struct End {
    pub party: Party,
    pub play: Play,
    pub input: Input,
    pub ended: Option<Ended>,
}

impl End {
    fn of(party: Party, play: Play) -> Self {
        Self { party, play, input: Input::default(), ended: None }
    }

    pub fn feet_of(&self, name: &str) -> Option<DVec3> {
        self.play.participants().into_iter().find(|player| player.name == name).map(|player| player.feet)
    }

    pub fn names(&self) -> Vec<String> {
        self.party.members().into_iter().map(|member| member.name).collect()
    }

    pub fn has_read(&self, text: &str) -> bool {
        self.party.chat().iter().any(|line| line.text == text)
    }
}

pub struct Room {
    /// `None` once the host has gone.
    pub host: Option<End>,
    pub guests: Vec<End>,
    pub folder: tempfile::TempDir,
    metronome: Metronome,
}

impl Room {
    /// A host called Hal, in two flat zones.
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(change: impl FnOnce(&mut HostOptions)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let level =
            store::open(&engine_testing::write(folder.path(), "host/m.map", engine_testing::MEADOW), None).unwrap();
        let mut options =
            HostOptions { name: "Hal".to_owned(), has_player: true, allows_aids: true, takes_notes: true };
        change(&mut options);
        let mut play = Play::start(level, Start::default()).unwrap();
        let party = Party::host(loopback(), &mut play, options).unwrap();
        Self { host: Some(End::of(party, play)), guests: Vec::new(), folder, metronome: Metronome::default() }
    }

    pub fn host(&mut self) -> &mut End {
        self.host.as_mut().unwrap()
    }

    pub fn invite(&mut self) -> Invite {
        self.host().party.invite().unwrap()
    }

    pub fn step(&mut self) {
        self.metronome.wait();
        for end in self.host.iter_mut().chain(&mut self.guests).filter(|end| end.ended.is_none()) {
            end.ended = end.party.update(&mut end.play, &end.input, Play::STEP).err();
        }
    }

    #[track_caller]
    pub fn until(&mut self, mut is_so: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(start.elapsed() < PATIENCE, "it never came about");
            self.step();
        }
    }

    /// Adds a guest, and gives its index.
    #[track_caller]
    pub fn join(&mut self, name: &str) -> usize {
        let invite = self.invite();
        self.join_by(invite, name).unwrap()
    }

    pub fn join_by(&mut self, invite: Invite, name: &str) -> Result<usize, JoinError> {
        let cache = Some(self.folder.path().join("cache"));
        let mut joining = Joining::start(invite, JoinOptions { name: name.to_owned(), cache });
        let mut outcome = None;
        self.until(|_| {
            outcome = joining.poll(Behaviours::default);
            outcome.is_some()
        });
        let (party, play) = outcome.unwrap()?;
        self.guests.push(End::of(party, play));
        Ok(self.guests.len() - 1)
    }

    /// A link that has been given a player, on which a test can send whatever it likes.
    pub fn join_bare(&mut self, name: &str) -> Link {
        let link = connect(&self.invite(), &protocol()).unwrap();
        for message in [ToHost::Hello { name: name.to_owned() }, ToHost::Ready] {
            link.channel(GAME).send(encode(&message)).unwrap();
        }
        let mut is_in = false;
        self.until(|_| {
            while let Some(bytes) = link.channel(GAME).try_receive().unwrap() {
                is_in |= matches!(postcard::from_bytes(&bytes).unwrap(), ToGuest::Updates(_));
            }
            is_in
        });
        link
    }
}
