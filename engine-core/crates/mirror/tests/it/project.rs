//! What a guest gets of `project.toml`.

use std::sync::Arc;

use engine_level::prelude::*;
use engine_map::project::{Project, shared_text};
use engine_testing::write;

use crate::mock::MockGuest;
use crate::support::{Host, folder};
use crate::world::land;

const PROJECT: &str = r#"
# secret comment
rotation_order = "xyz" # secret too
ground_tolerance = 1_0.5e-1
[[types]]
name = "tree"
code = 0x10
model = 'Models\tree.gltf'
tags = ["a\"b", "é\t#", '''two
lines''']
scale = +2.50
[[types.properties]]
name = "Age"
kind = "number"
default = 3
[play]
command = ["secret-game", "{map}"]
"#;

fn project_of(text: &str) -> Project {
    Project::from_bytes("project.toml".into(), text.into())
}

#[test]
fn a_guest_gets_the_values_but_no_comment_and_no_command() {
    let root = folder();
    let cache = folder();
    write(root.path(), "project.toml", PROJECT);
    let mut host = Host::of(land(root.path(), 1, 1, 9));
    assert_eq!(host.level.project.mistakes, []);
    assert_eq!(host.level.project.play_command.len(), 2);
    let sent = String::from_utf8(MockGuest(host.link()).next_revision().fresh).unwrap();
    assert!(sent.contains("rotation_order") && !sent.contains("secret") && !sent.contains("play"), "{sent}");

    let mut guest = host.visit(cache.path());
    let project = &guest.level().project;
    assert_eq!(project.types, host.level.project.types);
    assert_eq!(project.rotation_order, host.level.project.rotation_order);
    assert_eq!((project.ground_tolerance, project.play_command.len()), (Some(1.05), 0));

    host.level.project = Arc::new(project_of(&PROJECT.replace("+2.50", "7")));
    host.publish();
    guest.until(|level| level.project.types[0].scale == Some(7.0));
}

#[test]
fn the_command_stays_out_wherever_a_slip_puts_it() {
    for header in ["# [play]", "[Play]", "[play", "play]", "[[play]]", "[types.play]", ""] {
        let shared = shared_text(&project_of(&PROJECT.replace("[play]", header)));
        assert!(shared.contains("tree") && !shared.contains("secret"), "{header}: {shared}");
    }
}

#[test]
fn a_damaged_project_has_the_same_types_for_a_guest() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..3000 {
        let mut text = PROJECT.to_owned();
        let at = text.floor_char_boundary(random.usize(..text.len()));
        if random.bool() {
            text.remove(at);
        } else {
            text.insert(at, random.choice("[]{}\"'=.,#\n_-e0\\".chars().collect::<Vec<_>>()).unwrap());
        }
        let own = project_of(&text);
        let [own, shared] = [&own, &Project::parse(&shared_text(&own))].map(|project| {
            let types =
                project.types.iter().map(|own| (own.declaration.clone(), own.code, own.scale, own.properties.len()));
            (types.collect::<Vec<_>>(), project.ground_tolerance, project.rotation_order)
        });
        assert_eq!(own, shared, "{text}");
    }
}
