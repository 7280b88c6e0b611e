//! Writes a model at rest as a text `.x` file that Direct3D 8 can load.

use std::collections::HashMap;

use engine_assets::Model;
use engine_assets::model::{Material, Vertex, to_linear, to_srgb};
use glam::Vec4;

/// A mesh of 2008 has 16-bit indices, so a larger part is written as several.
const MOST_TRIANGLES: usize = 21_000;

/// The text of the file. `textures` names the image file of each part.
pub fn write(model: &Model, textures: &[Option<String>]) -> String {
    let mut text = "xof 0302txt 0032\n".to_owned();
    for (part, texture) in model.parts.iter().zip(textures) {
        let (triangles, _) = model.indices[part.indices.start as usize..part.indices.end as usize].as_chunks();
        let most_triangles = if part.material.double_sided { MOST_TRIANGLES / 2 } else { MOST_TRIANGLES };
        for triangles in triangles.chunks(most_triangles) {
            let mesh = Mesh::of(model, triangles, part.material.double_sided);
            text += &mesh.text(&part.material, texture.as_deref());
        }
    }
    text
}

/// Some triangles of a model, with only the vertices that they use.
struct Mesh {
    vertices: Vec<Vertex>,
    faces: Vec<[usize; 3]>,
}

impl Mesh {
    /// The format has no double-sided materials, so those get a second face for each triangle.
    fn of(model: &Model, triangles: &[[u32; 3]], is_double_sided: bool) -> Self {
        let mut vertices = Vec::new();
        let mut new_indices = HashMap::new();
        let mut new_index = |index: u32, is_back: bool| {
            *new_indices.entry((index, is_back)).or_insert_with(|| {
                let vertex = model.vertices[index as usize];
                vertices.push(if is_back { Vertex { normal: -vertex.normal, ..vertex } } else { vertex });
                vertices.len() - 1
            })
        };
        let mut faces: Vec<_> = triangles.iter().map(|corners| corners.map(|index| new_index(index, false))).collect();
        if is_double_sided {
            faces.extend(triangles.iter().map(|&[a, b, c]| [a, c, b].map(|index| new_index(index, true))));
        }
        Self { vertices, faces }
    }

    fn text(&self, material: &Material, texture: Option<&str>) -> String {
        let faces = list(self.faces.iter().map(|[a, b, c]| format!("3;{a},{b},{c};")));
        let positions = list(self.vertices.iter().map(|vertex| numbers(&vertex.position.to_array())));
        let normals = list(self.vertices.iter().map(|vertex| numbers(&vertex.normal.to_array())));
        let mut text = format!("Mesh {{\n{positions}{faces}MeshNormals {{\n{normals}{faces}}}\n");
        if texture.is_some() {
            let coordinates = list(self.vertices.iter().map(|vertex| numbers(&material.texture.uv(vertex).to_array())));
            text += &format!("MeshTextureCoords {{\n{coordinates}}}\n");
        }
        if self.vertices.iter().any(|vertex| vertex.colour != [255; 4]) {
            let colours = self.vertices.iter().map(|vertex| numbers(&vertex_colour(vertex, material).to_array()));
            let colours = list(colours.enumerate().map(|(index, colour)| format!("{index};{colour};")));
            text += &format!("MeshVertexColors {{\n{colours}}}\n");
        }
        let material_of_each_face = list(self.faces.iter().map(|_| "0".to_owned()));
        text + &format!("MeshMaterialList {{\n1;\n{material_of_each_face}{}}}\n}}\n", material_text(material, texture))
    }
}

/// A vertex's colour multiplied with the material's, since in this format it replaces that.
fn vertex_colour(vertex: &Vertex, material: &Material) -> Vec4 {
    let own = Vec4::from(vertex.colour.map(|byte| f32::from(byte) / 255.0));
    let tinted = own.truncate().map(to_linear) * material.colour.truncate();
    tinted.map(to_srgb).extend(own.w * material.colour.w)
}

fn material_text(material: &Material, texture: Option<&str>) -> String {
    let colour = numbers(&material.colour.truncate().map(to_srgb).extend(material.colour.w).to_array());
    // The format has no emissive textures, and without its texture the colour would cover the whole part.
    let emissive = if material.emissive_texture.image.is_some() {
        [0.0; 3]
    } else {
        material.emissive.min(glam::Vec3::ONE).map(to_srgb).to_array()
    };
    let texture = texture.map(|name| format!("TextureFilename {{ \"{name}\"; }}\n")).unwrap_or_default();
    format!("Material {{\n{colour};\n0.0;\n0.0;0.0;0.0;;\n{};\n{texture}}}\n", numbers(&emissive))
}

/// Writes each number with a point and no exponent, which old readers need, and with a semicolon after it.
fn numbers(numbers: &[f32]) -> String {
    let mut text = String::new();
    for &number in numbers {
        let rounded = if number.is_finite() { ((f64::from(number) * 1e6).round() / 1e6) as f32 } else { 0.0 };
        // Adding zero drops the sign of a negative zero.
        let digits = (rounded + 0.0).to_string();
        text.extend([digits.as_str(), if digits.contains('.') { ";" } else { ".0;" }]);
    }
    text
}

/// Writes a count, and then the items.
fn list(items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items.collect();
    format!("{};\n{};\n", items.len(), items.join(",\n"))
}
