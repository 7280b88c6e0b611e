//! Several edits as one step of the history.

use std::collections::HashSet;

use engine_base::progress::Stage;
use engine_level::Level;
use engine_map::{EditError, ObjectId};

use super::edit::{Edit, Outcome, Planner, Precision};
use super::warning::Warning;

/// Makes edits one after another. Each is planned on the level as those before it have left it.
pub struct Batch<'a> {
    pub label: &'a str,
    pub edits: Vec<Box<dyn Edit + 'a>>,
}

impl Edit for Batch<'_> {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let mut edited = planner.level.clone();
        let mut said = HashSet::new();
        let stage = Stage::begin("Making the edits", self.edits.len());
        // Finishing a draft looks at every zone, so as many edits as can do so share one.
        for run in self.edits.chunk_by(|left, right| left.can_share_draft() && right.can_share_draft()) {
            stage.advance(run.len())?;
            let mut step = apply_in_one_draft(planner, run, &mut edited)?;
            step.warnings.retain(|warning| !said.contains(&warning.to_string()));
            said.extend(step.warnings.iter().map(Warning::to_string));

            let all = &mut planner.outcome;
            all.warnings.extend(step.warnings);
            all.added.extend(step.added);
            all.remedies.extend(step.remedies);
            all.displaced.extend(step.displaced);
            all.new_zone = step.new_zone.or(all.new_zone);
        }
        planner.result = Some(edited);
        Ok(self.label.to_owned())
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.edits.iter().flat_map(|edit| edit.targets()).collect()
    }

    fn counts_on_text(&self) -> bool {
        self.edits.iter().any(|edit| edit.counts_on_text())
    }
}

/// Makes some edits on a level, as a step of the plan of an `outer` planner.
pub fn apply_in_one_draft(
    outer: &Planner<'_>,
    edits: &[Box<dyn Edit + '_>],
    level: &mut Level,
) -> Result<Outcome, EditError> {
    let mut planner = Planner::new(level, Precision::Exact);
    planner.finish_step = outer.finish_step;
    for edit in edits {
        edit.plan(&mut planner)?;
    }
    let (mut swap, outcome) = (outer.finish_step)(planner)?;
    swap.apply(level);
    Ok(outcome)
}
