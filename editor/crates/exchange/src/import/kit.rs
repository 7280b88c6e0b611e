//! A download that has been looked through, and of which nothing has been copied yet.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_assets::rig::{ClipLibrary, Node, Pace};
use engine_assets::{AssetError, Assets, Reference};
use engine_base::progress::{Stage, check_cancelled};
use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_map::MeshKind;
use rayon::prelude::*;

use super::archive::Staging;
use super::error::ImportError;
use super::paths::{map_path, real_path};
use super::search::{Found, Search};
use super::{companions, naming};
use crate::export::ALL_AT_ONCE;

/// How many models are read side by side before their memory is given back.
const BATCH: usize = 32;

/// The models in some files, folders and zips.
pub struct Kit {
    pub models: Vec<KitModel>,
    /// Why each file or folder that was asked for gave no model at all.
    pub failures: Vec<String>,
    /// Why each file in a folder was passed over, where others in it were good.
    pub skipped: Vec<String>,
    /// How many files are a model that another file has too, in another format or at a coarser level.
    pub twins: usize,
    staging: Option<Staging>,
}

/// What is known of one model file, without holding the model.
pub struct KitModel {
    /// Its real path.
    pub file: PathBuf,
    /// Whether it is one of the project's own files already.
    pub is_in_project: bool,
    pub name: String,
    pub category: String,
    /// The index of the path that it was found at or under.
    asked: usize,
    is_animated: bool,
    pub bounds: Bounds,
    pub is_right_handed: bool,
    pub triangles: usize,
    /// The name and the bounds of each model that it could be split into.
    pub pieces: Vec<(String, Bounds)>,
    /// The name of each of its own clips, and whether that one moves.
    clips: Vec<(String, bool)>,
    /// Its nodes, if it has a skin.
    pub(super) skeleton: Arc<[Node]>,
    /// Its clips, if they are meant for another file's character.
    pub(super) library: Option<ClipLibrary>,
    /// The files of the kit whose clips it gets.
    pub(super) clip_files: Vec<Arc<KitModel>>,
    /// The kit's image for each file name that it lacks.
    pub stray_textures: BTreeMap<String, PathBuf>,
    /// Whether its own file was dropped, and not a folder or a zip that holds it.
    pub(super) is_lone: bool,
    pub(super) source: String,
    pub(super) kit_name: Option<String>,
    pub(super) wants_own_folder: bool,
    pub(super) references: Vec<Reference>,
    /// What is wrong with the files that it names.
    pub warnings: Vec<AssetError>,
}

/// A file that is ready to be read.
struct Located {
    reader: Arc<Assets>,
    /// Its real path.
    file: PathBuf,
    is_in_project: bool,
}

impl Kit {
    /// Finds and reads the models at some paths. Only a zip writes anything, into a folder that goes with the kit.
    pub fn survey(root: &Path, paths: &[PathBuf]) -> Result<Self, ImportError> {
        let root = real_path(root)?;
        let mut search = Search::new(&root);
        for path in paths {
            search.add(path);
        }
        check_cancelled()?;
        let Search { staging, found, images, mut errors, .. } = search;
        let files = found.len();
        let groups = naming::twins(found);
        let mut kit = Self {
            models: Vec::new(),
            failures: Vec::new(),
            skipped: Vec::new(),
            twins: files - groups.len(),
            staging,
        };

        let mut good_models = vec![0; paths.len()];
        let mut readers = HashMap::new();
        let stage = Stage::begin("Reading models", groups.len());
        for batch in groups.chunks(BATCH) {
            let outcomes = kit.read_batch(&root, batch, &mut readers, &stage);
            check_cancelled()?;
            for (twins, (model, faults)) in batch.iter().zip(outcomes) {
                for twin in twins {
                    good_models[twin.asked] += usize::from(model.is_some());
                }
                for (twin, fault) in twins.iter().zip(faults) {
                    errors[twin.asked].push(fault);
                }
                kit.models.extend(model);
            }
        }
        companions::add_stray_textures(&mut kit.models, &images);
        for clips in companions::hand_out_clips(&mut kit.models) {
            good_models[clips.asked] -= 1;
            errors[clips.asked].push(ImportError::OnlyClips { file: clips.file });
        }
        for (errors, good_models) in errors.into_iter().zip(good_models) {
            let messages: Vec<_> = errors.iter().map(|error| kit.in_users_terms(error.to_string())).collect();
            if good_models > 0 { &mut kit.skipped } else { &mut kit.failures }.extend(messages);
        }
        Ok(kit)
    }

    /// A message that names a file of a zip by that zip.
    pub fn in_users_terms(&self, message: String) -> String {
        match &self.staging {
            Some(staging) => staging.in_users_terms(message),
            None => message,
        }
    }

