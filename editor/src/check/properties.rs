//! `bad-property`: a value that its type's entry in `project.toml` does not allow.

use super::Findings;

pub fn check(findings: &mut Findings<'_>) {
    let level = findings.level;
    let typed = |name| level.project.object_type(name).filter(|it| !it.properties.is_empty());
    for zone in level.map.zones().iter().filter(|zone| zone.used_types().any(|name| typed(name).is_some())) {
        for object in zone.objects() {
            for spec in typed(object.type_name()).into_iter().flat_map(|it| &it.properties) {
                if let Some(Err(rule)) = object.property(&spec.name).map(|values| spec.kind.read(&values)) {
                    let message = format!("{} of this {} {rule}", spec.name, object.type_name());
                    findings.error("bad-property", object.spot(Some(&spec.name)), message);
                }
            }
        }
    }
}
