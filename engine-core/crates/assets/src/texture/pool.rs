//! The textures that are alive in this process, by their content.
//!
//! It is global so that an import, the thumbnails and the scene, which each have their own cache of files, still share
//! what they decode. It holds no texture alive.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, Weak};

use engine_base::content_hash::ContentHash;
use engine_base::sync::lock;

use super::{Texture, Usage};
use crate::image_file::ImageError;

/// It is locked while its texture is decoded, so that a second thread waits instead of decoding too.
type Slot = Arc<Mutex<Weak<Texture>>>;

static POOL: LazyLock<Mutex<HashMap<(ContentHash, Usage), Slot>>> = LazyLock::new(Mutex::default);

/// The texture with this content, which is made if nobody holds it.
pub fn shared(
    hash: ContentHash,
    usage: Usage,
    make: impl FnOnce() -> Result<Texture, ImageError>,
) -> Result<Arc<Texture>, ImageError> {
    let slot = {
        let mut pool = lock(&POOL);
        if pool.len() == pool.capacity() {
            pool.retain(|_, slot| Arc::strong_count(slot) > 1 || lock(slot).strong_count() > 0);
            // Room for as many again keeps these sweeps rare.
            let left = pool.len();
            pool.reserve(left);
        }
        pool.entry((hash, usage)).or_default().clone()
    };
    let mut known = lock(&slot);
    if let Some(texture) = known.upgrade() {
        return Ok(texture);
    }
    let texture = Arc::new(make()?);
    *known = Arc::downgrade(&texture);
    Ok(texture)
}
