import { X509Certificate } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { createSecureContext } from "node:tls";
import { invalid, messageOf } from "./errors.ts";
import type { Log } from "./telemetry/log.ts";
import { cannotRead } from "./text/source.ts";

const MAX_PEM_BYTES = 2 ** 22;
const RENEWAL_POLL_MS = 5000;

/** Paths of PEM files. With no `ca`, the system's authorities are trusted. */
export interface TlsFiles {
  ca?: string | undefined;
  cert?: string | undefined;
  key?: string | undefined;
}

export interface Pems {
  ca?: Buffer;
  cert?: Buffer;
  key?: Buffer;
}

function readPem(path: string): Buffer {
  try {
    if (statSync(path).size > MAX_PEM_BYTES) throw invalid(`${path} is larger than 4 MiB. Name a PEM file.`);
    return readFileSync(path);
  } catch (error) {
    throw cannotRead(path, error);
  }
}

function readCertificate(path: string): Buffer {
  const pem = readPem(path);
  try {
    // Node would take a CA file with no certificate in it, and then trust nobody.
    if (pem.includes("-----BEGIN") && new X509Certificate(pem)) return pem;
  } catch {}
  throw invalid(`${path} holds no certificate. Name a PEM file, which has a line "-----BEGIN CERTIFICATE-----".`);
}

export function readTls({ ca, cert, key }: TlsFiles): Pems {
  if (!cert !== !key) throw invalid(`${cert ?? key} needs its ${cert ? "key" : "certificate"}. Name both files.`);
  const pems = {
    ...(ca && { ca: readCertificate(ca) }),
    ...(cert && key && { cert: readCertificate(cert), key: readPem(key) }),
  };
  try {
    createSecureContext(pems);
  } catch (error) {
    throw invalid(`${key} must be the key of ${cert}, in PEM and with no passphrase (${messageOf(error)}).`);
  }
  return pems;
}

/** Calls `renewed` whenever the files change, ignoring half-written ones. Returns a function that stops watching. */
export function watchTls(files: TlsFiles, first: Pems, log: Log, renewed: (pems: Pems) => void): () => void {
  let current = Object.values(first).join();
  const timer = setInterval(() => {
    try {
      const pems = readTls(files);
      const next = Object.values(pems).join();
      if (next !== current) renewed(pems);
      current = next;
    } catch (error) {
      log.warn({}, `Keeping the certificate in use: ${messageOf(error)}`);
    }
  }, RENEWAL_POLL_MS).unref();
  return () => clearInterval(timer);
}
