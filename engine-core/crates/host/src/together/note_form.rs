//! The form in which a player writes a note about what they saw.

use eframe::egui::{self, Button, Color32, Key, KeyboardShortcut, Modifiers, Rect, RichText, TextureHandle, vec2};
use engine_base::space::yaw_and_pitch;
use engine_level::scene::Camera;
use engine_net::{LONGEST_NOTE, NewNote, Party};
use glam::DVec3;

use super::note_picture::{NotePicture, PictureError};

const WIDTH: f32 = 440.0;
/// The height of all but the picture, in points.
const FORM_HEIGHT: f32 = 190.0;
const TALLEST_PICTURE: f32 = 248.0;

pub struct NoteForm {
    text: String,
    spot: DVec3,
    camera: Camera,
    jpeg: Vec<u8>,
    preview: Option<TextureHandle>,
    /// Why it has no picture, or why it was not sent.
    error: Option<String>,
    /// Whether its field has yet to take the keyboard.
    is_new: bool,
}

/// What the player chose to do with the note.
enum Choice {
    Send,
    Cancel,
}

impl NoteForm {
    /// An empty note about a spot. It can be sent without its picture, if that could not be taken.
    pub fn new(ctx: &egui::Context, spot: DVec3, camera: &Camera, picture: Result<NotePicture, PictureError>) -> Self {
        let mut form = Self {
            text: String::new(),
            spot,
            camera: *camera,
            jpeg: Vec::new(),
            preview: None,
            error: None,
            is_new: true,
        };
        match picture {
            Ok(NotePicture { pixels, jpeg }) => {
                let image = egui::ColorImage::from_rgb([pixels.width() as usize, pixels.height() as usize], &pixels);
                form.preview = Some(ctx.load_texture("note", image, egui::TextureOptions::LINEAR));
                form.jpeg = jpeg;
            }
            Err(error) => form.error = Some(format!("The note has no picture: {error}")),
        }
        form
    }

    /// Shows it in the middle of the picture, which `ui` covers. Gives whether it stays open.
    pub fn show(&mut self, ui: &mut egui::Ui, party: &mut Party, can_type: bool) -> bool {
        let whole = ui.max_rect();
        ui.painter().rect_filled(whole, 0.0, Color32::from_black_alpha(110));
        let picture_height = (whole.height() - FORM_HEIGHT - 16.0).clamp(0.0, TALLEST_PICTURE);
        let size = vec2(WIDTH.min(whole.width() - 16.0).max(120.0), picture_height + FORM_HEIGHT);
        let mut panel = ui.new_child(egui::UiBuilder::new().max_rect(Rect::from_center_size(whole.center(), size)));
        let frame = egui::Frame::popup(ui.style()).inner_margin(14.0);
        match frame.show(&mut panel, |ui| self.show_contents(ui, picture_height, can_type)).inner {
            Some(Choice::Send) => !self.send(party),
            Some(Choice::Cancel) => false,
            None => true,
        }
    }

    fn show_contents(&mut self, ui: &mut egui::Ui, picture_height: f32, can_type: bool) -> Option<Choice> {
        ui.spacing_mut().item_spacing.y = 6.0;
        ui.label(RichText::new("Leave a note").size(18.0).strong());
        if let Some(preview) = &self.preview {
            let room = vec2(ui.available_width(), picture_height);
            let image = egui::Image::new(preview).fit_to_exact_size(room).corner_radius(3.0).alt_text("What you saw");
            ui.vertical_centered(|ui| ui.add(image));
        }
        let is_entered = self.show_field(ui, can_type);
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
        let has_text = !self.text.trim().is_empty();
        let mut choice = None;
        ui.horizontal(|ui| {
            if ui.add_enabled(has_text, Button::new("Send").selected(has_text)).clicked() || has_text && is_entered {
                choice = Some(Choice::Send);
            }
            if ui.button("Cancel").clicked() || can_type && ui.input(|input| input.key_pressed(Key::Escape)) {
                choice = Some(Choice::Cancel);
            }
            ui.add(egui::Label::new(RichText::new("Enter sends  ·  Shift+Enter starts a line").weak()).truncate());
        });
        choice
    }

    /// Gives whether Enter was pressed in it.
    fn show_field(&mut self, ui: &mut egui::Ui, can_type: bool) -> bool {
        let id = ui.scope_id().with("note");
        if can_type && (std::mem::take(&mut self.is_new) || ui.memory(|memory| memory.focused().is_none())) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = egui::TextEdit::multiline(&mut self.text)
            .id(id)
            .char_limit(LONGEST_NOTE)
            .hint_text("What should the designer know?")
            .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
            .desired_rows(4)
            .desired_width(f32::INFINITY);
        let response = egui::ScrollArea::vertical().max_height(72.0).show(ui, |ui| ui.add(field)).inner;
        let is_enter = |event: &egui::Event| match event {
            egui::Event::Key { key: Key::Enter, pressed: true, modifiers, .. } => !modifiers.shift,
            _ => false,
        };
        response.has_focus() && ui.input(|input| input.events.iter().any(is_enter))
    }

    /// Gives whether it was sent. If not, the form says why, and keeps the text.
    fn send(&mut self, party: &mut Party) -> bool {
        let (yaw, pitch) = yaw_and_pitch(self.camera.forward());
        let text = self.text.trim().to_owned();
        let note = NewNote { text, at: self.spot, eye: self.camera.eye, yaw, pitch, picture: self.jpeg.clone() };
        self.error = party.leave_note(note).err().map(|error| error.to_string());
        self.error.is_none()
    }
}
