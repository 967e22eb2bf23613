import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { getOrAdd } from "../collections.ts";

/** Field numbers in onnx.proto. */
const MODEL_GRAPH = 7;
const GRAPH_INITIALIZER = 5;
const TENSOR = { dims: 1, dataType: 2, name: 8, rawData: 9 };
const FLOAT = 1;

export interface WordVectors {
  width: number;
  /** One row for each token id. */
  table: Float32Array;
}

/** The numbers and the byte strings of a protobuf message, by field. */
function fieldsOf(message: Uint8Array): { numbers: Map<number, number[]>; bytes: Map<number, Uint8Array[]> } {
  const [numbers, bytes] = [new Map<number, number[]>(), new Map<number, Uint8Array[]>()];
  for (const reader = new BinaryReader(message); reader.pos < reader.len; ) {
    const [field, type] = reader.tag();
    if (type === WireType.LengthDelimited) getOrAdd(bytes, field, () => []).push(reader.bytes());
    else if (type === WireType.Varint) getOrAdd(numbers, field, () => []).push(Number(reader.int64()));
    else reader.skip(type);
  }
  return { numbers, bytes };
}

export function readWordVectors(model: Uint8Array): WordVectors {
  const [graph = new Uint8Array()] = fieldsOf(model).bytes.get(MODEL_GRAPH) ?? [];
  for (const tensor of fieldsOf(graph).bytes.get(GRAPH_INITIALIZER) ?? []) {
    const { numbers, bytes } = fieldsOf(tensor);
    const name = new TextDecoder().decode(bytes.get(TENSOR.name)?.[0]);
    const [data, width] = [bytes.get(TENSOR.rawData)?.[0], numbers.get(TENSOR.dims)?.[1]];
    if (!name.endsWith("word_embeddings.weight") || numbers.get(TENSOR.dataType)?.[0] !== FLOAT) continue;
    // Copying aligns the data, and lets the rest of the file be garbage collected.
    if (data && width) return { width, table: new Float32Array(new Uint8Array(data).buffer) };
  }
  throw new Error("the model has no table of 32-bit word vectors");
}
