//! The commits of a merge, from which a map's other files can be read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use encoding_rs::Encoding;
use engine_assets::Raster;
use engine_base::path_spelling::{plain_path, same_path};
use engine_level::prelude::*;
use engine_level::store::{Part, Places};
use engine_map::Map;
use rayon::prelude::*;

use super::ancestor::{Ancestor, Merge, ThreeWay};
use super::repository::{Blob, Form, Repository, Tree};
use super::{DRIVER, commits, output_of};
use crate::compare::{self, Unreadable, Version};

/// What three versions of a file turn out to be.
pub enum Found {
    /// The sides of a merge of commits.
    Merge(Box<History>),
    /// Merge bases, which Git is joining for the sake of such a merge.
    MergeOfBases,
    Unknown,
}

/// What Git will leave in a file.
pub enum Outcome {
    /// No commit has it.
    Untracked,
    Deleted,
    /// One side's version, since the other did not change it.
    Taken(Result<Arc<Raster>, Unreadable>),
    /// Both changed it, so it is left to its driver.
    Merged,
}

pub struct History {
    repository: Repository,
    guess: commits::Guess,
    ancestor: Ancestor,
    /// Those of the ancestor's commits, and then ours and theirs.
    trees: Vec<Tree>,
    form: Form,
}

impl History {
    /// Finds the commits that hold three versions of a file. `stand_ins` has, for each that is a
    /// [stand-in](super::stand_in), the blobs that it stands for.
    pub fn find(
        repository: &Repository,
        path: &str,
        ids: &[String; 3],
        stand_ins: &[Option<[String; 2]>; 3],
        form: Form,
    ) -> Found {
        for guess in commits::guesses(repository, ids) {
            let mut commits = Vec::new();
            let ancestor = commits::ancestor(repository, &guess.bases, &mut commits);
            commits.extend(["HEAD".to_owned(), guess.theirs.clone()]);
            // A guess may name what does not exist, such as the parent of a first commit.
            let Ok(mut trees) = commits.iter().map(|commit| repository.tree(commit)).collect::<Result<Vec<_>>>() else {
                continue;
            };
            let [bases @ .., ours, theirs] = &trees[..] else { continue };
            let holds = |commit: Option<usize>, side: usize| match commit {
                Some(index) => trees[index].has(path, &ids[side]),
                None => stand_ins[side].is_some(),
            };
            // Sides that have not changed since the merge bases come a second time, with the stand-in as their base.
            let is_second_call = stand_ins[0].as_ref().is_some_and(|pair| ids[1..].iter().all(|id| pair.contains(id)));
            if ancestor.joins(&holds) && !is_second_call {
                return Found::MergeOfBases;
            }
            let has_base = match bases {
                [base] => base.has(path, &ids[0]) || !base.files().contains_key(path),
                _ => true,
            };
            if has_base && ours.has(path, &ids[1]) && theirs.has(path, &ids[2]) {
                for (tree, id) in trees.iter_mut().rev().zip(ids.iter().rev()) {
                    tree.follow_move(path, id);
                }
                return Found::Merge(Box::new(Self { repository: repository.clone(), guess, ancestor, trees, form }));
            }
        }
        Found::Unknown
    }

    /// Notes the commits for whoever finishes the merge, should it stop.
    pub fn remember(&self) -> Result<()> {
        self.guess.remember(&self.repository)
    }

    fn blobs(&self, file: &Path) -> Vec<Option<Blob>> {
        self.trees.iter().map(|tree| tree.blob(file)).collect()
    }

    /// Whether ours and theirs both have a file, and the base has it under that name or not at all.
    pub fn keeps_name(&self, file: &Path, had_base: bool) -> bool {
        let path = self.repository.path_of(file).unwrap_or_default();
        let has_it = |tree: &Tree| tree.files().contains_key(&path);
        let (bases, sides) = self.trees.split_at(self.trees.len() - 2);
        sides.iter().all(has_it) && (!had_base || bases.iter().any(has_it))
    }

