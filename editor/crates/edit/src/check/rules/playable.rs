//! The codes of the proof that a level can be finished. That runs only when it is asked for, so this rule has no check.

use crate::check::rule::{Code, Rule, no_fix};

pub const UNREACHABLE: &str = "unreachable-object";
pub const TRAP: &str = "trap";
pub const DEAD_END: &str = "dead-end";
pub const NO_START: &str = "no-start";
pub const UNPROVEN: &str = "unproven";

pub const RULE: Rule = Rule {
    codes: &[
        Code::warning(UNREACHABLE, "What the player can never reach"),
        Code::warning(TRAP, "Places that cannot be left"),
        Code::warning(DEAD_END, "Moves after which the level cannot be finished"),
        Code::error(NO_START, "Play cannot start"),
        Code::warning(UNPROVEN, "What the proof cannot know"),
    ],
    checks: &[],
    fixes: no_fix,
};
