// Measures of linear RGBA images.

/** The mean of (value − reference)² / (reference² + 0.01) over the colour channels. */
export function relativeMse(image, reference) {
  let sum = 0;
  for (let at = 0; at < image.length; at++) {
    if (at % 4 < 3) sum += (image[at] - reference[at]) ** 2 / (reference[at] ** 2 + 0.01);
  }
  return sum / (0.75 * image.length);
}

export function meanLuminance(image) {
  let sum = 0;
  for (let at = 0; at < image.length; at += 4)
    sum += 0.2126 * image[at] + 0.7152 * image[at + 1] + 0.0722 * image[at + 2];
  return sum / (image.length / 4);
}

/**
 * Where a curve of `[samples, error]` falls to `error` for good, along straight lines in log-log space. Beyond its
 * ends the error goes as 1 / samples. It is 1 at least, since less than one sample is no picture.
 */
export function samplesToReach(curve, error) {
  const above = curve.findLastIndex((point) => point[1] > error);
  const [[n0, e0], next] = [curve[Math.max(above, 0)], above >= 0 && curve[above + 1]];
  const slope = next ? Math.log(next[1] / e0) / Math.log(next[0] / n0) : -1;
  return Math.max(1, n0 * (error / e0) ** (1 / slope));
}

/** A JPEG of rows of images, all through one curve and at one exposure in each row. */
export async function contactSheet(rows, [width, height], cellWidth = 640) {
  const cellHeight = Math.round((cellWidth * height) / width);
  const sheet = new OffscreenCanvas(cellWidth * rows[0].length, cellHeight * rows.length);
  for (const [y, row] of rows.entries()) {
    const exposure = 0.35 / meanLuminance(row[0]);
    const shown = (value, at) => (at % 4 === 3 ? 255 : 255 * (1 - Math.exp(-exposure * value)) ** (1 / 2.2));
    for (const [x, image] of row.entries()) {
      const bytes = new Uint8ClampedArray(image.length).map((_, at) => shown(image[at], at));
      const size = { resizeWidth: cellWidth, resizeHeight: cellHeight, resizeQuality: 'high' };
      const bitmap = await createImageBitmap(new ImageData(bytes, width), size);
      sheet.getContext('2d').drawImage(bitmap, x * cellWidth, y * cellHeight);
    }
  }
  return sheet.convertToBlob({ type: 'image/jpeg', quality: 0.9 });
}
