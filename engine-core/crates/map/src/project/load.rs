//! Reading a project from its file.

use std::path::{Path, PathBuf};

use easy_ext::ext;
use engine_base::encoding::Codec;
use engine_base::held_file;
use engine_base::lines;

use super::mistake::Mistake;
use super::read;
use super::settings::Project;

/// The name of the file that marks a project's root.
pub const FILE_NAME: &str = "project.toml";

impl Project {
    /// Reads the `project.toml` in a folder, or gives the defaults if there is none. Trouble becomes a [`Mistake`].
    pub fn load(root: &Path) -> Self {
        let file = root.join(FILE_NAME);
        match held_file::read(&file) {
            Ok(bytes) => Self::from_bytes(file, bytes),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Self::default(),
            Err(error) => {
                let mistake =
                    Mistake { line: 1, column: 1, message: format!("cannot be read: {error}"), is_unknown_key: false };
                Self { file: Some(file), mistakes: vec![mistake], ..Self::default() }
            }
        }
    }
}

/// Reading a project whose file is already in memory.
#[ext(ProjectReadExt)]
pub impl Project {
    /// Reads the bytes of the `project.toml` at `file`. People edit it by hand, so it may be in any encoding that a map
    /// may be in.
    fn from_bytes(file: PathBuf, source: Vec<u8>) -> Self {
        let (_, text) = Codec::decode(source.clone(), None);
        Self { file: Some(file), source, ..Self::parse(&text) }
    }

    /// Reads the text of a `project.toml`.
    fn parse(text: &str) -> Self {
        read::project(&lines::with_breaks(text, "\n"))
    }
}
