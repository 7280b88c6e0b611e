//! Tells Git that a map's conflicts are resolved, by adding its files to the index.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use engine_level::store::{Part, Places};

use super::command::{git_in, output_of};
use super::unmerged::files_of;
use super::{GitError, Repository, run};
use crate::compare::Version;

/// Something that is left for the designer to do once the files are added.
#[derive(Debug, thiserror::Error)]
enum StagingNote {
    #[error("{} is in no repository", folder.display())]
    NoRepository { folder: PathBuf },
    #[error("{} is a repository of its own: commit there first", top.display())]
    OtherRepository { top: PathBuf },
}

/// Adds each of the map's files to the repository that it is in. Gives what is left for the designer to do, in words.
pub fn mark_settled(places: &Places, version: &Version) -> anyhow::Result<Vec<String>> {
    let map = places.file(&Part::Map)?;
    let map_repository = Repository::around(&map)?;
    let mut names_by_folder = BTreeMap::<PathBuf, BTreeSet<String>>::new();
    for file in files_of(places, version).filter(|file| file.is_file()) {
        let (Some(folder), Some(name)) = (file.parent(), file.file_name().and_then(|name| name.to_str())) else {
            return Err(GitError::FileNotUnicode { file }.into());
        };
        names_by_folder.entry(folder.to_owned()).or_default().insert(name.to_owned());
    }
    // The map comes last, so that it stays unmerged if another file cannot be added.
    let mut folders: Vec<_> = names_by_folder.into_iter().collect();
    folders.sort_by_key(|(folder, _)| map.parent() == Some(folder));
    let mut notes = BTreeSet::new();
    for (folder, names) in folders {
        let Ok(repository) = Repository::around(&folder) else {
            notes.insert(StagingNote::NoRepository { folder }.to_string());
            continue;
        };
        if add_changed(&folder, &names)? && repository != map_repository {
            notes.insert(StagingNote::OtherRepository { top: repository.top().to_owned() }.to_string());
        }
    }
    Ok(notes.into_iter().collect())
}

/// Adds some files of a folder, apart from those that are ignored or as Git has them already. True if any were added.
fn add_changed(folder: &Path, names: &BTreeSet<String>) -> Result<bool, GitError> {
    let listing = run(folder, ["ls-files", "-z", "--modified", "--unmerged", "--others", "--exclude-standard"])?;
    let mut pathspecs = String::new();
    for line in String::from_utf8_lossy(&listing).split_terminator('\0') {
        let name = line.split_once('\t').map_or(line, |(_, path)| path);
        if names.contains(name) {
            pathspecs.extend([name, "\0"]);
        }
    }
    if pathspecs.is_empty() {
        return Ok(false);
    }
    output_of(git_in(folder).args(["add", "--pathspec-from-file=-", "--pathspec-file-nul"]), pathspecs.as_bytes())?;
    Ok(true)
}
