//! The palette's search, which forgives letters that are left out.

use std::cmp::Reverse;

use nucleo_matcher::pattern::{Atom, AtomKind, CaseMatching, Normalization};
use nucleo_matcher::{Config, Matcher, Utf32Str};

/// What a type or a prefab can be found by.
pub struct Searchable<'a> {
    pub name: &'a str,
    pub folder: &'a str,
    pub tags: &'a [String],
}

/// Some words to look for. Each must be in a name, with any letters between its own, or whole in a folder or a tag. One
/// that starts with `#` must be a tag.
pub struct Query {
    tags: Vec<String>,
    words: Vec<Word>,
    /// All the words, as one name would have them.
    whole: String,
    matcher: Matcher,
}

struct Word {
    lower_case: String,
    fuzzy: Atom,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let text = text.to_lowercase();
        let (tags, words): (Vec<_>, Vec<_>) = text.split_whitespace().partition(|word| word.starts_with('#'));
        let word = |text: &&str| Word {
            lower_case: (*text).to_owned(),
            fuzzy: Atom::new(text, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy, false),
        };
        Self {
            tags: tags.iter().map(|tag| tag[1..].to_owned()).collect(),
            words: words.iter().map(word).collect(),
            whole: words.join("_"),
            matcher: Matcher::new(Config::DEFAULT),
        }
    }

    /// The indices of the items that match, the best first. Of two that match alike, the shorter name goes first.
    pub fn rank<'a>(&mut self, items: impl Iterator<Item = Searchable<'a>>) -> Vec<usize> {
        let scored =
            items.enumerate().filter_map(|(index, item)| Some((Reverse(self.score(&item)?), item.name.len(), index)));
        let mut scored: Vec<_> = scored.collect();
        scored.sort_unstable();
        scored.into_iter().map(|(_, _, index)| index).collect()
    }

    fn score(&mut self, item: &Searchable<'_>) -> Option<u32> {
        // A word that is there whole counts for more than any with gaps in it.
        const WHOLE_IN_NAME: u32 = 2000;
        const WHOLE_ELSEWHERE: u32 = 1000;
        let tags: Vec<_> = item.tags.iter().map(|tag| as_search_word(tag)).collect();
        if !self.tags.iter().all(|wanted| tags.contains(wanted) || wanted.is_empty()) {
            return None;
        }
        let name = item.name.to_lowercase();
        let folder = item.folder.to_lowercase();
        let mut total = if name == self.whole { u32::from(u16::MAX) } else { 0 };
        let mut letters = Vec::new();
        for Word { lower_case, fuzzy } in &self.words {
            let in_name = fuzzy.score(Utf32Str::new(item.name, &mut letters), &mut self.matcher).map(u32::from);
            total += if name.contains(lower_case) {
                WHOLE_IN_NAME + in_name.unwrap_or(0)
            } else if folder.contains(lower_case) || tags.iter().any(|tag| tag.contains(lower_case)) {
                WHOLE_ELSEWHERE
            } else {
                in_name?
            };
        }
        Some(total)
    }
}

/// A tag as it is typed after `#`.
pub fn as_search_word(tag: &str) -> String {
    tag.to_lowercase().replace(' ', "-")
}
