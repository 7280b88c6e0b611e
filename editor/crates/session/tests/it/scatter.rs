use editor_testing::ground::{USUAL, height, quarters};
use editor_testing::{Project, assert_close, codes_in, text_of};
use engine_level::Level;
use engine_map::Object;
use glam::{DVec3, Vec3Swizzles};
use serde_json::json;

use crate::fixtures::{edit, edited};

fn of_type<'a>(level: &'a Level, name: &str) -> Vec<Object<'a>> {
    level
        .map
        .zones()
        .iter()
        .flat_map(|zone| zone.objects())
        .filter(|object| object.type_name().as_str() == name)
        .collect()
}

fn places(level: &Level, name: &str) -> Vec<DVec3> {
    of_type(level, name).iter().map(|object| object.world_transform().pos).collect()
}

#[test]
fn a_stroke_fills_the_zones_under_it_by_weight_and_spacing_and_is_repeatable() {
    let project = quarters([USUAL; 4]);
    let stroke = |seed| json!({"op": "scatter", "types": {"pine": 3, "oak": 1}, "points": [[-8, 0], [8, 0]], "radius": 22, "falloff": 0, "density": 40, "spacing": 1.5, "scale": [2, 3], "tilt": 5, "seed": seed});
    let level = edited(&project, &[json!({"op": "raise", "points": [[0, 0]], "radius": 30, "by": 3}), stroke(1)]);
    let pines = places(&level, "pine");
    let oaks = places(&level, "oak");
    assert!((2.2..4.0).contains(&(pines.len() as f64 / oaks.len() as f64)) && oaks.len() > 50);
    let all = [pines, oaks].concat();
    assert!(
        all.iter()
            .enumerate()
            .all(|(index, one)| all[..index].iter().all(|other| one.xz().distance(other.xz()) >= 1.5))
    );
    assert!(all.iter().all(|at| at.xz().distance([at.x.clamp(-8.0, 8.0), 0.0].into()) <= 22.01));
    let varies = |object: &Object<'_>| {
        (2.0..=3.0).contains(&object.transform().scale.y) && object.transform().rotate.xz().length() <= 0.089
    };
    assert!(of_type(&level, "pine").iter().all(varies) && codes_in(&level).is_empty());
    let texts = [vec![stroke(1)], vec![stroke(1), stroke(1)], vec![stroke(2)], vec![stroke(1), json!({"op": "undo"})]]
        .map(|ops| text_of(&edited(&project, &ops)));
    assert!(texts[0] == texts[1] && texts[0] != texts[2] && texts[3] == project.text());
}

#[test]
fn a_fill_keeps_off_steep_high_blocked_and_painted_ground_and_out_of_houses() {
    let ops = [
        json!({"op": "raise", "points": [[8, 8]], "radius": 6, "falloff": 0.5, "by": 5}),
        json!({"op": "block", "points": [[24, 8]], "radius": 4}),
        json!({"op": "paint", "texture": "road", "points": [[0, 18], [32, 18]], "radius": 2, "falloff": 0}),
        json!({"op": "add", "type": "house", "at": [16, 26]}),
        json!({"op": "fill", "zone": 3, "types": "bush", "density": 100, "spacing": 0, "slope": [0, 10], "height": [-1, 2], "keep_off": ["road"]}),
    ];
    let bushes = places(&edited(&quarters([USUAL; 4]), &ops), "bush");
    let is_clear = |centre: [f64; 2], radius| bushes.iter().all(|at| at.xz().distance(centre.into()) > radius);
    assert!(is_clear([8.0, 8.0], 5.5) && is_clear([24.0, 8.0], 3.4) && is_clear([16.0, 26.0], 2.5));
    assert!(bushes.len() > 500 && bushes.iter().all(|at| (at.z - 18.0).abs() > 2.0 && at.xz().min_element() >= 0.0));
}

#[test]
fn the_eraser_takes_only_its_types_under_the_brush() {
    let mut level = edited(
        &quarters([USUAL; 4]),
        &[json!({"op": "fill", "zone": [0, 1], "types": ["pine", "oak"], "density": 10})],
    );
    let pines = places(&level, "pine");
    let oaks = places(&level, "oak");
    edit(&mut level, &[json!({"op": "erase", "types": "pine", "points": [[-32, -10], [32, -10]], "radius": 5})]);
    let kept: Vec<_> = pines.iter().copied().filter(|at| (at.z + 10.0).abs() > 5.0).collect();
    assert!(kept.len() < pines.len() && places(&level, "pine") == kept && places(&level, "oak") == oaks);
}

