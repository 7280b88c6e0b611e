//! The sample world: a village by a lake, with woods and hills around it, in three by three zones.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::path::Path;

use anyhow::Result;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::land::{lim_tex, noise, ramp};
use crate::map_text::{self, Thing, Zone};
use crate::{stock, write_file, write_image};

const ZONE_SIZE: f32 = 96.0;
const LOWEST: f32 = -8.0;
const HIGHEST: f32 = 56.0;
const WATER_LEVEL: f32 = -1.1;
const VILLAGE: Vec2 = vec2(-6.0, 4.0);
const MILL: Vec2 = vec2(-30.0, 38.0);
const LAKE: Vec2 = vec2(46.0, 4.0);

/// Each zone's column, row and comment. The village comes first, so that the editor opens on it.
const ZONES: [(i32, i32, &str); 9] = [
    (0, 0, "The village"),
    (1, 0, "The far shore"),
    (1, 1, "The north-east crags"),
    (0, 1, "The northern woods"),
    (-1, 1, "The north-west crags"),
    (-1, 0, "The western woods"),
    (-1, -1, "The south-west hills"),
    (0, -1, "The southern meadows"),
    (1, -1, "The south-east hills"),
];

fn height(at: Vec2) -> f32 {
    let rolling = 0.6 + 6.0 * noise(at / 44.0 + 7.3) + 1.2 * noise(at / 15.0);
    let ridges = 1.0 - (2.0 * noise(at / 46.0 + 3.1) - 1.0).abs().powf(1.4);
    let rim = ramp(at.length(), 72.0, 150.0) * (0.25 + 0.75 * ramp(at.y, -110.0, 70.0));
    let open =
        rolling + rim * (16.0 + 22.0 * ridges + 5.0 * noise(at / 11.0)) + 5.0 * ramp(at.distance(MILL), 26.0, 4.0);
    let settled = open + (1.5 - open) * ramp(at.distance(VILLAGE), 40.0, 22.0);
    let shore = ((at - LAKE) * vec2(1.0, 0.8)).length() + 9.0 * noise(at / 17.0 + 1.7);
    let lake = settled + (-4.5 - settled) * ramp(shore, 39.0, 15.0);
    let creek = (at.x - LAKE.x + 9.0 + 4.0 * (at.y / 13.0).sin()).abs();
    lake + (lake.min(-1.8) - lake) * ramp(creek, 8.5, 1.5) * ramp(at.y, -66.0, -46.0) * ramp(at.y, 0.0, -10.0)
}

fn slope(at: Vec2) -> f32 {
    vec2(height(at + Vec2::X) - height(at - Vec2::X), height(at + Vec2::Y) - height(at - Vec2::Y)).length() / 2.0
}

fn standing(type_name: &'static str, at: Vec2, yaw: f32) -> Thing {
    Thing { type_name, at: at.extend(height(at)).xzy(), yaw, scale: Vec3::ONE, extra: None }
}

fn village() -> Vec<Thing> {
    // Models face -Z, so a thing at this bearing from the well, turned by it, faces the well.
    let around =
        |name, bearing: f32, distance: f32| standing(name, VILLAGE + Vec2::from(bearing.sin_cos()) * distance, bearing);
    let mut things = vec![
        Thing { extra: Some("Title = 'The old well';"), ..standing("well", VILLAGE, 0.3) },
        around("house", 0.05, 15.0),
        around("cottage", 0.85, 16.0),
        around("cottage", -0.7, 15.5),
        around("house", -1.45, 16.0),
        around("cottage", -2.25, 17.0),
        around("cottage", 2.0, 16.5),
        around("barn", 0.45, 27.0),
        standing("windmill", MILL, -0.35),
        Thing { extra: Some("Clip = stand;"), ..around("figure", 1.2, 2.4) },
        around("figure", -0.3, 8.0),
        around("figure", -2.6, 7.0),
        Thing { at: vec3(38.0, 0.9, -41.0), ..standing("bridge", Vec2::ZERO, FRAC_PI_2) },
        Thing { at: vec3(LAKE.x, WATER_LEVEL, -10.0), scale: vec3(4.0, 1.0, 6.0), ..standing("water", LAKE, 0.0) },
    ];
    things.extend([0.45, -1.1, 1.5, -2.7, 2.6].map(|bearing| around("lamp", bearing, 9.5)));
    things.extend([14.0, 17.0, 20.0].map(|distance| around("coin", 2.9, distance)));
    things.extend(
        [(-0.35, 23.0), (1.4, 19.0), (-1.85, 24.0)].map(|(bearing, distance)| around("oak", bearing, distance)),
    );
    let posts = (0..44_u8).filter(|post| !(13..16).contains(post));
    things.extend(posts.map(|post| around("fence", 2.3 + f32::from(post) * 2.0 / 24.0, 24.0)).take(22));
    things
}

