// Sheen as a linearly transformed cosine (Zeltner, Burley and Chiang 2022), the model that Cycles uses.
// The rational fits are Hill's, published with MaterialX. The lobe integrates to exactly its albedo.
#import common/sampling

struct RtSheen {
  // X leans toward the viewer.
  frame: mat3x3f,
  // Map a direction to that of a cosine lobe: (scale x + shear z, scale y, z).
  scale: f32,
  shear: f32,
  albedo: f32,
}

fn rtSheen(normal: vec3f, view: vec3f, roughness: f32) -> RtSheen {
  let c = saturate(dot(normal, view));
  let r = clamp(roughness, 0.05, 1.0);
  let width = r * (0.0206607 + 1.58491 * r) / (0.0379424 + r * (1.32227 + r));
  let centre = r * (-0.193854 + r * (-1.14885 + r * (1.7932 - 0.95943 * r * r))) / (0.046391 + r);
  let base = r * (0.000654023 + (-0.0207818 + 0.119681 * r) * r) / (1.26264 + r * (-1.92021 + r));
  return RtSheen(
    rtBasisToward(normal, view),
    (2.58126 * c + 0.813703 * r) * r / (1.0 + 0.310327 * c * c + 2.60994 * c * r),
    sqrt(1.0 - c) * (r - 1.0) * r * r * r / (0.0000254053 + 1.71228 * c - 1.71506 * c * r + 1.34174 * r * r),
    saturate(exp(-0.5 * rtSquare((c - centre) / width)) / (width * sqrt(RT_TAU)) + base),
  );
}

fn rtSheenPdf(sheen: RtSheen, direction: vec3f) -> f32 {
  let w = direction * sheen.frame;
  let original = vec3f(sheen.scale * w.x + sheen.shear * w.z, sheen.scale * w.y, w.z);
  return max(w.z, 0.0) / RT_PI * rtSquare(sheen.scale / dot(original, original));
}

// `w` is a sample of the cosine lobe around +Z.
fn rtSheenDirection(sheen: RtSheen, w: vec3f) -> vec3f {
  return sheen.frame * normalize(vec3f(w.x - sheen.shear * w.z, w.y, sheen.scale * w.z));
}
