//! The ways in which Git comes to call the driver, and the places where it keeps files.

use editor_testing::ground::{USUAL, height, quarters};
use editor_testing::{Project, assert_close};
use serde_json::{Value, json};

use crate::support::driver::Driver;
use crate::support::git::{cleanly, commit, diverge, git, resolved, run_git, set_up, stops, track_with_lfs};
use crate::support::tool::{edit, run};
use crate::support::window::{choose_file, launch};

fn hill(x: f64, by: f64) -> Value {
    json!({"op": "raise", "points": [[x, -16]], "radius": 3, "by": by})
}

fn widen() -> Value {
    json!({"op": "height_range", "zone": 0, "range": [-64, 192]})
}

fn set(name: &str, value: &str) -> Value {
    json!({"op": "set", "zone": 0, "index": 1, "properties": {name: value}})
}

fn property(project: &Project, name: &str) -> String {
    project.level().map.zones()[0].object(1).unwrap().property(name).unwrap().concat()
}

fn repository(prepare: impl Fn(&Project)) -> Project {
    let project = quarters([USUAL; 4]);
    set_up(&project);
    prepare(&project);
    commit(&project, &[json!({"op": "add", "type": "well", "at": [-4, -4], "properties": {"Title": "old"}})]);
    project
}

#[test]
fn the_commits_are_found_whichever_command_merges() {
    let commands = [
        "pull -q --no-rebase . theirs",
        "pull -q --rebase . theirs",
        "rebase -q --apply theirs",
        "cherry-pick theirs",
        "merge -q --squash theirs; commit -qm squash",
    ];
    for command in commands {
        let project = repository(|_| {});
        diverge(&project, [&[widen()], &[hill(-16.0, 10.0)]]);
        assert_close(height(&cleanly(&project, command), [-16.0, -16.0]), 10.0, 0.01);
    }
}

#[test]
fn a_squash_that_stops_is_finished_from_the_same_commits() {
    let project = repository(|_| {});
    diverge(&project, [&[widen(), set("Title", "ours")], &[hill(-16.0, 10.0)]]);
    run_git(&project, "checkout -q theirs");
    commit(&project, &[set("Title", "theirs")]);
    run_git(&project, "checkout -q ours");
    stops(&project, "merge --squash theirs");
    assert_close(height(&resolved(&project, "--theirs"), [-16.0, -16.0]), 10.0, 0.01);
    assert_eq!(property(&project, "Title"), "theirs");
}

#[test]
fn uncommitted_work_keeps_its_heights_through_an_autostash_or_a_checkout() {
    for command in ["pull --rebase --autostash . theirs", "merge --autostash theirs", "checkout -m theirs"] {
        let project = repository(|project| drop(project.write(".gitignore", "script")));
        run_git(&project, "checkout -qb theirs");
        commit(&project, &[widen()]);
        run_git(&project, "checkout -q ours");
        assert_eq!(edit(&project, &[hill(-16.0, 10.0)]).code, 0);
        run_git(&project, command);
        let has_stopped = !git(&project, "ls-files --unmerged").1.is_empty();
        // What a checkout carries over is in no commit.
        assert_eq!(has_stopped, command.starts_with("checkout"), "{command}");
        assert!(!has_stopped || run(&project, "resolve yard.map").code == 0);
        assert_close(height(&project.level(), [-16.0, -16.0]), 10.0, 0.01);
    }
}

#[test]
fn a_map_that_is_taken_whole_from_one_side_gets_ground_for_its_own_range() {
    let project = repository(|project| drop(project.write(".gitignore", "script")));
    diverge(&project, [&[widen(), set("Title", "ours")], &[hill(-16.0, 10.0), set("Title", "theirs")]]);
    stops(&project, "merge theirs");
    run_git(&project, "checkout --theirs yard.map");
    assert!(edit(&project, &[hill(-8.0, 1.0)]).messages.contains("run `map-tool resolve`"));
    assert_close(height(&resolved(&project, ""), [-16.0, -16.0]), 10.0, 0.01);
}

#[test]
fn a_project_that_one_side_moved_to_another_folder_keeps_its_images() {
    let project = repository(|_| {});
    diverge(&project, [&[widen(), json!({"op": "add", "type": "oak", "at": [-16, -16]})], &[hill(-16.0, 10.0)]]);
    std::fs::create_dir(project.folder.path().join("game")).unwrap();
    run_git(&project, "mv yard.map project.toml Models 0.png 1.png 2.png 3.png game; commit -qm move");
    assert!(git(&project, "merge theirs").0 || run(&project, "resolve game/yard.map").code == 0);
    let level = engine_level::store::open(&project.folder.path().join("game/yard.map"), None).unwrap();
    assert_close(height(&level, [-16.0, -16.0]), 10.0, 0.01);
    assert_close(level.map.zones()[0].object(2).unwrap().transform().pos.y, 10.0, 0.01);
}

