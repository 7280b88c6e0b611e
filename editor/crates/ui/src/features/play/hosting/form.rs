//! The dialog that says which address will be shared. Nothing listens until it is confirmed.

use std::net::SocketAddr;

use editor_session::settings::HostingChoices;
use eframe::egui;
use engine_host::AddressChoice;
use engine_net::{HostOptions, LONGEST_NAME, USUAL_PORT, usual_name};

use super::begin;
use crate::widgets::{self, Answer};
use crate::workbench::{Popup, Requests, Workbench};

#[derive(Clone)]
pub struct HostForm {
    address: AddressChoice,
    port: String,
    name: String,
    /// Why the last try failed.
    error: Option<String>,
}

impl HostForm {
    pub fn new(last: &HostingChoices) -> Self {
        Self {
            address: AddressChoice::new(last.address),
            port: last.port.unwrap_or(USUAL_PORT).to_string(),
            name: last.name.clone().unwrap_or_else(usual_name),
            error: None,
        }
    }

    fn show_fields(&mut self, ui: &mut egui::Ui) {
        ui.label("Whoever has the invite can join. They are sent this map as it stands, unsaved, and the files that it uses.");
        ui.add_space(4.0);
        self.address.show(ui);
        widgets::labelled(ui, "UDP port", |ui| {
            ui.add(egui::TextEdit::singleline(&mut self.port).desired_width(60.0)).accessible_name("Port");
            ui.weak("0 takes any that is free");
        });
        widgets::labelled(ui, "Your name", |ui| {
            ui.add(egui::TextEdit::singleline(&mut self.name).char_limit(LONGEST_NAME)).accessible_name("Your name");
        });
        if let Some(error) = &self.error {
            widgets::error_label(ui, error);
        }
    }

    fn socket_address(&self) -> Result<SocketAddr, &'static str> {
        let address = self.address.chosen.ok_or("This computer has no address to share")?;
        let port = self.port.trim().parse().map_err(|_| "The port must be a number from 0 to 65535")?;
        Ok(SocketAddr::new(address, port))
    }

    /// Starts hosting and remembers the choices, or else comes back with the reason.
    fn start(mut self, workbench: &mut Workbench, address: SocketAddr) {
        let name = Some(self.name.trim().to_owned()).filter(|name| !name.is_empty());
        let options = HostOptions {
            name: name.clone().unwrap_or_else(usual_name),
            has_player: true,
            allows_aids: true,
            takes_notes: true,
        };
        match begin(workbench, address, options) {
            Ok(()) => {
                workbench.settings.hosting =
                    HostingChoices { address: Some(address.ip()), port: Some(address.port()), name };
            }
            Err(error) => {
                self.error = Some(format!("Not hosting: {error}"));
                workbench.open_popup(self);
            }
        }
    }
}

impl Popup for HostForm {
    fn show(&mut self, ctx: &egui::Context, _: &Workbench, requests: &mut Requests) -> bool {
        let answer = widgets::form(ctx, "Host a play-test", "Start hosting", 480.0, |ui| self.show_fields(ui));
        if answer != Answer::Accepted {
            return answer == Answer::Open;
        }
        match self.socket_address() {
            Ok(address) => {
                let form = self.clone();
                requests.run(move |workbench| form.start(workbench, address));
                false
            }
            Err(reason) => {
                self.error = Some(reason.to_owned());
                true
            }
        }
    }
}
