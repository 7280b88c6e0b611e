//! Keeping what is hidden and locked, the current layer and the camera's place in the user's data folder.

use engine_map::Name;

use super::Session;
use crate::camera::CameraPose;
use crate::document::VisibilityChange;
use crate::storage::{StoredMarks, StoredView, Viewpoint};

/// The state of the document that was last stored. A save counts, since that is when objects have new places on disk.
#[derive(Default, PartialEq)]
pub(super) struct Remembered {
    view_version: u64,
    files_serial: u64,
}

impl Session {
    /// Where a window should look from as it takes up the document.
    pub fn camera(&self) -> Option<CameraPose> {
        self.camera
    }

    pub fn set_camera(&mut self, camera: CameraPose) {
        self.camera = Some(camera);
    }

    /// Call this as the map is put away. What is hidden stays as it was stored, since unsaved moves may be dropped now.
    pub fn remember_camera(&mut self) {
        let Some((folder, file)) = self.data_folder().zip(self.document.file()) else { return };
        let Some(viewpoint) = self.viewpoint() else { return };
        let view = StoredView::read(folder, file).map(|view| StoredView { viewpoint: Some(viewpoint), ..view });
        if let Err(error) = view.and_then(|view| view.write(folder, file)) {
            self.warn(format_args!("The camera's place will not be remembered: {error}"));
        }
    }

    pub(super) fn viewpoint(&self) -> Option<Viewpoint> {
        Some(Viewpoint { camera: self.camera?, zone: self.document.current_zone()?.number()? })
    }

    /// Nothing changes if the zone is gone, since another map may have taken this one's name.
    pub(super) fn return_to(&mut self, Viewpoint { camera, zone }: Viewpoint) {
        let map = &self.document.level().map;
        if let Some(zone) = map.zone_numbered(zone).map(|zone| zone.id()) {
            self.document.make_current(zone);
            self.camera = Some(camera);
        }
    }

    fn view_state(&self) -> Remembered {
        Remembered { view_version: self.document.view_version(), files_serial: self.document.files_serial() }
    }

    pub(super) fn recall_view(&mut self) {
        if let Some((folder, map)) = self.data_folder().zip(self.document.file()) {
            match StoredView::read(folder, map) {
                Ok(view) if view == StoredView::default() => {}
                Ok(view) => {
                    // A window that takes over from another has its camera already.
                    if let Some(viewpoint) = view.viewpoint.filter(|_| self.camera.is_none()) {
                        self.return_to(viewpoint);
                    }
                    let [hidden, locked] =
                        [view.hidden, view.locked].map(|marks| marks.marks_in(&self.document.level().map));
                    self.document.change_visibility(VisibilityChange::Hide(hidden));
                    self.document.change_visibility(VisibilityChange::Lock(locked));
                    self.document.set_current_layer(view.layer.as_deref().map(Name::new));
                }
                Err(error) => self.warn(format_args!("What was hidden and locked is forgotten: {error}")),
            }
        }
        self.remembered = self.view_state();
    }

    pub(super) fn remember_view(&mut self) {
        if self.remembered == self.view_state() {
            return;
        }
        self.remembered = self.view_state();
        let document = &self.document;
        let Some((folder, file)) = self.data_folder().zip(document.file()) else { return };
        let map = &document.level().map;
        let view = StoredView {
            hidden: StoredMarks::of(&document.scene().mask().hidden, map),
            locked: StoredMarks::of(document.locked(), map),
            layer: document.current_layer().map(|layer| layer.to_string()),
            viewpoint: self.viewpoint(),
        };
        if let Err(error) = view.write(folder, file) {
            self.warn(format_args!("What is hidden and locked will not be remembered: {error}"));
        }
    }
}
