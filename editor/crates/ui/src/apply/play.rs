//! Starting and stopping play, in the tab or in another program.

use editor_session::launch::{self, Launched, Order};
use eframe::egui;
use engine_base::real_path::RealPath;
use engine_runtime::prelude::*;
use engine_runtime::{Behaviours, Play, Start, player_start};
use glam::Vec3Swizzles;

use crate::Editor;
use crate::actions::Action;
use crate::dock::Tab;
use crate::files::Dialog;
use crate::notices::Tone;

impl Editor {
    pub(super) fn suits_play(&self, action: Action) -> bool {
        match action {
            Action::Stop => self.play().is_some() || self.panels.output.is_running(),
            Action::GoToPlayer | Action::ClearTrail => self.panels.play.trail.end.is_some(),
            _ => self.document.current_zone().is_some(),
        }
    }

    pub(super) fn act_on_play(&mut self, ctx: &egui::Context, action: Action) {
        match action {
            Action::Stop => {
                self.panels.output.stop();
                self.stop_playing(ctx);
            }
            Action::ClearTrail => self.panels.play.trail = Default::default(),
            Action::GoToPlayer => {
                self.panels.play.trail.end.into_iter().for_each(|(feet, yaw)| self.viewport.stand_behind(feet, yaw));
                self.layout.reveal(Tab::Viewport);
            }
            Action::PlayBeside if self.play().is_some() => self.show_play_beside_viewport(),
            _ => match self.try_playing(action == Action::PlayFromCursor) {
                Ok(play) if matches!(action, Action::Play | Action::PlayFromCursor | Action::PlayBeside) => {
                    self.panels.play.start(ctx, play);
                    if action == Action::PlayBeside {
                        self.show_play_beside_viewport();
                    }
                    self.layout.reveal(Tab::Play);
                }
                Ok(play) => self.launch_from(ctx, &play, action == Action::PlayGame),
                Err(error) => self.notices.add(Tone::Error, format!("Cannot play: {error}")),
            },
        }
    }

    fn show_play_beside_viewport(&mut self) {
        if !(self.layout.is_in_front(Tab::Play) && self.layout.is_in_front(Tab::Viewport)) {
            self.layout.dock_beside_viewport(Tab::Play);
            self.panels.play.has_borrowed_its_place = true;
        }
    }

    pub(crate) fn stop_playing(&mut self, ctx: &egui::Context) {
        if self.play().is_some() {
            self.panels.play.stop(ctx);
            if std::mem::take(&mut self.panels.play.has_borrowed_its_place) && self.layout.is_open(Tab::Play) {
                self.layout.toggle(Tab::Play);
            }
            self.layout.reveal(Tab::Viewport);
            if self.panels.play.trail.lines.iter().any(|line| line.len() > 1) {
                self.notices.offer(
                    Tone::Info,
                    "The path that you walked is drawn".to_owned(),
                    Action::GoToPlayer.label(),
                    Action::GoToPlayer.into(),
                );
            }
        }
    }

    /// On the ground under the cursor, or else in the current zone: at its `player_start`, or what the camera looks at.
    fn try_playing(&self, from_cursor: bool) -> Result<Play, engine_runtime::StartError> {
        let (document, (under_cursor, ahead)) = (&self.document, self.viewport.ground_in_view(&self.document));
        let current = document.current_zone();
        let is_unmarked = current.is_some_and(|zone| player_start(document.level(), zone).is_none());
        let ground = under_cursor
            .filter(|_| from_cursor)
            .or(ahead.filter(|hit| is_unmarked && Some(hit.zone) == current.map(|it| it.id())));
        let mut start = Start::default();
        (start.zone, start.at) =
            (ground.map(|hit| hit.zone).or(current.map(|it| it.id())), ground.map(|hit| hit.point.xz()));
        start.yaw = self.viewport.yaw();
        Play::start_from(document.level().clone(), document.scene().clone(), start, Behaviours::default())
    }

    /// Starts a program where the player of `play` stands.
    fn launch_from(&mut self, ctx: &egui::Context, play: &Play, is_own_game: bool) {
        let command = if is_own_game { play.level().project.play_command.clone() } else { launch::map_scene_command() };
        let order = Order {
            command,
            file_name: self.document.file_name(),
            zone: play.zone().number().unwrap_or_default(),
            position: play.position(),
        };
        if order.command.is_empty() {
            let example = "[play]\ncommand = [\"./game\", \"{map}\", \"--zone\", \"{zone}\", \"--at\", \"{x},{z}\"]";
            self.dialog = Some(Dialog::failure(
                "The project names no game",
                format!("Add its command to project.toml, like this:\n\n{example}"),
            ));
        } else if is_own_game && self.settings.trusted_commands.get(&self.trust_key()) != Some(&order.command) {
            self.dialog = Some(Dialog::Untrusted(order));
        } else {
            self.launch(ctx, order);
        }
    }

    pub(crate) fn trust_and_launch(&mut self, ctx: &egui::Context, order: Order) {
        self.settings.trusted_commands.insert(self.trust_key(), order.command.clone());
        self.launch(ctx, order);
    }

    fn trust_key(&self) -> String {
        self.document.level().assets.root().real_or_given().to_string_lossy().into_owned()
    }

    fn launch(&mut self, ctx: &egui::Context, order: Order) {
        let ctx = ctx.clone();
        self.panels.output.watch(Launched::start(self.document.level().clone(), order, move || ctx.request_repaint()));
        self.layout.reveal(Tab::Output);
    }
}
