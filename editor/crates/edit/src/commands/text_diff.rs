//! Finds the splices between a text and an edited copy of it whose line ends are all LF.

use engine_base::lines;
use engine_map::syntax::splice::Splice;
use similar::{Algorithm, DiffTag};

/// The splices that make `old` read as `new`. Unchanged lines keep their own ends, and new ones get the usual end.
/// `rescue` gives what must stay of a line that goes.
pub fn retyped(old: &str, new: &str, rescue: impl Fn(&str) -> Option<String>) -> Vec<Splice> {
    let usual_break = lines::break_near(old, 0).unwrap_or("\n");
    let mut starts = vec![0];
    let mut old_lines = Vec::new();
    let mut at = 0;
    while at < old.len() {
        let end = if lines::break_after(old, at).is_empty() { "" } else { "\n" };
        old_lines.push(format!("{}{end}", &old[at..lines::end(old, at)]));
        at = lines::next(old, at);
        starts.push(at);
    }
    let new_lines: Vec<String> = new.split_inclusive('\n').map(str::to_owned).collect();

    let mut splices = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        if operation.tag() == DiffTag::Equal {
            continue;
        }
        let removed = operation.old_range();
        let mut text = String::new();
        for line in &old_lines[removed.clone()] {
            if let Some(kept) = rescue(line.trim_end_matches('\n')) {
                text += &kept;
                text.push('\n');
            }
        }
        text += &new_lines[operation.new_range()].concat();
        let splice = Splice { span: starts[removed.start]..starts[removed.end], text: text.replace('\n', usual_break) };
        splices.push(narrowed(old, splice));
    }
    splices
}

/// Moves the span of a splice on by `offset` bytes.
pub fn shifted(splice: Splice, offset: usize) -> Splice {
    Splice { span: splice.span.start + offset..splice.span.end + offset, text: splice.text }
}

/// Trims off both ends of a splice what it would write unchanged, so that an object on a retyped line keeps its id.
fn narrowed(old: &str, Splice { span, text }: Splice) -> Splice {
    let front = shared_bytes(old[span.clone()].chars(), text.chars());
    let back = shared_bytes(old[span.start + front..span.end].chars().rev(), text[front..].chars().rev());
    Splice { span: span.start + front..span.end - back, text: text[front..text.len() - back].to_owned() }
}

/// The length in bytes of the characters that two sequences both start with.
fn shared_bytes(old: impl Iterator<Item = char>, new: impl Iterator<Item = char>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(letter, _)| letter.len_utf8()).sum()
}
