//! The choice of an address and a port to host at.

use std::net::{IpAddr, SocketAddr};

use eframe::egui::{self, RichText};
use engine_net::{USUAL_PORT, shareable_addresses, who_can_reach};

use super::{Answer, foot, name_field};
use crate::widgets::heading;

pub struct HostDialog {
    addresses: Vec<IpAddr>,
    chosen: Option<IpAddr>,
    port: u16,
}

impl Default for HostDialog {
    fn default() -> Self {
        Self { addresses: Vec::new(), chosen: None, port: USUAL_PORT }
    }
}

impl HostDialog {
    /// Lists this computer's addresses afresh. The last choice stays, if it is still among them.
    pub fn refresh(&mut self) {
        self.addresses = shareable_addresses();
        self.chosen = self.chosen.filter(|chosen| self.addresses.contains(chosen)).or(self.addresses.first().copied());
    }

    pub fn show(&mut self, ui: &mut egui::Ui, name: &mut String, error: Option<&str>) -> Option<Answer<SocketAddr>> {
        heading(ui, "Host a game");
        name_field(ui, name);
        ui.label(RichText::new("The address to share, and who can reach it").strong());
        egui::ScrollArea::vertical().max_height(150.0).auto_shrink([false, true]).show(ui, |ui| {
            egui::Grid::new("addresses").spacing([16.0, 6.0]).show(ui, |ui| {
                for &address in &self.addresses {
                    ui.radio_value(&mut self.chosen, Some(address), address.to_string());
                    ui.label(who_can_reach(address));
                    ui.end_row();
                }
            });
        });
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let label = ui.label(RichText::new("UDP port").strong());
            ui.add(egui::DragValue::new(&mut self.port)).labelled_by(label.id);
            ui.weak("0 takes any that is free");
        });
        ui.add_space(4.0);
        ui.label("You get an invite to send. Whoever has it can join, and is sent the map and the files that it uses.");
        foot(ui, error, "Start hosting", self.chosen.map(|address| SocketAddr::new(address, self.port)))
    }
}
