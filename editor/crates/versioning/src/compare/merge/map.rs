//! Writes the merged map, zone by zone.

use engine_base::encoding::Codec;
use engine_base::lines;
use engine_level::prelude::*;
use engine_map::syntax::scanner::Scanner;
use engine_map::{Map, Name, Variant};

use super::grounds::Grounds;
use super::judge::{BASE, Judge, OURS, THEIRS};
use super::locations;
use super::objects::ObjectMerger;
use super::sides::Sides;
use super::text::{self, Versions};
use super::zones::Roster;
use crate::compare::pieces::{self, Kind, Mark};
use crate::compare::{Key, Subject};

struct Writer<'a> {
    sides: &'a Sides<'a>,
    judge: &'a Judge<'a>,
    roster: &'a Roster,
    objects: ObjectMerger<'a>,
    out: Variant<'a>,
    /// Whether the text needs no change of format at the end, so that it can be read as it is written.
    is_final: bool,
    object_count: usize,
}

/// `None` if the merged text does not read as the zones and objects that were written.
pub fn merge(sides: &Sides<'_>, judge: &Judge<'_>, roster: &Roster, grounds: &Grounds) -> Option<Map> {
    let maps = sides.maps();
    let is_final =
        maps[OURS].usual_line_break() == maps[THEIRS].usual_line_break() && maps[OURS].codec() == maps[THEIRS].codec();
    let objects = ObjectMerger::new(sides, judge, roster, grounds);
    let mut writer = Writer { sides, judge, roster, objects, out: Variant::of(maps[OURS]), is_final, object_count: 0 };
    let margins = sides.listings.each_ref().map(pieces::margins);
    let [head, tail] = [0, 1].map(|end| text::loose_lines(judge, &Subject::Comments(None), margins.map(|it| it[end])));
    writer.out.text += &head;
    for &zone in &roster.order {
        writer.end_comment();
        writer.zone(zone);
    }
    if !tail.is_empty() {
        writer.end_comment();
    }
    writer.write(&tail);
    let Writer { out, objects, object_count, .. } = writer;
    objects.finish();
    let damage = |map: &Map| map.damage().count();
    let is_whole = |map: &Map| {
        (map.zones().len(), map.object_count()) == (roster.order.len(), object_count)
            && damage(map) <= damage(maps[OURS]) + damage(maps[THEIRS])
    };
    locations::keep_rule(in_format(out, maps, judge).filter(is_whole)?, sides, judge, roster)
}

/// A side that changed the encoding or the line ends has changed them for the other side's text too.
fn in_format(mut out: Variant<'_>, maps: [&Map; 3], judge: &Judge<'_>) -> Option<Map> {
    let (breaks, codecs) = (maps.map(Map::usual_line_break), maps.map(Map::codec));
    if breaks[OURS] != breaks[THEIRS] && maps.iter().all(|map| !map.zones().is_empty()) {
        let line_break = breaks[judge.spelling(&Subject::File, breaks)];
        out.text = lines::with_breaks(&out.text, line_break);
    }
    let first = judge.spelling(&Subject::File, codecs);
    let fits = |codec: &Codec| codecs[OURS] == codecs[THEIRS] || codec.first_unwritable(&out.text).is_none();
    let codec = [codecs[first], codecs[OURS + THEIRS - first]].into_iter().find(fits);
    out.finish(codec.unwrap_or(Codec::decode(Vec::new(), None).0)).ok()
}

