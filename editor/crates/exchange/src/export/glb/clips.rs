//! Clips as glTF animations.
//!
//! Each clip of a type is one animation. It moves the objects that play it, and the first object of the type, so that
//! every clip is in the file without being there for every object. A viewer plays one animation at a time, so where the
//! level has several, one more comes first that plays them all.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use engine_assets::Model;
use engine_assets::rig::{Clip, Curve, Interpolation, Rig, Track, decompose, unit_rotation};
use glam::Vec4;
use gltf::json::animation::{self, Animation, Channel, Property, Sampler, Target};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node};

use super::file::GlbFile;
use super::rigged::Skeleton;

pub const ALL_AT_ONCE: &str = "level";
/// The most times that a short clip is repeated to fill the animation of the whole level.
const MAX_PLAYS: usize = 32;

/// The objects of one type that have one model.
pub struct Cast {
    pub type_name: String,
    pub model: Arc<Model>,
    pub skeleton: Rc<Skeleton>,
    /// What the type has in place of the clips' own rates.
    pub ticks_per_second: Option<f32>,
    /// The root of each object's skeleton, and the clip that it plays.
    pub objects: Vec<(Index<Node>, usize)>,
}

impl Cast {
    fn seconds(&self, clip: usize) -> f32 {
        let clip = &self.model.rig.clips[clip];
        (clip.ticks.1 - clip.ticks.0) / self.ticks_per_second.unwrap_or(clip.ticks_per_second)
    }

    fn players_of(&self, clip: usize) -> Vec<Index<Node>> {
        self.objects.iter().filter(|(_, own)| *own == clip).map(|(root, _)| *root).collect()
    }
}

/// How a clip's ticks become an animation's seconds.
#[derive(Clone, Copy)]
struct Timing {
    /// How long one play takes.
    seconds: f32,
    plays: usize,
}

pub fn add_all(file: &mut GlbFile, casts: &[Cast]) {
    let mut clips: Vec<_> =
        casts.iter().flat_map(|cast| (0..cast.model.rig.clips.len()).map(move |clip| (cast, clip))).collect();
    let is_played = |(cast, clip): &(&Cast, usize)| cast.objects.iter().any(|(_, own)| own == clip);
    clips.sort_by_key(|clip| !is_played(clip));
    let played = &clips[..clips.partition_point(is_played)];

    let mut names = HashSet::new();
    if played.len() > 1 {
        names.insert(ALL_AT_ONCE.to_owned());
        let longest = played.iter().map(|(cast, clip)| cast.seconds(*clip)).fold(0.0, f32::max);
        let mut all = AnimationBuilder::default();
        for &(cast, clip) in played {
            // Each is fitted to a whole number of plays, so that none jumps where the animation loops.
            let seconds = cast.seconds(clip);
            let plays = if seconds > 0.0 { ((longest / seconds).round() as usize).clamp(1, MAX_PLAYS) } else { 1 };
            all.add(file, cast, clip, &cast.players_of(clip), Timing { seconds: longest / plays as f32, plays });
        }
        all.finish(file, ALL_AT_ONCE.to_owned());
    }
    for (cast, clip) in clips {
        let mut roots = cast.players_of(clip);
        roots.extend(cast.objects.first().filter(|(_, own)| *own != clip).map(|(root, _)| *root));
        let mut own = AnimationBuilder::default();
        own.add(file, cast, clip, &roots, Timing { seconds: cast.seconds(clip), plays: 1 });
        own.finish(file, free_name(&mut names, &cast.model.rig.clips[clip].name, &cast.type_name));
    }
}

fn free_name(taken: &mut HashSet<String>, clip: &str, type_name: &str) -> String {
    let with_type = format!("{type_name} {clip}").trim().to_owned();
    let mut name = if clip.is_empty() { with_type.clone() } else { clip.to_owned() };
    let mut number = 0;
    while !taken.insert(name.to_lowercase()) {
        number += 1;
        name = if number == 1 { with_type.clone() } else { format!("{with_type} {number}") };
    }
    name
}

#[derive(Default)]
struct AnimationBuilder {
    samplers: Vec<Sampler>,
    channels: Vec<Channel>,
}

/// The keys of one property of one node. Each key has the same number of values.
struct Keys {
    property: Property,
    interpolation: Interpolation,
    ticks: Vec<f32>,
    values: Vec<Vec4>,
}

impl AnimationBuilder {
    /// Has the objects with these roots play a clip.
    fn add(&mut self, file: &mut GlbFile, cast: &Cast, clip: usize, roots: &[Index<Node>], timing: Timing) {
        let rig = &cast.model.rig;
        let clip = &rig.clips[clip];
        let mut seen = HashSet::new();
        // Where a file has two tracks for a node, the last one counts.
        for track in clip.tracks.iter().rev() {
            let Some(node) = cast.skeleton.index_of(track.node) else { continue };
            let weights = weight_keys(rig, track).filter(|_| cast.skeleton.has_mesh_at(node));
            for keys in transform_keys(track).chain(weights).filter(|keys| seen.insert((node, keys.property as u8))) {
                // A property that stays at rest needs no channel, but an animation needs at least one.
                if is_at_rest(rig, track, &keys) && !self.channels.is_empty() {
                    continue;
                }
                let sampler = Index::new(self.samplers.len() as u32);
                self.samplers.push(write_keys(file, &keys, clip, timing));
                for root in roots {
                    let node = Index::new((root.value() + node) as u32);
                    let target = Target { node, path: Valid(keys.property), extensions: None, extras: None };
                    self.channels.push(Channel { sampler, target, extensions: None, extras: None });
                }
            }
        }
    }

