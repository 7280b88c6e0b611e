//! Keeps the uniqueness rule and the locations' boundaries, which two sound maps can break between them.

use std::collections::{BTreeMap, HashMap};

use engine_base::path_spelling::same_path;
use engine_base::space::Side;
use engine_level::prelude::*;
use engine_map::{Declaration, Map, Name};

use super::judge::{BASE, Conflict, Judge, OURS, THEIRS};
use super::sides::Sides;
use super::zones::Roster;
use crate::compare::{Key, Subject, wording};

/// The zones in an order that has each new one in the location that it was added to, and whether each starts one.
pub fn gather(sides: &Sides<'_>, judge: &Judge<'_>, order: &[Key]) -> (Vec<Key>, Vec<bool>) {
    let joiner = |key: Key| {
        let (side, at) = match key {
            Key::Base(_) => return None,
            Key::Ours(at) => (OURS, at),
            Key::Theirs(at) => (THEIRS, at),
        };
        (!sides.starts_location(side, at)).then_some((side, at))
    };
    let (mut homes, mut lies_in, mut location, mut before) = (HashMap::new(), Vec::new(), 0, None);
    for &key in order {
        if joiner(key).is_none() {
            location += usize::from(before.replace(key).is_some_and(|it| starts_location(sides, judge, it, key)));
            homes.insert(key, location);
        }
        lies_in.push(location);
    }
    let mut placed = Vec::new();
    for (index, &key) in order.iter().enumerate() {
        let joined = joiner(key).and_then(|(side, at)| {
            let map = sides.maps()[side];
            let own = map.locations().of_zone(at).zones();
            let linked =
                Side::ALL.into_iter().filter_map(|edge| map.zone_index(map.neighbor(&map.zones()[at], edge)?.id()));
            let mut mates = linked.filter(|it| own.contains(it)).chain((own.start..at).rev());
            mates.find_map(|mate| homes.get(&sides.zones.key(side, mate)).copied())
        });
        let home = *homes.entry(key).or_insert(joined.unwrap_or(lies_in[index]));
        placed.push((home, home != lies_in[index], key));
    }
    placed.sort_by_key(|&(home, is_moved, _)| (home, is_moved));
    (0..placed.len()).map(|at| (placed[at].2, at == 0 || placed[at - 1].0 != placed[at].0)).unzip()
}

/// A mistake that either side had is left as it is.
pub fn keep_rule(
    mut map: Map,
    sides: &Sides<'_>,
    judge: &Judge<'_>,
    Roster { order, starts, .. }: &Roster,
) -> Option<Map> {
    let (mut declared, mut surplus, mut missing) =
        (BTreeMap::<&Name, (usize, &Declaration)>::new(), Vec::new(), Vec::new());
    for (index, (zone, key)) in map.zones().iter().zip(order).enumerate() {
        if starts[index] {
            declared.clear();
        }
        let places = sides.zones.places(*key);
        let versions = || [OURS, THEIRS].into_iter().filter_map(|side| Some((side, sides.maps()[side], places[side]?)));
        let declaring_zone = |map: &Map, at: usize, name: &Name| map.locations().of_zone(at).declaring_zone(name);
        for model in zone.declarations() {
            let name = &model.name;
            let (first, known) = *declared.entry(name).or_insert((index, model));
            let declares = |map: &Map, at: usize| map.zones()[at].declarations().contains(model);
            if first == index
                || versions().any(|(_, map, at)| declares(map, at) && declaring_zone(map, at, name) != Some(at))
            {
                continue;
            }
            surplus.push((index, name.clone()));
            if !same_path(&known.path, &model.path) {
                let is_ours = versions().any(|(side, map, at)| side == OURS && declares(map, at));
                let models = if is_ours { [model, known] } else { [known, model] };
                let title = format!("the model of {name} in the location of {}", zone.title());
                let side =
                    judge.report(Conflict::new(Subject::Model(*key, name.clone()), title, models.map(wording::model)));
                if models[side - OURS] != known {
                    surplus.push((first, name.clone()));
                    missing.retain(|(_, it): &(usize, Declaration)| it != known);
                    missing.push((first, model.clone()));
                }
            }
        }
        for name in zone.used_types() {
            if declared.contains_key(name) {
                continue;
            }
            let users: Vec<_> =
                versions().filter(|(_, map, at)| map.zones()[*at].used_types().any(|it| it == name)).collect();
            let was_sound = users.iter().all(|(_, map, at)| declaring_zone(map, *at, name).is_some_and(|it| it <= *at));
            let own = users.iter().find_map(|(_, map, at)| map.locations().of_zone(*at).declaration(name));
            // One side may have given an object the type, and the other have brought it here.
            let any =
                || sides.maps().into_iter().flat_map(|map| map.locations().all()).find_map(|it| it.declaration(name));
            if let Some(model) = own.or_else(any).filter(|_| was_sound) {
                declared.insert(name, (index, model));
                missing.push((index, model.clone()));
            }
        }
    }
    let mut draft = map.draft();
    draft.settle_declarations(&surplus, &missing, starts).ok()?;
    let (mut patch, _) = draft.finish().ok()?;
    map.apply(&mut patch);
    Some(map)
}

/// Whether a zone is meant to be in another location than the one now listed before it.
fn starts_location(sides: &Sides<'_>, judge: &Judge<'_>, before: Key, zone: Key) -> bool {
    let places = [before, zone].map(|key| sides.zones.places(key));
    let are_apart = [BASE, OURS, THEIRS].map(|side| {
        let locations = sides.maps()[side].locations();
        Some(locations.index_of_zone(places[0][side]?) != locations.index_of_zone(places[1][side]?))
    });
    let terrain = places[1][OURS].and_then(|at| sides.listings[OURS].terrain_of(at));
    let subjects = terrain.map(|at| Subject::Object(sides.objects.key(OURS, at))).into_iter();
    let is_wanted = subjects.chain([before, zone].map(Subject::Zone)).any(|subject| judge.takes(&subject));
    match are_apart {
        [base, Some(ours), Some(theirs)] if base == Some(ours) && is_wanted => theirs,
        [_, Some(apart), _] | [_, _, Some(apart)] => apart,
        _ => [OURS, THEIRS].into_iter().any(|side| places[1][side].is_some_and(|at| sides.starts_location(side, at))),
    }
}
