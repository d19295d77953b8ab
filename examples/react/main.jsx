import { createGpu } from 'rayfront';
import { StrictMode, useEffect, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { knot } from '../shared/shapes.js';

/** Starts drawing. Aborting the signal, at whatever stage, destroys the gpu and all that was made on it. */
async function start(canvas, signal) {
  const gpu = await createGpu();
  if (signal.aborted) return gpu.destroy();
  signal.addEventListener('abort', () => gpu.destroy());

  const scene = gpu.createScene();
  const material = scene.addMaterial({ roughness: 0.3 });
  await scene.addMesh({ ...knot(), material, signal });
  const tracer = await gpu.createPathTracer({ scene });
  const view = gpu.createWindow(canvas, { redraw: 'on-demand' });
  view.createOrbitControls(tracer);
  view.onFrame((frame) => frame.draw(tracer));
  return material;
}

function Knot({ color }) {
  const canvas = useRef(null);
  const [material, setMaterial] = useState();
  const [error, setError] = useState();

  useEffect(() => {
    const controller = new AbortController();
    const whileMounted = (set) => (value) => controller.signal.aborted || set(value);
    start(canvas.current, controller.signal).then(whileMounted(setMaterial), whileMounted(setError));
    return () => controller.abort();
  }, []);

  useEffect(() => void material?.set({ baseColor: color }), [material, color]);

  if (error) return <p className="error">{error.message}</p>;
  return <canvas ref={canvas} style={{ display: 'block', width: '100%', height: '100dvh' }} />;
}

function App() {
  const [color, setColor] = useState('#e02020');
  return (
    <>
      <Knot color={color} />
      <div className="toolbar">
        <label>
          Colour <input type="color" value={color} onChange={({ target }) => setColor(target.value)} />
        </label>
      </div>
    </>
  );
}

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
