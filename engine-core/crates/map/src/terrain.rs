//! The properties that only mean something on a zone's terrain.

use easy_ext::ext;
use engine_base::space::{Side, Transform};
use glam::DVec2;

use crate::ids::ObjectId;
use crate::image_role::ImageRole;
use crate::syntax::damage::{Damage, Fault};
use crate::syntax::properties::{
    GROUND_TEX, GROUND_TEX_NAMES, HEIGHT_RANGE, LIM_TEX, LOCATION, NEIGHBORS, ObjectText, POS, SIZE,
};
use crate::syntax::type_name::Name;

/// What a zone's terrain says about the zone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terrain {
    // The hidden fields tell the editor's checks and the ground how the text is written, which a game need not know.
    /// The terrain as an object.
    pub id: ObjectId,
    /// Its type.
    pub type_name: Name,
    /// Its position is the zone's centre in the world.
    pub transform: Transform,
    /// Whether `Pos` is written, as it must be.
    #[doc(hidden)]
    pub has_pos: bool,
    /// Zone numbers to the left, top, right and bottom, as written: -1 for none.
    #[doc(hidden)]
    pub neighbors: [i64; 4],
    /// The path of its `LimTex`, the image of heights and limits.
    pub lim_tex: Option<String>,
    /// The path of its `GroundTex`, the image of painted ground textures.
    pub ground_tex: Option<String>,
    /// Width and depth, if written.
    pub size: Option<DVec2>,
    /// The heights of no red and of full red in the LimTex, if written.
    pub height_range: Option<[f64; 2]>,
    /// The name of the location that this zone starts, if written.
    pub location: Option<String>,
    /// Whether `Size` is written but cannot be understood, so that its default would be a guess.
    #[doc(hidden)]
    pub has_damaged_size: bool,
    /// Whether `HeightRange` is written but cannot be understood, so that its default would be a guess.
    #[doc(hidden)]
    pub has_damaged_range: bool,
    /// Its images other than the LimTex and the GroundTex.
    pub(crate) further_images: Vec<(ImageRole, String)>,
    pub(crate) ground_tex_names: Vec<String>,
    pub(crate) damage: Vec<Damage>,
}

impl Terrain {
    pub(crate) fn read(id: ObjectId, type_name: Name, transform: Transform, object: &ObjectText<'_>) -> Self {
        let mut reader = Reader { object, damage: Vec::new() };
        let whole = |number: f64| if number.fract() == 0.0 { None } else { Some(Fault::NotWhole) };
        let positive = |number: f64| if number > 0.0 { None } else { Some(Fault::NotPositive) };
        let neighbors = reader.numbers(NEIGHBORS, whole).map_or([-1; 4], |numbers| numbers.map(|number| number as i64));
        let [lim_tex, ground_tex] = [LIM_TEX, GROUND_TEX].map(|name| reader.text(name).filter(|path| !path.is_empty()));
        let size = reader.numbers(SIZE, positive).map(DVec2::from);
        let height_range = reader.numbers(HEIGHT_RANGE, |_| None);
        Self {
            id,
            type_name,
            transform,
            has_pos: object.find(POS).is_some(),
            neighbors,
            lim_tex,
            ground_tex,
            size,
            height_range,
            has_damaged_size: size.is_none() && object.find(SIZE).is_some(),
            has_damaged_range: height_range.is_none() && object.find(HEIGHT_RANGE).is_some(),
            location: reader.text(LOCATION),
            further_images: reader.further_images(),
            ground_tex_names: object.find(GROUND_TEX_NAMES).map(|names| names.strings(object.text)).unwrap_or_default(),
            damage: reader.damage,
        }
    }

    /// The number of the zone beyond a side, if `Neighbors` names one.
    pub fn neighbor(&self, side: Side) -> Option<u32> {
        u32::try_from(self.neighbors[side as usize]).ok()
    }
}

/// Listing a terrain's images.
#[ext(TerrainExt)]
pub impl Terrain {
    /// The paths of its images.
    fn images(&self) -> impl Iterator<Item = &str> {
        self.images_by_role().map(|(_, path)| path)
    }

    fn images_by_role(&self) -> impl Iterator<Item = (ImageRole, &str)> {
        let first = [(ImageRole::Heights, &self.lim_tex), (ImageRole::Paint, &self.ground_tex)];
        let first = first.into_iter().filter_map(|(role, path)| Some((role, path.as_deref()?)));
        first.chain(self.further_images.iter().map(|(role, path)| (role.clone(), path.as_str())))
    }

    /// The path of the image that has a role.
    fn image(&self, role: &ImageRole) -> Option<&str> {
        self.images_by_role().find(|(own, _)| own == role).map(|(_, path)| path)
    }

    /// Whether shapes have changed any of its images.
    fn has_underlay(&self) -> bool {
        self.further_images.iter().any(|(role, _)| role.is_underlay())
    }

    /// The ground textures that it records for the channels of its GroundTex. With none, the project says.
    fn ground_tex_names(&self) -> &[String] {
        &self.ground_tex_names
    }
}

/// Reads a terrain's properties, and collects the damage in them.
struct Reader<'a> {
    object: &'a ObjectText<'a>,
    damage: Vec<Damage>,
}

impl Reader<'_> {
    /// A property's numbers, unless it is absent or damaged. `fault_of` says what is wrong with one number.
    fn numbers<const N: usize>(&mut self, name: &str, fault_of: impl Fn(f64) -> Option<Fault>) -> Option<[f64; N]> {
        let property = self.object.find(name)?;
        let mut numbers = [0.0; N];
        if let Err(damage) = property.read_numbers(self.object.text, &mut numbers) {
            self.damage.push(damage);
            return None;
        }
        for (&number, value) in numbers.iter().zip(&property.values) {
            if let Some(fault) = fault_of(number) {
                self.damage.push(Damage { span: value.span.clone(), fault });
                return None;
            }
        }
        Some(numbers)
    }

    fn further_images(&mut self) -> Vec<(ImageRole, String)> {
        let object = self.object;
        let mut images = Vec::new();
        for property in &object.properties {
            let name = &object.text[property.name.clone()];
            if let Some(role) = ImageRole::of_property(name)
                && !matches!(role, ImageRole::Heights | ImageRole::Paint)
                && images.iter().all(|(known, _)| *known != role)
                && let Some(path) = self.text(name).filter(|path| !path.is_empty())
            {
                images.push((role, path));
            }
        }
        images
    }

    fn text(&mut self, name: &str) -> Option<String> {
        let property = self.object.find(name)?;
        if property.values.len() > 1 {
            self.damage.push(Damage { span: property.span.clone(), fault: Fault::WrongCount { expected: 1 } });
        }
        Some(property.values.first().map(|value| value.text(self.object.text).into_owned()).unwrap_or_default())
    }
}
