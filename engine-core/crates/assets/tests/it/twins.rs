//! The stock models as other programs have converted them, and what FBX and OBJ files can hold besides.

use std::fs;
use std::sync::Arc;

use engine_assets::model::{Alpha, Vertex};
use engine_assets::prelude::*;
use engine_assets::rig::{Moment, Pace};
use engine_assets::{Assets, Model};
use engine_testing::gltf::plain_png;
use engine_testing::{assert_near, encoded};
use glam::{Vec2, Vec3};
use image::{ImageFormat, RgbaImage};

use crate::support::{in_assets, load_among};

const TRIANGLE_OBJ: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl bark\nf 1/1 2/1 3/1\n";

fn stock(name: &str) -> Arc<Model> {
    Assets::new(in_assets("stock/Models")).model(name).unwrap()
}

/// A twin, among the textures that it may name.
fn twin(name: &str) -> Arc<Model> {
    let read = |folder: &str, name| (name, fs::read(in_assets(folder).join(name)).unwrap());
    let mut files = vec![read("twins", name), read("twins", "cottage.mtl")];
    files.extend(["planks.png", "stones.png", "tiles.png"].map(|name| read("stock/Models", name)));
    load_among(&files.iter().map(|(name, bytes)| (*name, &bytes[..])).collect::<Vec<_>>()).unwrap()
}

/// Each corner of each triangle, with the way that the triangle faces and the first pixel of its texture.
fn corners(model: &Model) -> Vec<(Vertex, Vec3, Option<[u8; 4]>)> {
    let mut corners = Vec::new();
    for part in &model.parts {
        let pixel = part.material.texture.image.as_ref().map(|texture| texture.preview[0][(0, 0)].0);
        for triangle in model.indices[part.indices.start as usize..part.indices.end as usize].as_chunks::<3>().0 {
            let vertices @ [a, b, c] = triangle.map(|index| model.vertices[index as usize]);
            let facing = (b.position - a.position).cross(c.position - a.position).normalize();
            corners.extend(vertices.map(|vertex| (vertex, facing, pixel)));
        }
    }
    corners
}

#[test]
fn the_cottage_stands_faces_and_is_textured_alike_in_every_format() {
    let original = corners(&twin("cottage.glb"));
    // The text file says that its numbers are centimetres.
    let scales = [1.0, 100.0, 1.0, 1.0, 1.0];
    for (name, scale) in
        ["cottage.fbx", "cottage-text.fbx", "cottage.obj", "cottage-draco.glb", "cottage-webp.glb"].iter().zip(scales)
    {
        let model = twin(name);
        assert_eq!((model.triangle_count() * 3, &model.warnings[..]), (original.len(), &[][..]), "{name}");
        for (vertex, facing, pixel) in corners(&model) {
            let is_alike = |(own, own_facing, own_pixel): &(Vertex, Vec3, _)| {
                own.position.abs_diff_eq(vertex.position * scale, 0.01)
                    && own.normal.dot(vertex.normal) > 0.99
                    && own_facing.dot(facing) > 0.9
                    && *own_pixel == pixel
                    && (pixel.is_none() || own.uv.abs_diff_eq(vertex.uv, 0.01))
            };
            assert!(original.iter().any(is_alike), "{name}: {vertex:?}");
        }
    }
}

#[test]
fn the_figure_walks_alike_in_every_format() {
    let posed = |model: &Model, progress| {
        let pose = model.rig.pose(Moment { clip: model.rig.likely_clip(Pace::Walk).unwrap(), progress });
        let vertices = model.vertices.iter().enumerate();
        vertices.map(|(index, vertex)| model.rig.posed_point(&pose, index, vertex.position)).collect::<Vec<_>>()
    };
    let original = stock("figure.glb");
    assert!(posed(&original, 0.25).iter().zip(posed(&original, 0.75)).any(|(one, other)| one.distance(other) > 0.3));
    for name in ["figure.fbx", "figure-draco.glb", "figure-meshopt.glb"] {
        let model = twin(name);
        assert_eq!((model.rig.skinned, model.rig.clips.len()), (true, 2), "{name}");
        for progress in [1.0 / 6.0, 2.0 / 3.0] {
            let wanted = posed(&original, progress);
            for point in posed(&model, progress) {
                assert!(wanted.iter().any(|own| own.distance(point) < 0.02), "{name} at {progress}: {point}");
            }
        }
    }
}

