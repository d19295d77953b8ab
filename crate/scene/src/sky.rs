//! An environment as the GPU wants it: compact texels, and a table that samples it in one read.
//!
//! The table lists the squares of a quadtree in Z order, each as often as it deserves to be sampled.
//! Unlike an alias table it keeps neighbours together, so stratified numbers give stratified directions.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, Vec3A, Vec4, vec3};

use crate::{EnvironmentPixels, wire::wire};

/// Table entries, before rounding. 256 KiB stays in a GPU's cache.
const ENTRIES: f32 = 16_384.0;
/// A square that deserves more entries than this is split.
const SPLIT: f32 = 4.0;
/// Entries give their azimuth in this many steps, and no square is narrower than one.
const COLUMNS: usize = 1024;
/// The largest value of an rgb9e5 texel.
const BRIGHTEST: f32 = 65_408.0;
/// See `rtSkyImportance` in wgsl/pathtracer/environment.wgsl.
const FLOOR: f32 = 0.05;
/// Rec. 709.
const LUMINANCES: Vec3A = Vec3A::new(0.2126, 0.7152, 0.0722);

wire! {
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Sky {
        pub width: u32,
        pub height: u32,
        /// rgb9e5, top row first. Radiance is a texel times `scale`.
        pub texels: Vec<u32>,
        pub scale: f32,
        /// The mean luminance of the texels over the sphere.
        pub mean: f32,
        /// The integral of their importance over the sphere.
        pub importance: f32,
        /// Four words an entry: the first column and, in the high half, the width; then as floats the
        /// y of the top and bottom edges, and the density by solid angle. Empty for a black sky.
        pub table: Vec<u32>,
    }
}

impl Sky {
    pub fn new(pixels: &EnvironmentPixels) -> Self {
        let (width, height) = (pixels.width as usize, pixels.height as usize);
        let (pixels, mut peaks) = (pixels.rgba.as_chunks::<4>().0, Vec4::splat(1e-20));
        for pixel in pixels {
            peaks = peaks.max(Vec4::from(*pixel));
        }
        let peak = peaks.truncate().max_element();
        // A power of two loses no bits.
        let scale = (peak / BRIGHTEST).log2().ceil().exp2();

        let mut grid = Grid::new(width, height);
        let mut texels = Vec::with_capacity(width * height);
        let mut mean = 0.0;
        for y in 0..height {
            let (mut sum, cell_y) = (0.0, (2 * y + 1) * grid.rows / (2 * height));
            for x in 0..width {
                let rgb = Vec3A::from_vec4(Vec4::from(pixels[y * width + x]) / scale);
                let luminance = rgb.dot(LUMINANCES);
                texels.push(shared_exponent(rgb));
                grid.add((2 * x + 1) * grid.rows / width, cell_y, luminance);
                sum += luminance;
            }
            mean += sum / width as f32 * 0.5 * (edge(y, height) - edge(y + 1, height));
        }
        let (importance, table) = grid.into_table(mean);
        Self { width: width as u32, height: height as u32, texels, scale, mean, importance, table }
    }

    /// A neutral room with a key light, a fill light and a rim light. White comes out near 1.
    pub fn studio() -> Self {
        // Direction, angular radius and radiance. Cameras look from +Z by default.
        let lamps = [
            (vec3(-0.55, 0.65, 0.55), 0.36, 11.0),
            (vec3(0.8, 0.25, 0.5), 0.42, 2.6),
            (vec3(0.3, 0.6, -0.75), 0.3, 6.0),
        ];
        let (width, height) = (256, 128);
        let mut rgba = Vec::with_capacity(4 * width * height);
        for y in 0..height {
            let (ring, up) = ((y as f32 + 0.5) / height as f32 * PI).sin_cos();
            for x in 0..width {
                let (sin, cos) = (((x as f32 + 0.5) / width as f32 - 0.5) * TAU).sin_cos();
                let direction = vec3(cos * ring, up, sin * ring);
                let mut radiance = 0.42 + 0.16 * up;
                for (toward, radius, peak) in lamps {
                    let inside =
                        ((1.0 - direction.distance(toward.normalize()) / radius) * 3.0).clamp(0.0, 1.0);
                    radiance += peak * inside * inside * (3.0 - 2.0 * inside);
                }
                rgba.extend([radiance, radiance, radiance, 1.0]);
            }
        }
        Self::new(&EnvironmentPixels { width: width as u32, height: height as u32, rgba })
    }
}

pub fn luminance(rgb: Vec3) -> f32 {
    LUMINANCES.dot(rgb.into())
}

/// The y of the directions along the top of `row`.
fn edge(row: usize, rows: usize) -> f32 {
    (row as f32 / rows as f32 * PI).cos()
}

