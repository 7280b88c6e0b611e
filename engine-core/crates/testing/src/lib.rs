//! What the tests of the engine's crates share.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

pub mod gltf;
pub mod relay;

use std::path::{Path, PathBuf};

use glam::DVec3;

/// Two linked zones, with a tree and a mirrored mill.
pub const MEADOW: &str = "\
[zone 0\\]
  [zoneobjects\\]
    mesh tree 'Media\\tree.x';
    animmesh mill 'Media\\mill.x';
  [\\zoneobjects]
  [nanoterra\\]
    Pos = 0; 0; 0;
    Neighbors = -1; -1; 1; -1;
    Size = 64; 64;
  [\\nanoterra]
  [tree\\]
    Pos = -1.5; 0; 2.25;
  [\\tree]
  [mill\\]
    Pos = 3; 0; 4;
    Scale = -2; 1; 1;
    Title = 'Мельница; it''s old';
  [\\mill]
[\\zone 0]
[zone 1\\]
  [nanoterra\\]
    Pos = 64; 0; 0;
    Neighbors = 0; -1; -1; -1;
    Size = 64; 64;
  [\\nanoterra]
[\\zone 1]
";

/// Writes a file, with any folders that it needs, and gives its path.
pub fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, bytes).unwrap();
    path
}

/// The bytes of an image file.
pub fn encoded(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[track_caller]
pub fn assert_near(got: impl Into<DVec3>, wanted: [f64; 3]) {
    let got = got.into();
    assert!(got.abs_diff_eq(wanted.into(), 1e-3), "{got} is not {wanted:?}");
}
