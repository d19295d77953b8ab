//! Errors from the device, and its replacement when it is lost.

use std::{
    cell::{Cell, RefCell},
    pin::Pin,
    rc::Rc,
    sync::{Arc, atomic::Ordering},
};

use futures_channel::{mpsc, oneshot};
use rayfront_error::{Code, Error, Result, bail, ensure, error};

use crate::{
    Gpu,
    device::{self, Link},
};

/// Work that keeps killing the device must not be tried for ever.
const MAX_RETRIES: u32 = 2;

const NO_MEMORY: &str = "the GPU is out of memory";

#[derive(Clone, Debug)]
pub enum Event {
    Lost(String),
    /// The GPU works again, after a lost device or a lack of memory. What only it held is gone.
    Restored,
    /// A failure that no call was waiting for.
    Error(Error),
}

pub(crate) struct Recovery {
    sender: mpsc::UnboundedSender<Event>,
    receiver: RefCell<Option<mpsc::UnboundedReceiver<Event>>>,
    /// `Some` while a new device is being requested.
    waiting: RefCell<Option<Vec<oneshot::Sender<Result<()>>>>>,
    /// Whether the last epoch ended for lack of memory, and not with its device.
    was_out_of_memory: Cell<bool>,
    #[cfg(target_arch = "wasm32")]
    audit: crate::audit::Audit,
}

impl Default for Recovery {
    fn default() -> Self {
        let (sender, receiver) = mpsc::unbounded();
        Self {
            #[cfg(target_arch = "wasm32")]
            audit: crate::audit::Audit::new({
                let sender = sender.clone();
                move || drop(sender.unbounded_send(Event::Error(error!(OutOfMemory, "{NO_MEMORY}"))))
            }),
            sender,
            receiver: RefCell::new(Some(receiver)),
            waiting: RefCell::default(),
            was_out_of_memory: Cell::new(false),
        }
    }
}

impl Recovery {
    pub fn observe(&self, link: &Link) {
        let (sender, is_lost) = (self.sender.clone(), link.is_lost.clone());
        link.device.set_device_lost_callback(move |_, message| {
            if !is_lost.swap(true, Ordering::Relaxed) {
                let _ = sender.unbounded_send(Event::Lost(message));
            }
        });
        let sender = self.sender.clone();
        link.device.on_uncaptured_error(Arc::new(move |cause| {
            let _ = sender.unbounded_send(Event::Error(from_wgpu(cause)));
        }));
    }

    pub fn close(&self) {
        self.sender.close_channel();
    }
}

fn from_wgpu(cause: wgpu::Error) -> Error {
    match cause {
        wgpu::Error::OutOfMemory { .. } => error!(OutOfMemory, "{NO_MEMORY}"),
        wgpu::Error::Validation { description, .. } | wgpu::Error::Internal { description, .. } => {
            error!(GpuError, "{description}")
        }
    }
}

impl Gpu {
    /// True from the loss of a device until its replacement.
    pub fn is_lost(&self) -> bool {
        self.link().is_lost.load(Ordering::Relaxed)
    }

    /// Passes on a failure that no call is waiting for, as an [`Event::Error`].
    pub fn report(&self, error: Error) {
        self.emit(Event::Error(error));
    }

    fn emit(&self, event: Event) {
        let _ = self.0.recovery.sender.unbounded_send(event);
    }

    /// For a loss that a readback noticed before the device announced it.
    pub(crate) fn mark_lost(&self, link: &Link) {
        if !link.is_lost.swap(true, Ordering::Relaxed) {
            self.emit(Event::Lost("a readback failed".into()));
        }
    }

    /// Delivers events, and replaces the device when it is lost, until [`Gpu::destroy`]. An error that
    /// recurs, as one in every frame does, is delivered once.
    pub async fn watch(&self, mut deliver: impl FnMut(Event)) {
        let Some(mut receiver) = self.0.recovery.receiver.take() else { return };
        let mut recent: Vec<Error> = Vec::new();
        while let Ok(event) = receiver.recv().await {
            if let Event::Error(error) = &event {
                self.note(error);
                if recent.contains(error) {
                    continue;
                }
                recent.truncate(15);
                recent.insert(0, error.clone());
            }
            let needs_device = matches!(event, Event::Lost(_));
            deliver(event);
            if needs_device && let Err(error) = self.ready().await {
                self.report(error);
            }
        }
    }

    /// Waits until there is a working device.
    pub async fn ready(&self) -> Result<()> {
        self.check_alive()?;
        if !self.is_lost() {
            return Ok(());
        }
        let (sender, outcome) = oneshot::channel();
        let is_first = {
            let mut waiting = self.0.recovery.waiting.borrow_mut();
            let waiting = waiting.get_or_insert_default();
            waiting.push(sender);
            waiting.len() == 1
        };
        if is_first {
            let result = self.replace_device().await;
            for sender in self.0.recovery.waiting.take().into_iter().flatten() {
                let _ = sender.send(result.clone());
            }
        }
        outcome.await.unwrap_or_else(|_| self.check_alive())
    }

