fn main() {
    rayfront_shader::build::embed(
        &["common", "gpu"],
        &[
            ("gpu/grid", &["RT_GRID_ROW"]),
            ("gpu/table", &["RT_TABLE_WIDTH"]),
            ("gpu/heap_image", &["RT_HEAP_WRAP_V_SHIFT", "RT_HEAP_NEAREST", "RT_HEAP_SRGB", "RT_HEAP_FLOAT"]),
        ],
    );
}
