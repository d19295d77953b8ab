const { cos, exp, max, sin, PI } = Math;
const [WIDTH, HEIGHT] = [512, 256];

const ZENITH = [0.17, 0.32, 0.6];
const HORIZON = [0.98, 0.82, 0.68];
const SUN = [1, 0.76, 0.5];

/** The direction at a point of an equirectangular picture. */
function direction(u, v) {
  const [around, down] = [2 * PI * (u - 0.5), PI * v];
  return [sin(down) * cos(around), cos(down), sin(down) * sin(around)];
}

/** A clear sky with a soft sun, whose place is in degrees: from +X towards +Z, and above the horizon. */
export function skyPixels({ azimuth, elevation }) {
  const sun = direction(0.5 + azimuth / 360, 0.5 - elevation / 180);
  const data = new Float32Array(4 * WIDTH * HEIGHT).fill(1);
  for (let at = 0; at < WIDTH * HEIGHT; at++) {
    const [x, y, z] = direction(((at % WIDTH) + 0.5) / WIDTH, (Math.floor(at / WIDTH) + 0.5) / HEIGHT);
    const apart = 1 - (x * sun[0] + y * sun[1] + z * sun[2]);
    const [haze, glow] = [exp(-7 * max(y, 0)), 4000 * exp(-apart / 2e-4) + 0.8 * exp(-apart / 0.08)];
    for (let channel = 0; channel < 3; channel++)
      data[4 * at + channel] = ZENITH[channel] * (1 - haze) + HORIZON[channel] * haze + SUN[channel] * glow;
  }
  return { width: WIDTH, height: HEIGHT, data };
}
