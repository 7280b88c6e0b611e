//! An environment in the map: how it is set, follows its location, merges, and runs in play.

use editor_session::save::{Destination, save_level};
use editor_testing::player::start_at;
use editor_testing::{Project, YARD, assert_close, codes_in, text_of};
use editor_versioning::compare::Strategy;
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::lighting::Lighting;
use engine_map::look::{Environment, PRESETS};
use engine_map::prelude::*;
use engine_runtime::prelude::*;
use engine_runtime::{Input, Play};
use image::ImageFormat;
use serde_json::{Value, json};

use super::stage::{environment, panorama};
use crate::fixtures::{edit, edited};
use crate::merge_pieces::merged;

fn environments(level: &Level) -> Vec<Environment> {
    level.map.locations().all().iter().map(|location| Environment::of(&level.map, location)).collect()
}

fn hours(level: &Level) -> Vec<f64> {
    environments(level).iter().map(|environment| environment.hour).collect()
}

#[test]
fn only_what_differs_from_a_clear_day_is_written_on_the_locations_first_terrain() {
    let project = Project::new(YARD);
    let mut level = edited(&project, &[json!({"op": "set_environment", "zone": 1, "keys": {"hour": 6.5, "wind": 3}})]);
    assert_eq!(text_of(&level), YARD.replacen("24; 24;\n", "24; 24;\n    EnvHour = 6.5;\n", 1));
    edit(&mut level, &[environment(json!({"hour": null}))]);
    assert_eq!(text_of(&level), YARD);

    for (name, make) in PRESETS {
        edit(&mut level, &[json!({"op": "set_environment", "zone": 0, "preset": name})]);
        assert_eq!((environments(&level), codes_in(&level)), (vec![make(Environment::default())], vec![]), "{name}");
    }
    edit(&mut level, &[json!({"op": "set_environment", "zone": 0, "preset": "day"})]);
    assert_eq!(text_of(&level), YARD);
    assert_eq!(text_of(&edited(&project, &[environment(json!({"hour": 1})), json!({"op": "undo"})])), YARD);
}

#[test]
fn a_location_keeps_its_environment_whatever_happens_to_its_zones() {
    let project = Project::new(YARD);
    let split = json!({"op": "start_location", "zone": 1, "name": "Cellar"});
    let at_night = json!({"op": "set_environment", "zone": 1, "keys": {"hour": 23}});
    let cases: [(&[Value], &[f64]); 6] = [
        (&[json!({"op": "remove_zone", "zone": 0})], &[7.0]),
        (&[json!({"op": "duplicate_zone", "zone": 0, "by": [24, 0, 0]})], &[7.0]),
        (&[json!({"op": "renumber_zone", "zone": 0})], &[7.0]),
        (&[json!({"op": "move_to_location", "zone": 0, "name": "Attic"})], &[7.0, 7.0]),
        (&[split.clone(), at_night.clone()], &[7.0, 23.0]),
        (&[split, at_night, json!({"op": "merge_locations", "zone": 1, "with": 0})], &[7.0]),
    ];
    for (ops, wanted) in cases {
        let level = edited(&project, &[&[environment(json!({"hour": 7}))], ops].concat());
        assert_eq!(hours(&level), wanted, "{ops:?}");
        assert_eq!(text_of(&level).matches("EnvHour").count(), wanted.len(), "{ops:?}");
    }
}

#[test]
fn environments_merge_key_by_key() {
    let project = Project::new(YARD);
    let merge = |ours: Value, theirs: Value| {
        let levels = [&[][..], &[ours], &[theirs]].map(|ops| edited(&project, ops));
        merged(levels.each_ref(), &Strategy::default())
    };
    let (both, conflicts) = merge(environment(json!({"hour": 7})), environment(json!({"clouds": 1})));
    assert_eq!(
        (environments(&both), conflicts.len()),
        (vec![Environment { hour: 7.0, clouds: 1.0, ..Environment::default() }], 0)
    );
    let (ours, conflicts) = merge(environment(json!({"hour": 7})), environment(json!({"hour": 9})));
    assert_eq!((hours(&ours), conflicts.len()), (vec![7.0], 1));
}

