//! Pairs zones. A number and a terrain name are not enough, since those of a deleted zone are given out again.

use engine_base::path_spelling::plain_path;
use engine_map::{Map, Zone};

use super::Pairs;
use crate::compare::hash;
use crate::compare::listing::bits;

fn image(zone: &Zone) -> Option<String> {
    zone.terrain()?.lim_tex.as_deref().map(plain_path)
}

fn contents(zone: &Zone) -> Option<u64> {
    let texts: Vec<_> = zone.objects().filter(|it| !it.is_terrain()).map(|it| it.text()).collect();
    (!texts.is_empty()).then(|| hash(&texts))
}

/// From the surest sign to the least.
const SIGNS: [fn(&Zone) -> Option<u64>; 6] = [
    |zone| Some(hash(&(zone.number(), bits(zone.centre()), zone.terrain().map(|it| &it.type_name)))),
    |zone| Some(hash(&(&zone.terrain()?.type_name, image(zone), bits(zone.centre())))),
    contents,
    |zone| Some(hash(&(zone.number(), &zone.terrain()?.type_name, image(zone)))),
    |zone| Some(hash(&(zone.number(), image(zone)?))),
    |zone| Some(hash(&(zone.number(), bits(zone.centre())))),
];

pub fn pair(maps: [&Map; 2]) -> Pairs {
    let counts = maps.map(|map| map.zones().len());
    let mut pairs = Pairs::none(counts[0], counts[1]);
    for sign in SIGNS {
        for [olds, news] in pairs.groups(counts.map(|count| 0..count), |side, at| sign(&maps[side].zones()[at])) {
            pairs.join_in_order(&olds, &news);
        }
    }
    // A zone that was moved and renumbered is still known by an image that only it has.
    let groups = Pairs::none(counts[0], counts[1])
        .groups(counts.map(|count| 0..count), |side, at| image(&maps[side].zones()[at]).map(|path| hash(&path)));
    for [olds, news] in groups {
        if let (&[old], &[new]) = (&olds[..], &news[..])
            && pairs.is_free(0, old)
            && pairs.is_free(1, new)
        {
            pairs.join(old, new);
        }
    }
    pairs
}
