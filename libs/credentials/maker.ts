// What the clouds' own libraries share here: they call out through our client, and their errors are read alike.
import { messageOf, rootCause } from "../errors.ts";
import type { Fetch } from "./oauth.ts";
import { CredentialError } from "./token.ts";

const WAIT_MS = 15_000;

/** Watches a library's calls, to tell an issuer that is down from one that refuses. */
export class Exchange {
  readonly #fetch: Fetch;
  #outage: string | undefined;

  constructor(fetch: Fetch) {
    this.#fetch = fetch;
  }

  readonly fetch: Fetch = async (url, request) => {
    const { origin, hostname } = new URL(url);
    try {
      const signal = AbortSignal.any([AbortSignal.timeout(WAIT_MS), ...(request.signal ? [request.signal] : [])]);
      const response = await this.#fetch(url, { ...request, signal });
      const isDown = response.status >= 500 || response.status === 429;
      this.#outage = isDown ? `${origin} answered ${response.status}` : undefined;
      return response;
    } catch (error) {
      // Outside a cloud, a library's probe for the metadata service is bound to fail.
      if (!hostname.startsWith("169.254.")) this.#outage = `${origin} cannot be reached (${rootCause(error)})`;
      throw error;
    }
  };

  /** `mend` says how a person supplies this cloud's credentials. */
  failure(issuer: string, error: unknown, mend: string): CredentialError {
    if (this.#outage) return new CredentialError(`${issuer} gave no credentials: ${this.#outage}.`, false);
    const said = messageOf(error).split("\n")[0]!.slice(0, 150).replace(/\.$/, "");
    return new CredentialError(`${issuer} gave no credentials. ${mend} It said: ${said}.`, true);
  }
}
