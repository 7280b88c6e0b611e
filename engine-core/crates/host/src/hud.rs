//! What a level tells its player: the prompt, messages, notices of dying and checkpoints, and that it is complete.

use eframe::egui::{self, Align2, Rect};
use engine_runtime::{Event, Play};

use crate::caption::{LARGE, SMALL, caption, place_caption};

const NOTICE_SECONDS: f64 = 2.5;
/// Players of a shared game walk on after the goal, so "Level complete" gets out of their way after this long.
const COMPLETE_SECONDS: f64 = 6.0;
/// Longer messages are wrapped to this many points, so that they stay easy to read.
const MESSAGE_WIDTH: f32 = 640.0;
/// The height that a caption of one line takes, with its margins.
const LINE_ROOM: f32 = 54.0;

/// Text that is shown until some game time, so that it waits through a pause.
#[derive(Default)]
struct Timed {
    text: String,
    shown_until: f64,
}

#[derive(Default)]
pub struct Hud {
    /// The latest from a sign, a message or a lock. It replaces the one before.
    message: Timed,
    notice: Timed,
}

impl Timed {
    fn text_at(&self, time: f64) -> &str {
        if time < self.shown_until { &self.text } else { "" }
    }
}

impl Hud {
    /// Takes in an event that happened at some game time.
    pub fn note(&mut self, event: &Event, time: f64) {
        let notice = |text: &str| Timed { text: text.to_owned(), shown_until: time + NOTICE_SECONDS };
        if let Event::Message { text, seconds } = event {
            self.message = Timed { text: text.clone(), shown_until: time + seconds };
        } else if *event == Event::Died {
            self.notice = notice("You died");
        } else if *event == Event::ReachedCheckpoint {
            self.notice = notice("Checkpoint");
        } else if *event == Event::StartedAgain {
            *self = Self::default();
        }
    }

    /// Paints over the picture, which `ui` covers.
    pub fn paint(&self, ui: &egui::Ui, play: &Play) {
        let rect = ui.max_rect();
        let time = play.world().time();
        let from_height = |share: f32| rect.with_min_y(rect.top() + share * rect.height());
        let mut has_room_for_notice = true;
        if let Some(seconds) = play.finished_at() {
            let text = format!("Level complete in {}:{:02}", seconds as u64 / 60, seconds as u64 % 60);
            has_room_for_notice = play.is_shared() && time > seconds + COMPLETE_SECONDS;
            let (height, size) = if has_room_for_notice { (0.06, SMALL) } else { (0.25, 30.0) };
            caption(ui, from_height(height), Align2::CENTER_TOP, size, &text);
        }
        let column = Rect::from_center_size(rect.center(), egui::vec2(rect.width().min(MESSAGE_WIDTH), rect.height()));
        let above_the_foot = column.with_max_y(rect.bottom() - 0.2 * rect.height());
        let message = place_caption(ui, above_the_foot, Align2::CENTER_BOTTOM, LARGE, self.message.text_at(time));
        // In a low picture, the prompt and the notice move up to stay clear of the message and of each other.
        let mut floor = message.map_or(f32::INFINITY, |message| message.top());
        let prompt = play.prompt().map(|prompt| format!("E  {prompt}")).unwrap_or_default();
        let notice = if has_room_for_notice { self.notice.text_at(time) } else { "" };
        for (share, text) in [(0.52, prompt.as_str()), (0.25, notice)] {
            let within = from_height(share);
            let within = within.with_min_y(within.top().min(floor - LINE_ROOM));
            floor = place_caption(ui, within, Align2::CENTER_TOP, LARGE, text).map_or(floor, |line| line.top());
        }
    }
}

/// The counts that the level or the game has named. One whose name starts with `@` is a counter's own.
pub fn named_counts(play: &Play) -> impl Iterator<Item = (&str, f64)> {
    play.world().counts().filter(|(name, _)| !name.starts_with('@'))
}
