//! Taking over text that was changed where line ends are all LF.

use engine_base::lines;
use engine_map::syntax::splice::Splice;
use similar::{Algorithm, DiffTag};

/// The splices that make `old` read as `new`. Lines keep their own ends, and new ones get the usual.
/// `rescue` gives what must stay of a line that goes.
pub fn retyped(old: &str, new: &str, rescue: impl Fn(&str) -> Option<String>) -> Vec<Splice> {
    let usual_break = lines::break_near(old, 0).unwrap_or("\n");
    let mut starts = vec![0];
    while let Some(&at) = starts.last().filter(|at| **at < old.len()) {
        starts.push(lines::next(old, at));
    }
    let plain = |at: usize| {
        format!("{}{}", &old[at..lines::end(old, at)], if lines::break_after(old, at).is_empty() { "" } else { "\n" })
    };
    let old_lines: Vec<String> = starts[..starts.len() - 1].iter().copied().map(plain).collect();
    let new_lines: Vec<String> = new.split_inclusive('\n').map(str::to_owned).collect();
    let mut splices = Vec::new();
    for (tag, from, to) in
        similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines).iter().map(|it| it.as_tag_tuple())
    {
        if tag != DiffTag::Equal {
            let kept =
                old_lines[from.clone()].iter().filter_map(|line| Some(rescue(line.trim_end_matches('\n'))? + "\n"));
            let text = kept.chain(new_lines[to].iter().cloned()).collect::<String>().replace('\n', usual_break);
            splices.push(narrowed(old, Splice { span: starts[from.start]..starts[from.end], text }));
        }
    }
    splices
}

/// Without what it would write as it is, so that an object on a retyped line is still that object.
fn narrowed(old: &str, Splice { span, text }: Splice) -> Splice {
    let same = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(old, new)| old == new).map(|(it, _)| it.len_utf8()).sum::<usize>()
    };
    let front = same(&mut old[span.clone()].chars().zip(text.chars()));
    let back = same(&mut old[span.start + front..span.end].chars().rev().zip(text[front..].chars().rev()));
    Splice { span: span.start + front..span.end - back, text: text[front..text.len() - back].to_owned() }
}
