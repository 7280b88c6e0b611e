//! Refusing a damaged map, whose copy would hide the damage or carry along what nobody meant to hand out.

use engine_map::prelude::*;
use engine_map::{Locator, Map};

#[derive(Debug, thiserror::Error)]
#[error("line {line} of the map is damaged, so repair that first: {fault}")]
pub struct DamagedMap {
    line: usize,
    fault: String,
}

pub fn ensure_undamaged(map: &Map) -> Result<(), DamagedMap> {
    let Some((spot, fault)) = map.damage().next() else { return Ok(()) };
    let line = Locator::new(map).place(&spot).map_or(0, |place| place.line);
    Err(DamagedMap { line, fault: fault.message(map.text_at(&spot)) })
}
