//! What a host cannot do to a guest.

use engine_assets::{AssetError, LoadMode};
use engine_level::Level;
use engine_level::prelude::*;
use engine_mirror::MirrorError;
use engine_mirror::limits::{LARGEST_PAGE, LARGEST_REVISION_MESSAGE, MOST_IDS, MOST_PATHS};
use engine_mirror::wire::{
    Changes, Content, ImageChange, ImageForm, ImageStart, Listing, PageRun, ProjectChange, Revision, SharedFile,
    Splice, TextRun, ZoneRun, encode, pack,
};
use engine_testing::gltf::plain_png;
use engine_testing::write;

use crate::cache::cached_files;
use crate::mock::{MockHost, first_changes, inline, new_zone};
use crate::support::{Guest, folder, wait_for};
use crate::world::{height_of, model, zone_of_models};

fn first_level(host: &mut MockHost, guest: &Guest) -> Result<Level, MirrorError> {
    wait_for(|| {
        host.answer();
        guest.mirror.take_level().transpose()
    })
}

#[test]
fn no_path_in_a_map_or_a_model_is_looked_for_on_the_guests_disk() {
    let home = folder();
    let cache = home.path().join("cache");
    let own_model = write(home.path(), "own.gltf", model(9.0, None));
    let own_image = write(home.path(), "own.png", plain_png(4, [1, 1, 1, 255]));
    let own_materials = write(home.path(), "own.mtl", "newmtl red\nKd 1 0 0\n");
    let [own_model, own_image, own_materials] =
        [&own_model, &own_image, &own_materials].map(|path| path.to_str().unwrap());
    let unlisted = [own_model, "..\\..\\own.gltf", "../own.gltf", "Cargo.toml", "C:\\own.gltf", "NUL"];
    let obj = format!("mtllib {own_materials}\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let naming =
        [("a.gltf", model(1.0, Some(own_image))), ("b.gltf", model(1.0, Some("../../own.png"))), ("c.obj", obj)];

    let (mut host, guest) = MockHost::with_guest(&cache);
    let paths: Vec<_> = unlisted.into_iter().chain(naming.iter().map(|(path, _)| *path)).collect();
    let more = format!("Size = 64; 64; LimTex = '{own_image}'; EnvPanorama = '{own_image}';");
    let text = zone_of_models(&paths).replace("Size = 64; 64;", &more);
    let mut changes = first_changes(&text, paths.len() + 1);
    for path in unlisted.into_iter().chain([own_image]) {
        changes.listings.push((path.into(), Some(Listing::default())));
    }
    for (path, text) in &naming {
        let name = home.path().join(path);
        changes.listings.push(((*path).into(), Some(host.offer(name.to_str().unwrap(), text.clone()))));
    }
    host.send(&changes, text.as_bytes());

    let level = first_level(&mut host, &guest).unwrap();
    for path in unlisted {
        assert!(matches!(level.assets.model(path), Err(AssetError::Missing { .. })), "{path}");
    }
    for (path, _) in &naming {
        assert!(matches!(level.assets.model(path).unwrap().warnings[..], [AssetError::Missing { .. }]), "{path}");
    }
    assert!(matches!(level.assets.lim_tex(own_image), Err(AssetError::Missing { .. })));
    assert!(level.assets.ask_panorama(own_image, LoadMode::Wait).unwrap().is_err());
}

#[test]
fn no_name_in_a_manifest_is_a_place_on_the_guests_disk() {
    let home = folder();
    let cache = home.path().join("cache");
    let own = write(home.path(), "own.gltf", model(99.0, None));
    let names =
        [own.to_str().unwrap(), "../../own.gltf", "..\\new.gltf", "C:new", "CON", "x.gltf", "X.gltf", "", "a\0b"];
    let (mut host, guest) = MockHost::with_guest(&cache);
    let paths = [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|index| format!("{index}.gltf"));
    let text = zone_of_models(&paths.each_ref().map(String::as_str));
    let mut changes = first_changes(&text, paths.len() + 1);
    for (height, (path, name)) in (1_u8..).zip(paths.iter().zip(names)) {
        changes.listings.push((path.clone(), Some(host.offer(name, model(f32::from(height), None)))));
    }
    changes.listings.push(("unused".into(), Some(host.offer("unused", "not wanted"))));
    host.send(&changes, text.as_bytes());

    let level = first_level(&mut host, &guest).unwrap();
    for (height, path) in (1_u8..).zip(&paths) {
        assert_eq!(height_of(&level, path), Some(f64::from(height)));
    }
    assert_eq!(std::fs::read_to_string(&own).unwrap(), model(99.0, None));
    assert_eq!([home.path(), &cache].map(|folder| folder.read_dir().unwrap().count()), [2, 1]);
    let lengths: Vec<_> = cached_files(&cache).iter().map(|file| file.file_name().unwrap().len()).collect();
    assert_eq!(lengths, [64; 9]);
}

#[test]
fn a_command_that_is_sent_is_ignored() {
    let cache = folder();
    let (mut host, guest) = MockHost::with_guest(cache.path());
    let text = "ground_tolerance = 3\n[play]\ncommand = ['game']\n";
    let splice = Splice { kept_start: 0, fresh: text.len(), kept_end: 0 };
    let project = Some(ProjectChange { text: splice, player_model: None });
    host.send(&Changes { project, ..Changes::default() }, text.as_bytes());
    let project = first_level(&mut host, &guest).unwrap().project;
    assert_eq!((project.ground_tolerance, project.play_command.len(), project.source.len()), (Some(3.0), 0, 0));
}

#[test]
fn content_that_is_not_what_was_listed_is_never_kept() {
    let cache = folder();
    let (mut host, guest) = MockHost::with_guest(cache.path());
    let text = zone_of_models(&["a.gltf"]);
    let listings = vec![("a.gltf".into(), Some(host.offer("a.gltf", "right")))];
    host.files.insert(Content::of(b"right").digest, b"wrong".into());
    host.send(&Changes { listings, ..first_changes(&text, 2) }, text.as_bytes());
    assert_eq!(first_level(&mut host, &guest).err(), Some(MirrorError::Malformed("other files than it listed")));
    assert!(cached_files(cache.path()).is_empty());
}

/// The message of the error that a guest stops with, once it has a zone of two objects.
fn refusal(send: impl FnOnce(&MockHost)) -> String {
    let cache = folder();
    let (host, guest) = MockHost::with_guest(cache.path());
    let text = zone_of_models(&["a.gltf"]);
    host.send(&first_changes(&text, 2), text.as_bytes());
    send(&host);
    guest.error().to_string()
}

#[track_caller]
fn assert_refused(changes: Changes, fresh: &str, cause: &str) {
    let message = refusal(|host| host.send(&changes, fresh.as_bytes()));
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_map_with_wrong_ids_or_pages_is_refused() {
    let text = "[zone 1\\]\n[tree\\][\\tree]\n";
    let kept = ZoneRun::Kept { first: 0, count: 1 };
    let with_zone = |zone| Changes { zones: Some(vec![kept.clone(), zone]), ..Changes::default() };
    assert_refused(with_zone(new_zone(1, text, 1, 1)), text, "two things have one id");
    assert_refused(with_zone(new_zone(0, text, 5, 1)), text, "two things have one id");
    assert_refused(with_zone(new_zone(1, text, MOST_IDS, 1)), text, "limit of 67108864 ids");
    assert_refused(with_zone(new_zone(u32::MAX, text, 5, 1)), text, "limit of 67108864 ids");
    assert_refused(with_zone(new_zone(1, text, 5, MOST_IDS - 5)), text, "limit of 8000000 objects");
    assert_refused(with_zone(new_zone(1, text, 5, 2)), text, "other objects than ids");
    assert_refused(with_zone(new_zone(1, "é", 5, 0)), "é", "do not fit together");
    assert_refused(with_zone(ZoneRun::Changed { id: 1, pages: Vec::new() }), "", "do not fit together");
    assert_refused(with_zone(ZoneRun::Kept { first: 1, count: usize::MAX }), "", "does not fit the level");

    let copies = vec![TextRun::Kept { page: 0, start: 0, length: 128 }; LARGEST_PAGE / 128 + 1];
    let zone = ZoneRun::Changed { id: 0, pages: vec![PageRun::New { text: copies, ids: Vec::new() }] };
    assert_refused(Changes { zones: Some(vec![zone]), ..Changes::default() }, "", "bytes in a page");
}

#[test]
fn sizes_past_their_limits_are_refused() {
    let image = |path: &str, side| {
        let form = ImageForm { size: [side; 2], is_grey: true, has_alpha: false, is_16_bit: true };
        ImageChange { path: path.into(), start: Some(ImageStart { form, base: None }), tiles: Vec::new() }
    };
    let with_images = |images| Changes { images, ..Changes::default() };
    assert_refused(with_images(vec![image("a", u32::MAX)]), "", "pixels along a side");
    assert_refused(with_images(vec![image("a", 0)]), "", "does not fit the level");
    assert_refused(with_images(vec![image("a", 16_384), image("b", 1)]), "", "pixels in unsaved terrain images");

    let with_listings = |listings| Changes { listings, ..Changes::default() };
    let many = (0..=MOST_PATHS).map(|index| (index.to_string(), Some(Listing::default())));
    assert_refused(with_listings(many.collect()), "", "paths of files");
    assert_refused(with_listings(vec![("a".repeat(2000), Some(Listing::default()))]), "", "bytes in a path");
    let huge = Content { digest: [0; 32], size: u64::MAX };
    let listing = Listing { file: Some(SharedFile { name: "a".into(), content: huge }), named: Vec::new() };
    assert_refused(with_listings(vec![("a.gltf".into(), Some(listing))]), "", "limit of 4096 MiB");

    let chunked = pack(&encode(&Revision::Chunked { changes: Vec::new(), fresh: vec![huge; 2] }));
    assert!(refusal(|host| host.send_message(chunked)).contains("bytes in one edit"));
    let inflating = inline(encode(&Changes::default()), vec![0; LARGEST_REVISION_MESSAGE]);
    assert!(refusal(|host| host.send_message(inflating)).contains("a damaged edit"));
}
