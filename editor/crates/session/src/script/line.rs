//! Reads the keys of one line.
//!
//! An op first takes out the keys that it shares with other ops, and then reads the rest as a struct of its own. The
//! line remembers each key that was asked for, so that it can list them all when it refuses another.

use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde_json::Value;

use super::error::OpError;
use super::field_names::field_names;

pub type JsonObject = serde_json::Map<String, Value>;

pub struct Line {
    /// The keys that have not been taken yet.
    keys: JsonObject,
    asked_for: Vec<&'static str>,
}

impl From<JsonObject> for Line {
    fn from(keys: JsonObject) -> Self {
        Self { keys, asked_for: Vec::new() }
    }
}

impl Line {
    pub fn parse(text: &str) -> Result<Self, OpError> {
        serde_json::from_str::<JsonObject>(text).map(Self::from).map_err(OpError::NotJson)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.keys.get(key)
    }

    /// Whether a key is there with a value other than `null`.
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !value.is_null())
    }

    /// Takes a key out without reading its value.
    pub fn remove(&mut self, key: &'static str) -> Option<Value> {
        self.asked_for.push(key);
        self.keys.remove(key)
    }

    /// Takes a key out and reads its value.
    pub fn take_key<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>, OpError> {
        self.remove(key).map(|value| read_value(key, value)).transpose()
    }

    /// Takes a key out into `value`, if it is there. A `null` gives that its `usual` value.
    pub fn take_into<T: DeserializeOwned>(
        &mut self,
        key: &'static str,
        value: &mut T,
        usual: T,
    ) -> Result<(), OpError> {
        if let Some(given) = self.take_key::<Option<T>>(key)? {
            *value = given.unwrap_or(usual);
        }
        Ok(())
    }

    /// Takes out the keys that are the fields of a struct, and reads them as that.
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T, OpError> {
        let mut fields = field_names::<T>().iter();
        self.asked_for.extend(fields.clone());
        let mut being_read = None;
        let entries = std::iter::from_fn(|| {
            let entry = fields.find_map(|&key| Some((key, self.keys.remove(key)?)));
            being_read = entry.as_ref().map(|(key, _)| *key);
            entry
        });
        T::deserialize(MapDeserializer::new(entries)).map_err(|cause| match being_read {
            Some(key) => OpError::BadValue { key, cause },
            None => OpError::MissingField(cause),
        })
    }

    /// Reads all the keys that are left as a struct.
    pub fn read<T: DeserializeOwned>(mut self) -> Result<T, OpError> {
        // A misspelt key explains more than the absence of the right one.
        self.refuse_other_than(field_names::<T>())?;
        self.take()
    }

    /// Refuses any key that is left.
    pub fn finish(self) -> Result<(), OpError> {
        self.refuse_other_than(&[])
    }

    fn refuse_other_than(&self, allowed: &[&'static str]) -> Result<(), OpError> {
        match self.keys.keys().find(|key| !allowed.contains(&key.as_str())) {
            Some(key) => Err(OpError::UnknownKey { key: key.clone(), known: [&self.asked_for, allowed].concat() }),
            None => Ok(()),
        }
    }
}

/// Reads the value of a key, and names the key if that fails.
pub fn read_value<T: DeserializeOwned>(key: &'static str, value: Value) -> Result<T, OpError> {
    serde_json::from_value(value).map_err(|cause| OpError::BadValue { key, cause })
}
