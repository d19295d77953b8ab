//! Gives every resource a name and a binding, because users bind resources by name.

use std::collections::BTreeSet;

use naga::{AddressSpace, GlobalVariable, Module, ResourceBinding, TypeInner};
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
    let mut names = BTreeSet::new();
    for (_, variable) in module.global_variables.iter_mut().filter(|(_, variable)| is_resource(variable)) {
        if name(variable).is_empty() {
            let block = module.types[variable.ty].name.clone().filter(|name| !name.is_empty());
            variable.name = Some(block.unwrap_or_else(|| match variable.binding {
                Some(ResourceBinding { group, binding }) => format!("group{group}_binding{binding}"),
                None => "pushConstants".into(),
            }));
        }
        names.insert(name(variable).to_owned());
    }
    yield_names(module, &names);
}

/// naga's output uses each name once, and gives it to types and locals before it comes to resources.
fn yield_names(module: &mut Module, names: &BTreeSet<String>) {
    let is_wanted = |name: &Option<String>| name.as_ref().is_some_and(|name| names.contains(name));
    let types = module.types.iter().filter(|(_, ty)| is_wanted(&ty.name));
    for (handle, mut ty) in types.map(|(handle, ty)| (handle, ty.clone())).collect::<Vec<_>>() {
        ty.name = ty.name.map(|name| format!("{name}Block"));
        if module.types.get(&ty).is_none() {
            module.types.replace(handle, ty);
        }
    }
    for (_, function) in module.functions.iter_mut() {
        let arguments = function.arguments.iter_mut().map(|argument| &mut argument.name);
        let locals = function.local_variables.iter_mut().map(|(_, local)| &mut local.name);
        for name in arguments.chain(locals).filter(|name| is_wanted(name)).flatten() {
            name.push_str("Local");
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

/// naga writes `image0` as `image0_`. This restores the names that a host uses, unless the word is taken.
pub fn restore_names(module: &Module, wgsl: &str) -> String {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let taken: BTreeSet<_> = wgsl.split(|c| !in_word(c)).collect();
    let members = module.types.iter().flat_map(|(_, ty)| match &ty.inner {
        TypeInner::Struct { members, .. } => &members[..],
        _ => &[],
    });
    let originals: BTreeSet<_> = (module.global_variables.iter().map(|(_, variable)| name(variable)))
        .chain(members.filter_map(|member| member.name.as_deref()))
        .chain(module.overrides.iter().filter_map(|(_, it)| it.name.as_deref()))
        .chain(module.entry_points.iter().map(|entry| &*entry.name))
        .filter(|name| name.ends_with(|c: char| c.is_ascii_digit()) && !taken.contains(name))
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
