//! A value that has no effect is reported.

use editor_edit::check::check;
use editor_testing::{Project, YARD, codes_in, on_slope};
use engine_assets::LoadMode;
use serde_json::json;

use crate::fixtures::{edit, edited};

fn messages(project: &Project) -> Vec<String> {
    let problems = check(&project.level(), LoadMode::Wait).into_iter().map(|finding| finding.problem);
    problems.filter(|problem| problem.code == "no-effect").map(|problem| problem.message).collect()
}

#[test]
fn each_value_without_effect_is_a_warning_with_a_fix() {
    let on_terrain = |text: &str, more: &str| text.replacen("Size = 24; 24;", &format!("Size = 24; 24; {more}"), 1);
    let on_well = |more: &str| YARD.replace("// keep", more);
    let modelled = YARD.replace("mesh well", "mesh nanoterra 'Models\\rock.x'; mesh well");
    let patrol = on_well("Route = 1; 1; Distance = 3;").replace("well.x", "figure.glb").replace("well", "figure");
    let cases = [
        (on_terrain(&on_slope(YARD), "Scale = 1; 2; 1;"), "Scale"),
        (on_terrain(YARD, "Rotate = 0; 1; 0;"), "Rotate"),
        (on_terrain(YARD, "HeightRange = 5; 9;"), "HeightRange"),
        (on_terrain(&modelled, "GroundTex = slope.png;"), "GroundTex"),
        (on_well("LimTex = slope.png;"), "LimTex"),
        (on_well("Waive = floating; flaoting;"), "Waive"),
        (on_well("Waive = bad-value;"), "Waive"),
        (patrol, "Distance"),
    ];
    for (text, name) in cases {
        let project = Project::new(&text);
        let found = messages(&project);
        assert!(found.len() == 1 && found[0].starts_with(name), "{name}: {found:?}");
        assert!(!codes_in(&edited(&project, &[json!({"op": "fix", "code": "no-effect"})])).contains(&"no-effect"));
    }
    let in_use = [on_terrain(&modelled, "Scale = 2; 2; 2; Waive = seam:top;"), on_well("Size = 3; Location = cellar;")];
    assert!(in_use.iter().all(|text| messages(&Project::new(text)).is_empty()));
}

#[test]
fn so_is_each_key_of_a_type() {
    let project = Project::new(YARD);
    project
        .write("project.toml", "[[types]]\nname = 'well'\nmodel = 'Models/well.x'\nclip = 'turn'\nwaive = ['floats']");
    let found = messages(&project);
    assert!(found.len() == 2 && found[0].contains("`clip`") && found[1].contains("`floats`"), "{found:?}");
}

#[test]
fn a_script_is_told_of_a_key_or_an_edit_without_effect() {
    let cases = [
        (json!({"op": "scale", "zone": 0, "index": 0, "by": [2, 2, 2]}), "Scale"),
        (json!({"op": "set", "zone": 0, "index": 0, "rotate": [0, 1, 0]}), "Rotate"),
        (json!({"op": "add", "zone": 0, "type": "oak", "animated": true}), "`animated`"),
        (json!({"op": "raise", "points": [[0, 0]], "radius": 3, "by": 1, "strength": 0.5}), "`strength`"),
        (json!({"op": "block", "points": [[0, 0]], "radius": 3, "falloff": 0.5}), "`falloff`"),
        (json!({"op": "fill", "zone": 1, "types": "oak", "count": 2, "density": 9}), "`density`"),
        (json!({"op": "fill", "zone": 1, "types": "oak", "margin": 2}), "`margin`"),
        (json!({"op": "add_grid", "at": [500, 0], "seed": 4}), "`seed`"),
    ];
    let project = Project::new(YARD);
    for (op, name) in cases {
        let warnings = edit(&mut project.level(), &[op]);
        assert!(warnings.len() == 1 && warnings[0].starts_with(&format!("{name} has no effect")), "{warnings:?}");
    }
}
