use rayfront_error::Code;
use rayfront_scene::hdr::decode;

fn picture(size: &str, rows: &[u8]) -> Vec<u8> {
    [format!("#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n{size}\n").as_bytes(), rows].concat()
}

/// Eight pixels: red counts up, green is 64, blue is 0, all at exponent 137.
pub fn coded() -> Vec<u8> {
    picture("-Y 1 +X 8", &[2, 2, 0, 8, 8, 0, 1, 2, 3, 4, 5, 6, 7, 136, 64, 131, 0, 133, 0, 136, 137])
}

fn reds(file: &[u8], max_side: u32) -> Vec<f32> {
    decode(file, max_side).unwrap().rgba.into_iter().step_by(4).collect()
}

#[test]
fn runs_decode_and_large_pictures_are_averaged() {
    assert_eq!(decode(&coded(), 8).unwrap().rgba[12..16], [6.0, 128.0, 0.0, 1.0]);
    assert_eq!(reds(&coded(), 3), [2.0, 8.0, 13.0]);
}

#[test]
fn plain_rows_in_any_order_with_any_line_ending() {
    let rows = [5, 0, 0, 136, 1, 1, 1, 1, 7, 0, 0, 136, 9, 0, 0, 0];
    assert_eq!(reds(&picture("-Y 2 +X 2", &rows), 8), [5.0, 5.0, 7.0, 0.0]);
    assert_eq!(reds(&picture("+Y 2 -X 2", &rows), 8), [0.0, 7.0, 5.0, 5.0]);
    let windows = ["\u{feff}#?RGBE\r\n\r\n-Y 2 +X 2\r\n".as_bytes(), &rows].concat();
    assert_eq!(reds(&windows, 8), [5.0, 5.0, 7.0, 0.0]);
}

#[test]
fn truncated_and_huge_pictures_are_refused() {
    let file = coded();
    (2..file.len())
        .for_each(|end| assert!(decode(&file[..end], 8).unwrap_err().message.contains("truncated")));
    assert_eq!(decode(&picture("-Y 100000 +X 100000", &[]), 8).unwrap_err().code, Code::LimitExceeded);
}
