//! The 3D view: it feeds the pointer to the camera and the active tool, and draws the scene when that has changed.

mod arrows;
mod axis_widget;
mod clock;
mod icons;
mod labels;
mod mode_note;
mod navigation;
mod picture;
mod place_bar;
mod switches;
mod tool_output;
mod toolbar;
mod walkability;
mod wireframes;

use editor_session::document::{Document, SelectionChange};
use editor_session::tools::{CameraPose, Gesture, Pointer, ToolContext, ToolOptions, ToolOutput};
use eframe::egui::{self, PointerButton};

use glam::DVec2;

use super::{objects, tool_options, wiring};
use crate::dock::Tab;

use crate::overlay_painter::OverlayPainter;

use crate::workbench::{Feature, PanelContext, Registry, Request};
use navigation::Navigation;
use picture::Picture;

pub use switches::menu;

/// After a stall, the camera loses time rather than jump.
const LONGEST_STEP: f32 = 0.25;

pub fn register(registry: &mut Registry) {
    switches::register(registry);
    registry.add_feature_with(|startup| Viewport {
        navigation: Navigation::default(),
        before_right_press: None,
        picture: Picture::new(startup.ctx, startup.render_state),
    });
}

pub struct Viewport {
    navigation: Navigation,
    /// The camera when the right button went down. If it moves, that was no click.
    before_right_press: Option<CameraPose>,
    pub picture: Picture,
}

impl Feature for Viewport {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Viewport)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let rect = toolbar::show(ui, context);
        let options = options_in_force(context);
        context.camera.rect = rect;
        let response = ui.allocate_rect(rect, egui::Sense::CLICK | egui::Sense::DRAG);
        if response.is_pointer_button_down_on() {
            // Or the keys that fly the camera and cancel a drag would go to a text field.
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        let mut pointer = read_pointer(ui, &response, context.toolbox.gesture() == Gesture::Carrying);
        context.camera.cursor = pointer.hover();
        self.move_camera(ui, &response, context);
        if self.navigation.is_active() {
            pointer.pressed_at = None;
            pointer.is_over = false;
        }
        let output = self.run_tool(ui, &response, &pointer, &options, context);

        self.picture.show(ui, &output, context);
        let painter = OverlayPainter { painter: ui.painter_at(rect), rect, projection: context.camera.projection() };
        for overlay in context.overlays {
            overlay.paint(&painter);
        }
        labels::paint(&painter, context.document);
        let mut labels_so_far = Vec::new();
        for paint in [wireframes::paint, arrows::paint, icons::paint] {
            paint(&painter, &output, &tool_context(context, &options), &mut labels_so_far);
        }
        for overlay in context.overlays {
            overlay.paint_on_top(&painter);
            overlay.add_buttons(ui, &painter, context.requests);
        }
        mode_note::paint(&painter, context.settings);
        tool_output::paint(&painter, &output, pointer.position);
        let in_sight = toolbar::show_options(ui, rect, context);
        place_bar::show(ui, in_sight, context);
        axis_widget::show(ui, in_sight, &context.camera.rig, context.controls, context.requests);
    }

    fn reset(&mut self) {
        self.picture.reset();
    }

    fn is_busy(&self) -> bool {
        self.picture.is_busy()
    }
}

impl Viewport {
    /// Whether the right button is held, so that the keys fly the camera.
    pub fn is_flying(&self) -> bool {
        self.navigation.is_flying()
    }

    /// Stops steering the camera.
    pub fn let_go(&mut self, ctx: &egui::Context) {
        self.navigation.let_go(ctx);
    }

    fn move_camera(&mut self, ui: &egui::Ui, response: &egui::Response, context: &mut PanelContext<'_>) {
        let PanelContext { document, camera, toolbox, .. } = context;
        let seconds = f64::from(ui.input(|input| input.stable_dt).min(LONGEST_STEP));
        camera.keep_new_map_framed(document);
        let is_gliding = camera.rig.advance(seconds);
        if is_gliding {
            ui.request_repaint();
        }
        if ui.input(|input| input.pointer.secondary_pressed()) {
            self.before_right_press = if toolbox.is_dragging() { None } else { Some(camera.rig.pose()) };
        }
        if !toolbox.is_dragging() {
            let projection = camera.projection();
            let time = camera.time;
            self.navigation.update(ui, response, &mut camera.rig, seconds, |at| {
                let ray = projection.ray(at);
                (ray, document.scene().pick(&ray, time).map(|hit| hit.point))
            });
        }
    }

    /// Gives the active tool its frame, and asks for what it wants done.
    fn run_tool(
        &self,
        ui: &egui::Ui,
        response: &egui::Response,
        pointer: &Pointer,
        options: &ToolOptions,
        context: &mut PanelContext<'_>,
    ) -> ToolOutput {
        if context.toolbox.is_dragging() && !ui.input(|input| input.focused) {
            context.requests.push(tool_options::CANCEL);
        }
        let tool_context = tool_context(context, options);
        let mut output = context.toolbox.update(&tool_context, pointer);
        self.show_context_menu(response, &output, context);
        for intent in output.intents.drain(..) {
            context.requests.push(intent);
        }
        if let Some(refusal) = &output.refusal {
            context.requests.push(Request::error(refusal));
        }
        if output.needs_frame {
            ui.request_repaint();
        }
        output
    }

    fn show_context_menu(&self, response: &egui::Response, output: &ToolOutput, context: &mut PanelContext<'_>) {
        let PanelContext { document, camera, controls, requests, .. } = context;
        let opens = response.secondary_clicked() && self.before_right_press == Some(camera.rig.pose());
        if opens {
            camera.menu_at = camera.cursor;
            if !output.hovered.iter().all(|id| document.selection().contains(id)) {
                requests.push(SelectionChange::Only(output.hovered.clone()));
            }
        }
        let command = (opens || response.is_pointer_button_down_on()).then_some(egui::SetOpenCommand::Bool(opens));
        let menu = egui::Popup::context_menu(response).open_memory(command);
        if menu.show(|ui| objects::selection_menu(ui, controls, requests)).is_none() {
            camera.menu_at = None;
        }
    }
}

/// The tools' options, but with all shown that the active tool works on.
fn options_in_force(context: &PanelContext<'_>) -> ToolOptions {
    let mut options = context.settings.tools.clone();
    if wiring::is_wiring(context.toolbox) {
        options.hides_wires = false;
        options.hides_gameplay_icons = false;
    }
    options
}

fn tool_context<'a>(context: &PanelContext<'a>, options: &'a ToolOptions) -> ToolContext<'a> {
    ToolContext {
        document: context.document,
        projection: context.camera.projection(),
        time: context.camera.time,
        options,
    }
}

fn read_pointer(ui: &egui::Ui, response: &egui::Response, is_carrying: bool) -> Pointer {
    let inside = |at: egui::Pos2| to_points(at - response.rect.min);
    // The click that closes a menu does nothing else.
    let is_ours =
        !ui.any_popup_open() && (response.is_pointer_button_down_on() || response.clicked() || response.drag_stopped());
    ui.input(|input| Pointer {
        position: input.pointer.latest_pos().map(inside),
        is_over: response.hovered() || (is_carrying && response.contains_pointer()),
        pressed_at: input.events.iter().find_map(|event| match *event {
            egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers } => {
                (is_ours && !modifiers.alt).then(|| inside(pos))
            }
            _ => None,
        }),
        is_down: input.pointer.primary_down(),
        ctrl: input.modifiers.command,
        shift: input.modifiers.shift,
        now: input.time,
    })
}

fn to_points(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}
