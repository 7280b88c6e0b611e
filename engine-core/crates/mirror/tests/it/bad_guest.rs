//! What a guest cannot get from a host, or do to it.

use engine_mirror::limits::{MOST_BLOCKS_A_REQUEST, REVISIONS_IN_FLIGHT};
use engine_mirror::wire::{BlockId, CONTENT, Content, REVISIONS, Report, encode};
use engine_testing::gltf::plain_png;
use engine_testing::write;

use crate::edits::moved_to;
use crate::mock::MockGuest;
use crate::support::{Host, folder, wait_for};
use crate::world::{height_of, land, level_of, model, noise, zone_of_models};

#[test]
fn only_used_files_under_the_root_are_shared() {
    let around = folder();
    let cache = folder();
    let root = around.path().join("root");
    let outside = write(around.path(), "outside.gltf", model(2.0, None));
    let texture = write(around.path(), "art/outside.png", plain_png(4, [1, 1, 1, 255]));
    let unused = write(&root, "unused.gltf", model(3.0, None));
    let project = write(&root, "project.toml", "[play]\ncommand = ['secret']\n");
    let used = write(&root, "used.gltf", model(1.0, Some("../art/outside.png")));
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, root.join("link.gltf")).unwrap();
    let paths = ["used.gltf", "..\\outside.gltf", outside.to_str().unwrap(), "link.gltf", "project.toml"];
    let mut host = Host::of(level_of(&root, &zone_of_models(&paths)));
    assert_eq!([paths[1], paths[2]].map(|path| height_of(&host.level, path)), [Some(2.0); 2]);

    let guest = host.visit(cache.path());
    assert_eq!(paths.map(|path| height_of(guest.level(), path)), [Some(1.0), None, None, None, None]);
    assert_eq!(guest.level().assets.model("used.gltf").unwrap().warnings.len(), 1);
    let mock = MockGuest(host.link());
    let can_fetch = |file| mock.fetch(Content::of(&std::fs::read(file).unwrap())).is_some();
    assert_eq!([&used, &outside, &texture, &unused, &project].map(can_fetch), [true, false, false, false, false]);

    let warnings = host.publisher.take_warnings();
    assert_eq!(warnings.len(), 3, "{warnings:?}");
    for ending in ["outside.gltf is outside the root", "outside.png is outside the root", "project.toml holds"] {
        assert!(warnings.iter().any(|warning| warning.contains(ending)), "{warnings:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_folder_that_is_linked_out_of_the_root_gives_one_warning() {
    let around = folder();
    let cache = folder();
    let root = around.path().join("root");
    for name in ["root", "elsewhere"] {
        std::fs::create_dir(around.path().join(name)).unwrap();
    }
    std::os::unix::fs::symlink(around.path().join("elsewhere"), root.join("Terrain")).unwrap();
    let mut host = Host::of(land(&root, 5, 1, 9));
    host.visit(cache.path());
    let warnings = host.publisher.take_warnings();
    assert!(matches!(&warnings[..], [only] if only.contains("elsewhere")), "{warnings:?}");
}

#[test]
fn a_file_is_withdrawn_when_it_is_no_longer_used_or_no_longer_the_same() {
    let root = folder();
    let [a, b] = [1.0, 2.0].map(|height| model(height, None));
    write(root.path(), "a.gltf", &a);
    write(root.path(), "b.gltf", &b);
    let mut host = Host::of(level_of(root.path(), &zone_of_models(&["a.gltf", "b.gltf"])));
    let guest = MockGuest(host.link());
    guest.until_listed(2);
    let [a, b] = [a, b].map(|text| Content::of(text.as_bytes()));
    assert!(guest.fetch(a).is_some() && guest.fetch(b).is_some());
    assert_eq!([1, u64::MAX].map(|index| guest.ask(a.digest, index)), [None, None]);

    host.level = level_of(root.path(), &zone_of_models(&["a.gltf"]));
    host.publish();
    guest.until_listed(1);
    assert_eq!(guest.fetch(b), None);
    write(root.path(), "a.gltf", "secret".repeat(1000));
    assert_eq!(guest.fetch(a), None);
}

#[test]
fn guests_who_stall_or_flood_keep_nobody_waiting_and_are_sent_little() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 1, 10, 256));
    let stalled = MockGuest(host.link());
    stalled.until_listed(2);
    let flooding = MockGuest(host.link());
    flooding.until_listed(2);
    let digest = Content::of(&noise(256, 0).encode().unwrap()).digest;
    let request = encode(&vec![BlockId { digest, index: 0 }; MOST_BLOCKS_A_REQUEST]);
    // This ends when the host no longer reads.
    while flooding.0.channel(CONTENT).try_send(request.clone()).is_ok() {}

    let mut guest = host.visit(cache.path());
    let id = host.object(0, 1);
    for step in 0..30 {
        host.edit(|draft| draft.change([(id, moved_to(f64::from(step)))]));
        guest.catch_up(&host.level.map);
    }
    let channel = stalled.0.channel(REVISIONS);
    let waiting = std::iter::from_fn(|| channel.try_receive().unwrap()).count();
    assert!(waiting <= REVISIONS_IN_FLIGHT, "{waiting}");
    assert!(flooding.0.stats().received < 4 << 20);
}

#[test]
fn a_message_that_makes_no_sense_closes_its_link() {
    let root = folder();
    let mut host = Host::of(land(root.path(), 1, 1, 9));
    let too_many = encode(&vec![BlockId { digest: [0; 32], index: 0 }; MOST_BLOCKS_A_REQUEST + 1]);
    let cases = [(CONTENT, too_many), (CONTENT, b"project.toml".into()), (REVISIONS, encode(&Report::Applied))];
    for (channel, message) in cases {
        let guest = MockGuest(host.link());
        guest.until_listed(2);
        guest.0.channel(channel).send(message).unwrap();
        assert!(wait_for(|| guest.0.closed()).to_string().contains("makes no sense"));
    }
}
