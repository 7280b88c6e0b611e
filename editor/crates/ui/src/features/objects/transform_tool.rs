//! The interface of the default tool, which selects, moves, turns and scales.

use editor_session::tools::transform::{Activity, GizmoKind, TransformTool};
use editor_session::workspace::Workspace;
use eframe::egui::{self, Key};
use egui_material_icons::icons;

use super::arrange::{ALIGN_TO_SLOPE, DROP};
use super::duplicate::{DUPLICATE, REPEAT};
use crate::features::camera::FRAME;
use crate::features::groups;
use crate::features::tool_options::{self, ALONG_NORMAL, CANCEL, LOCAL_AXES, OWN_ORIGINS, SNAP_TO_SURFACES};
use crate::workbench::keys::plain;
use crate::workbench::{Action, Group, HintContext, OptionStrip, Registry, ToolButton, ToolUi, Workbench};

/// In a narrower strip, the switches have only their icons, so that one line holds them all.
const WIDTH_FOR_LABELS: f32 = 665.0;

pub fn register(registry: &mut Registry) {
    registry.add_tool::<TransformTool>(BUTTONS);
    registry.add_actions(CONSTRAINTS);
}

const BUTTONS: &[ToolButton] = &[
    ToolButton {
        action: Action::new(Group::Tools, "SelectTool", "Select", |workbench| use_handles(workbench, None))
            .found_by("box pick tool")
            .keys(&[plain(Key::Q)])
            .on_when(|workbench| has_handles(workbench, None)),
        icon: icons::ICON_ARROW_SELECTOR_TOOL,
        name: "Select",
        workspaces: &Workspace::ALL,
    },
    ToolButton {
        action: Action::new(Group::Tools, "MoveTool", "Move", |workbench| {
            use_handles(workbench, Some(GizmoKind::Move))
        })
        .found_by("translate grab gizmo tool")
        .keys(&[plain(Key::W)])
        .on_when(|workbench| has_handles(workbench, Some(GizmoKind::Move))),
        icon: icons::ICON_OPEN_WITH,
        name: "Move",
        workspaces: &Workspace::ALL,
    },
    ToolButton {
        action: Action::new(Group::Tools, "RotateTool", "Rotate", |workbench| {
            use_handles(workbench, Some(GizmoKind::Rotate))
        })
        .found_by("turn gizmo tool")
        .keys(&[plain(Key::E)])
        .on_when(|workbench| has_handles(workbench, Some(GizmoKind::Rotate))),
        icon: icons::ICON_ROTATE_RIGHT,
        name: "Rotate",
        workspaces: &Workspace::ALL,
    },
    ToolButton {
        action: Action::new(Group::Tools, "ScaleTool", "Scale", |workbench| {
            use_handles(workbench, Some(GizmoKind::Scale))
        })
        .found_by("resize gizmo tool")
        .keys(&[plain(Key::R)])
        .on_when(|workbench| has_handles(workbench, Some(GizmoKind::Scale))),
        icon: icons::ICON_OPEN_IN_FULL,
        name: "Scale",
        workspaces: &Workspace::ALL,
    },
];

const CONSTRAINTS: &[Action] = &[
    constraint::<0>("ConstrainX", "Confine the drag to X").keys(&[plain(Key::X)]),
    constraint::<1>("ConstrainY", "Confine the drag to Y").keys(&[plain(Key::Y)]),
    constraint::<2>("ConstrainZ", "Confine the drag to Z").keys(&[plain(Key::Z)]),
];

const fn constraint<const AXIS: usize>(name: &'static str, label: &'static str) -> Action {
    let constrain = |workbench: &mut Workbench| {
        if let Some(tool) = workbench.toolbox.active_mut::<TransformTool>() {
            tool.constrain(AXIS);
        }
    };
    Action::new(Group::Tools, name, label, constrain)
        .enabled_when(|workbench| workbench.toolbox.is_dragging())
        .for_drags()
}

fn use_handles(workbench: &mut Workbench, handles: Option<GizmoKind>) {
    workbench.use_tool::<TransformTool>(|tool| tool.handles = handles);
}

fn has_handles(workbench: &Workbench, handles: Option<GizmoKind>) -> bool {
    workbench.toolbox.active::<TransformTool>().is_some_and(|tool| tool.handles == handles)
}

