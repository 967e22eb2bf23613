import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { InferenceSession } from "onnxruntime-web";

/** A protobuf field: its number in onnx.proto, and an integer, a float, text or a nested message. */
type Field = [number, number | { float: number } | string | Field[]];

type Attributes = Record<string, number | { float: number }>;

const ELEMENT_TYPE = { float32: 1, int32: 6, int64: 7 } as const;
const ATTRIBUTE_TYPE = { float: 1, int: 2 } as const;
const EXTERNAL = 1;
const IR_VERSION = 8;
const OPSETS = { "": 17, "com.microsoft": 1 };

/** Builds an ONNX model. Values are passed around by name. */
export class OnnxGraph {
  readonly #fields: Field[] = [[2, "graph"]];
  readonly #externalData: { path: string; data: Uint8Array }[] = [];

  input(name: string, type: keyof typeof ELEMENT_TYPE = "float32"): string {
    this.#fields.push([11, valueInfo(name, type)]);
    return name;
  }

  output(name: string, value: string): void {
    this.#node("Identity", [value], [name], {});
    this.#fields.push([12, valueInfo(name, "float32")]);
  }

  integers(values: number[]): string {
    const name = this.#freshName();
    const data = values.map((value): Field => [7, value]);
    this.#fields.push([5, [...tensorHeader(name, "int64", [values.length]), ...data]]);
    return name;
  }

  /** Weights stay outside the model's bytes, as "external data", which saves copying them several times. */
  weights(data: Float32Array, shape: number[]): string {
    const name = this.#freshName();
    this.#externalData.push({ path: name, data: new Uint8Array(data.buffer, data.byteOffset, data.byteLength) });
    const location: Field[] = [
      [1, "location"],
      [2, name],
    ];
    this.#fields.push([5, [...tensorHeader(name, "float32", shape), [13, location], [14, EXTERNAL]]]);
    return name;
  }

  /** Applies an operator, written as `Add` or, with a domain, as `com.microsoft:Gelu`. */
  apply(operator: string, inputs: string[], attributes: Attributes = {}): string {
    return this.applyMany(operator, inputs, 1, attributes)[0]!;
  }

  applyMany(operator: string, inputs: string[], outputCount: number, attributes: Attributes): string[] {
    const outputs = Array.from({ length: outputCount }, (_, i) => `${this.#freshName()}_${i}`);
    this.#node(operator, inputs, outputs, attributes);
    return outputs;
  }

  compile(): Promise<InferenceSession> {
    const opsets = Object.entries(OPSETS).map(
      ([domain, version]): Field => [
        8,
        [
          [1, domain],
          [2, version],
        ],
      ],
    );
    const model = write(new BinaryWriter(), [[1, IR_VERSION], [7, this.#fields], ...opsets]).finish();
    return InferenceSession.create(model, { externalData: this.#externalData });
  }

  #node(operator: string, inputs: string[], outputs: string[], attributes: Attributes): void {
    const [type = "", domain = ""] = operator.split(":").reverse();
    this.#fields.push([
      1,
      [
        ...inputs.map((name): Field => [1, name]),
        ...outputs.map((name): Field => [2, name]),
        [4, type],
        ...Object.entries(attributes).map(([name, value]): Field => [5, attribute(name, value)]),
        [7, domain],
      ],
    ]);
  }

  #freshName(): string {
    return `value${this.#fields.length}`;
  }
}

function attribute(name: string, value: Attributes[string]): Field[] {
  const [field, type] = typeof value === "number" ? [3, ATTRIBUTE_TYPE.int] : [2, ATTRIBUTE_TYPE.float];
  return [
    [1, name],
    [field, value],
    [20, type],
  ];
}

function tensorHeader(name: string, type: keyof typeof ELEMENT_TYPE, shape: number[]): Field[] {
  return [...shape.map((size): Field => [1, size]), [2, ELEMENT_TYPE[type]], [8, name]];
}

/** A tensor of any shape. */
function valueInfo(name: string, type: keyof typeof ELEMENT_TYPE): Field[] {
  const tensorType: Field[] = [[1, ELEMENT_TYPE[type]]];
  return [
    [1, name],
    [2, [[1, tensorType]]],
  ];
}

function write(writer: BinaryWriter, fields: Field[]): BinaryWriter {
  for (const [number, value] of fields) {
    if (typeof value === "number") writer.tag(number, WireType.Varint).int64(value);
    else if (typeof value === "string") writer.tag(number, WireType.LengthDelimited).string(value);
    else if (Array.isArray(value)) write(writer.tag(number, WireType.LengthDelimited).fork(), value).join();
    else writer.tag(number, WireType.Bit32).float(value.float);
  }
  return writer;
}
