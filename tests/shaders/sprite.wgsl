struct View { transform: mat4x4f, tint: vec3f, opacity: f32, corners: array<vec4f, 2> }
struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@group(0) @binding(2) var<uniform> view: View;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var smoothly: sampler;

@vertex fn place(@location(0) position: vec3f, @location(3) uv: vec2f) -> Corner {
  return Corner(view.transform * vec4f(position, 1), uv);
}

@fragment fn paint(corner: Corner) -> @location(0) vec4f {
  return textureSample(image, smoothly, corner.uv) * vec4f(view.tint, view.opacity);
}
