//! Which files a guest gets, in what order, and how they follow the host's disk.

use std::path::Path;
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_level::store;
use engine_level::terrain::material::Material;
use engine_level::used::used_files;
use engine_map::{Change, Declaration, MeshKind};
use engine_mirror::limits::CACHE_SIZE;
use engine_mirror::wire::{Content, Digest};
use engine_testing::gltf::{Gltf, plain_png};
use engine_testing::write;
use glam::DVec2;

use crate::mock::{MockGuest, MockHost};
use crate::support::{Guest, Host, assert_same_assets, folder, is_replica, linked, wait_for};
use crate::world::{height_of, land, level_of, model, noise, zone_of_models};

#[test]
fn the_samples_arrive_whole() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../samples");
    for map in ["valley/valley.map", "scene2008/scene2.map"] {
        let cache = folder();
        let mut host = Host::of(store::open(&samples.join(map), None).unwrap().without_editor_only_layers().unwrap());
        let guest = host.visit(cache.path());
        assert!(is_replica(&guest.level().map, &host.level.map));
        assert!(assert_same_assets(&host.level, guest.level()) > 3);
        assert_eq!(guest.level().project.types, host.level.project.types);
        assert_eq!(host.publisher.take_warnings(), [""; 0]);
        let progress = guest.mirror.progress();
        assert!(progress.done_bytes == progress.total_bytes && progress.done_bytes > 0);
    }
}

#[test]
fn every_kind_of_file_that_play_needs_is_shared() {
    let root = folder();
    let cache = folder();
    let project = r#"
        [play]
        player_model = 'hero.gltf'
        [[types]]
        name = "thing0"
        model = 'Models\a.gltf'
        textures = { "bark.psd" = 'bark.png' }
        clip_files = ['waves.gltf']
        [[types]]
        name = "unplaced"
        model = 'unplaced.gltf'
        [[ground_textures]]
        name = "moss"
        image = 'moss.png'
        normal = 'moss-normal.png'
        [[ground_covers]]
        name = "fern"
        model = 'fern.gltf'
    "#;
    write(root.path(), "project.toml", project);
    write(root.path(), "Models/a.gltf", model(1.0, Some("bark.psd")));
    // The same bytes in two folders are two models, with a texture each.
    for name in ["Models/b.gltf", "Other/b.gltf"] {
        write(root.path(), name, model(2.0, Some("LEAF.png")));
    }
    let mut waves = Gltf::of_boxes(&[("box", 1.0, 1.0)]);
    waves.clip("wave", 0, "translation", [[0.0; 3], [1.0; 3]]);
    write(root.path(), "waves.gltf", waves.text());
    for name in ["hero.gltf", "fern.gltf", "unplaced.gltf"] {
        write(root.path(), name, model(3.0, None));
    }
    let images = ["bark", "Models/leaf", "Other/leaf", "moss", "moss-normal", "sky", "holes", "ferns"];
    for (shade, name) in (0..).zip(images) {
        write(root.path(), &format!("{name}.png"), plain_png(4, [shade, 9, 9, 255]));
    }
    let more = "Size = 64; 64; EnvPanorama = sky.png; HoleTex = holes.png; CoverTex_fern = ferns.png;";
    let text = zone_of_models(&["Models\\a.gltf", "models/B.gltf", "Other\\b.gltf"]).replace("Size = 64; 64;", more);
    let mut host = Host::of(level_of(root.path(), &text));
    assert_eq!(used_files(&host.level).len(), 14);

    let level = host.join(cache.path()).until(|_| true);
    assert_eq!(assert_same_assets(&host.level, &level), 5);
    let relinked = level.model(&level.map.zones()[0].declarations()[0]).unwrap();
    assert!(relinked.warnings.is_empty() && relinked.rig.clips.len() == 1);
    assert_eq!(height_of(&level, level.project.player_model.as_ref().unwrap()), Some(3.0));
    assert_eq!(height_of(&level, "fern.gltf"), Some(3.0));
    assert_eq!(height_of(&level, "unplaced.gltf"), None);
    assert!(level.assets.ask_panorama("sky.png", LoadMode::Wait).unwrap().is_ok());
    let moss = level.project.ground.textures.iter().find(|texture| texture.name == "moss").unwrap();
    assert!(Material::own_surface(moss, &level.assets, LoadMode::Wait).unwrap().unwrap().is_some());
}

