//! A model's triangles, with their bounds and ray casts.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use easy_ext::ext;
use engine_base::light::Light;
use engine_base::prelude::*;
use engine_base::space::{Bounds, Ray};
use glam::Vec3;
use parry3d::query::RayCast;
use parry3d::shape::Triangle;

use super::collider::Collider;
use super::material::Material;
use super::piece::Piece;
use super::surface::Surface;
use super::variant_cache::VariantCache;
use super::vertex::Vertex;
use crate::error::AssetError;
use crate::rig::{Moment, Rig};

/// The triangles that share a material.
#[derive(Clone)]
pub struct Part {
    pub indices: Range<u32>,
    pub material: Material,
}

/// The triangles that one node of the file places.
#[derive(Clone)]
pub struct NodeMesh {
    pub node: Option<usize>,
    pub vertices: Range<u32>,
    /// Each part that it has triangles in, with where those are among the model's indices.
    pub runs: Vec<(usize, Range<u32>)>,
    /// The joint of its own node, and then those of its skin. There are none in a model without clips.
    pub joints: Range<u32>,
    pub is_skinned: bool,
}

/// A light that one node of the file places, in the model's space.
#[derive(Clone, Copy)]
pub struct NodeLight {
    pub node: usize,
    pub light: Light,
}

/// What a model's file holds besides the triangles that are drawn from near.
#[derive(Clone, Default)]
pub struct Contents {
    /// Which of its triangles belong to which node.
    pub meshes: Vec<NodeMesh>,
    /// The coarser levels of detail that its artist made, the finest first.
    pub lods: Vec<Arc<Model>>,
    /// If it has any, these stop the player in place of what is drawn.
    pub colliders: Vec<Collider>,
    pub lights: Vec<NodeLight>,
    /// What the file has that was not read, such as "cameras".
    pub unread: Vec<String>,
    pub is_right_handed: bool,
}

/// Triangles, materials and animation. Front faces are clockwise.
pub struct Model {
    // The hidden fields are read by the renderer and the editor. Games must not depend on their layout.
    #[doc(hidden)]
    pub vertices: Vec<Vertex>,
    #[doc(hidden)]
    pub indices: Vec<u32>,
    #[doc(hidden)]
    pub parts: Vec<Part>,
    #[doc(hidden)]
    pub rig: Rig,
    #[doc(hidden)]
    pub contents: Contents,
    /// What was wrong with the files that it names.
    #[doc(hidden)]
    pub warnings: Vec<AssetError>,
    bounds: Bounds,
    clip_bounds: Vec<OnceLock<Bounds>>,
    part_centres: OnceLock<Vec<Vec3>>,
    surface: OnceLock<Surface>,
    solid: OnceLock<Surface>,
    pub(super) pieces: OnceLock<Vec<Piece>>,
    pub(super) variants: VariantCache<Model>,
}

impl Model {
    /// The box around its triangles at rest.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }
}

/// Building a model, and the queries on its triangles that picking, collision and drawing need.
#[ext(ModelExt)]
pub impl Model {
    /// A model with no warnings. Every index must be that of a vertex.
    fn new(vertices: Vec<Vertex>, indices: Vec<u32>, parts: Vec<Part>, rig: Rig) -> Self {
        let mut min = Vec3::INFINITY;
        let mut max = Vec3::NEG_INFINITY;
        for vertex in &vertices {
            min = min.min(vertex.position);
            max = max.max(vertex.position);
        }
        let bounds = Bounds { min: min.as_dvec3(), max: max.as_dvec3() };
        let clip_bounds = vec![OnceLock::new(); rig.clips.len()];
        Self {
            vertices,
            indices,
            parts,
            rig,
            warnings: Vec::new(),
            bounds,
            clip_bounds,
            part_centres: OnceLock::new(),
            contents: Contents::default(),
            surface: OnceLock::new(),
            solid: OnceLock::new(),
            pieces: OnceLock::new(),
            variants: VariantCache::default(),
        }
    }

