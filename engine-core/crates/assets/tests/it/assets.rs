use std::sync::Arc;

use engine_assets::model::Alpha;
use engine_assets::prelude::*;
use engine_assets::texture::Texture;
use engine_assets::{AssetError, Assets, LoadMode};
use engine_testing::{encoded, write};
use image::{ImageFormat, RgbImage, RgbaImage};

fn triangle(size: u32, texture: &str) -> String {
    let material = format!("Material {{ 1;1;1;1;; 0; 0;0;0;; 0;0;0;; TextureFilename {{ \"{texture}\"; }} }}");
    format!(
        "xof 0303txt 0032 Mesh {{ 3; 0;0;0;, 0;{size};0;, 1;0;0;; 1; 3;0,1,2;; MeshMaterialList {{ 1; 1; 0; {material} }} }}"
    )
}

/// The first pixel of the texture that a model gets from a file, or what was wrong with it.
fn first_pixel(image: &[u8]) -> Result<[u8; 4], String> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "Skin.img", image);
    write(folder.path(), "a.x", triangle(1, "C:\\\\Artist\\\\skin.IMG"));
    let model = Assets::new(folder.path().into()).model("a.x").unwrap();
    let texture = model.parts[0].material.texture.image.as_ref();
    texture.map(|texture| texture.preview[0].get_pixel(0, 0).0).ok_or_else(|| model.warnings[0].to_string())
}

/// `format` is the pixel format's flags, four-letter code, bit count and four masks.
fn dds(side: u32, format: [u32; 7], data: &[u8]) -> Vec<u8> {
    let header = [&[124, 0x1007, side, side][..], &[0; 14], &[32], &format, &[0x1000, 0, 0, 0, 0]].concat();
    [b"DDS ", &header.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()[..], data].concat()
}

#[test]
fn a_file_is_found_and_loaded_once_under_any_spelling() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "Media/Йод.x", triangle(1, ""));
    let assets = Assets::new(folder.path().into());
    let first = assets.model("Media/Йод.x").unwrap();
    for spelling in [
        "MEDIA\\йОД.X",
        "media\\И\u{306}од.x",
        ".\\Media\\\\Йод.x",
        "D:\\Work\\Game\\Media\\Йод.x",
        "Media/../Media/Йод.x",
    ] {
        assert!(Arc::ptr_eq(&first, &assets.model(spelling).unwrap()), "{spelling}");
    }
    assert!(matches!(assets.model("\\\\server\\Media\\Йод.x"), Err(AssetError::Network { .. })));
    assert!(matches!(assets.model("Media/other.x"), Err(AssetError::Missing { .. })));
}

#[test]
fn every_image_format_is_known_by_its_content() {
    for format in [ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::Png, ImageFormat::Jpeg] {
        let pixel = first_pixel(&encoded(RgbImage::from_pixel(8, 8, [200, 40, 40].into()), format)).unwrap();
        assert!(
            pixel.iter().zip([200, 40, 40, 255]).all(|(got, wanted)| got.abs_diff(wanted) <= 3),
            "{format:?}: {pixel:?}"
        );
    }
    assert_eq!(
        first_pixel(&dds(1, [0x41, 0, 32, 0xff_0000, 0xff00, 0xff, 0xff00_0000], &[1, 2, 3, 4])),
        Ok([3, 2, 1, 4])
    );
    assert_eq!(first_pixel(&dds(1, [0x40, 0, 16, 0xf800, 0x7e0, 0x1f, 0], &[0, 0xf8])), Ok([255, 0, 0, 255]));
    let dxt1 =
        |indices| dds(4, [0x4, u32::from_le_bytes(*b"DXT1"), 0, 0, 0, 0, 0], &[0x1f, 0, 0, 0xf8, indices, 0, 0, 0]);
    assert_eq!((first_pixel(&dxt1(1)), first_pixel(&dxt1(3))), (Ok([255, 0, 0, 255]), Ok([0, 0, 0, 0])));
}

#[test]
fn a_bad_texture_is_a_warning_that_names_the_file_and_the_cause() {
    let rgb = [0x40, 0, 24, 0xff_0000, 0xff00, 0xff, 0];
    let png = encoded(RgbImage::new(8, 8), ImageFormat::Png);
    for (image, cause) in [
        (dds(20_000, rgb, &[]), "limit of 16,384"),
        (dds(16_000, rgb, &[]), "cut short"),
        (png[..40].to_vec(), "damaged"),
    ] {
        let warning = first_pixel(&image).unwrap_err();
        assert!(warning.contains("Skin.img") && warning.contains(cause), "{warning}");
    }
}

