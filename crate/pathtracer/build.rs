fn main() {
    rayfront_shader::build::embed(
        &["scene", "pathtracer"],
        &[
            ("pathtracer/settings", &["RtCamera", "RtSky", "RtLights", "RtPathSettings"]),
            ("pathtracer/settings", &["RT_PERSPECTIVE", "RT_ORTHOGRAPHIC", "RT_PANORAMIC"]),
            ("pathtracer/settings", &["RT_PROBE_IDENTITY", "RT_PROBE_POSITION"]),
            ("pathtracer/light_tree", &["RT_LEAF", "RT_PUNCTUAL"]),
        ],
    );
}
