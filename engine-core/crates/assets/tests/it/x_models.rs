use engine_assets::model::{Alpha, Part};
use engine_assets::prelude::*;
use engine_assets::rig::Moment;
use engine_assets::{Model, model_from_bytes};
use engine_testing::assert_near;
use flate2::{Compress, Compression, FlushCompress};

const QUAD: &str = "Mesh quad { 4; 0;0;0;, 0;2;0;, 1;2;0;, 1;0;0;; 1; 4;0,1,2,3;; }";

fn read(bytes: &[u8]) -> Result<Model, String> {
    model_from_bytes(bytes, &|_| Err(std::io::Error::other("no other files"))).map_err(|error| error.to_string())
}

fn text(body: &str) -> Result<Model, String> {
    read(format!("xof 0303txt 0032\n{body}").as_bytes())
}

fn quad_with(inside: &str) -> Model {
    text(&QUAD.replace('}', &format!("{inside} }}"))).unwrap()
}

/// The quad in binary tokens, with one run of integers that spans the face count and the face.
fn binary_quad(float: fn(f64) -> Vec<u8>) -> Vec<u8> {
    let token = |code: u16, count: usize, data: Vec<u8>| {
        [&code.to_le_bytes()[..], &(count as u32).to_le_bytes(), &data].concat()
    };
    let integers = |list: &[u32]| token(6, list.len(), list.iter().flat_map(|integer| integer.to_le_bytes()).collect());
    let points = [0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 1.0, 2.0, 0.0, 1.0, 0.0, 0.0].into_iter().flat_map(float).collect();
    [
        token(1, 4, b"Mesh".into()),
        token(1, 0, Vec::new()),
        vec![10, 0],
        integers(&[4]),
        token(7, 12, points),
        integers(&[1, 4, 0, 1, 2, 3]),
        vec![11, 0],
    ]
    .concat()
}

/// Small blocks, each using those before it as its dictionary.
fn mszip(body: &[u8]) -> Vec<u8> {
    let mut packed = (body.len() as u32 + 16).to_le_bytes().to_vec();
    for (index, block) in body.chunks(40).enumerate() {
        let mut deflater = Compress::new(Compression::best(), false);
        let mut stream = Vec::with_capacity(200);
        deflater.set_dictionary(&body[..index * 40]).unwrap();
        deflater.compress_vec(block, &mut stream, FlushCompress::Finish).unwrap();
        packed.extend(
            [&(block.len() as u16).to_le_bytes()[..], &(stream.len() as u16 + 2).to_le_bytes(), b"CK", &stream]
                .concat(),
        );
    }
    packed
}

fn every_form() -> [Vec<u8>; 6] {
    let narrow = binary_quad(|number| (number as f32).to_le_bytes().into());
    let wide = binary_quad(|number| number.to_le_bytes().into());
    let wordy = format!("// {QUAD}\n{QUAD}");
    let forms = [
        ("txt 0032", wordy.clone().into()),
        ("tzip0064", mszip(wordy.as_bytes())),
        ("bzip0032", mszip(&narrow)),
        ("bzip0064", mszip(&wide)),
        ("bin 0032", narrow),
        ("bin 0064", wide),
    ];
    forms.map(|(form, body)| [b"xof 0302", form.as_bytes(), &body].concat())
}

#[test]
fn every_form_gives_the_same_clockwise_quad() {
    for file in every_form() {
        let model = read(&file).unwrap();
        assert_eq!(model.indices, [0, 1, 2, 0, 2, 3]);
        assert_near(model.bounds().max, [1.0, 2.0, 0.0]);
        assert_near(model.vertices[0].normal, [0.0, 0.0, -1.0]);
    }
}

#[test]
fn a_file_cut_before_its_last_face_ends_gives_an_error_with_a_place() {
    for file in every_form() {
        let spare = match &file[8..12] {
            b"txt " => "; }".len(),
            b"bin " => 2,
            // Its last compressed block holds only the closing brace.
            _ if &file[8..16] == b"bzip0064" => {
                file.len() - (file.windows(2).rposition(|pair| pair == b"CK").unwrap() - 4)
            }
            _ => 0,
        };
        for length in 16..file.len() - spare {
            let error = read(&file[..length]).err().unwrap();
            assert!(error.starts_with("line ") || error.starts_with("byte "), "{length}: {error}");
        }
        assert_eq!(read(&file[..file.len() - spare]).unwrap().triangle_count(), 2);
    }
}

