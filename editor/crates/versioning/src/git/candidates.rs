//! Guesses which commits Git is merging. It tells a driver only of the three versions of one file.

use engine_level::store;

use super::merge_base::merge_bases;
use super::{GitError, Repository};
use crate::compare::{BASE, THEIRS};

/// How many stashes, and how many commits found by searching, are tried.
const MOST_TRIED: &str = "--max-count=20";

/// Where the driver records the commits that it found. Some merges, such as a squash, leave no trace of them once
/// stopped.
const RECORD_FILE: &str = "map-tool-merge";

/// One way that the merge may have come about. Ours is always `HEAD`.
pub struct Candidate {
    pub bases: Vec<String>,
    pub theirs: String,
}

impl Candidate {
    /// Writes the commits down for whoever finishes the merge.
    pub fn record(&self, repository: &Repository) -> Result<(), GitError> {
        let arguments = ["rev-parse", &self.theirs].into_iter().chain(self.bases.iter().map(String::as_str));
        let commits = repository.words(arguments)?;
        let file = repository.git_path(RECORD_FILE)?;
        store::put_file(&file, commits.join("\n").as_bytes()).map_err(|cause| GitError::Save { file, cause })
    }

    fn cherry_pick(commit: String) -> Self {
        Self { bases: vec![format!("{commit}^")], theirs: commit }
    }

    fn revert(commit: String) -> Self {
        Self { theirs: format!("{commit}^"), bases: vec![commit] }
    }
}

/// Gives the candidates of one kind, given the ids of the three blobs.
type Finder = fn(&Repository, &[String; 3]) -> Result<Vec<Candidate>, GitError>;

/// Each way to find candidates, from the likeliest down.
const FINDERS: [Finder; 10] = [
    |repository, _| merges(repository),
    |repository, _| rebased_commits(repository).map(cherry_picks),
    |repository, _| commits_in(repository, "CHERRY_PICK_HEAD").map(cherry_picks),
    |repository, _| commits_in(repository, "REBASE_HEAD").map(cherry_picks),
    |repository, _| commits_in(repository, "REVERT_HEAD").map(reverts),
    |repository, _| repository.words(["rev-list", "--walk-reflogs", MOST_TRIED, "refs/stash", "--"]).map(cherry_picks),
    |repository, _| autostashes(repository).map(cherry_picks),
    |repository, _| recorded(repository),
    // A cherry-pick or a revert leaves no trace of itself until it has stopped.
    |repository, ids| commits_with_blob(repository, &ids[THEIRS]).map(cherry_picks),
    |repository, ids| commits_with_blob(repository, &ids[BASE]).map(reverts),
];

/// The candidates from the likeliest down, each worked out only when it is asked for. `ids` are the three blobs.
pub fn find<'a>(repository: &'a Repository, ids: &'a [String; 3]) -> impl Iterator<Item = Candidate> + 'a {
    // Git fails where there is nothing of a kind, such as no stash.
    FINDERS
        .into_iter()
        .flat_map(|finder| finder(repository, ids).inspect_err(|error| log::debug!("{error}")).unwrap_or_default())
}

fn cherry_picks(commits: Vec<String>) -> Vec<Candidate> {
    commits.into_iter().map(Candidate::cherry_pick).collect()
}

fn reverts(commits: Vec<String>) -> Vec<Candidate> {
    commits.into_iter().map(Candidate::revert).collect()
}

/// `git merge` names the other commit in the environment while it runs, and in `MERGE_HEAD` once it has stopped.
fn merges(repository: &Repository) -> Result<Vec<Candidate>, GitError> {
    let named = std::env::vars_os().filter_map(|(name, _)| Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned()));
    let heads = named.filter(|word| is_id(word)).chain(commits_in(repository, "MERGE_HEAD")?);
    let merge_of = |theirs| Candidate { bases: merge_bases(repository, "HEAD", std::slice::from_ref(&theirs)), theirs };
    Ok(heads.map(merge_of).collect())
}

/// A rebase adds each step to its list of those done before it carries the step out.
fn rebased_commits(repository: &Repository) -> Result<Vec<String>, GitError> {
    let mut commits = commits_in(repository, "rebase-apply/original-commit")?;
    let done = read_git_file(repository, "rebase-merge/done")?;
    let current_step = done.lines().last().unwrap_or_default();
    commits.extend(current_step.split_whitespace().find(|word| is_id(word)).map(str::to_owned));
    Ok(commits)
}

fn autostashes(repository: &Repository) -> Result<Vec<String>, GitError> {
    let mut commits = Vec::new();
    for name in ["rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"] {
        commits.extend(commits_in(repository, name)?);
    }
    Ok(commits)
}

/// What [`Candidate::record`] last wrote.
fn recorded(repository: &Repository) -> Result<Vec<Candidate>, GitError> {
    Ok(match commits_in(repository, RECORD_FILE)?.split_first() {
        Some((theirs, bases)) => vec![Candidate { bases: bases.into(), theirs: theirs.clone() }],
        None => Vec::new(),
    })
}

/// The latest commits that add or remove a blob.
fn commits_with_blob(repository: &Repository, id: &str) -> Result<Vec<String>, GitError> {
    repository.words([
        "log",
        "--all",
        "--reflog",
        "--format=%H",
        "-m",
        "-s",
        MOST_TRIED,
        &format!("--find-object={id}"),
    ])
}

/// The commits that one of Git's own files names.
fn commits_in(repository: &Repository, name: &str) -> Result<Vec<String>, GitError> {
    Ok(read_git_file(repository, name)?.split_whitespace().filter(|word| is_id(word)).map(str::to_owned).collect())
}

/// The text of one of Git's own files, which is empty if there is no such file.
fn read_git_file(repository: &Repository, name: &str) -> Result<String, GitError> {
    match std::fs::read(repository.git_path(name)?) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(String::new()),
        bytes => Ok(String::from_utf8_lossy(&bytes?).into_owned()),
    }
}

fn is_id(word: &str) -> bool {
    word.len() >= 7 && word.bytes().all(|letter| letter.is_ascii_hexdigit())
}
