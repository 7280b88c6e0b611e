//! The interface of the brushes, and the overlays that go with painting limits.

use std::ops::RangeInclusive;

use editor_edit::commands::land::Sowing;
use editor_session::settings::Settings;
use editor_session::tools::brush::BrushTool;
use editor_session::tools::{BrushKind, Gesture, LandOptions, Painting, Sculpting, Tool as _, Toolbox};
use editor_session::workspace::Workspace;
use eframe::egui::{self, Key};
use egui_material_icons::icons;

use crate::dock::Tab;
use crate::features::tool_options::CANCEL;
use crate::workbench::keys::{alt, plain, shift};
use crate::workbench::{Action, Group, HintContext, OptionStrip, Registry, ToolButton, ToolUi, Workbench};

/// What one press of a key multiplies or divides the radius by.
const RADIUS_STEP: f64 = 1.2;

pub fn register(registry: &mut Registry) {
    registry.add_tool::<BrushTool>(&[SCULPT, PAINT, LIMITS, SCATTER]);
    registry.add_actions(&[SMALLER, LARGER, LIMITS_OVERLAY, REACH_OVERLAY]);
}

pub const SCULPT: ToolButton = ToolButton {
    action: Action::new(Group::Land, "SculptTool", "Sculpt", |workbench| use_brush(workbench, BrushKind::Sculpt))
        .found_by("terrain landscape height brush tool")
        .keys(&[plain(Key::B)])
        .on_when(|workbench| active_brush(&workbench.toolbox) == Some(BrushKind::Sculpt)),
    icon: icons::ICON_LANDSCAPE_2,
    name: "Sculpt",
    workspaces: &[Workspace::Land],
};

pub const PAINT: ToolButton = ToolButton {
    action: Action::new(Group::Land, "PaintTool", "Paint the ground", |workbench| {
        use_brush(workbench, BrushKind::Paint)
    })
    .found_by("terrain texture brush tool")
    .keys(&[plain(Key::P)])
    .on_when(|workbench| active_brush(&workbench.toolbox) == Some(BrushKind::Paint)),
    icon: icons::ICON_BRUSH,
    name: "Paint",
    workspaces: &[Workspace::Land],
};

pub const LIMITS: ToolButton = ToolButton {
    action: Action::new(Group::Land, "LimitsTool", "Paint limits", |workbench| use_brush(workbench, BrushKind::Limits))
        .found_by("block walkable bounds brush")
        .keys(&[plain(Key::K)])
        .on_when(|workbench| active_brush(&workbench.toolbox) == Some(BrushKind::Limits)),
    icon: icons::ICON_BLOCK,
    name: "Limits",
    workspaces: &[Workspace::Land],
};

pub const SCATTER: ToolButton = ToolButton {
    action: Action::new(Group::Land, "ScatterTool", "Scatter", |workbench| use_brush(workbench, BrushKind::Scatter))
        .found_by("foliage trees forest vegetation plant brush")
        .keys(&[plain(Key::C)])
        .on_when(|workbench| active_brush(&workbench.toolbox) == Some(BrushKind::Scatter)),
    icon: icons::ICON_FOREST,
    name: "Scatter",
    workspaces: &[Workspace::Land],
};

const SMALLER: Action =
    resize_action("SmallerBrush", "Smaller brush", |workbench| resize(workbench, RADIUS_STEP.recip()))
        .found_by("size radius")
        .keys(&[plain(Key::OpenBracket)]);

const LARGER: Action = resize_action("LargerBrush", "Larger brush", |workbench| resize(workbench, RADIUS_STEP))
    .found_by("size radius")
    .keys(&[plain(Key::CloseBracket)]);

pub const LIMITS_OVERLAY: Action = Action::new(Group::Land, "ToggleLimits", "Show blocked ground", |workbench| {
    workbench.settings.limits_overlay ^= true;
})
.found_by("limits overlay")
.keys(&[shift(Key::K)])
.on_when(|workbench| shows_limits(&workbench.settings, &workbench.toolbox));

pub const REACH_OVERLAY: Action =
    Action::new(Group::Land, "ToggleReach", "Show where the player can get to", |workbench| {
        workbench.settings.reach_overlay ^= true;
    })
    .found_by("reachable walkable overlay")
    .keys(&[alt(Key::K)])
    .on_when(|workbench| workbench.settings.reach_overlay);

const fn resize_action(name: &'static str, label: &'static str, run: fn(&mut Workbench)) -> Action {
    Action::new(Group::Land, name, label, run)
        .enabled_when(|workbench| active_brush(&workbench.toolbox).is_some() && !workbench.toolbox.is_dragging())
        .keeps_gesture_when(|_| true)
        .repeating()
}

pub fn active_brush(toolbox: &Toolbox) -> Option<BrushKind> {
    Some(toolbox.active::<BrushTool>()?.kind)
}

/// Whether blocked ground is shown: by the setting, or because it is being painted.
pub fn shows_limits(settings: &Settings, toolbox: &Toolbox) -> bool {
    settings.limits_overlay || active_brush(toolbox) == Some(BrushKind::Limits)
}

