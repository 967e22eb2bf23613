import { useEffect, useRef, useState } from "preact/hooks";
import type { PreviewImportResponse, TableGuess } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { api } from "../api.ts";
import { type Found, type ImportRequest, uploadParts } from "./files.ts";

export interface LivePreview {
  /** The last answer. It stays until the next one comes. */
  preview?: PreviewImportResponse | undefined;
  error?: unknown;
  isStale: boolean;
  retry(): void;
}

async function* previewParts(request: ImportRequest, files: Found[]): AsyncGenerator<{ part: ImportRequest }> {
  for await (const part of uploadParts(request, files)) yield { part };
}

/** An edit that is refused may stop the import before its tables. They stay in view, so that it can be undone. */
function keepTables(preview: PreviewImportResponse, earlier: TableGuess[] = []): void {
  const { tables } = preview.report!;
  if (preview.refusal) tables.push(...earlier.filter(({ scope }) => !tables.some((each) => each.scope === scope)));
}

/** Each preview reads all the files, so one runs at a time, and only the newest request waits for it. */
export function usePreview(request: ImportRequest, files: Found[]): LivePreview {
  const [tries, setTries] = useState(0);
  const key = JSON.stringify([request, tries]);
  const [state, setState] = useState<Pick<LivePreview, "preview" | "error"> & { key?: string }>({});
  const running = useRef(false);
  useEffect(() => {
    if (running.current || state.key === key) return;
    running.current = true;
    void api.graphs
      .previewImport(previewParts(request, files))
      .then((preview) => {
        keepTables(preview, state.preview?.report?.tables);
        return { preview };
      })
      .catch((error: unknown) => ({ preview: state.preview, error }))
      .then((outcome) => {
        running.current = false;
        setState({ ...outcome, key });
      });
  }, [key, state]);
  return { ...state, isStale: state.key !== key, retry: () => setTries(tries + 1) };
}
