import { closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../test/support/processes.ts";
import { FileBytes } from "./file-bytes.ts";
import { readOnnxModel, WEIGHTS_PATH } from "./onnx-file.ts";

env.wasm.numThreads = 1;

/** A protobuf message from pairs of a field's number in onnx.proto and its value. */
function message(...pairs: (number | string | Uint8Array)[]): Uint8Array {
  const writer = new BinaryWriter();
  for (let i = 0; i < pairs.length; i += 2) {
    const [field, value] = [pairs[i] as number, pairs[i + 1]!];
    if (typeof value === "number") writer.tag(field, WireType.Varint).int64(value);
    else writer.tag(field, WireType.LengthDelimited).bytes(Buffer.from(value));
  }
  return writer.finish();
}

const WIDTH = 300;
const counting = (length: number): Uint8Array => new Uint8Array(Float32Array.from({ length }, (_, i) => i).buffer);
const value = (name: string, type: number): Uint8Array => message(1, name, 2, message(1, message(1, type)));

/** Adds a bias to each token's word vector. Both tensors count up from 0. */
const tinyModel = (table: string, ...more: (number | Uint8Array)[]): Uint8Array =>
  message(
    ...[1, 8, 8, message(2, 17), 7],
    message(
      ...[1, message(1, table, 1, "input_ids", 2, "vectors", 4, "Gather")],
      ...[1, message(1, "vectors", 1, "bias", 2, "states", 4, "Add")],
      ...[5, message(1, 3, 1, WIDTH, 2, 1, 8, table, 9, counting(3 * WIDTH))],
      ...[5, message(1, WIDTH, 2, 1, 8, "bias", 9, counting(WIDTH))],
      ...[2, "tiny", 11, value("input_ids", 7), 12, value("states", 1), ...more],
    ),
  );

function fileOf(bytes: Uint8Array): FileBytes {
  const path = join(scratch(), "model.onnx");
  writeFileSync(path, bytes);
  const descriptor = openSync(path, "r");
  onTestFinished(() => closeSync(descriptor));
  return new FileBytes(descriptor);
}

const TABLE = "embeddings.word_embeddings.weight";
const SECOND_USE = [1, message(1, TABLE, 2, "all", 4, "Neg"), 12, value("all", 1)];

test.each([
  ["whose word table is only looked up", tinyModel(TABLE), "vectors"],
  ["that has another use for its word table", tinyModel(TABLE, ...SECOND_USE), undefined],
  ["with no known word table", tinyModel("other"), undefined],
])("a model %s runs with its weights left in the file", async (_, bytes, input) => {
  const file = fileOf(bytes);
  const { graph, words, wordsInput } = readOnnxModel(file);
  expect(wordsInput).toBe(input);
  expect(graph.length).toBeLessThan(WIDTH * 4);
  const session = await InferenceSession.create(graph, { externalData: [{ path: WEIGHTS_PATH, data: file }] });
  const { states } = await session.run({
    input_ids: new Tensor("int64", [2, 0], [1, 2]),
    ...(wordsInput && { [wordsInput]: new Tensor(words!.rows([2, 0]), [1, 2, WIDTH]) }),
  });
  expect(states!.data).toEqual(
    Float32Array.from([2, 0].flatMap((id) => Array.from({ length: WIDTH }, (_, i) => id * WIDTH + 2 * i))),
  );
});

test("a cut-off file is refused, and so is a token beyond the table", () => {
  expect(() => readOnnxModel(fileOf(tinyModel(TABLE).subarray(0, 2000)))).toThrow("damaged or incomplete");
  expect(() => readOnnxModel(fileOf(tinyModel(TABLE))).words!.rows([3])).toThrow("no word vector for token 3");
});
