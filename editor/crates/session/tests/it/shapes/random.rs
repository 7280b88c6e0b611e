//! Random edits of shapes, sculpts, undos and reopenings.

use editor_edit::shape::Kind;
use editor_session::script;
use editor_testing::ground::{height, save};
use editor_versioning::compare::{Conflict, Merged};
use engine_level::Level;
use engine_level::prelude::*;
use fastrand::Rng;
use serde_json::{Value, json};

use super::nearest;
use super::teams::merged_levels;
use crate::fixtures::edit;
use crate::fixtures::shapes::{assert_as_afresh, hills, places};

fn point(rng: &mut Rng) -> [i32; 2] {
    [rng.i32(-70..70), rng.i32(-36..36)]
}

fn points(rng: &mut Rng, fewest: usize) -> Value {
    let with_extras = |rng: &mut Rng| match rng.usize(..8) {
        0 => json!({"at": point(rng), "width": rng.u32(3..9)}),
        1 => json!({"at": point(rng), "bridge": true}),
        2 => json!({"at": point(rng), "sharp": true, "gate": rng.bool()}),
        _ => json!(point(rng)),
    };
    (0..rng.usize(fewest..5)).map(|_| with_extras(rng)).collect()
}

fn new_shape(rng: &mut Rng) -> Value {
    match rng.usize(..8) {
        0 => json!({"op": "add_road", "points": points(rng, 2), "width": rng.u32(3..8)}),
        1 => json!({"op": "add_road", "points": points(rng, 2), "lamps": "lamp", "fences": "fence"}),
        2 => json!({"op": "add_river", "points": points(rng, 2), "width": 5, "depth": 1}),
        3 => json!({"op": "add_lake", "at": point(rng)}),
        4 | 5 => json!({"op": "add_area", "points": points(rng, 3), "types": ["pine", "oak"], "clumping": rng.f64()}),
        6 => {
            json!({"op": "add_area", "points": points(rng, 3), "clearing": true, "flatten": rng.bool(), "texture": "field"})
        }
        _ => json!({"op": "add_line", "points": points(rng, 2), "types": "fence", "corner": "lamp"}),
    }
}

fn sculpt(rng: &mut Rng) -> Value {
    match rng.usize(..4) {
        0 => json!({"op": "paint", "texture": "rock", "points": [point(rng)], "radius": 9}),
        1 => json!({"op": "block", "points": [point(rng)], "radius": 7}),
        _ => json!({"op": "raise", "points": [point(rng), point(rng)], "radius": 12, "by": rng.i32(1..4)}),
    }
}

fn random_op(level: &Level, rng: &mut Rng, may_bake: bool) -> Value {
    let shapes = editor_edit::shape::in_order(level);
    let (Some(shape), Some(other)) = (rng.choice(&shapes), rng.choice(&shapes)) else { return new_shape(rng) };
    let uids = [shape.uid.as_str()];
    let mut moved: Vec<_> = shape.points.iter().map(|point| point.at.to_array()).collect();
    let index = rng.usize(..moved.len());
    moved[index][1] += f64::from(rng.i32(-12..12));
    let generated = ["pine", "fence"].into_iter().find(|name| !places(level, name).is_empty() && rng.bool());
    match (rng.usize(..20), generated) {
        (0..=3, _) => json!({"op": "reshape", "uids": uids, "points": moved}),
        (4, _) => json!({"op": "reshape", "uids": uids, "points": points(rng, 3)}),
        (5, _) => json!({"op": "remove", "uids": uids}),
        (6, _) => json!({"op": "set_shape", "uids": uids, "order": rng.i32(-2..3)}),
        (7, _) => json!({"op": "split_shape", "uids": uids, "point": 1}),
        (8, _) => json!({"op": "join_shapes", "uids": [uids[0], other.uid.as_str()]}),
        (9, _) => json!({"op": "slide", "uids": uids, "by": [rng.i32(-9..9), rng.i32(-9..9)]}),
        (10, Some(name)) => json!({"op": "remove", "objects": nearest(level, name, point(rng).map(f64::from))}),
        (11, Some(name)) => {
            json!({"op": "slide", "objects": nearest(level, name, point(rng).map(f64::from)), "by": [1, 2]})
        }
        (12, _) => json!({"op": "add", "type": rng.choice(["house", "bush"]), "at": point(rng)}),
        (13, _) if may_bake => json!({"op": "bake_shape", "uids": uids}),
        (13..=16, _) => sculpt(rng),
        _ => new_shape(rng),
    }
}

