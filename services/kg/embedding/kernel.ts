import { readFileSync } from "node:fs";
import { builtFile } from "../../../libs/paths.ts";

export const QUATERNIONS = 32;
/** A vector holds its quaternions' real parts, then their i, j and k parts. */
export const WIDTH = 4 * QUATERNIONS;
export const VECTOR_BYTES = WIDTH * Float32Array.BYTES_PER_ELEMENT;

/** A place in the kernel's memory. It comes back as a signed number, so `>>> 0` reads it. */
type Address = number;

/** What assembly/index.ts exports. Each function is described where it is written. */
export interface Kernel {
  memory: WebAssembly.Memory;
  allocate(bytes: number): Address;
  releaseAll(): void;
  multiply(
    out: Address,
    left: Address,
    right: Address,
    rows: number,
    depth: number,
    columns: number,
    rowStride: number,
    depthStride: number,
  ): void;
  score(head: Address, relation: Address, tail: Address): number;
  unrotate(byHead: Address, byRelation: Address, head: Address, relation: Address, pull: Address): void;
  penalise(gradient: Address, vector: Address, weight: number): void;
  startTraining(entities: number, rows: number, list: Address, count: number, epochs: number, seed: number): Address;
  train(batches: number): number;
  startSearch(vectors: Address, ids: Address, count: number, tileSize: number, listLength: number): Address;
  scan(count: number): void;
}

let compiled: WebAssembly.Module | undefined;

/** A kernel with a memory of its own, for one job at a time. */
export function newKernel(): Kernel {
  compiled ??= new WebAssembly.Module(readFileSync(builtFile("services/kg/embedding/kernel.wasm")));
  return new WebAssembly.Instance(compiled).exports as unknown as Kernel;
}

/** A view lasts only until the kernel next allocates. */
export const floatsAt = ({ memory }: Kernel, address: Address, length: number): Float32Array =>
  new Float32Array(memory.buffer, address >>> 0, length);

export const integersAt = ({ memory }: Kernel, address: Address, length: number): Int32Array =>
  new Int32Array(memory.buffer, address >>> 0, length);
