//! Writes a model at rest as a text `.x` file that Direct3D 8 can load.

use std::collections::HashMap;

use engine_assets::Model;
use engine_assets::model::{Material, Vertex, to_linear, to_srgb};
use glam::Vec4;

/// A mesh of 2008 has 16-bit indices, so a larger part is written as several.
const MOST_TRIANGLES: usize = 21_000;

/// `textures` names the file for each part.
pub fn write(model: &Model, textures: &[Option<String>]) -> String {
    let mut text = "xof 0302txt 0032\n".to_owned();
    for (part, texture) in model.parts.iter().zip(textures) {
        let triangles = model.indices[part.indices.start as usize..part.indices.end as usize].as_chunks().0;
        for triangles in triangles.chunks(MOST_TRIANGLES / if part.material.double_sided { 2 } else { 1 }) {
            text += &mesh(model, triangles, &part.material, texture.as_deref());
        }
    }
    text
}

fn mesh(model: &Model, triangles: &[[u32; 3]], material: &Material, texture: Option<&str>) -> String {
    let (mut vertices, mut places) = (Vec::<Vertex>::new(), HashMap::new());
    let mut place_of = |index: u32, facing: i8| {
        *places.entry((index, facing)).or_insert_with(|| {
            let vertex = model.vertices[index as usize];
            vertices.push(Vertex { normal: vertex.normal * f32::from(facing), ..vertex });
            vertices.len() - 1
        })
    };
    let backs = triangles.iter().filter(|_| material.double_sided).map(|&[a, b, c]| ([a, c, b], -1));
    let sides = triangles.iter().map(|corners| (*corners, 1)).chain(backs);
    let corners: Vec<_> = sides.map(|(corners, facing)| corners.map(|index| place_of(index, facing))).collect();
    let faces = list(corners.iter().map(|[a, b, c]| format!("3;{a},{b},{c};")));
    let each = |of: &dyn Fn(&Vertex) -> String| list(vertices.iter().map(of));
    let mut text = format!("Mesh {{\n{}{faces}", each(&|it| numbers(&it.position.to_array())));
    text += &format!("MeshNormals {{\n{}{faces}}}\n", each(&|it| numbers(&it.normal.to_array())));
    if texture.is_some() {
        text += &format!("MeshTextureCoords {{\n{}}}\n", each(&|it| numbers(&it.uv.to_array())));
    }
    if vertices.iter().any(|vertex| vertex.colour != [255; 4]) {
        // They replace the material's colour, where ours are multiplied with it.
        let colour = |(index, it): (usize, &Vertex)| {
            let own = Vec4::from(it.colour.map(|it| f32::from(it) / 255.0));
            let tinted = own.truncate().map(to_linear) * material.colour.truncate();
            format!("{index};{};", numbers(&tinted.map(to_srgb).extend(own.w * material.colour.w).to_array()))
        };
        text += &format!("MeshVertexColors {{\n{}}}\n", list(vertices.iter().enumerate().map(colour)));
    }
    let colour = material.colour.truncate().map(to_srgb).extend(material.colour.w);
    // A glow that a texture shapes would cover the whole part.
    let glow = material.glow.map(to_srgb) * f32::from(material.glow_texture.image.is_none());
    let texture = texture.map(|name| format!("TextureFilename {{ \"{name}\"; }}\n")).unwrap_or_default();
    let (colour, glow) = (numbers(&colour.to_array()), numbers(&glow.to_array()));
    let uses = list(corners.iter().map(|_| "0".to_owned()));
    text + &format!(
        "MeshMaterialList {{\n1;\n{uses}Material {{\n{colour};\n0.0;\n0.0;0.0;0.0;;\n{glow};\n{texture}}}\n}}\n}}\n"
    )
}

/// Each with a point and no exponent, which old readers need, and a semicolon after it.
fn numbers(numbers: &[f32]) -> String {
    let written = |number: &f32| {
        let short =
            (if number.is_finite() { (f64::from(*number) * 1e6).round() / 1e6 } else { 0.0 } as f32 + 0.0).to_string();
        if short.contains('.') { short + ";" } else { short + ".0;" }
    };
    numbers.iter().map(written).collect()
}

/// A count, then the items.
fn list(items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items.collect();
    format!("{};\n{};\n", items.len(), items.join(",\n"))
}