#[test]
fn a_fence_is_laid_end_to_end_up_a_slope_and_round_a_corner() {
    let ramp = json!({"op": "ramp", "points": [[-30, 0], [30, 0]], "heights": [-6, 9], "radius": 30, "falloff": 0});
    let level = edited(
        &quarters([USUAL; 4]),
        &[ramp, json!({"op": "place_along", "types": "fence", "points": [[-9, 3], [6, 3], [11, 15]]})],
    );
    let ends = |object: &Object<'_>| {
        [-1.0, 1.0].map(|x| object.world_transform().matrix(Default::default()).transform_point3(DVec3::X * x))
    };
    let mut pieces: Vec<_> = of_type(&level, "fence").iter().map(ends).collect();
    pieces.sort_by(|left, right| left[0].x.total_cmp(&right[0].x));
    assert!(pieces.len() == 15 && pieces.windows(2).all(|pair| pair[0][1].distance(pair[1][0]) < 0.01), "{pieces:?}");
    for end in pieces.iter().flatten() {
        assert_close(end.y, height(&level, end.xz().into()), 0.01);
    }
    assert!(pieces[14][1].xz().abs_diff_eq([11.0, 15.0].into(), 0.01) && codes_in(&level).is_empty());
}

#[test]
fn an_avenue_stands_at_intervals_on_both_sides() {
    let avenue = json!({"op": "place_along", "types": "oak", "points": [[5, 4], [5, 20]], "spacing": 8, "offset": 3});
    let found: Vec<_> =
        places(&edited(&quarters([USUAL; 4]), &[avenue]), "oak").iter().map(|at| at.xz().to_array()).collect();
    assert_eq!(found, [[2.0, 4.0], [2.0, 12.0], [2.0, 20.0], [8.0, 4.0], [8.0, 12.0], [8.0, 20.0]]);
    let ring = json!({"op": "place_along", "types": "oak", "points": [[0, 0], [10, 0], [10, 10], [0, 10], [0, 0]], "spacing": 5});
    assert_eq!(places(&edited(&quarters([USUAL; 4]), &[ring]), "oak").len(), 8);
}

#[test]
fn bad_lines_are_refused_with_their_cause() {
    let cases = [
        (json!({"op": "raise", "points": [[0, 0]]}), "`radius`"),
        (json!({"op": "raise", "points": [[900, 0]], "radius": 2}), "lies on a zone"),
        (json!({"op": "raise", "points": [[0, 0], [1e8, 0]], "radius": 0.01}), "too long"),
        (json!({"op": "smooth", "points": [[0, 0]], "radius": 2, "strenght": 1}), "unknown field `strenght`"),
        (json!({"op": "ramp", "points": [[0, 0]], "radius": 2}), "two points"),
        (json!({"op": "paint", "texture": "lava", "points": [[0, 0]], "radius": 2}), "they are road, cobbles"),
        (json!({"op": "height_range", "zone": 0, "range": [1, 2]}), "cannot hold"),
        (json!({"op": "import_heightmap", "zone": 0, "file": "yard.map"}), "yard.map: it is not"),
        (json!({"op": "fill", "zone": 0, "types": "yeti"}), "`yeti` has no model"),
        (json!({"op": "fill", "zone": 0, "types": "oak", "density": 1e9}), "two million"),
        (json!({"op": "fill", "zone": 0, "types": "oak", "radius": 1}), "unknown field `radius`"),
        (json!({"op": "place_along", "types": "oak", "points": [[0, 0], [9, 9]], "spacing": 0}), "the spacing"),
        (json!({"op": "erase", "types": "pien", "points": [[0, 0]], "radius": 1}), "no type `pien`"),
        (json!({"op": "add_grid", "columns": 0}), "from 1 to 32"),
    ];
    let project = quarters([USUAL; 4]);
    for (op, cause) in cases {
        let refusal = editor_session::script::run(&mut project.level(), &op.to_string()).unwrap_err().cause.to_string();
        assert!(refusal.contains(cause), "{op}: {refusal}");
    }
}

#[test]
fn a_fill_gives_an_exact_count_all_over_the_zone_and_clear_of_the_road() {
    let project = Project::new("");
    let fill = |count| {
        let road = json!({"op": "paint", "texture": "road", "points": [[-64, 0], [64, 0]], "radius": 2, "falloff": 0});
        let fill = json!({"op": "fill", "zone": 0, "types": "pine", "count": count, "keep_off": ["road"], "margin": 4});
        let mut level = project.level();
        let warnings =
            editor_session::script::run(&mut level, &format!("{}\n{road}\n{fill}", json!({"op": "add_grid"}))).unwrap();
        (places(&level, "pine"), warnings)
    };
    let (pines, warnings) = fill(600);
    assert!(pines.len() == 600 && warnings.is_empty() && pines.iter().all(|at| at.z.abs() > 5.5));
    assert!((110..190).contains(&pines.iter().filter(|at| at.x > 0.0 && at.z > 0.0).count()));
    let (pines, warnings) = fill(3000);
    assert!(warnings[0].message.to_string().starts_with(&format!("only {} of 3000 fit", pines.len())));
}

