//! `map-tool diff` and `map-tool merge` on plain files.

use editor_testing::{Project, YARD};

use crate::fixtures::merging::busy_day;
use crate::support::tool::run;

#[test]
fn images_merge_by_pixel_and_channel_and_are_known_by_content() {
    let project = Project::new("");
    let write = |name: &str, pixels: [[u8; 3]; 3]| {
        let image = image::RgbImage::from_raw(3, 1, pixels.concat()).unwrap();
        image.save_with_format(project.folder.path().join(name), image::ImageFormat::Tga).unwrap();
    };
    let merged = || {
        image::load_from_memory_with_format(
            &std::fs::read(project.folder.path().join("b")).unwrap(),
            image::ImageFormat::Tga,
        )
    };
    write("a", [[5, 0, 0]; 3]);
    write("b", [[9, 0, 0], [5, 0, 0], [5, 0, 0]]);
    write("c", [[5, 255, 0], [7, 0, 0], [5, 0, 0]]);
    assert_eq!(
        (run(&project, "merge a b c").code, merged().unwrap().into_bytes()),
        (0, vec![9, 255, 0, 7, 0, 0, 5, 0, 0])
    );
    write("c", [[8, 0, 0], [5, 0, 0], [1, 0, 0]]);
    let clash = run(&project, "merge a b c");
    assert_eq!((clash.code, merged().unwrap().into_bytes()), (1, vec![9, 255, 0, 7, 0, 0, 1, 0, 0]));
    assert!(clash.messages.contains("1 pixel, within (0, 0) to (0, 0)"), "{}", clash.messages);
}

#[test]
fn diff_sums_up_by_object_and_then_gives_the_details() {
    let (project, level) = busy_day();
    project.write("new.map", level.map.to_bytes());
    let told = run(&project, "diff yard.map new.map");
    let summary = "1 added, 1 removed, 2 moved, 1 turned, 1 replaced, 4 changed, zone 4 added, zone 2 removed, comments changed, 2 declarations added";
    assert_eq!((told.code, told.output.lines().next()), (1, Some(summary)), "{}", told.output);
    assert!(told.output.contains("rock 1 in zone 0 (line 16): moved from (1, 0, 10) to (3, 0, 10)"), "{}", told.output);
    assert_eq!(run(&project, "diff yard.map new.map --json").json()["objects"]["moved"], 2);
    assert_eq!(
        [run(&project, "diff yard.map yard.map").code, run(&project, "diff yard.map project.toml").code],
        [0, 2]
    );
}

#[test]
fn diff_shows_enough_digits_to_tell_two_values_apart() {
    let project = Project::new(YARD);
    for (old, new, expected) in [
        ("0; 3.1416; 0;", "0; 3.141593; 0;", "turned from (0, 180.0004, 0) degrees to (0, 180, 0) degrees"),
        ("0; 3.1416; 0;", "0; 1.5708; 0;", "turned from (0, 180, 0) degrees to (0, 90, 0) degrees"),
        ("Pos = 6; 0; 5;", "Pos = 6; 0.0000005; 5;", "moved from (6, 0, 5) to (6, 0.000001, 5)"),
        ("-2; 2; 2;", "-2; 2.000001; 2;", "scaled from (-2, 2, 2) to (-2, 2.000001, 2)"),
    ] {
        project.write("new.map", YARD.replace(old, new));
        let told = run(&project, "diff yard.map new.map").output;
        assert!(told.contains(expected), "{told}");
    }
}

#[test]
fn as_git_s_driver_it_merges_other_programs_map_files_by_line() {
    let project = Project::new("");
    let base = "{\n\"a\": 1,\n\"b\": 2,\n\"c\": 3\n}\n";
    for (name, text) in [("a", base.to_owned()), ("b", base.replace('1', "7")), ("c", base.replace('3', "9"))] {
        project.write(name, text);
    }
    assert_eq!(run(&project, "merge a b c").code, 2);
    assert_eq!(run(&project, "merge a b c --name app.js.map").code, 0);
    assert_eq!(project.read("b"), base.replace('1', "7").replace('3', "9"));
}
