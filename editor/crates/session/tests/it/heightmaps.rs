//! Heightmaps and masks in the formats that terrain tools write.

use std::io::Cursor;

use editor_edit::commands::{Command, LandEdit};
use editor_exchange::export::Export;
use editor_exchange::heightmap;
use editor_testing::ground::{USUAL, height, quarters, widest_gap};
use editor_testing::player::{moving, start_at};
use editor_testing::{Project, assert_close, text_of};
use engine_base::progress::ProgressHandle;
use engine_level::Level;
use engine_level::prelude::*;
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage};
use glam::{DVec2, IVec2, UVec2};
use image::{GrayImage, ImageBuffer, Luma, RgbaImage};
use serde_json::{Value, json};
use tiff::encoder::colortype::{ColorType, Gray16, Gray32Float, GrayI16};
use tiff::encoder::{TiffEncoder, TiffValue};
use tiff::tags::Tag;

use crate::fixtures::{edit, edited};

/// Each pixel of a square, row by row from the top left.
fn square<T>(side: u32, pixel: impl Fn(u32, u32) -> T) -> Vec<T> {
    (0..side * side).map(|index| pixel(index % side, index / side)).collect()
}

fn r16(pixels: &[u16]) -> Vec<u8> {
    pixels.iter().flat_map(|pixel| pixel.to_le_bytes()).collect()
}

fn r32(pixels: &[f32]) -> Vec<u8> {
    pixels.iter().flat_map(|pixel| pixel.to_le_bytes()).collect()
}

fn tiff<C: ColorType>(width: u32, pixels: &[C::Inner], tag: Tag, value: impl TiffValue) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<C>(width, pixels.len() as u32 / width).unwrap();
    image.encoder().write_tag(tag, value).unwrap();
    image.write_data(pixels).unwrap();
    bytes.into_inner()
}

