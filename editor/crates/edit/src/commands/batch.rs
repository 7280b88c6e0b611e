//! Several commands as one step.

use engine_base::progress::Stage;
use engine_level::Level;
use engine_map::EditError;

use super::{Command, Motion, Planned, Survey, Swap, ZoneEdit};

impl Command {
    /// One step that does all of these. Alike ones are joined, so that it stays quick for thousands.
    pub fn batch(label: String, commands: impl IntoIterator<Item = Self>) -> Self {
        let mut joined: Vec<Self> = Vec::new();
        for command in commands {
            match (joined.last_mut(), command) {
                (Some(Self::Set(all)), Self::Set(more))
                    if !more.iter().any(|it| all.last().is_some_and(|last| last.0 == it.0)) =>
                {
                    all.extend(more)
                }
                (Some(Self::Remove(all)), Self::Remove(more)) | (Some(Self::Rehome(all)), Self::Rehome(more)) => {
                    all.extend(more)
                }
                (Some(Self::Arrange(all, Motion::DropToGround)), Self::Arrange(more, Motion::DropToGround)) => {
                    all.extend(more)
                }
                (Some(Self::Undeclare(zone, all)), Self::Undeclare(same, more)) if *zone == same => all.extend(more),
                (Some(Self::Text(zone, all)), Self::Text(same, more)) if *zone == same => all.extend(more),
                // Several problems can have one fix.
                (_, command @ (Self::Zones(_) | Self::Types(_))) => {
                    joined.extend((!joined.contains(&command)).then_some(command))
                }
                (_, command) => joined.push(command),
            }
        }
        Self::Batch(label, joined)
    }

    /// An edit of one link, which needs nothing but the draft.
    fn as_link(&self) -> Option<&ZoneEdit> {
        match self {
            Self::Zones(edit @ (ZoneEdit::Link { .. } | ZoneEdit::Unlink(_, Some(_)))) => Some(edit),
            _ => None,
        }
    }
}

pub(super) fn plan_batch(label: &str, commands: &[Command], level: &Level) -> Result<Planned, EditError> {
    let (mut edited, mut new_zone) = (level.clone(), None);
    let (mut warnings, mut added, mut displaced, mut offers) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let stage = Stage::begin("Making the edits", commands.len());
    let is_link = |command: &Command| command.as_link().is_some();
    for run in commands.chunk_by(|left, right| is_link(left) && is_link(right)) {
        stage.advance(run.len())?;
        let [command] = run else {
            warnings.extend(set_links(&mut edited, run.iter().filter_map(Command::as_link))?);
            continue;
        };
        let mut planned = command.plan(&edited)?;
        planned.swap.apply(&mut edited);
        planned.warnings.retain(|warning| !warnings.contains(warning));
        warnings.extend(planned.warnings);
        added.extend(planned.added);
        offers.extend(planned.offers);
        displaced.extend(planned.displaced);
        new_zone = planned.new_zone.or(new_zone);
    }
    Ok(Planned {
        label: label.to_owned(),
        swap: Swap::between(level, &edited),
        new_zone,
        displaced,
        added,
        pairs: Vec::new(),
        warnings,
        offers,
    })
}

/// In one draft, since finishing one looks at every zone.
fn set_links<'a>(level: &mut Level, edits: impl Iterator<Item = &'a ZoneEdit>) -> Result<Vec<String>, EditError> {
    let (survey, mut draft) = (Survey::new(level), level.draft());
    for edit in edits {
        edit.plan(&mut draft, &survey)?;
    }
    let (mut patch, warnings) = draft.finish()?;
    level.map.apply(&mut patch);
    Ok(warnings)
}
