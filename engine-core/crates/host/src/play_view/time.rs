//! Letting time pass: by the frame for a player who is alone, and by the wall clock in a shared game.

use std::time::{Duration, Instant};

use eframe::egui;
use engine_runtime::prelude::*;
use engine_runtime::{Event, Input, Play};

use super::PlayView;
use crate::game::Game;
use crate::session::Session;

/// After a stall, the game loses time rather than jump.
const LONGEST_FRAME: f32 = 0.25;
/// A shared game makes up for longer stalls, since the others have played on.
const LONGEST_SHARED_FRAME: Duration = Duration::from_secs(1);
/// How often a shared game that is out of sight asks to be run.
const UNSEEN_INTERVAL: Duration = Duration::from_millis(33);
/// How often it asks while its host has no guests, and so only needs to notice the first.
const WAITING_INTERVAL: Duration = Duration::from_millis(500);

impl PlayView {
    /// Keeps a shared game going, with idle controls, while the view is not drawn. Call it from `App::logic` in every
    /// frame. It leaves the game to [`PlayView::show`] for as long as that is called too.
    pub fn run_unseen(&mut self, ctx: &egui::Context, game: &mut dyn Game, session: &mut Session) {
        let Some(party) = &self.party else { return };
        let is_waiting = party.is_host() && party.members().iter().all(|member| member.is_own);
        if !std::mem::take(&mut self.was_shown) {
            let seconds = self.take_wall_seconds();
            self.advance_shared(ctx, &Input::default(), seconds, game, session);
        }
        ctx.request_repaint_after(if is_waiting { WAITING_INTERVAL } else { UNSEEN_INTERVAL });
    }

    /// Lets the time of a frame that is drawn pass in the game.
    pub(super) fn advance(
        &mut self,
        ui: &egui::Ui,
        response: &egui::Response,
        game: &mut dyn Game,
        session: &mut Session,
    ) {
        if self.party.is_some() {
            self.was_shown = true;
            self.steps_due = 0;
            let seconds = self.take_wall_seconds();
            let input = if self.is_paused || self.is_frozen || self.overlay.is_typing() {
                Input::default()
            } else {
                self.read_input(ui, response, game, &mut session.settings, seconds)
            };
            self.advance_shared(ui, &input, seconds, game, session);
            ui.request_repaint();
        } else if !self.is_paused {
            let seconds = ui.input(|input| f64::from(input.stable_dt.min(LONGEST_FRAME)));
            let input = self.read_input(ui, response, game, &mut session.settings, seconds);
            let steps_due = std::mem::take(&mut self.steps_due);
            let seconds = if self.is_frozen { f64::from(steps_due) * Play::STEP } else { seconds };
            self.take_steps(ui, &input, seconds, game, session);
            ui.request_repaint();
        }
    }

    /// The seconds since a shared game was last advanced.
    fn take_wall_seconds(&mut self) -> f64 {
        let now = Instant::now();
        let before = self.advanced_at.replace(now).unwrap_or(now);
        (now - before).min(LONGEST_SHARED_FRAME).as_secs_f64()
    }

    fn advance_shared(
        &mut self,
        ctx: &egui::Context,
        input: &Input,
        seconds: f64,
        game: &mut dyn Game,
        session: &mut Session,
    ) {
        let Some(party) = &mut self.party else { return };
        if let Err(ended) = party.receive(&mut self.play) {
            self.ended.get_or_insert(ended);
            return;
        }
        self.take_steps(ctx, input, seconds, game, session);
        if let Some(party) = &mut self.party {
            party.send(&mut self.play);
        }
    }

    /// Takes the steps that are due, and tells the game of each.
    fn take_steps(
        &mut self,
        ctx: &egui::Context,
        input: &Input,
        seconds: f64,
        game: &mut dyn Game,
        session: &mut Session,
    ) {
        let now = ctx.input(|input| input.time);
        self.play.set_third_person(session.settings.third_person);
        let after_step = |play: &mut Play| {
            let was_third_person = play.is_third_person();
            for event in play.take_events() {
                self.aids.note(&event, now);
                self.hud.note(&event, play.world().time());
                if let Event::Warning(warning) = &event {
                    self.warnings.push(warning.clone());
                }
                game.event(play, &event);
            }
            game.update(play, session);
            // The game may have moved the camera, through the play or through the settings.
            session.settings.third_person ^= was_third_person != play.is_third_person();
        };
        match &mut self.autopilot {
            Some(autopilot) => self.play.update_piloted(seconds, |play| autopilot.input(play), after_step),
            None => self.play.update_with(input, seconds, after_step),
        }
    }
}
