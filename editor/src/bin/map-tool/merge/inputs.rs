//! The three files of a merge, with what Git knows of them when it is the caller.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use editor_versioning::git::{Form, Found, History, Repository, lfs, stand_in};
use engine_base::lfs::is_pointer;
use engine_base::real_path::RealPath;
use engine_level::store;
use tempfile::TempDir;

use super::Arguments;

pub enum Call<'a> {
    Real(Box<Inputs<'a>>),
    /// Git is merging merge bases, and has been given its stand-in.
    OfBases,
}

pub struct Inputs<'a> {
    /// The base, ours and theirs, out of Git LFS if they were pointers.
    pub files: [PathBuf; 3],
    /// The file's real path, as it was given.
    pub name: &'a Path,
    /// The same, in full.
    pub file: PathBuf,
    pub root: Option<&'a Path>,
    /// Whether the three files are copies that only the name places in a project.
    pub is_named: bool,
    pub is_driver: bool,
    /// Whether the files are the copies that Git makes for a driver.
    pub is_called_by_git: bool,
    /// Whether Git's base is a stand-in. Ours is then in its place among the files.
    pub has_virtual_base: bool,
    /// The commits that Git is merging, if it is the caller and they can be found.
    pub history: Option<Box<History>>,
    output: &'a Path,
    /// Where the result is to go into Git LFS: its repository and its path there.
    lfs: Option<(Repository, String)>,
    /// Holds the content of pointers.
    _folder: Option<TempDir>,
}

/// What the two ends of a file say about it.
#[derive(Default)]
struct Ends {
    is_pointer: bool,
    stands_for: Option<[String; 2]>,
}

impl Ends {
    fn of(path: &Path) -> io::Result<Self> {
        const LENGTH: u64 = 256;
        // A pipe can only be read once.
        if !path.is_file() {
            return Ok(Self::default());
        }
        let (mut file, mut start, mut end) = (File::open(path)?, Vec::new(), Vec::new());
        (&file).take(LENGTH).read_to_end(&mut start)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LENGTH)))?;
        file.read_to_end(&mut end)?;
        let stands_for = stand_in::merged_blobs(&end);
        Ok(Self { is_pointer: stands_for.is_none() && is_pointer(&start), stands_for })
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
        let [was, own, other] =
            given.map(|path| Ends::of(path).with_context(|| format!("cannot open {}", path.display())));
        let ends = [was?, own?, other?];
        let stand_ins = ends.each_ref().map(|ends| ends.stands_for.clone());
        let pointers = ends.each_ref().map(|ends| ends.is_pointer);
        // The same flags serve for merging by hand, where there may be no repository.
        let repository = (is_driver || pointers.contains(&true)).then(|| Repository::around(&file).ok()).flatten();
        let place = repository.and_then(|repository| Some((repository.path_of(&file)?, repository)));

        let mut history = None;
        if let Some((path, repository)) = place.as_ref().filter(|_| is_driver && given.iter().all(|it| it.is_file())) {
            let ids = repository.ids_of(given)?;
            let found = if *virtual_base {
                Found::MergeOfBases
            } else {
                History::find(repository, path, &ids, &stand_ins, Form::Stored)
            };
            match found {
                Found::Merge(found) => history = Some(found),
                Found::Unknown => {}
                Found::MergeOfBases => {
                    let stand_in = stand_in::of(std::fs::read(ours)?, [&ids[1], &ids[2]]);
                    store::replace_file(ours, |out| out.write_all(&stand_in))?;
                    return Ok(Call::OfBases);
                }
            }
        }
        let has_virtual_base = stand_ins[0].is_some();
        ensure!(
            history.is_some() || !has_virtual_base,
            "the branches have several merge bases, and their commits cannot be found"
        );

        let mut files = given.map(PathBuf::clone);
        let folder = pointers.contains(&true).then(TempDir::new).transpose()?;
        for side in (0..3).filter(|side| pointers[*side]) {
            let ((path, repository), folder) = place.as_ref().zip(folder.as_ref()).with_context(|| {
                format!("{} is a Git LFS pointer, and lies in no repository", given[side].display())
            })?;
            files[side] = folder.path().join(side.to_string());
            std::fs::write(&files[side], lfs::content(repository, path, std::fs::read(given[side])?)?)?;
        }
        if has_virtual_base {
            files[0] = files[1].clone();
        }
        // A side that moved the file into Git LFS, or out of it, has done so for the result too.
        let is_in_lfs = if pointers[1] == pointers[0] && !has_virtual_base { pointers[2] } else { pointers[1] };
        Ok(Call::Real(Box::new(Self {
            files,
            name,
            file,
            root,
            is_named,
            is_driver,
            is_called_by_git: ours.file_name().is_some_and(|it| it.to_string_lossy().starts_with(".merge_file_")),
            has_virtual_base,
            history,
            output: output.as_ref().unwrap_or(ours),
            lfs: place.filter(|_| is_driver && is_in_lfs).map(|(path, repository)| (repository, path)),
            _folder: folder,
        })))
    }

    /// Writes the result, or a pointer to it where Git expects one.
    pub fn save(&self, write: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let saved = match &self.lfs {
            None => store::replace_file(self.output, |out| write(out)),
            Some((repository, path)) => {
                let mut content = Vec::new();
                write(&mut content)?;
                let pointer = lfs::pointer(repository, path, &content)?;
                store::replace_file(self.output, |out| out.write_all(&pointer))
            }
        };
        saved.with_context(|| format!("cannot save {}", self.output.display()))
    }
}

/// The full path of a file that need not exist, without links in the part that does.
fn in_real_folder(name: &Path) -> io::Result<PathBuf> {
    let full = std::path::absolute(name)?;
    let Some(folder) = full.ancestors().skip(1).find(|folder| folder.is_dir()) else { return Ok(full) };
    Ok(folder.real_path()?.join(full.strip_prefix(folder).unwrap_or(&full)))
}
