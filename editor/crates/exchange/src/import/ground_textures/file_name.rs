//! What the name of an image says: which material it belongs to, and which of its maps it is.

use std::path::Path;

use super::TextureMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Map(TextureMap),
    /// A normal map whose green points down.
    FlippedNormal,
    /// Occlusion, roughness and metal in one image, which serves where roughness has none of its own.
    PackedRoughness,
    /// The name ends in no role. It is the colour if there is no other, and else a preview.
    Plain,
    Ignored,
}

/// The words that end a name, as texture sites and Terrain3D write them.
const ENDINGS: &[(Role, &str)] = &[
    (
        Role::Map(TextureMap::Colour),
        "alb_ht albedo_height base_color base_colour basecolor color colour col diff diffuse albedo alb",
    ),
    (
        Role::Map(TextureMap::Normal),
        "nrm_rgh normal_roughness nor_gl normal_gl normal_ogl normal_opengl normalgl normal normals nor nrm norm",
    ),
    (Role::FlippedNormal, "nor_dx normal_dx normal_directx normaldx"),
    (Role::Map(TextureMap::Roughness), "roughness rough rgh"),
    (Role::PackedRoughness, "arm orm rough_ao"),
    (Role::Map(TextureMap::Height), "displacement disp height ht bump"),
    (
        Role::Ignored,
        "ambient_occlusion ambientocclusion occlusion ao cavity preview thumb thumbnail metalness metallic spec specular \
         spec_ior gloss glossiness smoothness opacity emission emissive translucency",
    ),
];

/// The material's name, in lower case, and the image's role. An image that has only a role is named after its folder.
pub fn parse(file: &Path) -> (String, Role) {
    let mut words = words_of(file.file_stem().unwrap_or_default());
    let endings = ENDINGS.iter().flat_map(|(role, endings)| endings.split(' ').map(|ending| (*role, ending)));
    let ends_in = |ending: &str| {
        let count = ending.split('_').count();
        (words.len() >= count && words[words.len() - count..].join("_") == ending).then_some(count)
    };
    let longest = endings.filter_map(|(role, ending)| Some((ends_in(ending)?, role))).max();
    let (count, role) = longest.unwrap_or((0, Role::Plain));
    words.truncate(words.len() - count);
    drop_quality(&mut words);
    if words.is_empty() {
        words = words_of(file.parent().and_then(Path::file_name).unwrap_or_default());
    }
    (if words.is_empty() { "texture".to_owned() } else { words.join("_") }, role)
}

fn words_of(name: &std::ffi::OsStr) -> Vec<String> {
    let name = name.to_string_lossy().to_lowercase();
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words = words.map(str::to_owned).collect();
    drop_quality(&mut words);
    words
}

/// Takes off the last words if they tell of a resolution or a format, as in `2K-JPG`.
fn drop_quality(words: &mut Vec<String>) {
    let is_quality = |word: &mut String| {
        matches!(word.as_str(), "jpg" | "png" | "exr")
            || word.strip_suffix('k').is_some_and(|number| number.parse::<u8>().is_ok())
    };
    while words.pop_if(is_quality).is_some() {}
}
