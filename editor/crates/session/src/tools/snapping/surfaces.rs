//! The vertices and normals of the model that a ray has hit.

use editor_edit::commands::support::Bodies;
use engine_assets::LoadMode;
use engine_base::space::Bounds;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Hit;
use glam::{DVec2, DVec3};

use crate::tools::input::ToolContext;

/// A vertex attracts a measurement from this many points away.
const ATTRACTION: f64 = 12.0;

/// The triangles of the object that was hit, in the world, that may lie within a distance of the hit.
fn triangles_near(level: &Level, hit: &Hit, distance: f64) -> Option<Vec<[DVec3; 3]>> {
    let body = Bodies::new(level, LoadMode::Background).body(level.map.object(hit.object?)?)?;
    let around = Bounds { min: hit.point - distance, max: hit.point + distance };
    let to_model = Some(body.matrix.inverse()).filter(|matrix| matrix.is_finite())?;
    let triangles = body.model.surface().triangles_in(around.transformed(&to_model)).into_iter();
    Some(triangles.map(|corners| corners.map(|corner| body.matrix.transform_point3(corner.as_dvec3()))).collect())
}

/// The vertex of the object that is nearest to where it was hit.
pub fn nearest_vertex(level: &Level, hit: &Hit) -> Option<DVec3> {
    let distance = |vertex: &DVec3| vertex.distance(hit.point);
    let nearest_within = |reach: f64| {
        triangles_near(level, hit, reach)?
            .into_iter()
            .flatten()
            .min_by(|left, right| distance(left).total_cmp(&distance(right)))
    };
    // A corner of the triangle that was hit says how far there is any need to look.
    nearest_within(distance(&nearest_within(1e-3)?))
}

/// The normal of the object where it was hit, on the side that faces `eye`.
pub fn normal_at(level: &Level, hit: &Hit, eye: DVec3) -> Option<DVec3> {
    let planes = triangles_near(level, hit, 1e-3)?.into_iter().filter_map(|[first, second, third]| {
        let normal = (second - first).cross(third - first).try_normalize()?;
        Some((normal, normal.dot(hit.point - first).abs()))
    });
    let (normal, _) = planes.min_by(|left, right| left.1.total_cmp(&right.1))?;
    Some(if normal.dot(eye - hit.point) < 0.0 { -normal } else { normal })
}

/// The point of the world under the pointer, or a vertex that is close to it, with whether it is that.
pub fn point_or_vertex(context: &ToolContext<'_>, at: DVec2) -> Option<(DVec3, bool)> {
    let hit = context.document.scene().pick(&context.projection.ray(at), context.time)?;
    let is_close = |vertex: &DVec3| {
        context.options.snap_to_vertices
            || context.projection.project(*vertex).is_some_and(|seen| seen.distance(at) <= ATTRACTION)
    };
    let vertex = nearest_vertex(context.document.level(), &hit).filter(is_close);
    Some((vertex.unwrap_or(hit.point), vertex.is_some()))
}
