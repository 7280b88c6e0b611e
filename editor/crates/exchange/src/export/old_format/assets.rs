//! Turns ground and models into the `.x` and BMP files of 2008.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use engine_assets::Model;
use engine_assets::model::{Alpha, Material, TextureSource};
use engine_base::path_spelling::last_part;
use engine_base::real_path::RealPath;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::{DEFAULT_SIZE, Ground, Surface};
use engine_map::{Declaration, ImageRole, MeshKind, Name, Zone};
use glam::DAffine3;
use image::{DynamicImage, ImageFormat};

use super::output::Output;
use crate::export::encoding::encode_image;
use crate::export::ground_mesh::GroundMesh;
use crate::export::{ExportError, Loss, ground, loss, x_file};

/// The most cells that a side of a baked ground has.
const MOST_CELLS: u32 = 256;

/// What stands for a zone's terrain in the copy.
pub struct OldTerrain {
    pub name: Name,
    /// The model that was made of its ground, if that was sculpted.
    pub baked_model: Option<Declaration>,
    pub lim_tex: Option<String>,
}

pub struct AssetConverter<'a> {
    level: &'a Level,
    pub output: Output,
    pub losses: Vec<Loss>,
    /// The widest step between two heights of a BMP that was made from a 16-bit image.
    pub coarsest_step: f64,
    /// Each model's path in the copy, by its path in the map and its address, which the entry keeps from being reused.
    model_paths: HashMap<(String, *const Model), (Arc<Model>, String)>,
    /// The number in the name of the next baked terrain.
    next_terrain_number: u64,
}

impl<'a> AssetConverter<'a> {
    pub fn new(level: &'a Level, output: Output) -> Self {
        let unused = level.map.unused_terrain_name();
        let number = unused.folded().trim_start_matches(char::is_alphabetic).parse();
        let next_terrain_number = number.expect("an unused terrain name is letters and a number");
        Self { level, output, losses: Vec::new(), coarsest_step: 0.0, model_paths: HashMap::new(), next_terrain_number }
    }

    /// Adds the losses whose messages are not listed yet.
    fn add_losses(&mut self, losses: impl IntoIterator<Item = Loss>) {
        for loss in losses {
            let message = loss.to_string();
            if self.losses.iter().all(|known| known.to_string() != message) {
                self.losses.push(loss);
            }
        }
    }

    pub fn convert_terrain(&mut self, zone: &Zone) -> Result<OldTerrain, ExportError> {
        const SIZE_TOLERANCE: f64 = 0.05;
        let terrain = zone.terrain().ok_or_else(|| ExportError::NoTerrain { zone: zone.title() })?;
        let ground = self.level.known_ground(zone)?;
        let stem = format!("zone{}", zone.number().unwrap_or_default());
        let (surface, baked_model) = match ground.surface.clone() {
            Some(surface) => (surface, None),
            None => {
                let (model, declaration) = self.bake_ground(zone, &ground, &stem)?;
                (Surface { model: Arc::new(model), matrix: DAffine3::IDENTITY }, Some(declaration))
            }
        };
        // In 2008 the model alone gives a zone its size and its range of heights.
        let bare = Ground::new(None, Some(surface), None, DEFAULT_SIZE);
        let keeps_size = bare.footprint.min.abs_diff_eq(ground.footprint.min, SIZE_TOLERANCE)
            && bare.footprint.max.abs_diff_eq(ground.footprint.max, SIZE_TOLERANCE);
        if !keeps_size {
            self.losses.push(Loss::ZoneSize { zone: zone.title() });
        }
        let mut lim_tex = None;
        if ground.lim_tex.is_some() || baked_model.is_some() {
            let bytes = ground::lim_tex(&ground, &bare).encode().map_err(ExportError::encoding)?;
            lim_tex = Some(self.output.add_made(&stem, "bmp", bytes)?);
        }
        if ground.lim_tex.as_ref().is_some_and(|image| image.is_16_bit()) {
            let [low, high] = bare.height_range;
            self.coarsest_step = self.coarsest_step.max((high - low) / 255.0);
        }
        let name = baked_model.as_ref().map_or(&terrain.type_name, |model| &model.name).clone();
        Ok(OldTerrain { name, baked_model, lim_tex })
    }

