//! Wires: "when this object's event happens, do that action on that object".
//!
//! A wire is one property of its source, as in `Wire_k3x9 = enter; @gate; open; 'delay 2'; 'if coin >= 5'; once;`. Its
//! target is an ordinary reference, so it follows copies, prefabs and merges as any other does. Each wire has a name of
//! its own, so two designers who wire one object do not conflict.

use std::fmt;
use std::str::FromStr;

use crate::object::{Object, ObjectExt};
use crate::syntax::damage::excerpt;
use crate::syntax::number::{self, DecimalMark};
use crate::syntax::relation::ids_in;
use crate::syntax::scanner::is_signal_name;
use crate::syntax::type_name::{Name, NameExt};
use crate::syntax::uid::Uid;

const WIRE: &str = "Wire";
const IF: &str = "if";
/// The longest delay, in seconds.
pub const LONGEST_DELAY: f64 = 86_400.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Wire {
    pub event: Name,
    pub target: Uid,
    pub action: Name,
    pub options: WireOptions,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WireOptions {
    /// The seconds from the event to the action.
    pub delay: f64,
    /// What must hold when the event happens.
    pub condition: Option<Condition>,
    /// Whether it fires only the first time that its condition holds.
    pub is_once: bool,
    /// What is handed to the action, such as the amount to add.
    pub value: Option<String>,
}

/// A test of one of the player's counts, such as `coin >= 5`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub count: Name,
    pub comparison: Comparison,
    pub amount: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    AtLeast,
    AtMost,
    Unequal,
    Equal,
    Above,
    Below,
}

/// What is wrong with a wire's values.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BadWire {
    #[error("it must start with an event, the id of its target and an action")]
    Incomplete,
    #[error("`{}` is not one plain word, as an event or an action must be", excerpt(.0))]
    NotAWord(String),
    #[error("its delay must be from 0 to 86,400 seconds, not `{}`", excerpt(.0))]
    Delay(String),
    #[error("its condition must be a count, one of >= <= = != > < and a number, as in `coin >= 5`, not `{}`", excerpt(.0))]
    Condition(String),
    #[error("`{}` is none of: delay, if, once, with", excerpt(.0))]
    UnknownWord(String),
    #[error("it has more than one `{}`", excerpt(.0))]
    Repeated(String),
}

/// One property of an object that is meant as a wire.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenWire {
    pub property: String,
    pub wire: Result<Wire, BadWire>,
}

/// Whether a property's name is `Wire`, alone or with a number or `_` after it. It is only a wire if it holds an id too,
/// since a stored map may have a game's own data under such a name.
pub fn has_wire_name(property: &str) -> bool {
    property.split_at_checked(WIRE.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(WIRE) && rest.bytes().next().is_none_or(|next| next == b'_' || next.is_ascii_digit())
    })
}

/// The wires that lead from an object, in file order.
pub fn wires_of(object: &Object<'_>) -> Vec<WrittenWire> {
    let mut wires: Vec<WrittenWire> = Vec::new();
    if object.relation().is_none_or(|relation| relation.references.is_empty()) {
        return wires;
    }
    let scanned = object.scan();
    for property in &scanned.properties {
        let name = &scanned.text[property.name.clone()];
        if !has_wire_name(name) {
            continue;
        }
        // Of a repeated property, only the last counts.
        wires.retain(|earlier| !property.is_named(scanned.text, &earlier.property));
        if ids_in(property, scanned.text).next().is_some() {
            wires.push(WrittenWire { property: name.to_owned(), wire: Wire::read(&property.strings(scanned.text)) });
        }
    }
    wires
}

/// The keyword of one of a wire's options, and what follows it.
fn split_option(value: &str) -> (&str, &str) {
    value.trim_start().split_once(char::is_whitespace).unwrap_or((value, ""))
}

/// One value of a wire. If it is the condition, its count has the name that `new_name` gives, if any.
pub fn with_renamed_count<'a>(value: &str, new_name: impl Fn(&Name) -> Option<&'a Name>) -> String {
    let (keyword, rest) = split_option(value);
    if keyword.eq_ignore_ascii_case(IF)
        && let Ok(Condition { count, .. }) = rest.parse()
        && let Some(current) = new_name(&count)
    {
        return format!("{keyword} {}", rest.replacen(count.as_str(), current.as_str(), 1));
    }
    value.to_owned()
}

