//! The one error type of every Rayfront crate. JavaScript sees it as `RayfrontError`.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of failure this is. Programs branch on the names, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Aborted,
    Destroyed,
    DeviceLost,
    FetchFailed,
    GpuError,
    InvalidArgument,
    InvalidFile,
    InvalidShader,
    LimitExceeded,
    MissingBinding,
    NoWebGpu,
    NotAllowed,
    NotFound,
    OutOfMemory,
    OutOfRange,
    SceneChanged,
    TooManyRays,
    Unsupported,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::Aborted => "aborted",
            Self::Destroyed => "destroyed",
            Self::DeviceLost => "device-lost",
            Self::FetchFailed => "fetch-failed",
            Self::GpuError => "gpu-error",
            Self::InvalidArgument => "invalid-argument",
            Self::InvalidFile => "invalid-file",
            Self::InvalidShader => "invalid-shader",
            Self::LimitExceeded => "limit-exceeded",
            Self::MissingBinding => "missing-binding",
            Self::NoWebGpu => "no-webgpu",
            Self::NotAllowed => "not-allowed",
            Self::NotFound => "not-found",
            Self::OutOfMemory => "out-of-memory",
            Self::OutOfRange => "out-of-range",
            Self::SceneChanged => "scene-changed",
            Self::TooManyRays => "too-many-rays",
            Self::Unsupported => "unsupported",
        }
    }
}

/// One pointer wide, which makes every `?` and so the whole download smaller.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub code: Code,
    /// Names the cause, in the user's terms.
    pub message: String,
}

impl Error {
    #[cold]
    #[inline(never)]
    pub fn new(code: Code, message: fmt::Arguments) -> Self {
        Self(Box::new(Details { code, message: fmt::format(message) }))
    }
}

impl std::ops::Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.code.name(), self.message)
    }
}

impl std::error::Error for Error {}

/// `error!(OutOfRange, "index {i} is past the last vertex")`
#[macro_export]
macro_rules! error {
    ($code:ident, $($message:tt)+) => {
        $crate::Error::new($crate::Code::$code, format_args!($($message)+))
    };
}

/// Returns an [`error!`] from the calling function.
#[macro_export]
macro_rules! bail {
    ($($error:tt)+) => {
        return Err($crate::error!($($error)+).into())
    };
}

/// Returns an [`error!`] from the calling function unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        match $condition {
            true => {}
            false => $crate::bail!($($error)+),
        }
    };
}

/// `instanceof RayfrontError` goes by the name, so no module has to import the class.
#[cfg(feature = "js")]
impl From<Error> for wasm_bindgen::JsValue {
    fn from(error: Error) -> Self {
        let value = js_sys::Error::new(&error.message);
        value.set_name("RayfrontError");
        let _ = js_sys::Reflect::set(&value, &"code".into(), &error.code.name().into());
        value.into()
    }
}
