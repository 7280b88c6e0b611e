//! Files that were copied in a file manager, which Linux desktops also offer as text.

use std::path::PathBuf;

use url::Url;

/// The files that a text lists, one a line, as whole paths or as `file:` addresses. `None` if it holds anything else.
pub fn files_listed_in(text: &str) -> Option<Vec<PathBuf>> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let files: Vec<_> = lines.map(file_named_by).collect::<Option<_>>()?;
    (!files.is_empty()).then_some(files)
}

fn file_named_by(line: &str) -> Option<PathBuf> {
    // A comment of a map starts like a path, and on Windows like one on another computer.
    if line.starts_with("//") {
        return None;
    }
    let path = match line.starts_with("file:") {
        true => Url::parse(line).ok()?.to_file_path().ok()?,
        // Windows puts quotes around a path that it copies.
        false => PathBuf::from(line.trim_matches('"')),
    };
    (path.is_absolute() && path.exists()).then_some(path)
}
