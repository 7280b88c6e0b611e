//! Hydraulic erosion: drops of rain run downhill, take up soil where they speed up, and leave it where they slow down.

use engine_level::terrain::noise::cell_hash;
use glam::{DVec2, I64Vec2, Vec2};

use crate::commands::land::field::Field;

const MOST_STEPS: u32 = 40;
/// How much of its direction a drop keeps from one step to the next.
const INERTIA: f32 = 0.2;
/// How much soil a drop can carry for each unit that it falls in a step.
const CAPACITY: f32 = 1.6;
const EROSION_RATE: f32 = 0.12;
const DEPOSITION_RATE: f32 = 0.12;
const EVAPORATION: f32 = 0.03;

/// Lets `rain` drops fall for each cell. A drop ends at an edge, and at a value that is NaN.
pub fn erode(field: &mut Field, rain: f64, seed: u64) {
    const PATCH: u32 = 32;
    let size = field.size();
    let mut ground = Ground { width: size.x as usize, last: (size - 1).as_vec2(), heights: field.values_mut() };
    let patches = size.map(|side| side.div_ceil(PATCH));
    let drops = (rain * f64::from(PATCH * PATCH)).ceil() as i64;
    // Raining on one patch at a time keeps its heights in the processor's cache. Several rounds hide the patches.
    for round in 0..4 {
        for (index, patch) in engine_assets::raster::grid(patches).enumerate() {
            for drop in (round..drops).step_by(4) {
                let random = |axis| cell_hash(I64Vec2::new(index as i64, drop * 2 + axis), seed);
                let start = (patch.as_dvec2() + DVec2::new(random(0), random(1))) * f64::from(PATCH);
                ground.run_drop(start.as_vec2());
            }
        }
    }
}

struct Ground<'a> {
    heights: &'a mut [f32],
    width: usize,
    last: Vec2,
}

impl Ground<'_> {
    fn run_drop(&mut self, mut at: Vec2) -> Option<()> {
        let mut direction = Vec2::ZERO;
        let mut water = 1.0;
        let mut soil = 0.0;
        for _ in 0..MOST_STEPS {
            let (height, gradient) = self.height_and_gradient(at)?;
            direction = (direction * INERTIA - gradient.normalize_or_zero() * (1.0 - INERTIA)).try_normalize()?;
            let fall = height - self.height_and_gradient(at + direction)?.0;
            let capacity = fall.max(0.0) * water * CAPACITY;
            let left_here = if fall < 0.0 {
                f32::min(soil, -fall)
            } else if soil > capacity {
                (soil - capacity) * DEPOSITION_RATE
            } else {
                // Digging deeper than the next step lies would leave a pit.
                -((capacity - soil) * EROSION_RATE).min(fall)
            };
            self.add(at, left_here);
            soil -= left_here;
            water *= 1.0 - EVAPORATION;
            at += direction;
        }
        Some(())
    }

    fn corners(&self, at: Vec2) -> [usize; 4] {
        let first = at.y as usize * self.width + at.x as usize;
        [first, first + 1, first + self.width, first + self.width + 1]
    }

    fn height_and_gradient(&self, at: Vec2) -> Option<(f32, Vec2)> {
        if at.min_element() < 0.0 || at.cmpge(self.last).any() {
            return None;
        }
        let [near_left, near_right, far_left, far_right] = self.corners(at).map(|index| self.heights[index]);
        let Vec2 { x, y } = at - at.as_uvec2().as_vec2();
        let near = near_left + (near_right - near_left) * x;
        let far = far_left + (far_right - far_left) * x;
        let across = (near_right - near_left) * (1.0 - y) + (far_right - far_left) * y;
        let height = near + (far - near) * y;
        height.is_finite().then_some((height, Vec2::new(across, far - near)))
    }

    fn add(&mut self, at: Vec2, soil: f32) {
        let Vec2 { x, y } = at - at.as_uvec2().as_vec2();
        let shares = [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y];
        for (index, share) in self.corners(at).into_iter().zip(shares) {
            self.heights[index] += soil * share;
        }
    }
}
