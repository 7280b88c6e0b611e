//! What each release stored and printed, kept in `tests/releases`. Every later one must open all of it whole, and print
//! at least as much. Never change a folder there.

use std::fs;
use std::path::{Path, PathBuf};

use editor_session::storage::EarlierSaves;
use editor_testing::ground::lim_texes;
use editor_testing::{Project, codes_in, copy_folder, in_repository, text_of};
use editor_ui::Tab;
use eframe::egui::{Key, Theme};
use egui_kittest::kittest::Queryable;
use engine_base::content_hash::ContentHash;
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::store::{self, Disk, Known, Operation, Places};
use serde_json::{Value, json};

use crate::support::driver::Driver;
use crate::support::tool::run;
use crate::support::window::{CTRL, launch};

/// It stands for the folder in the stored files that name it.
const HOME: &str = "{home}";
const MAP: &str = "project/farm.map";
/// The folders of settings. Each has unsaved work: to a file, to a map with no file, and to one with no project either.
const CONFIGS: [&str; 3] = ["config", "untitled/config", "built-in/config"];
const REPORTS: [&str; 14] = [
    "dump project/farm.map",
    "check project/farm.map --json",
    "check project/damaged.map --json",
    "check project/damaged.map --json --fix",
    "diff scripted/farm.map project/farm.map --json",
    "model project/Models/lamp.glb",
    "model figure.glb",
    "walk project/farm.map --from -10,-4 --to 10,-4",
    "export project/farm.map -o farm.glb",
    "export project/farm.map -o farm.png --zone 0,1",
    "render project/farm.map -o farm.png --eye 0,20,-30 --target 0,0,0 --far 90 --size 64x36 --quality low",
    "render project/farm.map -o farm.png --zone 0 --size 64x36 --time 1 --frames 2 --no-lod",
    "render project/farm.map -o farm.png --top --zone 0 --size 64x64",
    // As `git-setup` registers it.
    "merge scripted/farm.map finished/farm.map project/farm.map --name=project/farm.map",
];

/// A copy of each release's folder.
fn releases() -> Vec<Project> {
    let folders = in_repository("editor/tests/releases").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let copy = |release: PathBuf| {
        let home = empty_home();
        copy_folder(&release, home.folder.path());
        rewrite_records(&home, HOME, &spelt_in_json(&home));
        let name = ContentHash::of(home.map.real_path().unwrap().as_os_str().as_encoded_bytes());
        let earlier = home.folder.path().join("config/kept/earlier");
        fs::rename(earlier.join("farm"), earlier.join(String::from(name))).unwrap();
        home
    };
    let copies: Vec<_> = folders.filter(|path| path.is_dir()).map(copy).collect();
    assert!(!copies.is_empty());
    copies
}

fn empty_home() -> Project {
    let folder = tempfile::tempdir().unwrap();
    Project { map: folder.path().join(MAP), folder }
}

fn spelt_in_json(home: &Project) -> String {
    json!(home.folder.path().real_path().unwrap()).to_string().trim_matches('"').to_owned()
}

fn rewrite_records(home: &Project, old: &str, new: &str) {
    let config = |name: &str| home.folder.path().join(name);
    let unsaved = CONFIGS.map(|name| (config(name).join("kept/unsaved"), "work.json"));
    let kept = unsaved.into_iter().chain([(config("config/kept/earlier"), "saves.json")]);
    let records =
        kept.flat_map(|(kept, record)| kept.read_dir().unwrap().map(move |entry| entry.unwrap().path().join(record)));
    for file in records.chain([config("config/settings.json")]) {
        let text = fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        fs::write(&file, text.replace(old, new)).unwrap();
    }
}

fn open(home: &Project, map: &str) -> engine_level::Level {
    store::open(&home.folder.path().join(map), None).unwrap()
}

/// The map's text but for what merges gained after 0.1.0: stamps, and new images with names of their own.
fn text_apart_from_image_labels(level: &engine_level::Level) -> String {
    let text = text_of(level);
    let line = |line: &str| match line.split_once('=').map(|(name, _)| name) {
        Some(name) if engine_map::ImageRole::is_stamp(name.trim()) => String::new(),
        Some(name) if ["LimTex", "GroundTex"].contains(&name.trim()) => format!("{name}\n"),
        _ => line.to_owned(),
    };
    text.split_inclusive('\n').map(line).collect()
}

