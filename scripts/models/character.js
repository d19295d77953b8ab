// A skinned figure that walks, waves and blinks.
import { Document } from '@gltf-transform/core';
import { cushion, place } from '../../examples/shared/shapes.js';
import { accessor, primitive } from './primitive.js';

const bothSides = (make) => [...make('Left', 1), ...make('Right', -1)];

/** Name, parent, and place at rest. */
const JOINTS = [
  ['Hips', null, [0, 0.72, 0]],
  ['Chest', 'Hips', [0, 0.98, 0]],
  ['Head', 'Chest', [0, 1.3, 0]],
  ...bothSides((side, x) => [
    [`${side}Arm`, 'Chest', [0.29 * x, 1.2, 0]],
    [`${side}Elbow`, `${side}Arm`, [0.29 * x, 0.94, 0]],
    [`${side}Leg`, 'Hips', [0.12 * x, 0.72, 0]],
    [`${side}Knee`, `${side}Leg`, [0.12 * x, 0.38, 0]],
  ]),
];

/** Material, centre, half size, roundness, and the joints that its upper and lower halves follow. */
const PARTS = [
  ['Coat', [0, 0.98, 0], [0.25, 0.36, 0.19], 0.75, 'Chest', 'Hips'],
  ['Shell', [0, 1.53, 0], [0.27, 0.21, 0.22], 0.6, 'Head'],
  ['Visor', [0, 1.53, 0.13], [0.21, 0.13, 0.11], 0.5, 'Head'],
  ...bothSides((side, x) => [
    ['Eyes', [0.08 * x, 1.54, 0.235], [0.03, 0.05, 0.015], 1, 'Head'],
    ['Coat', [0.29 * x, 0.96, 0], [0.065, 0.3, 0.065], 0.7, `${side}Arm`, `${side}Elbow`],
    ['Shell', [0.29 * x, 0.66, 0], [0.07, 0.08, 0.08], 1, `${side}Elbow`],
    ['Visor', [0.12 * x, 0.42, 0], [0.08, 0.37, 0.08], 0.6, `${side}Leg`, `${side}Knee`],
    ['Shell', [0.12 * x, 0.06, 0.05], [0.09, 0.06, 0.15], 0.6, `${side}Knee`],
  ]),
];

const COLORS = {
  Coat: [0.85, 0.25, 0.03],
  Shell: [0.85, 0.85, 0.8],
  Visor: [0.02, 0.025, 0.04],
  Eyes: [0.1, 0.7, 1],
};
const [X, Y, Z] = [0, 1, 2];

/** Seconds for one cycle, and for each joint an axis and its angle in radians at a phase. */
const ANIMATIONS = {
  Walk: [
    1.2,
    [
      ['Chest', Y, (phase) => 0.15 * Math.sin(phase)],
      ...bothSides((side, x) => [
        [`${side}Leg`, X, (phase) => -0.15 + 0.5 * x * Math.cos(phase)],
        [`${side}Knee`, X, (phase) => 0.5 + 0.45 * x * Math.sin(phase)],
        [`${side}Arm`, X, (phase) => -0.6 * x * Math.cos(phase)],
        [`${side}Elbow`, X, (phase) => -0.7 - 0.3 * x * Math.cos(phase)],
      ]),
    ],
  ],
  Wave: [
    1.6,
    [
      ['Head', Z, (phase) => -0.12 + 0.06 * Math.sin(phase)],
      ['LeftArm', Z, () => 0.15],
      ['RightArm', Z, (phase) => -1.9 + 0.15 * Math.sin(2 * phase)],
      ['RightElbow', Z, (phase) => -0.7 + 0.45 * Math.sin(2 * phase)],
    ],
  ],
};

const jointNumber = (wanted) => JOINTS.findIndex(([name]) => name === wanted);

function addPart(document, materials, [material, centre, size, roundness, upper, lower = upper]) {
  const shape = cushion(size, roundness, 32);
  const heights = shape.positions.filter((_, at) => at % 3 === Y);
  const blends = heights.map((height) => 0.5 + Math.tanh(height / 0.07) / 2);
  const blink = shape.positions.map((value, at) => (material === 'Eyes' && at % 3 === Y ? -0.9 * value : 0));
  const joints = heights.flatMap(() => [jointNumber(upper), upper === lower ? 0 : jointNumber(lower), 0, 0]);
  const weights = blends.flatMap((blend) => (upper === lower ? [1, 0, 0, 0] : [blend, 1 - blend, 0, 0]));
  return primitive(document, {
    ...shape,
    positions: shape.positions.map((value, at) => value + centre[at % 3]),
  })
    .setMaterial(materials[material])
    .setAttribute('JOINTS_0', accessor(document, 'VEC4', joints, Uint8Array))
    .setAttribute('WEIGHTS_0', accessor(document, 'VEC4', weights))
    .addTarget(document.createPrimitiveTarget().setAttribute('POSITION', accessor(document, 'VEC3', blink)));
}

function addAnimation(document, name, [seconds, turns], joints, body) {
  const animation = document.createAnimation(name);
  const steps = Array.from({ length: 25 }, (_, step) => step / 24);
  const times = accessor(
    document,
    'SCALAR',
    steps.map((step) => step * seconds),
  );
  const addChannel = (node, path, type, valueAt) => {
    const sampler = document
      .createAnimationSampler()
      .setInput(times)
      .setOutput(accessor(document, type, steps.flatMap(valueAt)));
    animation
      .addSampler(sampler)
      .addChannel(
        document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler),
      );
  };
  for (const [joint, axis, angleAt] of turns) {
    addChannel(joints[jointNumber(joint)], 'rotation', 'VEC4', (step) => {
      const half = angleAt(2 * Math.PI * step) / 2;
      return [0, 0, 0, Math.cos(half)].with(axis, Math.sin(half));
    });
  }
  addChannel(body, 'weights', 'SCALAR', (step) => Math.max(0, 1 - 12 * Math.abs(step - 0.75)));
}

export function character() {
  const document = new Document();
  document.createBuffer();
  const materials = {};
  for (const [name, color] of Object.entries(COLORS)) {
    materials[name] = document
      .createMaterial(name)
      .setBaseColorFactor([...color, 1])
      .setMetallicFactor(0)
      .setRoughnessFactor(0.3);
  }
  materials.Eyes.setEmissiveFactor(COLORS.Eyes);

  const scene = document.createScene();
  const inverses = JOINTS.flatMap(([, , at]) => place(at.map((value) => -value)));
  const skin = document.createSkin().setInverseBindMatrices(accessor(document, 'MAT4', inverses));
  for (const [name, parent, at] of JOINTS) {
    const from = JOINTS[jointNumber(parent)]?.[2] ?? [0, 0, 0];
    const joint = document.createNode(name).setTranslation(at.map((value, axis) => value - from[axis]));
    (skin.listJoints()[jointNumber(parent)] ?? scene).addChild(joint);
    skin.addJoint(joint);
  }
  const mesh = document.createMesh().setWeights([0]);
  for (const part of PARTS) mesh.addPrimitive(addPart(document, materials, part));
  const body = document.createNode('Body').setMesh(mesh).setSkin(skin);
  scene.addChild(body);
  for (const [name, plan] of Object.entries(ANIMATIONS))
    addAnimation(document, name, plan, skin.listJoints(), body);
  return document;
}