    fn finish(self, file: &mut GlbFile, name: String) {
        let Self { samplers, channels } = self;
        if !channels.is_empty() {
            file.root.push(Animation { name: Some(name), samplers, channels, extensions: None, extras: None });
        }
    }
}

fn transform_keys(track: &Track) -> impl Iterator<Item = Keys> {
    let curves = [
        (Property::Translation, &track.position),
        (Property::Rotation, &track.rotation),
        (Property::Scale, &track.scale),
    ];
    curves.into_iter().filter(|(_, curve)| !curve.times.is_empty()).map(|(property, curve)| {
        let Curve { interpolation, times, values } = curve;
        let (interpolation, values) = match (interpolation, times.len()) {
            // A spline needs two keys.
            (Interpolation::Cubic, 1) => (Interpolation::Step, &values[1..2]),
            (Interpolation::Cubic, count) => (Interpolation::Cubic, &values[..count * 3]),
            (other, count) => (*other, &values[..count]),
        };
        Keys { property, interpolation, ticks: times.clone(), values: values.to_vec() }
    })
}

/// The weights of all of a node's morph targets, which glTF keys together.
fn weight_keys(rig: &Rig, track: &Track) -> Option<Keys> {
    const STEPS_OF_A_SPLINE: usize = 4;
    let interpolation = track.weights.iter().find(|curve| !curve.times.is_empty())?.interpolation;
    let mut ticks: Vec<f32> = track.weights.iter().flat_map(|curve| &curve.times).copied().collect();
    ticks.sort_by(f32::total_cmp);
    ticks.dedup();
    if interpolation == Interpolation::Cubic {
        let between = |pair: &[f32]| {
            let [from, to] = [pair[0], pair[1]];
            (0..STEPS_OF_A_SPLINE).map(move |step| from + (to - from) * step as f32 / STEPS_OF_A_SPLINE as f32)
        };
        ticks = ticks.windows(2).flat_map(between).chain(ticks.last().copied()).collect();
    }
    let morphs: Vec<_> = rig.morphs.iter().filter(|morph| morph.node == track.node).collect();
    let weights_at =
        |tick: f32| morphs.iter().map(move |morph| track.weight(morph.target, tick).unwrap_or(morph.rest_weight));
    let values: Vec<_> = ticks.iter().copied().flat_map(weights_at).map(Vec4::splat).collect();
    let interpolation = if interpolation == Interpolation::Step { interpolation } else { Interpolation::Linear };
    (!values.is_empty()).then_some(Keys { property: Property::MorphTargetWeights, interpolation, ticks, values })
}

fn is_at_rest(rig: &Rig, track: &Track, keys: &Keys) -> bool {
    const TOLERANCE: f32 = 1e-5;
    let (scale, rotation, position) = decompose(&rig.nodes[track.node].rest);
    let is_rest = |value: &Vec4| match keys.property {
        Property::Translation => value.truncate().abs_diff_eq(position, TOLERANCE),
        Property::Rotation => unit_rotation(*value).abs_diff_eq(rotation, TOLERANCE),
        Property::Scale => value.truncate().abs_diff_eq(scale, TOLERANCE),
        Property::MorphTargetWeights => false,
    };
    keys.values.iter().all(is_rest)
}

fn write_keys(file: &mut GlbFile, keys: &Keys, clip: &Clip, timing: Timing) -> Sampler {
    let (first, last) = clip.ticks;
    let seconds_a_tick = if last > first { timing.seconds / (last - first) } else { 1.0 };
    let mut times = Vec::<f32>::new();
    for play in 0..timing.plays {
        for tick in &keys.ticks {
            let time = play as f32 * timing.seconds + (tick.clamp(first, last) - first) * seconds_a_tick;
            // Times must rise, even where one play ends and the next begins.
            times.push(times.last().map_or(time, |before| time.max(before.next_up())));
        }
    }
    let is_spline = keys.interpolation == Interpolation::Cubic;
    let values =
        keys.values.iter().enumerate().cycle().take(keys.values.len() * timing.plays).map(|(index, value)| match keys
            .property
        {
            _ if is_spline && index % 3 != 1 => *value / seconds_a_tick,
            Property::Rotation => unit_rotation(*value).into(),
            _ => *value,
        });
    let output = match keys.property {
        Property::Translation => file.add_floats(values.map(|value| [value.x, value.y, -value.z]), None),
        Property::Rotation => file.add_floats(values.map(|value| [-value.x, -value.y, value.z, value.w]), None),
        Property::Scale => file.add_floats(values.map(|value| value.truncate().to_array()), None),
        Property::MorphTargetWeights => file.add_floats(values.map(|value| [value.x]), None),
    };
    let interpolation = Valid(match keys.interpolation {
        Interpolation::Step => animation::Interpolation::Step,
        Interpolation::Linear => animation::Interpolation::Linear,
        Interpolation::Cubic => animation::Interpolation::CubicSpline,
    });
    let input = file.add_floats(times.into_iter().map(|time| [time]), None);
    Sampler { input, output, interpolation, extensions: None, extras: None }
}