fn assert_same_world(found: &engine_level::Level, wanted: &engine_level::Level) {
    assert_eq!(text_of(found), text_of(wanted));
    assert_same_project_and_images(found, wanted);
}

fn assert_same_project_and_images(found: &engine_level::Level, wanted: &engine_level::Level) {
    assert_eq!(found.project.source, wanted.project.source);
    let images = |level: &engine_level::Level| {
        level
            .map
            .terrain_images()
            .map(|path| level.image(path, engine_assets::LoadMode::Wait).unwrap().unwrap())
            .collect::<Vec<_>>()
    };
    assert!(images(found) == images(wanted) && !lim_texes(found).is_empty());
}

/// Keys and problems may have been added, messages reworded, and numbers rounded otherwise.
fn holds(new: &Value, old: &Value) -> bool {
    const PROSE: [&str; 7] = ["message", "summary", "title", "details", "not_carried_over", "fix", "driver"];
    const MEASURED: [&str; 4] = ["frame_ms", "draw_calls", "instances", "triangles"];
    let entry_holds = |key: &str, new: &Value, old: &Value| match (key, new, old) {
        _ if PROSE.contains(&key) || MEASURED.contains(&key) => {
            std::mem::discriminant(new) == std::mem::discriminant(old)
        }
        ("problems" | "fixed", Value::Array(new), Value::Array(old)) => {
            old.iter().all(|old| new.iter().any(|new| holds(new, old)))
        }
        _ => holds(new, old),
    };
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| entry_holds(key, new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old || new.as_f64().zip(old.as_f64()).is_some_and(|(new, old)| (new - old).abs() < 1e-3),
    }
}

/// Some commands change files, so each has a copy of its own.
fn report(home: &Project, line: &str) -> Value {
    let copy = empty_home();
    copy_folder(home.folder.path(), copy.folder.path());
    let done = run(&copy, line);
    json!({"exit": done.code, "printed": if done.output.is_empty() { Value::Null } else { done.json() }})
}

/// Those that settings, layouts and waivers hold.
fn stored_names() -> Vec<String> {
    let actions = editor_ui::all_actions().into_iter().map(|action| format!("action {}", action.name()));
    let panels = Tab::PANELS.iter().map(|tab| format!("panel {}", json!(tab)));
    editor_edit::check::codes().map(|code| format!("problem {code}")).chain(actions).chain(panels).collect()
}

fn build_by_script(home: &Project, into: &str) {
    copy_folder(&home.folder.path().join("start"), &home.folder.path().join(into));
    let built = run(home, &format!("edit {into}/farm.map {into}/every-op.jsonl"));
    assert_eq!(built.code, 0, "{}", built.messages);
}

#[test]
fn scripts_give_the_same_world_and_reports_the_same_json() {
    for home in releases() {
        build_by_script(&home, "again");
        let again = open(&home, "again/farm.map");
        let stored = open(&home, "scripted/farm.map");
        assert_eq!(text_apart_from_image_labels(&again), text_apart_from_image_labels(&stored));
        assert_same_project_and_images(&again, &stored);
        let stored: serde_json::Map<_, _> = serde_json::from_str(&home.read("reports.json")).unwrap();
        for (line, old) in stored {
            let new = report(&home, &line);
            assert!(holds(&new, &old), "{line}: {new}");
        }
        assert_eq!(home.read("again/old/farm.map"), home.read("exported/farm.map"));
        let heights =
            ["again", "exported"].map(|folder| image::open(home.folder.path().join(folder).join("heights.png")));
        assert!(matches!(heights, [Ok(new), Ok(old)] if new == old));
        let names = stored_names();
        assert_eq!(home.read("names.txt").lines().find(|name| !names.iter().any(|known| known == name)), None);
    }
}

#[test]
fn a_save_that_was_cut_short_is_finished() {
    for home in releases() {
        let level = store::open_to_edit(&home.folder.path().join("interrupted/farm.map"), None).unwrap();
        assert_same_world(&level, &open(&home, "finished/farm.map"));
        assert_eq!(home.read("interrupted/farm.map"), text_of(&level));
    }
}

