use std::rc::Rc;

use bytemuck::Pod;
use futures_channel::oneshot;
use rayfront_error::{Result, bail};

use crate::{Gpu, allocation::Allocation, device::Link};

/// A copy of GPU data as it was when the readback was made, on its way to the CPU.
pub struct Readback {
    gpu: Gpu,
    link: Rc<Link>,
    staging: Allocation<wgpu::Buffer>,
    size: u64,
    mapping: oneshot::Receiver<bool>,
    is_mapped: Option<bool>,
}

impl Readback {
    /// Whether [`Readback::view`] would finish at once.
    pub fn is_ready(&mut self) -> bool {
        let _ = self.link.device.poll(wgpu::PollType::Poll);
        self.is_mapped = self.is_mapped.or_else(|| self.mapping.try_recv().unwrap_or(Some(false)));
        self.is_mapped.is_some()
    }

    /// The data, without waiting: `None` until it is ready, and if it was lost.
    pub fn peek<T: Pod>(&mut self) -> Option<T> {
        let view =
            (self.is_ready() && self.is_mapped?).then(|| self.staging.raw.get_mapped_range(..).ok())??;
        Some(bytemuck::pod_read_unaligned(view.get(..size_of::<T>())?))
    }

    /// Lends the mapped bytes to `read`. In a browser, `as_uint8array` avoids a copy into wasm memory.
    pub async fn view<R>(mut self, read: impl FnOnce(&wgpu::BufferView) -> R) -> Result<R> {
        self.wait().await?;
        match self.staging.raw.get_mapped_range(..) {
            Ok(view) => Ok(read(&view)),
            Err(_) => bail!(DeviceLost, "the device was lost during a readback"),
        }
    }

    pub async fn values<T: Pod>(self) -> Result<Vec<T>> {
        let mut values = vec![T::zeroed(); self.size as usize / size_of::<T>()];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
        self.view(|view| {
            #[cfg(target_arch = "wasm32")]
            view.as_uint8array().subarray(0, bytes.len() as u32).copy_to(bytes);
            #[cfg(not(target_arch = "wasm32"))]
            bytes.copy_from_slice(&view[..bytes.len()]);
        })
        .await?;
        Ok(values)
    }

    async fn is_mapped(&mut self) -> bool {
        let _ = self.link.device.poll(wgpu::PollType::wait_indefinitely());
        match self.is_mapped {
            Some(known) => known,
            None => (&mut self.mapping).await.unwrap_or(false),
        }
    }

    async fn wait(&mut self) -> Result<()> {
        let allocations = self.gpu.allocations();
        let is_mapped = self.is_mapped().await;
        allocations.await;
        self.gpu.check_alive()?;
        if is_mapped {
            return Ok(());
        }
        // A device that cannot map four bytes either is lost, whether or not it has said so yet.
        if Rc::ptr_eq(&self.link, &self.gpu.link()) && self.gpu.read_back(4, |_, _| {}).is_mapped().await {
            bail!(OutOfMemory, "there is no memory to read back {} bytes", self.size);
        }
        self.gpu.mark_lost(&self.link);
        bail!(DeviceLost, "the device was lost during a readback")
    }
}

impl Gpu {
    /// Submits what is recorded, and then `copy`, which fills the staging buffer that it is given.
    pub(crate) fn read_back(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Readback {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let staging = Allocation::buffer(self, "readback", size.max(4), usage);
        self.record(|encoder| copy(encoder, &staging.raw));
        self.flush();
        let (sender, mapping) = oneshot::channel();
        staging.raw.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result.is_ok()));
        Readback { gpu: self.clone(), link: self.link(), staging, size, mapping, is_mapped: None }
    }

    /// Becomes ready when all work recorded so far is done.
    pub fn fence(&self) -> Readback {
        let ring = self.reserve_uniforms(0);
        self.read_back(4, |encoder, staging| encoder.copy_buffer_to_buffer(&ring.raw, 0, staging, 0, 4))
    }

    /// Waits for all work recorded so far.
    pub fn finish(&self) -> impl Future<Output = Result<()>> + use<> {
        self.fence().view(|_| ())
    }
}
