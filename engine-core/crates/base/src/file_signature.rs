//! Recognising common kinds of file, so that one which is opened by mistake is refused by name.

/// What kind of file these bytes start, if it is a well-known one.
pub fn kind_by_signature(bytes: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(&[u8], &str); 11] = [
        (b"\x89PNG", "a PNG image"),
        (b"\xff\xd8\xff", "a JPEG image"),
        (b"GIF87a", "a GIF image"),
        (b"GIF89a", "a GIF image"),
        (b"DDS |\0", "a DDS texture"),
        (b"xof 03", "a DirectX model"),
        (b"glTF\x02\0", "a GLB model"),
        (b"PK\x03\x04", "a ZIP archive"),
        (b"%PDF-", "a PDF document"),
        (b"{\\rtf", "an RTF document (save it as plain text)"),
        (b"\x7fELF", "a program"),
    ];
    for (signature, kind) in SIGNATURES {
        if bytes.starts_with(signature) {
            return Some(kind);
        }
    }
    // Text could start with `BM` too, so the header's reserved bytes must also be zero.
    let is_bmp = bytes.starts_with(b"BM") && bytes.get(6..10) == Some(&[0; 4]);
    if is_bmp { Some("a BMP image") } else { None }
}

/// What a text with no zone in it is, unless it could be a map that has none yet.
pub fn kind_of_zoneless_text(text: &str) -> Option<&'static str> {
    let start = text.trim_start();
    if crate::lfs::is_pointer(text.as_bytes()) {
        Some("still a Git LFS pointer (run `git lfs pull`)")
    } else if text.contains("\"classname\"") {
        Some("a Quake map")
    } else if text.chars().take(4096).any(|letter| letter < '\t') {
        Some("a binary file")
    } else if start.starts_with('{') {
        Some("a JSON file")
    } else if start.starts_with('<') && !start.starts_with("<<<<<<<") {
        Some("an XML or HTML file")
    } else {
        None
    }
}
