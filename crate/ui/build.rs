fn main() {
    #[rustfmt::skip]
    let list = [
        "RtUiItem", "RtUiState", "RtUiStyle", "RtUiSpan", "RT_UI_PLAIN", "RT_UI_MASK_GLYPH", "RT_UI_FIELD_GLYPH",
        "RT_UI_COLOR_GLYPH", "RT_UI_STYLED", "RT_UI_IMAGE", "RT_UI_CUSTOM", "RT_UI_BACKDROP", "RT_UI_SHADOW",
        "RT_UI_SEGMENT", "RT_UI_KIND_BITS", "RT_UI_START_CAP", "RT_UI_END_CAP", "RT_UI_MITER", "RT_UI_BEVEL",
        "RT_UI_STATE_SHIFT", "RT_UI_LINEAR", "RT_UI_RADIAL", "RT_UI_ROUND_CAP", "RT_UI_SQUARE_CAP",
        "RT_UI_PAGE_BITS", "RT_UI_FIELD_SPREAD",
    ];
    rayfront_shader::build::embed(
        &["ui"],
        &[
            ("ui/list", &list),
            ("ui/pass", &["RtUiPass", "RtUiPlaced", "RT_UI_TILE", "RT_UI_PASS_ITEMS"]),
            ("ui/blur", &["RtUiBlur"]),
        ],
    );
}
