// A workbook stores dates, percentages and padded codes as plain numbers. Only the format tells them apart.
import { dateOfDayNumber } from "./spelling.ts";

const BUILT_IN: Record<number, string> = {
  ...{ 9: "0%", 10: "0%", 14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 22: "yyyy-mm-dd h:mm" },
  ...Object.fromEntries([18, 19, 20, 21, 45, 46, 47].map((id) => [id, "h:mm"])),
  ...Object.fromEntries([27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58].map((id) => [id, "yyyy-mm-dd"])),
};

/** The text of a cell of this `type` and number `format`, as a CSV file would best hold it. */
export function cellText(value: string, type: string | undefined, format: string | number, from1904: boolean): string {
  if (type === "b") return value === "1" ? "yes" : "no";
  if (type === "e") return "";
  const number = Number(value);
  if ((type && type !== "n") || !Number.isFinite(number)) return value;
  const written = typeof format === "number" ? (BUILT_IN[format] ?? "") : format;
  const code = written.replace(/"[^"]*"|\\.|\[[^\]]*\]|General/gi, "").toLowerCase();
  if (/[dy]/.test(code) && number >= 0 && number < 3_000_000) {
    const date = dateOfDayNumber(number, from1904);
    return date.slice(0, code.includes("d") ? 10 : code.includes("m") ? 7 : 4);
  }
  if (/h+:m|m:s/.test(code) || /\[h+\]/.test(written)) {
    const minutes = Math.round(number * 1440);
    return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
  }
  // Excel shows 15 digits, which hides the noise of binary fractions.
  const shown = (figure: number): string => String(Number(figure.toPrecision(15)));
  if (code.includes("%")) return `${shown(number * 100)}%`;
  if (/^00+$/.test(code) && Number.isInteger(number) && number >= 0) return shown(number).padStart(code.length, "0");
  const unit =
    /[$€£¥₹]/.exec(written.replace(/\[\$(?=[^\]]*\])/g, "["))?.[0] ?? /[0#] ?"\s*([^"]+)"$/.exec(written)?.[1];
  return unit ? `${shown(number)} ${unit}` : shown(number);
}
