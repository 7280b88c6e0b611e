//! `map-tool check --fix`

use std::collections::HashSet;
use std::path::Path;

use editor_edit::check::{Anchor, Checker, Located, fixes, locate};
use editor_edit::commands::Command;
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::damage::Fault;

use super::say;

/// One fix can uncover another, but not for ever.
const MOST_ROUNDS: usize = 64;

/// Applies the fixes that need no judgement, a code at a time. Gives each problem as it stood then, with what was done.
pub fn apply_safe(level: &mut Level, file: &Path) -> Vec<(Located, String)> {
    let (mut checker, mut fixed, mut refused) = (Checker::default(), Vec::new(), HashSet::new());
    // Each side of a conflict looks like a double of the other.
    if level.map.damage().any(|(_, fault)| matches!(fault, Fault::ConflictStart | Fault::ConflictRest)) {
        say(format_args!("{}: nothing was fixed: settle its Git conflict first", file.display()));
        return fixed;
    }
    for _ in 0..MOST_ROUNDS {
        checker.advance(level, LoadMode::Wait, None);
        let mut problems = locate(level, checker.problems().filter(|it| !it.is_waived && !refused.contains(it.code)));
        // Until the text is whole, the other problems may not be what they seem.
        problems.sort_by_key(|it| (it.problem.code != "unclosed-tag", !matches!(it.problem.anchor, Anchor::Text(_))));
        let safe_fix = |it: &Located| fixes(&it.problem, level).into_iter().next().filter(|fix| fix.is_safe);
        let Some(code) = problems.iter().find(|it| safe_fix(it).is_some()).map(|it| it.problem.code) else { break };
        let round: Vec<_> = problems
            .into_iter()
            .filter(|it| it.problem.code == code)
            .filter_map(|it| Some((safe_fix(&it)?, it)))
            .collect();
        match Command::batch(String::new(), round.iter().map(|(fix, _)| fix.command.clone())).plan(level) {
            Ok(mut planned) if !planned.swap.is_empty() => {
                planned.swap.apply(level);
                planned.warnings.iter().for_each(|warning| say(format_args!("{}: warning: {warning}", file.display())));
                fixed.extend(round.into_iter().map(|(fix, problem)| (problem, fix.label)));
            }
            outcome => {
                outcome
                    .err()
                    .iter()
                    .for_each(|refusal| say(format_args!("{}: {code} was not fixed: {refusal}", file.display())));
                refused.insert(code);
            }
        }
    }
    fixed
}
