//! The choice of an address and a port to host at.

use std::net::SocketAddr;

use eframe::egui::{self, RichText};
use engine_net::USUAL_PORT;

use super::{AddressChoice, Answer, foot, name_field};
use crate::widgets::heading;

pub struct HostDialog {
    address: AddressChoice,
    port: u16,
}

impl Default for HostDialog {
    fn default() -> Self {
        Self { address: AddressChoice::default(), port: USUAL_PORT }
    }
}

impl HostDialog {
    /// Lists this computer's addresses afresh.
    pub fn refresh(&mut self) {
        self.address = AddressChoice::new(self.address.chosen);
    }

    pub fn show(&mut self, ui: &mut egui::Ui, name: &mut String, error: Option<&str>) -> Option<Answer<SocketAddr>> {
        heading(ui, "Host a game");
        name_field(ui, name);
        self.address.show(ui);
        ui.horizontal(|ui| {
            let label = ui.label(RichText::new("UDP port").strong());
            ui.add(egui::DragValue::new(&mut self.port)).labelled_by(label.id);
            ui.weak("0 takes any that is free");
        });
        ui.add_space(4.0);
        ui.label("You get an invite to send. Whoever has it can join, and is sent the map and the files that it uses.");
        foot(ui, error, "Start hosting", self.address.chosen.map(|address| SocketAddr::new(address, self.port)))
    }
}