fn wilderness(taken: &[Thing]) -> Vec<Thing> {
    let (mut random, mut things) = (fastrand::Rng::with_seed(2008), Vec::<Thing>::new());
    for _ in 0..9000 {
        let at = (vec2(random.f32(), random.f32()) - 0.5) * (3.0 * ZONE_SIZE - 4.0);
        let woods = ramp(noise(at / 34.0 + 11.0) + 0.3 * ramp(at.length(), 40.0, 100.0), 0.5, 0.8)
            * ramp(at.y, -90.0, -20.0).max(0.3);
        let (luck, kind) = (random.f32(), random.f32() + height(at) / 22.0);
        let type_name = match () {
            () if slope(at) > 0.62 || height(at) > 34.0 => {
                if luck < 0.05 {
                    "boulder"
                } else {
                    continue;
                }
            }
            () if luck < woods * 0.75 + 0.012 => {
                if kind > 0.85 {
                    "pine"
                } else if kind > 0.42 {
                    "oak"
                } else {
                    "birch"
                }
            }
            () if luck > 0.96 => "bush",
            () if luck > 0.94 => "rock",
            () => continue,
        };
        let is_near = |others: &[Thing], distance| others.iter().any(|other| other.at.xz().distance(at) < distance);
        if height(at) > 0.2
            && at.distance(VILLAGE) > 25.0
            && at.distance(MILL) > 13.0
            && !is_near(taken, 7.0)
            && !is_near(&things, 3.2)
        {
            things.push(Thing {
                scale: Vec3::splat(0.8 + 0.55 * random.f32()),
                ..standing(type_name, at, random.f32() * TAU)
            });
        }
    }
    things
}

pub fn write(root: &Path) -> Result<()> {
    stock::write(root)?;
    let mut things = village();
    things.extend(wilderness(&things));
    let number_at =
        |cell: IVec2| ZONES.iter().position(|&(x, y, _)| IVec2::new(x, y) == cell).map_or(-1, |it| it as i32);
    let mut zones = Vec::new();
    for (number, (column, row, comment)) in ZONES.into_iter().enumerate() {
        let cell = IVec2::new(column, row);
        let centre = cell.as_vec2() * ZONE_SIZE;
        let sample =
            |at| ((height(at) - LOWEST) / (HIGHEST - LOWEST), height(at) < WATER_LEVEL - 1.0 || slope(at) > 1.0);
        write_image(&root.join(format!("Terrain/zone{number}.png")), lim_tex(centre, ZONE_SIZE as u32, sample))?;
        let links = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y].map(|step| number_at(cell + step).to_string());
        zones.push(Zone {
            comment,
            declarations: stock::declarations(|name| number == 0 && things.iter().any(|thing| thing.type_name == name)),
            terrain_type: format!("nanoterra{}", number + 1),
            centre: centre.extend(0.0).xzy(),
            terrain_properties: vec![
                format!("Neighbors = {};", links.join("; ")),
                format!("LimTex = Terrain\\zone{number}.png;"),
                format!("Size = {ZONE_SIZE}; {ZONE_SIZE};"),
                format!("HeightRange = {LOWEST}; {HIGHEST};"),
            ],
            things: things
                .iter()
                .filter(|thing| (thing.at.xz() / ZONE_SIZE).round().as_ivec2() == cell)
                .copied()
                .collect(),
        });
    }
    write_file(&root.join("valley.map"), map_text::write(&zones))
}
