//! The files that a `.x` model names.

use super::binary::BinaryTokens;
use super::container::{self, Form};
use super::text::TextTokens;
use super::tokens::{Item, Tokens, is};
use crate::formats::spellings::in_any_code_page;

/// The spellings of the name of every texture and effect.
pub fn names_in(bytes: &[u8]) -> Vec<Vec<String>> {
    match container::open(bytes) {
        Ok((Form::Text, body)) => collect(TextTokens::new(&body)),
        Ok((Form::Binary { float_bytes }, body)) => collect(BinaryTokens::new(&body, float_bytes)),
        Err(_) => Vec::new(),
    }
}

fn collect<'a>(mut tokens: impl Tokens<'a>) -> Vec<Vec<String>> {
    let mut names = Vec::new();
    while let Ok(item) = tokens.item() {
        let name = match item {
            Item::EndOfFile => break,
            // Exporters have their own kin of `TextureFilename`, such as `NormalmapFilename`.
            Item::Object { template, .. }
                if template.to_ascii_lowercase().ends_with(b"filename") || is(template, "EffectInstance") =>
            {
                tokens.string().ok()
            }
            // The parameter's own name comes first, and its value need not be a file.
            Item::Object { template, .. } if is(template, "EffectParamString") => {
                tokens.string().and_then(|_| tokens.string()).ok().filter(|value| value.contains(&b'.'))
            }
            Item::Object { .. } | Item::Reference(_) | Item::Close => None,
        };
        let name = name.unwrap_or_default().trim_ascii();
        if !name.is_empty() {
            names.push(in_any_code_page(name));
        }
    }
    names
}
