//! What the text and binary forms have in common: nested objects that hold a stream of values.

use glam::{Mat4, Vec3};

use super::error::{Fault, Position, XError};

/// What comes next inside an object, once its values are read.
pub enum Item<'a> {
    /// An object has opened. Read its values, then its items, or skip it.
    Object {
        template: &'a [u8],
        name: &'a [u8],
    },
    /// `{ name }`
    Reference(&'a [u8]),
    Close,
    EndOfFile,
}

/// A cursor over the objects and values of a file. Separators mean nothing: counts say how many values there are.
pub trait Tokens<'a> {
    /// The next item, passing over any values that were not read.
    fn item(&mut self) -> Result<Item<'a>, XError>;
    fn integer(&mut self) -> Result<u32, XError>;
    fn float(&mut self) -> Result<f32, XError>;
    /// The next string, or an empty one if the object ends first.
    fn string(&mut self) -> Result<&'a [u8], XError>;
    /// Whether a number comes next.
    fn at_number(&mut self) -> bool;
    /// Whether the file ends here, and its last value is whole.
    fn at_end(&mut self) -> bool;
    /// No more values than this are left in the file.
    fn most_values_left(&self) -> usize;
    /// Where reading has got to.
    fn position(&self) -> Position;

    /// The error for a fault at the present position.
    fn error(&self, fault: Fault) -> XError {
        fault.at(self.position())
    }

    /// Refuses a file that ends before `what`.
    fn expect_more(&mut self, what: &'static str) -> Result<(), XError> {
        if self.at_end() { Err(self.error(Fault::EndsBefore(what))) } else { Ok(()) }
    }

    /// The next child of an open object, or `None` once it closes. Some exporters leave out the last braces, so the
    /// end of the file closes it too, unless that comes among values that were not read, and may not be all there.
    fn child(&mut self) -> Result<Option<Item<'a>>, XError> {
        if self.at_end() {
            return Ok(None);
        }
        match self.item()? {
            Item::Close => Ok(None),
            Item::EndOfFile => Err(self.error(Fault::Unclosed('}'))),
            item => Ok(Some(item)),
        }
    }

    /// Passes over the rest of the open object.
    fn skip_object(&mut self) -> Result<(), XError> {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.child()? {
                None => depth -= 1,
                Some(Item::Object { .. }) => depth += 1,
                Some(Item::Reference(_) | Item::Close | Item::EndOfFile) => {}
            }
        }
        Ok(())
    }

    /// A count of things of `values_each` values, checked against what the file can still hold.
    fn count(&mut self, values_each: usize) -> Result<usize, XError> {
        let count = self.integer()? as usize;
        if count.saturating_mul(values_each) > self.most_values_left() {
            return Err(self.error(Fault::CountTooLarge(count)));
        }
        Ok(count)
    }

    fn list<T>(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut Self) -> Result<T, XError>,
    ) -> Result<Vec<T>, XError> {
        let mut list = Vec::with_capacity(count);
        for _ in 0..count {
            list.push(read(self)?);
        }
        Ok(list)
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N], XError> {
        let mut floats = [0.0; N];
        for float in &mut floats {
            *float = self.float()?;
        }
        Ok(floats)
    }

    fn vector(&mut self) -> Result<Vec3, XError> {
        self.floats().map(Vec3::from)
    }

    /// Sixteen floats as a matrix. Direct3D's rows for row vectors are our columns.
    fn matrix(&mut self) -> Result<Mat4, XError> {
        self.floats().map(|floats| Mat4::from_cols_array(&floats))
    }
}

/// Whether a template has this name, in any letter case.
pub fn is(template: &[u8], name: &str) -> bool {
    template.eq_ignore_ascii_case(name.as_bytes())
}
