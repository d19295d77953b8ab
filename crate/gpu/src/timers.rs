//! GPU time for each kernel label.

use std::rc::Rc;

use rayfront_error::{Result, ensure};

use crate::{Gpu, allocation::Allocation};

/// The most that a query set may hold.
const STAMPS_A_SET: usize = 4096;
/// Passes past this many between two readings go untimed, which bounds the memory of a forgotten timer.
const MAX_PASSES: usize = 4 * STAMPS_A_SET;

#[derive(Default)]
pub(crate) struct Timers {
    pub is_on: bool,
    sets: Vec<wgpu::QuerySet>,
    labels: Vec<Rc<str>>,
}

#[derive(Clone, Debug)]
pub struct Timing {
    pub label: Rc<str>,
    pub milliseconds: f64,
    pub passes: u32,
}

impl Timers {
    /// Where the next pass writes its two timestamps.
    pub fn next_pair(&mut self, gpu: &Gpu, label: &Rc<str>) -> Option<(wgpu::QuerySet, u32)> {
        if !self.is_on || self.labels.len() == MAX_PASSES {
            return None;
        }
        let stamp = 2 * self.labels.len();
        if stamp / STAMPS_A_SET == self.sets.len() {
            let (ty, count) = (wgpu::QueryType::Timestamp, STAMPS_A_SET as u32);
            self.sets.push(gpu.device().create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty,
                count,
            }));
        }
        self.labels.push(label.clone());
        Some((self.sets[stamp / STAMPS_A_SET].clone(), (stamp % STAMPS_A_SET) as u32))
    }
}

impl Gpu {
    /// Turns timing on or off, and forgets what was timed.
    pub fn set_timing(&self, is_on: bool) -> Result<()> {
        let can_time = self.device().features().contains(wgpu::Features::TIMESTAMP_QUERY);
        ensure!(can_time || !is_on, Unsupported, "timers need the feature timestamp-query");
        self.flush();
        let timers = &mut self.0.recorder.borrow_mut().timers;
        timers.is_on = is_on;
        timers.labels.clear();
        Ok(())
    }

    /// Totals since the last reading, in order of first use.
    pub fn read_timers(&self) -> impl Future<Output = Result<Vec<Timing>>> + use<> {
        let (sets, labels) = {
            let timers = &mut self.0.recorder.borrow_mut().timers;
            (timers.sets.clone(), std::mem::take(&mut timers.labels))
        };
        let size = 16 * labels.len().max(1) as u64;
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved = Allocation::buffer(self, "timers", size, usage);
        let target = resolved.for_command();
        let readback = self.read_back(size, |encoder, staging| {
            for (index, chunk) in labels.chunks(STAMPS_A_SET / 2).enumerate() {
                let offset = (8 * index * STAMPS_A_SET) as u64;
                encoder.resolve_query_set(&sets[index], 0..2 * chunk.len() as u32, target, offset);
            }
            encoder.copy_buffer_to_buffer(target, 0, staging, 0, size);
        });
        let milliseconds_a_tick = f64::from(self.link().queue.get_timestamp_period()) * 1e-6;
        async move {
            let mut timings: Vec<Timing> = Vec::new();
            for (label, [start, end]) in labels.into_iter().zip(readback.values::<[u64; 2]>().await?) {
                let at = timings.iter().position(|timing| timing.label == label).unwrap_or_else(|| {
                    timings.push(Timing { label, milliseconds: 0.0, passes: 0 });
                    timings.len() - 1
                });
                timings[at].milliseconds += end.saturating_sub(start) as f64 * milliseconds_a_tick;
                timings[at].passes += 1;
            }
            Ok(timings)
        }
    }
}
