//! Says why the player never comes to something.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use engine_level::prelude::*;
use engine_map::{Name, ObjectId};

use super::finding::{Finding, FindingKind};
use super::relaxed::RelaxedSearch;
use super::search::Search;
use super::setting::Setting;
use crate::navigation::NavMesh;
use crate::wiring::{Connection, Contact, Mark, Part, Role, signals};

/// How many relays and counters a cause is traced back through.
const LONGEST_TRACE: usize = 8;

const NO_WAY: &str =
    "no way leads there, even with every door open. It is walled in, too high, or beyond ground that cannot be crossed";

/// The first thing that stops a player who makes for some region.
#[derive(Clone, Copy, PartialEq)]
enum Barrier {
    Mark(Mark),
    /// A lift, a portal or a teleport that never takes them there.
    Carrier(ObjectId),
    /// Something on the way sends them off, or ends the level.
    Diversion(Option<ObjectId>),
}

impl Barrier {
    fn object(self) -> Option<ObjectId> {
        match self {
            Self::Mark(mark) => Some(mark.object),
            Self::Carrier(object) => Some(object),
            Self::Diversion(object) => object,
        }
    }
}

struct Explainer<'a> {
    setting: &'a Setting,
    search: &'a Search,
    /// For each object that is on the flooded navmesh, what lies before it, or `None` if the player comes to its place.
    barriers: BTreeMap<ObjectId, Option<Barrier>>,
}

pub fn of_unreached(setting: &Setting, search: &Search, mesh: &NavMesh) -> Vec<Finding> {
    let record = &search.record;
    let is_missed = |id: &ObjectId| {
        if setting.goals.contains(id) { !record.finished.contains(id) } else { !record.reached.contains(id) }
    };
    let missed: Vec<_> = setting.sought.iter().copied().filter(is_missed).collect();
    if missed.is_empty() {
        return Vec::new();
    }
    let [sure, possible] = [false, true].map(|trusts| RelaxedSearch::of(setting, mesh, trusts));
    let explainer = Explainer { setting, search, barriers: barriers(setting, search, mesh) };
    let finding = |object: ObjectId| {
        let is_goal = setting.goals.contains(&object);
        let title = setting.title(object);
        let cause = explainer.cause(object);
        let doubt = if setting.flood.is_cut_short {
            Some("the land is too large to search whole")
        } else if possible.has(object) && !sure.has(object) {
            Some("that turns on a game's own behaviour, or on where a patrol is")
        } else {
            (possible.has(object) && !search.is_exhaustive).then_some("there are too many situations to try them all")
        };
        match doubt {
            Some(doubt) => {
                let message = format!("it is not known whether {title} can be reached, since {doubt}: {cause}");
                Finding::of_object(FindingKind::Unknown, object, message)
            }
            None => {
                let kind = if is_goal && record.finished.is_empty() {
                    FindingKind::Unfinishable
                } else {
                    FindingKind::Unreachable
                };
                Finding::of_object(kind, object, format!("{title} can never be reached: {cause}"))
            }
        }
    };
    missed.into_iter().map(finding).collect()
}

/// Spreads out from the regions that the player comes to, past as few obstacles as can be, and notes the first of them.
fn barriers(setting: &Setting, search: &Search, mesh: &NavMesh) -> BTreeMap<ObjectId, Option<Barrier>> {
    let regions = &setting.regions.all;
    let mut best: Vec<Option<(usize, Option<Barrier>)>> = vec![None; regions.len()];
    let mut open = BinaryHeap::new();
    for node in &search.nodes {
        if best[node.region].replace((0, None)).is_none() {
            open.push(Reverse((0, node.region)));
        }
    }
    let mut barriers = BTreeMap::new();
    while let Some(Reverse((cost, index))) = open.pop() {
        let Some((_, first)) = best[index].filter(|(known, _)| *known == cost) else { continue };
        let region = &regions[index];
        for mark in region.all_marks().filter(|mark| !mark.is_obstacle()) {
            barriers.entry(mark.object).or_insert(first);
        }
        let mut onward = Vec::new();
        for (place, edge) in region.edges.iter().enumerate() {
            let met = || edge.marks.iter().chain(&regions[edge.to].marks).filter(|mark| !region.marks.contains(mark));
            let refusal = search.refusals.get(&(index, place)).copied();
            let floor = region.marks.iter().find(|mark| edge.is_fall && matches!(mark.contact, Contact::On(_)));
            let floor = floor.map(|mark| Mark { contact: Contact::Barred(false), ..*mark });
            let barrier = refusal.or(floor).map_or(
                Barrier::Diversion(met().next().or(region.marks.first()).map(|mark| mark.object)),
                Barrier::Mark,
            );
            for mark in edge.marks.iter().filter(|mark| !mark.is_obstacle()) {
                barriers.entry(mark.object).or_insert(first.or(Some(barrier)));
            }
            onward.push((edge.to, met().filter(|mark| mark.is_obstacle()).count(), barrier));
        }
        for mark in region.all_marks() {
            onward.extend(setting.regions_beyond(mesh, mark).map(|to| (to, 1, Barrier::Carrier(mark.object))));
        }
        for (to, more, barrier) in onward {
            let cost = cost + more + usize::from(first.is_none());
            if best[to].is_none_or(|(known, _)| cost < known) {
                best[to] = Some((cost, first.or(Some(barrier))));
                open.push(Reverse((cost, to)));
            }
        }
    }
    barriers
}

