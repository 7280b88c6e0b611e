//! Cuts the text of a zone or an object into pieces that can be told again in another version.

use std::ops::Range;

use engine_base::lines::{self, Span};
use engine_level::prelude::*;
use engine_map::syntax::properties::ObjectText;
use engine_map::syntax::reader::DECLARATION_BLOCK;
use engine_map::syntax::scanner::{Direction, Scanner};
use engine_map::{Object, Zone, are_same_bytes};
use foldhash::{HashMap, HashSet};

use super::listing::Listing;
use super::{Key, hash};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Opening,
    Closing,
    /// A tag of `[zoneobjects\]`.
    Block,
    Declaration,
    Property,
    /// A comment, a blank line, or text that was not understood.
    Loose,
    /// Objects that no version has touched, by the place of their run among the zone's.
    Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Object(Key),
    Other(Kind, u64),
}

impl Mark {
    pub fn of_property(name: &str) -> Self {
        Self::Other(Kind::Property, hash(&name.to_lowercase()))
    }
}

/// A tag, statement or object, with the space before it and, if it ends its line, the rest of that.
#[derive(Clone, Debug)]
pub struct Piece<'a> {
    pub mark: Mark,
    pub text: &'a str,
    pub body: Span,
}

impl<'a> Piece<'a> {
    fn around(text: &'a str, span: &Span, mark: Mark) -> (Span, Self) {
        let start = text[..span.start].trim_end_matches(lines::is_space).len();
        let end = if lines::is_last_on_line(text, span.end) { lines::next(text, span.end) } else { span.end };
        (start..end, Self { mark, text: &text[start..end], body: span.start - start..span.end - start })
    }

    pub fn of_object(object: &Object<'a>, key: Key) -> Self {
        let (text, span) = object.in_page();
        Self::around(text, &span, Mark::Object(key)).1
    }

    /// What comes before the body, the body, and what follows it.
    pub fn parts(&self) -> [&'a str; 3] {
        [&self.text[..self.body.start], &self.text[self.body.clone()], &self.text[self.body.end..]]
    }

    pub fn is(&self, kind: Kind) -> bool {
        matches!(self.mark, Mark::Other(own, _) if own == kind)
    }

    pub fn is_comment(&self) -> bool {
        self.is(Kind::Loose) && !self.body.is_empty()
    }

    /// Whether they differ in more than white space.
    pub fn differs_from(&self, other: &Self) -> bool {
        let letters = |piece: &Self| piece.text.chars().filter(|letter| !letter.is_whitespace());
        self.text != other.text && !letters(self).eq(letters(other))
    }

    /// Whether two objects differ in more than white space and these properties.
    pub fn differs_apart_from(&self, other: &Self, properties: &[&str]) -> bool {
        let letters = |object: &Self| -> String {
            let is_skipped = |piece: &Self| properties.iter().any(|name| piece.mark == Mark::of_property(name));
            // A comment beside a skipped property still counts.
            let kept = |piece: &Self| if is_skipped(piece) { piece.parts()[2] } else { piece.text };
            object.inner().iter().map(kept).flat_map(str::chars).filter(|letter| !letter.is_whitespace()).collect()
        };
        self.differs_from(other) && (properties.is_empty() || letters(self) != letters(other))
    }

    /// The pieces of the object that this is.
    pub fn inner(&self) -> Vec<Self> {
        let object = ObjectText::scan(self.text, self.body.clone());
        let named = |name: &Span| Mark::of_property(&self.text[name.clone()]);
        let closing = object.type_names.1.as_ref().and_then(|name| self.text[..name.start].rfind('['));
        let mut tokens = vec![(object.opening.clone(), Mark::Other(Kind::Opening, 0))];
        tokens.extend(object.properties.iter().map(|property| (property.span.clone(), named(&property.name))));
        let is_last = |start: &usize| tokens.iter().all(|(span, _)| span.end <= *start);
        let closing = closing.filter(is_last).map(|start| (start..self.body.end, Mark::Other(Kind::Closing, 0)));
        let mut pieces = Vec::new();
        cut(self.text, tokens.into_iter().chain(closing), &mut pieces);
        pieces
    }
}

fn cut<'a>(text: &'a str, tokens: impl IntoIterator<Item = (Span, Mark)>, pieces: &mut Vec<Piece<'a>>) {
    let mut at = 0;
    for (span, mark) in tokens {
        let (whole, piece) = Piece::around(text, &span, mark);
        pieces.extend(loose(&text[at.min(whole.start)..whole.start]));
        pieces.push(piece);
        at = whole.end;
    }
    pieces.extend(loose(&text[at..]));
}

