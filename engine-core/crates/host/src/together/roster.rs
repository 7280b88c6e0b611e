//! The list of who is in a shared game.

use eframe::egui::{self, Align, Align2, Color32, Layout, RichText, vec2};
use engine_net::{Member, Party};
use engine_runtime::PlayerId;

use super::colours::player_colour;
use crate::caption::PLATE;

const ROW_HEIGHT: f32 = 22.0;
const COLUMN_WIDTH: f32 = 280.0;

/// Who is in a shared game at one moment, and what this player may do about them.
pub struct Roster {
    members: Vec<Member>,
    can_remove: bool,
    can_go_to: bool,
}

/// What a button of a [`Roster`] asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MemberAction {
    Remove(PlayerId),
    GoTo(PlayerId),
}

impl MemberAction {
    pub fn apply(self, party: &mut Party) {
        match self {
            Self::Remove(player) => party.remove(player),
            Self::GoTo(player) => party.go_to(player),
        }
    }
}

impl Roster {
    pub fn of(party: &Party) -> Self {
        Self { members: party.members(), can_remove: party.is_host(), can_go_to: party.allows_aids() }
    }

    /// How many are in, such as "2 players".
    pub fn title(&self) -> String {
        match self.members.len() {
            1 => "1 player".to_owned(),
            count => format!("{count} players"),
        }
    }

    /// Shows a row for each member across the width of `ui`, with Go to and Remove where they are allowed.
    pub fn show(&self, ui: &mut egui::Ui) -> Option<MemberAction> {
        let mut action = None;
        for member in &self.members {
            row(ui, member, |ui| {
                if member.is_own {
                    return;
                }
                let why = "Also changes the invite, so that they cannot come back with it";
                if self.can_remove && ui.button("Remove").on_hover_text(why).clicked() {
                    action = Some(MemberAction::Remove(member.id));
                }
                if self.can_go_to && ui.add_enabled(!member.is_loading, egui::Button::new("Go to")).clicked() {
                    action = Some(MemberAction::GoTo(member.id));
                }
            });
        }
        action
    }

    /// Shows the rows with no buttons on a plate over the picture, which `ui` covers, in as many columns as they need.
    pub(crate) fn show_at_a_glance(&self, ui: &mut egui::Ui) {
        let room = ui.max_rect().shrink2(vec2(8.0, 0.14 * ui.max_rect().height()));
        let most_rows = (((room.height() - 56.0) / ROW_HEIGHT) as usize).max(1);
        let columns = self.members.len().div_ceil(most_rows).max(1);
        let size = vec2(columns as f32 * COLUMN_WIDTH, room.height()).min(room.size()).max(vec2(120.0, 0.0));
        let rect = Align2::CENTER_TOP.align_size_within_rect(size, room);
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        *ui.visuals_mut() = egui::Visuals::dark();
        ui.visuals_mut().weak_text_color = Some(Color32::from_gray(190));
        ui.style_mut().interaction.selectable_labels = false;
        ui.spacing_mut().item_spacing = vec2(8.0, 0.0);
        egui::Frame::new().fill(PLATE.blend(PLATE)).corner_radius(6.0).inner_margin(12.0).show(&mut ui, |ui| {
            ui.label(RichText::new(self.title()).size(16.0).strong());
            ui.add_space(6.0);
            let parts = self.members.chunks(self.members.len().div_ceil(columns).max(1));
            ui.columns(columns, |columns| {
                for (column, members) in columns.iter_mut().zip(parts) {
                    for member in members {
                        row(column, member, |_| {});
                    }
                }
            });
        });
    }
}

/// Shows a member's colour, name and state. The buttons come first from the right, so that a long name gives way.
fn row(ui: &mut egui::Ui, member: &Member, buttons: impl FnOnce(&mut egui::Ui)) {
    ui.push_id(member.id, |ui| {
        let size = vec2(ui.available_width(), ROW_HEIGHT);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            buttons(ui);
            ui.weak(state(member));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let (dot, _) = ui.allocate_exact_size(vec2(10.0, 10.0), egui::Sense::hover());
                ui.painter().circle_filled(dot.center(), 5.0, player_colour(member.id));
                ui.add(egui::Label::new(RichText::new(&member.name).strong()).truncate());
            });
        });
    });
}

fn state(member: &Member) -> String {
    let mut words = Vec::new();
    words.extend(member.is_own.then(|| "you".to_owned()));
    words.extend(member.is_host.then(|| "host".to_owned()));
    words.extend(member.is_loading.then(|| "loading…".to_owned()));
    words.extend(member.round_trip.map(|time| format!("{} ms", time.as_millis())));
    words.join(", ")
}
