import { afterAll } from "vitest";
import { cleanUp } from "./processes.ts";

// A test's worker is ended without an exit event.
afterAll(cleanUp);
