//! Any bytes must give a model that can be posed and picked, or an error. Seeded with glTF, it covers that too.

#![no_main]

use engine_assets::model_from_bytes;
use engine_assets::prelude::*;
use engine_base::space::Ray;
use glam::DVec3;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = model_from_bytes(bytes, &|_| Err(std::io::ErrorKind::NotFound.into())) else { return };
    assert!(model.indices.iter().all(|&index| (index as usize) < model.vertices.len()));
    let ray = Ray { origin: DVec3::new(0.1, 0.2, -9.0), direction: DVec3::Z };
    model.cast(&ray);
    if !model.rig.clips.is_empty() {
        model.cast_in_clip(&ray, 0, 0.4);
    }
});
