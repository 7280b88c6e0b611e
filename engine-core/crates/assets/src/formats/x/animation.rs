//! `AnimationSet` and its keys.

use glam::{Mat4, Vec4};

use super::error::{Fault, XError};
use super::tokens::{Item, Tokens, is};
use crate::rig::{Curve, Track, decompose};

/// A clip whose frames are still names.
pub struct AnimationSet<'a> {
    pub name: &'a [u8],
    pub ticks_per_second: Option<f32>,
    pub tracks: Vec<(&'a [u8], Track)>,
}

/// Reads the rest of an `AnimationSet`. `rate` is that which the file has given so far.
pub fn read_set<'a>(
    tokens: &mut impl Tokens<'a>,
    name: &'a [u8],
    rate: Option<f32>,
) -> Result<AnimationSet<'a>, XError> {
    let mut set = AnimationSet { name, ticks_per_second: rate, tracks: Vec::new() };
    while let Some(item) = tokens.child()? {
        match item {
            Item::Object { template, .. } if is(template, "Animation") => set.tracks.push(read_track(tokens)?),
            Item::Object { template, .. } if is(template, "AnimTicksPerSecond") => {
                set.ticks_per_second = read_rate(tokens)?
            }
            Item::Object { .. } => tokens.skip_object()?,
            Item::Reference(_) | Item::Close | Item::EndOfFile => {}
        }
    }
    Ok(set)
}

/// Reads the rest of an `AnimTicksPerSecond`. `None` unless it holds a rate above 0.
pub fn read_rate<'a>(tokens: &mut impl Tokens<'a>) -> Result<Option<f32>, XError> {
    let rate = if tokens.at_number() { tokens.float()? } else { 0.0 };
    tokens.skip_object()?;
    Ok(if rate > 0.0 { Some(rate) } else { None })
}

/// Reads the rest of an `Animation`: the name of the frame that it moves, and its keys.
pub fn read_track<'a>(tokens: &mut impl Tokens<'a>) -> Result<(&'a [u8], Track), XError> {
    let mut frame: &[u8] = b"";
    let mut track = Track::default();
    while let Some(item) = tokens.child()? {
        match item {
            Item::Reference(name) => frame = name,
            Item::Object { template, .. } => {
                if is(template, "AnimationKey") && tokens.at_number() {
                    read_keys(tokens, &mut track)?;
                }
                tokens.skip_object()?;
            }
            Item::Close | Item::EndOfFile => {}
        }
    }
    for curve in [&mut track.position, &mut track.rotation, &mut track.scale] {
        if !curve.times.is_sorted() {
            let mut keys: Vec<_> = curve.times.iter().copied().zip(curve.values.iter().copied()).collect();
            keys.sort_by(|left, right| left.0.total_cmp(&right.0));
            (curve.times, curve.values) = keys.into_iter().unzip();
        }
    }
    Ok((frame, track))
}

fn read_keys<'a>(tokens: &mut impl Tokens<'a>, track: &mut Track) -> Result<(), XError> {
    let kind = tokens.integer()?;
    for _ in 0..tokens.count(2)? {
        let time = tokens.float()?;
        let count = tokens.count(1)?;
        let mut values = [0.0; 16];
        for index in 0..count {
            values[index.min(15)] = tokens.float()?;
        }
        let push = |curve: &mut Curve, value: Vec4| {
            curve.times.push(time);
            curve.values.push(value);
        };
        let [a, b, c, d, ..] = values;
        match (kind, count) {
            // Written w first, and turning the other way from the frames' matrices.
            (0, 4) => push(&mut track.rotation, Vec4::new(-b, -c, -d, a)),
            (1, 3) => push(&mut track.scale, Vec4::new(a, b, c, 0.0)),
            (2, 3) => push(&mut track.position, Vec4::new(a, b, c, 0.0)),
            (3 | 4, 16) => {
                let (scale, rotation, position) = decompose(&Mat4::from_cols_array(&values));
                push(&mut track.scale, scale.extend(0.0));
                push(&mut track.rotation, rotation.into());
                push(&mut track.position, position.extend(0.0));
            }
            _ => return Err(tokens.error(Fault::BadKey { kind, count })),
        }
    }
    Ok(())
}

/// The rate of a file that gives none, judged by how far apart its keys usually are.
pub fn guess_rate(sets: &[AnimationSet<'_>]) -> f32 {
    let curves = sets.iter().flat_map(|set| &set.tracks).flat_map(|(_, track)| track.curves());
    let mut gaps: Vec<f32> = curves
        .flat_map(|curve| curve.times.windows(2))
        .map(|pair| pair[1] - pair[0])
        .filter(|gap| *gap > 0.0)
        .collect();
    if gaps.is_empty() {
        return 30.0;
    }
    // The lower quartile: keys may be sparse, but are rarely closer than a frame.
    let quartile = gaps.len() / 4;
    match *gaps.select_nth_unstable_by(quartile, f32::total_cmp).1 {
        // Frames.
        ..16.0 => 30.0,
        // Milliseconds: a frame at 60, 30, 25 or 24 a second.
        16.0..=17.0 | 33.0..=34.0 | 40.0..=42.0 => 1000.0,
        ..80.0 => 30.0,
        // Direct3D's own default.
        _ => 4800.0,
    }
}
