//! Which zones a merged map has, in what order, under what numbers and with what links.

use engine_core::map::{Object, Zone};
use engine_core::space::Side;
use engine_core::syntax::name::same_path;
use engine_core::syntax::properties::{LOCATION, NEIGHBORS};
use foldhash::{HashMap, HashSet};

use super::judge::{BASE, Conflict, Judge, OURS, THEIRS};
use super::locations;
use super::sides::Sides;
use crate::compare::listing::{bits, properties};
use crate::compare::pieces::{self, Mark, Piece};
use crate::compare::sequence::merged_order;
use crate::compare::{Key, Subject, wording};

pub struct Roster {
    pub order: Vec<Key>,
    /// Whether each starts a location.
    pub starts: Vec<bool>,
    /// Holds every zone that is kept.
    pub numbers: HashMap<Key, Option<u32>>,
}

/// A number would mean another zone once that is renumbered.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    To(Key),
    Nowhere(i64),
}

impl Roster {
    pub fn new(sides: &Sides<'_>, judge: &Judge<'_>) -> Self {
        let keys = [BASE, OURS, THEIRS]
            .map(|side| (0..sides.maps()[side].zones().len()).map(|at| sides.zones.key(side, at)).collect::<Vec<_>>());
        let follows_theirs = |key, is_contested| match is_contested {
            true => judge.contest(&Subject::Zone(key)) == THEIRS,
            false => judge.takes(&Subject::Zone(key)),
        };
        let mut kept = merged_order(keys.each_ref().map(Vec::as_slice), follows_theirs);
        kept.retain(|key| is_kept(sides, judge, *key));
        let (order, starts) = locations::gather(sides, judge, &kept);
        let mut roster = Self { order, starts, numbers: HashMap::default() };
        roster.give_numbers(sides, judge);
        roster
    }

    pub fn has(&self, zone: Key) -> bool {
        self.numbers.contains_key(&zone)
    }

    fn give_numbers(&mut self, sides: &Sides<'_>, judge: &Judge<'_>) {
        let mut from_them = Vec::new();
        for &key in &self.order {
            let numbers = sides.zone(key).map(|zone| zone.map(Zone::number));
            let side = match numbers {
                [_, None, _] => THEIRS,
                [_, _, None] => OURS,
                _ => judge.side(&Subject::Zone(key), numbers),
            };
            from_them.extend((side == THEIRS).then_some(key));
            self.numbers.insert(key, numbers[side].flatten());
        }
        let all = sides.maps().into_iter().flat_map(|map| map.zones()).filter_map(|zone| zone.number());
        let mut free = all.max().unwrap_or(0).saturating_add(1)..=u32::MAX;
        for key in from_them {
            let number = self.numbers[&key];
            let is_rival = |other: &Key| {
                self.numbers[other] == number && sides.zone(*other)[THEIRS].is_none_or(|zone| zone.number() != number)
            };
            if let Some((old, new)) =
                number.filter(|_| self.order.iter().any(is_rival)).and_then(|it| Some((it, free.next()?)))
            {
                judge.note(format!("both sides have a zone {old}, so theirs is now zone {new}"));
                let names_it = |object: Object<'_>| object.property("Zone").is_some_and(|it| it == [old.to_string()]);
                if sides.maps()[THEIRS].zones().iter().flat_map(|zone| zone.objects()).any(names_it) {
                    judge.note(format!("their portals with `Zone = {old}` now lead to our zone"));
                }
                self.numbers.insert(key, Some(new));
            }
        }
    }

    /// The `Neighbors` of a zone's terrain, merged side by side.
    pub fn links(&self, sides: &Sides<'_>, judge: &Judge<'_>, zone: Key, terrain: Key) -> [i64; 4] {
        let zones = sides.zone(zone);
        Side::ALL.map(|edge| {
            let links = [BASE, OURS, THEIRS].map(|side| {
                let (map, own) = (sides.maps()[side], zones[side]?);
                let target = map.neighbor(own, edge).and_then(|target| map.zone_index(target.id()));
                let written = own.terrain()?.neighbors[edge as usize];
                Some(target.map_or(Link::Nowhere(written), |at| Link::To(sides.zones.key(side, at))))
            });
            let is_open = |link: &Link| !matches!(link, Link::To(key) if !self.has(*key));
            // A link that went along with its zone is back if the zone is, and one to a zone that is not kept is void.
            let meant = [BASE, OURS, THEIRS].map(|side| match (links[BASE], links[side]) {
                (Some(Link::To(key)), Some(Link::Nowhere(-1))) if self.has(key) && sides.zone(key)[side].is_none() => {
                    links[BASE]
                }
                (_, link) => link.map(|link| Some(link).filter(is_open).unwrap_or(Link::Nowhere(-1))),
            });
            let subject = match meant[THEIRS] {
                Some(Link::To(key)) if !judge.takes(&Subject::Object(terrain)) && sides.zone(key)[OURS].is_none() => {
                    Subject::Zone(key)
                }
                _ => Subject::Object(terrain),
            };
            let link = match meant {
                [_, Some(_), Some(_)] => meant[judge.side(&subject, meant)],
                [_, ours, theirs] => ours.or(theirs),
            };
            match link {
                Some(Link::To(key)) => self.numbers[&key].map_or(-1, i64::from),
                Some(Link::Nowhere(written)) => written,
                None => -1,
            }
        })
    }
}

