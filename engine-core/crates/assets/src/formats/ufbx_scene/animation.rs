//! Takes. The library bakes their curves, layers and pivots into plain keys, whose times are in seconds.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::Vec4;

use super::mesh::blend_channels;
use super::{UfbxError, allocator, memory_limit, vector};
use crate::builder::finite_or_zero;
use crate::formats::handedness::{FLIP_ROTATION, FLIP_Z};
use crate::rig::{Clip, Curve, Track};

/// A clip for each take that does anything.
pub fn clips(scene: &ufbx::Scene, file_size: usize) -> Result<Vec<Clip>, UfbxError> {
    let mut clips = Vec::new();
    let mut keys_left = memory_limit(file_size) / size_of::<(f32, Vec4)>();
    for take in &scene.anim_stacks {
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(file_size),
            result_allocator: allocator(file_size),
            key_reduction_enabled: true,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options)?;
        let tracks = tracks(scene, &baked);
        let curves = || tracks.iter().flat_map(|track| track.curves().into_iter().chain(&track.weights));
        let keys = curves().map(|curve| curve.times.len()).sum();
        keys_left = keys_left.checked_sub(keys).ok_or(UfbxError::TooLarge)?;
        // Most still models have a take that holds everything in place. For a skin, such a take is a pose.
        let moves = curves().any(|curve| curve.values.iter().any(|value| *value != curve.values[0]));
        if moves || (keys > 0 && !scene.skin_deformers.is_empty()) {
            let mut clip = Clip::new(take.element.name.to_string(), 1.0, tracks);
            // Several takes may be stretches of the same curves.
            let (begin, end) = (take.time_begin as f32, take.time_end as f32);
            if begin < end && (end - begin).is_finite() && begin < clip.ticks.1 && end > clip.ticks.0 {
                clip.ticks = (begin.max(clip.ticks.0), end.min(clip.ticks.1));
            }
            clips.push(clip);
        }
    }
    shorten_names(&mut clips);
    Ok(clips)
}

fn tracks(scene: &ufbx::Scene, baked: &ufbx::BakedAnim) -> Vec<Track> {
    let mut tracks = BTreeMap::new();
    for source in &baked.nodes {
        let node = source.typed_id as usize;
        let rotation = |key: &ufbx::BakedQuat| {
            let ufbx::Quat { x, y, z, w } = key.value;
            (key.time, Vec4::from([x, y, z, w].map(|number| finite_or_zero(number as f32))) * FLIP_ROTATION)
        };
        let track = Track {
            node,
            position: curve(
                source.translation_keys.iter().map(|key| (key.time, (vector(key.value) * FLIP_Z).extend(0.0))),
            ),
            rotation: curve(source.rotation_keys.iter().map(rotation)),
            scale: curve(source.scale_keys.iter().map(|key| (key.time, vector(key.value).extend(0.0)))),
            weights: Vec::new(),
        };
        tracks.insert(node, track);
    }

    let mut weights_of_channel = HashMap::new();
    for element in &baked.elements {
        if let Some(percent) = element.props.iter().find(|property| property.name == "DeformPercent") {
            let weights = curve(percent.keys.iter().map(|key| (key.time, vector(key.value).extend(0.0) / 100.0)));
            weights_of_channel.insert(element.element_id, weights);
        }
    }
    for mesh in &scene.meshes {
        let of_channel = |channel: &ufbx::BlendChannel| weights_of_channel.get(&channel.element.element_id).cloned();
        let weights: Vec<_> = blend_channels(mesh).map(|channel| of_channel(channel).unwrap_or_default()).collect();
        if weights.iter().any(|curve| !curve.times.is_empty()) {
            for node in mesh.element.instances.iter().map(|node| node.element.typed_id as usize) {
                tracks.entry(node).or_insert_with(|| Track { node, ..Track::default() }).weights.clone_from(&weights);
            }
        }
    }
    tracks.into_values().collect()
}

fn curve(keys: impl Iterator<Item = (f64, Vec4)>) -> Curve {
    let (times, values) = keys.map(|(time, value)| (finite_or_zero(time as f32), value)).unzip();
    Curve { times, values, ..Curve::default() }
}

/// Turns Blender's `Armature|Walk` into the `Walk` of its glTF twin, if all clips can still be told apart.
fn shorten_names(clips: &mut [Clip]) {
    let short = |clip: &Clip| clip.name.rsplit('|').next().unwrap_or_default().to_owned();
    if clips.iter().map(short).collect::<HashSet<_>>().len() == clips.len() {
        for clip in clips {
            clip.name = short(clip);
        }
    }
}
