//! The time of day, sky and weather of a location. They are properties of its first terrain.
//!
//! Their names start with `Env`, since a stored map may have a game's own `Fog` or `Sky` there.

use super::reading::SettingsObjectExt;
use crate::locations::Location;
use crate::map::{Map, MapExt};
use crate::object::Object;
use crate::project::setting::{Setting, Settings, TURN};

/// The property that holds the path of a location's panorama.
pub const PANORAMA: &str = "EnvPanorama";

#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    pub hour: f64,
    /// How many minutes of play a whole day takes. At 0 the hour stands still.
    pub day_minutes: f64,
    /// How many degrees above the horizon the sun is at noon.
    pub sun_height: f64,
    /// How many degrees the sun's whole path is turned about Y. At 0 it rises at +X.
    pub sun_turn: f64,
    /// A factor on the light of the sun and the moon.
    pub sun: f64,
    /// A factor on the sky and its light.
    pub ambient: f64,
    /// A tint on the sky and its light.
    pub ambient_colour: [u8; 3],
    /// Whether there is no sky and no sun, but only an even light.
    pub is_indoors: bool,
    /// The path of an image to show in place of the computed sky, or nothing.
    pub panorama: String,
    pub panorama_turn: f64,
    /// The share of the sky that clouds cover.
    pub clouds: f64,
    /// How far one can see. At 0, only the camera's own limit hides anything.
    pub fog_distance: f64,
    /// How thick the fog is that lies below `fog_height`.
    pub ground_fog: f64,
    /// A height in the world.
    pub fog_height: f64,
    /// A tint on both kinds of fog.
    pub fog_colour: [u8; 3],
    /// In units a second.
    pub wind: f64,
    /// Which way the wind blows, in degrees to the right of +Z.
    pub wind_direction: f64,
    /// In stops. Each one doubles the picture's light.
    pub exposure: f64,
}

const CLEAR_DAY: Environment = Environment {
    hour: 14.5,
    day_minutes: 0.0,
    sun_height: 58.0,
    sun_turn: 0.0,
    sun: 1.0,
    ambient: 1.0,
    ambient_colour: [255; 3],
    is_indoors: false,
    panorama: String::new(),
    panorama_turn: 0.0,
    clouds: 0.3,
    fog_distance: 0.0,
    ground_fog: 0.0,
    fog_height: 2.0,
    fog_colour: [255; 3],
    wind: 3.0,
    wind_direction: 60.0,
    exposure: 0.0,
};

