//! `map-tool package` and File > Package. Most tests give it a player of four bytes, since the real one is large.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use editor_testing::downloads::{BLUE, Downloads, RED};
use editor_testing::{Project, YARD, codes_in, copy_folder, in_repository, text_of};
use engine_level::prelude::*;
use engine_level::{Level, store};
use serde_json::{Value, json};

use crate::support::tool::{Run, edit, run, run_with};
use crate::support::window::{choose_file, delete_the_well, launch};

const LINUX: &[u8] = b"\x7fELF";
const WINDOWS: &[u8] = b"MZ\x90\0";

/// A folder outside the project, with a player for Linux.
struct Outside(Downloads);

impl Outside {
    fn new() -> Self {
        let outside = Self(Downloads::new());
        outside.0.write("bin/map-scene", LINUX);
        outside
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.0.path().join(name)
    }

    fn package(&self, project: &Project, to: &str, flags: &[&str]) -> Run {
        let [to, player] = [to, "bin/map-scene"].map(|name| self.path(name).display().to_string());
        let player = if flags.contains(&"--player") { vec![] } else { vec!["--player", &player] };
        run_with(project, &[&["package", "yard.map", "-o", &to], &player[..], flags].concat(), &[])
    }

    /// Packages into `game`, and opens the level there.
    #[track_caller]
    fn packaged(&self, project: &Project) -> Level {
        let done = self.package(project, "game", &[]);
        assert_eq!((done.code, done.messages.as_str()), (0, ""));
        store::open(&self.path("game/level/Yard.map"), None).unwrap()
    }

    /// The message of a package into `game` that is refused.
    #[track_caller]
    fn refusal(&self, project: &Project) -> String {
        let before = files_in(self.0.0.path());
        let done = self.package(project, "game", &[]);
        assert_eq!((done.code, files_in(self.0.0.path())), (2, before), "{}", done.output);
        done.messages
    }
}

/// The paths of the files in and below a folder.
fn files_in(folder: &Path) -> BTreeSet<String> {
    let mut files = BTreeSet::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(files_in(&entry.path()).into_iter().map(|inner| format!("{name}/{inner}")));
        } else {
            files.insert(name);
        }
    }
    files
}

/// All the text of a package's files.
fn everything_in(folder: &Path) -> String {
    files_in(folder)
        .iter()
        .map(|name| format!("{name}{}", String::from_utf8_lossy(&fs::read(folder.join(name)).unwrap())))
        .collect()
}

#[track_caller]
fn edited(text: &str, script: &[Value]) -> Project {
    let project = Project::new(text);
    let done = edit(&project, script);
    assert_eq!(done.code, 0, "{}", done.messages);
    project
}

/// The yard, with a model of its own in place of the well's.
fn yard_with_model(path: &str) -> Project {
    Project::new(&YARD.replace(r"Models\well.x", path))
}

#[test]
fn a_package_has_the_player_the_map_and_only_the_files_that_it_uses() {
    let project = Project::new(&YARD.replace("    mesh rock", "    mesh oak 'Models\\oak.glb';\n    mesh rock"));
    project.write("Credits.txt", "Stones by a friend");
    let outside = Outside::new();
    outside.0.write("share/doc/map-editor/third-party-licences.txt", "MIT");
    let report = outside.package(&project, "game", &["--title", "The yard: 1/2"]).json();
    let models =
        ["well.x", "rock.x"].map(|name| project.level().assets.files_of_model(&format!("Models/{name}")).unwrap());
    let models = models.iter().flatten().map(|file| format!("level/Models/{}", file.file_name().unwrap().display()));
    let own =
        ["The yard_ 1_2", "level/The yard_ 1_2.map", "level/project.toml", "level.json", "README.txt", "CREDITS.txt"];
    let wanted: BTreeSet<_> =
        own.into_iter().chain(["third-party-licences.txt"]).map(String::from).chain(models).collect();
    assert_eq!(files_in(&outside.path("game")), wanted);
    assert_eq!(
        (&report["program"], &report["system"], &report["files"]),
        (&json!(own[0]), &json!("linux"), &json!(wanted.len()))
    );

    drop(project);
    let level = store::open(&outside.path("game").join(own[1]), None).unwrap();
    assert_eq!((level.map.object_count(), codes_in(&level)), (4, codes_in(&Project::new(YARD).level())));
    assert_eq!(
        level.project.types.iter().filter(|listed| !listed.is_player && !listed.declaration.path.is_empty()).count(),
        2
    );
}

