//! Writes the stock models, and the sample in the format of 2008. The same program always gives the same files.
//!
//! `samples/rebuild` runs it, and then builds the sample world from those models.

mod adventure;
mod buildings;
mod figure;
mod glb;
mod land;
mod map_text;
mod model;
mod nature;
mod old_sample;
mod props;
mod stock;
mod textures;
mod x_file;

use std::path::Path;

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    stock::write(&repository.join("assets/stock"))?;
    stock::write(&repository.join("samples/valley"))?;
    old_sample::write(&repository.join("samples/scene2008"))
}

fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(path, bytes))
        .with_context(|| path.display().to_string())
}

/// Writes an image in the format that the path's extension names.
fn write_image(path: &Path, image: impl Into<image::DynamicImage>) -> Result<()> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, image::ImageFormat::from_path(path)?)?;
    write_file(path, bytes.into_inner())
}
