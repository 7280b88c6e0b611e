//! Any bytes that open must save unchanged, and an edit to them must read back and undo.

#![no_main]

use engine_base::space::Transform;
use engine_map::prelude::*;
use engine_map::{Change, Locator, Map};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut map) = Map::read(bytes) else { return };
    assert_eq!(map.to_bytes(), bytes);
    let mut locator = Locator::new(&map);
    assert!(map.damage().all(|(spot, _)| locator.place(&spot).is_some()));

    let Some(last) = map.zones().iter().flat_map(|zone| zone.objects()).last() else { return };
    let mut draft = map.draft();
    let drafted = match bytes.len() % 4 {
        0 => {
            draft.change([(last.id(), Change::to(Transform { rotate: [0.0, 0.5, 0.0].into(), ..Transform::IDENTITY }))])
        }
        1 => draft.change([(last.id(), Change::property("Title", vec!["it's; [new\\]".to_owned()]))]),
        2 => draft.move_to_zone(&[last.id()], map.zones()[0].id()),
        _ => draft.remove(&[last.id()]),
    };
    let Ok((mut patch, _)) = drafted.and_then(|()| draft.finish()) else { return };
    map.apply(&mut patch);
    // Removing the only bytes that were not UTF-8 can change how the file decodes.
    if let Ok(fresh) = Map::read(map.to_bytes())
        && fresh.encoding() == map.encoding()
    {
        assert_eq!(values(&fresh), values(&map));
    }
    map.apply(&mut patch);
    assert_eq!(map.to_bytes(), bytes);
});

fn values(map: &Map) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let objects = map.zones().iter().flat_map(|zone| zone.objects());
    objects
        .map(|object| (object.zone().number(), object.type_name().clone(), object.transform(), object.properties()))
        .collect()
}
