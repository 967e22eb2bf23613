import mammoth from "mammoth";
import { fromBufferPromise } from "yauzl";
import { Fault, invalid, messageOf } from "../../../../libs/errors.ts";
import { parseHtml } from "./html.ts";
import type { Page } from "./page.ts";

/** mammoth holds the whole XML as a tree, at many times this size. */
const MAX_XML_BYTES = 2 ** 24;

const OPTIONS = {
  styleMap: ["p[style-name='Title'] => h1:fresh", "p[style-name^='toc'] => !", "p[style-name*='Code'] => !"],
  convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
};

export async function parseDocx(buffer: Buffer, file: string): Promise<Page> {
  try {
    let size = 0;
    for await (const { fileName, uncompressedSize } of (await fromBufferPromise(buffer)).eachEntry())
      if (/\.(xml|rels)$/.test(fileName)) size += uncompressedSize;
    if (size > MAX_XML_BYTES) throw invalid(`${file} unpacks to over 16 MiB of XML. Split it.`);
    return parseHtml((await mammoth.convertToHtml({ buffer }, OPTIONS)).value, file);
  } catch (error) {
    if (error instanceof Fault) throw error;
    const cause = error instanceof RangeError ? "it is nested too deeply" : messageOf(error);
    throw invalid(`${file} cannot be read as DOCX (${cause}). Save it again as DOCX, without a password.`);
  }
}
