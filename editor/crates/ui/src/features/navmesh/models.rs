//! A model for each tile of the navmesh, with its polygons, jumps and drops.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use eframe::egui::Color32;
use engine_assets::Model;
use engine_assets::model::{Alpha, Material, Part, Vertex};
use engine_assets::prelude::*;
use engine_assets::rig::Rig;
use engine_base::progress::{Cancelled, check_cancelled};
use engine_level::scene::{Batch, Placed, Shape};
use engine_map::ZoneId;
use engine_runtime::{Overview, TilePicture};
use glam::{DAffine3, DVec3, I64Vec2, Vec2, Vec3};

use super::legend::{DROP, JUMP, colour_of};

/// How far the polygons float over what they lie on, so that this does not show through them.
const LIFT: f64 = 0.1;
const POLYGON_OPACITY: u8 = 130;
/// Of the hops that start within a cube of this size, only one jump and one drop are drawn.
const ARC_SPACING: f64 = 4.0;
const ARC_SEGMENTS: u32 = 6;
/// Half the width of an arc where it starts. It narrows to a point where it lands, which shows its direction.
const ARC_RADIUS: f64 = 0.06;

#[derive(Clone, Default)]
pub struct TileModels {
    pub placed: Vec<Placed>,
    /// What each was made from, with its index, by its zone and its corner.
    sources: HashMap<(ZoneId, I64Vec2), (TilePicture, usize)>,
}

impl TileModels {
    /// A tile that is as it was `before` keeps its model, so the renderer need not upload it again.
    pub fn of(overview: &Overview, before: &Self) -> Result<Self, Cancelled> {
        let mut models = Self::default();
        for tile in &overview.tiles {
            check_cancelled()?;
            let key = (tile.zone(), tile.area().min.round().as_i64vec2());
            let placed = match before.sources.get(&key) {
                Some((source, index)) if source.is_same(tile) => Some(before.placed[*index].clone()),
                _ => model_of(overview, tile),
            };
            if let Some(placed) = placed {
                models.sources.insert(key, (tile.clone(), models.placed.len()));
                models.placed.push(placed);
            }
        }
        Ok(models)
    }
}

/// It is `None` for a tile that has nothing to draw.
fn model_of(overview: &Overview, tile: &TilePicture) -> Option<Placed> {
    let quads = overview.quads_of(tile);
    let (_, [origin, ..]) = *quads.first()?;
    let mut mesh = QuadMesh { origin, vertices: Vec::new() };
    for (kind, corners) in quads {
        mesh.add_quad(corners, colour_of(kind), POLYGON_OPACITY);
    }
    let polygons_alone = mesh.to_model();
    let mut drawn = HashSet::new();
    let mut hops: Vec<_> = tile.hops().collect();
    // The shortest hop shows best what is crossed.
    hops.sort_by(|left, right| left.0.distance(left.1).total_cmp(&right.0.distance(right.1)));
    for (from, to, is_jump) in hops {
        if drawn.insert(((from / ARC_SPACING).floor().as_i64vec3(), is_jump)) {
            mesh.add_arc(from, to, is_jump);
        }
    }
    let mut model = mesh.to_model();
    // From afar the arcs are only speckles. A level of detail of its own also keeps the renderer from simplifying each
    // tile, which would stall the window.
    model.contents.lods.push(Arc::new(polygons_alone));
    let batch = Arc::new(Batch::single(Shape::still(Arc::new(model)), DAffine3::IDENTITY));
    Some(Placed { batch, matrix: DAffine3::from_translation(origin + DVec3::Y * LIFT) })
}

/// Four vertices for each quadrilateral, relative to a point nearby so that they stay precise.
struct QuadMesh {
    origin: DVec3,
    vertices: Vec<Vertex>,
}

impl QuadMesh {
    fn add_quad(&mut self, corners: [DVec3; 4], colour: Color32, opacity: u8) {
        let colour = [colour.r(), colour.g(), colour.b(), opacity];
        for corner in corners {
            self.vertices.push(Vertex { colour, ..Vertex::new((corner - self.origin).as_vec3(), Vec3::Y, Vec2::ZERO) });
        }
    }

    /// Adds two crossed ribbons, so that the arc shows from any side.
    fn add_arc(&mut self, from: DVec3, to: DVec3, is_jump: bool) {
        let (colour, rise) = if is_jump { (JUMP, 0.6) } else { (DROP, 0.1) };
        // The bulge grows with the difference in height, which keeps the arc clear of the ledge.
        let bulge = rise + 0.25 * (from.y - to.y).abs();
        let point = |share: f64| from.lerp(to, share) + DVec3::Y * bulge * 4.0 * share * (1.0 - share);
        let sideways = (to - from).cross(DVec3::Y).normalize_or(DVec3::X);
        for index in 0..ARC_SEGMENTS {
            let shares = [index, index + 1].map(|index| f64::from(index) / f64::from(ARC_SEGMENTS));
            let [start, end] = shares.map(point);
            for across in [sideways, sideways.cross(end - start).normalize_or(DVec3::Y)] {
                let [at_start, at_end] = shares.map(|share| across * ARC_RADIUS * (1.0 - 0.8 * share));
                self.add_quad([start - at_start, start + at_start, end + at_end, end - at_end], colour, u8::MAX);
            }
        }
    }

    fn to_model(&self) -> Model {
        let quads = 0..self.vertices.len() as u32 / 4;
        let indices: Vec<u32> = quads.flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner)).collect();
        let material = Material { alpha: Alpha::Blend, double_sided: true, unlit: true, ..Material::default() };
        let parts = vec![Part { indices: 0..indices.len() as u32, material }];
        Model::new(self.vertices.clone(), indices, parts, Rig::default())
    }
}
