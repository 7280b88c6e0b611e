//! Names new terrain images.
//!
//! Two branches cannot see each other's files, so a name that is merely free may be taken by both. A name therefore
//! ends in a hash of what the image is for: its map, its location and the piece of the world that it covers. Images of
//! different zones never meet in a merge, and two first edits of one zone do meet, and are merged.

use engine_base::content_hash::ContentHash;
use engine_base::space::Footprint;
use engine_level::Level;

use super::{ImageRole, free_image_path};

/// The zone that an image is for, which need not exist yet.
pub struct Site<'a> {
    /// Its number, or what stands for that.
    pub zone: String,
    /// The name of its location, if that has one.
    pub location: Option<&'a str>,
    pub footprint: Footprint,
}

impl Site<'_> {
    /// A free path for one of its images, such as `Terrain\zone3-ground-5f0c21ab.png`.
    pub fn image_path(&self, level: &Level, role: ImageRole, extension: &str) -> String {
        let Footprint { min, max } = self.footprint;
        let purpose = format!("{} {:?} {:.3} {:.3}", level.image_salt, self.location, min + 0.0, max + 0.0);
        let mark = ContentHash::of(purpose.as_bytes()).0 as u32;
        let layer = if role == ImageRole::Paint { "-ground" } else { "" };
        free_image_path(level, &format!("zone{}{layer}-{mark:08x}", self.zone), extension)
    }
}
