//! Which of a model's files a warning is about, which that file's extension tells.

use std::path::Path;

use easy_ext::ext;

use crate::error::AssetError;
use crate::formats;

const TEXTURE: &str = "a texture";

/// For an error that is among a model's warnings.
#[ext(AssetErrorExt)]
pub impl AssetError {
    /// The words for it in a message.
    fn part_of_model(&self) -> &'static str {
        let file = match self {
            Self::Missing { written, .. } | Self::Network { written } | Self::Awaited { written } => Path::new(written),
            Self::Bad { path, .. } => path,
        };
        match file.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("mtl") => "the materials",
            // A damaged image that is embedded in a model is reported under that model's path.
            _ if formats::by_extension(file).is_some() && !matches!(self, Self::Bad { .. }) => "some clips",
            _ => TEXTURE,
        }
    }

    /// Whether the file is only still on its way from the host, which is no fault.
    fn is_awaited(&self) -> bool {
        matches!(self, Self::Awaited { .. })
    }

    fn is_of_texture(&self) -> bool {
        self.part_of_model() == TEXTURE
    }
}
