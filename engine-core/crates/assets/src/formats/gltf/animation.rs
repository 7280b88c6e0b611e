//! Animations, whose times are in seconds.

use std::collections::BTreeMap;

use glam::Vec4;
use gltf::json::animation::{self, Property};
use gltf::json::validation::Checked::Valid;

use super::document::Document;
use super::error::GltfError;
use crate::formats::handedness::{FLIP_ROTATION, FLIP_Z};
use crate::rig::{Clip, Curve, Interpolation, Track};

/// A clip for each animation. `rig_indices` gives each of the file's nodes its index in the rig.
pub fn clips(document: &Document<'_>, rig_indices: &[Option<usize>]) -> Result<Vec<Clip>, GltfError> {
    let mut clips = Vec::new();
    for (index, source) in document.root.animations.iter().enumerate() {
        clips.push(clip(document, source, rig_indices).map_err(|error| error.within("animation", index))?);
    }
    Ok(clips)
}

fn clip(
    document: &Document<'_>,
    source: &animation::Animation,
    rig_indices: &[Option<usize>],
) -> Result<Clip, GltfError> {
    let mut tracks: BTreeMap<usize, Track> = BTreeMap::new();
    for channel in &source.channels {
        let Some(&Some(node)) = rig_indices.get(channel.target.node.value()) else { continue };
        let track = tracks.entry(node).or_insert_with(|| Track { node, ..Track::default() });
        let Valid(property) = channel.target.path else { continue };
        let sampler = source.samplers.get(channel.sampler.value()).ok_or(GltfError::NoSuchSampler)?;
        let (interpolation, values_per_key) = match sampler.interpolation {
            Valid(animation::Interpolation::Step) => (Interpolation::Step, 1),
            Valid(animation::Interpolation::CubicSpline) => (Interpolation::Cubic, 3),
            _ => (Interpolation::Linear, 1),
        };
        let times = document.floats::<1>(sampler.input)?.into_flattened();
        let (curve, to_map_space) = match property {
            Property::Translation => (&mut track.position, FLIP_Z.extend(0.0)),
            Property::Rotation => (&mut track.rotation, FLIP_ROTATION),
            Property::Scale => (&mut track.scale, Vec4::ONE),
            Property::MorphTargetWeights => {
                let weights = document.floats::<1>(sampler.output)?.into_flattened();
                let targets = weights.len().checked_div(times.len() * values_per_key).unwrap_or(0);
                document.reserve((weights.len() * size_of::<Vec4>() + targets * size_of::<Curve>()) as u64)?;
                // Each value lists the weights of all targets.
                let curve_of = |target| {
                    let values = weights[target..].iter().step_by(targets).map(|weight| Vec4::X * *weight).collect();
                    Curve { interpolation, times: times.clone(), values }
                };
                track.weights = (0..targets).map(curve_of).collect();
                continue;
            }
        };
        let values: Vec<_> =
            document.floats(sampler.output)?.into_iter().map(|value| Vec4::from(value) * to_map_space).collect();
        if values.len() < times.len() * values_per_key {
            return Err(GltfError::TooFewValues { values: values.len(), keys: times.len() });
        }
        *curve = Curve { interpolation, times, values };
    }
    Ok(Clip::new(source.name.clone().unwrap_or_default(), 1.0, tracks.into_values().collect()))
}
