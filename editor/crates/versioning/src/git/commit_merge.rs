//! The commits of a merge, from which a map's other files can be read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use editor_edit::commands::shapes::FileFate;
use encoding_rs::Encoding;
use engine_assets::{Assets, Raster};
use engine_base::path_spelling::{folded_path, same_path};
use engine_level::prelude::*;
use engine_level::store::{Part, Places};
use engine_map::Map;
use rayon::prelude::*;

use super::candidates::{self, Candidate};
use super::command::{DRIVER, output_of};
use super::merge_base::{BaseBlob, DriverCall, MergeBase, MergeFn, ThreeWay};
use super::placeholder::MergedBlobs;
use super::tree::{Blob, BlobForm, Tree, read_prefabs};
use super::{GitError, ParseError, Repository};
use crate::compare::{self, BASE, Merged, OURS, Strategy, THEIRS, Unreadable, Version};

/// What three versions of a file turn out to be.
pub enum MergeLookup {
    /// The sides of a merge of commits.
    Found(Box<CommitMerge>),
    /// Merge bases, which Git is joining into a virtual base for the sake of such a merge.
    VirtualBase,
    NotFound,
}

/// What Git will leave in an image file.
pub enum FileOutcome {
    /// No commit has it.
    Untracked,
    Deleted,
    /// One side's version, since the other did not change it.
    Taken(Result<Arc<Raster>, Unreadable>),
    /// Both changed it, so it is left to its driver.
    Merged,
}

/// A merge of commits that Git is making, or has stopped in.
pub struct CommitMerge {
    repository: Repository,
    commits: Candidate,
    merge_base: MergeBase,
    /// The trees of the commits that the base is built from, and then ours and theirs.
    trees: Vec<Tree>,
    form: BlobForm,
}

impl CommitMerge {
    /// Finds the commits that hold three versions of a file. `ids` are those of the three blobs. `placeholders` has,
    /// for each that is a [placeholder](super::placeholder), the blobs that it stands for.
    pub fn find(
        repository: &Repository,
        path: &str,
        ids: &[String; 3],
        placeholders: &[Option<MergedBlobs>; 3],
        form: BlobForm,
    ) -> MergeLookup {
        // Sides that have not changed since the merge bases come a second time, with the placeholder as their base.
        let is_second_call = placeholders[BASE]
            .as_ref()
            .is_some_and(|merged| merged.contains(&ids[OURS]) && merged.contains(&ids[THEIRS]));
        for commits in candidates::find(repository, ids) {
            // A candidate may name what does not exist, such as the parent of a first commit.
            let Ok(mut merge) = Self::read(repository, commits, form) else { continue };
            let call = DriverCall {
                commit_has: &|commit, side| merge.trees[commit].has_blob(path, &ids[side]),
                is_placeholder: placeholders.each_ref().map(Option::is_some),
            };
            if !is_second_call && merge.merge_base.is_built_by(&call) {
                return MergeLookup::VirtualBase;
            }
            if merge.has_sides(path, ids) {
                for (tree, id) in merge.trees.iter_mut().rev().zip(ids.iter().rev()) {
                    tree.follow_move(path, id);
                }
                return MergeLookup::Found(Box::new(merge));
            }
        }
        MergeLookup::NotFound
    }

    fn read(repository: &Repository, commits: Candidate, form: BlobForm) -> Result<Self, GitError> {
        let mut names = Vec::new();
        let merge_base = MergeBase::plan(repository, &commits.bases, &mut names);
        names.extend(["HEAD".to_owned(), commits.theirs.clone()]);
        let trees = names.iter().map(|name| Tree::read(repository.clone(), name)).collect::<Result<_, _>>()?;
        Ok(Self { repository: repository.clone(), commits, merge_base, trees, form })
    }

    /// Whether these blobs are the base, ours and theirs of a file in this merge. A virtual base is not checked.
    fn has_sides(&self, path: &str, ids: &[String; 3]) -> bool {
        let [bases @ .., ours, theirs] = &self.trees[..] else { return false };
        let has_base = match bases {
            [base] => base.has_blob(path, &ids[BASE]) || !base.files().contains_key(path),
            _ => true,
        };
        has_base && ours.has_blob(path, &ids[OURS]) && theirs.has_blob(path, &ids[THEIRS])
    }

    /// How many of the trees the base is built from.
    fn base_count(&self) -> usize {
        self.trees.len() - 2
    }

    /// Writes the commits down for whoever finishes the merge, should it stop.
    pub fn record(&self) -> Result<(), GitError> {
        self.commits.record(&self.repository)
    }

    /// What each commit has for a file.
    fn blobs(&self, file: &Path) -> Vec<Option<Blob>> {
        self.trees.iter().map(|tree| tree.blob(file)).collect()
    }

    /// Whether ours and theirs both have a file under its name, and with `needs_base` a base does too.
    pub fn keeps_name(&self, file: &Path, needs_base: bool) -> bool {
        let path = self.repository.path_of(file).unwrap_or_default();
        let has_it = |tree: &Tree| tree.files().contains_key(&path);
        let (bases, sides) = self.trees.split_at(self.base_count());
        sides.iter().all(has_it) && (!needs_base || bases.iter().any(has_it))
    }

