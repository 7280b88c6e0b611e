//! Real branches, merged by Git through the driver and settled in the editor.

use editor_testing::ground::{USUAL, height, quarters};
use editor_testing::{Project, codes_in};
use eframe::egui::Key;
use serde_json::{Value, json};

use crate::support::driver::Driver;
use crate::support::git::{cleanly, commit, diverge, git};
use crate::support::tool::{TOOL, edit, output_of, run};
use crate::support::window::{CTRL, launch};

/// On the branch `ours`, with `theirs` still to merge.
fn branches(has_driver: bool, [ours, theirs]: [&[Value]; 2]) -> Project {
    let project = quarters([USUAL; 4]);
    assert!(git(&project, "init -qb ours").0);
    if has_driver {
        assert_eq!([0, 1].map(|_| run(&project, "git-setup").code), [0, 0]);
        assert_eq!(project.read(".gitattributes").matches("project.toml").count(), 1);
    }
    commit(&project, &[add("well", 0.0), add("rock", 4.0), add("lamp", -12.0)]);
    diverge(&project, [ours, theirs]);
    project
}

fn add(name: &str, x: f64) -> Value {
    json!({"op": "add", "zone": 0, "type": name, "pos": [x, 0, 8]})
}

fn put(index: usize, x: f64) -> Value {
    json!({"op": "set", "zone": 0, "index": index, "pos": [x, null, null]})
}

#[test]
fn git_merges_a_map_its_ground_and_its_types_through_the_driver() {
    let work = |name: &str, x: f64| {
        let new_type = json!({"op": "set_type", "type": name, "keys": {"model": "Models/rock.x"}});
        vec![new_type, add(name, x), json!({"op": "raise", "points": [[x - 16.0, -24]], "radius": 3, "by": 2})]
    };
    let mut ours = work("menhir", -8.0);
    let mut theirs = work("cairn", 8.0);
    ours.push(put(1, 2.0));
    theirs.push(json!({"op": "turn", "zone": 0, "index": 1, "by": 1}));
    let project = branches(true, [&ours, &theirs]);
    let (is_clean, output) = git(&project, "merge theirs -m merge");
    assert!(is_clean && output.contains("their `cairn` now has"), "{output}");
    let level = project.level();
    let objects: Vec<_> = level.map.zones()[0].objects().collect();
    assert_eq!(
        objects.iter().map(|object| object.type_name().as_str()).collect::<Vec<_>>(),
        ["nanoterra", "well", "rock", "lamp", "menhir", "cairn"]
    );
    assert_eq!((objects[1].transform().pos.x, objects[1].transform().rotate.y), (2.0, 1.0));
    assert!([-24.0, -8.0].iter().all(|x| height(&level, [*x, -24.0]) > 1.9) && codes_in(&level).is_empty());
    assert!(git(&project, "difftool -y -t map-tool HEAD~ -- yard.map").1.starts_with("1 added, 1 turned"));
}

#[test]
fn the_editor_offers_each_conflict_that_git_has_left_with_or_without_the_driver() {
    for has_driver in [true, false] {
        let grow = |side: &str| json!({"op": "add_zone", "beside": 0, "side": side});
        let project = branches(
            has_driver,
            [
                &[put(1, -3.0), put(2, 5.0), grow("left")],
                &[put(1, -6.0), put(2, 9.0), grow("bottom"), add("pine", 12.0)],
            ],
        );
        let open = (!has_driver).then(|| Driver::open(&project.map));
        assert!(!git(&project, "merge theirs").0);
        assert_eq!(project.text().contains("<<<<<<<"), !has_driver);
        let mut driver = open.unwrap_or_else(|| Driver::open(&project.map));
        driver.wait_until(|driver| driver.shows("2 conflicts to settle"));
        driver.click("Theirs: moved from (0, 0, 8) to (-6, 0, 8)");
        assert_eq!([1, 2, 4].map(|index| driver.transform(index).pos.x), [-6.0, 5.0, 12.0]);
        driver.press_with(CTRL, Key::S);
        driver.click("Keep ours and save");
        driver.click("Tell Git that the merge is settled");
        cleanly(&project, "commit -qm merge");
        assert_eq!(
            (project.text(), project.level().map.zones().len(), codes_in(&project.level())),
            (driver.text(), 6, vec![])
        );
    }
}

