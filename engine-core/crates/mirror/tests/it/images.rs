//! Terrain images with unsaved edits.

use std::sync::Arc;

use engine_assets::{LoadMode, Raster};
use engine_level::Level;
use engine_level::prelude::*;
use engine_mirror::wire::ImageForm;
use engine_testing::write;
use fastrand::Rng;
use glam::UVec2;
use image::ColorType;

use crate::mock::MockGuest;
use crate::support::{Guest, Host, folder};
use crate::world::{grey, land, noise};

const PATH: &str = "Terrain\\0.png";

fn image(level: &Level) -> Option<Arc<Raster>> {
    level.image(PATH, LoadMode::Wait)?.ok()
}

/// Sets a square of the first zone's heights.
pub fn stroke(host: &mut Host, first: UVec2, value: u16) {
    let mut edited = Raster::clone(&image(&host.level).unwrap());
    edited.update([first, first + 9], |_, _| grey(value));
    // The editor may spell it otherwise than the map does.
    host.level.images.replace("terrain/0.PNG", Some(Arc::new(edited)));
    host.publish();
}

fn catch_up(guest: &mut Guest, host: &Host) -> Level {
    let with_form = |level: &Level| image(level).map(|image| (ImageForm::of(&image), image));
    guest.until(|level| with_form(level) == with_form(&host.level))
}

#[test]
fn a_stroke_costs_its_tiles_and_so_does_the_first() {
    let root = folder();
    let mut host = Host::of(land(root.path(), 1, 0, 513));
    let guest = MockGuest(host.link());
    guest.until_listed(1);
    for (first, tiles) in [(UVec2::new(5, 5), vec![0]), (UVec2::new(124, 70), vec![10, 11])] {
        stroke(&mut host, first, 7);
        let revision = guest.next_revision();
        assert_eq!(revision.changes.images[0].tiles.iter().map(|(index, _)| *index).collect::<Vec<_>>(), tiles);
        assert!(revision.length < tiles.len() * 12_000, "{}", revision.length);
    }
}

#[test]
fn a_stroke_leaves_the_guests_other_tiles_where_they_are() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 1, 0, 129));
    let mut guest = host.visit(cache.path());
    stroke(&mut host, UVec2::ZERO, 1);
    let before = image(&catch_up(&mut guest, &host)).unwrap();
    stroke(&mut host, UVec2::new(70, 0), 2);
    let after = image(&catch_up(&mut guest, &host)).unwrap();
    assert_eq!(after.tiles_changed_from(Some(&before)), [[UVec2::new(64, 0), UVec2::new(127, 63)]]);
}

#[test]
fn saving_never_shows_the_old_ground_again() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 1, 0, 513));
    let mut guest = host.visit(cache.path());
    assert!(image(guest.level()).is_some());
    stroke(&mut host, UVec2::ZERO, 1);
    let saved = image(&catch_up(&mut guest, &host)).unwrap();

    write(root.path(), "Terrain/0.png", saved.encode().unwrap());
    host.level.images.replace(PATH, None);
    host.publish();
    guest.until(|level| {
        assert!(image(level).as_ref() == Some(&saved));
        level.images.get(PATH).is_none()
    });
}

#[test]
fn random_strokes_saves_undos_and_new_forms_reach_early_and_late_guests() {
    for seed in 0..4 {
        let random = &mut Rng::with_seed(seed);
        let root = folder();
        let cache = folder();
        let mut host = Host::of(land(root.path(), 2, 0, 150));
        let mut guest = host.visit(cache.path());
        for step in 0..30 {
            match random.u32(..9) {
                0 => drop(host.level.images.replace(PATH, None)),
                1 | 2 => {
                    write(root.path(), "Terrain/0.png", image(&host.level).unwrap().encode().unwrap());
                    // An editor may keep the saved image in memory, and then the generation of its assets stays.
                    if random.bool() {
                        host.level.images.replace(PATH, None);
                    }
                    host.level.assets.refresh();
                }
                3 => {
                    let colour = [ColorType::L8, ColorType::Rgba8, ColorType::Rgb16][random.usize(..3)];
                    let other = noise(random.u32(1..200), random.u64(..)).converted(image::ImageFormat::Png, colour);
                    host.level.images.replace(PATH, Some(Arc::new(other)));
                }
                _ => stroke(&mut host, UVec2::new(random.u32(..140), random.u32(..140)), random.u16(..)),
            }
            host.publish();
            match random.u32(..6) {
                0 => drop(catch_up(&mut host.join(&cache.path().join(step.to_string())), &host)),
                1 | 2 => {}
                _ => drop(catch_up(&mut guest, &host)),
            }
        }
        catch_up(&mut guest, &host);
    }
}

#[test]
fn an_image_with_no_file_is_sent_whole_and_one_that_the_map_does_not_use_is_not() {
    let root = folder();
    let cache = folder();
    let mut level = land(root.path(), 1, 0, 9);
    std::fs::remove_file(root.path().join("Terrain/0.png")).unwrap();
    level.images.replace(PATH, Some(Arc::new(noise(70, 1))));
    level.images.replace("Terrain\\other.png", Some(Arc::new(noise(70, 2))));
    let mut host = Host::of(level);
    let first = host.join(cache.path()).until(|_| true);
    assert_eq!(image(&first), image(&host.level));
    assert_eq!(first.images.all().count(), 1);
}
