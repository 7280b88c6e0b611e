#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod assets;
mod editing;
mod gltf_models;
mod reading;
mod saving;
mod space;
mod store;
mod support;
mod walking;
mod world;
mod x_models;
