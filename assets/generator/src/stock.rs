//! The stock models, and the `project.toml` that lists them.

use std::path::Path;

use anyhow::Result;

use crate::model::Model;
use crate::{buildings, figure, glb, nature, props, textures, write_file, write_image, x_file};

/// A type's file, whose stem is its name, then its category and what builds it. Its place gives its code, so
/// new ones go last.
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

/// What some types have besides a code, a model and a category.
fn extras(name: &str) -> &'static str {
    match name {
        "bush" => "collision = \"none\"\n",
        "water" => "collision = \"none\"\nwaive = [\"floating\", \"buried\"]\n",
        "bridge" => "waive = [\"floating\"]\n",
        "fence" | "figure" => "collision = \"box\"\n",
        "well" => "\n[[types.properties]]\nname = \"Title\"\nkind = \"text\"\ndefault = \"A well\"\n",
        "coin" => {
            "collision = \"none\"\n\n[[types.properties]]\nname = \"Worth\"\nkind = \"number\"\nmin = 1\ndefault = 1\n"
        }
        "door" => {
            "\n[[types.properties]]\nname = \"Opens\"\nkind = \"choice\"\nchoices = [\"inwards\", \"outwards\"]\n"
        }
        "lamp" => {
            "\n[[types.properties]]\nname = \"Lit\"\nkind = \"flag\"\ndefault = true\n\
             \n[[types.properties]]\nname = \"Brightness\"\nkind = \"number\"\nmin = 0\nmax = 10\ndefault = 4\n\
             \n[[types.properties]]\nname = \"Glow\"\nkind = \"colour\"\ndefault = \"#ffcc88\"\n"
        }
        _ => "",
    }
}

pub fn write(root: &Path) -> Result<()> {
    let mut project = "# Paths in this project's maps start at this folder. The types below fill the palette.\n\
                       \n[[types]]\nname = \"nanoterra\"\ncode = 1\n"
        .to_owned();
    for (code, (file, category, build)) in (2..).zip(TYPES) {
        let (model, name) = (build(), name_of(file));
        let bytes = if file.ends_with(".x") { x_file::write(&model).into_bytes() } else { glb::write(&model) };
        write_file(&root.join("Models").join(file), bytes)?;
        project += &format!(
            "\n[[types]]\nname = \"{name}\"\ncode = {code}\nmodel = 'Models\\{file}'\ncategory = \"{category}\"\n"
        );
        project += if model.clips.is_empty() { "" } else { "animated = true\n" };
        project += extras(name);
    }
    textures::all().into_iter().try_for_each(|(name, image)| write_image(&root.join("Models").join(name), image))?;
    write_file(&root.join("project.toml"), project)
}
