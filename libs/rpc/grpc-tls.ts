import { createSecureContext } from "node:tls";
import * as grpc from "@grpc/grpc-js";
import type { Log } from "../telemetry/log.ts";
import { readTls, type TlsFiles, watchTls } from "../tls.ts";

type Provider = grpc.experimental.CertificateProvider;

export function channelCredentials(tls: TlsFiles | undefined): grpc.ChannelCredentials {
  if (!tls) return grpc.credentials.createInsecure();
  // Node's own context, so that NODE_EXTRA_CA_CERTS holds for gRPC as it does for HTTPS.
  return grpc.credentials.createFromSecureContext(createSecureContext(readTls(tls)));
}

/** With a `ca`, every caller must show a certificate that it signed. Renewed files are taken up with no restart. */
export function serverCredentials(
  tls: TlsFiles | undefined,
  log: Log,
): { credentials: grpc.ServerCredentials; close(): void } {
  if (!tls) return { credentials: grpc.ServerCredentials.createInsecure(), close() {} };
  let pems = readTls(tls);
  const listeners = new Map<unknown, () => void>();
  const listen = (listener: unknown, tell: () => void): void => {
    listeners.set(listener, tell);
    // Deferred, because the server subscribes to its credentials only after this call returns.
    process.nextTick(tell);
  };
  const provider: Provider = {
    addCaCertificateListener: (listener) => listen(listener, () => listener({ caCertificate: pems.ca ?? pems.cert! })),
    addIdentityCertificateListener: (listener) =>
      listen(listener, () => listener({ certificate: pems.cert!, privateKey: pems.key! })),
    removeCaCertificateListener: (listener) => void listeners.delete(listener),
    removeIdentityCertificateListener: (listener) => void listeners.delete(listener),
  };
  return {
    credentials: grpc.experimental.createCertificateProviderServerCredentials(provider, provider, Boolean(tls.ca)),
    close: watchTls(tls, pems, log, (renewed) => {
      pems = renewed;
      for (const tell of listeners.values()) tell();
    }),
  };
}