pub fn use_brush(workbench: &mut Workbench, kind: BrushKind) {
    workbench.use_tool::<BrushTool>(|tool| tool.kind = kind);
    workbench.layout.reveal(Tab::Land);
}

fn resize(workbench: &mut Workbench, factor: f64) {
    if let Some(kind) = active_brush(&workbench.toolbox) {
        workbench.settings.tools.land.resize_brush(kind, factor);
    }
}

impl ToolUi for BrushTool {
    fn show_options(&self, ui: &mut egui::Ui, strip: &mut OptionStrip<'_>) {
        ui.spacing_mut().slider_width = 64.0;
        let land = &mut strip.options.land;
        let is_stamping = land.is_stamping(self.kind);
        let is_hard =
            self.kind == BrushKind::Limits || (self.kind == BrushKind::Sculpt && land.sculpting == Sculpting::Hole);
        let brush = &mut land.brushes[self.kind as usize];
        let [least, most] = LandOptions::RADII;
        slider(ui, "Radius", &mut brush.radius, least..=most);
        if self.kind != BrushKind::Scatter && !is_hard && !is_stamping {
            slider(ui, "Strength", &mut brush.strength, 0.02..=1.0);
        }
        if !is_hard {
            slider(ui, "Falloff", if is_stamping { &mut land.stamp_falloff } else { &mut brush.falloff }, 0.0..=1.0);
        }
        ui.separator();
        strip.button(ui, LIMITS_OVERLAY, icons::ICON_BLOCK, "");
        strip.button(ui, REACH_OVERLAY, icons::ICON_DIRECTIONS_WALK, "");
    }

    fn hints(&self, context: &HintContext<'_>) -> Vec<String> {
        if self.gesture() == Gesture::Dragging {
            return context.list(&["Release to finish", &context.keys(&[CANCEL], "cancel")]);
        }
        let size = context.keys(&[SMALLER, LARGER], "size");
        let stop = context.keys(&[CANCEL], "stop");
        context.list(&[drag_hints(self.kind, &context.options.land), &[&size, &stop]].concat())
    }
}

/// A slider with a number field beside it.
fn slider(ui: &mut egui::Ui, name: &str, value: &mut f64, range: RangeInclusive<f64>) {
    let is_size = *range.end() > 1.0;
    ui.label(name);
    let slider = egui::Slider::new(value, range.clone())
        .logarithmic(is_size)
        .show_value(false)
        .clamping(egui::SliderClamping::Edits);
    ui.add(slider.max_decimals(2)).accessible_name(format!("{name} slider"));
    let speed = if is_size { 0.1 } else { 0.01 };
    OptionStrip::number(ui, value, &format!("Brush {}", name.to_lowercase()), |field| field.range(range).speed(speed));
}

fn drag_hints(kind: BrushKind, options: &LandOptions) -> &'static [&'static str] {
    match kind {
        BrushKind::Sculpt => match options.sculpting {
            Sculpting::Raise => &["Drag: raise", "Ctrl: lower", "Shift: smooth"],
            Sculpting::Lower => &["Drag: lower", "Ctrl: raise", "Shift: smooth"],
            Sculpting::Smooth => &["Drag: smooth"],
            Sculpting::Flatten => &["Drag: flatten", "Shift: smooth"],
            Sculpting::Ramp => &["Drag from one end of the ramp to the other", "Shift: smooth"],
            Sculpting::Noise => &["Drag: roughen", "Ctrl: the other way", "Shift: smooth"],
            Sculpting::Terrace => &["Drag: cut steps", "Shift: smooth"],
            Sculpting::Erode => &["Drag: cut gullies", "Shift: smooth"],
            Sculpting::Slump => &["Drag: let steep ground slide", "Shift: smooth"],
            Sculpting::Stamp => &["Click: stamp", "Ctrl: press it in", "Shift: smooth"],
            Sculpting::Clone => &["Ctrl+click: copy", "Click: paste", "Shift: smooth"],
            Sculpting::Hole if options.fills_holes => &["Drag: fill", "Ctrl: cut a hole"],
            Sculpting::Hole => &["Drag: cut a hole", "Ctrl: fill"],
        },
        BrushKind::Paint => match (options.painting, options.sowing) {
            (Painting::Texture, _) if options.texture.is_none() => &["Drag: erase paint"],
            (Painting::Texture, _) => &["Drag: paint", "Ctrl: erase"],
            (Painting::Tint, _) => &["Drag: tint", "Ctrl: erase"],
            (Painting::Cover, Sowing::Sow) => &["Drag: sow", "Ctrl: clear"],
            (Painting::Cover, Sowing::Clear) => &["Drag: clear", "Ctrl: sow"],
            (Painting::Cover, Sowing::Reset) => &["Drag: leave it to the textures", "Ctrl: sow"],
        },
        BrushKind::Limits if options.blocks => &["Drag: block", "Ctrl: free"],
        BrushKind::Limits => &["Drag: free", "Ctrl: block"],
        BrushKind::Scatter if options.erases => &["Drag: erase", "Ctrl: scatter"],
        BrushKind::Scatter => &["Drag: scatter", "Ctrl: erase"],
    }
}
