#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod assets;
mod conventions;
mod gltf_extensions;
mod gltf_models;
mod support;
mod twins;
mod x_models;