impl Explainer<'_> {
    fn cause(&self, object: ObjectId) -> String {
        let Some(part) = self.setting.circuit.part(object) else { return String::new() };
        match self.barriers.get(&object) {
            Some(Some(barrier)) => self.behind(&part, *barrier),
            Some(None) if self.search.record.reached.contains(&object) => {
                format!("it {}", self.why_not(&part, &["finish"]))
            }
            Some(None) if part.initial.is_hidden => {
                format!("it is hidden, and {}", self.untold(object, &[signals::SHOW, signals::SPAWN]))
            }
            Some(None) if part.initial.is_disabled => {
                format!("it is disabled, and {}", self.untold(object, &[signals::ENABLE]))
            }
            Some(None) => "it is always hidden or disabled by the time that the player is there".to_owned(),
            None if part.sensor.is_none() && part.prompt.is_none() => {
                format!("it has no shape, and {}", self.untold(object, &["finish"]))
            }
            None => NO_WAY.to_owned(),
        }
    }

    fn behind(&self, part: &Part, barrier: Barrier) -> String {
        let Some(other) = barrier.object().and_then(|object| self.setting.circuit.part(object)) else {
            return "the player is always taken elsewhere on the way".to_owned();
        };
        let title = self.setting.title(other.id);
        if self.opens(part, &other) && other.role == Role::Door {
            return format!("the {} is behind the door that needs it, {title}", self.kind_of(part.id));
        }
        let (place, actions): (_, &[&str]) = match barrier {
            Barrier::Diversion(_) if other.role == Role::Goal => {
                return format!("the level ends at {title}, which is on the way");
            }
            Barrier::Diversion(_) => return format!("the player never gets past {title}"),
            Barrier::Carrier(_) => {
                ("the way there is by", &["go", "return", "toggle", "start", "send", signals::ENABLE])
            }
            Barrier::Mark(Mark { contact: Contact::Deadly, .. }) => {
                ("the way there is through", &[signals::DISABLE, signals::HIDE])
            }
            Barrier::Mark(Mark { contact: Contact::On(_), .. }) => (
                "the way there is over",
                &["go", "return", "toggle", "start", "open", "close", signals::SHOW, signals::SPAWN],
            ),
            Barrier::Mark(_) => ("it is behind", &["open", "toggle", "go", "return", "start", signals::HIDE]),
        };
        format!("{place} {title}, which {}", self.why_not(&other, actions))
    }

    /// Whether a pick-up is what a lock lacks.
    fn opens(&self, part: &Part, locked: &Part) -> bool {
        let gives = |needed: &Name| matches!(&part.role, Role::PickUp { count, .. } if count == needed);
        locked.lock.key.as_ref().is_some_and(|key| key.object == Some(part.id))
            || locked.lock.needs.as_ref().is_some_and(|(count, amount)| gives(count) && self.most_of(count) < *amount)
    }

    fn kind_of(&self, object: ObjectId) -> String {
        self.setting.circuit.level.map.object(object).map(|own| own.type_name().to_string()).unwrap_or_default()
    }

    fn most_of(&self, count: &Name) -> f64 {
        self.search.record.most.get(self.setting.circuit.level.project.current_name(count)).copied().unwrap_or(0.0)
    }

    fn is_behind(&self, object: ObjectId, barrier: ObjectId) -> bool {
        self.barriers.get(&object).copied().flatten().and_then(Barrier::object) == Some(barrier)
    }

    /// Why a part never lets the player on. It goes on from "which".
    fn why_not(&self, part: &Part, actions: &[&str]) -> String {
        let record = &self.search.record;
        let beyond_it = if part.role == Role::Door { "behind the door that needs it" } else { "beyond it" };
        if let Some(key) = &part.lock.key {
            match key.object {
                None => return "needs a key that is not in the level".to_owned(),
                Some(key) if !self.setting.has_role(key, |role| matches!(role, Role::PickUp { .. })) => {
                    return format!("needs {}, and that is no pick-up", self.setting.title(key));
                }
                Some(key) if self.is_behind(key, part.id) => {
                    return format!("needs {}, and that is {beyond_it}", self.setting.title(key));
                }
                Some(key) if !record.reached.contains(&key) => {
                    return format!("needs {}, and that cannot be reached", self.setting.title(key));
                }
                Some(_) => {}
            }
        }
        if let Some((count, amount)) = part.lock.needs.as_ref().filter(|(count, amount)| self.most_of(count) < *amount)
        {
            let givers: Vec<_> = self.setting.parts.iter().filter(|own| self.opens(own, part)).collect();
            let most = self.most_of(count);
            return match givers.iter().find(|own| self.is_behind(own.id, part.id)) {
                Some(_) if most == 0.0 => format!("needs {amount} {count}, and the {count} is {beyond_it}"),
                Some(_) => format!("needs {amount} {count}: {most} can be had, and more is {beyond_it}"),
                None if givers.is_empty() && most == 0.0 => {
                    format!("needs {amount} {count}, and nothing in the level gives any")
                }
                None => format!("needs {amount} {count}, and no more than {most} can be had"),
            };
        }
        if part.initial.is_locked && self.delivered(part.id, &["unlock"]).is_none() {
            return format!("is locked, and {}", self.untold(part.id, &["unlock"]));
        }
        let works_alone =
            (part.sensor.is_some() || part.prompt.is_some()) && part.role != Role::Hazard && !part.initial.is_disabled;
        match self.delivered(part.id, actions) {
            _ if works_alone && part.lock.spends => "needs what has always been spent by then".to_owned(),
            None if !works_alone => format!("stays as it is: {}", self.untold(part.id, actions)),
            _ => "is never open to the player while they can get to it".to_owned(),
        }
    }

    fn inputs<'a>(&'a self, object: ObjectId, actions: &'a [&str]) -> impl Iterator<Item = &'a Connection> {
        let inputs = self.setting.circuit.connections.inputs(object).iter().map(|own| &**own);
        inputs.filter(|own| actions.is_empty() || actions.contains(&own.wire.action.folded()))
    }

    fn delivered<'a>(&'a self, object: ObjectId, actions: &'a [&str]) -> Option<&'a Connection> {
        self.inputs(object, actions).find(|own| self.search.record.delivered.contains(&(own.source, own.name.clone())))
    }

    /// Why no wire has an object take one of some actions.
    fn untold(&self, object: ObjectId, actions: &[&str]) -> String {
        let Some(mut wire) = self.inputs(object, actions).next() else {
            return "no wire changes that".to_owned();
        };
        let action = &wire.wire.action;
        if self.delivered(object, actions).is_some() {
            return format!("its `{action}` never comes while the player can get there");
        }
        for _ in 0..LONGEST_TRACE {
            let source = self.setting.title(wire.source);
            let has_happened = self.search.record.events.contains(&(wire.source, wire.wire.event.clone()));
            if let Some(condition) = wire.wire.options.condition.as_ref().filter(|_| has_happened) {
                return format!("its `{action}` comes from {source} only if {condition}, which never holds then");
            }
            if self.is_behind(wire.source, object) {
                return format!("its `{action}` comes from {source}, which is behind it");
            }
            if self.setting.sought.contains(&wire.source) && !self.search.record.reached.contains(&wire.source) {
                return format!("its `{action}` comes from {source}, which cannot be reached");
            }
            let is_idle = |own: &&Connection| !self.search.record.delivered.contains(&(own.source, own.name.clone()));
            match self.inputs(wire.source, &[]).find(is_idle) {
                Some(earlier) => wire = earlier,
                None => break,
            }
        }
        format!(
            "its `{action}` waits for `{}` of {}, which never happens",
            wire.wire.event,
            self.setting.title(wire.source)
        )
    }
}
