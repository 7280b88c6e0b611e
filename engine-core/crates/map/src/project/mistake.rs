//! What is wrong in `project.toml`, and where.

/// Something wrong in `project.toml`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1.
    pub column: usize,
    /// The cause.
    pub message: String,
    /// Whether it is only a key that means nothing here, which may be a slip or a game's own.
    // Hidden, since only the editor's checks tell such a key from an error.
    #[doc(hidden)]
    pub is_unknown_key: bool,
}