    async fn replace_device(&self) -> Result<()> {
        let link = (device::connect(&self.0.instance, &self.0.request).await)
            .map_err(|cause| error!(DeviceLost, "the device was lost and not replaced: {}", cause.message))?;
        self.check_alive().inspect_err(|_| link.device.destroy())?;
        self.0.recovery.observe(&link);
        self.discard_recording();
        self.0.link.replace(Rc::new(link)).retire();
        self.begin_epoch(false);
        Ok(())
    }

    /// Makes a buffer or a texture.
    pub(crate) fn allocate<T>(&self, make: impl FnOnce(&wgpu::Device) -> T) -> T {
        let device = &self.link().device;
        #[cfg(target_arch = "wasm32")]
        return self.0.recovery.audit.allocate(device, || make(device));
        #[cfg(not(target_arch = "wasm32"))]
        make(device)
    }

    /// Ends once every allocation so far that failed has been reported.
    pub(crate) fn allocations(&self) -> impl Future<Output = ()> + use<> {
        #[cfg(target_arch = "wasm32")]
        return self.0.recovery.audit.answered();
        #[cfg(not(target_arch = "wasm32"))]
        std::future::ready(())
    }

    /// A failed allocation leaves an invalid object, which voids every submission that uses it, and nobody knows
    /// which that was. So all resources rebuild themselves, as for a new device.
    fn note(&self, error: &Error) {
        if error.code == Code::OutOfMemory {
            self.discard_recording();
            self.begin_epoch(true);
        }
    }

    fn lacked_memory(&self) -> bool {
        !self.is_lost() && self.0.recovery.was_out_of_memory.get()
    }

    fn begin_epoch(&self, is_out_of_memory: bool) {
        self.0.recovery.was_out_of_memory.set(is_out_of_memory);
        self.0.epoch.update(|epoch| epoch + 1);
        self.emit(Event::Restored);
    }

    /// Runs `job`, and again from its start if the device is lost before it ends.
    pub async fn retrying<T>(&self, mut job: impl AsyncFnMut() -> Result<T>) -> Result<T> {
        let mut retries = 0;
        loop {
            let epoch = self.next_attempt().await?;
            let result = job().await;
            if !self.must_retry(epoch, result.as_ref().err(), retries)? {
                return result;
            }
            retries += 1;
        }
    }

    // These two are not generic, so each job does not bring a copy.
    fn next_attempt(&self) -> Pin<Box<dyn Future<Output = Result<u32>> + '_>> {
        Box::pin(async { self.ready().await.map(|()| self.epoch()) })
    }

    fn must_retry(&self, epoch: u32, error: Option<&Error>, retries: u32) -> Result<bool> {
        let is_interrupted = match error.map(|error| error.code) {
            None | Some(Code::GpuError) => self.epoch() != epoch,
            Some(code) => code == Code::DeviceLost,
        };
        if is_interrupted && retries == MAX_RETRIES {
            ensure!(!self.lacked_memory(), OutOfMemory, "{NO_MEMORY}");
            bail!(DeviceLost, "the device was lost {} times during this work", retries + 1);
        }
        Ok(is_interrupted)
    }

    /// Runs and submits `work` now. The future adds the errors that the device finds in it.
    pub fn checked<T: 'static>(
        &self,
        work: impl FnOnce() -> Result<T>,
    ) -> Pin<Box<dyn Future<Output = Result<T>>>> {
        let scopes = self.open_scopes();
        let result = work();
        let verdict = self.close_scopes(scopes);
        Box::pin(async move {
            let value = result?;
            verdict.await.map(|()| value)
        })
    }

    fn open_scopes(&self) -> [wgpu::ErrorScopeGuard; 3] {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        self.flush();
        [Validation, Internal, OutOfMemory].map(|filter| self.link().device.push_error_scope(filter))
    }

    fn close_scopes(
        &self,
        mut scopes: [wgpu::ErrorScopeGuard; 3],
    ) -> impl Future<Output = Result<()>> + use<> {
        self.flush();
        // Lack of memory goes first, as validation errors follow from it.
        scopes.reverse();
        let verdicts = scopes.map(wgpu::ErrorScopeGuard::pop);
        let (gpu, epoch) = (self.clone(), self.epoch());
        async move {
            for verdict in verdicts {
                if let Some(cause) = verdict.await {
                    gpu.allocations().await;
                    ensure!(gpu.epoch() == epoch || !gpu.lacked_memory(), OutOfMemory, "{NO_MEMORY}");
                    return Err(from_wgpu(cause)).inspect_err(|error| gpu.note(error));
                }
            }
            Ok(())
        }
    }
}
