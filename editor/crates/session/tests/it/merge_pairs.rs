//! Merges of random edit scripts, judged by the ids that the objects had in memory and that the files lack.

use std::collections::{BTreeMap, BTreeSet};

use editor_testing::ground::{USUAL, quarters, save};
use editor_versioning::compare::{self, Key, Strategy, Subject, Version};
use engine_level::Level;
use engine_map::{Map, Object, ObjectId};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixtures::{edit, edited};

const PAIRS: u64 = 1200;
const TYPES: [&str; 3] = ["pine", "rock", "bush"];

/// Type, place in the world, rotation, scale and two properties.
type Fields = [String; 6];

fn fields(object: &Object<'_>) -> Fields {
    let at = object.world_transform();
    let property = |name| format!("{:?}", object.property(name));
    [
        object.type_name().to_string(),
        format!("{:.4}", at.pos + 0.0),
        format!("{:.4}", at.rotate),
        format!("{:.4}", at.scale),
        property("Loot"),
        property("Title"),
    ]
}

fn objects(map: &Map) -> impl Iterator<Item = Object<'_>> {
    map.zones().iter().flat_map(|zone| zone.objects())
}

fn states(map: &Map) -> BTreeMap<ObjectId, Fields> {
    objects(map).filter(|object| !object.is_terrain()).map(|object| (object.id(), fields(&object))).collect()
}

fn number(random: &mut Rng, reach: f64) -> f64 {
    ((random.f64() * 2.0 - 1.0) * reach * 100.0).round() / 100.0
}

/// Half of them have only a position, which leaves nothing else to know them by.
fn addition(random: &mut Rng, zone: u32) -> Value {
    let turn = if random.bool() { number(random, 3.0) } else { 0.0 };
    let pos = [number(random, 15.0), 0.0, number(random, 15.0)];
    json!({"op": "add", "zone": zone, "type": random.choice(TYPES), "pos": pos, "rotate": [0, turn, 0]})
}

/// It leaves alone the objects that are `taken`.
fn random_op(random: &mut Rng, map: &Map, taken: &BTreeSet<ObjectId>) -> Value {
    let zone = &map.zones()[random.usize(..4)];
    let mut free: Vec<_> =
        zone.objects().skip(1).filter(|object| !taken.contains(&object.id())).map(|object| object.index()).collect();
    random.shuffle(&mut free);
    let zone = zone.number().unwrap();
    let count = if random.u8(..5) == 0 { random.usize(2..5) } else { 1 };
    let by = |random: &mut Rng, reach| [number(random, reach), 0.0, number(random, reach)];
    let mut op = match random.u8(..20) {
        _ if free.is_empty() => return addition(random, zone),
        0..4 => return addition(random, zone),
        4..8 => json!({"op": "translate", "by": by(random, 4.0)}),
        8 => json!({"op": "translate", "by": by(random, 25.0)}),
        9..12 => json!({"op": "turn", "by": number(random, 3.0), "each": true}),
        12 => json!({"op": "scale", "by": vec![1.5 + number(random, 0.4); 3], "each": true}),
        13..16 => json!({"op": "remove"}),
        16 => {
            json!({"op": "set", "properties": {random.choice(["Loot", "Title"]).unwrap(): random.u8(..).to_string()}})
        }
        17 => json!({"op": "replace", "type": random.choice(["oak", "rock"])}),
        18 => json!({"op": "duplicate", "by": by(random, 3.0)}),
        _ => json!({"op": "reorder", "after": 0}),
    };
    (op["zone"], op["index"]) = (json!(zone), json!(free[..count.min(free.len())]));
    op
}

/// The level after a script, and the objects that it named.
fn random_side(random: &mut Rng, base: &Level, taken: &BTreeSet<ObjectId>) -> (Level, BTreeSet<ObjectId>) {
    let mut level = base.clone();
    let mut named = BTreeSet::new();
    for _ in 0..random.usize(1..=8) {
        let op = random_op(random, &level.map, taken);
        let zone = level.map.zone_numbered(op["zone"].as_u64().unwrap() as u32).unwrap();
        let places = op["index"].as_array().into_iter().flatten().map(|index| index.as_u64().unwrap() as usize);
        named.extend(places.map(|index| zone.object(index).unwrap().id()).filter(|id| base.map.object(*id).is_some()));
        edit(&mut level, &[op]);
    }
    (level, named)
}

