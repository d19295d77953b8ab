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
        let Inner { gpu, room, queues, outputs, .. } = &*self.0;
        self.check_depth(launch.max_depth)?;
        self.check_bindings(&launch.bindings)?;
        ensure!(
            [0, *outputs].contains(&film.outputs()),
            InvalidArgument,
            "the film has other outputs than the pipeline"
        );
        let mut bindings = launch.bindings.clone();
        let mut left = launches;
        while let Some((band, first_pixel, run)) = film.next().filter(|_| left > 0) {
            let plan = room.plan(launch.max_depth, left.min(run))?;
            queues.bind(&plan, &mut bindings)?;
            let (cursor, samples) = (film.launches(), film.samples());
            let wave = RtWave {
                first_sample: launch.first_sample.wrapping_add(samples),
                first_pixel,
                launches: plan.launches,
                outputs: *outputs,
                ray_capacity: plan.rays,
                shadow_capacity: plan.shadows,
                max_shadows: room.max_emits.shadow_rays,
                ..film.bind(band, &mut bindings)
            };
            let cursor = [cursor as u32, (cursor >> 32) as u32];
            bindings.set_uniform("rtCommit", &RtCommit { cursor, samples, outputs: film.outputs() });

            gpu.isolated(|| {
                self.generate(&mut bindings, wave)?;
                self.bounce(&mut bindings, wave, launch.max_depth)?;
                let pixels =
                    if film.outputs() == 0 { 1 } else { plan.launches.min(wave.extent[0] * wave.extent[1]) };
                queues.commit.dispatch(&bindings, grid(workgroups(pixels)))
            })?;
            film.advance(plan.launches);
            left -= u64::from(plan.launches);
        }
        Ok(())
    }

    fn generate(&self, bindings: &mut Bindings, wave: RtWave) -> Result<()> {
        self.0.queues.tally().clear(0, COUNTER_BYTES)?;
        let max_rays = self.0.room.max_emits.primary_rays;
        bindings.set_uniform("rtWave", &RtWave { max_rays, has_next_generation: 1, ..wave });
        self.0.generate.dispatch(bindings, grid(workgroups(wave.launches)))
    }

    fn bounce(&self, bindings: &mut Bindings, wave: RtWave, max_depth: u32) -> Result<()> {
        let Inner { trace, shade, uses, room, queues, scheduling, .. } = &*self.0;
        let generations = if uses.further_rays { max_depth } else { 1 } * u32::from(uses.primary_rays);
        // One more turn settles the shadow rays of the last generation.
        for depth in 0..generations + u32::from(uses.shadows || uses.queries) {
            let half = |depth: u32| depth % 2 * wave.ray_capacity;
            let has_next_generation = u32::from(depth + 1 < max_depth);
            let (read_base, write_base, max_rays) = (half(depth), half(depth + 1), room.max_emits.rays);
            let turn =
                RtWave { depth, read_base, write_base, max_rays, has_next_generation, is_shading: 1, ..wave };
            bindings.set_uniform("rtWave", &turn);

            let rays = if depth < generations || uses.queries { workgroups(wave.ray_capacity) } else { 0 };
            let shadows =
                if depth > 0 || uses.primary_shadows { workgroups(wave.shadow_capacity) } else { 0 };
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
