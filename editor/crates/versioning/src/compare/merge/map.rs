//! Writes the text of the merged map, zone by zone.

use engine_base::encoding::Codec;
use engine_base::lines;
use engine_base::path_spelling::folded_path;
use engine_level::prelude::*;
use engine_map::syntax::scanner::Scanner;
use engine_map::{EditError, ReadError};
use engine_map::{Map, Name, VersionReader};

use super::grounds::Grounds;
use super::objects::ObjectMerger;
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, Sides, THEIRS, other_side};
use super::supported::SideLevels;
use super::text::{self, AlignedPiece, PieceVersions};
use super::zone_list::ZoneList;
use super::{declarations, environments, relations};
use crate::compare::pieces::{self, Kind, Piece, PieceId};
use crate::compare::unchanged::Run;
use crate::compare::{Key, Subject};

struct Writer<'a> {
    sides: &'a Sides<'a>,
    resolver: &'a ConflictResolver<'a>,
    zones: &'a ZoneList,
    objects: ObjectMerger<'a>,
    out: VersionReader<'a>,
    /// Whether the text can be parsed while it is written, since it needs no change of format at the end.
    parses_early: bool,
    object_count: usize,
}

/// Why there is no merged map.
#[derive(Debug, thiserror::Error)]
pub enum JoinError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("some zone or object would be lost or damaged")]
    Misread,
    #[error(transparent)]
    NotRepaired(#[from] EditError),
}

/// The merged map.
pub fn merge(
    sides: &Sides<'_>,
    resolver: &ConflictResolver<'_>,
    zones: &ZoneList,
    grounds: &Grounds,
) -> Result<Map, JoinError> {
    let [_, ours, theirs] = sides.maps();
    let levels = SideLevels::default();
    let mut writer = Writer {
        sides,
        resolver,
        zones,
        objects: ObjectMerger::new(sides, resolver, zones, grounds, &levels),
        out: VersionReader::of(ours),
        parses_early: ours.usual_line_break() == theirs.usual_line_break() && ours.codec() == theirs.codec(),
        object_count: 0,
    };
    writer.write_map();
    let Writer { out, objects, object_count, .. } = writer;
    let related = objects.finish();
    let merged = finish_in_merged_format(out, sides.maps(), resolver)?;
    let reads_as_written = merged.zones().len() == zones.order.len()
        && merged.object_count() == object_count
        && merged.damage().count() <= ours.damage().count() + theirs.damage().count();
    if !reads_as_written {
        return Err(JoinError::Misread);
    }
    let merged = declarations::repair(merged, sides, resolver, zones)?;
    let merged = environments::repair(merged, &zones.order, sides, resolver)?;
    Ok(relations::repair(merged, &related, sides, resolver)?)
}

/// Parses the text. A side that changed the encoding or the line ends has changed them for the other side's text too.
fn finish_in_merged_format(
    mut out: VersionReader<'_>,
    maps: [&Map; 3],
    resolver: &ConflictResolver<'_>,
) -> Result<Map, JoinError> {
    let breaks = maps.map(Map::usual_line_break);
    if breaks[OURS] != breaks[THEIRS] && maps.iter().all(|map| !map.zones().is_empty()) {
        out.text = lines::with_breaks(&out.text, breaks[resolver.choose_silently(&Subject::File, breaks)]);
    }
    let codecs = maps.map(Map::codec);
    let preferred = resolver.choose_silently(&Subject::File, codecs);
    let holds_text = |codec: &Codec| codecs[OURS] == codecs[THEIRS] || codec.first_unwritable(&out.text).is_none();
    let codec = [codecs[preferred], codecs[other_side(preferred)]].into_iter().find(holds_text);
    // An empty file is UTF-8, which holds any text.
    let (utf_8, _) = Codec::decode(Vec::new(), None);
    Ok(out.finish(codec.unwrap_or(utf_8))?)
}

impl<'a> Writer<'a> {
    fn write_map(&mut self) {
        let margins = self.sides.indexed.each_ref().map(pieces::margins);
        let [head, tail] = [0, 1]
            .map(|end| text::merge_trivia(self.resolver, &Subject::Comments(None), margins.map(|margin| margin[end])));
        self.out.text += &head;
        for &zone in &self.zones.order {
            self.end_open_comment();
            if !self.copy_if_unchanged(zone) {
                self.write_zone(zone);
            }
        }
        if !tail.is_empty() {
            self.end_open_comment();
        }
        self.write_and_parse(&tail);
    }

    fn write_and_parse(&mut self, text: &str) {
        self.out.text += text;
        // An error that stops the parsing now stops it again at the end, where it counts.
        self.parses_early = self.parses_early && self.out.digest().is_ok();
    }

    /// Ends the current line if it has a comment, since what was the last line of its file may have no end.
    fn end_open_comment(&mut self) {
        let text = &mut self.out.text;
        if text[lines::start(text, text.len())..].contains("//") {
            *text += self.sides.map(OURS).usual_line_break();
        }
    }

    /// Writes a zone whose text is the same in all three versions. False for any other.
    fn copy_if_unchanged(&mut self, key: Key) -> bool {
        let [Some(in_base), Some(in_ours), Some(in_theirs)] = self.sides.zones.indices(key) else { return false };
        let [base, ours, theirs] = &self.sides.indexed;
        let is_unchanged = pieces::have_same_text([base, ours], [in_base, in_ours])
            && pieces::have_same_text([base, theirs], [in_base, in_theirs]);
        if is_unchanged {
            self.out.text += pieces::text_above(ours, in_ours);
            for page in pieces::own_text(ours.zone(in_ours)) {
                self.write_and_parse(page);
            }
            self.object_count += ours.zone(in_ours).object_count();
        }
        is_unchanged
    }

