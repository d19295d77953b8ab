//! What a `var` declaration asks the host to bind.

use crate::token::Token;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub name: String,
    pub kind: BindingKind,
    /// False for the library's own bindings.
    pub is_users: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Uniform,
    Storage(Access),
    Texture(Dimension, Texel),
    StorageTexture { dimension: Dimension, format: String, access: Access },
    Sampler,
}

impl BindingKind {
    pub fn is_writable(&self) -> bool {
        matches!(self, Self::Storage(access) | Self::StorageTexture { access, .. } if *access != Access::Read)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Plane,
    Array,
    Cube,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texel {
    /// A float texture that is only loaded from is bound as unfilterable, which admits 32-bit formats.
    Float {
        is_filtered: bool,
    },
    Uint,
    Sint,
}

/// `space` is the `<...>` after `var`, and `rest` is what follows the name.
pub(crate) fn kind(space: &[Token], rest: &[Token]) -> Result<Option<BindingKind>, &'static str> {
    let word = |at: usize| rest.get(at).map_or("", |token| token.text);
    let access = |word: &str| match word {
        "write" => Access::Write,
        "read_write" => Access::ReadWrite,
        _ => Access::Read,
    };
    if let Some(address_space) = space.get(1) {
        return Ok(match address_space.text {
            "uniform" => Some(BindingKind::Uniform),
            "storage" => Some(BindingKind::Storage(access(space.get(3).map_or("", |token| token.text)))),
            _ => None,
        });
    }
    let texel = match word(3) {
        "u32" => Texel::Uint,
        "i32" => Texel::Sint,
        _ => Texel::Float { is_filtered: false },
    };
    let storage = |dimension| BindingKind::StorageTexture {
        dimension,
        format: word(3).into(),
        access: access(word(5)),
    };
    Ok(Some(match word(1) {
        "sampler" => BindingKind::Sampler,
        "texture_2d" => BindingKind::Texture(Dimension::Plane, texel),
        "texture_2d_array" => BindingKind::Texture(Dimension::Array, texel),
        "texture_cube" => BindingKind::Texture(Dimension::Cube, texel),
        "texture_storage_2d" => storage(Dimension::Plane),
        "texture_storage_2d_array" => storage(Dimension::Array),
        _ => {
            return Err("a global `var` needs an address space, or the type `sampler`, `texture_2d`, \
                `texture_2d_array`, `texture_cube`, `texture_storage_2d` or `texture_storage_2d_array`");
        }
    }))
}
