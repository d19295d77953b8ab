// Good calls of the three.js bridge. Odd fields of three's own objects may become problems, but not other errors.
import { making, method, task } from './misuse-helper.js';
import { dataTexture, fromThree, quadrants, sceneOf, square, THREE } from './three-helper.js';

export async function threeCalls(gpu) {
  const [scene, camera] = [sceneOf(square()), new THREE.PerspectiveCamera()];
  const options = { camera, renderer: undefined, onProblem() {}, ...task };
  const bridge = await fromThree(gpu, scene, options);
  await bridge.createPathTracer();
  const { geometry, material } = square();

  /** Converts `object` in the scene, edits it, and takes it out again. */
  const edited = (create, fields, partOf = (object) => object) => [
    async (fields) => {
      const object = create();
      const settle = async () => (await bridge.sync(), bridge.scene.triangleCount, bridge.scene.bounds);
      scene.add(object);
      try {
        await settle();
        Object.assign(partOf(object), Object(fields).constructor === Object && fields);
        await settle();
      } finally {
        scene.remove(object);
      }
      await settle();
    },
    fields,
  ];
  const assigned = (object, good) => [
    (fields) => {
      Object.assign(object, Object(fields).constructor === Object && fields);
      return bridge.sync().finally(() => Object.assign(object, good));
    },
    good,
  ];
  const mesh = () => new THREE.Mesh(geometry, material);
  const painted = (map) => new THREE.Mesh(geometry, new THREE.MeshPhysicalMaterial({ map }));
  const color = new THREE.Color();
  const { index, attributes } = geometry;
  return {
    fromThree: making({ fromThree }, 'fromThree', null, gpu, square(), options),
    sync: method(bridge, 'sync', task),
    createPathTracer: making(bridge, 'createPathTracer', null, { samples: 1 }),
    objectOf: method(bridge, 'objectOf', bridge.scene.nodes[0]),
    'bridge.camera': assigned(bridge, { camera }),
    camera: assigned(camera, { near: 0.1, bokehSize: 0, focusDistance: 1 }),
    scene: assigned(scene, { background: color, environment: null, environmentRotation: { y: 0 } }),
    position: edited(mesh, { x: 1 }, (it) => it.position),
    mesh: edited(mesh, {
      name: 'a',
      visible: true,
      geometry,
      material: [material],
      morphTargetInfluences: [],
    }),
    instances: edited(() => new THREE.InstancedMesh(geometry, material, 2), {
      count: 1,
      instanceColor: null,
    }),
    geometry: edited(
      square,
      { index, attributes: { ...attributes }, drawRange: { start: 0, count: 3 } },
      (it) => it.geometry,
    ),
    material: edited(
      painted.bind(null, null),
      { color, roughness: 1, ior: 1.5, map: null },
      (it) => it.material,
    ),
    texture: edited(
      () => painted(quadrants()),
      { image: quadrants().image, rotation: 0, wrapS: THREE.RepeatWrapping, needsUpdate: true },
      (it) => it.material.map,
    ),
    'data texture': edited(
      () => painted(dataTexture(new Uint8Array(4))),
      { image: { data: new Uint8Array(4), width: 1, height: 1 }, needsUpdate: true },
      (it) => it.material.map,
    ),
    'spot light': edited(() => new THREE.SpotLight(), {
      color,
      intensity: 1,
      angle: 1,
      distance: 1,
      target: scene,
    }),
    'area light': edited(() => new THREE.RectAreaLight(), { width: 1 }),
    'ambient light': edited(() => new THREE.AmbientLight(), { intensity: 1 }),
  };
}