#[test]
fn an_edit_of_an_environment_stays_with_its_location_when_the_other_side_regroups_the_zones() {
    let project = Project::new(YARD);
    let cellar = [
        json!({"op": "add_grid", "size": 24, "at": [500, 0], "location": "Cellar"}),
        json!({"op": "set_environment", "zone": 2, "keys": {"hour": 23}}),
    ];
    let base = edited(&project, &cellar);
    let [mut at_seven, mut regrouped] = [base.clone(), base.clone()];
    edit(&mut at_seven, &[environment(json!({"hour": 7}))]);
    let cases: [(Value, &[f64], bool); 3] = [
        (json!({"op": "move_to_location", "zone": 0, "with": 2}), &[7.0, 23.0], false),
        (json!({"op": "start_location", "zone": 1, "name": "Field"}), &[7.0, 7.0, 23.0], false),
        (json!({"op": "merge_locations", "zone": 0, "with": 2}), &[23.0], true),
    ];
    for (op, wanted, is_conflict) in cases {
        regrouped.clone_from(&base);
        edit(&mut regrouped, std::slice::from_ref(&op));
        let (level, conflicts) = merged([&base, &regrouped, &at_seven], &Strategy::default());
        assert_eq!((&hours(&level)[..], !conflicts.is_empty()), (wanted, is_conflict), "{op}: {conflicts:?}");
        assert_eq!(text_of(&level).matches("EnvHour").count(), wanted.len(), "{op}");
        assert_eq!(hours(&merged([&base, &at_seven, &regrouped], &Strategy::Theirs).0), wanted, "{op}");
        if is_conflict {
            assert_eq!(hours(&merged([&base, &regrouped, &at_seven], &Strategy::Theirs).0), [7.0]);
        }
    }
}

#[test]
fn a_panorama_goes_along_to_another_root_that_has_a_different_file_at_its_path() {
    let [project, other] = [YARD; 2].map(Project::new);
    let skies = [(&project, 0.25), (&other, 4.0)];
    for (owner, light) in skies {
        owner.write("sky.hdr", panorama(ImageFormat::Hdr, |_, _| [light; 3]));
    }
    let mut level = edited(&project, &[environment(json!({"panorama": "sky.hdr"}))]);
    let to = Destination {
        copies_assets: true,
        new_root: Some(other.folder.path().to_owned()),
        ..Destination::at(&other.folder.path().join("moved.map"))
    };
    save_level(&mut level, &project.level(), &project.map, to).unwrap();
    let moved = engine_level::store::open(&other.folder.path().join("moved.map"), None).unwrap();
    let sky = Lighting::of(&moved, &environments(&moved)[0], 12.0, LoadMode::Wait).sky;
    assert_close(sky.zenith.x.into(), 0.25, 0.01);
}

fn run(play: &mut Play, input: Input, seconds: f64) {
    for _ in 0..(seconds * 60.0).round() as u32 {
        play.update(&input, 1.0 / 60.0);
    }
}

#[test]
fn the_day_runs_in_play_if_it_has_a_length_and_a_game_can_set_the_hour() {
    let project = Project::new(YARD);
    let hour_after = |keys: Value| {
        let mut play = start_at(&edited(&project, &[environment(keys)]), [0.0; 2]);
        run(&mut play, Input::default(), 5.0);
        play
    };
    assert_close(hour_after(json!({"hour": 23})).hour(), 23.0, 1e-9);
    let mut play = hour_after(json!({"hour": 23, "day_minutes": 1}));
    assert_close(play.hour(), 1.0, 0.02);
    assert!(play.lighting(play.world().time()).night == 1.0);
    play.set_hour(10.0);
    play.set_hour(f64::NAN);
    run(&mut play, Input::default(), 5.0);
    assert_close(play.hour(), 12.0, 0.02);
    assert!(play.lighting(play.world().time()).night == 0.0);
}

#[test]
fn the_look_blends_when_the_player_crosses_into_another_location() {
    let project = Project::new(YARD);
    let ops = [
        json!({"op": "start_location", "zone": 1, "name": "Cellar"}),
        json!({"op": "set_environment", "zone": 1, "preset": "interior"}),
    ];
    let mut play = start_at(&edited(&project, &ops), [0.0, 10.0]);
    let sunlight = |play: &Play| play.lighting(play.world().time()).light.x / Lighting::default().light.x;
    let mut shares = vec![sunlight(&play)];
    for step in 0..80 {
        run(&mut play, editor_testing::player::moving(0.0, f64::from(step < 20)), 0.05);
        shares.push(sunlight(&play));
    }
    assert_eq!([shares[0], shares[80]], [1.0, 0.0]);
    // There is no wind indoors, and the clouds have stopped where they were rather than gone back.
    let time = play.world().time();
    assert!(play.lighting(time).wind_travel(time).length() > 0.5);
    assert!(shares.windows(2).all(|pair| (0.0..0.05).contains(&(pair[0] - pair[1]))), "{shares:?}");
}

#[test]
fn a_script_reads_1_in_a_colour_as_full() {
    let level = edited(&Project::new(YARD), &[environment(json!({"fog_colour": [1, 1, 0]}))]);
    assert_eq!(environments(&level)[0].fog_colour, [255, 255, 0]);
}
