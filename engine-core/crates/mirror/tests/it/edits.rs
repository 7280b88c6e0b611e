//! The guest's map follows the host's, at about the cost of each edit.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::splice::Splice;
use engine_map::{Change, Draft, EditError, Map, Patch};
use engine_mirror::limits::LARGEST_INLINE;
use engine_mirror::{MirrorError, Publisher};
use engine_testing::write;
use engine_transport::Closed;
use fastrand::Rng;
use glam::DVec3;

use crate::mock::MockGuest;
use crate::support::{Guest, Host, folder, is_replica, linked, wait_for};
use crate::world::{height_of, land, level_of, model, row_of_zones, zone_of_models};

pub fn moved_to(x: f64) -> Change {
    Change::to(Transform::at(DVec3::new(x, 1.0, 2.0)))
}

fn draft_random_edit(level: &Level, draft: &mut Draft<'_>, random: &mut Rng) -> Result<(), EditError> {
    let zones = level.map.zones();
    let zone = &zones[random.usize(..zones.len())];
    let other_zone = zones[random.usize(..zones.len())].id();
    let share = [0.004, 0.05, 0.7][random.usize(..3)];
    let objects = zone.objects().filter(|object| !object.is_terrain() && random.f64() < share);
    let ids: Vec<_> = objects.map(|object| object.id()).collect();
    let mut place = || moved_to(f64::from(random.i8(..)));
    let new_trees: Vec<_> = (0..=ids.len()).map(|_| ("tree".into(), place())).collect();
    match random.u32(..13) {
        0 | 1 => draft.change(ids.iter().map(|id| (*id, moved_to(random.f64())))),
        2 | 3 => draft.add(zone.id(), &new_trees).map(drop),
        4 => draft.remove(&ids),
        5 => draft.move_to_zones(&BTreeMap::from([(other_zone, ids)])),
        6 => zone.terrain().map_or(Ok(()), |terrain| draft.reorder(&ids, terrain.id)),
        7 => {
            let title = format!("{}{}{}", "é".repeat(100), ['è', 'ш', 'a'][random.usize(..3)], "ю".repeat(100));
            draft.change(ids.iter().map(|id| (*id, Change::property("Title", vec![title.clone()]))))
        }
        8 if random.bool() => draft.add_zone(Some(zone.id()), &moved_to(9000.0)).map(drop),
        8 => draft.duplicate_zone(zone.id(), DVec3::Z * 512.0).map(drop),
        9 if zones.len() > 3 => draft.remove_zone(zone.id()),
        9 => draft.renumber_zone(zone.id(), random.u32(..99)),
        10 => draft.start_location(zone.id(), "Cave"),
        _ => {
            let zone = (random.u32(..6) > 0).then_some(zone.id());
            let text: String = level.map.pages_of(zone).iter().map(|page| page.text()).collect();
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            let scraps = ["// ы\n", "[", "\n[zone 77\\]\n", "\n[tree\\]", "'", "\r", "[\\zone 1]", "<<<<<<< a\n"];
            draft.splice_text(zone, &[Splice::insert(at, scraps[random.usize(..scraps.len())].to_owned())])
        }
    }
}

/// A patch for a random edit, or for reading the map's file again. `None` if the edit is refused.
pub fn random_patch(level: &Level, random: &mut Rng) -> Option<Patch> {
    if random.u32(..20) == 0 {
        let zones = level.map.zones();
        let objects: Vec<_> = zones.iter().flat_map(|zone| zone.objects()).map(|object| object.id()).collect();
        let again = Map::read(level.map.to_bytes()).unwrap();
        let kept_object = |index: usize| objects.get(index).copied().filter(|_| !index.is_multiple_of(50));
        return Some(level.map.patch_to(&again, |index| Some(zones.get(index)?.id()), kept_object));
    }
    let mut draft = level.draft();
    draft_random_edit(level, &mut draft, random).ok()?;
    Some(draft.finish().ok()?.0)
}

#[test]
fn random_edits_and_undos_leave_the_hosts_bytes_and_ids() {
    let root = folder();
    let cache = folder();
    for seed in 0..6 {
        let random = &mut Rng::with_seed(seed);
        let mut host = Host::of(land(root.path(), 3, 300, 9));
        let mut guest = host.visit(cache.path());
        let mut history = Vec::new();
        for step in 0..80 {
            if random.u32(..4) == 0
                && let Some(mut patch) = history.pop()
            {
                host.level.map.apply(&mut patch);
            } else if let Some(mut patch) = random_patch(&host.level, random) {
                host.level.map.apply(&mut patch);
                history.push(patch);
            }
            // Some states are never published, and some are overtaken.
            if random.u32(..4) > 0 {
                host.publish();
            }
            if random.u32(..3) > 0 {
                host.publish();
                let copy = guest.catch_up(&host.level.map).map;
                assert!(copy.to_bytes() == host.level.map.to_bytes(), "seed {seed}, step {step}");
                assert_eq!(copy.locations(), host.level.map.locations(), "seed {seed}, step {step}");
                for object in host.level.map.zones().iter().flat_map(|zone| zone.objects()) {
                    let own = copy.object(object.id()).unwrap();
                    assert_eq!((own.zone().id(), own.transform()), (object.zone().id(), object.transform()));
                }
            }
        }
        host.publish();
        host.join(cache.path()).catch_up(&host.level.map);
    }
}

