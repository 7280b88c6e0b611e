//! The manual's walks through the editor, step by step. Its pictures are taken on the way.

use std::fs;
use std::path::Path;

use editor_testing::ground::{height, is_blocked};
use editor_testing::{Project, codes_in, copy_folder, in_repository};
use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::support::driver::Driver;
use crate::support::manual::is_retaking;
use crate::support::tool::run;
use crate::support::window::{CTRL, choose_file, object_count};

/// As a new user finds it.
fn first_start(map: Option<&Path>, home: &Project, theme: &str) -> Driver {
    let quality = if is_retaking() { "High" } else { "Low" };
    let settings =
        serde_json::json!({"own_file_chooser": true, "quality": quality, "animations": false, "theme": theme});
    home.write("config/settings.json", settings.to_string());
    let mut driver = Driver::start(map.map(Path::to_owned), Some(&home.folder.path().join("config")), [1366.0, 768.0]);
    driver.click("Got it");
    driver
}

fn take_picture(driver: &mut Driver, name: &str) {
    driver.harness.event(eframe::egui::Event::PointerGone);
    driver.harness.run_steps(8);
    let file = in_repository(&format!("docs/images/{name}.png"));
    if is_retaking() {
        let picture = image::DynamicImage::from(driver.harness.render().unwrap()).into_rgb8();
        let best = image::codecs::png::CompressionType::Best;
        let filter = image::codecs::png::FilterType::Adaptive;
        let encoder = image::codecs::png::PngEncoder::new_with_quality(fs::File::create(&file).unwrap(), best, filter);
        picture.write_with_encoder(encoder).unwrap();
    }
    assert_eq!(image::open(file).unwrap().into_rgb8().dimensions(), (1366, 768));
}

fn on_ground(driver: &Driver, [x, z]: [f64; 2]) -> [f64; 3] {
    [x, height(driver.document().level(), [x, z]), z]
}

fn stroke(driver: &mut Driver, points: &[[f64; 2]]) {
    let points: Vec<_> = points.iter().map(|at| driver.on_screen(on_ground(driver, *at))).collect();
    driver.start_drag(points[0], points[1]);
    for at in &points[2..] {
        driver.move_to(*at);
    }
    driver.release(points[points.len() - 1]);
}

fn frame(driver: &mut Driver) {
    driver.press(Key::F);
    driver.harness.run_steps(4);
}

#[test]
fn moving_the_main_road() {
    let home = Project::new("");
    let mut driver = first_start(None, &home, "Dark");
    driver.switch_to("Land");
    driver.command("Zone borders");
    driver.press(Key::D);
    driver.click_at(on_ground(&driver, [-7.0, -43.0]));
    let [from, to] = [[-12.0, -60.0], [-2.0, -52.0]].map(|at| driver.on_screen(on_ground(&driver, at)));
    driver.drag(from, to);
    assert_eq!(driver.document().history().undo_label(), Some("Reshape Main road"));
    assert_eq!(codes_in(driver.document().level()), [""; 0]);
    take_picture(&mut driver, "shapes");
}

#[test]
fn a_night_village() {
    let home = Project::new("");
    let mut driver = first_start(None, &home, "Dark");
    driver.switch_to("Light");
    driver.choose("Presets…", "Dusk");
    driver.fill("Hour", "17.6");
    driver.press(Key::Enter);
    driver.zoom(280.0);
    let middle = driver.editor().viewport().0.center();
    driver.hold(Modifiers::ALT);
    driver.drag(middle, middle + eframe::egui::vec2(60.0, -45.0));
    driver.hold(Modifiers::NONE);
    let lamps = object_count(&driver, "light");
    driver.click("Place a lamp");
    driver.click_at(on_ground(&driver, [-10.0, -8.0]));
    driver.press(Key::Escape);
    driver.press(Key::Escape);
    take_picture(&mut driver, "dusk");
    assert_eq!((object_count(&driver, "light"), codes_in(driver.document().level())), (lamps + 1, vec![]));
}

#[test]
fn a_meadow_by_the_village() {
    let home = Project::new("");
    let mut driver = first_start(None, &home, "Dark");
    driver.switch_to("Land");
    driver.command("Zone borders");
    driver.zoom(420.0);
    let middle = driver.editor().viewport().0.center();
    driver.hold(Modifiers::ALT);
    driver.drag(middle, middle + eframe::egui::vec2(60.0, -45.0));
    driver.hold(Modifiers::NONE);
    driver.press(Key::P);
    driver.click("Cover mode");
    for cover in ["grass cover", "flowers cover"] {
        driver.click(cover);
        driver.click("Grows on grass");
    }
    driver.click("Texture mode");
    take_picture(&mut driver, "ground");
    assert_eq!((driver.steps_done(), codes_in(driver.document().level())), (2, vec![]));
}

