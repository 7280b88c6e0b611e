//! Gameplay in the editor: the Wire tool, the eyedropper, and how the built-in types are shown.
//!
//! The viewport draws the icons and the arrows, and the inspector lists an object's wires.

mod symbols;
mod tools;

use editor_session::document::SelectionChange;
use editor_session::tools::arrows::anchor;
use engine_map::ObjectId;

use crate::workbench::{Action, Group, Registry, Request};

pub use symbols::Symbol;
pub use tools::{choose_for, eyedropper_button, offer_row};

pub const VIEW_MENU: &[Action] = &[tools::WIRE, WIRES, GAMEPLAY_ICONS];

pub fn register(registry: &mut Registry) {
    tools::register(registry);
    registry.add_actions(&[WIRES, GAMEPLAY_ICONS]);
}

const WIRES: Action = Action::new(Group::View, "ToggleWires", "Wires and references", |workbench| {
    workbench.settings.tools.hides_wires ^= true;
})
.on_when(|workbench| !workbench.settings.tools.hides_wires);

const GAMEPLAY_ICONS: Action =
    Action::new(Group::View, "ToggleGameplayIcons", "Triggers, markers and routes", |workbench| {
        workbench.settings.tools.hides_gameplay_icons ^= true;
    })
    .on_when(|workbench| !workbench.settings.tools.hides_gameplay_icons);

/// Asks for an object to be selected, and framed if it is out of the picture.
pub fn go_to(id: ObjectId) -> Request {
    Request::run(move |workbench| {
        workbench.session.change_selection(SelectionChange::Only(vec![id]));
        let document = workbench.session.document();
        let projection = workbench.camera.projection();
        let at = document.shown().map.object(id).and_then(|object| projection.project(anchor(document, &object)));
        if at.is_none_or(|at| !projection.contains(at)) {
            workbench.camera.frame_selection(document);
        }
    })
}
