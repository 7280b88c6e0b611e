use std::f32::consts::FRAC_1_SQRT_2;

use engine_assets::model::Alpha;
use engine_assets::prelude::*;
use engine_assets::rig::Moment;
use engine_assets::{Model, model_from_bytes};
use engine_testing::assert_near;
use glam::{Mat4, Vec3};
use serde_json::{Value, json};

/// One anticlockwise triangle at Z = 1, with positions and texture coordinates interleaved.
fn triangle(change: impl FnOnce(&mut Value)) -> Result<Model, String> {
    let vertices = [0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0];
    let times = [0.0, 2.0];
    let cubic_keys = [[0.0; 3], [0.0; 3], [0.0, 0.0, 4.0], [0.0; 3], [8.0, 0.0, 0.0], [0.0; 3]];
    let floats: Vec<f32> = [&vertices[..], &times, cubic_keys.as_flattened()].concat();
    let floats_at = |view, offset, count, shape| json!({ "bufferView": view, "byteOffset": offset, "count": count, "type": shape, "componentType": 5126 });
    let mut document = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "children": [1] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 } }] }],
        "accessors": [
            floats_at(0, 0, 3, "VEC3"), floats_at(0, 12, 3, "VEC2"),
            floats_at(1, 0, 2, "SCALAR"), floats_at(1, 8, 6, "VEC3"), floats_at(1, 44, 2, "VEC3"),
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 60, "byteStride": 20 }, { "buffer": 0, "byteOffset": 60, "byteLength": 80 }],
        "buffers": [{ "uri": "my%20data.bin", "byteLength": 140 }],
    });
    change(&mut document);
    let sibling =
        |names: &[String]| names.contains(&"my data.bin".into()).then(|| bytemuck::cast_slice(&floats).to_vec());
    model_from_bytes(document.to_string().as_bytes(), &|names| sibling(names).ok_or(std::io::Error::other("not found")))
        .map_err(|error| error.to_string())
}

#[test]
fn z_is_negated_through_the_node_tree_and_faces_become_clockwise() {
    let model = triangle(|file| file["nodes"][0]["translation"] = json!([0, 0, 2])).unwrap();
    let corners: Vec<_> =
        model.indices.iter().map(|&index| model.vertices[index as usize].position.to_array()).collect();
    assert_eq!(corners, [[0.0, 0.0, -3.0], [0.0, 1.0, -3.0], [1.0, 0.0, -3.0]]);
    assert_near(model.vertices[0].normal, [0.0, 0.0, -1.0]);
}

#[test]
fn sparse_values_replace_their_elements() {
    let sparse = json!({ "count": 1, "indices": { "bufferView": 1, "componentType": 5121 }, "values": { "bufferView": 1, "byteOffset": 56 } });
    assert_near(
        triangle(|file| file["accessors"][0]["sparse"] = sparse).unwrap().vertices[0].position,
        [8.0, 0.0, 0.0],
    );
}

