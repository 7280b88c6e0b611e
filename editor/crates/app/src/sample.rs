//! The projects that are built in: the sample world, and the stock models that a new map starts with.

use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

static VALLEY: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../../samples/valley");
static STOCK: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../../assets/stock");

/// Writes the sample's project into a folder that exists, and gives the path of its map.
pub fn write_to(folder: &Path) -> io::Result<PathBuf> {
    VALLEY.extract(folder)?;
    Ok(folder.join("valley.map"))
}

/// Writes the stock models into a folder that exists, with a `project.toml` that lists them.
pub fn write_stock_to(folder: &Path) -> io::Result<()> {
    STOCK.extract(folder)
}
