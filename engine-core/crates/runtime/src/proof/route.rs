//! Turns the moves of a search into an itinerary that the real player can walk.

use std::collections::BTreeSet;

use engine_map::ObjectId;

use super::regions::{Content, Edge};
use super::setting::Setting;
use super::simulator::Simulator;
use super::situation::{Consequence, Move, Record, Situation};
use super::stopwatch::Stopwatch;
use super::through::way_through;
use crate::autopilot::{Itinerary, Leg, Task};
use crate::navigation::{NavMesh, Spot, Waypoint};
use crate::wiring::{Contact, Role, template_of};

/// The most things that a tour goes out of its way for.
const MOST_SIGHTS: usize = 200;

struct Writer<'a> {
    setting: &'a Setting,
    mesh: &'a mut NavMesh,
    /// Where the last leg ended, and the edges that have been taken since.
    from: (usize, Spot),
    edges: Vec<&'a Edge>,
    legs: Vec<Leg>,
    seen: BTreeSet<ObjectId>,
    /// The doors that have been passed since the last leg that said so.
    doors: Vec<ObjectId>,
}

/// Plays some moves again, and writes down the way. With `sees_sights` it also goes to all that it passes, and with an
/// `end` it goes on to that.
pub fn itinerary(
    setting: &Setting,
    mesh: &mut NavMesh,
    moves: &[Move],
    sees_sights: bool,
    end: Option<Spot>,
) -> Itinerary {
    let mut record = Record::default();
    let mut stopwatch = Stopwatch::default();
    let Ok(mut situation) = (Simulator { setting, mesh, record: &mut record }).start() else {
        return Itinerary::default();
    };
    let from = (situation.region, situation.spot);
    let by_moves = if sees_sights { itinerary(setting, mesh, moves, false, end).legs } else { Vec::new() };
    let seen = by_moves.iter().filter_map(|leg| leg.object).collect();
    let mut writer = Writer { setting, mesh, from, edges: Vec::new(), legs: Vec::new(), seen, doors: Vec::new() };
    writer.add_consequences(std::mem::take(&mut record.consequences));
    for &chosen in moves {
        if sees_sights {
            writer.see_sights(&situation);
        }
        let Some((spot, seconds)) = stopwatch.time(setting, writer.mesh, &situation, chosen) else { break };
        let Ok(next) =
            Simulator { setting, mesh: writer.mesh, record: &mut record }.play(&situation, chosen, spot, seconds)
        else {
            break;
        };
        let region = &setting.regions.all[situation.region];
        match chosen {
            Move::Go(index) => writer.go(&region.edges[index], &situation, record.consequences.is_empty()),
            Move::Visit(index) => writer.visit(region.contents[index]),
            Move::Ride(..) | Move::Wait | Move::Die(_) => {}
        }
        writer.add_consequences(std::mem::take(&mut record.consequences));
        situation = next;
    }
    if sees_sights {
        writer.see_sights(&situation);
    }
    if end.is_some() || !writer.edges.is_empty() {
        writer.add(end, Task::Arrive, None, "arrive".to_owned());
    }
    Itinerary { legs: writer.legs }
}

/// Has the player wait some seconds more before a leg.
pub fn delay(itinerary: &mut Itinerary, leg: usize, seconds: f64) {
    let Some(at) = itinerary.legs.get(leg).map(|leg| leg.from) else { return };
    let is_a_wait = |before: &usize| matches!(itinerary.legs[*before].task, Task::Wait(_));
    let index = leg.checked_sub(1).filter(is_a_wait).unwrap_or_else(|| {
        let wait =
            Leg { waypoints: Vec::new(), task: Task::Wait(0.0), from: at, at, object: None, text: String::new() };
        itinerary.legs.insert(leg, wait);
        leg
    });
    wait_longer(&mut itinerary.legs[index], seconds);
}

fn wait_longer(leg: &mut Leg, more: f64) {
    if let Task::Wait(seconds) = &mut leg.task {
        *seconds += more;
        leg.text = format!("wait {seconds:.1} s");
    }
}

impl<'a> Writer<'a> {
    /// Ends a leg, at a spot or else where the last edge leads in.
    fn add(&mut self, end: Option<Spot>, task: Task, object: Option<ObjectId>, mut text: String) {
        let edges = std::mem::take(&mut self.edges);
        let start = self.from.1;
        let (waypoints, end) = match end {
            None if edges.is_empty() => (Vec::new(), start),
            _ => way_through(self.setting, self.mesh, self.from, &edges, end),
        };
        self.from = (edges.last().map_or(self.from.0, |edge| edge.to), end);
        self.note_doors(&waypoints);
        // A wait is worded by its seconds alone.
        if !self.doors.is_empty() && !matches!(task, Task::Wait(_)) {
            let titles: Vec<_> = self.doors.drain(..).map(|door| self.setting.title(door)).collect();
            text = format!("{text}, by way of {}", titles.join(" and "));
        }
        self.legs.push(Leg { waypoints, task, from: start.at, at: end.at, object, text });
    }

