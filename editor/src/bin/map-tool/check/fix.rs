//! `map-tool check --fix` applies the fixes that need no judgement.

use std::collections::HashSet;
use std::path::Path;

use editor_app::program::say;
use editor_edit::check::{Anchor, Checker, Located, fixes, locate};
use editor_edit::commands::Command;
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::damage::Fault;

/// One fix can uncover another, but not for ever.
const MOST_ROUNDS: usize = 64;

/// A problem as it stood when it was fixed, with what was done.
pub struct Fixed {
    pub problem: Located,
    pub label: String,
}

/// Applies the safe fixes, in rounds that each take the problems of one code.
pub fn apply_safe_fixes(level: &mut Level, file: &Path) -> Vec<Fixed> {
    let file = file.display();
    // Each side of a conflict looks like a double of the other.
    if level.map.damage().any(|(_, fault)| matches!(fault, Fault::ConflictStart | Fault::ConflictRest)) {
        say(format_args!("{file}: nothing was fixed: settle its Git conflict first"));
        return Vec::new();
    }
    let mut checker = Checker::default();
    let mut fixed = Vec::new();
    let mut given_up = HashSet::new();
    for _ in 0..MOST_ROUNDS {
        checker.advance(level, LoadMode::Wait, None);
        let open = checker.problems().filter(|problem| !problem.is_waived && !given_up.contains(problem.code));
        let (round, commands): (Vec<_>, Vec<_>) = next_round(level, locate(level, open)).into_iter().unzip();
        let Some(code) = round.first().map(|first| first.problem.problem.code) else { break };
        match Command::batch(String::new(), commands).plan(level) {
            Ok(mut planned) if !planned.swap.is_empty() => {
                planned.swap.apply(level);
                for warning in &planned.warnings {
                    say(format_args!("{file}: warning: {warning}"));
                }
                fixed.extend(round);
            }
            outcome => {
                if let Err(refusal) = outcome {
                    say(format_args!("{file}: {code} was not fixed: {refusal}"));
                }
                given_up.insert(code);
            }
        }
    }
    fixed
}

/// The problems of the first code that has a safe fix, each with the command that fixes it.
fn next_round(level: &Level, mut problems: Vec<Located>) -> Vec<(Fixed, Command)> {
    // Until the text is whole, the other problems may not be what they seem.
    problems.sort_by_key(|Located { problem, .. }| {
        (problem.code != "unclosed-tag", !matches!(problem.anchor, Anchor::Text(_)))
    });
    let mut round = Vec::new();
    let mut round_code = None;
    for located in problems {
        if round_code.is_none_or(|code| code == located.problem.code)
            && let Some(fix) = fixes(&located.problem, level).into_iter().next()
            && fix.is_safe
        {
            round_code = Some(located.problem.code);
            round.push((Fixed { problem: located, label: fix.label }, fix.command));
        }
    }
    round
}
