//! The three files of a merge, with what Git knows of them when it is the caller.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use editor_exchange::in_real_folder;
use editor_versioning::compare::{BASE, OURS, THEIRS};
use editor_versioning::git::placeholder::{self, MergedBlobs, TAIL_BYTES};
use editor_versioning::git::{
    BlobForm, CommitMerge, GitError, MergeFn, MergeLookup, ParseError, Repository, ThreeWay, lfs,
};
use engine_base::lfs::is_pointer;
use engine_level::store;
use tempfile::TempDir;

use super::Arguments;

/// What the command has been called for.
pub enum Call<'a> {
    Merge(Box<Inputs<'a>>),
    /// Git is merging merge bases, and has been given its placeholder.
    VirtualBase,
}

pub struct Inputs<'a> {
    /// The base, ours and theirs, out of Git LFS if they were pointers.
    pub files: [PathBuf; 3],
    /// The path of the file that is being merged, as it was given.
    pub name: &'a Path,
    /// The full path of the file that is being merged.
    pub file: PathBuf,
    pub root: Option<&'a Path>,
    /// Whether the three files are copies that only `--name` places in a project.
    pub is_named: bool,
    /// Whether the flags are those that Git gives a driver: a name, and no output.
    pub is_driver: bool,
    /// Whether the files are the copies that Git makes for a driver.
    pub is_called_by_git: bool,
    /// Whether Git's base is a placeholder. Ours then fills its slot among the files.
    pub has_virtual_base: bool,
    /// The commits that Git is merging, if it is the caller and they can be found.
    pub commits: Option<Box<CommitMerge>>,
    output: &'a Path,
    /// Where in Git LFS the result is to go, if it is kept there.
    lfs: Option<TrackedFile>,
    /// The folder that holds the content of pointers, until the merge is over.
    _lfs_content: Option<TempDir>,
}

/// A file's repository, and its path there.
struct TrackedFile {
    repository: Repository,
    path: String,
}

impl TrackedFile {
    /// `None` outside a repository. The same flags serve for merging by hand, where there may be none.
    fn find(file: &Path) -> Option<Self> {
        let repository = Repository::around(file).ok()?;
        Some(Self { path: repository.path_of(file)?, repository })
    }
}

/// What one of the three files holds, as far as its two ends tell.
#[derive(PartialEq)]
enum Content {
    Plain,
    LfsPointer,
    Placeholder(MergedBlobs),
}

impl Content {
    fn of(path: &Path) -> Result<Self> {
        // A pipe can only be read once.
        if !path.is_file() {
            return Ok(Self::Plain);
        }
        Self::read_ends(path).with_context(|| format!("cannot open {}", path.display()))
    }

    fn read_ends(path: &Path) -> io::Result<Self> {
        const HEAD_BYTES: u64 = 256;
        let mut file = File::open(path)?;
        let mut head = Vec::new();
        (&file).take(HEAD_BYTES).read_to_end(&mut head)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES as u64)))?;
        let mut tail = Vec::new();
        file.read_to_end(&mut tail)?;
        Ok(match placeholder::merged_blobs(&tail) {
            Some(blobs) => Self::Placeholder(blobs),
            None if is_pointer(&head) => Self::LfsPointer,
            None => Self::Plain,
        })
    }

    fn merged_blobs(&self) -> Option<MergedBlobs> {
        match self {
            Self::Placeholder(blobs) => Some(blobs.clone()),
            Self::Plain | Self::LfsPointer => None,
        }
    }
}

impl<'a> Inputs<'a> {
    pub fn prepare(arguments: &'a Arguments, root: Option<&'a Path>) -> Result<Call<'a>> {
        let Arguments { base, ours, theirs, output, name, virtual_base } = arguments;
        let given = [base, ours, theirs];
        let is_named = name.is_some();
        let is_driver = is_named && output.is_none();
        let name = name.as_ref().unwrap_or(ours);
        let file = in_real_folder(name).with_context(|| format!("cannot find {}", name.display()))?;
        let contents = [Content::of(base)?, Content::of(ours)?, Content::of(theirs)?];
        let placeholders = contents.each_ref().map(Content::merged_blobs);
        let is_pointer = contents.map(|content| content == Content::LfsPointer);
        let tracked = if is_driver || is_pointer.contains(&true) { TrackedFile::find(&file) } else { None };

