//! A packaged level, for people who only play: it has one map, and none of the play-test's aids.

use std::path::PathBuf;

use engine_core::host::egui::{self, Align2, Color32, RichText};
use engine_core::host::{Game, Launch, Session};
use engine_core::runtime::Play;

use crate::invite::InvitePrinter;

const KEYS: &str = "WASD walks  ·  Shift runs  ·  Space jumps  ·  E uses  ·  V view";
/// For how long after the start the keys are shown over the game.
const KEYS_SECONDS: f64 = 12.0;

pub struct PackagedLevel {
    title: String,
    map: PathBuf,
    invite: InvitePrinter,
    /// The dialog that was asked for in the pause menu. It opens over the main menu, once play has been left.
    next_dialog: Option<fn(&mut Session)>,
    keys_seconds_left: f64,
}

impl PackagedLevel {
    pub fn new(title: String, map: PathBuf, invite: InvitePrinter) -> Self {
        Self { title, map, invite, next_dialog: None, keys_seconds_left: 0.0 }
    }
}

impl Game for PackagedLevel {
    fn title(&self) -> &str {
        &self.title
    }

    fn menu(&mut self, ui: &mut egui::Ui, session: &mut Session) {
        // Joining on the command line, or dropping a file on the window, leaves another launch.
        if session.launch.map.as_ref() != Some(&self.map) {
            session.launch = Launch::of(&self.map);
        }
        if let Some(open) = self.next_dialog.take() {
            open(session);
            ui.request_repaint();
        }
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.vertical_centered(|ui| {
                ui.set_max_width(340.0);
                ui.spacing_mut().item_spacing.y = 8.0;
                ui.add_space(0.2 * ui.content_rect().height());
                ui.label(RichText::new(&self.title).size(40.0).strong());
                ui.add_space(16.0);
                let choices: [(_, fn(&mut Session)); 4] = [
                    ("Play", Session::play),
                    ("Host…", Session::open_host_dialog),
                    ("Join…", Session::open_join_dialog),
                    ("Quit", Session::quit),
                ];
                for (label, choose) in choices {
                    let button = egui::Button::new(RichText::new(label).size(18.0)).selected(label == "Play");
                    if ui.add_sized([220.0, 38.0], button).clicked() {
                        choose(session);
                    }
                }
                if let Some(trouble) = session.trouble() {
                    ui.colored_label(ui.visuals().error_fg_color, trouble);
                }
                ui.add_space(16.0);
                ui.vertical(|ui| session.usual_settings(ui));
            });
        });
    }

    fn pause_menu(&mut self, ui: &mut egui::Ui, play: &mut Play, session: &mut Session) {
        session.usual_pause_menu(ui);
        if !play.is_shared() {
            ui.separator();
            ui.horizontal(|ui| {
                ui.label("Start anew with others:");
                if ui.button("Host…").clicked() {
                    self.next_dialog = Some(Session::open_host_dialog);
                }
                if ui.button("Join…").clicked() {
                    self.next_dialog = Some(Session::open_join_dialog);
                }
            });
            if self.next_dialog.is_some() {
                session.leave_to_menu();
            }
        }
        ui.weak(KEYS);
    }

    fn started(&mut self, _: &mut Play) {
        self.keys_seconds_left = KEYS_SECONDS;
    }

    fn update(&mut self, _: &mut Play, session: &mut Session) {
        self.keys_seconds_left -= Play::STEP;
        self.invite.update(session);
    }

    fn hud(&mut self, ui: &mut egui::Ui, _: &Play) {
        if self.keys_seconds_left <= 0.0 {
            return;
        }
        // The line fades out in its last second.
        let mut painter = ui.painter().clone();
        painter.multiply_opacity(self.keys_seconds_left.min(1.0) as f32);
        let text = format!("{KEYS}  ·  Click to look  ·  Esc opens the menu");
        let area = ui.max_rect().shrink(16.0);
        let line = painter.layout(text, egui::FontId::proportional(15.0), Color32::WHITE, area.width());
        let place = Align2::CENTER_BOTTOM.align_size_within_rect(line.size(), area);
        painter.rect_filled(place.expand2(egui::vec2(9.0, 5.0)), 4.0, Color32::from_black_alpha(150));
        painter.galley(place.min, line, Color32::WHITE);
    }
}
