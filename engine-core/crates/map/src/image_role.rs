//! What each of a terrain's images is for, and the properties that name it.

use std::borrow::Cow;

use crate::syntax::name::same_word;
use crate::syntax::properties::{GROUND_TEX, LIM_TEX};
use crate::syntax::scanner::is_name_letter;
use crate::syntax::type_name::Name;

const HOLE_TEX: &str = "HoleTex";
const TINT_TEX: &str = "TintTex";
const PAINT_TEX: &str = "PaintTex";
const COVER_TEX: &str = "CoverTex";
const UNDER: &str = "Under";
const STAMP: &str = "Stamp";

/// What an image is to a terrain.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ImageRole {
    /// The `LimTex`, which also says where the ground is blocked.
    Heights,
    /// The `GroundTex`, with the shares of four ground textures.
    Paint,
    Holes,
    Tint,
    /// The share of one more ground texture. With a file each, two branches never compete for a channel.
    Texture(Name),
    /// Where a ground cover has been sown or cleared.
    Cover(Name),
    /// What shapes have done to the heights or the paint of another role: each such pixel as it was, and as they left it.
    Underlay(Box<Self>),
}

impl ImageRole {
    /// The role that a terrain's property gives its image, if it names one.
    pub fn of_property(property: &str) -> Option<Self> {
        let (stem, name) = split(property);
        Self::of_parts(stem, name)
    }

    /// Whether a terrain's property holds the stamp of an image.
    pub fn is_stamp(property: &str) -> bool {
        let (stem, name) = split(property);
        let parts = stem.len().checked_sub(STAMP.len()).and_then(|at| stem.split_at_checked(at));
        parts.is_some_and(|(stem, end)| same_word(end, STAMP) && Self::of_parts(stem, name).is_some())
    }

    fn of_parts(stem: &str, name: Option<&str>) -> Option<Self> {
        if let Some((start, rest)) = stem.split_at_checked(UNDER.len())
            && same_word(start, UNDER)
        {
            return Self::of_plain_parts(rest, name)?.underlay();
        }
        Self::of_plain_parts(stem, name)
    }

    fn of_plain_parts(stem: &str, name: Option<&str>) -> Option<Self> {
        let is_named = |role: &Self| same_word(&role.stem(), stem);
        match name {
            None => [Self::Heights, Self::Paint, Self::Holes, Self::Tint].into_iter().find(is_named),
            Some("") => None,
            Some(name) => [Self::Texture(Name::new(name)), Self::Cover(Name::new(name))].into_iter().find(is_named),
        }
    }

    /// The property that holds the image's path.
    pub fn property(&self) -> Cow<'static, str> {
        match self.name() {
            Some(name) => format!("{}_{name}", self.stem()).into(),
            None => self.stem(),
        }
    }

    /// The property that holds the image's stamp.
    pub fn stamp_property(&self) -> String {
        match self.name() {
            Some(name) => format!("{}{STAMP}_{name}", self.stem()),
            None => format!("{}{STAMP}", self.stem()),
        }
    }

    /// The ground texture or the cover that it is for.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Texture(name) | Self::Cover(name) => Some(name),
            Self::Underlay(role) => role.name(),
            Self::Heights | Self::Paint | Self::Holes | Self::Tint => None,
        }
    }

    /// Whether the image holds the shares of ground textures.
    pub fn is_paint(&self) -> bool {
        matches!(self, Self::Paint | Self::Texture(_))
    }

    /// The role of its underlay, if shapes can change it.
    pub fn underlay(&self) -> Option<Self> {
        (*self == Self::Heights || self.is_paint()).then(|| Self::Underlay(Box::new(self.clone())))
    }

    pub fn is_underlay(&self) -> bool {
        matches!(self, Self::Underlay(_))
    }

    fn stem(&self) -> Cow<'static, str> {
        Cow::Borrowed(match self {
            Self::Underlay(role) => return format!("{UNDER}{}", role.stem()).into(),
            Self::Heights => LIM_TEX,
            Self::Paint => GROUND_TEX,
            Self::Holes => HOLE_TEX,
            Self::Tint => TINT_TEX,
            Self::Texture(_) => PAINT_TEX,
            Self::Cover(_) => COVER_TEX,
        })
    }
}

fn split(property: &str) -> (&str, Option<&str>) {
    property.split_once('_').map_or((property, None), |(stem, name)| (stem, Some(name)))
}

/// The name of a ground texture or a cover as the end of a property's name, which must be one word.
pub fn name_in_property(name: &str) -> Name {
    Name::new(&name.replace(|letter| !is_name_letter(letter), "_"))
}