impl Writer<'_> {
    fn write(&mut self, text: &str) {
        self.out.text += text;
        // What stops it now stops it again at the end.
        self.is_final = self.is_final && self.out.digest().is_ok();
    }

    /// What was the last line of its file may have no end.
    fn end_comment(&mut self) {
        if self.out.text[lines::start(&self.out.text, self.out.text.len())..].contains("//") {
            self.out.text += self.sides.maps()[OURS].usual_line_break();
        }
    }

    fn zone(&mut self, key: Key) {
        let (sides, judge, places) = (self.sides, self.judge, self.sides.zones.places(key));
        if let [Some(base), Some(ours), Some(theirs)] = places {
            let [was, own, other] = sides.listings.each_ref();
            if pieces::are_alike([was, own], [base, ours]) && pieces::are_alike([was, other], [base, theirs]) {
                self.out.text += pieces::text_above(own, ours);
                pieces::own_text(own.zone(ours)).for_each(|page| self.write(page));
                self.object_count += own.zone(ours).object_count();
                return;
            }
        }
        let runs = sides.quiet_runs(key);
        let list = |side: usize| places[side].map(|at| sides.pieces_with(side, at, &runs));
        let lists = match [OURS, THEIRS].map(list) {
            [Some(ours), Some(theirs)] => [list(BASE).unwrap_or_default(), ours, theirs],
            [ours, theirs] => std::array::from_fn(|_| ours.clone().or(theirs.clone()).unwrap_or_default()),
        };
        let comments = Subject::Comments(Some(key));
        let lined_up = text::line_up(lists, |mark, is_contested| match mark {
            Mark::Object(object) if is_contested => judge.contest(&Subject::Object(object)) == THEIRS,
            Mark::Object(object) => judge.takes(&Subject::Object(object)),
            _ => !is_contested && judge.takes(&comments),
        });
        let declared = |(mark, pieces): &(Mark, Versions<'_>)| {
            matches!(mark, Mark::Other(Kind::Declaration, _)).then(|| self.declaration(key, pieces))
        };
        let mut declarations: Vec<_> = lined_up.iter().filter_map(declared).collect();
        let needs_block = declarations.iter().any(|text| !text.is_empty());
        let lost_its_block =
            !needs_block && lined_up.iter().any(|(_, it)| it[OURS].as_ref().is_some_and(|it| it.is(Kind::Declaration)));
        declarations.reverse();
        for (mark, pieces) in &lined_up {
            let written = match *mark {
                Mark::Object(object) => {
                    if let Some(text) = self.objects.text_in(key, object) {
                        self.out.text += &text;
                        self.object_count += 1;
                    }
                    continue;
                }
                Mark::Other(Kind::Run, place) => {
                    self.write(pieces[OURS].as_ref().map_or("", |run| run.text));
                    self.object_count += runs[place as usize].objects.len();
                    continue;
                }
                Mark::Other(Kind::Declaration, _) => declarations.pop().unwrap_or_default(),
                Mark::Other(Kind::Block, _) if pieces[OURS].is_none() != pieces[THEIRS].is_none() && needs_block => {
                    text::written(judge, &comments, pieces, if pieces[OURS].is_some() { OURS } else { THEIRS })
                }
                Mark::Other(Kind::Block, _) if pieces[THEIRS].is_none() && lost_its_block => String::new(),
                Mark::Other(Kind::Opening | Kind::Closing, _) => {
                    numbered(text::line(judge, &comments, pieces), self.roster.numbers[&key])
                }
                Mark::Other(..) => text::line(judge, &comments, pieces),
            };
            self.out.text += &written;
        }
    }

    fn declaration(&self, zone: Key, pieces: &Versions<'_>) -> String {
        let read = |statement: &str| {
            let mut scanner = Scanner::new(statement, 0);
            let keyword = statement[scanner.name()].to_lowercase();
            scanner.skip_spaces();
            (
                Name::new(&statement[scanner.name()]),
                keyword,
                engine_base::path_spelling::plain_path(&scanner.value().text(statement)),
            )
        };
        let Some((name, ..)) = pieces.iter().flatten().next().map(|piece| read(piece.parts()[1])) else {
            return String::new();
        };
        let subject = Subject::Model(zone, name);
        text::written(self.judge, &subject, pieces, text::side_by_meaning(self.judge, &subject, pieces, read))
    }
}

/// A zone's tag, with this number in it.
fn numbered(tag: String, number: Option<u32>) -> String {
    let inside = &tag[..tag.find(']').unwrap_or(tag.len())];
    let digits = inside.find(|it: char| it.is_ascii_digit()).zip(inside.rfind(|it: char| it.is_ascii_digit()));
    match digits.zip(number).filter(|((first, last), number)| tag[*first..=*last].parse() != Ok(*number)) {
        Some(((first, last), number)) => format!("{}{number}{}", &tag[..first], &tag[last + 1..]),
        None => tag,
    }
}