#[test]
fn the_project_settings_unsaved_work_and_earlier_saves_open_whole() {
    for home in releases() {
        let config = home.folder.path().join("config");
        let saved = home.read(MAP);
        let settings: editor_session::settings::Settings =
            serde_json::from_str(&home.read("config/settings.json")).unwrap();
        assert!(holds(&json!(settings), &serde_json::from_str(&home.read("config/settings.json")).unwrap()));
        let mut driver = Driver::launch(Some(home.map.clone()), Some(&config));
        assert!(driver.text() == saved && driver.document().level().project.mistakes.is_empty());
        assert!(driver.shows("Compare with"), "the layout");
        assert!(
            !driver.shows("damaged") && !driver.shows("not understood") && driver.harness.ctx.theme() == Theme::Light
        );
        assert_eq!(driver.document().prefabs()[0].content.as_ref().unwrap().object_count(), 2);
        driver.click("Recover");
        assert_same_world(driver.document().level(), &open(&home, "recovered/farm.map"));
        assert_eq!(
            driver.document().conflicts().map(|conflict| conflict.takes_theirs).collect::<Vec<_>>(),
            [Some(false)]
        );
        let earlier = EarlierSaves::of(&config.join("kept"), &home.map);
        let version = earlier.version(&earlier.list().unwrap()[0]).unwrap();
        assert_eq!(version.map.to_bytes(), home.read("scripted/farm.map").into_bytes());
    }
}

#[test]
fn work_that_never_had_a_file_is_recovered() {
    for home in releases() {
        for origin in ["untitled", "built-in"] {
            let mut driver = Driver::launch(None, Some(&home.folder.path().join(origin).join("config")));
            driver.click("Recover");
            assert_eq!(driver.text(), home.read(&format!("{origin}/expected.map")));
            assert!(driver.text().contains("[pine") && !codes_in(driver.document().level()).contains(&"missing-file"));
        }
    }
}

#[test]
#[ignore = "run it once for each release, and commit the folder that it writes"]
fn store_this_release() {
    let home = empty_home();
    let release = in_repository("editor/tests/releases").join(env!("CARGO_PKG_VERSION"));
    assert!(!release.exists(), "this version has its folder");
    let at = |path: &str| home.folder.path().join(path);
    write_start(&home);
    fs::create_dir(at("exported")).unwrap();
    for into in ["scripted", "project"] {
        build_by_script(&home, into);
        fs::rename(at(into).join("old/farm.map"), at("exported/farm.map")).unwrap();
        fs::rename(at(into).join("heights.png"), at("exported/heights.png")).unwrap();
        fs::remove_dir_all(at(into).join("old")).unwrap();
        for name in ["every-op.jsonl", "slope.png"] {
            fs::remove_file(at(into).join(name)).unwrap();
        }
    }
    let unsaved = work_in_the_editor(&home);
    work_with_no_file(&home, "untitled", Some(&home.map));
    work_with_no_file(&home, "built-in", None);
    let more = r#"{"op": "add_zone", "beside": 0, "side": "left"}
        {"op": "set_type", "type": "rock", "keys": {"category": "Stone"}}"#;
    for (into, script, is_cut_short) in
        [("recovered", "", false), ("finished", more, false), ("interrupted", more, true)]
    {
        copy_folder(&at("project"), &at(into));
        let old = open(&home, &format!("{into}/farm.map"));
        let mut new = old.clone();
        (new.map, new.images) = (unsaved.map.clone(), unsaved.images.clone());
        editor_session::script::run(&mut new, script).unwrap();
        let gate =
            |operation, path: &Path| match is_cut_short && operation == Operation::Rename && path.ends_with("farm.map")
            {
                true => Err(std::io::Error::other("the power failed")),
                false => Ok(()),
            };
        let known = Known {
            map: None,
            project: &old.project.source,
            images: &old.images,
            prefabs: &old.prefabs,
            may_overwrite: true,
        };
        let trouble = store::save_level(&new, &Places::of(&new, &at(into).join("farm.map")), known, Disk(&gate));
        assert_eq!(trouble.unwrap().is_some(), is_cut_short);
    }
    home.write("project/damaged.map", home.read(MAP).replacen("Speed = 20;", "Speed = 99; Scale = 0, 1, 1;", 1));
    let reports: serde_json::Map<_, _> = REPORTS.iter().map(|&line| (line.into(), report(&home, line))).collect();
    assert!(reports.values().all(|report| report["exit"] != 2), "a command was refused: {reports:?}");
    home.write("reports.json", json!(reports).to_string());
    home.write("names.txt", stored_names().join("\n"));
    rewrite_records(&home, &spelt_in_json(&home), HOME);
    let earlier = at("config/kept/earlier").read_dir().unwrap().next().unwrap().unwrap().path();
    fs::rename(&earlier, earlier.with_file_name("farm")).unwrap();
    copy_folder(home.folder.path(), &release);
}

