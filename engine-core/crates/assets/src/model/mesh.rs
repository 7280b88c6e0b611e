//! A model's triangles, with their bounds and ray casts.

use std::ops::Range;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use easy_ext::ext;
use engine_base::prelude::*;
use engine_base::space::{Bounds, Ray};
use glam::{Vec2, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::query::RayCast;
use parry3d::shape::{TriMesh, Triangle};

use super::material::{Material, TextureSource};
use crate::error::AssetError;
use crate::rig::Rig;

/// A corner of a triangle, with its node's transform applied.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// (0, 0) is the texture's top left.
    pub uv: Vec2,
    /// sRGB, with straight alpha.
    pub colour: [u8; 4],
}

/// The triangles that share a material.
#[derive(Clone)]
pub struct Part {
    pub indices: Range<u32>,
    pub material: Material,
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
    /// What was wrong with its textures.
    #[doc(hidden)]
    pub warnings: Vec<AssetError>,
    bounds: Bounds,
    clip_bounds: Vec<OnceLock<Bounds>>,
    part_centres: OnceLock<Vec<Vec3>>,
    collider: OnceLock<Option<TriMesh>>,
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
            collider: OnceLock::new(),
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
                let pose = self.rig.pose(&self.rig.clips[clip], step as f32 / TIME_STEPS as f32);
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
        let pose = self.rig.pose(&self.rig.clips[clip], progress);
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
        let (enter, _) = ray.through(&self.bounds)?;
        // Starting just outside the box keeps f32 precise for a ray from far away.
        let skipped = (enter - self.bounds.radius() / ray.direction.length()).max(0.0);
        let near = parry3d::query::Ray::new(ray.at(skipped).as_vec3(), ray.direction.as_vec3());
        let distance = self.collider()?.cast_local_ray(&near, f32::MAX, false)?;
        Some(skipped + f64::from(distance))
    }

    /// The triangles at rest that may lie in a box.
    fn triangles_in(&self, bounds: Bounds) -> Vec<[Vec3; 3]> {
        let Some(mesh) = self.collider() else { return Vec::new() };
        let aabb = Aabb::new(bounds.min.as_vec3(), bounds.max.as_vec3());
        mesh.bvh().intersect_aabb(&aabb).map(|index| *mesh.triangle(index).vertices()).collect()
    }

    /// Its triangles at rest with their BVH, built when first needed. `None` where there are no triangles.
    fn collider(&self) -> Option<&TriMesh> {
        let points = || self.vertices.iter().map(|vertex| vertex.position).collect();
        self.collider.get_or_init(|| TriMesh::new(points(), self.indices.as_chunks().0.to_vec()).ok()).as_ref()
    }

    /// The base-colour file names as the model spells them, each once.
    fn texture_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for part in &self.parts {
            if let Some(TextureSource::File(spellings)) = &part.material.texture.source
                && let Some(name) = spellings.first()
                && !names.contains(&name.as_str())
            {
                names.push(name.as_str());
            }
        }
        names
    }
}
