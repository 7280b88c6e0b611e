//! Merges the comments and white space of `project.toml`, which are never a conflict.

use toml_edit::{Decor, RawString};

/// Merges one stretch of comments. Where both sides changed it, it has our lines and then their new ones.
pub fn merge([base, ours, theirs]: [&str; 3]) -> String {
    if ours == base {
        return theirs.to_owned();
    }
    let mut merged = ours.to_owned();
    for line in theirs.split_inclusive('\n') {
        let is_known = base.lines().chain(ours.lines()).any(|known| known.trim() == line.trim());
        if !line.trim().is_empty() && !is_known {
            merged += line;
        }
    }
    merged
}

/// Merges the text before and after a key, a value or a table's header.
pub fn merge_decor(versions: [Option<&Decor>; 3]) -> Decor {
    let merge_part = |part: fn(&Decor) -> Option<&RawString>| {
        let [base, ours, theirs] = versions.map(|decor| part(decor?)?.as_str());
        let ours = ours.or(theirs)?;
        Some(merge([base.unwrap_or(""), ours, theirs.unwrap_or(ours)]))
    };
    let mut decor = Decor::default();
    if let Some(prefix) = merge_part(Decor::prefix) {
        decor.set_prefix(prefix);
    }
    if let Some(suffix) = merge_part(Decor::suffix) {
        decor.set_suffix(suffix);
    }
    decor
}
