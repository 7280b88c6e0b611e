//! Sculpting, limits, paint, heightmaps and modelled terrain.

use std::sync::Arc;

use editor_session::document::{Document, Home, ScanOutcome};
use editor_testing::ground::LimTexFormat::{Grey8Tga, Grey16Png, Rgb8Bmp, Rgb16Png};
use editor_testing::ground::{GroundSpec, USUAL, height, is_blocked, lim_texes, quarters, raising, save};
use editor_testing::{Project, YARD, assert_close, codes_in, in_repository, text_of, yard_with};
use engine_assets::LoadMode;
use engine_base::space::Ray;
use engine_level::scene::Scene;
use engine_level::terrain::paint;
use engine_level::{Level, store};
use engine_map::ImageRole;
use engine_runtime::prelude::*;
use engine_runtime::{Navigator, Play, Start};
use glam::{DVec2, DVec3, UVec2};
use image::ColorType;
use serde_json::{Value, json};

use crate::fixtures::{catch_up, edit, edited};

fn hill(at: [f64; 2], by: f64) -> Value {
    json!({"op": "raise", "points": [at], "radius": 8, "falloff": 1, "by": by})
}

#[test]
fn each_mode_shapes_the_ground_as_its_name_says() {
    let project = quarters([USUAL; 4]);
    let after = |op: Value, at| height(&edited(&project, &[hill([-16.0, -16.0], 6.0), op]), at);
    assert_close(
        after(json!({"op": "lower", "points": [[-16, -16]], "radius": 4, "by": 2}), [-16.0, -16.0]),
        4.0,
        0.01,
    );
    assert_close(
        after(json!({"op": "flatten", "points": [[-16, -16], [-4, -16]], "radius": 3, "falloff": 0}), [-5.0, -16.0]),
        6.0,
        0.01,
    );
    assert_close(
        after(json!({"op": "ramp", "points": [[-16, -16], [8, -16]], "radius": 3, "falloff": 0}), [0.0, -16.0]),
        2.0,
        0.01,
    );
    assert!((3.0..5.5).contains(&after(json!({"op": "smooth", "points": [[-16, -16]], "radius": 14}), [-16.0, -16.0])));
    let winding =
        json!({"op": "ramp", "points": [[2, 2], [10, 10], [18, 2]], "heights": [0, 2, 4], "curved": true, "radius": 2});
    assert_close(after(winding, [10.0, 10.0]), 2.0, 0.2);
    let noise = |seed| after(json!({"op": "noise", "points": [[10, 10]], "radius": 8, "seed": seed}), [10.0, 10.0]);
    assert!(noise(1) == noise(1) && noise(1) != noise(2));
}

#[test]
fn objects_that_stood_on_the_ground_ride_and_one_undo_restores_both() {
    let text = yard_with(&[("rock", [-6.0, 5.0, 3.0]), ("water", [-5.0, 0.2, 2.0]), ("rock", [-6.0, -0.25, 2.0])]);
    let project = Project::new(&text);
    let mut level = project.level();
    edit(&mut level, &[hill([-6.0, 2.0], 4.0)]);
    let heights: Vec<_> =
        level.map.zones()[0].objects().map(|object| (object.transform().pos.y * 20.0).round() / 20.0).collect();
    assert_eq!(heights, [0.0, 4.0, 0.0, 5.0, 0.2, 3.75]);
    assert!(text_of(&level).contains("; 2.00; // keep") && text_of(&level).contains("HeightRange = -16; 48;"));
    let undone = edited(&Project::new(&text), &[hill([-6.0, 2.0], 4.0), json!({"op": "undo"})]);
    assert_eq!((text_of(&undone), lim_texes(&undone).len()), (text, 0));
}