#[test]
fn near_files_come_first_and_play_starts_without_the_far_ones() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 8, 1, 9));
    let revisions = MockGuest(host.link()).until_listed(9);
    let read = |name: &str| std::fs::read(root.path().join(name)).unwrap();
    let digest = |zone: usize| Content::of(&read(&format!("Terrain/{zone}.png"))).digest;

    let (listener, link, guest_end) = linked();
    let mut mock = MockHost::on(listener, link);
    for name in ["Models/tree.gltf", "Terrain/4.png", "Terrain/5.png", "Terrain/6.png"] {
        mock.offer(name, read(name));
    }
    let mut whole = revisions[0].changes.clone();
    whole.listings = revisions.iter().flat_map(|revision| revision.changes.listings.clone()).collect();
    mock.send(&whole, &revisions[0].fresh);
    let zone = host.level.map.zones()[5].id();
    let mut guest = Guest::at(guest_end, cache.path(), CACHE_SIZE, zone, DVec2::new(5.0 * 512.0 - 9.0, 0.0));
    let first = wait_for(|| {
        mock.answer();
        guest.mirror.take_level().unwrap()
    });
    let zone_of = |asked: &Digest| (0..8).find(|zone| digest(*zone) == *asked);
    assert_eq!(mock.asked.iter().filter_map(zone_of).take(8).collect::<Vec<_>>(), [5, 4, 6, 3, 7, 2, 1, 0]);
    assert!(first.assets.lim_tex("Terrain\\6.png").is_ok());
    assert!(first.assets.lim_tex("Terrain\\0.png").unwrap_err().is_awaited());
    let progress = guest.mirror.progress();
    assert!(guest.mirror.is_fetching() && 0 < progress.done_bytes && progress.done_bytes < progress.total_bytes);

    let generation = first.assets.generation();
    for name in [0, 1, 2, 3, 7].map(|zone| format!("Terrain/{zone}.png")) {
        mock.offer(&name, read(&name));
    }
    wait_for(|| {
        mock.answer();
        (!guest.mirror.is_fetching()).then_some(())
    });
    let last = guest.fetch_all();
    assert!(last.assets.generation() > generation);
    assert_eq!(assert_same_assets(&host.level, &last), 9);
}

#[test]
fn art_that_changes_appears_or_is_newly_placed_reaches_the_guest() {
    let root = folder();
    let cache = folder();
    write(root.path(), "a.gltf", model(1.0, Some("a.png")));
    let mut host = Host::of(level_of(root.path(), &zone_of_models(&["a.gltf", "b.gltf"])));
    let mut guest = host.visit(cache.path());
    let first = guest.level().clone();
    assert_eq!(assert_same_assets(&host.level, &first), 1);

    write(root.path(), "a.png", plain_png(4, [1, 2, 3, 255]));
    write(root.path(), "b.gltf", model(2.0, None));
    host.refresh();
    guest.until(|level| {
        level.assets.model("a.gltf").unwrap().warnings.is_empty() && height_of(level, "b.gltf").is_some()
    });

    write(root.path(), "a.gltf", model(30.0, Some("a.png")));
    host.refresh();
    guest.until(|level| height_of(level, "a.gltf") == Some(30.0));

    write(root.path(), "c.gltf", model(4.0, None));
    let zone = host.level.map.zones()[0].id();
    host.edit(|draft| {
        draft.offer_model(Declaration { kind: MeshKind::Static, name: "new".into(), path: "c.gltf".into() });
        draft.add(zone, &[("new".into(), Change::default())]).map(drop)
    });
    let last = guest.until(|level| height_of(level, "c.gltf") == Some(4.0));
    assert!(Arc::ptr_eq(&first.assets, &last.assets));
}

#[test]
fn a_file_that_changed_unnoticed_is_listed_again_when_it_is_asked_for() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 1, 1, 9));
    MockGuest(host.link()).until_listed(2);
    write(root.path(), "Terrain/0.png", noise(17, 5).encode().unwrap());
    assert_eq!(*host.visit(cache.path()).level().assets.lim_tex("Terrain\\0.png").unwrap(), noise(17, 5));
}