        let mut commits = None;
        if is_driver
            && given.iter().all(|file| file.is_file())
            && let Some(TrackedFile { repository, path }) = &tracked
        {
            let ids = repository.blob_ids(given)?;
            let lookup = if *virtual_base {
                MergeLookup::VirtualBase
            } else {
                CommitMerge::find(repository, path, &ids, &placeholders, BlobForm::Stored)
            };
            match lookup {
                MergeLookup::Found(found) => commits = Some(found),
                MergeLookup::NotFound => {}
                MergeLookup::VirtualBase => {
                    let placeholder = placeholder::content(std::fs::read(ours)?, &ids[OURS], &ids[THEIRS]);
                    store::replace_file(ours, |out| out.write_all(&placeholder))?;
                    return Ok(Call::VirtualBase);
                }
            }
        }
        let has_virtual_base = placeholders[BASE].is_some();
        if has_virtual_base && commits.is_none() {
            return Err(GitError::MergeBasesNotFound.into());
        }

        let mut files = given.map(PathBuf::clone);
        let lfs_content = fetch_from_lfs(&mut files, is_pointer, tracked.as_ref())?;
        if has_virtual_base {
            files[BASE] = files[OURS].clone();
        }
        // A side that moved the file into Git LFS, or out of it, has done so for the result too.
        let we_left_it = is_pointer[OURS] == is_pointer[BASE] && !has_virtual_base;
        let is_in_lfs = if we_left_it { is_pointer[THEIRS] } else { is_pointer[OURS] };
        Ok(Call::Merge(Box::new(Self {
            files,
            name,
            file,
            root,
            is_named,
            is_driver,
            is_called_by_git: ours.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".merge_file_")),
            has_virtual_base,
            commits,
            output: output.as_ref().unwrap_or(ours),
            lfs: if is_driver && is_in_lfs { tracked } else { None },
            _lfs_content: lfs_content,
        })))
    }

    /// The sides of a file that is merged by itself, with the base from the commits where Git has only a placeholder.
    pub fn three_way<T: Clone + Default>(
        &self,
        given: [T; 3],
        parse: impl Fn(Vec<u8>) -> Result<T, ParseError>,
        merge: MergeFn<'_, T>,
    ) -> Result<ThreeWay<T>, GitError> {
        match &self.commits {
            Some(commits) => commits.sides_of_file(&self.file, given, parse, merge),
            None => Ok(ThreeWay::new(given)),
        }
    }

    /// Writes the result, or a pointer to it where Git expects one.
    pub fn save(&self, write: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let saved = match &self.lfs {
            None => store::replace_file(self.output, |out| write(out)),
            Some(TrackedFile { repository, path }) => {
                let mut content = Vec::new();
                write(&mut content)?;
                let pointer = lfs::clean(repository, path, &content)?;
                store::replace_file(self.output, |out| out.write_all(&pointer))
            }
        };
        saved.with_context(|| format!("cannot save {}", self.output.display()))
    }
}

/// Replaces each file that is a pointer with a temporary one that has its content. Gives the folder of those, if any.
fn fetch_from_lfs(
    files: &mut [PathBuf; 3],
    is_pointer: [bool; 3],
    tracked: Option<&TrackedFile>,
) -> Result<Option<TempDir>> {
    if !is_pointer.contains(&true) {
        return Ok(None);
    }
    let folder = TempDir::new()?;
    for (side, file) in files.iter_mut().enumerate().filter(|(side, _)| is_pointer[*side]) {
        let TrackedFile { repository, path } =
            tracked.with_context(|| format!("{} is a Git LFS pointer, and lies in no repository", file.display()))?;
        let content = lfs::smudge(repository, path, std::fs::read(&file)?)?;
        *file = folder.path().join(side.to_string());
        std::fs::write(file, content)?;
    }
    Ok(Some(folder))
}