#[test]
fn a_shared_limtex_is_copied_for_the_zone_that_is_edited() {
    let project = quarters([GroundSpec::new(16, Rgb8Bmp, [-17, 34]); 4]);
    project.write("yard.map", project.text().replace("1.bmp", "./0.BMP"));
    let before = std::fs::read(project.folder.path().join("0.bmp")).unwrap();
    let level = save(&project, &edited(&project, &[hill([-16.0, -16.0], 4.0)]));
    assert!(project.text().contains("LimTex = zone0-") && project.text().contains("LimTex = ./0.BMP;"));
    assert_eq!(std::fs::read(project.folder.path().join("0.bmp")).unwrap(), before);
    assert_eq!([-16.0, 16.0].map(|x| height(&level, [x, -16.0]).round()), [4.0, 0.0]);
}

#[test]
fn images_keep_their_format_and_depth_and_limits_never_change_a_height() {
    let project = quarters([
        GroundSpec::new(32, Rgb8Bmp, [-17, 34]),
        GroundSpec::new(32, Grey8Tga, [-17, 34]),
        GroundSpec::new(32, Grey16Png, [-17, 34]),
        USUAL,
    ]);
    let colours = || {
        ["0.bmp", "1.tga", "2.png", "3.png"].map(|name| image::open(project.folder.path().join(name)).unwrap().color())
    };
    let text = project.text();
    let shaped = save(&project, &edited(&project, &[hill([0.0, 0.0], 7.77)]));
    assert_eq!(colours(), [ColorType::Rgb8, ColorType::L8, ColorType::L16, ColorType::Rgb16]);
    let limits = [
        json!({"op": "block", "points": [[0, 0]], "radius": 9}),
        json!({"op": "free", "points": [[0, 0]], "radius": 3}),
    ];
    let limited = save(&project, &edited(&project, &limits));
    assert_eq!(
        (colours(), project.text().split_inclusive('\n').filter(|line| !line.contains("LimTexStamp")).collect()),
        ([ColorType::Rgb8, ColorType::Rgb8, ColorType::Rgb16, ColorType::Rgb16], text)
    );
    let reds = |level| {
        lim_texes(level)
            .iter()
            .flat_map(|raster| raster.region([UVec2::ZERO, raster.size() - 1]))
            .map(|pixel| pixel[0])
            .collect::<Vec<_>>()
    };
    assert!(reds(&shaped) == reds(&limited));
    assert_eq!(
        [[4.0, 4.0], [-4.0, 4.0], [4.0, -4.0], [1.0, 1.0], [9.0, 9.0]].map(|at| is_blocked(&limited, at)),
        [true, true, true, false, false]
    );
}

#[test]
fn dabs_too_small_for_an_8_bit_image_add_up() {
    let project = quarters([GroundSpec::new(32, Rgb8Bmp, [-17, 34]); 4]);
    let mut level = project.level();
    raising(&level, &[[-16.0, -16.0]; 100], 0.05).plan(&level).unwrap().swap.apply(&mut level);
    assert_close(height(&level, [-16.0, -16.0]), 0.9, 0.11);
}

#[test]
fn a_stroke_shown_step_by_step_equals_one_made_at_once_and_keeps_the_tiles_it_missed() {
    let project =
        quarters([GroundSpec::new(256, Rgb16Png, [-17, 34]), GroundSpec::new(48, Rgb8Bmp, [-17, 34]), USUAL, USUAL]);
    let mut document = Document::new(project.level(), Home::Untitled);
    let mut at_once = project.level();
    let points = [[-4.0, -4.0], [-1.0, -3.0], [-1.0, -3.0], [3.0, 2.0]];
    let before = lim_texes(document.level());
    for count in 1..4 {
        document.preview(&raising(&at_once, &points[..count], 1.0)).unwrap();
    }
    document.execute(&raising(&at_once, &points, 1.0)).unwrap();
    raising(&at_once, &points, 1.0).plan(&at_once).unwrap().swap.apply(&mut at_once);
    let after = lim_texes(document.level());
    assert!(after == lim_texes(&at_once) && after != before);
    assert_eq!(after[0].tiles().iter().zip(before[0].tiles()).filter(|(new, old)| !Arc::ptr_eq(new, old)).count(), 4);
}