#[test]
fn nothing_that_is_only_for_the_editor_or_for_colleagues_goes_along() {
    let project = edited(
        &format!(
            "SECRET title\n{}",
            YARD.replace("// keep", "// SECRET comment").replace("[zone 1", "SECRET prose\n[zone 1")
        ),
        &[
            json!({"op": "set_layer", "name": "SECRET layer", "editor_only": true}),
            json!({"op": "add", "type": "door", "at": [2, 2], "uid": "@door", "layer": "SECRET layer"}),
            json!({"op": "add", "type": "lever", "at": [0, -4], "uid": "@lever"}),
            json!({"op": "connect", "source": "@lever", "event": "pulled", "target": "@door", "action": "open"}),
            json!({"op": "add", "type": "note", "at": [1, 1], "uid": "@note", "properties": {"Text": "SECRET note"}}),
            json!({"op": "add", "type": "sign", "at": [3, -3], "properties": {"Text": "See http://the.well"}}),
            json!({"op": "group", "uids": ["@note"], "uid": "@remarks", "name": "SECRET remarks"}),
            json!({"op": "group", "uids": ["@remarks"], "name": "SECRET review"}),
            json!({"op": "group", "uids": ["@lever"], "uid": "@group"}),
            json!({"op": "make_prefab", "uids": ["@group"], "name": "SECRET_prefab"}),
        ],
    );
    let settings = project.read("project.toml");
    project.write("project.toml", format!("# SECRET remark\n{settings}\n[play]\ncommand = ['SECRET-game']\n"));
    let outside = Outside::new();
    assert_eq!(outside.package(&project, "game", &[]).json()["left_out"], json!({"editor_only": 1, "notes": 1}));
    let level = outside.packaged(&project);
    let everything = everything_in(&outside.path("game"));
    assert!(!everything.contains("SECRET") && !everything.contains("door.x"), "{}", text_of(&level));
    assert!(text_of(&level).contains("'See http://the.well'") && !codes_in(&level).contains(&"dead-reference"));
}

#[test]
fn the_packaged_sample_has_the_same_ground_and_objects_and_can_be_finished() {
    let project = Project::new("");
    copy_folder(&in_repository("samples/valley"), project.folder.path());
    fs::rename(project.map.with_file_name("valley.map"), &project.map).unwrap();
    let outside = Outside::new();
    let [own, packaged] = [project.level(), outside.packaged(&project)];
    let drawn = |level: &Level| -> Vec<_> {
        let objects =
            level.map.zones().iter().flat_map(|zone| zone.objects()).filter(|object| !level.is_built_in(object));
        objects.map(|object| (object.type_name().clone(), object.world_transform())).collect()
    };
    assert_eq!(drawn(&packaged), drawn(&own));
    assert_eq!(editor_testing::ground::lim_texes(&packaged), editor_testing::ground::lim_texes(&own));
    assert!(text_of(&own).contains("UnderLimTex") && !text_of(&packaged).contains("UnderLimTex"));

    let map = outside.path("game/level/Yard.map");
    let checked = run_with(&project, &["check", map.to_str().unwrap(), "--playable", "--json"], &[]).json();
    assert_eq!((&checked["problems"], &checked["playable"]["verdict"]), (&json!([]), &json!("proven")));
}

#[test]
fn a_ground_texture_goes_along_only_if_it_is_on_the_ground() {
    let art = Downloads::new();
    let project = Project::new("");
    for (name, colour) in [("tiles", RED), ("lava", BLUE)] {
        project.write(&format!("{name}.png"), fs::read(art.image("image.png", colour)).unwrap());
    }
    let script = [
        json!({"op": "add_grid", "size": 32}),
        json!({"op": "set_ground_texture", "name": "tiles", "keys": {"image": "tiles.png"}}),
        json!({"op": "set_ground_texture", "name": "lava", "keys": {"image": "lava.png"}}),
        json!({"op": "paint", "texture": "tiles", "points": [[0, 0]], "radius": 5}),
    ];
    assert_eq!(edit(&project, &script).code, 0);
    let outside = Outside::new();
    outside.packaged(&project);
    assert_eq!(["tiles", "lava"].map(|name| outside.path(&format!("game/level/{name}.png")).exists()), [true, false]);
}

