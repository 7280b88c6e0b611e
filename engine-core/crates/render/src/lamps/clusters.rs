//! Lists the lamps that reach each cell of a grid over the view. Cells are tiles of the picture, cut into slices that
//! grow with their depth.

use engine_level::scene::Camera;
use glam::{USizeVec2, Vec2, Vec3};

use super::selection::{FrameLamps, MAX_SHADOWS};

/// `CLUSTER_GRID` in lighting.wgsl.
const TILES: USizeVec2 = USizeVec2::new(32, 18);
const SLICES: usize = 16;
const CELLS: usize = TILES.x * TILES.y * SLICES;
/// A cell's word holds, from its lowest bit: how many lamps it has, how many of those have shadows, and where its list
/// starts, in steps of `LIST_ALIGNMENT`. `cluster_at` in lighting.wgsl reads it.
const COUNT_BITS: usize = 8;
const SHADOW_BITS: usize = 4;
const LIST_ALIGNMENT: usize = 4;
/// The most lamps that light one cell. Those that give it the least light are left out.
const MAX_LAMPS_A_CELL: usize = (1 << COUNT_BITS) - 1;
const _: () = assert!(MAX_SHADOWS < 1 << SHADOW_BITS);
const _: () = assert!(CELLS * (MAX_LAMPS_A_CELL + 2) / LIST_ALIGNMENT < 1 << (32 - COUNT_BITS - SHADOW_BITS));

pub struct Clusters {
    /// A depth's slice is X plus Y times its logarithm.
    pub slicing: Vec2,
    /// First a word for each cell, and then the cells' lists, as indices of lamps.
    pub entries: Vec<u32>,
}

/// The part of the view between two depths.
struct Slice {
    depths: [f32; 2],
    /// Half the picture's width and height at each.
    half_sizes: [Vec2; 2],
}

/// A lamp that touches a cell.
#[derive(Clone, Copy)]
struct Listed {
    lamp: u32,
    /// The square of its distance from the nearest point of the cell.
    distance_squared: f32,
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
                keep_strongest(list, lamps);
                let shadowed = list.partition_point(|listed| (listed.lamp as usize) < lamps.shadow_count);
                let start = entries.len() / LIST_ALIGNMENT;
                entries[index * TILES.element_product() + tile] =
                    (((start << SHADOW_BITS) | shadowed) << COUNT_BITS | list.len()) as u32;
                entries.extend(list.drain(..).map(|listed| listed.lamp));
                entries.resize(entries.len().next_multiple_of(LIST_ALIGNMENT), 0);
            }
        }
        Self { slicing, entries }
    }
}

/// Cuts a list that is too long down to the lamps that can give its cell the most light, in the order that they had.
fn keep_strongest(list: &mut Vec<Listed>, lamps: &FrameLamps) {
    if list.len() <= MAX_LAMPS_A_CELL {
        return;
    }
    let light = |listed: &Listed| lamps.all[listed.lamp as usize].light.max_element() / (listed.distance_squared + 1.0);
    list.select_nth_unstable_by(MAX_LAMPS_A_CELL, |left, right| {
        light(right).total_cmp(&light(left)).then(left.lamp.cmp(&right.lamp))
    });
    list.truncate(MAX_LAMPS_A_CELL);
    list.sort_unstable_by_key(|listed| listed.lamp);
}

impl Slice {
    /// Adds a lamp to the list of each tile whose box its sphere touches. `centre` is in the camera's axes.
    fn add(&self, lamp: u32, centre: Vec3, range: f32, lists: &mut [Vec<Listed>]) {
        let [near, far] = self.depths;
        let depth_squared = (centre.z.max(near).min(far) - centre.z).powi(2);
        let squared = range * range - depth_squared;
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
                let across_squared = closest.distance_squared(centre);
                if across_squared < squared {
                    list.push(Listed { lamp, distance_squared: across_squared + depth_squared });
                }
            }
        }
    }
}