    /// The pieces of a zone, in their merged order.
    fn aligned_pieces(&self, key: Key, runs: &[Run]) -> Vec<AlignedPiece<'a>> {
        let indices = self.sides.zones.indices(key);
        let pieces_in = |side: usize| indices[side].map(|zone| self.sides.pieces(side, zone, runs));
        let lists = match [OURS, THEIRS].map(pieces_in) {
            [Some(ours), Some(theirs)] => [pieces_in(BASE).unwrap_or_default(), ours, theirs],
            // A zone that only one side has is merged with itself.
            [Some(only), None] | [None, Some(only)] => [only.clone(), only.clone(), only],
            [None, None] => Default::default(),
        };
        text::align(lists, |id, both_moved| match id {
            PieceId::Object(object) => {
                // Updating instances lists their new pieces in no order that a designer chose.
                let is_piece = self.sides.object(object)[OURS]
                    .and_then(|own| own.relation())
                    .is_some_and(|relation| relation.is_piece);
                self.resolver.takes_their_move(&Subject::Object(object), both_moved && !is_piece)
            }
            PieceId::Other(..) => !both_moved && self.resolver.includes(&Subject::Comments(Some(key))),
        })
    }

    fn write_zone(&mut self, key: Key) {
        let resolver = self.resolver;
        let comments = Subject::Comments(Some(key));
        let runs = self.sides.unchanged_runs(key);
        let aligned = self.aligned_pieces(key, &runs);

        // The declarations are merged first, since the tags of their block are kept only if any are left.
        let declarations = aligned.iter().filter(|piece| matches!(piece.id, PieceId::Other(Kind::Declaration, _)));
        let we_declared_any = declarations.clone().any(|piece| piece.versions[OURS].is_some());
        let declarations: Vec<_> = declarations.map(|piece| self.merge_declaration(key, &piece.versions)).collect();
        let has_declarations = declarations.iter().any(|text| !text.is_empty());
        let mut declarations = declarations.into_iter();

        for AlignedPiece { id, versions } in &aligned {
            match *id {
                PieceId::Object(object) => {
                    if let Some(text) = self.objects.text_in(key, object, self.object_count) {
                        self.out.text += &text;
                        self.object_count += 1;
                    }
                }
                PieceId::Other(Kind::Run, number) => {
                    self.write_and_parse(versions[OURS].as_ref().map_or("", |run| run.text));
                    self.object_count += runs[number as usize].len();
                }
                PieceId::Other(Kind::Declaration, _) => self.out.text += &declarations.next().unwrap_or_default(),
                PieceId::Other(Kind::DeclarationBlock, _) => {
                    self.out.text += &match versions {
                        [_, Some(_), None] if has_declarations => {
                            text::with_body_of(OURS, resolver, &comments, versions)
                        }
                        [_, None, Some(_)] if has_declarations => {
                            text::with_body_of(THEIRS, resolver, &comments, versions)
                        }
                        [_, _, None] if we_declared_any && !has_declarations => String::new(),
                        _ => text::merge_by_presence(resolver, &comments, versions),
                    };
                }
                PieceId::Other(Kind::Opening | Kind::Closing, _) => {
                    let tag = text::merge_by_presence(resolver, &comments, versions);
                    self.out.text += &with_number(tag, self.zones.number_of(key));
                }
                PieceId::Other(Kind::Property | Kind::Trivia, _) => {
                    self.out.text += &text::merge_by_presence(resolver, &comments, versions);
                }
            }
        }
    }

    /// The merged text of a declaration, which is empty if it is removed.
    fn merge_declaration(&self, zone: Key, versions: &PieceVersions<'_>) -> String {
        let Some(statement) = versions.iter().flatten().map(Piece::body).next() else { return String::new() };
        let subject = Subject::Model(zone, NormalizedDeclaration::read(statement).name);
        let side = text::choose_by_meaning(self.resolver, &subject, versions, NormalizedDeclaration::read);
        text::with_body_of(side, self.resolver, &subject, versions)
    }
}

/// What a declaration says, apart from its spelling.
#[derive(PartialEq)]
struct NormalizedDeclaration {
    keyword: String,
    name: Name,
    path: String,
}

impl NormalizedDeclaration {
    fn read(statement: &str) -> Self {
        let mut scanner = Scanner::new(statement, 0);
        let keyword = statement[scanner.name()].to_lowercase();
        scanner.skip_spaces();
        let name = Name::new(&statement[scanner.name()]);
        let path = folded_path(&scanner.value().text(statement));
        Self { keyword, name, path }
    }
}

/// A zone's tag with this number in it. A number that is right already keeps its spelling.
fn with_number(tag: String, number: Option<u32>) -> String {
    let inside = &tag[..tag.find(']').unwrap_or(tag.len())];
    let is_digit = |letter: char| letter.is_ascii_digit();
    if let Some(number) = number
        && let Some(first) = inside.find(is_digit)
        && let Some(last) = inside.rfind(is_digit)
        && tag[first..=last].parse() != Ok(number)
    {
        return format!("{}{number}{}", &tag[..first], &tag[last + 1..]);
    }
    tag
}