fn obj_with(library: &str, images: &[(&str, &[u8])]) -> Arc<Model> {
    let text = format!("mtllib my tree.mtl\r\n{TRIANGLE_OBJ}");
    let library = format!("newmtl bark\n{library}");
    load_among(
        &[&[("kit/obj/tree.obj", text.as_bytes()), ("kit/obj/my tree.mtl", library.as_bytes())], images].concat(),
    )
    .unwrap()
}

#[test]
fn basis_and_ktx2_textures_decode_to_their_original() {
    let original = image::open(in_assets("stock/Models/stones.png")).unwrap().into_rgba8();
    for name in ["stones-etc1s.ktx2", "stones-uastc.ktx2", "stones.basis"] {
        let bytes = fs::read(in_assets("twins").join(name)).unwrap();
        let model = obj_with("map_Kd stones", &[("kit/obj/stones", &bytes)]);
        let image = model.parts[0].material.texture.image.as_ref().unwrap().image().unwrap();
        let error: usize =
            image.iter().zip(original.iter()).map(|(one, other)| usize::from(one.abs_diff(*other))).sum();
        assert!(image.dimensions() == original.dimensions() && error / image.len() < 4, "{name}");
        let cut = obj_with("map_Kd stones", &[("kit/obj/stones", &bytes[..bytes.len() / 2])]);
        assert!(cut.warnings[0].to_string().contains("damaged"), "{name}");
    }
}

#[test]
fn separate_opacity_metal_and_roughness_maps_are_packed_as_gltf_has_them() {
    let holes =
        encoded(RgbaImage::from_fn(4, 4, |x, _| [[0, 0, 0, 255], [255; 4]][x as usize / 2].into()), ImageFormat::Png);
    let [green, metal, rough] =
        [[0, 200, 0, 255], [90, 90, 90, 255], [30, 30, 30, 255]].map(|colour| plain_png(2, colour));
    let model = obj_with(
        "Kd 0.5 0.5 0.5\nmap_Kd c.png\nmap_d a.png\nmap_Pm m.png\nmap_Pr r.png\nnorm r.png\n",
        &[("kit/obj/c.png", &green), ("kit/obj/a.png", &holes), ("kit/obj/m.png", &metal), ("kit/obj/r.png", &rough)],
    );
    let material = &model.parts[0].material;
    let colour = material.texture.image.as_ref().unwrap().image().unwrap();
    assert_eq!([colour[(0, 0)].0, colour[(3, 0)].0], [[0, 200, 0, 0], [0, 200, 0, 255]]);
    assert_eq!((&*material.name, material.alpha, material.colour.x), ("bark", Alpha::CutOut(0.5), 1.0));
    let packed = material.metallic_roughness_texture.image.as_ref().unwrap().image().unwrap();
    assert_eq!((&packed[(0, 0)].0[1..3], material.normal_texture.image.is_some()), (&[30, 90][..], true));
}

#[test]
fn a_texture_is_tiled_as_its_material_says() {
    let model = obj_with("map_Kd -s 2 3 1 -o 0.25 0.5 0 c.png", &[("kit/obj/c.png", &plain_png(2, [255; 4]))]);
    // V runs up in the file, so (1, 1) there is (2.25, 3.5), which is 2.5 above the top.
    let uv = model.parts[0].material.texture.transform.transform_point2(Vec2::new(1.0, 0.0));
    assert_near(uv.extend(0.0), [2.25, -2.5, 0.0]);
}

#[test]
fn a_texture_from_the_artists_computer_is_found_where_kits_keep_it() {
    let image = plain_png(2, [255; 4]);
    for place in ["kit/obj/bark.png", "kit/obj/Textures/bark.tga", "kit/Textures/Bark.png", "kit/texture/bark.psd"] {
        let model = obj_with("map_Kd C:\\Work\\bark.psd", &[(place, &image)]);
        assert!(model.parts[0].material.texture.image.is_some(), "{place}");
    }
    assert!(obj_with("map_Kd C:\\Work\\bark.psd", &[]).warnings[0].to_string().contains("bark.psd is not found"));
}

