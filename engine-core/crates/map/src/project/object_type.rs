//! The types of object that a project lists.

use easy_ext::ext;
use engine_base::path_spelling::same_path;

use super::model_settings::ModelSettings;
use super::property::{PropertySpec, PropertySpecExt};
use super::type_look::TypeLook;
use crate::syntax::content::Declaration;
use crate::syntax::type_name::Name;

/// The type whose code the format fixes, and that code.
pub const TERRAIN_TYPE: (&str, u32) = ("nanoterra", 1);

/// A type of object that `project.toml` lists.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectType {
    // The hidden fields only mean something to the editor, so games are not promised them.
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
    /// The words that the palette also finds it by.
    pub tags: Vec<String>,
    /// Whether the player is seen as one of these.
    pub is_player: bool,
    /// How it takes its model. `Level::model` applies these.
    #[doc(hidden)]
    pub model_settings: ModelSettings,
    /// The lights that it carries, and whether it sways or is water.
    #[doc(hidden)]
    pub look: TypeLook,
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
    /// The events that a game's own behaviour has its objects fire, for wires to start from.
    pub events: Vec<String>,
    /// The actions that a game's own behaviour has its objects take, for wires to end in.
    pub actions: Vec<String>,
}

/// The shape that stops a walker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Collision {
    /// The model's colliders, or with none its own triangles.
    #[default]
    Mesh,
    /// The box around the model.
    Box,
    /// Nothing does.
    None,
}

/// How `project.toml` spells a collision shape.
#[ext(CollisionExt)]
pub impl Collision {
    /// Every shape.
    const ALL: [Collision; 3] = [Self::Mesh, Self::Box, Self::None];

    /// The word that `project.toml` uses.
    fn word(self) -> &'static str {
        ["mesh", "box", "none"][self as usize]
    }
}

impl ObjectType {
    /// Its name, and then its former names from the newest to the oldest.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.declaration.name).chain(self.former_names.iter().rev())
    }

    /// One of its properties, by its name or a former name, in any letter case.
    pub fn property(&self, name: &str) -> Option<&PropertySpec> {
        self.properties.iter().find(|property| property.answers_to(name))
    }
}

/// Making a type, and asking what it used to be.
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
            tags: Vec::new(),
            is_player: false,
            model_settings: ModelSettings::default(),
            look: TypeLook::default(),
            collision: Collision::default(),
            behaviour: None,
            scale: None,
            clip: None,
            ticks_per_second: None,
            waive: Vec::new(),
            properties: Vec::new(),
            events: Vec::new(),
            actions: Vec::new(),
        }
    }

    /// Whether this is its name or one of its former names.
    fn answers_to(&self, name: &Name) -> bool {
        self.names().any(|own| own == name)
    }

    /// Whether a path is that of a model which it has had, and no longer has.
    fn had_model(&self, path: &str) -> bool {
        self.former_models.iter().any(|former| same_path(former, path)) && !same_path(&self.declaration.path, path)
    }
}
