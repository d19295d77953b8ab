// A three.js page that knows nothing of Rayfront.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';

export const renderer = new THREE.WebGLRenderer({
  canvas: document.querySelector('#three'),
  antialias: true,
});
renderer.toneMapping = THREE.NeutralToneMapping;

export const camera = new THREE.PerspectiveCamera(35);
camera.position.set(3, 2.4, 6);
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.y = 0.6;
controls.update();

export const scene = new THREE.Scene();
scene.background = new THREE.Color('#2b2e35');
scene.environment = new THREE.PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, {
  size: 64,
}).texture;
scene.environmentIntensity = 0.6;

function add(geometry, material, ...position) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshPhysicalMaterial(material));
  mesh.position.set(...position);
  scene.add(mesh);
}
add(new THREE.CylinderGeometry(2.7, 2.7, 0.2, 96), { color: '#d9d4cb', roughness: 0.6 }, 0, -0.1, 0);
add(
  new THREE.TorusKnotGeometry(0.55, 0.19, 160, 24),
  { color: '#f2c06b', metalness: 1, roughness: 0.2 },
  -0.2,
  1.02,
  -0.6,
);
add(new THREE.SphereGeometry(0.55, 48, 24), { transmission: 1, thickness: 1, roughness: 0 }, 1.25, 0.55, 0.5);
add(new THREE.BoxGeometry(0.8, 0.8, 0.8), { color: '#c8372d', roughness: 0.5 }, -1.2, 0.4, 0.9);

const beads = new THREE.InstancedMesh(
  new THREE.SphereGeometry(0.11),
  new THREE.MeshStandardMaterial({ roughness: 0.3 }),
  40,
);
for (let at = 0; at < beads.count; at++) {
  const turn = (2 * Math.PI * at) / beads.count;
  beads.setMatrixAt(at, new THREE.Matrix4().setPosition(2.4 * Math.sin(turn), 0.11, 2.4 * Math.cos(turn)));
  beads.setColorAt(at, new THREE.Color().setHSL(at / beads.count, 0.8, 0.4));
}
scene.add(beads);

function draw() {
  renderer.render(scene, camera);
}

function resize() {
  renderer.setDrawingBufferSize(innerWidth, innerHeight, devicePixelRatio);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
  draw();
}
resize();
addEventListener('resize', resize);
controls.addEventListener('change', draw);
