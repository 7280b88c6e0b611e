//! Playing in another program, on a temporary copy of the map as it stands.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use editor_exchange::relocate;
use engine_level::Level;
use engine_level::images::Images;
use engine_level::store::{self, Disk, Known, Places};
use engine_map::project;
use engine_map::syntax::number;
use glam::DVec3;

/// A longer line of output is cut into several.
const LONGEST_LINE: u64 = 2000;
/// Past this many unread lines the oldest are dropped, so that the program never waits for a reader.
const BACKLOG: usize = 10_000;

/// What to run, with `{map}`, `{root}`, `{zone}`, `{x}`, `{y}` and `{z}` still in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub command: Vec<String>,
    pub file_name: String,
    pub zone: u32,
    pub position: DVec3,
}

pub enum Report {
    /// With the command as it was run.
    Started(String),
    Output(String),
    ErrorOutput(String),
    Ended(Result<ExitStatus>),
}

/// Dropping it ends the program, and removes the copy.
pub struct Launched {
    reports: Arc<Mutex<VecDeque<Report>>>,
    stop: Option<mpsc::Sender<()>>,
    keeper: Option<std::thread::JoinHandle<()>>,
}

/// `map-scene` from beside this program, or else from the PATH.
pub fn map_scene_command() -> Vec<String> {
    let name = format!("map-scene{}", std::env::consts::EXE_SUFFIX);
    let beside = std::env::current_exe().ok().map(|own| own.with_file_name(&name)).filter(|path| path.is_file());
    let program = beside.and_then(|path| path.into_os_string().into_string().ok()).unwrap_or(name);
    std::iter::once(program).chain(["{map}", "--zone", "{zone}", "--at", "{x},{z}"].map(str::to_owned)).collect()
}

impl Launched {
    /// `wake` is called after each report.
    pub fn start(level: Level, order: Order, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (stop, stopped) = mpsc::channel();
        let reports = Arc::new(Mutex::new(VecDeque::new()));
        let unread = reports.clone();
        let report: Reporter = Arc::new(move |report| {
            let mut unread = unread.lock().unwrap_or_else(PoisonError::into_inner);
            let is_line = |report: &Report| matches!(report, Report::Output(_) | Report::ErrorOutput(_));
            if unread.len() >= BACKLOG
                && let Some(oldest) = unread.iter().position(is_line)
            {
                unread.remove(oldest);
            }
            unread.push_back(report);
            drop(unread);
            wake();
        });
        let keeper = std::thread::spawn(move || report(Report::Ended(run(&level, &order, &report, &stopped))));
        Self { reports, stop: Some(stop), keeper: Some(keeper) }
    }

    /// Those since the last call.
    pub fn take_reports(&self) -> VecDeque<Report> {
        std::mem::take(&mut self.reports.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// It still reports its end.
    pub fn stop(&mut self) {
        self.stop = None;
    }
}

impl Drop for Launched {
    fn drop(&mut self) {
        self.stop();
        if let Some(Err(_)) = self.keeper.take().map(std::thread::JoinHandle::join) {
            log::error!("the thread that watched a launched program has failed");
        }
    }
}

type Reporter = Arc<dyn Fn(Report) + Send + Sync>;

fn run(level: &Level, order: &Order, report: &Reporter, stopped: &mpsc::Receiver<()>) -> Result<ExitStatus> {
    let folder =
        tempfile::Builder::new().prefix("map-editor-play-").tempdir().context("cannot make a temporary folder")?;
    let map = folder.path().join(&order.file_name);
    copy(level, folder.path(), &map)?.into_iter().for_each(|warning| report(Report::ErrorOutput(warning)));
    let (root, words) = (level.assets.root(), order.words(&map, folder.path()));
    let (program, arguments) = words.split_first().context("the command is empty")?;
    // A bare name is for the PATH.
    let program = if program.contains(['/', '\\']) {
        root.join(program.replace('\\', std::path::MAIN_SEPARATOR_STR))
    } else {
        PathBuf::from(program)
    };
    let mut command = Command::new(&program);
    command.args(arguments).current_dir(root).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn().with_context(|| format!("cannot run {}", program.display()))?;
    report(Report::Started(shown(&words)));
    let readers = [
        child.stdout.take().map(|it| relay(it, report, Report::Output)),
        child.stderr.take().map(|it| relay(it, report, Report::ErrorOutput)),
    ];
    let status = wait(&mut child, stopped).context("cannot watch the program");
    // Its last words come before its end, unless something that it started keeps the pipes open.
    for _ in (0..20).take_while(|_| !readers.iter().flatten().all(|reader| reader.is_finished())) {
        std::thread::sleep(Duration::from_millis(10));
    }
    status
}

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
    child.kill().and_then(|()| child.wait())
}

/// With all its assets, so that a game finds them by the usual rule and cannot touch the originals.
fn copy(level: &Level, root: &Path, map: &Path) -> Result<Vec<String>> {
    let level = &mut level.clone();
    let warnings = relocate::copy_files(level, root, map, true)?.warnings;
    let places = Places { map: map.to_owned(), project: root.join(project::FILE_NAME), root: root.to_owned() };
    let known = Known { map: None, project: &[], images: &Images::default(), may_overwrite: true };
    if level.project.source.is_empty() {
        // It marks the root.
        std::fs::write(&places.project, "").context("cannot copy project.toml")?;
    }
    store::save_level(level, &places, known, Disk::REAL)?.map_or(Ok(warnings), |unfinished| Err(unfinished.into()))
}

fn relay(
    pipe: impl Read + Send + 'static,
    report: &Reporter,
    kind: fn(String) -> Report,
) -> std::thread::JoinHandle<()> {
    let (mut pipe, report, mut line) = (BufReader::new(pipe), report.clone(), Vec::new());
    std::thread::spawn(move || {
        while pipe.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|count| count > 0) {
            report(kind(String::from_utf8_lossy(&std::mem::take(&mut line)).trim_end().to_owned()));
        }
    })
}

impl Order {
    /// Each stays one argument, and what is filled in is never read for more names.
    fn words(&self, map: &Path, root: &Path) -> Vec<String> {
        let [x, y, z] =
            self.position.to_array().map(|it| number::write(editor_edit::commands::tidy(it), Default::default()));
        let values = [
            ("{map}", map.display().to_string()),
            ("{root}", root.display().to_string()),
            ("{zone}", self.zone.to_string()),
            ("{x}", x),
            ("{y}", y),
            ("{z}", z),
        ];
        let fill = |piece: &str| {
            values
                .iter()
                .find_map(|(name, value)| Some(piece.strip_suffix(name)?.to_owned() + value))
                .unwrap_or(piece.to_owned())
        };
        self.command.iter().map(|word| word.split_inclusive('}').map(fill).collect()).collect()
    }
}

/// A command for people to read, with nothing hidden and each argument plain to see.
pub fn shown(words: &[String]) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || "-_./\\:,={}".contains(it));
    words
        .iter()
        .map(|word| if is_plain(word) { word.clone() } else { format!("{word:?}") })
        .collect::<Vec<_>>()
        .join(" ")
}