    /// A file in each commit. `given` are its three versions as Git found them, which it does through renames too.
    fn read_in_each_commit<T>(
        &self,
        file: &Path,
        given: Option<[T; 3]>,
        parse: impl Fn(Option<Vec<u8>>) -> Result<T, ParseError>,
    ) -> Result<Vec<T>, GitError> {
        let read = |blob: &Option<Blob>| {
            let bytes = blob.as_ref().map(|blob| blob.read(self.form)).transpose()?;
            parse(bytes).map_err(|cause| GitError::ParseCommitted { file: file.to_owned(), cause })
        };
        let blobs = self.blobs(file);
        match (given, &self.merge_base) {
            (Some(given), MergeBase::Commit(_)) => Ok(given.into()),
            (Some([_, ours, theirs]), MergeBase::Empty | MergeBase::Virtual(_)) => {
                blobs[..self.base_count()].iter().map(read).chain([Ok(ours), Ok(theirs)]).collect()
            }
            (None, _) => blobs.iter().map(read).collect(),
        }
    }

    /// The sides of a file that is merged by itself. The default stands for it where a commit lacks it.
    pub fn sides_of_file<T: Clone + Default>(
        &self,
        file: &Path,
        given: [T; 3],
        parse: impl Fn(Vec<u8>) -> Result<T, ParseError>,
        merge: MergeFn<'_, T>,
    ) -> Result<ThreeWay<T>, GitError> {
        let versions = self.read_in_each_commit(file, Some(given), |bytes| match bytes {
            Some(bytes) => parse(bytes),
            None => Ok(T::default()),
        })?;
        Ok(ThreeWay::from_commits(&self.merge_base, &versions, &T::default(), merge))
    }

    /// The sides of a map, each with its project and with the images that bear on the merge. With `only_for_image`,
    /// those are just the ones that bear on that file.
    pub fn sides_of_map(
        &self,
        places: &Places,
        code_page: Option<&'static Encoding>,
        given: Option<[Map; 3]>,
        only_for_image: Option<&Path>,
    ) -> Result<ThreeWay<Version>, GitError> {
        let maps = self.read_in_each_commit(&places.file(&Part::Map)?, given, |bytes| {
            Ok(Map::read_in(bytes.unwrap_or_default(), code_page, None)?)
        })?;
        let projects = self.projects(&places.file(&Part::Project)?)?;
        let assets = Some(Arc::new(Assets::new(places.root.clone())));
        let version = |(map, project)| Version { project, assets: assets.clone(), ..Version::of_map(map) };
        let mut versions: Vec<_> = maps.into_iter().zip(projects).map(version).collect();
        self.load_images(&mut versions, places, only_for_image);
        let prefabs: Vec<_> = self.trees.iter().map(|tree| tree.prefabs(&places.root)).collect();
        // Reading each prefab takes a call of Git, so they are left unknown where they have no bearing on the merge.
        let has_instances = || versions.iter().any(|version| !version.map.relations().instances.is_empty());
        if only_for_image.is_none()
            && prefabs.iter().any(|prefabs| !prefabs.is_empty())
            && (prefabs.windows(2).any(|pair| pair[0] != pair[1]) || has_instances())
        {
            for (version, prefabs) in versions.iter_mut().zip(read_prefabs(&prefabs, self.form)?) {
                version.prefabs = Some(prefabs);
            }
        }
        Ok(ThreeWay::from_commits(&self.merge_base, &versions, &Version::of_map(Map::read("")?), &compare::merge))
    }

    /// The project in each commit. One that is not in Git is the same for them all.
    fn projects(&self, file: &Path) -> Result<Vec<Vec<u8>>, GitError> {
        if self.blobs(file).iter().any(Option::is_some) || !file.is_file() {
            return self.read_in_each_commit(file, None, |bytes| Ok(bytes.unwrap_or_default()));
        }
        let project = std::fs::read(file).map_err(|cause| GitError::Open { file: file.to_owned(), cause })?;
        Ok(vec![project; self.trees.len()])
    }

