//! Materials with all their maps, morph targets, instances, and the images that models share.

use std::sync::Arc;

use engine_assets::Assets;
use engine_assets::prelude::*;
use engine_assets::rig::Moment;
use engine_testing::gltf::{Gltf, plain_png};
use engine_testing::{assert_near, encoded, write};
use glam::Vec3;
use image::{ImageFormat, RgbaImage};
use serde_json::json;

use crate::support::{load, load_among};

fn cube() -> Gltf {
    Gltf::of_boxes(&[("Cube", 2.0, 2.0)])
}

#[test]
fn every_map_keeps_its_own_coordinates_transform_and_factor() {
    let mut file = cube();
    let [colour, mut glow, metal, mut normal, mut occlusion] =
        [1, 2, 3, 4, 5].map(|red| file.texture(&plain_png(2, [red, 0, 0, 255])));
    glow["extensions"] = json!({"KHR_texture_transform": {"texCoord": 1, "offset": [0.5, 0]}});
    normal["extensions"] = json!({"KHR_texture_transform": {"scale": [2, 4]}});
    normal["scale"] = 0.5.into();
    occlusion["texCoord"] = 1.into();
    occlusion["strength"] = 0.25.into();
    file.primitive(0)["attributes"]["TEXCOORD_1"] = file.accessor(&[[0.125, 0.75]; 36]).into();
    file.primitive(0)["attributes"]["TANGENT"] = file.accessor(&[[0.0, 0.0, 1.0, 1.0]; 36]).into();
    file.set_material(0, json!({
        "name": "Steel",
        "pbrMetallicRoughness": {"baseColorTexture": colour, "metallicRoughnessTexture": metal, "metallicFactor": 0.75},
        "emissiveTexture": glow, "emissiveFactor": [1, 0.5, 0], "normalTexture": normal, "occlusionTexture": occlusion,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }));
    let model = load(&file);
    let (material, vertex) = (&model.parts[0].material, &model.vertices[0]);
    assert_eq!(material.slots().map(|slot| slot.image.as_ref().unwrap().image().unwrap()[(0, 0)][0]), [1, 2, 3, 4, 5]);
    let uvs = material.slots().map(|slot| slot.uv(vertex).to_array());
    assert_eq!(uvs, [[0.25, 0.25], [0.625, 0.75], [0.25, 0.25], [0.5, 1.0], [0.125, 0.75]]);
    assert_eq!(
        [material.metallic, material.roughness, material.normal_scale, material.occlusion_strength],
        [0.75, 1.0, 0.5, 0.25]
    );
    assert_eq!((&*material.name, material.emissive), ("Steel", Vec3::new(4.0, 2.0, 0.0)));
    assert_eq!(vertex.tangent.get(), Some((Vec3::NEG_Z, -1.0)));
}

#[test]
fn a_morph_target_rests_at_its_default_weight_and_a_clip_moves_it() {
    let mut file = cube();
    file.primitive(0)["targets"] = json!([{"POSITION": file.accessor(&[[0.0, 4.0, 0.0]; 36])}]);
    file.document["meshes"][0]["weights"] = json!([0.25]);
    assert_near(load(&file).bounds().min, [-1.0, 1.0, -1.0]);
    file.document["nodes"][0]["scale"] = json!([1, 2, 1]);
    file.clip("rise", 0, "weights", [[0.0], [1.0]]);
    let model = load(&file);
    let height = |progress| {
        model.rig.posed_point(&model.rig.pose(Moment { clip: 0, progress }), 0, model.vertices[0].position).y
    };
    assert_eq!([model.vertices[0].position.y, height(0.0), height(0.75)], [2.0, 0.0, 6.0]);
}

