//! Gathers the meshes that a reader finds into one [`Model`].

use std::borrow::Cow;
use std::collections::HashMap;

use glam::{Mat3, Mat4, Vec2, Vec3};

use super::model::{Material, Model, Part, Vertex};
use super::rig::{Binding, Clip, Influence, Interpolation, Joint, Node, Rig, Track};
use crate::model::ModelExt;

/// A small file can place one mesh a great many times, so the result needs a limit of its own.
const MAX_TRIANGLES: usize = 1 << 23;
const MAX_JOINTS: usize = 1 << 16;

/// Stands for a scale of zero at rest in an animated model. Vertices are stored as they rest, and a clip
/// could not grow them back from a single point.
pub const NEARLY_NOTHING: f32 = 1e-3;

/// A mesh as its file has it. Readers check every index, and that each list by point is whole or empty.
#[derive(Default)]
pub struct SourceMesh {
    pub points: Vec<Vec3>,
    /// Clockwise.
    pub triangles: Vec<[u32; 3]>,
    pub normals: Vec<Vec3>,
    /// One for each triangle. If empty, the normals go by point.
    pub normal_triangles: Vec<[u32; 3]>,
    /// What to do with no normals: one for each face, or smooth but for creases.
    pub faceted: bool,
    pub uvs: Vec<Vec2>,
    pub colours: Vec<[u8; 4]>,
    /// Places in the model's materials, one for each triangle. The last repeats.
    pub materials: Vec<u32>,
    /// By point. Their joints count in the `skin` that the mesh is added with.
    pub influences: Vec<Influence>,
}

/// A joint of a skin: its node if the file has it, and what takes the mesh into that node's space.
pub type SkinJoint = (Option<usize>, Mat4);

/// Where a skinned mesh is while no clip plays.
#[derive(Clone, Copy, PartialEq)]
pub enum RestPose {
    /// As it is stored, placed by its own node.
    AsStored,
    /// Where its joints put it, whatever its own node says.
    ByJoints,
}

pub struct ModelBuilder {
    rest_pose: RestPose,
    rig: Rig,
    placed: Vec<Mat4>,
    vertices: Vec<Vertex>,
    materials: Vec<(Material, Vec<u32>)>,
    triangles: usize,
}

impl ModelBuilder {
    pub fn new(mut nodes: Vec<Node>, clips: Vec<Clip>, mut materials: Vec<Material>, rest_pose: RestPose) -> Self {
        for node in nodes.iter_mut().filter(|_| !clips.is_empty()) {
            for axis in 0..3 {
                if node.rest.col(axis).truncate() == Vec3::ZERO {
                    node.rest.col_mut(axis)[axis] = NEARLY_NOTHING;
                }
            }
        }
        // Winding is settled at rest, so what a clip turns inside out must show from both sides.
        let mirrors = |track: &Track| {
            let mut keys = track.scale.values.iter().filter(|_| track.scale.interpolation != Interpolation::Cubic);
            keys.any(|key| key.truncate().element_product() * nodes[track.node].rest.determinant() < 0.0)
        };
        if clips.iter().flat_map(|clip| &clip.tracks).any(mirrors) {
            materials.iter_mut().for_each(|material| material.double_sided = true);
        }
        let placed = Rig::accumulate(&nodes, nodes.iter().map(|node| node.rest).collect());
        let materials = materials.into_iter().map(|material| (material, Vec::new())).collect();
        let rig = Rig { nodes, clips, ..Rig::default() };
        Self { rest_pose, rig, placed, vertices: Vec::new(), materials, triangles: 0 }
    }

