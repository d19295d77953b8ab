//! `tracer.render()`.

use std::{cell::Cell, rc::Rc};

use js_sys::{Float32Array, Promise, Reflect, Uint8Array};
use rayfront_error::{Result, ensure};
use rayfront_gpu::{Readback, Region};
use rayfront_pathtracer::{Aov, Job, Plane, Settings, Sink, Tracer};

use crate::{
    options::Options,
    rows::{Rows, check_picture_size},
    task::{Task, object, promise},
};

const AOVS: [(&str, Aov); 4] =
    [("albedo", Aov::Albedo), ("normal", Aov::Normal), ("depth", Aov::Depth), ("instance", Aov::Instance)];

struct Arrays {
    planes: Vec<(Plane, Rows)>,
    task: Task,
    is_destroyed: Rc<Cell<bool>>,
}

impl Sink for Arrays {
    fn progress(&self, done: u64, total: u64) -> Result<()> {
        self.task.progress(done as f64, total as f64)?;
        ensure!(!self.is_destroyed.get(), Destroyed, "the path tracer was destroyed");
        Ok(())
    }

    async fn take(&self, plane: Plane, tile: Region, readback: Readback) -> Result<()> {
        let Some((_, rows)) = self.planes.iter().find(|(known, _)| *known == plane) else { return Ok(()) };
        rows.fill(tile, readback).await
    }
}

fn job(options: &Options, [width, height]: [u32; 2]) -> Result<Job> {
    let region = match options.object("region")? {
        None => Region::of_size(width, height),
        Some(region) => {
            let (x, y) = (region.count("x")?.unwrap_or(0), region.count("y")?.unwrap_or(0));
            let width = region.count("width")?.unwrap_or(width.saturating_sub(x));
            Region {
                x,
                y,
                ..Region::of_size(width, region.count("height")?.unwrap_or(height.saturating_sub(y)))
            }
        }
    };
    check_picture_size(region)?;
    let names = options.strings("outputs")?.unwrap_or_default();
    let is_wanted = |(known, _): &&(&str, Aov)| names.iter().any(|name| name == known);
    if names.iter().any(|name| AOVS.iter().all(|(known, _)| name != known)) {
        return Err(options.invalid("outputs", "a list of 'albedo', 'normal', 'depth' and 'instance'"));
    }
    let aovs = AOVS.iter().filter(is_wanted).map(|(_, aov)| *aov).collect();
    Ok(Job { region, first_sample: options.count("firstSample")?.unwrap_or(0), aovs })
}

pub(super) fn render(
    tracer: &Tracer,
    settings: Settings,
    options: &Options,
    is_destroyed: Rc<Cell<bool>>,
) -> Result<Promise> {
    let (task, job) = (Task::new(options)?, job(options, settings.size)?);
    let (region, aovs) = (job.region, job.aovs.clone());
    let still = tracer.still(settings, job)?;
    let planes = [Plane::Radiance, Plane::Display].into_iter().chain(aovs.into_iter().map(Plane::Aov));
    let planes =
        planes.map(|plane| Ok((plane, Rows::new(region, if plane == Plane::Display { 4 } else { 16 })?)));
    let arrays = Arrays { planes: planes.collect::<Result<_>>()?, task, is_destroyed };
    Ok(promise(async move {
        still.render(&arrays).await?;
        let outputs = object(&[]);
        for (plane, Rows { buffer, .. }) in &arrays.planes {
            if let Some((name, _)) = AOVS.iter().find(|(_, aov)| *plane == Plane::Aov(*aov)) {
                let _ = Reflect::set(&outputs, &(*name).into(), &Float32Array::new(buffer));
            }
        }
        Ok(object(&[
            ("width", &region.width.into()),
            ("height", &region.height.into()),
            ("data", &Float32Array::new(&arrays.planes[0].1.buffer)),
            ("frame", &Uint8Array::new(&arrays.planes[1].1.buffer)),
            ("outputs", &outputs),
        ]))
    }))
}
