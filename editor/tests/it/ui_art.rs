//! The import sheet, a large palette, and a character in the inspector.

use std::fs;

use editor_testing::downloads::{Downloads, RED};
use editor_testing::{Project, YARD};
use eframe::egui::{Key, Modifiers};
use engine_base::space::{Origin, UpAxis};
use engine_map::project::ObjectType;
use engine_testing::gltf::Gltf;

use crate::support::driver::Driver;

fn listed(driver: &Driver, name: &str) -> Option<ObjectType> {
    driver.document().level().project.object_type(&name.into()).cloned()
}

#[test]
fn the_sheet_sets_all_or_some_splits_a_pack_and_is_one_step() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    for name in ["keg", "stool", "urn"] {
        art.write(&format!("Inn/{name}.gltf"), Gltf::of_boxes(&[("Cube", 100.0, 200.0)]).text());
    }
    art.write("Inn/beds.gltf", Gltf::of_boxes(&[("Cot", 1.0, 1.0), ("Bunk", 1.0, 2.0)]).text());
    let kit = art.write("Inn/cut.glb", "glTF").parent().unwrap().to_owned();
    let mut driver = Driver::open(&project.map);
    driver.drop_file(kit.clone());
    assert!(driver.shows("Import 4 models") && driver.shows("1 file left out"));
    driver.click("Cancel");
    assert!(!project.folder.path().join("Models/keg.gltf").exists());

    driver.drop_file(kit);
    driver.click("cm");
    driver.click("Split packs into their models");
    driver.click("Import urn");
    driver.click("Model keg");
    driver.hold(Modifiers::COMMAND);
    driver.click("Model Bunk");
    driver.hold(Modifiers::NONE);
    driver.choose("Up axis", "Z");
    driver.choose("Origin", "Bottom centre");
    driver.fill("Tags", "wood, old");
    driver.click("Import");
    let settings = |name| {
        let ObjectType { scale, tags, model_settings, .. } = listed(&driver, name)?;
        Some((scale, tags.len(), model_settings.fit.up, model_settings.fit.origin))
    };
    let chosen = Some((Some(0.01), 2, UpAxis::Z, Origin::BottomCentre));
    let other = Some((Some(0.01), 0, UpAxis::Y, Origin::AsItIs));
    assert_eq!(
        ["keg", "Bunk", "stool", "Cot", "urn", "beds"].map(settings),
        [chosen, chosen, other, other, None, None]
    );
    assert_eq!(driver.steps_done(), 1);
    driver.assert_undoes_to(YARD);
}

#[test]
fn a_large_palette_is_found_in_by_folder_search_tag_and_shelf_and_loads_only_what_is_in_view() {
    let project = Project::new(YARD);
    let mut types = project.read("project.toml");
    for number in 0..2000 {
        let tags = if number == 77 { "['rare']" } else { "[]" };
        let category = format!("Kit/Set {}", number / 500);
        types += &format!(
            "[[types]]\nname = 'stone_wall_{number}'\nmodel = 'Models/wall.glb'\ncategory = '{category}'\ntags = {tags}\n"
        );
    }
    project.write("project.toml", types);
    let settings = tempfile::tempdir().unwrap();
    let mut driver = Driver::launch(Some(project.map.clone()), Some(settings.path()));
    assert!(driver.shows("Folder Kit") && !driver.shows("Place stone_wall_0"));
    driver.click("Folder Kit");
    driver.click("Folder Set 1");
    assert!(driver.shows("Place stone_wall_500") && !driver.shows("Place stone_wall_999"));

    driver.fill("Search types", "stwal 1234");
    driver.press(Key::Enter);
    driver.choose("Tags", "#rare");
    let tile = driver.middle_of("Place stone_wall_77");
    driver.right_click(tile);
    driver.click("Add to the favourites");
    driver.fill("Search types", "");
    driver.press(Key::Backspace);
    let shown = |driver: &Driver| ["Place stone_wall_1234", "Place stone_wall_77"].map(|label| driver.shows(label));
    driver.click("Recent types");
    assert_eq!(shown(&driver), [true, false]);
    driver.click("Favourite types");
    assert_eq!(shown(&driver), [false, true]);

    // All these types look alike, so one picture is kept, and a second editor finds it as it is.
    let pictures = || {
        let files = fs::read_dir(settings.path().join("kept/thumbnails")).unwrap().map(Result::unwrap);
        files.map(|file| file.metadata().unwrap().modified().unwrap()).collect::<Vec<_>>()
    };
    let before = pictures();
    assert_eq!(before.len(), 2);
    drop(driver);
    let mut driver = Driver::launch(Some(project.map.clone()), Some(settings.path()));
    driver.click("Favourite types");
    assert!(driver.shows("Place stone_wall_77") && pictures() == before);
}

#[test]
fn a_clip_and_parts_are_chosen_for_an_object_and_then_for_its_type() {
    let project = Project::new(YARD);
    let mut model = Gltf::of_boxes(&[("Body", 1.0, 2.0), ("Sword", 0.2, 3.0)]);
    for name in ["Attack", "Idle", "Cheer"] {
        model.clip(name, 0, "translation", [[0.0; 3], [0.0, 1.0, 0.0]]);
    }
    model.document["nodes"][0]["children"] = serde_json::json!([1]);
    let mut driver = Driver::open(&project.map);
    driver.drop_file(project.write("knight.gltf", model.text()));
    assert_eq!(listed(&driver, "knight").unwrap().clip.as_deref(), Some("Idle"));
    driver.click_at([0.0, 0.0, -4.0]);
    driver.press(Key::Escape);
    driver.click("3 knight");
    let steps = driver.steps_done();
    driver.scroll_to("Time in the clip");
    driver.click("Time in the clip");
    assert!(driver.shows("0.50 / 1.00 s") && driver.steps_done() == steps);
    driver.choose("The clip that it plays", "Cheer");
    driver.scroll_to("Sword");
    driver.click("Sword");
    assert!(
        driver.text().contains("Clip = Cheer;") && driver.text().contains("HiddenParts = Sword;"),
        "{}",
        driver.text()
    );
    driver.scroll_to("Use the parts for every knight");
    driver.click("Use the parts for every knight");
    assert!(
        listed(&driver, "knight").unwrap().model_settings.hidden_parts == ["Sword"]
            && !driver.text().contains("HiddenParts")
    );
    driver.assert_undoes_to(YARD);
}

#[test]
fn a_missing_texture_is_found_through_the_file_chooser_and_unused_types_are_removed() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    let mut driver = Driver::open(&project.map);
    driver.command("built-in file chooser");
    driver.drop_file(art.model("m/keg", &["wood.psd"], &[]));
    driver.command("Find the missing texture");
    driver.enter(art.image("other/oak.png", RED).to_str().unwrap());
    assert_eq!(listed(&driver, "keg").unwrap().model_settings.textures["wood.psd"], "Textures\\oak.png");

    driver.command("List unused");
    driver.click("birch");
    let count = driver.document().level().project.types.len();
    driver.click_containing("from project.toml");
    assert!(
        listed(&driver, "keg").is_none() && listed(&driver, "birch").is_some() && listed(&driver, "rock").is_some()
    );
    driver.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(driver.document().level().project.types.len(), count);
}

#[test]
fn a_kits_many_warnings_become_one_notice() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    for number in 0..9 {
        art.model(&format!("Inn/keg{number}"), &["lost.png"], &[]);
    }
    let mut driver = Driver::open(&project.map);
    driver.drop_file(art.0.path().join("Inn"));
    driver.click("Import");
    assert!(driver.shows("And 7 more of this sort") && driver.shows("Added 9 types to the palette"));
}
