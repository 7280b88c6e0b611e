//! Reads the keys of one line.
//!
//! An op first takes out the keys that it shares with other ops, and then reads the rest as a struct of its own.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::error::OpError;

pub type JsonObject = serde_json::Map<String, Value>;

/// The keys of a line that have not been taken yet.
pub struct Line(JsonObject);

/// What an op reads if it has no keys of its own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoKeys {}

impl From<JsonObject> for Line {
    fn from(keys: JsonObject) -> Self {
        Self(keys)
    }
}

impl Line {
    pub fn parse(text: &str) -> Result<Self, OpError> {
        serde_json::from_str(text).map(Self).map_err(OpError::NotJson)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key)
    }

    /// Whether a key is there with a value other than `null`.
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !value.is_null())
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    /// Takes a key out without reading its value.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.0.remove(key)
    }

    /// Takes a key out and reads its value.
    pub fn take<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>, OpError> {
        self.remove(key).map(|value| read_value(key, value)).transpose()
    }

    /// Takes a key out into `value`, if it is there. A `null` gives that its `usual` value.
    pub fn take_into<T: DeserializeOwned>(
        &mut self,
        key: &'static str,
        value: &mut T,
        usual: T,
    ) -> Result<(), OpError> {
        if let Some(given) = self.take::<Option<T>>(key)? {
            *value = given.unwrap_or(usual);
        }
        Ok(())
    }

    /// Reads all the keys that are left, apart from `op`.
    pub fn read<T: DeserializeOwned>(mut self) -> Result<T, OpError> {
        /// Skips `op`. Serde also words its errors better under a tag: it says how long a list should have been.
        #[derive(Deserialize)]
        #[serde(tag = "op")]
        enum Tagged<T> {
            Keys(T),
        }

        self.0.insert("op".to_owned(), "Keys".into());
        let Tagged::Keys(keys) = serde_json::from_value(self.into_json()).map_err(OpError::BadKeys)?;
        Ok(keys)
    }

    /// Refuses any key that is left, for an op that takes each of its keys out, `op` included.
    pub fn finish(self) -> Result<(), OpError> {
        match self.keys().next() {
            Some(key) => Err(OpError::UnknownKey(key.clone())),
            None => Ok(()),
        }
    }

    pub fn into_json(self) -> Value {
        Value::Object(self.0)
    }
}

/// Reads the value of a key, and names the key if that fails.
pub fn read_value<T: DeserializeOwned>(key: &'static str, value: Value) -> Result<T, OpError> {
    serde_json::from_value(value).map_err(|cause| OpError::BadValue { key, cause })
}

/// Reads the value of a key that takes one item or a list of them.
pub fn read_one_or_many<T: DeserializeOwned>(key: &'static str, value: Value) -> Result<Vec<T>, OpError> {
    let list = if value.is_array() { value } else { Value::Array(vec![value]) };
    read_value(key, list)
}
