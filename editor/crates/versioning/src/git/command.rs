//! Runs the `git` program.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use engine_base::console;
use engine_base::real_path::{is_verbatim, without_verbatim_prefix};

use super::GitError;

/// What the merge driver and the diff tool are called in Git's settings.
pub const DRIVER: &str = "map-tool";

/// Git, ready to run in a folder.
pub(super) fn git_in(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // Merely opening a map must not start a program that its repository names.
    git.args(["-c", "core.fsmonitor=false", "--literal-pathspecs"]);
    // Without this, Git for Windows cannot open a file whose whole path is longer than 260 letters.
    git.args(["-c", "core.longpaths=true"]);
    git.current_dir(without_verbatim_prefix(folder));
    console::hide_for(&mut git);
    git
}

/// Refuses to hand Git a path that has kept its `\\?\`, which Git would take for a part of the name.
fn require_ordinary_paths(git: &Command) -> Result<(), GitError> {
    let mut paths = git.get_current_dir().into_iter().chain(git.get_args().map(Path::new));
    match paths.find(|path| is_verbatim(path)) {
        Some(file) => Err(GitError::VerbatimPath { file: file.to_owned() }),
        None => Ok(()),
    }
}

/// Runs Git in a folder, and gives its output.
pub fn run(folder: &Path, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>, GitError> {
    output_of(git_in(folder).args(arguments), &[])
}

/// Runs a command of Git's with some input, and gives its output.
pub(super) fn output_of(git: &mut Command, input: &[u8]) -> Result<Vec<u8>, GitError> {
    require_ordinary_paths(git)?;
    git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = git.spawn().map_err(GitError::Run)?;
    let mut stdin = child.stdin.take().expect("the child was given a pipe for its input");
    // Git may start answering before it has read everything, so the two ends are served at once.
    let (written, output) = std::thread::scope(|scope| {
        let writer = scope.spawn(move || stdin.write_all(input));
        let output = child.wait_with_output();
        (writer.join(), output)
    });
    let output = output.map_err(GitError::Run)?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ").to_owned();
        return Err(GitError::Failed { message });
    }
    written.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(GitError::Write)?;
    Ok(output.stdout)
}

/// Whether Git hands this file to our driver. It need not exist yet.
pub fn is_merged_by_object(file: &Path) -> bool {
    let Ok(file) = std::path::absolute(file) else { return false };
    let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else { return false };
    // Without Git, or outside a repository, nothing is ever merged.
    let Ok(answer) = output_of(git_in(folder).args(["check-attr", "-z", "merge", "--"]).arg(name), &[]) else {
        return false;
    };
    // The answer's fields are the path, the attribute and its value.
    answer.split(|byte| *byte == 0).nth(2) == Some(DRIVER.as_bytes())
}

/// Merges into `ours` by lines, as Git does without a driver. False if there are conflicts.
pub fn merge_lines([base, ours, theirs]: &[PathBuf; 3]) -> Result<bool, GitError> {
    let labels = ["-L", "ours", "-L", "base", "-L", "theirs", "--"];
    let mut git = git_in(Path::new("."));
    git.arg("merge-file").args(labels).args([ours, base, theirs].map(|file| without_verbatim_prefix(file)));
    require_ordinary_paths(&git)?;
    Ok(git.status().map_err(GitError::Run)?.success())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn git_is_given_the_ordinary_spelling_of_a_verbatim_path_or_is_not_run() {
        let git = git_in(Path::new(r"\\?\UNC\server\share\maps"));
        assert_eq!(git.get_current_dir(), Some(Path::new(r"\\server\share\maps")));

        let only_verbatim = Path::new(r"\\?\C:\maps.");
        assert!(matches!(run(only_verbatim, ["status"]), Err(GitError::VerbatimPath { .. })));
        assert!(matches!(run(Path::new("."), [only_verbatim]), Err(GitError::VerbatimPath { .. })));
        assert!(matches!(merge_lines(&[only_verbatim; 3].map(Path::to_owned)), Err(GitError::VerbatimPath { .. })));
    }
}
