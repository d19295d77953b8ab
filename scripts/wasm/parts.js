/**
 * The parts of the main module that a release build makes load on demand, and the exports of each.
 * wasm-bindgen names an export `rawclass_method`. Calling one before its part is loaded traps, so list only
 * what is reached through an async function that goes through the part's `with` function (www/lib/main-module.ts).
 */
export const PARTS = {
  toolkit:
    /^(__wbg_)?raw(shader|bindings|computepass|stages|raypipeline)_|^rawmesh_new$|^rawtlas_(new|intersect|bindTo)$/,
};
