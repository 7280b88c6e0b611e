//! Comparing, reverting and merging holes, colour, paint and cover, and how few images that reads.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use editor_testing::Project;
use editor_testing::ground::{USUAL, height, quarters};
use editor_versioning::baseline::{Baseline, ImageSource};
use editor_versioning::compare::{Unreadable, Version};
use editor_versioning::git::{PendingMerge, Unmerged, last_commit};
use engine_assets::{Assets, Raster};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::store::{self, Places};
use engine_level::terrain::paint;
use engine_map::{ImageRole, Name};
use glam::{DVec2, Vec3Swizzles, Vec4};
use serde_json::{Value, json};

use crate::support::driver::Driver;
use crate::support::git::{cleanly, commit, diverge, resolved, run_git, set_up, stops, track_with_lfs};
use crate::support::tool::{edit, run};

/// Three places in zone 0.
const HERE: [f64; 2] = [-24.0, -24.0];
const THERE: [f64; 2] = [-8.0, -8.0];
const ELSEWHERE: [f64; 2] = [-24.0, -8.0];

fn dab(op: &str, at: [f64; 2], mut keys: Value) -> Value {
    keys["op"] = op.into();
    keys["points"] = json!([at]);
    keys["radius"] = 3.into();
    keys
}

fn hole(at: [f64; 2]) -> Value {
    dab("hole", at, json!({}))
}

fn hill(at: [f64; 2], by: f64) -> Value {
    dab("raise", at, json!({"by": by}))
}

fn tint(at: [f64; 2], colour: [u8; 3]) -> Value {
    dab("tint", at, json!({"colour": colour}))
}

fn paint_with(texture: &str, at: [f64; 2]) -> Value {
    dab("paint", at, json!({"texture": texture}))
}

fn sow(at: [f64; 2]) -> Value {
    dab("sow", at, json!({"cover": "flowers"}))
}

fn set_texture(name: &str, keys: Value) -> Value {
    json!({"op": "set_ground_texture", "name": name, "keys": keys})
}

/// Work in each of the images that a zone may have besides its LimTex and its GroundTex.
fn everything(at: [f64; 2]) -> Vec<Value> {
    vec![hole(at), tint(at, [255, 0, 0]), paint_with("rock", at), sow(at)]
}

fn branches(base: &[Value], sides: [&[Value]; 2]) -> Project {
    let project = quarters([USUAL; 4]);
    set_up(&project);
    commit(&project, base);
    diverge(&project, sides);
    project
}

fn place_in_zone_0(level: &Level, at: [f64; 2]) -> DVec2 {
    (DVec2::from(at) - level.map.zones()[0].centre().xz()) / 32.0 + 0.5
}

/// The channels of one of zone 0's images at a point.
fn values(level: &Level, role: &ImageRole, at: [f64; 2]) -> Vec4 {
    let image = level.known_image(&level.map.zones()[0], role).unwrap();
    image.map_or(paint::shares(paint::blank(role)), |image| paint::shares_at(&image, place_in_zone_0(level, at)))
}

fn flowers() -> ImageRole {
    ImageRole::Cover(Name::new("flowers"))
}

/// Whether each part of [`everything`] has been done at a point.
fn work_at(level: &Level, at: [f64; 2]) -> [bool; 4] {
    let roles = [ImageRole::Holes, ImageRole::Tint, ImageRole::Texture(Name::new("rock")), flowers()];
    roles.map(|role| values(level, &role, at) != paint::shares(paint::blank(&role)))
}

/// The names of the textures that are painted at a point of zone 0.
fn painted(level: &Level, at: [f64; 2]) -> Vec<&str> {
    let paint = level.known_paint(&level.map.zones()[0]).unwrap();
    let textures = paint.textures_at(place_in_zone_0(level, at));
    textures.map(|(texture, _)| level.project.ground.textures[texture].name.as_str()).collect()
}

#[test]
fn two_branches_that_work_in_one_zone_keep_both_whether_or_not_it_had_the_images() {
    for (base, has_lfs, how) in
        [(vec![], false, "merge"), (everything(ELSEWHERE), false, "rebase"), (vec![], true, "merge")]
    {
        let project = quarters([USUAL; 4]);
        set_up(&project);
        if has_lfs {
            track_with_lfs(&project);
        }
        commit(&project, &base);
        diverge(&project, [&everything(HERE), &everything(THERE)]);
        let level = cleanly(&project, &format!("{how} theirs"));
        let found = [HERE, THERE, ELSEWHERE].map(|at| work_at(&level, at));
        assert_eq!(found, [[true; 4], [true; 4], [!base.is_empty(); 4]]);
    }
}

