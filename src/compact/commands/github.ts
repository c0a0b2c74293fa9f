import type { Call } from "../../command/call.ts";
import type { CommandRule } from "./rule.ts";

const does =
  (action: RegExp) =>
  ({ args }: Call): boolean =>
    action.test(args.slice(0, 2).join(" "));

/** The caller has chosen the fields, and wants all of them. */
const choosesFields = ({ args }: Call): boolean =>
  args.some((arg) => /^(?:-[qt]|--(?:jq|template)|graphql$)/.test(arg));

export const GITHUB_RULES: readonly CommandRule[] = [
  {
    id: "git.actions-log",
    programs: ["gh"],
    when: ({ args }) => args.includes("run") && args.some((arg) => /^--log(?:-failed)?$/.test(arg)),
    formats: async () => [(await import("../github/actions-log.ts")).actionsLog],
    listsLines: true,
  },
  {
    id: "github.api",
    programs: ["gh"],
    // With another media type, the answer may be a file's content.
    when: (call) => call.args[0] === "api" && !choosesFields(call) && !call.args.some((arg) => /[./]raw\b/.test(arg)),
    formats: async () => [(await import("../github/api.ts")).apiAnswer],
    exact: true,
  },
  {
    id: "github.diff",
    programs: ["gh"],
    when: (call) => does(/^pr diff$/)(call) && !call.args.includes("--patch"),
    formats: async () => [(await import("../git/diff.ts")).gitDiff],
    exact: true,
    recognisable: () => true,
  },
  {
    id: "github.view",
    programs: ["gh"],
    when: does(/^(?:pr|issue) view$/),
    formats: async () => [(await import("../github/views.ts")).discussion],
    exact: true,
  },
  { id: "github.pull-request", programs: ["gh"], when: does(/^pr (?:checks|merge|checkout)$/) },
];
