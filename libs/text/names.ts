/** A name as it is compared: lower case, without accents or punctuation. "+" and "#" stay, for C++ and C#. */
export function foldName(name: string): string {
  // Most text is ASCII, which needs none of the costly steps. A lone space is left as it is, since replacing is slow.
  if (!/[^ -~\n]/.test(name))
    return name
      .toLowerCase()
      .replace(/[^a-z\d+#]{2,}|[^a-z\d+# ]/g, " ")
      .trim();
  return name
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}+#]{2,}|[^\p{L}\p{N}+# ]/gu, " ")
    .trim();
}

/** Whether folded `text` holds folded `name` as whole words. */
export function mentions(text: string, name: string): boolean {
  for (let at = name ? text.indexOf(name) : -1; at >= 0; at = text.indexOf(name, at + 1)) {
    if ((at === 0 || text[at - 1] === " ") && (text[at + name.length] ?? " ") === " ") return true;
  }
  return false;
}

/** A key or heading as it is compared, so that `Base URL`, `base_url` and `baseUrl` are one. */
export const foldKey = (key: string): string => key.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