fn is_kept(sides: &Sides<'_>, judge: &Judge<'_>, key: Key) -> bool {
    let (subject, places) = (Subject::Zone(key), sides.zones.places(key));
    match places {
        [None, None, Some(at)] => match rival(sides, at) {
            Some(conflict) => judge.report(conflict) == THEIRS,
            None => judge.takes(&subject),
        },
        [None, ..] | [_, Some(_), Some(_)] => true,
        [_, None, None] => false,
        _ => {
            let deeds = [BASE, OURS, THEIRS].map(|side| (side != BASE && is_touched(sides, side, key)).then_some(side));
            places[judge.side(&subject, deeds)].is_some()
        }
    }
}

/// Two new zones cannot both be kept while they share a ground, which only another file name would cure.
fn rival(sides: &Sides<'_>, at: usize) -> Option<Conflict> {
    let [base, ours, theirs] = sides.maps();
    let zone = &theirs.zones()[at];
    let terrain = zone.terrain()?;
    let is_new = |path: &&str| !base.terrain_images().any(|it| same_path(it, path));
    let shared = |own: usize| {
        let (Key::Ours(_), other) = (sides.zones.key(OURS, own), &ours.zones()[own]) else { return None };
        let image = terrain
            .images()
            .filter(is_new)
            .find(|path| other.terrain().is_some_and(|it| it.images().any(|it| same_path(it, path))));
        let models = [(ours, other), (theirs, zone)].map(|(map, zone)| map.declaration(zone.id(), &terrain.type_name));
        let is_one_location = ours.locations().index_of_zone(own) == theirs.locations().index_of_zone(at);
        let name = (other.terrain()?.type_name == terrain.type_name && models[0] != models[1] && is_one_location)
            .then_some(terrain.type_name.as_str());
        Some((own, image.or(name)?))
    };
    let (own, ground) = (0..ours.zones().len()).find_map(shared)?;
    let added = |zone: &Zone| format!("added {} at {}", zone.title(), wording::vector(zone.centre()));
    let title = format!("two new zones both have the ground {ground}");
    Some(Conflict {
        figures: [Some(sides.listings[OURS].zone_figure(own)), Some(sides.listings[THEIRS].zone_figure(at))],
        ..Conflict::new(Subject::Zone(Key::Theirs(at)), title, [added(&ours.zones()[own]), added(zone)])
    })
}

/// Whether a side deleted a zone, or did anything to it that deleting it would lose.
fn is_touched(sides: &Sides<'_>, side: usize, key: Key) -> bool {
    let places = sides.zones.places(key);
    let (Some(was), Some(is)) = (places[BASE], places[side]) else { return true };
    let (old, new) = (sides.listings[BASE].zone(was), sides.listings[side].zone(is));
    // Deleting the zones around it hands it their comments, declarations and location, and cuts its links.
    let around = sides.maps()[BASE].zones().iter().flat_map(|zone| pieces::loose(zone.trailer()));
    let known: HashSet<_> = sides.pieces(BASE, was).into_iter().chain(around).map(|piece| piece.mark).collect();
    let is_work = |piece: &Piece<'_>| match (piece.mark, piece.is_comment()) {
        (Mark::Object(object), _) => match sides.object(object)[BASE].filter(|_| known.contains(&piece.mark)) {
            Some(before) if before.is_terrain() => ground_of(old) != ground_of(new),
            Some(before) => Piece::of_object(&before, object).differs_from(piece),
            None => true,
        },
        (mark, is_comment) => is_comment && !known.contains(&mark),
    };
    let is_newly_linked = |edge: Side| {
        let target = sides.maps()[side].neighbor(new, edge).and_then(|it| sides.maps()[side].zone_index(it.id()));
        target.is_some_and(|at| sides.zones.places(sides.zones.key(side, at))[BASE].is_none())
    };
    let is_edited = |path: &str| sides.orphaned[side - OURS].iter().any(|it| same_path(it, path));
    old.number() != new.number()
        || new.terrain().is_some_and(|terrain| terrain.images().any(is_edited))
        || Side::ALL.into_iter().any(is_newly_linked)
        || sides.pieces(side, is).iter().any(is_work)
}

fn ground_of(zone: &Zone) -> Option<impl PartialEq> {
    let terrain = zone.terrain_object()?;
    let (mut own, at) = (properties(&terrain), terrain.transform());
    own.retain(|name, _| ![NEIGHBORS, LOCATION].iter().any(|it| it.eq_ignore_ascii_case(name)));
    Some((terrain.type_name().clone(), [at.pos, at.rotate, at.scale].map(bits), own))
}