impl ToolUi for TransformTool {
    fn show_options(&self, ui: &mut egui::Ui, strip: &mut OptionStrip<'_>) {
        let has_room = ui.max_rect().width() >= WIDTH_FOR_LABELS;
        tool_options::show_grid_snap(ui, strip);
        tool_options::show_angle_snap(ui, strip);
        OptionStrip::number(ui, &mut strip.options.scale_step, "Scale step", |field| {
            field.range(0.001..=10.0).speed(0.01).prefix("×")
        });
        tool_options::show_object_snap(ui, strip);
        strip.button(ui, SNAP_TO_SURFACES, icons::ICON_MOVE_DOWN, "");
        if strip.options.snap_to_surfaces {
            strip.button(ui, ALONG_NORMAL, icons::ICON_SCREEN_ROTATION_ALT, "");
        }
        ui.separator();
        let [local_axes, own_origins] = if has_room { ["Local axes", "Own origins"] } else { ["", ""] };
        strip.button(ui, LOCAL_AXES, icons::ICON_DEPLOYED_CODE, local_axes);
        strip.button(ui, OWN_ORIGINS, icons::ICON_SCATTER_PLOT, own_origins);
        ui.separator();
        strip.button(ui, DROP, icons::ICON_VERTICAL_ALIGN_BOTTOM, "");
        strip.button(ui, ALIGN_TO_SLOPE, icons::ICON_LANDSCAPE, "");
        strip.button(ui, DUPLICATE, icons::ICON_CONTENT_COPY, "");
        strip.button(ui, REPEAT, icons::ICON_REPEAT, "");
    }

    fn hints(&self, context: &HintContext<'_>) -> Vec<String> {
        const SLIDE: &str = "Drag: slide over the ground";
        const COPY: &str = "Shift + drag: a copy";
        const BEHIND: &str = "Click again: what is behind";
        const MENU: &str = "Right click: menu";
        let cancel = context.keys(&[CANCEL], "cancel");
        let tools = context.keys(&[BUTTONS[1].action, BUTTONS[2].action, BUTTONS[3].action], "move, rotate, scale");
        match self.activity() {
            Activity::Dragging => {
                context.list(&["Release to finish", &context.keys(CONSTRAINTS, "one axis"), context.snap(), &cancel])
            }
            Activity::Sizing => context.list(&["Release to finish", &cancel]),
            Activity::OverLampHandle => context.list(&["Drag: change the lamp's range or cone"]),
            Activity::OverVolumeHandle => context.list(&["Drag: change the volume's size", context.snap()]),
            Activity::Boxing => context.list(&["Release to select", "Ctrl or Shift: add to the selection", &cancel]),
            Activity::OverHandle => context.list(&["Drag the handle", COPY, context.snap()]),
            Activity::OverSelected if matches!(self.handles, Some(GizmoKind::Rotate | GizmoKind::Scale)) => {
                context.list(&["Drag a handle", BEHIND, MENU, &tools])
            }
            Activity::OverSelected if context.document.can_repeat() => {
                context.list(&[SLIDE, COPY, &context.keys(&[REPEAT], "repeat the duplicate")])
            }
            Activity::OverSelected if groups::selected_group(context.document).is_some() => {
                context.list(&[SLIDE, COPY, "Double click: open the group", MENU])
            }
            Activity::OverSelected => context.list(&[SLIDE, COPY, BEHIND, MENU, &tools]),
            Activity::OverObject => {
                let drag = if self.handles == Some(GizmoKind::Move) { SLIDE } else { "Drag: box select" };
                context.list(&["Click: select", "Ctrl or Shift: add", drag, MENU, &tools])
            }
            Activity::Nothing => {
                let is_along_axis = context.camera.rig.axis_view().is_some();
                let camera = if is_along_axis { "Right button: pan" } else { "Right button: look and fly" };
                let frame = context.keys(&[FRAME], "frame");
                let [orbit, zoom] = match context.ctx.os().is_mac() {
                    true => ["Two fingers or Alt: orbit", "Pinch or wheel: zoom"],
                    false => ["Middle or Alt: orbit", "Wheel: zoom"],
                };
                context.list(&["Drag: box select", camera, orbit, zoom, &frame, &tools])
            }
        }
    }
}
