//! A flat square, 64 units across and in four zones, on which a test sets its scene.

use editor_edit::check::Playability;
use editor_session::document::Document;
use editor_testing::ground::{USUAL, quarters};
use editor_testing::player::start_at;
use editor_testing::{Project, in_repository};
use engine_level::Level;
use engine_level::scene::Scene;
use engine_runtime::{Event, Input, Navigator, Play};
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use crate::fixtures::edit;

/// A height that the player can get over from no lift in these tests.
pub const TALL: f64 = 7.0;

pub struct Stage {
    pub level: Level,
    pub project: Project,
}

impl Stage {
    pub fn new() -> Self {
        let project = quarters([USUAL; 4]);
        Self { level: project.level(), project }
    }

    #[track_caller]
    pub fn run(&mut self, op: Value) -> &mut Self {
        edit(&mut self.level, &[op]);
        self
    }

    /// Runs an `add`, with its object at a point of the world.
    #[track_caller]
    pub fn add_at(&mut self, point: [f64; 3], mut op: Value) -> &mut Self {
        let point = DVec3::from(point);
        let zone = self.level.zone_at(point.xz()).unwrap();
        op["op"] = json!("add");
        op["zone"] = json!(zone.number());
        op["pos"] = json!((point - zone.centre()).to_array());
        self.run(op)
    }

    /// Stands an object on the ground. Its id is also its name.
    #[track_caller]
    pub fn add(&mut self, type_name: &str, uid: &str, [x, z]: [f64; 2], mut properties: Value) -> &mut Self {
        properties["Name"] = json!(uid);
        self.add_at([x, 0.0, z], json!({"type": type_name, "uid": format!("@{uid}"), "properties": properties}))
    }

    /// Adds a volume that is two units each way, and stands on the ground.
    #[track_caller]
    pub fn volume(&mut self, type_name: &str, uid: &str, [x, z]: [f64; 2], mut properties: Value) -> &mut Self {
        properties["Name"] = json!(uid);
        let op = json!({"type": type_name, "uid": format!("@{uid}"), "scale": [2, 2, 2], "properties": properties});
        self.add_at([x, 1.0, z], op)
    }

    #[track_caller]
    pub fn wire(&mut self, source: &str, event: &str, target: &str, action: &str) -> &mut Self {
        self.wire_with(source, event, target, action, json!({}))
    }

    #[track_caller]
    pub fn wire_with(&mut self, source: &str, event: &str, target: &str, action: &str, mut op: Value) -> &mut Self {
        op["op"] = json!("connect");
        op["source"] = json!(format!("@{source}"));
        op["event"] = json!(event);
        op["target"] = json!(format!("@{target}"));
        op["action"] = json!(action);
        self.run(op)
    }

    /// Adds one stretched piece of wall between two points, from one height to another.
    pub fn wall(&mut self, from: DVec2, to: DVec2, [bottom, top]: [f64; 2]) -> &mut Self {
        // The model is 2 long, and goes from 0.5 under its origin to 2.25 over it.
        let scale = [from.distance(to) / 2.0, (top - bottom) / 2.75, 1.0];
        let middle = from.midpoint(to);
        let op = json!({"type": "wall", "scale": scale, "rotate": [0, yaw_along(to - from), 0]});
        self.add_at([middle.x, bottom + 0.5 * scale[1], middle.y], op)
    }

    /// Adds a tall wall with an opening in its middle, which is as wide and as high as a gate.
    pub fn wall_with_doorway(&mut self, from: DVec2, to: DVec2) -> &mut Self {
        let [left, right] = [-1.0, 1.0].map(|side| from.midpoint(to) + (to - from).normalize() * side);
        self.wall(from, left, [-0.5, TALL]).wall(right, to, [-0.5, TALL]).wall(left, right, [2.4, TALL])
    }

    /// Walls in the square from 0, 0 to 12, 12, with a doorway at 6, 0, and has play start outside that.
    pub fn yard(&mut self) -> &mut Self {
        let corners = [[0.0, 0.0], [0.0, 12.0], [12.0, 12.0], [12.0, 0.0]].map(DVec2::from);
        for ends in corners.windows(2) {
            self.wall(ends[0], ends[1], [-0.5, TALL]);
        }
        self.wall_with_doorway(corners[0], corners[3]).add("start", "start", [6.0, -10.0], json!({}))
    }

    /// Adds a block that is 6 units square.
    pub fn platform(&mut self, [x, z]: [f64; 2], top: f64) -> &mut Self {
        self.add_at([x, 0.0, z], json!({"type": "wall", "scale": [3, top / 2.25, 12]}))
    }

    /// Starts a game with the player at an X and Z, facing +Z.
    pub fn play(&self, at: [f64; 2]) -> Play {
        start_at(&self.level, at)
    }

    pub fn prove(&self) -> Playability {
        Playability::of(&mut Navigator::default(), &self.level, &Scene::default()).unwrap()
    }
}

pub fn sample() -> Level {
    Document::open(&in_repository("samples/valley/valley.map"), None).unwrap().level().clone()
}

/// The yaw that turns a model's X along a direction.
pub fn yaw_along(direction: DVec2) -> f64 {
    (-direction.y).atan2(direction.x)
}

/// Holds an input for some seconds, and gives where the player is then.
pub fn hold(play: &mut Play, input: Input, seconds: f64) -> DVec3 {
    for _ in 0..(seconds / Play::STEP).round() as u32 {
        play.update(&input, Play::STEP);
    }
    play.position()
}

pub fn wait(play: &mut Play, seconds: f64) -> DVec3 {
    hold(play, Input::default(), seconds)
}

/// Taps the key that uses things.
pub fn interact(play: &mut Play) {
    let mut input = Input::default();
    input.interact = true;
    wait(play, 0.05);
    hold(play, input, Play::STEP);
    wait(play, 0.05);
}

/// The messages that have been shown since the events were last taken.
pub fn messages(play: &mut Play) -> Vec<String> {
    let text = |event| if let Event::Message { text, .. } = event { Some(text) } else { None };
    play.take_events().into_iter().filter_map(text).collect()
}

/// Where the actor of the first object of a type is.
pub fn place_of(play: &Play, type_name: &str) -> DVec3 {
    play.world().actors().find(|(_, actor)| actor.name() == type_name).unwrap().1.pose.location
}
