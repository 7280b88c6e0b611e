//! Guesses which commits Git is merging. It tells a driver only of the three versions of one file.

use anyhow::{Context, Result};
use engine_level::store;

use super::Repository;
use super::ancestor::Ancestor;

/// How many stashes, and how many commits found by searching, are tried.
const MOST_TRIED: &str = "--max-count=20";

/// Where the driver notes the commits that it found. Some merges, such as a squash, leave no word of them once stopped.
const LAST_MERGE: &str = "map-tool-merge";

/// One way that the merge may have come about. Ours is always `HEAD`.
pub struct Guess {
    pub bases: Vec<String>,
    pub theirs: String,
}

impl Guess {
    /// Notes it for whoever finishes the merge.
    pub fn remember(&self, repository: &Repository) -> Result<()> {
        let names = std::iter::once(&self.theirs).chain(&self.bases).map(String::as_str);
        let commits = repository.words(["rev-parse"].into_iter().chain(names))?;
        let file = repository.own_file(LAST_MERGE)?;
        store::put_file(&file, commits.join("\n").as_bytes()).with_context(|| format!("cannot save {}", file.display()))
    }

    fn remembered(repository: &Repository) -> Result<Vec<Self>> {
        let commits = listed_in(repository, LAST_MERGE)?;
        Ok(Vec::from_iter(
            commits.split_first().map(|(theirs, bases)| Self { bases: bases.into(), theirs: theirs.clone() }),
        ))
    }

    fn picking(commit: &str) -> Self {
        Self { bases: vec![format!("{commit}^")], theirs: commit.to_owned() }
    }

    fn reverting(commit: &str) -> Self {
        Self { bases: vec![commit.to_owned()], theirs: format!("{commit}^") }
    }
}

/// The guesses from the likeliest down, each worked out only when it is asked for. `ids` are the three blobs.
pub fn guesses<'a>(repository: &'a Repository, ids: &'a [String; 3]) -> impl Iterator<Item = Guess> + 'a {
    type Source<'a> = Box<dyn Fn() -> Result<Vec<Guess>> + 'a>;
    let picks = |commits: Vec<String>| commits.iter().map(|commit| Guess::picking(commit)).collect();
    let reverts = |commits: Vec<String>| commits.iter().map(|commit| Guess::reverting(commit)).collect();
    let search = |id: &str| {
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
    };
    let sources: [Source<'a>; 10] = [
        Box::new(|| merges(repository)),
        Box::new(move || Ok(picks(rebased(repository)?))),
        Box::new(move || Ok(picks(listed_in(repository, "CHERRY_PICK_HEAD")?))),
        Box::new(move || Ok(picks(listed_in(repository, "REBASE_HEAD")?))),
        Box::new(move || Ok(reverts(listed_in(repository, "REVERT_HEAD")?))),
        Box::new(move || {
            Ok(picks(repository.words(["rev-list", "--walk-reflogs", MOST_TRIED, "refs/stash", "--"])?))
        }),
        Box::new(move || Ok(picks(autostashes(repository)?))),
        Box::new(|| Guess::remembered(repository)),
        // A cherry-pick or a revert leaves no word of itself until it has stopped.
        Box::new(move || Ok(picks(search(&ids[2])?))),
        Box::new(move || Ok(reverts(search(&ids[0])?))),
    ];
    // Git fails where there is nothing of a kind, such as no stash.
    sources.into_iter().flat_map(|source| source().inspect_err(|error| log::debug!("{error:#}")).unwrap_or_default())
}

/// `git merge` names the other commit in the environment while it runs, and in `MERGE_HEAD` once it has stopped.
fn merges(repository: &Repository) -> Result<Vec<Guess>> {
    let named = std::env::vars_os().filter_map(|(name, _)| Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned()));
    let heads = named.filter(|word| is_id(word)).chain(listed_in(repository, "MERGE_HEAD")?);
    Ok(heads
        .map(|theirs| Guess { bases: merge_bases(repository, "HEAD", std::slice::from_ref(&theirs)), theirs })
        .collect())
}

/// A rebase adds each step to its list of those done before it carries the step out.
fn rebased(repository: &Repository) -> Result<Vec<String>> {
    let mut commits = listed_in(repository, "rebase-apply/original-commit")?;
    let done = read_own_file(repository, "rebase-merge/done")?;
    let step = done.lines().last().unwrap_or_default();
    commits.extend(step.split_whitespace().find(|word| is_id(word)).map(str::to_owned));
    Ok(commits)
}

fn autostashes(repository: &Repository) -> Result<Vec<String>> {
    let files = ["rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"];
    Ok(files.into_iter().map(|name| listed_in(repository, name)).collect::<Result<Vec<_>>>()?.concat())
}

fn listed_in(repository: &Repository, name: &str) -> Result<Vec<String>> {
    Ok(read_own_file(repository, name)?.split_whitespace().filter(|word| is_id(word)).map(str::to_owned).collect())
}

/// Empty if there is no such file.
fn read_own_file(repository: &Repository, name: &str) -> Result<String> {
    match std::fs::read(repository.own_file(name)?) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(String::new()),
        bytes => Ok(String::from_utf8_lossy(&bytes?).into_owned()),
    }
}

fn is_id(word: &str) -> bool {
    word.len() >= 7 && word.bytes().all(|letter| letter.is_ascii_hexdigit())
}

/// The best ancestors that a commit has in common with a merge of the others. Git fails where there is none.
fn merge_bases(repository: &Repository, commit: &str, others: &[String]) -> Vec<String> {
    let arguments = ["merge-base", "--all", commit].into_iter().chain(others.iter().map(String::as_str));
    repository.words(arguments).unwrap_or_default()
}

/// How to join some merge bases into one. Each commit that this takes is added to `commits`.
pub fn ancestor(repository: &Repository, bases: &[String], commits: &mut Vec<String>) -> Ancestor {
    match bases {
        [] => Ancestor::Nothing,
        [only] => {
            commits.push(only.clone());
            Ancestor::Commit(commits.len() - 1)
        }
        [earlier @ .., last] => {
            let parts = [&merge_bases(repository, last, earlier), earlier, std::slice::from_ref(last)];
            Ancestor::Virtual(Box::new(parts.map(|bases| ancestor(repository, bases, commits))))
        }
    }
}
