//! The headless program must draw something close to expected.png.

use std::{fs::File, io::BufReader, process::Command};

fn pixels(path: &str) -> Vec<u8> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn the_picture_is_as_expected() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/native.png");
    let status = Command::new(env!("CARGO_BIN_EXE_headless")).args([path, "4", "0.75"]).status().unwrap();
    assert!(status.success());

    let [actual, expected] = [path, concat!(env!("CARGO_MANIFEST_DIR"), "/expected.png")].map(pixels);
    assert_eq!(actual.len(), expected.len());
    let far = actual.iter().zip(&expected).filter(|(a, b)| a.abs_diff(**b) > 48).count();
    assert!(far < actual.len() / 500, "{far} bytes of {path} are far off");
}
