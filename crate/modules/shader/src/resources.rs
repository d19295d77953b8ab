//! Gives every resource a name and a binding, because users bind resources by name.

use naga::{AddressSpace, GlobalVariable, Module, ResourceBinding};
use rayfront_error::{Result, ensure};

use crate::options::Slot;

pub fn is_resource(variable: &GlobalVariable) -> bool {
    variable.binding.is_some() || variable.space == AddressSpace::Immediate
}

pub fn name(variable: &GlobalVariable) -> &str {
    variable.name.as_deref().unwrap_or_default()
}

/// A GLSL block with no instance name goes by its block name, and stripped SPIR-V by its binding.
pub fn name_all(module: &mut Module) {
    for (_, variable) in module.global_variables.iter_mut() {
        if !is_resource(variable) || !name(variable).is_empty() {
            continue;
        }
        let mut block = module.types[variable.ty].clone();
        variable.name = block.name.take().filter(|name| !name.is_empty());
        if let Some(name) = &variable.name {
            // Types and variables share one namespace in WGSL.
            block.name = Some(format!("{name}Block{}", variable.ty.index()));
            module.types.replace(variable.ty, block);
        } else {
            variable.name = Some(match variable.binding {
                Some(ResourceBinding { group, binding }) => format!("group{group}_binding{binding}"),
                None => "pushConstants".into(),
            });
        }
    }
}

/// Makes push constants uniform buffers: at `wanted`, or else after the last binding of group 0.
pub fn bind_push_constants(module: &mut Module, wanted: Option<Slot>) -> Result<()> {
    let taken: Vec<_> = module.global_variables.iter().filter_map(|(_, variable)| variable.binding).collect();
    let next = taken.iter().filter(|slot| slot.group == 0).map(|slot| slot.binding.saturating_add(1)).max();
    let Slot { group, binding } = wanted.unwrap_or(Slot { group: 0, binding: next.unwrap_or(0) });
    for (_, variable) in module.global_variables.iter_mut() {
        if variable.space == AddressSpace::Immediate {
            let slot = ResourceBinding { group, binding };
            ensure!(
                !taken.contains(&slot),
                InvalidArgument,
                "pushConstants: binding {binding} of group {group} is taken"
            );
            (variable.space, variable.binding) = (AddressSpace::Uniform, Some(slot));
        }
    }
    Ok(())
}

/// naga writes `image0` as `image0_`. This restores the names of resources, unless WGSL uses the word.
pub fn restore_names(module: &Module, wgsl: &str) -> String {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let originals: Vec<_> = (module.global_variables.iter())
        .filter(|(_, variable)| is_resource(variable))
        .map(|(_, variable)| name(variable))
        .filter(|name| name.ends_with(|c: char| c.is_ascii_digit()))
        .filter(|name| !naga::keywords::wgsl::BUILTIN_IDENTIFIERS.contains(name))
        .collect();
    let mut restored = String::with_capacity(wgsl.len());
    for piece in wgsl.split_inclusive(|c| !in_word(c)) {
        let (word, separator) = piece.split_at(piece.trim_end_matches(|c| !in_word(c)).len());
        restored.extend([
            word.strip_suffix('_').filter(|name| originals.contains(name)).unwrap_or(word),
            separator,
        ]);
    }
    restored
}
