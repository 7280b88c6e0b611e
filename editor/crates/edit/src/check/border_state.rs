//! What the checker remembers of the borders. Measuring one reads two images, so a measure outlives any change that
//! leaves both grounds as they are.

use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::space::Side;
use engine_level::terrain::GroundSource;
use engine_map::{Map, Zone, ZoneId};
use foldhash::{HashMap, HashSet};
use glam::DVec3;
use rayon::prelude::*;

use super::problem::Problem;
use super::scopes::{Border, BorderMeasure, Link};
use super::zone_state::ZoneState;

/// The most borders whose images are asked for at once, which bounds the memory that they take.
const BATCH: usize = 32;

#[derive(Default)]
pub struct Borders {
    /// By the zone and the side that report them.
    known: HashMap<(ZoneId, u8), BorderState>,
    /// The zones whose borders are out of date. With `None` any may be, and the links may be others.
    due_at: Option<HashSet<ZoneId>>,
}

struct BorderState {
    side: Side,
    ends: [End; 2],
    measure: BorderMeasure,
    problems: Vec<Problem>,
}

/// One of the two zones, as it was when its border was checked.
struct End {
    zone: ZoneId,
    revision: u64,
    centre: DVec3,
    ground: Arc<GroundSource>,
}

impl End {
    fn has_same_ground(&self, other: &Self) -> bool {
        self.centre == other.centre && self.ground.is_same(&other.ground)
    }
}

impl Borders {
    pub fn is_done(&self) -> bool {
        self.due_at.as_ref().is_some_and(HashSet::is_empty)
    }

    pub fn invalidate_all(&mut self) {
        self.due_at = None;
    }

    /// Has the borders of a zone checked again whose ground has changed, but neither its links nor its place.
    pub fn invalidate_at(&mut self, zone: ZoneId) {
        if let Some(zones) = &mut self.due_at {
            zones.insert(zone);
        }
    }

    /// Takes out the borders that may be out of date, and gives them with the links that are there in their place.
    fn take_due<'a>(&mut self, map: &'a Map) -> (HashMap<(ZoneId, u8), BorderState>, Vec<Link<'a>>) {
        let Some(zones) = &self.due_at else {
            return (std::mem::take(&mut self.known), Link::without_answers(map).collect());
        };
        let is_due = |_: &_, border: &mut BorderState| border.ends.iter().any(|end| zones.contains(&end.zone));
        let due: HashMap<_, _> = self.known.extract_if(is_due).collect();
        let link = |BorderState { side, ends: [own, theirs], .. }: &BorderState| {
            Some(Link { zone: map.zone(own.zone)?, side: *side, other: map.zone(theirs.zone)? })
        };
        let links = due.values().filter_map(link).collect();
        (due, links)
    }

    pub fn problems_of(&self, zone: ZoneId) -> impl Iterator<Item = &Problem> {
        (0..4).filter_map(move |side| self.known.get(&(zone, side))).flat_map(|border| &border.problems)
    }

    /// Checks the borders at which a zone has changed, and forgets those that are gone. Gives whether it has had to
    /// stop for images that are still loading.
    pub fn check(
        &mut self,
        map: &Map,
        zones: &[ZoneState],
        load_mode: LoadMode,
        is_late: impl Fn() -> bool,
        mut run: impl FnMut(Link<'_>, BorderMeasure) -> Vec<Problem>,
    ) -> bool {
        let end_at = |zone: &Zone| {
            let state = &zones[map.zone_index(zone.id())?];
            state.footprint()?;
            Some(End {
                zone: zone.id(),
                revision: state.revision,
                centre: zone.centre(),
                ground: state.ground.clone()?,
            })
        };
        let key = |link: Link<'_>| (link.zone.id(), link.side as u8);
        let (mut old, links) = self.take_due(map);
        self.known.reserve(old.len());
        let mut unmeasured = Vec::new();
        for link in links {
            let (Some(own), Some(theirs)) = (end_at(link.zone), end_at(link.other)) else { continue };
            let ends = [own, theirs];
            let both = |known: &BorderState, test: fn(&End, &End) -> bool| {
                (0..2).all(|end| test(&known.ends[end], &ends[end]))
            };
            let state = match old.remove(&key(link)) {
                Some(known) if both(&known, |old, new| old.revision == new.revision) => known,
                Some(known) if both(&known, End::has_same_ground) => {
                    BorderState { ends, problems: run(link, known.measure), ..known }
                }
                Some(_) | None => {
                    unmeasured.push((link, ends));
                    continue;
                }
            };
            self.known.insert(key(link), state);
        }

        let mut is_waiting = false;
        while !unmeasured.is_empty() && !is_waiting {
            let batch: Vec<_> = unmeasured.drain(unmeasured.len().saturating_sub(BATCH)..).collect();
            let measure = |(link, ends): &(Link<'_>, [End; 2])| {
                let [own, theirs] = ends.each_ref().map(|end| end.ground.load(load_mode));
                Some(Border { side: link.side, zones: [link.zone, link.other], grounds: [&own?, &theirs?] }.measure())
            };
            let measures: Vec<_> = match load_mode {
                LoadMode::Wait => batch.par_iter().map(measure).collect(),
                LoadMode::Background => batch.iter().map(measure).collect(),
            };
            for ((link, ends), measure) in batch.into_iter().zip(measures) {
                match measure {
                    Some(measure) => {
                        let state = BorderState { side: link.side, ends, measure, problems: run(link, measure) };
                        self.known.insert(key(link), state);
                    }
                    None => is_waiting = true,
                }
            }
            if is_late() {
                break;
            }
        }
        self.due_at = (unmeasured.is_empty() && !is_waiting).then(HashSet::default);
        is_waiting
    }
}
