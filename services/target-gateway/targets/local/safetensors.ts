import { fstatSync, readSync } from "node:fs";
import * as z from "zod";
import type { KernelMemory, Matrix } from "./kernel.ts";

export interface Weights {
  /** How many numbers the file holds. */
  parameters: number;
  /** Copies a tensor into the kernel's memory. Its shape in the file must be `shape`. */
  load(name: string, shape: number[]): Matrix;
}

const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int().nonnegative()]),
});

const WEIGHT_BYTES = new Map([
  ["BF16", 2],
  ["F32", 4],
]);

const sizeOf = (shape: number[]): number => shape.reduce((a, b) => a * b, 1);

/** Reads tensors on demand from an open safetensors file: a header's length, the JSON header, then the data. */
export function readSafetensors(descriptor: number, space: KernelMemory): Weights {
  const size = fstatSync(descriptor).size;
  const damaged = (): Error => new Error("the safetensors file is damaged or incomplete");
  function bytes(start: number, end: number, into?: Uint8Array): Uint8Array {
    if (end > size) throw damaged();
    const buffer = into ?? new Uint8Array(end - start);
    if (readSync(descriptor, buffer, 0, buffer.length, start) < buffer.length) {
      throw new Error("the safetensors file could not be read in full");
    }
    return buffer;
  }

  const dataStart = 8 + Number(new DataView(bytes(0, 8).buffer).getBigUint64(0, true));
  const { __metadata__, ...header } = JSON.parse(new TextDecoder().decode(bytes(8, dataStart)));
  const entries = z.record(z.string(), entrySchema).parse(header);

  return {
    parameters: Object.values(entries).reduce((sum, { shape }) => sum + sizeOf(shape), 0),
    load(name, shape) {
      const entry = entries[name];
      if (entry?.shape.join() !== shape.join()) throw new Error(`the weights have no ${name} of shape [${shape}]`);
      const weightBytes = WEIGHT_BYTES.get(entry.dtype);
      if (!weightBytes) throw new Error(`${name} is stored as ${entry.dtype}, but only BF16 and F32 are read`);
      const [start, end] = entry.data_offsets;
      if (end - start !== sizeOf(shape) * weightBytes) throw damaged();
      const address = space.allocate(end - start);
      bytes(dataStart + start, dataStart + end, space.bytes(address, end - start));
      return [address, weightBytes];
    },
  };
}