#[test]
fn every_file_that_is_missing_unreadable_or_outside_the_root_is_listed() {
    let art = Downloads::new();
    let far_image = art.image("far.png", RED).display().to_string().replace('\\', "/");
    let model = art.model("hut", &["gone.png", &far_image], &[]);
    let project = yard_with_model("hut.gltf");
    for name in ["hut.gltf", "hut.bin"] {
        project.write(name, fs::read(model.with_file_name(name)).unwrap());
    }
    project.write("Models/rock.x", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
    project.write("yard.map", project.text().replacen("Size = 24; 24;", "Size = 24; 24; LimTex = lost.png;", 1));
    let message = Outside::new().refusal(&project);
    let listed: Vec<_> = message.lines().filter(|line| line.starts_with('•')).collect();
    assert_eq!(listed.len(), 4, "{message}");
    for (line, words) in
        listed.iter().zip(["LFS", "gone.png", "LimTex of zone 0: lost.png", "far.png, in hut.gltf, leads outside"])
    {
        assert!(line.contains(words), "{words} in {message}");
    }
}

#[test]
fn an_image_that_a_type_replaces_stays_out_unless_the_player_shows_it() {
    let art = Downloads::new();
    let model = art.model("hut", &["old.png"], &[]);
    art.image("old.png", RED);
    art.image("new.png", BLUE);
    let project = yard_with_model("hut.gltf");
    copy_folder(model.parent().unwrap(), project.folder.path());
    let well = "[[types]]\nname = 'well'\nmodel = 'hut.gltf'\ntextures = { 'old.png' = 'new.png' }\n";
    let outside = Outside::new();
    for (player, is_shown) in [("", false), ("[play]\nplayer_model = 'hut.gltf'", true)] {
        project.write("project.toml", format!("{well}{player}"));
        outside.packaged(&project);
        assert_eq!(
            ["new", "old"].map(|name| outside.path(&format!("game/level/{name}.png")).exists()),
            [true, is_shown]
        );
    }
}

#[test]
fn a_path_that_leaves_the_root_is_refused_even_if_it_comes_back() {
    let project = Project::new("");
    let root = project.folder.path().file_name().unwrap().display();
    project.write("yard.map", YARD.replace(r"Models\well.x", &format!(r"..\{root}\Models\well.x")));
    assert!(Outside::new().refusal(&project).contains("leads outside the root"));
}

#[cfg(unix)]
#[test]
fn a_link_within_the_root_becomes_a_file_and_one_that_leads_out_is_refused() {
    let art = Downloads::new();
    art.image("kit/skin.png", RED);
    let model = art.model("kit/hut", &["skin.png"], &[]);
    let project = yard_with_model(r"Models\hut.gltf");
    let link = project.folder.path().join("Models/hut.gltf");
    std::os::unix::fs::symlink(&model, &link).unwrap();
    let outside = Outside::new();
    assert!(outside.refusal(&project).contains("leads outside the root"));

    copy_folder(model.parent().unwrap(), &project.folder.path().join("Library"));
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("../Library/hut.gltf", &link).unwrap();
    outside.packaged(&project);
    for name in ["hut.gltf", "hut.bin", "skin.png"] {
        assert!(outside.path("game/level/Models").join(name).symlink_metadata().unwrap().is_file(), "{name}");
    }
}

#[test]
fn a_damaged_map_or_project_is_refused() {
    let outside = Outside::new();
    assert!(outside.refusal(&Project::new("")).contains("no zone"));
    assert!(
        outside.refusal(&Project::new(&YARD.replace("6; 0; 5", "6, 0, 5"))).contains("line 16 of the map is damaged")
    );
    let project = Project::new(YARD);
    project.write("project.toml", "[[layers]]\nname = 'Blockout'\neditor_only = 'yes'\n");
    assert!(outside.refusal(&project).contains("project.toml:3 has a mistake"));
}

#[test]
fn only_what_an_earlier_package_wrote_is_replaced() {
    let project = Project::new(YARD);
    let outside = Outside::new();
    let thesis = outside.0.write("game/thesis.txt", "years of work");
    assert!(outside.refusal(&project).contains("is not a package"));
    let stranger = outside.0.write("game/level.json", r#"{"level": 3}"#);
    assert!(outside.refusal(&project).contains("is not a package"));
    fs::remove_file(stranger).unwrap();
    fs::remove_file(&thesis).unwrap();

    // What was added stays, and what the level no longer uses goes.
    outside.packaged(&project);
    outside.0.write("game/thesis.txt", "years of work");
    assert_eq!(edit(&project, &[json!({"op": "replace", "zone": 0, "index": [1], "type": "rock"})]).code, 0);
    outside.packaged(&project);
    assert_eq!([thesis.exists(), outside.path("game/level/Models/well.x").exists()], [true, false]);

    let in_the_way = outside.0.write("game/level/Models/WELL.x", "mine");
    project.write("yard.map", YARD);
    assert!(outside.refusal(&project).ends_with("• level/Models/WELL.x\n"));
    fs::remove_file(in_the_way).unwrap();
    let in_a_folder = outside.0.write("game/level/Models/well.x/sketch.png", "mine");
    assert!(outside.refusal(&project).ends_with("• level/Models/well.x/sketch.png\n"));
    fs::remove_file(in_a_folder).unwrap();
    assert!(outside.refusal(&project).ends_with("• level/Models/well.x/\n"));
    outside.0.write("game/README.txt", "my own words");
    assert!(outside.refusal(&project).ends_with("• README.txt\n"));
}

fn zip_of(file: &Path, members: &[(&str, &[u8])]) {
    let mut zip = zip::ZipWriter::new(fs::File::create(file).unwrap());
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_zip_for_windows_takes_its_player_from_a_release_and_replaces_only_a_package() {
    let project = Project::new(YARD);
    let outside = Outside::new();
    let release = outside.path("release.zip");
    let members =
        [("a/map-editor.exe", &b"MZ editor"[..]), ("a/map-scene.exe", WINDOWS), ("a/third-party-licences.txt", b"MIT")];
    zip_of(&release, &members);
    let flags = ["--player", release.to_str().unwrap()];
    assert!(outside.package(&project, "release.zip", &flags).messages.contains("is not a package"));
    for _ in 0..2 {
        assert_eq!(outside.package(&project, "out/My game.ZIP", &flags).json()["system"], "windows");
    }
    let zip = outside.path("out/My game.ZIP");
    assert_eq!(files_in(&outside.path("out")), ["My game.ZIP".to_owned()].into());
    zip::ZipArchive::new(fs::File::open(&zip).unwrap()).unwrap().extract(outside.path("unpacked")).unwrap();
    let read = |name: &str| fs::read(outside.path("unpacked/My game").join(name)).unwrap();
    assert_eq!([read("Yard.exe"), read("third-party-licences.txt")], [WINDOWS, b"MIT"]);
    assert!(read("README.txt").starts_with(b"Yard\r\n"));

    let mut appended =
        zip::ZipWriter::new_append(fs::File::options().read(true).write(true).open(&zip).unwrap()).unwrap();
    appended.start_file("My game/cover.png", zip::write::SimpleFileOptions::default()).unwrap();
    appended.finish().unwrap();
    assert!(outside.package(&project, "out/My game.ZIP", &flags).messages.ends_with("• My game/cover.png\n"));
}

#[test]
fn only_map_scene_is_taken_for_a_player() {
    let project = Project::new(YARD);
    for (name, bytes) in [("map-editor.exe", WINDOWS), ("map-scene.txt", b"words")] {
        project.write(name, bytes);
        let done = run(&project, &format!("package yard.map -o game --player {name}"));
        assert!(done.code == 2 && done.messages.contains(&format!("{name} is not a player")), "{}", done.messages);
    }
}

#[test]
fn the_window_packages_the_map_as_it_stands_for_another_system() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    let outside = Outside::new();
    delete_the_well(&mut driver);
    driver.menu(&["File", "Package…"]);
    driver.click("Another system…");
    choose_file(&mut driver, &outside.0.write("map-scene.exe", WINDOWS));
    driver.fill("Folder", outside.path("out").to_str().unwrap());
    driver.click("Package");
    driver.wait_until(|driver| driver.shows("a double click on “Yard.exe” plays it"));
    let level = store::open(&outside.path("out/Yard for Windows/level/Yard.map"), None).unwrap();
    assert_eq!((level.map.object_count(), project.text().as_str()), (3, YARD));

    // The form comes back as it was, and a failure is spelt out.
    driver.click("Close");
    fs::remove_file(project.folder.path().join("Models/rock.x")).unwrap();
    driver.command("package");
    driver.click("Package");
    driver.wait_until(|driver| driver.shows("Nothing was packaged"));
    assert!(driver.shows("rock.x") && outside.path("out/Yard for Windows/Yard.exe").exists());
}
