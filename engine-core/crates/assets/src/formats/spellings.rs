//! The spellings that a file name in a model may stand for.

use engine_base::path_spelling::last_part;

/// What a file name may stand for. Older formats do not say which code page they are in, so this offers the likely
/// ones.
pub fn in_any_code_page(name: &[u8]) -> Vec<String> {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
    match std::str::from_utf8(name) {
        Ok(name) => vec![name.to_owned()],
        Err(_) => [WINDOWS_1251, WINDOWS_1252, SHIFT_JIS, GBK]
            .iter()
            .filter_map(|encoding| encoding.decode_without_bom_handling_and_without_replacement(name))
            .map(Into::into)
            .collect(),
    }
}

/// Where kits keep the images that several folders of models share, from one of those.
const FOLDERS_ABOVE: [&str; 4] = ["../textures/", "../texture/", "../../textures/", "../../texture/"];
/// What a kit ships in place of the image that its artist worked on, such as a PSD.
const SHIPPED_EXTENSIONS: [&str; 3] = ["png", "tga", "jpg"];

/// A texture's name, and then where a kit is likely to have that image. FBX and OBJ files mostly name a place on the
/// artist's computer.
pub fn with_likely_places(name: &[u8], model_stem: &str) -> Vec<String> {
    let mut spellings = in_any_code_page(name);
    let Some(first) = spellings.first() else { return spellings };
    let file = last_part(first).to_owned();
    let stem = file.rsplit_once('.').map_or(&*file, |(stem, _)| stem);
    let shipped = SHIPPED_EXTENSIONS.map(|extension| format!("{stem}.{extension}"));
    let unpacked_media = format!("{model_stem}.fbm/");
    // The model's own folders come first, whatever the extension, so that no other kit's image takes its place.
    for folders in [&["", &unpacked_media, "textures/", "texture/"], &FOLDERS_ABOVE] {
        for file in std::iter::once(&file).chain(&shipped) {
            for guess in folders.map(|folder| format!("{folder}{file}")) {
                if !spellings.contains(&guess) {
                    spellings.push(guess);
                }
            }
        }
    }
    spellings
}
