//! Random edits, undos and merges of groups, references and prefabs.

use std::collections::BTreeMap;

use editor_edit::check::check;
use editor_edit::commands::relations::{Frame, differing_vectors};
use editor_session::script;
use editor_testing::text_of;
use editor_versioning::compare::Strategy;
use engine_assets::LoadMode;
use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Object, ObjectId};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixtures::kit::{site, two_huts};
use crate::merge_pieces::{merged, version};

/// What no edit and no merge may bring about. An instance is stale if generating it afresh would change it.
const FAULTS: [&str; 5] = ["dead-reference", "duplicate-id", "parent-cycle", "stale-instance", "bad-prefab"];

/// The properties that each side sets last, which a clean merge must keep.
const MARKS: [&str; 2] = ["OurMark", "TheirMark"];

fn objects(level: &Level) -> Vec<Object<'_>> {
    level.map.zones().iter().flat_map(|zone| zone.objects()).filter(|object| !object.is_terrain()).collect()
}

/// An op, with the objects that it may move within their groups. `None` stands for any piece of a prefab.
fn random_op(level: &Level, rng: &mut Rng) -> (Value, Option<Vec<ObjectId>>) {
    let all = objects(level);
    let groups: Vec<_> = all.iter().copied().filter(|object| level.is_group(object)).collect();
    let at = [rng.i32(-25..90), rng.i32(-25..25)];
    let (Some(&any), Some(&other), Some(&group)) = (rng.choice(&all), rng.choice(&all), rng.choice(&groups)) else {
        return (json!({"op": "place_prefab", "name": "hut", "at": at}), Some(Vec::new()));
    };
    let target = if rng.bool() { any } else { group };
    let named = |object: Object<'_>| json!([object.zone().number(), object.index()]);
    let uid = group.uid().unwrap().as_str();
    let one = json!([named(target)]);
    let prefab = rng.choice(level.prefabs.all().collect::<Vec<_>>()).map(|(name, _)| name.as_str());
    let op = match rng.usize(..21) {
        0 | 1 => json!({"op": "slide", "objects": one, "by": [rng.i32(-20..20), rng.i32(-6..6)]}),
        2 => json!({"op": "turn", "objects": one, "by": rng.f64() * 3.0}),
        3 => json!({"op": "scale", "objects": one, "by": [1.25, 1.25, 1.25]}),
        4 => json!({"op": "mirror", "objects": one, "axis": "x"}),
        5 => json!({"op": "drop", "objects": one}),
        6 => json!({"op": "duplicate", "objects": one, "by": [rng.i32(2..9), 0, 3]}),
        7 => json!({"op": "remove", "objects": one}),
        8 => json!({"op": "group", "objects": [named(any), named(other)]}),
        9 => json!({"op": "ungroup", "uids": [uid]}),
        10 => json!({"op": "regroup", "objects": [named(any)], "parent": uid}),
        11 => json!({"op": "add", "type": "crate", "at": at, "parent": uid}),
        12 => json!({"op": "set", "objects": one, "properties": {"Opens": uid}}),
        13 => json!({"op": "raise", "points": [at], "radius": 20, "by": 2}),
        14 => return (json!({"op": "set_pivot", "uids": [uid], "to": [at[0], 0, at[1]]}), Some(vec![group.id()])),
        15 => json!({"op": "place_prefab", "name": prefab, "at": at, "yaw": rng.f64()}),
        16 => json!({"op": "make_prefab", "uids": [uid], "name": format!("made{}", rng.u32(..))}),
        17 => json!({"op": "unlink_prefab", "uids": [uid]}),
        18 => return (json!({"op": "revert_prefab", "objects": one}), None),
        _ => return (json!({"op": "apply_prefab", "uids": [uid]}), None),
    };
    // A dropped member brings down what rests on it.
    let moved = if op["op"] == "drop" {
        level.map.ancestors(&target).last().map(|top| level.map.descendants_of(top))
    } else {
        None
    };
    (op, Some(moved.unwrap_or(vec![target]).iter().map(Object::id).collect()))
}

fn place_in_group(level: &Level, object: &Object<'_>) -> Option<(String, Transform)> {
    let parent = level.map.parent_of(object)?;
    Some((parent.uid()?.to_string(), Frame::of(&parent, level.project.rotation_order).local(object.world_transform())))
}

fn is_same(level: &Level, left: Transform, right: Transform) -> bool {
    differing_vectors(left, right, level.project.rotation_order) == [false; 3]
}