#[test]
fn an_obj_does_without_its_library_or_takes_that_of_its_own_name() {
    let text = format!("mtllib old.mtl\n{TRIANGLE_OBJ}");
    let alone = load_among(&[("new.obj", text.as_bytes())]).unwrap();
    assert!(alone.triangle_count() == 1 && alone.warnings[0].to_string().contains("old.mtl is not found"));
    let renamed =
        load_among(&[("new.obj", text.as_bytes()), ("new.mtl", b"\xef\xbb\xbfnewmtl bark\nKd 1 0 0\nd 0.5")]).unwrap();
    assert_eq!(renamed.parts[0].material.colour.to_array(), [1.0, 0.0, 0.0, 0.5]);
}

/// A text FBX in inches with Z up, whose one triangle is turned a quarter about a pivot at X = 10.
const PIVOTED_FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  { FBXVersion: 7400 }
GlobalSettings:  { Properties70:  {
  P: "UpAxis", "int", "Integer", "",2
  P: "UpAxisSign", "int", "Integer", "",1
  P: "CoordAxis", "int", "Integer", "",0
  P: "CoordAxisSign", "int", "Integer", "",1
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "UnitScaleFactor", "double", "Number", "",2.54
} }
Objects:  {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 { a: 10,0,0,110,0,0,10,0,100 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
  }
  Model: 2, "Model::Gate", "Mesh" { Properties70:  {
    P: "RotationPivot", "Vector3D", "Vector", "",10,0,0
    P: "ScalingPivot", "Vector3D", "Vector", "",10,0,0
    P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,90
  } }
}
Connections:  {
  C: "OO",2,0
  C: "OO",1,2
}
"#;

#[test]
fn an_fbx_comes_in_by_its_units_axes_and_pivots() {
    let model = load_among(&[("gate.fbx", PIVOTED_FBX.as_bytes())]).unwrap();
    assert_near(model.bounds().min, [0.254, 0.0, 0.0]);
    assert_near(model.bounds().max, [0.254, 2.54, 2.54]);
    assert_near(model.pieces()[0].bounds.min, [0.0; 3]);
}

#[test]
fn a_cut_or_lying_file_is_refused_by_name_and_never_panics() {
    for name in ["cottage.fbx", "cottage-text.fbx", "figure.fbx", "cottage-draco.glb", "figure-meshopt.glb"] {
        let bytes = fs::read(in_assets("twins").join(name)).unwrap();
        for share in 1..9 {
            let error = load_among(&[(name, &bytes[..bytes.len() * share / 10])])
                .err()
                .unwrap_or_else(|| panic!("{name} {share}"));
            assert!(error.to_string().contains(name) && !error.to_string().contains("did not expect"), "{error}");
        }
        // Whatever these read as, they must come to an end.
        for at in (0..bytes.len() - 4).step_by(bytes.len() / 40) {
            let mut damaged = bytes.clone();
            damaged[at..at + 4].copy_from_slice(&[0xff, 0xff, 0xff, 0x7f]);
            if let Ok(model) = load_among(&[(name, &damaged)]) {
                assert!(model.indices.iter().all(|index| (*index as usize) < model.vertices.len()));
            }
        }
    }
    for (text, cause) in
        [("v 0 0 0\nv 1 0", "cut short"), ("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 999999999\n", "does not exist")]
    {
        let error = load_among(&[("bad.obj", text.as_bytes())]).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_mtls_exponent_gives_the_roughness_unless_it_has_one_and_its_name_may_be_quoted() {
    let text = format!("mtllib \"my m.mtl\"\n{TRIANGLE_OBJ}");
    let roughness = |lines: &str| {
        let library = format!("newmtl bark\n{lines}");
        load_among(&[("a.obj", text.as_bytes()), ("my m.mtl", library.as_bytes())]).unwrap().parts[0].material.roughness
    };
    assert_eq!([roughness("Ns 250"), roughness("Ns 250\nPr 0.25")], [0.5, 0.25]);
}
