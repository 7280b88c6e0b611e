//! What panels, menus and keys ask for while they are drawn, to be carried out afterwards.

use std::fmt::Display;

use editor_edit::commands::{Command, ZoneEdit};
use editor_session::document::{SelectionChange, VisibilityChange};
use editor_session::tools::{Intent, ToolOptions};
use eframe::egui::Modifiers;

use super::Workbench;
use super::action::{Action, Press};

/// Something to do with the workbench later.
pub type Callback = Box<dyn FnOnce(&mut Workbench)>;

/// Every request waits behind a job that is running. All but an immediate one first commit any text being typed.
pub enum Request {
    Intent(Intent),
    Action(Press),
    Run(Callback),
    /// It first makes a step of any gesture in progress, too.
    AfterGesture(Callback),
    /// It refers to places in the map's text, so it is dropped if committing typed text changes that.
    AtText {
        run: Callback,
        /// The user is told if it is dropped.
        is_edit: bool,
    },
    /// It leaves typed text alone, since it is that text or has nothing to do with the document.
    Immediate(Callback),
}

impl Request {
    pub fn run(callback: impl FnOnce(&mut Workbench) + 'static) -> Self {
        Self::Run(Box::new(callback))
    }

    pub fn after_gesture(callback: impl FnOnce(&mut Workbench) + 'static) -> Self {
        Self::AfterGesture(Box::new(callback))
    }

    pub fn immediate(callback: impl FnOnce(&mut Workbench) + 'static) -> Self {
        Self::Immediate(Box::new(callback))
    }

    /// Asks for nothing but that any text being typed is committed.
    pub fn commit_typing() -> Self {
        Self::run(|_| {})
    }

    /// Asks for a notice of an error.
    pub fn error(error: impl Display) -> Self {
        let message = error.to_string();
        Self::immediate(move |workbench| workbench.notices.error(message))
    }
}

/// What this frame's widgets have asked for.
#[derive(Default)]
pub struct Requests(Vec<Request>);

impl Requests {
    pub fn push(&mut self, request: impl Into<Request>) {
        self.0.push(request.into());
    }

    /// Asks for a callback to be run.
    pub fn run(&mut self, callback: impl FnOnce(&mut Workbench) + 'static) {
        self.push(Request::run(callback));
    }

    pub fn into_vec(self) -> Vec<Request> {
        self.0
    }
}

impl From<Action> for Request {
    fn from(action: Action) -> Self {
        Self::Action(Press { action, is_repeat: false, modifiers: Modifiers::NONE })
    }
}

impl From<Intent> for Request {
    fn from(intent: Intent) -> Self {
        Self::Intent(intent)
    }
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        if command.counts_on_text() {
            Self::AtText { run: Box::new(move |workbench| workbench.edit(command)), is_edit: true }
        } else {
            Self::Intent(Intent::Edit(command))
        }
    }
}

impl From<ZoneEdit> for Request {
    fn from(edit: ZoneEdit) -> Self {
        Command::Zones(edit).into()
    }
}

impl From<SelectionChange> for Request {
    fn from(change: SelectionChange) -> Self {
        Intent::ChangeSelection(change).into()
    }
}

impl From<VisibilityChange> for Request {
    fn from(change: VisibilityChange) -> Self {
        Intent::ChangeVisibility(change).into()
    }
}

impl From<ToolOptions> for Request {
    fn from(options: ToolOptions) -> Self {
        Self::run(move |workbench| workbench.settings.tools = options)
    }
}