#[test]
fn holes_and_sowing_that_overlap_are_joined() {
    let beside = [HERE[0] + 4.0, HERE[1]];
    let project = branches(&[], [&[hole(HERE), sow(HERE)], &[hole(beside), sow(beside)]]);
    let level = cleanly(&project, "merge theirs");
    assert_eq!([HERE, beside].map(|at| work_at(&level, at)), [[true, false, false, true]; 2]);
}

#[test]
fn new_images_merge_where_one_side_made_the_zone_finer_first() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level.r16");
    std::fs::write(&file, vec![0; 257 * 257 * 2]).unwrap();
    let finer = json!({"op": "import_heightmap", "zone": [0, 1, 2, 3], "file": file, "range": [0, 9]});
    let project = branches(&[], [&everything(HERE), &[vec![finer], everything(THERE)].concat()]);
    let level = cleanly(&project, "merge theirs");
    assert_eq!([HERE, THERE, ELSEWHERE].map(|at| work_at(&level, at)), [[true; 4], [true; 4], [false; 4]]);
}

#[test]
fn two_branches_that_each_add_a_texture_and_paint_with_it_keep_both() {
    let work = |name: &str, at| [set_texture(name, json!({})), paint_with(name, at)];
    let level = cleanly(&branches(&[], [&work("moss", HERE), &work("lava", THERE)]), "merge theirs");
    assert_eq!([HERE, THERE].map(|at| painted(&level, at)), [["moss"], ["lava"]]);
}

#[test]
fn paint_follows_a_texture_that_the_other_side_renamed_and_moved() {
    for name in ["moss", "snow"] {
        let to_front = json!({"op": "move_ground_texture", "name": name, "to": 0});
        let ours = [to_front, set_texture(name, json!({"name": "frost"})), paint_with("frost", HERE)];
        let project = branches(&[set_texture("moss", json!({}))], [&ours, &[paint_with(name, THERE)]]);
        let level = cleanly(&project, "merge theirs");
        assert_eq!([HERE, THERE].map(|at| painted(&level, at)), [["frost"], ["frost"]], "{name}");
    }
}

#[test]
fn painting_with_a_texture_that_the_other_side_removed_stops_and_keeps_the_paint() {
    let base = [set_texture("moss", json!({})), paint_with("snow", ELSEWHERE)];
    let removal = |name: &str| [json!({"op": "remove_ground_texture", "name": name}), hole(HERE)];
    for name in ["moss", "snow"] {
        let project = branches(&base, [&removal(name), &[paint_with(name, THERE)]]);
        assert!(stops(&project, "merge theirs").contains(&format!("zone 0 does not show its new {name}")));
        assert!(painted(&resolved(&project, "--ours"), THERE).is_empty());
        commit(&project, &[set_texture(name, json!({}))]);
        assert_eq!(painted(&project.level(), THERE), [name]);
    }
    let level = cleanly(&branches(&base, [&removal("snow"), &[paint_with("road", THERE)]]), "merge theirs");
    assert_eq!(painted(&level, THERE), ["road"]);
}

#[test]
fn two_colours_in_one_place_conflict_though_they_change_different_channels() {
    for (flag, is_red) in [("--ours", true), ("--theirs", false)] {
        let project = branches(&[], [&[tint(HERE, [255, 0, 0])], &[tint(HERE, [0, 255, 255]), hole(THERE)]]);
        assert!(stops(&project, "merge theirs").contains("the colour in zone 0"));
        let level = resolved(&project, flag);
        let colour = values(&level, &ImageRole::Tint, HERE);
        assert_eq!([colour.x == 1.0, colour.y == 1.0], [is_red, !is_red], "{colour}");
        assert!(work_at(&level, THERE)[0]);
    }
}

#[test]
fn sowing_where_the_other_side_cleared_is_a_conflict_that_the_editor_settles() {
    let clear = dab("clear_cover", HERE, json!({"cover": "flowers"}));
    let project = branches(&[], [&[sow(HERE), sow(THERE)], &[clear]]);
    assert!(stops(&project, "merge theirs").contains("the cover flowers in zone 0"));
    let mut driver = Driver::open(&project.map);
    driver.wait_until(|driver| driver.document().unsettled_conflicts() == 1);
    driver.click("All theirs");
    let [here, there] = [HERE, THERE].map(|at| values(driver.document().level(), &flowers(), at));
    assert!(here.x == 0.0 && here.y > 0.0 && there.x > 0.0, "{here} {there}");
}

