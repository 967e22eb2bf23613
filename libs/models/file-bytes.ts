import { fstatSync, readSync } from "node:fs";

/**
 * An open file, in the form in which ONNX Runtime takes "external data": it asks for `byteLength`, and copies one
 * `subarray` for each tensor. So the weights go into the runtime's memory without the file ever being held whole.
 */
export class FileBytes extends Uint8Array {
  readonly #descriptor: number;
  #buffer = new Uint8Array();

  constructor(descriptor: number) {
    super();
    this.#descriptor = descriptor;
    Object.defineProperty(this, "byteLength", { value: fstatSync(descriptor).size });
  }

  /** The bytes last only until the next call. */
  override subarray(start: number, end: number): Uint8Array<ArrayBuffer> {
    if (end > this.byteLength) throw new Error("the model's file is damaged or incomplete");
    if (end - start > this.#buffer.length) this.#buffer = new Uint8Array(end - start);
    return this.#buffer.subarray(0, readSync(this.#descriptor, this.#buffer, 0, end - start, start));
  }
}
