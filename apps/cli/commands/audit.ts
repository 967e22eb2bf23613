import { equals, fromJsonString } from "@bufbuild/protobuf";
import { prefixOf, projectOf } from "../../../libs/domain/project.ts";
import { verdictKinds } from "../../../libs/domain/words.ts";
import { type Fault, ignoring, invalid } from "../../../libs/errors.ts";
import type { VerifyTrailResponse } from "../../../libs/proto/halluhunter/audit/v1/trail_pb.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { type Hunt, type Manifest, ManifestSchema } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { pages } from "../../../libs/rpc/pages.ts";
import { number } from "../../../libs/text/prose.ts";
import { type Api, withApi } from "../../runtime/connect.ts";
import { withNames } from "../../runtime/projects/names.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { jsonLines, print, tell } from "../../runtime/terminal.ts";
import { EXIT } from "../exit.ts";
import { entryJson, entryText } from "../output/trail.ts";

interface Checked {
  hunt: string;
  sound: boolean;
  damage?: string;
  head?: string;
  records?: number;
  unsealed?: number;
  deleted?: boolean;
}

async function verifyTrail(api: Api, huntId: string, heads: string[]): Promise<VerifyTrailResponse | undefined> {
  for await (const response of api.trails.verifyTrail({ huntId, heads })) return response;
  return undefined;
}

/** The trail holds names as they are stored, and a server gives a hunt's names without their project. */
const withoutProject = (manifest: Manifest): Manifest =>
  withNames(ManifestSchema, manifest, (name) => name.slice(prefixOf(projectOf(name)).length));

/** Reports are built from the evaluator's copy of a hunt, so that copy is checked against the trail too. */
async function disagreement(api: Api, hunt: Hunt, { trail, verdicts }: VerifyTrailResponse): Promise<string> {
  const { event } = (await api.trails.listEntries({ huntId: hunt.id, pageSize: 1 })).entries[0]!.entry!;
  const manifest = fromJsonString(ManifestSchema, event.case === "started" ? event.value.manifest : "{}", {
    ignoreUnknownFields: true,
  });
  if (!equals(ManifestSchema, withoutProject(manifest), withoutProject(hunt.manifest!)))
    return "The manifest that reports show was changed.";
  if (hunt.state !== HuntState.FINISHED || trail!.deleted) return "";
  const { total, hunt: now } = (await api.hunts.getSummary({ huntId: hunt.id })).summary!;
  if (now!.revision !== trail!.revision) return "";
  const shown = total as unknown as Record<string, number>;
  const kind = verdictKinds.values.map(verdictKinds.word).find((word) => shown[word] !== (verdicts[word] ?? 0));
  return kind ? `Reports count ${shown[kind]} ${kind} verdicts, but the trail has ${verdicts[kind] ?? 0}.` : "";
}

async function check(api: Api, id: string, heads: string[]): Promise<Checked> {
  const hunt = (await api.hunts.getHunt({ id }).catch(ignoring("not_found")))?.hunt;
  const known = hunt?.auditHead ? [...heads, hunt.auditHead] : heads;
  const found = await verifyTrail(api, id, known).catch((error: Fault) =>
    hunt || heads.length > 0 ? ignoring("not_found")(error) : Promise.reject(error),
  );
  if (!found) {
    // The audit service may have no trail yet for a hunt that has just started.
    if (known.length === 0 && hunt!.state !== HuntState.FINISHED)
      return { hunt: id, sound: true, records: 0, unsealed: hunt!.judged };
    return { hunt: id, sound: false, damage: "Its whole trail is missing." };
  }
  const damage = found.damage || (hunt ? await disagreement(api, hunt, found) : "");
  if (damage) return { hunt: id, sound: false, damage };
  const { head, deleted } = found.trail!;
  return { hunt: id, sound: true, head, records: found.sealedRecords, unsealed: found.unsealedRecords, deleted };
}

function checkedText({ hunt, damage, head = "none yet", records = 0, unsealed = 0, deleted }: Checked): string {
  if (damage) return `${hunt}: DAMAGED. ${damage}\n`;
  const held = deleted ? "deleted" : `${number(records)} records`;
  return `${hunt}: sound, ${held}${unsealed ? `, and ${number(unsealed)} that are not sealed` : ""}. Head: ${head}\n`;
}

/** Lists hunts from both the evaluator and the audit service, since either may have lost one. */
async function everyHunt(api: Api): Promise<string[]> {
  const ids = new Set<string>();
  for await (const { trails } of pages(api.trails.listTrails)) for (const { huntId } of trails) ids.add(huntId);
  for await (const { hunts } of pages(api.hunts.listHunts)) for (const { id } of hunts) ids.add(id);
  return [...ids].sort();
}

export function auditVerify(settings: Resolved, id: string | undefined): Promise<number> {
  const heads = settings.head ?? [];
  if (heads.length > 0 && !id) throw invalid("Name the hunt whose head --head gives.");
  return withApi(settings, { needs: ["target-gateway", "evaluator"] }, async (api) => {
    const ids = id ? [id] : await everyHunt(api);
    if (ids.length === 0) throw invalid("There is no hunt to verify. Check where the data is kept.");
    let damaged = 0;
    for (const each of ids) {
      const checked = await check(api, each, heads);
      damaged += Number(!checked.sound);
      await print(settings.json ? jsonLines([checked]) : checkedText(checked));
    }
    if (ids.length > 1) tell(`${number(damaged)} of ${number(ids.length)} trails are damaged.`);
    return damaged > 0 ? EXIT.gateFailed : EXIT.done;
  });
}

export const auditLog = (settings: Resolved, huntId: string): Promise<void> =>
  withApi(settings, { needs: ["audit"] }, async (api) => {
    for await (const { entries } of pages((paging) => api.trails.listEntries({ huntId, ...paging }))) {
      await print(settings.json ? jsonLines(entries.map(entryJson)) : entries.map(entryText).join(""));
    }
  });