#[test]
fn digging_in_a_zone_that_the_other_side_removed_is_a_conflict() {
    let project = branches(&[hole(HERE)], [&[json!({"op": "remove_zone", "zone": 0})], &[hole(THERE)]]);
    stops(&project, "merge theirs");
    assert!(work_at(&resolved(&project, "--theirs"), THERE)[0]);
}

#[test]
fn a_copy_of_the_map_keeps_all_its_images_when_another_branch_edits_the_original() {
    let project = branches(&everything(HERE), [&[], &everything(THERE)]);
    project.write("script", "");
    assert_eq!(run(&project, "edit yard.map script -o copy.map").code, 0);
    run_git(&project, "add -A; commit -qm copy");
    assert_eq!(work_at(&cleanly(&project, "merge -q theirs"), THERE), [true; 4]);
    let copy = store::open(&project.folder.path().join("copy.map"), None).unwrap();
    assert_eq!([HERE, THERE].map(|at| work_at(&copy, at)), [[true; 4], [false; 4]]);
}

#[test]
fn each_new_or_changed_image_is_a_row_that_is_reverted_alone() {
    let titles = ["the holes", "the colour", "the paint of rock", "the cover flowers"];
    for base in [vec![], everything(HERE)] {
        let project = branches(&base, [&[], &[]]);
        let committed = project.text();
        assert_eq!(edit(&project, &everything(THERE)).code, 0);
        let mut driver = Driver::open(&project.map);
        driver.command("last commit");
        assert!(driver.shows(if base.is_empty() { "4 images added" } else { "4 images changed" }));
        for (index, title) in titles.iter().enumerate() {
            driver.click(&format!("Revert {title} in zone 0"));
            assert_eq!(work_at(driver.document().level(), THERE), std::array::from_fn(|own| own > index));
        }
        assert!(driver.shows("No differences") && driver.text() == committed);
        assert_eq!(work_at(driver.document().level(), HERE), [!base.is_empty(); 4]);
    }
}

#[test]
fn an_image_that_was_taken_off_the_terrain_comes_back_from_the_commit() {
    let project = branches(&[hole(HERE)], [&[], &[]]);
    let level = project.level();
    let path = level.map.zones()[0].terrain().unwrap().image(&ImageRole::Holes).unwrap();
    std::fs::remove_file(level.assets.locate(path).unwrap()).unwrap();
    let text = project.text();
    project.write("yard.map", text.split_inclusive('\n').filter(|line| !line.contains("HoleTex")).collect::<String>());
    let mut driver = Driver::open(&project.map);
    driver.command("last commit");
    assert!(driver.shows("1 image removed"));
    driver.click("Revert the holes in zone 0");
    assert!(work_at(driver.document().level(), HERE)[0] && driver.shows("No differences"));
}

/// Zones in a row, of 32 units from the origin along X, each with a LimTex and a GroundTex of its own.
fn row_of_zones(count: i32) -> Project {
    let project = quarters([USUAL; 4]);
    let folder = project.folder.path();
    let mut text = String::new();
    for number in 0..count {
        std::fs::copy(folder.join("0.png"), folder.join(format!("h{number}.png"))).unwrap();
        std::fs::copy(folder.join("slope.png"), folder.join(format!("p{number}.png"))).unwrap();
        let [x, left, right] = [number * 32, number - 1, if number + 1 < count { number + 1 } else { -1 }];
        text += &format!(
            "[zone {number}\\]\n[nanoterra\\]\nPos = {x}; 0; 0;\nNeighbors = {left}; -1; {right}; -1;\nLimTex = h{number}.png;\n\
             GroundTex = p{number}.png;\nSize = 32; 32;\nHeightRange = -17; 34;\n[\\nanoterra]\n[\\zone {number}]\n"
        );
    }
    project.write("yard.map", text);
    set_up(&project);
    commit(&project, &[]);
    project
}

fn held(version: &Version) -> Vec<&str> {
    version.images.all().map(|(path, _)| path).collect()
}

