//! What an export could not carry over.

use std::path::PathBuf;

use editor_edit::wording::counted;
use engine_assets::{AssetError, Model};
use engine_level::prelude::*;
use engine_level::scene::Look;
use engine_level::terrain::UnknownGround;
use engine_map::look::Tint;
use engine_map::project::Project;
use engine_map::{Map, Name, Object};
use glam::UVec2;

/// Something of the level that the exported files lack. A `name` is a type's, and a `zone` or `location` is a title.
#[derive(Debug, thiserror::Error)]
pub enum Loss {
    #[error("the text that was not understood, in {}", counted(*places, "place"))]
    DamagedText { places: usize },
    #[error("the layers that are left out of play and export, with {}", counted(*objects, "object"))]
    EditorOnly { objects: usize },
    #[error("{} for colleagues", counted(*notes, "note"))]
    Notes { notes: usize },
    /// A file that a check finds missing or unreadable, in the words of that problem.
    #[error("{problem}")]
    UnreadableFile { problem: String },

    #[error("the model of `{name}`: it has no declaration")]
    UndeclaredModel { name: Name },
    #[error("the model of `{name}`: {cause}")]
    UnreadableModel { name: Name, cause: AssetError },
    #[error("the model of `{name}`: {path} has no triangles")]
    EmptyModel { name: Name, path: String },
    #[error("{} of `{name}`: {cause}", cause.part_of_model())]
    UnreadableTexture { name: Name, cause: AssetError },
    #[error("the clips of `{name}`, which is not animated")]
    ClipsOfStillType { name: Name },
    #[error("the skin of `{name}`, which no clip moves")]
    StillSkin { name: Name },
    #[error("the morph targets of `{name}`, which no clip moves")]
    StillMorphs { name: Name },
    #[error("the shear of some nodes of `{name}`, which a moving node cannot have")]
    Shear { name: Name },
    #[error("the coarser levels of detail of `{name}`, which other programs would draw all at once")]
    LevelsOfDetail { name: Name },
    #[error("what the model of `{name}` has that is not read: {}", what.join(", "))]
    Unread { name: Name, what: Vec<String> },

    #[error("the tints of `{name}`, which are only among its nodes' properties")]
    Tint { name: Name },
    #[error("the swaying of `{name}`")]
    Sway { name: Name },
    #[error("the ripples and depth of `{name}`, which is plain glass there")]
    Water { name: Name },
    #[error("the flicker of lamps and their being on only at night, which are only among their extras")]
    LampTiming,
    #[error("the hour, sky and fog, which are only among the properties of the terrain's node")]
    Environment,

    #[error("the ground of {zone}, because {cause}")]
    UnknownGround { zone: String, cause: UnknownGround },
    #[error("the paint of {zone}, because {cause}")]
    UnknownPaint { zone: String, cause: UnknownGround },
    #[error("the ground texture `{texture}`: {cause}")]
    UnreadableGroundTexture { texture: String, cause: AssetError },
    #[error(
        "the finest detail of {zone}: its ground has {} x {} cells, and a mesh gets at most {most_cells} a side",
        cells.x, cells.y
    )]
    GroundDetail { zone: String, cells: UVec2, most_cells: u32 },
    #[error("the ground of {zone} is cut off at the ends of the range")]
    HeightsOutOfRange { zone: String },
    #[error("the holes in the ground, over which the heights go on")]
    HolesInHeightmap,
    #[error(
        "its size and range, which a RAW file does not record: {} x {} pixels, from {} to {}",
        size.x, size.y, range[0], range[1]
    )]
    RawHeader { size: UVec2, range: [f64; 2] },
    #[error("the normals and roughness of the ground texture `{texture}`: only its colours are baked")]
    GroundRelief { texture: String },
    #[error("the ground cover `{cover}`")]
    GroundCover { cover: String },

    // Only the format of 2008 has the rest.
    #[error("{zone} is now as large as its model, not as its Size")]
    ZoneSize { zone: String },
    #[error("the way through the holes of {zone}: they are open in its model, but blocked in its LimTex")]
    HolesBlocked { zone: String },
    #[error("the ground's tint, which is baked into the image of its look")]
    GroundTint,
    #[error("the paint of the ground texture `{texture}`, which is baked into the image of the ground's look")]
    GroundPaint { texture: Name },
    #[error("the animation of `{name}`: {path} becomes a still .x")]
    AnimationInX { name: Name, path: String },
    #[error("the colliders of {path}")]
    Colliders { path: String },
    #[error("the glow texture of {path}")]
    EmissiveTexture { path: String },
    #[error("{}, which is outside the root", file.display())]
    OutsideRoot { file: PathBuf },
    #[error("{}: another {} is there already, and was kept", relative.display(), existing.display())]
    FileExists { relative: PathBuf, existing: PathBuf },
    #[error("the property {property}, of {}", counted(*objects, "object"))]
    Property { property: String, objects: usize },
    #[error("the start of {location}: it shares no model with the location before, so the two are one")]
    LocationStart { location: String },
    #[error("the name of the location {location}")]
    LocationName { location: String },
    #[error("project.toml: the types' codes, collisions, behaviours and waivers")]
    Project,
    #[error("16-bit heights: a BMP holds 256, which are up to {step:.3} apart")]
    HeightPrecision { step: f64 },
    #[error("{}, with any links to prefabs: the copy is flat, and has each piece where it stands", counted(*groups, "group"))]
    Groups { groups: usize },
    #[error("{}", counted(*lamps, "lamp"))]
    Lamps { lamps: usize },
    #[error("{}: the copy has the ground and the objects as they have left them", counted(*shapes, "shape"))]
    Shapes { shapes: usize },
    #[error("the markers, triggers and other built-in parts of gameplay: {}", counted(*objects, "object"))]
    Gameplay { objects: usize },
    #[error("the water of rivers and lakes")]
    WaterOfShapes,
    #[error("the comments")]
    Comments,
    #[error("rotation_order: the angles are as they were, for a game that turns in that order")]
    RotationOrder,
    #[error("{code_page}, which lacks some of its letters: the map is UTF-8")]
    CodePage { code_page: &'static str },
}

/// What a model that loads is exported without.
pub fn of_model(name: &Name, path: &str, model: &Model) -> Vec<Loss> {
    let mut losses = Vec::new();
    if model.triangle_count() == 0 {
        losses.push(Loss::EmptyModel { name: name.clone(), path: path.to_owned() });
    }
    for cause in &model.warnings {
        losses.push(Loss::UnreadableTexture { name: name.clone(), cause: cause.clone() });
    }
    losses
}

/// What glTF cannot say of how an object is drawn.
pub fn of_look(object: &Object<'_>, look: &Look, project: &Project) -> Vec<Loss> {
    let name = || object.type_name().clone();
    let mut losses = Vec::new();
    losses.extend((Tint::of(object, project) != Tint::NONE).then(|| Loss::Tint { name: name() }));
    losses.extend((look.sway > 0.0).then(|| Loss::Sway { name: name() }));
    losses.extend(look.water.map(|_| Loss::Water { name: name() }));
    losses
}

/// The loss of a map's damaged text, if it has any. Damaged values count as their defaults, so whatever is made from
/// such a map must say so.
pub fn damaged_text(map: &Map) -> Option<Loss> {
    let places = map.damage().count();
    (places > 0).then_some(Loss::DamagedText { places })
}
