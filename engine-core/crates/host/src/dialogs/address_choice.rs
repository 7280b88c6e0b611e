//! The choice of an address to host at, which a game's dialog and the editor's share.

use std::net::IpAddr;

use eframe::egui;
use engine_net::{shareable_addresses, who_can_reach};

#[derive(Clone, Default)]
pub struct AddressChoice {
    addresses: Vec<IpAddr>,
    pub chosen: Option<IpAddr>,
}

impl AddressChoice {
    /// Lists this computer's addresses. The last choice stays, if it is still among them.
    pub fn new(last: Option<IpAddr>) -> Self {
        let addresses = shareable_addresses();
        Self { chosen: last.filter(|last| addresses.contains(last)).or(addresses.first().copied()), addresses }
    }

    pub fn show(&mut self, ui: &mut egui::Ui) {
        ui.strong("The address to share, and who can reach it");
        egui::ScrollArea::vertical().max_height(150.0).auto_shrink([false, true]).show(ui, |ui| {
            egui::Grid::new("addresses").spacing([16.0, ui.spacing().item_spacing.y]).show(ui, |ui| {
                for &address in &self.addresses {
                    ui.radio_value(&mut self.chosen, Some(address), address.to_string());
                    ui.label(who_can_reach(address));
                    ui.end_row();
                }
            });
        });
        ui.add_space(4.0);
    }
}
