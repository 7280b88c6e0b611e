//! Finds a merge that Git has stopped in, and reads its sides.

use engine_assets::Assets;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_base::path_spelling::folded_path;
use engine_base::real_path::RealPath;
use engine_level::Level;
use engine_level::prefabs::{PrefabFile, Prefabs};
use engine_level::prelude::*;
use engine_level::store::{Part, Places};
use engine_map::Map;

use super::commit_merge::{CommitMerge, MergeLookup};
use super::tree::{Blob, BlobForm};
use super::{GitError, Repository, placeholder, run};
use crate::compare::{self, BASE, OURS, THEIRS, Unreadable, Version};

/// The ids of the base, ours and theirs for one file. One that does not exist is empty.
type Stages = [String; 3];

/// The files that Git has left unmerged.
pub struct Unmerged {
    files: BTreeMap<PathBuf, Stages>,
    /// Git's listing of those files, which differs from one merge to the next.
    pub signature: Vec<u8>,
}

impl Unmerged {
    /// `None` unless the map, its images, its prefabs or its `project.toml` are among the unmerged files.
    pub fn find(places: &Places, on_disk: &Version) -> Option<Self> {
        let mut unmerged = Self { files: BTreeMap::new(), signature: Vec::new() };
        unmerged.add_files_under(&places.root);
        let map = places.file(&Part::Map).ok()?;
        if !places.root.real_path().is_ok_and(|root| map.starts_with(root)) {
            unmerged.add_files_under(map.parent()?);
        }
        let concerns_map =
            !unmerged.files.is_empty() && files_of(places, on_disk).any(|file| unmerged.files.contains_key(&file));
        concerns_map.then_some(unmerged)
    }

    fn add_files_under(&mut self, folder: &Path) {
        let Ok(folder) = folder.real_path() else { return };
        // This is asked whenever the files are checked for changes, so Git is not started where it has nothing to say.
        if !folder.ancestors().any(|ancestor| ancestor.join(".git").exists()) {
            return;
        }
        let listing = run(&folder, ["ls-files", "--unmerged", "-z"])
            .inspect_err(|error| log::info!("{error}"))
            .unwrap_or_default();
        for line in String::from_utf8_lossy(&listing).split_terminator('\0') {
            if let Some((fields, path)) = line.split_once('\t')
                && let [_mode, id, stage] = fields.split(' ').collect::<Vec<_>>()[..]
                && let Ok(stage @ 1..=3) = stage.parse::<usize>()
            {
                self.files.entry(folder.join(path)).or_default()[stage - 1] = id.to_owned();
            }
        }
        self.signature.extend(listing);
    }

    /// Whether Git still waits for one of the map's files.
    pub fn includes(&self, places: &Places, part: &Part) -> bool {
        places.file(part).is_ok_and(|file| self.files.contains_key(&file))
    }

    /// The base, ours and theirs. They come from the commits that are being merged, since a file that Git took from one
    /// side has a bearing on the others. Where those are not known, only the unmerged files differ.
    pub fn sides(&self, level: &Level, places: &Places, on_disk: &Version) -> anyhow::Result<[Version; 3]> {
        let (file, ids) = files_of(places, on_disk)
            .find_map(|file| self.files.get_key_value(&file))
            .ok_or(GitError::NothingUnmerged)?;
        let index = Index { files: &self.files, repository: Repository::around(file)?, level, places, on_disk };
        let path = index.repository.path_of(file).ok_or(GitError::UnmergedPathNotUnicode)?;
        let base = index.read(file, BASE, BlobForm::Stored)?.unwrap_or_default();
        let placeholders = [placeholder::merged_blobs(&base), None, None];
        let has_virtual_base = placeholders[BASE].is_some();
        let map_file = places.file(&Part::Map)?;
        if let MergeLookup::Found(merge) =
            CommitMerge::find(&index.repository, &path, ids, &placeholders, BlobForm::CheckedOut)
            && (*file == map_file || merge.keeps_name(&map_file, false))
        {
            // A placeholder is no map, so ours fills its slot. The commits have the bases that it stands for.
            let base = if has_virtual_base { OURS } else { BASE };
            let given =
                if *file == map_file { Some([index.map(base)?, index.map(OURS)?, index.map(THEIRS)?]) } else { None };
            let three_way = merge.sides_of_map(places, level.project.code_page, given, None)?;
            return Ok(three_way.sides().map(|side| with_images_from_disk(side, on_disk)));
        }
        if has_virtual_base {
            return Err(GitError::MergeBasesNotFound.into());
        }
        Ok(index.sides()?)
    }
}

/// Reads the stages of a map's unmerged files. A file that is not unmerged is as it is on disk for every side.
struct Index<'a> {
    files: &'a BTreeMap<PathBuf, Stages>,
    repository: Repository,
    level: &'a Level,
    places: &'a Places,
    on_disk: &'a Version,
}

