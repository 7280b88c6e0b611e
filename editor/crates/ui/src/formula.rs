//! What a number field takes: a number in any spelling, arithmetic, or a change such as `+=0.2`.

use engine_map::syntax::number;

/// The evaluator recurses on brackets, so a pasted novel must not reach it.
const LONGEST: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Formula {
    /// `None` replaces the old value.
    operator: Option<char>,
    operand: f64,
}

impl Formula {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.replace(['°', '\u{a0}'], "").replace(',', ".").replace(['−', '–'], "-").replace('×', "*");
        let text = text.trim();
        let relative = ['+', '-', '*', '/']
            .into_iter()
            .find_map(|it| Some((it, text.strip_prefix(it)?.trim_start().strip_prefix('=')?)));
        let rest = relative.map_or(text.strip_prefix('=').unwrap_or(text), |(_, rest)| rest).trim();
        let calculated = || exmex::eval_str::<f64>(Some(rest).filter(|it| it.len() <= LONGEST)?).ok();
        let formula = Self { operator: relative.map(|(it, _)| it), operand: number::parse(rest).or_else(calculated)? };
        formula.apply(1.0).is_finite().then_some(formula)
    }

    pub fn apply(self, old: f64) -> f64 {
        match self.operator {
            Some('+') => old + self.operand,
            Some('-') => old - self.operand,
            Some('*') => old * self.operand,
            Some(_) => old / self.operand,
            None => self.operand,
        }
    }
}
