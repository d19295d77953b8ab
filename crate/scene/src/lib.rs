//! Scenes as plain data, and the parsers that make them from files. Nothing here touches a GPU.
//! The parsers are behind the `parse` feature.

pub mod animation;
pub mod area_light;
pub mod arrival;
pub mod environment;
pub mod glow;
#[cfg(feature = "parse")]
pub mod gltf;
pub mod graph;
#[cfg(feature = "parse")]
pub mod hdr;
pub mod light;
pub mod limits;
pub mod material;
pub mod mesh;
pub mod pictures;
pub mod sky;
pub mod surgery;
#[cfg(feature = "parse")]
pub mod tangents;
pub mod wire;

pub use animation::{Animation, Channel, Interpolation, Keyframes, Property};
pub use environment::EnvironmentPixels;
pub use graph::{Bounds, Camera, Graph, Node, Skin};
pub use light::{EmissiveTriangle, Light, LightKind, PlacedLight};
pub use material::{AlphaMode, Forecast, Lobes, Material, TextureUse};
pub use mesh::{Attribute, MeshData, Primitive};
pub use sky::Sky;
