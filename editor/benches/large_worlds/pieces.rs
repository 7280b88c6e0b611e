//! Groups and prefabs in a million objects.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use editor_edit::commands::prefabs::{ApplyPrefab, MakePrefab, PlacePrefab};
use editor_edit::commands::{Command, Motion};
use editor_session::document::{Document, Outline, SelectionChange};
use engine_base::space::Transform;
use engine_level::prelude::*;
use engine_map::{Name, ObjectId};
use glam::DVec3;

use crate::editing::{catch_up, open};
use crate::interface::Interface;
use crate::report::{Cell, heading, median, row, timed};
use crate::worlds::{COLUMNS, MILLION, OBJECTS_PER_ZONE, Worlds};

const GROUP_SIZE: usize = 20;
const RUNS: usize = 201;
const INSTANCES: usize = 1000;
const PIECES: usize = 50;

pub fn run(worlds: &Worlds) -> Result<()> {
    let mut columns = Vec::new();
    for per_zone in OBJECTS_PER_ZONE {
        let map = half_grouped(worlds, per_zone)?;
        let mut document = open(&map)?;
        let [select, moved, rows] = group_work(&mut document)?;
        let apply = applying(&mut document)?;
        drop(document);
        let mut interface = Interface::open(&map)?;
        interface.click("Expand group")?;
        let frame = interface.time_panels()?;
        columns.push(
            [(select, 2e-3), (moved, 2e-3), (frame, 4e-3), (rows, 4e-3), (apply, 0.3)]
                .map(|(seconds, limit)| Cell::under(seconds, limit))
                .into_iter(),
        );
    }
    heading(&COLUMNS);
    for words in [
        ["select a group of 20", "2 ms"],
        ["move it", "2 ms"],
        ["a frame of the panels, with the outliner", "4 ms"],
        ["the outliner's rows after that move", "4 ms"],
        ["apply an edit to 1,000 instances of 50 pieces", "300 ms"],
    ] {
        row(&words, columns.iter_mut().flat_map(Iterator::next));
    }
    Ok(())
}

/// A copy of a world in which every other run of 20 objects is a group, with its members near each other.
fn half_grouped(worlds: &Worlds, per_zone: usize) -> Result<PathBuf> {
    let plain = worlds.map(MILLION, per_zone)?;
    let mut text = String::new();
    let mut count = 0;
    let mut is_member = false;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pivot = [0.0; 2];
    for line in std::fs::read_to_string(&plain)?.lines() {
        if line.trim_start().starts_with("[prop") {
            is_member = (count / GROUP_SIZE).is_multiple_of(2);
            if is_member && count.is_multiple_of(GROUP_SIZE) {
                pivot = [(); 2].map(|()| rng.f64() * 230.0 - 115.0);
                writeln!(
                    text,
                    "  [group\\]\n    Uid = @g{count};\n    Pos = {:.3}; 0; {:.3};\n  [\\group]",
                    pivot[0], pivot[1]
                )?;
            }
            count += 1;
        }
        if line.trim_start().starts_with("Pos") && std::mem::take(&mut is_member) {
            let [x, z] = pivot.map(|middle| middle + rng.f64() * 16.0 - 8.0);
            writeln!(text, "    Parent = @g{};\n    Pos = {x:.3}; 0; {z:.3};", (count - 1) / GROUP_SIZE * GROUP_SIZE)?;
        } else {
            writeln!(text, "{line}")?;
        }
    }
    let grouped = plain.with_file_name("grouped.map");
    std::fs::write(&grouped, text)?;
    Ok(grouped)
}

/// The median seconds of selecting a group, of moving it with the checks that follow, and of listing the rows again.
fn group_work(document: &mut Document) -> Result<[f64; 3]> {
    let mut samples = <[Vec<f64>; 3]>::default();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut outline = Outline::default();
    for _ in 0..RUNS {
        let uid = format!("@g{}", rng.usize(..MILLION / GROUP_SIZE / 2) * GROUP_SIZE * 2).parse()?;
        let group = document.level().map.holder(&uid).context("no such group")?;
        ensure!(document.level().map.members_of(&group).len() == GROUP_SIZE);
        let group = vec![group.id()];
        samples[0].push(timed(|| {
            document.change_selection(SelectionChange::Only(group.clone()));
            Ok(())
        })?);
        samples[1].push(timed(|| {
            document.execute(&Command::Arrange(group.clone(), Motion::Nudge(DVec3::X * 0.5)))?;
            catch_up(document);
            Ok(document.tally(None))
        })?);
        samples[2].push(timed(|| {
            outline.update(document.level(), "");
            Ok(())
        })?);
    }
    Ok(samples.map(median))
}

/// The median seconds of applying a moved piece to every instance. The checks that follow are not timed.
fn applying(document: &mut Document) -> Result<f64> {
    let name = Name::new("house");
    let map = document.level().map.clone();
    let loose = map.zones()[0].objects().filter(|object| !object.is_terrain() && object.relation().is_none());
    let pieces: Vec<ObjectId> = loose.take(PIECES).map(|object| object.id()).collect();
    let gather = pieces.iter().zip(0..).map(|(id, index)| {
        (*id, engine_map::Change::to(Transform::at(DVec3::new(f64::from(index % 7), 0.0, f64::from(index / 7)))))
    });
    document.execute(&Command::Set(gather.collect()))?;
    document.execute(&Command::new(MakePrefab { targets: pieces.clone(), name: name.clone() }))?;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut anywhere = || {
        let zone = &map.zones()[rng.usize(..map.zones().len())];
        Transform::at(
            zone.centre() - map.zones()[0].centre() + DVec3::new(rng.f64() - 0.5, 0.0, rng.f64() - 0.5) * 200.0,
        )
    };
    let transforms = (1..INSTANCES).map(|_| anywhere()).collect();
    document.execute(&Command::new(PlacePrefab { name, zone: map.zones()[0].id(), transforms, uid: None }))?;
    document.change_selection(SelectionChange::Only(vec![pieces[0]]));

    let mut samples = Vec::new();
    for _ in 0..7 {
        document.execute(&Command::Arrange(vec![pieces[0]], Motion::by(DVec3::X * 0.1)))?;
        catch_up(document);
        samples.push(timed(|| Ok(document.execute(&Command::new(ApplyPrefab(pieces[0])))?))?);
    }
    catch_up(document);
    ensure!(document.problems().all(|problem| problem.code != "stale-instance"));
    Ok(median(samples))
}
