//! The editor's window. Panels read state and emit `Request`s, which are applied at one point in the frame.

pub mod actions;
mod app;
mod apply;
mod dock;
mod file_watch;
mod files;
mod first_steps;
mod formula;
mod job;
mod menu_bar;
mod notices;
mod panels;
mod popups;
mod rescue;
mod status_bar;
mod task;
mod theme;
mod viewport;
mod widgets;
mod window;

use std::path::PathBuf;

use editor_edit::commands::land::Grid;
use editor_edit::commands::{Command, ZoneEdit};
use editor_session::document::{Choose, ConflictId, Veil};
use editor_session::tools::{AxisView, Intent, Stamp, Tool, ToolOptions};
use engine_map::{Name, Spot, ZoneId};

use actions::{Action, Press};

pub use app::{Editor, Launch};
pub use dock::Tab;
pub use rescue::Rescued;
pub use window::run;

#[derive(Clone, Debug)]
enum Request {
    Document(Intent),
    Action(Action),
    Key(Press),
    /// Text that was entered in the inspector.
    Typed(panels::Entry),
    /// Undo or redo until so many steps are done.
    GoToStep(usize),
    UseTool(Tool),
    /// A drag out of the palette has begun.
    Carry(Stamp),
    SetOptions(Box<ToolOptions>),
    NewMap(Grid),
    ChooseFileFor(apply::Errand),
    FlyTo(ZoneId),
    Frame(engine_base::space::Bounds),
    /// By its place among them, from the newest.
    CompareWithEarlierSave(usize),
    /// A row of the Changes panel, or all.
    Revert(Option<usize>),
    /// Whether to take theirs.
    Settle(Vec<ConflictId>, bool),
    /// Has the Source panel show this, until the selection changes.
    ShowSource(Spot),
    View(Option<AxisView>),
    GoToBookmark(usize),
    RemoveBookmark(usize),
    Ask(popups::Question),
    /// The edit that the open popup stands for.
    Accept(Command),
    FixAll(Vec<editor_edit::check::Problem>),
    EditType(Name),
    Relink(Name),
    CopyWithheld(editor_exchange::import::Withheld),
    /// Files and folders that were dropped on the window, or chosen.
    Open(Vec<PathBuf>),
    ToggleTab(Tab),
    ShowTab(Tab),
    /// The text typed in the Source panel, which any other request would also apply first.
    ApplySource,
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

macro_rules! request_from {
    ($($kind:ty => $make:expr;)*) => {
        $(impl From<$kind> for Request {
            fn from(it: $kind) -> Self {
                $make(it)
            }
        })*
    };
}

request_from! {
    Action => Self::Action;
    Intent => Self::Document;
    Command => |it| Self::Document(Intent::Edit(it));
    ZoneEdit => |it| Self::from(Command::Zones(it));
    Choose => |it| Self::Document(Intent::Choose(it));
    Veil => |it| Self::Document(Intent::Veil(it));
}
