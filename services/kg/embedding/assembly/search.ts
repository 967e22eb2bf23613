// Finds the exact nearest neighbours of many unit vectors at once. A filter (the "sieve") in 16-bit integers compares a
// group of queries with two candidates, a block of dimensions at a time, and stops when even a perfect match of the
// rest could not make either a neighbour (Cauchy-Schwarz). Those that pass are scored in full, so results are exact.
import { allocate, allocateZeros } from "./memory";
import { add, dot, mul, ROW, sumOfLanes } from "./vector";

const GROUP: usize = 16;
const STAGES: usize = 4;
/** With fewer queries, packing the candidates costs more than the sieve saves. */
const QUERIES_TO_SIEVE: usize = 4;
const SCALE: f32 = 16384;
/** Rounding moves a cosine by at most sqrt(WIDTH) / SCALE, which is 0.0007. */
const SLACK: f32 = 0.001;
/** No cosine is this large. */
const BEYOND: f32 = 2;

/** A packed vector is words of two integers. Each stage ends with a word for the length of all that follows it. */
const STAGE_BYTES: usize = ROW / STAGES;
const PACKED_STAGE: usize = STAGE_BYTES / 2 + 4;
const PACKED: usize = STAGES * PACKED_STAGE;

let queries: usize = 0;
let queryIds: usize = 0;
let queryCount: usize = 0;
/** A group's words are interleaved: the first of each query, then the second of each, and so on. */
let packedQueries: usize = 0;
/** For each query, the threshold that a candidate must reach in the sieve. */
let bars: usize = 0;
/** For each query, its `wanted` best candidates so far, the best first, and their cosines. */
let wanted: usize = 0;
let bestIds: usize = 0;
let bestCosines: usize = 0;

let tile: usize = 0;
let tileIds: usize = 0;
let packedTile: usize = 0;
const scratch = memory.data(i32(PACKED), 16);

/**
 * `vectors` and `ids` each hold the `count` queries, and then have room for `tileSize` candidates, an even number.
 * Returns the address of the queries' lists, where -1 fills what is not found.
 */
export function startSearch(vectors: usize, ids: usize, count: usize, tileSize: usize, listLength: usize): usize {
  queries = vectors;
  queryIds = ids;
  queryCount = count;
  wanted = listLength;
  tile = vectors + count * ROW;
  tileIds = ids + count * 4;
  packedTile = allocate(tileSize * PACKED);
  bestIds = allocate(count * wanted * 4);
  bestCosines = allocate(count * wanted * 4);
  for (let at: usize = 0; at < count * wanted * 4; at += 4) {
    store<i32>(bestIds + at, -1);
    store<f32>(bestCosines + at, -BEYOND);
  }
  const places = (count + GROUP - 1) & ~(GROUP - 1);
  bars = allocate(places * 4);
  for (let i: usize = 0; i < places; i++) setBar(i, i < count ? -BEYOND : BEYOND);
  packedQueries = allocateZeros(places * PACKED);
  for (let i: usize = 0; i < count; i++) {
    pack(scratch, queries + i * ROW);
    const to = packedQueries + (i - (i % GROUP)) * PACKED + (i % GROUP) * 4;
    for (let at: usize = 0; at < PACKED; at += 4) store<u32>(to + at * GROUP, load<u32>(scratch + at));
  }
  return bestIds;
}

/** Offers the first `count` candidates of the tile to every query. */
export function scan(count: usize): void {
  const sieved: usize = queryCount < QUERIES_TO_SIEVE ? 0 : count & ~1;
  for (let i: usize = 0; i < sieved; i++) pack(packedTile + i * PACKED, tile + i * ROW);
  for (let first: usize = 0; first < queryCount; first += GROUP) sieve(first, sieved);
  for (let i: usize = sieved; i < count; i++) {
    for (let query: usize = 0; query < queryCount; query++) offer(query, i);
  }
}

function pack(to: usize, vector: usize): void {
  let rest = f32x4.splat(0);
  for (let stage = STAGES; stage-- > 0; ) {
    const words = to + stage * PACKED_STAGE;
    store<u32>(words, u32(ceil<f32>(sqrt<f32>(sumOfLanes(rest)) * SCALE)), PACKED_STAGE - 4);
    for (let at: usize = 0; at < STAGE_BYTES; at += 32) {
      const low = v128.load(vector + stage * STAGE_BYTES + at);
      const high = v128.load(vector + stage * STAGE_BYTES + at, 16);
      v128.store(words + at / 2, i16x8.narrow_i32x4_s(rounded(low), rounded(high)));
      rest = add(rest, add(mul(low, low), mul(high, high)));
    }
  }
}

