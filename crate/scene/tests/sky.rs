use std::f32::consts::{PI, TAU};

use rayfront_scene::{EnvironmentPixels, Sky};

fn sky(width: u32, height: u32, radiance: impl Fn(u32, u32) -> f32) -> Sky {
    let grey = |at| [radiance(at % width, at / width); 3].into_iter().chain([1.0]);
    Sky::new(&EnvironmentPixels { width, height, rgba: (0..width * height).flat_map(grey).collect() })
}

/// The solid angle that the table covers, as a sampler would estimate it.
fn coverage(sky: &Sky) -> f32 {
    let inverse_densities = sky.table.chunks(4).map(|entry| 1.0 / f64::from(f32::from_bits(entry[3])));
    (inverse_densities.sum::<f64>() / (sky.table.len() / 4) as f64) as f32
}

#[test]
fn the_table_covers_the_sphere_at_any_size() {
    for (width, height) in [(1, 1), (2, 1), (3, 7), (64, 32), (100, 37), (1500, 600)] {
        let sky = sky(width, height, |x, y| 1.0 + ((x * 7 + y * 13) % 5) as f32);
        assert!((coverage(&sky) / (4.0 * PI) - 1.0).abs() < 1e-3, "{width} by {height}: {}", coverage(&sky));
    }
}

#[test]
fn a_sun_gets_most_entries_and_keeps_its_brightness() {
    let sky = sky(512, 256, |x, y| if (x, y) == (100, 60) { 3e6 } else { 0.5 });
    let near =
        sky.table.chunks(4).filter(|entry| (entry[0] & 0xffff).abs_diff(200) <= 2 && entry[0] >> 16 == 2);
    assert!(near.count() * 10 > sky.table.len() / 4 * 9);
    let red = |texel: u32| (texel & 511) as f32 * ((texel >> 27) as f32 - 24.0).exp2() * sky.scale;
    assert!((red(sky.texels[60 * 512 + 100]) / 3e6 - 1.0).abs() < 2e-3);
    assert_eq!(red(sky.texels[0]), 0.5);
    assert!((coverage(&sky) / (2.0 * TAU) - 1.0).abs() < 1e-3);
}

#[test]
fn a_black_sky_has_nothing_to_sample() {
    assert!(sky(8, 4, |_, _| 0.0).table.is_empty());
}
