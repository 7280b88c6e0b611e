//! Which lands are small enough for all their images to be held in memory and copied into each backup.

use engine_level::prelude::*;
use engine_map::Map;

const MOST_IMAGES_HELD_WHOLE: usize = 64;

pub(crate) fn is_held_whole(map: &Map) -> bool {
    map.terrain_images().nth(MOST_IMAGES_HELD_WHOLE).is_none()
}
