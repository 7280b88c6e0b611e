//! Carries out a script's lines in turn, on a copy of the level.

use editor_edit::commands::{Command, NewObject};
use editor_exchange::export::Exported;
use editor_exchange::import::Importer;
use engine_level::{IdSalt, Level};

use super::error::{OpError, ScriptError};
use super::line::Line;
use super::op::{Batching, Context, Files, Op, Outcome};
use super::parse::{Statement, parse};
use super::queue::{self, AddQueue, QueuedObject};
use super::steps::Steps;
use super::warning::{ScriptWarning, Warning};

/// What a script leaves beside its edits.
pub struct Report {
    /// In the order of their lines.
    pub warnings: Vec<ScriptWarning>,
    /// The files that the script exports. The caller writes them, once it has saved the level.
    pub exports: Vec<Exported>,
}

/// Runs all of a script and gives its warnings, or runs none of it. File names count from the level's root.
pub fn run(level: &mut Level, script: &str) -> Result<Vec<ScriptWarning>, ScriptError> {
    let root = level.assets.root().to_owned();
    let report = run_with(level, script, Files { folder: &root, map: None })?;
    Ok(report.warnings)
}

/// Runs all of a script, or none of it.
pub fn run_with(level: &mut Level, script: &str, files: Files<'_>) -> Result<Report, ScriptError> {
    let mut runner = Runner {
        files,
        level: level.clone(),
        steps: Steps::new(level),
        queue: AddQueue::default(),
        importer: None,
        report: Report { warnings: Vec::new(), exports: Vec::new() },
    };
    runner.level.id_salt = IdSalt::of_script(script, &level.map);
    let mut last_line = 0;
    for statement in parse(script) {
        last_line = statement.number;
        runner.run_statement(statement)?;
    }
    runner.steps.undo_depth = 0;
    runner.flush_queue()?;
    runner.steps.finish(&mut runner.level).map_err(|error| ScriptError { line: last_line, cause: error.into() })?;
    runner.report.warnings.sort_by_key(|warning| warning.line);
    runner.level.id_salt = level.id_salt.clone();
    *level = runner.level;
    Ok(runner.report)
}

struct Runner<'a> {
    files: Files<'a>,
    level: Level,
    steps: Steps,
    queue: AddQueue,
    importer: Option<Importer>,
    report: Report,
}

impl Runner<'_> {
    fn run_statement(&mut self, statement: Statement) -> Result<(), ScriptError> {
        self.steps.undo_depth = statement.undo_depth;
        if let Ok((op, line)) = &statement.parsed
            && self.depends_on_queue(op, line)
        {
            self.flush_queue()?;
        }
        match statement.parsed.and_then(|(op, line)| self.run_line(statement.number, op, line)) {
            Ok(Some(object)) => self.enqueue(statement.number, object),
            Ok(None) => Ok(()),
            Err(cause) => {
                // A line that is still queued may be the first that is wrong.
                self.flush_queue()?;
                Err(ScriptError { line: statement.number, cause })
            }
        }
    }

    /// Whether a line could mean something else before the queued objects are in the map than after.
    fn depends_on_queue(&self, op: &Op, line: &Line) -> bool {
        if self.queue.is_closed() {
            return true;
        }
        match op.batching {
            Batching::JoinsQueueUnless(is_apart) => is_apart(line),
            Batching::AfterQueue | Batching::Undoes => true,
            // Steps that may be undone must be in the order of their lines.
            Batching::AfterQueueIf(depends) => self.steps.undo_depth > 0 || depends(line, &self.level, &self.queue),
        }
    }

    /// Carries out a line, or else gives the object that it adds, which is to be queued.
    fn run_line(&mut self, number: usize, op: &Op, line: Line) -> Result<Option<NewObject>, OpError> {
        if !(op.keeps_importer)(&line) {
            self.importer = None;
        }
        let mut warnings = Vec::new();
        let mut context = Context {
            level: &self.level,
            files: self.files,
            last_duplicate: self.steps.last_duplicate(),
            importer: &mut self.importer,
            warnings: &mut warnings,
        };
        let mut to_queue = None;
        match (op.run)(&mut context, line)? {
            Outcome::Edit(Command::Add(object)) => to_queue = Some(*object),
            Outcome::Edit(command) => warnings.extend(self.steps.execute(&mut self.level, &command)?),
            Outcome::Export(exported) => self.report.exports.push(exported),
            Outcome::Undo => {
                if !self.steps.undo(&mut self.level) {
                    warnings.push(Warning::NothingToUndo);
                }
            }
            Outcome::Redo => {
                if !self.steps.redo(&mut self.level) {
                    warnings.push(Warning::NothingToRedo);
                }
            }
        }
        self.warn(number, warnings);
        Ok(to_queue)
    }

    fn enqueue(&mut self, line: usize, object: NewObject) -> Result<(), ScriptError> {
        if !self.queue.accepts(&self.level, &object) {
            self.flush_queue()?;
        }
        self.warn(line, queue::warn_of_unused_model(&self.level, &object));
        self.queue.push(&self.level, line, object);
        Ok(())
    }

    /// Adds the queued objects. Those that an undo could still reach get a step each.
    fn flush_queue(&mut self) -> Result<(), ScriptError> {
        let mut together = self.queue.take();
        let mut alone = together.split_off(together.len().saturating_sub(self.steps.undo_depth));
        if together.len() > 1
            && let Ok(swap) = queue::plan(&self.level, &together)
        {
            self.steps.record(&mut self.level, swap, Vec::new(), Vec::new());
        } else {
            // After a refusal, adding them one at a time finds the line that caused it.
            alone.splice(0..0, together);
        }
        for QueuedObject { line, object } in alone {
            let outcome = self.steps.execute(&mut self.level, &Command::Add(Box::new(object)));
            let warnings = outcome.map_err(|error| ScriptError { line, cause: error.into() })?;
            self.warn(line, warnings);
        }
        Ok(())
    }

    fn warn(&mut self, line: usize, warnings: impl IntoIterator<Item = Warning>) {
        self.report.warnings.extend(warnings.into_iter().map(|message| ScriptWarning { line, message }));
    }
}
