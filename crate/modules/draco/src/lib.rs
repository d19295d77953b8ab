//! KHR_draco_mesh_compression.
#![cfg(target_arch = "wasm32")]

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use rayfront_error::{Result, ensure, error};
use rayfront_scene::limits;
use rayfront_scene::mesh::{DracoAttribute, DracoMesh};
use rayfront_scene::wire::Wire;
use wasm_bindgen::prelude::*;

/// Returns a [`DracoMesh`].
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut ceilings = DecodeLimits::default();
    ceilings.max_faces = limits::TRIANGLES;
    ceilings.max_points = 3 * limits::TRIANGLES;
    ceilings.max_decoded_bytes = limits::FILE_BYTES;
    let mut mesh = Mesh::new();
    let outcome = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(ceilings), &mut mesh);
    outcome.map_err(|cause| error!(InvalidFile, "{cause}"))?;

    let (mut attributes, mut numbers) = (Vec::new(), 0);
    for attribute in (0..mesh.num_attributes()).map(|index| mesh.attribute(index)) {
        let width = attribute.num_components();
        numbers += mesh.num_points() as u64 * u64::from(width);
        ensure!(numbers <= limits::NUMBERS, LimitExceeded, "it holds over {} numbers", limits::NUMBERS);
        let values = attribute.read_f32s(mesh.num_points(), width.into());
        attributes.push(DracoAttribute { id: attribute.unique_id(), width: width.into(), values });
    }
    let indices = mesh.faces().iter().flatten().map(|point| point.0).collect();
    Ok(DracoMesh { indices, attributes }.to_wire())
}
