//! The options of `translate` and `reflect`; www/lib/shader-types.ts documents them.

use std::collections::BTreeMap;

use naga::ShaderStage;
use rayfront_error::{Result, error};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    Wgsl,
    Glsl,
    Spirv,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Output {
    #[default]
    Wgsl,
    Glsl,
    Spirv,
    Msl,
    Hlsl,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Compute,
    Vertex,
    Fragment,
}

impl From<Stage> for ShaderStage {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Compute => Self::Compute,
            Stage::Vertex => Self::Vertex,
            Stage::Fragment => Self::Fragment,
        }
    }
}

/// The range that clip-space depth is converted to, from the other one.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DepthRange {
    ZeroToOne,
    MinusOneToOne,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Slot {
    pub group: u32,
    pub binding: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    pub from: Option<Input>,
    pub to: Output,
    pub stage: Option<Stage>,
    pub entry_point: Option<String>,
    pub file_name: Option<String>,
    pub defines: BTreeMap<String, serde_json::Value>,
    pub includes: BTreeMap<String, String>,
    pub constants: BTreeMap<String, f64>,
    pub flip_y: bool,
    pub depth_range: Option<DepthRange>,
    pub push_constants: Option<Slot>,
    pub glsl_version: Option<String>,
}

impl Options {
    pub fn parse(json: &str) -> Result<Self> {
        serde_json::from_str(json).map_err(|cause| {
            let cause = cause.to_string();
            let reason = cause.rsplit_once(" at line ").map_or(&*cause, |(reason, _)| reason);
            error!(InvalidArgument, "bad shader options: {reason}")
        })
    }
}