    /// Writes sculpted ground as a textured `.x` model. Gives that model, and its declaration.
    fn bake_ground(&mut self, zone: &Zone, ground: &Ground, stem: &str) -> Result<(Model, Declaration), ExportError> {
        self.add_losses(ground::losses(self.level, zone, ground, MOST_CELLS));
        self.add_losses(ground.has_hole_in(ground.footprint).then(|| Loss::HolesBlocked { zone: zone.title() }));
        for (role, _) in zone.terrain().into_iter().flat_map(|terrain| terrain.images_by_role()) {
            self.add_losses(match role {
                ImageRole::Tint => Some(Loss::GroundTint),
                ImageRole::Texture(texture) => Some(Loss::GroundPaint { texture }),
                ImageRole::Heights
                | ImageRole::Paint
                | ImageRole::Holes
                | ImageRole::Cover(_)
                | ImageRole::Underlay(_) => None,
            });
        }
        let texture = encode_image(ground::texture(self.level, zone, ground), ImageFormat::Bmp)?;
        let texture = self.output.add_made(&format!("{stem}-ground"), "bmp", texture)?;
        let model = GroundMesh::new(ground, MOST_CELLS).with_exact_bounds().into_model();
        let text = x_file::write(&model, &[Some(last_part(&texture).to_owned())]);
        let path = self.output.add_made(stem, "x", text.into_bytes())?;
        let name = Name::new(&format!("nanoterra{}", self.next_terrain_number));
        self.next_terrain_number += 1;
        Ok((model, Declaration { kind: MeshKind::Static, name, path }))
    }

    /// The declaration that stands for one of the map's in the copy. One whose model cannot be read stays as it is.
    pub fn convert_model(&mut self, declared: &Declaration) -> Result<Declaration, ExportError> {
        let Declaration { kind, name, path } = declared;
        let model = match self.level.model(declared) {
            Ok(model) => model,
            Err(cause) => {
                self.add_losses([Loss::UnreadableModel { name: name.clone(), cause }]);
                return Ok(declared.clone());
            }
        };
        self.add_losses(loss::of_model(name, path, &model));
        // A game of 2008 knows nothing of a type's settings, so a model that they change is written anew.
        let is_x = Path::new(path).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("x"))
            && self.level.assets.model(path).is_ok_and(|plain| Arc::ptr_eq(&plain, &model));
        if !is_x && *kind == MeshKind::Animated && !model.rig.clips.is_empty() {
            self.add_losses([Loss::AnimationInX { name: name.clone(), path: path.clone() }]);
        }
        let key = (path.clone(), Arc::as_ptr(&model));
        if !self.model_paths.contains_key(&key) {
            let new_path =
                if is_x { self.copy_x_model(path).map(|()| path.clone()) } else { self.write_as_x(&model, path) };
            self.model_paths.insert(key.clone(), (model, new_path?));
        }
        let kind = if is_x { *kind } else { MeshKind::Static };
        Ok(Declaration { kind, name: name.clone(), path: self.model_paths[&key].1.clone() })
    }

    /// Copies a `.x` model as it is, with its textures, to the same paths under the new root.
    fn copy_x_model(&mut self, path: &str) -> Result<(), ExportError> {
        let read =
            |file: &Path| std::fs::read(file).map_err(|cause| ExportError::Open { file: file.to_owned(), cause });
        let old_root = self.level.assets.root().real_path()?;
        for file in self.level.assets.files_of_model(path)? {
            let Ok(relative) = file.strip_prefix(&old_root) else {
                self.add_losses([Loss::OutsideRoot { file }]);
                continue;
            };
            let bytes = read(&file)?;
            let copy = self.output.root.join(relative);
            if !copy.exists() {
                self.output.add_copy(copy, bytes);
            } else if read(&copy)? != bytes {
                self.add_losses([Loss::FileExists { relative: relative.to_owned(), existing: copy }]);
            }
        }
        Ok(())
    }

    /// Writes a model of another format as `.x`, with its textures. Gives its path in the copy.
    fn write_as_x(&mut self, model: &Model, path: &str) -> Result<String, ExportError> {
        let mut textures = Vec::new();
        if !model.contents.colliders.is_empty() {
            self.add_losses([Loss::Colliders { path: path.to_owned() }]);
        }
        for part in &model.parts {
            if part.material.emissive_texture.image.is_some() {
                self.add_losses([Loss::EmissiveTexture { path: path.to_owned() }]);
            }
            textures.push(self.write_texture(&part.material, path)?);
        }
        self.output.add_made(&file_stem(path), "x", x_file::write(model, &textures).into_bytes())
    }

    /// Writes a material's texture as a BMP, or as a TGA if it needs its alpha. Gives the file's name.
    fn write_texture(&mut self, material: &Material, model_path: &str) -> Result<Option<String>, ExportError> {
        let Some(texture) = &material.texture.image else { return Ok(None) };
        let stem = match &material.texture.source {
            Some(TextureSource::File(spellings)) if !spellings.is_empty() => file_stem(&spellings[0]),
            _ => file_stem(model_path),
        };
        let image = DynamicImage::from(texture.image().map_err(ExportError::encoding)?);
        let path = if material.alpha == Alpha::Opaque {
            self.output.add_made(&stem, "bmp", encode_image(image.into_rgb8(), ImageFormat::Bmp)?)?
        } else {
            self.output.add_made(&stem, "tga", encode_image(image, ImageFormat::Tga)?)?
        };
        Ok(Some(last_part(&path).to_owned()))
    }
}

fn file_stem(path: &str) -> String {
    Path::new(last_part(path)).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
