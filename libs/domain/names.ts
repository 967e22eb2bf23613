/** A name as it is compared: lower case, without accents or punctuation. "+" and "#" stay, for C++ and C#. */
export function foldName(name: string): string {
  if (/^[A-Za-z\d]+(?: [A-Za-z\d]+)*$/.test(name)) return name.toLowerCase();
  return name
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}+#]+/gu, " ")
    .trim();
}

/** Whether folded `text` holds folded `name` as whole words. */
export const mentions = (text: string, name: string): boolean => name !== "" && ` ${text} `.includes(` ${name} `);

/** A key or heading as it is compared, so that `Base URL`, `base_url` and `baseUrl` are one. */
export const foldKey = (key: string): string => key.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