#[test]
fn a_count_is_reached_in_a_small_clearing_and_again_and_a_zone_with_no_room_is_named() {
    let mut level = Project::new("").level();
    let script = r#"{"op": "add_grid", "columns": 2}
        {"op": "block", "points": [[-128, 0], [256, 0]], "radius": 120, "falloff": 0}
        {"op": "free", "points": [[-32, 0]], "radius": 3, "falloff": 0}"#;
    editor_session::script::run(&mut level, script).unwrap();
    for total in [10, 20] {
        let fill = json!({"op": "fill", "zone": [0, 1], "types": "pine", "count": 10, "spacing": 0});
        let warnings = editor_session::script::run(&mut level, &fill.to_string()).unwrap();
        assert_eq!(places(&level, "pine").len(), total);
        assert!(
            warnings.len() == 1 && warnings[0].message.to_string().starts_with("only 0 of 10 fit in zone 1"),
            "{warnings:?}"
        );
    }
}

/// A `.x` model of upright blocks, each from one X and Z to another. Without a roof, a block is only its four walls.
fn blocks(all: &[[f64; 4]], has_roof: bool) -> String {
    let block = |&[left, near, right, far]: &[f64; 4]| {
        let corners =
            |y| [(left, near), (left, far), (right, far), (right, near)].map(|(x, z)| format!("{x};{y};{z};"));
        let (count, roof) = if has_roof { (5, "4;4,5,6,7;") } else { (4, "") };
        let faces = format!("{count}; 4;0,1,5,4; 4;1,2,6,5; 4;2,3,7,6; 4;3,0,4,7; {roof}");
        format!("Mesh {{ 8; {} {faces} }}\n", [corners(0), corners(5)].concat().concat())
    };
    all.iter().map(block).fold("xof 0303txt 0032\n".to_owned(), |text, mesh| text + &mesh)
}

#[test]
fn scatter_keeps_out_of_a_building_s_real_footprint_and_fills_the_ground_beside_it() {
    const SQUARE: &[[f64; 4]] = &[[0.0, 0.0, 14.0, 14.0]];
    const COURTYARD: &[[f64; 4]] =
        &[[0.0, 0.0, 20.0, 4.0], [0.0, 4.0, 4.0, 16.0], [16.0, 4.0, 20.0, 16.0], [0.0, 16.0, 20.0, 20.0]];
    let quarter = std::f64::consts::FRAC_PI_2;
    // Its blocks, whether they have roofs, and the values that it is added to zone 3 with.
    let cases: [(&[[f64; 4]], bool, _); 8] = [
        (SQUARE, true, json!({"pos": [-8, 0, -8]})),
        (SQUARE, false, json!({"pos": [-8, 0, -8]})),
        (SQUARE, true, json!({"pos": [-4, 0, -10], "rotate": [0, -0.6, 0], "scale": [0.4, 1, 1.5]})),
        (SQUARE, true, json!({"pos": [8, 0, 8], "scale": [-1, 1, -1]})),
        (&[[0.0, 0.0, 20.0, 6.0], [0.0, 6.0, 6.0, 20.0]], true, json!({"pos": [-10, 0, -10]})),
        (&[[0.0, 0.0, 0.1, 0.1]], true, json!({"pos": [-10, 0, -10], "scale": [200, 1, 100]})),
        (COURTYARD, true, json!({"pos": [-10, 0, -10]})),
        // Its origin is in a zone that is neither filled nor near what is.
        (&[[-48.0, -48.0, -36.0, -30.0]], true, json!({"pos": [10, 0, 10]})),
    ];
    for (place, (shape, has_roof, mut add)) in cases.into_iter().enumerate() {
        let project = quarters([USUAL; 4]);
        project.write("keep.x", blocks(shape, has_roof));
        add.as_object_mut()
            .unwrap()
            .extend(json!({"op": "add", "zone": 3, "type": "keep", "model": "keep.x"}).as_object().unwrap().clone());
        let (zone, middle) = if shape[0][0] < 0.0 { (0, -16) } else { (3, 16) };
        let fill = json!({"op": "fill", "zone": zone, "types": "pine", "density": 200, "spacing": 0});
        let brush = json!({"op": "scatter", "points": [[middle, middle]], "radius": 24, "falloff": 0, "types": "pine", "density": 200, "spacing": 0});
        for op in [fill, brush] {
            let level = edited(&project, &[add.clone(), op]);
            let matrix = of_type(&level, "keep")[0].world_transform().matrix(Default::default());
            let distance = |point: DVec3| {
                let own = matrix.inverse().transform_point3(point).xz();
                let nearest = |rectangle: &[f64; 4]| {
                    own.clamp([rectangle[0], rectangle[1]].into(), [rectangle[2], rectangle[3]].into())
                        .extend(0.0)
                        .xzy()
                };
                shape
                    .iter()
                    .map(|rectangle| matrix.transform_point3(nearest(rectangle)).xz().distance(point.xz()))
                    .fold(f64::MAX, f64::min)
            };
            let pines = places(&level, "pine");
            assert_eq!(pines.iter().find(|pine| distance(**pine) < 0.3), None, "case {place}");
            let ground = (0..15 * 15).map(|index| {
                DVec3::new(f64::from(middle + index % 15 * 2 - 14), 0.0, f64::from(middle + index / 15 * 2 - 14))
            });
            let mut open = ground.filter(|point| distance(*point) > 1.5);
            assert_eq!(
                open.find(|point| pines.iter().all(|pine| pine.xz().distance(point.xz()) > 1.2)),
                None,
                "case {place}"
            );
        }
    }
    // A model with Z up, which is stood up by a quarter turn about X, covers what its height did.
    let project = quarters([USUAL; 4]);
    project.write("keep.x", blocks(SQUARE, true));
    let add = json!({"op": "add", "zone": 3, "type": "keep", "model": "keep.x", "rotate": [-quarter, 0, 0]});
    let fill = json!({"op": "fill", "zone": 3, "types": "pine", "density": 200, "spacing": 0});
    let pines = places(&edited(&project, &[add, fill]), "pine");
    let any_in = |z: std::ops::Range<f64>| pines.iter().any(|at| (16.0..30.0).contains(&at.x) && z.contains(&at.z));
    assert_eq!([any_in(11.0..16.0), any_in(17.0..19.0)], [false, true]);
}

