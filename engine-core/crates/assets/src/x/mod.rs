//! DirectX `.x` models: text, binary and compressed. They are already in map space.

mod animation;
mod binary;
mod container;
mod mesh;
mod polygons;
pub mod references;
mod scene;
mod text;
mod tokens;

use super::Model;
use container::Form;

/// Reads a whole file. An error says where it went wrong.
pub fn read(bytes: &[u8]) -> Result<Model, String> {
    let (form, body) = container::open(bytes)?;
    match form {
        Form::Text => scene::read(text::TextTokens::new(&body)),
        Form::Binary { float_bytes } => scene::read(binary::BinaryTokens::new(&body, float_bytes)),
    }
}
