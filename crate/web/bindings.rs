use std::{
    cell::RefCell,
    hash::{DefaultHasher, Hasher},
    rc::Rc,
};

use rayfront_error::{Result, ensure};
use rayfront_gpu::{Bindings, Buffer, Resource, Sampling};
use wasm_bindgen::prelude::*;

use crate::{buffer::RawBuffer, gpu::RawGpu, options::Options, texture::RawTexture};

/// Adds the bindings of something that may have to be rebuilt first, such as a TLAS.
pub type Binder = Rc<dyn Fn(&mut Bindings) -> Result<()>>;

/// The resources of one call, which TypeScript gathers one by one.
#[wasm_bindgen]
#[derive(Clone, Default)]
pub struct RawBindings {
    named: RefCell<Bindings>,
    binders: RefCell<Vec<Binder>>,
    /// Of the plain values.
    hasher: RefCell<DefaultHasher>,
    versions: RefCell<Vec<Rc<dyn Fn() -> u64>>>,
}

#[wasm_bindgen]
impl RawBindings {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// `range` is `{ byteOffset, byteLength }`, and `least` the size of the variable's type.
    pub fn buffer(&self, name: String, buffer: &RawBuffer, range: JsValue, least: u32) -> Result<()> {
        let (offset, size) = buffer.range(&Options::new(range)?)?;
        check_size(&name, size, least)?;
        let buffer = buffer.0.clone();
        self.insert(name, Resource::Range(buffer.clone(), offset, size));
        self.hasher.borrow_mut().write(bytemuck::bytes_of(&[offset, size]));
        self.add_version(move || buffer.stamp());
        Ok(())
    }

    pub fn uniform(&self, name: String, bytes: &[u8], least: u32) -> Result<()> {
        check_size(&name, bytes.len() as u64, least)?;
        self.hasher.borrow_mut().write(bytes);
        self.insert(name, Resource::Bytes(bytes.into()));
        Ok(())
    }

    /// A buffer that lasts as long as the call.
    pub fn storage(&self, name: String, gpu: &RawGpu, bytes: &[u8], least: u32) -> Result<()> {
        check_size(&name, bytes.len() as u64, least)?;
        self.hasher.borrow_mut().write(bytes);
        self.insert(name, Resource::Buffer(Buffer::mirrored(&gpu.0, "a bound array", bytes)?));
        Ok(())
    }

    pub fn texture(&self, name: String, texture: &RawTexture) {
        let image = texture.0.clone();
        self.insert(name, (&image).into());
        self.add_version(move || image.stamp());
    }

    pub fn sampler(&self, name: String, sampling: JsValue) -> Result<()> {
        let sampling @ Sampling { wrap: [u, v], nearest } = Options::new(sampling)?.sampling()?;
        self.hasher.borrow_mut().write(&[u as u8, v as u8, nearest.into()]);
        self.insert(name, sampling.into());
        Ok(())
    }

    fn insert(&self, name: String, resource: Resource) {
        self.named.borrow_mut().insert(name.into(), resource);
    }
}

impl RawBindings {
    pub fn add_binder(&self, binder: impl Fn(&mut Bindings) -> Result<()> + 'static) {
        self.binders.borrow_mut().push(Rc::new(binder));
    }

    /// `version` changes with each edit of something that is bound.
    pub fn add_version(&self, version: impl Fn() -> u64 + 'static) {
        self.versions.borrow_mut().push(Rc::new(version));
    }

    /// Differs between two calls if anything bound does, or if JavaScript has edited it.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = self.hasher.borrow().clone();
        self.versions.borrow().iter().for_each(|version| hasher.write_u64(version()));
        hasher.finish()
    }

    /// Call it again after a lost device.
    pub fn resolve(&self) -> Result<Bindings> {
        let mut bindings = self.named.borrow().clone();
        self.binders.borrow().iter().try_for_each(|bind| bind(&mut bindings))?;
        Ok(bindings)
    }
}

fn check_size(name: &str, size: u64, least: u32) -> Result<()> {
    ensure!(size >= least.into(), OutOfRange, "`{name}` needs at least {least} bytes, and is given {size}");
    Ok(())
}
