//! The editor's window. Panels read state and emit [`Request`]s, which are applied at one point in the frame.

pub mod actions;
mod app;
mod apply;
mod asset_watch;
mod dock;
mod files;
mod help;
mod menu_bar;
mod notices;
mod panels;
mod status_bar;
mod theme;
mod viewport;
mod widgets;

use std::path::PathBuf;

use actions::Action;
pub use app::{Editor, Launch};
use engine_core::map::ZoneId;

use crate::tools::{Intent, Tool};

#[derive(Clone, Debug)]
enum Request {
    Document(Intent),
    Action(Action),
    /// Text that was entered in the inspector.
    Typed(panels::Entry),
    UseTool(Tool),
    FlyTo(ZoneId),
    Open(PathBuf),
    ToggleTab(dock::Tab),
    Complain(String),
}

/// What this frame's widgets have asked for.
#[derive(Default)]
struct Requests(Vec<Request>);

impl Requests {
    fn push(&mut self, request: impl Into<Request>) {
        self.0.push(request.into());
    }
}

impl From<Intent> for Request {
    fn from(intent: Intent) -> Self {
        Self::Document(intent)
    }
}

impl From<Action> for Request {
    fn from(action: Action) -> Self {
        Self::Action(action)
    }
}
