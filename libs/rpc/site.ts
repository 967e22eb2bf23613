// Serves a small folder of built files, such as the console, from memory.
import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import type { FastifyInstance } from "fastify";

const TYPES: Record<string, string | undefined> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

/** Only the site's own files load, only its own origin is called, and no other page may frame it. */
const POLICY = [
  "default-src 'none'",
  ...["script", "style", "font", "img", "connect"].map((kind) => `${kind}-src 'self'`),
  ...["base-uri", "form-action", "frame-ancestors"].map((directive) => `${directive} 'none'`),
  "require-trusted-types-for 'script'",
].join("; ");

const HEADERS = {
  "content-security-policy": POLICY,
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  // Cached but revalidated on each use, so that an upgrade shows at once.
  "cache-control": "no-cache",
};

export async function addSite(app: FastifyInstance, folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const body = await readFile(join(folder, name));
    const etag = `"${createHash("sha256").update(body).digest("base64url")}"`;
    const type = TYPES[extname(name)] ?? "text/plain; charset=utf-8";
    app.get(name === "index.html" ? "/" : `/${name}`, ({ headers }, reply) => {
      reply.headers({ ...HEADERS, etag });
      return headers["if-none-match"] === etag ? reply.code(304).send() : reply.type(type).send(body);
    });
  }
}
