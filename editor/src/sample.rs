//! The built-in sample world. `map-scene` compiles its own copy, so nothing here may use the rest of this library.

use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../samples/valley");

/// Writes its project into a folder that exists, and gives the path of its map.
pub fn write_to(folder: &Path) -> io::Result<PathBuf> {
    FILES.extract(folder).map(|()| folder.join("valley.map"))
}
