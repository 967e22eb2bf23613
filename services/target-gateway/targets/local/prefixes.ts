import { getOrAdd } from "../../../../libs/collections.ts";
import type { Token } from "./llama.ts";

/** The texts so far, as a tree of tokens, so that what they share at their start is read once. */
export class Prefixes {
  /** By the slot of the token before, and the id. */
  readonly #tokens = new Map<string, Token>();
  readonly #unread: Token[] = [];

  /** How many slots are in use. */
  get size(): number {
    return this.#tokens.size;
  }

  /** The token that has this id and follows `before`. */
  extend(before: Token | undefined, id: number): Token {
    return getOrAdd(this.#tokens, `${before?.slot} ${id}`, () => {
      const token: Token = { id, before, position: before ? before.position + 1 : 0, slot: this.size };
      this.#unread.push(token);
      return token;
    });
  }

  /** The tokens that were added since the last call. */
  takeUnread(): Token[] {
    return this.#unread.splice(0);
  }
}
