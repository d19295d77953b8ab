//! The back ends.

use naga::Module;
use naga::back::{self, glsl, hlsl, spv, wgsl};
use naga::valid::{Capabilities, ModuleInfo};
use rayfront_error::{Error, Result, bail, error};
use wasm_bindgen::JsValue;

use crate::failure::{Failure, with_causes};
use crate::options::{Options, Output};
use crate::read::Shader;
use crate::{clip_space, metal, resources};

/// Validating against these finds what a target lacks while its source line is still known.
fn capabilities(target: Output) -> Capabilities {
    match target {
        // naga writes its own extensions too, but browsers do not read them.
        Output::Wgsl => {
            Capabilities::default()
                | Capabilities::CLIP_DISTANCES
                | Capabilities::DUAL_SOURCE_BLENDING
                | Capabilities::PRIMITIVE_INDEX
                | Capabilities::SHADER_FLOAT16
                | Capabilities::SUBGROUP
                | Capabilities::TEXTURE_EXTERNAL
        }
        Output::Glsl => glsl::supported_capabilities(),
        Output::Spirv => spv::supported_capabilities(),
        Output::Msl => back::msl::supported_capabilities(),
        Output::Hlsl => hlsl::supported_capabilities(),
    }
}

fn failed(cause: impl std::error::Error) -> Error {
    error!(InvalidShader, "cannot translate the shader: {}", with_causes(&cause))
}

/// Replaces `override`s and specialisation constants by their values.
pub fn specialise(module: &Module, info: &ModuleInfo, options: &Options) -> Result<(Module, ModuleInfo)> {
    let mut constants = back::PipelineConstants::default();
    for (key, &value) in &options.constants {
        let is_meant = |id: Option<u16>, name: Option<&String>| {
            name == Some(key) || id.is_some_and(|id| key.parse() == Ok(id))
        };
        let Some((_, found)) = module.overrides.iter().find(|(_, o)| is_meant(o.id, o.name.as_ref())) else {
            bail!(NotFound, "constants: the shader has no override \"{key}\"");
        };
        // naga knows an override that has an id by that id alone.
        constants.insert(found.id.map_or(key.clone(), |id| id.to_string()), value);
    }
    let (module, info) =
        back::pipeline_constants::process_overrides(module, info, None, &constants).map_err(failed)?;
    Ok((module.into_owned(), info.into_owned()))
}

pub fn write(mut shader: Shader, options: &Options) -> Result<JsValue, Failure> {
    if options.push_constants.is_some() || matches!(options.to, Output::Wgsl | Output::Hlsl) {
        resources::bind_push_constants(&mut shader.module, options.push_constants)?;
    }
    clip_space::adjust(&mut shader.module, options);
    let mut info = shader.validate(capabilities(options.to))?;
    // Browsers need a directive for subgroups, which naga does not write.
    let enables_subgroups = options.to == Output::Wgsl
        && shader.validate(capabilities(Output::Wgsl) - Capabilities::SUBGROUP).is_err();
    let mut module = shader.module;
    if options.to != Output::Wgsl || !options.constants.is_empty() {
        (module, info) = specialise(&module, &info, options)?;
    }
    Ok(match options.to {
        Output::Wgsl => {
            let text = wgsl::write_string(&module, &info, wgsl::WriterFlags::empty()).map_err(failed)?;
            let directive = if enables_subgroups { "enable subgroups;\n" } else { "" };
            [directive, &resources::restore_names(&module, &text)].concat().into()
        }
        Output::Glsl => write_glsl(&module, &info, options.glsl_version.as_deref())?.into(),
        Output::Spirv => js_sys::Uint32Array::from(&write_spirv(&module, &info)?[..]).into(),
        Output::Msl => metal::write(&module, &info)?.0.into(),
        Output::Hlsl => write_hlsl(&module, &info)?.into(),
    })
}

fn write_spirv(module: &Module, info: &ModuleInfo) -> Result<Vec<u32>> {
    // DEBUG keeps the names, by which resources are bound.
    let flags = spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS;
    spv::write_vec(module, info, &spv::Options { flags, lang_version: (1, 3), ..Default::default() }, None)
        .map_err(failed)
}

fn write_hlsl(module: &Module, info: &ModuleInfo) -> Result<String> {
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &options, &Default::default())
        .write(module, info, None)
        .map_err(failed)?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop).map_err(failed))?;
    Ok(text)
}

fn write_glsl(module: &Module, info: &ModuleInfo, version: Option<&str>) -> Result<String> {
    let [entry] = &module.entry_points[..] else {
        bail!(InvalidArgument, "a GLSL file holds one entry point: choose it with `entryPoint` or `stage`");
    };
    let version = match version.unwrap_or("450").split_whitespace().collect::<Vec<_>>()[..] {
        [number] | [number, "core"] => number.parse().ok().map(glsl::Version::Desktop),
        [number, "es"] => number.parse().ok().map(glsl::Version::new_gles),
        _ => None,
    };
    let version =
        version.ok_or_else(|| error!(InvalidArgument, "glslVersion must be like '450' or '300 es'"))?;

    // OpenGL has no groups. Group 0 keeps its numbers, and each later group follows the one before.
    let mut slots: Vec<_> =
        module.global_variables.iter().filter_map(|(_, variable)| variable.binding).collect();
    slots.sort();
    slots.dedup();
    let mut options =
        glsl::Options { version, writer_flags: glsl::WriterFlags::empty(), ..Default::default() };
    let mut next = 0;
    for slot in slots {
        let number = if slot.group == 0 { slot.binding } else { next };
        let narrow = u8::try_from(number).map_err(|_| error!(LimitExceeded, "GLSL bindings end at 255"))?;
        options.binding_map.insert(slot, narrow);
        next = number + 1;
    }

    let pipeline =
        glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default())
        .and_then(|mut writer| writer.write())
        .map_err(failed)?;
    Ok(text)
}
