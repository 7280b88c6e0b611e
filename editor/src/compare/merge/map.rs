//! Writes the merged map, zone by zone.

use engine_core::map::{Map, Name, Object, Variant};
use engine_core::syntax::encoding::Codec;
use engine_core::syntax::properties::NEIGHBORS;
use engine_core::syntax::scanner::Scanner;
use engine_core::syntax::{lines, number};

use super::judge::{BASE, Conflict, Judge, OURS, THEIRS};
use super::sides::Sides;
use super::text::{self, Versions};
use super::zones::Roster;
use super::{describe, locations};
use crate::compare::listing::bits;
use crate::compare::pieces::{self, Kind, Mark, Piece};
use crate::compare::{Key, Subject};

/// Where an object's text comes from.
#[derive(Clone, Copy)]
enum Source {
    Whole(usize),
    /// With the side that decides its place, if they disagree on that.
    Both(Option<usize>),
}

struct Writer<'a> {
    sides: &'a Sides<'a>,
    judge: &'a Judge<'a>,
    roster: Roster,
    out: Variant<'a>,
    /// Whether the text needs no change of format at the end, so that it can be read as it is written.
    is_final: bool,
    objects: usize,
}

pub fn merge(sides: &Sides<'_>, judge: &Judge<'_>) -> Map {
    let maps = sides.maps();
    let is_final =
        maps[OURS].usual_line_break() == maps[THEIRS].usual_line_break() && maps[OURS].codec() == maps[THEIRS].codec();
    let mut writer =
        Writer { sides, judge, roster: Roster::new(sides, judge), out: Variant::of(maps[OURS]), is_final, objects: 0 };
    let margins = sides.listings.each_ref().map(pieces::margins);
    let [head, tail] = [0, 1].map(|end| text::loose_lines(judge, &Subject::Comments(None), margins.map(|it| it[end])));
    writer.out.text += &head;
    for zone in writer.roster.order.clone() {
        writer.end_comment();
        writer.zone(zone);
    }
    if !tail.is_empty() {
        writer.end_comment();
    }
    writer.write(&tail);
    let Writer { out, roster, objects, .. } = writer;
    let damage = |map: &Map| map.damage().count();
    let is_whole = |map: &Map| {
        (map.zones().len(), map.object_count()) == (roster.order.len(), objects)
            && damage(map) <= damage(maps[OURS]) + damage(maps[THEIRS])
    };
    let merged = in_format(out, maps, judge).filter(is_whole);
    let merged = merged.and_then(|map| locations::keep_rule(map, sides, judge, &roster));
    judge.put_into_words(|subject| describe::conflict(sides, subject));
    merged.unwrap_or_else(|| {
        let title = "the whole map, since its parts would not read the same once joined".to_owned();
        maps[judge.report(Conflict::new(Subject::File, title, ["all of our file".into(), "all of their file".into()]))]
            .clone()
    })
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
                self.objects += own.zone(ours).object_count();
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
                    self.object(object, key);
                    continue;
                }
                Mark::Other(Kind::Run, place) => {
                    self.write(pieces[OURS].as_ref().map_or("", |run| run.text));
                    self.objects += runs[place as usize].objects.len();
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
                engine_core::syntax::name::plain_path(&scanner.value().text(statement)),
            )
        };
        let Some((name, ..)) = pieces.iter().flatten().next().map(|piece| read(piece.parts()[1])) else {
            return String::new();
        };
        let subject = Subject::Model(zone, name);
        text::written(self.judge, &subject, pieces, text::side_by_meaning(self.judge, &subject, pieces, read))
    }

    fn object(&mut self, key: Key, zone: Key) {
        let objects = self.sides.object(key);
        let pieces = objects.map(|object| object.map(|object| Piece::of_object(&object, key)));
        let Some((_, source)) = self.fate(key, &objects, &pieces).filter(|(home, _)| *home == zone) else { return };
        let has_links = objects.iter().flatten().all(has_sound_links);
        let text = match (source, &pieces) {
            (Source::Both(placed_by), [Some(base), Some(ours), Some(theirs)]) => {
                text::object(self.judge, &Subject::Object(key), [base, ours, theirs], placed_by, has_links)
            }
            (Source::Whole(side), _) => pieces[side].as_ref().map_or("", |piece| piece.text).to_owned(),
            _ => return,
        };
        self.out.text += &match has_links {
            true => text::with_links(text, self.roster.links(self.sides, self.judge, zone, key)),
            false => text,
        };
        self.objects += 1;
    }

    /// The zone that an object ends up in, if any.
    fn fate(&self, key: Key, objects: &[Option<Object<'_>>; 3], pieces: &Versions<'_>) -> Option<(Key, Source)> {
        let (sides, judge, subject, homes) = (self.sides, self.judge, Subject::Object(key), self.sides.homes(key));
        let kept_home = |side: usize| homes[side].filter(|zone| self.roster.has(*zone));
        // A side whose zone for it is not kept has no say.
        let or_other =
            |side: usize| if homes[side].is_some() && kept_home(side).is_none() { OURS + THEIRS - side } else { side };
        let whole = |side: usize| Some((kept_home(or_other(side))?, Source::Whole(or_other(side))));
        let lacks_zone = |side: usize, zone: Key| sides.zones.places(zone)[side].is_none();
        let home = match homes {
            [None, None, Some(zone)] if lacks_zone(OURS, zone) || judge.takes(&subject) => return whole(THEIRS),
            [None, ..] => return whole(OURS),
            [Some(was), None, Some(is)] if was == is && lacks_zone(OURS, was) => return whole(THEIRS),
            [Some(was), Some(is), None] if was == is && lacks_zone(THEIRS, was) => return whole(OURS),
            [Some(home), ..] => home,
        };
        let differ = |left: usize, right: usize| match (&pieces[left], &pieces[right]) {
            (Some(own), Some(other)) => homes[left] != homes[right] || own.differs_from(other),
            (own, other) => own.is_some() != other.is_some(),
        };
        let [we_doubt, they_doubt] = [OURS, THEIRS].map(|side| sides.is_doubtful(side, key));
        let is_guess = (we_doubt && differ(BASE, THEIRS)) || (they_doubt && differ(BASE, OURS));
        if is_guess
            && (differ(OURS, THEIRS) || (homes[OURS].is_none() && we_doubt != they_doubt && self.roster.has(home)))
        {
            return whole(judge.contest(&subject));
        }
        if homes.contains(&None) {
            let deeds = [
                None,
                differ(BASE, OURS).then_some(homes[OURS].is_some()),
                differ(BASE, THEIRS).then_some(homes[THEIRS].is_some()),
            ];
            return whole(judge.side(&subject, deeds));
        }
        let places = [BASE, OURS, THEIRS].map(|side| (homes[side], objects[side].map(|it| bits(it.transform().pos))));
        let side = or_other(judge.side(&subject, places));
        Some((kept_home(side)?, Source::Both((places[OURS] != places[THEIRS]).then_some(side))))
    }
}

fn has_sound_links(object: &Object<'_>) -> bool {
    let are_sound = |links: Vec<String>| links.len() == 4 && links.iter().all(|it| number::parse_whole(it).is_some());
    object.is_terrain() && object.property(NEIGHBORS).is_none_or(are_sound)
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
