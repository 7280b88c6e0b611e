//! Merges `project.toml` by type and key, keeping its comments.
//!
//! Our document is changed in place, so whatever they did not touch keeps our layout. `tables` merges the keys,
//! `comments` the text around them, and `types` knows what makes two entries one type and keeps their codes unique.
//! `ground` merges the ground's textures, rules and covers, which must not end with any of the `ground_faults`.

mod comments;
mod ground;
mod ground_faults;
mod ground_keys;
mod tables;
mod types;

use editor_edit::commands::{project_bytes, retyped};
use engine_base::encoding::Codec;
use engine_base::lines;
use engine_map::project::FILE_NAME;
use engine_map::syntax::splice;
use toml_edit::DocumentMut;

use super::conflict::Conflict;
use super::resolver::ConflictResolver;
use super::sides::{OURS, THEIRS};
use crate::compare::Subject;

/// Merges the bytes of the base's file, ours and theirs.
pub fn merge(resolver: &ConflictResolver<'_>, files: [&[u8]; 3]) -> Vec<u8> {
    let whole_file = Subject::Setting(String::new());
    if let Some(side) = resolver.choose_trivially(&whole_file, &files) {
        return files[side].to_vec();
    }
    let conflict_on_whole_file = |reason: &str, descriptions: [&str; 2]| {
        let title = format!("all of {FILE_NAME}, since {reason}");
        files[resolver.report(Conflict::new(whole_file.clone(), title, descriptions))].to_vec()
    };
    let texts = files.map(|bytes| Codec::decode(bytes.to_vec(), None));
    let parsed = texts.each_ref().map(|(_, text)| lines::with_breaks(text, "\n").parse::<DocumentMut>());
    let [Ok(base), Ok(mut ours), Ok(mut theirs)] = parsed else {
        return conflict_on_whole_file("one version is not valid TOML", ["changed it", "changed it"]);
    };

    types::give_free_codes(resolver, &base, &ours, &mut theirs);
    let trailing = [&base, &ours, &theirs].map(|document| document.trailing().as_str().unwrap_or_default());
    ours.set_trailing(comments::merge(trailing));
    let repeated_before = [types::repeated_codes(&ours), types::repeated_codes(&theirs)].concat();
    tables::merge_table(resolver, "", &base, &mut ours, &theirs);
    ground::merge(resolver, &base, &mut ours, &theirs);
    if let Some(code) = types::repeated_codes(&ours).into_iter().find(|code| !repeated_before.contains(code)) {
        let reason = format!("two types would have the code {code}");
        return conflict_on_whole_file(&reason, ["gave it to one", "gave it to another"]);
    }

    let (codec, our_text) = &texts[OURS];
    let mut text = splice::apply(our_text, retyped(our_text, &ours.to_string(), |_| None));
    let breaks = texts.each_ref().map(|(_, text)| lines::break_near(text, 0));
    if resolver.choose_silently(&whole_file, breaks) == THEIRS
        && let Some(line_break) = breaks[THEIRS]
    {
        text = lines::with_breaks(&text, line_break);
    }
    project_bytes(codec, text)
}
