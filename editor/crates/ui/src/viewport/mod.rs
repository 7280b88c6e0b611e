//! The 3D view: it feeds the pointer to the camera and the tools, and draws the scene when that has changed.

mod axis_widget;
mod clock;
mod markers;
mod navigation;
mod overlay;
mod reach;
mod strip;

use std::sync::Arc;
use std::time::{Duration, Instant};

use editor_edit::commands::middle_of;
use editor_session::document::{Choose, Document};
use editor_session::settings::Bookmark;
use editor_session::tools::{
    AxisView, CameraPose, CameraRig, Feedback, Lens, Pointer, Situation, ToolOptions, Toolbox,
};
use eframe::egui::{self, PointerButton};
use eframe::egui_wgpu::RenderState;
use engine_host::Canvas;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Hit, bounds_of};
use engine_map::{ObjectId, ZoneId};
use engine_render::{Content, Guides, Quality, Renderer, View};
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::actions::{Action, Controls};
use super::panels::Trail;
use super::{Request, Requests};
use clock::Clock;
use navigation::Navigation;
use reach::Reach;

pub use markers::{Marker, Markers};

/// After a stall, the camera loses time rather than jump.
const LONGEST_STEP: f32 = 0.25;

/// The settings that decide the picture.
#[derive(Clone, Copy)]
pub struct Look {
    pub quality: Quality,
    pub animations: bool,
    pub grid: bool,
    pub zone_borders: bool,
    pub limits: bool,
    pub reach: bool,
}

/// What to bring into view.
#[derive(Clone, Copy)]
pub enum Subject {
    /// With nothing selected, the current zone.
    Selection,
    Zone(ZoneId),
    /// The current zone's.
    Location,
}

/// Everything that a picture depends on. While it stays the same, nothing is drawn.
#[derive(PartialEq)]
struct Drawn {
    view: View,
    target: ([u32; 2], Quality),
    /// Of the document, and of where the player can get to.
    versions: [u64; 2],
    hovered: Vec<ObjectId>,
    ghost: Option<(Arc<Batch>, DAffine3)>,
    /// Those of the markers.
    outlines: Vec<(Arc<Batch>, DAffine3)>,
}

pub struct Viewport {
    pub bookmarks: Vec<Bookmark>,
    rig: CameraRig,
    navigation: Navigation,
    canvas: Canvas,
    rect: egui::Rect,
    cursor: Option<DVec2>,
    /// Where the context menu was opened, while it is.
    menu_at: Option<DVec2>,
    /// The camera when the right button went down. If it moves, that was no click.
    before_right_press: Option<CameraPose>,
    clock: Clock,
    drawn: Option<Drawn>,
    shows_animation: bool,
    frames_drawn: u64,
    /// All that this thread has spent on drawing them.
    pub time_drawing: Duration,
    /// The camera keeps a newly opened map framed while it loads, unless the user moves it first.
    first_framing: Option<CameraRig>,
    reach: Reach,
}

