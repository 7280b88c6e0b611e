//! Where the viewport looks from and what the cursor is over, which any feature may ask or change.

use editor_edit::commands::middle_of;
use editor_session::document::{Document, Fixture};
use editor_session::settings::Bookmark;
use editor_session::tools::{AxisView, CameraPose, CameraRig, GroundLine, Projection};
use eframe::egui;
use engine_base::space::{Bounds, Ray, facing};
use engine_level::prelude::*;
use engine_level::scene::{Hit, bounds_to_frame};
use engine_map::ZoneId;
use glam::{DVec2, DVec3};

pub struct EditorCamera {
    pub rig: CameraRig,
    pub bookmarks: Vec<Bookmark>,
    /// The viewport's place in the window.
    pub rect: egui::Rect,
    /// Where the cursor is in the viewport, if it is over it.
    pub cursor: Option<DVec2>,
    /// Where the context menu was opened, while it is open.
    pub menu_at: Option<DVec2>,
    /// How long animations have played, which decides what a ray hits.
    pub time: f64,
    /// The camera keeps a newly opened map framed while it loads, unless the user moves it from here first.
    first_framing: Option<CameraRig>,
}

impl Default for EditorCamera {
    fn default() -> Self {
        Self {
            rig: CameraRig::default(),
            bookmarks: Vec::new(),
            rect: egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(800.0, 600.0)),
            cursor: None,
            menu_at: None,
            time: 0.0,
            first_framing: None,
        }
    }
}

impl EditorCamera {
    /// Starts afresh for another map.
    pub fn reset(&mut self, bookmarks: Vec<Bookmark>) {
        self.rig = CameraRig::default();
        self.bookmarks = bookmarks;
        self.first_framing = Some(self.rig);
    }

    /// Puts the camera there at once, in place of framing the map.
    pub fn start_at(&mut self, pose: CameraPose) {
        self.rig.take_pose(pose);
        self.rig.arrive();
        self.first_framing = None;
    }

    /// Where it is, unless it is still to frame a map that has just been opened.
    pub fn chosen_pose(&self) -> Option<CameraPose> {
        self.first_framing.is_none().then(|| self.rig.pose())
    }

    pub fn keep_new_map_framed(&mut self, document: &Document) {
        if self.first_framing.take() == Some(self.rig) {
            self.frame_selection(document);
            self.rig.arrive();
            // The box of a ground is too high until its heights have been read.
            let ground = document.current_zone().and_then(|zone| document.zone_scene(zone.id())?.ground.as_ref());
            if document.is_loading_models() || ground.is_some_and(|ground| !ground.has_exact_bounds()) {
                self.first_framing = Some(self.rig);
            }
        }
    }

    pub fn projection(&self) -> Projection {
        Projection { camera: self.rig.camera(), size: DVec2::new(self.rect.width().into(), self.rect.height().into()) }
    }

    /// The point that the user means: where a menu was opened, the cursor, or else the middle.
    pub fn aim(&self) -> DVec2 {
        self.menu_at.or(self.cursor).unwrap_or(self.projection().size / 2.0)
    }

    pub fn ground_under_cursor(&self, document: &Document) -> Option<Hit> {
        document.scene().pick_ground(&self.projection().ray(self.cursor?))
    }

    /// The ground in the middle of the picture.
    pub fn ground_ahead(&self, document: &Document) -> Option<Hit> {
        let projection = self.projection();
        document.scene().pick_ground(&projection.ray(projection.size / 2.0))
    }

    pub fn go_to_bookmark(&mut self, index: usize) {
        if let Some(bookmark) = self.bookmarks.get(index) {
            self.rig.take_pose(bookmark.pose);
        }
    }

    /// Looks along an axis, or with `None` in perspective. It turns about the selection if that is in the picture,
    /// and else about the ground in its middle.
    pub fn set_view(&mut self, document: &Document, view: Option<AxisView>) {
        let mut target = self.rig.target();
        // From the side, the ground in the middle is whichever hill stands in the way.
        if self.rig.axis_view().is_none_or(|view| view.axis() == 1)
            && let Some(ground) = self.ground_ahead(document)
        {
            target = ground.point;
        }
        let objects = document.selected_objects();
        if !objects.is_empty() {
            let projection = self.projection();
            let middle = middle_of(&objects);
            if projection.project(middle).is_some_and(|at| projection.contains(at)) {
                target = middle;
            }
        }
        self.rig.set_view(view, target);
    }

    /// Frames the selection, or with nothing selected, the current zone.
    pub fn frame_selection(&mut self, document: &Document) {
        let mut bounds = bounds_to_frame(document.selected_placed().iter().cloned());
        for shape in document.selected_shapes() {
            let line = GroundLine::draped(document, shape.zone, shape.points.iter().map(|point| point.at));
            bounds =
                line.points.into_iter().map(|at| Bounds { min: at - 8.0, max: at + 8.0 }).fold(bounds, Bounds::union);
        }
        let selected = document.shown().map.with_descendants(document.selected_objects());
        let fixtures = selected.iter().filter(|object| document.shown().is_for_gameplay(object));
        let boxes = fixtures.filter_map(|object| Some(Fixture::of(document.shown(), object)?.bounds()));
        bounds = boxes.fold(bounds, Bounds::union);
        match document.current_zone() {
            Some(zone) if bounds.is_empty() => self.frame_zone(document, zone.id()),
            _ => self.frame(&bounds),
        }
    }

    pub fn frame_zone(&mut self, document: &Document, zone: ZoneId) {
        if let Some(scene) = document.zone_scene(zone) {
            self.frame(&scene.bounds());
        }
    }

    /// Frames the location of the current zone.
    pub fn frame_location(&mut self, document: &Document) {
        let map = &document.shown().map;
        let Some(location) = document.current_zone().and_then(|zone| map.location_of(zone.id())) else { return };
        let zones = &document.scene().zones()[location.zones()];
        if let Some(bounds) = zones.iter().map(|zone| zone.bounds()).reduce(Bounds::union) {
            self.frame(&bounds);
        }
    }

    pub fn frame(&mut self, bounds: &Bounds) {
        self.rig.frame(bounds, self.projection().aspect());
    }

    /// Looks over the shoulder of somebody with their feet here, from nearer if a wall or a roof is in the way.
    pub fn stand_behind(&mut self, document: &Document, feet: DVec3, yaw: f64) {
        const USUAL_DISTANCE: f64 = 8.0;
        let head = feet + DVec3::Y * 1.7;
        let back = Ray { origin: head, direction: facing(yaw, 0.35) * DVec3::NEG_Z };
        let room = document.scene().pick(&back, self.time).map_or(USUAL_DISTANCE, |hit| hit.distance - 0.3);
        self.look_in_perspective(head + back.direction * room.clamp(0.3, USUAL_DISTANCE), head);
    }

    /// Looks from one point at another, and leaves any view along an axis.
    pub fn look_in_perspective(&mut self, eye: DVec3, target: DVec3) {
        self.rig.set_view(None, target);
        self.rig.look_from(eye, target);
    }
}
