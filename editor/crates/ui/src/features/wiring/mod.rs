//! Gameplay in the editor: the Wire tool, the eyedropper, and how the built-in types are shown.
//!
//! The viewport draws the icons and the arrows, and the inspector lists an object's wires.

mod symbols;
mod tools;

use crate::workbench::{Action, Group, Registry};

pub use symbols::Symbol;
pub use tools::{WIRE, choose_for, eyedropper_button, is_wiring, offer_row};

pub fn register(registry: &mut Registry) {
    tools::register(registry);
    registry.add_actions(&[WIRES, GAMEPLAY_ICONS]);
}

pub const WIRES: Action = Action::new(Group::View, "ToggleWires", "Wires, references and routes", |workbench| {
    workbench.settings.tools.hides_wires ^= true;
})
.found_by("show overlay connections links")
.on_when(|workbench| !workbench.settings.tools.hides_wires);

pub const GAMEPLAY_ICONS: Action =
    Action::new(Group::View, "ToggleGameplayIcons", "Triggers, markers and notes", |workbench| {
        workbench.settings.tools.hides_gameplay_icons ^= true;
    })
    .found_by("show overlay icons gizmos volumes")
    .on_when(|workbench| !workbench.settings.tools.hides_gameplay_icons);