fn exr(side: usize, channels: Vec<(&str, Vec<f32>)>) -> Vec<u8> {
    let channels = channels.into_iter().map(|(name, pixels)| AnyChannel::new(name, FlatSamples::F32(pixels)));
    let mut bytes = Cursor::new(Vec::new());
    Image::from_channels((side, side), AnyChannels::sort(channels.collect())).write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

fn import(file: &str, keys: Value) -> Value {
    let mut op = json!({"op": "import_heightmap", "zone": 0, "file": file});
    op.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    op
}

/// One zone of 128 units around the origin, with the heights of a file.
fn imported(project: &Project, file: &str, keys: Value) -> Level {
    edited(project, &[json!({"op": "add_grid", "size": 128, "cells": 32}), import(file, keys)])
}

#[test]
fn every_format_gives_the_same_ground_the_same_way_up() {
    let project = Project::new("");
    let words = square(33, |x, y| (9000 + x * 800 + y * 300) as u16);
    let floats: Vec<_> = words.iter().map(|word| f32::from(*word) / 65535.0).collect();
    let png = ImageBuffer::<Luma<u16>, _>::from_vec(33, 33, words.clone()).unwrap();
    png.save(project.write("h.png", "")).unwrap();
    project.write("h.r16", r16(&words));
    project.write("h.RAW", r16(&words));
    project.write("h.r32", r32(&floats));
    project.write("words.tif", tiff::<Gray16>(33, &words, Tag::ImageDescription, "From some tool"));
    project.write("floats.tiff", tiff::<Gray32Float>(33, &floats, Tag::Orientation, 1_u16));
    project.write("grey.exr", exr(33, vec![("Y", floats.clone())]));
    project.write("red.exr", exr(33, vec![("A", vec![1.0; 33 * 33]), ("R", floats.clone())]));
    for file in ["h.png", "h.r16", "h.RAW", "h.r32", "words.tif", "floats.tiff", "grey.exr", "red.exr"] {
        let level = imported(&project, file, json!({"range": [0, 100]}));
        for (at, word) in [([0.0, 0.0], 26_600.0), ([-60.0, 60.0], 10_100.0), ([60.0, 60.0], 34_100.0)] {
            assert!((height(&level, at) - word / 655.35).abs() < 0.01, "{file}: {} at {at:?}", height(&level, at));
        }
    }
}

#[test]
fn floats_outside_0_to_1_and_signed_numbers_are_heights() {
    let project = Project::new("");
    project.write("h.r32", r32(&square(33, |x, _| x as f32 * 10.0 - 20.0)));
    project.write("h.tif", tiff::<GrayI16>(33, &square(33, |x, _| x as i16 * 10 - 20), Tag::GdalNodata, "-32768"));
    for file in ["h.r32", "h.tif"] {
        assert_close(height(&imported(&project, file, json!({})), [0.0, 0.0]), 140.0, 0.02);
        assert_close(height(&imported(&project, file, json!({"range": [0, 32]})), [32.0, 0.0]), 24.0, 0.01);
    }
    project.write("level.r32", r32(&[50.0; 4]));
    assert_close(height(&imported(&project, "level.r32", json!({})), [9.0, 9.0]), 50.0, 0.01);
    // Resampling leaves shares a little out of bounds.
    project.write("shares.r32", r32(&[1.005; 4]));
    assert_close(height(&imported(&project, "shares.r32", json!({"range": [0, 200]})), [9.0, 9.0]), 201.0, 0.01);
}

#[test]
fn a_tiff_is_turned_as_an_image_viewer_turns_it() {
    let project = Project::new("");
    for orientation in 1..=8_u16 {
        let bytes = tiff::<Gray16>(3, &[100, 200, 300, 400, 500, 600], Tag::Orientation, orientation);
        let shown = engine_assets::decode_upright(&bytes).unwrap().into_luma16();
        let shares = heightmap::read(&project.write("h.tif", bytes), None).unwrap().shares;
        assert_eq!(shares.size(), if orientation < 5 { UVec2::new(3, 2) } else { UVec2::new(2, 3) });
        for (x, y, pixel) in shown.enumerate_pixels() {
            let share = shares.get(IVec2::new(x as i32, (shown.height() - 1 - y) as i32));
            assert_eq!((share * 65535.0).round() as u16, pixel[0], "orientation {orientation}");
        }
    }
}

#[test]
fn a_raw_file_that_is_not_square_takes_a_size() {
    let project = Project::new("");
    project.write("h.r16", r16(&[0, 0, 65535, 0, 0, 65535]));
    let level = imported(&project, "h.r16", json!({"size": [3, 2], "range": [0, 10]}));
    assert_close(height(&level, [-32.0, 20.0]), 0.0, 0.01);
    assert_close(height(&level, [64.0, 20.0]), 10.0, 0.01);
}

#[test]
fn a_gentle_8_bit_slope_can_be_walked_and_its_cliff_stays() {
    let project = Project::new("");
    // Towards +Z the ground rises by 1 in 10, which 8 bits make into steps of 1.57 units. The east is 60 units higher.
    let true_height = |x: u32, y: u32| f64::from(128 - y) * 0.1 + if x > 96 { 60.0 } else { 0.0 };
    let image = GrayImage::from_fn(129, 129, |x, y| [(true_height(x, y) / 400.0 * 255.0).round() as u8].into());
    image.save(project.write("h.png", "")).unwrap();
    image::DynamicImage::from(image).into_luma16().save(project.write("deepened.png", "")).unwrap();
    for file in ["h.png", "deepened.png"] {
        let level = imported(&project, file, json!({"range": [0, 400]}));
        for z in (-50..50).map(f64::from) {
            assert_close(height(&level, [0.0, z + 1.0]) - height(&level, [0.0, z]), 0.1, 0.06);
            assert_close(height(&level, [33.0, z]) - height(&level, [32.0, z]), 60.0, 0.8);
        }
        let mut play = start_at(&level, [0.0, -50.0]);
        for _ in 0..200 {
            play.update(&moving(0.0, 1.0), 0.1);
        }
        assert!(play.position().z > 0.0, "{file} stops the player at {}", play.position());
    }
}

#[test]
fn a_file_that_is_cut_has_nans_or_cannot_be_sized_is_refused_with_the_cause() {
    let project = Project::new("");
    let noise = square(33, |x, y| ((x * 7919 + y * 104_729) % 1000) as f32 / 1000.0);
    let mut holed = noise.clone();
    holed[2 * 33 + 5] = f32::NAN;
    holed[700] = f32::INFINITY;
    let halved = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    let mut png = Cursor::new(Vec::new());
    GrayImage::from_fn(33, 33, |x, y| [(x * y * 37) as u8].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let none = || json!({});
    let nan = "NaN or infinity in 2 of its pixels, first at column 5 of row 2";
    let cases = [
        ("odd.r16", vec![0; 129 * 129], none(), "cut short: 16641 bytes"),
        ("oblong.r16", vec![0; 24], none(), "its 12 pixels make no square"),
        ("wrong.r16", vec![0; 24], json!({"size": [5, 3]}), "it has 12 pixels, and not 5 x 3"),
        ("long.r16", vec![0; 40_000], json!({"size": [20_000, 1]}), "past the limit"),
        ("empty.r32", Vec::new(), none(), "no pixels"),
        ("nan.r32", r32(&holed), none(), nan),
        ("nan.exr", exr(33, vec![("Y", holed.clone())]), none(), nan),
        ("nan.tif", tiff::<Gray32Float>(33, &holed, Tag::Orientation, 1_u16), none(), nan),
        ("void.tif", tiff::<GrayI16>(2, &[5, -9999, 6, 7], Tag::GdalNodata, "-9999"), none(), "no data in 1 of"),
        ("srtm.tif", tiff::<GrayI16>(2, &[5, i16::MIN, 6, 7], Tag::Orientation, 1_u16), none(), "no data in 1 of"),
        ("void.r32", r32(&[5.0, f32::MIN, 6.0, 7.0]), json!({"range": [0, 9]}), "no data in 1 of"),
        ("cut.tif", halved(tiff::<Gray32Float>(33, &noise, Tag::Orientation, 1_u16)), none(), "damaged"),
        ("cut.exr", halved(exr(33, vec![("Y", noise.clone())])), none(), "cut short"),
        ("cut.png", halved(png.get_ref().clone()), none(), "damaged"),
        ("sized.png", png.into_inner(), json!({"size": [33, 33]}), "only for RAW"),
        ("range.tif", tiff::<Gray16>(1, &[0], Tag::ImageDescription, "HeightRange=low"), none(), "not two heights"),
        ("lfs.r16", b"version https://git-lfs.github.com/spec/v1\n\n".to_vec(), none(), "git lfs pull"),
    ];
    let mut level = edited(&project, &[json!({"op": "add_grid", "size": 32, "cells": 8, "hills": 5})]);
    let before = (text_of(&level), height(&level, [3.0, 3.0]));
    for (file, bytes, keys, cause) in cases {
        project.write(file, bytes);
        let error = editor_session::script::run(&mut level, &import(file, keys).to_string()).err().unwrap().to_string();
        assert!(error.contains(file) && error.contains(cause), "{error}");
        assert_eq!((text_of(&level), height(&level, [3.0, 3.0])), before);
    }
}

#[test]
fn every_format_goes_out_and_comes_back() {
    let project = Project::new("");
    let grid = |hills| json!({"op": "add_grid", "columns": 2, "rows": 1, "size": 32, "cells": 16, "hills": hills});
    let hilly = edited(&project, &[grid(12)]);
    let zones: Vec<_> = hilly.map.zones().iter().map(|zone| zone.id()).collect();
    let export = |file: &str, is_float| {
        let export = Export::Heightmap { zones: zones.clone(), range: [-5.0, 70.0], is_float };
        export.prepare(&hilly, None, &project.folder.path().join(file))
    };
    for file in ["h.png", "h.tif", "float.tif", "h.exr", "h.r16", "h.raw", "h.r32"] {
        let exported = export(file, file == "float.tif").unwrap();
        exported.write().unwrap();
        let mut keys = json!({"zone": [0, 1]});
        if file.starts_with("h.r") {
            assert!(exported.losses[0].ends_with("33 x 17 pixels, from -5 to 70"), "{:?}", exported.losses);
            keys = json!({"zone": [0, 1], "size": [33, 17], "range": [-5, 70]});
        }
        let level = edited(&project, &[grid(0), import(file, keys)]);
        for at in [[-10.0, 12.0], [16.0, 0.0], [9.0, -13.0]] {
            assert!(height(&hilly, at).abs() > 0.01);
            assert_close(height(&level, at), height(&hilly, at), 0.003);
        }
    }
    for (file, bits) in [("h.tif", 16), ("float.tif", 32)] {
        let file = std::fs::File::open(project.folder.path().join(file)).unwrap();
        assert_eq!(tiff::decoder::Decoder::new(file).unwrap().colortype().unwrap(), tiff::ColorType::Gray(bits));
    }
    assert!(export("h.jpg", false).err().unwrap().to_string().contains("must end in .png, .tif"));
    assert!(export("h.png", true).err().unwrap().to_string().contains("for floats"));
}

#[test]
fn where_there_is_no_zone_the_nearest_edge_goes_on() {
    let project = quarters([USUAL; 4]);
    let level = edited(&project, &[json!({"op": "raise", "points": [[0, 24]], "radius": 6, "by": 5})]);
    let zones = level.map.zones()[..3].iter().map(|zone| zone.id()).collect();
    let file = project.folder.path().join("h.r32");
    Export::Heightmap { zones, range: [0.0, 10.0], is_float: false }
        .prepare(&level, None, &file)
        .unwrap()
        .write()
        .unwrap();
    let shares = heightmap::read(&file, None).unwrap().shares;
    for (pixel, share) in [([32, 56], 0.5), ([50, 56], 0.5), ([62, 56], 0.0), ([20, 56], 0.0)] {
        assert_close(shares.get(pixel.into()).into(), share, 0.01);
    }
}

#[test]
fn reading_and_importing_can_be_cancelled_and_leave_no_seams() {
    let project = quarters([USUAL; 4]);
    let file = project.folder.path().join("slope.png");
    let image = heightmap::read(&file, None).unwrap().shares;
    let mut level = project.level();
    let zones = level.map.zones().iter().map(|zone| zone.id()).collect();
    let command = Command::Land(LandEdit::Import { zones, image, range: [0.0, 90.0] });
    let handle = ProgressHandle::default();
    handle.cancel();
    GrayImage::new(4, 4).save(&file).unwrap();
    assert!(handle.measure(|| heightmap::read(&file, None)).err().unwrap().to_string().ends_with("it was cancelled"));
    assert!(handle.measure(|| command.plan(&level)).err().unwrap().to_string().contains("cancelled"));
    command.plan(&level).unwrap().swap.apply(&mut level);
    assert!(widest_gap(&level) < 0.01 && height(&level, [0.0, 0.0]) > 10.0);
}

#[test]
fn the_preview_is_lit_from_the_top_left() {
    let project = Project::new("");
    let cone = square(33, |x, y| 1.0 - DVec2::new(x.into(), y.into()).distance(DVec2::splat(16.0)) as f32 / 23.0);
    let shares = heightmap::read(&project.write("h.r32", r32(&cone)), None).unwrap().shares;
    let preview = heightmap::shaded_preview(&shares, 65);
    let [top_left, top_right, bottom_right] = [(20, 20), (44, 20), (44, 44)].map(|(x, y)| preview.get_pixel(x, y)[1]);
    assert!(top_left > top_right + 10 && top_right > bottom_right + 10, "{top_left} {top_right} {bottom_right}");
}

#[test]
fn a_mask_becomes_the_paint_of_a_texture() {
    let project = quarters([USUAL; 4]);
    // White at the top left, grey at the top right, and transparent white below.
    let pixel = |x, y| match (x < 32, y < 32) {
        (true, true) => [255; 4],
        (false, true) => [128, 128, 128, 255],
        (_, false) => [255, 255, 255, 0],
    };
    RgbaImage::from_fn(64, 64, |x, y| pixel(x, y).into()).save(project.write("mask.png", "")).unwrap();
    for texture in ["snow", "rock"] {
        let mut level = project.level();
        edit(
            &mut level,
            &[json!({"op": "import_paint", "zone": [0, 1, 2, 3], "file": "mask.png", "texture": texture})],
        );
        let index = level.project.ground.texture_named(texture).unwrap();
        for (zone, wanted) in level.map.zones().iter().zip([0.0, 0.0, 1.0, 0.5]) {
            let paint = level.known_paint(zone).unwrap();
            let share = paint.textures_at(DVec2::splat(0.5)).find(|(own, _)| *own == index);
            assert_close(share.map_or(0.0, |(_, share)| share.into()), wanted, 0.01);
        }
    }
    let unknown = json!({"op": "import_paint", "zone": 0, "file": "mask.png", "texture": "lava"});
    let error = editor_session::script::run(&mut project.level(), &unknown.to_string()).err().unwrap();
    assert!(error.to_string().contains("no ground texture `lava`"), "{error}");
}
