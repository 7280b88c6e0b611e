//! One model file of a kit.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use engine_assets::rig::{ClipLibrary, Node, Pace};
use engine_assets::{AssetError, Assets, Reference};
use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_map::MeshKind;

use super::error::ImportError;
use super::paths::map_path;
use super::search::Found;
use crate::export::ALL_AT_ONCE;

/// What is known of one model file, without holding the model.
pub struct KitModel {
    /// Its real path.
    pub file: PathBuf,
    /// Whether it is one of the project's own files already.
    pub is_in_project: bool,
    pub name: String,
    pub category: String,
    /// The index of the path that it was found at or under.
    pub(super) asked: usize,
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
pub(super) struct Located {
    pub reader: Arc<Assets>,
    /// Its real path.
    pub file: PathBuf,
    pub is_in_project: bool,
}

impl KitModel {
    pub(super) fn read(found: &Found, Located { reader, file, is_in_project }: Located) -> Result<Self, ImportError> {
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
