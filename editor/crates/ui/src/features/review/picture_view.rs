//! A note's picture, as large as the window allows.

use editor_session::review::{BadPicture, Note, decode_picture};
use eframe::egui::{self, TextureHandle, vec2};

use super::thumbnails::texture_of;
use crate::widgets;
use crate::workbench::{Popup, Requests, Workbench};

/// The room that is left for the text, the button and the margins, in points.
const AROUND: egui::Vec2 = vec2(120.0, 230.0);

pub struct PictureView {
    author: String,
    text: String,
    texture: TextureHandle,
}

impl PictureView {
    pub fn of(ctx: &egui::Context, note: &Note) -> Result<Self, BadPicture> {
        let picture = decode_picture(note.picture.as_deref().unwrap_or_default())?;
        Ok(Self {
            author: note.remark.author.clone(),
            text: note.remark.text.clone(),
            texture: texture_of(ctx, &picture),
        })
    }
}

impl Popup for PictureView {
    fn show(&mut self, ctx: &egui::Context, _: &Workbench, _: &mut Requests) -> bool {
        let room = (ctx.content_rect().size() - AROUND).max(vec2(200.0, 120.0));
        let size = self.texture.size_vec2() * (room / self.texture.size_vec2()).min_elem().min(2.0);
        let modal = widgets::modal(ctx, "note's picture").show(ctx, |ui| {
            ui.set_width(size.x.max(300.0));
            widgets::truncated_label(ui, egui::RichText::new(format!("What {} saw", self.author)).heading());
            ui.add(egui::Image::new(&self.texture).fit_to_exact_size(size));
            egui::ScrollArea::vertical().max_height(70.0).show(ui, |ui| ui.label(&self.text));
            widgets::dialog_buttons(ui, &["Close"])
        });
        modal.inner.is_none() && !modal.should_close()
    }
}
