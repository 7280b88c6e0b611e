//! Water over ground that falls away from a shore.

use editor_testing::pictures::differing;
use editor_testing::{Project, YARD, assert_close, on_slope};
use engine_level::Level;
use engine_render::{Quality, View};
use serde_json::{Value, json};

use super::stage::{QUALITIES, draw, environment, view};
use crate::fixtures::edited;

/// The shore is at an X of 0, and the water is 3 deep at -12.
fn shore() -> Project {
    Project::new(&on_slope(YARD))
}

fn flooded(project: &Project, properties: Value, keys: Value) -> Level {
    let water = json!({"op": "add", "zone": 0, "type": "water", "pos": [0, 0, 0], "scale": [24, 1, 24], "properties": properties});
    edited(project, &[environment(keys), water])
}

fn from_above() -> View {
    view([-5.0, 14.0, -6.1], [-5.0, 0.0, -6.0])
}

#[test]
fn water_is_clear_at_the_shore_and_hides_the_ground_where_it_is_deep() {
    let project = shore();
    for quality in QUALITIES {
        let dry = draw(&project.level(), from_above(), quality);
        let change = |properties: Value| {
            let wet = draw(&flooded(&project, properties, json!({})), from_above(), quality);
            [1.0, -0.05, -2.0, -11.0]
                .map(|x| f64::from(wet.light_at([x, 0.0, -6.0]).distance(dry.light_at([x, 0.0, -6.0]))))
        };
        let [land, edge, shallow, deep] = change(json!({"Ripples": 0}));
        assert_close(land, 0.0, 0.003);
        assert!(edge < shallow && shallow < deep && edge < deep / 4.0, "{edge}, {shallow}, {deep}");
        let [clear, murky] = [30.0, 0.5].map(|clarity| change(json!({"Ripples": 0, "Clarity": clarity}))[2]);
        assert!(clear < murky * 0.7, "{clear}, {murky}");
    }
}

#[test]
fn water_mirrors_the_sky_at_a_slant() {
    let project = shore();
    let deep = [-10.0, 0.0, -3.0];
    let red_sky = json!({"ambient_colour": "#ff0000", "sun": 0});
    let level = flooded(&project, json!({"Ripples": 0}), red_sky);
    let [steep, slanted] = [[-10.0, 9.0, -4.0], [-10.0, 0.6, -11.0]]
        .map(|eye| draw(&level, view(eye, deep), Quality::Low).light_at(deep).x);
    assert!(slanted > 0.2 && slanted > 4.0 * steep, "{slanted}, {steep}");
}

#[test]
fn ripples_move_and_the_flow_carries_them() {
    let project = shore();
    let picture = |properties: Value, time| {
        let level = flooded(&project, properties, json!({"clouds": 0}));
        draw(&level, View { time, ..view([-9.0, 1.5, -11.0], [-9.0, 0.0, -7.0]) }, Quality::Low)
    };
    let change = |properties: Value, seconds| {
        differing(&picture(properties.clone(), 0.0).image, &picture(properties, seconds).image)
    };
    assert_eq!(change(json!({"Ripples": 0, "Flow": 3}), 5.0), 0);
    let [before, after] = [999.999, 1000.001].map(|time| picture(json!({"Ripples": 1, "Flow": 0.777}), time).image);
    assert!(differing(&before, &after) < 20, "the shaders' clock starts again there");
    assert!(change(json!({"Ripples": 1}), 5.0) > 200);
    assert!(change(json!({"Ripples": 1, "Flow": 3}), 0.1) > 3 * change(json!({"Ripples": 1}), 0.1).max(50));
}