    /// Notes each door that would bar a way if it were shut.
    fn note_doors(&mut self, waypoints: &[Waypoint]) {
        for mark in waypoints.iter().flat_map(|waypoint| waypoint.marks.iter()) {
            let is_door = || self.setting.has_role(mark.object, |role| *role == Role::Door);
            if mark.contact == Contact::Barred(false) && !self.doors.contains(&mark.object) && is_door() {
                self.doors.push(mark.object);
            }
        }
    }

    fn go(&mut self, edge: &'a Edge, before: &Situation, is_all: bool) {
        self.edges.push(edge);
        let beyond = self.setting.sensors(&self.setting.regions.all[edge.to].marks);
        let mut entered = beyond.chain(self.setting.sensors(&edge.marks));
        let is_worth_telling = |id: &ObjectId| {
            let is_new = !before.logic.touched().contains(id) && before.logic.flags(*id).is_active();
            let is_told = |role: &Role| match role {
                Role::Mover => self.setting.circuit.connections.has_output(*id, &["boarded"]),
                _ => matches!(role, Role::PickUp { .. } | Role::Trigger | Role::Checkpoint),
            };
            is_new && self.setting.has_role(*id, is_told)
        };
        if is_all && let Some(object) = entered.find(is_worth_telling) {
            self.seen.insert(object);
            self.add(None, Task::Arrive, Some(object), self.words_for_touching(object));
        }
    }

    fn words_for_touching(&self, object: ObjectId) -> String {
        let circuit = &self.setting.circuit;
        let title = circuit.title(object);
        let is_spawner =
            circuit.level.map.object(object).is_some_and(|own| template_of(&circuit.level, &own).is_some());
        match circuit.part(object).as_ref().map(|part| &part.role) {
            Some(Role::PickUp { count, .. }) if is_spawner => format!("take the {count} from {title}"),
            Some(Role::PickUp { .. }) => format!("take {title}"),
            Some(Role::Mover) => format!("step onto {title}"),
            _ => format!("enter {title}"),
        }
    }

    fn visit(&mut self, content: Content) {
        let Content { mark, spot } = content;
        let (task, text) = match mark.contact {
            Contact::Usable => (Task::Use(mark.object), format!("use {}", self.setting.title(mark.object))),
            Contact::Overhead => (Task::Leap, format!("jump to {}", self.words_for_touching(mark.object))),
            Contact::Inside | Contact::On(_) | Contact::Barred(_) | Contact::Deadly => {
                (Task::Arrive, self.words_for_touching(mark.object))
            }
        };
        self.seen.insert(mark.object);
        self.add(Some(spot), task, Some(mark.object), text);
    }

    /// Goes to all in the region that no move goes to. A lever that could change the way is looked at, and left alone.
    fn see_sights(&mut self, situation: &Situation) {
        let Setting { relevance, regions, sought, circuit, .. } = self.setting;
        if situation.is_timed() {
            return;
        }
        for content in &regions.all[situation.region].contents {
            let object = content.mark.object;
            let is_new = sought.contains(&object) && !self.seen.contains(&object) && self.seen.len() < MOST_SIGHTS;
            if !is_new || !situation.logic.flags(object).is_active() {
                continue;
            }
            if content.mark.contact == Contact::Usable && relevance.objects.contains(&object) {
                self.seen.insert(object);
                self.add(
                    Some(content.spot),
                    Task::Arrive,
                    Some(object),
                    format!("go to {}", self.setting.title(object)),
                );
            } else if circuit.part(object).is_some_and(|part| !relevance.is_sprung_by_touch(&part))
                || !relevance.objects.contains(&object)
            {
                self.visit(*content);
            }
        }
    }

    fn add_consequences(&mut self, consequences: Vec<Consequence>) {
        for consequence in consequences {
            let (task, object, text, arrival) = match consequence {
                Consequence::Waited(seconds) => {
                    if !self.edges.is_empty() || !self.legs.last().is_some_and(|leg| matches!(leg.task, Task::Wait(_)))
                    {
                        self.add(None, Task::Wait(0.0), None, String::new());
                    }
                    if let Some(leg) = self.legs.last_mut() {
                        wait_longer(leg, seconds);
                    }
                    continue;
                }
                Consequence::Sent(by, to) => {
                    (Task::BeSent, Some(by), format!("go through {}", self.setting.title(by)), Some(to))
                }
                Consequence::Carried { mover, end, to } => (
                    Task::Ride { mover, end, to: to.at },
                    Some(mover),
                    format!("ride {}", self.setting.title(mover)),
                    Some(to),
                ),
                Consequence::Fell(to) => (Task::Fall(to.at.y), None, "fall as the floor goes".to_owned(), Some(to)),
                Consequence::Died(to) => (Task::BeSent, None, "die, which the proof does not try".to_owned(), Some(to)),
                Consequence::Finished(goal) => {
                    (Task::Finish, Some(goal), format!("finish at {}", self.setting.title(goal)), None)
                }
            };
            self.add(None, task, object, text);
            if let Some(to) = arrival
                && let Some(region) = self.setting.region_of(self.mesh, to.poly)
            {
                self.from = (region, to);
            }
        }
    }
}
