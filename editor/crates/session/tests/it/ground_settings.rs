//! Editing the project's ground textures, rules and covers.

use editor_testing::ground::{USUAL, quarters, save};
use editor_testing::{Project, codes_in, text_of};
use engine_level::Level;
use serde_json::{Value, json};

use crate::fixtures::{edit, edited, textures_at};

const PAINTED: [&str; 6] = ["road", "cobbles", "field", "snow", "moss", "rock"];

fn place(index: usize) -> [f64; 2] {
    [index as f64 * 5.0 - 30.0, -16.0]
}

fn dab(texture: &str, at: [f64; 2]) -> Value {
    json!({"op": "paint", "texture": texture, "points": [at], "radius": 2, "falloff": 0})
}

/// A saved map with a dab of each of [`PAINTED`] in one zone.
fn painted() -> (Project, Level) {
    let project = quarters([USUAL; 4]);
    let mut ops = vec![json!({"op": "set_ground_texture", "name": "moss", "keys": {"image": "slope.png"}})];
    ops.extend(PAINTED.iter().enumerate().map(|(index, texture)| dab(texture, place(index))));
    let level = save(&project, &edited(&project, &ops));
    (project, level)
}

fn shown(level: &Level) -> Vec<String> {
    (0..PAINTED.len()).map(|index| textures_at(level, place(index)).concat()).collect()
}

fn project_text(level: &Level) -> String {
    String::from_utf8(level.project.source.clone()).unwrap()
}

#[test]
fn reordering_renaming_and_removing_textures_repaints_no_map() {
    let (project, mut level) = painted();
    let text = project.text();
    assert_eq!(shown(&level), PAINTED);
    let ops = [
        json!({"op": "move_ground_texture", "name": "moss", "to": 0}),
        json!({"op": "move_ground_texture", "name": "road", "to": 3}),
        json!({"op": "set_ground_texture", "name": "snow", "keys": {"name": "white sand"}}),
        json!({"op": "set_ground_texture", "name": "moss", "keys": {"name": "lichen"}}),
        json!({"op": "remove_ground_texture", "name": "cobbles"}),
    ];
    edit(&mut level, &ops);
    let mut level = save(&project, &level);
    assert_eq!(shown(&level), ["road", "", "field", "white sand", "lichen", "rock"]);
    assert_eq!((project.text(), level.project.ground.textures[0].name.as_str()), (text, "lichen"));

    // A new texture does not inherit the paint of the one that went, but that one gets it back.
    edit(&mut level, &[json!({"op": "set_ground_texture", "name": "mud"}), dab("mud", [-16.0, -6.0])]);
    assert_eq!((shown(&level)[1].as_str(), textures_at(&level, [-16.0, -6.0])), ("", vec!["mud"]));
    edit(&mut level, &[json!({"op": "set_ground_texture", "name": "cobbles"})]);
    assert_eq!(shown(&level)[1], "cobbles");
}

#[test]
fn paint_replaces_the_paint_of_other_images_and_is_erased_from_all() {
    let (_project, mut level) = painted();
    edit(&mut level, &[dab("moss", place(0)), dab("field", place(4)), dab("moss", place(5))]);
    assert_eq!(shown(&level), ["moss", "cobbles", "field", "snow", "field", "moss"]);
    edit(&mut level, &[json!({"op": "unpaint", "points": [place(0), place(5)], "radius": 3, "falloff": 0})]);
    assert_eq!(shown(&level), [""; 6]);
}

#[test]
fn the_lists_are_written_with_their_comments_and_touch_no_map() {
    let project = quarters([USUAL; 4]);
    project.write("project.toml", "# Ours\n[[ground_textures]]\nname = 'gravel' # From the quarry\nspan = 3\n");
    let ops = [
        json!({"op": "set_ground_texture", "name": "gravel", "keys": {"span": null, "regular": true}}),
        json!({"op": "set_ground_rules", "rules": [{"texture": "grass"}, {"texture": "gravel", "slope": [20, 90]}]}),
        json!({"op": "set_ground_cover", "name": "poppies", "keys": {"shape": "flowers", "colour": "#ff0000", "on": ["gravel"]}}),
    ];
    let mut level = edited(&project, &ops);
    let text = project_text(&level);
    assert!(text.contains("# Ours") && text.contains("# From the quarry") && !text.contains("span"), "{text}");
    let ground = &level.project.ground;
    assert!(ground.textures[0].is_regular && ground.rules[1].slope == Some([20.0, 90.0]));
    assert_eq!((ground.covers[0].colour, &ground.covers[0].on[..]), (Some([255, 0, 0]), &["gravel".to_owned()][..]));

    edit(&mut level, &[json!({"op": "remove_ground_texture", "name": "gravel"})]);
    assert!(level.project.ground.rules.len() == 1 && level.project.ground.covers[0].on.is_empty());
    edit(
        &mut level,
        &[json!({"op": "remove_ground_cover", "name": "poppies"}), json!({"op": "set_ground_rules", "rules": []})],
    );
    assert!(!project_text(&level).contains("ground_covers") && !project_text(&level).contains("ground_rules"));
    assert_eq!((text_of(&level), codes_in(&level)), (project.text(), vec![]));
}

#[test]
fn what_the_project_could_not_hold_is_refused() {
    let project = quarters([USUAL; 4]);
    let many: String = (0..29)
        .map(|index| format!("{}\n", json!({"op": "set_ground_texture", "name": format!("t{index}")})))
        .collect();
    for (script, cause) in [
        (many.as_str(), "32 ground textures at most"),
        (r#"{"op": "set_ground_texture", "name": "road", "keys": {"name": "Snow"}}"#, "has or had that name"),
        (r#"{"op": "set_ground_texture", "name": "road", "keys": {"spam": 2}}"#, "spam"),
        (r#"{"op": "set_ground_texture", "name": "road", "keys": {"span": 0}}"#, "0.01 or more"),
        (r#"{"op": "set_ground_texture", "name": " "}"#, "needs a name"),
        (r#"{"op": "set_ground_rules", "rules": [{"texture": "lava"}]}"#, "no ground texture `lava`"),
        (r#"{"op": "set_ground_rules", "rules": [{"texture": "rock", "slope": [50, 20]}]}"#, "the lesser first"),
        (r#"{"op": "set_ground_cover", "name": "grass", "keys": {"density": 900}}"#, "from 0.01 to 16"),
        (r#"{"op": "set_ground_cover", "name": "x", "keys": {"shape": "tree"}}"#, "no shape `tree`"),
        (r#"{"op": "set_ground_cover", "name": "x", "keys": {"keep_off": ["raod"]}}"#, "no ground texture `raod`"),
        (r#"{"op": "remove_ground_texture", "name": "grass"}"#, "cannot be removed"),
    ] {
        let error = editor_session::script::run(&mut project.level(), script).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
