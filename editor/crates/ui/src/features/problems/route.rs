//! The route that the proof found: as rows of the list, and drawn in the viewport with the places that are at fault.

use std::rc::Rc;
use std::sync::Arc;

use editor_edit::wording::counted;
use editor_session::document::{Document, SelectionChange};
use editor_session::tools::wireframe::in_pieces;
use eframe::egui::{self, Align2, Color32, RichText, Stroke};
use engine_runtime::Itinerary;
use glam::DVec3;

use crate::features::go_to;
use crate::overlay_painter::OverlayPainter;
use crate::workbench::{Overlay, Requests};
use crate::{theme, widgets};

/// Lines are cut into pieces of up to this many units, since a piece with an end behind the camera is not drawn.
const LONGEST_PIECE: f64 = 2.0;

pub struct Route {
    pub itinerary: Arc<Itinerary>,
    pub heading: String,
    /// The lines of each leg.
    lines: Vec<Vec<Vec<DVec3>>>,
}

impl Route {
    pub fn new(itinerary: Arc<Itinerary>) -> Self {
        let legs = itinerary.legs.iter();
        let lines = legs.map(|leg| leg.lines().iter().map(|line| in_pieces(line, LONGEST_PIECE)).collect()).collect();
        let heading = format!("The route ({}, {:.0} units)", counted(itinerary.legs.len(), "step"), itinerary.length());
        Self { itinerary, heading, lines }
    }

    /// Draws the row of one step, and gives whether it was clicked. A click frames its way and selects its object.
    pub fn show_step(
        &self,
        ui: &mut egui::Ui,
        document: &Document,
        index: usize,
        is_selected: bool,
        requests: &mut Requests,
    ) -> bool {
        let leg = &self.itinerary.legs[index];
        let text = widgets::prose(&leg.text);
        let row = widgets::list_row(ui, is_selected, || format!("{}. {text}", index + 1));
        widgets::row_text(ui, row.rect, 16.0, RichText::new(format!("{}.", index + 1)).weak());
        widgets::row_text(ui, row.rect, 42.0, &text);
        if row.clicked() {
            let object = leg.object.filter(|id| document.level().map.object(*id).is_some());
            requests.push(SelectionChange::Only(object.into_iter().collect()));
            go_to::points(self.lines[index].last().into_iter().flatten().copied().chain([leg.at]), requests);
        }
        row.on_hover_text(text).clicked()
    }
}

/// What the viewport shows of a proof.
pub struct ProofOverlay {
    pub route: Option<Rc<Route>>,
    pub selected_step: Option<usize>,
    /// The places that problems are about, each with its problem's title.
    pub places: Vec<(DVec3, &'static str)>,
    /// A proof that is out of date is drawn in grey.
    pub is_current: bool,
}

impl Overlay for ProofOverlay {
    fn paint(&self, painter: &OverlayPainter) {
        let mut taken = Vec::new();
        if let Some(route) = &self.route {
            self.paint_route(painter, route, &mut taken);
        }
        for (place, title) in &self.places {
            if let Some(at) = painter.project(*place) {
                let stroke = Stroke::new(2.5, self.colour(theme::REMOVED));
                painter.painter.circle(at, 8.0, Color32::from_black_alpha(90), stroke);
                painter.label(at - egui::vec2(0.0, 14.0), Align2::CENTER_BOTTOM, (*title).to_owned(), &mut taken);
            }
        }
    }
}

impl ProofOverlay {
    fn colour(&self, when_current: Color32) -> Color32 {
        if self.is_current { when_current } else { Color32::GRAY }
    }

    fn paint_route(&self, painter: &OverlayPainter, route: &Route, taken: &mut Vec<egui::Rect>) {
        let colour = self.colour(theme::ADDED);
        for line in route.lines.iter().flatten() {
            painter.line(line, Stroke::new(2.0, colour));
        }
        for line in self.selected_step.and_then(|step| route.lines.get(step)).into_iter().flatten() {
            painter.line(line, Stroke::new(3.5, theme::ACCENT));
        }
        for (index, leg) in route.itinerary.legs.iter().enumerate() {
            if let Some(at) = painter.project(leg.at) {
                painter.painter.circle(at, 4.0, colour, Stroke::new(1.0, Color32::BLACK));
                painter.label(at - egui::vec2(0.0, 9.0), Align2::CENTER_BOTTOM, (index + 1).to_string(), taken);
            }
        }
    }
}
