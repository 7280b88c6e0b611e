//! Alpha modes, which a material has and a texture suggests.

/// How a material's alpha is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Drawn only where alpha reaches this.
    CutOut(f32),
    Blend,
    /// The format does not say, so the texture's own pixels decide.
    AsTextureSuggests,
}