impl Index<'_> {
    fn sides(&self) -> Result<[Version; 3], GitError> {
        let mut sides = [self.version(BASE)?, self.version(OURS)?, self.version(THEIRS)?];
        let is_unmerged = |path: &str| {
            self.places.file(&Part::Image(path.to_owned())).is_ok_and(|file| self.files.contains_key(&file))
        };
        let in_question = compare::images_in_question(&sides, is_unmerged);
        let is_wanted = |path: &String| {
            (in_question.contains(&folded_path(path)) || self.on_disk.images.get(path).is_some()) && !is_unmerged(path)
        };
        let wanted =
            sides.iter().flat_map(Version::image_paths).filter(is_wanted).map(|path| folded_path(&path)).collect();
        let on_disk =
            with_images_from_files(self.on_disk, self.places, |path| in_question.contains(&folded_path(path)));
        compare::add_images_by_stamp(&mut sides, &wanted, |_, path| on_disk.images.get(path).cloned());
        Ok(sides)
    }

    /// One side, with those of its images that are unmerged.
    fn version(&self, side: usize) -> Result<Version, GitError> {
        let project = self.read(&self.places.file(&Part::Project)?, side, BlobForm::CheckedOut)?;
        let project = project.unwrap_or_else(|| self.on_disk.project.clone());
        let assets = Some(Arc::new(Assets::new(self.places.root.clone())));
        Ok(Version { project, assets, prefabs: self.prefabs(side)?, ..Version::of_map(self.map(side)?) }
            .with_images_read(|path| {
                let file = self.places.file(&Part::Image(path.to_owned())).ok()?;
                let id = &self.files.get(&file)?[side];
                if id.is_empty() {
                    return None;
                }
                Some(Blob::new(&self.repository, &self.repository.path_of(&file)?, id).image())
            }))
    }

    fn prefabs(&self, side: usize) -> Result<Option<Prefabs>, GitError> {
        let Some(on_disk) = &self.on_disk.prefabs else { return Ok(None) };
        let mut prefabs = on_disk.clone();
        for (name, _) in on_disk.all() {
            if let Some(bytes) =
                self.read(&self.places.file(&Part::Prefab(name.to_string()))?, side, BlobForm::CheckedOut)?
            {
                prefabs.replace(name, if bytes.is_empty() { None } else { Some(PrefabFile::Bytes(bytes.into())) });
            }
        }
        Ok(Some(prefabs))
    }

    fn map(&self, side: usize) -> Result<Map, GitError> {
        match self.read(&self.places.file(&Part::Map)?, side, BlobForm::CheckedOut)? {
            Some(bytes) => Ok(Map::read_in(bytes, self.level.project.code_page, Some(&self.level.map))?),
            None => Ok(self.on_disk.map.clone()),
        }
    }

    /// One side's version of a file. `None` unless it is unmerged. A file that both sides added has an empty base.
    fn read(&self, file: &Path, side: usize, form: BlobForm) -> Result<Option<Vec<u8>>, GitError> {
        let (Some(ids), Some(path)) = (self.files.get(file), self.repository.path_of(file)) else { return Ok(None) };
        if ids[side].is_empty() {
            return if side == BASE { Ok(Some(Vec::new())) } else { Err(GitError::DeletedOnOneSide { path }) };
        }
        let blob = Blob::new(&self.repository, &path, &ids[side]);
        // A placeholder for a file in Git LFS starts like a pointer, and is none.
        let stored = blob.stored_bytes()?;
        if placeholder::merged_blobs(&stored).is_some() { Ok(Some(stored)) } else { blob.read(form).map(Some) }
    }
}

/// An image that has no bearing on the merge is as Git has left it, and is taken from disk if it is loaded anyway.
fn with_images_from_disk(side: &Version, on_disk: &Version) -> Version {
    side.clone().completed(|path| {
        if side.unreadable_image(path).is_some() {
            return None;
        }
        on_disk.images.get(path).cloned()
    })
}

/// What is on disk, with the pixels of each image that the sides of a merge have a bearing on.
pub fn with_images_of_merge(on_disk: &Version, sides: &[Version; 3], places: &Places) -> Version {
    with_images_from_files(on_disk, places, |path| {
        sides.iter().any(|side| side.images.get(path).is_some() || side.unreadable_image(path).is_some())
    })
}

/// An image that cannot be read is left out, so that the merge puts its own in that file.
fn with_images_from_files(on_disk: &Version, places: &Places, is_wanted: impl Fn(&str) -> bool) -> Version {
    on_disk.clone().completed(|path| {
        if !is_wanted(path) {
            return None;
        }
        let file = places.file(&Part::Image(path.to_owned())).ok()?;
        Unreadable::decode(&std::fs::read(file).ok()?).ok()
    })
}

/// The files of a version: its map, its project, its images and its prefabs.
pub(super) fn files_of(places: &Places, version: &Version) -> impl Iterator<Item = PathBuf> {
    let parts = [Part::Map, Part::Project].into_iter().chain(version.image_paths().into_iter().map(Part::Image));
    let prefabs = version.prefabs.iter().flat_map(Prefabs::all).map(|(name, _)| Part::Prefab(name.to_string()));
    parts.chain(prefabs.collect::<Vec<_>>()).filter_map(|part| places.file(&part).ok())
}
