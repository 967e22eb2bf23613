// Google's application default credentials: a pod's workload identity, a key file, or `gcloud auth application-default login`.
import { GoogleAuth } from "google-auth-library";
import { Exchange } from "./maker.ts";
import type { Fetch } from "./oauth.ts";
import type { Token } from "./token.ts";

const MEND =
  "Give the pod a workload identity, set GOOGLE_APPLICATION_CREDENTIALS, or run gcloud auth application-default login.";

export async function buyToken(fetch: Fetch, scope = "https://www.googleapis.com/auth/cloud-platform"): Promise<Token> {
  const exchange = new Exchange(fetch);
  const fetchImplementation = ((url: URL, { method, headers, body }: RequestInit) =>
    exchange.fetch(String(url), {
      method: method ?? "GET",
      headers: [...new Headers(headers)],
      body: body ?? null,
    })) as typeof globalThis.fetch;
  try {
    // With no project given, the library would search for one, which a token does not need.
    const options = {
      scopes: scope,
      projectId: "unused",
      clientOptions: { transporterOptions: { fetchImplementation } },
    };
    const client = await new GoogleAuth(options).getClient();
    // A federated identity exchanges its token through a second transporter, which no option reaches.
    const { stsCredential } = client as { stsCredential?: { transporter: unknown } };
    if (stsCredential) stsCredential.transporter = client.transporter;
    const { token } = await client.getAccessToken();
    return { value: token!, expiresAt: client.credentials.expiry_date ?? undefined };
  } catch (error) {
    throw exchange.failure("Google", error, MEND);
  }
}