#[test]
fn a_material_gives_its_alpha_mode_sides_and_texture_transform() {
    let model = triangle(|file| {
        let texture =
            json!({ "index": 0, "extensions": { "KHR_texture_transform": { "offset": [0.5, 0], "scale": [2, 3] } } });
        file["materials"] = json!([{ "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true, "pbrMetallicRoughness": { "baseColorTexture": texture } }]);
        file["textures"] = json!([{ "source": 0 }]);
        file["images"] = json!([{ "uri": "leaf.png" }]);
        file["meshes"][0]["primitives"][0]["material"] = json!(0);
    });
    let model = model.unwrap();
    assert_eq!((model.parts[0].material.alpha, model.parts[0].material.double_sided), (Alpha::CutOut(0.25), true));
    assert_eq!(
        (model.parts[0].material.texture.uv(&model.vertices[1]).to_array(), model.texture_names()),
        ([0.5, 3.0], vec!["leaf.png"])
    );
}

#[test]
fn step_linear_and_cubic_keys_give_their_known_poses() {
    for (interpolation, output, expected) in
        [("STEP", 4, [0.0, 0.0, -1.0]), ("LINEAR", 4, [2.0, 0.0, -1.0]), ("CUBICSPLINE", 3, [1.25, 0.0, -2.125])]
    {
        let sampler = json!({ "input": 2, "output": output, "interpolation": interpolation });
        let clip = json!([{ "samplers": [sampler], "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }]);
        let Model { rig, vertices, .. } = triangle(|file| file["animations"] = clip).unwrap();
        assert_near(rig.posed_point(&rig.pose(Moment { clip: 0, progress: 0.25 }), 0, vertices[0].position), expected);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_place() {
    let cases = [
        (triangle(|file| file["extensionsRequired"] = json!(["ACME_mesh_packing"])), "ACME_mesh_packing"),
        (triangle(|file| file["accessors"][0]["count"] = json!(4)), "accessor 0: its 4 elements reach past"),
        (triangle(|file| file["accessors"][0]["count"] = json!(1_u64 << 40)), "limit of 256 MiB"),
        (triangle(|file| file["nodes"][1]["mesh"] = json!(7)), "mesh 7 does not exist"),
        (triangle(|file| file["nodes"][1]["children"] = json!([1])), "node 1 has two parents"),
        (triangle(|file| file["buffers"][0]["uri"] = json!("lost.bin")), "buffer 0: not found"),
    ];
    for (result, cause) in cases {
        let error = result.err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn optional_parts_may_be_absent_and_a_damaged_image_spares_the_model() {
    let model = triangle(|file| {
        file["scenes"] = json!([{ "nodes": [0] }, { "name": "Empty" }]);
        file["animations"] =
            json!([{ "samplers": [], "channels": [{ "sampler": 0, "target": { "path": "pointer" } }] }]);
        file["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
        file["textures"] = json!([{ "source": 0 }]);
        file["images"] = json!([{ "uri": "data:image/png;base64,???" }]);
    });
    assert_eq!(model.unwrap().triangle_count(), 1);
}

/// A triangle under a node that is shrunk and moved. Its tip is shared by two joints, and the second rests a quarter
/// turn about Z from where it was bound. A clip turns that back.
fn bent_skin(armature_scale: [f32; 3]) -> Model {
    let points = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0];
    let weights = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.5, 0.5, 0.0, 0.0];
    let bind = Mat4::from_scale(Vec3::splat(100.0)).to_cols_array();
    let floats: Vec<f32> = [&points[..], &weights, &bind, &bind, &[0.0], &[0.0, 0.0, 0.0, 1.0]].concat();
    let bytes = [bytemuck::cast_slice(&floats), &[0_u8, 1, 0, 0].repeat(3)[..]].concat();
    let list = |offset: usize, count, shape, kind| json!({ "bufferView": 0, "byteOffset": offset * 4, "count": count, "type": shape, "componentType": kind });
    let document = json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "children": [1, 2, 3], "scale": armature_scale },
            { "mesh": 0, "skin": 0, "translation": [900, 900, 900] },
            {},
            { "rotation": [0, 0, FRAC_1_SQRT_2, FRAC_1_SQRT_2] },
        ],
        "skins": [{ "joints": [2, 3], "inverseBindMatrices": 2 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 5 } }] }],
        "animations": [{
            "samplers": [{ "input": 3, "output": 4 }],
            "channels": [{ "sampler": 0, "target": { "node": 3, "path": "rotation" } }],
        }],
        "accessors": [
            list(0, 3, "VEC3", 5126), list(9, 3, "VEC4", 5126), list(21, 2, "MAT4", 5126),
            list(53, 1, "SCALAR", 5126), list(54, 1, "VEC4", 5126), list(58, 3, "VEC4", 5121),
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": "data.bin", "byteLength": bytes.len() }],
    });
    model_from_bytes(document.to_string().as_bytes(), &|_| Ok(bytes.clone())).unwrap()
}

#[test]
fn a_skin_rests_where_its_joints_put_it_and_clips_start_from_its_bind_pose() {
    let model = bent_skin([0.01; 3]);
    assert_near(model.bounds().min, [-1.0, 0.0, 0.0]);
    assert_near(model.bounds().max, [1.0, 1.0, 0.0]);
    let rig = &model.rig;
    let tip = model.vertices.iter().position(|vertex| vertex.position.y > 0.5).unwrap();
    assert_near(
        rig.posed_point(&rig.pose(Moment { clip: 0, progress: 0.0 }), tip, model.vertices[tip].position),
        [0.0, 2.0, 0.0],
    );
}

#[test]
fn a_skin_that_its_joints_mirror_still_faces_out() {
    let model = bent_skin([-0.01, 0.01, 0.01]);
    let [a, b, c] = [0, 1, 2].map(|corner| model.vertices[model.indices[corner] as usize]);
    assert_near((b.position - a.position).cross(c.position - a.position).normalize(), [0.0, 0.0, -1.0]);
    assert_near(a.normal, [0.0, 0.0, -1.0]);
}
