//! What a file is being chosen for, and how the choice stands.

use std::path::{Path, PathBuf};

use editor_exchange::heightmap::{self, Format};
pub use engine_assets::IMAGE_EXTENSIONS as IMAGES;
pub use engine_assets::panorama::EXTENSIONS as PANORAMAS;

/// What a file or a folder is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SaveAs,
    ProjectFolder,
    Model,
    ModelOrZip,
    ModelFolder,
    Texture,
    Panorama,
    GroundTexture,
    Heightmap,
    Mask,
    SaveHeightmap(Format),
    SaveOldFormat,
    SaveGlb,
    SavePicture,
    Compare,
    Player,
    PackageFolder,
}

impl Purpose {
    /// The title of the dialog. For a model or a texture, `name` says what it is for.
    pub fn title(self, name: &str) -> String {
        let title = match self {
            Self::Model if !name.is_empty() => return format!("Choose the model of {name}"),
            Self::Texture => return format!("Find {name}"),
            Self::GroundTexture if !name.is_empty() => return format!("Choose {name}"),
            Self::Open => "Open a map",
            Self::SaveAs => "Save the map as",
            Self::ProjectFolder => "Choose a folder for the map and its assets",
            Self::Model => "Choose a model",
            Self::ModelOrZip => "Choose a model or a zip",
            Self::ModelFolder => "Choose a folder of models",
            Self::Panorama => "Choose a panorama",
            Self::Heightmap => "Choose a heightmap",
            Self::GroundTexture => "Choose any image of a ground texture",
            Self::Mask => "Choose a mask",
            Self::SaveHeightmap(_) => "Export the heightmap as",
            Self::SaveOldFormat => "Export in the format of 2008 as",
            Self::SaveGlb => "Export the GLB as",
            Self::SavePicture => "Export the picture as",
            Self::Compare => "Choose a map to compare with",
            Self::Player => "Choose the map-scene of another system, or the zip that holds it",
            Self::PackageFolder => "Choose a folder to make the package in",
        };
        title.to_owned()
    }

    /// The usual extension of the file that is to be written, or `None` if this is not for saving one.
    pub fn extension_to_save(self) -> Option<&'static str> {
        match self {
            Self::SaveAs | Self::SaveOldFormat => Some("map"),
            Self::SaveHeightmap(format) => Some(format.extension()),
            Self::SavePicture => Some("png"),
            Self::SaveGlb => Some("glb"),
            Self::Open
            | Self::ProjectFolder
            | Self::Model
            | Self::ModelOrZip
            | Self::ModelFolder
            | Self::Texture
            | Self::Panorama
            | Self::GroundTexture
            | Self::Heightmap
            | Self::Mask
            | Self::Compare
            | Self::Player
            | Self::PackageFolder => None,
        }
    }

    pub fn saves_a_file(self) -> bool {
        self.extension_to_save().is_some()
    }

    /// The label of the button that confirms the choice.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Model
            | Self::ModelOrZip
            | Self::ModelFolder
            | Self::Texture
            | Self::Panorama
            | Self::GroundTexture
            | Self::Heightmap
            | Self::Mask
            | Self::Compare
            | Self::Player
            | Self::PackageFolder => "Choose",
            Self::SaveHeightmap(_) | Self::SaveOldFormat | Self::SaveGlb | Self::SavePicture => "Export",
            Self::SaveAs | Self::ProjectFolder => "Save here",
        }
    }

    /// Whether the built-in chooser lists a file. A map may have any extension.
    pub fn lists(self, file: &Path) -> bool {
        let has_extension = |wanted: &str| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        match self {
            Self::Open | Self::SaveAs | Self::SaveOldFormat | Self::Compare | Self::Player => true,
            Self::SaveGlb => has_extension("glb"),
            Self::Heightmap | Self::Mask | Self::SaveHeightmap(_) => heightmap::extensions().any(has_extension),
            Self::SavePicture | Self::Texture | Self::GroundTexture => IMAGES.iter().copied().any(has_extension),
            Self::Panorama => PANORAMAS.iter().copied().any(has_extension),
            Self::ModelOrZip => editor_exchange::import::is_importable(file),
            Self::Model => editor_exchange::import::is_model(file),
            Self::ProjectFolder | Self::ModelFolder | Self::PackageFolder => false,
        }
    }

    pub fn wants_folder(self) -> bool {
        matches!(self, Self::ProjectFolder | Self::ModelFolder | Self::PackageFolder)
    }
}

/// How a choice stands after a frame.
pub enum Choice {
    Pending,
    Cancelled,
    Made(PathBuf),
}
