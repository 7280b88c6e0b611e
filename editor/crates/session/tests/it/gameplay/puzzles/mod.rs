//! The proof against random puzzles of rooms, keys, levers and lifts, whose answers are worked out with no geometry.

mod answer;
mod build;
mod plan;

use std::collections::BTreeSet;
use std::ops::Range;

use engine_runtime::FindingKind;

use answer::Answer;
use plan::Puzzle;

/// What the proof makes of a puzzle, in the terms of an answer.
fn proven_answer(puzzle: &Puzzle) -> Result<Answer, String> {
    let stage = build::stage(puzzle);
    let proof = stage.prove().proof;
    let mut answer =
        Answer { unreachable: BTreeSet::new(), can_finish: proof.walked_in.is_some(), can_go_wrong: false };
    for finding in &proof.findings {
        match finding.kind {
            FindingKind::Unreachable | FindingKind::Unfinishable => {
                let object = stage.level.map.object(finding.object.unwrap()).unwrap();
                answer.unreachable.insert(object.property("Name").unwrap().concat());
            }
            FindingKind::Trap | FindingKind::DeadEnd => answer.can_go_wrong = answer.can_finish,
            FindingKind::NoStart | FindingKind::Unknown => return Err(finding.message.clone()),
        }
    }
    Ok(answer)
}

fn try_puzzles(seeds: Range<u64>) {
    let mut finished = 0;
    let mut disagreements = Vec::new();
    for seed in seeds.clone() {
        let puzzle = Puzzle::random(seed);
        let known = answer::of(&puzzle);
        finished += u64::from(known.can_finish);
        let proven = proven_answer(&puzzle);
        if proven.as_ref() != Ok(&known) {
            disagreements.push(format!("seed {seed}: {proven:?}, but it is {known:?}\n{puzzle:?}"));
        }
    }
    assert!(disagreements.is_empty(), "{} disagree:\n{}", disagreements.len(), disagreements.join("\n"));
    let count = seeds.end - seeds.start;
    assert!(
        (count / 4..count * 3 / 4).contains(&finished),
        "{finished} of {count} can be finished, which tests too little"
    );
}

#[test]
fn the_proof_agrees_and_the_player_walks_each_route() {
    try_puzzles(0..150);
}

#[test]
fn the_proof_agrees_and_the_player_walks_each_route_of_as_many_more() {
    try_puzzles(150..300);
}
