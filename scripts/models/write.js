// Writes the models that the examples load. They are checked in, so its encoders are not dependencies:
//   npm install --no-save @gltf-transform/{core,extensions,functions} draco3dgltf ktx2-encoder sharp
//   node scripts/models/write.js
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { draco, meshopt, textureCompress } from '@gltf-transform/functions';
import draco3d from 'draco3dgltf';
import { ktx2 } from 'ktx2-encoder/gltf-transform';
import { MeshoptEncoder } from 'meshoptimizer';
import sharp from 'sharp';
import { knot } from '../../examples/shared/shapes.js';
import { root } from '../process.js';
import { character } from './character.js';
import { primitive } from './primitive.js';

const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({
  'draco3d.encoder': await draco3d.createEncoderModule(),
  'meshopt.encoder': MeshoptEncoder,
});

async function stripedKnot(dark, light) {
  const raw = { width: 256, height: 64, channels: 3 };
  const texels = Array.from({ length: raw.width * raw.height }, (_, at) =>
    (at / 8 + at / raw.width / 8) % 2 < 1.4 ? dark : light,
  );
  const image = await sharp(new Uint8Array(texels.flat()), { raw }).png().toBuffer();
  const document = new Document();
  document.createBuffer();
  const texture = document.createTexture().setImage(image).setMimeType('image/png');
  const material = document
    .createMaterial('Glaze')
    .setBaseColorTexture(texture)
    .setMetallicFactor(0)
    .setRoughnessFactor(0.2);
  const mesh = document.createMesh().addPrimitive(primitive(document, knot()).setMaterial(material));
  document.createScene().addChild(document.createNode('Knot').setMesh(mesh));
  return document;
}

async function write(path, document, ...steps) {
  await io.write(join(root, 'examples', path), await document.transform(...steps));
}

async function imageDecoder(bytes) {
  const { data, info } = await sharp(bytes).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data: new Uint8Array(data), width: info.width, height: info.height };
}

await write(
  'compressed-assets/draco-ktx2.glb',
  await stripedKnot([200, 60, 20], [250, 235, 210]),
  ktx2({ isUASTC: false, imageDecoder }),
  draco(),
);
await write(
  'compressed-assets/meshopt-webp.glb',
  await stripedKnot([20, 80, 170], [225, 240, 250]),
  textureCompress({ encoder: sharp, targetFormat: 'webp' }),
  meshopt({ encoder: MeshoptEncoder }),
);
await write('animated-character/character.glb', character(), meshopt({ encoder: MeshoptEncoder }));
