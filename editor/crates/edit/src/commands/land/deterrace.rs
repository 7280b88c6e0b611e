//! Recovers slopes from a coarse heightmap, such as an 8-bit one, in which rounding has made terraces of them.
//!
//! The heights are blurred, and then put back within half a step of what the file says. So the result rounds to the
//! very same file. No blur reaches across a cliff.

use engine_base::progress::{Cancelled, Stage};
use rayon::prelude::*;

use super::field::Field;

/// Two neighbours that are more steps apart lie on a real cliff, or on a slope too steep to have terraces.
const CLIFF_STEPS: f32 = 2.5;
/// The wide blurs level the long terraces, and the narrow ones smooth the kinks that holding them back leaves.
const RADII: [usize; 7] = [32, 16, 8, 4, 2, 1, 1];

/// `rounded` holds multiples of `step`.
pub fn deterraced(rounded: &Field, step: f32) -> Result<Field, Cancelled> {
    let stage = Stage::begin("Smoothing the terraces", RADII.len() * 2);
    let mut sources = [rounded.clone(), rounded.transposed()];
    let mut smooth = rounded.clone();
    for radius in RADII.into_iter().flat_map(|radius| [radius; 2]) {
        let width = smooth.size().x as usize;
        let rows = smooth.values_mut().par_chunks_mut(width).zip(sources[0].values().par_chunks(width));
        rows.for_each(|(row, source)| blur_row(row, source, radius, step));
        smooth = smooth.transposed();
        sources.swap(0, 1);
        stage.advance(1)?;
    }
    Ok(smooth)
}

fn blur_row(row: &mut [f32], source: &[f32], radius: usize, step: f32) {
    let mut sums = vec![0.0];
    for value in &*row {
        sums.push(sums[sums.len() - 1] + f64::from(*value));
    }
    let mut start = 0;
    for stretch in source.chunk_by(|left, right| (left - right).abs() < CLIFF_STEPS * step) {
        for (offset, rounded) in stretch.iter().enumerate() {
            // A window that stays centred keeps an even slope as it is, right up to a cliff.
            let radius = radius.min(offset).min(stretch.len() - 1 - offset);
            let at = start + offset;
            let mean = (sums[at + radius + 1] - sums[at - radius]) / (2 * radius + 1) as f64;
            row[at] = (mean as f32).clamp(rounded - step / 2.0, rounded + step / 2.0);
        }
        start += stretch.len();
    }
}
