//! The stock models, and the `project.toml` that lists them.

use std::path::Path;

use anyhow::Result;

use crate::model::Model;
use crate::{buildings, figure, glb, nature, props, textures, write_file, write_image, x_file};

/// A type's file, whose stem is its name, then its category and what builds it.
type StockType = (&'static str, &'static str, fn() -> Model);

const TYPES: [StockType; 18] = [
    ("pine.x", "Nature", nature::pine),
    ("oak.glb", "Nature", nature::oak),
    ("birch.glb", "Nature", nature::birch),
    ("bush.glb", "Nature", nature::bush),
    ("rock.x", "Nature", nature::rock),
    ("boulder.glb", "Nature", nature::boulder),
    ("cottage.glb", "Buildings", buildings::cottage),
    ("house.glb", "Buildings", buildings::house),
    ("barn.x", "Buildings", buildings::barn),
    ("well.x", "Buildings", buildings::well),
    ("windmill.x", "Buildings", buildings::windmill),
    ("bridge.glb", "Buildings", props::bridge),
    ("fence.x", "Props", props::fence),
    ("lamp.glb", "Props", props::lamp),
    ("door.x", "Props", props::door),
    ("coin.glb", "Props", props::coin),
    ("water.glb", "Props", nature::water),
    ("figure.glb", "Props", figure::figure),
];

fn name_of(file: &str) -> &str {
    file.split('.').next().unwrap_or(file)
}

/// The lines that declare those of the stock types that `is_used`.
pub fn declarations(is_used: impl Fn(&str) -> bool) -> Vec<String> {
    let declare = |(file, _, build): &StockType| {
        format!("{} {} 'Models\\{file}';", if build().clips.is_empty() { "mesh" } else { "animmesh" }, name_of(file))
    };
    TYPES.iter().filter(|(file, ..)| is_used(name_of(file))).map(declare).collect()
}

pub fn write(root: &Path) -> Result<()> {
    let mut project =
        "# Paths in this project's maps start at this folder. The types below fill the palette.\n".to_owned();
    for (file, category, build) in TYPES {
        let model = build();
        let bytes = if file.ends_with(".x") { x_file::write(&model).into_bytes() } else { glb::write(&model) };
        write_file(&root.join("Models").join(file), bytes)?;
        project += &format!(
            "\n[[types]]\nname = \"{}\"\nmodel = 'Models\\{file}'\ncategory = \"{category}\"\n",
            name_of(file)
        );
        project += if model.clips.is_empty() { "" } else { "animated = true\n" };
    }
    textures::all().into_iter().try_for_each(|(name, image)| write_image(&root.join("Models").join(name), image))?;
    write_file(&root.join("project.toml"), project)
}
