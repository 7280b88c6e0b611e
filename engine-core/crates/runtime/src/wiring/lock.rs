//! What the player must have to get past something.

use engine_map::{Name, ObjectId};

use super::effect::Effect;
use super::machine::{Context, Touch};

/// One particular pick-up that a lock asks for.
#[derive(Clone, Debug)]
pub struct Key {
    /// It is `None` if nothing has the id that the lock names. The lock then never opens.
    pub object: Option<ObjectId>,
    pub name: String,
}

#[derive(Clone, Debug, Default)]
pub struct Lock {
    /// A count, and how much of it.
    pub needs: Option<(Name, f64)>,
    /// Whether passing takes that much away, once and for all.
    pub spends: bool,
    pub key: Option<Key>,
}

impl Lock {
    /// The event of an object that would not let the player pass.
    pub const REFUSED: &str = "refused";

    /// Whether the player may pass, which may cost them something. If they may not, they are told why.
    pub fn admit(&self, context: &mut Context<'_>) -> bool {
        match self.refusal(context) {
            Some(refusal) => {
                context.cause(refusal);
                context.fire(Self::REFUSED);
                false
            }
            None => self.admit_quietly(context),
        }
    }

    /// [`Lock::admit`] for a sensor, which tells the player why only as they come into it.
    pub fn admit_on(&self, touch: Touch, context: &mut Context<'_>) -> bool {
        match touch {
            Touch::Enter | Touch::Appear => self.admit(context),
            Touch::Stay => self.admit_quietly(context),
            Touch::Leave => false,
        }
    }

    /// [`Lock::admit`] for a player who has been told already.
    fn admit_quietly(&self, context: &mut Context<'_>) -> bool {
        if self.refusal(context).is_some() {
            return false;
        }
        if let Some((name, amount)) = &self.needs
            && self.spends
            && !context.flags.is_paid
        {
            context.flags.is_paid = true;
            context.set_count(name, context.count(name) - amount);
        }
        true
    }

    fn refusal(&self, context: &Context<'_>) -> Option<Effect> {
        if context.flags.is_locked {
            return Some(Effect::Message { text: "It is locked.".to_owned(), seconds: 3.0 });
        }
        if let Some(key) = self.key.as_ref().filter(|key| !key.object.is_some_and(|own| context.was_taken(own))) {
            return Some(Effect::Lacks { name: key.name.clone(), amount: 1.0 });
        }
        let (name, amount) = self.needs.as_ref().filter(|_| !context.flags.is_paid)?;
        let lacking = amount - context.count(name);
        (lacking > 0.0).then(|| Effect::Lacks { name: name.to_string(), amount: lacking })
    }
}