#[test]
fn the_end_of_the_height_range_offers_to_widen_it_and_that_moves_nothing() {
    let project = quarters([GroundSpec::new(32, Rgb8Bmp, [-1, 2]); 4]);
    let mut level = project.level();
    let mut planned = raising(&level, &[[-16.0, -16.0]; 30], 1.0).plan(&level).unwrap();
    planned.swap.apply(&mut level);
    assert_eq!(planned.offers[0].warning, "the ground has reached the top of HeightRange in zone 0");
    planned.offers[0].command.plan(&level).unwrap().swap.apply(&mut level);
    assert!(text_of(&level).contains("HeightRange = -1; 18;") && lim_texes(&level)[0].is_16_bit());
    assert_close(height(&level, [-16.0, -16.0]), 2.0, 0.001);
    assert_eq!(edit(&mut level, &[hill([-16.0, -16.0], 9.0)]), [""; 0]);
}

#[test]
fn the_picked_ground_the_walker_and_drop_to_ground_agree() {
    let ops = [
        json!({"op": "noise", "points": [[-10, -10], [10, 10]], "radius": 20, "scale": 3}),
        json!({"op": "add", "zone": 3, "type": "rock", "pos": [-12.7, 30, -9.15]}),
        json!({"op": "drop", "zone": 3, "index": 1}),
    ];
    let level = edited(&quarters([USUAL; 4]), &ops);
    let dropped = level.map.zones()[3].object(1).unwrap().world_transform().pos;
    let mut start = Start::default();
    start.at = Some(DVec2::new(dropped.x, dropped.z));
    let ray = Ray { origin: dropped.with_y(50.0), direction: DVec3::NEG_Y };
    assert_close(Scene::of(&level).pick_ground(&ray).unwrap().point.y, dropped.y, 0.001);
    assert_close(Play::start(level, start).unwrap().position().y, dropped.y, 0.001);
    assert!(dropped.y.abs() > 0.05);
}

#[test]
fn slopes_are_blocked_and_reach_goes_round_walls_but_not_into_a_ring() {
    let ops = [
        json!({"op": "raise", "points": [[16, 16]], "radius": 9, "falloff": 0.4, "by": 8}),
        json!({"op": "block_slopes", "zone": [0, 1, 2, 3], "degrees": 40}),
        json!({"op": "block", "points": [[0, -32], [0, 0]], "radius": 2}),
    ];
    let level = edited(&quarters([USUAL; 4]), &ops);
    assert_eq!([16.0, 23.0, 28.0].map(|x| is_blocked(&level, [x, 16.0])), [false, true, false]);
    let found = Navigator::default().overview(&level, &Scene::default()).unwrap().walkable_ground();
    let is_reached = |zone: usize, at: [u32; 2]| {
        found[&level.map.zones()[zone].id()].nearest(UVec2::from(at).as_dvec2() / 32.0)[0] > 0
    };
    assert_eq!(
        [is_reached(1, [16, 16]), is_reached(3, [2, 2]), is_reached(3, [16, 16]), is_reached(1, [0, 9])],
        [true, true, false, false]
    );
}

#[test]
fn paint_is_stored_in_ground_tex_and_survives_a_save() {
    let project = Project::new(YARD);
    let paint = |texture, x| json!({"op": "paint", "texture": texture, "points": [[x, 10], [x, 14]], "radius": 2, "falloff": 0});
    let ops = [
        paint("Road", -6),
        paint("cobbles", -2),
        paint("field", 2),
        paint("snow", 2),
        paint("snow", 6),
        json!({"op": "unpaint", "points": [[6, 14]], "radius": 3, "falloff": 0}),
    ];
    let level = save(&project, &edited(&project, &ops));
    assert!(project.text().contains("GroundTex = Terrain\\zone1-ground-") && !project.text().contains("LimTex"));
    let image = level.known_image(&level.map.zones()[1], &ImageRole::Paint).unwrap().unwrap();
    let shares = [-6.0, -2.0, 2.0, 6.0].map(|x| paint::shares_at(&image, DVec2::new(x / 24.0 + 0.5, 0.05)).to_array());
    assert_eq!(shares, [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0], [0.0; 4]]);
    project.write("project.toml", "\n[[ground_textures]]\nname = 'moss'\nimage = 'lost.png'");
    assert_eq!(codes_in(&edited(&project, &[paint("moss", 0)])), ["missing-file"]);
}

