//! Typed reads of a glTF document, with errors that name the place.

use rayfront_error::{Error, Result, bail, ensure, error};
use serde_json::Value;

/// A value that may be absent, and the key that it was found under.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    value: &'a Value,
    key: &'a str,
}

impl<'a> Json<'a> {
    pub fn new(value: &'a Value) -> Self {
        Self { value, key: "" }
    }

    pub fn get(self, key: &'a str) -> Self {
        Self { value: &self.value[key], key }
    }

    pub fn extension(self, name: &'a str) -> Self {
        self.get("extensions").get(name)
    }

    pub fn exists(self) -> bool {
        !self.value.is_null()
    }

    fn wrong(self, expected: &str) -> Error {
        match self.exists() {
            true => error!(InvalidFile, "\"{}\" is not {expected}", self.key),
            false => error!(InvalidFile, "\"{}\" is missing", self.key),
        }
    }

    pub fn len(self) -> usize {
        self.value.as_array().map_or(0, Vec::len)
    }

    pub fn at(self, index: usize) -> Self {
        Self { value: &self.value[index], key: self.key }
    }

    /// The items of an array; none if it is absent.
    pub fn items(self) -> Result<impl Iterator<Item = Self>> {
        match self.value {
            Value::Array(_) | Value::Null => Ok((0..self.len()).map(move |index| self.at(index))),
            _ => Err(self.wrong("an array")),
        }
    }

    pub fn text(self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    pub fn flag(self, default: bool) -> bool {
        self.value.as_bool().unwrap_or(default)
    }

    pub fn number(self, default: f64) -> Result<f64> {
        if self.exists() { self.value.as_f64().ok_or_else(|| self.wrong("a number")) } else { Ok(default) }
    }

    /// An array of numbers, or one number; none if it is absent.
    pub fn numbers(self) -> Result<Vec<f64>> {
        if self.value.is_number() {
            return Ok(vec![self.number(0.0)?]);
        }
        let mut numbers = Vec::with_capacity(self.len());
        for item in self.items()? {
            numbers.push(item.value.as_f64().ok_or_else(|| self.wrong("an array of numbers"))?);
        }
        Ok(numbers)
    }

    /// Exactly `length` numbers, unless it is absent.
    pub fn vector(self, length: usize) -> Result<Option<Vec<f64>>> {
        let numbers = self.numbers()?;
        ensure!(
            !self.exists() || numbers.len() == length,
            InvalidFile,
            "\"{}\" needs {length} numbers",
            self.key
        );
        Ok(self.exists().then_some(numbers))
    }

    /// Kept below 2^48, so that sums and small multiples cannot overflow.
    pub fn count(self) -> Result<u64> {
        let whole = self.value.as_f64().filter(|&number| number == (number as u64) as f64);
        whole.map(|number| (number as u64).min(1 << 48)).ok_or_else(|| self.wrong("a whole number"))
    }

    pub fn count_or(self, default: u64) -> Result<u64> {
        if self.exists() { self.count() } else { Ok(default) }
    }

    /// A position in `list`.
    pub fn index_in(self, list: Json) -> Result<usize> {
        let index = self.count()?;
        if index >= list.len() as u64 {
            bail!(InvalidFile, "\"{}\" is {index}, but there are {} {}", self.key, list.len(), list.key);
        }
        Ok(index as usize)
    }

    pub fn optional_index_in(self, list: Json) -> Result<Option<usize>> {
        if self.exists() { self.index_in(list).map(Some) } else { Ok(None) }
    }
}

pub trait Within {
    /// Says which object of the file an error is about.
    fn within(self, kind: &str, index: usize) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, kind: &str, index: usize) -> Self {
        self.map_err(|error| locate(error, kind, index))
    }
}

fn locate(error: Error, kind: &str, index: usize) -> Error {
    use rayfront_error::Code::{InvalidArgument, InvalidFile};
    let code = if error.code == InvalidArgument { InvalidFile } else { error.code };
    Error::new(code, format_args!("{kind} {index}: {}", error.message))
}
