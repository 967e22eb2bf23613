// Trains by softmax cross-entropy against negative samples ("rivals"), with N3 regularisation and Adagrad. A batch
// shares its negative samples, which turns nearly all the work into three small matrix products.
import { allocate, allocateZeros } from "./memory";
import { penalise, rotate, unrotate } from "./quaternion";
import { below, seedRandom, signed } from "./random";
import { add, dot, exp, maxOfLanes, mul, multiply, ROW, sub, sumOfLanes, transpose, WIDTH } from "./vector";

const BATCH: usize = 32;
const RIVALS: usize = 32;
/** This many negative samples are drawn by their frequency in facts, and the rest uniformly. */
const COMMON_RIVALS: usize = 8;
/** At 1 the samples would be weighted to represent all entities. Less stops easy facts from dominating hard ones. */
const RIVAL_WEIGHT: f32 = 0.1;
const LEARNING_RATE: f32 = 0.2;
const REGULARISATION: f32 = 0.04;
const FIRST_ENTITY_SIZE: f32 = 0.05;
const FIRST_RELATION_SIZE: f32 = 0.5;
/** Where Adagrad's sums start. From zero, an entity with few facts would take full steps on faint gradients. */
const FIRST_SQUARE: f32 = 0.3;

/** Three rows of the weights. */
@unmanaged
class Example {
  head: usize;
  relation: usize;
  tail: usize;
}
const EXAMPLE: usize = offsetof<Example>();

let weights: usize = 0;
let entityCount: usize = 0;
let examples: usize = 0;
let exampleCount: usize = 0;
/** How many examples of this epoch have been used, and of all epochs. */
let used: usize = 0;
let seen: f64 = 0;
let total: f64 = 0;
/** For each row, Adagrad's sum of squared gradients. One sum a row, not one a weight, halves the memory. */
let squares: usize = 0;
/** For each entity, how many examples it is the tail of. */
let degrees: usize = 0;

const batch = memory.data(i32(BATCH * EXAMPLE), 16);
/** The batch's heads, rotated, and the loss's gradient by them. */
const queries = memory.data(i32(BATCH * ROW), 64);
const byQueries = memory.data(i32(BATCH * ROW), 64);
const rivalIds = memory.data(i32(RIVALS * 4), 16);
/** How many entities each negative sample represents. */
const rivalWeights = memory.data(i32(RIVALS * 4), 16);
const rivals = memory.data(i32(RIVALS * ROW), 64);
const rivalsTransposed = memory.data(i32(RIVALS * ROW), 64);
const byRivals = memory.data(i32(RIVALS * ROW), 64);
/** First the scores, and then the loss's slopes by them: of each query with each rival, and with its true tail. */
const rivalSlopes = memory.data(i32(BATCH * RIVALS * 4), 64);
const tailSlopes = memory.data(i32(BATCH * 4), 16);
const byHead = memory.data(i32(ROW), 64);
const byRelation = memory.data(i32(ROW), 64);
const byTail = memory.data(i32(ROW), 64);

function exampleAt(list: usize, place: usize): Example {
  return changetype<Example>(list + place * EXAMPLE);
}

function vectorOf(row: usize): usize {
  return weights + row * ROW;
}

/** Returns the address of the weights: a row for each entity, and then the relations' rows. */
export function startTraining(entities: usize, rows: usize, list: usize, count: usize, epochs: f64, seed: u32): usize {
  entityCount = entities;
  examples = list;
  exampleCount = count;
  used = count;
  seen = 0;
  total = epochs * f64(count);
  seedRandom(seed);
  weights = allocate(rows * ROW);
  for (let i: usize = 0; i < rows * WIDTH; i++) {
    store<f32>(weights + i * 4, signed() * (i < entities * WIDTH ? FIRST_ENTITY_SIZE : FIRST_RELATION_SIZE));
  }
  squares = allocateZeros(rows * 4);
  degrees = allocateZeros(entities * 4);
  for (let i: usize = 0; i < count; i++) {
    const degree = degrees + exampleAt(examples, i).tail * 4;
    store<u32>(degree, load<u32>(degree) + 1);
  }
  return weights;
}

/** Trains on up to so many more batches, and returns the share of all training that is done. */
export function train(batches: u32): f64 {
  for (let i: u32 = 0; i < batches && seen < total; i++) {
    drawBatch();
    drawRivals();
    learn(LEARNING_RATE * f32(1 - seen / total));
    seen += f64(BATCH);
  }
  return seen < total ? seen / total : 1;
}

/** Shuffles as it goes: each example is drawn from those that this epoch has not used. */
function drawBatch(): void {
  for (let i: usize = 0; i < BATCH; i++) {
    if (used === exampleCount) used = 0;
    const drawn = exampleAt(examples, used + below(exampleCount - used));
    const first = exampleAt(examples, used++);
    const taken = exampleAt(batch, i);
    copyExample(taken, drawn);
    copyExample(drawn, first);
    copyExample(first, taken);
  }
}