#[test]
fn what_an_edit_leaves_alone_keeps_its_address() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 3, 500, 9));
    let mut guest = host.visit(cache.path());
    let before = guest.level().clone();
    let generation = before.assets.generation();
    let id = host.object(1, 200);
    host.edit(|draft| draft.change([(id, moved_to(7.0))]));
    let after = guest.catch_up(&host.level.map);

    let zones = before.map.zones().iter().zip(after.map.zones());
    assert_eq!(zones.map(|(old, new)| Arc::ptr_eq(old, new)).collect::<Vec<_>>(), [true, false, true]);
    let pages = before.map.zones()[1].pages().iter().zip(after.map.zones()[1].pages());
    assert_eq!(pages.map(|(old, new)| Arc::ptr_eq(old, new)).collect::<Vec<_>>(), [true, false, true, true]);
    assert!(Arc::ptr_eq(&before.project, &after.project) && Arc::ptr_eq(&before.assets, &after.assets));
    assert!(Arc::ptr_eq(before.map.locations(), after.map.locations()) && before.images.is_same(&after.images));
    assert_eq!(after.assets.generation(), generation);
}

#[test]
fn an_edit_of_one_object_in_a_large_zone_costs_about_its_own_text() {
    let root = folder();
    let mut host = Host::of(land(root.path(), 1, 100_000, 9));
    let guest = MockGuest(host.link());
    guest.until_listed(2);
    let zone = host.level.map.zones()[0].id();
    let id = host.object(0, 54_321);

    host.edit(|draft| draft.change([(id, moved_to(7.0))]));
    assert!(guest.next_revision().length < 150);
    host.edit(|draft| draft.add(zone, &[("tree".into(), moved_to(1.0))]).map(drop));
    assert!(guest.next_revision().length < 250);
    host.edit(|draft| draft.remove(&[id]));
    assert!(guest.next_revision().length < 150);
}

#[test]
fn pages_that_are_made_again_alike_cost_nothing() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 20, 500, 9));
    let counter = MockGuest(host.link());
    counter.until_listed(21);
    let mut guest = host.visit(cache.path());
    let before = guest.level().clone();

    host.level.map = Map::read(host.level.map.to_bytes()).unwrap();
    let id = host.object(3, 3);
    host.edit(|draft| draft.change([(id, moved_to(7.0))]));
    assert!(counter.next_revision().length < 150);
    assert!(Arc::ptr_eq(&guest.catch_up(&host.level.map).map.zones()[4], &before.map.zones()[4]));
}

#[test]
fn an_edit_that_is_too_large_to_send_at_once_arrives_too() {
    let root = folder();
    let cache = folder();
    let mut host = Host::of(land(root.path(), 2, 3, 9));
    let mut guest = host.visit(cache.path());
    host.level.map = Map::read(row_of_zones(2, 20_000)).unwrap();
    assert!(host.level.map.to_bytes().len() > LARGEST_INLINE);
    host.publish();
    let id = host.object(1, 9);
    host.edit(|draft| draft.change([(id, moved_to(7.0))]));
    guest.catch_up(&host.level.map);
}

#[test]
fn the_host_can_go_on_with_another_root() {
    let roots = [folder(), folder()];
    let cache = folder();
    let mut host = Host::of(land(roots[0].path(), 2, 3, 9));
    let mut guest = host.visit(cache.path());
    assert_eq!(height_of(guest.level(), "Models\\tree.gltf"), Some(1.0));

    write(roots[1].path(), "Models/tree.gltf", model(5.0, None));
    host.level = level_of(roots[1].path(), &zone_of_models(&["Models\\tree.gltf"]));
    host.publish();
    let level = guest.catch_up(&host.level.map);
    assert_eq!(height_of(&level, "Models\\tree.gltf"), Some(5.0));
    assert!(level.assets.locate("Terrain\\0.png").is_err());
}

#[test]
fn a_closed_link_is_reported_with_its_reason() {
    let root = folder();
    let cache = folder();
    let host = Host::of(land(root.path(), 1, 3, 9));
    let (_listener, host_end, guest_end) = linked();
    host.publisher.serve(host_end.clone());
    let mut guest = Guest::on(guest_end, cache.path(), 1 << 20);
    assert!(is_replica(&guest.fetch_all().map, &host.level.map));
    host_end.close("time for lunch");
    assert_eq!(guest.error(), MirrorError::Closed(Closed::ByPeer("time for lunch".into())));
}

#[test]
fn the_threads_of_both_ends_let_go_of_their_link_when_dropped() {
    let root = folder();
    let cache = folder();
    let level = land(root.path(), 1, 3, 9);
    for drops_the_host in [true, false] {
        let publisher = Publisher::new(&level);
        let (_listener, host_end, guest_end) = linked();
        let mut guest = Guest::on(guest_end, cache.path(), 1 << 20);
        if drops_the_host {
            publisher.serve(host_end);
            guest.fetch_all();
            drop(publisher);
            assert!(matches!(guest.error(), MirrorError::Closed(_)));
        } else {
            publisher.serve(host_end.clone());
            guest.fetch_all();
            drop(guest);
            wait_for(|| host_end.closed());
        }
    }
}
