//! Makes ground textures of image files, packed or as the separate maps that texture sites give.
//!
//! The images are grouped by their names (`file_name`, `sets`), decoded once as a check, and copied under the root. If
//! anything is refused or cancelled, the copies are taken back.

mod file_name;
mod sets;

use std::path::{Path, PathBuf};

use editor_edit::commands::{Command, GroundEdit};
use engine_base::progress::Stage;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::EditError;
use engine_map::project::GroundTexture;

use super::copy::ModelCopier;
use super::error::ImportError;
use super::image_check::require_readable_image;
use super::paths::real_path;
use file_name::Role;
use sets::ImageSet;

pub use sets::{are_ground_textures, with_other_maps};

/// One of a ground texture's images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextureMap {
    Colour,
    Normal,
    Roughness,
    Height,
}

impl TextureMap {
    pub const ALL: [Self; 4] = [Self::Colour, Self::Normal, Self::Roughness, Self::Height];

    pub fn word(self) -> &'static str {
        match self {
            Self::Colour => "colour",
            Self::Normal => "normal",
            Self::Roughness => "roughness",
            Self::Height => "height",
        }
    }

    /// The path of this image in a texture.
    pub fn path_in(self, texture: &mut GroundTexture) -> &mut Option<String> {
        match self {
            Self::Colour => &mut texture.image,
            Self::Normal => &mut texture.normal,
            Self::Roughness => &mut texture.roughness,
            Self::Height => &mut texture.height,
        }
    }
}

/// Why no ground texture was added or changed.
#[derive(Debug, thiserror::Error)]
pub enum GroundTextureError {
    #[error("{} holds no image", folder.display())]
    NoImages { folder: PathBuf },
    #[error("none of the files is a colour, normal, roughness or height map")]
    NothingUsable,
    #[error("the ground texture `{0}` has no colour image: add that with its other maps")]
    NoColour(String),
    #[error(transparent)]
    Import(#[from] ImportError),
    #[error(transparent)]
    Edit(#[from] EditError),
}

#[derive(Debug, thiserror::Error)]
pub enum GroundTextureWarning {
    #[error("the ground texture `{0}` was there already, and has these images now")]
    Replaced(String),
    #[error("a map was left out: {0}")]
    LeftOut(ImportError),
}

/// Images that are under the root now, and the edit that makes the project use them.
pub struct Brought {
    pub edit: GroundEdit,
    pub warnings: Vec<GroundTextureWarning>,
}

/// Brings in the materials that some files and folders hold. No file is overwritten.
pub fn bring(level: &Level, paths: &[PathBuf]) -> Result<Brought, GroundTextureError> {
    let sets = sets::group(paths)?;
    let stage = Stage::begin("Reading the textures", sets.len());
    all_or_nothing(level, |bringer| {
        let mut textures = Vec::new();
        for set in &sets {
            textures.push(bringer.texture_of(set)?);
            stage.advance(1).map_err(ImportError::from)?;
        }
        Ok(GroundEdit::AddTextures(textures))
    })
}

/// Brings in an image to replace one map of a texture.
pub fn bring_map(level: &Level, texture: &str, map: TextureMap, image: &Path) -> Result<Brought, GroundTextureError> {
    let settings = &level.project.ground;
    let mut texture = settings.textures[settings.texture_named(texture).map_err(EditError::new)?].clone();
    if map != TextureMap::Colour && texture.image.is_none() {
        return Err(GroundTextureError::NoColour(texture.name));
    }
    let image = real_path(image)?;
    all_or_nothing(level, |bringer| {
        bringer.set_map(&mut texture, map, file_name::parse(&image).1, &image)?;
        Ok(GroundEdit::SetTexture(texture.name.clone(), Box::new(texture)))
    })
}

fn all_or_nothing(
    level: &Level,
    make_edit: impl FnOnce(&mut Bringer<'_>) -> Result<GroundEdit, GroundTextureError>,
) -> Result<Brought, GroundTextureError> {
    let mut bringer = Bringer { level, copier: ModelCopier::new(level)?, warnings: Vec::new() };
    let checked = make_edit(&mut bringer).and_then(|edit| {
        Command::new(edit.clone()).plan(level)?;
        Ok(edit)
    });
    if checked.is_err() {
        bringer.copier.take_back()?;
    }
    level.assets.look_again();
    Ok(Brought { edit: checked?, warnings: bringer.warnings })
}

struct Bringer<'a> {
    level: &'a Level,
    copier: ModelCopier,
    warnings: Vec<GroundTextureWarning>,
}

impl Bringer<'_> {
    /// Maps that come without a colour are added to the project's texture of that name.
    fn texture_of(&mut self, set: &ImageSet) -> Result<GroundTexture, GroundTextureError> {
        let new = GroundTexture::named(&set.name, None);
        let mut textures = self.level.project.ground.textures.iter();
        let old = textures.find(|old| old.image.is_some() && old.name_in_property() == new.name_in_property());
        let mut texture = match (old, set.image_for(TextureMap::Colour)) {
            (None, None) => return Err(GroundTextureError::NoColour(set.name.clone())),
            (Some(old), None) => old.clone(),
            // The span of a built-in pattern of this name would not suit a photograph.
            (None, Some(_)) => GroundTexture { span: GroundTexture::named("", None).span, ..new },
            (Some(old), Some(_)) => GroundTexture { name: old.name.clone(), is_regular: old.is_regular, ..new },
        };
        self.warnings.extend(old.map(|old| GroundTextureWarning::Replaced(old.name.clone())));
        for map in TextureMap::ALL {
            let Some((role, image)) = set.image_for(map) else { continue };
            match self.set_map(&mut texture, map, *role, image) {
                // Texture sites give some maps in kinds of EXR that no texture can have, and the rest is still of use.
                Err(cause @ ImportError::Image { .. }) if map != TextureMap::Colour && sets::is_exr(image) => {
                    self.warnings.push(GroundTextureWarning::LeftOut(cause));
                }
                outcome => outcome?,
            }
        }
        Ok(texture)
    }

    fn set_map(
        &mut self,
        texture: &mut GroundTexture,
        map: TextureMap,
        role: Role,
        image: &Path,
    ) -> Result<(), ImportError> {
        require_readable_image(image)?;
        *map.path_in(texture) = Some(self.copier.copy_image(image)?);
        if map == TextureMap::Normal {
            texture.is_normal_flipped = role == Role::FlippedNormal;
        }
        Ok(())
    }
}
