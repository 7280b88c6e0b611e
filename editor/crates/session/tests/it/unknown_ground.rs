//! What could not be read is unknown: never flat, empty or unchanged.

use editor_exchange::export::{Export, Scope};
use editor_testing::ground::{height_in, save};
use editor_testing::{Project, YARD, codes_in, on_slope};
use engine_runtime::prelude::*;
use engine_runtime::{Play, Start};
use serde_json::{Value, json};

use crate::fixtures::unknown_ground::{hill, images_of_the_hill, losses, refusal, with_each_loss};
use crate::fixtures::{edit, edited};

/// The yard, with a first zone whose ground and size are those of a model.
fn modelled_yard() -> Project {
    let text = YARD.replacen("[nanoterra\\]", "[nanoterra2\\]", 1).replacen("[\\nanoterra]", "[\\nanoterra2]", 1);
    let text =
        text.replacen("    Size = 24; 24;\n", "", 1).replace("mesh well", "mesh nanoterra2 'plain.x'; mesh well");
    let project = Project::new(&text);
    project
        .write("plain.x", "xof 0303txt 0032\nMesh { 4; -12;2;-12;, -12;2;12;, 12;2;12;, 12;2;-12;; 1; 4;0,1,2,3;; }");
    project
}

fn warnings(project: &Project, op: Value) -> String {
    edit(&mut project.level(), &[op]).join("\n")
}

#[test]
fn every_edit_that_needs_the_heights_of_an_unreadable_lim_tex_is_refused_with_the_file_and_the_cause() {
    let project = hill();
    let stroke = |op| json!({"op": op, "points": [[16, 16], [18, 16]], "radius": 3});
    let clip = "// Heights above the ground: 0;\n[rock\\] [\\rock]";
    let ops = [
        json!({"op": "drop", "zone": 3, "index": 1}),
        json!({"op": "align_to_slope", "zone": 3, "index": 1}),
        json!({"op": "slide", "zone": 3, "index": 1, "by": [2, 0]}),
        json!({"op": "slide", "zone": 2, "index": 1, "by": [20, 0]}),
        json!({"op": "turn", "zone": 3, "index": [1, 2], "by": 1}),
        json!({"op": "scale", "zone": 3, "index": [1, 2], "by": [2, 2, 2]}),
        json!({"op": "align", "zone": 3, "index": [1, 2], "axis": "x", "to": "min"}),
        json!({"op": "add", "type": "oak", "at": [16, 16]}),
        json!({"op": "paste", "zone": 3, "text": clip, "pos": [0, 0, 0]}),
        json!({"op": "add_zone", "beside": 3, "side": "top"}),
        json!({"op": "stitch", "zone": 2, "side": "right"}),
        json!({"op": "stitch", "zone": 3, "side": "left"}),
        json!({"op": "height_range", "zone": 3, "range": [-50, 50]}),
        json!({"op": "block_slopes", "zone": 3, "degrees": 20}),
        json!({"op": "import_heightmap", "zone": 3, "file": "slope.png"}),
        json!({"op": "export_heightmap", "zone": [2, 3], "file": "out.png"}),
        json!({"op": "export_2008", "file": "old/yard.map"}),
        json!({"op": "fill", "zone": [2, 3], "types": "pine"}),
        json!({"op": "scatter", "points": [[16, 16]], "radius": 3, "types": "pine"}),
        json!({"op": "place_along", "points": [[10, 10], [20, 10]], "types": "fence"}),
        json!({"op": "ramp", "points": [[-10, 16], [16, 16]], "radius": 3}),
        json!({"op": "flatten", "points": [[16, 16], [-10, 16]], "radius": 3}),
        json!({"op": "fix", "code": "floating"}),
        stroke("raise"),
        stroke("smooth"),
        stroke("block"),
        stroke("unpaint"),
    ];
    let row = [json!({"op": "duplicate", "zone": 2, "index": 1, "by": [6, 0, 0]}), json!({"op": "repeat", "count": 3})];
    with_each_loss(&project, &images_of_the_hill(&project)[0], |assert_told| {
        for op in &ops {
            assert_told(&refusal(&project, std::slice::from_ref(op)));
        }
        assert_told(&refusal(&project, &row));
        assert_eq!(project.level().ground_height([16.0, 16.0].into()), None);
    });
}

#[test]
fn edits_that_need_no_heights_go_on_and_those_beside_unknown_ground_keep_its_edge_and_say_so() {
    let project = hill();
    with_each_loss(&project, &images_of_the_hill(&project)[0], |assert_told| {
        let mut level = project.level();
        let ops = [
            json!({"op": "translate", "zone": 3, "index": 1, "by": [1, 0, 0]}),
            json!({"op": "turn", "zone": 3, "index": 1, "by": 1}),
            json!({"op": "drop", "zone": 2, "index": 1}),
        ];
        assert_eq!(edit(&mut level, &ops), [""; 0]);
        assert_eq!(level.map.zones()[3].object(1).unwrap().transform().pos.y, 10.0);
        assert_told(&edit(&mut level, &[json!({"op": "raise", "points": [[-3, 8]], "radius": 8, "by": 4})]).concat());
        assert!(height_in(&level, 2, [-6.0, 8.0]) > 2.0 && height_in(&level, 2, [0.0, 8.0]).abs() < 0.01);
        let both_sides = json!({"op": "scatter", "points": [[0, 16]], "radius": 12, "types": "pine", "density": 20});
        assert_told(&edit(&mut level, &[both_sides]).concat());
        let fence = json!({"op": "place_along", "points": [[-9.5, 28], [10.5, 28]], "types": "fence"});
        assert_told(&edit(&mut level, &[fence]).concat());
        assert!(level.map.zones()[2].object_count() > 10 && level.map.zones()[3].object_count() == 3);
        let house = level.map.zones()[3].object(1).unwrap();
        assert_told(&editor_edit::commands::Fragment::warning(&level, &[house]).unwrap());
    });
}