#[test]
fn a_stash_and_a_revert_keep_heights_across_a_new_range() {
    let project = repository(|project| drop(project.write(".gitignore", "script")));
    commit(&project, &[hill(-8.0, 5.0)]);
    assert_eq!(edit(&project, &[hill(-16.0, 10.0)]).code, 0);
    run_git(&project, "stash -q");
    commit(&project, &[widen()]);
    let level = cleanly(&project, "stash pop -q; commit -qam hill; revert --no-edit HEAD~2");
    assert_close(height(&level, [-16.0, -16.0]), 10.0, 0.01);
    assert_close(height(&level, [-8.0, -16.0]), 0.0, 0.01);
}

#[test]
fn a_map_that_one_side_renamed_does_not_get_heights_from_the_wrong_range() {
    let project = repository(|_| {});
    diverge(&project, [&[widen()], &[hill(-16.0, 10.0)]]);
    run_git(&project, "mv yard.map court.map; commit -qm rename");
    stops(&project, "merge theirs");
    assert_eq!(run(&project, "resolve court.map --theirs").code, 0);
    let level = engine_level::store::open(&project.folder.path().join("court.map"), None).unwrap();
    assert_close(height(&level, [-16.0, -16.0]), 10.0, 0.01);
}

#[test]
fn maps_and_images_in_git_lfs_merge_and_stay_there() {
    for command in ["merge theirs", "rebase theirs"] {
        let project = repository(track_with_lfs);
        diverge(
            &project,
            [&[widen(), hill(-8.0, 5.0), set("Title", "ours")], &[hill(-16.0, 10.0), set("Loot", "gold")]],
        );
        let level = cleanly(&project, command);
        assert_close(height(&level, [-16.0, -16.0]) + height(&level, [-8.0, -16.0]), 15.0, 0.02);
        assert_eq!(["Title", "Loot"].map(|name| property(&project, name)), ["ours", "gold"]);
        for file in ["yard.map", "0.png"] {
            assert!(engine_base::lfs::is_pointer(git(&project, &format!("show HEAD:{file}")).1.as_bytes()));
        }
    }
}

#[test]
fn a_conflict_in_git_lfs_is_settled_in_the_editor() {
    let project = repository(track_with_lfs);
    diverge(&project, [&[hill(-16.0, 5.0)], &[hill(-16.0, 10.0)]]);
    stops(&project, "merge theirs");
    let mut driver = Driver::open(&project.map);
    driver.wait_until(|driver| driver.shows("1 conflict to settle"));
    driver.click("All theirs");
    driver.click("Save and add to Git");
    driver.wait_until(|_| !git(&project, "status --porcelain").1.contains("UU"));
    assert_close(height(&cleanly(&project, "commit -qm merge"), [-16.0, -16.0]), 10.0, 0.01);
}

#[test]
fn an_image_that_git_lfs_cannot_give_stops_the_merge_by_name() {
    let project = repository(track_with_lfs);
    commit(&project, &[hill(-28.0, 1.0)]);
    let pointer = git(&project, "show HEAD:0.png").1;
    let id = pointer.split("sha256:").nth(1).unwrap().lines().next().unwrap().to_owned();
    diverge(&project, [&[hill(-16.0, 5.0), hill(16.0, 1.0), hill(-8.0, 1.0)], &[hill(-24.0, 10.0)]]);
    std::fs::remove_file(project.folder.path().join(format!(".git/lfs/objects/{}/{}/{id}", &id[..2], &id[2..4])))
        .unwrap();
    assert!(stops(&project, "merge theirs").contains("cannot get 0.png out of Git LFS"));
}

/// Each side commits a script, merges the other's commit as `how` says, and commits a second script.
fn criss_cross(is_set_up_anew: bool, how: &str, first: [&[Value]; 2], then: [&[Value]; 2]) -> Project {
    let project = repository(|_| {});
    if !is_set_up_anew {
        run_git(&project, "config --unset merge.map-tool.recursive");
    }
    diverge(&project, first);
    run_git(&project, "tag first-ours ours; tag first-theirs theirs");
    for (branch, other, script) in [("theirs", "ours", then[1]), ("ours", "theirs", then[0])] {
        run_git(&project, &format!("checkout -q {branch}; merge -q {how} first-{other}"));
        commit(&project, script);
    }
    project
}