    /// Places a mesh at a node.
    pub fn add(&mut self, mesh: &SourceMesh, node: Option<usize>, skin: &[SkinJoint]) -> Result<(), String> {
        self.rig.skinned |= !skin.is_empty();
        if mesh.triangles.is_empty() {
            return Ok(());
        }
        // Points count too: a mesh of many points and one triangle still takes time to place.
        self.triangles += mesh.triangles.len().max(mesh.points.len() / 3);
        if self.triangles > MAX_TRIANGLES {
            return Err(format!("it places more than the limit of {MAX_TRIANGLES} triangles"));
        }
        let joints_at_rest = self.joints_at_rest(mesh, node, skin);
        // Any joint would do to place the bind pose. The largest keeps the most precision.
        let volume = |matrix: &Mat4| matrix.determinant().abs();
        let bind = match &joints_at_rest {
            Some(all) => all[1..].iter().copied().max_by(|left, right| volume(left).total_cmp(&volume(right))),
            None => node.map(|node| self.placed[node]),
        };
        let bind = Placement::new(bind.unwrap_or(Mat4::IDENTITY));
        let own_joint = self.add_joints(node, bind.matrix, skin)?;
        let at_rest = |point: usize| {
            let Some(matrices) = &joints_at_rest else { return bind };
            let Influence { joints, weights } = influence(mesh.influences.get(point), 0, skin.len());
            Placement::new((0..4).map(|slot| matrices[joints[slot] as usize] * weights[slot]).sum())
        };
        let (normals, normal_triangles) = normals_of(mesh);
        // Most points have one normal, so remember the first, and look the others up.
        let mut first_use = vec![(u32::MAX, 0); mesh.points.len()];
        let mut other_uses = HashMap::new();
        for (index, (triangle, normal_triangle)) in mesh.triangles.iter().zip(normal_triangles.iter()).enumerate() {
            let mut corners = [0; 3];
            for ((corner, &point), &normal) in corners.iter_mut().zip(triangle).zip(normal_triangle) {
                let (point, next) = (point as usize, self.vertices.len() as u32);
                *corner = match first_use[point] {
                    (first, vertex) if first == normal => vertex,
                    (u32::MAX, _) => {
                        first_use[point] = (normal, next);
                        next
                    }
                    _ => *other_uses.entry((point, normal)).or_insert(next),
                };
                if *corner == next {
                    let given = Some(normals[normal as usize]).filter(|normal| normal.length_squared() > 0.0);
                    let normal = given.unwrap_or_else(|| face_normal(&mesh.points, triangle));
                    let (position, rest_normal) = at_rest(point).place(mesh.points[point], normal);
                    self.add_vertex(mesh, point, position, rest_normal)?;
                    if let Some(own_joint) = own_joint {
                        let (bind_position, bind_normal) = bind.place(mesh.points[point], normal);
                        self.rig.bindings.push(Binding {
                            influence: influence(mesh.influences.get(point), own_joint, skin.len()),
                            position_offset: bind_position - position,
                            normal_offset: bind_normal - rest_normal,
                        });
                    }
                }
            }
            if at_rest(triangle[0] as usize).is_mirrored {
                corners.swap(1, 2);
            }
            let material = mesh.materials.get(index).or(mesh.materials.last()).map_or(0, |&it| it as usize);
            self.materials.get_mut(material).ok_or("a face has a material that does not exist")?.1.extend(corners);
        }
        Ok(())
    }

    /// What takes a mesh to its place at rest: for its own node, then for each joint. `None` if its node alone does.
    fn joints_at_rest(&self, mesh: &SourceMesh, node: Option<usize>, skin: &[SkinJoint]) -> Option<Vec<Mat4>> {
        if self.rest_pose == RestPose::AsStored || skin.is_empty() || mesh.influences.is_empty() {
            return None;
        }
        let own = node.map_or(Mat4::IDENTITY, |node| self.placed[node]);
        let joints = skin.iter().map(|&(joint, offset)| joint.map_or(own, |joint| self.placed[joint] * offset));
        Some(std::iter::once(own).chain(joints).collect())
    }

    fn add_vertex(&mut self, mesh: &SourceMesh, point: usize, position: Vec3, normal: Vec3) -> Result<(), String> {
        // Far below f32's range, so that areas and distances stay finite as well.
        if !position.abs().cmplt(Vec3::splat(1e12)).all() {
            return Err(format!("point {point} of a mesh is not at a finite place"));
        }
        self.vertices.push(Vertex {
            position,
            normal,
            uv: mesh.uvs.get(point).copied().unwrap_or_default(),
            colour: mesh.colours.get(point).copied().unwrap_or([255; 4]),
        });
        Ok(())
    }

    /// Adds a joint for the node itself, then the skin's. Gives the first, unless nothing can move.
    fn add_joints(&mut self, node: Option<usize>, matrix: Mat4, skin: &[SkinJoint]) -> Result<Option<u32>, String> {
        if self.rig.clips.is_empty() {
            return Ok(None);
        }
        let first = self.rig.joints.len();
        if first + skin.len() >= MAX_JOINTS {
            return Err(format!("it has more than the limit of {MAX_JOINTS} joints"));
        }
        let unplace = Some(matrix.inverse()).filter(Mat4::is_finite).unwrap_or(Mat4::IDENTITY);
        let own = Joint { node, inverse_bind: unplace };
        let bones = skin.iter().map(|&(bone, offset)| match bone {
            Some(_) => Joint { node: bone, inverse_bind: offset * unplace },
            None => own.clone(),
        });
        self.rig.joints.extend(std::iter::once(own.clone()).chain(bones));
        Ok(Some(first as u32))
    }

