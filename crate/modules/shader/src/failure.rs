//! Errors that point into the user's source.

use std::fmt::Write;

use js_sys::Reflect;
use rayfront_error::{Error, error};
use wasm_bindgen::JsValue;

pub struct Place {
    pub file: String,
    /// Counted from 1, as is the column.
    pub line: u32,
    pub column: u32,
    /// The line itself, where the source is at hand.
    pub text: String,
}

pub struct Failure {
    error: Error,
    place: Option<Place>,
}

impl Failure {
    pub fn at(place: Option<Place>, message: &str) -> Self {
        let error = match &place {
            Some(Place { file, line, column, text }) => {
                let located = format!("{file}:{line}:{column}: {message}\n    {}", text.trim());
                error!(InvalidShader, "{}", located.trim_end())
            }
            None => error!(InvalidShader, "{message}"),
        };
        Self { error, place }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, place: None }
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        let value = JsValue::from(failure.error);
        if let Some(Place { file, line, column, .. }) = failure.place {
            for (key, field) in
                [("file", JsValue::from(file)), ("line", line.into()), ("column", column.into())]
            {
                let _ = Reflect::set(&value, &key.into(), &field);
            }
        }
        value
    }
}

/// naga puts the telling part of an error in its causes.
pub fn with_causes(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let _ = write!(text, ": {cause}");
    }
    text
}
