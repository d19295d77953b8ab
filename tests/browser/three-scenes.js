// Each case fills a scene, and may return another camera, or an edit to make after the conversion.
import * as THREE from 'three';

const flat = (color, x = 0, y = 0, more = {}) => {
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ color, ...more }));
  mesh.position.set(x, y, 0);
  return mesh;
};
const corners = () => [flat('red', -1, 1), flat('lime', 1, 1), flat('blue', -1, -1)];

export const cases = {
  'interleaved and normalised attributes'({ scene, quadrants }) {
    const [left, right] = [
      flat('white', -1, 0, { vertexColors: true }),
      flat('white', 1, 0, { map: quadrants() }),
    ];
    const [low, high] = [-32767, 32767];
    const rows = [
      low,
      high,
      high,
      0,
      0,
      high,
      high,
      0,
      high,
      0,
      low,
      low,
      0,
      0,
      high,
      high,
      low,
      high,
      high,
      0,
    ];
    const shorts = new THREE.InterleavedBuffer(Int16Array.from(rows), 5);
    left.geometry.setAttribute('position', new THREE.InterleavedBufferAttribute(shorts, 2, 0, true));
    left.geometry.setAttribute('color', new THREE.InterleavedBufferAttribute(shorts, 3, 2, true));
    left.frustumCulled = false;
    left.geometry.boundingSphere = new THREE.Sphere();
    const bytes = Uint8Array.from(right.geometry.attributes.uv.array, (value) => 255 * value);
    right.geometry.setAttribute('uv', new THREE.BufferAttribute(bytes, 2, true));
    scene.add(left, right);
  },

  'a mirrored box with six materials'({ scene }) {
    const materials = ['red', 'lime', 'blue', 'yellow', 'cyan', 'white'].map((it) => flat(it).material);
    const box = new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2), materials);
    box.rotation.set(0.6, 0.7, 0);
    box.scale.x = -1;
    scene.add(box);
    return { edit: () => materials.reverse() };
  },

  'what is hidden by parents, layers, levels and a scale of zero'({ scene, camera }) {
    const [hidden, layered, shrunk] = corners();
    const outer = new THREE.Group().add(new THREE.Group().add(hidden));
    const lod = new THREE.LOD().addLevel(flat('red', 1, -1), 0).addLevel(flat('cyan', 1, -1), 4.5);
    const pair = new THREE.InstancedMesh(layered.geometry, flat('yellow').material, 2);
    pair.setMatrixAt(0, new THREE.Matrix4().makeScale(0, 0, 0));
    pair.setMatrixAt(1, new THREE.Matrix4().setPosition(0, 0, -1));
    scene.add(outer, layered, shrunk, lod, pair);
    const edit = () => {
      outer.visible = false;
      layered.layers.set(1);
      shrunk.scale.setScalar(0);
      camera.position.z = 5;
    };
    return { edit };
  },

  'geometry and textures replaced during a sync'({ scene, quadrants }) {
    const mesh = flat('white', 0, 0, { map: quadrants() });
    mesh.geometry.morphAttributes.position = [mesh.geometry.attributes.position.clone()];
    mesh.updateMorphTargets();
    scene.add(mesh);
    function edit(bridge) {
      for (const old of [mesh.geometry, mesh.material.map]) old.dispose();
      mesh.geometry = new THREE.PlaneGeometry(1, 3);
      mesh.material.map = Object.assign(quadrants(), { flipY: false });
      const first = bridge.sync();
      mesh.geometry.scale(4, 1, 1);
      mesh.material.map.image.getContext('2d').fillRect(0, 0, 1, 1);
      mesh.material.map.needsUpdate = true;
      return first;
    }
    return { edit };
  },

  'a compressed texture'({ scene }) {
    // One block of DXT1: two rows of a dark red, and two of blue.
    const data = Uint8Array.of(0, 0x80, 0x1f, 0, 0, 0, 0x55, 0x55);
    const map = new THREE.CompressedTexture(
      [{ data, width: 4, height: 4 }],
      4,
      4,
      THREE.RGBA_S3TC_DXT1_Format,
    );
    Object.assign(map, {
      colorSpace: THREE.SRGBColorSpace,
      minFilter: THREE.LinearFilter,
      needsUpdate: true,
    });
    scene.add(flat('white', 0, 0, { map }));
    scene.children[0].scale.setScalar(2);
  },

  'a lit room, seen from inside'({ scene }) {
    const material = new THREE.MeshLambertMaterial({ color: 'orange', side: THREE.BackSide });
    const lamp = new THREE.PointLight('white', 40);
    lamp.position.set(2, 1, -2);
    scene.add(new THREE.Mesh(new THREE.SphereGeometry(5), material), lamp);
  },

  'a camera in a turned and scaled parent'({ scene, camera }) {
    const rig = new THREE.Group().add(camera);
    camera.position.z = 2;
    rig.rotation.set(0, 0.4, 0.5);
    rig.scale.setScalar(2);
    scene.add(rig, ...corners());
  },

  'a view offset with zoom'({ scene, camera }) {
    camera.zoom = 0.7;
    camera.setViewOffset(100, 100, 10, 20, 60, 60);
    scene.add(...corners());
  },

  'an orthographic view that starts behind its camera'({ scene }) {
    const camera = new THREE.OrthographicCamera(-3, 1, 2, -2, -10, 10);
    camera.position.z = -1;
    scene.add(...corners());
    return { camera };
  },

  'an orthographic camera in a scaled parent'({ scene }) {
    const camera = new THREE.OrthographicCamera(-2, 2, 2, -2);
    const rig = new THREE.Group().add(camera);
    camera.position.z = 1;
    rig.scale.setScalar(2);
    scene.add(rig, ...corners());
    return { camera };
  },
};