/// Text that holds no object or declaration, line by line.
pub fn loose(mut text: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let line = text.get(..lines::next(text, 0)).filter(|line| !line.is_empty())?;
        text = &text[line.len()..];
        let end = line.trim_end().len();
        let body = end - line[..end].trim_start().len()..end;
        let tag = line[body.clone()].starts_with('[').then(|| Scanner::new(line, body.start).tag());
        Some(match tag.filter(|tag| tag.words.eq_ignore_ascii_case(DECLARATION_BLOCK)) {
            Some(tag) => Piece {
                mark: Mark::Other(Kind::Block, u64::from(tag.direction == Direction::Close)),
                text: line,
                body: tag.span,
            },
            None => Piece { mark: Mark::Other(Kind::Loose, hash(&line[body.clone()])), text: line, body },
        })
    })
}

/// The text between a zone and the one before it, which is taken to be about the later one.
pub fn text_above<'a>(listing: &Listing<'a>, zone: usize) -> &'a str {
    zone.checked_sub(1).map_or("", |before| listing.zone(before).trailer())
}

/// The text above the first zone, and that below the last.
pub fn margins<'a>(listing: &Listing<'a>) -> [&'a str; 2] {
    [listing.map.pages_of(None)[0].text(), listing.map.zones().last().map_or("", |zone| zone.trailer())]
}

/// Page by page, from a zone's opening tag to its closing one.
pub fn own_text(zone: &Zone) -> impl Iterator<Item = &str> {
    let last = zone.pages().len() - 1;
    let end = move |page, text: &str| text.len() - if page == last { zone.trailer().len() } else { 0 };
    zone.pages().iter().map(|page| page.text()).enumerate().map(move |(page, text)| &text[..end(page, text)])
}

/// Whether two versions of a zone have the same text, with what stands above it.
pub fn are_alike(sides: [&Listing<'_>; 2], zones: [usize; 2]) -> bool {
    let [own, other] = [0, 1].map(|side| own_text(sides[side].zone(zones[side])));
    text_above(sides[0], zones[0]) == text_above(sides[1], zones[1]) && are_same_bytes(own, other)
}

/// `key` names an object by its place in the listing. The objects of each of the `runs` make one piece.
pub fn of_zone<'a>(
    listing: &Listing<'a>,
    zone: usize,
    key: impl Fn(usize) -> Key,
    runs: &[Range<usize>],
) -> Vec<Piece<'a>> {
    let mut pieces = Vec::from_iter(loose(text_above(listing, zone)));
    let mut runs: Vec<_> = runs.iter().zip(0..).collect();
    runs.sort_by_key(|(run, _)| run.start);
    let mut runs = runs.into_iter().peekable();
    for ((page, objects), text) in listing.pages_of(zone).zip(own_text(listing.zone(zone))) {
        let content = &page.content;
        let tags = [(&content.zone_opening, Kind::Opening), (&content.zone_closing, Kind::Closing)];
        let declarations = content
            .declarations
            .iter()
            .map(|(span, it)| (span.clone(), Mark::Other(Kind::Declaration, hash(&it.name))));
        let tags = tags.into_iter().filter_map(|(span, kind)| Some((span.clone()?, Mark::Other(kind, 0))));
        let (mut tokens, mut at): (Vec<_>, _) = (tags.chain(declarations).collect(), objects.start);
        while at < objects.end {
            let (end, mark) = match runs.next_if(|(run, _)| run.start == at) {
                Some((run, place)) => (run.end, Mark::Other(Kind::Run, place)),
                None => (at + 1, Mark::Object(key(at))),
            };
            let [first, last] = [at, end - 1].map(|at| content.rows[at - objects.start].span());
            tokens.push((first.start..last.end, mark));
            at = end;
        }
        tokens.sort_by_key(|(span, _)| span.start);
        cut(text, tokens, &mut pieces);
    }
    pieces
}

/// Makes each mark unique in its list. A line that may be anywhere, such as a blank one, is named after what it
/// follows. Repeated statements count from the end, since the last is the one that holds.
pub fn tell_apart(lists: &mut [Vec<Piece<'_>>]) {
    let mut repeated = HashSet::default();
    for list in lists.iter_mut() {
        let mut seen = HashMap::<Mark, u64>::default();
        for piece in list.iter_mut().rev() {
            let Mark::Other(kind, name) = piece.mark else { continue };
            let later = *seen.entry(piece.mark).and_modify(|count| *count += 1).or_default();
            if kind == Kind::Loose && (later > 0 || piece.body.is_empty()) {
                repeated.insert(piece.mark);
            } else if later > 0 {
                piece.mark = Mark::Other(kind, hash(&(name, later)));
            }
        }
    }
    for list in lists.iter_mut().filter(|_| !repeated.is_empty()) {
        let mut before = None;
        for piece in list {
            if repeated.contains(&piece.mark) {
                piece.mark = Mark::Other(Kind::Loose, hash(&(before, piece.mark)));
            }
            before = Some(piece.mark);
        }
    }
}
