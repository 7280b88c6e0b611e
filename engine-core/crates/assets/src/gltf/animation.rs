//! Animations, whose times are in seconds.

use std::collections::BTreeMap;

use glam::Vec4;
use gltf::json::animation::{self, Property};
use gltf::json::validation::Checked::Valid;

use super::{Document, FLIP_Z};
use crate::rig::{Clip, Curve, Interpolation, Track};

/// `place_of` gives each of the file's nodes its place in the rig.
pub fn clips(document: &Document<'_>, place_of: &[Option<usize>]) -> Result<Vec<Clip>, String> {
    let animations = document.root.animations.iter().enumerate();
    animations
        .map(|(index, it)| clip(document, it, place_of).map_err(|cause| format!("animation {index}: {cause}")))
        .collect()
}

fn clip(document: &Document<'_>, source: &animation::Animation, place_of: &[Option<usize>]) -> Result<Clip, String> {
    let mut tracks: BTreeMap<usize, Track> = BTreeMap::new();
    for channel in &source.channels {
        let Some(&Some(node)) = place_of.get(channel.target.node.value()) else { continue };
        let track = tracks.entry(node).or_insert_with(|| Track { node, ..Track::default() });
        let (curve, to_map_space) = match channel.target.path {
            Valid(Property::Translation) => (&mut track.position, FLIP_Z.extend(0.0)),
            Valid(Property::Rotation) => (&mut track.rotation, Vec4::new(-1.0, -1.0, 1.0, 1.0)),
            Valid(Property::Scale) => (&mut track.scale, Vec4::ONE),
            _ => continue,
        };
        let sampler = source.samplers.get(channel.sampler.value()).ok_or("a channel's sampler does not exist")?;
        let (interpolation, values_per_key) = match sampler.interpolation {
            Valid(animation::Interpolation::Step) => (Interpolation::Step, 1),
            Valid(animation::Interpolation::CubicSpline) => (Interpolation::Cubic, 3),
            _ => (Interpolation::Linear, 1),
        };
        let times = document.floats::<1>(sampler.input)?.into_flattened();
        let values: Vec<_> =
            document.floats(sampler.output)?.into_iter().map(|it| Vec4::from(it) * to_map_space).collect();
        if values.len() < times.len() * values_per_key {
            return Err(format!("a sampler has {} values for {} keys", values.len(), times.len()));
        }
        *curve = Curve { interpolation, times, values };
    }
    Ok(Clip::new(source.name.clone().unwrap_or_default(), 1.0, tracks.into_values().collect()))
}
