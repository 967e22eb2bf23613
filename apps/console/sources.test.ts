import { expect, test } from "vitest";
import { sourceLinks } from "./sources.ts";

const links = (subject, relation, object) => Object.values(sourceLinks({ subject, relation, object }));

test("a statement of Wikidata links to its place on the subject's page", () => {
  expect(links("Q42", "P19", "Q350")).toEqual([
    "https://www.wikidata.org/wiki/Q42#P19",
    "https://www.wikidata.org/wiki/Property:P19",
    "https://www.wikidata.org/wiki/Q350",
  ]);
  expect(links("Q42", "P569", "1952")[2]).toBeUndefined();
});

test("an IRI links to itself", () => {
  const iris = ["http://example.org/a", "https://example.org/terms#b", "https://example.org/c?d=e"];
  expect(links(...iris)).toEqual(iris);
});

test.each([
  ["Q3", "revenue", "Q4"],
  ["Audi", "P1", "Q7"],
  ["javascript:alert(1)", "data:text/html,x", "file:///etc/passwd"],
  ["urn:isbn:1", "//example.org", " https://example.org"],
  ["https://example.org@example.net", "https://", "https://example.org is a site"],
])("%s, %s and %s make no link", (...ids) => {
  expect(links(...ids)).toEqual([undefined, undefined, undefined]);
});
