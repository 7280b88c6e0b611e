//! What the people in a game show and tell each other: who is in, chat, pointers and notes.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use engine_map::ZoneId;
use engine_runtime::PlayerId;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::protocol::{LARGEST_PICTURE, Listed, are_in_the_world};
use crate::text::{self, LONGEST_CHAT};

const MOST_CHAT_LINES: usize = 200;
const POINTER_LIFE: Duration = Duration::from_secs(8);

/// Somebody who is in the game, or is fetching its level.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub id: PlayerId,
    pub name: String,
    pub is_host: bool,
    pub is_own: bool,
    pub is_loading: bool,
    /// How long a packet takes to the host and back.
    pub round_trip: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChatLine {
    /// `None` for a notice, such as that somebody has joined.
    pub from: Option<String>,
    pub player: Option<PlayerId>,
    pub text: String,
    pub at: Instant,
}

/// A spot that a player has pointed at.
#[derive(Clone, Debug, PartialEq)]
pub struct Pointer {
    pub player: PlayerId,
    pub name: String,
    pub at: DVec3,
    pub since: Instant,
}

/// A note as its author leaves it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NewNote {
    pub text: String,
    /// The spot that it is about.
    pub at: DVec3,
    /// Where that was seen from.
    pub eye: DVec3,
    pub yaw: f64,
    pub pitch: f64,
    /// A JPEG, or nothing.
    pub picture: Vec<u8>,
}

/// A note as the host gets it.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub author: String,
    /// The zone that its author was in.
    pub zone: ZoneId,
    pub text: String,
    pub at: DVec3,
    pub eye: DVec3,
    pub yaw: f64,
    pub pitch: f64,
    /// These bytes are a guest's, and may be anything.
    pub picture: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoteError {
    #[error("the host takes no notes")]
    NotTaken,
    #[error("the note has no text")]
    Empty,
    #[error("the picture has over {} KiB", LARGEST_PICTURE / 1024)]
    PictureTooLarge,
    #[error("the note is about no place in the world")]
    Nowhere,
    #[error("the host cannot be reached just now: try again in a moment")]
    NotSent,
    #[error("the host takes no more notes from you")]
    TooMany,
}

/// A [`NewNote`] as a message.
#[derive(Serialize, Deserialize)]
pub struct SentNote {
    pub text: String,
    at: [f64; 3],
    eye: [f64; 3],
    view: [f64; 2],
    picture: Vec<u8>,
}

impl SentNote {
    pub fn of(note: NewNote) -> Result<Self, NoteError> {
        let NewNote { text, at, eye, yaw, pitch, picture } = note;
        Self { text, at: at.into(), eye: eye.into(), view: [yaw, pitch], picture }.checked()
    }

    pub fn checked(mut self) -> Result<Self, NoteError> {
        self.text = text::paragraphs(&self.text);
        if self.text.is_empty() {
            Err(NoteError::Empty)
        } else if self.picture.len() > LARGEST_PICTURE {
            Err(NoteError::PictureTooLarge)
        } else if !are_in_the_world(self.at.into_iter().chain(self.eye).chain(self.view)) {
            Err(NoteError::Nowhere)
        } else {
            Ok(self)
        }
    }

    pub fn signed(self, author: String, zone: ZoneId) -> Note {
        let Self { text, at, eye, view: [yaw, pitch], picture } = self;
        Note { author, zone, text, at: at.into(), eye: eye.into(), yaw, pitch, picture }
    }
}

/// The members, the chat and the pointers, which each end keeps for its window to show.
#[derive(Default)]
pub struct Board {
    pub listed: Vec<Listed>,
    pub chat: VecDeque<ChatLine>,
    pointers: BTreeMap<PlayerId, Pointer>,
}

impl Board {
    pub fn name_of(&self, player: PlayerId) -> Option<&str> {
        self.listed.iter().find(|listed| listed.player == player.number()).map(|listed| listed.name.as_str())
    }

    pub fn add_chat(&mut self, player: Option<PlayerId>, said: &str) {
        let from = player.map(|player| text::name(self.name_of(player).unwrap_or_default()));
        self.chat.push_back(ChatLine { from, player, text: text::line(said, LONGEST_CHAT), at: Instant::now() });
        self.chat.drain(..self.chat.len().saturating_sub(MOST_CHAT_LINES));
    }

    /// Replaces a player's pointer.
    pub fn add_pointer(&mut self, player: PlayerId, at: [f64; 3]) {
        self.pointers.retain(|_, pointer| pointer.since.elapsed() < POINTER_LIFE);
        if let Some(name) = self.name_of(player).filter(|_| are_in_the_world(at)) {
            self.pointers
                .insert(player, Pointer { player, name: name.to_owned(), at: at.into(), since: Instant::now() });
        }
    }

    pub fn pointers(&self) -> impl Iterator<Item = &Pointer> {
        self.pointers.values().filter(|pointer| pointer.since.elapsed() < POINTER_LIFE)
    }

    pub fn members(&self, own: PlayerId) -> Vec<Member> {
        let member = |listed: &Listed| {
            let id = PlayerId::from_number(listed.player);
            Member {
                id,
                name: listed.name.clone(),
                is_host: id == PlayerId::HOST,
                is_own: id == own,
                is_loading: listed.is_loading,
                round_trip: listed.round_trip_ms.map(|milliseconds| Duration::from_millis(milliseconds.into())),
            }
        };
        self.listed.iter().map(member).collect()
    }
}
