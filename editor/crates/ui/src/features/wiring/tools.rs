//! The interface of the tool that wires, and of the eyedropper, which the inspector switches to.

use editor_session::tools::eyedropper::{EyedropperTool, Purpose};
use editor_session::tools::wire::WireTool;
use editor_session::tools::{Gesture, Tool as _, Toolbox};
use editor_session::workspace::Workspace;
use eframe::egui::{self, Key};
use egui_material_icons::icons;
use engine_map::ObjectId;

use crate::dock::Tab;
use crate::features::tool_options::CANCEL;
use crate::widgets;
use crate::workbench::keys::plain;
use crate::workbench::{Action, Group, HintContext, OptionStrip, Registry, Request, Requests, ToolButton, ToolUi};

const WHOLE_GROUP: &str = "Ctrl: its whole group";

pub fn register(registry: &mut Registry) {
    registry.add_tool::<WireTool>(&[ToolButton {
        action: WIRE,
        icon: icons::ICON_BOLT,
        name: "Wire",
        workspaces: &[Workspace::Gameplay],
    }]);
    registry.add_tool::<EyedropperTool>(&[]);
}

pub const WIRE: Action = Action::new(Group::Tools, "WireTool", "Wire tool", |workbench| {
    workbench.use_tool::<WireTool>(|_| {});
    workbench.layout.reveal(Tab::Inspector);
})
.found_by("connect link logic signal event trigger")
.keys(&[plain(Key::A)])
.on_when(|workbench| workbench.toolbox.active::<WireTool>().is_some());

/// Whether the tool in use joins objects, so that all wires and icons are shown, whatever the workspace hides.
pub fn is_wiring(toolbox: &Toolbox) -> bool {
    toolbox.active::<WireTool>().is_some() || toolbox.active::<EyedropperTool>().is_some()
}

/// A button that has the next click in the viewport choose an object. `name` is its tooltip.
pub fn eyedropper_button(ui: &mut egui::Ui, name: &str, purpose: impl FnOnce() -> Purpose, requests: &mut Requests) {
    if widgets::icon_button(ui, icons::ICON_COLORIZE, name).clicked() {
        requests.push(choose_for(purpose()));
    }
}

/// Asks for the next click in the viewport to choose an object.
pub fn choose_for(purpose: Purpose) -> Request {
    Request::after_gesture(move |workbench| {
        workbench.layout.reveal(Tab::Viewport);
        workbench.use_tool::<EyedropperTool>(|tool| tool.purpose = Some(purpose));
    })
}

/// Has a click on an object's row in a list choose that object, if the eyedropper is in use. False if it is not.
///
/// The row must do nothing else meanwhile, so that the inspector stays on the object that is being edited.
pub fn offer_row(row: &egui::Response, object: ObjectId, toolbox: &Toolbox, requests: &mut Requests) -> bool {
    let Some(purpose) = toolbox.active::<EyedropperTool>().and_then(|tool| tool.purpose.as_ref()) else { return false };
    if row.clicked() {
        let purpose = purpose.clone();
        requests.run(move |workbench| match purpose.command(workbench.document().level(), object) {
            Ok(command) => {
                workbench.toolbox.activate_default();
                workbench.edit(command);
            }
            Err(refusal) => workbench.report_refusal(&refusal),
        });
    }
    true
}

impl ToolUi for WireTool {
    fn show_options(&self, ui: &mut egui::Ui, _: &mut OptionStrip<'_>) {
        ui.weak("Drag from the object whose event it is to the object that acts");
    }

    fn hints(&self, context: &HintContext<'_>) -> Vec<String> {
        if self.gesture() == Gesture::Dragging {
            return context.list(&["Release on the object that acts", WHOLE_GROUP, &context.keys(&[CANCEL], "cancel")]);
        }
        let stop = context.keys(&[CANCEL], "stop wiring");
        context.list(&["Drag from one object to another: wire them", "Click: select, to see its wires", &stop])
    }
}

impl ToolUi for EyedropperTool {
    fn show_options(&self, ui: &mut egui::Ui, _: &mut OptionStrip<'_>) {
        ui.label(icons::ICON_COLORIZE.rich_text().size(16.0));
        ui.label(match &self.purpose {
            Some(Purpose::Property { property, .. }) => format!("Click the object for {property}"),
            Some(Purpose::NewWire { .. } | Purpose::WireTarget { .. }) | None => "Click the wire's target".to_owned(),
        });
    }

    fn hints(&self, context: &HintContext<'_>) -> Vec<String> {
        let cancel = context.keys(&[CANCEL], "cancel");
        context.list(&["Click an object or its row: choose it", WHOLE_GROUP, "The camera moves as usual", &cancel])
    }
}