#[test]
fn a_heightmap_goes_out_and_comes_back_over_a_block_of_zones() {
    let project = Project::new("");
    let grid =
        |hills| json!({"op": "add_grid", "columns": 3, "rows": 2, "size": 32, "cells": 16, "hills": hills, "seed": 4});
    let hilly = edited(&project, &[grid(12)]);
    let export = editor_exchange::export::Export::Heightmap {
        zones: hilly.map.zones().iter().map(|zone| zone.id()).collect(),
        range: [-5.0, 70.0],
        is_float: false,
    };
    export.prepare(&hilly, None, &project.folder.path().join("hills.png")).unwrap().write().unwrap();
    let import = json!({"op": "import_heightmap", "zone": [0, 1, 2, 3, 4, 5], "file": "hills.png", "range": [-5, 70]});
    let level = edited(&project, &[grid(0), json!({"op": "add", "type": "rock", "at": [-40, 21]}), import]);
    for at in [[-40.0, 21.0], [16.0, 0.0], [47.0, -31.0]] {
        assert_close(height(&level, at), height(&hilly, at), 0.003);
    }
    assert!(height(&level, [-40.0, 21.0]) > 0.6 && codes_in(&level).is_empty() && codes_in(&hilly).is_empty());
}

#[test]
fn a_model_is_baked_and_converted_without_moving_anything() {
    let mut level = store::open(&in_repository("samples/scene2008/scene2.map"), None).unwrap();
    let places = |level: &Level| {
        level.map.zones()[0].objects().skip(1).map(|object| object.world_transform().pos).collect::<Vec<_>>()
    };
    let before = places(&level);
    let ground = level.ground(&level.map.zones()[0], LoadMode::Wait).unwrap();
    edit(&mut level, &[json!({"op": "set", "zone": 0, "index": 0, "properties": {"HeightRange": [-20, 40]}})]);
    assert!(codes_in(&level).contains(&"limtex-mismatch"));
    edit(&mut level, &[json!({"op": "fix", "code": "limtex-mismatch"})]);
    assert!(!codes_in(&level).contains(&"limtex-mismatch") && lim_texes(&level)[0].extension() == "bmp");
    edit(&mut level, &[json!({"op": "make_sculptable", "zone": 0})]);
    let now = level.ground(&level.map.zones()[0], LoadMode::Wait).unwrap();
    for at in [DVec2::new(3.0, 7.0), DVec2::new(-20.0, 11.0), DVec2::new(31.0, -31.0)] {
        assert_close(now.height(at).unwrap(), ground.model_height(at).unwrap(), 0.002);
        assert_eq!(now.is_blocked(at), ground.is_blocked(at));
    }
    assert!(now.surface.is_none() && now.footprint == ground.footprint && places(&level) == before);
}

