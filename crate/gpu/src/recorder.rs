//! The one command encoder that all work goes into, and the uniform values of its dispatches.

use std::rc::Rc;

use crate::{Gpu, allocation::Allocation, timers::Timers};

/// Room for the uniform values of one submission. A dispatch with 8 bindings of 64 KiB fits.
const RING_BYTES: usize = 1 << 19;
/// The largest `minUniformBufferOffsetAlignment` that WebGPU allows.
const RING_ALIGNMENT: usize = 256;

#[derive(Default)]
pub(crate) struct Recorder {
    /// Declared before the encoder, so that it ends first.
    pass: Option<(Rc<str>, wgpu::ComputePass<'static>)>,
    encoder: Option<wgpu::CommandEncoder>,
    ring: Option<Rc<Allocation<wgpu::Buffer>>>,
    uniforms: Vec<u8>,
    pub timers: Timers,
}

impl Recorder {
    fn encoder(&mut self, gpu: &Gpu) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        self.encoder.get_or_insert_with(|| gpu.link().device.create_command_encoder(&Default::default()))
    }

    /// The open compute pass. Timestamps are per pass, so while timing each label gets its own.
    pub fn pass(&mut self, gpu: &Gpu, label: &Rc<str>) -> &mut wgpu::ComputePass<'static> {
        let open = self.pass.take().filter(|(open, _)| !self.timers.is_on || open == label);
        let pass = open.map(|(_, pass)| pass).unwrap_or_else(|| {
            let stamps = self.timers.next_pair(gpu, label);
            let timestamp_writes =
                stamps.as_ref().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(*first),
                    end_of_pass_write_index: Some(first + 1),
                });
            let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
            self.encoder(gpu).begin_compute_pass(&descriptor).forget_lifetime()
        });
        &mut self.pass.insert((label.clone(), pass)).1
    }

    /// The offset of `bytes` in the ring, after [`Gpu::reserve_uniforms`].
    pub fn push_uniform(&mut self, bytes: &[u8]) -> u32 {
        let offset = self.uniforms.len();
        self.uniforms.extend_from_slice(bytes);
        self.uniforms.resize(offset + ring_size(bytes), 0);
        offset as u32
    }
}

pub(crate) fn ring_size(bytes: &[u8]) -> usize {
    bytes.len().max(1).next_multiple_of(RING_ALIGNMENT)
}

impl Gpu {
    /// Records commands that are not dispatches. Get their resources first: making one may submit.
    pub(crate) fn record(&self, commands: impl FnOnce(&mut wgpu::CommandEncoder)) {
        commands(self.0.recorder.borrow_mut().encoder(self));
    }

    /// The ring, with room for `bytes` more.
    pub(crate) fn reserve_uniforms(&self, bytes: usize) -> Rc<Allocation<wgpu::Buffer>> {
        if self.0.recorder.borrow().uniforms.len() + bytes > RING_BYTES {
            self.flush();
        }
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC;
        let make = || Rc::new(Allocation::buffer(self, "uniforms", RING_BYTES as u64, usage));
        self.0.recorder.borrow_mut().ring.get_or_insert_with(make).clone()
    }

    /// Submits what has been recorded.
    pub fn flush(&self) {
        let recorder = &mut *self.0.recorder.borrow_mut();
        recorder.pass = None;
        if let Some(encoder) = recorder.encoder.take() {
            let queue = &self.link().queue;
            if let Some(ring) = recorder.ring.as_ref().filter(|_| !recorder.uniforms.is_empty()) {
                queue.write_buffer(&ring.raw, 0, &recorder.uniforms);
            }
            queue.submit([encoder.finish()]);
        }
        recorder.uniforms.clear();
        self.0.ledger.end_batch();
    }

    /// Submits `work` by itself. One invalid command voids its whole submission, so a user's commands must not
    /// share one with ours.
    pub fn isolated<T>(&self, work: impl FnOnce() -> T) -> T {
        self.flush();
        let result = work();
        self.flush();
        result
    }

    /// Forgets all that was recorded for a device that is gone.
    pub(crate) fn discard_recording(&self) {
        let was_timing = self.0.recorder.take().timers.is_on;
        self.0.recorder.borrow_mut().timers.is_on = was_timing;
        self.0.ledger.end_batch();
    }
}
