//! The outside of a glTF file: JSON text, or the GLB chunks around it.

use super::json::Json;
use crate::limits;
use rayfront_error::{Result, ensure, error};
use serde_json::Value;
use std::ops::Range;

const SUPPORTED_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

/// The document, and where in the file its binary chunk is.
pub fn open(file: &[u8]) -> Result<(Value, Option<Range<usize>>)> {
    let (text, binary) = if file.starts_with(b"glTF") { chunks(file)? } else { (file, None) };
    let text = String::from_utf8_lossy(text);
    // Some writers pad the JSON chunk with zeros where the format asks for spaces.
    let text = text.trim_matches(['\u{feff}', '\0', ' ', '\t', '\r', '\n']);
    ensure!(!text.is_empty(), InvalidFile, "the file is empty");
    ensure!(text.starts_with('{'), InvalidFile, "this is not glTF: it is neither GLB nor JSON in UTF-8");
    ensure!(
        text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() <= limits::JSON_VALUES,
        LimitExceeded,
        "its JSON has more than the limit of {} values",
        limits::JSON_VALUES
    );
    let document = serde_json::from_str(text).map_err(|cause| {
        let problem = if cause.is_eof() { "truncated" } else { "malformed" };
        error!(InvalidFile, "its JSON is {problem} at line {}, column {}", cause.line(), cause.column())
    })?;

    let root = Json::new(&document);
    let version = root.get("asset").get("version").text();
    ensure!(!version.is_empty(), InvalidFile, "this JSON is not glTF: it has no \"asset.version\"");
    ensure!(version.starts_with('2'), Unsupported, "this is glTF {version}; only glTF 2 is supported");
    for name in root.get("extensionsRequired").items()?.map(Json::text) {
        ensure!(SUPPORTED_EXTENSIONS.contains(&name), Unsupported, "it requires the extension {name}");
    }
    Ok((document, binary))
}

/// The extensions that a file uses without requiring them, and that have no effect here.
pub fn ignored_extensions<'a>(root: Json<'a>) -> Result<impl Iterator<Item = &'a str>> {
    Ok(root
        .get("extensionsUsed")
        .items()?
        .map(Json::text)
        .filter(|name| !SUPPORTED_EXTENSIONS.contains(name)))
}

fn chunks(file: &[u8]) -> Result<(&[u8], Option<Range<usize>>)> {
    let bytes = |start: usize, length: usize| {
        let end = start as u64 + length as u64;
        let size = file.len();
        ensure!(
            end <= size as u64,
            InvalidFile,
            "the file is truncated: it has {size} bytes and needs {end}"
        );
        Result::<_>::Ok(start..end as usize)
    };
    let word = |at| bytes(at, 4).map(|range| bytemuck::pod_read_unaligned::<u32>(&file[range]) as usize);
    let version = word(4)?;
    ensure!(version == 2, Unsupported, "this is GLB version {version}; only version 2 is supported");
    let end = bytes(0, word(8)?)?.end;

    let (mut json, mut binary, mut at) = (None, None, 12);
    while at + 8 <= end {
        let chunk = bytes(at + 8, word(at)?)?;
        let kind = &file[at + 4..at + 8];
        at = chunk.end;
        match kind {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
    }
    Ok((&file[json.ok_or_else(|| error!(InvalidFile, "the GLB has no JSON chunk"))?], binary))
}
