//! From the film to the screen or the CPU.

use rayfront_error::Result;
use rayfront_gpu::{Bindings, Frame, Readback, Region, grid};

use super::{Film, RayPipeline, wave::workgroups};

impl RayPipeline {
    /// Starts to read one output: rows of linear RGBA floats, for each band. Output 0 passes through the resolve
    /// stage, which takes `bindings`.
    pub fn read(&self, film: &Film, bindings: &Bindings, output: u32) -> Result<Vec<(Region, Readback)>> {
        self.resolve(film, bindings, output)?;
        film.bands
            .iter()
            .map(|band| Ok((band.region, band.resolved.read(0, band.resolved.size())?)))
            .collect()
    }

    /// Draws the picture over a frame of its size. After a failed wave it draws the last whole picture.
    pub fn draw(&self, film: &Film, bindings: &Bindings, frame: &Frame) -> Result<()> {
        self.resolve(film, bindings, 0)?;
        frame.draw_over(|below, above| {
            let mut images = Bindings::new().with("rtBelow", below).with("rtAbove", above);
            film.each_band(&mut images, |band, bindings| {
                self.0.queues.present.dispatch(bindings, covering(band))
            })
        })
    }

    fn resolve(&self, film: &Film, bindings: &Bindings, output: u32) -> Result<()> {
        let mut bindings = bindings.clone().uniform("rtResolvedOutput", &output);
        film.each_band(&mut bindings, |band, bindings| self.0.resolve.dispatch(bindings, covering(band)))
    }
}

fn covering(band: Region) -> [u32; 3] {
    grid(workgroups(band.width * band.height))
}
