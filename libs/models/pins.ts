import { createHash } from "node:crypto";
import { open } from "node:fs/promises";

export const DEFAULT_SENTENCE_MODEL: string = "Xenova/all-MiniLM-L6-v2";
export const DEFAULT_LOCAL_MODEL: string = "HuggingFaceTB/SmolLM2-360M-Instruct";

/** By name in lower case, since the hub ignores case. */
const PINS = new Map<string, Record<string, string>>([
  [
    DEFAULT_SENTENCE_MODEL.toLowerCase(),
    {
      "tokenizer_config.json": "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
      "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
      "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    },
  ],
  [
    DEFAULT_LOCAL_MODEL.toLowerCase(),
    {
      "config.json": "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee",
      "tokenizer_config.json": "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
      "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
      "model.safetensors": "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
    },
  ],
]);

export const isPinned = (model: string): boolean => PINS.has(model.toLowerCase());

/** Whether the file at `path` is this file of this model. A model that the user chose has no pins, and passes. */
export async function matchesPin(model: string, file: string, path: string): Promise<boolean> {
  const pins = PINS.get(model.toLowerCase());
  if (!pins) return true;
  const digest = createHash("sha256");
  // A stream would leave as much garbage as the file is long.
  const buffer = Buffer.alloc(2 ** 20);
  const handle = await open(path);
  try {
    for (let read = await handle.read(buffer); read.bytesRead > 0; read = await handle.read(buffer)) {
      digest.update(buffer.subarray(0, read.bytesRead));
    }
  } finally {
    await handle.close();
  }
  return digest.digest("hex") === pins[file];
}
