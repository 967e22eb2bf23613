import { afterAll, vi } from "vitest";
import { cleanUp } from "./processes.ts";

// A test's worker is ended without an exit event.
afterAll(cleanUp);
// The next file may run in the same worker.
afterAll(() => void vi.unstubAllEnvs());
