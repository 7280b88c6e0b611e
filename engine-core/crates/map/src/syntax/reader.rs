//! Reads a map one page at a time. Reading never fails: what fits no rule becomes [`Damage`].
//!
//! A page ends only where the text after it reads the same whatever came before: at a zone's opening tag,
//! or at a line that starts with an object's. So an edited page can be read again alone.

use engine_base::lines::{self, Span};
use engine_base::space::Transform;
use foldhash::HashMap;

use super::content::{Declaration, MeshKind, MeshKindExt, PageContent, PageStart, ReusableRow, Row};
use super::damage::{Damage, Fault};
use super::generated::GENERATED_BY;
use super::name::same_word;
use super::properties::{self, PropertyText, conflict_marker};
use super::scanner::{Direction, Scanner, Tag, is_name};
use super::type_name::{Name, NameExt};
use super::{fast_path, number};

/// How many objects fill a page: few enough that reading it again costs microseconds.
pub const OBJECTS_PER_PAGE: usize = 128;
/// The tag of the block in which a zone declares its models.
pub const DECLARATION_BLOCK: &str = "zoneobjects";

/// Reads one page from the start of `text`, and says what the next one starts with.
pub(crate) fn read_page(text: &str, start: PageStart) -> (PageContent, Option<PageStart>) {
    read_page_again(text, start, &mut &[][..])
}

/// Reads one page from text that probably holds the objects of some `reusable` rows, in their order. Those that it
/// meets are not read again, and are taken off the list.
pub(crate) fn read_page_again<'a>(
    text: &'a str,
    start: PageStart,
    reusable: &mut &'a [ReusableRow<'a>],
) -> (PageContent, Option<PageStart>) {
    let mut reader = Reader {
        scanner: Scanner::new(text, 0),
        page: PageContent { length: text.len(), rows: Vec::with_capacity(OBJECTS_PER_PAGE), ..PageContent::default() },
        in_zone: start != PageStart::File,
        block: Block::None,
        type_indices: HashMap::with_capacity_and_hasher(14, Default::default()),
        property: PropertyText::default(),
        names_seen: 0,
        reusable,
    };
    match start {
        PageStart::File => {}
        PageStart::Zone => reader.open_zone(),
        PageStart::Object(number) => reader.page.zone_number = number,
    }
    let next = reader.read();
    *reusable = reader.reusable;
    let PageContent { rows, damage, comma_balance, .. } = &mut reader.page;
    for at in damage.iter().map(|damage| damage.span.start) {
        let index = rows.partition_point(|row| row.span().end <= at);
        if let Some(row) = rows.get_mut(index)
            && row.span().start <= at
        {
            row.is_damaged = true;
        }
    }
    *comma_balance = rows.iter().map(|row| i64::from(row.comma_balance)).sum();
    rows.shrink_to_fit();
    (reader.page, next)
}

/// Whether a page could start with this text, in the middle of a zone.
pub(crate) fn starts_with_object(text: &str) -> bool {
    let mut scanner = Scanner::new(text, 0);
    scanner.skip_spaces();
    scanner.peek() == Some(b'[') && opens_object(&scanner.tag())
}

/// Whether a zone opens with this text, whatever comes before it.
pub(crate) fn starts_with_zone(text: &str) -> bool {
    let mut scanner = Scanner::new(text, 0);
    scanner.skip_spaces();
    if scanner.peek() != Some(b'[') {
        return false;
    }
    let tag = scanner.tag();
    tag.direction == Direction::Open && zone_label(tag.words).is_some_and(|(_, apart)| apart)
}

fn opens_object(tag: &Tag<'_>) -> bool {
    tag.well_formed && tag.direction == Direction::Open && is_type_name(tag.words)
}

/// Whether objects can have this type.
pub fn is_type_name(words: &str) -> bool {
    is_name(words) && !words.eq_ignore_ascii_case("zone") && !words.eq_ignore_ascii_case(DECLARATION_BLOCK)
}

/// What follows `zone` in a zone tag, and whether it stands apart from that word. `zone3` may also be a type.
fn zone_label(words: &str) -> Option<(&str, bool)> {
    let (keyword, rest) = words.split_at_checked(4)?;
    if !keyword.eq_ignore_ascii_case("zone") {
        return None;
    }
    let label = rest.trim_start_matches(lines::is_space);
    let apart = rest.is_empty() || label.len() < rest.len();
    if apart || label.bytes().all(|byte| byte.is_ascii_digit()) { Some((label, apart)) } else { None }
}

