//! The time of day in a game, and how one location's look gives way to the next.

use std::sync::Arc;

use engine_assets::LoadMode;
use engine_assets::panorama::Panorama;
use engine_level::Level;
use engine_level::lighting::{Lighting, panorama_of};
use engine_level::terrain::noise::smoothstep;
use engine_map::ZoneId;
use engine_map::look::{Environment, environment_holder};

/// How long the look takes to blend after the player has come into another location.
const BLEND_SECONDS: f64 = 2.5;

pub struct Day {
    /// The environment of the player's location.
    environment: Environment,
    /// The first zone of that location.
    location: Option<ZoneId>,
    /// How many hours the game has moved every location's clock on.
    pub hours_skipped: f64,
    /// The panorama of that location, held so that it is not freed as unused.
    panorama: Option<Arc<Panorama>>,
    /// What was shown when the player came into this location, and the game time then.
    before: Option<(Lighting, f64)>,
}

impl Day {
    pub fn new(level: &Level, zone: ZoneId) -> Self {
        let mut day = Self {
            environment: Environment::default(),
            location: None,
            hours_skipped: 0.0,
            panorama: None,
            before: None,
        };
        day.follow(level, zone, 0.0);
        day.before = None;
        // A game starts under its own sky. Later ones load while the look blends.
        day.hold_panorama(level, LoadMode::Wait);
        day
    }

    /// Takes the environment of the zone that the player is in.
    pub fn follow(&mut self, level: &Level, zone: ZoneId, time: f64) {
        // A guest's time goes back when its host starts again.
        self.before.take_if(|(_, since)| time < *since);
        let Some(location) = level.map.location_of(zone) else { return };
        let first_zone = environment_holder(&level.map, location).map(|terrain| terrain.zone().id());
        if first_zone != self.location {
            self.before = Some((self.lighting(level, time), time));
            self.location = first_zone;
        }
        self.environment = Environment::of(&level.map, location);
        self.hold_panorama(level, LoadMode::Background);
    }

    fn hold_panorama(&mut self, level: &Level, load_mode: LoadMode) {
        self.panorama = panorama_of(level, &self.environment, load_mode);
    }

    pub fn hour(&self, time: f64) -> f64 {
        (self.environment.hour_after(time) + self.hours_skipped).rem_euclid(24.0)
    }

    pub fn set_hour(&mut self, hour: f64, time: f64) {
        if hour.is_finite() {
            self.hours_skipped = hour - self.environment.hour_after(time);
        }
    }

    pub fn lighting(&self, level: &Level, time: f64) -> Lighting {
        let mut now = Lighting::of(level, &self.environment, self.hour(time), LoadMode::Background);
        if let Some((before, since)) = &self.before {
            now.wind_start = before.wind_travel(*since) - now.wind_travel(*since);
        }
        match &self.before {
            Some((before, since)) if time - since < BLEND_SECONDS => {
                before.blended(&now, smoothstep(time - since, 0.0, BLEND_SECONDS) as f32)
            }
            _ => now,
        }
    }
}