#[test]
fn a_whole_mesh_loads_without_its_last_braces_and_one_that_is_cut_short_does_not() {
    let start = format!("Frame Root {{ Frame Arm {{ {}", QUAD.trim_end_matches('}'));
    let whole = [
        "",
        "} // End of the mesh\r\n\r\n",
        "MeshTextureCoords { 4; 0;0;, 0;1;, 1;1;, 1;0;; }",
        "MeshTextureCoords { 4; 0;0;, 0;1;, 1;1;, 1;0;;",
        "MeshMaterialList { 1; 1; 0; Material { 1;0;0;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { \"a.png\";",
    ];
    for end in whole {
        assert_eq!(text(&format!("{start} {end}")).map(|model| model.triangle_count()), Ok(2), "{end}");
    }
    let cut_short = [
        "MeshTexture",
        "MeshTextureCoords {",
        "MeshTextureCoords { 4; 0;0;, 0;1;, 1;1;, 1;0.2",
        "MeshNormals { 1; 0;0;1;;",
        "MeshMaterialList { 2; 1; 0; Material { 1;0;0;1;; 0; 0;0;0;; 0;0;0;; }",
        "MeshMaterialList { 1; 1; 0; Material { 1;0;",
        "XSkinMeshHeader { 1; 1; 2; }",
        "VertexDuplicationIndices { 4; 4;",
        "} Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;;",
    ];
    for end in cut_short {
        assert!(text(&format!("{start} {end}")).is_err_and(|error| error.starts_with("line 2")), "{end}");
    }
    assert!(text("Frame Root { Frame Arm { }").is_err());
}

#[test]
fn vertex_colours_replace_the_colour_of_a_material_on_their_own_mesh_only() {
    let red = "Material red { 1;0;0;0.5;; 0; 0;0;0;; 0;0;0;; }";
    let mesh = |inside: &str| QUAD.replace('}', &format!("{inside} MeshMaterialList {{ 1; 1; 0; {{red}} }} }}"));
    let green = |alpha| {
        format!("MeshVertexColors {{ 4; {} }}", [0, 1, 2, 3].map(|at| format!("{at};0;1;0;{alpha};;")).concat())
    };
    let model = text(&format!("{red} {} {} {}", mesh(""), mesh(&green(1)), mesh(&green(0)))).unwrap();
    let appearance = |part: &Part| {
        let corner = model.vertices[model.indices[part.indices.start as usize] as usize];
        (part.material.colour.to_array(), corner.colour, part.material.alpha == Alpha::Blend)
    };
    assert_eq!(
        model.parts.iter().map(appearance).collect::<Vec<_>>(),
        [
            ([1.0, 0.0, 0.0, 0.5], [255; 4], true),
            ([1.0; 4], [0, 255, 0, 255], false),
            // An alpha that nobody painted leaves the material's.
            ([1.0, 1.0, 1.0, 0.5], [0, 255, 0, 255], true),
        ]
    );
}

#[test]
fn separators_comments_templates_and_odd_names_do_not_matter() {
    let noise = "template Mesh { <3D82AB44-62DA> DWORD n; array Vector v[n]; [...] } Header { 1; 0; 1; } # {\nOdd { \"}\"; Deep { } }";
    let mesh = "Mesh{4,0,0,0,,0;2e0;0 1.;2;-1.#IND00;;;1;0;0;1;4;0,1,2,3,;SkinWeights{\"none\";0;;;1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1;}}";
    let model = text(&format!("{noise} Frame 1st-frame.a b {{ Frame {{ {mesh} }} Mesh {{ 0;; 0;; }} }} }}")).unwrap();
    assert_eq!((model.triangle_count(), model.rig.skinned), (2, true));
    assert_near(model.bounds().max, [1.0, 2.0, 0.0]);
}

#[test]
fn frames_place_a_named_mesh_and_a_mirror_keeps_it_facing_out() {
    let frame = |x| format!("Frame {{ FrameTransformMatrix {{ {x},0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1;; }} {{ quad }} }}");
    let model = text(&format!("{QUAD} {} {}", frame(1), frame(-1))).unwrap();
    assert_eq!(model.triangle_count(), 4);
    assert_near(model.bounds().min, [-1.0, 0.0, 5.0]);
    for corners in model.indices.chunks(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| model.vertices[corners[corner] as usize]);
        assert_near((b.position - a.position).cross(c.position - a.position).normalize(), [0.0, 0.0, -1.0]);
        assert_near(a.normal, [0.0, 0.0, -1.0]);
    }
}

#[test]
fn packed_vertex_data_and_vertex_colours_are_read() {
    let words = [0, 1_f32.to_bits(), 0, 0.25_f32.to_bits(), 0.75_f32.to_bits()]
        .map(|word| format!("{word},"))
        .concat()
        .repeat(4);
    for packed in
        [format!("DeclData {{ 2; 2;0;3;0;, 1;0;5;0;; 20; {words} }}"), format!("FVFData {{ {}; 20; {words} }}", 0x110)]
    {
        let vertex = quad_with(&packed).vertices[3];
        assert_eq!((vertex.normal.to_array(), vertex.uv.to_array()), ([0.0, 1.0, 0.0], [0.25, 0.75]));
    }
    assert_eq!(quad_with("MeshVertexColors { 1; 2; 1;0;0;1;; }").vertices[2].colour, [255, 0, 0, 255]);
}

