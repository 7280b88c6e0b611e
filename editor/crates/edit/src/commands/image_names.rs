//! Names new terrain images.
//!
//! Two branches cannot see each other's files, so a name that is merely free may be taken by both. A name therefore
//! ends in a hash of what the image is for: its map, its location and the piece of the world that it covers. Images of
//! different zones never meet in a merge, and two first edits of one zone do meet, and are merged.

use engine_base::content_hash::ContentHash;
use engine_base::path_spelling::same_path;
use engine_base::real_path::RealPath;
use engine_base::space::Footprint;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::ImageRole;

use super::underlay::underlay_path;

/// The folder for the terrain images of a map that has none yet.
pub const USUAL_FOLDER: &str = "Terrain";

/// The zone that an image is for, which need not exist yet.
pub struct ImageOwner<'a> {
    /// Its number, or what stands for that.
    pub zone: String,
    /// The name of its location, if that has one.
    pub location: Option<&'a str>,
    pub footprint: Footprint,
}

impl ImageOwner<'_> {
    /// A free path for one of its images, such as `Terrain\zone3-ground-5f0c21ab.png`.
    pub fn image_path(&self, level: &Level, role: &ImageRole, extension: &str) -> String {
        let Footprint { min, max } = self.footprint;
        // Adding 0 turns a negative zero into the plain one.
        let purpose = format!("{} {:?} {:.3} {:.3}", level.image_salt, self.location, min + 0.0, max + 0.0);
        let hash = ContentHash::of(purpose.as_bytes()).0 as u32;
        let layer = match role {
            ImageRole::Heights => String::new(),
            ImageRole::Underlay(own) => return underlay_path(&self.image_path(level, own, extension)),
            ImageRole::Paint => "-ground".to_owned(),
            ImageRole::Holes => "-holes".to_owned(),
            ImageRole::Tint => "-tint".to_owned(),
            ImageRole::Texture(name) => format!("-paint-{}", in_file_name(name.as_str())),
            ImageRole::Cover(name) => format!("-cover-{}", in_file_name(name.as_str())),
        };
        free_image_path(level, &format!("zone{}{layer}-{hash:08x}", self.zone), extension)
    }
}

/// A name in letters that any file system and any map can hold. Two names never give the same.
fn in_file_name(name: &str) -> String {
    let name = name.to_lowercase();
    if name.len() <= 32 && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
        name
    } else {
        format!("{:08x}", ContentHash::of(name.as_bytes()).0 as u32)
    }
}

/// A path that nothing has, in the folder of the images that the map has already.
pub fn free_image_path(level: &Level, stem: &str, extension: &str) -> String {
    let folder = image_folder(level).unwrap_or_else(|| format!("{USUAL_FOLDER}\\"));
    let mut path = format!("{folder}{stem}.{extension}");
    let mut number = 1;
    while is_taken(level, &path) {
        number += 1;
        path = format!("{folder}{stem}-{number}.{extension}");
    }
    path
}

/// The folder of the map's first terrain image that exists, from the root, with a backslash after each part.
fn image_folder(level: &Level) -> Option<String> {
    let root = level.assets.root();
    let exists = |path: &&str| level.images.get(path).is_some() || level.assets.locate(path).is_ok();
    let file = store::place_for(root, level.map.terrain_images().find(exists)?).ok()?;
    let mut folder = String::new();
    for part in file.parent()?.strip_prefix(root.real_path().ok()?).ok()? {
        folder += part.to_str()?;
        folder.push('\\');
    }
    Some(folder)
}

fn is_taken(level: &Level, path: &str) -> bool {
    store::place_for(level.assets.root(), path).is_ok_and(|file| file.exists())
        || level.images.get(path).is_some()
        || level.map.terrain_images().any(|used| same_path(used, path))
}
