//! Scenes as plain data, and the parsers that make them from files. Nothing here touches a GPU.

pub mod animation;
pub mod environment;
pub mod graph;
pub mod light;
pub mod limits;
pub mod material;
pub mod mesh;
pub mod sky;
pub mod wire;

pub use animation::{Animation, Channel, Interpolation, Keyframes, Property};
pub use environment::EnvironmentPixels;
pub use graph::{Bounds, Camera, Graph, Node, Skin};
pub use light::{EmissiveTriangle, Light, LightKind, PlacedLight};
pub use material::{AlphaMode, Lobes, Material, TextureUse};
pub use mesh::{Attribute, MeshData, Primitive};
pub use sky::Sky;
