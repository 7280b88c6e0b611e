//! A merge that Git has left unfinished, and telling Git that it is settled.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use engine_base::path_spelling::plain_path;
use engine_base::real_path::RealPath;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::store::{Part, Places};
use engine_map::Map;

use super::history::{Found, History};
use super::{Form, Repository, command, output_of, run, stand_in};
use crate::compare::{self, Version};

/// The ids of the base, ours and theirs for one file. One that does not exist is empty.
type Stages = [String; 3];

/// The files under a folder that Git has left unmerged, and what it says of them.
fn unmerged_under(folder: &Path) -> (BTreeMap<PathBuf, Stages>, Vec<u8>) {
    let Some(folder) = folder.real_path().ok().filter(|it| it.ancestors().any(|it| it.join(".git").exists())) else {
        return Default::default();
    };
    let listing =
        run(&folder, ["ls-files", "--unmerged", "-z"]).inspect_err(|error| log::info!("{error:#}")).unwrap_or_default();
    let mut files = BTreeMap::<PathBuf, Stages>::new();
    for line in String::from_utf8_lossy(&listing).split_terminator('\0') {
        if let Some((facts, path)) = line.split_once('\t')
            && let [_, id, stage] = facts.split(' ').collect::<Vec<_>>()[..]
            && let Ok(stage @ 1..=3) = stage.parse::<usize>()
        {
            files.entry(folder.join(path)).or_default()[stage - 1] = id.to_owned();
        }
    }
    (files, listing)
}

/// A merge that Git has left unfinished.
pub struct Unmerged {
    files: BTreeMap<PathBuf, Stages>,
    /// Differs from one merge to the next.
    pub signature: Vec<u8>,
}

impl Unmerged {
    /// `None` unless it concerns the map, its images or its `project.toml`.
    pub fn find(places: &Places, on_disk: &Version) -> Option<Self> {
        let (mut files, mut signature) = unmerged_under(&places.root);
        let map = places.file(&Part::Map).ok()?;
        if !places.root.real_path().is_ok_and(|root| map.starts_with(root)) {
            let (more, listing) = unmerged_under(map.parent()?);
            files.extend(more);
            signature.extend(listing);
        }
        (!files.is_empty() && files_of(places, on_disk).any(|file| files.contains_key(&file)))
            .then_some(Self { files, signature })
    }

    /// Whether Git still waits for one of the map's files.
    pub fn includes(&self, places: &Places, part: &Part) -> bool {
        places.file(part).is_ok_and(|file| self.files.contains_key(&file))
    }

    /// The base, ours and theirs. They come from the commits that are being merged, since a file that Git took from one
    /// side has a bearing on the others. Where those are not known, only the unmerged files differ.
    pub fn sides(&self, level: &Level, places: &Places, on_disk: &Version) -> Result<[Version; 3]> {
        let (file, ids) = files_of(places, on_disk)
            .find_map(|file| self.files.get_key_value(&file))
            .context("Git has left none of the map's files unmerged")?;
        let repository = Repository::around(file)?;
        let path = repository.path_of(file).context("the path of an unmerged file is not Unicode")?;
        let base = self.stage(&repository, file, 0, Form::Stored)?.unwrap_or_default();
        let stand_ins = [stand_in::merged_blobs(&base), None, None];
        let map_file = places.file(&Part::Map)?;
        let code_page = level.project.code_page;
        let staged_map = |side: usize| -> Result<Map> {
            match self.stage(&repository, &map_file, side, Form::CheckedOut)? {
                Some(bytes) => Ok(Map::read_in(bytes, code_page, Some(&level.map))?),
                None => Ok(on_disk.map.clone()),
            }
        };
        if let Found::Merge(history) = History::find(&repository, &path, ids, &stand_ins, Form::CheckedOut)
            && (*file == map_file || history.keeps_name(&map_file, false))
        {
            // A stand-in is no map, and the history has the bases that it stands for.
            let base = usize::from(stand_ins[0].is_some());
            let given =
                if *file == map_file { Some([staged_map(base)?, staged_map(1)?, staged_map(2)?]) } else { None };
            let sides = history.sides_of_map(places, code_page, given, None)?;
            return Ok(sides.sides().map(|side| with_images_from_disk(side, level, on_disk)));
        }
        ensure!(stand_ins[0].is_none(), "the branches have several merge bases, and their commits cannot be found");
        let mut sides = Vec::new();
        for side in 0..3 {
            let project = self.stage(&repository, &places.file(&Part::Project)?, side, Form::CheckedOut)?;
            let version =
                Version { project: project.unwrap_or(on_disk.project.clone()), ..Version::of_map(staged_map(side)?) };
            sides.push(version.with_images_read(|path| {
                let file = places.file(&Part::Image(path.to_owned())).ok()?;
                let id = Some(&self.files.get(&file)?[side]).filter(|id| !id.is_empty())?;
                Some(repository.blob(&repository.path_of(&file)?, id).image())
            }));
        }
        let is_merged =
            |path: &String| places.file(&Part::Image(path.clone())).is_ok_and(|it| !self.files.contains_key(&it));
        let merged = sides.iter().flat_map(Version::image_paths).filter(is_merged).map(|it| plain_path(&it)).collect();
        compare::add_images_by_stamp(&mut sides, &merged, |_, path| on_disk.images.get(path).cloned());
        sides.try_into().ok().context("a merge has three sides")
    }

