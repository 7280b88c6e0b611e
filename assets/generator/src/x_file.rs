//! Writes a model as a text `.x` file.

use glam::Vec3;

use crate::model::{Model, Paint, Vertex};

const TICKS_PER_SECOND: f32 = 4800.0;

/// Joins numbers, each rounded to four decimals and never written as `-0`.
fn numbers(numbers: &[f32], separator: &str) -> String {
    numbers.iter().map(|number| ((number * 1e4).round() / 1e4 + 0.0).to_string()).collect::<Vec<_>>().join(separator)
}

/// Formats an array as `.x` files hold it: the count, then the items.
fn list(items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items.collect();
    format!("{};\n{};\n", items.len(), items.join(",\n"))
}

fn translation(by: Vec3) -> String {
    format!("1,0,0,0,0,1,0,0,0,0,1,0,{},1;;", numbers(&by.to_array(), ","))
}

pub fn write(model: &Model) -> String {
    let roots: String = frames_under(model, None);
    let clips = model.clips.iter().map(|clip| {
        let tracks = clip.tracks.iter().map(|(bone, keys)| {
            let tick = |key: usize| (key as f32 / (keys.len() - 1) as f32 * clip.seconds * TICKS_PER_SECOND).round();
            // A `.x` file stores the conjugate of each quaternion, with w first.
            let keys = keys
                .iter()
                .enumerate()
                .map(|(key, q)| format!("{};4;{};;", tick(key), numbers(&[q.w, -q.x, -q.y, -q.z], ",")));
            format!("Animation {{\n{{ {} }}\nAnimationKey {{\n0;\n{}}}\n}}\n", model.bones[*bone].name, list(keys))
        });
        let rate = format!("AnimTicksPerSecond {{ {TICKS_PER_SECOND}; }}");
        format!("{rate}\nAnimationSet {} {{\n{}}}\n", clip.name, tracks.collect::<String>())
    });
    format!("xof 0303txt 0032\n{roots}{}{}", mesh(model), clips.collect::<String>())
}

fn frames_under(model: &Model, parent: Option<usize>) -> String {
    let children = model.bones.iter().enumerate().filter(|(_, bone)| bone.parent == parent);
    let frames = children.map(|(index, bone)| {
        let matrix = translation(model.offset_of(bone));
        let inner = frames_under(model, Some(index));
        format!("Frame {} {{\nFrameTransformMatrix {{ {matrix} }}\n{inner}}}\n", bone.name)
    });
    frames.collect()
}

fn mesh(model: &Model) -> String {
    let mut vertices = Vec::<Vertex>::new();
    let mut triangles = Vec::new();
    for (material, (_, part)) in model.parts.iter().enumerate() {
        triangles.extend(
            part.triangles.iter().map(|corners| (corners.map(|index| index + vertices.len() as u32), material)),
        );
        vertices.extend(&part.vertices);
    }
    let each = |of: fn(&Vertex) -> Vec<f32>| list(vertices.iter().map(|vertex| numbers(&of(vertex), ";") + ";"));
    let faces = list(triangles.iter().map(|([a, b, c], _)| format!("3;{a},{b},{c};")));
    let materials: String = model.parts.iter().map(|(paint, _)| material(paint)).collect();
    let skins = model.bones.iter().enumerate().map(|(index, bone)| {
        let owned: Vec<_> = (0..vertices.len())
            .filter(|&vertex| vertices[vertex].bone == index)
            .map(|vertex| vertex.to_string())
            .collect();
        let count = owned.len();
        let weights = vec!["1"; owned.len()].join(",");
        format!(
            "SkinWeights {{\n\"{}\";\n{count};\n{};\n{weights};\n{}\n}}\n",
            bone.name,
            owned.join(","),
            translation(-bone.pivot)
        )
    });
    let skin_header =
        (!model.bones.is_empty()).then(|| format!("XSkinMeshHeader {{ 1; 1; {}; }}\n", model.bones.len()));
    format!(
        "Mesh {{\n{}{faces}MeshNormals {{\n{}{faces}}}\nMeshTextureCoords {{\n{}}}\nMeshMaterialList {{\n{};\n{}{materials}}}\n{}}}\n",
        each(|vertex| vertex.position.to_array().into()),
        each(|vertex| vertex.normal.to_array().into()),
        each(|vertex| vertex.uv.to_array().into()),
        model.parts.len(),
        list(triangles.iter().map(|(_, material)| material.to_string())),
        skin_header.into_iter().chain(skins).collect::<String>(),
    )
}

fn material(paint: &Paint) -> String {
    let emissive = numbers(&(paint.glow_colour.unwrap_or(paint.colour) * paint.glow.min(1.0)).to_array(), ";");
    let texture = paint.texture.map(|name| format!(" TextureFilename {{ \"{name}\"; }}")).unwrap_or_default();
    format!(
        "Material {{ {};; 0; 0;0;0;; {emissive};;{texture} }}\n",
        numbers(&paint.colour.extend(paint.opacity).to_array(), ";")
    )
}
