//! The Hosting panel, with the invite, the members and the chat, and what the status bar says of it.

use std::rc::Rc;
use std::time::Instant;

use editor_edit::wording::counted;
use editor_session::document::Document;
use eframe::egui::{self, Color32, Key, RichText};
use egui_material_icons::icons;
use engine_host::lay_out_chat;
use engine_net::{ChatLine, LONGEST_CHAT};

use super::status::Status;
use super::{COPY_INVITE, END, HOST, START_AGAIN, act_on_member, party_mut};
use crate::dock::{Layout, Tab};
use crate::widgets;
use crate::workbench::{Feature, Overlay, PanelContext, Request, Requests, Workbench};

const COLUMN_GAP: f32 = 24.0;
const STATUS_PLATE: Color32 = Color32::from_rgb(35, 128, 63);

#[derive(Default)]
pub struct Hosting {
    /// `None` while nothing is hosted.
    pub status: Option<Rc<Status>>,
    typed: String,
    /// The time of the newest line of the chat that has been in sight.
    read_up_to: Option<Instant>,
}

impl Feature for Hosting {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Hosting)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let Some(status) = self.status.clone() else {
            widgets::empty_state(ui, "Nothing is hosted, and nothing is listening");
            ui.vertical_centered(|ui| {
                context.controls.button(ui, HOST, icons::ICON_GROUP, HOST.label(), context.requests);
            });
            return;
        };
        show_bar(ui, &status, context.requests);
        ui.separator();
        let spacing = ui.spacing().item_spacing;
        ui.spacing_mut().item_spacing.x = COLUMN_GAP;
        ui.columns_const(|[members, chat]| {
            members.spacing_mut().item_spacing = spacing;
            show_members(members, &status, context.requests);
            self.show_chat(chat, &status.chat, context.requests);
        });
    }

    fn overlay(&mut self, _: &Document, _: &Layout) -> Option<Box<dyn Overlay>> {
        Some(Box::new(self.status.clone()?))
    }
}

impl Hosting {
    pub fn update(&mut self, status: Option<Rc<Status>>, is_chat_in_sight: bool) {
        if is_chat_in_sight {
            self.read_up_to = status.as_ref().and_then(|status| Some(status.chat.last()?.at));
        }
        self.status = status;
    }

    fn show_chat(&mut self, ui: &mut egui::Ui, chat: &[ChatLine], requests: &mut Requests) {
        let height = ui.available_height() - ui.spacing().interact_size.y - ui.spacing().item_spacing.y;
        let lines = egui::ScrollArea::vertical().id_salt("chat").auto_shrink(false).stick_to_bottom(true);
        lines.max_height(height).min_scrolled_height(0.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let font = egui::TextStyle::Body.resolve(ui.style());
            for line in chat {
                ui.add(egui::Label::new(lay_out_chat(line, &font, ui.visuals().text_color())).wrap().selectable(true));
            }
        });
        const HINT: &str = "Say to everyone";
        let field = egui::TextEdit::singleline(&mut self.typed).hint_text(HINT).char_limit(LONGEST_CHAT);
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name(HINT);
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !self.typed.trim().is_empty() {
            field.request_focus();
            let text = std::mem::take(&mut self.typed);
            requests.push(Request::immediate(move |workbench| {
                if let Some(party) = party_mut(workbench) {
                    party.say(&text);
                }
            }));
        }
    }
}

fn show_bar(ui: &mut egui::Ui, status: &Status, requests: &mut Requests) {
    widgets::row_from_right(ui, |ui| {
        for (text, action) in [("End the game", END), ("Start again", START_AGAIN)] {
            if ui.button(text).on_hover_text(action.label()).clicked() {
                requests.push(action);
            }
        }
        widgets::rest_of_row(ui, |ui| {
            if ui.add(egui::Button::new(COPY_INVITE.label()).selected(status.guests == 0)).clicked() {
                requests.push(COPY_INVITE);
            }
            ui.add(egui::Label::new(RichText::new(&status.invite).monospace()).truncate().selectable(true));
        });
    });
}

fn show_members(ui: &mut egui::Ui, status: &Status, requests: &mut Requests) {
    widgets::truncated_label(ui, RichText::new(format!("{} at {}", status.roster.title(), status.address())).weak());
    egui::ScrollArea::vertical().id_salt("members").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        if let Some(action) = status.roster.show(ui) {
            requests.run(move |workbench| act_on_member(workbench, action));
        }
        if status.guests == 0 {
            ui.weak("Send the invite. Guests paste it into map-scene, under Join.");
        }
    });
}

/// Says that a game is hosted, to how many, and whether they have said anything unseen. A click shows the panel.
pub fn show_in_status_bar(ui: &mut egui::Ui, workbench: &Workbench, requests: &mut Requests) {
    let hosting = workbench.feature::<Hosting>();
    let Some(status) = &hosting.status else { return };
    let mut text = format!("Hosting {}", counted(status.guests, "guest"));
    let unread = status.chat.iter().filter(|line| line.from.is_some() && Some(line.at) > hosting.read_up_to).count();
    if unread > 0 {
        text += &format!(", {}", counted(unread, "new message"));
    }
    let button = egui::Button::new(RichText::new(text).color(Color32::WHITE)).fill(STATUS_PLATE).small();
    if ui.add(button).on_hover_text(format!("Listening at {}", status.address())).clicked() {
        requests.run(|workbench| workbench.layout.reveal(Tab::Hosting));
    }
}