    /// One side's version of a file. `None` if the file is not unmerged. A file that both sides added has an empty base.
    fn stage(&self, repository: &Repository, file: &Path, side: usize, form: Form) -> Result<Option<Vec<u8>>> {
        let Some((ids, path)) = self.files.get(file).zip(repository.path_of(file)) else { return Ok(None) };
        if ids[side].is_empty() {
            ensure!(side == 0, "one side of the merge has deleted {path}");
            return Ok(Some(Vec::new()));
        }
        let blob = repository.blob(&path, &ids[side]);
        // A stand-in for a file in Git LFS starts like a pointer, and is none.
        let stored = blob.stored_bytes()?;
        if stand_in::merged_blobs(&stored).is_some() { Ok(Some(stored)) } else { blob.read(form).map(Some) }
    }
}

/// An image that has no bearing on the merge is the same in every commit, and is taken as it is on disk.
fn with_images_from_disk(side: &Version, level: &Level, on_disk: &Version) -> Version {
    side.clone().completed(|path| {
        let image = || on_disk.images.get(path).cloned().or_else(|| level.assets.lim_tex(path).ok());
        side.unreadable_image(path).is_none().then(image)?
    })
}

fn files_of(places: &Places, version: &Version) -> impl Iterator<Item = PathBuf> {
    let parts = [Part::Map, Part::Project].into_iter().chain(version.image_paths().into_iter().map(Part::Image));
    parts.filter_map(|part| places.file(&part).ok())
}

/// Tells Git that the map's conflicts are settled, by adding each of its files to the repository that it is in. Gives
/// what is left for the designer to do, in words.
pub fn mark_settled(places: &Places, version: &Version) -> Result<Vec<String>> {
    let map = places.file(&Part::Map)?;
    let (home, mut advice) = (Repository::around(&map)?, BTreeSet::new());
    let mut by_folder = BTreeMap::<PathBuf, BTreeSet<String>>::new();
    for file in files_of(places, version).filter(|file| file.is_file()) {
        let name = file.file_name().and_then(|name| name.to_str());
        let (folder, name) = file.parent().zip(name).with_context(|| format!("{} is not Unicode", file.display()))?;
        by_folder.entry(folder.to_owned()).or_default().insert(name.to_owned());
    }
    // The map comes last, so that it stays unmerged if another file cannot be added.
    let mut folders: Vec<_> = by_folder.into_iter().collect();
    folders.sort_by_key(|(folder, _)| map.parent() == Some(folder));
    for (folder, names) in folders {
        let Ok(repository) = Repository::around(&folder) else {
            advice.insert(format!("{} is in no repository", folder.display()));
            continue;
        };
        // This leaves out files that are ignored, and those that are as Git has them already.
        let listing = run(&folder, ["ls-files", "-z", "--modified", "--unmerged", "--others", "--exclude-standard"])?;
        let listing = String::from_utf8_lossy(&listing);
        let pending = listing.split_terminator('\0').map(|line| line.split_once('\t').map_or(line, |(_, path)| path));
        let pending: String = pending.filter(|name| names.contains(*name)).map(|name| format!("{name}\0")).collect();
        if pending.is_empty() {
            continue;
        }
        output_of(command(&folder).args(["add", "--pathspec-from-file=-", "--pathspec-file-nul"]), pending.as_bytes())?;
        if repository != home {
            advice.insert(format!("{} is a repository of its own: commit there first", repository.top().display()));
        }
    }
    Ok(advice.into_iter().collect())
}
