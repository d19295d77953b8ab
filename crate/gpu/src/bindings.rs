//! Resources by the names of the variables that they are bound to.

use std::{borrow::Cow, rc::Rc};

use bytemuck::Pod;
use rayfront_error::{Result, bail, ensure};
use rayfront_shader::{Binding, BindingKind};

use crate::{
    Buffer, Gpu, Image, Sampling, Table,
    allocation::Allocation,
    buffer::EMPTY_BINDING_SIZE,
    layout::view_dimension,
    sampler::{Sampler, sampler},
};

#[derive(Clone)]
pub enum Resource {
    Buffer(Buffer),
    /// An offset, which is a multiple of 256, and a size, in bytes.
    Range(Buffer, u64, u64),
    /// The value of a uniform, for one dispatch.
    Bytes(Rc<[u8]>),
    Image(Image),
    Table(Table),
    Sampler(Sampling),
}

impl From<&Buffer> for Resource {
    fn from(buffer: &Buffer) -> Self {
        Self::Buffer(buffer.clone())
    }
}

impl From<&Image> for Resource {
    fn from(image: &Image) -> Self {
        Self::Image(image.clone())
    }
}

impl From<&Table> for Resource {
    fn from(table: &Table) -> Self {
        Self::Table(table.clone())
    }
}

impl From<Sampling> for Resource {
    fn from(sampling: Sampling) -> Self {
        Self::Sampler(sampling)
    }
}

/// A kernel takes the names that it declares and ignores the rest, so one set can serve many kernels.
/// The heap binds itself.
#[derive(Clone, Default)]
pub struct Bindings(Vec<(Cow<'static, str>, Resource)>);

impl Bindings {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with(mut self, name: &'static str, resource: impl Into<Resource>) -> Self {
        self.insert(name.into(), resource.into());
        self
    }

    pub fn uniform<T: Pod>(mut self, name: &'static str, value: &T) -> Self {
        self.set_uniform(name, value);
        self
    }

    pub fn set(&mut self, name: &'static str, resource: impl Into<Resource>) {
        self.insert(name.into(), resource.into());
    }

    pub fn set_uniform<T: Pod>(&mut self, name: &'static str, value: &T) {
        self.insert(name.into(), Resource::Bytes(bytemuck::bytes_of(value).into()));
    }

    pub fn insert(&mut self, name: Cow<'static, str>, resource: Resource) {
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => *old = resource,
            None => self.0.push((name, resource)),
        }
    }

    pub fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|(name, resource)| self.insert(name.clone(), resource.clone()));
    }

    pub fn get(&self, name: &str) -> Option<&Resource> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, resource)| resource)
    }
}

/// A resource, made ready for one binding of one dispatch.
pub(crate) enum Bound {
    Buffer {
        allocation: Rc<Allocation<wgpu::Buffer>>,
        offset: u64,
        size: u64,
    },
    Bytes(Rc<[u8]>),
    Texture {
        allocation: Rc<Allocation<wgpu::Texture>>,
        dimension: wgpu::TextureViewDimension,
        as_srgb: bool,
    },
    Sampler(Rc<Sampler>),
}

pub(crate) fn resolve(gpu: &Gpu, binding: &Binding, resource: &Resource) -> Result<Bound> {
    use BindingKind::{Sampler, Storage, StorageTexture, Texture, Uniform};
    let Binding { name, kind, .. } = binding;
    let check_size = |size: u64| {
        let limits = &gpu.link().limits;
        let most =
            if *kind == Uniform { limits.max_uniform_buffer_binding_size } else { gpu.max_binding_size() };
        ensure!(
            size <= most,
            LimitExceeded,
            "`{name}` is {size} bytes, and a binding on this device holds {most}"
        );
        Ok(())
    };
    let range = |buffer: &Buffer, offset: u64, size: u64| {
        gpu.check_owns(buffer.gpu(), name)?;
        buffer.check_range(offset, size)?;
        check_size(size)?;
        ensure!(
            offset.is_multiple_of(256),
            InvalidArgument,
            "the offset of `{name}` must be a multiple of 256"
        );
        let (offset, size) = if size == 0 { (0, EMPTY_BINDING_SIZE) } else { (offset, size) };
        Ok(Bound::Buffer { allocation: buffer.allocation()?, offset, size })
    };
    let texture = |allocation, dimension| Bound::Texture {
        allocation,
        dimension: view_dimension(dimension),
        as_srgb: false,
    };
    match (kind, resource) {
        (Uniform | Storage(_), Resource::Buffer(buffer)) => range(buffer, 0, buffer.size()),
        (Uniform | Storage(_), Resource::Range(buffer, offset, size)) => range(buffer, *offset, *size),
        (Uniform, Resource::Bytes(bytes)) => {
            ensure!(bytes.len() <= 1 << 16, LimitExceeded, "the value of `{name}` is over 64 KiB");
            Ok(Bound::Bytes(bytes.clone()))
        }
        (Texture(dimension, _) | StorageTexture { dimension, .. }, Resource::Image(image)) => {
            gpu.check_owns(image.gpu(), name)?;
            Ok(texture(
                if kind.is_writable() { image.for_writing()? } else { image.for_reading()? },
                *dimension,
            ))
        }
        (Texture(dimension, _) | StorageTexture { dimension, .. }, Resource::Table(table)) => {
            Ok(texture(table.allocation()?, *dimension))
        }
        (Sampler, Resource::Sampler(sampling)) => Ok(Bound::Sampler(sampler(gpu, *sampling)?)),
        (Uniform | Storage(_), _) => bail!(InvalidArgument, "`{name}` needs a buffer"),
        (Sampler, _) => bail!(InvalidArgument, "`{name}` needs a sampler"),
        _ => bail!(InvalidArgument, "`{name}` needs a texture"),
    }
}
