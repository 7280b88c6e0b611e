//! Playing in another program, on a temporary copy of the map as it stands.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};
use editor_edit::commands::tidy;
use editor_exchange::relocate;
use engine_base::console;
use engine_base::sync::lock;
use engine_level::Level;
use engine_level::images::Images;
use engine_level::prelude::*;
use engine_level::store::{self, Disk, Known, Places};
use engine_map::project;
use engine_map::syntax::number;
use glam::DVec3;

/// A line of output with more bytes than this is cut into several.
const LONGEST_LINE: u64 = 2000;
/// Past this many unread lines the oldest are dropped, so that the program never waits for a reader.
const BACKLOG: usize = 10_000;

/// What to run, with `{map}`, `{root}`, `{zone}`, `{x}`, `{y}` and `{z}` still in it.
#[derive(Clone, Debug, PartialEq)]
pub struct LaunchRequest {
    pub command: Vec<String>,
    pub file_name: String,
    pub zone: u32,
    pub position: DVec3,
}

/// Something that a launched program has done.
pub enum Report {
    /// The program has started, with this command.
    Started(String),
    Output(String),
    ErrorOutput(String),
    Ended(Result<ExitStatus>),
}

/// A program that is running on a copy of the map. Dropping this ends the program, and removes the copy.
pub struct Launched {
    reporter: Reporter,
    /// Dropping this tells the thread to end the program.
    stop: Option<mpsc::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

/// The command that runs `map-scene`, from beside this program or else from the PATH.
pub fn map_scene_command() -> Vec<String> {
    let mut program = format!("map-scene{}", std::env::consts::EXE_SUFFIX);
    if let Ok(own) = std::env::current_exe()
        && let beside = own.with_file_name(&program)
        && beside.is_file()
        && let Some(path) = beside.to_str()
    {
        program = path.to_owned();
    }
    [&program, "{map}", "--zone", "{zone}", "--at", "{x},{z}"].map(str::to_owned).into()
}

impl Launched {
    /// Copies the level and runs the program, from a thread of its own. `wake` is called after each report.
    pub fn start(level: Level, request: LaunchRequest, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (stop, stopped) = mpsc::channel();
        let reporter = Reporter { unread: Arc::default(), wake: Arc::new(wake) };
        let thread = std::thread::spawn({
            let reporter = reporter.clone();
            move || reporter.send(Report::Ended(run(&level, &request, &reporter, &stopped)))
        });
        Self { reporter, stop: Some(stop), thread: Some(thread) }
    }

    /// The reports since the last call.
    pub fn take_reports(&self) -> VecDeque<Report> {
        std::mem::take(&mut lock(&self.reporter.unread))
    }

