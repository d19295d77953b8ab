/** A JPEG of captioned images on a grid, over grey. An image is ImageData or anything that a canvas draws. */
export async function captionedSheet(entries, columns, cell) {
  const canvas = new OffscreenCanvas(columns * cell, Math.ceil(entries.length / columns) * cell);
  const pen = canvas.getContext('2d');
  pen.fillStyle = '#808080';
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = '#ff0';
  pen.font = '13px sans-serif';
  for (const [at, { image, caption }] of entries.entries()) {
    const [x, y] = [(at % columns) * cell, Math.floor(at / columns) * cell];
    if (image) {
      const scale = cell / Math.max(image.width, image.height);
      pen.drawImage(await createImageBitmap(image), x, y, image.width * scale, image.height * scale);
    }
    pen.fillText(caption, x + 3, y + 13, cell - 6);
  }
  return canvas.convertToBlob({ type: 'image/jpeg', quality: 0.88 });
}
