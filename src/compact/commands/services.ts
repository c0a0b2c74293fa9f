import type { Call } from "../../command/call.ts";
import type { Format } from "../core/format.ts";
import type { CommandRule } from "./rule.ts";

const LOG_FILE = /[._]log(\.[\d-]+)?$|(^|\/)(syslog|nohup\.out)$/;
const JSON_FILE = /\.(json|jsonl|ndjson|geojson|har)$/;
/** JSON that people edit, and so must see as it is. */
const EDITED =
  /(^|\/)(\.[^/]*|(package|composer|deno|app|project|angular)\.json|(locales?|i18n|lang|translations|config)\/.*)$|(lock|shrinkwrap|config|settings|manifest|schema|openapi|swagger|\.tf)[^/]*$/i;
/** A shorter `head` or `tail` is a window that the model chose. */
const FEWEST_LINES_TO_DIGEST = 500;

const logs = async (): Promise<Format[]> => [(await import("../services/logs.ts")).serviceLog];
const download = async (): Promise<Format[]> => [(await import("../services/download.ts")).download];

/** Whether one of these is the subcommand: only options, their values and `compose` or the like come before it. */
const subcommand =
  (...names: string[]) =>
  ({ args }: Call): boolean => {
    const place = args.findIndex((arg) => names.includes(arg));
    const leadsUp = (arg: string, index: number): boolean =>
      /^(-|(compose|container|service)$)/.test(arg) || /^-[^=]*$/.test(args[index - 1] ?? "");
    return place !== -1 && args.slice(0, place).every(leadsUp);
  };

const hasOwnLayout = ({ args }: Call): boolean =>
  /(^| )(-o|--output|--format|--template|--raw|-q)(?![ =]?wide)/.test(args.join(" "));

function readsLongLog({ program, args }: Call): boolean {
  if (program === "cat") return args.length > 0 && args.every((arg) => LOG_FILE.test(arg));
  const [, count] = /^(?:-n ?|--lines[= ]|-)(\d+)$/.exec(args.slice(0, -1).join(" ")) ?? [];
  return Number(count) >= FEWEST_LINES_TO_DIGEST && LOG_FILE.test(args.at(-1) ?? "");
}

const writesToStdout = ({ args }: Call): boolean =>
  /(-\w*O ?|--output-document[= ])(-|\/dev\/stdout)/.test(args.join(" "));

export const SERVICE_RULES: readonly CommandRule[] = [
  {
    id: "service.logs",
    programs: ["docker", "docker-compose", "podman", "kubectl"],
    when: subcommand("logs"),
    formats: logs,
    alone: true,
  },
  {
    id: "service.table",
    programs: ["docker", "docker-compose", "podman", "kubectl"],
    when: (call) => subcommand("get", "ps", "images")(call) && !hasOwnLayout(call),
    formats: async () => [(await import("../services/table.ts")).table],
    exact: true,
  },
  {
    id: "service.describe",
    programs: ["kubectl"],
    when: subcommand("describe"),
    formats: async () => [(await import("../services/describe.ts")).description],
    exact: true,
    alone: true,
  },
  {
    id: "service.terraform",
    programs: ["terraform", "tofu"],
    when: ({ args }) =>
      /^(plan|apply)$/.test(args.find((arg) => !arg.startsWith("-")) ?? "") && !args.includes("-json"),
  },
  {
    id: "service.journal",
    programs: ["journalctl"],
    when: ({ args }) =>
      !/(^| )(-[FN]|--(list|field|header)|(-o ?|--output[= ])(json|export|verbose))/.test(args.join(" ")),
    formats: logs,
    alone: true,
  },
  {
    id: "data.log",
    programs: ["cat", "head", "tail"],
    when: readsLongLog,
    formats: async () => [(await import("../services/logs.ts")).logDigest],
    exact: true,
    alone: true,
  },
  {
    id: "data.json",
    programs: ["cat"],
    when: ({ args: [file = "", more] }) => more === undefined && JSON_FILE.test(file) && !EDITED.test(file),
    formats: async () => [(await import("../services/json-digest.ts")).jsonFile],
    exact: true,
    alone: true,
  },
  { id: "data.curl", programs: ["curl"], formats: download, exact: true, alone: true },
  { id: "data.wget", programs: ["wget"], when: writesToStdout, formats: download, exact: true, alone: true },
  { id: "service.wget", programs: ["wget"] },
];
