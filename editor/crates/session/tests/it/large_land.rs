//! A large land is read as far as it is needed, and what has been read so far changes no result.

use std::fs;
use std::sync::{Arc, Weak};

use editor_edit::check::check;
use editor_testing::ground::{height, raising};
use editor_testing::pictures::differing;
use editor_testing::player::{moving, start_at};
use editor_testing::{Project, large_land};
use engine_assets::prelude::*;
use engine_assets::{LoadMode, Raster};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Camera, Scene};
use engine_render::{Content, Gpu, Quality, Renderer, Stats, Target, View};
use glam::{DVec2, DVec3};
use image::RgbaImage;

use crate::fixtures::{catch_up, open};
use crate::support::{PICTURE_SIDE, view_from};

/// More than a summary has, and few enough for a test.
const CELLS: u32 = 80;

/// The level of a project, with no more kept in memory than is in use.
fn with_no_budget(project: &Project) -> Level {
    let level = project.level();
    level.assets.set_terrain_budget(0);
    level
}

fn images_in_memory(level: &Level) -> usize {
    level.assets.resident_terrain_images().len()
}

fn images_read(level: &Level) -> usize {
    level.assets.readable_terrain_files().len()
}

fn draw(renderer: &mut Renderer, scene: &Scene, view: &View) -> (RgbaImage, Stats) {
    let placed: Vec<_> = scene.placed().collect();
    let target = Target::new(renderer.gpu(), [PICTURE_SIDE; 2], Quality::Low).unwrap();
    let stats = renderer.draw(&target, view, Content { placed: &placed, ..Content::default() });
    (target.read(renderer.gpu()).unwrap(), stats)
}

fn flying_at(x: f64) -> View {
    View::new(Camera { far: 500.0, ..Camera::looking_at(DVec3::new(x, 150.0, 0.0), DVec3::new(x + 100.0, 100.0, 0.0)) })
}

#[test]
fn memory_follows_the_view_and_the_edits() {
    let project = large_land::project(12, CELLS);
    let level = with_no_budget(&project);
    let scene = Scene::with_rough_bounds(&level);
    assert_eq!(images_read(&level), 0);

    let mut renderer = Renderer::new(Gpu::headless().unwrap());
    draw(&mut renderer, &scene, &flying_at(0.0));
    assert!((2..=30).contains(&images_read(&level)), "{} of 288", images_read(&level));

    // The pixels themselves are followed, so that nothing can hold them unseen.
    let level = with_no_budget(&project);
    let mut everything: Vec<Weak<Raster>> = Vec::new();
    for zone in level.map.zones() {
        everything.push(Arc::downgrade(&level.known_ground(zone).unwrap().lim_tex.unwrap()));
    }
    assert!(everything.iter().filter(|image| image.strong_count() > 0).count() <= 8);

    let mut document = open(&project);
    document.level().assets.set_terrain_budget(0);
    let before = height(document.level(), [0.0; 2]);
    document.execute(&raising(document.level(), &[[0.0; 2]; 3], 1.0)).unwrap();
    let raised = height(document.level(), [0.0; 2]);
    assert!(raised > before + 0.1 && check(document.level(), LoadMode::Wait).is_empty());
    assert!(images_in_memory(document.level()) <= 12, "{}", images_in_memory(document.level()));
    assert_eq!(height(document.level(), [0.0; 2]), raised);
}

#[test]
fn the_renderer_lets_go_of_the_ground_that_it_has_flown_over() {
    let project = large_land::project(8, 256);
    let level = with_no_budget(&project);
    let scene = Scene::with_rough_bounds(&level);
    let mut renderer = Renderer::new(Gpu::headless().unwrap());
    let mut most = 0;
    for zone in level.map.zones() {
        let centre = zone.centre() + DVec3::Y * 170.0;
        let camera = Camera { far: 180.0, ..Camera::looking_at(centre, centre + DVec3::new(0.0, -100.0, 1.0)) };
        assert!(draw(&mut renderer, &scene, &View::new(camera)).1.instances > 0);
        most = most.max(images_in_memory(&level));
    }
    assert!(images_read(&level) == 128 && most < 64, "{most} of {}", images_read(&level));
}

#[test]
fn a_walk_reads_the_zones_near_its_way_and_ends_where_it_would_with_all_in_memory() {
    let project = large_land::project(12, CELLS);
    let [fresh, read] = [with_no_budget(&project), project.level()];
    for zone in read.map.zones() {
        read.known_ground(zone).unwrap();
    }
    let ends = [&fresh, &read].map(|level| {
        let mut play = start_at(level, [5.0, 110.0]);
        for _ in 0..600 {
            play.update(&moving(0.0, 1.0), 1.0 / 60.0);
        }
        play.position()
    });
    assert!(ends[0] == ends[1] && ends[0].z > 130.0, "{ends:?}");
    assert!((ends[0].y - height(&read, [ends[0].x, ends[0].z])).abs() < 1e-6);
    assert!((2..=18).contains(&images_read(&fresh)), "{} of 288", images_read(&fresh));
}

#[test]
fn a_zone_that_is_not_loaded_gives_no_ground_and_never_a_flat_one() {
    let project = large_land::project(4, CELLS);
    let level = project.level();
    let zone = level.map.zones()[5].clone();
    assert!(level.ground_source(&zone, LoadMode::Background).unwrap().resident().is_none());
    assert!(level.ground(&zone, LoadMode::Background).is_none());
    let arrived = std::iter::repeat_with(|| level.ground(&zone, LoadMode::Background)).flatten().next().unwrap();
    let waited = project.level().known_ground(&zone).unwrap();
    assert!(arrived.height(DVec2::ZERO) == waited.height(DVec2::ZERO) && waited.height(DVec2::ZERO) > Some(10.0));
}

