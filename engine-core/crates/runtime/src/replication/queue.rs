//! The commands that a host has from one guest, and the pace at which it plays them.
//!
//! They come in bursts, and are played one a step, so that others see an even walk. The backlog that this takes finds
//! itself: it grows whenever the queue runs dry, and whatever was never needed for a second is played off.

use std::collections::VecDeque;

use super::command::{Command, Commands};

const MOST_WAITING: usize = 240;
/// So many are kept in hand, although they were not needed.
const RESERVE: usize = 2;
/// With more than this waiting, as after a stall, several are played in each step.
const LONG_BACKLOG: usize = 30;
const MOST_IN_A_STEP: usize = 4;
const STEPS_BETWEEN_REVIEWS: u32 = 60;
/// A player whose guest has been silent for this many steps lets go of the keys, so that they fall if in the air.
const MOST_SILENT_STEPS: u32 = 45;

#[derive(Default)]
pub struct CommandQueue {
    waiting: VecDeque<(u32, Command)>,
    /// The numbers of the last command that came, and of the last that was played. They start at 1.
    pub received: u32,
    pub played: u32,
    last: Option<Command>,
    silent_steps: u32,
    steps_since_review: u32,
    /// The fewest that were waiting in any step since the last review.
    shortest_backlog: usize,
    /// How many more are to be played off.
    surplus: usize,
}

impl CommandQueue {
    /// Takes the commands that it does not have yet, for as long as it has room and `may_take` agrees.
    pub fn add(&mut self, run: &Commands, mut may_take: impl FnMut() -> bool) {
        let numbered = (run.first..=u32::MAX).zip(run.commands.iter().copied());
        let received = self.received;
        let room = MOST_WAITING - self.waiting.len();
        for (number, command) in numbered.filter(|(number, _)| *number > received).take(room).take_while(|_| may_take())
        {
            self.waiting.push_back((number, command));
            self.received = number;
        }
    }

    /// The commands to play in this step.
    pub fn take_due(&mut self) -> Vec<Command> {
        self.review();
        if self.waiting.is_empty() {
            self.silent_steps = self.silent_steps.saturating_add(1);
            let idle = self.last.unwrap_or_default().idle();
            return if self.silent_steps > MOST_SILENT_STEPS { vec![idle] } else { Vec::new() };
        }
        self.silent_steps = 0;
        let wanted = if self.waiting.len() > LONG_BACKLOG { MOST_IN_A_STEP } else { 1 + self.surplus.min(1) };
        self.surplus = self.surplus.saturating_sub(wanted - 1);
        let mut due = Vec::new();
        for (number, command) in self.waiting.drain(..wanted.min(self.waiting.len())) {
            self.played = number;
            self.last = Some(command);
            due.push(command);
        }
        due
    }

    fn review(&mut self) {
        self.shortest_backlog = self.shortest_backlog.min(self.waiting.len());
        self.steps_since_review += 1;
        if self.steps_since_review == STEPS_BETWEEN_REVIEWS {
            self.steps_since_review = 0;
            self.surplus = std::mem::replace(&mut self.shortest_backlog, usize::MAX).saturating_sub(RESERVE);
        }
    }
}