    /// A box that it stays in while it plays a clip.
    fn bounds_in_clip(&self, clip: usize) -> Bounds {
        const TIME_STEPS: usize = 32;
        const MAX_POINTS: usize = 2000;
        *self.clip_bounds[clip].get_or_init(|| {
            let points = self.vertices.iter().enumerate().step_by(self.vertices.len() / MAX_POINTS + 1);
            let mut sampled = Bounds::EMPTY;
            for step in 0..=TIME_STEPS {
                let pose = self.rig.pose(Moment { clip, progress: step as f32 / TIME_STEPS as f32 });
                for (index, vertex) in points.clone() {
                    let point = self.rig.posed_point(&pose, index, vertex.position).as_dvec3();
                    sampled = sampled.union(Bounds { min: point, max: point });
                }
            }
            // Room for what lies between the samples.
            let margin = sampled.radius() * 0.08;
            if margin.is_finite() {
                Bounds { min: sampled.min - margin, max: sampled.max + margin }
            } else {
                self.bounds
            }
        })
    }

    /// How far along a ray its nearest triangle is, `progress` (0 to 1) through a clip.
    fn cast_in_clip(&self, ray: &Ray, clip: usize, progress: f32) -> Option<f64> {
        let (enter, _) = ray.through(&self.bounds_in_clip(clip))?;
        let pose = self.rig.pose(Moment { clip, progress });
        let vertices = self.vertices.iter().enumerate();
        let points: Vec<Vec3> =
            vertices.map(|(index, vertex)| self.rig.posed_point(&pose, index, vertex.position)).collect();
        let near = parry3d::query::Ray::new(ray.at(enter).as_vec3(), ray.direction.as_vec3());
        let hits = self.indices.as_chunks().0.iter().filter_map(|corners: &[u32; 3]| {
            Triangle::from(corners.map(|corner| points[corner as usize])).cast_local_ray(&near, f32::MAX, false)
        });
        hits.reduce(f32::min).map(|distance| enter + f64::from(distance))
    }

    /// The middle of each part at rest.
    fn part_centres(&self) -> &[Vec3] {
        let centre = |Part { indices, .. }: &Part| {
            let corners = self.indices[indices.start as usize..indices.end as usize].iter();
            Bounds::around(corners.map(|&index| self.vertices[index as usize].position.as_dvec3())).centre().as_vec3()
        };
        self.part_centres.get_or_init(|| self.parts.iter().map(centre).collect())
    }

    /// How far along a ray its nearest triangle is, at rest.
    fn cast(&self, ray: &Ray) -> Option<f64> {
        // Most rays miss the box, and those need no BVH.
        ray.through(&self.bounds)?;
        self.surface().cast(ray)
    }

    /// The triangles that are drawn, at rest. Their BVH is built when it is first needed.
    fn surface(&self) -> &Surface {
        let points = || self.vertices.iter().map(|vertex| vertex.position).collect();
        self.surface.get_or_init(|| Surface::new(points(), self.indices.as_chunks().0.to_vec()))
    }

    /// The triangles that stop the player: those of its colliders, or with none those that are drawn.
    fn solid(&self) -> &Surface {
        match &self.contents.colliders[..] {
            [] => self.surface(),
            colliders => self.solid.get_or_init(|| Collider::joined(colliders)),
        }
    }

    /// The box around what is drawn at rest and its colliders, which may be the larger.
    fn bounds_with_colliders(&self) -> Bounds {
        if self.contents.colliders.is_empty() { self.bounds } else { self.bounds.union(self.solid().bounds()) }
    }

    /// The base-colour file names as the model spells them, each once.
    fn texture_names(&self) -> Vec<&str> {
        let sources = self.parts.iter().filter_map(|part| part.material.texture.source.as_ref());
        let mut names = Vec::new();
        for name in sources.flat_map(|source| source.files()).filter_map(<[String]>::first) {
            if !names.contains(&name.as_str()) {
                names.push(name.as_str());
            }
        }
        names
    }

    /// The materials of its parts, at every level of detail.
    fn materials(&self) -> impl Iterator<Item = &Material> {
        let coarser = self.contents.lods.iter().flat_map(|lod| &lod.parts);
        self.parts.iter().chain(coarser).map(|part| &part.material)
    }

    /// Whether it is of any use to play its clips.
    fn is_animated(&self) -> bool {
        let moves = self.rig.clips.iter().any(|clip| clip.seconds() > 0.0);
        moves || (self.rig.skinned && !self.rig.clips.is_empty())
    }
}
