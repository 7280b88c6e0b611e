//! Which zones a merged map has, in what order, under what numbers and with what links.

use editor_edit::commands::ImageRole;
use engine_base::path_spelling::same_path;
use engine_base::space::Side;
use engine_level::prelude::*;
use engine_map::Zone;
use engine_map::syntax::properties::{LOCATION, NEIGHBORS};
use foldhash::{HashMap, HashSet};

use super::judge::{BASE, Judge, OURS, THEIRS};
use super::sides::Sides;
use super::{locations, portals, rivals};
use crate::compare::ground::Layer;
use crate::compare::listing::{bits, properties};
use crate::compare::pieces::{self, Mark, Piece};
use crate::compare::sequence::merged_order;
use crate::compare::{Key, Subject};

pub struct Roster {
    pub order: Vec<Key>,
    /// Whether each starts a location.
    pub starts: Vec<bool>,
    /// Holds every zone that is kept.
    pub numbers: HashMap<Key, Option<u32>>,
}

/// Where a side of a zone, or a portal, leads. A number would mean another zone once that is renumbered.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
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
        let losers = rivals::losers(sides, judge);
        kept.retain(|key| !losers.contains(key) && is_kept(sides, judge, *key));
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
        [None, None, Some(_)] => judge.takes(&subject),
        [None, ..] | [_, Some(_), Some(_)] => true,
        [_, None, None] => false,
        _ => {
            let deeds = [BASE, OURS, THEIRS].map(|side| (side != BASE && is_touched(sides, side, key)).then_some(side));
            places[judge.side(&subject, deeds)].is_some()
        }
    }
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
    // An edit to an image is not lost while another zone shows it.
    let is_edited = |role: ImageRole| {
        let [was, is] = [(BASE, old), (side, new)].map(|(side, zone)| Layer::of(sides.versions[side], zone, role));
        let is_shown =
            |path: &String| sides.maps()[OURS + THEIRS - side].terrain_images().any(|it| same_path(it, path));
        !is.has_same_pixels(&was) && !is.path.as_ref().is_some_and(is_shown)
    };
    old.number() != new.number()
        || ImageRole::ALL.into_iter().any(is_edited)
        || portals::is_new_destination(sides, side, key)
        || Side::ALL.into_iter().any(is_newly_linked)
        || sides.pieces(side, is).iter().any(is_work)
}

fn ground_of(zone: &Zone) -> Option<impl PartialEq> {
    let terrain = zone.terrain_object()?;
    let (mut own, at) = (properties(&terrain), terrain.transform());
    own.retain(|name, _| ![NEIGHBORS, LOCATION].iter().any(|it| it.eq_ignore_ascii_case(name)));
    Some((terrain.type_name().clone(), [at.pos, at.rotate, at.scale].map(bits), own))
}
