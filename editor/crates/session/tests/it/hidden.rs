//! What is left out for standing behind a hill, or deep in a crowd, must not have shown.

use editor_testing::Project;
use editor_testing::ground::LimTexFormat::Rgb16Png;
use editor_testing::ground::{GroundSpec, quarters};
use editor_testing::pictures::{differing, share_wrong};
use engine_level::Level;
use engine_render::View;
use serde_json::{Value, json};

use crate::fixtures::edited;
use crate::support::{Offscreen, view_from};

/// A wood in the two far zones, and a ridge between it and the eye.
fn wood_behind_a_ridge(project: &Project, more: &[Value]) -> Level {
    let mut ops = vec![json!({"op": "raise", "points": [[-31, -8], [31, -8]], "radius": 11, "falloff": 0.5, "by": 8})];
    let tree = |rank: u32| json!({"op": "add", "type": "bush", "at": [f64::from(rank % 30) * 1.5 - 22.0, f64::from(rank / 30) + 10.0]});
    ops.extend((0..600).map(tree).chain(more.iter().cloned()));
    edited(project, &ops)
}

#[test]
fn what_stands_behind_a_hill_is_left_out_unless_it_shows_over_it_or_through_a_hole() {
    let project = quarters([GroundSpec::new(64, Rgb16Png, [-17, 34]); 4]);
    let mut offscreen = Offscreen::new();
    let mut draw =
        |level: &Level, height: f64| offscreen.draw(level, view_from([1.0, height, -30.0], [1.0, height, 0.0]));
    let level = wood_behind_a_ridge(&project, &[]);
    // Ground with a hole hides nothing, and this hole is out of view.
    let pierced = wood_behind_a_ridge(&project, &[json!({"op": "hole", "points": [[28, -29]], "radius": 2})]);
    let drawn = [2.0, 8.0, 11.0, 14.0, 20.0].map(|height| {
        let [(culled, few), (full, all)] = [&level, &pierced].map(|level| draw(level, height));
        assert!(differing(&culled, &full) < 8, "at {height}: {}", differing(&culled, &full));
        assert!(all.instances > 400, "{all:?}");
        few.instances
    });
    assert!(drawn[0] < 10 && drawn[4] > 400, "{drawn:?}");
}

/// A zone with a bush on every square unit or so, of all sizes.
fn thicket(count: u32) -> Project {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut bush = |_| {
        let [x, z, scale] = [rng.f64() * 120.0 - 60.0, rng.f64() * 120.0 - 60.0, 0.5 + 1.5 * rng.f64()];
        format!("[bush\\] Pos = {x:.2}; 0; {z:.2}; Scale = {scale:.2}; {scale:.2}; {scale:.2}; [\\bush]\n")
    };
    let bushes: String = (0..count).map(&mut bush).collect();
    Project::new(&format!(
        "[zone 0\\]\n[zoneobjects\\] mesh bush 'Models/bush.glb'; [\\zoneobjects]\n\
         [nanoterra\\] Pos = 0; 0; 0; Size = 120; 120; [\\nanoterra]\n{bushes}[\\zone 0]\n"
    ))
}

#[test]
fn of_a_dense_crowd_only_what_stands_out_is_drawn_and_it_looks_the_same() {
    let [crowd, bare] = [thicket(25_000), thicket(0)];
    let mut offscreen = Offscreen::new();
    let view = view_from([0.0, 10.0, -60.0], [0.0, 0.0, 0.0]);
    let [(culled, few), (full, all)] = [true, false].map(|lod| offscreen.draw(&crowd.level(), View { lod, ..view }));
    let wrong = share_wrong(&culled, &full, &offscreen.draw(&bare.level(), view).0);
    assert!(few.instances * 3 < all.instances * 2 && wrong <= 0.05, "{few:?} {all:?} {wrong}");
}
