//! The plain play-test, whose menu also offers the sample world.

use std::path::PathBuf;

use editor_app::sample;
use engine_core::host::{Game, Launch, Session, egui};
use engine_core::runtime::Play;

use crate::invite::InvitePrinter;

pub struct PlayTest {
    sample: Option<std::io::Result<(tempfile::TempDir, PathBuf)>>,
    invite: InvitePrinter,
}

impl PlayTest {
    pub fn new(invite: InvitePrinter) -> Self {
        Self { sample: None, invite }
    }

    /// Makes the sample world what the session plays, and gives whether it could be unpacked.
    fn choose_sample(&mut self, session: &mut Session) -> bool {
        self.sample.take_if(|unpacked| unpacked.is_err());
        let unpack = || tempfile::tempdir().and_then(|folder| sample::write_to(folder.path()).map(|map| (folder, map)));
        let Ok((_, map)) = self.sample.get_or_insert_with(unpack) else { return false };
        session.launch = Launch::of(&*map);
        true
    }
}

impl Game for PlayTest {
    fn title(&self) -> &str {
        "map-scene"
    }

    fn has_aids(&self) -> bool {
        true
    }

    fn menu(&mut self, ui: &mut egui::Ui, session: &mut Session) {
        egui::Panel::bottom("sample").show_separator_line(false).show(ui, |ui| {
            ui.vertical_centered(|ui| {
                let button = |ui: &mut egui::Ui, text| ui.add_sized([200.0, 30.0], egui::Button::new(text)).clicked();
                if button(ui, "Play the sample world") && self.choose_sample(session) {
                    session.play();
                }
                if button(ui, "Host the sample world…") && self.choose_sample(session) {
                    session.open_host_dialog();
                }
                if let Some(Err(error)) = &self.sample {
                    ui.colored_label(ui.visuals().error_fg_color, format!("It cannot be unpacked: {error}"));
                }
                ui.add_space(16.0);
            });
        });
        session.usual_menu(ui, self.title());
    }

    fn update(&mut self, _: &mut Play, session: &mut Session) {
        self.invite.update(session);
    }
}
