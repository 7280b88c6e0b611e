//! What a number field takes: a number in any spelling, arithmetic, or a change such as `+=0.2`.

use engine_map::syntax::number;

/// The longest expression, in bytes. The evaluator recurses on brackets, so a longer one could overflow the stack.
const LONGEST_EXPRESSION: usize = 200;

/// The text of a number field, evaluated: a new value, or a change to the old one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Formula {
    operator: Operator,
    operand: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Assign,
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Formula {
    /// Reads a formula. Gives `None` if the text is not one, or if it has no finite result.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.replace(['°', '\u{a0}'], "").replace(',', ".").replace(['−', '–'], "-").replace('×', "*");
        let (operator, expression) = split_operator(text.trim());
        let formula = Self { operator, operand: evaluate(expression.trim())? };
        formula.apply(1.0).is_finite().then_some(formula)
    }

    pub fn apply(self, old: f64) -> f64 {
        match self.operator {
            Operator::Assign => self.operand,
            Operator::Add => old + self.operand,
            Operator::Subtract => old - self.operand,
            Operator::Multiply => old * self.operand,
            Operator::Divide => old / self.operand,
        }
    }
}

/// Splits a leading `=`, `+=`, `-=`, `*=` or `/=` from the expression after it.
fn split_operator(text: &str) -> (Operator, &str) {
    let signs = [('+', Operator::Add), ('-', Operator::Subtract), ('*', Operator::Multiply), ('/', Operator::Divide)];
    for (sign, operator) in signs {
        if let Some(rest) = text.strip_prefix(sign)
            && let Some(expression) = rest.trim_start().strip_prefix('=')
        {
            return (operator, expression);
        }
    }
    (Operator::Assign, text.strip_prefix('=').unwrap_or(text))
}

fn evaluate(expression: &str) -> Option<f64> {
    if let Some(number) = number::parse(expression) {
        return Some(number);
    }
    if expression.len() > LONGEST_EXPRESSION {
        return None;
    }
    exmex::eval_str(expression).ok()
}