#[test]
fn an_image_that_somebody_else_saves_is_reloaded_or_merged() {
    let project = quarters([USUAL; 4]);
    let [mut ours, mut theirs] = [(); 2].map(|()| Document::open(&project.map, None).unwrap());
    let sculpt =
        |document: &mut Document, at| drop(document.execute(&raising(document.level(), &[at; 3], 1.0)).unwrap());
    let look = |document: &mut Document| {
        document.level().assets.refresh();
        document.apply_scan(document.start_scan().unwrap().run().unwrap())
    };
    let here = [-30.0, -30.0];
    let there = [-10.0, -10.0];
    let yonder = [-30.0, -8.0];
    let raised = |document: &Document| [here, there, yonder].map(|at| height(document.level(), at) > 0.2);
    catch_up(&mut ours);
    sculpt(&mut theirs, there);
    theirs.save_to(&project.map).unwrap();
    assert!(matches!(look(&mut theirs), ScanOutcome::Unchanged));
    assert!(
        matches!(look(&mut ours), ScanOutcome::Changed(_))
            && raised(&ours) == [false, true, false]
            && !ours.has_unsaved_work()
    );

    sculpt(&mut ours, here);
    sculpt(&mut theirs, yonder);
    theirs.save_to(&project.map).unwrap();
    assert!(ours.save_to(&project.map).unwrap_err().to_string().contains("0.png: it has changed on disk"));
    assert!(matches!(look(&mut ours), ScanOutcome::Changed(news) if news.is_merged && news.conflicts == 0));
    ours.save_to(&project.map).unwrap();
    assert_eq!(raised(&Document::open(&project.map, None).unwrap()), [true; 3]);
}

#[test]
fn the_history_forgets_its_oldest_steps_past_its_budget() {
    let project = quarters([USUAL; 4]);
    let mut document = Document::open(&project.map, None).unwrap();
    document.set_undo_budget(100_000);
    let heights: Vec<_> = (0..40)
        .map(|_| {
            document.execute(&raising(document.level(), &[[-16.0, -16.0]], 0.3)).unwrap();
            height(document.level(), [-16.0, -16.0])
        })
        .collect();
    // Each step holds one tile of 33 x 33 pixels.
    let forgotten = document.history().forgotten();
    assert!(document.history().weight() <= 100_000 && (29..=32).contains(&forgotten), "{forgotten}");
    for _ in 0..40 {
        assert_eq!(document.undo(), None);
    }
    assert_eq!(
        (height(document.level(), [-16.0, -16.0]), document.history().undo_label()),
        (heights[forgotten - 1], None)
    );
    document.go_to(40);
    assert_eq!(height(document.level(), [-16.0, -16.0]), heights[39]);
}

#[test]
fn the_sample_s_script_still_makes_the_sample() {
    let project = Project::new("");
    let sample = store::open(&in_repository("samples/valley/valley.map"), None).unwrap();
    let mut level = project.level();
    level.name_images_for(&project.map.with_file_name("valley.map"));
    let warnings = editor_session::script::run(
        &mut level,
        &std::fs::read_to_string(in_repository("samples/valley.jsonl")).unwrap(),
    );
    assert!(
        warnings.unwrap().is_empty() && text_of(&level) == text_of(&sample) && lim_texes(&level) == lim_texes(&sample)
    );
}

#[test]
fn saving_never_changes_the_ground_of_another_map() {
    let project = quarters([USUAL; 4]);
    let mut document = Document::open(&project.map, None).unwrap();
    let copy = project.folder.path().join("copy.map");
    let mut sculpt_and_save = |at: [f64; 2]| {
        document.execute(&raising(document.level(), &[at; 9], 1.0)).unwrap();
        document.save_to(&copy).unwrap().pop()
    };
    let remarks = [[-16.0, -16.0], [-10.0, -10.0], [16.0, 16.0]].map(&mut sculpt_and_save);
    assert_eq!(
        remarks[0].as_deref(),
        Some("yard.map uses the same ground, so the edits went to new images, such as copy-0.png")
    );
    let old = project.level();
    let new = store::open(&copy, None).unwrap();
    assert!(remarks[1].is_none() && lim_texes(&old) == lim_texes(&quarters([USUAL; 4]).level()));
    assert!([[-16.0, -16.0], [-10.0, -10.0], [16.0, 16.0]].into_iter().all(|at| height(&new, at) > 1.0));
}