#[test]
fn a_criss_cross_merge_stops_where_the_two_earlier_merges_disagree() {
    for is_set_up_anew in [true, false] {
        let titles: [&[Value]; 2] = [&[set("Title", "ours")], &[set("Title", "theirs")]];
        let project = criss_cross(is_set_up_anew, "--strategy=ours", titles, [&[], &[]]);
        assert!(stops(&project, "merge theirs").contains("Title changed from `old` to `theirs`"));
        assert!(!project.text().contains("map-tool"));
        resolved(&project, "--theirs");
        assert_eq!(property(&project, "Title"), "theirs");

        let project = criss_cross(is_set_up_anew, "--strategy=ours", titles, [&[set("Title", "old")], &[]]);
        assert!(stops(&project, "merge theirs").contains("well 1 in zone 0"));
        assert_eq!((property(&project, "Title").as_str(), run(&project, "resolve yard.map").code), ("old", 1));

        let hills: [&[Value]; 2] = [&[hill(-16.0, 3.0)], &[hill(-16.0, 8.0)]];
        let project = criss_cross(is_set_up_anew, "--strategy=ours", hills, [&[], &[]]);
        stops(&project, "merge theirs");
        assert_close(height(&resolved(&project, "--theirs"), [-16.0, -16.0]), 8.0, 0.01);

        let collision = |kind: &str| [json!({"op": "set_type", "type": "oak", "keys": {"category": kind}})];
        stops(
            &criss_cross(is_set_up_anew, "--strategy=ours", [&collision("A"), &collision("B")], [&[], &[]]),
            "merge theirs",
        );
    }
}

#[test]
fn a_criss_cross_merge_of_work_that_agrees_goes_through() {
    for is_set_up_anew in [true, false] {
        let first: [&[Value]; 2] = [&[set("Title", "ours"), hill(-8.0, 1.0)], &[set("Loot", "gold"), hill(-16.0, 2.0)]];
        let then: [&[Value]; 2] = [&[set("Loot", "silver"), widen()], &[set("Title", "later"), hill(-16.0, 4.0)]];
        let project = criss_cross(is_set_up_anew, "--no-edit", first, then);
        let level = cleanly(&project, "merge theirs");
        assert_eq!(["Title", "Loot"].map(|name| property(&project, name)), ["later", "silver"]);
        assert_close(height(&level, [-8.0, -16.0]), 1.0, 0.01);
        assert_close(height(&level, [-16.0, -16.0]), 6.0, 0.01);
    }
}

/// The image of zone 0 is in the submodule `Land`, and that of zone 1 is ignored.
fn with_submodule(project: &Project) {
    std::fs::create_dir(project.folder.path().join("Land")).unwrap();
    std::fs::rename(project.folder.path().join("0.png"), project.folder.path().join("Land/0.png")).unwrap();
    project.write("yard.map", project.text().replace("0.png", "Land/0.png"));
    project.write(".gitignore", "1.png");
    run_git(project, "-C Land init -q; -C Land add -A; -C Land commit -qm land; submodule -q add ./Land Land");
}

#[test]
fn saving_adds_the_map_to_git_though_one_image_is_in_a_submodule_and_one_is_ignored() {
    let project = repository(with_submodule);
    diverge(&project, [&[set("Title", "ours")], &[set("Title", "theirs")]]);
    stops(&project, "merge theirs");
    assert_eq!(edit(&project, &[hill(-16.0, 3.0), set("Title", "both")]).code, 0);
    let mut driver = Driver::open(&project.map);
    driver.wait_until(|driver| driver.document().is_unmerged_in_git());
    driver.command("Tell Git that the merge is settled");
    driver.wait_until(|_| git(&project, "status --porcelain yard.map").1 == "M  yard.map\n");
    assert_eq!(git(&project, "-C Land status --porcelain").1, "M  0.png\n");
    assert!(driver.shows("commit there first"));
}

#[test]
fn a_new_object_rides_ground_that_the_other_side_sculpted_in_a_submodule() {
    let project = repository(with_submodule);
    run_git(&project, "checkout -qb theirs");
    assert_eq!(edit(&project, &[hill(-16.0, 10.0)]).code, 0);
    run_git(&project, "-C Land commit -qam hill");
    commit(&project, &[]);
    run_git(&project, "checkout -q ours; submodule -q update");
    commit(&project, &[json!({"op": "add", "type": "oak", "at": [-16, -16]})]);
    let level = cleanly(&project, "merge -q theirs; submodule -q update");
    assert_close(level.map.zones()[0].object(2).unwrap().transform().pos.y, 10.0, 0.01);
}

