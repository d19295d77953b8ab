//! The browser bindings of the main module.
