//! What a shared game adds to the picture: names, the chat, pointers, the list of players and the form of a note.
//!
//! The [`Overlay`] reads its keys before the player's controls are read, so that what is typed never steers, and paints
//! after the HUD. All that it shows is asked of the [`Party`] in each frame. Whatever another player wrote is laid out
//! as plain text.

mod chat;
mod colours;
mod name_tags;
mod note_form;
mod note_picture;
mod pointers;
mod roster;
mod status;

use eframe::egui::{self, Key};
use engine_level::scene::Camera;
use engine_net::Party;
use engine_render::{Gpu, Target};
use engine_runtime::Play;
use engine_runtime::prelude::*;

use crate::keys::{take_press, was_pressed};
use crate::world_painter::WorldPainter;
use chat::Chat;
use note_form::NoteForm;

pub use chat::lay_out_chat;
pub use colours::player_colour;
pub use roster::{MemberAction, Roster};
pub use status::{fetched_share, fetched_text, link_status};

/// The key that is held to see who is in.
pub const PLAYERS_KEY: Key = Key::Tab;

/// The state of all that a shared game shows over the picture.
#[derive(Default)]
pub struct Overlay {
    chat: Chat,
    note: Option<NoteForm>,
    /// Whether a note is to be opened once this frame's picture has been drawn.
    is_note_due: bool,
}

impl Overlay {
    /// Whether the chat's line or a note is open.
    pub fn is_typing(&self) -> bool {
        self.chat.is_open() || self.note.is_some() || self.is_note_due
    }

    /// Opens the chat or a note, or points, if the key for that was pressed.
    pub fn read_keys(&mut self, ctx: &egui::Context, party: &mut Party, play: &Play) {
        if self.is_typing() {
            return;
        }
        if take_press(ctx, Key::Enter) {
            self.chat.open();
        } else if party.takes_notes() && take_press(ctx, Key::N) {
            self.is_note_due = true;
        } else if was_pressed(ctx, Key::G)
            && let Some(spot) = play.spot_ahead()
        {
            party.point_at(spot);
        }
    }

    /// Opens the note that was asked for, if any, with what has just been drawn into `target`.
    pub fn capture_note(&mut self, ctx: &egui::Context, play: &Play, camera: &Camera, target: &Target, gpu: &Gpu) {
        if std::mem::take(&mut self.is_note_due) {
            let spot = play.spot_ahead().unwrap_or(play.position());
            let picture = note_picture::capture(target, gpu);
            self.note = Some(NoteForm::new(ctx, spot, camera, picture));
        }
    }

    /// Paints the names and the pointers, which belong to places in the world.
    pub fn paint_in_world(world: &WorldPainter<'_>, party: &Party, play: &Play) {
        let participants = play.participants();
        name_tags::paint(world, &participants);
        pointers::paint(world, party, &participants);
    }

    /// Shows the chat and the note over the picture, which `ui` covers. They take text only if `can_type`.
    pub fn show(&mut self, ui: &mut egui::Ui, party: &mut Party, can_type: bool) {
        self.chat.show(ui, party, can_type);
        self.note.take_if(|note| !note.show(ui, party, can_type));
    }
}

/// The part of the line of keys that only a shared game has.
pub fn keys_help(takes_notes: bool) -> String {
    let note = if takes_notes { "  ·  N leaves a note" } else { "" };
    format!("Enter chats  ·  G points{note}  ·  Tab lists the players")
}