impl Viewport {
    pub fn new(state: &RenderState) -> Self {
        Self {
            rig: CameraRig::default(),
            navigation: Navigation::default(),
            canvas: Canvas::new(state),
            rect: egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(800.0, 600.0)),
            bookmarks: Vec::new(),
            cursor: None,
            menu_at: None,
            before_right_press: None,
            clock: Clock::default(),
            drawn: None,
            shows_animation: false,
            frames_drawn: 0,
            time_drawing: Duration::ZERO,
            first_framing: None,

            reach: Reach::default(),
        }
    }

    /// Starts afresh for another map.
    pub fn reset(&mut self, bookmarks: Vec<Bookmark>) {
        (self.rig, self.bookmarks) = (CameraRig::default(), bookmarks);
        (self.first_framing, self.drawn, self.reach) = (Some(self.rig), None, Reach::default());
    }

    pub fn rect(&self) -> egui::Rect {
        self.rect
    }

    pub fn lens(&self) -> Lens {
        Lens { camera: self.rig.camera(), size: to_points(self.rect.size()) }
    }

    pub fn yaw(&self) -> f64 {
        self.rig.yaw()
    }

    pub fn time(&self) -> f64 {
        self.clock.time()
    }

    pub fn pose(&self) -> CameraPose {
        self.rig.pose()
    }

    /// Puts the camera there at once, in place of framing the map.
    pub fn start_at(&mut self, pose: CameraPose) {
        self.rig.take_pose(pose);
        self.rig.arrive();
        self.first_framing = None;
    }

    /// Stops steering the camera.
    pub fn let_go(&mut self, ctx: &egui::Context) {
        self.navigation.let_go(ctx);
    }

    pub fn go_to_bookmark(&mut self, index: usize) {
        self.bookmarks.get(index).iter().for_each(|bookmark| self.rig.take_pose(bookmark.pose));
    }

    pub fn remove_bookmark(&mut self, index: usize) {
        if index < self.bookmarks.len() {
            self.bookmarks.remove(index);
        }
    }

    pub fn axis_view(&self) -> Option<AxisView> {
        self.rig.axis_view()
    }

    /// Turns about the selection if that is in the picture, else about the ground in its middle.
    pub fn set_view(&mut self, document: &Document, view: Option<AxisView>) {
        let (lens, objects) = (self.lens(), document.selected_objects());
        let is_in_picture = |point: &_| lens.project(*point).is_some_and(|at| at == at.clamp(DVec2::ZERO, lens.size));
        let selected = (!objects.is_empty()).then(|| middle_of(&objects)).filter(is_in_picture);
        // From the side, the ground in the middle is whichever hill stands in the way.
        let ground = self.ground_in_view(document).1.filter(|_| self.axis_view().is_none_or(|view| view.axis() == 1));
        self.rig.set_view(view, selected.or(ground.map(|hit| hit.point)).unwrap_or(self.rig.target()));
    }

    /// The point that the user means: where a menu was opened, the cursor, or else the middle.
    pub fn aim(&self) -> DVec2 {
        self.menu_at.or(self.cursor).unwrap_or(self.lens().size / 2.0)
    }

    pub fn is_busy(&self) -> bool {
        self.reach.is_busy()
    }

    pub fn frames_drawn(&self) -> u64 {
        self.frames_drawn
    }

    /// `Some` while the right button is held.
    pub fn flying_speed(&self) -> Option<f64> {
        self.navigation.is_flying().then_some(self.rig.fly_speed)
    }

    pub fn takes_keyboard(&self) -> bool {
        self.navigation.is_flying()
    }

    /// The ground under the cursor, and in the middle of the picture.
    pub fn ground_in_view(&self, document: &Document) -> (Option<Hit>, Option<Hit>) {
        let lens = self.lens();
        let ground = |at| document.scene().pick_ground(&lens.ray(at));
        (self.cursor.and_then(ground), ground(lens.size / 2.0))
    }

    pub fn frame(&mut self, document: &Document, subject: Subject) {
        let (map, current) = (&document.shown().map, document.current_zone().map(|zone| zone.id()));
        let only = |zone: Option<ZoneId>| map.zone_index(zone?).map(|index| index..index + 1);
        let zones = match subject {
            Subject::Selection if !document.selected_placed().is_empty() => None,
            Subject::Selection => only(current),
            Subject::Zone(zone) => only(Some(zone)),
            Subject::Location => current.and_then(|zone| map.location_of(zone)).map(|location| location.zones()),
        };
        let bounds = match zones {
            Some(zones) => {
                document.scene().zones()[zones].iter().map(|zone| zone.bounds()).reduce(|all, it| all.union(it))
            }
            None => Some(bounds_of(document.selected_placed().iter().cloned())),
        };
        bounds.into_iter().for_each(|bounds| self.frame_bounds(&bounds));
    }

    pub fn frame_bounds(&mut self, bounds: &engine_base::space::Bounds) {
        self.rig.frame(bounds, self.lens().aspect());
    }

    /// Looks over the shoulder of somebody with their feet here.
    pub fn stand_behind(&mut self, feet: DVec3, yaw: f64) {
        let head = feet + DVec3::Y * 1.7;
        self.rig.look_from(head - engine_base::space::facing(yaw, 0.35) * DVec3::Z * 8.0, head);
    }

    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        (document, trail, markers): (&Document, &Trail, &[Markers]),
        (toolbox, options, controls): (&mut Toolbox, &ToolOptions, &Controls),
        (renderer, look): (&mut Renderer, Look),
        requests: &mut Requests,
    ) {
        strip::show(ui, toolbox.tool(), options, controls, requests);
        self.rect = ui.available_rect_before_wrap();
        let response = ui.allocate_rect(self.rect, egui::Sense::CLICK | egui::Sense::DRAG);
        if response.is_pointer_button_down_on() {
            // Or the keys that fly the camera and cancel a drag would go to a text field.
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        let seconds = f64::from(ui.input(|input| input.stable_dt).min(LONGEST_STEP));
        self.keep_new_map_framed(document);
        let is_gliding = self.rig.advance(seconds);
        let mut pointer = self.read_pointer(ui, &response, toolbox.is_carrying());
        if ui.input(|input| input.pointer.secondary_pressed()) {
            self.before_right_press = (!toolbox.is_dragging()).then(|| self.pose());
        }
        if !toolbox.is_dragging() {
            let lens = self.lens();
            self.navigation.update(ui, &response, (&mut self.rig, seconds), |at| {
                let ray = lens.ray(at);
                (ray, document.scene().pick(&ray, self.clock.time()).map(|hit| hit.point))
            });
        }
        if self.navigation.is_active() {
            (pointer.pressed_at, pointer.is_over) = (None, false);
        }
        if toolbox.is_dragging() && !ui.input(|input| input.focused) {
            requests.push(Action::Cancel);
        }
        let mut intents = Vec::new();
        let situation = Situation { document, lens: self.lens(), time: self.clock.time(), options };
        let feedback = toolbox.update(&situation, &pointer, &mut intents);
        self.show_menu(&response, document, &feedback, controls, requests);
        intents.into_iter().for_each(|intent| requests.push(intent));
        feedback.complaint.iter().for_each(|complaint| requests.push(Request::Complain(complaint.clone())));

        let now = ui.input(|input| input.time);
        self.clock.advance(now, look.animations && self.shows_animation, renderer.gpu().is_software());
        self.draw(ui, (document, markers), &feedback, (renderer, look), requests);
        if is_gliding || feedback.is_restless {
            ui.request_repaint();
        } else if look.animations && self.shows_animation {
            ui.request_repaint_after(self.clock.until_next_tick(now));
        }
        let painter = ui.painter_at(self.rect);
        self.canvas.paint(&painter, self.rect);
        overlay::paint_trail(&painter, self.rect, &self.lens(), trail);
        markers.iter().for_each(|markers| markers.paint(&painter, self.rect, &self.lens()));
        overlay::paint(&painter, self.rect, &self.lens(), document, &feedback, pointer.position);
        axis_widget::show(ui, self.rect, &self.rig, controls, requests);
    }

    fn show_menu(
        &mut self,
        response: &egui::Response,
        document: &Document,
        feedback: &Feedback,
        controls: &Controls,
        requests: &mut Requests,
    ) {
        let opens = response.secondary_clicked() && self.before_right_press == Some(self.pose());
        if opens {
            self.menu_at = self.cursor;
            if !feedback.hovered.iter().all(|id| document.selection().contains(id)) {
                requests.push(Choose::Only(feedback.hovered.clone()));
            }
        }
        let command = (opens || response.is_pointer_button_down_on()).then_some(egui::SetOpenCommand::Bool(opens));
        let menu = egui::Popup::context_menu(response).open_memory(command);
        if menu.show(|ui| controls.selection_menu(ui, requests)).is_none() {
            self.menu_at = None;
        }
    }

    fn keep_new_map_framed(&mut self, document: &Document) {
        if self.first_framing.take() == Some(self.rig) {
            self.frame(document, Subject::Selection);
            self.rig.arrive();
            self.first_framing = document.is_loading().then_some(self.rig);
        }
    }

    fn read_pointer(&mut self, ui: &egui::Ui, response: &egui::Response, is_carrying: bool) -> Pointer {
        let inside = |at: egui::Pos2| to_points(at - self.rect.min);
        // The click that closes a menu does nothing else.
        let is_ours = !ui.any_popup_open()
            && (response.is_pointer_button_down_on() || response.clicked() || response.drag_stopped());
        let pointer = ui.input(|input| Pointer {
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
        });
        self.cursor = pointer.position.filter(|_| pointer.is_over);
        pointer
    }

    fn draw(
        &mut self,
        ui: &egui::Ui,
        (document, markers): (&Document, &[Markers]),
        feedback: &Feedback,
        (renderer, look): (&mut Renderer, Look),
        requests: &mut Requests,
    ) {
        let current = document.current_zone().and_then(|zone| {
            Some(document.zone_scene(zone.id())?.ground.as_ref()?.footprint.moved(zone.centre().xz()))
        });
        let reach = self.reach.follow(ui, document, look.reach);
        let guides = Guides { grid: look.grid, borders: look.zone_borders, current, limits: look.limits, reach };
        let outlines = || markers.iter().flat_map(|markers| markers.ghosts.iter());
        let wanted = Drawn {
            outlines: outlines().map(|it| (it.batch.clone(), it.matrix)).collect(),
            view: View { time: self.clock.time(), guides, ..self.rig.view() },
            target: (Canvas::pixels_in(ui, self.rect), look.quality),
            versions: [document.version(), self.reach.version],
            hovered: feedback.hovered.clone(),
            ghost: feedback.ghost.as_ref().map(|ghost| (ghost.batch.clone(), ghost.matrix)),
        };
        if self.drawn.as_ref() == Some(&wanted) {
            return;
        }
        let (scene, level, start) = (document.scene(), document.shown(), Instant::now());
        let placed: Vec<_> = self.reach.placed(scene).into_iter().chain(feedback.ghost.clone()).collect();
        let mut hovered = scene.placed_objects(level, &level.map.objects(feedback.hovered.iter().copied()));
        hovered.extend(feedback.ghost.iter().chain(outlines()).cloned());
        let content = Content { placed: &placed, selected: document.selected_placed(), hovered: &hovered };
        match self.canvas.draw(renderer, wanted.target, &wanted.view, content) {
            Ok(stats) => self.shows_animation = stats.animated,
            Err(error) => requests.push(Request::Complain(error.to_string())),
        }
        self.drawn = Some(wanted);
        self.frames_drawn += 1;
        self.time_drawing += start.elapsed();
    }
}

fn to_points(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}
