//! How two versions of an image differ, in a form that outlasts their pixels.

use std::sync::Arc;

use engine_assets::Raster;
use glam::UVec2;

use super::Unreadable;
use super::pixel_region::PixelRegion;

#[derive(Clone)]
pub enum ImageChange {
    Pixels {
        region: PixelRegion,
        size: UVec2,
    },
    Resized {
        from: UVec2,
        to: UVec2,
    },
    /// Only what shapes have done to it differs.
    ByShapes,
    WasUnreadable(Unreadable),
    IsUnreadable(Unreadable),
}

impl ImageChange {
    /// `None` if the two have the same pixels.
    pub fn of(old: &Raster, new: &Raster) -> Option<Self> {
        if old.size() != new.size() {
            return Some(Self::Resized { from: old.size(), to: new.size() });
        }
        let region = PixelRegion::differing(old, new);
        (region.count > 0).then_some(Self::Pixels { region, size: new.size() })
    }

    /// Compares two images, either of which may have failed to load.
    pub fn of_read(old: Result<Arc<Raster>, Unreadable>, new: Result<Arc<Raster>, Unreadable>) -> Option<Self> {
        match (old, new) {
            (_, Err(unreadable)) => Some(Self::IsUnreadable(unreadable)),
            (Err(unreadable), _) => Some(Self::WasUnreadable(unreadable)),
            (Ok(old), Ok(new)) => Self::of(&old, &new),
        }
    }
}
