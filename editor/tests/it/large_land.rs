//! The programs on a land that is too large to read at once.

use std::fs;
use std::path::{Path, PathBuf};

use editor_testing::{Project, large_land};

use crate::support::driver::Driver;
use crate::support::tool::{Run, run_with};

const FAR_VIEW: &str = "render yard.map -o view.png --size 160x90 --quality low --eye -700,300,0 --target 0,60,0";
const WALK: &str = "walk yard.map --from 5,5 --to 25,5";

fn run_caching_in(project: &Project, cache: &Path, line: &str) -> Run {
    run_with(project, &line.split(' ').collect::<Vec<_>>(), &[("MAP_EDITOR_CACHE", cache.to_str().unwrap())])
}

/// All that some commands give.
fn results(project: &Project, cache: &Path) -> (Vec<u8>, [String; 2]) {
    let [render, walk, check] =
        [FAR_VIEW, WALK, "check yard.map --json"].map(|line| run_caching_in(project, cache, line));
    assert_eq!((render.code, walk.code, &*render.messages), (0, 0, ""));
    (fs::read(project.folder.path().join("view.png")).unwrap(), [walk.output, check.output])
}

fn summaries_in(cache: &Path) -> Vec<PathBuf> {
    let list = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    list(&cache.join("summaries")).iter().flat_map(|root| list(root)).collect()
}

#[test]
fn results_are_the_same_with_a_cache_that_is_empty_filled_damaged_stale_or_unusable() {
    let project = large_land::project(5, 80);
    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path().join("cache");
    let first = results(&project, &cache);
    let summaries = summaries_in(&cache);
    assert_eq!(summaries.len(), 50);
    assert!(results(&project, &cache) == first);

    for (rank, file) in summaries.iter().enumerate() {
        let mut bytes = fs::read(file).unwrap();
        let middle = bytes.len() / 2;
        match rank % 4 {
            0 => bytes.truncate(middle),
            1 => bytes[middle] ^= 0x55,
            2 => bytes[44] ^= 0x55,
            _ => bytes.clear(),
        }
        fs::write(file, bytes).unwrap();
    }
    assert!(results(&project, &cache) == first);

    for name in ["zone", "paint"] {
        let file = |number: u32| project.folder.path().join(format!("Terrain/{name}{number}.png"));
        fs::copy(file(0), file(14)).unwrap();
    }
    let changed = results(&project, &cache);
    assert!(changed.0 != first.0 && changed.1[1].contains("seam"));
    // Nothing can be kept under a file.
    assert!(results(&project, &project.map) == changed);
}

#[test]
fn walk_and_render_warn_of_the_unreadable_images_that_they_needed_and_check_of_all() {
    let project = large_land::project(6, 16);
    let cache = tempfile::tempdir().unwrap();
    project.write("Terrain/paint21.png", "at the origin");
    project.write("Terrain/zone0.png", "in the far corner");
    let near_view = "render yard.map -o view.png --size 160x90 --quality low --eye 0,150,0 --target 50,80,0 --far 300";
    for line in [WALK, near_view] {
        let Run { code, messages, .. } = run_caching_in(&project, cache.path(), line);
        assert!(code == 0 && messages.contains("paint21.png") && !messages.contains("zone0.png"), "{line}: {messages}");
    }
    let into_the_corner = run_caching_in(&project, cache.path(), "walk yard.map --from -600,768 --to -700,768");
    assert!(
        into_the_corner.code == 1 && into_the_corner.messages.contains("zone0.png"),
        "{}",
        into_the_corner.messages
    );
    let found = run_caching_in(&project, cache.path(), "check yard.map").output;
    assert!(found.contains("paint21.png") && found.contains("zone0.png"), "{found}");
}

#[test]
fn the_viewport_fills_in_by_itself_and_then_rests() {
    let project = large_land::project(5, 80);
    let mut driver = Driver::open(&project.map);
    driver.settle();
    let (rect, _) = driver.editor().viewport();
    let middle = driver.picture()[(rect.center().x as u32, rect.center().y as u32)];
    assert!(middle[1] > middle[2] + 15, "{middle:?} is not ground");
    let frames = driver.editor().frames_drawn();
    driver.settle();
    assert_eq!(driver.editor().frames_drawn(), frames);
}

/// A driver that compiles a shader again for each zone takes a megabyte for each in every frame.
#[cfg(target_os = "linux")]
#[test]
fn more_frames_of_painted_and_ruled_ground_take_no_more_memory() {
    let project = large_land::project(4, 16);
    project.write(
        "project.toml",
        "[[ground_rules]]\ntexture = 'grass'\n[[ground_rules]]\ntexture = 'rock'\nslope = [30, 90]\n",
    );
    let peak_kilobytes = |frames: &str| {
        let mut command = std::process::Command::new("time");
        command.args(["-f", "%M", env!("CARGO_BIN_EXE_map-tool"), "render", "yard.map", "-o", "view.png"]);
        command.args(["--size", "160x90", "--quality", "low", "--frames", frames]).current_dir(project.folder.path());
        let messages = String::from_utf8(command.output().unwrap().stderr).unwrap();
        messages.trim().parse::<u32>().expect(&messages)
    };
    let [few, many] = ["1", "30"].map(peak_kilobytes);
    assert!(many < few + 100_000, "{few} kB, and then {many} kB");
}
