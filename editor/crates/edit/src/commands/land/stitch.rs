//! Bends one zone's ground so that its edge meets a neighbour's.

use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::noise::ramp;
use engine_map::{EditError, ZoneId};
use glam::{DVec2, Vec3Swizzles};

use super::patchwork::Patchwork;
use super::sheet::{Hindrance, Layer};
use super::weld::SEAM;
use crate::commands::brush::nearest_on;
use crate::commands::plots::{Plot, Plots, around, distance_to};

pub fn stitch(level: &Level, zone: ZoneId, side: Side, to: ZoneId) -> Result<Patchwork, EditError> {
    let (mut patchwork, other) = (Patchwork::of(level, Layer::Heights, &[zone])?, Plot::of(level, to)?);
    let (own, theirs, way) = (patchwork.sheets[0].lattice, other.footprint, side.along());
    let apart = || EditError::new(format!("{} does not lie beyond the {} side", other.zone.title(), side.name()));
    let meets = own.footprint.touches(&theirs, side) || own.footprint.wraps_to(&theirs, side);
    let (from, until) = own.footprint.shared_along(&theirs, side).filter(|_| meets).ok_or_else(apart)?;
    let on_edge = |middle: DVec2| [from, until].map(|at| middle * (1.0 - way) + way * at);
    let (edge, their_edge) = (on_edge(own.footprint.middle_of(side)), on_edge(theirs.middle_of(side.opposite())));
    let ground = level.known_ground(&other.zone)?;

    let count = ((until - from) / own.cell().dot(way)).round().max(1.0);
    let heights = |step: u32| {
        let ([here, there], centre) =
            ([edge, their_edge].map(|[from, to]| from.lerp(to, f64::from(step) / count)), other.zone.centre());
        let now = own.height_at(&patchwork.sheets[0].base, here);
        (now, ground.height(there - centre.xz()).map_or(now, |height| height + centre.y))
    };
    let heights: Vec<_> = (0..=count as u32).map(heights).collect();
    let gaps: Vec<_> = heights.iter().map(|(now, wanted)| wanted - now).collect();
    let gap_at = |share: f64| {
        let at = share.clamp(0.0, 1.0) * count;
        gaps[at as usize] * (1.0 - at.fract()) + gaps[(at as usize + 1).min(gaps.len() - 1)] * at.fract()
    };
    let widest = gaps.iter().fold(0.0, |widest, gap| gap.abs().max(widest));
    let reach =
        (widest * 4.0).max(own.cell().max_element() * 6.0).min(own.footprint.size().dot(side.outward().abs()) / 2.0);
    // The further in, the wider a stretch of the edge counts, or its every bump would leave a streak.
    let lift = |point: DVec2| {
        let (share, distance) = nearest_on(edge, point);
        let blurred = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|aside| gap_at(share + aside * distance / (until - from)));
        blurred.iter().sum::<f64>() / 5.0 * ramp(distance, reach, 0.0)
    };

    let (plots, area, base) = (Plots::around(level, zone), around(edge, reach), patchwork.sheets[0].base.clone());
    patchwork.open_under(&plots, area);
    patchwork.open_under(&plots, around(their_edge, 0.1));
    // A modelled zone is not expected to bend, so only those that are unknown are worth a word.
    patchwork.fixed.retain(|(_, hindrance)| matches!(hindrance, Hindrance::Unknown(_)));
    for sheet in &mut patchwork.sheets {
        // A zone that shares a corner with it goes along, or a seam would open there instead.
        let is_attached = |end: &DVec2| {
            distance_to(&sheet.lattice.footprint, *end) < SEAM
                && (sheet.lattice.height_at(&sheet.base, *end) - own.height_at(&base, *end)).abs()
                    <= SEAM.max(sheet.step())
        };
        let is_on_this_side = (sheet.lattice.footprint.centre() - edge[0]).dot(side.outward()) < 0.0;
        if sheet.zone.id() == zone || (is_on_this_side && edge.iter().any(is_attached)) {
            let wanted = heights.iter().map(|(_, wanted)| *wanted);
            sheet.make_room([wanted.clone().fold(f64::INFINITY, f64::min), wanted.fold(f64::NEG_INFINITY, f64::max)]);
            sheet.shape(area, |point, now, _| now + lift(point));
            sheet.overflows = [false; 2];
        }
    }
    patchwork.weld(&|from, own_side, beyond| (from, own_side, beyond) == (zone, side, to));
    Ok(patchwork)
}
