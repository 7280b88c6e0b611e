//! The layouts of the vertex data that Direct3D packs into `DeclData` and `FVFData`.

/// What an element of a vertex is for.
#[derive(Clone, Copy)]
pub enum Usage {
    Normal,
    Uv,
    Colour,
    Other,
}

/// One element of a packed vertex.
pub struct Element {
    pub usage: Usage,
    /// Its size in 32-bit words.
    pub words: usize,
}

impl Element {
    /// The element for a `D3DVERTEXELEMENT9`'s type, method, usage and usage index.
    pub fn declared(fields: [u32; 4]) -> Self {
        let [kind, _, usage, usage_index] = fields;
        const WORDS_OF_TYPE: [usize; 17] = [1, 2, 3, 4, 1, 1, 1, 2, 1, 1, 2, 1, 2, 1, 1, 1, 2];
        let usage = match (usage, kind, usage_index) {
            (3, 2 | 3, 0) => Usage::Normal,
            (5, 1..=3, 0) => Usage::Uv,
            (10, 4, 0) => Usage::Colour,
            _ => Usage::Other,
        };
        Self { usage, words: WORDS_OF_TYPE.get(kind as usize).copied().unwrap_or(0) }
    }

    /// The elements for the bits of a flexible vertex format. Positions are never stored in it.
    pub fn flexible(format: u32) -> Vec<Self> {
        let mut elements = Vec::new();
        for (bit, element) in [
            (0x10, Self { usage: Usage::Normal, words: 3 }),
            (0x20, Self { usage: Usage::Other, words: 1 }),
            (0x40, Self { usage: Usage::Colour, words: 1 }),
            (0x80, Self { usage: Usage::Other, words: 1 }),
        ] {
            if format & bit != 0 {
                elements.push(element);
            }
        }
        let uv_sets = ((format >> 8) & 0xf).min(8);
        for set in 0..uv_sets {
            let words = [2, 3, 4, 1][(format >> (16 + 2 * set) & 3) as usize];
            elements.push(Self { usage: if words >= 2 { Usage::Uv } else { Usage::Other }, words });
        }
        elements
    }
}
