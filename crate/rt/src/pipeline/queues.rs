use std::{
    cell::RefCell,
    rc::{Rc, Weak},
};

use rayfront_error::Result;
use rayfront_gpu::{Bindings, Buffer, Gpu, Kernel};
use rayfront_shader::Program;

use super::room::Plan;
use crate::WGSL;

/// The queues, and the kernels that hold no stage. A wave leaves nothing in the queues, so all pipelines of a
/// `Gpu` share one set, which goes with the last of them.
pub(super) struct Queues {
    buffers: [Buffer; 3],
    pub arguments: Buffer,
    pub prep: Kernel,
    pub commit: Kernel,
    pub present: Kernel,
}

impl Queues {
    pub fn of(gpu: &Gpu) -> Result<Rc<Self>> {
        let known = gpu.shared(|_| Ok(RefCell::new(Weak::<Self>::new())))?;
        if let Some(queues) = known.borrow().upgrade() {
            return Ok(queues);
        }
        let buffer = || Buffer::scratch(gpu, "a ray queue", 0);
        let kernel = |label, file, entry| -> Result<_> {
            Ok(Kernel::new(
                gpu,
                label,
                Program::new(&[rayfront_gpu::WGSL, WGSL]).import(file)?.link(&[entry])?,
                &[],
            ))
        };
        let queues = Rc::new(Self {
            buffers: [buffer()?, buffer()?, buffer()?],
            arguments: Buffer::scratch(gpu, "the dispatch arguments", 24)?,
            prep: kernel("prep", "rt/prep", "rtPrepKernel")?,
            commit: kernel("resolve", "rt/commit", "rtCommitKernel")?,
            present: kernel("resolve", "rt/present", "rtPresentKernel")?,
        });
        known.replace(Rc::downgrade(&queues));
        Ok(queues)
    }

    /// Makes room for a wave, and binds the queues.
    pub fn bind(&self, plan: &Plan, bindings: &mut Bindings) -> Result<()> {
        for ((buffer, name), size) in
            self.buffers.iter().zip(["rtQueue", "rtCells", "rtTally"]).zip(plan.bytes)
        {
            buffer.reserve(size)?;
            bindings.set(name, buffer);
        }
        bindings.set("rtArguments", &self.arguments);
        Ok(())
    }

    pub fn release(&self) -> Result<()> {
        self.buffers.iter().try_for_each(|buffer| buffer.reset(0))
    }

    pub fn tally(&self) -> &Buffer {
        &self.buffers[2]
    }
}
