// A material's numbers, and what its textures make of them.

#import scene/material
#import scene/parameters

// A surface whose directions are still in the tangent frame, and whose alpha is still an opacity.
fn rtUntextured(material: RtMaterial) -> RtSurface {
  var surface = rtDefaultSurface();
  let base = rtMaterialRow(material, RT_ROW_BASE_COLOR);
  let metallic = rtMaterialRow(material, RT_ROW_METALLIC);
  let emissive = rtMaterialRow(material, RT_ROW_EMISSIVE);
  let specular = rtMaterialRow(material, RT_ROW_SPECULAR);
  surface.baseColor = base.rgb;
  surface.alpha = base.a;
  surface.metallic = metallic.x;
  surface.roughness = metallic.y;
  surface.ior = metallic.w;
  surface.emission = emissive.rgb * emissive.a;
  surface.specularColor = specular.rgb;
  surface.specular = specular.a;
  surface.doubleSided = (material.flags & RT_MATERIAL_DOUBLE_SIDED) != 0;
  surface.unlit = RT_USE_UNLIT && (material.flags & RT_MATERIAL_UNLIT) != 0;
  surface.shadowCatcher = RT_USE_SHADOW_CATCHER && (material.flags & RT_MATERIAL_SHADOW_CATCHER) != 0;

  if RT_USE_DIFFUSE_TRANSMISSION {
    let row = rtMaterialRow(material, RT_ROW_DIFFUSE_TRANSMISSION);
    surface.diffuseTransmissionColor = row.rgb;
    surface.diffuseTransmission = row.a;
  }
  let glass = rtMaterialRow(material, RT_ROW_TRANSMISSION);
  if RT_USE_TRANSMISSION { surface.transmission = glass.x; }
  if RT_USE_VOLUME && glass.y > 0 && surface.transmission + surface.diffuseTransmission > 0 {
    let row = rtMaterialRow(material, RT_ROW_ATTENUATION);
    surface.solid = true;
    surface.absorption = max(-log(max(row.rgb, vec3f(1e-9))), vec3f()) / row.a;
    if RT_USE_DISPERSION { surface.dispersion = glass.z; }
  }
  let coat = rtMaterialRow(material, RT_ROW_CLEARCOAT);
  if RT_USE_CLEARCOAT {
    surface.clearcoat = coat.x;
    surface.clearcoatRoughness = coat.y;
  }
  if RT_USE_ANISOTROPY {
    let angle = radians(rtMaterialRow(material, RT_ROW_LAST).x);
    surface.anisotropy = coat.w;
    surface.tangent = vec3f(cos(angle), sin(angle), 0);
  }
  if RT_USE_SHEEN {
    let row = rtMaterialRow(material, RT_ROW_SHEEN);
    surface.sheenColor = row.rgb;
    surface.sheenRoughness = row.a;
  }
  if RT_USE_IRIDESCENCE {
    let row = rtMaterialRow(material, RT_ROW_IRIDESCENCE);
    surface.iridescence = row.x;
    surface.iridescenceIor = row.y;
    surface.iridescenceThickness = row.w;
  }
  return surface;
}

fn rtTextured(material: RtMaterial, uv0: vec2f, uv1: vec2f) -> RtSurface {
  var surface = rtUntextured(material);
  // One loop samples them all: the sampler's code appears once, and unlike materials stay in step.
  for (var left = material.textures; left != 0; left &= left - 1) {
    let slot = firstTrailingBit(left);
    let texture = rtMaterialTexture(material, slot);
    let texel = rtSampleTexture(texture, select(uv0, uv1, texture.coordinates == RT_UV1));
    let unit = saturate(texel);
    // 8 bits cannot hold a half, so the two codes beside it both stand for no tilt.
    let tilt = select(2 * unit.xyz - 1, vec3f(), abs(unit.xyz - 0.5) < vec3f(0.002));
    switch slot {
      case RT_TEXTURE_BASE_COLOR: {
        surface.baseColor *= unit.rgb;
        surface.alpha *= unit.a;
      }
      case RT_TEXTURE_METALLIC_ROUGHNESS: {
        surface.metallic *= unit.b;
        surface.roughness *= unit.g;
      }
      case RT_TEXTURE_OPACITY: { surface.alpha *= unit.g; }
      case RT_TEXTURE_ROUGHNESS: { surface.roughness *= unit.g; }
      case RT_TEXTURE_METALLIC: { surface.metallic *= unit.b; }
      case RT_TEXTURE_NORMAL: {
        let scale = vec2f(1, rtMaterialRow(material, RT_ROW_LAST).z) * rtMaterialRow(material, RT_ROW_METALLIC).z;
        surface.normal = vec3f(tilt.xy * scale, tilt.z);
      }
      case RT_TEXTURE_EMISSIVE: { surface.emission *= max(texel.rgb, vec3f()); }
      case RT_TEXTURE_SPECULAR: { surface.specular *= unit.a; }
      case RT_TEXTURE_SPECULAR_COLOR: { surface.specularColor *= unit.rgb; }
      case RT_TEXTURE_GLOSSINESS: { surface.roughness = 1 - (1 - surface.roughness) * unit.a; }
      case RT_TEXTURE_TRANSMISSION: { if RT_USE_TRANSMISSION { surface.transmission *= unit.r; } }
      case RT_TEXTURE_CLEARCOAT: { if RT_USE_CLEARCOAT { surface.clearcoat *= unit.r; } }
      case RT_TEXTURE_CLEARCOAT_ROUGHNESS: { if RT_USE_CLEARCOAT { surface.clearcoatRoughness *= unit.g; } }
      case RT_TEXTURE_CLEARCOAT_NORMAL: {
        if RT_USE_CLEARCOAT {
          let scale = vec2f(1, rtMaterialRow(material, RT_ROW_LAST).w) * rtMaterialRow(material, RT_ROW_CLEARCOAT).z;
          surface.clearcoatNormal = vec3f(tilt.xy * scale, tilt.z);
        }
      }
      case RT_TEXTURE_SHEEN_COLOR: { if RT_USE_SHEEN { surface.sheenColor *= unit.rgb; } }
      case RT_TEXTURE_SHEEN_ROUGHNESS: { if RT_USE_SHEEN { surface.sheenRoughness *= unit.a; } }
      case RT_TEXTURE_IRIDESCENCE: { if RT_USE_IRIDESCENCE { surface.iridescence *= unit.r; } }
      case RT_TEXTURE_IRIDESCENCE_THICKNESS: {
        if RT_USE_IRIDESCENCE {
          let row = rtMaterialRow(material, RT_ROW_IRIDESCENCE);
          surface.iridescenceThickness = mix(row.z, row.w, unit.g);
        }
      }
      case RT_TEXTURE_ANISOTROPY: {
        if RT_USE_ANISOTROPY {
          let turn = surface.tangent.xy;
          surface.tangent = vec3f(turn * tilt.x + vec2f(-turn.y, turn.x) * tilt.y, 0);
          surface.anisotropy *= unit.b;
        }
      }
      case RT_TEXTURE_DIFFUSE_TRANSMISSION: {
        if RT_USE_DIFFUSE_TRANSMISSION { surface.diffuseTransmission *= unit.a; }
      }
      default: { if RT_USE_DIFFUSE_TRANSMISSION { surface.diffuseTransmissionColor *= unit.rgb; } }
    }
  }
  return surface;
}
