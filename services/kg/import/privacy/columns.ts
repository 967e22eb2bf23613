import { invalid, quote } from "../../../../libs/errors.ts";
import { tidy } from "../../graph/labels.ts";
import type { ImportJob } from "../job.ts";
import type { Conventions } from "../tables/column.ts";
import { completeMapping, type Surveyed } from "../tables/guess.ts";
import type { Mapping } from "../tables/mapping.ts";
import { isPrice, isPublicLine, whyPrivate } from "./detect.ts";
import { among, columnsNamedIn } from "./screen.ts";

/** `given`, completed so that no column that is left out gives a fact, a name, an alias or a description. */
export async function screenColumns(
  given: Mapping,
  columns: Surveyed[],
  conventions: Conventions,
  { screen, options, headings: seen }: ImportJob,
): Promise<Mapping> {
  const besidePrice = columns.some(({ heading }) => isPrice(heading));
  const looks = new Map(columns.map(({ heading, sample }) => [heading, whyPrivate(heading, sample, besidePrice)]));
  const headings = [...looks.keys()];
  const reasons = screen.judge(headings, (heading) => looks.get(heading));
  const isNamed = among(columnsNamedIn(given));
  function complete(): Mapping {
    const leftOut = [...reasons.keys()];
    const isOut = among(leftOut);
    const kept = (heading: string | undefined): string | undefined =>
      heading && !isOut(heading) ? heading : undefined;
    const roles = {
      // A private column that the user chose as key is used only as an id, if another column names the rows.
      key: given.key && isNamed(given.key) ? given.key : kept(given.key),
      ...{ name: kept(given.name), description: kept(given.description), aliases: given.aliases?.filter(kept) },
    };
    const mapping = completeMapping({ ...given, ...roles, "leave-out": leftOut }, columns, conventions);
    if (!isOut(mapping.name!)) return mapping;
    throw invalid(
      `No column is left to name the rows. Left out: ${[...reasons].map(([heading, why]) => `${quote(heading)} (${why})`).join(", ")}. ` +
        'Choose one as "name" in a mapping, or import under another graph name.',
    );
  }
  let mapping = complete();

  const relations = options.mapping ? undefined : await options.history?.relations?.();
  if (relations) {
    const wasStored = among(relations);
    const facts = Object.entries(mapping.columns!);
    const added = facts.filter(([heading, { relation }]) => !wasStored(heading) && !wasStored(relation!));
    if (added.length < facts.length) for (const [heading] of added) reasons.set(heading, "not in the stored graph");
    mapping = complete();
  }

  const isOut = among(mapping["leave-out"]);
  for (const { heading, sample } of columns) {
    seen.push(heading);
    const relation = mapping.columns![heading]?.relation;
    if (isOut(heading)) screen.leftOut.set(heading, reasons.get(heading) ?? "notes, links or prose");
    else {
      screen.sent.push(heading);
      const allowed = (isNamed(heading) && !!looks.get(heading)) || among(given.send)(heading);
      if (relation) screen.columnRelations.set(tidy(relation).toLowerCase(), allowed || isPublicLine(heading, sample));
      else screen.privateNames ||= allowed;
    }
  }
  return mapping;
}
