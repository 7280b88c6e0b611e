//! Low-poly models built from simple solids, in map space. Fronts face -Z, and origins are on the ground.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    /// The base colour, in sRGB.
    pub colour: Vec3,
    pub opacity: f32,
    /// How much light it emits, in multiples of `glow_colour`, or else of its base colour.
    pub glow: f32,
    pub glow_colour: Option<Vec3>,
    pub is_metal: bool,
    pub roughness: f32,
    /// The name of an image file beside the model. The texture repeats every two units.
    pub texture: Option<&'static str>,
}

pub const fn paint(rgb: u32) -> Paint {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Paint {
        colour: vec3(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0),
        opacity: 1.0,
        glow: 0.0,
        glow_colour: None,
        is_metal: false,
        roughness: 0.9,
        texture: None,
    }
}

pub const fn metal(rgb: u32, roughness: f32) -> Paint {
    Paint { is_metal: true, roughness, ..paint(rgb) }
}

pub const fn textured(rgb: u32, texture: &'static str) -> Paint {
    Paint { texture: Some(texture), roughness: 0.7, ..paint(rgb) }
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub bone: usize,
}

#[derive(Default)]
pub struct Part {
    pub vertices: Vec<Vertex>,
    /// The indices of each triangle's vertices, in clockwise order.
    pub triangles: Vec<[u32; 3]>,
}

pub struct Bone {
    pub name: &'static str,
    pub parent: Option<usize>,
    /// The point that the bone turns about, in model space.
    pub pivot: Vec3,
}

/// An animation clip. Each track is a bone and its rotations, evenly spaced over the clip.
pub struct Clip {
    pub name: &'static str,
    pub seconds: f32,
    pub tracks: Vec<(usize, Vec<Quat>)>,
}

#[derive(Default)]
pub struct Model {
    pub parts: Vec<(Paint, Part)>,
    pub bones: Vec<Bone>,
    pub clips: Vec<Clip>,
    /// The transform that is applied to the geometry added next.
    pub transform: Affine3A,
}

impl Model {
    /// Adds a bone, to which the geometry added next is bound, and returns its index.
    pub fn bone(&mut self, name: &'static str, parent: Option<usize>, pivot: Vec3) -> usize {
        self.bones.push(Bone { name, parent, pivot });
        self.bones.len() - 1
    }

    /// Returns a bone's pivot relative to its parent's.
    pub fn offset_of(&self, bone: &Bone) -> Vec3 {
        bone.pivot - bone.parent.map_or(Vec3::ZERO, |parent| self.bones[parent].pivot)
    }

    /// Runs `build`, and moves and rotates the geometry that it adds.
    pub fn placed(&mut self, at: Vec3, rotation: Quat, build: impl FnOnce(&mut Self)) {
        let outer = self.transform;
        self.transform = outer * Affine3A::from_rotation_translation(rotation, at);
        build(self);
        self.transform = outer;
    }

    /// Adds a flat convex face whose normal points away from `inside`.
    pub fn face(&mut self, paint: Paint, corners: &[Vec3], inside: Vec3) {
        let mut corners: Vec<Vec3> = corners.iter().map(|corner| self.transform.transform_point3(*corner)).collect();
        corners.dedup_by(|a, b| a.distance(*b) < 1e-5);
        let area: Vec3 = corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0])).sum();
        let Some(mut normal) = area.try_normalize() else { return };
        if normal.dot(corners[0] - self.transform.transform_point3(inside)) < 0.0 {
            corners.reverse();
            normal = -normal;
        }
        let across = normal.cross(Vec3::Y).normalize_or(Vec3::X);
        let down = normal.cross(across);
        let bone = self.bones.len().saturating_sub(1);
        let index = self.parts.iter().position(|(known, _)| *known == paint).unwrap_or_else(|| {
            self.parts.push((paint, Part::default()));
            self.parts.len() - 1
        });
        let part = &mut self.parts[index].1;
        let first = part.vertices.len() as u32;
        part.triangles.extend((2..corners.len() as u32).map(|corner| [first, first + corner - 1, first + corner]));
        let uv = |position: Vec3| Vec2::new(position.dot(across), position.dot(down)) / 2.0;
        part.vertices.extend(corners.iter().map(|&position| Vertex { position, normal, uv: uv(position), bone }));
    }

    /// Adds the solid between two rings that have the same number of corners.
    pub fn hull(&mut self, paint: Paint, from: &[Vec3], to: &[Vec3]) {
        let inside = from.iter().chain(to).sum::<Vec3>() / (2 * from.len()) as f32;
        for (this, next) in (0..from.len()).map(|corner| (corner, (corner + 1) % from.len())) {
            self.face(paint, &[from[this], from[next], to[next], to[this]], inside);
        }
        self.face(paint, from, inside);
        self.face(paint, to, inside);
    }

    /// Adds a box, given the middle of its bottom and its size.
    pub fn block(&mut self, paint: Paint, bottom: [f32; 3], [width, height, depth]: [f32; 3]) {
        let ring = |y| {
            [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
                .map(|(x, z)| Vec3::from(bottom) + vec3(x * width, y, z * depth))
        };
        self.hull(paint, &ring(0.0), &ring(height));
    }

    /// Adds an upright cylinder, which may taper to a cone. `bottom` and `top` are the height and radius of each end.
    pub fn cylinder(&mut self, paint: Paint, sides: u32, bottom: (f32, f32), top: (f32, f32)) {
        let (bottom_y, bottom_radius) = bottom;
        let (top_y, top_radius) = top;
        self.hull(paint, &ring(sides, bottom_y, bottom_radius), &ring(sides, top_y, top_radius));
    }

    /// Adds a sphere, scaled by `radii`, whose vertices are moved in or out at random.
    pub fn rough_sphere(&mut self, paint: Paint, centre: [f32; 3], radii: [f32; 3], seed: u64) {
        const SIDES: usize = 7;
        let mut random = fastrand::Rng::with_seed(seed);
        let centre = Vec3::from(centre);
        let rings = [(-1.0, 0.0), (-0.62, 0.76), (0.0, 1.0), (0.62, 0.76), (1.0, 0.0)].into_iter().enumerate();
        let rings: Vec<Vec<Vec3>> = rings
            .map(|(row, (y, radius))| {
                let turn = Quat::from_rotation_y(row as f32 * TAU / SIDES as f32 / 2.0);
                let mut jitter = || if radius > 0.0 { 0.88 + 0.24 * random.f32() } else { 1.0 };
                ring(SIDES as u32, y, radius)
                    .iter()
                    .map(|corner| centre + turn * *corner * jitter() * Vec3::from(radii))
                    .collect()
            })
            .collect();
        for pair in rings.windows(2) {
            for (this, next) in (0..SIDES).map(|corner| (corner, (corner + 1) % SIDES)) {
                self.face(paint, &[pair[0][this], pair[0][next], pair[1][this]], centre);
                self.face(paint, &[pair[1][this], pair[0][next], pair[1][next]], centre);
            }
        }
    }
}

/// Returns the corners of a regular polygon around the Y axis, at height `y`.
fn ring(sides: u32, y: f32, radius: f32) -> Vec<Vec3> {
    (0..sides)
        .map(|side| Quat::from_rotation_y((side as f32 + 0.5) * TAU / sides as f32) * vec3(0.0, y, radius))
        .collect()
}

/// Runs `steps` on an empty model, and returns the model.
pub fn build(steps: impl FnOnce(&mut Model)) -> Model {
    let mut model = Model::default();
    steps(&mut model);
    model
}