#[test]
fn unreadable_paint_is_not_taken_for_none() {
    let project = hill();
    with_each_loss(&project, &images_of_the_hill(&project)[1], |assert_told| {
        assert_told(&refusal(&project, &[json!({"op": "fill", "zone": 3, "types": "pine", "keep_off": ["road"]})]));
        assert_told(&refusal(
            &project,
            &[json!({"op": "paint", "texture": "snow", "points": [[16, 16]], "radius": 2})],
        ));
        assert_eq!(warnings(&project, json!({"op": "fill", "zone": 3, "types": "pine"})), "");
        let level = project.level();
        assert_told(&losses(&level, Export::Glb(Scope::Zones(vec![level.map.zones()[3].id()])), "out.glb"));
        assert_told(&losses(&level, Export::OldFormat, "old.map"));
        assert_told(&format!("{:?}", Play::start(level, Start::default()).unwrap().take_events()));
    });
}

#[test]
fn an_unreadable_terrain_model_leaves_both_the_heights_and_the_size_unknown() {
    let project = modelled_yard();
    assert_eq!(project.level().ground_height([0.0, 0.0].into()), Some(2.0));
    with_each_loss(&project, "plain.x", |assert_told| {
        let refused = [
            json!({"op": "drop", "zone": 0, "index": 1}),
            json!({"op": "add", "type": "oak", "at": [0, 0]}),
            json!({"op": "block", "points": [[0, 0]], "radius": 2}),
            json!({"op": "fill", "zone": 0, "types": "pine"}),
            json!({"op": "bake", "zone": 0}),
            json!({"op": "make_sculptable", "zone": 0}),
            json!({"op": "add_zone", "beside": 0, "side": "left"}),
            json!({"op": "duplicate_zone", "zone": 0, "by": [24, 0, 0]}),
        ];
        for op in refused {
            assert_told(&refusal(&project, &[op]));
        }
        let onto_it = [
            json!({"op": "add", "type": "oak", "at": [0, 20]}),
            json!({"op": "slide", "zone": 1, "index": 1, "by": [0, -15]}),
        ];
        assert_told(&refusal(&project, &onto_it));
        let told = [
            json!({"op": "translate", "zone": 0, "index": 1, "by": [0, 0, 24]}),
            json!({"op": "move_zone", "zone": 0, "by": [50, 0, 0]}),
            json!({"op": "link_touching"}),
            json!({"op": "raise", "points": [[0, 14]], "radius": 6}),
        ];
        for op in told {
            assert_told(&warnings(&project, op));
        }
        assert_told(&Play::start(project.level(), Start::default()).err().unwrap().to_string());
    });
    project.write("plain.x", "xof 0303txt 0032\nFrame Empty { }");
    assert!(refusal(&project, &[json!({"op": "drop", "zone": 0, "index": 1})]).contains("plain.x has no triangles"));
}

#[test]
fn a_lim_tex_with_its_own_size_and_range_gives_heights_without_the_model() {
    let text = on_slope(YARD).replace("mesh well", "mesh nanoterra 'lost.x'; mesh well");
    let level = edited(&Project::new(&text), &[json!({"op": "drop", "zone": 0, "index": 2})]);
    assert_eq!(level.map.zones()[0].object(2).unwrap().transform().pos.y, 1.5);
}

#[test]
fn a_damaged_size_or_height_range_is_not_taken_for_its_default() {
    for (whole, damaged, name) in [("-3; 3;", "-3, 3;", "HeightRange"), ("Size = 24; 24; L", "Size = 24; L", "Size")] {
        let project = Project::new(&on_slope(YARD).replace(whole, damaged));
        let refusal = refusal(&project, &[json!({"op": "drop", "zone": 0, "index": 2})]);
        assert_eq!(refusal, format!("the {name} of zone 0 cannot be read: its text in the map is damaged"));
        assert_eq!(codes_in(&project.level()), ["bad-value"]);
        assert!(losses(&project.level(), Export::Glb(Scope::World), "out.glb").contains("not understood"));
    }
}

#[test]
fn an_unreadable_model_is_not_taken_for_one_with_no_size() {
    let project = hill();
    save(&project, &edited(&project, &[json!({"op": "add", "type": "fence", "at": [-16, -16]})]));
    with_each_loss(&project, "Models/house.glb", |assert_told| {
        assert_told(&warnings(&project, json!({"op": "fill", "zone": 3, "types": "pine"})));
        assert_eq!(warnings(&project, json!({"op": "fill", "zone": 0, "types": "pine"})), "");
    });
    with_each_loss(&project, "Models/planks.png", |assert_told| {
        assert_told(&losses(&project.level(), Export::OldFormat, "old.map"));
        assert_told(&format!("{:?}", Play::start(project.level(), Start::default()).unwrap().take_events()));
    });
    with_each_loss(&project, "Models/fence.x", |assert_told| {
        assert_told(&refusal(
            &project,
            &[json!({"op": "place_along", "points": [[-9, 9], [-2, 9]], "types": "fence"})],
        ));
        assert_told(&warnings(&project, json!({"op": "raise", "points": [[-16, -16]], "radius": 4})));
    });
}

#[test]
fn a_running_game_tells_of_ground_that_an_edit_makes_unknown() {
    let project = hill();
    let mut level = project.level();
    let mut play = Play::start(level.clone(), Start::default()).unwrap();
    edit(&mut level, &[json!({"op": "set", "zone": 3, "index": 0, "properties": {"LimTex": "gone.png"}})]);
    play.follow(&level);
    assert!(format!("{:?}", play.take_events()).contains("gone.png"));
}
