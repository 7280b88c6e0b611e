//! The small pictures of the notes that are in sight.

use std::collections::HashMap;

use editor_session::review::{Note, NoteId, decode_picture};
use eframe::egui::{self, TextureHandle};
use image::{DynamicImage, RgbImage};

const LONGEST_SIDE: u32 = 192;
/// Past this many, they are all dropped, and those in sight are made again.
const MOST_KEPT: usize = 100;

#[derive(Default)]
pub struct Thumbnails {
    /// Each is a texture, or else why there is none.
    made: HashMap<NoteId, Result<TextureHandle, String>>,
    /// Only one is made in a frame, so that a long list opens at once.
    has_made_one: bool,
}

impl Thumbnails {
    pub fn begin_frame(&mut self) {
        self.has_made_one = false;
        if self.made.len() > MOST_KEPT {
            self.made.clear();
        }
    }

    pub fn get(&mut self, ctx: &egui::Context, note: &Note) -> Option<&TextureHandle> {
        if !self.made.contains_key(&note.id) {
            ctx.request_repaint();
            if std::mem::replace(&mut self.has_made_one, true) {
                return None;
            }
            let picture = decode_picture(note.picture.as_ref()?).map_err(|fault| fault.to_string());
            let small = picture.map(|picture| DynamicImage::from(picture).thumbnail(LONGEST_SIDE, LONGEST_SIDE));
            self.made.insert(note.id, small.map(|small| texture_of(ctx, &small.into_rgb8())));
        }
        self.made.get(&note.id)?.as_ref().ok()
    }

    /// Why a picture that was kept could not be decoded after all.
    pub fn fault_of(&self, id: NoteId) -> Option<&str> {
        self.made.get(&id)?.as_ref().err().map(String::as_str)
    }
}

pub fn texture_of(ctx: &egui::Context, picture: &RgbImage) -> TextureHandle {
    let size = [picture.width() as usize, picture.height() as usize];
    ctx.load_texture("a note's picture", egui::ColorImage::from_rgb(size, picture), egui::TextureOptions::LINEAR)
}