#[test]
fn a_merge_holds_only_the_heights_around_what_both_sides_touched() {
    let project = row_of_zones(8);
    let everywhere: Vec<_> = (0..8).map(|zone| hill([f64::from(zone) * 32.0, 0.0], 5.0)).collect();
    diverge(&project, [&[hill([0.0, 0.0], 2.0)], &everywhere]);
    stops(&project, "merge theirs");
    let level = project.level();
    let places = Places::of(&level, &project.map);
    let on_disk = Version::of(&level);
    let pending = PendingMerge::new(&Unmerged::find(&places, &on_disk).unwrap(), &level, &places, &on_disk).unwrap();
    for version in pending.sides.iter().chain([&pending.result]) {
        assert_eq!(held(version), ["h0.png", "h1.png", "h2.png"]);
    }
    let level = resolved(&project, "--ours");
    assert_eq!([0.0, 32.0, 224.0].map(|x| height(&level, [x, 0.0]).round()), [2.0, 5.0, 5.0]);
}

#[test]
fn the_editor_settles_and_reverts_the_ground_of_a_land_that_it_does_not_hold() {
    let project = row_of_zones(40);
    let far = [38.0 * 32.0, 0.0];
    diverge(&project, [&[hill(far, 2.0)], &[hill(far, 5.0), hill([640.0, 0.0], 3.0)]]);
    stops(&project, "merge theirs");
    let mut driver = Driver::open(&project.map);
    driver.wait_until(|driver| driver.document().unsettled_conflicts() == 1);
    driver.click("All theirs");
    let heights = |driver: &Driver| [far, [640.0, 0.0]].map(|at| height(driver.document().level(), at).round());
    assert_eq!(heights(&driver), [5.0, 3.0]);
    driver.command("last commit");
    driver.click("Revert h20.png");
    assert_eq!(heights(&driver), [5.0, 0.0]);
    driver.command("with the saved file");
    assert!(driver.shows("2 images changed"));
    driver.click("Revert all");
    assert_eq!(heights(&driver), [2.0, 3.0]);
    assert_eq!(held(&driver.document().current_version()), ["h20.png", "h37.png", "h38.png", "h39.png"]);
}

#[test]
fn the_last_commit_gives_only_the_images_that_a_revert_needs() {
    let project = row_of_zones(8);
    assert_eq!(edit(&project, &[hill([32.0, 0.0], 2.0)]).code, 0);
    // A paint program leaves no stamp.
    image::RgbaImage::from_pixel(2, 2, [0, 9, 0, 255].into()).save(project.folder.path().join("p6.png")).unwrap();
    let level = project.level();
    let now = Version::of(&level);
    let commit = last_commit(&level, &Places::of(&level, &project.map)).unwrap();
    let differences = commit.diff(&now).unwrap().0;
    assert_eq!(differences.iter().map(|own| own.title.as_str()).collect::<Vec<_>>(), ["h1.png", "p6.png"]);
    assert_eq!(held(&commit.for_revert(&now, Some(&differences[1].subjects())).unwrap()), ["p6.png"]);
    assert_eq!(held(&commit.for_revert(&now, None).unwrap()), ["h1.png", "p6.png"]);
}

/// The images under a root, with a list of those that have been decoded.
struct Logged(Assets, Mutex<Vec<String>>);

impl ImageSource for Logged {
    fn read(&self, path: &str) -> Result<Arc<Raster>, Unreadable> {
        self.1.lock().unwrap().push(path.to_owned());
        ImageSource::read(&self.0, path)
    }

    fn are_in_files(&self, images: &[(&str, PathBuf)]) -> anyhow::Result<Vec<bool>> {
        self.0.are_in_files(images)
    }
}

#[test]
fn comparing_again_and_again_decodes_each_changed_image_once_and_no_other() {
    let [old, new] = [row_of_zones(8), row_of_zones(8)];
    let source = Arc::new(Logged(Assets::new(old.folder.path().to_owned()), Mutex::default()));
    let baseline = Baseline::with_source(Version::of(&old.level()), source.clone());
    for (zone, summary) in [(1.0, "1 image changed"), (5.0, "2 images changed")] {
        assert_eq!(edit(&new, &[hill([zone * 32.0, 0.0], 2.0)]).code, 0);
        assert_eq!(baseline.diff(&Version::of(&new.level())).unwrap().summary(), summary);
    }
    assert_eq!(*source.1.lock().unwrap(), ["h1.png", "h5.png"]);
}
