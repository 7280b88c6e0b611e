//! `syntax`, `unclosed-tag`, `mismatched-tag` and `bad-value`: text that could not be understood.

use engine_core::syntax::damage::Fault;

use super::Findings;

pub fn check(findings: &mut Findings<'_>) {
    let map = &findings.level.map;
    let mut in_conflict = false;
    for (spot, fault) in map.damage() {
        // A conflict has three or four markers, and is one problem.
        let is_reported = fault == Fault::ConflictRest && in_conflict;
        if matches!(fault, Fault::ConflictStart | Fault::ConflictRest) {
            in_conflict = !map.text_at(&spot).starts_with('>') && (in_conflict || fault == Fault::ConflictStart);
        }
        if !is_reported {
            let message = fault.message(map.text_at(&spot));
            findings.error(fault.code(), spot, message);
        }
    }
}