    /// Reads the best file of each model that can be read, and gives the errors of the better ones.
    fn read_batch(
        &self,
        root: &Path,
        batch: &[Vec<Found>],
        readers: &mut HashMap<PathBuf, Arc<Assets>>,
        stage: &Stage,
    ) -> Vec<(Option<KitModel>, Vec<ImportError>)> {
        // The models of one folder share a reader, which lists that folder once.
        let mut prepare = |found: &Found| -> Result<_, ImportError> {
            let file = real_path(&found.file)?;
            let is_in_project =
                file.starts_with(root) && !self.staging.as_ref().is_some_and(|staging| staging.holds(&file));
            let folder = if is_in_project { root } else { file.parent().unwrap_or(&file) };
            let reader =
                readers.entry(folder.to_owned()).or_insert_with(|| Arc::new(Assets::for_inspecting(folder.to_owned())));
            Ok(Located { reader: reader.clone(), file, is_in_project })
        };
        let prepared: Vec<Vec<_>> = batch.iter().map(|twins| twins.iter().map(&mut prepare).collect()).collect();
        let used: Vec<_> = prepared.iter().flatten().flatten().map(|located| located.reader.clone()).collect();
        let read_best = |(twins, prepared): (&Vec<Found>, Vec<Result<Located, ImportError>>)| {
            let mut faults = Vec::new();
            for (found, prepared) in twins.iter().zip(prepared).take_while(|_| stage.advance(0).is_ok()) {
                match prepared.and_then(|located| KitModel::read(found, located)) {
                    Ok(model) => return (Some(model), faults),
                    Err(fault) => faults.push(fault),
                }
            }
            (None, faults)
        };
        // A cancellation is noticed by the caller.
        let outcomes = batch.par_iter().zip(prepared).map(read_best).inspect(|_| _ = stage.advance(1)).collect();
        for reader in used {
            reader.release_unused();
        }
        outcomes
    }
}

impl KitModel {
    fn read(found: &Found, Located { reader, file, is_in_project }: Located) -> Result<Self, ImportError> {
        let written = map_path(file.strip_prefix(reader.root()).unwrap_or(&file))?;
        let model = reader.model(&written)?;
        let is_lone = found.folders.is_empty();
        let is_empty = model.triangle_count() == 0;
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let library = (is_empty || stem.contains('@')).then(|| ClipLibrary::new(&model.rig, &stem));
        let library = library.filter(|library| !library.clips.is_empty());
        // An empty model that is asked for by name can still serve as a marker.
        if is_empty && library.is_none() && !is_lone {
            return Err(ImportError::NothingToPlace { file });
        }
        Ok(Self {
            references: reader.references_of_model(&written)?,
            file,
            is_in_project,
            name: found.name(),
            category: found.category(),
            asked: found.asked,
            is_animated: model.is_animated(),
            bounds: model.bounds(),
            is_right_handed: model.contents.is_right_handed,
            triangles: model.triangle_count(),
            pieces: model.pieces().iter().map(|piece| (piece.name.clone(), piece.bounds)).collect(),
            clips: model.rig.clips.iter().map(|clip| (clip.name.clone(), clip.seconds() > 0.0)).collect(),
            skeleton: if model.rig.skinned { model.rig.nodes.clone() } else { Arc::default() },
            library,
            clip_files: Vec::new(),
            stray_textures: BTreeMap::new(),
            is_lone,
            source: found.source(),
            kit_name: found.kit_name(),
            wants_own_folder: found.takes_folders_name(),
            warnings: model.warnings.clone(),
        })
    }

    pub fn kind(&self) -> MeshKind {
        if self.is_animated || !self.clip_files.is_empty() { MeshKind::Animated } else { MeshKind::Static }
    }

    /// The clip to stand with, unless that one would play anyway. A character's clips are mostly in the order of their
    /// names, so the first is as likely as not an attack.
    pub(super) fn idle_clip(&self) -> Option<String> {
        let own = self.clips.iter().map(|(name, moves)| (name.as_str(), *moves));
        let added = self.clip_files.iter().flat_map(|file| &file.library).flat_map(|library| &library.clips);
        let clips: Vec<_> = own.chain(added.map(|clip| (clip.name.as_str(), true))).collect();
        let idle = Pace::Idle.likeliest(clips.iter().map(|(name, _)| *name))?;
        let usual = clips.iter().position(|(_, moves)| *moves)?;
        // A level that we exported moves all its characters with its first clip.
        (idle != usual && clips[usual].0 != ALL_AT_ONCE).then(|| clips[idle].0.to_owned())
    }
}
