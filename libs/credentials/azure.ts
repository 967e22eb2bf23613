// Entra ID: a pod's workload identity, a managed identity, a service principal's variables, or `az login`.
import { createHttpHeaders, type HttpClient } from "@azure/core-rest-pipeline";
import { DefaultAzureCredential } from "@azure/identity";
import { Exchange } from "./maker.ts";
import type { Fetch } from "./oauth.ts";
import type { Token } from "./token.ts";

const MEND =
  "Give the pod a workload identity, set AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET, or run az login.";

const clientOn = (fetch: Fetch): HttpClient => ({
  async sendRequest(request) {
    const { url, method, headers, body, timeout } = request;
    const signal = timeout > 0 ? AbortSignal.timeout(timeout) : null;
    const response = await fetch(url, { method, signal, headers: headers.toJSON(), body: (body as string) || null });
    const received = createHttpHeaders(Object.fromEntries(response.headers));
    return { request, status: response.status, headers: received, bodyAsText: await response.text() };
  },
});

export async function buyToken(fetch: Fetch, scope = "https://cognitiveservices.azure.com/.default"): Promise<Token> {
  const exchange = new Exchange(fetch);
  try {
    // A new credential each time, since an old one would hand back the token that was just refused.
    const credential = new DefaultAzureCredential({ httpClient: clientOn(exchange.fetch) });
    const { token, expiresOnTimestamp } = await credential.getToken(scope);
    return { value: token, expiresAt: expiresOnTimestamp };
  } catch (error) {
    throw exchange.failure("Entra ID", error, MEND);
  }
}
