//! Links WGSL files into one module for each kernel.
//!
//! On top of WGSL, a file may hold `#import DIR/NAME` lines and mark a declaration `@weak`, which makes it
//! a default that a plain declaration of the same name replaces. Linking keeps only what an entry point
//! reaches and numbers the bindings, so resources are declared without `@group` and bound by name.

mod binding;
#[cfg(feature = "build")]
pub mod build;
mod declaration;
mod linked;
#[cfg(feature = "build")]
mod minify;
mod program;
mod prune;
#[cfg(feature = "reflect")]
pub mod reflect;
mod source;
mod token;

pub use binding::{Access, Binding, BindingKind, Dimension, Texel};
pub use linked::Linked;
pub use program::{Function, Library, Program};