#[test]
fn the_tutorial() {
    let home = Project::new("");
    let mut driver = first_start(None, &home, "Dark");
    take_picture(&mut driver, "editor");

    driver.menu(&["File", "New…"]);
    driver.click("Hills");
    driver.fill("Hill height", "5");
    driver.click("Create");

    driver.click("Place cottage");
    driver.click_at(on_ground(&driver, [0.0, 0.0]));
    driver.press(Key::Escape);
    driver.drag(driver.middle_of("Place barn"), driver.on_screen(on_ground(&driver, [-22.0, -4.0])));
    frame(&mut driver);
    let held = glam::DVec3::from(on_ground(&driver, [-22.0, -4.0])) + glam::DVec3::new(-2.5, 2.0, -1.0);
    driver.drag(driver.on_screen(held), driver.on_screen(held + glam::DVec3::X * 8.0));
    for _ in 0..2 {
        driver.press(Key::Period);
    }
    frame(&mut driver);
    driver.fill("Whole scale", "1.2");
    driver.press(Key::Enter);
    let barn = driver.transform(2);
    assert!((barn.pos.x + 14.0).abs() < 1.5 && barn.rotate.y > 0.5 && barn.scale.x == 1.2, "{barn:?}");
    take_picture(&mut driver, "tutorial-objects");

    driver.press(Key::Escape);
    frame(&mut driver);
    driver.switch_to("Land");
    driver.press(Key::B);
    let ridge: Vec<_> = (0..24).map(|step| [f64::from(step) * 3.0 - 45.0, 38.0]).collect();
    for _ in 0..4 {
        stroke(&mut driver, &ridge);
    }
    driver.press(Key::P);
    stroke(&mut driver, &[[-8.0, -9.0], [10.0, -12.0], [30.0, -6.0], [48.0, -10.0], [63.0, -10.0]]);
    driver.press(Key::K);
    driver.click("In the zone");
    assert!(!driver.shows("nothing changed"));
    driver.click("In the zone");
    assert!(driver.shows("nothing changed: no free ground"));
    driver.harness.run_steps(110);
    assert!((24..38).any(|z| is_blocked(driver.document().level(), [-10.0, f64::from(z)])));

    driver.press(Key::V);
    for at in [[-26.0, -14.0], [-26.0, 12.0], [12.0, 12.0]] {
        driver.click_at(on_ground(&driver, at));
    }
    driver.press(Key::Enter);
    driver.press(Key::C);
    driver.click("Fill with a count");
    driver.fill("Count", "250");
    driver.click("Fill the zone");
    let planted = object_count(&driver, "pine");
    driver.hold(CTRL);
    stroke(&mut driver, &[[-16.0, -2.0], [4.0, 0.0], [8.0, -14.0], [-12.0, -20.0]]);
    driver.hold(Modifiers::NONE);
    assert!((60..planted).contains(&object_count(&driver, "pine")) && object_count(&driver, "fence") > 20);
    driver.zoom(130.0);
    take_picture(&mut driver, "tutorial-land");

    driver.click("right port of zone 0");

    driver.switch_to("Light");
    driver.choose("Presets…", "Dusk");
    driver.click("Place a lamp");
    driver.click_at(on_ground(&driver, [-2.0, -6.0]));
    driver.press(Key::Escape);

    driver.switch_to("Gameplay");
    let [lever, chest] = [[2.0, -11.0], [-6.0, -9.0]];
    driver.press(Key::Num7);
    for (name, at) in [("start", [9.0, -12.0]), ("lever", lever), ("chest", chest)] {
        driver.fill("Search types", name);
        driver.click(&format!("Place {name}"));
        driver.click_at(on_ground(&driver, at));
    }
    driver.press(Key::Escape);
    driver.scroll_to("StartsHidden flag");
    driver.click("StartsHidden flag");
    driver.press(Key::F12);
    assert!(driver.shows("can never be reached"));
    let [lever, chest] = [lever, chest].map(|at| glam::DVec3::from(on_ground(&driver, at)) + glam::DVec3::Y * 0.2);
    driver.press(Key::Num5);
    frame(&mut driver);
    driver.zoom(-500.0);
    driver.press(Key::A);
    driver.drag(driver.on_screen(lever), driver.on_screen(chest));
    driver.press(Key::F12);
    take_picture(&mut driver, "tutorial-wire");
    assert!(driver.shows("Proven: the level can be finished") && driver.text().contains("; show;"));

    driver.press(Key::F5);
    driver.press(Key::V);
    driver.face(-1.6);
    take_picture(&mut driver, "tutorial-play");
    driver.press(Key::F8);

    driver.press_with(CTRL, Key::S);
    choose_file(&mut driver, &home.folder.path().join("farm"));
    assert_eq!(run(&home, "walk farm/untitled.map --from 50,-10 --to 70,-10").json()["zone"], 1);
    assert_eq!(
        codes_in(&engine_level::store::open(&home.folder.path().join("farm/untitled.map"), None).unwrap()),
        [""; 0]
    );
    driver.menu(&["File", "Package…"]);
    assert!(driver.shows(&home.folder.path().join("Packages").join("Farm").display().to_string()));
    #[cfg(target_os = "linux")]
    crate::support::manual::Page::named("tutorial").run_commands(home.folder.path());
}

