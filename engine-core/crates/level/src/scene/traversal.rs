//! The order in which a ray visits the two children of a node, in the tree of zones and in that of cells.

use engine_base::space::{Bounds, Ray};

/// For each of two boxes that a ray meets, the distance at which it enters and the box's index, the nearer first.
pub fn nearer_first(ray: &Ray, boxes: [Bounds; 2]) -> impl Iterator<Item = (f64, usize)> + use<> {
    let mut met = [0, 1].map(|index| ray.through(&boxes[index]).map(|(enter, _)| (enter, index)));
    if met[1] < met[0] {
        met.reverse();
    }
    met.into_iter().flatten()
}
