//! The parsers, on files that the tests write.

mod file;
mod fuzz;
mod hdr;
mod keyframes;
mod materials;
mod meshes;
mod refusals;
mod scenes;
mod tangents;
