import { stripVTControlCharacters } from "node:util";

/** Wikidata's ids say nothing to a reader, so they are never a label. */
export const isIdentifier = (text: string): boolean => /^[QPL]\d+$/.test(text);

/** One line, without control, invisible or full-width characters. */
export const tidy = (text: string): string =>
  (/[^ -~]| {2}/.test(text)
    ? stripVTControlCharacters(text)
        .toWellFormed()
        .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
        .replace(/[\u200b\ufeff]/g, "")
        .replace(/[\s\p{Cc}]+/gu, " ")
        .normalize()
    : text
  ).trim();

/** Copies a substring, so that V8 does not keep the whole file chunk that it was sliced from in memory. */
export const detach = (text: string): string => (text.length < 13 ? text : Buffer.from(text).toString());

const IRI = /^(?:[a-z][a-z\d+.-]*:\/\/|urn:)\S+$/i;
/** A serial number, a hash or a UUID, perhaps after a short prefix such as `GO_`. */
const OPAQUE = /^[a-z]{0,8}[_-]?\d{4,}$|^[\d_.-]+$|^(?=.*\d)[\da-f-]{12,}$/i;

export function localName(iri: string): string {
  const path = iri.replace(/[/#]$/, "");
  const name = path.slice(
    Math.max(path.lastIndexOf("/"), path.lastIndexOf("#"), iri.startsWith("urn:") ? path.lastIndexOf(":") : -1) + 1,
  );
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

export function entityLabel(id: string): string {
  const isIri = id.includes(":") && IRI.test(id);
  const name = isIri ? localName(id) : id;
  return isIdentifier(name) || (isIri && OPAQUE.test(name)) ? "" : tidy(name.replaceAll("_", " "));
}

/** `averageSpeed`, `location_of`, `ACTED_IN` and `dbo:birthPlace` as words. Short acronyms keep their capitals. */
export function relationLabel(id: string): string {
  const name = entityLabel(/^\/\S+$/.test(id) ? localName(id) : id.replace(/^[a-z]+:(?=\p{L}+$)/u, ""));
  if (name === "isa") return "is a";
  if (!/\p{Ll}/u.test(name) && (id.includes("_") || /\p{Lu}{5}/u.test(name))) return name.toLowerCase();
  // An id with spaces is already a phrase, and is left as written.
  if (id.includes(" ")) return name;
  return name
    .replace(/(\p{Ll}{2})(\p{Lu})|(\p{Lu}{2})(\p{Lu}\p{Ll}{2})/gu, "$1$3 $2$4")
    .replace(/(?<!\p{L})\p{Lu}(?=\p{Ll})/gu, (initial) => initial.toLowerCase());
}
