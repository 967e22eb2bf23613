// Tokens that expire. Each is renewed at half its life, or as soon as a server refuses it.

export interface Token {
  value: string;
  /** In milliseconds since 1970. Undefined when its issuer does not say. */
  expiresAt: number | undefined;
}

/** No credential could be had. The message holds no secret. */
export class CredentialError extends Error {
  /** Whether a person must act. If not, the issuer may only be down. */
  readonly lasting: boolean;

  constructor(message: string, lasting: boolean) {
    super(message);
    this.lasting = lasting;
  }
}

export class RenewingToken {
  readonly #buy: () => Promise<Token>;
  #held: (Token & { renewAt: number }) | undefined;
  #buying: Promise<string> | undefined;

  constructor(buy: () => Promise<Token>) {
    this.#buy = buy;
  }

  /** Calls at the same time share one renewal. */
  async get(): Promise<string> {
    if (this.#held && Date.now() < this.#held.renewAt) return this.#held.value;
    this.#buying ??= this.#renew().finally(() => {
      this.#buying = undefined;
    });
    return this.#buying;
  }

  /** Drops this token, unless a newer one has replaced it. */
  refused(value: string): void {
    if (this.#held?.value === value) this.#held = undefined;
  }

  async #renew(): Promise<string> {
    const asked = Date.now();
    const token = await this.#buy().catch((error: unknown) => {
      // The old token tides over a short outage of its issuer.
      if (this.#held && Date.now() < this.#held.expiresAt!) return this.#held;
      throw error;
    });
    this.#held = { ...token, renewAt: (asked + (token.expiresAt ?? Number.POSITIVE_INFINITY)) / 2 };
    return token.value;
  }
}