#[track_caller]
fn assert_sound(level: &Level, story: &str) {
    let faults: Vec<_> = check(level, LoadMode::Wait)
        .into_iter()
        .filter(|found| FAULTS.contains(&found.problem.code))
        .map(|found| (found.line, found.problem.message))
        .collect();
    assert!(faults.is_empty(), "{faults:?} after {story}\n{}", text_of(level));
}

/// Makes some random edits, checks each, and gives them as a script.
fn work_on(level: &mut Level, rng: &mut Rng, count: usize, so_far: &str) -> String {
    let mut story = String::new();
    for _ in 0..count {
        let (op, moved) = random_op(level, rng);
        let before = level.clone();
        if script::run(level, &op.to_string()).is_err() {
            continue;
        }
        story += &format!("{op}\n");
        let story = format!("{so_far}{story}");
        assert_sound(level, &story);
        for old in objects(&before) {
            let may_move = moved
                .as_ref()
                .map_or(before.map.ancestors(&old).iter().any(|group| group.prefab().is_some()), |moved| {
                    moved.contains(&old.id())
                });
            if let Some((group, from)) = place_in_group(&before, &old).filter(|_| !may_move)
                && let Some((new_group, to)) = level.map.object(old.id()).and_then(|new| place_in_group(level, &new))
            {
                assert!(group != new_group || is_same(level, from, to), "{group} is bent after {story}");
            }
        }

        let mut undone = before.clone();
        let warnings = script::run(&mut undone, &format!("{op}\n{}", json!({"op": "undo"}))).unwrap();
        assert!(version(&undone).is_same(&version(&before)), "{story} {warnings:?}");
    }
    story
}

/// Sets a property on a random object, if there is any, and gives that op.
fn leave_mark(level: &mut Level, rng: &mut Rng, mark: &str) -> String {
    let Some(object) = rng.choice(objects(level)) else { return String::new() };
    let op = json!({"op": "set", "zone": object.zone().number(), "index": object.index(), "properties": {mark: 1}});
    script::run(level, &op.to_string()).unwrap();
    format!("{op}\n")
}

/// The places of each group's members in it, by its id.
fn shapes(level: &Level) -> BTreeMap<String, Vec<Transform>> {
    let mut shapes = BTreeMap::<_, Vec<_>>::new();
    for object in objects(level).iter().filter(|object| !level.is_group(object)) {
        if let Some((group, local)) = place_in_group(level, object) {
            shapes.entry(group).or_default().push(local);
        }
    }
    shapes
}

#[test]
fn random_edits_undos_and_merges_leave_no_reference_dangling_and_no_group_bent() {
    let project = site(&two_huts());
    let seeds = std::env::var("SEEDS").map_or(100, |count| count.parse().unwrap());
    let mut clean = 0;
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let mut base = project.level();
        let heading = format!("seed {seed}:\n");
        let start = heading.clone() + &work_on(&mut base, &mut rng, 8, &heading);
        let [(ours, our_story), (theirs, their_story)] = MARKS.map(|mark| {
            let mut side = base.clone();
            let story = work_on(&mut side, &mut rng, 3, &start) + &leave_mark(&mut side, &mut rng, mark);
            (side, story)
        });
        let story = format!("{start}ours:\n{our_story}theirs:\n{their_story}");

        let (result, conflicts) = merged([&base, &ours, &theirs], &Strategy::default());
        assert_sound(&result, &format!("{story}{conflicts:?}"));
        assert_sound(
            &merged([&base, &ours, &theirs], &Strategy::Theirs).0,
            &format!("{story}with theirs {conflicts:?}"),
        );
        if conflicts.is_empty() {
            clean += 1;
            for (side, mark) in [&ours, &theirs].into_iter().zip(MARKS) {
                assert_eq!(text_of(&result).contains(mark), text_of(side).contains(mark), "{mark} after {story}");
            }
        }

        // A group that both sides left in one shape has that shape still.
        let [in_base, in_ours, in_theirs] = [&base, &ours, &theirs].map(shapes);
        let agree = |left: &[Transform], right: &[Transform]| {
            left.len() == right.len() && left.iter().all(|one| right.iter().any(|other| is_same(&base, *one, *other)))
        };
        for (group, shape) in shapes(&result) {
            if let [Some(old), Some(ours), Some(theirs)] =
                [&in_base, &in_ours, &in_theirs].map(|shapes| shapes.get(&group))
                && agree(old, ours)
                && agree(old, theirs)
            {
                assert!(agree(old, &shape), "{group} is bent by the merge of {story}");
            }
        }
    }
    // So few objects make conflicts likely, but a merge that always stopped would prove little.
    assert!(clean * 3 > seeds, "only {clean} merges were clean");
}