#[test]
fn taking_over_an_old_map() {
    let home = Project::new("");
    fs::remove_file(home.folder.path().join("project.toml")).unwrap();
    let root = home.folder.path().join("Старая игра");
    let models = "Media/Models/scene2";
    copy_folder(&in_repository("samples/scene2008"), &root);
    fs::rename(root.join(models).join("windmill.x"), root.join(models).join("mill.x")).unwrap();
    let map = root.join("scene2.map");
    let windows = encoding_rs::WINDOWS_1251;
    let read = || windows.decode(&fs::read(&map).unwrap()).0.into_owned();
    let sound = read().replace("Media\\Models", "MEDIA\\models");
    let old = sound.replace("Neighbors = 0;", "Neighbors = -1;").replace("4; 3.66; 6;", "4, 3.66, 6;");
    fs::write(&map, windows.encode(&old).0).unwrap();
    assert!(old.contains("\r\n") && !old.is_ascii());

    let mut driver = first_start(Some(&map), &home, "Light");
    // Folded, since its message names the temporary folder.
    driver.click("Missing files (1)");
    driver.harness.get_by_label_contains("has commas").click();
    driver.settle();
    driver.open_panel("Zone graph");
    driver.click("zone 1");
    driver.show_tab("Draw list");
    driver.click("1 windmill");
    frame(&mut driver);
    driver.zoom(-250.0);
    driver.harness.run_steps(100);
    take_picture(&mut driver, "problems");
    driver.press_with(CTRL, Key::S);
    assert_eq!(read(), old);
    driver.click("Relink…");
    assert!(driver.shows("Choose the model of windmill, in place of windmill.x"));
    driver.enter("mill.x");
    driver.click("Use semicolons");
    driver.harness.get_by_label_contains("does not link back").click();
    driver.settle();
    driver.click("Link back");

    driver.click("zone 0");
    driver.click("1 well");
    driver.press(Key::ArrowRight);
    driver.move_to(driver.editor().viewport().0.center());
    driver.press(Key::F6);
    assert!(driver.editor().play().is_some() && driver.shows("No problems"));
    driver.press(Key::F8);
    driver.press_with(CTRL, Key::S);
    let new = read();
    let relinked = "'Media\\Models\\scene2\\mill.x'";
    let changed: Vec<_> = new.split("\r\n").zip(sound.split("\r\n")).filter(|(new, old)| new != old).collect();
    assert!(
        matches!(changed[..], [(well, _), (mill, _)] if well.contains("4.1;") && mill.contains(relinked)),
        "{changed:?}"
    );
}

#[test]
fn working_beside_a_colleague() {
    let home = Project::new("");
    let tool = |line: &str| run(&home, line);
    let map = home.folder.path().join(tool("sample").output.trim());
    let mut driver = first_start(Some(&map), &home, "Dark");
    driver.menu(&["Zone", "Move the zone to another location…"]);
    driver.enter("new location");
    driver.enter("village");
    driver.show_tab("Draw list");
    driver.click("1 well");
    driver.fill("Position X", "-1");
    driver.press(Key::Enter);
    let theirs =
        fs::read_to_string(&map).unwrap().replace("-6; 1.5; 4;", "-11; 1.5; 2;").replace("The old well", "Hers");
    fs::write(&map, theirs).unwrap();
    driver.wait_until(|driver| driver.shows("1 conflict to settle"));
    driver.click("Show what changed");
    driver.wait_until(|driver| driver.shows("well 1 in zone 0: Title changed"));
    driver.click("2 house");
    driver.click("1 open conflict");
    driver.harness.get_by_label_contains("Conflict: ").click();
    driver.harness.run_steps(300);
    assert_eq!(driver.document().selected_objects()[0].type_name().as_str(), "well");
    take_picture(&mut driver, "conflict");
    driver.harness.get_by_label_contains("Theirs: ").click();
    driver.settle();
    let work = driver.text();
    assert!(["Location = village", "-11; 1.5; 2;", "Hers"].iter().all(|text| work.contains(text)));
    drop(driver);

    let mut driver = Driver::launch(None, Some(&home.folder.path().join("config")));
    driver.click("Recover");
    driver.press_with(CTRL, Key::S);
    assert_eq!(fs::read_to_string(&map).unwrap(), work);
    driver.menu(&["File", "Export", "Export the zone as GLB…"]);
    choose_file(&mut driver, &home.folder.path().join("village.glb"));
    assert!(tool("model village.glb").json()["triangles"].as_u64() > Some(10_000));
}
