// A broker may compress a topic whatever its producers do. kafkajs reads only gzip by itself.
import { decompress as zstd } from "fzstd";
import kafkajs from "kafkajs";
// @ts-expect-error The package has no types.
import snappyCodec from "kafkajs-snappy";
import lz4 from "lz4js";

const { CompressionCodecs, CompressionTypes } = kafkajs;

/** We never compress, so a codec needs only to read. */
const reading = (decompress: (bytes: Uint8Array) => Uint8Array) => (): object => ({
  decompress: async (bytes: Buffer): Promise<Buffer> => Buffer.from(decompress(bytes)),
});

export function registerCodecs(): void {
  CompressionCodecs[CompressionTypes.Snappy] = snappyCodec;
  CompressionCodecs[CompressionTypes.LZ4] = reading((bytes) => lz4.decompress(bytes));
  CompressionCodecs[CompressionTypes.ZSTD] = reading((bytes) => zstd(bytes));
}
