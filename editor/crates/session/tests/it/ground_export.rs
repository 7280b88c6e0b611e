//! Holes, tint, further textures and cover in exports, and in copies of a project.

use editor_exchange::export::{Export, Scope};
use editor_exchange::relocate;
use editor_session::unused;
use editor_testing::downloads::{Downloads, RED, has_file};
use editor_testing::ground::{USUAL, height, is_blocked, quarters, save};
use editor_testing::{Project, assert_close, glb_of};
use engine_assets::Model;
use engine_assets::prelude::*;
use engine_assets::raster::grid;
use engine_base::space::Ray;
use engine_level::prelude::*;
use engine_level::{Level, store};
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use serde_json::json;

use crate::fixtures::{edit, edited};

/// Four zones, of which the top right has a hill with a hole for a top, red clay, a blue tint and a sown cover.
fn rich_land() -> (Project, Level) {
    let project = quarters([USUAL; 4]);
    let downloads = Downloads::new();
    let files = [downloads.image("clay_color.png", RED), downloads.image("clay_normal.png", [128, 128, 255, 255])];
    let ops = [
        json!({"op": "add_ground_textures", "files": files}),
        json!({"op": "raise", "points": [[16, 16]], "radius": 9, "by": 5}),
        json!({"op": "hole", "points": [[16, 16]], "radius": 3}),
        json!({"op": "paint", "texture": "clay", "points": [[6, 26], [6, 26], [6, 26], [6, 26]], "radius": 4}),
        json!({"op": "tint", "colour": "#0000ff", "points": [[26, 6], [26, 6], [26, 6], [26, 6]], "radius": 4}),
        json!({"op": "sow", "cover": "flowers", "points": [[6, 6]], "radius": 3}),
    ];
    let level = edited(&project, &ops);
    (project, level)
}

fn is_over(model: &Model, at: DVec2) -> bool {
    model.cast(&Ray { origin: at.extend(100.0).xzy(), direction: DVec3::NEG_Y }).is_some()
}

fn has_losses(losses: &[String], starts: &[&str]) -> bool {
    starts.iter().all(|start| losses.iter().any(|loss| loss.starts_with(start)))
}

#[test]
fn a_glb_has_the_holes_and_the_colours_of_the_ground() {
    let (project, level) = rich_land();
    let scope = Scope::Zones(vec![level.map.zones()[3].id()]);
    let (_, model) = glb_of(&level, scope.clone());
    let mut open = 0;
    for at in grid(UVec2::splat(40)).map(|step| step.as_dvec2() * 0.25 + DVec2::new(11.03, 11.07)) {
        let is_solid = |offset: DVec2| level.ground_height(at + offset).is_some();
        // The rim is a curve, which the mesh follows by chords.
        if [DVec2::X, DVec2::Y].iter().all(|way| is_solid(way * 0.2) == is_solid(way * -0.2)) {
            assert_eq!(is_over(&model, at), is_solid(DVec2::ZERO), "at {at}");
            open += usize::from(!is_solid(DVec2::ZERO));
        }
    }
    assert!(open > 200, "{open}");
    let file = project.folder.path().join("world.glb");
    let exported = Export::Glb(scope).prepare(&level, None, &file).unwrap();
    exported.write().unwrap();
    let bytes = std::fs::read(file).unwrap();
    let start_of_jpeg = bytes.windows(10).position(|start| start.starts_with(b"\xff\xd8") && start.ends_with(b"JFIF"));
    let look = image::load_from_memory(&bytes[start_of_jpeg.unwrap()..]).unwrap().into_rgb8();
    let colour = |x: u32, z: u32| look.get_pixel(x * look.width() / 32, (32 - z) * look.height() / 32).0.map(i32::from);
    let [clay, tinted, grass] = [colour(6, 26), colour(26, 6), colour(28, 28)];
    assert!(
        clay[0] > clay[1] + 100 && tinted[1] < grass[1] / 2 && grass[1] > grass[0],
        "{clay:?} {tinted:?} {grass:?}"
    );
    let losses = exported.losses;
    assert!(has_losses(&losses, &["the ground cover `flowers`", "the normals and roughness"]), "{losses:?}");
}

#[test]
fn a_zone_that_is_all_hole_is_exported() {
    let project = quarters([USUAL; 4]);
    let level = edited(&project, &[json!({"op": "hole", "points": [[16, 16]], "radius": 26})]);
    let (_, model) = glb_of(&level, Scope::World);
    assert!(!is_over(&model, DVec2::new(20.1, 20.3)) && is_over(&model, DVec2::new(-20.1, -20.3)));
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("old.map");
    Export::OldFormat.prepare(&level, None, &map).unwrap().write().unwrap();
    let old = store::open(&map, None).unwrap();
    assert_eq!(old.footprint(&old.map.zones()[3]), level.footprint(&level.map.zones()[3]));
}

#[test]
fn the_2008_copy_blocks_holes_keeps_its_heights_and_lists_what_it_loses() {
    let (_project, level) = rich_land();
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("old.map");
    let exported = Export::OldFormat.prepare(&level, None, &map).unwrap();
    exported.write().unwrap();
    let old = store::open(&map, None).unwrap();
    assert!(is_blocked(&old, [16.0, 16.0]) && !is_blocked(&old, [22.0, 16.0]));
    assert_close(height(&old, [21.0, 16.0]), height(&level, [21.0, 16.0]), 0.03);
    let model = old.known_ground(&old.map.zones()[3]).unwrap().surface.unwrap().model;
    assert!(!is_over(&model, DVec2::new(1.1, 0.7)) && is_over(&model, DVec2::new(5.1, 0.7)));
    let starts = [
        "the way through the holes of zone 3",
        "the ground's tint",
        "the paint of the ground texture `clay`",
        "the ground cover",
    ];
    assert!(has_losses(&exported.losses, &starts), "{:?}", exported.losses);
    assert!(!has_losses(&exported.losses, &["the property"]), "{:?}", exported.losses);
}

#[test]
fn every_image_and_cover_model_counts_as_used_and_goes_to_another_root() {
    let (project, mut level) = rich_land();
    let downloads = Downloads::new();
    downloads.image("leaf.png", RED);
    downloads.model("fern", &["leaf.png"], &[]);
    editor_testing::copy_folder(downloads.0.path(), &project.folder.path().join("Cover"));
    edit(&mut level, &[json!({"op": "set_ground_cover", "name": "fern", "keys": {"model": "Cover\\fern.gltf"}})]);
    let mut level = save(&project, &level);
    let images: Vec<_> = level.map.terrain_images().map(|path| path.rsplit('\\').next().unwrap().to_owned()).collect();
    assert_eq!(level.map.zones()[3].terrain().unwrap().images_by_role().count(), 5);
    let unused = unused::find(&level).unwrap().files;
    assert!(unused.iter().any(|file| file.path.ends_with("slope.png")));
    let root = tempfile::tempdir().unwrap();
    relocate::copy_files(&mut level, root.path(), &root.path().join("copy.map"), true).unwrap();
    let others = ["clay_color.png", "clay_normal.png", "fern.gltf", "fern.bin", "leaf.png"];
    for name in images.iter().map(String::as_str).chain(others) {
        assert!(has_file(root.path(), name) && unused.iter().all(|file| !file.path.ends_with(name)), "{name}");
    }
}
