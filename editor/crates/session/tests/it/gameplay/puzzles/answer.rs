//! Solves a puzzle on paper, by trying every move. It shares no code with the proof.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::{Puzzle, Thing, Way};

#[derive(Debug, PartialEq)]
pub struct Answer {
    /// The names of the things that the player never comes to.
    pub unreachable: BTreeSet<String>,
    pub can_finish: bool,
    /// Whether it can be finished, but not after some moves.
    pub can_go_wrong: bool,
}

/// The numbers after `room` are sets, with a bit for each thing or way.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    room: usize,
    /// What has been taken, and the levers that have ever been pulled.
    touched: u32,
    pulled: u32,
    paid: u32,
}

fn has(set: u32, index: usize) -> bool {
    set & (1 << index) != 0
}

pub fn of(puzzle: &Puzzle) -> Answer {
    let mut successors = BTreeMap::new();
    let mut waiting = vec![State { room: puzzle.start, ..State::default() }];
    while let Some(state) = waiting.pop() {
        successors.entry(state).or_insert_with(|| {
            let next = moves(puzzle, state);
            waiting.extend(&next);
            next
        });
    }
    let goal_room = puzzle.things[0].1;
    let mut hopeful: BTreeSet<_> = successors.keys().copied().filter(|state| state.room == goal_room).collect();
    loop {
        let known = hopeful.len();
        for (state, next) in successors.iter().rev() {
            if next.iter().any(|next| hopeful.contains(next)) {
                hopeful.insert(*state);
            }
        }
        if hopeful.len() == known {
            break;
        }
    }
    let rooms: BTreeSet<_> = successors.keys().map(|state| state.room).collect();
    let missed = (0..puzzle.things.len()).filter(|thing| !rooms.contains(&puzzle.things[*thing].1));
    Answer {
        unreachable: missed.map(|thing| puzzle.name_of(thing)).collect(),
        can_finish: !hopeful.is_empty(),
        can_go_wrong: !hopeful.is_empty() && hopeful.len() < successors.len(),
    }
}

fn moves(puzzle: &Puzzle, state: State) -> Vec<State> {
    let mut next = Vec::new();
    let mut coins = 0;
    for (index, &(thing, room)) in puzzle.things.iter().enumerate() {
        coins += u32::from(thing == Thing::Coin && has(state.touched, index));
        if room == state.room && thing != Thing::Goal {
            let flipped = u32::from(thing == Thing::Lever) << index;
            next.push(State { touched: state.touched | (1 << index), pulled: state.pulled ^ flipped, ..state });
        }
    }
    for (index, &([first, second], way)) in puzzle.ways.iter().enumerate() {
        if state.room != first && state.room != second {
            continue;
        }
        let beyond = State { room: first + second - state.room, ..state };
        next.extend(match way {
            Way::Wall => None,
            Way::Open => Some(beyond),
            Way::Keyed(key) => has(state.touched, key).then_some(beyond),
            Way::Toll if has(state.paid, index) => Some(beyond),
            Way::Toll => {
                (coins > state.paid.count_ones()).then_some(State { paid: state.paid | (1 << index), ..state })
            }
            Way::Levered { lever, when_pulled } => (has(state.pulled, lever) == when_pulled).then_some(beyond),
            Way::Lift(lever) => {
                (state.room == first && lever.is_none_or(|lever| has(state.touched, lever))).then_some(beyond)
            }
        });
    }
    next
}
