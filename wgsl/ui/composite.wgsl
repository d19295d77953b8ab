// A workgroup for each tile finds the tile's items in the bins, and each thread draws them over its pixel.

#import ui/frame
#import ui/paint

var<storage> rtUiPlaced: array<RtUiPlaced>;
var<storage> rtUiBins: array<u32>;

// A bit for each item of this round that touches the tile.
var<workgroup> rtUiWords: array<u32, 256>;
// For each round, a bit for each of those words that is not zero.
var<workgroup> rtUiBusyWords: array<atomic<u32>, 256>;

@compute @workgroup_size(256)
fn rtUiComposite(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
  let tiles = (rtFrameSize() + RT_UI_TILE - 1) / RT_UI_TILE;
  let lines = vec2u(tile.x, tiles.x + tile.y);
  // Threads that run together get 8×4 pixels, which an item misses more often than it would two rows.
  let pixel = vec2i(tile.xy * RT_UI_TILE + vec2u(thread % 8 + thread / 128 * 8, thread / 8 % 16));
  let center = vec2f(pixel) + 0.5;
  rtUiResult = rtFrameLoad(pixel);
  for (var rounds = rtUiBins[lines.x] & rtUiBins[lines.y]; rounds != 0; rounds &= rounds - 1) {
    let round = firstTrailingBit(rounds);
    let own = round * 256 + thread;
    if own * 32 < rtUiPass.count {
      let word = rtUiBins[rtUiBinWord(tiles, lines.x, own)] & rtUiBins[rtUiBinWord(tiles, lines.y, own)];
      rtUiWords[thread] = word;
      if word != 0 {
        atomicOr(&rtUiBusyWords[own / 32], 1u << (thread % 32));
      }
    }
    workgroupBarrier();

    for (var group = 0u; group < 8; group++) {
      for (var busy = atomicLoad(&rtUiBusyWords[round * 8 + group]); busy != 0; busy &= busy - 1) {
        let index = group * 32 + firstTrailingBit(busy);
        for (var word = rtUiWords[index]; word != 0; word &= word - 1) {
          let item = round * RT_UI_ROUND + index * 32 + firstTrailingBit(word);
          let box = rtUiPlaced[item].box;
          if all(center >= box.xy) && all(center <= box.zw) {
            rtUiPaint(rtUiPlaced[item], center);
          }
        }
      }
    }
    workgroupBarrier();
  }
  rtFrameStore(pixel, rtUiResult);
}
