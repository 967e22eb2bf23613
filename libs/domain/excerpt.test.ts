import { expect, test } from "vitest";
import { Random } from "../random.ts";
import { excerpt } from "./excerpt.ts";

test("an excerpt fits its length, and its span marks the same words or as many as fit", () => {
  const random = new Random("excerpt");
  for (let i = 0; i < 500; i++) {
    const text = Array.from({ length: 1 + random.below(200) }, (_, at) => String.fromCharCode(0x4e00 + at)).join("");
    const start = random.below(text.length);
    const end = start + 1 + random.below(text.length - start);
    const { reply, verdict } = excerpt({ reply: { text }, verdict: { span: { start, end } } }, 50);
    expect(reply.text.length).toBeLessThanOrEqual(50);
    expect(reply.text.slice(verdict.span.start, verdict.span.end)).toBe(
      text.slice(start, text.length > 50 ? Math.min(end, start + 48) : end),
    );
  }
});

test("a reply with no span keeps its start, and no half of a character", () => {
  expect(excerpt({ reply: { text: "abc😀def" }, verdict: {} }, 6).reply.text).toBe("abc\ufffd…");
});
