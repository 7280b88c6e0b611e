//! Finds the images among some files and folders, and groups those of one material.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::file_name::{self, Role};
use super::{GroundTextureError, TextureMap};
use crate::import::error::ImportError;
use crate::import::paths::{has_extension, is_image, is_model, real_path};

/// How many folders down images are looked for, which is enough for a folder of downloads.
const DEEPEST: usize = 3;

/// The images in one folder that have one name but for their roles.
pub struct ImageSet {
    pub name: String,
    /// The best image for a role comes first.
    images: Vec<(Role, PathBuf)>,
}

impl ImageSet {
    /// The image that serves best as a map, with the role that its name gives it.
    pub fn image_for(&self, map: TextureMap) -> Option<&(Role, PathBuf)> {
        let stand_in = match map {
            TextureMap::Colour => Some(Role::Plain),
            TextureMap::Normal => Some(Role::FlippedNormal),
            TextureMap::Roughness => Some(Role::PackedRoughness),
            TextureMap::Height => None,
        };
        let with_role = |role: Role| self.images.iter().find(|(own, _)| *own == role);
        with_role(Role::Map(map)).or_else(|| with_role(stand_in?))
    }
}

pub fn is_exr(file: &Path) -> bool {
    has_extension(file, &["exr"])
}

fn is_texture(file: &Path) -> bool {
    is_image(file) || is_exr(file)
}

/// Whether some dropped paths are all images, or folders that hold images and no models.
pub fn are_ground_textures(paths: &[PathBuf]) -> bool {
    let holds_only_textures = |folder: &Path| {
        files_under(folder, DEEPEST)
            .is_ok_and(|files| files.iter().any(|file| is_texture(file)) && !files.iter().any(|file| is_model(file)))
    };
    !paths.is_empty()
        && paths.iter().all(|path| if path.is_dir() { holds_only_textures(path) } else { is_texture(path) })
}

/// An image with the other maps of its material that lie beside it.
pub fn with_other_maps(image: &Path) -> Result<Vec<PathBuf>, GroundTextureError> {
    let image = real_path(image)?;
    let (name, role) = file_name::parse(&image);
    let mut files = files_under(image.parent().unwrap_or(&image), 0)?;
    files.retain(|file| {
        let (own_name, own_role) = file_name::parse(file);
        is_texture(file) && own_name == name && own_role != role
    });
    files.push(image);
    Ok(files)
}

/// Groups images. Materials of one name from two folders stay two, and the second gets a number.
pub fn group(paths: &[PathBuf]) -> Result<Vec<ImageSet>, GroundTextureError> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for path in paths {
        for file in images_at(&real_path(path)?)? {
            let (name, role) = file_name::parse(&file);
            if role != Role::Ignored {
                groups.entry((name, file.with_file_name(""))).or_default().push((role, file));
            }
        }
    }
    let mut sets = Vec::<ImageSet>::new();
    for ((name, _), mut images) in groups {
        let numbered = (2..usize::MAX).map(|number| format!("{name}_{number}"));
        let free = [name.clone()].into_iter().chain(numbered).find(|name| sets.iter().all(|set| set.name != *name));
        images.sort_by_key(|(_, file)| (is_exr(file), file.clone()));
        sets.push(ImageSet { name: free.expect("the numbers never run out"), images });
    }
    if sets.is_empty() { Err(GroundTextureError::NothingUsable) } else { Ok(sets) }
}

fn images_at(path: &Path) -> Result<Vec<PathBuf>, GroundTextureError> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = files_under(path, DEEPEST)?;
    files.retain(|file| is_texture(file));
    if files.is_empty() { Err(GroundTextureError::NoImages { folder: path.to_owned() }) } else { Ok(files) }
}

/// The files in a folder, and in those up to `depth` below it. Hidden ones are left out.
fn files_under(folder: &Path, depth: usize) -> Result<Vec<PathBuf>, ImportError> {
    let unreadable = |cause| ImportError::Read { file: folder.to_owned(), cause };
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if path.is_file() {
            files.push(path);
        } else if depth > 0 && path.is_dir() {
            files.extend(files_under(&path, depth - 1)?);
        }
    }
    Ok(files)
}
