//! Shapes that make little sense.

use editor_session::script;
use editor_testing::{codes_in, text_of};
use serde_json::json;

use crate::fixtures::edited;
use crate::fixtures::shapes::{assert_as_afresh, hills, places, wood};

#[test]
fn nonsense_is_refused_with_its_cause_and_nothing_changes() {
    let project = hills(&[]);
    let square = json!([[-60, -30], [60, -30], [60, 30], [-60, 30]]);
    let vast = json!({"op": "add_grid", "columns": 2, "rows": 2, "size": 512, "cells": 8, "at": [3000, 0], "location": "plain"});
    let mut level = edited(&project, &[vast]);
    let before = text_of(&level);
    for (op, cause) in [
        (json!({"op": "add_road", "points": [[0, 0]]}), "needs 2 points"),
        (json!({"op": "add_river", "points": [[1, 1], [1, 1], [1, 1]]}), "in different places"),
        (json!({"op": "add_area", "points": [[0, 0], [9, 9]], "types": "pine"}), "needs 3 points"),
        (json!({"op": "add_road", "points": [[900, 900], [950, 900]]}), "does not lie on any zone"),
        (json!({"op": "add_road", "points": [[0, 0], [1e7, 0]]}), "limit"),
        (json!({"op": "add_road", "points": square, "texture": "tarmac"}), "tarmac"),
        (json!({"op": "add_road", "points": square, "width": 0}), "from 0.5 to 200"),
        (json!({"op": "add_road", "points": square, "depth": 1}), "unknown field `depth`: the keys here are"),
        (json!({"op": "add_line", "points": square, "types": "hedge"}), "no type or prefab `hedge`"),
        (json!({"op": "add_line", "points": square, "style": "hedge"}), "no style `hedge`"),
        (
            json!({"op": "add_area", "points": [[2500, -500], [3500, -500], [3500, 500], [2500, 500]], "types": "pine", "density": 900, "spacing": 0}),
            "limit",
        ),
    ] {
        let error = script::run(&mut level, &op.to_string()).map(drop).unwrap_err().to_string();
        assert!(error.contains(cause), "{op}: {error}");
        assert_eq!(text_of(&level), before);
    }
}

#[test]
fn shapes_that_cross_themselves_repeat_points_or_leave_the_world_are_laid() {
    let bow = json!([[-40, -20], [40, 20], [40, 20], [40, -20], [-90, 40]]);
    for kind in ["add_road", "add_river", "add_area", "add_line"] {
        let mut op = json!({"op": kind, "points": bow});
        if ["add_area", "add_line"].contains(&kind) {
            op["types"] = "fence".into();
        }
        let project = hills(&[]);
        let level = edited(&project, &[op]);
        assert_as_afresh(&level);
        assert_eq!(codes_in(&level), [""; 0], "{kind}");
        assert!(places(&level, "fence").iter().all(|at| at.x.abs() <= 64.0 && at.z.abs() <= 32.0));
    }
}

#[test]
fn a_mistake_typed_into_a_shape_is_reported_and_its_objects_stay() {
    let project = hills(&[wood()]);
    let pines = places(&project.level(), "pine");
    project.write("yard.map", project.text().replace("Density = 4;", "Density = dense;"));
    let level = edited(&project, &[json!({"op": "add", "type": "lamp", "at": [63, 31]})]);
    assert_eq!((codes_in(&level), places(&level, "pine")), (vec!["bad-shape"], pines));
}
