//! No stroke opens a seam, and the fix closes one.

use editor_testing::ground::LimTexFormat::{Grey8Tga, Grey16Png, Rgb8Bmp, Rgb16Png};
use editor_testing::ground::{GroundSpec, USUAL, height, height_in, lim_texes, quarters, save, widest_gap};
use editor_testing::{Project, YARD, assert_close, codes_in, seeded};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::fixtures::{edit, edited};

const MIXES: [[GroundSpec; 4]; 5] = [
    [USUAL; 4],
    [
        GroundSpec::new(16, Rgb16Png, [-17, 34]),
        GroundSpec::new(64, Rgb16Png, [-51, 102]),
        GroundSpec::new(128, Rgb16Png, [-5, 10]),
        USUAL,
    ],
    [
        GroundSpec::new(31, Rgb16Png, [-17, 34]),
        GroundSpec::new(48, Grey16Png, [-17, 34]),
        GroundSpec::new(20, Rgb16Png, [-17, 34]),
        GroundSpec::new(64, Rgb16Png, [-17, 34]),
    ],
    [
        GroundSpec::new(16, Rgb8Bmp, [-17, 34]),
        USUAL,
        GroundSpec::new(64, Rgb16Png, [-51, 102]),
        GroundSpec::new(16, Grey8Tga, [-17, 34]),
    ],
    [
        GroundSpec::new(16, Rgb8Bmp, [-34, 68]),
        GroundSpec::new(32, Rgb8Bmp, [-34, 68]),
        GroundSpec::new(32, Grey8Tga, [-34, 68]),
        GroundSpec::new(16, Rgb16Png, [-17, 34]),
    ],
];

fn stroke() -> impl Strategy<Value = Value> {
    let op = prop::sample::select(vec!["raise", "lower", "noise", "smooth", "flatten", "ramp"]);
    let point = [-14.0..14.0, -14.0..14.0];
    (op, [point.clone(), point], 1.0..14.0, 0.0..=1.0).prop_map(
        |(op, points, radius, falloff)| json!({"op": op, "points": points, "radius": radius, "falloff": falloff}),
    )
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn strokes_open_no_seam_whatever_the_resolutions_and_undo_to_the_exact_pixels(
        mix in 0..MIXES.len(),
        strokes in prop::collection::vec(stroke(), 1..6),
    ) {
        let project = quarters(MIXES[mix]);
        let level = edited(&project, &strokes);
        prop_assert!(widest_gap(&level) <= 0.1, "{}", widest_gap(&level));
        let undone = edited(&project, &[strokes.clone(), vec![json!({"op": "undo"}); strokes.len()]].concat());
        prop_assert!(lim_texes(&undone) == lim_texes(&project.level()));
    }
}

#[test]
fn where_four_zones_meet_all_four_rise_alike() {
    for mix in MIXES {
        let project = quarters(mix);
        let level =
            save(&project, &edited(&project, &[json!({"op": "raise", "points": [[0, 0]], "radius": 12, "by": 6})]));
        for zone in 0..4 {
            assert_close(height_in(&level, zone, [0.0, 0.0]), 6.0, 0.41);
        }
        assert!(widest_gap(&level) <= 0.1 && codes_in(&level).is_empty(), "{mix:?}");
    }
}

#[test]
fn a_stroke_runs_on_through_a_link_that_wraps_around() {
    let project = quarters([USUAL; 4]);
    let links = [(0, "left", 1), (2, "left", 3), (0, "bottom", 2), (1, "bottom", 3)];
    let mut level =
        edited(&project, &links.map(|(zone, side, to)| json!({"op": "link", "zone": zone, "side": side, "to": to})));
    edit(&mut level, &[json!({"op": "raise", "points": [[31, 31]], "radius": 10, "falloff": 0.5, "by": 4})]);
    assert_close(height(&level, [-31.0, -31.0]), 4.0, 0.01);
    assert_eq!(codes_in(&level), [""; 0]);
}

#[test]
fn a_corner_in_the_middle_of_a_longer_edge_stays_on_it() {
    let small = |number, x, links| {
        format!(
            "[zone {number}\\] [nanoterra\\] Pos = {x}; 0; 18; Size = 12; 12; Neighbors = {links}; [\\nanoterra] [\\zone {number}]\n"
        )
    };
    let text = format!(
        "{}{}{}",
        &YARD[..YARD.find("[zone 1").unwrap()],
        small(1, -6, "-1; -1; 2; 0"),
        small(2, 6, "1; -1; -1; -1")
    );
    let level = edited(&Project::new(&text), &[json!({"op": "raise", "points": [[1, 11], [-2, 14]], "radius": 3})]);
    for (one, other, at) in
        [(0, 1, [-0.4, 12.0]), (0, 2, [0.0, 12.0]), (0, 2, [1.3, 12.0]), (1, 2, [0.0, 12.0]), (1, 2, [0.0, 12.1])]
    {
        assert_close(height_in(&level, one, at), height_in(&level, other, at), 0.01);
    }
    assert!(height(&level, [0.0, 12.0]) > 0.3);
}

#[test]
fn a_stroke_fades_out_towards_a_modelled_zone_and_says_so() {
    let text = YARD.replace("[zone 1\\]\n  [nanoterra\\]", "[zone 1\\]\n[zoneobjects\\] mesh nanoterra2 Models/water.glb; [\\zoneobjects]\n[nanoterra2\\] Scale = 1.2; 1; 1.2;");
    let project = Project::new(&text.replace("[\\nanoterra]\n[\\zone 1", "[\\nanoterra2]\n[\\zone 1"));
    let mut level = project.level();
    let warnings =
        edit(&mut level, &[json!({"op": "raise", "points": [[0, 9]], "radius": 8, "falloff": 0.2, "by": 3})]);
    assert_eq!(warnings, ["the ground of zone 1 is a model, which cannot be sculpted or painted"]);
    assert!(height(&level, [0.0, 6.0]) > 2.9 && codes_in(&level).is_empty());
}

#[test]
fn a_cliff_between_two_zones_is_not_pulled_shut() {
    let ops = [
        json!({"op": "move_zone", "zone": 1, "by": [0, 5, 0]}),
        json!({"op": "raise", "points": [[0, -16]], "radius": 6, "by": 1}),
    ];
    let level = edited(&quarters([USUAL; 4]), &ops);
    assert_close(height_in(&level, 1, [0.0, -16.0]) - height_in(&level, 0, [0.0, -16.0]), 5.0, 0.01);
}

#[test]
fn the_fix_closes_uneven_seams_and_opens_no_others() {
    for (mix, zone) in MIXES.into_iter().zip([0, 1, 2, 3, 1]) {
        let project = quarters(mix);
        let mut level = project.level();
        edit(&mut level, &[json!({"op": "import_heightmap", "zone": zone, "file": "slope.png", "range": [1, 14]})]);
        assert_eq!(codes_in(&level), ["seam"; 2]);
        edit(&mut level, &[json!({"op": "fix", "code": "seam"})]);
        assert!(widest_gap(&level) <= 0.1, "{mix:?}: {}", widest_gap(&level));
    }
}
