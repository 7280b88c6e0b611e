//! Zones and locations: the graph of them, the current zone's details, and what can be done with it.

mod actions;
mod details;
mod graph;
mod locations;

use eframe::egui;

use crate::workbench::{Controls, Registry, Requests};

pub fn register(registry: &mut Registry) {
    actions::register(registry);
    locations::register(registry);
    registry.add_feature::<details::ZoneDetails>();
    registry.add_feature_with(|startup| graph::ZoneGraph::new(startup.render_state));
}

/// What can be done with the current zone.
pub fn menu(ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
    controls.menu(ui, "Add a zone", &[actions::ADDING], requests);
    controls.items(ui, &[actions::CHANGING, actions::LINKING, locations::ACTIONS], requests);
}
