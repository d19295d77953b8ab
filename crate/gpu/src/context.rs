use std::{
    any::Any,
    cell::{Cell, RefCell},
    rc::Rc,
};

use rayfront_error::{Result, ensure};

use crate::{
    allocation::Ledger,
    device::{self, Link, Request},
    recorder::Recorder,
    recovery::Recovery,
};

/// A handle to the device, which stays valid when the device is lost and replaced.
#[derive(Clone)]
pub struct Gpu(pub(crate) Rc<Context>);

pub(crate) struct Context {
    pub instance: wgpu::Instance,
    pub request: Request,
    pub link: RefCell<Rc<Link>>,
    pub epoch: Cell<u32>,
    pub is_destroyed: Cell<bool>,
    pub ledger: Rc<Ledger>,
    pub recorder: RefCell<Recorder>,
    pub recovery: Recovery,
    shared: RefCell<Vec<Rc<dyn Any>>>,
}

impl Gpu {
    pub async fn new(request: Request) -> Result<Self> {
        let instance = device::instance();
        let link = device::connect(&instance, &request).await?;
        let recovery = Recovery::default();
        recovery.observe(&link);
        Ok(Self(Rc::new(Context {
            instance,
            request,
            link: RefCell::new(Rc::new(link)),
            epoch: Cell::new(1),
            is_destroyed: Cell::new(false),
            ledger: Rc::default(),
            recorder: RefCell::default(),
            recovery,
            shared: RefCell::default(),
        })))
    }

    pub(crate) fn link(&self) -> Rc<Link> {
        self.0.link.borrow().clone()
    }

    pub fn device(&self) -> wgpu::Device {
        self.link().device.clone()
    }

    pub fn queue(&self) -> wgpu::Queue {
        self.link().queue.clone()
    }

    pub fn limits(&self) -> wgpu::Limits {
        self.link().limits.clone()
    }

    /// The most bytes that one storage binding can hold.
    pub fn max_binding_size(&self) -> u64 {
        let limits = &self.link().limits;
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
    }

    pub fn memory_budget(&self) -> Option<u64> {
        self.0.request.memory_budget
    }

    /// Starts at 1 and grows whenever the device is replaced. What only the GPU held is then gone.
    pub fn epoch(&self) -> u32 {
        self.0.epoch.get()
    }

    /// Bytes in all live buffers and textures.
    pub fn bytes_held(&self) -> u64 {
        self.0.ledger.bytes.get()
    }

    /// Fails unless `other` is this same `Gpu`. `what` names the resource that came from `other`.
    pub fn check_owns(&self, other: &Self, what: &str) -> Result<()> {
        ensure!(Rc::ptr_eq(&self.0, &other.0), InvalidArgument, "{what} belongs to another gpu");
        Ok(())
    }

    /// The one `T` of this `Gpu`, such as a set of kernels, made on first use.
    pub fn shared<T: 'static>(&self, make: impl FnOnce(&Self) -> Result<T>) -> Result<Rc<T>> {
        self.check_alive()?;
        let known = self.0.shared.borrow().iter().find_map(|it| it.clone().downcast::<T>().ok());
        if let Some(known) = known {
            return Ok(known);
        }
        let made = Rc::new(make(self)?);
        self.0.shared.borrow_mut().push(made.clone());
        Ok(made)
    }

    pub fn check_alive(&self) -> Result<()> {
        ensure!(!self.0.is_destroyed.get(), Destroyed, "the gpu was destroyed");
        Ok(())
    }

    /// Frees the device. Shared values hold a `Gpu`, so dropping the last handle would not.
    pub fn destroy(&self) {
        self.0.is_destroyed.set(true);
        self.discard_recording();
        drop(self.0.shared.take());
        self.0.recovery.close();
        self.link().retire();
    }
}

/// A value that is made on first use, and again for each new device.
pub struct PerDevice<T>(RefCell<Option<(u32, Rc<T>)>>);

impl<T> Default for PerDevice<T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<T> PerDevice<T> {
    /// The value, if it was made for the current device.
    pub fn peek(&self, gpu: &Gpu) -> Option<Rc<T>> {
        self.0.borrow().as_ref().filter(|(epoch, _)| *epoch == gpu.epoch()).map(|(_, value)| value.clone())
    }

    pub fn get(&self, gpu: &Gpu, make: impl FnOnce() -> Result<T>) -> Result<Rc<T>> {
        if let Some(value) = self.peek(gpu) {
            return Ok(value);
        }
        gpu.check_alive()?;
        self.clear();
        let value = Rc::new(make()?);
        self.0.replace(Some((gpu.epoch(), value.clone())));
        Ok(value)
    }

    pub fn clear(&self) {
        drop(self.0.take());
    }
}