#[test]
fn instances_are_placed_within_their_node_and_a_huge_count_is_refused() {
    let mut file = cube();
    let attributes = json!({"TRANSLATION": file.accessor(&[[0.0; 3], [10.0, 0.0, 3.0]]), "SCALE": file.accessor(&[[1.0; 3], [2.0; 3]])});
    file.document["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    file.document["nodes"][0]["translation"] = json!([0, 5, 0]);
    let model = load(&file);
    assert_near(model.bounds().min, [-1.0, 5.0, -5.0]);
    assert_near(model.bounds().max, [12.0, 9.0, 1.0]);
    file.document["accessors"][2]["count"] = 4_000_000_000_u64.into();
    assert!(load_among(&[("a.gltf", file.text().as_bytes())]).err().unwrap().to_string().contains("instances"));
}

#[test]
fn an_extension_that_only_changes_the_look_is_no_reason_to_refuse_a_file() {
    let names =
        ["KHR_materials_sheen", "EXT_texture_avif", "EXT_lights_image_based", "KHR_animation_pointer", "MSFT_lod"];
    let mut file = cube();
    file.document["extensionsUsed"] = json!(names);
    file.document["extensionsRequired"] = json!(names);
    assert_eq!(load(&file).contents.unread, names);
}

#[test]
fn models_that_hold_one_image_share_one_texture_which_lets_its_pixels_go_once_they_are_taken() {
    let image = plain_png(512, [7, 8, 9, 255]);
    let mut embedding = cube();
    let texture = embedding.texture(&image);
    embedding.set_material(0, json!({"pbrMetallicRoughness": {"baseColorTexture": texture}}));
    let [one, other] = [load(&embedding), load(&embedding)];
    embedding.document["images"][0] = json!({"uri": "atlas.png"});
    let naming = load_among(&[("a.gltf", embedding.text().as_bytes()), ("atlas.png", &image)]).unwrap();
    let [one, other, naming] = [one, other, naming].map(|model| model.parts[0].material.texture.image.clone().unwrap());
    assert!(Arc::ptr_eq(&one, &other) && Arc::ptr_eq(&one, &naming));

    let before = one.bytes_held();
    let uploaded = one.take_mipmaps().unwrap();
    assert_eq!(before - one.bytes_held(), 512 * 512 * 4);
    assert_eq!(one.take_mipmaps().unwrap(), uploaded, "another renderer gets the same");
}

#[test]
fn primitives_that_share_their_vertices_each_read_only_their_own() {
    // Reading all 60,000 points for each of 2,000 primitives would pass the limit on memory.
    let corners: Vec<_> = (0..60_000_u16).map(|index| [f32::from(index), f32::from(index % 3 / 2), 0.0]).collect();
    let mut file = Gltf::default();
    file.node("Strip", &corners);
    let shared = file.primitive(0).clone();
    let primitives = (0..2000_u32).map(|number| {
        let view = file.view(&[0, 1, 2].map(|corner: u32| (number * 30 + corner).to_le_bytes()).concat());
        let mut own = shared.clone();
        let indices = json!({"bufferView": view, "componentType": 5125, "count": 3, "type": "SCALAR"});
        own["indices"] = file.push("accessors", indices).into();
        own
    });
    file.document["meshes"][0]["primitives"] = primitives.collect();
    let model = load(&file);
    assert_eq!(model.triangle_count(), 2000);
    assert_near(model.bounds().max, [59_972.0, 1.0, 0.0]);
}

#[test]
fn morph_targets_that_no_clip_moves_do_not_put_a_character_past_the_limit() {
    let corners: Vec<_> = (0..42_000_u16).map(|index| [f32::from(index), f32::from(index % 3 / 2), 0.0]).collect();
    let mut file = Gltf::default();
    file.node("Face", &corners);
    let target = json!({"POSITION": file.accessor(&vec![[0.0, 2.0, 0.0]; corners.len()])});
    file.primitive(0)["targets"] = vec![target; 52].into();
    file.document["meshes"][0]["weights"] = json!([0.5]);
    file.clip("Nod", 0, "translation", [[0.0; 3], [1.0; 3]]);
    let model = load(&file);
    assert_eq!(
        (model.bounds().max.y, &model.contents.unread[..]),
        (2.0, &["morph targets that no clip moves".to_owned()][..])
    );
}

#[test]
fn a_small_file_of_many_huge_images_keeps_only_the_first() {
    let mut file = Gltf::of_boxes(&[("First", 1.0, 1.0), ("Second", 1.0, 2.0), ("Third", 1.0, 3.0)]);
    for (mesh, red) in [1, 2, 1].into_iter().enumerate() {
        // A GIF's frame may be smaller than its picture, whose size is in these four bytes.
        let mut gif = encoded(RgbaImage::from_pixel(1, 1, [red, 0, 0, 255].into()), ImageFormat::Gif);
        gif[6..10].copy_from_slice(&[16_000_u16.to_le_bytes(); 2].concat());
        // This is about what a plain image of that size would take.
        gif.resize(300_000, 0);
        let texture = file.texture(&gif);
        file.set_material(mesh, json!({"pbrMetallicRoughness": {"baseColorTexture": texture}}));
    }
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "model.gltf", file.text());
    let model = Assets::for_inspecting(folder.path().to_owned()).model("model.gltf").unwrap();
    let has_image: Vec<_> = model.parts.iter().map(|part| part.material.texture.image.is_some()).collect();
    assert_eq!(has_image, [true, false, true], "{:?}", model.warnings);
    assert!(model.warnings[0].to_string().contains("too many pixels"));
}