    /// Gives each commit's version the images that the merge needs: from that commit, or from disk if Git has none.
    fn load_images(&self, versions: &mut [Version], places: &Places, only_for_image: Option<&Path>) {
        let mut files = BTreeMap::new();
        for path in versions.iter().flat_map(Version::image_paths) {
            files.entry(folded_path(&path)).or_insert_with(|| places.file(&Part::Image(path)).ok());
        }
        let file_of = |path: &str| files.get(&folded_path(path))?.as_deref();
        let under_shapes = compare::images_under_any_shape(versions);
        let wanted = match only_for_image {
            // Merged shapes may lie where neither side had any, and each image's driver must come to the same ground.
            _ if !under_shapes.is_empty() => {
                let has_changed = |path: &str| {
                    file_of(path).is_some_and(|file| self.blobs(file).windows(2).any(|pair| pair[0] != pair[1]))
                };
                &compare::images_in_question(versions, has_changed) | &under_shapes
            }
            Some(image) => compare::images_of_same_zones(versions, |path| {
                file_of(path).is_some_and(|file| is_same_file(file, image))
            }),
            None => {
                let blobs: BTreeMap<_, _> =
                    files.iter().filter_map(|(path, file)| Some((path, self.blobs(file.as_ref()?)))).collect();
                let differs = |commit: usize, path: &str| {
                    blobs.get(&folded_path(path)).is_some_and(|blobs| blobs[commit] != blobs[0])
                };
                match (<&[Version; 3]>::try_from(&*versions), &self.merge_base) {
                    (Ok(sides), MergeBase::Commit(_)) => compare::images_of_two_sided_merge(sides, differs),
                    _ => {
                        compare::images_in_question(versions, |path| (1..versions.len()).any(|own| differs(own, path)))
                    }
                }
            }
        };
        let mut tracked = BTreeMap::new();
        let mut untracked = BTreeSet::new();
        for path in wanted {
            let blobs = file_of(&path).map(|file| self.blobs(file)).unwrap_or_default();
            if blobs.iter().any(Option::is_some) {
                tracked.insert(path, blobs);
            } else {
                untracked.insert(path);
            }
        }
        add_committed_images(versions, &tracked);
        compare::add_images_by_stamp(versions, &untracked, |_, path| {
            Unreadable::decode(&std::fs::read(file_of(path)?).ok()?).ok()
        });
    }

    /// Merges a map's versions so that the result agrees with the image files that Git takes without asking.
    pub fn merge_map(&self, places: &Places, versions: [&Version; 3], strategy: &Strategy) -> Merged<Version> {
        let fate = |path: &str| {
            let Ok(file) = places.file(&Part::Image(path.to_owned())) else { return FileFate::Written };
            match self.outcome(&file) {
                FileOutcome::Merged | FileOutcome::Taken(Err(_)) => FileFate::Written,
                FileOutcome::Taken(Ok(image)) => FileFate::Fixed(Some(image)),
                FileOutcome::Deleted => FileFate::Fixed(None),
                FileOutcome::Untracked => {
                    FileFate::Fixed(std::fs::read(file).ok().and_then(|bytes| Unreadable::decode(&bytes).ok()))
                }
            }
        };
        compare::merge_into_files(versions, strategy, Some(&fate))
    }

    /// What Git will leave in an image file.
    pub fn outcome(&self, file: &Path) -> FileOutcome {
        let blobs = self.blobs(file);
        if blobs.iter().all(Option::is_none) {
            return FileOutcome::Untracked;
        }
        let ids: Vec<_> = blobs.iter().map(|blob| Some(blob.as_ref()?.id.as_str())).collect();
        let base = self.merge_base.blob(&ids);
        let ours = self.base_count();
        let theirs = ours + 1;
        let taken = if ids[theirs] == ids[ours] || BaseBlob::Taken(ids[theirs]) == base {
            ours
        } else if BaseBlob::Taken(ids[ours]) == base {
            theirs
        } else {
            return FileOutcome::Merged;
        };
        match &blobs[taken] {
            Some(blob) => FileOutcome::Taken(blob.image()),
            None => FileOutcome::Deleted,
        }
    }

    /// The files that are not the same in all the commits, and that Git merges with our driver.
    pub fn changed_files_of_driver(&self) -> Result<Vec<PathBuf>, GitError> {
        let paths: BTreeSet<_> = self.trees.iter().flat_map(|tree| tree.files().keys()).collect();
        let has_changed =
            |path: &&String| self.trees.windows(2).any(|pair| pair[0].files().get(*path) != pair[1].files().get(*path));
        let question: String = paths.into_iter().filter(has_changed).map(|path| format!("{path}\0")).collect();
        let answer =
            output_of(self.repository.git().args(["check-attr", "--stdin", "-z", "merge"]), question.as_bytes())?;
        let answer = String::from_utf8_lossy(&answer);
        let fields: Vec<_> = answer.split('\0').collect();
        let (records, _) = fields.as_chunks();
        let of_driver = records.iter().filter(|[_path, _attribute, value]| *value == DRIVER);
        Ok(of_driver.map(|[path, ..]| self.repository.top().join(path)).collect())
    }
}

/// Whether two paths name one file. A map may spell one that is not there yet in another letter case than Git does.
pub fn is_same_file(left: &Path, right: &Path) -> bool {
    same_path(&left.to_string_lossy(), &right.to_string_lossy())
}

/// Gives each version the images that it uses. `blobs` has, by plain path, what each version's commit holds.
fn add_committed_images(versions: &mut [Version], blobs: &BTreeMap<String, Vec<Option<Blob>>>) {
    let distinct: BTreeMap<_, _> = blobs.values().flatten().flatten().map(|blob| (&blob.id, blob)).collect();
    let images: BTreeMap<_, _> = distinct.into_par_iter().map(|(id, blob)| (id, blob.image())).collect();
    for (index, version) in versions.iter_mut().enumerate() {
        *version = version.clone().with_images_read(|path| {
            Some(match &blobs.get(&folded_path(path))?[index] {
                Some(blob) => images[&blob.id].clone(),
                None => Err(Unreadable::because("one of the commits does not have it")),
            })
        });
    }
}
