//! What the renderer draws, on small models written out by hand.

use std::sync::{LazyLock, Mutex};

use editor_testing::pictures::differing;
use editor_testing::{Project, YARD};
use engine_level::scene::{Camera, Scene};
use engine_level::store;
use engine_render::{Content, Gpu, Quality, Renderer, Target, View};
use glam::{DVec3, Vec3Swizzles};
use image::RgbaImage;
use serde_json::json;

const SIDE: u32 = 128;
const RED: [bool; 3] = [true, false, false];
const GREEN: [bool; 3] = [false, true, false];
const BLUE: [bool; 3] = [false, false, true];

/// A flag that faces -Z, to the right of its pole and leaning away. Its clip swings it up about Z.
const FLAG_X: &str = "xof 0303txt 0032
Frame pole { Mesh { 4; 0;0;0;, 0;2;0;, 2;2;1;, 2;0;1;; 1; 4;0,1,2,3;;
  MeshTextureCoords { 4; 0;1;, 0;0;, 1;0;, 1;1;; }
  MeshMaterialList { 1; 1; 0; Material { 1;1;1;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { \"flag.png\"; } } } } }
AnimTicksPerSecond { 10; }
AnimationSet { Animation { {pole} AnimationKey { 0; 3; 0;4;1,0,0,0;;, 10;4;0.70711,0,0,-0.70711;;, 20;4;1,0,0,0;;; } } }";

/// The same flag in both formats. Its texture has red, green, blue and `last` in reading order.
fn flags(last: [u8; 4]) -> Project {
    let project = Project::new("");
    let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], last];
    RgbaImage::from_fn(32, 32, |x, y| quarters[(y / 16 * 2 + x / 16) as usize].into())
        .save(project.folder.path().join("flag.png"))
        .unwrap();
    project.write("flag.x", FLAG_X);
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let data: [&[f32]; 4] = [
        &[0.0, 0.0, 0.0, 2.0, 0.0, -1.0, 2.0, 2.0, -1.0, 0.0, 2.0, 0.0],
        &[0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0],
        &[0.0, 1.0, 2.0],
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, half, half, 0.0, 0.0, 0.0, 1.0],
    ];
    project.write("flag.bin", data.concat().iter().flat_map(|float| float.to_le_bytes()).collect::<Vec<_>>());
    let accessors = [(0, 4, "VEC3"), (48, 4, "VEC2"), (80, 3, "SCALAR"), (92, 3, "VEC4")]
        .map(|(offset, count, shape)| json!({ "bufferView": 0, "byteOffset": offset, "count": count, "type": shape, "componentType": 5126 }));
    let gltf = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 6, "material": 0 }] }],
        "materials": [{
            "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 },
            "extensions": { "KHR_materials_specular": { "specularFactor": 0 } },
        }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "flag.png" }],
        "animations": [{ "samplers": [{ "input": 2, "output": 3 }], "channels": [{ "sampler": 0, "target": { "node": 0, "path": "rotation" } }] }],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": 140 }],
        "buffers": [{ "uri": "flag.bin", "byteLength": 140 }],
    });
    project.write("flag.gltf", gltf.to_string());
    project
}

fn draw(project: &Project, map: &str, view: View, quality: Quality) -> RgbaImage {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Mutex::new(Renderer::new(Gpu::headless().unwrap())));
    let placed: Vec<_> = Scene::of(&store::open(&project.write("yard.map", map), None).unwrap()).placed().collect();
    let mut renderer = RENDERER.lock().unwrap();
    let target = Target::new(renderer.gpu(), [SIDE; 2], quality).unwrap();
    renderer.draw(&target, &view, Content { placed: &placed, ..Content::default() });
    target.read(renderer.gpu()).unwrap()
}

fn front(time: f64) -> View {
    View { time, sky: false, ..View::new(Camera::looking_at(DVec3::new(0.0, 1.0, -6.0), DVec3::Y)) }
}

/// One object for each list of properties, with no ground.
fn draw_flags(project: &Project, declaration: &str, objects: &[&str], time: f64) -> RgbaImage {
    let objects: String = objects.iter().map(|properties| format!("[flag\\] {properties} [\\flag]")).collect();
    draw(
        project,
        &format!("[zone 0\\] [zoneobjects\\] {declaration} [\\zoneobjects] {objects} [\\zone 0]"),
        front(time),
        Quality::Low,
    )
}

fn pixel_at(picture: &RgbaImage, view: &View, point: [f64; 3]) -> [u8; 4] {
    let at =
        (view.camera.project(point.into(), 1.0).unwrap() * DVec3::new(0.5, -0.5, 0.0).xy() + 0.5) * f64::from(SIDE);
    picture.get_pixel(at.x as u32, at.y as u32).0
}

/// Which channels are lit where a point of the world shows, or `None` for the background.
fn colour_at(picture: &RgbaImage, point: [f64; 3]) -> Option<[bool; 3]> {
    let [red, green, blue, alpha] = pixel_at(picture, &front(0.0), point);
    (alpha > 0).then_some([red, green, blue].map(|channel| channel > 80))
}

#[test]
fn both_formats_show_the_texture_upright_unmirrored_and_from_the_front_only() {
    let project = flags([255; 4]);
    let pictures = ["mesh flag flag.x", "mesh flag flag.gltf"].map(|declaration| {
        let picture = draw_flags(&project, declaration, &[""], 0.0);
        let colours =
            [[0.5, 1.5, 0.25], [1.5, 1.5, 0.75], [0.5, 0.5, 0.25], [-1.0, 1.0, 0.0]].map(|at| colour_at(&picture, at));
        assert_eq!(colours, [Some(RED), Some(GREEN), Some(BLUE), None], "{declaration}");
        assert!(
            draw_flags(&project, declaration, &["Rotate = 0; 3.1416; 0"], 0.0).pixels().all(|pixel| pixel[3] == 0),
            "{declaration}"
        );
        picture
    });
    assert_eq!(differing(&pictures[0], &pictures[1]), 0);
}

