fn main() {
    rayfront_shader::build::embed(
        &["scene", "pathtracer"],
        &[
            ("pathtracer/settings", &["RtCamera", "RtSky", "RtLights", "RtPathSettings"]),
            ("pathtracer/settings", &["RT_PERSPECTIVE", "RT_ORTHOGRAPHIC", "RT_PANORAMIC"]),
            ("pathtracer/settings", &["RT_PROBE_IDENTITY", "RT_PROBE_POSITION"]),
            ("pathtracer/light_tree", &["RT_LEAF", "RT_PUNCTUAL"]),
            ("scene/deform", &["RtDeform", "RT_DEFORM_GROUP", "RT_DEFORMED_WIDTH"]),
            ("scene/material", &["RtMaterialTexture", "RT_ROW_TEXTURES", "RT_UV0", "RT_MATERIAL_PROGRAM"]),
            ("scene/material", &["RT_MATERIAL_MASK", "RT_MATERIAL_BLEND", "RT_MATERIAL_DOUBLE_SIDED"]),
            ("scene/material", &["RT_MATERIAL_UNLIT", "RT_MATERIAL_SHADOW_CATCHER"]),
        ],
    );
}