function rounded(lanes: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.nearest(mul(lanes, f32x4.splat(SCALE))));
}

/** `sum`, plus the product of a candidate's word with that of each of four queries. */
function plus(sum: v128, words: v128, word: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(words, word));
}

/** Compares the group that starts at query `first` with the tile. */
function sieve(first: usize, count: usize): void {
  const group = packedQueries + first * PACKED;
  const bar = bars + first * 4;
  for (let candidate: usize = 0; candidate < count; candidate += 2) {
    // The sums start at minus the threshold, so only their signs need testing. a is one candidate, b the next.
    let a0 = i32x4.neg(v128.load(bar));
    let a1 = i32x4.neg(v128.load(bar, 16));
    let a2 = i32x4.neg(v128.load(bar, 32));
    let a3 = i32x4.neg(v128.load(bar, 48));
    let b0 = a0;
    let b1 = a1;
    let b2 = a2;
    let b3 = a3;
    let words = group;
    let at = packedTile + candidate * PACKED;
    for (let stage: usize = 1; stage <= STAGES; stage++) {
      for (const stop = at + PACKED_STAGE - 4; at < stop; at += 4, words += GROUP * 4) {
        const a = v128.load32_splat(at);
        const b = v128.load32_splat(at, PACKED);
        const q0 = v128.load(words);
        a0 = plus(a0, q0, a);
        b0 = plus(b0, q0, b);
        const q1 = v128.load(words, 16);
        a1 = plus(a1, q1, a);
        b1 = plus(b1, q1, b);
        const q2 = v128.load(words, 32);
        a2 = plus(a2, q2, a);
        b2 = plus(b2, q2, b);
        const q3 = v128.load(words, 48);
        a3 = plus(a3, q3, a);
        b3 = plus(b3, q3, b);
      }
      const hopesOfA = hopes(a0, a1, a2, a3, words, v128.load32_splat(at));
      const hopesOfB = hopes(b0, b1, b2, b3, words, v128.load32_splat(at, PACKED));
      const left = hopesOfA | (hopesOfB << 16);
      if (!left) break;
      if (stage === STAGES) offerAll(left, first, candidate);
      at += 4;
      words += GROUP * 4;
    }
  }
}

/** A bit for each query whose threshold the candidate can still reach. */
function hopes(sum0: v128, sum1: v128, sum2: v128, sum3: v128, rests: usize, rest: v128): u32 {
  const low = i16x8.narrow_i32x4_s(plus(sum0, v128.load(rests), rest), plus(sum1, v128.load(rests, 16), rest));
  const high = i16x8.narrow_i32x4_s(plus(sum2, v128.load(rests, 32), rest), plus(sum3, v128.load(rests, 48), rest));
  return u32(i8x16.bitmask(i8x16.narrow_i16x8_s(low, high))) ^ 0xffff;
}

function offerAll(pairs: u32, first: usize, candidate: usize): void {
  for (let left = pairs; left; left &= left - 1) {
    const bit = usize(ctz<u32>(left));
    offer(first + (bit % GROUP), candidate + bit / GROUP);
  }
}

/** Puts the candidate on the query's list, if it belongs there. */
function offer(query: usize, candidate: usize): void {
  const cosine = dot(queries + query * ROW, tile + candidate * ROW);
  const cosines = bestCosines + query * wanted * 4;
  const ids = bestIds + query * wanted * 4;
  const last = (wanted - 1) * 4;
  const id = load<u32>(tileIds + candidate * 4);
  if (!beats(cosine, id, cosines + last, ids + last) || id === load<u32>(queryIds + query * 4)) return;
  let at: usize = 0;
  for (let high = last; at < high; ) {
    const middle = ((at + high) >> 3) << 2;
    if (beats(cosine, id, cosines + middle, ids + middle)) high = middle;
    else at = middle + 4;
  }
  memory.copy(cosines + at + 4, cosines + at, last - at);
  memory.copy(ids + at + 4, ids + at, last - at);
  store<f32>(cosines + at, cosine);
  store<u32>(ids + at, id);
  setBar(query, load<f32>(cosines + last));
}

/** Of equal cosines, the lower id comes first, so the order of the candidates makes no difference. */
function beats(cosine: f32, id: u32, otherCosine: usize, otherId: usize): bool {
  const other = load<f32>(otherCosine);
  return cosine > other || (cosine === other && id < load<u32>(otherId));
}

function setBar(query: usize, cosine: f32): void {
  store<i32>(bars + query * 4, i32((cosine - SLACK) * SCALE * SCALE));
}