impl Wire {
    pub fn read(values: &[String]) -> Result<Self, BadWire> {
        let [event, target, action, words @ ..] = values else { return Err(BadWire::Incomplete) };
        let target = Uid::parse(target).ok_or(BadWire::Incomplete)?;
        if let Some(wrong) = [event, action].into_iter().find(|word| !is_signal_name(word)) {
            return Err(BadWire::NotAWord(wrong.clone()));
        }
        let mut options = WireOptions::default();
        let mut keywords = Vec::new();
        for word in words.iter().filter(|word| !word.is_empty()) {
            let (keyword, rest) = split_option(word);
            let keyword = keyword.to_lowercase();
            if keywords.contains(&keyword) {
                return Err(BadWire::Repeated(keyword));
            }
            keywords.push(keyword.clone());
            match keyword.as_str() {
                "once" if rest.trim().is_empty() => options.is_once = true,
                "delay" => {
                    let seconds = number::parse(rest.trim()).filter(|delay| (0.0..=LONGEST_DELAY).contains(delay));
                    options.delay = seconds.ok_or_else(|| BadWire::Delay(rest.to_owned()))?;
                }
                IF => options.condition = Some(rest.parse()?),
                "with" => options.value = Some(rest.to_owned()),
                _ => return Err(BadWire::UnknownWord(word.clone())),
            }
        }
        Ok(Self { event: Name::new(event), target, action: Name::new(action), options })
    }

    /// Its values, as a `Change` takes them.
    pub fn written(&self, mark: DecimalMark) -> Vec<String> {
        let WireOptions { delay, condition, is_once, value } = &self.options;
        let mut values = vec![self.event.to_string(), self.target.to_string(), self.action.to_string()];
        values.extend(value.as_ref().map(|value| format!("with {value}")));
        values.extend((*delay != 0.0).then(|| format!("delay {}", number::write(*delay, mark))));
        values.extend(condition.as_ref().map(|condition| format!("{IF} {condition}")));
        values.extend(is_once.then(|| "once".to_owned()));
        values
    }

    /// The names that it could be given, the best first. They follow from what it connects, so two branches that make
    /// the same wire agree.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let hash = Uid::derived(&[self.event.folded(), &self.target.as_str().to_lowercase(), self.action.folded()]);
        let first = format!("{WIRE}_{}", &hash.as_str()[1..6]);
        std::iter::once(first.clone()).chain((2..).map(move |number| format!("{first}_{number}")))
    }
}

impl fmt::Display for WireOptions {
    /// Writes what goes on from the action, such as " after 2 s, if coin >= 5, once".
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(value) = &self.value {
            write!(out, " with {}", excerpt(value))?;
        }
        if self.delay > 0.0 {
            write!(out, " after {} s", self.delay)?;
        }
        if let Some(condition) = &self.condition {
            write!(out, ", if {condition}")?;
        }
        if self.is_once { out.write_str(", once") } else { Ok(()) }
    }
}

impl Comparison {
    /// Those of two signs come first, so that `>=` is not taken for `>`.
    pub const ALL: [Self; 6] = [Self::AtLeast, Self::AtMost, Self::Unequal, Self::Equal, Self::Above, Self::Below];

    pub fn sign(self) -> &'static str {
        match self {
            Self::AtLeast => ">=",
            Self::AtMost => "<=",
            Self::Unequal => "!=",
            Self::Equal => "=",
            Self::Above => ">",
            Self::Below => "<",
        }
    }
}

impl Condition {
    pub fn holds_for(&self, count: f64) -> bool {
        match self.comparison {
            Comparison::AtLeast => count >= self.amount,
            Comparison::AtMost => count <= self.amount,
            Comparison::Unequal => count != self.amount,
            Comparison::Equal => count == self.amount,
            Comparison::Above => count > self.amount,
            Comparison::Below => count < self.amount,
        }
    }
}

impl FromStr for Condition {
    type Err = BadWire;

    /// Reads `coin >= 5`. As in `Needs`, `coin 5` means the same, and `key` alone means at least one.
    fn from_str(text: &str) -> Result<Self, BadWire> {
        let plain = text.replace("==", "=");
        let with_sign = Comparison::ALL.into_iter().find_map(|own| Some((own, plain.split_once(own.sign())?)));
        let without_sign = || plain.trim().split_once(char::is_whitespace).unwrap_or((&plain, "1"));
        let (comparison, (count, amount)) = with_sign.unwrap_or_else(|| (Comparison::AtLeast, without_sign()));
        let count = count.trim();
        match number::parse(amount.trim()) {
            Some(amount)
                if is_signal_name(count) && !count.contains(['<', '>', '!']) && number::parse(count).is_none() =>
            {
                Ok(Self { count: Name::new(count), comparison, amount })
            }
            _ => Err(BadWire::Condition(text.to_owned())),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {} {}", self.count, self.comparison.sign(), number::write(self.amount, DecimalMark::Point))
    }
}
