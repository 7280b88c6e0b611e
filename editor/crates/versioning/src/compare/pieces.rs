//! Cuts the text of a zone or an object into pieces that can be recognised in another version.

use std::ops::Range;

use engine_base::lines::{self, Span};
use engine_level::prelude::*;
use engine_map::syntax::properties::ObjectText;
use engine_map::syntax::reader::DECLARATION_BLOCK;
use engine_map::syntax::scanner::{Direction, Scanner};
use engine_map::{Object, Page, Zone, are_same_bytes};
use foldhash::{HashMap, HashSet};

use super::Key;
use super::indexed_map::IndexedMap;
use super::values::hash;

/// What a piece is, where it is not a single object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The tag that opens a zone or an object.
    Opening,
    /// The tag that closes a zone or an object.
    Closing,
    /// Either tag of `[zoneobjects\]`.
    DeclarationBlock,
    Declaration,
    Property,
    /// A comment, a blank line, or text that was not understood.
    Trivia,
    /// Objects that no version has touched. Its number is the run's index among those of its zone.
    Run,
}

/// What a piece is known by in every version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PieceId {
    Object(Key),
    /// The number tells pieces of one kind apart, and is mostly a hash of a name.
    Other(Kind, u64),
}

impl PieceId {
    pub fn of_property(name: &str) -> Self {
        Self::Other(Kind::Property, hash(&name.to_lowercase()))
    }
}

/// A tag, statement or object, with the space before it and, if it ends its line, the rest of that line.
#[derive(Clone, Debug)]
pub struct Piece<'a> {
    pub id: PieceId,
    pub text: &'a str,
    /// Where in `text` the tag, statement or object itself is.
    body: Span,
}

/// The body of a piece that has not been cut out yet.
struct Token {
    span: Span,
    id: PieceId,
}

impl<'a> Piece<'a> {
    /// The piece around a token, and where in `text` that whole piece is.
    fn around(text: &'a str, Token { span, id }: Token) -> (Self, Span) {
        let start = text[..span.start].trim_end_matches(lines::is_space).len();
        let end = if lines::is_last_on_line(text, span.end) { lines::next(text, span.end) } else { span.end };
        (Self { id, text: &text[start..end], body: span.start - start..span.end - start }, start..end)
    }

    pub fn of_object(object: &Object<'a>, key: Key) -> Self {
        let (text, span) = object.in_page();
        let (piece, _) = Self::around(text, Token { span, id: PieceId::Object(key) });
        piece
    }

    /// The white space before the body.
    pub fn indent(&self) -> &'a str {
        &self.text[..self.body.start]
    }

    /// The tag, statement or object itself.
    pub fn body(&self) -> &'a str {
        &self.text[self.body.clone()]
    }

    /// What follows the body on its line: any comment, and the line break.
    pub fn tail(&self) -> &'a str {
        &self.text[self.body.end..]
    }

    pub fn is(&self, kind: Kind) -> bool {
        matches!(self.id, PieceId::Other(own, _) if own == kind)
    }

    pub fn is_comment(&self) -> bool {
        self.is(Kind::Trivia) && !self.body.is_empty()
    }

    /// Whether two pieces differ in more than white space.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.text != other.text && !without_spaces(self.text).eq(without_spaces(other.text))
    }

    /// Whether two objects differ in more than white space and these properties.
    pub fn differs_apart_from(&self, other: &Self, properties: &[&str]) -> bool {
        self.differs_from(other)
            && (properties.is_empty() || self.letters_apart_from(properties) != other.letters_apart_from(properties))
    }

    fn letters_apart_from(&self, properties: &[&str]) -> String {
        let mut letters = String::new();
        for piece in self.inner() {
            let is_skipped = properties.iter().any(|name| piece.id == PieceId::of_property(name));
            // A comment beside a skipped property still counts.
            letters.extend(without_spaces(if is_skipped { piece.tail() } else { piece.text }));
        }
        letters
    }

    /// The pieces of the object that this piece is.
    pub fn inner(&self) -> Vec<Self> {
        let object = ObjectText::scan(self.text, self.body.clone());
        let mut tokens = vec![Token { span: object.opening.clone(), id: PieceId::Other(Kind::Opening, 0) }];
        for property in &object.properties {
            let id = PieceId::of_property(&self.text[property.name.clone()]);
            tokens.push(Token { span: property.span.clone(), id });
        }
        if let (_, Some(closing_name)) = &object.type_names
            && let Some(start) = self.text[..closing_name.start].rfind('[')
            && tokens.iter().all(|token| token.span.end <= start)
        {
            tokens.push(Token { span: start..self.body.end, id: PieceId::Other(Kind::Closing, 0) });
        }
        let mut pieces = Vec::new();
        cut(self.text, tokens, &mut pieces);
        pieces
    }
}

fn without_spaces(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|letter| !letter.is_whitespace())
}

/// Adds a piece for each token, and trivia for the text between them. The tokens must be in order.
fn cut<'a>(text: &'a str, tokens: Vec<Token>, pieces: &mut Vec<Piece<'a>>) {
    let mut done = 0;
    for token in tokens {
        let (piece, span) = Piece::around(text, token);
        pieces.extend(trivia(&text[done.min(span.start)..span.start]));
        pieces.push(piece);
        done = span.end;
    }
    pieces.extend(trivia(&text[done..]));
}

