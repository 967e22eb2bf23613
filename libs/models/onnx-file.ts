import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

/** Field numbers in onnx.proto. */
const MODEL_GRAPH = 7;
const GRAPH_INITIALIZER = 5;
const TENSOR = { dims: 1, dataType: 2, name: 8, rawData: 9, externalData: 13, dataLocation: 14 };
const ENTRY = { key: 1, value: 2 };
const [FLOAT, EXTERNAL] = [1, 1];

/** The runtime needs small tensors, such as shapes, while it is still reading the graph. */
const LEAST_EXTERNAL_BYTES = 1024;

export interface WordVectors {
  width: number;
  /** One row for each token id. */
  table: Float32Array;
}

interface Field {
  field: number;
  /** With its tag. */
  whole: Uint8Array;
  number?: number;
  bytes?: Uint8Array;
}

/** The fields of a protobuf message, as views of its bytes. */
function fieldsOf(message: Uint8Array = new Uint8Array()): Field[] {
  const fields: Field[] = [];
  for (const reader = new BinaryReader(message); reader.pos < reader.len; ) {
    const start = reader.pos;
    const [field, type] = reader.tag();
    const value: Partial<Field> = {};
    if (type === WireType.LengthDelimited) value.bytes = reader.bytes();
    else if (type === WireType.Varint) value.number = Number(reader.int64());
    else reader.skip(type);
    fields.push({ field, whole: message.subarray(start, reader.pos), ...value });
  }
  return fields;
}

const withNumber = (fields: Field[], wanted: number): Field[] => fields.filter(({ field }) => field === wanted);

export function readWordVectors(model: Uint8Array): WordVectors {
  const [graph] = withNumber(fieldsOf(model), MODEL_GRAPH);
  for (const { bytes } of withNumber(fieldsOf(graph?.bytes), GRAPH_INITIALIZER)) {
    const tensor = fieldsOf(bytes);
    const [name, type, data] = [TENSOR.name, TENSOR.dataType, TENSOR.rawData].map((n) => withNumber(tensor, n)[0]);
    const width = withNumber(tensor, TENSOR.dims)[1]?.number;
    if (!new TextDecoder().decode(name?.bytes).endsWith("word_embeddings.weight") || type?.number !== FLOAT) continue;
    // Copying aligns the data, and lets the rest of the file be garbage collected.
    if (data?.bytes && width) return { width, table: new Float32Array(new Uint8Array(data.bytes).buffer) };
  }
  throw new Error("the model has no table of 32-bit word vectors");
}

/**
 * The model with its weights as "external data": places in a file called `path`, which is the model as given. The runtime
 * then copies them into its memory once and not three times, which matters because that memory never shrinks.
 */
export function withExternalWeights(model: Uint8Array, path: string): Uint8Array {
  const writer = new BinaryWriter();

  function copy(message: Uint8Array, [inner, ...deeper]: number[]): void {
    for (const { field, whole, bytes } of fieldsOf(message)) {
      if (field !== inner || !bytes || bytes.length < LEAST_EXTERNAL_BYTES) writer.raw(whole);
      else if (deeper.length === 0) pointTo(bytes);
      else {
        writer.tag(field, WireType.LengthDelimited).fork();
        copy(bytes, deeper);
        writer.join();
      }
    }
  }

  function pointTo({ byteOffset, length }: Uint8Array): void {
    for (const [key, value] of Object.entries({ location: path, offset: byteOffset - model.byteOffset, length })) {
      writer.tag(TENSOR.externalData, WireType.LengthDelimited).fork();
      writer.tag(ENTRY.key, WireType.LengthDelimited).string(key);
      writer.tag(ENTRY.value, WireType.LengthDelimited).string(String(value)).join();
    }
    writer.tag(TENSOR.dataLocation, WireType.Varint).int32(EXTERNAL);
  }

  copy(model, [MODEL_GRAPH, GRAPH_INITIALIZER, TENSOR.rawData]);
  return writer.finish();
}
