//! The clips that a character stands, walks and runs with.

use engine_assets::Model;
use engine_assets::rig::Pace;
use engine_map::project::ObjectType;

use crate::world::{Actor, ComponentId};

/// How many times as fast a walk plays where it has to serve as a run.
const WALK_AS_RUN: f64 = 1.5;

/// A clip for each [`Pace`], with how many times as fast as usual it plays.
pub struct PaceClips([(String, f64); 3]);

impl PaceClips {
    /// The clips that a type names, or else those whose names suggest each pace. With neither, the model's first clip
    /// that moves plays.
    pub fn of(model: &Model, listed: Option<&ObjectType>) -> Self {
        let rig = &model.rig;
        let find = |pace: Pace| {
            let named =
                listed.and_then(|listed| rig.clip_named(listed.model_settings.pace_clips[pace as usize].as_ref()?));
            let clip = &rig.clips[named.or_else(|| rig.likely_clip(pace))?];
            let rate = listed.and_then(|listed| listed.ticks_per_second).unwrap_or(clip.ticks_per_second);
            Some((clip.name.clone(), f64::from(rate / clip.ticks_per_second)))
        };
        let [idle, walk, run] = Pace::ALL.map(find);
        let any = || (String::new(), 1.0);
        let walk = walk.or_else(|| run.clone().map(|(name, speed)| (name, speed / WALK_AS_RUN))).unwrap_or_else(any);
        let run = run.unwrap_or_else(|| (walk.0.clone(), walk.1 * WALK_AS_RUN));
        Self([idle.unwrap_or_else(any), walk, run])
    }

    pub fn name(&self, pace: Pace) -> &str {
        &self.0[pace as usize].0
    }

    /// Has a component blend into the clip of a pace, played so many times as fast.
    pub fn play(&self, actor: &mut Actor, component: ComponentId, pace: Pace, speed: f64) {
        let (name, own_speed) = &self.0[pace as usize];
        actor.play_clip(component, name, own_speed * speed);
    }
}
