//! Bringing models into a project through the window.

use editor_testing::downloads::{Downloads, RED, has_file};
use editor_testing::{Project, YARD};

use crate::support::driver::Driver;

#[test]
fn the_window_offers_to_copy_a_file_that_is_named_by_an_absolute_path() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    let model = art.model("m/nosy", &[art.image("photo.png", RED).to_str().unwrap()], &[]);
    let mut driver = Driver::open(&project.map);
    driver.drop_file(model);
    assert!(driver.shows("photo.png") && !has_file(project.folder.path(), "photo.png"));
    driver.click("Copy them too");
    assert!(project.folder.path().join("Models/photo.png").exists());
}
