#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod assets;
mod gltf_models;
mod x_models;
