//! Reads JavaScript option objects, with errors that name the field.

use js_sys::{Array, ArrayBuffer, Object, Reflect};
use rayfront_error::{Error, Result, ensure, error};
use wasm_bindgen::prelude::*;

/// Every getter gives `None` for a field that is `undefined`.
pub struct Options {
    object: JsValue,
    /// Ends in a dot, or is empty.
    path: String,
}

impl Options {
    /// `undefined` and `null` count as empty.
    pub fn new(object: JsValue) -> Result<Self> {
        ensure!(
            object.is_object() || object.is_null_or_undefined(),
            InvalidArgument,
            "the options must be an object"
        );
        Ok(Self { object, path: String::new() })
    }

    pub fn value(&self, name: &str) -> Option<JsValue> {
        let value = self.object.is_object().then(|| Reflect::get(&self.object, &name.into()).ok())??;
        (!value.is_undefined()).then_some(value)
    }

    pub fn keys(&self) -> Vec<String> {
        let keys = self.object.is_object().then(|| Object::keys(self.object.unchecked_ref::<Object>()));
        keys.into_iter().flatten().filter_map(|key| key.as_string()).collect()
    }

    /// "`camera.fovY` must be ...".
    pub fn invalid(&self, name: &str, expected: &str) -> Error {
        error!(InvalidArgument, "`{}{name}` must be {expected}", self.path)
    }

    /// For a field that has no default: `options.required("width", Options::count)?`.
    pub fn required<T>(&self, name: &str, get: impl FnOnce(&Self, &str) -> Result<Option<T>>) -> Result<T> {
        get(self, name)?.ok_or_else(|| self.invalid(name, "given"))
    }

    pub fn get<T>(
        &self,
        name: &str,
        expected: &str,
        read: impl FnOnce(JsValue) -> Option<T>,
    ) -> Result<Option<T>> {
        self.value(name).map(|value| read(value).ok_or_else(|| self.invalid(name, expected))).transpose()
    }

    pub fn boolean(&self, name: &str) -> Result<Option<bool>> {
        self.get(name, "true or false", |value| value.as_bool())
    }

    pub fn string(&self, name: &str) -> Result<Option<String>> {
        self.get(name, "a string", |value| value.as_string())
    }

    /// Finite.
    pub fn number(&self, name: &str) -> Result<Option<f64>> {
        self.get(name, "a finite number", |value| finite(&value))
    }

    /// A whole number that fits in 32 bits, zero included.
    pub fn count(&self, name: &str) -> Result<Option<u32>> {
        self.count_in(name, 0, u32::MAX)
    }

    pub fn count_in(&self, name: &str, least: u32, most: u32) -> Result<Option<u32>> {
        let Some(value) = self.value(name) else { return Ok(None) };
        let count = whole(&value).filter(|count| (least.into()..=most.into()).contains(count));
        count
            .map(|count| Some(count as u32))
            .ok_or_else(|| self.invalid(name, &format!("a whole number from {least} to {most}")))
    }

    /// A size or offset in bytes.
    pub fn size(&self, name: &str) -> Result<Option<u64>> {
        self.get(name, "a whole number of bytes", |value| whole(&value))
    }

    /// An array or typed array of finite numbers.
    pub fn numbers(&self, name: &str) -> Result<Option<Vec<f64>>> {
        self.get(name, "an array of finite numbers", |value| {
            list(&value)?.iter().map(|item| finite(&item)).collect()
        })
    }

    pub fn array<const N: usize>(&self, name: &str) -> Result<Option<[f64; N]>> {
        let exact =
            |numbers: Vec<f64>| numbers.try_into().map_err(|_| self.invalid(name, &format!("{N} numbers")));
        self.numbers(name)?.map(exact).transpose()
    }

    /// A whole number, or one to three of them; the missing ones are 1.
    pub fn extent(&self, name: &str) -> Result<Option<[u32; 3]>> {
        self.get(name, "one to three whole numbers", |value| {
            let sides = list(&value).unwrap_or_else(|| Array::of1(&value));
            let mut extent = [1; 3];
            for (at, side) in sides.iter().enumerate() {
                *extent.get_mut(at)? = whole(&side)?.try_into().ok()?;
            }
            (sides.length() > 0).then_some(extent)
        })
    }

    pub fn strings(&self, name: &str) -> Result<Option<Vec<String>>> {
        self.get(name, "an array of strings", |value| {
            list(&value)?.iter().map(|item| item.as_string()).collect()
        })
    }

    /// One of some names, each with its value.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        Ok(self.position(name, &names)?.map(|at| choices[at].1))
    }

    /// The place of the value among some names.
    pub fn position(&self, name: &str, names: &[&str]) -> Result<Option<usize>> {
        let Some(value) = self.value(name) else { return Ok(None) };
        let at = value.as_string().and_then(|given| names.iter().position(|name| *name == given));
        at.map(Some).ok_or_else(|| self.invalid(name, &format!("one of '{}'", names.join("', '"))))
    }

    pub fn object(&self, name: &str) -> Result<Option<Self>> {
        self.get(name, "an object", |object| self.child(name, object))
    }

    pub fn objects(&self, name: &str) -> Result<Option<Vec<Self>>> {
        self.get(name, "an array of objects", |value| {
            list(&value)?
                .iter()
                .enumerate()
                .map(|(at, object)| self.child(&format!("{name}[{at}]"), object))
                .collect()
        })
    }

    fn child(&self, name: &str, object: JsValue) -> Option<Self> {
        object.is_object().then(|| Self { object, path: format!("{}{name}.", self.path) })
    }
}

fn finite(value: &JsValue) -> Option<f64> {
    value.as_f64().filter(|number| number.is_finite())
}

fn whole(value: &JsValue) -> Option<u64> {
    finite(value).filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as u64)
}

fn list(value: &JsValue) -> Option<Array> {
    (Array::is_array(value) || ArrayBuffer::is_view(value)).then(|| Array::from(value))
}

/// A slot number or the like, passed as an argument of its own.
pub fn index(value: JsValue, name: &str) -> Result<u32> {
    let index = whole(&value).and_then(|index| index.try_into().ok());
    index.ok_or_else(|| error!(InvalidArgument, "{name} must be a whole number"))
}
