//! Radiance pictures (.hdr): a text header, then rows of RGBE pixels, usually run-length coded.

use crate::environment::{EnvironmentPixels, Reducer};
use glam::Vec3A;
use rayfront_error::{Error, Result, bail, ensure, error};

/// Decodes a picture, scaled down so that no side is longer than `max_side`.
pub fn decode(file: &[u8], max_side: u32) -> Result<EnvironmentPixels> {
    let mut input = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    ensure!(input.starts_with(b"#?"), InvalidFile, "this is neither a Radiance .hdr nor an OpenEXR file");
    let [rows, columns] = header(&mut input)?;
    Reducer::check_size(columns.length, rows.length)?;
    input.get(..4 * rows.length).ok_or_else(truncated)?;
    let mut picture = Reducer::new(columns.length, rows.length, max_side);
    let scales: [f32; 256] =
        std::array::from_fn(|e| if e == 0 { 0.0 } else { 2f64.powi(e as i32 - 136) as f32 });
    let mut row = vec![[0; 4]; columns.length];
    for y in 0..rows.length {
        read_row(&mut input, &mut row)?;
        for (x, &[r, g, b, e]) in row.iter().enumerate() {
            let rgb = Vec3A::new(r.into(), g.into(), b.into()) * scales[e as usize];
            picture.add(columns.place(x), rows.place(y), rgb);
        }
    }
    Ok(picture.finish())
}

struct Axis {
    length: usize,
    reversed: bool,
}

impl Axis {
    fn place(&self, index: usize) -> usize {
        if self.reversed { self.length - 1 - index } else { index }
    }
}

fn header(input: &mut &[u8]) -> Result<[Axis; 2]> {
    loop {
        let end = input.iter().position(|&byte| byte == b'\n').ok_or_else(truncated)?;
        let line = take(input, end + 1)?.trim_ascii();
        ensure!(line != b"FORMAT=32-bit_rle_xyze", Unsupported, "the picture holds XYZ colours, not RGB");
        let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let length = |word: &[u8]| {
            let number = str::from_utf8(word).ok().and_then(|text| text.parse::<u64>().ok());
            let number = number.ok_or_else(|| error!(InvalidFile, "the picture's size is not a number"))?;
            Ok::<_, Error>(usize::try_from(number).unwrap_or(usize::MAX))
        };
        match [words.next(), words.next(), words.next(), words.next()] {
            [Some(y @ (b"-Y" | b"+Y")), Some(height), Some(x @ (b"+X" | b"-X")), Some(width)] => {
                return Ok([
                    Axis { length: length(height)?, reversed: y == b"+Y" },
                    Axis { length: length(width)?, reversed: x == b"-X" },
                ]);
            }
            [Some(b"+X" | b"-X"), ..] => bail!(Unsupported, "the picture is stored by columns"),
            _ => {}
        }
    }
}

fn truncated() -> Error {
    error!(InvalidFile, "the picture is truncated")
}

fn bad_run() -> Error {
    error!(InvalidFile, "a run of pixels does not fit its row")
}

fn take<'a>(input: &mut &'a [u8], length: usize) -> Result<&'a [u8]> {
    input.split_off(..length).ok_or_else(truncated)
}

fn read_row(input: &mut &[u8], row: &mut [[u8; 4]]) -> Result<()> {
    let coded = [2, 2, (row.len() >> 8) as u8, row.len() as u8];
    let Some(rest) = input.strip_prefix(&coded).filter(|_| (8..0x8000).contains(&row.len())) else {
        return read_plain_row(input, row);
    };
    *input = rest;
    for channel in 0..4 {
        let mut left = &mut *row;
        while !left.is_empty() {
            let code = take(input, 1)?[0] as usize;
            let (length, stored) = if code > 128 { (code - 128, 1) } else { (code, code) };
            let run = left.split_off_mut(..length).filter(|run| !run.is_empty()).ok_or_else(bad_run)?;
            let values = take(input, stored)?;
            for at in 0..run.len() {
                run[at][channel] = values[at.min(stored - 1)];
            }
        }
    }
    Ok(())
}

/// Whole pixels, where (1, 1, 1, n) repeats the one before; in a series of them, n are digits of base 256.
fn read_plain_row(input: &mut &[u8], row: &mut [[u8; 4]]) -> Result<()> {
    let (mut x, mut shift) = (0, 0);
    while x < row.len() {
        match *take(input, 4)? {
            [1, 1, 1, digit] if x > 0 && shift < 16 => {
                let (count, previous) = ((digit as usize) << shift, row[x - 1]);
                row.get_mut(x..x + count).ok_or_else(bad_run)?.fill(previous);
                (x, shift) = (x + count, shift + 8);
            }
            ref pixel => {
                row[x].copy_from_slice(pixel);
                (x, shift) = (x + 1, 0);
            }
        }
    }
    Ok(())
}