function copyExample(to: Example, from: Example): void {
  to.head = from.head;
  to.relation = from.relation;
  to.tail = from.tail;
}

function drawRivals(): void {
  for (let i: usize = 0; i < RIVALS; i++) {
    const entity = i < COMMON_RIVALS ? exampleAt(examples, below(exampleCount)).tail : below(entityCount);
    const share = f32(load<u32>(degrees + entity * 4)) / f32(exampleCount);
    const expectedDraws = f32(COMMON_RIVALS) * share + f32(RIVALS - COMMON_RIVALS) / f32(entityCount);
    store<usize>(rivalIds + i * 4, entity);
    store<f32>(rivalWeights + i * 4, RIVAL_WEIGHT / expectedDraws);
    const from = vectorOf(entity);
    for (let at: usize = 0; at < ROW; at += 16) v128.store(rivals + i * ROW + at, v128.load(from + at));
  }
  transpose(rivalsTransposed, rivals, RIVALS);
}

function learn(rate: f32): void {
  for (let i: usize = 0; i < BATCH; i++) {
    const example = exampleAt(batch, i);
    rotate(queries + i * ROW, vectorOf(example.head), vectorOf(example.relation));
    store<f32>(tailSlopes + i * 4, dot(queries + i * ROW, vectorOf(example.tail)));
  }
  multiply(rivalSlopes, queries, rivalsTransposed, BATCH, WIDTH, RIVALS, ROW, 4);
  for (let i: usize = 0; i < BATCH; i++) scoresToSlopes(i);
  multiply(byQueries, rivalSlopes, rivals, BATCH, RIVALS, WIDTH, RIVALS * 4, 4);
  multiply(byRivals, rivalSlopes, queries, RIVALS, BATCH, WIDTH, 4, RIVALS * 4);
  for (let i: usize = 0; i < BATCH; i++) stepExample(i, rate);
  for (let i: usize = 0; i < RIVALS; i++) step(load<usize>(rivalIds + i * 4), byRivals + i * ROW, rate);
}

/** The softmax of one example. A rival that happens to be the true tail is left out. */
function scoresToSlopes(place: usize): void {
  const row = rivalSlopes + place * RIVALS * 4;
  const truth = v128.load32_splat(tailSlopes + place * 4);
  const tail = i32x4.splat(i32(exampleAt(batch, place).tail));
  let top = truth;
  for (let at: usize = 0; at < RIVALS * 4; at += 16) top = f32x4.pmax(top, v128.load(row + at));
  top = maxOfLanes(top);
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < RIVALS * 4; at += 16) {
    const weight = v128.and(v128.load(rivalWeights + at), i32x4.ne(tail, v128.load(rivalIds + at)));
    const odds = mul(weight, exp(sub(v128.load(row + at), top)));
    v128.store(row + at, odds);
    sum = add(sum, odds);
  }
  const wrong = sumOfLanes(sum);
  const scale: f32 = 1 / (wrong + f32x4.extract_lane(exp(sub(truth, top)), 0));
  for (let at: usize = 0; at < RIVALS * 4; at += 16) v128.store(row + at, mul(v128.load(row + at), f32x4.splat(scale)));
  store<f32>(tailSlopes + place * 4, -wrong * scale);
}

function stepExample(place: usize, rate: f32): void {
  const example = exampleAt(batch, place);
  const head = vectorOf(example.head);
  const tail = vectorOf(example.tail);
  const query = queries + place * ROW;
  const byQuery = byQueries + place * ROW;
  const slope = v128.load32_splat(tailSlopes + place * 4);
  for (let at: usize = 0; at < ROW; at += 16) {
    v128.store(byQuery + at, add(v128.load(byQuery + at), mul(slope, v128.load(tail + at))));
    v128.store(byTail + at, mul(slope, v128.load(query + at)));
  }
  unrotate(byHead, byRelation, head, vectorOf(example.relation), byQuery);
  // Every tail is the head of the reverse example, so this reaches both ends.
  penalise(byHead, head, REGULARISATION);
  step(example.head, byHead, rate);
  step(example.relation, byRelation, rate);
  step(example.tail, byTail, rate);
}

function step(row: usize, gradient: usize, rate: f32): void {
  const square = load<f32>(squares + row * 4) + dot(gradient, gradient) / f32(WIDTH);
  store<f32>(squares + row * 4, square);
  const size = f32x4.splat(rate / sqrt<f32>(square + FIRST_SQUARE));
  const vector = vectorOf(row);
  for (let at: usize = 0; at < ROW; at += 16) {
    v128.store(vector + at, sub(v128.load(vector + at), mul(size, v128.load(gradient + at))));
  }
}