    /// A file in each commit. `given` are its three versions as Git found them, which it does through renames too.
    fn each<T>(
        &self,
        file: &Path,
        given: Option<[T; 3]>,
        parse: impl Fn(Option<Vec<u8>>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let read = |blob: &Option<Blob>| {
            let bytes = blob.as_ref().map(|blob| blob.read(self.form)).transpose()?;
            parse(bytes).with_context(|| format!("cannot read a committed version of {}", file.display()))
        };
        let blobs = self.blobs(file);
        match (given, &self.ancestor) {
            (Some(given), Ancestor::Commit(_)) => Ok(given.into()),
            (Some([_, ours, theirs]), _) => {
                blobs[..blobs.len() - 2].iter().map(read).chain([Ok(ours), Ok(theirs)]).collect()
            }
            (None, _) => blobs.iter().map(read).collect(),
        }
    }

    /// The sides of a file that is merged by itself. `parse` is given `None` where a commit lacks it.
    pub fn sides_of_file<T: Clone>(
        &self,
        file: &Path,
        given: [T; 3],
        parse: impl Fn(Option<Vec<u8>>) -> Result<T>,
        merge: Merge<'_, T>,
    ) -> Result<ThreeWay<T>> {
        Ok(ThreeWay::from_commits(&self.ancestor, &self.each(file, Some(given), &parse)?, &parse(None)?, merge))
    }

    /// The sides of a map, each with its project and with the images that bear on the merge. With `only_for`, those
    /// are just the ones that bear on this image file.
    pub fn sides_of_map(
        &self,
        places: &Places,
        code_page: Option<&'static Encoding>,
        given: Option<[Map; 3]>,
        only_for: Option<&Path>,
    ) -> Result<ThreeWay<Version>> {
        let maps = self.each(&places.file(&Part::Map)?, given, |bytes| {
            Ok(Map::read_in(bytes.unwrap_or_default(), code_page, None)?)
        })?;
        let projects = self.projects(&places.file(&Part::Project)?)?;
        let mut versions: Vec<_> =
            maps.into_iter().zip(projects).map(|(map, project)| Version { project, ..Version::of_map(map) }).collect();
        let mut files = BTreeMap::new();
        for path in versions.iter().flat_map(Version::image_paths) {
            files.entry(plain_path(&path)).or_insert_with(|| places.file(&Part::Image(path)).ok());
        }
        let file_of = |path: &str| files.get(&plain_path(path))?.as_deref();
        let wanted = match only_for {
            Some(image) => {
                compare::images_beside(&versions, |path| file_of(path).is_some_and(|it| is_same_file(it, image)))
            }
            None => compare::images_in_question(&versions, |path| file_of(path).is_some_and(|it| self.has_changed(it))),
        };
        let mut untracked = BTreeSet::new();
        let mut blobs = BTreeMap::new();
        for path in wanted {
            match file_of(&path).map(|file| self.blobs(file)).filter(|all| all.iter().any(Option::is_some)) {
                Some(all) => drop(blobs.insert(path, all)),
                None => drop(untracked.insert(path)),
            }
        }
        add_images(&mut versions, &blobs);
        compare::add_images_by_stamp(&mut versions, &untracked, |_, path| {
            Unreadable::decode(&std::fs::read(file_of(path)?).ok()?).ok()
        });
        Ok(ThreeWay::from_commits(&self.ancestor, &versions, &Version::of_map(Map::read("")?), &compare::merge))
    }

    /// A project that is not in Git is the same for every commit.
    fn projects(&self, file: &Path) -> Result<Vec<Vec<u8>>> {
        if self.blobs(file).iter().any(Option::is_some) || !file.is_file() {
            return self.each(file, None, |bytes| Ok(bytes.unwrap_or_default()));
        }
        Ok(vec![std::fs::read(file).with_context(|| format!("cannot open {}", file.display()))?; self.trees.len()])
    }

    fn has_changed(&self, file: &Path) -> bool {
        self.blobs(file).windows(2).any(|pair| pair[0] != pair[1])
    }

    /// What Git will leave in an image file.
    pub fn outcome(&self, file: &Path) -> Outcome {
        let blobs = self.blobs(file);
        let ids: Vec<_> = blobs.iter().map(|blob| Some(blob.as_ref()?.id.as_str())).collect();
        let (base, ours, theirs) = (self.ancestor.blob(&ids), ids.len() - 2, ids.len() - 1);
        let taken = if ids.iter().all(Option::is_none) {
            return Outcome::Untracked;
        } else if ids[theirs] == ids[ours] || Some(ids[theirs]) == base {
            ours
        } else if Some(ids[ours]) == base {
            theirs
        } else {
            return Outcome::Merged;
        };
        blobs[taken].as_ref().map_or(Outcome::Deleted, |blob| Outcome::Taken(blob.image()))
    }

    /// The files that are not the same in all the commits, and that Git merges with our driver.
    pub fn changed_files_of_driver(&self) -> Result<Vec<PathBuf>> {
        let paths: BTreeSet<_> = self.trees.iter().flat_map(|tree| tree.files().keys()).collect();
        let has_changed =
            |path: &&String| self.trees.windows(2).any(|it| it[0].files().get(*path) != it[1].files().get(*path));
        let question: String = paths.into_iter().filter(has_changed).map(|path| format!("{path}\0")).collect();
        let answer =
            output_of(self.repository.git().args(["check-attr", "--stdin", "-z", "merge"]), question.as_bytes())?;
        let answer = String::from_utf8_lossy(&answer);
        let words: Vec<_> = answer.split('\0').collect();
        let ours = words.as_chunks().0.iter().filter(|[_, _, driver]| *driver == DRIVER);
        Ok(ours.map(|[path, ..]| self.repository.top().join(path)).collect())
    }
}

/// A map may spell the name of a file that is not there yet in another letter case than Git does.
pub fn is_same_file(left: &Path, right: &Path) -> bool {
    same_path(&left.to_string_lossy(), &right.to_string_lossy())
}

/// Gives each version the images that it uses. `blobs` has, by plain path, what each version's commit holds.
fn add_images(versions: &mut [Version], blobs: &BTreeMap<String, Vec<Option<Blob>>>) {
    let distinct: BTreeMap<_, _> = blobs.values().flatten().flatten().map(|blob| (&blob.id, blob)).collect();
    let images: BTreeMap<_, _> = distinct.into_par_iter().map(|(id, blob)| (id, blob.image())).collect();
    for (index, version) in versions.iter_mut().enumerate() {
        *version = version.clone().with_images_read(|path| {
            Some(match &blobs.get(&plain_path(path))?[index] {
                Some(blob) => images[&blob.id].clone(),
                None => Err(Unreadable::because("one of the commits does not have it")),
            })
        });
    }
}