    pub fn finish(self) -> Model {
        let (mut indices, mut parts) = (Vec::with_capacity(self.triangles * 3), Vec::new());
        for (material, own) in self.materials.into_iter().filter(|(_, own)| !own.is_empty()) {
            let start = indices.len() as u32;
            indices.extend(own);
            parts.push(Part { indices: start..indices.len() as u32, material });
        }
        Model::new(self.vertices, indices, parts, self.rig)
    }
}

/// A vertex that no bone claims follows its mesh's node.
fn influence(source: Option<&Influence>, own_joint: u32, skin_size: usize) -> Influence {
    let mut influence = source.copied().unwrap_or_default();
    for (joint, weight) in influence.joints.iter_mut().zip(&mut influence.weights) {
        let counts = (*joint as usize) < skin_size && weight.is_finite() && *weight > 0.0;
        (*joint, *weight) = if counts { (own_joint + 1 + *joint, *weight) } else { (own_joint, 0.0) };
    }
    let total: f32 = influence.weights.iter().sum();
    influence.weights = if total > 0.0 { influence.weights.map(|weight| weight / total) } else { [1.0, 0.0, 0.0, 0.0] };
    influence
}

/// A matrix, with what it does to normals and to winding.
#[derive(Clone, Copy)]
struct Placement {
    matrix: Mat4,
    /// The inverse transpose but for its length, which also exists for a matrix that flattens.
    normal_matrix: Mat3,
    is_mirrored: bool,
}

impl Placement {
    fn new(matrix: Mat4) -> Self {
        let linear @ Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(matrix);
        let determinant = linear.determinant();
        let normal_matrix = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * determinant.signum();
        Self { matrix, normal_matrix, is_mirrored: determinant < 0.0 }
    }

    fn place(&self, point: Vec3, normal: Vec3) -> (Vec3, Vec3) {
        (self.matrix.transform_point3(point), (self.normal_matrix * normal).normalize_or(Vec3::Y))
    }
}

/// As long as twice the triangle's area.
fn face_normal(points: &[Vec3], triangle: &[u32; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|index| points[index as usize]);
    (b - a).cross(c - a)
}

fn normals_of(mesh: &SourceMesh) -> (Cow<'_, [Vec3]>, Cow<'_, [[u32; 3]]>) {
    if !mesh.normals.is_empty() {
        let by_triangle = if mesh.normal_triangles.is_empty() { &mesh.triangles } else { &mesh.normal_triangles };
        return (Cow::Borrowed(&mesh.normals), Cow::Borrowed(by_triangle));
    }
    // A cube's corner is 55 degrees from its faces, and must stay sharp.
    const CREASE_COSINE: f32 = 0.7;
    // Points that differ only in their texture coordinates share a normal, or the seam would show.
    let mut first_at = HashMap::new();
    let welded: Vec<usize> = (mesh.points.iter().enumerate())
        .map(|(index, point)| *first_at.entry((*point + 0.0).to_array().map(f32::to_bits)).or_insert(index))
        .collect();
    let faces: Vec<Vec3> = mesh.triangles.iter().map(|it| face_normal(&mesh.points, it).normalize_or_zero()).collect();
    let mut normals = vec![Vec3::ZERO; mesh.points.len()];
    for (triangle, face) in mesh.triangles.iter().zip(&faces) {
        for corner in 0..3 {
            let [at, next, last] = [0, 1, 2].map(|step| mesh.points[triangle[(corner + step) % 3] as usize]);
            let angle = (next - at).normalize_or_zero().dot((last - at).normalize_or_zero()).clamp(-1.0, 1.0).acos();
            normals[welded[triangle[corner] as usize]] += *face * angle;
        }
    }
    let by_triangle = mesh.triangles.iter().zip(&faces).enumerate().map(|(index, (triangle, face))| {
        triangle.map(|point| {
            let smooth = welded[point as usize];
            let is_smooth = !mesh.faceted && normals[smooth].normalize_or_zero().dot(*face) > CREASE_COSINE;
            (if is_smooth { smooth } else { mesh.points.len() + index }) as u32
        })
    });
    let by_triangle = by_triangle.collect();
    normals.extend(faces);
    (Cow::Owned(normals), Cow::Owned(by_triangle))
}
