//! Plays one move out on a copy of the level's logic, with all that follows from it: rides, falls, deaths and
//! teleports.

use std::rc::Rc;

use engine_map::ObjectId;

use super::regions::Content;
use super::setting::Setting;
use super::situation::{Consequence, Move, Record, Situation, key_of};
use crate::navigation::{NavMesh, Spot};
use crate::wiring::{Alarm, Contact, Effect, Logic, Mark, Pending, Role};

/// Settling gives up after this many rounds, as where two teleports are wired to each other.
const MOST_ROUNDS: usize = 200;
/// The events that happen when something has finished moving.
const ENDS_OF_MOVES: [&str; 4] = ["opened", "closed", "arrived", "returned"];

/// Why a move leads to no situation.
pub enum Refusal {
    Shut(Mark),
    /// It cannot be followed any further, as where a teleport leads to no floor.
    Lost,
}

pub struct Simulator<'a> {
    pub setting: &'a Setting,
    pub mesh: &'a NavMesh,
    pub record: &'a mut Record,
}

/// A situation while a move is being played out.
struct Turn {
    region: usize,
    spot: Spot,
    logic: Logic,
    riding: Option<ObjectId>,
    checkpoint: Option<ObjectId>,
    has_died: bool,
    is_finished: bool,
}

impl Simulator<'_> {
    pub fn start(&mut self) -> Result<Situation, Refusal> {
        let Setting { circuit, relevance, start, .. } = self.setting;
        let logic = Logic::start(circuit.clone(), relevance.connections.clone());
        let (region, spot) = self.first_open(&logic, start).ok_or(Refusal::Lost)?;
        let mut turn =
            Turn { region, spot, logic, riding: None, checkpoint: None, has_died: false, is_finished: false };
        self.sense(&mut turn, &[], true);
        self.finish(turn)
    }

    /// Plays a move that takes the player to a spot, in some seconds.
    pub fn play(&mut self, from: &Situation, chosen: Move, spot: Spot, seconds: f64) -> Result<Situation, Refusal> {
        let region = &self.setting.regions.all[from.region];
        if let Move::Go(index) = chosen
            && !from.is_timed()
        {
            let edge = &region.edges[index];
            let beyond = &self.setting.regions.all[edge.to].marks;
            self.check(&from.logic, edge.marks.iter().chain(beyond))?;
            // Most moves change nothing, and are spared a copy of the logic.
            let noticing = self.setting.sensors(beyond).filter(|id| from.logic.flags(*id).is_active());
            if self.setting.sensors(&edge.marks).next().is_none() && noticing.eq(from.logic.touched().iter().copied()) {
                return Ok(Situation { region: edge.to, spot, ..from.clone() });
            }
        }
        let mut turn = Turn {
            region: from.region,
            spot: from.spot,
            logic: Logic::clone(&from.logic),
            riding: None,
            checkpoint: from.checkpoint,
            has_died: false,
            is_finished: false,
        };
        if from.is_timed() && chosen != Move::Wait {
            turn.logic.run_until(turn.logic.time() + seconds);
            self.settle(&mut turn, false)?;
            // What has moved the player meanwhile is played out by waiting instead.
            if turn.spot != from.spot || turn.has_died || turn.is_finished {
                return Err(Refusal::Lost);
            }
        }
        turn.spot = spot;
        match chosen {
            Move::Go(index) => {
                let edge = &region.edges[index];
                self.check(&turn.logic, edge.marks.iter().chain(&self.setting.regions.all[edge.to].marks))?;
                turn.region = edge.to;
                self.sense(&mut turn, &edge.marks, false);
            }
            Move::Visit(index) => self.visit(&mut turn, region.contents[index]),
            Move::Ride(mover, end) => self.put_on_deck(&mut turn, mover, end)?,
            Move::Wait => self.wait(&mut turn, true),
            Move::Die(object) => self.sense(&mut turn, &[Mark { object, contact: Contact::Inside }], false),
        }
        self.finish(turn)
    }

    /// Refuses a move past a mark that is shut. It only names a hazard if nothing else is in the way, so that the
    /// player could walk into that.
    fn check<'m>(&self, logic: &Logic, marks: impl Iterator<Item = &'m Mark>) -> Result<(), Refusal> {
        let shut = marks.filter(|mark| !self.setting.allows(logic, mark));
        shut.min_by_key(|mark| mark.contact == Contact::Deadly).map_or(Ok(()), |mark| Err(Refusal::Shut(*mark)))
    }

    fn first_open(&self, logic: &Logic, spots: &[Spot]) -> Option<(usize, Spot)> {
        let mut in_regions =
            spots.iter().filter_map(|spot| Some((self.setting.region_of(self.mesh, spot.poly)?, *spot)));
        // A hazard does not keep anybody from arriving in it.
        let is_there = |mark: &Mark| mark.contact == Contact::Deadly || self.setting.allows(logic, mark);
        in_regions.find(|(region, _)| self.setting.regions.all[*region].marks.iter().all(is_there))
    }

    /// Puts the player at the first of some spots that is there now.
    fn put_at(&self, turn: &mut Turn, spots: &[Spot]) -> Result<(), Refusal> {
        (turn.region, turn.spot) = self.first_open(&turn.logic, spots).ok_or(Refusal::Lost)?;
        turn.riding = None;
        Ok(())
    }

    fn visit(&mut self, turn: &mut Turn, content: Content) {
        if content.mark.contact == Contact::Usable {
            turn.logic.operate(content.mark.object, None);
        } else {
            self.sense(turn, &[Mark { contact: Contact::Inside, ..content.mark }], false);
        }
    }

    /// Tells the logic where the player is, with some marks that they touch in passing.
    fn sense(&mut self, turn: &mut Turn, in_passing: &[Mark], has_appeared: bool) {
        let marks = &self.setting.regions.all[turn.region].marks;
        let mut inside: Vec<_> = match turn.riding {
            Some(mover) => vec![mover],
            None => self.setting.sensors(marks).chain(self.setting.sensors(in_passing)).collect(),
        };
        inside.sort_unstable();
        inside.dedup();
        self.record.reached.extend(inside.iter().filter(|id| turn.logic.flags(**id).is_active()));
        // A pick-up that changes nothing is left lying, or each would double the situations.
        let changes_anything = |id: &ObjectId| match self.setting.circuit.part(*id).as_ref().map(|part| &part.role) {
            Some(Role::PickUp { count, .. }) if self.setting.relevance.counts.contains_key(count) => true,
            _ => self.setting.relevance.objects.contains(id),
        };
        inside.retain(changes_anything);
        turn.logic.sense(inside, has_appeared);
    }

    /// Lets time pass until the next thing that is due. The route only says so if `is_deliberate`, or if wires follow.
    fn wait(&mut self, turn: &mut Turn, is_deliberate: bool) {
        let Some((seconds, next)) = turn.logic.pending().next() else { return };
        let has_sequel =
            matches!(next, Pending::Alarm(id, _) if self.setting.relevance.connections.has_output(*id, &ENDS_OF_MOVES));
        if (is_deliberate || has_sequel) && turn.riding.is_none() {
            self.record.consequences.push(Consequence::Waited(seconds));
        }
        turn.logic.run_until(turn.logic.time() + seconds);
    }

    fn put_on_deck(&mut self, turn: &mut Turn, mover: ObjectId, end: bool) -> Result<(), Refusal> {
        let deck = self.setting.flood.decks.get(&(mover, end)).ok_or(Refusal::Lost)?;
        self.put_at(turn, deck)?;
        self.record.consequences.push(Consequence::Carried { mover, end, to: turn.spot });
        self.sense(turn, self.setting.rides.marks_of(mover), false);
        Ok(())
    }

    /// Brings a player who has died back at their checkpoint, with all that they had.
    fn respawn(&mut self, turn: &mut Turn) -> Result<(), Refusal> {
        if std::mem::replace(&mut turn.has_died, true) {
            let place = turn.checkpoint.map_or("the start".to_owned(), |checkpoint| self.setting.title(checkpoint));
            self.record.warnings.insert(format!("a player who comes back at {place} can be killed again at once"));
            return Err(Refusal::Lost);
        }
        let spots = match turn.checkpoint {
            Some(checkpoint) => self.setting.flood.respawns.get(&checkpoint).ok_or(Refusal::Lost)?,
            None => &self.setting.start,
        };
        self.put_at(turn, spots)?;
        self.record.consequences.push(Consequence::Died(turn.spot));
        self.sense(turn, &[], true);
        Ok(())
    }

    fn finish(&mut self, mut turn: Turn) -> Result<Situation, Refusal> {
        self.settle(&mut turn, true)?;
        for (name, count) in turn.logic.counts() {
            let most = self.record.most.entry(name.clone()).or_default();
            *most = most.max(count);
        }
        let key = key_of(self.setting, &turn.logic, turn.checkpoint);
        let Turn { region, spot, logic, checkpoint, is_finished, .. } = turn;
        Ok(Situation { region, spot, key, logic: Rc::new(logic), checkpoint, is_finished })
    }

    /// Plays out all that follows with no move of the player's. With `waits`, doors and lifts finish their moves,
    /// unless something else is still to come.
    fn settle(&mut self, turn: &mut Turn, waits: bool) -> Result<(), Refusal> {
        let mut last_key = None;
        for _ in 0..MOST_ROUNDS {
            turn.logic.run_until(turn.logic.time());
            self.stop_what_does_not_matter(&mut turn.logic);
            if self.take_effects(turn)? || self.lose_floor(turn)? {
                last_key = None;
                continue;
            }
            if turn.is_finished {
                return Ok(());
            }
            let key = Some(key_of(self.setting, &turn.logic, turn.checkpoint));
            if std::mem::replace(&mut last_key, key) != key {
                self.sense(turn, &[], false);
                continue;
            }
            let is_a_move = |(_, pending): (f64, &Pending)| matches!(pending, Pending::Alarm(_, Alarm::Arrival));
            let is_only_moving = turn.logic.pending().next().is_some() && turn.logic.pending().all(is_a_move);
            if turn.riding.is_none() && !(waits && is_only_moving) {
                return Ok(());
            }
            self.wait(turn, false);
            last_key = None;
        }
        Err(Refusal::Lost)
    }

    fn stop_what_does_not_matter(&self, logic: &mut Logic) {
        let is_idle = |(_, pending): (f64, &Pending)| match pending {
            Pending::Alarm(id, Alarm::Wait) if !self.setting.relevance.objects.contains(id) => Some(*id),
            Pending::Alarm(id, Alarm::Wait) if self.setting.is_shuttling(logic, *id) => Some(*id),
            Pending::Alarm(..) | Pending::Wire(_) => None,
        };
        for id in logic.pending().filter_map(is_idle).collect::<Vec<_>>() {
            logic.cancel_alarm(id);
        }
    }

    /// Carries out what the logic has done to the player. Gives whether that has sent them elsewhere.
    fn take_effects(&mut self, turn: &mut Turn) -> Result<bool, Refusal> {
        let mut sender = None;
        let mut is_killed = false;
        for (effect, _) in turn.logic.take_effects() {
            match effect {
                Effect::Happened(object, event) => drop(self.record.events.insert((object, event))),
                Effect::Delivered(wire) => drop(self.record.delivered.insert((wire.source, wire.name.clone()))),
                Effect::Warning(warning) => drop(self.record.warnings.insert(warning)),
                Effect::Kill(_) => is_killed = true,
                Effect::Checkpoint(object) => turn.checkpoint = Some(object),
                Effect::Send(object, _) => sender = Some(object),
                Effect::Finish(goal) if !turn.is_finished => {
                    turn.is_finished = true;
                    self.record.finished.insert(goal);
                    self.record.consequences.push(Consequence::Finished(goal));
                }
                Effect::Finish(_)
                | Effect::OwnAction(..)
                | Effect::Changed(_)
                | Effect::Spawned(_)
                | Effect::PickedUp { .. }
                | Effect::Opened(_)
                | Effect::Lacks { .. }
                | Effect::Message { .. } => {}
            }
        }
        if is_killed && !turn.is_finished {
            return self.respawn(turn).map(|()| true);
        }
        let Some(sender) = sender.filter(|_| !turn.is_finished) else { return Ok(false) };
        let spots = self.setting.flood.arrivals.get(&sender).ok_or(Refusal::Lost)?;
        self.put_at(turn, spots)?;
        self.record.consequences.push(Consequence::Sent(sender, turn.spot));
        self.sense(turn, &[], true);
        Ok(true)
    }

    /// Has the player ride, fall or die if the place that they stand in has changed. Gives whether they have moved.
    fn lose_floor(&mut self, turn: &mut Turn) -> Result<bool, Refusal> {
        if turn.is_finished {
            return Ok(false);
        }
        if let Some(mover) = turn.riding {
            let flags = turn.logic.flags(mover);
            return if flags.is_moving { Ok(false) } else { self.put_on_deck(turn, mover, flags.is_on).map(|()| true) };
        }
        let region = &self.setting.regions.all[turn.region];
        for mark in region.marks.iter().filter(|mark| !self.setting.allows(&turn.logic, mark)) {
            match mark.contact {
                Contact::Deadly => return self.respawn(turn).map(|()| true),
                Contact::On(_)
                    if turn.logic.flags(mark.object).is_there()
                        && self.setting.has_role(mark.object, |role| *role == Role::Mover) =>
                {
                    turn.riding = Some(mark.object);
                    return Ok(true);
                }
                Contact::On(_) => {
                    let edge = region.edges.iter().find(|edge| edge.is_fall).ok_or(Refusal::Lost)?;
                    if self.check(&turn.logic, edge.marks.iter()).is_err() {
                        return self.respawn(turn).map(|()| true);
                    }
                    turn.region = edge.to;
                    turn.spot = edge.entry_nearest(turn.spot.at);
                    self.record.consequences.push(Consequence::Fell(turn.spot));
                    return Ok(true);
                }
                // A door that shuts on the player pushes them out.
                Contact::Barred(_) | Contact::Inside | Contact::Overhead | Contact::Usable => {}
            }
        }
        Ok(false)
    }
}
