/** Orbit controls on a window. It returns a function that gives the value of an `RtPinhole` uniform. */
export function orbit(view, start) {
  let camera;
  view.createOrbitControls({ set: (changes) => ({ camera } = changes) }, { camera: start });
  return () => ({ position: camera.position, lookAt: camera.target, fovY: camera.fovY ?? 45 });
}
