//! What a model format must provide.

use crate::model::Model;
use crate::rig::{Clip, ClipLibrary, Node};

/// The error of one format's own reader, or of whoever supplies its files.
pub type BoxedError = Box<dyn std::error::Error + Send + Sync>;

/// Gives the bytes of a file that a model names, from the spellings that the name may stand for.
pub type ReadSibling<'a> = &'a dyn Fn(&[String]) -> Result<Vec<u8>, BoxedError>;

/// What a reader knows of the place that its file is in.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The name of the file without its extension.
    pub stem: &'a str,
    pub read: ReadSibling<'a>,
    /// The files whose clips it is to have besides its own.
    pub libraries: &'a [ClipLibrary],
}

impl Surroundings<'_> {
    /// A model's own clips, and then those of the libraries.
    pub fn all_clips(&self, mut own: Vec<Clip>, nodes: &[Node]) -> Vec<Clip> {
        own.extend(self.libraries.iter().flat_map(|library| library.clips_for(nodes)));
        own
    }
}

/// One format of model file. Its functions get the file without any byte order mark or white space at its start.
pub struct ModelFormat {
    /// What messages call its kinds of file.
    pub names: &'static [&'static str],
    /// The extensions of its files, in lower case and without the dot.
    pub extensions: &'static [&'static str],
    /// Whether a file is of this format, by its first bytes.
    pub recognises: fn(&[u8]) -> bool,
    /// Reads a whole file into map space. It says where each texture is, and the cache then loads them.
    pub read: fn(&[u8], Surroundings<'_>) -> Result<Model, BoxedError>,
    /// The spellings of each file name in a model, including those of files that nothing here uses, such as specular
    /// maps. A damaged file gives those that can be read.
    pub references: fn(&[u8], Surroundings<'_>) -> Vec<Vec<String>>,
    /// Whether its Z is negated on the way in.
    pub is_right_handed: bool,
    /// Whether a model that names no texture takes the image that lies beside it under the same name.
    pub takes_namesake_texture: bool,
}

/// A file without the byte order mark and the white space that a text editor may have put at its start.
pub fn without_preamble(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()
}
