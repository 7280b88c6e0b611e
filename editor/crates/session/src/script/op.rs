//! What an op is: a name, the keys that it takes, and a function that turns a line into an [`Outcome`].

use std::path::Path;

use editor_edit::commands::{Command, GroundEdit, LandEdit, TypeEdit, ZoneEdit};
use editor_exchange::export::Exported;
use editor_exchange::import::Importer;
use engine_level::Level;
use schemars::Schema;

use super::error::OpError;
use super::line::Line;
use super::queue::AddQueue;
use super::steps::DuplicatePairs;
use super::warning::Warning;

/// One kind of line.
pub struct Op {
    /// The value of the line's `op` key.
    pub name: &'static str,
    /// What it does, in whole sentences.
    pub help: &'static str,
    /// The schema of each set of keys that it reads.
    pub keys: &'static [KeySchema],
    pub run: RunOp,
    pub batching: Batching,
    /// Whether [`Context::importer`] still knows every type and model after this line.
    pub keeps_importer: fn(&Line) -> bool,
}

type KeySchema = fn() -> Schema;
type RunOp = fn(&mut Context<'_>, Line) -> Result<Outcome, OpError>;

impl Op {
    /// An op that assumes nothing about the lines around it, which is right for any op but those that undo.
    pub const fn new(name: &'static str, help: &'static str, keys: &'static [KeySchema], run: RunOp) -> Self {
        Self { name, help, keys, run, batching: Batching::AfterQueue, keeps_importer: |_| false }
    }
}

/// How a line relates to the objects that earlier lines have queued, and to the history. Long scripts are fast because
/// of it.
#[derive(Clone, Copy)]
pub enum Batching {
    /// The queued objects are added before the line runs.
    AfterQueue,
    /// The line queues one more object, and so always makes one undo step. Where this says so, it is an edit of its own.
    JoinsQueueUnless(fn(&Line) -> bool),
    /// The queued objects may go on waiting, unless this says that they could change what the line means.
    AfterQueueIf(fn(&Line, &Level, &AddQueue) -> bool),
    /// The queued objects are added, and the line then undoes a step, which the history must have kept.
    Undoes,
}

/// What the file names in a script count from, and the map's own file, which nothing may overwrite.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub folder: &'a Path,
    pub map: Option<&'a Path>,
}

/// What an op can see and report. It changes the level only through its [`Outcome`].
pub struct Context<'a> {
    pub level: &'a Level,
    pub files: Files<'a>,
    pub last_duplicate: &'a DuplicatePairs,
    /// Kept from one `add_types` to the next, since making it costs as much as the whole list of types.
    pub importer: &'a mut Option<Importer>,
    pub warnings: &'a mut Vec<Warning>,
}

impl Context<'_> {
    /// Warns that a key is ignored, if the line has it. `when` completes the sentence, as in "with `count`".
    pub fn warn_if_given(&mut self, line: &Line, key: &'static str, when: &'static str) {
        if line.has(key) {
            self.warnings.push(Warning::KeyWithoutEffect { key, when });
        }
    }
}

/// What a line asks the script's runner to do.
pub enum Outcome {
    Edit(Command),
    /// Writes files, once the whole script has succeeded.
    Export(Exported),
    Undo,
    Redo,
}

impl From<Command> for Outcome {
    fn from(command: Command) -> Self {
        Self::Edit(command)
    }
}

impl From<ZoneEdit> for Outcome {
    fn from(edit: ZoneEdit) -> Self {
        Self::Edit(Command::Zones(edit))
    }
}

impl From<LandEdit> for Outcome {
    fn from(edit: LandEdit) -> Self {
        Self::Edit(Command::Land(edit))
    }
}

impl From<GroundEdit> for Outcome {
    fn from(edit: GroundEdit) -> Self {
        Self::Edit(Command::new(edit))
    }
}

impl From<TypeEdit> for Outcome {
    fn from(edit: TypeEdit) -> Self {
        Self::Edit(Command::Types(edit))
    }
}