    /// Ends the program. Its end is still reported.
    pub fn stop(&mut self) {
        self.stop = None;
    }
}

impl Drop for Launched {
    fn drop(&mut self) {
        self.stop();
        if let Some(thread) = self.thread.take()
            && thread.join().is_err()
        {
            log::error!("the thread that watched a launched program has failed");
        }
    }
}

/// The queue of reports, which the threads that watch a program share with its owner.
#[derive(Clone)]
struct Reporter {
    unread: Arc<Mutex<VecDeque<Report>>>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Reporter {
    fn send(&self, report: Report) {
        let mut unread = lock(&self.unread);
        let is_line = |report: &Report| matches!(report, Report::Output(_) | Report::ErrorOutput(_));
        if unread.len() >= BACKLOG
            && let Some(oldest) = unread.iter().position(is_line)
        {
            unread.remove(oldest);
        }
        unread.push_back(report);
        drop(unread);
        (self.wake)();
    }

    /// Starts a thread that reports each line from a pipe, until that closes.
    fn relay(&self, pipe: impl Read + Send + 'static, report: fn(String) -> Report) -> JoinHandle<()> {
        let reporter = self.clone();
        std::thread::spawn(move || {
            let mut pipe = BufReader::new(pipe);
            let mut line = Vec::new();
            while pipe.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|count| count > 0) {
                reporter.send(report(String::from_utf8_lossy(&line).trim_end().to_owned()));
                line.clear();
            }
        })
    }
}

/// Runs the program on a copy of the level, until it ends or is stopped.
fn run(
    level: &Level,
    request: &LaunchRequest,
    reporter: &Reporter,
    stopped: &mpsc::Receiver<()>,
) -> Result<ExitStatus> {
    let folder =
        tempfile::Builder::new().prefix("map-editor-play-").tempdir().context("cannot make a temporary folder")?;
    let map = folder.path().join(&request.file_name);
    copy_level(level, folder.path(), &map, reporter)?;
    let words = request.words(&map, folder.path());
    let mut child = spawn(&words, level.assets.root())?;
    reporter.send(Report::Started(shown(&words)));

    let mut relays = Vec::new();
    if let Some(pipe) = child.stdout.take() {
        relays.push(reporter.relay(pipe, Report::Output));
    }
    if let Some(pipe) = child.stderr.take() {
        relays.push(reporter.relay(pipe, Report::ErrorOutput));
    }
    let status = wait(&mut child, stopped).context("cannot watch the program");
    // The program's last lines come before its end, unless something that it started keeps the pipes open.
    for _ in 0..20 {
        if relays.iter().all(JoinHandle::is_finished) {
            break;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    status
}

/// Starts a command in the project's root.
fn spawn(words: &[String], root: &Path) -> Result<Child> {
    let (program, arguments) = words.split_first().context("the command is empty")?;
    // A bare name is looked for on the PATH.
    let program = if program.contains(['/', '\\']) {
        root.join(program.replace('\\', std::path::MAIN_SEPARATOR_STR))
    } else {
        PathBuf::from(program)
    };
    let mut command = Command::new(&program);
    command.args(arguments).current_dir(root).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    console::hide_for(&mut command);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.spawn().with_context(|| format!("cannot run {}", program.display()))
}

/// Waits for the program to end, and kills it if it is stopped first.
fn wait(child: &mut Child, stopped: &mpsc::Receiver<()>) -> std::io::Result<ExitStatus> {
    while stopped.recv_timeout(Duration::from_millis(50)) == Err(mpsc::RecvTimeoutError::Timeout) {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
    }
    // The command may be a script that only started the game.
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        // macOS refuses this for a group that has just ended, and the program must still be waited for.
        if let Err(error) = kill_process_group(Pid::from_child(child), Signal::KILL) {
            log::info!("cannot end the program's process group: {error}");
        }
    }
    #[cfg(windows)]
    {
        let mut taskkill = Command::new("taskkill");
        console::hide_for(taskkill.args(["/T", "/F", "/PID", &child.id().to_string()]));
        if let Err(error) = taskkill.output() {
            log::info!("cannot end the program's own children: {error}");
        }
    }
    child.kill()?;
    child.wait()
}

/// Copies a level with all its assets, so that a game finds them by the usual rule and cannot touch the originals.
fn copy_level(level: &Level, root: &Path, map: &Path, reporter: &Reporter) -> Result<()> {
    let mut level = level.without_editor_only_layers()?;
    let copied = relocate::copy_files(&mut level, root, map, true)?;
    let places = Places { map: map.to_owned(), project: root.join(project::FILE_NAME), root: root.to_owned() };
    let known =
        Known { map: None, project: &[], images: &Images::default(), prefabs: &level.prefabs, may_overwrite: true };
    if level.project.source.is_empty() {
        // Even an empty `project.toml` marks the root.
        std::fs::write(&places.project, "").context("cannot copy project.toml")?;
    }
    if let Some(unfinished) = store::save_level(&level, &places, known, Disk::REAL)? {
        return Err(unfinished.into());
    }
    for warning in copied.warnings {
        reporter.send(Report::ErrorOutput(warning.to_string()));
    }
    Ok(())
}

impl LaunchRequest {
    /// The command with its placeholders filled in. Each word stays one argument, and no value is searched for more.
    fn words(&self, map: &Path, root: &Path) -> Vec<String> {
        let coordinate = |value: f64| number::write(tidy(value), Default::default());
        let values = [
            ("{map}", map.display().to_string()),
            ("{root}", root.display().to_string()),
            ("{zone}", self.zone.to_string()),
            ("{x}", coordinate(self.position.x)),
            ("{y}", coordinate(self.position.y)),
            ("{z}", coordinate(self.position.z)),
        ];
        let fill = |piece: &str| {
            for (placeholder, value) in &values {
                if let Some(before) = piece.strip_suffix(placeholder) {
                    return format!("{before}{value}");
                }
            }
            piece.to_owned()
        };
        self.command.iter().map(|word| word.split_inclusive('}').map(fill).collect()).collect()
    }
}

/// A command for people to read, with nothing hidden and each argument plain to see.
pub fn shown(words: &[String]) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./\\:,={}".contains(letter);
    let quoted = |word: &String| {
        if !word.is_empty() && word.chars().all(is_plain) { word.clone() } else { format!("{word:?}") }
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}
