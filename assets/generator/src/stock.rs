//! The stock models, and the `project.toml` that lists them.

use std::path::Path;

use anyhow::Result;

use crate::model::Model;
use crate::{adventure, buildings, figure, glb, nature, props, textures, write_file, write_image, x_file};

/// A type's model file, whose stem is the type's name, then its category and the function that builds the model.
/// A type's position in `TYPES` gives its code, so new types go last.
type StockType = (&'static str, &'static str, fn() -> Model);

const TYPES: [StockType; 29] = [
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
    ("wall.glb", "Props", props::wall),
    ("start.glb", "Props", props::start),
    ("portal.glb", "Props", props::portal),
    ("lever.glb", "Adventure", adventure::lever),
    ("button.glb", "Adventure", adventure::button),
    ("key.glb", "Adventure", adventure::key),
    ("gate.glb", "Adventure", adventure::gate),
    ("lift.glb", "Adventure", adventure::lift),
    ("sign.glb", "Adventure", adventure::sign),
    ("spikes.glb", "Adventure", adventure::spikes),
    ("chest.glb", "Adventure", adventure::chest),
];

fn name_of(file: &str) -> &str {
    file.split('.').next().unwrap_or(file)
}

/// Returns the lines of `project.toml` that a type has besides its code, model and category.
fn extras(name: &str) -> String {
    let property =
        |name, kind, rest: &str| format!("\n[[types.properties]]\nname = \"{name}\"\nkind = \"{kind}\"\n{rest}");
    let no_collision = "collision = \"none\"\n".to_owned();
    let box_collision = "collision = \"box\"\n".to_owned();
    let behaviour = |name: &str| format!("behaviour = \"{name}\"\n");
    let light = |keys: &str| format!("\n[[types.lights]]\n{keys}at_night = true\n");
    let porch_light = |z: f32| {
        light(&format!("at = [0.85, 2, {z}]\ncolour = \"#ffb866\"\nintensity = 45\nrange = 7\nflicker = 0.25\n"))
    };
    let needs = property("Needs", "text", "");
    let lines = match name {
        "pine" => vec!["sway = 0.5\n".to_owned()],
        "oak" | "birch" => vec!["sway = 0.8\n".to_owned()],
        "bush" => vec![no_collision],
        "cottage" => vec![porch_light(-2.7)],
        "house" => vec![porch_light(-3.1)],
        "water" => vec![no_collision, "waive = [\"floating\", \"buried\"]\n".to_owned()],
        "bridge" => vec!["waive = [\"floating\"]\n".to_owned()],
        "fence" | "wall" => vec![box_collision],
        "figure" => vec![
            box_collision,
            behaviour("patrol"),
            property("Distance", "number", "min = 0\ndefault = 6\n"),
            property("Speed", "number", "min = 0\ndefault = 1.5\n"),
        ],
        "well" => vec![property("Title", "text", "default = \"A well\"\n")],
        "coin" => vec![no_collision, behaviour("pick_up"), property("Worth", "number", "min = 1\ndefault = 1\n")],
        "door" => {
            vec![
                box_collision,
                behaviour("door"),
                property("Opens", "choice", "choices = [\"inwards\", \"outwards\"]\n"),
                needs,
            ]
        }
        "lever" | "button" | "sign" => vec![behaviour(name)],
        "key" => vec![no_collision, behaviour("pick_up")],
        "gate" => vec![
            box_collision,
            behaviour("door"),
            property("Slides", "choice", "choices = [\"down\", \"up\", \"left\", \"right\", \"no\"]\n"),
        ],
        "lift" => vec![box_collision, behaviour("mover"), "waive = [\"floating\"]\n".to_owned()],
        "spikes" => vec![no_collision, behaviour("hazard")],
        "chest" => vec![box_collision, behaviour("goal")],
        "start" => vec![no_collision, behaviour("player_start")],
        "portal" => vec![no_collision, behaviour("portal"), property("Zone", "number", "min = 0\n"), needs],
        "lamp" => vec![
            light("at = [0, 2.8, 0]\ncolour = \"#ffcc88\"\nintensity = 350\nrange = 14\nradius = 0.3\n"),
            property("Lit", "flag", "default = true\n"),
            property("Brightness", "number", "min = 0\nmax = 10\ndefault = 1\n"),
        ],
        _ => Vec::new(),
    };
    lines.concat()
}

pub fn write(root: &Path) -> Result<()> {
    let mut project = "# Paths in this project's maps start at this folder. The types below fill the palette.\n\
                       \n[[types]]\nname = \"nanoterra\"\ncode = 1\n"
        .to_owned();
    for (code, (file, category, build)) in (2..).zip(TYPES) {
        let model = build();
        let name = name_of(file);
        let bytes = if file.ends_with(".x") { x_file::write(&model).into_bytes() } else { glb::write(&model) };
        write_file(&root.join("Models").join(file), bytes)?;
        project += &format!(
            "\n[[types]]\nname = \"{name}\"\ncode = {code}\nmodel = 'Models\\{file}'\ncategory = \"{category}\"\n"
        );
        project += if model.clips.is_empty() { "" } else { "animated = true\n" };
        project += &extras(name);
    }
    for (name, image) in textures::all() {
        write_image(&root.join("Models").join(textures::normal_map_name(name)), textures::normal_map(&image))?;
        write_image(&root.join("Models").join(name), image)?;
    }
    write_file(&root.join("project.toml"), project)
}