fn write_start(home: &Project) {
    let script = fs::read_to_string(in_repository("editor/tests/releases/every-op.jsonl")).unwrap();
    assert_eq!(editor_session::script::op_names().find(|op| !script.contains(&format!("\"op\": \"{op}\""))), None);
    home.write("start/every-op.jsonl", script);
    home.write("start/farm.map", "");
    home.write("figure.glb", fs::read(in_repository("assets/stock/Models/figure.glb")).unwrap());
    home.write("start/project.toml", "# Ферма\nground_tolerance = 0.6\n");
    home.write("start/slope.png", fs::read(Project::new("").folder.path().join("slope.png")).unwrap());
    for file in ["pine.x", "rock.x", "fence.x", "door.x", "lamp.glb", "coin.glb", "planks.png", "stones.png"] {
        home.write(&format!("start/Models/{file}"), fs::read(in_repository("assets/stock/Models").join(file)).unwrap());
    }
}

/// Saves a prefab and the map, then leaves a stroke and a settled conflict unsaved. Gives what that left.
fn work_in_the_editor(home: &Project) -> engine_level::Level {
    let mut driver = launch(Some(&home.map), home);
    let set_x = |driver: &mut Driver, x| {
        driver.fill("Position X", x);
        driver.press(Key::Enter);
    };
    driver.click("1 rock");
    driver.harness.get_by_label("2 lamp").click_modifiers(CTRL);
    driver.press_with(CTRL, Key::G);
    driver.enter("Фонарь у камня");
    driver.click("2 lamp");
    set_x(&mut driver, "3.25");
    driver.press_with(CTRL, Key::S);
    driver.press_with(CTRL, Key::B);
    driver.press(Key::F1);
    driver.fill("Search actions and keys", "duplicate");
    driver.click("Key of Duplicate");
    driver.press(Key::J);
    driver.click("Close");
    driver.command("light theme");
    set_x(&mut driver, "4");
    home.write(MAP, home.read(MAP).replace("Pos = 3.25;", "Pos = 2;"));
    driver.wait_until(|driver| driver.shows("1 conflict to settle"));
    driver.click("All ours");
    driver.command("with the saved file");
    driver.press(Key::B);
    driver.drag(driver.on_screen([-8.0, 2.0, 0.0]), driver.on_screen([-6.0, 2.0, 0.0]));
    driver.document().level().clone()
}

/// Starts a new map, in the project of `open` or else with the stock models, and leaves a pine in it unsaved.
fn work_with_no_file(home: &Project, origin: &str, open: Option<&Path>) {
    let config = home.folder.path().join(origin).join("config");
    let mut driver = Driver::launch(open.map(Path::to_owned), Some(&config));
    driver.press_with(CTRL, Key::N);
    driver.click("Create");
    driver.click("Place pine");
    driver.click_at([0.0; 3]);
    home.write(&format!("{origin}/expected.map"), driver.text());
    let root = json!(driver.document().level().assets.root()).to_string();
    drop(driver);
    if open.is_none() {
        let record = config.join("kept/unsaved").read_dir().unwrap().next().unwrap().unwrap().path().join("work.json");
        fs::write(&record, fs::read_to_string(&record).unwrap().replace(&root, r#""a temporary folder""#)).unwrap();
    }
    for file in config.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        fs::remove_file(file).unwrap();
    }
}
