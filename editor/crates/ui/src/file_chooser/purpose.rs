//! What a file is being chosen for, and how the choice stands.

use std::path::PathBuf;

pub const IMAGES: [&str; 6] = ["png", "bmp", "tga", "jpg", "jpeg", "dds"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SaveAs,
    ProjectFolder,
    Model,
    ModelFolder,
    Heightmap,
    SaveHeightmap,
    SaveOldFormat,
    SaveGlb,
    SavePicture,
    Compare,
}

impl Purpose {
    /// `name` is the file's that is to be written, or the type's that a model is for.
    pub fn title(self, name: &str) -> String {
        let title = match self {
            Self::Model if !name.is_empty() => return format!("Choose the model of {name}"),
            Self::Open => "Open a map",
            Self::SaveAs => "Save the map as",
            Self::ProjectFolder => "Choose a folder for the map and its assets",
            Self::Model => "Choose a model",
            Self::ModelFolder => "Choose a folder of models",
            Self::Heightmap => "Choose a heightmap",
            Self::SaveHeightmap => "Export the heightmap as",
            Self::SaveOldFormat => "Export in the format of 2008 as",
            Self::SaveGlb => "Export the GLB as",
            Self::SavePicture => "Export the picture as",
            Self::Compare => "Choose a map to compare with",
        };
        title.to_owned()
    }

    /// The usual extension, where a file is to be written.
    pub fn saves(self) -> Option<&'static str> {
        match self {
            Self::SaveAs | Self::SaveOldFormat => Some("map"),
            Self::SaveHeightmap | Self::SavePicture => Some("png"),
            Self::SaveGlb => Some("glb"),
            _ => None,
        }
    }

    pub fn wants_folder(self) -> bool {
        matches!(self, Self::ProjectFolder | Self::ModelFolder)
    }
}

pub enum Choice {
    Pending,
    Cancelled,
    Made(PathBuf),
}
