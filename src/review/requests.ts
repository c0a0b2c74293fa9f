import * as z from "zod/mini";
import { UserError } from "../system/errors.ts";
import { logStamp } from "../undo/log.ts";
import type { ImageQuery, LineCounts, ReviewApi, ReviewScope } from "./api.ts";
import { changesOf } from "./changes.ts";
import type { DiffSet } from "./diff-set.ts";
import { blameOf, historyOf } from "./file-history.ts";
import { compareSides, fileView, imageOf } from "./file-view.ts";
import { Previews } from "./previews.ts";
import type { ReviewedProject } from "./project.ts";
import { search } from "./search.ts";
import type { Responder } from "./server.ts";
import { timelineOf } from "./timeline.ts";

/** Requests are answered one at a time, so none that can wait may keep the others waiting for longer. */
const COUNTING_MS = 40;
const FETCHED_AT_ONCE = 50;

const scope = z.custom<ReviewScope>(
  (text) => typeof text === "string" && /^((step|prompt|session|preview|overlap)\/\w+|range\/\w+\.\.\w+)$/.test(text),
);
const [words, number, flag] = [z.string().check(z.minLength(1)), z.int().check(z.gte(0)), z.optional(z.boolean())];
const overlaps = z.enum(["stop", "leave", "markers", "force"]);
const fileQuery = { scope, id: words, reveal: flag };

const QUERIES: { [Name in keyof ReviewApi]: z.ZodMiniType<Parameters<ReviewApi[Name]>[0]> } = {
  stamp: z.object({ catchUp: flag }),
  timeline: z.object({ entries: number, including: z.optional(words) }),
  changes: z.object({ scope }),
  counts: z.object({ scope, ids: z.array(words) }),
  file: z.object(fileQuery),
  history: z.object({ path: words, versions: number }),
  blame: z.object({ path: words, reveal: flag }),
  search: z.object({ text: words }),
  preview: z.discriminatedUnion("action", [
    z.object({ action: z.literal("redo"), overlaps }),
    z.object({
      action: z.literal("undo"),
      overlaps,
      scope,
      file: z.optional(z.object({ id: words, version: words })),
      hunk: z.optional(number),
    }),
  ]),
  carryOut: z.object({ preview: words }),
};
const IMAGE_QUERY: z.ZodMiniType<ImageQuery> = z.object({ ...fileQuery, side: z.enum(["before", "after"]) });

export function responderFor(project: ReviewedProject): Responder {
  const previews = new Previews(project);
  const diffsOf = (scope: ReviewScope): DiffSet => {
    const [kind, id = ""] = scope.split("/");
    return kind === "preview" || kind === "overlap" ? previews.diffs(id, kind) : project.diffs(scope);
  };
  const api: ReviewApi = {
    stamp({ catchUp }) {
      if (catchUp) project.catchUp();
      return logStamp();
    },
    timeline: ({ entries, including }) => timelineOf(project, entries, including),
    changes: ({ scope }) => changesOf(scope, project),
    counts: ({ scope, ids }) => countSome(ids, diffsOf(scope)),
    file({ scope, id, reveal }) {
      const diffs = diffsOf(scope);
      return fileView(diffs.open(id, reveal), diffs.contents, !/^(preview|overlap)\//.test(scope));
    },
    history: ({ path, versions }) => historyOf(path, versions, project),
    blame: ({ path, reveal = false }) => blameOf(path, reveal, project),
    search: ({ text }) => search(text, project),
    preview: (request) => previews.make(request),
    carryOut: ({ preview }) => previews.carryOut(preview),
  };
  return async (address, request) => {
    if (address === "image") {
      const { scope, id, reveal, side } = parse(IMAGE_QUERY, new URL(request.url).searchParams.get("query") ?? "");
      const diffs = diffsOf(scope);
      return imageOf(diffs.open(id, reveal), side, diffs.contents);
    }
    const name = address.replace(/^api\//, "") as keyof ReviewApi;
    if (request.method !== "POST" || !Object.hasOwn(QUERIES, name)) return undefined;
    return Response.json(api[name](parse<unknown>(QUERIES[name], await request.text()) as never));
  };
}

function parse<Query>(schema: z.ZodMiniType<Query>, json: string): Query {
  const { data, error } = schema.safeParse(JSON.parse(json));
  if (error) throw new UserError(`The request is malformed: ${z.prettifyError(error)}`);
  return data;
}

function countSome(ids: readonly string[], diffs: DiffSet): (LineCounts | null)[] {
  const some = ids.slice(0, FETCHED_AT_ONCE).map((id) => diffs.open(id));
  diffs.contents.fetch(some.flatMap(({ before, after }) => [before, after]));
  const [counts, end] = [[] as (LineCounts | null)[], performance.now() + COUNTING_MS];
  for (const diff of some) {
    const compared = compareSides(diff, diffs.contents);
    counts.push("counts" in compared ? compared.counts : null);
    if (performance.now() > end) break;
  }
  return counts;
}
