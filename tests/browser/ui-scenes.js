// Lists that both the UI and a 2D canvas draw, each in 240×120 CSS pixels.
const ZIGZAG = [0, 34, 12, 4, 26, 34, 44, 28];
// prettier-ignore
const STOPS = [[0, '#ff4040'], [0.4, '#ffe040'], [0.4, '#20a060'], [1, '#3060ff']];

export const scenes = {
  quads(ui) {
    ui.quad({ x: 4, y: 4, width: 50, height: 40, color: '#ff8800' });
    ui.quad({ x: 30.3, y: 20.6, width: 50.5, height: 40.2, color: '#00aaffaa', radius: 9 });
    ui.quad({ x: 90, y: 6, width: 60, height: 50, color: 'hsl(120 60% 50%)', radius: [0, 30, 5, 40] });
    ui.quad({ x: 160, y: 8, width: 70, height: 20, color: '#fff', radius: 99 });
    ui.quad({
      x: 160,
      y: 34,
      width: 70,
      height: 30,
      color: '#335',
      radius: 10,
      border: { width: 3, color: '#fc0c' },
    });
    ui.quad({ x: 6, y: 70, width: 40, height: 40, radius: 4, border: { width: 1, color: '#fff' } });
    for (let i = 0; i < 8; i++) {
      ui.circle({ x: 58 + 3.3 * i + 1.5 * i * i, y: 92, radius: 1 + 1.7 * i, color: '#ff40a0c0' });
      ui.quad({ x: 180.5 + 7 * i, y: 72, width: 0.25 * (i + 1), height: 40, color: '#fff' });
    }
  },

  gradients(ui) {
    ui.quad({ x: 4, y: 4, width: 110, height: 50, gradient: { from: [0, 0], to: [110, 0], stops: STOPS } });
    ui.quad({
      x: 4,
      y: 62,
      width: 110,
      height: 50,
      radius: 16,
      gradient: { from: [30, 0], to: [70, 50], stops: STOPS },
    });
    const gradient = { center: [40, 40], radius: 60, stops: STOPS };
    ui.circle({ x: 180, y: 60, radius: 52, gradient, border: { width: 4, color: '#fff' } });
  },

  'joins and caps'(ui) {
    for (const [column, join] of ['miter', 'round', 'bevel'].entries()) {
      for (const [row, color] of ['#ffcc00', '#ffffff80'].entries()) {
        ui.save();
        ui.translate(10 + 62 * column, 14 + 54 * row);
        ui.polyline(ZIGZAG, { width: 9, color, join, cap: ['butt', 'round', 'square'][column] });
        ui.restore();
      }
    }
    ui.polyline([195, 10, 230, 20, 200, 50], { width: 6, color: '#4cf8', closed: true });
    ui.polyline([196, 112, 206, 70, 212, 112], { width: 6, color: '#f66', miterLimit: 2 });
    ui.polyline([222, 62, 232, 114], { width: 1.5, color: '#fff' });
  },

  'curves and dashes'(ui) {
    ui.bezier([8, 50, 40, -30, 70, 90, 110, 12], { width: 8, color: '#40c0ff99', cap: 'round' });
    ui.bezier([125, 50, 260, -10, 100, -10, 230, 50], { width: 7, color: '#ff806099' });
    ui.bezier([8, 110, 50, 30, 100, 110], { width: 4, color: '#fff', dash: [10, 5], dashOffset: 3 });
    ui.polyline([115, 70, 230, 70], { width: 6, color: '#fc0', dash: [0, 12], cap: 'round' });
    ui.polyline([120, 86, 225, 86, 225, 110, 120, 110], {
      width: 3,
      color: '#8f8',
      dash: [14, 4, 3],
      closed: true,
    });
  },

  'clips and transforms'(ui) {
    ui.save();
    ui.clip({ x: 6, y: 6, width: 110, height: 108, radius: 30 });
    ui.quad({ width: 240, height: 120, color: '#446' });
    ui.translate(60, 60);
    ui.rotate(25);
    ui.clip({ x: -70, y: -30, width: 110, height: 60, radius: 12 });
    ui.quad({ x: -99, y: -99, width: 200, height: 200, color: '#fa0' });
    ui.circle({ x: 30, y: 20, radius: 28, color: '#04f' });
    ui.restore();
    ui.translate(175, 60);
    ui.transform([1.8, 0.3, -0.4, 0.8, 0, 0]);
    ui.quad({
      x: -20,
      y: -50,
      width: 40,
      height: 40,
      radius: 12,
      color: '#6f9',
      border: { width: 3, color: '#063' },
    });
    ui.scale(-1, 1);
    ui.polyline([-20, 10, 0, 45, 20, 10], { width: 6, color: '#f9f', cap: 'round' });
  },

  shadows(ui) {
    ui.quad({ width: 240, height: 120, color: '#f4f4f4' });
    ui.shadow({ x: 20, y: 25, width: 60, height: 60, radius: 14, color: '#000c', blur: 16, offsetY: 6 });
    ui.shadow({ x: 110, y: 30, width: 40, height: 50, color: '#d00', blur: 4, offsetX: 8, offsetY: 8 });
    ui.shadow({ x: 185, y: 45, width: 30, height: 30, radius: 15, color: '#03f', blur: 12, spread: 6 });
  },

  blurs(ui) {
    for (let x = 0; x < 24; x++)
      ui.circle({ x: 10 * x, y: 60 + 40 * Math.sin(x), radius: 12, color: `hsl(${x * 40} 90% 60%)` });
    ui.blur({ x: 16, y: 16, width: 70, height: 88, radius: 16, blur: 3 });
    ui.quad({ x: 70, y: 50, width: 70, height: 14, color: '#fff' });
    ui.blur({ x: 110, y: 32, width: 90, height: 56, radius: 8, blur: 10 });
  },
};
