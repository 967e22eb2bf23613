import { readFileSync } from "node:fs";
import { builtFile } from "../../../../libs/paths.ts";

/** A place in the kernel's memory. */
export type Address = number;

/** A matrix with one row for each output, as its checkpoint stores it. A vector has one row. */
export type Matrix = [address: Address, weightBytes: number];

/** Where the tokens' contexts are, and how far apart. */
export type Contexts = [address: Address, contextBytes: number];

/** The arguments of each operation in assembly/, after the number of the part. Each is described where it is written. */
export interface Operations {
  add: [sums: Address, terms: Address, width: number];
  attend: [queries: Address, ...Contexts, offset: number, heads: number, keyValueHeads: number, headWidth: number];
  embed: [out: Address, ids: Address, ...Matrix, width: number];
  gate: [values: Address, gates: Address, width: number];
  normalise: [out: Address, states: Address, ...Matrix, width: number, epsilon: number];
  project: [out: Address, vectors: Address, tokens: number, ...Matrix, rows: number, width: number];
  remember: [rows: Address, ...Contexts, offset: number, width: number];
  rotate: [vectors: Address, ...Contexts, turns: Address, heads: number, headWidth: number];
}

export type Kernel = Record<keyof Operations, (part: number, ...values: number[]) => void> & {
  ROWS_PER_PART: WebAssembly.Global;
  useScratch(address: Address): void;
};

export const compileKernel = (): WebAssembly.Module =>
  new WebAssembly.Module(readFileSync(builtFile("services/target-gateway/targets/local/kernel.wasm")));

const PAGE = 2 ** 16;
const MAX_PAGES = 2 ** 16;
const CACHE_LINE = 64;

/** The memory that all threads share. Nothing in it is ever freed. */
export class KernelMemory {
  /** The first page holds the kernel's own constants. */
  readonly memory: WebAssembly.Memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
  #end = PAGE;

  allocate(bytes: number): Address {
    const start = this.#end;
    this.#end += Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
    this.memory.grow(Math.ceil(this.#end / PAGE) - Math.ceil(start / PAGE));
    return start;
  }

  bytes(address: Address, length: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, address, length);
  }

  floats(address: Address, length: number): Float32Array {
    return new Float32Array(this.memory.buffer, address, length);
  }

  integers(address: Address, length: number): Uint32Array {
    return new Uint32Array(this.memory.buffer, address, length);
  }
}
