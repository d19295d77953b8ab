// The head of the buffer whose rest holds each launch's sums.

// What stages did wrong, as bits.
const RT_FAULT_RAYS = 1u;
const RT_FAULT_SHADOWS = 2u;
const RT_FAULT_MISS_INDEX = 4u;
const RT_FAULT_HIT_GROUP = 8u;
const RT_FAULT_OUTPUT = 16u;
const RT_FAULT_RAY_OPTIONS = 32u;
const RT_FAULT_SUM_INDEX = 64u;

const RT_COUNTER_BYTES = 512u;

// Each hot atomic has a cache line to itself.
struct RtCounters {
  // Stages count on past the end of a queue, which tells how much room the next try needs.
  @size(128) rays: atomic<u32>,
  // GENERATE's rays, which follow those of SHADE in the queue.
  @size(128) primaries: atomic<u32>,
  @size(128) shadows: atomic<u32>,
  faults: atomic<u32>,
  // The wave's launches so far, and the rays that their hits and misses have emitted.
  started: u32,
  furtherRays: u32,
  // Threads that take no ray, so that primary rays begin at a workgroup and neighbouring pixels stay together.
  idleThreads: u32,
  // What PREP found in the queues, now and at most.
  rayCount: u32,
  shadowCount: u32,
  rayPeak: u32,
  @size(RT_COUNTER_BYTES - 412) shadowPeak: u32,
}