#[test]
fn a_short_material_list_repeats_its_last_entry_and_may_refer_by_name() {
    let red = "Material red { 1;0;0;1;; 0; 0;0;0;; 0;0;0;; TextureFileName { \"bark.bmp\"; } }";
    let mesh = "Mesh { 3; 0;0;0; 0;1;0; 1;0;0; 3; 3;0,1,2; 3;0,1,2; 3;0,1,2; MeshMaterialList { 2; 2; 0,1; Material { 0;1;0;1; } {red} } }";
    let model = text(&format!("{red} {mesh}")).unwrap();
    let parts: Vec<_> = model.parts.iter().map(|part| (part.indices.len() / 3, part.material.colour.x)).collect();
    assert_eq!((parts, model.texture_names()), (vec![(2, 1.0), (1, 0.0)], vec!["bark.bmp"]));
}

#[test]
fn rotation_keys_are_conjugated_normalised_and_take_the_short_arc() {
    // The second key is a quarter turn about Y, at twice unit length and with its sign flipped.
    let keys = |ticks| {
        format!(
            "AnimationSet {{ Animation {{ {{arm}} AnimationKey {{ 0; 2; 0;4;1,0,0,0;;, {ticks};4;-1.4142,0,1.4142,0;;; }} }} }}"
        )
    };
    let animated = |before, ticks| text(&format!("{before} Frame arm {{ {QUAD} }} {}", keys(ticks))).unwrap();
    let Model { rig, vertices, .. } = animated("", 160);
    assert_near(
        rig.posed_point(&rig.pose(Moment { clip: 0, progress: 0.5 }), 3, vertices[3].position),
        [0.7075, 0.0, -0.7075],
    );
    let rates = [("", 160), ("", 1), ("", 40), ("AnimTicksPerSecond { 24; }", 160)];
    assert_eq!(
        rates.map(|(before, ticks)| animated(before, ticks).rig.clips[0].ticks_per_second),
        [4800.0, 30.0, 1000.0, 24.0]
    );
}

#[test]
fn counts_indices_depth_and_unpacked_size_are_checked() {
    let cases = [
        (text("\nMesh { 4000000000; 0;0;0; }"), "line 3: a count of 4000000000"),
        (text(&QUAD.replace("2,3", "2,9")), "point 9 of a mesh that has 4"),
        (text(&"Frame {".repeat(300)), "limit of 256"),
        (read(b"xof 0303bzip0032\xff\xff\xff\x7f"), "limit of 256 MiB"),
    ];
    for (result, cause) in cases {
        let error = result.err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_name_finds_the_nearest_material_and_may_hold_a_number_sign() {
    let mesh = "Mesh { 3; 0;0;0; 0;1;0; 1;0;0; 1; 3;0,1,2; MeshMaterialList { 1; 1; 0; { Material #25 } } }";
    let frame = |red| format!("Frame Box #1 {{ Material Material #25 {{ {red}f;0;0;1; }} {mesh} }}");
    let model = text(&format!("{mesh} {} {}", frame("1.0"), frame("0.0"))).unwrap();
    let parts: Vec<_> = model.parts.iter().map(|part| (part.indices.len() / 3, part.material.colour.x)).collect();
    assert_eq!(parts, [(2, 1.0), (1, 0.0)]);
}

#[test]
fn a_frame_may_take_its_matrix_and_another_frame_by_name() {
    let matrix = "FrameTransformMatrix far { 1,0,0,0, 0,1,0,0, 0,0,1,0, 9,0,0,1;; }";
    let model = text(&format!("{matrix} Frame p {{ Frame {{ {QUAD} }} }} Frame q {{ {{far}} {{p}} }}")).unwrap();
    assert_eq!((model.triangle_count(), model.bounds().max.x), (4, 10.0));
}

#[test]
fn a_concave_face_keeps_its_hollow() {
    let model = text("Mesh { 4; 0;0;0; 2;4;0; 4;0;0; 2;1;0; 1; 4;0,1,2,3; }").unwrap();
    let areas = model
        .indices
        .chunks(3)
        .map(|triangle| [0, 1, 2].map(|corner| model.vertices[triangle[corner] as usize].position));
    assert_eq!(areas.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect::<Vec<_>>(), [-3.0, -3.0]);
}

#[test]
fn a_loose_track_in_another_letter_case_grows_a_frame_from_nothing() {
    let frame = format!("Frame Arm {{ FrameTransformMatrix {{ 0,0,0,0, 0,0,0,0, 0,0,0,0, 0,0,0,1;; }} {QUAD} }}");
    let Model { rig, vertices, .. } =
        text(&format!("{frame} Animation {{ {{arm}} AnimationKey {{ 1; 1; 0;3;1,1,1;; }} }}")).unwrap();
    assert_near(
        rig.posed_point(&rig.pose(Moment { clip: 0, progress: 0.0 }), 2, vertices[2].position),
        [1.0, 2.0, 0.0],
    );
}
