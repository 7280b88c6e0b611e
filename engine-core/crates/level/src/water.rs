//! The water of rivers and lakes: objects of the built-in type `water_surface`, which hold their own outlines.

use std::sync::Arc;

use engine_assets::Model;
use engine_assets::model::{Alpha, Material, Part, Vertex};
use engine_assets::prelude::*;
use engine_assets::rig::Rig;
use engine_base::space::{Bounds, Footprint, RotationOrder};
use engine_map::prelude::*;
use engine_map::syntax::number;
use engine_map::syntax::relation::{WATER_SURFACE, is_named_water_surface};
use engine_map::{Name, Object, Zone};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::level::Level;
use crate::lighting::linear;

/// Level rectangles, four numbers each: the least X and Z, and the greatest.
pub const RECTANGLES: &str = "Rectangles";
/// Sections across a river from upstream to downstream, five numbers each: X and Z of one bank, of the other, and Y.
pub const SECTIONS: &str = "Sections";

const COLOUR: [u8; 3] = [0x2a, 0x7f, 0xa8];
const OPACITY: f32 = 0.74;

/// A corner of a surface, with the way that the water flows there.
#[derive(Clone, Copy, PartialEq)]
struct Corner {
    position: DVec3,
    downstream: DVec2,
}

/// One object's water, as quadrilaterals.
#[derive(PartialEq)]
pub struct WaterSurface {
    quads: Vec<[Corner; 4]>,
    bounds: Bounds,
}

/// The numbers of a property, in groups. A group that is not all numbers is left out.
fn groups<const N: usize>(object: &Object<'_>, property: &str) -> Vec<[f64; N]> {
    let values = object.property(property).unwrap_or_default();
    let read = |group: &[String]| {
        let numbers: Option<Vec<_>> = group.iter().map(|value| number::parse(value)).collect();
        numbers?.try_into().ok()
    };
    values.chunks(N).filter_map(read).collect()
}

/// An object's rectangles, counted from its origin.
pub fn rectangles_of(object: &Object<'_>) -> Vec<Footprint> {
    let rectangle =
        |[left, near, right, far]: [f64; 4]| Footprint { min: [left, near].into(), max: [right, far].into() };
    groups(object, RECTANGLES).into_iter().map(rectangle).collect()
}

/// The objects of a zone that are water surfaces.
pub fn surfaces_in<'a>(level: &Level, zone: &'a Zone) -> Vec<Object<'a>> {
    if !zone.has_shape_types() || !level.map.is_built_in(&level.project, &Name::new(WATER_SURFACE)) {
        return Vec::new();
    }
    zone.objects_of_types(is_named_water_surface).collect()
}

impl WaterSurface {
    /// The surface in its object's own space.
    pub fn of(object: &Object<'_>) -> Self {
        let mut quads = Vec::new();
        for Footprint { min, max } in rectangles_of(object) {
            let corners = [min, DVec2::new(min.x, max.y), max, DVec2::new(max.x, min.y)];
            quads.push(corners.map(|at| Corner { position: at.extend(0.0).xzy(), downstream: DVec2::ZERO }));
        }
        let banks = |[x, z, other_x, other_z, y]: [f64; 5]| {
            let downstream = DVec2::new(other_x - x, other_z - z).perp().normalize_or_zero();
            [DVec3::new(x, y, z), DVec3::new(other_x, y, other_z)].map(|position| Corner { position, downstream })
        };
        let sections: Vec<_> = groups(object, SECTIONS).into_iter().map(banks).collect();
        quads.extend(sections.windows(2).map(|pair| [pair[0][0], pair[1][0], pair[1][1], pair[0][1]]));
        Self::of_quads(quads)
    }

    pub fn in_world(object: &Object<'_>, order: RotationOrder) -> Self {
        let matrix = object.world_transform().matrix(order);
        let place = |corner: Corner| Corner { position: matrix.transform_point3(corner.position), ..corner };
        Self::of_quads(Self::of(object).quads.into_iter().map(|quad| quad.map(place)).collect())
    }

    fn of_quads(quads: Vec<[Corner; 4]>) -> Self {
        Self { bounds: Bounds::around(quads.iter().flatten().map(|corner| corner.position)), quads }
    }

    /// The part of it that may lie over an area. `None` if there is none.
    pub fn within(&self, area: Footprint) -> Option<Self> {
        if !self.bounds.footprint().meets(&area) {
            return None;
        }
        let meets = |quad: &&[Corner; 4]| Bounds::around(quad.map(|corner| corner.position)).footprint().meets(&area);
        Some(Self::of_quads(self.quads.iter().filter(meets).copied().collect())).filter(|part| !part.quads.is_empty())
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Whether it is a river's, and so flows along its own course.
    pub fn has_course(&self) -> bool {
        self.quads.iter().any(|quad| quad[0].downstream != DVec2::ZERO)
    }

    /// Its height over a point, if it lies there.
    pub fn height_at(&self, point: DVec2) -> Option<f64> {
        if !self.bounds.footprint().contains(point) {
            return None;
        }
        let triangles = self.quads.iter().flat_map(|[first, second, third, fourth]| {
            [[first, second, third], [first, third, fourth]].map(|triangle| triangle.map(|corner| corner.position))
        });
        triangles.filter_map(|triangle| height_in(triangle, point)).reduce(f64::max)
    }

    /// Its height over an area, if one level piece of it covers all of that.
    pub fn level_over(&self, area: Footprint) -> Option<f64> {
        let corners = [area.min, area.max.with_x(area.min.x), area.max, area.min.with_x(area.max.x)];
        let is_one_level_piece = self.quads.len() == 1 && !self.has_course() && self.bounds.min.y == self.bounds.max.y;
        let covers = || corners.into_iter().all(|corner| self.height_at(corner).is_some());
        (is_one_level_piece && covers()).then_some(self.bounds.max.y)
    }

    /// What it is drawn with. The texture coordinates point downstream. `None` if it has no area.
    pub fn model(&self) -> Option<Arc<Model>> {
        let vertex = |corner: &Corner| Vertex::new(corner.position.as_vec3(), Vec3::Y, corner.downstream.as_vec2());
        let vertices = self.quads.iter().flatten().map(vertex).collect();
        let indices: Vec<u32> =
            (0..self.quads.len() as u32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner)).collect();
        let material = Material { colour: linear(COLOUR).extend(OPACITY), alpha: Alpha::Blend, ..Material::default() };
        let parts = vec![Part { indices: 0..indices.len() as u32, material }];
        (!self.quads.is_empty()).then(|| Arc::new(Model::new(vertices, indices, parts, Rig::default())))
    }
}

fn height_in([origin, second, third]: [DVec3; 3], point: DVec2) -> Option<f64> {
    let [one, other] = [second - origin, third - origin];
    let offset = point - origin.xz();
    let area = one.xz().perp_dot(other.xz());
    let shares = DVec2::new(offset.perp_dot(other.xz()), one.xz().perp_dot(offset)) / area;
    let is_inside = shares.cmpge(DVec2::splat(-1e-9)).all() && shares.element_sum() <= 1.0 + 1e-9;
    is_inside.then_some(origin.y + one.y * shares.x + other.y * shares.y)
}
