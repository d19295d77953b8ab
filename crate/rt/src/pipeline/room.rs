//! How many launches fit in a wave, so that no ray is ever dropped.
//!
//! Stages that write to resources must run exactly once, so each launch gets room for the most rays that
//! `maxEmits` allows. Other stages get the room that has been enough so far, and a wave that overflows is done
//! again with more.
//!
//! Where paths never branch, a wave has more launches than its queues hold, and new ones take the places of those
//! that have ended. Fewer turns then trace only a few rays, which takes nearly as long as tracing many.

use std::cell::Cell;

use rayfront_error::{Result, bail};
use rayfront_gpu::Gpu;

use super::{PipelineDesc, Uses};
use crate::wgsl::{RT_COUNTER_BYTES, RT_LAUNCH_BITS, RtFilmStatus};

/// About 600,000 paths, which fill any laptop's GPU.
const DEFAULT_QUEUE_BYTES: u64 = 150 << 20;
/// However large the memory budget is.
const MOST_QUEUE_BYTES: u64 = 1 << 30;
pub(super) const COUNTER_BYTES: u64 = RT_COUNTER_BYTES as u64;
const CELL_BYTES: u64 = 16;
/// `RtQueuedRay` without its payloads.
const RAY_BYTES: u64 = 48;
/// Keeps the threads of a dispatch, and the indices in a queue, well within 32 bits.
const MAX_QUEUE_LENGTH: u64 = 1 << RT_LAUNCH_BITS;
/// The latest first turn that a ray can carry.
const LAST_START: u64 = (u32::MAX >> RT_LAUNCH_BITS) as u64;
const MOST_FILLINGS: u64 = 4;

/// The most that one call of a stage emits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MaxEmits {
    /// Rays from raygen.
    pub primary_rays: u32,
    /// Rays from a closest-hit or miss stage.
    pub rays: u32,
    /// Shadow rays and shadow queries from any stage.
    pub shadow_rays: u32,
}

impl MaxEmits {
    /// A path that never branches, which needs no atomic additions.
    pub const ONE: Self = Self::each(1);

    pub const fn each(count: u32) -> Self {
        Self { primary_rays: count, rays: count, shadow_rays: count }
    }
}

#[derive(Clone)]
pub(super) struct Room {
    pub max_emits: MaxEmits,
    uses: Uses,
    /// Rays and shadow rays for each launch. `None` where the worst case is reserved.
    learnt: Option<Cell<[u64; 2]>>,
    ray_bytes: u64,
    /// With the picture.
    pub outputs: u32,
    budget: u64,
    max_binding: u64,
}

/// The size of a wave and of its queues.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub launches: u32,
    /// The most of them at one time.
    pub under_way: u32,
    pub rays: u32,
    pub shadows: u32,
    /// Of `rtQueue`, `rtCells` and `rtTally`.
    pub bytes: [u64; 3],
}

impl Room {
    pub fn new(gpu: &Gpu, desc: &PipelineDesc, uses: Uses) -> Self {
        let max_emits =
            desc.max_emits.unwrap_or(MaxEmits::each(if uses.side_effects { 1 } else { u32::MAX }));
        let is_reserved = uses.side_effects || never_branches(max_emits, uses);
        let padded = |size: u32| u64::from(size).next_multiple_of(16);
        let shadow_payload = if uses.shadow_payload { padded(desc.shadow_payload_size) } else { 0 };
        let budget =
            gpu.memory_budget().map_or(DEFAULT_QUEUE_BYTES, |budget| MOST_QUEUE_BYTES.min(budget / 3));
        Self {
            max_emits,
            uses,
            learnt: (!is_reserved).then(|| Cell::new([1, uses.shadows.into()])),
            ray_bytes: RAY_BYTES + shadow_payload + padded(desc.payload_size.max(4)),
            outputs: 1,
            budget: desc.queue_bytes.unwrap_or(budget),
            max_binding: gpu.max_binding_size() - COUNTER_BYTES,
        }
    }

    fn sum_bytes(&self) -> u64 {
        CELL_BYTES * u64::from(self.outputs)
    }

    /// Whether only one thread at a time works for a launch.
    pub fn is_exclusive(&self) -> bool {
        never_branches(self.max_emits, self.uses)
    }

