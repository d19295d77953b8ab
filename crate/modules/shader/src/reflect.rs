//! Describes a shader's interface, in the shape of `Reflection` in www/lib/shader-types.ts.

use naga::common::wgsl::{TryToWgsl, TypeContext};
use naga::valid::{Capabilities, ModuleInfo};
use naga::{
    AddressSpace, ArraySize, Binding, GlobalVariable, Handle, ImageClass, Module, StorageAccess, Type,
    TypeInner,
};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::options::Options;
use crate::read::Shader;
use crate::{metal, resources, write};

pub fn reflect(mut shader: Shader, options: &Options) -> Result<Value, Failure> {
    if options.push_constants.is_some() {
        resources::bind_push_constants(&mut shader.module, options.push_constants)?;
    }
    let info = shader.validate(Capabilities::all())?;
    let module = &shader.module;
    // An override with no default and no given value leaves open what depends on it.
    let specialised = match write::specialise(module, &info, options) {
        Err(error) if !options.constants.is_empty() => return Err(error.into()),
        result => result.ok(),
    };
    let tables = specialised.as_ref().and_then(|(module, info)| metal::write(module, info).ok());

    let mut entry_points = Vec::new();
    for index in 0..module.entry_points.len() {
        let mut described = entry_point(module, &info, index);
        let entry = &specialised.as_ref().map_or(module, |(module, _)| module).entry_points[index];
        let known = entry.stage.compute_like() && entry.workgroup_size_overrides.is_none();
        described["workgroupSize"] = json!(known.then_some(entry.workgroup_size));
        described["metal"] = json!(tables.as_ref().map(|(_, tables)| &tables[index]));
        entry_points.push(described);
    }
    let variables = module.global_variables.iter().map(|(_, variable)| variable);
    let bindings: Vec<_> =
        variables.filter(|v| resources::is_resource(v)).map(|v| resource(module, v)).collect();
    let overrides: Vec<_> = (module.overrides.iter())
        .map(|(_, o)| json!({ "name": o.name, "id": o.id, "type": module.to_ctx().type_to_string(o.ty) }))
        .collect();
    let structs: Vec<_> = (module.types.iter())
        .filter(|(_, ty)| ty.name.is_some() && matches!(ty.inner, TypeInner::Struct { .. }))
        .map(|(handle, _)| layout(module, handle))
        .collect();
    Ok(
        json!({ "entryPoints": entry_points, "bindings": bindings, "structs": structs, "overrides": overrides }),
    )
}

fn entry_point(module: &Module, info: &ModuleInfo, index: usize) -> Value {
    let entry = &module.entry_points[index];
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for argument in &entry.function.arguments {
        add_varyings(&mut inputs, module, &argument.name, argument.ty, &argument.binding);
    }
    if let Some(result) = &entry.function.result {
        add_varyings(&mut outputs, module, &None, result.ty, &result.binding);
    }
    let used: Vec<_> = (module.global_variables.iter())
        .filter(|(handle, v)| resources::is_resource(v) && !info.get_entry_point(index)[*handle].is_empty())
        .map(|(_, variable)| resources::name(variable))
        .collect();
    let stage = format!("{:?}", entry.stage).to_lowercase();
    json!({ "name": entry.name, "stage": stage, "inputs": inputs, "outputs": outputs, "bindings": used })
}

fn add_varyings(
    list: &mut Vec<Value>,
    module: &Module,
    name: &Option<String>,
    ty: Handle<Type>,
    binding: &Option<Binding>,
) {
    let (location, builtin) = match (binding, &module.types[ty].inner) {
        (Some(Binding::Location { location, .. }), _) => (Some(location), None),
        (Some(Binding::BuiltIn(builtin)), _) => (None, Some(builtin.to_wgsl_for_diagnostics())),
        (None, TypeInner::Struct { members, .. }) => {
            return members.iter().for_each(|m| add_varyings(list, module, &m.name, m.ty, &m.binding));
        }
        (None, _) => return,
    };
    let ty = module.to_ctx().type_to_string(ty);
    list.push(json!({ "name": name, "type": ty, "location": location, "builtin": builtin }));
}

fn resource(module: &Module, variable: &GlobalVariable) -> Value {
    let (kind, access) = match (variable.space, &module.types[variable.ty].inner) {
        (AddressSpace::Uniform, _) => ("uniform", StorageAccess::LOAD),
        (AddressSpace::Immediate, _) => ("push-constant", StorageAccess::LOAD),
        (AddressSpace::Storage { access }, _) => ("storage", access),
        (_, TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }) => {
            ("storage-texture", *access)
        }
        (_, TypeInner::Sampler { .. }) => ("sampler", StorageAccess::LOAD),
        (_, TypeInner::Image { .. }) => ("texture", StorageAccess::LOAD),
        _ => ("other", StorageAccess::LOAD),
    };
    let mut described = layout(module, variable.ty);
    described["name"] = resources::name(variable).into();
    described["group"] = variable.binding.map(|slot| slot.group).into();
    described["binding"] = variable.binding.map(|slot| slot.binding).into();
    described["kind"] = kind.into();
    described["access"] = match (access.contains(StorageAccess::LOAD), access.contains(StorageAccess::STORE))
    {
        (true, true) => "read-write",
        (false, true) => "write",
        _ => "read",
    }
    .into();
    described
}

/// One level of a type. A member that is a struct is found by its type's name, in `structs`.
fn layout(module: &Module, ty: Handle<Type>) -> Value {
    let mut described = shape(module, ty);
    if let TypeInner::Struct { members, .. } = &module.types[ty].inner {
        let members = members.iter().map(|member| {
            let mut described = shape(module, member.ty);
            described["name"] = member.name.as_deref().into();
            described["offset"] = member.offset.into();
            described
        });
        described["members"] = members.collect();
    }
    described
}

fn shape(module: &Module, ty: Handle<Type>) -> Value {
    let inner = &module.types[ty].inner;
    let mut described =
        json!({ "type": module.to_ctx().type_to_string(ty), "size": inner.size(module.to_ctx()) });
    if let TypeInner::Array { size, stride, .. } = inner {
        described["stride"] = (*stride).into();
        described["length"] =
            if let ArraySize::Constant(length) = size { length.get().into() } else { Value::Null };
    }
    described
}