#[test]
fn an_image_that_changes_after_it_was_let_go_is_unknown_until_it_is_taken_in() {
    let project = large_land::project(4, CELLS);
    let level = project.level();
    let zone = level.map.zones()[0].clone();
    let middle = || level.known_ground(&zone).map(|ground| ground.height(DVec2::ZERO));
    let before = middle().unwrap();
    level.assets.release_unused();
    project.write("Terrain/zone0.png", fs::read(project.folder.path().join("Terrain/zone6.png")).unwrap());
    assert!(middle().unwrap_err().to_string().contains("zone0.png"));
    level.assets.refresh();
    assert_ne!(middle().unwrap(), before);
}

#[test]
fn a_stroke_that_was_saved_and_let_go_can_be_undone() {
    let project = large_land::project(4, CELLS);
    let mut document = open(&project);
    let before = height(document.level(), [0.0; 2]);
    document.execute(&raising(document.level(), &[[0.0; 2]; 3], 1.0)).unwrap();
    document.save_to(&project.map).unwrap();
    document.level().assets.release_unused();
    assert!(height(&project.level(), [0.0; 2]) > before + 0.1);
    document.undo();
    catch_up(&mut document);
    assert_eq!((height(document.level(), [0.0; 2]), document.problems().count()), (before, 0));
    document.save_to(&project.map).unwrap();
    assert_eq!(height(&project.level(), [0.0; 2]), before);
}

#[test]
fn a_window_s_frames_wait_for_no_file_and_come_to_the_same_picture() {
    let project = large_land::project(6, CELLS);
    let view = view_from([-700.0, 300.0, 0.0], [0.0, 60.0, 0.0]);
    let gpu = Gpu::headless().unwrap();
    let (waited, stats) = draw(&mut Renderer::new(gpu.clone()), &Scene::with_rough_bounds(&project.level()), &view);
    assert!(!stats.is_loading && stats.instances > 10, "{stats:?}");

    let scene = Scene::with_rough_bounds(&project.level());
    let mut renderer = Renderer::for_window(gpu);
    let (first, stats) = draw(&mut renderer, &scene, &view);
    assert!(stats.is_loading && first.pixels().all(|pixel| pixel[3] == 0), "{stats:?}");
    let last = (0..5000).map(|_| draw(&mut renderer, &scene, &view)).find(|(_, stats)| !stats.is_loading);
    assert_eq!(differing(&last.unwrap().0, &waited), 0);
}

#[test]
fn far_zones_are_drawn_from_summaries_with_no_cracks() {
    let project = large_land::project(8, CELLS);
    let level = with_no_budget(&project);
    let scene = Scene::of(&level);
    let mut renderer = Renderer::new(Gpu::headless().unwrap());
    // The land fills each of these pictures, from near to far.
    for (eye, target) in
        [([-128.0, 1500.0, 127.0], [-128.0, 0.0, 128.0]), ([-1000.0, 420.0, 128.0], [-650.0, 0.0, 128.0])]
    {
        let view = view_from(eye, target);
        let view = View { camera: Camera { far: 1e5, ..view.camera }, ..view };
        let (picture, _) = draw(&mut renderer, &scene, &view);
        let (full, _) = draw(
            &mut Renderer::new(renderer.gpu().clone()),
            &Scene::of(&project.level()),
            &View { lod: false, ..view },
        );
        assert!(images_in_memory(&level) < 32, "{eye:?}: {}", images_in_memory(&level));
        assert!(picture.pixels().chain(full.pixels()).all(|pixel| pixel[3] == 255), "{eye:?}");
        assert!(differing(&picture, &full) < 256 * 256 / 20, "{eye:?}: {}", differing(&picture, &full));
    }
}

#[test]
fn a_narrow_road_still_shows_from_afar() {
    let project = large_land::project(2, CELLS);
    let view = view_from([-128.0, 1200.0, 127.0], [-128.0, 0.0, 128.0]);
    let view = View { camera: Camera { far: 1e5, ..view.camera }, ..view };
    let mut renderer = Renderer::new(Gpu::headless().unwrap());
    let (with_roads, _) = draw(&mut renderer, &Scene::of(&project.level()), &view);
    project.write("yard.map", project.text().replace("GroundTex", "Unused"));
    let (bare, _) = draw(&mut renderer, &Scene::of(&project.level()), &view);
    // The roads are about 400 pixels long and one wide.
    assert!(differing(&with_roads, &bare) > 150, "{}", differing(&with_roads, &bare));
}

#[test]
fn a_seam_comes_and_goes_with_edits_that_change_only_pixels() {
    let project = large_land::project(4, 16);
    let file = |number: u32| project.folder.path().join(format!("Terrain/zone{number}.png"));
    fs::copy(file(15), file(1)).unwrap();
    let mut document = open(&project);
    let seams = |document: &mut editor_session::document::Document| {
        catch_up(document);
        let found = document.problems().filter(|problem| problem.code == "seam").count();
        assert_eq!(found, editor_testing::codes_in(document.level()).iter().filter(|code| **code == "seam").count());
        found
    };
    let before = seams(&mut document);
    let seam = document.problems().find(|problem| problem.code == "seam").unwrap().clone();
    let fix = editor_edit::check::fixes(&seam, document.level()).remove(0);
    document.execute(&fix.command).unwrap();
    assert!(seams(&mut document) < before);
    document.undo();
    assert_eq!(seams(&mut document), before);
}