#[test]
fn a_fence_and_what_was_aligned_to_the_slope_go_on_leaning_with_ground_that_is_sculpted() {
    let ramp =
        |heights| json!({"op": "ramp", "points": [[-30, 0], [30, 0]], "heights": heights, "radius": 30, "falloff": 0});
    for before in [[0, 0], [8, -4]] {
        let ops = [
            ramp(before),
            json!({"op": "place_along", "types": "fence", "points": [[-9, 3], [6, 3], [11, 15]]}),
            json!({"op": "add", "type": "pine", "at": [-9, -9]}),
            json!({"op": "add", "type": "rock", "at": [-12, -9]}),
            json!({"op": "align_to_slope", "zone": 0, "index": 2}),
            json!({"op": "add", "type": "door", "at": [-15, -9]}),
            ramp([-6, 12]),
        ];
        let level = edited(&quarters([USUAL; 4]), &ops);
        let matrix = |object: &Object<'_>| object.world_transform().matrix(Default::default());
        let ends = of_type(&level, "fence")
            .iter()
            .flat_map(|object| [-1.0, 1.0].map(|x| matrix(object).transform_point3(DVec3::X * x)))
            .collect::<Vec<_>>();
        for end in &ends {
            assert_close(end.y, height(&level, end.xz().into()), 0.02);
        }
        let joined = ends.iter().filter(|end| ends.iter().filter(|other| other.distance(**end) < 0.02).count() == 2);
        assert_eq!(joined.count(), ends.len() - 2);
        let up = |name| matrix(&of_type(&level, name)[0]).transform_vector3(DVec3::Y);
        assert_eq!([up("pine"), up("door")], [DVec3::Y; 2]);
        // On level ground, nothing shows that the rock was meant to lean.
        let normal = if before == [0, 0] { DVec3::Y } else { DVec3::new(-0.3, 1.0, 0.0).normalize() };
        assert!(up("rock").abs_diff_eq(normal, 0.005), "{}", up("rock"));
    }
}

#[test]
fn scatter_keeps_out_of_a_building_whose_type_is_in_the_mix() {
    let project = quarters([USUAL; 4]);
    let barn = json!({"op": "add", "zone": 0, "type": "barn", "pos": [0, 0, 0]});
    let fill = json!({"op": "fill", "zone": 0, "types": {"barn": 1e-9, "pine": 1}, "density": 60, "spacing": 1});
    let level = edited(&project, &[barn, fill]);
    let pines: Vec<_> = level.map.zones()[0].objects().skip(2).map(|pine| pine.transform().pos).collect();
    assert!(pines.len() > 100 && !pines.iter().any(|pos| pos.x.abs() < 2.5 && pos.z.abs() < 2.5), "{}", pines.len());
}
