//! The chat, at the bottom left of the picture: its recent lines, and the line that is being typed.

use eframe::egui::text::LayoutJob;
use eframe::egui::{self, Color32, FontId, Key, Rect, TextFormat, pos2, vec2};
use engine_net::{ChatLine, LONGEST_CHAT, Party};

use super::colours::player_colour;
use crate::caption::{PLATE, announce};

/// For how long a line shows while the chat is closed, with the last second spent in fading.
const LINE_SECONDS: f32 = 12.0;
const MOST_LINES_CLOSED: usize = 6;
const TEXT_SIZE: f32 = 15.0;
const WIDTH: f32 = 400.0;
const FIELD_HEIGHT: f32 = 26.0;
/// The room that is left below for the lines of keys, in points.
const BOTTOM_MARGIN: f32 = 64.0;
const PADDING: egui::Vec2 = vec2(7.0, 2.0);

#[derive(Default)]
pub struct Chat {
    typed: String,
    state: State,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Closed,
    /// The field has yet to take the keyboard.
    Opening,
    Open,
}

impl Chat {
    pub fn is_open(&self) -> bool {
        self.state != State::Closed
    }

    pub fn open(&mut self) {
        self.state = State::Opening;
    }

    pub fn show(&mut self, ui: &mut egui::Ui, party: &mut Party, can_type: bool) {
        let picture = ui.max_rect();
        let corner = pos2(picture.left() + 8.0, picture.bottom() - BOTTOM_MARGIN - FIELD_HEIGHT);
        let field = Rect::from_min_size(corner, vec2(WIDTH.min(picture.width() - 16.0).max(60.0), FIELD_HEIGHT));
        if !can_type {
            self.state = State::Closed;
        }
        if self.is_open() {
            self.show_field(ui, field, party);
        }
        self.paint_lines(ui, field, party);
    }

    /// Enter sends, and Escape drops what was typed. A click elsewhere closes the field, but keeps its text.
    fn show_field(&mut self, ui: &mut egui::Ui, rect: Rect, party: &mut Party) {
        let id = ui.scope_id().with("chat");
        if std::mem::replace(&mut self.state, State::Open) == State::Opening {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = egui::TextEdit::singleline(&mut self.typed)
            .id(id)
            .font(FontId::proportional(TEXT_SIZE))
            .char_limit(LONGEST_CHAT)
            .hint_text("Enter sends  ·  Esc cancels")
            .align(egui::Align2::LEFT_CENTER)
            .desired_width(f32::INFINITY);
        ui.put(rect, field);
        if ui.memory(|memory| memory.has_focus(id)) {
            return;
        }
        self.state = State::Closed;
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.typed.clear();
        } else if ui.input(|input| input.key_pressed(Key::Enter)) {
            let text = std::mem::take(&mut self.typed);
            if !text.trim().is_empty() {
                party.say(text.trim());
            }
        }
    }

    /// Paints the lines upwards from the field, newest first. While it is open, the old ones come back.
    fn paint_lines(&self, ui: &egui::Ui, field: Rect, party: &Party) {
        let highest = egui::lerp(ui.max_rect().y_range(), 0.25);
        let most_lines = if self.is_open() { usize::MAX } else { MOST_LINES_CLOSED };
        let mut bottom = field.top() - 4.0;
        for (index, line) in party.chat().iter().rev().take(most_lines).enumerate() {
            let seconds_left = LINE_SECONDS - line.at.elapsed().as_secs_f32();
            let opacity = if self.is_open() { 1.0 } else { seconds_left.min(1.0) };
            if opacity <= 0.0 || bottom < highest {
                break;
            }
            let mut painter = ui.painter().clone();
            painter.multiply_opacity(opacity);
            let mut job = lay_out_chat(line, &FontId::proportional(TEXT_SIZE), Color32::WHITE);
            job.wrap.max_width = field.width() - 2.0 * PADDING.x;
            let galley = painter.layout_job(job);
            let size = galley.size() + 2.0 * PADDING;
            let plate = Rect::from_min_size(pos2(field.left(), bottom - size.y), size);
            announce(ui, plate, ui.scope_id().with(("chat", index)), galley.text());
            painter.rect_filled(plate, 4.0, PLATE);
            painter.galley(plate.min + PADDING, galley, Color32::WHITE);
            bottom = plate.top() - 2.0;
        }
    }
}

/// A line of the chat with its author. A notice is dim and slanted, so that no player's words can pass for one.
pub fn lay_out_chat(line: &ChatLine, font: &FontId, text_colour: Color32) -> LayoutJob {
    let format = |colour| TextFormat::simple(font.clone(), colour);
    let mut job = LayoutJob::default();
    match &line.from {
        Some(name) => {
            // The players' colours are too light for the ground that dark text stands on.
            let player = line.player.filter(|_| text_colour.intensity() > 0.5);
            job.append(&format!("{name}: "), 0.0, format(player.map_or(text_colour, player_colour)));
            job.append(&line.text, 0.0, format(text_colour));
        }
        None => job.append(&line.text, 0.0, TextFormat { italics: true, ..format(text_colour.gamma_multiply(0.8)) }),
    }
    job
}
