// Reads an ONNX model's graph, and leaves its weights in the file. The runtime's memory never shrinks, so it is given
// as little as can be.
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import type { FileBytes } from "./file-bytes.ts";

/** Field numbers in onnx.proto. */
const MODEL_GRAPH = 7;
const GRAPH = { node: 1, initializer: 5, input: 11 };
const NODE = { input: 1, output: 2, operator: 4 };
const TENSOR = { dims: 1, dataType: 2, name: 8, rawData: 9, externalData: 13, dataLocation: 14 };
const ENTRY = { key: 1, value: 2 };
const VALUE = { name: 1, type: 2, tensorType: 1, elementType: 1 };
const [FLOAT, EXTERNAL] = [1, 1];

/** The runtime needs small tensors, such as shapes, while it is still reading the graph. */
const LEAST_EXTERNAL_BYTES = 1024;
/** A tag, and a length or a number. */
const MAX_HEAD_BYTES = 15;

/** The name by which the graph refers to its file. */
export const WEIGHTS_PATH = "weights";

export interface WordTable {
  width: number;
  /** The vectors of these token ids, one after another. */
  rows(ids: number[]): Float32Array;
}

export interface OnnxModel {
  /** The model, with its weights as places in the file. */
  graph: Uint8Array;
  /** Absent unless the model has a table of 32-bit word vectors. */
  words?: WordTable;
  /** The graph's input for the tokens' word vectors. It is there if the graph used the table only to look them up. */
  wordsInput?: string;
}

/** A field of a protobuf message. In the file, its tag is at `start` and its content runs from `from` to `end`. */
interface Field {
  field: number;
  start: number;
  from: number;
  end: number;
  number: number;
}

type Message = Pick<Field, "from" | "end">;

function fieldsOf(file: FileBytes, message: Message, wanted?: number): Field[] {
  const fields: Field[] = [];
  for (let start = message.from; start < message.end; start = fields.at(-1)!.end) {
    const head = new BinaryReader(file.subarray(start, Math.min(start + MAX_HEAD_BYTES, message.end)));
    const [field, type] = head.tag();
    const length = type === WireType.LengthDelimited ? head.uint32() : 0;
    const number = type === WireType.Varint ? Number(head.int64()) : 0;
    if (type !== WireType.LengthDelimited && type !== WireType.Varint) head.skip(type);
    fields.push({ field, start, from: start + head.pos, end: start + head.pos + length, number });
  }
  return fields.filter(({ field }) => wanted === undefined || field === wanted);
}

const textsOf = (file: FileBytes, message: Message, wanted: number): string[] =>
  fieldsOf(file, message, wanted).map(({ from, end }) => new TextDecoder().decode(file.subarray(from, end)));

function findWordTable(file: FileBytes, graph: Message): { tensor: Field; name: string; words: WordTable } | undefined {
  for (const tensor of fieldsOf(file, graph, GRAPH.initializer)) {
    const [name] = textsOf(file, tensor, TENSOR.name);
    if (!name?.endsWith("word_embeddings.weight")) continue;
    const [height, width] = fieldsOf(file, tensor, TENSOR.dims).map(({ number }) => number);
    const [data] = fieldsOf(file, tensor, TENSOR.rawData);
    if (!height || !width || !data || fieldsOf(file, tensor, TENSOR.dataType)[0]?.number !== FLOAT) continue;
    const rowBytes = width * Float32Array.BYTES_PER_ELEMENT;
    const rows = (ids: number[]): Float32Array => {
      const bytes = new Uint8Array(ids.length * rowBytes);
      for (const [i, id] of ids.entries()) {
        if (id >= height) throw new Error(`the model has no word vector for token ${id}`);
        bytes.set(file.subarray(data.from + id * rowBytes, data.from + (id + 1) * rowBytes), i * rowBytes);
      }
      return new Float32Array(bytes.buffer);
    };
    return { tensor, name, words: { width, rows } };
  }
  return undefined;
}

/** The node that looks `input_ids` up in this table, if no other node uses the table. */
function findLookUp(file: FileBytes, graph: Message, table: string): Field | undefined {
  const [node, another] = fieldsOf(file, graph, GRAPH.node).filter((each) =>
    textsOf(file, each, NODE.input).includes(table),
  );
  if (!node || another || textsOf(file, node, NODE.operator)[0] !== "Gather") return undefined;
  return textsOf(file, node, NODE.input)[1] === "input_ids" ? node : undefined;
}

/** The word table is half of a small model, and a text needs only a few of its rows, so the caller looks them up. */
export function readOnnxModel(file: FileBytes): OnnxModel {
  const model = fieldsOf(file, { from: 0, end: file.byteLength });
  const graph = model.find(({ field }) => field === MODEL_GRAPH);
  if (!graph) throw new Error("the model's file has no graph");
  const table = findWordTable(file, graph);
  const lookUp = table && findLookUp(file, graph, table.name);
  const wordsInput = lookUp && textsOf(file, lookUp, NODE.output)[0];

  const writer = new BinaryWriter();
  const copy = ({ start, end }: Field): unknown => writer.raw(file.subarray(start, end).slice());
  const open = (field: number): BinaryWriter => writer.tag(field, WireType.LengthDelimited).fork();
  const text = (field: number, value: string): BinaryWriter =>
    writer.tag(field, WireType.LengthDelimited).string(value);

  function writeTensor(tensor: Field): void {
    open(GRAPH.initializer);
    for (const part of fieldsOf(file, tensor)) {
      const length = part.end - part.from;
      if (part.field !== TENSOR.rawData || length < LEAST_EXTERNAL_BYTES) {
        copy(part);
        continue;
      }
      for (const [key, value] of Object.entries({ location: WEIGHTS_PATH, offset: part.from, length })) {
        open(TENSOR.externalData);
        text(ENTRY.key, key);
        text(ENTRY.value, String(value)).join();
      }
      writer.tag(TENSOR.dataLocation, WireType.Varint).int32(EXTERNAL);
    }
    writer.join();
  }

  function writeInput(name: string): void {
    open(GRAPH.input);
    text(VALUE.name, name);
    open(VALUE.type);
    open(VALUE.tensorType).tag(VALUE.elementType, WireType.Varint).int32(FLOAT).join().join().join();
  }

  for (const part of model) if (part !== graph) copy(part);
  open(MODEL_GRAPH);
  for (const part of fieldsOf(file, graph)) {
    if (lookUp && [lookUp.start, table.tensor.start].includes(part.start)) continue;
    if (part.field === GRAPH.initializer) writeTensor(part);
    else copy(part);
  }
  if (wordsInput) writeInput(wordsInput);
  return { graph: writer.join().finish(), ...(table && { words: table.words }), ...(wordsInput && { wordsInput }) };
}
