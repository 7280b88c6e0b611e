//! Switching between the workspaces. Each has its own panels, toolbar and switches of the viewport.
//!
//! The map, the selection, the camera and any game belong to none of them, so they stay as they are.

use editor_session::workspace::Workspace;
use eframe::egui::{self, Key};

use super::play;
use crate::dock::Layout;
use crate::workbench::keys::shift;
use crate::workbench::{Action, Controls, Group, Registry, Requests, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&SWITCHES);
    registry.add_actions(&[RESET]);
}

/// They are in the order of [`Workspace::ALL`].
pub const SWITCHES: [Action; 5] = [
    switch_action::<0>("LandWorkspace", "Land workspace").keys(&[shift(Key::Num1)]).found_by("terrain landscape mode"),
    switch_action::<1>("BuildWorkspace", "Build workspace").keys(&[shift(Key::Num2)]).found_by("layout placing mode"),
    switch_action::<2>("LightWorkspace", "Light workspace").keys(&[shift(Key::Num3)]).found_by("lighting mode"),
    switch_action::<3>("GameplayWorkspace", "Gameplay workspace")
        .keys(&[shift(Key::Num4)])
        .found_by("logic scripting quest mode"),
    switch_action::<4>("ReviewWorkspace", "Review workspace")
        .keys(&[shift(Key::Num5)])
        .found_by("versions merge feedback mode"),
];

pub const RESET: Action = Action::new(Group::Window, "ResetLayout", "Reset the workspace", |workbench| {
    let workspace = workbench.settings.workspace;
    workbench.settings.set_view_switches(workspace.usual_view());
    play::keep_tab_during(workbench, |workbench| workbench.layout = Layout::usual(workspace));
})
.found_by("default layout panels restore");

const fn switch_action<const INDEX: usize>(name: &'static str, label: &'static str) -> Action {
    Action::new(Group::Window, name, label, |workbench| switch_to(workbench, Workspace::ALL[INDEX]))
        .on_when(|workbench| workbench.settings.workspace == Workspace::ALL[INDEX])
}

fn switch_to(workbench: &mut Workbench, to: Workspace) {
    let from = workbench.settings.workspace;
    if from == to {
        return;
    }
    workbench.settings.switch_workspace(to);
    play::keep_tab_during(workbench, |workbench| {
        let next = workbench.other_layouts.remove(&to).unwrap_or_else(|| Layout::usual(to));
        workbench.other_layouts.insert(from, std::mem::replace(&mut workbench.layout, next));
    });
    // A brush that came along from another job would make the first click an edit.
    let controls = Controls::of(workbench);
    let buttons = &workbench.registry.tools.buttons;
    if !buttons.iter().any(|button| controls.is_on(button.action) && button.workspaces.contains(&to)) {
        workbench.toolbox.activate_default();
    }
}

/// Draws a button for each workspace, on a plate that sets them apart from the menus.
pub fn show_buttons(ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
    ui.add_space(14.0);
    egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 10.0;
        for (workspace, action) in Workspace::ALL.into_iter().zip(SWITCHES) {
            controls.text_button(ui, action, workspace.title(), requests);
        }
    });
}
