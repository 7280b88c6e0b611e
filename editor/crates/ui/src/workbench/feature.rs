//! The state that a feature keeps, and the panel that shows it.

use std::any::Any;

use editor_session::Session;
use editor_session::document::Document;
use editor_session::settings::Settings;
use editor_session::task::TaskHandle;
use editor_session::tools::Toolbox;
use eframe::egui;
use eframe::egui_wgpu::RenderState;
use engine_render::{Gpu, Quality, Renderer};

use super::controls::Controls;
use super::overlay::Overlay;
use super::request::{Request, Requests};
use super::tool_ui::Tools;
use crate::camera::EditorCamera;
use crate::dock::{Layout, Tab};
use crate::launch::Launch;

/// What the state of a feature can be made from, when a window opens.
pub struct Startup<'a> {
    pub ctx: &'a egui::Context,
    pub render_state: &'a RenderState,
    pub gpu: &'a Gpu,
    pub launch: &'a Launch,
}

/// What a panel sees. It may move the camera and drive a tool, but can only ask for a change to anything else.
pub struct PanelContext<'a> {
    pub session: &'a Session,
    pub document: &'a Document,
    pub settings: &'a Settings,
    pub controls: &'a Controls,
    pub tools: &'a Tools,
    /// What the features show in the viewport during this frame.
    pub overlays: &'a [Box<dyn Overlay>],
    pub quality: Quality,
    pub camera: &'a mut EditorCamera,
    pub toolbox: &'a mut Toolbox,
    pub renderer: &'a mut Renderer,
    pub requests: &'a mut Requests,
}

/// State that lasts as long as the window. A feature implements only the methods that concern it.
pub trait Feature: Any {
    /// The tab that it fills, while the document is as it is.
    fn tab(&self, _document: &Document) -> Option<Tab> {
        None
    }

    /// Draws its tab.
    fn show_panel(&mut self, _ui: &mut egui::Ui, _context: &mut PanelContext<'_>) {}

    /// What it shows in the viewport during this frame.
    fn overlay(&mut self, _document: &Document, _layout: &Layout) -> Option<Box<dyn Overlay>> {
        None
    }

    /// Forgets what belonged to the last map.
    fn reset(&mut self) {}

    /// Ends a drag in its panel as releasing the button would.
    fn finish_drag(&mut self, _document: &Document) -> Option<Request> {
        None
    }

    /// Drops a drag in its panel. True if there was one.
    fn cancel_drag(&mut self) -> bool {
        false
    }

    /// The work that it has running, with a title for the status bar.
    fn task(&self) -> Option<(&'static str, &TaskHandle)> {
        None
    }

    /// Whether it has work running, whether or not that is shown.
    fn is_busy(&self) -> bool {
        self.task().is_some()
    }
}