#[test]
fn both_formats_reach_the_same_known_pose() {
    let project = flags([255; 4]);
    let pictures = ["animmesh flag flag.x", "animmesh flag flag.gltf"]
        .map(|declaration| draw_flags(&project, declaration, &[""], 1.0));
    let colours = [[-1.5, 0.5, 0.25], [-1.5, 1.5, 0.75], [1.0, 1.0, 0.5]].map(|at| colour_at(&pictures[0], at));
    assert_eq!(colours, [Some(RED), Some(GREEN), None]);
    assert!(differing(&pictures[0], &pictures[1]) < 8);
}

#[test]
fn copies_play_at_their_own_phases_and_a_plain_mesh_stays_still() {
    let project = flags([255; 4]);
    let [one, two] = [&[""][..], &["", ""]].map(|objects| draw_flags(&project, "animmesh flag flag.x", objects, 0.0));
    assert!(differing(&one, &two) > 200);
    assert_eq!(differing(&one, &draw_flags(&project, "mesh flag flag.x", &[""], 1.0)), 0);
}

#[test]
fn a_mirrored_copy_beside_a_plain_one_is_solid_and_lit_as_its_shape_demands() {
    let project = flags([255; 4]);
    let both = draw_flags(&project, "mesh flag flag.x", &["", "Scale = -1; 1; 1"], 0.0);
    assert_eq!([[1.5, 1.5, 0.75], [-1.5, 1.5, 0.75]].map(|at| colour_at(&both, at)), [Some(GREEN); 2]);
    // Turned upside down, a plain flag lies in the mirrored one's plane, so it must be as bright.
    let turned = draw_flags(&project, "mesh flag flag.x", &["Rotate = 0; 0; 3.14159; Pos = 0; 2; 0"], 0.0);
    assert_eq!(pixel_at(&both, &front(0.0), [-1.5, 1.5, 0.75]), pixel_at(&turned, &front(0.0), [-1.5, 0.5, 0.75]));
}

#[test]
fn clear_pixels_are_cut_out_and_translucent_ones_blend_in_any_order() {
    let project = flags([0; 4]);
    let picture = draw_flags(&project, "mesh flag flag.x", &[""], 0.0);
    assert_eq!([[1.5, 0.5, 0.75], [1.5, 1.5, 0.75]].map(|at| colour_at(&picture, at)), [None, Some(GREEN)]);

    project.write("glass.x", FLAG_X.replace("1;1;1;1;;", "1;1;1;0.5;;"));
    let near = "Pos = 0.9; 0; -0.5";
    let far = "";
    let [first, second] =
        [[near, far], [far, near]].map(|objects| draw_flags(&project, "mesh flag glass.x", &objects, 0.0));
    let [red, green, ..] = pixel_at(&first, &front(0.0), [1.7, 1.5, 0.85]);
    assert!(red > green && green > 20, "{red} {green}");
    assert_eq!(first, second);
}

#[test]
fn high_quality_casts_shadows_and_fog_hides_the_distance() {
    let project = Project::new("");
    let map = YARD.replace("Pos = -6.00; 0.00; 2.00;", "Scale = 3; 3; 3;");
    let view = View::new(Camera::looking_at(DVec3::new(0.0, 30.0, -1.0), DVec3::ZERO));
    let [low, high] = [Quality::Low, Quality::High].map(|quality| draw(&project, &map, view, quality));
    let darkening = |at| i32::from(pixel_at(&low, &view, at)[1]) - i32::from(pixel_at(&high, &view, at)[1]);
    assert!(darkening([7.5, 0.0, 3.5]) > 25 && darkening([-8.0, 0.0, -6.0]).abs() < 4);

    let foggy = View { camera: Camera { far: 20.0, ..view.camera }, ..view };
    assert_eq!(differing(&draw(&project, &map, foggy, Quality::Low), &draw(&project, "", foggy, Quality::Low)), 0);
}

#[test]
fn an_emissive_texture_lights_a_black_surface() {
    let project = flags([255; 4]);
    let mut gltf: serde_json::Value =
        serde_json::from_slice(&std::fs::read(project.folder.path().join("flag.gltf")).unwrap()).unwrap();
    let material = &mut gltf["materials"][0];
    material["pbrMetallicRoughness"] = json!({ "baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0 });
    material["emissiveFactor"] = json!([0.503, 0.503, 0.503]);
    material["emissiveTexture"] = json!({ "index": 0 });
    project.write("flag.gltf", gltf.to_string());
    assert_eq!(
        pixel_at(&draw_flags(&project, "mesh flag flag.gltf", &[""], 0.0), &front(0.0), [1.5, 1.5, 0.75]),
        [0, 188, 0, 255]
    );
}

#[test]
fn the_blended_parts_of_one_model_are_drawn_far_to_near() {
    let pane = |z, colour| {
        format!(
            "Mesh {{ 3; 0;0;{z}; 0;3;{z}; 3;0;{z}; 1; 3;0,1,2; MeshMaterialList {{ 1; 1; 0; Material {{ {colour};0.99; }} }} }}"
        )
    };
    let project = Project::new("");
    project.write("panes.x", format!("xof 0303txt 0032 {} {}", pane(0, "1;0;0"), pane(1, "0;0;1")));
    assert_eq!(colour_at(&draw_flags(&project, "mesh flag panes.x", &[""], 0.0), [0.5, 1.0, 0.0]), Some(RED));
}