#[test]
fn any_sequence_of_edits_sculpts_undos_and_reopenings_equals_generating_afresh() {
    let seeds = std::env::var("SHAPE_SEEDS").map_or(8, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let project = hills(&[json!({"op": "fill", "zone": [0, 1], "types": "bush", "density": 0.4})]);
        let mut level = project.level();
        let mut accepted = 0;
        for _ in 0..16 {
            let op = random_op(&level, &mut rng, true);
            let text = match rng.usize(..6) {
                0 => format!("{op}\n{}\n{}", sculpt(&mut rng), json!({"op": "undo"})),
                1 => format!("{op}\n{}\n{}", json!({"op": "undo"}), json!({"op": "redo"})),
                _ => op.to_string(),
            };
            println!("# seed {seed}\n{text}");
            accepted += usize::from(script::run(&mut level, &text).is_ok());
            if rng.usize(..5) == 0 {
                level = save(&project, &level);
            }
            assert_as_afresh(&level);
        }
        assert!(accepted > 8, "only {accepted} edits of seed {seed} were accepted");
    }
}

#[test]
fn removing_every_shape_leaves_just_the_sculpting() {
    for seed in 100..104 {
        let mut rng = Rng::with_seed(seed);
        let project = hills(&[]);
        let [mut shaped, mut plain] = [project.level(), project.level()];
        for _ in 0..12 {
            let op = random_op(&shaped, &mut rng, false);
            println!("# seed {seed}\n{op}");
            let is_sculpt = ["raise", "paint", "block"].contains(&op["op"].as_str().unwrap());
            if script::run(&mut shaped, &op.to_string()).is_ok() && is_sculpt {
                edit(&mut plain, &[op]);
            }
        }
        for shape in editor_edit::shape::in_order(&shaped) {
            edit(&mut shaped, &[json!({"op": "remove", "uids": [shape.uid.as_str()]})]);
        }
        for at in (-31..32).flat_map(|z| (-63..64).map(move |x| [f64::from(x), f64::from(z)])) {
            editor_testing::assert_close(height(&shaped, at), height(&plain, at), 0.01);
        }
        assert!(shaped.map.zones().iter().all(|zone| !zone.terrain().unwrap().has_underlay()));
    }
}

#[test]
fn a_merge_of_random_edits_is_up_to_date_and_never_conflicts_on_what_was_generated() {
    let seeds = std::env::var("SHAPE_SEEDS").map_or(8, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(1000 + seed);
        let project = hills(&[]);
        let mut edited = |mut level: Level, count: usize, may_sculpt: bool| {
            for _ in 0..count {
                let op = random_op(&level, &mut rng, false);
                let is_on_shapes = !["raise", "paint", "block", "add"].contains(&op["op"].as_str().unwrap())
                    && op.get("objects").is_none();
                if (may_sculpt || is_on_shapes) && script::run(&mut level, &op.to_string()).is_ok() {
                    println!("# seed {seed}\n{op}");
                }
            }
            level
        };
        let base = save(&project, &edited(project.level(), 7, true));
        let [ours, theirs] = [true, false].map(|may_sculpt| edited(base.clone(), 4, may_sculpt));
        let Merged { result, conflicts, notes } = merged_levels(&project, [base, ours, theirs]);
        let is_on_a_shape = |conflict: &Conflict| Kind::ALL.iter().any(|kind| conflict.title.contains(kind.word()));
        assert!(
            conflicts.iter().all(is_on_a_shape) && notes.iter().all(|note| note.contains("the id")),
            "{conflicts:?} {notes:?}"
        );
        assert_as_afresh(&result);
    }
}