#[test]
fn mipmaps_average_light_and_ignore_hidden_pixels() {
    let halves =
        |left: [u8; 4], right: [u8; 4]| Texture::new(RgbaImage::from_fn(2, 1, |x, _| [left, right][x as usize].into()));
    assert_eq!(halves([0, 0, 0, 255], [255; 4]).preview[1].get_pixel(0, 0).0, [188, 188, 188, 255]);
    let leaf = halves([0, 255, 0, 255], [0; 4]);
    assert_eq!((leaf.preview[1].get_pixel(0, 0).0, leaf.suggested_alpha), ([0, 255, 0, 128], Alpha::CutOut(0.5)));
}

#[test]
fn a_changed_model_reloads_and_a_half_written_one_keeps_the_old() {
    let folder = tempfile::tempdir().unwrap();
    let assets = Assets::new(folder.path().into());
    let height = || assets.model("a.x").ok().map(|model| model.bounds().max.y);
    let replace = |text: &str| {
        write(folder.path(), "a.x", text);
        assets.refresh().iter().map(Result::is_ok).collect::<Vec<_>>()
    };
    assert_eq!(height(), None);
    assert_eq!((replace(&triangle(1, "")), height()), (vec![true], Some(1.0)));
    assert_eq!((replace(&triangle(20, "")[..40]), height()), (vec![false], Some(1.0)));
    assert_eq!((replace(&triangle(20, "")), height()), (vec![true], Some(20.0)));
    assert!(assets.refresh().is_empty());
}

#[test]
fn a_texture_that_appears_or_changes_reaches_its_model() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.x", triangle(1, "skin.bmp"));
    let assets = Assets::new(folder.path().into());
    let width =
        || assets.model("a.x").unwrap().parts[0].material.texture.image.as_ref().map(|image| image.preview[0].width());
    assert_eq!(width(), None);
    for side in [2, 4] {
        write(folder.path(), "skin.bmp", encoded(RgbImage::new(side, side), ImageFormat::Bmp));
        assets.refresh();
        assert_eq!(width(), Some(side));
    }
}

#[test]
fn asking_in_the_background_loads_on_a_worker() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.x", triangle(1, ""));
    let assets = Arc::new(Assets::new(folder.path().into()));
    assert!(assets.ask_model("a.x", LoadMode::Background).is_none());
    while assets.progress().is_some() {
        std::thread::yield_now();
    }
    assert_eq!(
        (assets.ask_model("a.x", LoadMode::Background).unwrap().unwrap().triangle_count(), assets.generation()),
        (1, 1)
    );
}

#[test]
fn an_x_model_with_uvs_that_names_no_texture_takes_its_namesake() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.png", encoded(RgbImage::new(2, 2), ImageFormat::Png));
    let with_uvs =
        triangle(1, "").replace("MeshMaterialList", "MeshTextureCoords { 3; 0;0; 0;1; 1;0; } MeshMaterialList");
    for (name, text, is_textured) in
        [("a.x", &with_uvs, true), ("a.x", &triangle(1, ""), false), ("b.x", &with_uvs, false)]
    {
        write(folder.path(), name, text);
        let model = Assets::new(folder.path().into()).model(name).unwrap();
        assert_eq!((model.parts[0].material.texture.image.is_some(), model.warnings.len()), (is_textured, 0));
    }
}

#[test]
fn a_jpeg_cut_short_is_refused_and_a_paletted_dds_is_read() {
    let jpeg = encoded(RgbImage::from_fn(64, 64, |x, y| [(x * y) as u8; 3].into()), ImageFormat::Jpeg);
    assert!(first_pixel(&jpeg[..jpeg.len() - 100]).unwrap_err().contains("cut short"));
    let palette_and_pixel = [&[0; 4][..], &[9, 8, 7, 255], &[0; 254 * 4], &[1]].concat();
    assert_eq!(first_pixel(&dds(1, [0x20, 0, 8, 0, 0, 0, 0], &palette_and_pixel)), Ok([9, 8, 7, 255]));
}

#[test]
fn the_registry_lists_every_format() {
    assert_eq!(engine_assets::formats::extensions().collect::<Vec<_>>(), ["gltf", "glb", "fbx", "x", "obj"]);
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.x", encoded(RgbImage::new(2, 2), ImageFormat::Png));
    let error = Assets::new(folder.path().into()).model("a.x").err().unwrap().to_string();
    assert!(error.ends_with("this is not a glTF, GLB, FBX, .x or OBJ model: it is a PNG image"), "{error}");
}
