//! What every feature shares, and the ways in which a feature takes part.
//!
//! A feature registers its parts with a [`Registry`]: [`Action`]s, panels and other state ([`Feature`]), tools
//! ([`ToolUi`]) and hooks. While it draws, it sees a [`PanelContext`] and emits [`Request`]s. When one is carried out,
//! it gets the whole [`Workbench`], and reaches its own state there by type.

mod action;
mod controls;
mod dialog;
mod dispatch;
mod editing;
mod events;
mod feature;
mod held_edit;
mod keymap;
mod notices;
mod overlay;
mod picker;
mod popup;
mod prompt;
mod registry;
mod request;
mod tool_ui;

use std::any::Any;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use editor_session::Session;
use editor_session::document::Document;
use editor_session::settings::Settings;
use editor_session::tools::{ToolContext, Toolbox};
use editor_session::workspace::Workspace;
use eframe::egui;
use engine_map::ZoneId;
use engine_render::Quality;

use crate::camera::EditorCamera;
use crate::dock::Layout;
use events::Continuation;

pub use action::{Action, Group, Press, keys};
pub use controls::Controls;
pub use dialog::{Dialog, Question};
pub use feature::{Feature, PanelContext, Startup};
pub use held_edit::HeldEdit;
pub use keymap::{Keyboard, Keymap, shortcut_text};
pub use notices::Notices;
pub use overlay::{Overlay, WalkableGround};
pub use picker::{Picker, PickerItem};
pub use popup::Popup;
pub use prompt::{Note, Prompt};
pub use registry::Registry;
pub use request::{Callback, Request, Requests};
pub use tool_ui::{HintContext, OptionStrip, ToolButton, ToolUi};

/// Where the editor is in its life.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// The first map is being opened, and the document is only a blank that stands in for it.
    Starting,
    Running,
    /// The user has dealt with any unsaved work, so the window may close.
    Quitting,
}

pub struct Workbench {
    pub ctx: egui::Context,
    pub phase: Phase,
    pub session: Session,
    pub settings: Settings,
    pub toolbox: Toolbox,
    pub camera: EditorCamera,
    /// The panels of the workspace in use.
    pub layout: Layout,
    /// Those of each other workspace.
    pub other_layouts: BTreeMap<Workspace, Layout>,
    pub notices: Notices,
    pub keymap: Rc<Keymap>,
    pub dialog: Option<Dialog>,
    /// The popup waits while a dialog is over it.
    pub popup: Option<Box<dyn Popup>>,
    pub registry: Rc<Registry>,
    pub features: Vec<Box<dyn Feature>>,
    /// The quality that suits the graphics driver.
    usual_quality: Quality,
    /// Where a file to import, export or compare with was last chosen.
    last_folder: Option<PathBuf>,
    /// What was asked for behind the job that is running. That counts on the job, so it is cancelled along with it.
    waiting: Vec<Request>,
    continuations: Vec<Continuation>,
}

impl Workbench {
    pub fn new(
        startup: &Startup<'_>,
        registry: Registry,
        session: Session,
        settings: Settings,
        mut layouts: BTreeMap<Workspace, Layout>,
    ) -> Self {
        let layout = layouts.remove(&settings.workspace).unwrap_or_else(|| Layout::usual(settings.workspace));
        let mut notices = Notices::default();
        let (keymap, mistakes) = Keymap::from_settings(startup.ctx.os(), &registry.sorted_actions(), &settings.keys);
        notices.warn_of(mistakes);
        let mut workbench = Self {
            ctx: startup.ctx.clone(),
            phase: Phase::Running,
            session,
            settings,
            toolbox: Toolbox::default(),
            camera: EditorCamera::default(),
            layout,
            other_layouts: layouts,
            notices,
            keymap: Rc::new(keymap),
            dialog: None,
            popup: None,
            features: registry.create_features(startup),
            registry: Rc::new(registry),
            usual_quality: startup.gpu.usual_quality(),
            last_folder: None,
            waiting: Vec::new(),
            continuations: Vec::new(),
        };
        workbench.follow_session();
        workbench
    }

    pub fn document(&self) -> &Document {
        self.session.document()
    }

    /// The state of a feature. It panics if that was never registered, which is a fault of the program.
    pub fn feature<T: Feature>(&self) -> &T {
        let found = self.features.iter().find_map(|feature| (&**feature as &dyn Any).downcast_ref());
        found.expect("the feature should be registered")
    }

    pub fn feature_mut<T: Feature>(&mut self) -> &mut T {
        self.feature_and_session().0
    }

    /// The state of a feature, for a change that has to read the session.
    pub fn feature_and_session<T: Feature>(&mut self) -> (&mut T, &Session) {
        let found = self.features.iter_mut().find_map(|feature| (&mut **feature as &mut dyn Any).downcast_mut());
        (found.expect("the feature should be registered"), &self.session)
    }

    pub fn has_selection(&self) -> bool {
        !self.document().selection().is_empty()
    }

    /// Calls `act` with the current zone, if there is one.
    pub fn in_current_zone(&mut self, act: impl FnOnce(&mut Self, ZoneId)) {
        if let Some(zone) = self.document().current_zone().map(|zone| zone.id()) {
            act(self, zone);
        }
    }

    pub fn quality(&self) -> Quality {
        self.settings.quality.unwrap_or(self.usual_quality)
    }

    pub fn tool_context(&self) -> ToolContext<'_> {
        let projection = self.camera.projection();
        ToolContext { document: self.document(), projection, time: self.camera.time, options: &self.settings.tools }
    }

    /// Whether a dialog or a popup has the user's attention.
    pub fn is_modal(&self) -> bool {
        self.dialog.is_some() || self.popup.is_some()
    }

    /// The document's root, unless that is the temporary folder of a built-in map.
    pub fn users_root(&self) -> Option<&Path> {
        if self.document().is_built_in() { None } else { Some(self.document().level().assets.root()) }
    }

    /// What the settings file the map's bookmarks under. A map that has no file keeps them only while it is open.
    pub fn bookmarks_key(&self) -> Option<String> {
        self.document().file().map(|path| path.to_string_lossy().into_owned())
    }
}
