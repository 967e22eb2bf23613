// AWS IAM: a pod's role, an instance's, a profile, or the AWS_ variables. The library renews them before they expire.
import { defaultProvider } from "@aws-sdk/credential-provider-node";
import { Hash } from "@smithy/hash-node";
import { SignatureV4 } from "@smithy/signature-v4";
import { invalid } from "../errors.ts";
import { Exchange } from "./maker.ts";
import type { Fetch } from "./oauth.ts";

const MEND = "Give the pod a role, set AWS_PROFILE, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.";
const MSK_TOKEN_SECONDS = 900;

type AwsRequest = Parameters<SignatureV4["presign"]>[0];

/** The region in an AWS host's name, or else the one in the environment. */
export function regionOf(host: string): string {
  const named = /\.([a-z]{2}(?:-[a-z]+)+-\d)\./.exec(host)?.[1];
  const region = named ?? (process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION);
  if (!region) throw invalid(`${host} names no AWS region. Set AWS_REGION.`);
  return region;
}

/** `onSecret` is told each secret in use, so that it can be masked. */
export function awsSigner(
  fetch: Fetch,
  region: string,
  service: string,
  onSecret: (secret: string) => void = () => {},
): SignatureV4 {
  const exchange = new Exchange(fetch);
  const requestHandler = {
    async handle({ protocol, hostname, port, path, query, method, headers, body }: AwsRequest) {
      const search = new URLSearchParams(query as Record<string, string>).toString();
      const url = `${protocol}//${hostname}${port ? `:${port}` : ""}${path}${search && `?${search}`}`;
      const response = await exchange.fetch(url, { method, headers, body });
      const received = { statusCode: response.status, headers: Object.fromEntries(response.headers) };
      return { response: { ...received, body: new Uint8Array(await response.arrayBuffer()) } };
    },
  };
  const provider = defaultProvider({ clientConfig: { region, requestHandler } });
  async function credentials(): ReturnType<typeof provider> {
    const found = await provider().catch((error: unknown) => Promise.reject(exchange.failure("AWS", error, MEND)));
    for (const secret of [found.secretAccessKey, found.sessionToken]) if (secret) onSecret(secret);
    return found;
  }
  return new SignatureV4({ credentials, region, service, sha256: Hash.bind(null, "sha256"), applyChecksum: false });
}

/** The headers of a request, with those of its signature added. */
export async function signedHeaders(
  signer: SignatureV4,
  url: string,
  { method, headers, body }: { method: string; headers: Record<string, string>; body: string | undefined },
): Promise<Record<string, string>> {
  const { protocol, hostname, host, pathname: path, searchParams } = new URL(url);
  const query = Object.fromEntries(searchParams);
  return (await signer.sign({ method, protocol, hostname, path, query, headers: { ...headers, host }, body })).headers;
}

/** MSK takes a signed address, in base64url, as its OAUTHBEARER token. */
export async function mskToken(fetch: Fetch, broker: string): Promise<string> {
  const region = regionOf(broker);
  const hostname = `kafka.${region}.amazonaws.com`;
  const request = { method: "GET", protocol: "https:", hostname, path: "/", headers: { host: hostname } };
  const { query } = await awsSigner(fetch, region, "kafka-cluster").presign(
    { ...request, query: { Action: "kafka-cluster:Connect" } },
    { expiresIn: MSK_TOKEN_SECONDS },
  );
  const search = new URLSearchParams({ ...(query as Record<string, string>), "User-Agent": "halluhunter" });
  return Buffer.from(`https://${hostname}/?${search}`).toString("base64url");
}
