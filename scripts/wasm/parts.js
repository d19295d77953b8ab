const exportsOf = (...patterns) => new RegExp(`^(__wbg_)?(${patterns.join('|')})$`);

/**
 * The parts of the main module that a release build makes load on demand, and the exports of each.
 * wasm-bindgen names an export `rawclass_method`. Calling one before its part is loaded traps, so list only
 * what is reached through an async function that goes through the part's `with` function (www/lib/main-module.ts).
 */
export const PARTS = {
  toolkit: exportsOf(
    'raw(shader|bindings|computepass|stages|raypipeline|compositor|mesh)_.*',
    // A scene's TLAS is had without waiting, and has the other methods.
    'rawtlas_(new|intersect|cameraRay|bindTo|mesh|remove|roomFor|setTransforms|setTransformsFrom|settings|write)',
    'rawscene_(bindTo|checkProgram)',
    'rawpathtracer_pick',
    'rawgpu_readTimers',
    'rawinput_rumble',
    // A path tracer's pictures come in both forms.
    'bytesFromLinear|linearFromFrame',
  ),
};
