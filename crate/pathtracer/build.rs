fn main() {
    rayfront_shader::build::embed(
        &["scene", "pathtracer"],
        &[
            ("pathtracer/settings", &["RtCamera", "RtSky", "RtLights", "RtPathSettings"]),
            ("pathtracer/settings", &["RT_PERSPECTIVE", "RT_ORTHOGRAPHIC", "RT_PANORAMIC"]),
            (
                "pathtracer/settings",
                &["RT_PROBE_OFF", "RT_PROBE_ALBEDO", "RT_PROBE_NORMAL", "RT_PROBE_DEPTH"],
            ),
            ("pathtracer/settings", &["RT_PROBE_INSTANCE", "RT_PROBE_POSITION", "RT_OUTPUT_NORMAL"]),
            ("pathtracer/path", &["RtPathPayload"]),
            ("pathtracer/denoise", &["RtDenoise"]),
            ("pathtracer/develop", &["RtDevelop"]),
            (
                "common/tonemap",
                &["RT_TONE_MAP_NONE", "RT_TONE_MAP_NEUTRAL", "RT_TONE_MAP_AGX", "RT_TONE_MAP_ACES"],
            ),
            ("pathtracer/light_tree", &["RT_LEAF", "RT_PUNCTUAL"]),
            ("scene/deform", &["RtDeform", "RT_DEFORM_GROUP", "RT_DEFORMED_WIDTH"]),
            ("scene/material", &["RtMaterialTexture", "RT_ROW_TEXTURES", "RT_UV0", "RT_MATERIAL_PROGRAM"]),
            ("scene/material", &["RT_MATERIAL_MASK", "RT_MATERIAL_BLEND", "RT_MATERIAL_DOUBLE_SIDED"]),
            ("scene/material", &["RT_MATERIAL_UNLIT", "RT_MATERIAL_SHADOW_CATCHER", "RT_MATERIAL_TINTED"]),
        ],
    );
}
