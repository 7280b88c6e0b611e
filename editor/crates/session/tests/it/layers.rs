//! Layers, what a person has hidden and locked, and the outline of a map.

use editor_edit::commands::{Command, NewObject};
use editor_exchange::export::Scope;
use editor_session::document::{Outline, OutlineRow, SelectionChange, VisibilityChange};
use editor_session::{Session, SessionOptions};
use editor_testing::{Project, codes_in, glb_of, text_of};
use engine_level::prelude::*;
use engine_level::scene::Marks;
use engine_map::{Change, Name};
use serde_json::json;

use crate::fixtures::kit::{grouped_hut, of_type, site};
use crate::fixtures::{edited, open};

/// The hut on the layer `Buildings`, and a crate on none.
fn village() -> Project {
    let more = [
        json!({"op": "set_layer", "name": "Buildings", "colour": [200, 40, 40]}),
        json!({"op": "move_to_layer", "uids": ["@hut"], "layer": "buildings"}),
        json!({"op": "add", "type": "crate", "zone": 0, "pos": [-9, 0, 9]}),
    ];
    site(&[grouped_hut(), more.into()].concat())
}

fn buildings() -> Marks {
    Marks { layers: [Some(Name::new("Buildings"))].into(), ..Marks::default() }
}

#[test]
fn a_layer_that_is_only_for_the_editor_is_left_out_of_exports() {
    let project = village();
    let triangles = |is_editor_only: bool| {
        let level = edited(&project, &[json!({"op": "set_layer", "name": "Buildings", "editor_only": is_editor_only})]);
        glb_of(&level, Scope::World).1.triangle_count()
    };
    assert_eq!(triangles(false) - triangles(true), 5 * 12);
}

#[test]
fn objects_follow_their_layer_to_a_new_name_and_stay_when_it_is_removed() {
    let project = village();
    let renamed = edited(&project, &[json!({"op": "set_layer", "name": "Buildings", "rename": "Huts; old"})]);
    assert_eq!(of_type(&renamed, "slab")[0].property("Layer"), Some(vec!["Huts; old".to_owned()]));
    assert!(String::from_utf8_lossy(&renamed.project.source).contains("Huts; old"));
    let removed = edited(&project, &[json!({"op": "remove_layer", "name": "Buildings"})]);
    assert_eq!(of_type(&removed, "slab")[0].property("Layer"), None);
}

#[test]
fn new_objects_go_into_the_open_group_or_else_to_the_current_layer() {
    let project = village();
    let mut document = open(&project);
    let zone = document.level().map.zones()[0].id();
    let add = Command::Add(Box::new(NewObject {
        zone,
        type_name: Name::new("tile"),
        values: Change::default(),
        model: None,
    }));
    document.set_current_layer(Some(Name::new("Buildings")));
    document.execute(&add).unwrap();
    document.change_selection(SelectionChange::Open(of_type(document.level(), "group")[0].id()));
    document.execute(&add).unwrap();

    let tiles = of_type(document.level(), "tile");
    assert!(tiles.iter().all(|tile| tile.property("Layer") == Some(vec!["Buildings".to_owned()])));
    assert_eq!([tiles[0].property("Parent"), tiles[1].property("Parent")], [None, Some(vec!["@hut".to_owned()])]);
}

#[test]
fn what_is_hidden_and_locked_is_remembered_for_the_person_and_not_in_the_project() {
    let project = village();
    let files = (project.text(), project.read("project.toml"));
    let data = tempfile::tempdir().unwrap();
    let start = |folder: &std::path::Path| {
        Session::new(
            open(&project),
            SessionOptions { data_folder: Some(folder.to_owned()), undo_budget: usize::MAX },
            || {},
        )
    };
    let mut first = start(data.path());
    let lone = of_type(first.document().level(), "crate")[0].id();
    first.change_visibility(VisibilityChange::Hide(buildings()));
    first.change_visibility(VisibilityChange::Lock(Marks { objects: [lone].into(), ..Marks::default() }));
    assert!(!first.document().has_unsaved_work());
    drop(first);

    let again = start(data.path());
    let document = again.document();
    assert!(document.is_put_away(&of_type(document.level(), "slab")[0]));
    assert!(document.locked().holds(&of_type(document.level(), "crate")[0]));
    assert!(start(&data.path().join("colleague")).document().scene().mask().is_empty());
    assert_eq!((project.text(), project.read("project.toml")), files);
}

#[test]
fn a_locked_member_holds_its_whole_group() {
    let project = village();
    let mut document = open(&project);
    let [group, slab] = ["group", "slab"].map(|name| of_type(document.level(), name)[0].id());
    document.change_visibility(VisibilityChange::Lock(Marks { objects: [slab].into(), ..Marks::default() }));
    assert_eq!(document.execute(&Command::Remove(vec![group])).err().unwrap().to_string(), "this slab is locked");
}

#[test]
fn the_outline_lists_by_layer_and_group_and_a_search_finds_members() {
    let project = village();
    let level = project.level();
    let mut outline = Outline::default();
    let rows = |outline: &mut Outline, search: &str| {
        outline.update(&level, search);
        let title = |row| match outline.row(&level.map, row).unwrap() {
            OutlineRow::Layer { layer, count } => format!("{}:{count}", layer.map_or("-", |layer| layer.name.as_str())),
            OutlineRow::Object { object, depth } => format!("{}{}", ">".repeat(depth), object.type_name()),
        };
        (0..outline.row_count()).map(title).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(rows(&mut outline, ""), "Buildings:1 group -:1 crate");
    assert_eq!(rows(&mut outline, " SLA"), "Buildings:1 slab");
    let slab = of_type(&level, "slab")[0];
    outline.reveal(&level.map, &slab);
    assert_eq!(rows(&mut outline, ""), "Buildings:1 group >post >post >post >post >slab -:1 crate");
    assert_eq!(outline.row_of(&slab), Some(6));
}

#[test]
fn another_map_keeps_a_renamed_layer_out_of_play_and_has_a_fix_for_its_name() {
    let project = site(&[
        json!({"op": "set_layer", "name": "Old", "editor_only": true}),
        json!({"op": "add", "type": "crate", "at": [-20, -20], "layer": "Old"}),
    ]);
    let renamed = edited(&project, &[json!({"op": "set_layer", "name": "Old", "rename": "Guides"})]);
    project.write("project.toml", &renamed.project.source);
    let other = project.level();
    assert_eq!(codes_in(&other), ["former-name"]);
    assert!(of_type(&other.without_editor_only_layers().unwrap(), "crate").is_empty());
    assert_eq!(text_of(&edited(&project, &[json!({"op": "fix", "code": "former-name"})])), text_of(&renamed));
}