/// What an object must become. `Err` where the two edits clash.
fn truth(base: &Fields, sides: [Option<&Fields>; 2]) -> Result<Option<Fields>, ()> {
    let [Some(ours), Some(theirs)] = sides else {
        return if sides.iter().flatten().all(|side| *side == base) { Ok(None) } else { Err(()) };
    };
    let clashes =
        (0..6).any(|field| ours[field] != base[field] && theirs[field] != base[field] && ours[field] != theirs[field]);
    if clashes {
        Err(())
    } else {
        Ok(Some(std::array::from_fn(|field| {
            if ours[field] == base[field] { &theirs[field] } else { &ours[field] }.clone()
        })))
    }
}

/// Whether a merge has every edit in its place. `reported` are the objects that a conflict names. Each may also stand
/// for one addition that was taken for it.
fn is_right(
    [base, ours, theirs]: &[BTreeMap<ObjectId, Fields>; 3],
    merged: &Map,
    reported: &BTreeSet<ObjectId>,
) -> bool {
    let mut found: Vec<_> = states(merged).into_values().collect();
    let mut wrong = Vec::new();
    let mut take =
        |wanted: &Fields| found.iter().position(|fields| fields == wanted).map(|at| found.swap_remove(at)).is_some();
    for (id, was) in base.iter().filter(|(id, _)| !reported.contains(id)) {
        if !truth(was, [ours.get(id), theirs.get(id)]).is_ok_and(|wanted| wanted.is_none_or(|fields| take(&fields))) {
            wrong.push(*id);
        }
    }
    let added = ours.iter().chain(theirs).filter(|(id, _)| !base.contains_key(id));
    let lost = added.filter(|(_, fields)| !take(fields)).count();
    wrong.is_empty() && lost.max(found.len()) <= reported.len()
}

#[derive(Debug, Default)]
struct Score {
    clean: usize,
    clean_of_disjoint: usize,
    wrong: Vec<u64>,
}

impl Score {
    fn add(&mut self, seed: u64, [is_clean, is_disjoint]: [bool; 2], is_right: bool) {
        self.clean += usize::from(is_clean);
        self.clean_of_disjoint += usize::from(is_clean && is_disjoint);
        self.wrong.extend((!is_right).then_some(seed));
    }
}

/// With `--nocapture` it prints its figures beside those of `git merge-file`.
#[test]
fn no_random_merge_loses_an_edit_and_those_of_different_objects_are_clean() {
    let project = quarters([USUAL; 4]);
    let mut random = Rng::with_seed(2008);
    let base =
        save(&project, &edited(&project, &(0..60).map(|index| addition(&mut random, index % 4)).collect::<Vec<_>>()));
    let ids: Vec<_> = objects(&base.map).map(|object| object.id()).collect();
    let ([mut own, mut git], mut disjoint) = (<[Score; 2]>::default(), 0);
    for seed in 0..PAIRS {
        let random = &mut Rng::with_seed(seed);
        let (ours, named) = random_side(random, &base, &BTreeSet::new());
        let (theirs, also_named) =
            random_side(random, &base, &if seed % 3 == 0 { named.clone() } else { BTreeSet::new() });
        let levels = [&base, &ours, &theirs];
        let is_disjoint = named.is_disjoint(&also_named);
        let known = levels.map(|level| states(&level.map));
        let texts = levels.map(|level| level.map.to_bytes());
        let merged = compare::merge(
            texts.clone().map(|bytes| Version::of_map(Map::read(bytes).unwrap())).each_ref(),
            &Strategy::default(),
        );
        let object = |subject: &Subject| {
            if let Subject::Object(Key::Base(at)) = subject { ids[*at] } else { panic!("{seed}: {subject:?}") }
        };
        let reported = merged.conflicts.iter().map(|conflict| object(&conflict.subject)).collect();
        own.add(seed, [merged.conflicts.is_empty(), is_disjoint], is_right(&known, &merged.result.map, &reported));
        let mut level = base.clone();
        level.map = merged.result.map;
        assert!(
            objects(&level.map)
                .skip(1)
                .all(|object| object.is_terrain()
                    || level.map.declaration(object.zone().id(), object.type_name()).is_some()),
            "{seed}"
        );
        disjoint += usize::from(is_disjoint);

        let files = [1, 0, 2].map(|side| project.write(&format!("side{side}"), &texts[side]));
        let by_lines = std::process::Command::new("git").args(["merge-file", "-p"]).args(files).output().unwrap();
        if by_lines.status.success() {
            git.add(
                seed,
                [true, is_disjoint],
                is_right(&known, &Map::read(by_lines.stdout).unwrap(), &BTreeSet::new()),
            );
        }
    }
    println!("{PAIRS} pairs, of which {disjoint} touch different objects\nmap-tool: {own:?}\ngit merge-file: {git:?}");
    assert!(own.wrong.is_empty() && own.clean_of_disjoint * 100 >= disjoint * 99 && disjoint > 600, "{own:?}");
}
