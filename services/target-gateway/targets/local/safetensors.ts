import { fstatSync, readSync } from "node:fs";
import * as z from "zod";

export interface Weights {
  /** How many numbers the file holds. */
  parameters: number;
  /** A tensor as 32-bit floats. Its shape in the file must be `shape`. */
  read(name: string, shape: number[]): Float32Array;
}

const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int().nonnegative()]),
});

/** Reads tensors on demand from an open safetensors file: a header's length, the JSON header, then the data. */
export function readSafetensors(descriptor: number): Weights {
  const size = fstatSync(descriptor).size;
  function bytes(start: number, end: number): ArrayBuffer {
    if (end > size) throw new Error("the safetensors file is damaged or incomplete");
    const buffer = new Uint8Array(end - start);
    if (readSync(descriptor, buffer, 0, buffer.length, start) < buffer.length) {
      throw new Error("the safetensors file could not be read in full");
    }
    return buffer.buffer;
  }

  const dataStart = 8 + Number(new DataView(bytes(0, 8)).getBigUint64(0, true));
  const { __metadata__, ...header } = JSON.parse(new TextDecoder().decode(bytes(8, dataStart)));
  const entries = z.record(z.string(), entrySchema).parse(header);

  return {
    parameters: Object.values(entries).reduce((sum, { shape }) => sum + shape.reduce((a, b) => a * b, 1), 0),
    read(name, shape) {
      const entry = entries[name];
      if (entry?.shape.join() !== shape.join()) throw new Error(`the weights have no ${name} of shape [${shape}]`);
      const data = bytes(dataStart + entry.data_offsets[0], dataStart + entry.data_offsets[1]);
      if (entry.dtype === "F32") return new Float32Array(data);
      if (entry.dtype === "BF16") return widen(new Uint16Array(data));
      throw new Error(`${name} is stored as ${entry.dtype}, but only BF16 and F32 are read`);
    },
  };
}

/** A bfloat16 is the upper half of a float32. */
function widen(halves: Uint16Array): Float32Array {
  const words = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) words[i] = halves[i]! << 16;
  return new Float32Array(words.buffer);
}