/// A name, and what makes its environment out of a clear day.
type Preset = (&'static str, fn(Environment) -> Environment);

/// Environments to start from.
pub const PRESETS: [Preset; 7] = [
    ("day", |day| day),
    ("dawn", |day| Environment { hour: 6.5, clouds: 0.35, ground_fog: 0.15, wind: 1.0, ..day }),
    ("dusk", |day| Environment { hour: 17.8, clouds: 0.4, ..day }),
    ("night", |day| Environment { hour: 22.5, clouds: 0.2, wind: 2.0, ..day }),
    ("overcast", |day| Environment { hour: 12.0, clouds: 1.0, fog_distance: 1200.0, wind: 7.0, ..day }),
    ("mist", |day| Environment { hour: 8.0, clouds: 0.7, fog_distance: 300.0, ground_fog: 0.4, wind: 1.0, ..day }),
    ("interior", |day| Environment { is_indoors: true, ambient_colour: [205, 215, 255], wind: 0.0, ..day }),
];

impl Default for Environment {
    fn default() -> Self {
        CLEAR_DAY
    }
}

impl Settings for Environment {
    const ALL: &'static [Setting<Self>] = &[
        Setting::<Self>::number("hour", "EnvHour", [0.0, 24.0], |own| &mut own.hour)
            .with_help("The sun rises at 6 and sets at 18"),
        Setting::<Self>::number("day_minutes", "EnvDayMinutes", [0.0, 1440.0], |own| &mut own.day_minutes)
            .with_help("The minutes of play that a whole day takes. At 0 the hour stands still"),
        Setting::<Self>::number("sun_height", "EnvSunHeight", [5.0, 90.0], |own| &mut own.sun_height)
            .with_help("How many degrees above the horizon the sun is at noon"),
        Setting::<Self>::number("sun_turn", "EnvSunTurn", TURN, |own| &mut own.sun_turn)
            .with_help("Turns the sun's whole path, in degrees. At 0 it rises at +X"),
        Setting::<Self>::number("sun", "EnvSun", [0.0, 4.0], |own| &mut own.sun)
            .with_help("A factor on the light of the sun and the moon"),
        Setting::<Self>::number("ambient", "EnvAmbient", [0.0, 4.0], |own| &mut own.ambient)
            .with_help("A factor on the sky and the light that it gives"),
        Setting::<Self>::colour("ambient_colour", "EnvAmbientColour", |own| &mut own.ambient_colour)
            .with_help("A tint on the sky and the light that it gives"),
        Setting::<Self>::flag("indoors", "EnvIndoors", |own| &mut own.is_indoors)
            .with_help("No sun and no sky: only an even light. Lamps that are on at night are on"),
        Setting::<Self>::text("panorama", PANORAMA, |own| &mut own.panorama)
            .with_help("The path of an HDR or EXR image to show in place of the computed sky"),
        Setting::<Self>::number("panorama_turn", "EnvPanoramaTurn", TURN, |own| &mut own.panorama_turn)
            .with_help("Turns the panorama, in degrees"),
        Setting::<Self>::number("clouds", "EnvClouds", [0.0, 1.0], |own| &mut own.clouds)
            .with_help("The share of the sky that clouds cover. Past half, they dim the sun"),
        Setting::<Self>::number("fog_distance", "EnvFogDistance", [0.0, 100_000.0], |own| &mut own.fog_distance)
            .with_help("How far one can see through the fog. At 0 there is none"),
        Setting::<Self>::number("ground_fog", "EnvGroundFog", [0.0, 1.0], |own| &mut own.ground_fog)
            .with_help("How thick the fog is that lies below its height"),
        Setting::<Self>::number("fog_height", "EnvFogHeight", [-100_000.0, 100_000.0], |own| &mut own.fog_height)
            .with_help("The height in the world up to which ground fog lies"),
        Setting::<Self>::colour("fog_colour", "EnvFogColour", |own| &mut own.fog_colour)
            .with_help("A tint on both kinds of fog"),
        Setting::<Self>::number("wind", "EnvWind", [0.0, 30.0], |own| &mut own.wind)
            .with_help("The wind in units a second. It moves the clouds, and the types that sway"),
        Setting::<Self>::number("wind_direction", "EnvWindDirection", TURN, |own| &mut own.wind_direction)
            .with_help("Which way the wind blows, in degrees to the right of +Z"),
        Setting::<Self>::number("exposure", "EnvExposure", [-8.0, 8.0], |own| &mut own.exposure)
            .with_help("In stops: each one doubles the picture's light"),
    ];
}

impl Environment {
    pub fn of(map: &Map, location: &Location) -> Self {
        environment_holder(map, location).map_or(CLEAR_DAY, |terrain| CLEAR_DAY.with_those_of(&terrain))
    }

    /// The preset with this name, in any letter case.
    pub fn preset(name: &str) -> Option<Self> {
        PRESETS.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, make)| make(CLEAR_DAY))
    }

    /// The hour after so many seconds of play.
    pub fn hour_after(&self, seconds: f64) -> f64 {
        let hours = seconds / 60.0 / self.day_minutes * 24.0;
        if hours.is_finite() { (self.hour + hours).rem_euclid(24.0) } else { self.hour }
    }
}

/// The paths of the panoramas of a map's locations.
pub fn panoramas(map: &Map) -> impl Iterator<Item = String> {
    map.locations().all().iter().map(|location| Environment::of(map, location).panorama).filter(|path| !path.is_empty())
}

/// The terrain whose properties are a location's environment.
pub fn environment_holder<'a>(map: &'a Map, location: &Location) -> Option<Object<'a>> {
    map.zones()[location.zones()].iter().find_map(|zone| zone.terrain_object())
}
