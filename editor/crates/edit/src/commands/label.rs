//! What a step of the history is called.

use engine_map::{Change, Map, ObjectId};

use super::Motion;
use crate::wording::counted;

/// The type of a single object, or else how many there are.
pub fn objects(map: &Map, mut ids: impl ExactSizeIterator<Item = ObjectId>) -> String {
    let count = ids.len();
    let only = ids.next().filter(|_| count == 1).and_then(|id| map.object(id));
    only.map_or_else(|| counted(count, "object"), |object| object.type_name().to_string())
}

pub fn changes(map: &Map, changes: &[(ObjectId, Change)]) -> String {
    let any = |numbers: fn(&Change) -> [Option<f64>; 3]| changes.iter().any(|(_, change)| numbers(change) != [None; 3]);
    let property = changes.iter().find_map(|(_, change)| change.properties.first());
    let verb = match (any(|it| it.pos), any(|it| it.rotate), any(|it| it.scale), property) {
        (_, true, false, _) => "Rotate".to_owned(),
        (_, false, true, _) => "Scale".to_owned(),
        (true, false, false, _) => "Move".to_owned(),
        (false, false, false, Some((name, Some(_)))) => format!("Set {name} of"),
        (false, false, false, Some((name, None))) => format!("Remove {name} from"),
        _ => "Edit".to_owned(),
    };
    format!("{verb} {}", objects(map, changes.iter().map(|(id, _)| *id)))
}

pub fn motion(motion: &Motion, objects: &str) -> String {
    match motion {
        Motion::Move { .. } | Motion::Nudge(_) | Motion::Slide(_) => format!("Move {objects}"),
        Motion::Turn { .. } => format!("Rotate {objects}"),
        Motion::Scale { .. } => format!("Scale {objects}"),
        Motion::DropToGround => format!("Drop {objects} to the ground"),
        Motion::AlignToSlope => format!("Align {objects} to the slope"),
        Motion::Align { .. } => format!("Align {objects}"),
        Motion::Distribute { .. } => format!("Distribute {objects}"),
    }
}
