//! The guest's cache: what a second visit costs, damage, sharing, and its limit.

use std::fs;
use std::path::{Path, PathBuf};

use engine_level::prelude::*;
use engine_mirror::MirrorError;
use engine_mirror::wire::Content;
use engine_testing::write;

use crate::support::{Guest, Host, assert_same_assets, folder};
use crate::world::{height_of, land, level_of, noise, row_of_zones};

pub fn cached_files(cache: &Path) -> Vec<PathBuf> {
    cache.join("shared").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

fn cached_bytes(cache: &Path) -> u64 {
    cached_files(cache).iter().map(|file| file.metadata().unwrap().len()).sum()
}

/// Whether the cache has a copy of a file.
fn holds(cache: &Path, file: &Path) -> bool {
    let content = Content::of(&fs::read(file).unwrap());
    cached_files(cache).iter().any(|cached| Content::of(&fs::read(cached).unwrap()) == content)
}

#[test]
fn a_second_visit_to_a_restarted_host_fetches_only_what_changed() {
    let root = folder();
    let cache = folder();
    let level = land(root.path(), 4, 15_000, 400);
    let text_bytes = level.map.to_bytes().len() as u64;
    let image_bytes = 400 * 400 * 2;
    let first = Host::of(level).visit(cache.path()).bytes_received();
    assert!(first > 4 * image_bytes + text_bytes / 10 && first < 5 * image_bytes + text_bytes / 3, "{first}");

    let text = row_of_zones(4, 15_000);
    let unchanged = Host::of(level_of(root.path(), &text)).visit(cache.path()).bytes_received();
    assert!(unchanged < first / 25, "{unchanged} of {first}");

    // This moves the end of every page of the zone, and every later id.
    let text = text.replacen("  [tree\\]", "  [tree\\] Pos = 1; 2; 3; [\\tree]\n  [tree\\]", 1);
    let inserted = Host::of(level_of(root.path(), &text)).visit(cache.path()).bytes_received();
    assert!(inserted < first / 20, "{inserted} of {first}");

    write(root.path(), "Terrain/2.png", noise(400, 99).encode().unwrap());
    let mut host = Host::of(level_of(root.path(), &text));
    let guest = host.visit(cache.path());
    assert!((image_bytes..2 * image_bytes).contains(&guest.bytes_received()));
    assert_eq!(assert_same_assets(&host.level, guest.level()), 5);
}

#[test]
fn damaged_and_half_written_entries_are_fetched_again() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 3, 500, 65));
    host.visit(cache.path());
    for (index, file) in cached_files(cache.path()).iter().enumerate() {
        let mut bytes = fs::read(file).unwrap();
        let middle = bytes.len() / 2;
        if index % 2 == 0 {
            bytes[middle] ^= 1
        } else {
            bytes.truncate(middle)
        }
        fs::write(file, bytes).unwrap();
    }
    let mut guest = host.visit(cache.path());
    assert_eq!(assert_same_assets(&host.level, &guest.catch_up(&host.level.map)), 4);
}

#[test]
fn what_is_lost_from_the_cache_during_play_is_fetched_again() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 1, 1, 9));
    let mut guest = host.visit(cache.path());
    fs::remove_dir_all(cache.path().join("shared")).unwrap();
    assert_eq!(height_of(guest.level(), "Models\\tree.gltf"), None);
    guest.until(|level| {
        height_of(level, "Models\\tree.gltf").is_some() && level.assets.lim_tex("Terrain\\0.png").is_ok()
    });
}

#[test]
fn guests_share_one_cache_at_the_same_time() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 12, 500, 300));
    let links = [(); 3].map(|()| host.link());
    for mut guest in links.map(|link| Guest::on(link, cache.path(), 1 << 30)) {
        assert_eq!(assert_same_assets(&host.level, &guest.fetch_all()), 13);
    }
}

#[test]
fn a_level_past_the_limit_is_refused_before_its_files_are_fetched() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 5, 0, 512));
    let error = Guest::on(host.link(), cache.path(), 2 << 20).error();
    assert!(matches!(error, MirrorError::TooLarge { .. }));
    assert_eq!(error.to_string(), "the level needs 3 MiB, past the limit of 2 MiB for a guest's cache");
    assert!(cached_bytes(cache.path()) < 10_000);
}

#[test]
fn what_was_used_longest_ago_makes_room_and_strange_files_stay() {
    let cache = folder();
    let limit = 1_200_000;
    let strange = write(cache.path(), "shared/notes.txt", "mine");
    let roots = [0, 1, 2].map(|seed| {
        let root = folder();
        land(root.path(), 1, 0, 9);
        write(root.path(), "Terrain/0.png", noise(500, seed).encode().unwrap());
        root
    });
    for index in [0, 1, 0, 2] {
        // File times can be coarse, so what is there is made older by hand.
        for file in cached_files(cache.path()) {
            let earlier = file.metadata().unwrap().modified().unwrap() - std::time::Duration::from_secs(60);
            fs::File::options().write(true).open(file).unwrap().set_modified(earlier).unwrap();
        }
        let mut host = Host::of(level_of(roots[index].path(), &row_of_zones(1, 0)));
        Guest::on(host.link(), cache.path(), limit).fetch_all();
        assert!(cached_bytes(cache.path()) <= limit);
    }
    assert_eq!(roots.map(|root| holds(cache.path(), &root.path().join("Terrain/0.png"))), [true, false, true]);
    assert!(strange.exists());
}

#[test]
fn a_cache_that_cannot_be_written_is_named() {
    let root = folder();
    let mut host = Host::of(land(root.path(), 1, 0, 9));
    let not_a_folder = write(root.path(), "file", "");
    let error = host.join(&not_a_folder).error();
    assert!(matches!(error, MirrorError::Cache { folder, .. } if folder.starts_with(&not_a_folder)));
}
