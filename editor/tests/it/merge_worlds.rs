//! Merges of random edits to zones, ranges, images, objects and types, judged by the world that they give.
//!
//! The oracle knows nothing of files, numbers or names. It sees heights and paint at points of the world, and objects
//! by a title that each has to itself.

use std::collections::{BTreeMap, BTreeSet};

use editor_testing::ground::{GroundSpec, LimTexFormat, USUAL, quarters, save};
use editor_testing::{Project, codes_in};
use editor_versioning::compare::{self, Strategy, Version};
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::terrain::paint;
use engine_map::project::Project as Settings;
use engine_map::{ImageRole, Zone};
use engine_runtime::destination;
use engine_runtime::prelude::*;
use fastrand::Rng;
use glam::{DVec2, Vec3Swizzles};
use serde_json::{Value, json};

use crate::fixtures::edited;
use crate::support::git::{commit, diverge, git, run_git, set_up, track_with_lfs, with_images};
use crate::support::tool::run;

/// Values this near are the same.
const NEAR: f64 = 0.03;

/// A zone is known by where its centre lies.
type Place = [i64; 2];

/// Each thing that is there, with its values. Each of those is a list of numbers that changes as one.
type World = BTreeMap<String, BTreeMap<String, Vec<f64>>>;

fn place_of(zone: &Zone) -> Place {
    zone.centre().xz().as_i64vec2().to_array()
}

fn world_of(level: &Level) -> World {
    let mut world = World::new();
    for zone in level.map.zones() {
        let ground = level.ground(zone, LoadMode::Wait).unwrap();
        let painted = level.known_image(zone, &ImageRole::Paint).unwrap();
        let further =
            [ImageRole::Holes, ImageRole::Tint, ImageRole::Texture("rock".into()), ImageRole::Cover("grass".into())];
        let further = further.map(|role| (level.known_image(zone, &role).unwrap(), role));
        let values = world.entry(format!("zone at {:?}", place_of(zone))).or_default();
        for at in (0..33 * 33).map(|index| DVec2::new(f64::from(index % 33), f64::from(index / 33)) - 16.0) {
            let shares = painted.as_ref().map(|image| paint::shares_at(image, ground.place_on_image(at)));
            values.insert(format!("height at {at}"), vec![ground.height(at).unwrap()]);
            values.insert(format!("limit at {at}"), vec![f64::from(u8::from(ground.is_blocked(at)))]);
            for (layer, share) in shares.unwrap_or_default().to_array().into_iter().enumerate() {
                values.insert(format!("paint {layer} at {at}"), vec![f64::from(share)]);
            }
            for (image, role) in &further {
                let pixel = image.as_ref().map_or(paint::blank(role), |image| image.nearest(ground.place_on_image(at)));
                values
                    .insert(format!("{} at {at}", role.property()), paint::shares(pixel).as_dvec4().to_array().into());
            }
        }
        for object in zone.objects().filter(|object| !object.is_terrain()) {
            let pos = object.transform().pos;
            let listed = level.project.object_type(object.type_name()).unwrap();
            let goal = destination(&level.project, object).and_then(|number| level.map.zone_numbered(number));
            let values = [
                ("type", vec![listed.code.unwrap() as f64]),
                ("has the name of its type", vec![f64::from(u8::from(listed.declaration.name == *object.type_name()))]),
                ("place", vec![pos.x, pos.z]),
                ("clearance", vec![pos.y - ground.height(pos.xz()).unwrap()]),
                ("turn", vec![object.transform().rotate.y]),
                ("goal", goal.map_or(Vec::new(), |zone| zone.centre().to_array().into())),
            ];
            let title = format!("{:?} in {:?}", object.property("Title").unwrap(), place_of(zone));
            world.insert(title, values.into_iter().map(|(name, value)| (name.to_owned(), value)).collect());
        }
    }
    world
}

fn is_near(left: &[f64], right: &[f64]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(left, right)| (left - right).abs() <= NEAR)
}

