//! Proving that the level can be finished, in the background, and showing the verdict.

use std::rc::Rc;

use editor_edit::check::{Playability, Problem, Verdict};
use editor_session::Session;
use editor_session::document::Document;
use editor_session::task::{Task, TaskHandle};
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use glam::DVec3;

use super::WATCH;
use super::route::Route;
use crate::features::navmesh::{LevelState, SharedNavigator};
use crate::widgets;
use crate::workbench::PanelContext;

#[derive(Default)]
pub struct Prover {
    running: Option<(LevelState, Task<Playability>)>,
    pub outcome: Option<Outcome>,
    /// It goes up whenever the outcome changes.
    pub version: u64,
}

/// What was found for one state of the level.
pub struct Outcome {
    state: LevelState,
    pub playability: Playability,
    pub route: Option<Rc<Route>>,
}

impl Prover {
    /// Starts a proof of the map as it stands, in place of any that is running.
    pub fn start(&mut self, session: &Session, navigator: SharedNavigator) {
        let document = session.document();
        let level = document.level().clone();
        let scene = document.scene().clone();
        let work = move || Ok(Playability::of(&mut navigator.lock(), &level, &scene)?);
        self.running = Some((LevelState::of(document), Task::start(session.waker(), work)));
    }

    pub fn task(&self) -> Option<&TaskHandle> {
        self.running.as_ref().map(|(_, task)| task.handle())
    }

    /// Takes in a proof that has ended. It gives an error if that failed or was cancelled.
    pub fn catch_up(&mut self) -> anyhow::Result<()> {
        let Some((state, task)) = self.running.take() else { return Ok(()) };
        let mut slot = Some(task);
        let ended = Task::take(&mut slot);
        self.running = slot.map(|task| (state, task));
        if let Some(playability) = ended.transpose()? {
            let route = playability.proof.route.clone().map(|itinerary| Rc::new(Route::new(itinerary)));
            self.outcome = Some(Outcome { state, playability, route });
            self.version += 1;
        }
        Ok(())
    }

    /// The problems that the last proof found.
    pub fn problems(&self) -> &[Problem] {
        self.outcome.as_ref().map_or(&[], |outcome| &outcome.playability.problems)
    }

    /// The point in the world that one of those is about, if that is a place and no object.
    pub fn place_of(&self, problem: &Problem) -> Option<DVec3> {
        self.outcome.as_ref()?.playability.place_of(problem)
    }

    pub fn route(&self) -> Option<&Rc<Route>> {
        self.outcome.as_ref()?.route.as_ref()
    }

    /// Draws the verdict, if there is one, with the buttons that watch its route and clear it.
    pub fn show(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        if self.running.is_some() {
            ui.weak("Proving the level…");
            return;
        }
        let Some(outcome) = &self.outcome else { return };
        let is_cleared = widgets::row_from_right(ui, |ui| {
            let clear = widgets::icon_button(ui, icons::ICON_CLOSE, "Clear the proof");
            if outcome.route.is_some() {
                context.controls.button(ui, WATCH, icons::ICON_DIRECTIONS_RUN, "Watch", context.requests);
            }
            widgets::rest_of_row(ui, |ui| outcome.show_verdict(ui, context.document));
            clear.clicked()
        });
        if is_cleared {
            self.outcome = None;
            self.version += 1;
        }
    }
}

impl Outcome {
    /// Whether the map and its files are still as they were proved.
    pub fn is_current(&self, document: &Document) -> bool {
        self.state == LevelState::of(document)
    }

    fn show_verdict(&self, ui: &mut egui::Ui, document: &Document) {
        let visuals = ui.visuals();
        let summary = self.playability.summary();
        let (icon, text) = if self.is_current(document) {
            let icon = match self.playability.verdict() {
                Verdict::Proven => icons::ICON_VERIFIED.rich_text().color(crate::theme::ADDED),
                Verdict::Unproven => icons::ICON_HELP.rich_text().color(visuals.warn_fg_color),
                Verdict::Fails => icons::ICON_CANCEL.rich_text().color(visuals.error_fg_color),
            };
            (icon, RichText::new(summary))
        } else {
            let text = format!("Out of date, so prove it again. Before the last edits: {summary}");
            (icons::ICON_HISTORY.rich_text().weak(), RichText::new(text).weak())
        };
        ui.label(icon.size(16.0));
        ui.add(egui::Label::new(text).wrap());
    }
}
