//! Metal numbers buffers, textures and samplers separately, for each function. This assigns the numbers.

use naga::back::msl::{self, BindSamplerTarget, BindTarget, EntryPointResources};
use naga::valid::ModuleInfo;
use naga::{AddressSpace, GlobalVariable, Module, StorageAccess, TypeInner};
use rayfront_error::{Result, error};
use serde::Serialize;

use crate::failure::with_causes;
use crate::resources;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    pub function: String,
    /// Resource names, each at its index.
    pub buffers: Vec<String>,
    pub textures: Vec<String>,
    pub samplers: Vec<String>,
    /// The index of the buffer that gives the byte sizes of buffers with run-time arrays.
    pub sizes_buffer: Option<u8>,
    /// The buffers whose sizes it holds, in order.
    pub sizes: Vec<String>,
}

fn assign(module: &Module, info: &ModuleInfo, entry: usize) -> (Table, EntryPointResources) {
    let (mut table, mut slots) = (Table::default(), EntryPointResources::default());
    let is_unsized =
        |variable: &GlobalVariable| module.types[variable.ty].inner.is_dynamically_sized(&module.types);
    let mut needs_sizes = false;
    for (handle, variable) in module.global_variables.iter() {
        // naga's table of sizes covers the whole module, whichever function reads it.
        table.sizes.extend(is_unsized(variable).then(|| resources::name(variable).into()));
        if !resources::is_resource(variable) || info.get_entry_point(entry)[handle].is_empty() {
            continue;
        }
        needs_sizes |= is_unsized(variable);
        let next = |names: &mut Vec<String>| {
            names.push(resources::name(variable).into());
            (names.len() - 1) as u8
        };
        let mutable = variable.space.access().contains(StorageAccess::STORE);
        let mut target = BindTarget { mutable, ..BindTarget::default() };
        match module.types[variable.ty].inner {
            TypeInner::Image { .. } => target.texture = Some(next(&mut table.textures)),
            TypeInner::Sampler { .. } => {
                target.sampler = Some(BindSamplerTarget::Resource(next(&mut table.samplers)))
            }
            _ => target.buffer = Some(next(&mut table.buffers)),
        }
        if variable.space == AddressSpace::Immediate {
            slots.immediates_buffer = target.buffer;
        }
        slots.resources.extend(variable.binding.map(|binding| (binding, target)));
    }
    table.sizes_buffer = needs_sizes.then_some(table.buffers.len() as u8);
    slots.sizes_buffer = table.sizes_buffer;
    (table, slots)
}

/// The source, and the table of each entry point.
pub fn write(module: &Module, info: &ModuleInfo) -> Result<(String, Vec<Table>)> {
    let mut options =
        msl::Options { lang_version: (2, 4), fake_missing_bindings: false, ..Default::default() };
    let mut tables = Vec::new();
    for (index, entry) in module.entry_points.iter().enumerate() {
        let (table, slots) = assign(module, info, index);
        options.per_entry_point_map.insert(entry.name.clone(), slots);
        tables.push(table);
    }
    let failed =
        |cause: &dyn std::error::Error| error!(InvalidShader, "cannot write MSL: {}", with_causes(cause));
    let (source, written) =
        msl::write_string(module, info, &options, &Default::default()).map_err(|cause| failed(&cause))?;
    for (table, name) in tables.iter_mut().zip(written.entry_point_names) {
        table.function = name.map_err(|cause| failed(&cause))?;
    }
    Ok((source, tables))
}