/// The pieces of text that holds no object or declaration: one for each line.
pub fn trivia(mut text: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let line = text.get(..lines::next(text, 0))?;
        text = &text[line.len()..];
        if line.is_empty() { None } else { Some(trivia_line(line)) }
    })
}

fn trivia_line(line: &str) -> Piece<'_> {
    let end = line.trim_end().len();
    let start = end - line[..end].trim_start().len();
    if line[start..end].starts_with('[') {
        let tag = Scanner::new(line, start).tag();
        if tag.words.eq_ignore_ascii_case(DECLARATION_BLOCK) {
            let id = PieceId::Other(Kind::DeclarationBlock, u64::from(tag.direction == Direction::Close));
            return Piece { id, text: line, body: tag.span };
        }
    }
    Piece { id: PieceId::Other(Kind::Trivia, hash(&line[start..end])), text: line, body: start..end }
}

/// The text between a zone and the one before it, which is taken to be about the later one.
pub fn text_above<'a>(map: &IndexedMap<'a>, zone: usize) -> &'a str {
    if zone == 0 { "" } else { map.zone(zone - 1).trailer() }
}

/// The text above the first zone, and that below the last.
pub fn margins<'a>(indexed: &IndexedMap<'a>) -> [&'a str; 2] {
    [indexed.map.pages_of(None)[0].text(), indexed.map.zones().last().map_or("", |zone| zone.trailer())]
}

/// A zone's text from its opening tag to its closing one, page by page.
pub fn own_text(zone: &Zone) -> impl Iterator<Item = &str> {
    let last = zone.pages().len() - 1;
    zone.pages().iter().enumerate().map(move |(index, page)| {
        let text = page.text();
        if index == last { &text[..text.len() - zone.trailer().len()] } else { text }
    })
}

/// Whether two versions of a zone have the same text, with what stands above it.
pub fn have_same_text([old, new]: [&IndexedMap<'_>; 2], [old_zone, new_zone]: [usize; 2]) -> bool {
    text_above(old, old_zone) == text_above(new, new_zone)
        && are_same_bytes(own_text(old.zone(old_zone)), own_text(new.zone(new_zone)))
}

/// The pieces of a zone and of the text above it. `key_of` names an object by its index. The objects of each of the
/// `runs` make one piece.
pub fn of_zone<'a>(
    map: &IndexedMap<'a>,
    zone: usize,
    key_of: impl Fn(usize) -> Key,
    runs: &[Range<usize>],
) -> Vec<Piece<'a>> {
    let mut pieces = Vec::from_iter(trivia(text_above(map, zone)));
    let mut runs: Vec<_> = runs.iter().zip(0..).collect();
    runs.sort_by_key(|(run, _)| run.start);
    let mut runs = runs.into_iter().peekable();
    for ((page, objects), text) in map.pages_of(zone).zip(own_text(map.zone(zone))) {
        let span_of = |object: usize| page.content.rows[object - objects.start].span();
        let mut tokens = tags_and_declarations(page);
        let mut first = objects.start;
        while first < objects.end {
            let (end, id) = match runs.next_if(|(run, _)| run.start == first) {
                Some((run, number)) => (run.end, PieceId::Other(Kind::Run, number)),
                None => (first + 1, PieceId::Object(key_of(first))),
            };
            tokens.push(Token { span: span_of(first).start..span_of(end - 1).end, id });
            first = end;
        }
        tokens.sort_by_key(|token| token.span.start);
        cut(text, tokens, &mut pieces);
    }
    pieces
}

fn tags_and_declarations(page: &Page) -> Vec<Token> {
    let content = &page.content;
    let mut tokens = Vec::new();
    for (span, kind) in [(&content.zone_opening, Kind::Opening), (&content.zone_closing, Kind::Closing)] {
        if let Some(span) = span {
            tokens.push(Token { span: span.clone(), id: PieceId::Other(kind, 0) });
        }
    }
    for (span, declaration) in &content.declarations {
        tokens.push(Token { span: span.clone(), id: PieceId::Other(Kind::Declaration, hash(&declaration.name)) });
    }
    tokens
}

/// Makes each id unique in its list. Repeated statements are counted from the end, since the last is the one that
/// holds. A line that may be anywhere, such as a blank one, is named after the piece that it follows.
pub fn make_ids_unique(lists: &mut [Vec<Piece<'_>>]) {
    let mut repeated_trivia = HashSet::default();
    for list in lists.iter_mut() {
        let mut seen = HashMap::<PieceId, u64>::default();
        for piece in list.iter_mut().rev() {
            let PieceId::Other(kind, number) = piece.id else { continue };
            let later_repeats = *seen.entry(piece.id).and_modify(|count| *count += 1).or_default();
            if kind == Kind::Trivia && (later_repeats > 0 || piece.body.is_empty()) {
                repeated_trivia.insert(piece.id);
            } else if later_repeats > 0 {
                piece.id = PieceId::Other(kind, hash(&(number, later_repeats)));
            }
        }
    }
    if repeated_trivia.is_empty() {
        return;
    }
    for list in lists {
        let mut previous = None;
        for piece in list {
            if repeated_trivia.contains(&piece.id) {
                piece.id = PieceId::Other(Kind::Trivia, hash(&(previous, piece.id)));
            }
            previous = Some(piece.id);
        }
    }
}
