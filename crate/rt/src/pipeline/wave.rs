//! Records waves: the five kernels and their bounce loop.

use rayfront_error::{Result, ensure};
use rayfront_gpu::{Bindings, Kernel, grid};

use super::{Film, Inner, Launch, RayPipeline, Scheduling, room::COUNTER_BYTES};
use crate::wgsl::{RT_WORKGROUP, RtCommit, RtWave};

/// The offsets of the arguments that PREP writes.
const TRACE_ARGUMENTS: u64 = 0;
const SHADE_ARGUMENTS: u64 = 12;

pub(super) fn workgroups(threads: u32) -> u32 {
    threads.div_ceil(RT_WORKGROUP)
}

impl RayPipeline {
    /// Records the film's next `launches` pixel samples. Nothing is read back, so follow it with
    /// [`RayPipeline::watch`] or [`RayPipeline::settle`] to learn of a wave that failed.
    pub fn trace(&self, film: &Film, launch: &Launch, launches: u64) -> Result<()> {
        let Inner { gpu, room, queues, .. } = &*self.0;
        self.check_depth(launch.max_depth)?;
        self.check_bindings(&launch.bindings)?;
        ensure!(
            [0, room.outputs].contains(&film.outputs()),
            InvalidArgument,
            "the film has other outputs than the pipeline"
        );
        let mut bindings = launch.bindings.clone();
        let mut left = launches;
        while let Some((band, first_pixel, run)) = film.next().filter(|_| left > 0) {
            let plan = room.plan(launch.max_depth, left.min(run))?;
            let starts =
                room.starts(&plan, launch.max_depth, film.most_rays(plan.launches.into(), launch.max_depth));
            queues.bind(&plan, &mut bindings)?;
            let (cursor, samples) = (film.launches(), film.samples());
            let wave = RtWave {
                first_sample: launch.first_sample.wrapping_add(samples),
                first_pixel,
                launches: plan.launches,
                outputs: room.outputs,
                max_depth: launch.max_depth,
                under_way: plan.under_way,
                ray_capacity: plan.rays,
                shadow_capacity: plan.shadows,
                max_shadows: room.max_emits.shadow_rays,
                ..film.bind(band, &mut bindings)
            };
            let cursor = [cursor as u32, (cursor >> 32) as u32];
            bindings.set_uniform("rtCommit", &RtCommit { cursor, samples, outputs: film.outputs() });

            gpu.isolated(|| {
                self.turns(&mut bindings, wave, starts)?;
                let pixels =
                    if film.outputs() == 0 { 1 } else { plan.launches.min(wave.extent[0] * wave.extent[1]) };
                queues.commit.dispatch(&bindings, grid(workgroups(pixels)))
            })?;
            film.advance(plan.launches);
            left -= u64::from(plan.launches);
        }
        Ok(())
    }

    /// Launches start in the first `starts` turns, and the rest see their rays to the end.
    fn turns(&self, bindings: &mut Bindings, wave: RtWave, starts: u32) -> Result<()> {
        let Inner { generate, trace, shade, uses, room, queues, scheduling, .. } = &*self.0;
        queues.tally().clear(0, COUNTER_BYTES)?;
        let generations = if uses.further_rays { wave.max_depth } else { 1 } * u32::from(uses.primary_rays);
        let turns = starts - 1 + generations;
        // One more turn settles the shadow rays of the last generation.
        for turn in 0..(turns + u32::from(uses.shadows || uses.queries)).max(1) {
            let half = |turn: u32| turn % 2 * wave.ray_capacity;
            let under_way = if turn < starts { wave.under_way } else { 0 };
            let wave = RtWave { turn, under_way, read_base: half(turn), ..wave };
            let max_rays = room.max_emits.primary_rays;
            bindings.set_uniform("rtWave", &RtWave { max_rays, write_base: half(turn), ..wave });
            generate.dispatch(bindings, grid(workgroups(under_way)))?;

            let (max_rays, write_base) = (room.max_emits.rays, half(turn + 1));
            bindings.set_uniform("rtWave", &RtWave { max_rays, write_base, is_shading: 1, ..wave });
            // The workgroup more is for the idle threads.
            let rays = if turn < turns || uses.queries { workgroups(wave.ray_capacity) + 1 } else { 0 };
            let shadows = if turn > 0 || uses.primary_shadows { workgroups(wave.shadow_capacity) } else { 0 };
            let run = |kernel: &Kernel, most: u32, arguments: u64| match scheduling {
                Scheduling::Indirect if most > 0 => {
                    kernel.dispatch_indirect(bindings, &queues.arguments, arguments)
                }
                _ => kernel.dispatch(bindings, grid(most)),
            };
            queues.prep.dispatch(bindings, [1; 3])?;
            run(trace, rays + shadows, TRACE_ARGUMENTS)?;
            run(shade, rays, SHADE_ARGUMENTS)?;
        }
        Ok(())
    }

    /// Before anything is recorded, so that a call that fails has written nothing.
    fn check_bindings(&self, bindings: &Bindings) -> Result<()> {
        let Inner { generate, trace, shade, uses, .. } = &*self.0;
        let has_rays = uses.primary_rays || uses.shadows || uses.queries;
        ensure!(
            !has_rays || bindings.get("rtTlas").is_some(),
            MissingBinding,
            "the stages emit rays, so `tlas` must be given"
        );
        for binding in [generate, trace, shade].iter().flat_map(|kernel| &kernel.linked().bindings) {
            let is_missing = bindings.get(&binding.name).is_none();
            ensure!(
                !is_missing || binding.name != "rtSums",
                MissingBinding,
                "a stage calls rtAddSum, so `sums` must be given"
            );
            ensure!(
                !is_missing || !binding.is_users,
                MissingBinding,
                "a stage uses `{}`, and nothing is bound to that name",
                binding.name
            );
        }
        Ok(())
    }
}
