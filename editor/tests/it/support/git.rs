//! A project in a real Git repository, with the branches `ours` and `theirs`.

use editor_testing::Project;
use editor_versioning::compare::Version;
use engine_level::Level;
use engine_level::prelude::*;
use serde_json::Value;

use crate::support::tool::{edit, run};

/// Runs Git with the words of `line` as its arguments. Gives whether it succeeded, and what it wrote.
pub fn git(project: &Project, line: &str) -> (bool, String) {
    let mut command = std::process::Command::new("git");
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]).args(line.split(' '));
    let done = command
        .current_dir(project.folder.path())
        .envs([("GIT_CONFIG_GLOBAL", ""), ("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_EDITOR", "true")])
        .output()
        .unwrap();
    (done.status.success(), String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned())
}

/// Runs commands of Git that must succeed, with `; ` between them.
#[track_caller]
pub fn run_git(project: &Project, lines: &str) {
    for line in lines.split("; ") {
        let (is_done, output) = git(project, line);
        assert!(is_done, "git {line}: {output}");
    }
}

/// Runs a script on the map, and commits all that there is.
#[track_caller]
pub fn commit(project: &Project, script: &[Value]) {
    let edited = edit(project, script);
    assert_eq!(edited.code, 0, "{}", edited.messages);
    std::fs::remove_file(project.folder.path().join("script")).unwrap();
    run_git(project, "add -A; commit -qm work --allow-empty");
}

/// Makes the project a repository that merges with the driver, on the branch `ours`.
pub fn set_up(project: &Project) {
    run_git(project, "init -qb ours");
    assert_eq!(run(project, "git-setup").code, 0);
}

/// Keeps maps and images in Git LFS. Its lines come after the driver's, as they do when a team takes it up later.
pub fn track_with_lfs(project: &Project) {
    run_git(project, "lfs install --local; lfs track *.png *.map");
}

/// Commits one script on a new branch `theirs` and another on `ours`, where it ends.
#[track_caller]
pub fn diverge(project: &Project, scripts: [&[Value]; 2]) {
    let [ours, theirs] = scripts;
    run_git(project, "checkout -qb theirs");
    commit(project, theirs);
    run_git(project, "checkout -q ours");
    commit(project, ours);
}

/// The level that Git leaves after a command that must go through.
#[track_caller]
pub fn cleanly(project: &Project, line: &str) -> Level {
    run_git(project, line);
    assert_eq!(git(project, "status --porcelain").1, "");
    with_images(&project.level())
}

/// A level that no longer depends on its image files.
pub fn with_images(level: &Level) -> Level {
    let mut whole = level.clone();
    whole.images = Version::of(level).completed(|path| level.assets.lim_tex(path).ok()).images;
    whole
}

/// What Git says of a command that must stop on a conflict.
#[track_caller]
pub fn stops(project: &Project, line: &str) -> String {
    let (is_clean, output) = git(project, line);
    assert!(!is_clean && output.contains("CONFLICT"), "git {line}: {output}");
    output
}

/// Finishes the merge with `map-tool resolve` and these flags, and commits it.
#[track_caller]
pub fn resolved(project: &Project, flags: &str) -> Level {
    let done = run(project, format!("resolve yard.map {flags}").trim_end());
    assert_eq!(done.code, 0, "{}", done.messages);
    cleanly(project, "commit -qm merge --allow-empty")
}
