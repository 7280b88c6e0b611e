//! Why an asset cannot be used.

use std::path::{Path, PathBuf};

use easy_ext::ext;

use crate::formats;

const TEXTURE: &str = "a texture";

/// Why a model, texture or LimTex cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages show what the fields are")]
pub enum AssetError {
    /// No file has this path.
    #[error("{written} is not found under {}", folder.display())]
    #[non_exhaustive]
    Missing { written: String, folder: PathBuf },
    /// The path is on another machine.
    #[error("{written} is a network path, which is never opened: copy the file under the map's root")]
    #[non_exhaustive]
    Network { written: String },
    /// The file is there, but could not be read or understood.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Bad { path: PathBuf, cause: String },
}

impl AssetError {
    /// The error of a file that is there, but could not be read or understood.
    pub(crate) fn bad(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Bad { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// What a model's warning is about, which its file's extension tells.
#[ext(AssetErrorExt)]
pub impl AssetError {
    /// The words for it in a message.
    fn part_of_model(&self) -> &'static str {
        let file = match self {
            Self::Missing { written, .. } | Self::Network { written } => Path::new(written),
            Self::Bad { path, .. } => path,
        };
        match file.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("mtl") => "the materials",
            // A damaged image that is embedded in a model is reported under that model's path.
            _ if formats::by_extension(file).is_some() && !matches!(self, Self::Bad { .. }) => "some clips",
            _ => TEXTURE,
        }
    }

    fn is_of_texture(&self) -> bool {
        self.part_of_model() == TEXTURE
    }
}
