//! The Debug panel: the event log and the counts of the game in the tab, and the buttons that pause and step it.
//!
//! It keeps a copy of what it shows, so that the log can still be followed to its objects after play has stopped.

mod counts;
mod log;

use editor_session::document::Document;
use eframe::egui;
use egui_material_icons::icons;
use engine_runtime::Play;

use super::tab::PlayTab;
use super::{PAUSE, PLAY, STEP};
use crate::dock::Tab;
use crate::widgets;
use crate::workbench::{Feature, PanelContext, Workbench};
use counts::Counts;
use log::EventLog;

/// The most room that the counts take from the log, in points.
const COUNTS_WIDTH: f32 = 220.0;

#[derive(Default)]
pub struct Debugger {
    log: EventLog,
    counts: Counts,
    /// The game time, while there is a game.
    time: Option<f64>,
}

/// Copies what has happened in the game since this was last called.
pub fn follow_play(workbench: &mut Workbench) {
    let play = workbench.feature::<PlayTab>().play();
    let time = play.map(|play| play.world().time());
    let rows = play.map(|play| workbench.feature::<Debugger>().log.new_rows(play));
    let counts = play.map(counts_of);
    let debugger = workbench.feature_mut::<Debugger>();
    debugger.time = time;
    debugger.log.extend(rows.unwrap_or_default());
    if let Some(counts) = counts {
        debugger.counts.all = counts;
    }
}

fn counts_of(play: &Play) -> Vec<(String, f64)> {
    engine_host::named_counts(play).map(|(name, count)| (name.to_owned(), count)).collect()
}

impl Feature for Debugger {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Debug)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show_bar(ui, context);
        let rest = ui.available_rect_before_wrap();
        let (log, counts) = rest.split_left_right_at_x(rest.right() - COUNTS_WIDTH.min(0.45 * rest.width()));
        ui.painter().vline(counts.left(), counts.y_range(), ui.visuals().widgets.noninteractive.bg_stroke);
        let mut log = ui.new_child(egui::UiBuilder::new().id_salt("log").max_rect(log));
        self.log.show(&mut log, context.document, context.requests);
        let counts = counts.with_min_x(counts.left() + 8.0);
        let mut counts = ui.new_child(egui::UiBuilder::new().id_salt("counts").max_rect(counts));
        counts.add_enabled_ui(self.time.is_some(), |ui| self.counts.show(ui, context.requests));
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}

impl Debugger {
    fn show_bar(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let PanelContext { controls, requests, .. } = context;
        ui.horizontal(|ui| {
            if let Some(time) = self.time {
                controls.button(ui, PAUSE, icons::ICON_PAUSE, "Pause", requests);
                controls.button(ui, STEP, icons::ICON_SKIP_NEXT, "Step", requests);
                ui.monospace(format!("{time:7.2} s"));
            } else if ui.add_enabled(controls.is_enabled(PLAY), egui::Button::new(PLAY.label())).clicked() {
                requests.push(PLAY);
            }
            widgets::row_from_right(ui, |ui| self.log.show_filter(ui));
        });
    }
}
