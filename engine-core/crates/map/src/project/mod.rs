//! `project.toml`: marks the root, names the project's conventions and lists its object types.

pub(crate) mod ground_texture;
mod list;
pub(crate) mod names;
pub mod needs;
pub(crate) mod property;
mod read;

use std::path::{Path, PathBuf};

use easy_ext::ext;
use encoding_rs::Encoding;
use engine_base::encoding::Codec;
use engine_base::lines;
use engine_base::path_spelling::same_path;
use engine_base::space::RotationOrder;

use crate::syntax::content::Declaration;
use crate::syntax::name::Name;
use property::PropertySpecExt;

pub use ground_texture::GroundTexture;
pub use list::EntryEdit;
pub use property::{PropertyKind, PropertySpec, PropertyValue};

/// The name of the file that marks a project's root.
pub const FILE_NAME: &str = "project.toml";
/// The type whose code the format fixes, and that code.
pub const TERRAIN_TYPE: (&str, u32) = ("nanoterra", 1);

/// A project's settings. With no `project.toml` they are the defaults.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Project {
    /// The `project.toml` that it was read from.
    pub file: Option<PathBuf>,
    /// The order in which `Rotate` turns an object.
    pub rotation_order: RotationOrder,
    /// How far from the ground an object's origin may be before that is a warning, if not the usual.
    #[doc(hidden)]
    pub ground_tolerance: Option<f64>,
    /// Its object types, in file order.
    pub types: Vec<ObjectType>,
    /// What takes the place of the usual ground textures, from the first on.
    #[doc(hidden)]
    pub own_ground_textures: Vec<GroundTexture>,
    /// The program that plays a map as the team's game, and its arguments.
    #[doc(hidden)]
    pub play_command: Vec<String>,
    /// The path of the model that the player is seen as, if not the built-in one.
    pub player_model: Option<String>,
    /// What is wrong with the file. The rest of it still counts.
    pub mistakes: Vec<Mistake>,
    #[doc(hidden)]
    pub code_page: Option<&'static Encoding>,
    /// The bytes that it was read from.
    #[doc(hidden)]
    pub source: Vec<u8>,
    /// The lowest code above all that are or were in use, even by entries with a mistake.
    next_code: u32,
    index: names::NameIndex,
}

/// A type of object that `project.toml` lists.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectType {
    /// Its name and model, as a map would declare them. Only a terrain's path may be empty.
    pub declaration: Declaration,
    /// The names that it had before it was renamed, oldest first. Maps and games may still use them.
    pub former_names: Vec<Name>,
    /// The paths of the models that it had before this one, which other maps and prefabs may still declare.
    #[doc(hidden)]
    pub former_models: Vec<String>,
    /// The number that a game knows it by, which never changes.
    pub code: Option<u32>,
    /// The palette's heading for it.
    #[doc(hidden)]
    pub category: Option<String>,
    /// What of it stops a walker.
    pub collision: Collision,
    /// The name of what it does in a game.
    pub behaviour: Option<String>,
    /// The scale that new objects get.
    #[doc(hidden)]
    pub scale: Option<f64>,
    /// The clip that its objects play, if not the model's first that moves.
    pub clip: Option<String>,
    /// The speed of its clips, for a model that gives none or a wrong one.
    pub ticks_per_second: Option<f32>,
    /// The codes of the warnings that its objects never get.
    #[doc(hidden)]
    pub waive: Vec<String>,
    /// The properties that its objects may have.
    pub properties: Vec<PropertySpec>,
}

/// The shape that stops a walker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Collision {
    /// The model's own triangles.
    #[default]
    Mesh,
    /// The box around the model.
    Box,
    /// Nothing does.
    None,
}

#[ext(CollisionExt)]
pub impl Collision {
    const ALL: [Collision; 3] = [Self::Mesh, Self::Box, Self::None];

    /// The word that `project.toml` uses.
    fn word(self) -> &'static str {
        ["mesh", "box", "none"][self as usize]
    }
}

/// Something wrong in `project.toml`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1.
    pub column: usize,
    /// The cause.
    pub message: String,
    /// Only a key that means nothing here, which may be a slip or a game's own.
    #[doc(hidden)]
    pub is_unknown_key: bool,
}

impl Project {
    /// Reads the `project.toml` in a folder, or gives the defaults if there is none. Trouble becomes a [`Mistake`].
    pub fn load(root: &Path) -> Self {
        let file = root.join(FILE_NAME);
        match std::fs::read(&file) {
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

#[ext(ProjectExt)]
pub impl Project {
    fn from_bytes(file: PathBuf, source: Vec<u8>) -> Self {
        let project = Self::parse(&Codec::decode(source.clone(), None).1);
        Self { file: Some(file), source, ..project }
    }

    /// Reads the text of a `project.toml`.
    fn parse(text: &str) -> Self {
        read::project(&lines::with_breaks(text, "\n"))
    }

    /// The code for the next new type. The code of a type that was removed is not given out again.
    fn next_code(&self) -> u32 {
        self.next_code.max(TERRAIN_TYPE.1 + 1)
    }
}

impl ObjectType {
    /// One of its properties, by its name or a former name, in any letter case.
    pub fn property(&self, name: &str) -> Option<&PropertySpec> {
        self.properties.iter().find(|property| property.answers_to(name))
    }
}

#[ext(ObjectTypeExt)]
pub impl ObjectType {
    /// A type with nothing but a name and a model.
    fn new(declaration: Declaration) -> Self {
        Self {
            declaration,
            former_names: Vec::new(),
            former_models: Vec::new(),
            code: None,
            category: None,
            collision: Collision::default(),
            behaviour: None,
            scale: None,
            clip: None,
            ticks_per_second: None,
            waive: Vec::new(),
            properties: Vec::new(),
        }
    }

    /// Whether a path is that of a model which it has had, and no longer has.
    fn had_model(&self, path: &str) -> bool {
        self.former_models.iter().any(|former| same_path(former, path)) && !same_path(&self.declaration.path, path)
    }
}