/// What is wrong with a merged world, if anything. Where the sides clash, any result is wrong.
fn mistake([base, ours, theirs]: &[World; 3], merged: &World) -> Option<String> {
    let is_same = |left: &BTreeMap<String, Vec<f64>>, right: &BTreeMap<String, Vec<f64>>| {
        left.iter().all(|(name, value)| is_near(value, &right[name]))
    };
    for thing in [base, ours, theirs, merged].into_iter().flat_map(World::keys).collect::<BTreeSet<_>>() {
        let is_right = match ([base, ours, theirs].map(|world| world.get(thing)), merged.get(thing)) {
            ([Some(was), Some(own), Some(other)], Some(is)) => {
                let is_merged = |name: &&String| {
                    let [was, own, other, is] = [was, own, other, is].map(|values| &values[*name][..]);
                    let takes = |side: &[f64], rival: &[f64]| {
                        is_near(is, side) && (is_near(rival, was) || is_near(rival, side))
                    };
                    takes(own, other) || takes(other, own)
                };
                if let Some(name) = was.keys().find(|name| !is_merged(name)) {
                    return Some(format!("{thing}: {name}: {:?}", [was, own, other, is].map(|values| &values[name])));
                }
                true
            }
            ([Some(was), own, other], None) => {
                own.zip(other).is_none() && own.or(other).is_none_or(|version| is_same(version, was))
            }
            ([None, own, other], Some(is)) => {
                own.or(other).is_some() && own.iter().chain(&other).all(|version| is_same(version, is))
            }
            _ => false,
        };
        if !is_right {
            return Some(format!(
                "{thing}: {:?}",
                [base, ours, theirs, merged].map(|things| things.get(thing).map(|fields| fields.get("goal")))
            ));
        }
    }
    None
}

fn random_op(random: &mut Rng, level: &Level) -> Value {
    let zones = level.map.zones();
    let zone = &zones[random.usize(..zones.len())];
    let other = &zones[random.usize(..zones.len())];
    let number = zone.number().unwrap();
    let title = format!("t{}", random.u32(..));
    let point = |random: &mut Rng, reach: i32| {
        [zone.centre().x, zone.centre().z].map(|centre| centre + f64::from(random.i32(-reach..=reach)))
    };
    let stroke = |random: &mut Rng, op: &str| json!({"op": op, "points": [point(random, 14)], "radius": 4});
    let with = |mut op: Value, key: &str, value: Value| {
        op[key] = value;
        op
    };
    let name_of = |name: &str| level.project.current_name(&name.into()).to_string();
    let index = random.usize(..zone.object_count());
    let side = random.choice(["left", "top", "right", "bottom"]).unwrap();
    match random.u8(..28) {
        0..5 => with(stroke(random, "raise"), "by", json!(random.i32(2..9))),
        5 => stroke(random, "block"),
        6..8 => with(stroke(random, "paint"), "texture", json!(random.choice(["road", "snow", "rock"]))),
        8..11 => json!({"op": "height_range", "zone": number, "range": [-random.i32(1..90), random.i32(9..200)]}),
        11 => json!({"op": "add_zone", "beside": number, "side": side}),
        12 => json!({"op": "duplicate_zone", "zone": number, "by": [random.choice([-32, 32, 64]), 0, 0]}),
        13 => json!({"op": "remove_zone", "zone": number}),
        14 => json!({"op": "renumber_zone", "zone": number, "number": random.u8(..8)}),
        15 => json!({"op": "add_grid", "at": [random.i32(5..900) * 64, 0], "size": 32, "cells": 32, "location": title}),
        16 => json!({"op": "set_type", "type": name_of("coin"), "keys": {"name": title}}),
        17 => {
            json!({"op": "add", "type": "portal", "at": point(random, 12), "properties": {"Title": title, "Zone": other.number()}})
        }
        18 => json!({"op": "slide", "zone": number, "index": index.max(1), "by": [1, -1]}),
        19 => json!({"op": "turn", "zone": number, "index": index.max(1), "by": random.i32(1..3)}),
        20 => json!({"op": "remove", "zone": number, "index": index.max(1)}),
        21 => stroke(random, "hole"),
        22 => with(stroke(random, "tint"), "colour", json!(random.choice([[255, 0, 0], [0, 255, 255]]))),
        23 => with(stroke(random, "sow"), "cover", json!("grass")),
        24 => with(stroke(random, "clear_cover"), "cover", json!("grass")),
        _ => {
            let name = name_of(random.choice(["coin", "rock"]).unwrap());
            json!({"op": "add", "type": name, "at": point(random, 12), "properties": {"Title": title}})
        }
    }
}

/// One to four edits that the level accepts, and the level after them.
fn random_side(random: &mut Rng, base: &Level) -> (Vec<Value>, Level) {
    let mut ops = Vec::new();
    let mut level = base.clone();
    let count = random.usize(1..=4);
    while ops.len() < count {
        let op = random_op(random, &level);
        let mut next = level.clone();
        let places = |level: &Level| level.map.zones().iter().map(|zone| place_of(zone)).collect::<BTreeSet<_>>();
        // The oracle would take a new zone for one that lay in its place before.
        let is_reborn =
            |next: &Level| places(next).difference(&places(&level)).any(|place| places(base).contains(place));
        if editor_session::script::run(&mut next, &op.to_string()).is_ok()
            && !next.map.zones().is_empty()
            && !is_reborn(&next)
        {
            ops.push(op);
            level = next;
        }
    }
    (ops, level)
}

