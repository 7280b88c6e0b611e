//! Real messages with seeded damage, in both directions. `MIRROR_SEEDS` sets how many a guest is sent.

use std::collections::HashMap;

use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_level::scene::ZoneScene;
use engine_mirror::MirrorError;
use engine_mirror::wire::{
    BlockId, CONTENT, Content, Digest, Place, REVISIONS, Report, Revision, decode, encode, pack,
};
use engine_testing::write;
use fastrand::Rng;
use glam::UVec2;

use crate::edits::{moved_to, random_patch};
use crate::images::stroke;
use crate::mock::{MockGuest, MockHost, Received, inline};
use crate::support::{Host, folder, is_replica, wait_for};
use crate::world::{land, noise};

fn damaged(mut bytes: Vec<u8>, random: &mut Rng) -> Vec<u8> {
    for _ in 0..random.u32(1..3) {
        let at = random.usize(..=bytes.len());
        match (random.u32(..8), bytes.get_mut(at)) {
            (0..=2, Some(byte)) => *byte = byte.wrapping_add_signed(random.i8(-2..=2)),
            (3 | 4, Some(byte)) => *byte = random.u8(..),
            // As a number, this is among the largest of some width.
            (5, Some(_)) => drop(bytes.splice(at..=at, [vec![0xff; random.usize(1..10)], vec![1]].concat())),
            (6, _) => bytes.truncate(at),
            _ => bytes.insert(at, random.u8(..)),
        }
    }
    bytes
}

/// The revisions of a short visit with every kind of change, and the files of it.
fn recorded_visit() -> (Vec<Received>, HashMap<Digest, Vec<u8>>) {
    let root = folder();
    write(root.path(), "project.toml", "[[types]]\nname = 'tree'\nmodel = 'Models\\tree.gltf'\nscale = 2\n");
    let mut host = Host::of(land(root.path(), 3, 140, 70));
    let guest = MockGuest(host.link());
    // The listings are put into the first revision, wherever they happened to come.
    let mut revisions = guest.until_listed(4);
    for later in revisions.split_off(1) {
        revisions[0].changes.listings.extend(later.changes.listings);
    }
    revisions[0].changes.listings.sort_by_key(|(path, _)| path.clone());
    revisions[0].changes.expected_bytes = Some(40_000);
    let listings = revisions[0].changes.listings.iter().filter_map(|(_, listing)| listing.as_ref()?.file.as_ref());
    let files = listings.map(|file| (file.content.digest, guest.fetch(file.content).unwrap())).collect();

    for value in [1, 2] {
        stroke(&mut host, UVec2::splat(60), value);
        revisions.push(guest.next_revision());
    }
    let random = &mut Rng::with_seed(5);
    while revisions.len() < 9 {
        let mut level = host.level.clone();
        let Some(mut patch) = random_patch(&level, random) else { continue };
        level.map.apply(&mut patch);
        let has_same_files = level.map.terrain_images().eq(host.level.map.terrain_images());
        if has_same_files && !is_replica(&level.map, &host.level.map) {
            host.level = level;
            host.publish();
            revisions.push(guest.next_revision());
        }
    }
    (revisions, files)
}

