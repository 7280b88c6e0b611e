//! Ground textures from image files.

use std::path::{Path, PathBuf};

use editor_edit::commands::Command;
use editor_exchange::import::ground_textures::{self, TextureMap};
use editor_testing::downloads::{BLUE, Downloads, RED, has_file};
use editor_testing::ground::{USUAL, quarters};
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::terrain::material::Material;
use engine_map::project::GroundTexture;
use serde_json::{Value, json};

use crate::fixtures::{edit, edited};

fn add(files: &[impl AsRef<Path>]) -> Value {
    json!({"op": "add_ground_textures", "files": files.iter().map(AsRef::as_ref).collect::<Vec<_>>()})
}

fn images(downloads: &Downloads, names: &str) -> Vec<PathBuf> {
    names.split_whitespace().map(|name| downloads.image(name, RED)).collect()
}

fn texture<'a>(level: &'a Level, name: &str) -> &'a GroundTexture {
    &level.project.ground.textures[level.project.ground.texture_named(name).unwrap()]
}

/// The paths of a texture's colour, normal, roughness and height, from the folder that they are copied to.
fn maps_of(level: &Level, name: &str) -> [String; 4] {
    let mut texture = texture(level, name).clone();
    TextureMap::ALL.map(|map| map.path_in(&mut texture).take().unwrap_or_default().replace("Textures\\", ""))
}

fn colour_of(level: &Level, name: &str) -> [u8; 3] {
    let surface = Material::own_surface(texture(level, name), &level.assets, LoadMode::Wait).unwrap().unwrap().unwrap();
    surface.colour[0].get_pixel(0, 0).0[..3].try_into().unwrap()
}

#[test]
fn packed_images_and_the_maps_of_texture_sites_are_grouped_by_name() {
    let downloads = Downloads::new();
    images(&downloads, "rock023_alb_ht.png rock023_nrm_rgh.png Old-Bricks.png");
    let of_ambient_cg = "Color NormalDX NormalGL Roughness Displacement AmbientOcclusion";
    for role in of_ambient_cg.split(' ') {
        downloads.image(&format!("a/Ground037_1K-PNG_{role}.png"), RED);
    }
    images(&downloads, "a/Ground037.png a/Ground037_PREVIEW.png");
    downloads.write("a/Ground037_1K-PNG.mtlx", "");
    for role in ["diff", "nor_dx", "arm", "disp", "ao"] {
        downloads.image(&format!("b/textures/rough_mud_02_{role}_2k.png"), RED);
    }
    images(&downloads, "Moss/albedo.png Moss/rough.png");
    let project = quarters([USUAL; 4]);
    let level = edited(&project, &[add(&[downloads.0.path()])]);
    let with_images = level.project.ground.textures.iter().filter(|texture| texture.image.is_some());
    let names: Vec<_> = with_images.map(|texture| (&*texture.name, texture.is_normal_flipped)).collect();
    assert_eq!(
        names,
        [("ground037", false), ("moss", false), ("old_bricks", false), ("rock023", false), ("rough_mud_02", true)]
    );
    assert_eq!(maps_of(&level, "rock023"), ["rock023_alb_ht.png", "rock023_nrm_rgh.png", "", ""]);
    assert_eq!(maps_of(&level, "moss"), ["albedo.png", "", "rough.png", ""]);
    let of_ground = ["Color", "NormalGL", "Roughness", "Displacement"];
    assert_eq!(maps_of(&level, "ground037"), of_ground.map(|role| format!("Ground037_1K-PNG_{role}.png")));
    let of_mud = ["diff", "nor_dx", "arm", "disp"];
    assert_eq!(maps_of(&level, "rough_mud_02"), of_mud.map(|role| format!("rough_mud_02_{role}_2k.png")));
    assert_eq!(colour_of(&level, "ground037"), [255, 0, 0]);
    for ignored in ["Ground037.png", "Ground037_1K-PNG_NormalDX.png", "rough_mud_02_ao_2k.png"] {
        assert!(!has_file(project.folder.path(), ignored), "{ignored}");
    }
}

#[test]
fn two_textures_of_one_name_from_two_folders_stay_two() {
    let downloads = Downloads::new();
    let files = [downloads.image("a/mud_color.png", RED), downloads.image("b/mud_color.png", BLUE)];
    let project = quarters([USUAL; 4]);
    let level = edited(&project, &[add(&files)]);
    assert_eq!([colour_of(&level, "mud"), colour_of(&level, "mud_2")], [[255, 0, 0], [0, 0, 255]]);
}

#[test]
fn later_files_add_to_a_texture_or_replace_its_images_and_say_so() {
    let downloads = Downloads::new();
    let project = quarters([USUAL; 4]);
    let mut level = edited(&project, &[add(&images(&downloads, "mud_color.png"))]);
    edit(&mut level, &[add(&images(&downloads, "mud_normal.png"))]);
    assert_eq!(maps_of(&level, "mud"), ["mud_color.png", "mud_normal.png", "", ""]);
    let other = downloads.image("other_nor_dx.png", RED);
    let brought = ground_textures::bring_map(&level, "mud", TextureMap::Normal, &other).unwrap();
    Command::new(brought.edit).plan(&level).unwrap().swap.apply(&mut level);
    assert!(maps_of(&level, "mud")[1] == "other_nor_dx.png" && texture(&level, "mud").is_normal_flipped);
    let warnings = edit(&mut level, &[add(&[downloads.image("new/mud_color.png", BLUE)])]);
    assert_eq!(warnings, ["the ground texture `mud` was there already, and has these images now"]);
    assert_eq!(colour_of(&level, "mud"), [0, 0, 255]);
    assert_eq!(image::open(project.folder.path().join("Textures/mud_color.png")).unwrap().into_rgba8()[(0, 0)].0, RED);
}

#[test]
fn a_refusal_names_its_cause_and_leaves_no_copy() {
    let downloads = Downloads::new();
    let good = downloads.image("clay_color.png", RED);
    let too_many: Vec<_> = (0..33).map(|number| downloads.image(&format!("many/t{number}.png"), RED)).collect();
    let cases = [
        (vec![good.clone(), downloads.write("clay_normal.png", "not an image")], "clay_normal.png: it is not"),
        (vec![good.clone(), downloads.image("mud_rough.png", RED)], "`mud` has no colour image"),
        (vec![good.clone(), good.with_file_name("gone.png")], "gone.png"),
        (vec![downloads.write("notes/a.txt", "").with_file_name("")], "holds no image"),
        (images(&downloads, "mud_ao.png"), "none of the files"),
        (too_many, "32"),
    ];
    let project = quarters([USUAL; 4]);
    for (files, cause) in cases {
        let error = editor_session::script::run(&mut project.level(), &add(&files).to_string()).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
        assert!(!project.folder.path().join("Textures").exists(), "{cause}");
    }
}

#[test]
fn a_folder_with_models_is_not_taken_for_ground_textures() {
    let downloads = Downloads::new();
    let folder = [downloads.image("kit/wood.png", RED).with_file_name("")];
    assert!(ground_textures::are_ground_textures(&folder));
    downloads.model("kit/hut", &["wood.png"], &[]);
    assert!(!ground_textures::are_ground_textures(&folder));
}