/// Four zones, one of them with an 8-bit image and one with paint, that hold coins, rocks and a portal.
fn start() -> (Project, Level) {
    let project = quarters([USUAL, USUAL, USUAL, GroundSpec::new(32, LimTexFormat::Rgb8Bmp, [-17, 34])]);
    let mut ops = vec![json!({"op": "paint", "points": [[-20, -20]], "radius": 5, "texture": "snow"})];
    for index in 0..12 {
        let at = [index % 2 * 32 - 24 + index, index / 2 % 2 * 32 - 8 - index];
        let name = ["coin", "rock", "coin"][index as usize / 4];
        ops.push(json!({"op": "add", "type": name, "at": at, "properties": {"Title": format!("old{index}")}}));
    }
    ops.push(json!({"op": "add", "type": "portal", "at": [-9, -9], "properties": {"Title": "gate", "Zone": 1}}));
    let level = save(&project, &edited(&project, &ops));
    (project, level)
}

/// Checks a merge that had no conflict.
#[track_caller]
fn assert_right(levels: [&Level; 3], merged: &Level, story: &str) {
    assert_eq!(mistake(&levels.map(world_of), &world_of(merged)), None, "{story}");
    let known: BTreeSet<_> = levels.into_iter().flat_map(codes_in).collect();
    let harmful = ["seam", "zone-overlap", "dead-portal", "missing-file", "former-name", "undeclared-mesh"];
    let new: Vec<_> =
        codes_in(merged).into_iter().filter(|code| harmful.contains(code) && !known.contains(code)).collect();
    assert!(new.is_empty(), "{story}: {new:?}");
}

/// With `--nocapture` it prints how many went through.
#[test]
fn a_random_merge_in_the_editor_gives_the_world_that_both_sides_meant_or_a_conflict() {
    const PAIRS: u64 = 200;
    let (_project, base) = start();
    let mut clean = 0;
    for seed in 0..PAIRS {
        let random = &mut Rng::with_seed(seed);
        let [(our_ops, ours), (their_ops, theirs)] = [0, 1].map(|_| random_side(random, &base));
        let levels = [&base, &ours, &theirs];
        let versions = levels.map(|level| Version::of(level).completed(|path| base.assets.lim_tex(path).ok()));
        let merged = compare::merge(versions.each_ref(), &Strategy::default());
        if merged.conflicts.is_empty() {
            let mut level = base.clone();
            level.project = Settings::from_bytes(base.project_file(), merged.result.project).into();
            (level.map, level.images) = (merged.result.map, merged.result.images);
            assert_right(levels, &level, &format!("{seed}: {} and {}", json!(our_ops), json!(their_ops)));
            clean += 1;
        }
    }
    println!("{clean} of {PAIRS} had no conflict");
    assert!(clean * 10 >= PAIRS * 7, "{clean}");
}

/// With `--nocapture` it prints how many went through.
#[test]
fn a_random_merge_by_git_gives_the_world_that_both_sides_meant_or_stops() {
    const PAIRS: u64 = 60;
    let repositories = [false, true].map(|has_lfs| {
        let (project, base) = start();
        set_up(&project);
        if has_lfs {
            track_with_lfs(&project);
        }
        commit(&project, &[]);
        run_git(&project, "tag base");
        (project, base)
    });
    let mut clean = 0;
    let mut finished = 0;
    for seed in 1000..1000 + PAIRS {
        let (random, (project, base)) = (&mut Rng::with_seed(seed), &repositories[usize::from(seed % 5 == 0)]);
        let [(our_ops, ours), (their_ops, theirs)] = [0, 1].map(|_| random_side(random, base));
        let levels = [base, &ours, &theirs].map(with_images);
        diverge(project, [&our_ops, &their_ops]);
        let how = ["merge theirs", "rebase theirs", "pull --no-rebase . theirs"][seed as usize % 3];
        let (is_clean, output) = git(project, how);
        let is_finished = !is_clean && run(project, "resolve yard.map").code == 0;
        let story = format!("{seed}: {} and {}\n{output}", json!(our_ops), json!(their_ops));
        if is_clean || is_finished {
            assert_right(levels.each_ref(), &project.level(), &story);
        } else {
            let settled =
                run(project, if seed % 2 == 0 { "resolve yard.map --ours" } else { "resolve yard.map --theirs" });
            assert!(
                settled.code == 0 && !codes_in(&project.level()).contains(&"missing-file"),
                "{story}{}",
                settled.messages
            );
        }
        assert_eq!(git(project, "ls-files --unmerged").1, "", "{story}");
        clean += u64::from(is_clean);
        finished += u64::from(is_finished);
        git(project, "rebase --quit");
        run_git(project, "reset -q --hard; checkout -qB ours base; clean -qfd; branch -qD theirs");
    }
    println!("of {PAIRS}, {clean} went through, and {finished} more needed only `map-tool resolve`");
    assert!(clean * 10 >= PAIRS * 6, "{clean}");
}
