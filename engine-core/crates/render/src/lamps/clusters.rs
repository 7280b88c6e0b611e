//! Lists the lamps that reach each cell of a grid over the view. Cells are tiles of the picture, cut into slices that
//! grow with their depth.

use engine_level::scene::Camera;
use glam::{USizeVec2, Vec2, Vec3};

use super::selection::FrameLamps;

/// `CLUSTER_GRID` in lighting.wgsl.
const TILES: USizeVec2 = USizeVec2::new(32, 18);
const SLICES: usize = 16;
const CELLS: usize = TILES.x * TILES.y * SLICES;
/// The most lamps that light one cell. The least important are left out.
const MAX_LAMPS_A_CELL: usize = 96;

pub struct Clusters {
    /// A depth's slice is X plus Y times its logarithm.
    pub slicing: Vec2,
    /// First a word for each cell: where its list starts, then four bits for how many of its lamps have shadows, then
    /// seven for how many it has. The lists follow, as indices of lamps.
    pub entries: Vec<u32>,
}

/// The part of the view between two depths.
struct Slice {
    depths: [f32; 2],
    /// Half the picture's width and height at each.
    half_sizes: [Vec2; 2],
}

impl Clusters {
    pub fn of(lamps: &FrameLamps, camera: &Camera, aspect: f64) -> Self {
        let to_view = camera.rotation.inverse().as_quat();
        let spheres: Vec<_> = lamps.all.iter().map(|lamp| (to_view * lamp.position, lamp.range)).collect();
        let nearest = spheres.iter().map(|(centre, range)| centre.z - range).fold(f32::MAX, f32::min).max(1.0);
        let farthest = spheres.iter().map(|(centre, range)| centre.z + range).fold(nearest * 2.0, f32::max);
        // The first slice is all that is nearer than the lamps, and the last is all that is beyond them.
        let scale = (SLICES - 2) as f32 / (farthest / nearest).log2();
        let slicing = Vec2::new(1.0 - scale * nearest.log2(), scale);
        let start_of =
            |slice: usize| if slice == 0 { camera.near as f32 } else { ((slice as f32 - slicing.x) / scale).exp2() };

        let mut entries = vec![0; CELLS];
        let mut lists = vec![Vec::new(); TILES.element_product()];
        for index in 0..SLICES {
            let depths = [start_of(index), start_of(index + 1)];
            let half_sizes = depths.map(|depth| camera.half_picture(depth.into(), aspect).as_vec2());
            let slice = Slice { depths, half_sizes };
            for (lamp, &(centre, range)) in (0..).zip(&spheres) {
                slice.add(lamp, centre, range, &mut lists);
            }
            for (tile, list) in lists.iter_mut().enumerate() {
                let shadowed = list.partition_point(|lamp| (*lamp as usize) < lamps.shadow_count);
                entries[index * TILES.element_product() + tile] =
                    (entries.len() << 11 | shadowed << 7 | list.len()) as u32;
                entries.append(list);
            }
        }
        Self { slicing, entries }
    }
}

impl Slice {
    /// Adds a lamp to the list of each tile whose box its sphere touches. `centre` is in the camera's axes.
    fn add(&self, lamp: u32, centre: Vec3, range: f32, lists: &mut [Vec<u32>]) {
        let [near, far] = self.depths;
        let squared = range * range - (centre.z.max(near).min(far) - centre.z).powi(2);
        if squared <= 0.0 {
            return;
        }
        let [near_half, far_half] = self.half_sizes;
        let centre = centre.truncate();
        let [low, high] = [centre - squared.sqrt(), centre + squared.sqrt()];
        let tiles = TILES.as_vec2();
        let tile_at = |point: Vec2| ((point * 0.5 + 0.5) * tiles).as_usizevec2().min(TILES - 1);
        let first = tile_at((low / near_half).min(low / far_half));
        let last = tile_at((high / near_half).max(high / far_half));
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let list = &mut lists[y * TILES.x + x];
                let [from, to] = [0.0, 1.0].map(|end| (Vec2::new(x as f32, y as f32) + end) / tiles * 2.0 - 1.0);
                let closest =
                    centre.max((from * near_half).min(from * far_half)).min((to * near_half).max(to * far_half));
                if list.len() < MAX_LAMPS_A_CELL && closest.distance_squared(centre) < squared {
                    list.push(lamp);
                }
            }
        }
    }
}
