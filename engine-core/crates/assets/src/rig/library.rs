//! Clips that are kept in a file of their own, as Mixamo's and those of many Unity kits are.
//!
//! They move the nodes of the same names in a character, so the two must have been made on one skeleton.

use std::collections::{HashMap, HashSet};

use glam::Vec4;

use super::{Clip, Curve, Node, Rig, Track, decompose};

/// The share of the nodes that its clips move which a character must have. Some lack fingers or a cape.
const LEAST_SHARED: f32 = 0.75;

pub struct ClipLibrary {
    /// The name of each node that its tracks count by, without a namespace.
    node_names: Vec<String>,
    pub clips: Vec<Clip>,
    /// The names of the nodes that its file has keys for.
    keyed: HashSet<String>,
}

impl ClipLibrary {
    /// The moving clips of a file. A lone one is named after the file, or after what follows its `@`, since its own
    /// name is mostly the exporter's.
    pub fn new(rig: &Rig, file_stem: &str) -> Self {
        let node_names: Vec<_> = rig.nodes.iter().map(|node| bone_name(&node.name).to_owned()).collect();
        let mut clips: Vec<_> = rig.clips.iter().filter(|clip| clip.seconds() > 0.0).cloned().collect();
        if let [only] = &mut clips[..] {
            only.name = file_stem.rsplit('@').next().unwrap_or(file_stem).to_owned();
        }
        let tracks = clips.iter().flat_map(|clip| &clip.tracks);
        let keyed = tracks.map(|track| node_names[track.node].clone()).filter(|name| !name.is_empty()).collect();
        for clip in &mut clips {
            hold_unkeyed_joints(clip, rig);
        }
        Self { node_names, clips, keyed }
    }

    /// Whether it was made for the skeleton that has these nodes.
    pub fn fits(&self, nodes: &[Node]) -> bool {
        let names: HashSet<_> = nodes.iter().map(|node| bone_name(&node.name)).collect();
        let shared = self.keyed.iter().filter(|name| names.contains(name.as_str())).count();
        shared > 0 && shared as f32 >= self.keyed.len() as f32 * LEAST_SHARED
    }

    /// Its clips, with tracks for those of these nodes that it has.
    pub(crate) fn clips_for(&self, nodes: &[Node]) -> Vec<Clip> {
        let named = nodes.iter().enumerate().rev().filter(|(_, node)| !node.name.is_empty());
        let index_of: HashMap<_, _> = named.map(|(index, node)| (bone_name(&node.name), index)).collect();
        let moved =
            |track: &Track| Some(Track { node: *index_of.get(&*self.node_names[track.node])?, ..track.clone() });
        let fitted = |clip: &Clip| Clip {
            tracks: clip.tracks.iter().filter_map(moved).collect(),
            name: clip.name.clone(),
            ..*clip
        };
        self.clips.iter().map(fitted).collect()
    }
}

/// Each download from Mixamo may have another namespace, such as `mixamorig1:Hips`.
fn bone_name(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

/// Gives a key to each rotation that a clip leaves at rest, since the character may rest in another pose.
fn hold_unkeyed_joints(clip: &mut Clip, rig: &Rig) {
    let with_track: HashSet<_> = clip.tracks.iter().map(|track| track.node).collect();
    // Parents come first, so one pass finds all that hangs from a node with keys.
    let mut is_moved = Vec::<bool>::new();
    for (index, node) in rig.nodes.iter().enumerate() {
        let has_moved_parent = node.parent.is_some_and(|parent| is_moved[parent]);
        is_moved.push(has_moved_parent || with_track.contains(&index));
        if has_moved_parent && !with_track.contains(&index) {
            clip.tracks.push(Track { node: index, ..Track::default() });
        }
    }
    for track in clip.tracks.iter_mut().filter(|track| track.rotation.times.is_empty()) {
        let (_, rotation, _) = decompose(&rig.nodes[track.node].rest);
        track.rotation = Curve { times: vec![clip.ticks.0], values: vec![Vec4::from(rotation)], ..Curve::default() };
    }
}
