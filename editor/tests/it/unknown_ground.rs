//! Ground that could not be read, in the window and at the command line.

use editor_exchange::export::{Export, Scope};
use editor_testing::{Project, YARD, glb_of, on_slope, text_of};
use eframe::egui::{Event, Key};
use engine_runtime::{Play, Start, StartError};
use serde_json::json;

use crate::fixtures::unknown_ground::{POINTER, hill, images_of_the_hill, losses, refusal, with_each_loss};
use crate::support::driver::Driver;
use crate::support::tool::run;

#[test]
fn a_map_or_a_prefab_that_is_still_a_pointer_is_not_taken_for_an_empty_one() {
    let project = Project::new(YARD);
    project.write("Prefabs/loot.prefab", POINTER);
    let pasted = refusal(&project, &[json!({"op": "paste", "zone": 0, "prefab": "loot"})]);
    assert!(pasted.contains("loot.prefab") && pasted.contains("git lfs pull"), "{pasted}");
    project.write("yard.map", POINTER);
    let dumped = run(&project, "dump yard.map");
    let is_told = dumped.messages.contains("yard.map") && dumped.messages.contains("git lfs pull");
    assert!(dumped.code == 2 && is_told, "{}", dumped.messages);
}

#[test]
fn exports_and_pictures_name_the_file_and_have_no_flat_ground_in_its_place() {
    let project = hill();
    with_each_loss(&project, &images_of_the_hill(&project)[0], |assert_told| {
        let level = project.level();
        let (glb, _) = glb_of(&level, Scope::World);
        let terrains = glb["nodes"].as_array().unwrap().iter().filter(|node| node["name"] == "nanoterra");
        assert_eq!(terrains.map(|node| node["mesh"].is_number()).collect::<Vec<_>>(), [true, true, true, false]);
        assert_told(&run(&project, "export yard.map -o out.glb").output);
    });
    assert!(
        losses(&project.level(), Export::Picture { scope: Scope::World, size: [8, 8] }, "top.png").contains("3.png")
    );
    assert!(run(&project, "render yard.map -o top.png --top --size 64x64 --quality low").messages.contains("3.png"));
    let picture = image::open(project.folder.path().join("top.png")).unwrap().into_rgb8();
    let is_pink = |(x, y)| picture.get_pixel(x, y)[0] > picture.get_pixel(x, y)[1].saturating_add(40);
    assert_eq!([(58, 6), (6, 6)].map(is_pink), [true, false]);
}

#[test]
fn nobody_starts_on_unknown_ground_or_walks_onto_it() {
    let project = hill();
    with_each_loss(&project, &images_of_the_hill(&project)[0], |assert_told| {
        let level = project.level();
        let mut start = Start::default();
        start.zone = Some(level.map.zones()[3].id());
        let Err(StartError::UnknownGround(cause)) = Play::start(level.clone(), start) else { panic!("it started") };
        assert_told(&cause);
        let mut play = Play::start(level, Start::default()).unwrap();
        assert!(
            matches!(&play.take_events()[..], [engine_runtime::Event::Warning(it)] if it.contains("nobody can walk"))
        );
        assert_eq!(play.world().ground_height([16.0, 0.0, 16.0].into()), None);
        let onto = run(&project, "walk yard.map --from -4,4 --to 4,4");
        assert!(onto.code == 1 && onto.json()["zone"] == 2, "{}", onto.output);
        assert_told(&onto.messages);
        assert_eq!(run(&project, "walk yard.map --from 4,4 --to 5,4").code, 2);
    });
}

#[test]
fn the_window_refuses_to_place_paste_drop_sculpt_or_play_on_unknown_ground() {
    let project = Project::new(&on_slope(YARD));
    project.write("slope.png", POINTER);
    let attempts: [&dyn Fn(&mut Driver); 6] = [
        &|driver| {
            driver.click("Place pine");
            driver.click_at([0.0; 3]);
        },
        &|driver| driver.paste_at([0.0; 3], "[rock\\] [\\rock]"),
        &|driver| {
            driver.click("2 rock");
            driver.press(Key::End);
        },
        &|driver| {
            driver.press(Key::B);
            driver.drag(driver.on_screen([0.0, 0.0, -6.0]), driver.on_screen([2.0, 0.0, -6.0]));
        },
        &|driver| driver.press(Key::F5),
        &|driver| {
            driver.click("2 rock");
            driver.take_to_clipboard(Event::Copy);
        },
    ];
    for (number, attempt) in attempts.into_iter().enumerate() {
        let mut driver = Driver::open(&project.map);
        assert!(!driver.shows("LimTex of zone 0 cannot be read: "));
        attempt(&mut driver);
        assert!(driver.shows("LimTex of zone 0 cannot be read: ") && driver.shows("git lfs pull"), "{number}");
        assert_eq!(text_of(driver.document().level()), project.text());
    }
}
