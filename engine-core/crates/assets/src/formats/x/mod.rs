//! DirectX `.x` models: text, binary and compressed. They are already in map space.
//!
//! A file is a tree of objects, each of a named template and holding a stream of values. `container` unpacks it, `text`
//! or `binary` turns it into `Tokens`, and `scene` reads those. Exporters bend the format in many ways, so the reader
//! takes whatever can still be drawn, and a comment names each such allowance.

mod animation;
mod binary;
mod container;
mod error;
mod material;
mod mesh;
mod polygons;
mod references;
mod scene;
mod text;
mod tokens;
mod vertex_layout;

use super::format::ModelFormat;
use crate::model::Model;
use container::Form;
use error::XError;

pub const FORMAT: ModelFormat = ModelFormat {
    names: &[".x"],
    extensions: &["x"],
    recognises: |bytes| bytes.starts_with(b"xof"),
    read: |bytes, _| Ok(read(bytes)?),
    references: |bytes, _| references::names_in(bytes),
    is_right_handed: false,
    // Many games gave a model its texture in code.
    takes_namesake_texture: true,
};

fn read(bytes: &[u8]) -> Result<Model, XError> {
    let (form, body) = container::open(bytes)?;
    match form {
        Form::Text => scene::read(text::TextTokens::new(&body)),
        Form::Binary { float_bytes } => scene::read(binary::BinaryTokens::new(&body, float_bytes)),
    }
}