fn shared_exponent(rgb: Vec3A) -> u32 {
    // Adding half a step first keeps the largest mantissa from rounding up to 512.
    let exponent = ((rgb.max_element().to_bits() + 0x4000) >> 23).clamp(111, 142) - 111;
    let mantissas = (rgb * f32::from_bits((151 - exponent) << 23) + 0.5).min(Vec3A::splat(511.0)).as_uvec3();
    exponent << 27 | mantissas.z << 18 | mantissas.y << 9 | mantissas.x
}

/// Luminance in `rows` rows of twice as many cells, none smaller than a texel.
struct Grid {
    rows: usize,
    /// The sum of a cell's texels, and their number.
    cells: Vec<[f32; 2]>,
}

impl Grid {
    fn new(width: usize, height: usize) -> Self {
        let rows = 1 << height.min(width / 2).clamp(1, COLUMNS / 2).ilog2();
        Self { rows, cells: vec![[0.0; 2]; 2 * rows * rows] }
    }

    fn add(&mut self, x: usize, y: usize, luminance: f32) {
        let cell = &mut self.cells[y * 2 * self.rows + x];
        *cell = [cell[0] + luminance, cell[1] + 1.0];
    }

    /// The mean of the bilinear reconstruction over a cell, which takes in its neighbours.
    fn filtered(&self, x: usize, y: usize) -> f32 {
        let columns = 2 * self.rows;
        let mut sum = 0.0;
        for (y, tall) in [(y.saturating_sub(1), 0.125), (y, 0.75), ((y + 1).min(self.rows - 1), 0.125)] {
            for (x, wide) in [(x + columns - 1, 0.125), (x, 0.75), (x + 1, 0.125)] {
                let [total, count] = self.cells[y * columns + (x & (columns - 1))];
                sum += tall * wide * total / count.max(1.0);
            }
        }
        sum
    }

    fn into_table(self, mean: f32) -> (f32, Vec<u32>) {
        let rows = self.rows;
        let mut squares = Vec::with_capacity(self.cells.len());
        let mut total = 0.0;
        for y in 0..rows {
            let solid_angle = f64::from((edge(y, rows) - edge(y + 1, rows)) * PI / rows as f32);
            for x in 0..2 * rows {
                let luminance = self.filtered(x, y);
                let importance = f64::from((luminance - mean).max(FLOOR * luminance));
                total += importance * solid_angle;
                squares.push(importance * importance * solid_angle);
            }
        }
        let mut tree =
            Quadtree { rows, levels: vec![squares], per_entry: total as f32 / ENTRIES, table: Vec::new() };
        for level in 1..=rows.ilog2() as usize {
            let (finer, columns) = (&tree.levels[level - 1], (2 * rows) >> level);
            let merge = |at: usize| {
                let corner = at / columns * 4 * columns + at % columns * 2;
                finer[corner]
                    + finer[corner + 1]
                    + finer[corner + 2 * columns]
                    + finer[corner + 2 * columns + 1]
            };
            tree.levels.push((0..finer.len() / 4).map(merge).collect());
        }
        for x in 0..2 {
            tree.list(tree.levels.len() - 1, x, 0);
        }
        let entries = (tree.table.len() / 4) as f32;
        for entry in tree.table.chunks_exact_mut(4) {
            entry[3] = (f32::from_bits(entry[3]) / entries).to_bits();
        }
        (total as f32, tree.table)
    }
}

struct Quadtree {
    rows: usize,
    /// The integral of the squared importance over each square, finest level first.
    levels: Vec<Vec<f64>>,
    per_entry: f32,
    table: Vec<u32>,
}

impl Quadtree {
    /// Weighs squares by their root mean square, which minimises variance. So a dim square with one
    /// bright texel in it is split too.
    fn list(&mut self, level: usize, x: usize, y: usize) {
        let rows = self.rows >> level;
        let squared = self.levels[level][y * 2 * rows + x];
        if squared == 0.0 {
            return;
        }
        let (top, bottom) = (edge(y, rows), edge(y + 1, rows));
        let solid_angle = (top - bottom) * PI / rows as f32;
        let deserved = (squared * f64::from(solid_angle)).sqrt() as f32 / self.per_entry;
        if deserved > SPLIT && level > 0 {
            return (0..4).for_each(|child| self.list(level - 1, 2 * x + (child & 1), 2 * y + (child >> 1)));
        }
        let count = deserved.round().clamp(1.0, 2.0 * ENTRIES);
        let width = COLUMNS / (2 * rows);
        let columns = ((x * width) | (width << 16)) as u32;
        for _ in 0..count as u32 {
            self.table.extend([columns, top.to_bits(), bottom.to_bits(), (count / solid_angle).to_bits()]);
        }
    }
}