fn zone_number(label: &str) -> Option<u32> {
    number::parse_whole(label).and_then(|number| u32::try_from(number).ok())
}

/// A one-bit hash of a property's name. It ignores letter case, and differs among `Pos`, `Rotate` and `Scale`.
fn name_bit(name: &str) -> u64 {
    let fold = |byte: Option<u8>| u32::from(byte.filter(u8::is_ascii).unwrap_or(0) | 32);
    1 << ((fold(name.bytes().next()) + 7 * fold(name.bytes().next_back())) % 64)
}

/// What is open inside the zone, or stray outside it.
enum Block<'a> {
    None,
    Declarations(Tag<'a>),
    Object(Tag<'a>),
    Stray(Tag<'a>),
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    page: PageContent,
    in_zone: bool,
    block: Block<'a>,
    type_indices: HashMap<&'a str, u32>,
    /// The property that was read last, kept for its buffer.
    property: PropertyText,
    /// A bit for each property name of the open object. Different names may share one.
    names_seen: u64,
    reusable: &'a [ReusableRow<'a>],
}

impl<'a> Reader<'a> {
    /// Reads up to the end of the page, and says what the next one starts with.
    fn read(&mut self) -> Option<PageStart> {
        let mut next = None;
        while self.scanner.skip_to_token() {
            if self.scanner.peek() != Some(b'[') {
                self.statement();
                continue;
            }
            if self.read_simple_object() {
                continue;
            }
            let tag = self.scanner.tag();
            if let Some((end, start)) = self.page_end_before(&tag) {
                self.page.length = end;
                next = Some(start);
                break;
            }
            if self.in_zone { self.tag_in_zone(tag) } else { self.tag_outside(tag) }
        }
        self.abandon_block();
        next
    }

    /// Reads the next object without the scanner, if it is reusable or simple. False if it must be read token by token.
    fn read_simple_object(&mut self) -> bool {
        let text = self.scanner.text;
        let start = self.scanner.at;
        if !self.in_zone || !matches!(self.block, Block::None) || self.page.rows.len() >= OBJECTS_PER_PAGE {
            return false;
        }
        // Two are tried, since the object of the first may have been changed or removed.
        let reusable = self.reusable;
        let row = if let Some(index) = reusable.iter().take(2).position(|old| text[start..].starts_with(old.text)) {
            let old = &reusable[index];
            self.reusable = &reusable[index + 1..];
            let type_index = self.type_index(old.type_name.as_str(), |_| old.type_name.clone());
            Row { start: start as u32, end: (start + old.text.len()) as u32, type_index, ..old.row.clone() }
        } else if let Some(object) = fast_path::read(text, start, |_, _, _| {}) {
            let type_index = self.type_index(&text[object.name], Name::new);
            let row = Row::new(start..object.end, type_index, object.transform, object.comma_balance);
            Row { is_tagged: object.is_tagged, ..row }
        } else {
            return false;
        };
        self.scanner.at = row.span().end;
        self.page.last_token_end = row.span().end;
        self.page.rows.push(row);
        true
    }

    fn report(&mut self, span: &Span, fault: Fault) {
        self.page.damage.push(Damage { span: span.clone(), fault });
    }

    /// Counts the text up to `end` as part of the zone, and of the open object.
    fn extend_to(&mut self, end: usize) {
        self.page.last_token_end = end;
        if let (Block::Object(_), Some(row)) = (&self.block, self.page.rows.last_mut()) {
            row.end = end as u32;
        }
    }

    /// Where the page ends and what the next starts with, if this tag belongs to the next.
    fn page_end_before(&self, tag: &Tag<'_>) -> Option<(usize, PageStart)> {
        let line_start = || lines::start_if_first(self.scanner.text, tag.span.start);
        if self.opens_zone(tag) {
            Some((line_start().unwrap_or(tag.span.start), PageStart::Zone))
        } else if self.in_zone && self.page.rows.len() >= OBJECTS_PER_PAGE && opens_object(tag) {
            Some((line_start()?, PageStart::Object(self.page.zone_number)))
        } else {
            None
        }
    }

    fn opens_zone(&self, tag: &Tag<'_>) -> bool {
        let Some((label, apart)) = zone_label(tag.words) else { return false };
        let text = self.scanner.text;
        match tag.direction {
            Direction::Open => apart || !self.in_zone,
            Direction::Close => false,
            // `[zone 3]` alone on a line has lost its backslash; in a sentence it is prose.
            Direction::Unmarked => {
                zone_number(label).is_some_and(|number| !self.in_zone || Some(number) != self.page.zone_number)
                    && apart
                    && lines::start_if_first(text, tag.span.start).is_some()
                    && lines::is_last_on_line(text, tag.span.end)
            }
        }
    }

    fn open_zone(&mut self) {
        self.scanner.skip_spaces();
        let tag = self.scanner.tag();
        self.page.zone_number = zone_label(tag.words).and_then(|(label, _)| zone_number(label));
        if !tag.well_formed {
            self.report(&tag.span, Fault::MalformedTag);
        } else if self.page.zone_number.is_none() {
            self.report(&tag.span, Fault::BadZoneNumber);
        }
        self.extend_to(tag.span.end);
        self.page.zone_opening = Some(tag.span);
    }

    fn tag_outside(&mut self, tag: Tag<'a>) {
        if !tag.well_formed {
            return;
        }
        let closes_stray = matches!(&self.block, Block::Stray(open) if same_word(open.words, tag.words));
        if tag.direction == Direction::Open {
            self.report(&tag.span, Fault::TagOutsideAZone);
            self.block = Block::Stray(tag);
        } else if closes_stray {
            self.block = Block::None;
        } else {
            self.report(&tag.span, Fault::MismatchedTag);
        }
    }

    fn tag_in_zone(&mut self, tag: Tag<'a>) {
        let names_open_block = match &self.block {
            Block::Declarations(open) | Block::Object(open) => same_word(open.words, tag.words),
            Block::None | Block::Stray(_) => false,
        };
        let names_this_zone = zone_label(tag.words)
            .is_some_and(|(label, _)| self.page.zone_number.is_none_or(|own| zone_number(label) == Some(own)));
        let closes = tag.direction != Direction::Open;
        let opens = match tag.direction {
            Direction::Unmarked => !matches!(self.block, Block::Object(_)),
            Direction::Open => true,
            Direction::Close => false,
        };
        let span = tag.span.clone();
        let mut understood = tag.well_formed;
        if closes && names_open_block {
            self.extend_to(span.end);
            self.block = Block::None;
        } else if closes && names_this_zone {
            self.abandon_block();
            self.in_zone = false;
            self.page.zone_closing = Some(span.clone());
        } else if opens && tag.words.eq_ignore_ascii_case(DECLARATION_BLOCK) {
            self.abandon_block();
            self.page.declaration_block.get_or_insert(span.clone());
            self.block = Block::Declarations(tag);
        } else if opens && is_type_name(tag.words) {
            self.abandon_block();
            self.open_object(tag);
        } else if tag.well_formed && closes {
            self.report(&span, Fault::MismatchedTag);
        } else {
            understood = false;
        }
        if !understood {
            self.report(&span, Fault::MalformedTag);
        }
        self.extend_to(span.end);
    }

    /// Ends the open block, if there is one, and reports that it was never closed.
    fn abandon_block(&mut self) {
        if let Block::Declarations(tag) | Block::Object(tag) = std::mem::replace(&mut self.block, Block::None) {
            self.report(&tag.span, Fault::UnclosedTag);
        }
    }

    fn open_object(&mut self, tag: Tag<'a>) {
        let type_index = self.type_index(tag.words, Name::new);
        self.page.rows.push(Row::new(tag.span.clone(), type_index, Transform::IDENTITY, 0));
        self.block = Block::Object(tag);
        self.names_seen = 0;
    }

    /// The index of a type among the page's, for the row that comes next. `name` makes it if it is new there.
    fn type_index(&mut self, spelling: &'a str, name: impl FnOnce(&str) -> Name) -> u32 {
        if let Some(index) = self.type_indices.get(spelling) {
            return *index;
        }
        if self.page.types.push_mut(name(spelling)).names_a_terrain() {
            self.page.first_terrain.get_or_insert(self.page.rows.len());
        }
        *self.type_indices.entry(spelling).or_insert(self.page.types.len() as u32 - 1)
    }

    /// Reads something that is not a tag.
    fn statement(&mut self) {
        let marker = conflict_marker(&mut self.scanner);
        if !self.in_zone {
            match marker {
                Some(marker) if marker.fault == Fault::ConflictStart => self.page.damage.push(marker),
                // A row of equals signs under a title is prose.
                Some(_) => {}
                None => drop(self.scanner.prose()),
            }
            return;
        }
        let end = match (marker, &self.block) {
            (Some(marker), _) => {
                self.report(&marker.span, marker.fault);
                marker.span.end
            }
            (None, Block::Object(_)) => self.property(),
            (None, Block::Declarations(_)) => self.declaration(),
            (None, Block::None | Block::Stray(_)) => {
                let span = self.scanner.prose();
                self.report(&span, Fault::OutsideAnObject);
                span.end
            }
        };
        self.extend_to(end);
    }

    /// Reads a property of the open object, and gives where it ends.
    fn property(&mut self) -> usize {
        let text = self.scanner.text;
        let page = &mut self.page;
        let property = &mut self.property;
        property.read(&mut self.scanner);
        let row_index = page.rows.len() - 1;
        let bit = name_bit(&text[property.name.clone()]);
        if self.names_seen & bit != 0 && page.may_repeat.last() != Some(&row_index) {
            page.may_repeat.push(row_index);
        }
        self.names_seen |= bit;
        let Row { transform, has_more, is_tagged, comma_balance, .. } = &mut page.rows[row_index];
        let mut damage =
            property.values.iter().find_map(|value| Some(Damage { fault: value.fault?, span: value.span.clone() }));
        let is = |name| property.is_named(text, name);
        let vector = if is(properties::POS) {
            Some((&mut transform.pos, 0.0))
        } else if is(properties::ROTATE) {
            Some((&mut transform.rotate, 0.0))
        } else if is(properties::SCALE) {
            Some((&mut transform.scale, 1.0))
        } else {
            None
        };
        let is_tag = is(GENERATED_BY);
        *is_tagged |= is_tag;
        *has_more |= vector.is_none() && !is_tag;
        if let Some((vector, default)) = vector {
            let mut numbers = [default; 3];
            let result = property.read_numbers(text, &mut numbers);
            *vector = numbers.into();
            if result.is_ok() {
                for byte in text[property.span.clone()].bytes() {
                    *comma_balance = comma_balance.saturating_add(i8::from(byte == b',') - i8::from(byte == b'.'));
                }
            }
            damage = damage.or(result.err());
        } else if property.name.is_empty() {
            damage = Some(Damage { span: property.span.clone(), fault: Fault::NotAProperty });
        } else if is(properties::NEIGHBORS) || is(properties::LIM_TEX) {
            page.first_terrain.get_or_insert(row_index);
        }
        page.damage.extend(damage);
        property.span.end
    }

    /// Reads a declaration, and gives where it ends.
    fn declaration(&mut self) -> usize {
        let text = self.scanner.text;
        let start = self.scanner.at;
        let keyword = &text[self.scanner.name()];
        self.scanner.skip_spaces();
        let name = &text[self.scanner.name()];
        let path = self.scanner.value();
        let before_semicolon = start + text[start..self.scanner.at].trim_end_matches(lines::is_space).len();
        let span = start..if self.scanner.take(b';') { self.scanner.at } else { before_semicolon };
        let kind = [MeshKind::Static, MeshKind::Animated]
            .into_iter()
            .find(|kind| keyword.eq_ignore_ascii_case(kind.keyword()));
        match (kind, path.fault) {
            (Some(_), Some(fault)) => self.report(&path.span, fault),
            (Some(kind), None) if !name.is_empty() && !path.span.is_empty() => {
                let declaration = Declaration { kind, name: Name::new(name), path: path.text(text).into_owned() };
                self.page.declarations.push((span.clone(), declaration));
            }
            _ => self.report(&span, Fault::NotADeclaration),
        }
        span.end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Property names in another case mean the same, and make the fast path decline.
    #[test]
    fn a_simple_object_reads_as_the_scanner_reads_it() {
        let numbers =
            ["0", "-0", "7.", "1,25", "-126.375", "0.1", "123456789.012345", "1234567890.1234567", ".5", "", "-"];
        let mut read_quickly = 0;
        for (number, gap) in numbers.into_iter().flat_map(|number| [" ", "", "\r\n\t"].map(|gap| (number, gap))) {
            for rest in ["", "Scale=2;2;2;", "4;", "Pos = 1; 1; 1;", "Scale = 1; 1;", "GeneratedBy = a; -1:2; f;"] {
                let text = format!("[Rock\\]{gap}Pos = {number}; 0.3;{number};{gap}{rest}{gap}[\\Rock] // a\n");
                let [quick, slow] =
                    [text.clone(), text.replace("Pos", "POS")].map(|text| read_page(&text, PageStart::Object(None)));
                assert_eq!(format!("{quick:?}"), format!("{slow:?}"), "{text}");
                read_quickly += usize::from(fast_path::read(&text, 0, |_, _, _| {}).is_some());
            }
        }
        assert_eq!(read_quickly, 7 * 3 * 3);
    }
}