    /// The first of the fewest equal waves that hold `launches`.
    pub fn plan(&self, max_depth: u32, launches: u64) -> Result<Plan> {
        let [rays, shadows] = self.learnt.as_ref().map_or_else(|| self.worst_case(max_depth), Cell::get);
        let [rays, shadows] = [rays.max(1), shadows].map(|count| count.min(MAX_QUEUE_LENGTH + 1));
        let cells = rays * (1 + u64::from(self.uses.procedurals))
            + shadows * (3 + u64::from(self.uses.shadow_options));
        let [queue, cells] = [2 * rays * self.ray_bytes, cells * CELL_BYTES];
        let fillings = self.fillings(max_depth, queue + cells);
        let sums = fillings * self.sum_bytes();
        let most = (self.max_binding / queue.max(cells).max(sums))
            .min(self.budget / (queue + cells + sums))
            .min(MAX_QUEUE_LENGTH / rays.max(shadows).max(fillings));
        match (most, &self.learnt) {
            (0, Some(_)) => bail!(TooManyRays, "the rays of a single launch do not fit in the queues"),
            (0, None) => bail!(
                TooManyRays,
                "`maxEmits` and `maxDepth` allow a single launch more rays than the queues hold: lower either"
            ),
            _ => {}
        }
        let launches = launches.div_ceil(launches.div_ceil(most * fillings));
        let under_way = launches.min(most);
        Ok(Plan {
            launches: launches as u32,
            under_way: under_way as u32,
            rays: (rays * under_way) as u32,
            shadows: (shadows * under_way) as u32,
            bytes: [queue * under_way, cells * under_way, COUNTER_BYTES + self.sum_bytes() * launches],
        })
    }

    /// The turns in which a wave's launches start. One with more than `most_rays` fails, as one that overflows does.
    pub fn starts(&self, plan: &Plan, max_depth: u32, most_rays: Option<u64>) -> u32 {
        let surely = (plan.launches.div_ceil(plan.under_way) - 1) * max_depth + 1;
        // The queue is full in every turn but the last that starts a launch.
        let likely =
            most_rays.filter(|_| !self.uses.side_effects).map(|rays| rays.div_ceil(plan.under_way.into()));
        likely.map_or(surely, |turns| turns.min(surely.into()) as u32)
    }

    /// How many times a wave's launches may fill the queues, where each one under way takes `path_bytes` of them.
    fn fillings(&self, max_depth: u32, path_bytes: u64) -> u64 {
        let Uses { primary_rays, further_rays, primary_shadows, .. } = self.uses;
        // Only then is an ended path's room, in both queues, just what a new one needs.
        if !(self.is_exclusive() && primary_rays && further_rays && !primary_shadows && max_depth > 1) {
            return 1;
        }
        // The sums get a quarter of the memory at most.
        (path_bytes / (3 * self.sum_bytes()))
            .clamp(1, MOST_FILLINGS.min(1 + LAST_START / u64::from(max_depth)))
    }

    /// Makes more room after an overflow. The rays that were dropped would have had children, so what was counted
    /// is only a lower bound.
    pub fn learn(&self, status: &RtFilmStatus) {
        let Some(learnt) = &self.learnt else { return };
        let grow = |room: u64, peak: u32| {
            let needed = u64::from(peak).div_ceil(status.launches.max(1).into());
            if needed > room { needed.max(room + room / 2) } else { room }
        };
        let [rays, shadows] = learnt.get();
        learnt.set([grow(rays, status.ray_peak), grow(shadows, status.shadow_peak)]);
    }

    /// The longest that the two queues can get for one launch.
    fn worst_case(&self, max_depth: u32) -> [u64; 2] {
        let (MaxEmits { primary_rays, rays, shadow_rays }, uses) = (self.max_emits, self.uses);
        let most = |is_used: bool, count: u32| if is_used { u64::from(count).max(1) } else { 1 };
        let branches = most(uses.further_rays, rays).saturating_pow(max_depth - 1);
        let widest = branches.saturating_mul(most(uses.primary_rays, primary_rays));
        let shadows = widest.saturating_mul(shadow_rays.into());
        [
            widest.saturating_add(if uses.queries { shadows } else { 0 }),
            if uses.shadows { shadows } else { 0 },
        ]
    }
}

fn never_branches(most: MaxEmits, uses: Uses) -> bool {
    let emits = [
        (uses.primary_rays, most.primary_rays),
        (uses.further_rays, most.rays),
        (uses.shadows, most.shadow_rays),
    ];
    // A shadow query is shaded beside the ray of the same launch.
    !uses.queries && emits.iter().all(|(is_used, most)| !is_used || *most <= 1)
}
