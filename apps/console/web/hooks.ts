import { useEffect, useRef, useState } from "preact/hooks";
import { sleep } from "../../../libs/async.ts";
import { isOutage } from "../../../libs/errors.ts";
import { choose, useChoices } from "./address.ts";

/** Polling intervals: for work in progress, and for work that may be started elsewhere. */
export const LIVE_MS = 1000;
export const IDLE_MS = 5000;
const RETRY_MS = 2000;
/** A page that refreshes waits this many times as long as its call took, so that it never keeps a server busy. */
const REST_FACTOR = 5;
const MAX_REST_MS = 30_000;

export interface Query<T> {
  /** The last answer. It stays while a refresh is under way or fails. */
  data: T | undefined;
  error: unknown;
  reload(): void;
}

async function whenVisible(signal: AbortSignal): Promise<void> {
  while (document.hidden && !signal.aborted) await sleep(250, signal);
}

/**
 * Loads the data for `key`, and reloads it after `refresh` milliseconds or when `version` changes. Retries during an
 * outage. It polls rather than streams, because a browser allows only six connections to a server.
 */
export function useQuery<T>(
  key: string,
  load: (options: { signal: AbortSignal }) => Promise<T>,
  refresh?: (data: T) => number | undefined,
  version?: unknown,
): Query<T> {
  const [state, setState] = useState<{ key: string; data?: T | undefined; error?: unknown }>({ key });
  const [reloads, setReloads] = useState(0);
  const latest = useRef({ load, refresh });
  latest.current = { load, refresh };

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    /** Resolves to the wait before the next attempt, if there is to be one. */
    async function attempt(): Promise<number | undefined> {
      const startedAt = performance.now();
      try {
        const data = await latest.current.load({ signal });
        if (!signal.aborted) setState({ key, data });
        const wait = latest.current.refresh?.(data);
        return wait && Math.max(wait, Math.min(REST_FACTOR * (performance.now() - startedAt), MAX_REST_MS));
      } catch (error) {
        const passing = isOutage(error);
        if (!signal.aborted)
          setState((old) => ({ key, data: passing && old.key === key ? old.data : undefined, error }));
        return passing ? RETRY_MS : undefined;
      }
    }
    void (async () => {
      while (!signal.aborted) {
        const wait = await attempt();
        if (wait === undefined) return;
        await sleep(wait, signal);
        await whenVisible(signal);
      }
    })();
    return () => leaving.abort();
  }, [key, reloads, version]);

  const { data, error } = state.key === key ? state : { data: undefined, error: undefined };
  return { data, error, reload: () => setReloads((count) => count + 1) };
}

export interface Action {
  /** Does nothing while earlier work is under way, so that a double click acts once. */
  run(work: () => Promise<unknown>): void;
  busy: boolean;
  error: unknown;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error: unknown }>({ busy: false, error: undefined });
  const running = useRef(false);
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true, error: undefined });
    const error = await work().then(
      () => undefined,
      (cause: unknown) => cause,
    );
    running.current = false;
    setState({ busy: false, error });
  }
  return { ...state, run: (work) => void run(work) };
}

export interface Pages {
  token: string;
  /** From 1. */
  number: number;
  forward(token: string): void;
  back(): void;
}

/** The current page of a list that is read by tokens. The address holds those of the pages so far. */
export function usePages(): Pages {
  const tokens = useChoices().get("pages")?.split(" ").map(decodeURIComponent) ?? [];
  const go = (trail: string[]): void => choose({ pages: trail.map(encodeURIComponent).join(" ") });
  return {
    token: tokens.at(-1) ?? "",
    number: tokens.length + 1,
    forward: (token) => go([...tokens, token]),
    back: () => go(tokens.slice(0, -1)),
  };
}
