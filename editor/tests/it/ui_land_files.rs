//! Heightmaps, masks and ground textures, from the window.

use editor_testing::assert_close;
use editor_testing::downloads::{Downloads, RED};
use editor_testing::ground::height;
use engine_level::prelude::*;

use crate::support::driver::Driver;
use crate::support::window::yard;

fn with_own_chooser() -> (Driver, editor_testing::Project) {
    let (mut driver, project) = yard();
    driver.menu(&["File", "Use the built-in file chooser"]);
    (driver, project)
}

#[test]
fn a_raw_heightmap_is_sized_previewed_imported_and_exported() {
    let (mut driver, project) = with_own_chooser();
    let text = driver.text();
    project.write("cut.r32", [0; 7]);
    driver.menu(&["Land", "Import a heightmap…"]);
    driver.enter("cut.r32");
    assert!(driver.shows("The heightmap was not imported") && driver.shows("it is cut short"));
    driver.click("OK");

    project.write("wide.r32", [7.0_f32; 12].map(f32::to_le_bytes).concat());
    driver.menu(&["Land", "Import a heightmap…"]);
    driver.enter("wide.r32");
    driver.fill("Pixels wide", "6");
    driver.click("Read");
    assert!(driver.shows("That makes 18 pixels, and the file has 12"));
    driver.fill("Pixels high", "2");
    driver.click("Read");
    assert!(driver.shows("wide.r32, 6 x 2 pixels") && driver.shows("Preview") && driver.text() == text);
    driver.click("Import");
    assert_close(height(driver.document().level(), [0.0, 0.0]), 7.0, 0.01);

    driver.menu(&["Land", "Export a heightmap…"]);
    driver.click("Float EXR");
    driver.click("Choose the file…");
    driver.enter("out");
    assert!(editor_exchange::heightmap::read(&project.folder.path().join("out.exr"), None).unwrap().range.is_some());
    driver.assert_undoes_to(&text);
}

#[test]
fn a_mask_paints_the_texture_that_it_is_named_after() {
    let (mut driver, project) = with_own_chooser();
    image::GrayImage::from_pixel(4, 4, [255].into()).save(project.write("Snow_Mask.png", "")).unwrap();
    driver.menu(&["Land", "Import a mask as paint…"]);
    driver.enter("Snow_Mask.png");
    driver.click("Import");
    let level = driver.document().level();
    let shares: Vec<_> = level.known_paint(&level.map.zones()[0]).unwrap().textures_at([0.5; 2].into()).collect();
    assert_eq!(shares, [(level.project.ground.texture_named("snow").unwrap(), 1.0)]);
}

#[test]
fn ground_textures_are_dropped_on_the_land_panel_or_chosen_by_one_of_their_images() {
    let (mut driver, _project) = with_own_chooser();
    let downloads = Downloads::new();
    let [_, normal, _] = ["clay_color.png", "clay_normal.png", "mud_color.png"].map(|name| downloads.image(name, RED));
    let images = |driver: &Driver| driver.document().level().project.ground.images().collect::<Vec<_>>().join(" ");
    driver.menu(&["Land", "Add a ground texture…"]);
    driver.enter(normal.to_str().unwrap());
    assert_eq!(images(&driver), "Textures\\clay_color.png Textures\\clay_normal.png");
    driver.drop_file(downloads.image("moss/moss_diff_1k.png", RED).with_file_name(""));
    assert!(images(&driver).ends_with("moss_diff_1k.png") && driver.shows("Ready to paint with: moss"));
    assert_eq!(driver.steps_done(), 2);
}