#[test]
fn comparing_says_when_an_image_cannot_be_read_or_is_known_only_by_its_stamp() {
    let project = repository(|_| {});
    let old = project.text();
    commit(&project, &[hill(-16.0, 2.0)]);
    project.write("old.map", old);
    let told = run(&project, "diff old.map yard.map");
    assert_eq!((told.code, told.output.as_str()), (1, "1 image changed\n\n0.png: changed, by its stamp\n"));

    std::fs::remove_file(project.folder.path().join("3.png")).unwrap();
    let mut driver = Driver::open(&project.map);
    driver.command("last commit");
    driver.wait_until(|driver| driver.shows("1 image unreadable"));
}

#[test]
fn reverting_an_image_or_its_range_takes_back_both_and_the_stamp() {
    for row in ["Revert 0.png", "Revert the terrain of zone 0"] {
        let project = repository(|_| {});
        let before = project.text();
        assert_eq!(edit(&project, &[widen(), hill(-16.0, 90.0)]).code, 0);
        let mut driver = Driver::open(&project.map);
        driver.command("last commit");
        driver.click(row);
        assert_eq!(driver.text(), before);
        assert_close(height(driver.document().level(), [-16.0, -16.0]), 0.0, 0.01);
    }
}

#[test]
fn a_copy_of_the_map_keeps_its_ground_when_another_branch_edits_the_original() {
    let project = repository(|_| {});
    commit(&project, &[hill(-8.0, 4.0)]);
    diverge(&project, [&[], &[widen(), hill(-16.0, 10.0)]]);
    project.write("script", "");
    assert_eq!(run(&project, "edit yard.map script -o copy.map").code, 0);
    run_git(&project, "add -A; commit -qm copy");

    assert_close(height(&cleanly(&project, "merge -q theirs"), [-16.0, -16.0]), 10.0, 0.01);
    let copy = engine_level::store::open(&project.folder.path().join("copy.map"), None).unwrap();
    assert_close(height(&copy, [-16.0, -16.0]), 0.0, 0.01);
    assert_close(height(&copy, [-8.0, -16.0]), 4.0, 0.01);
}

/// A repository in which `theirs` has sculpted the map, and `ours` has not changed it.
fn with_a_sculpted_branch(prepare: impl Fn(&Project)) -> Project {
    let project = repository(prepare);
    diverge(&project, [&[], &[hill(-16.0, 10.0)]]);
    project.write("script", "");
    project
}

#[track_caller]
fn assert_merge_leaves_copy_flat(project: &Project, copy: &str) {
    run_git(project, "add -A; commit -qm copy");
    assert_close(height(&cleanly(project, "merge -q theirs"), [-16.0, -16.0]), 10.0, 0.01);
    let copy = engine_level::store::open(&project.folder.path().join(copy), None).unwrap();
    assert_close(height(&copy, [-16.0, -16.0]), 0.0, 0.01);
}

#[test]
fn a_copy_keeps_its_ground_under_a_name_that_git_does_not_take_for_a_map() {
    let project = with_a_sculpted_branch(|_| {});
    assert_eq!(run(&project, "edit yard.map script -o level2.txt").code, 0);
    assert_merge_leaves_copy_flat(&project, "level2.txt");
}

#[test]
fn a_copy_keeps_its_ground_after_undoing_past_save_as() {
    let project = with_a_sculpted_branch(|_| {});
    let home = Project::new("");
    let mut driver = launch(Some(&project.map), &home);
    driver.command("Save As");
    choose_file(&mut driver, &project.folder.path().join("copy.map"));
    assert_eq!(driver.steps_done(), 1);
    driver.command("Undo");
    assert!(driver.text().contains("LimTex = 0.png"));
    driver.menu(&["File", "Save"]);
    assert_merge_leaves_copy_flat(&project, "copy.map");
}

#[test]
fn a_copy_is_refused_while_ground_that_it_would_share_is_an_lfs_pointer() {
    let project = with_a_sculpted_branch(track_with_lfs);
    project.write("0.png", git(&project, "show HEAD:0.png").1);
    let refused = run(&project, "edit yard.map script -o copy.map");
    assert_eq!(refused.code, 2);
    assert!(refused.messages.contains("0.png") && refused.messages.contains("git lfs pull"), "{}", refused.messages);
    assert!(!project.folder.path().join("copy.map").exists());
}
