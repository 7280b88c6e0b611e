//! Builds a puzzle from walls, gates and lifts.

use glam::DVec2;
use serde_json::{Value, json};

use super::plan::{COLUMNS, PLACES, Puzzle, ROOMS, Thing, Way};
use crate::gameplay::stage::{Stage, TALL, yaw_along};

const ROOM_SIDE: f64 = 12.0;
/// Where a room's things are, from its middle: clear of its gates, and of a lift at any side.
const THING_PLACES: [[f64; 2]; PLACES] = [[-4.0, -4.0], [4.0, -4.0], [-4.0, 4.0]];
const WINDOW_SILL: f64 = 3.0;

/// The rooms lie askew of the navmesh's cells, and across its tiles and the zones.
fn middle_of(room: usize) -> DVec2 {
    DVec2::new((room % COLUMNS) as f64, (room / COLUMNS) as f64) * ROOM_SIDE - DVec2::new(11.37, 10.71)
}

pub fn stage(puzzle: &Puzzle) -> Stage {
    let mut stage = Stage::new();
    stage.add("start", "start", middle_of(puzzle.start).into(), json!({}));
    let [low, high] = [middle_of(0) - ROOM_SIDE / 2.0, middle_of(ROOMS - 1) + ROOM_SIDE / 2.0];
    for ends in [low, low.with_x(high.x), high, high.with_x(low.x), low].windows(2) {
        stage.wall(ends[0], ends[1], [-0.5, TALL]);
    }
    for (index, &(thing, room)) in puzzle.things.iter().enumerate() {
        let place = puzzle.things[..index].iter().filter(|(_, own)| *own == room).count();
        let type_name = match thing {
            Thing::Key => "key",
            Thing::Coin => "coin",
            Thing::Lever => "lever",
            Thing::Goal => "chest",
        };
        let at = middle_of(room) + DVec2::from(THING_PLACES[place]);
        stage.add(type_name, &puzzle.name_of(index), at.into(), json!({}));
    }
    for (index, &(rooms, way)) in puzzle.ways.iter().enumerate() {
        add_way(&mut stage, puzzle, &format!("way{index}"), rooms.map(middle_of), way);
    }
    stage
}

fn add_way(stage: &mut Stage, puzzle: &Puzzle, uid: &str, [first, second]: [DVec2; 2], way: Way) {
    let middle = first.midpoint(second);
    let onward = (second - first).normalize();
    let along = |distance: f64| middle + onward.perp() * distance;
    let (from, to) = (along(-ROOM_SIDE / 2.0), along(ROOM_SIDE / 2.0));
    let add_gate = |stage: &mut Stage, properties: Value| {
        let rotate = [0.0, yaw_along(to - from), 0.0];
        let op = json!({"type": "gate", "uid": format!("@{uid}"), "rotate": rotate, "properties": properties});
        stage.wall_with_doorway(from, to).add_at([middle.x, 0.0, middle.y], op);
    };
    match way {
        Way::Wall => {
            stage.wall(from, to, [-0.5, TALL]);
        }
        Way::Open => {
            stage.wall_with_doorway(from, to);
        }
        Way::Keyed(key) => add_gate(stage, json!({"Key": format!("@{}", puzzle.name_of(key))})),
        Way::Toll => add_gate(stage, json!({"Needs": "coin 1", "Spends": 1})),
        Way::Levered { lever, when_pulled } => {
            add_gate(stage, json!({"StartsOpen": u8::from(!when_pulled)}));
            let [opening, closing] = if when_pulled { ["pulled", "released"] } else { ["released", "pulled"] };
            let lever = puzzle.name_of(lever);
            stage.wire(&lever, opening, uid, "open").wire(&lever, closing, uid, "close");
        }
        Way::Lift(lever) => {
            stage.wall(from, along(-1.5), [-0.5, TALL]).wall(along(1.5), to, [-0.5, TALL]);
            stage.wall(along(-1.5), along(1.5), [-0.5, WINDOW_SILL]);
            stage.add("lift", uid, (middle - onward * 1.8).into(), json!({"Rise": WINDOW_SILL - 0.2}));
            if let Some(lever) = lever {
                stage.wire(&puzzle.name_of(lever), "pulled", uid, "start");
            }
        }
    }
}
