//! Keeps the gaps of a row where they are in the world, when its slots are numbered anew.
//!
//! A slot counts from a point. So when points come or go, or a shape is split, joined or reversed, each gap goes to the
//! nearest slot of its row.

use std::collections::BTreeSet;

use engine_map::EditError;

use super::rows;
use super::wanted::{Context, Wanted};
use crate::commands::shapes::stack::Stack;
use crate::shape::{Kind, Shape};

/// The slots that a shape leaves empty after an edit. `old` has the shapes before that.
pub fn carried(
    context: &Context<'_>,
    old: Option<&Stack>,
    shape: &Shape,
    wanted: &[Wanted],
) -> Result<BTreeSet<String>, EditError> {
    let is_a_row = matches!(shape.kind, Kind::Road | Kind::Line);
    let Some(old) = old.filter(|old| is_a_row && old.sites.len() == context.sites.len()) else {
        return Ok(shape.omitted.clone());
    };
    let before = old.index_of(&shape.uid).map(|index| &old.entries[index].shape);
    if before.is_some_and(|before| before.omitted != shape.omitted || !is_renumbered(before, shape)) {
        return Ok(shape.omitted.clone());
    }
    // Those are this shape, the one that it was split from, and any that was joined to it.
    let has_given_points = |other: &Shape| {
        let now = context.stack.index_of(&other.uid).map(|index| &context.stack.entries[index].shape);
        other.kind == shape.kind && !other.omitted.is_empty() && now.is_none_or(|now| is_renumbered(other, now))
    };
    let sources: Vec<_> = (0..old.entries.len()).filter(|index| has_given_points(&old.entries[*index].shape)).collect();
    if sources.is_empty() {
        return Ok(shape.omitted.clone());
    }
    let nearest = |gap: &Wanted| {
        let distance = |own: &&Wanted| own.at.distance(gap.at);
        let alike =
            wanted.iter().filter(|own| own.slot.get(..1) == gap.slot.get(..1) && distance(own) < gap.radius + 2.0);
        alike.min_by(|left, right| distance(left).total_cmp(&distance(right))).map(|own| own.slot.clone())
    };
    let mut slots = BTreeSet::new();
    for index in sources {
        let omitted = &old.entries[index].shape.omitted;
        slots.extend(
            rows::lay(context, old, index)?.iter().filter(|own| omitted.contains(&own.slot)).filter_map(nearest),
        );
    }
    Ok(slots)
}

/// Whether a shape's ranks stand for other points than before. Moving points does not do that.
fn is_renumbered(before: &Shape, after: &Shape) -> bool {
    let pairs = || before.points.iter().zip(&after.points);
    let is_reversed = pairs().any(|(old, new)| !old.is_at(new))
        && before.points.iter().zip(after.points.iter().rev()).all(|(old, new)| old.is_at(new));
    before.points.len() != after.points.len() || pairs().any(|(old, new)| old.rank != new.rank) || is_reversed
}