#[test]
fn the_editor_compares_with_the_last_commit() {
    let project = branches(false, [&[put(1, 1.0)], &[put(1, 2.0)]]);
    edit(&project, &[put(2, 7.0), json!({"op": "raise", "points": [[16, 16]], "radius": 3, "by": 2})]);
    let mut driver = Driver::open(&project.map);
    driver.command("last commit");
    assert!(driver.shows("1 moved, 1 image changed"));
    driver.click("Revert 3.png");
    assert!(height(driver.document().level(), [16.0, 16.0]) < 0.01 && driver.transform(2).pos.x == 7.0);
}

#[test]
fn the_conflicts_of_a_merge_that_is_given_up_go_with_it() {
    let project = branches(true, [&[put(1, 1.0)], &[put(1, 2.0)]]);
    assert!(!git(&project, "merge theirs").0);
    let mut driver = Driver::open(&project.map);
    driver.wait_until(|driver| driver.document().unsettled_conflicts() == 1);
    assert!(git(&project, "merge --abort").0);
    driver.harness.event(eframe::egui::Event::WindowFocused(true));
    driver.wait_until(|driver| driver.document().unsettled_conflicts() == 0);
}

#[test]
fn a_choice_outlives_a_crash_and_is_not_asked_for_again_once_it_is_saved() {
    let project = branches(false, [&[put(1, 1.0)], &[put(1, 2.0)]]);
    assert!(!git(&project, "merge theirs").0);
    let mut driver = launch(Some(&project.map), &project);
    driver.click("All theirs");
    drop(driver);
    let mut driver = launch(None, &project);
    driver.click("Recover");
    assert_eq!((driver.transform(1).pos.x, driver.document().unsettled_conflicts()), (2.0, 0));
    driver.press_with(CTRL, Key::S);
    let driver = Driver::open(&project.map);
    assert_eq!((driver.transform(1).pos.x, driver.document().conflicts().count()), (2.0, 0));
    assert!(driver.document().is_unmerged_in_git());
}

#[test]
fn the_driver_and_the_diff_tool_work_wherever_the_program_and_the_repository_are() {
    let awkward = if cfg!(windows) { "it's 100%A $HOME & " } else { "it's \"100%A\" $HOME & \\n " };
    let folder = tempfile::Builder::new().prefix(awkward).tempdir().unwrap();
    let project = Project { map: folder.path().join("yard.map"), folder };
    editor_testing::copy_folder(quarters([USUAL; 4]).folder.path(), project.folder.path());
    // A copy could not be run while a child of another test still had it open for writing.
    let installed = tempfile::Builder::new().prefix(awkward).tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = installed.path().join(format!("map tool{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(TOOL, &program).unwrap();

    assert!(git(&project, "init -qb ours").0);
    output_of(program.to_str().unwrap(), &["git-setup", project.folder.path().to_str().unwrap()]);
    assert!(git(&project, "config merge.map-tool.driver").1.contains("map tool"));
    commit(&project, &[]);
    diverge(&project, [&[add("well", 0.0)], &[add("rock", 4.0)]]);
    let (_, difference) = git(&project, "difftool -y -t map-tool ours theirs -- yard.map");
    assert!(difference.contains("rock") && difference.contains("well"), "{difference}");
    // By lines, these two would conflict.
    let (is_merged, output) = git(&project, "merge theirs");
    assert!(is_merged && project.text().contains("[well") && project.text().contains("[rock"), "{output}");
}