/// Replays a visit with one part of it damaged, and gives the error that the guest stopped with, if any.
fn replay(seed: u64, revisions: &[Received], files: &HashMap<Digest, Vec<u8>>) -> Option<MirrorError> {
    let random = &mut Rng::with_seed(seed);
    let cache = folder();
    let (mut host, guest) = MockHost::with_guest(cache.path());
    host.files = files.clone();
    let last = random.usize(..revisions.len());
    let kind = random.u32(..10);
    for Received { changes, fresh, .. } in &revisions[..last] {
        host.send(changes, fresh);
    }
    let changes = encode(&revisions[last].changes);
    let fresh = revisions[last].fresh.clone();
    let message = match kind {
        0..=4 => inline(damaged(changes, random), fresh),
        5 | 6 => inline(changes, damaged(fresh, random)),
        7 => damaged(inline(changes, fresh), random),
        8 => {
            let [changes, fresh] = [changes, fresh].map(|bytes| vec![host.offer("", bytes).file.unwrap().content]);
            pack(&damaged(encode(&Revision::Chunked { changes, fresh }), random))
        }
        _ => inline(changes, fresh),
    };
    host.send_message(message);

    let reports = host.link.channel(REVISIONS);
    let mut applied = 0;
    let mut level = None;
    let error = wait_for(|| {
        host.answer_with(|block| if kind == 9 && random.bool() { damaged(block, random) } else { block });
        while let Some(report) = reports.try_receive().unwrap() {
            applied += usize::from(decode(&report) == Some(Report::Applied));
        }
        // Damage can also leave a guest waiting for what never comes, which it shows by asking again.
        let is_over = host.asked.len() > files.len() + 2 || (applied > last && (kind != 9 || level.is_some()));
        match guest.mirror.take_level() {
            Ok(taken) => level = taken.or(level.take()),
            Err(error) => return Some(Some(error)),
        }
        is_over.then_some(None)
    });
    // Whatever it was doing, it ends with this unless it has panicked.
    host.link.close("done");
    let ending = wait_for(|| guest.mirror.take_level().map(|taken| level = taken.or(level.take())).err());
    assert_ne!(ending, MirrorError::Stopped, "seed {seed}");
    if let Some(level) = level {
        level.without_editor_only_layers().unwrap();
        for zone in level.map.zones() {
            assert!(zone.objects().all(|object| level.map.object(object.id()).is_some()), "seed {seed}");
            ZoneScene::build(&level, zone, None, LoadMode::Wait);
        }
    }
    error
}

#[test]
fn no_message_from_a_host_makes_a_guest_panic() {
    const THREADS: usize = 8;
    let seeds = std::env::var("MIRROR_SEEDS").map_or(200, |seeds| seeds.parse().unwrap());
    let (revisions, files) = &recorded_visit();
    let outcomes: Vec<_> = std::thread::scope(|scope| {
        let replay_from = |first| (first..seeds).step_by(THREADS).map(|seed| replay(seed, revisions, files)).collect();
        let threads: Vec<_> = (0..THREADS as u64).map(|first| scope.spawn(move || replay_from(first))).collect();
        threads.into_iter().flat_map(|thread| -> Vec<_> { thread.join().unwrap() }).collect()
    });
    let refused = outcomes.iter().flatten().count();
    assert!(refused > outcomes.len() / 4 && refused < outcomes.len() * 9 / 10, "{refused}");
}

#[test]
fn no_message_from_a_guest_harms_the_host() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 30, 10, 9));
    let mut guest = host.visit(cache.path());
    let tree = Content::of(&std::fs::read(root.path().join("Models/tree.gltf")).unwrap());
    let id = host.object(0, 1);
    let random = &mut Rng::with_seed(1);
    for round in 0..12 {
        let link = host.link();
        for _ in 0..400 {
            let near = [f64::from_bits(random.u64(..)), f64::NAN];
            let report = damaged(encode(&Report::Place(Place { zone: random.u32(..40), near })), random);
            let request = damaged(encode(&vec![BlockId { digest: tree.digest, index: 0 }; 2]), random);
            // The first that makes no sense closes the link, so few of those are sent.
            let makes_sense =
                matches!(decode(&report), Some(Report::Place(_))) && decode::<Vec<BlockId>>(&request).is_some();
            if makes_sense || random.u32(..200) == 0 {
                link.channel(REVISIONS).try_send(report).ok();
                link.channel(CONTENT).try_send(request).ok();
            }
        }
        // New files have the host put its work in order for those places.
        for zone in 0..30 {
            write(root.path(), &format!("Terrain/{zone}.png"), noise(9 + round, zone).encode().unwrap());
        }
        host.refresh();
        host.edit(|draft| draft.change([(id, moved_to(f64::from(round)))]));
        guest.catch_up(&host.level.map);
        guest.until(|level| level.assets.lim_tex("Terrain\\0.png").is_ok_and(|image| image.size().x == 9 + round));
    }
    assert_eq!(host.publisher.take_warnings(), [""; 0]);
}
