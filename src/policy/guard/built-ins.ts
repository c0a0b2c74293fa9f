import { posix } from "node:path";
import { programsIn, readArgv } from "../../command/launchers.ts";
import { plain } from "../../command/marks.ts";
import type { Variables } from "../../command/trace/scope.ts";
import type { GuardConfig } from "../../config/guard.ts";
import { deletionDenials } from "./deletion.ts";
import { diskDenials } from "./disks.ts";
import { builtInsAreOn, type CheckedCall, type Denial, denialText } from "./match.ts";

export interface GuardContext {
  cwd: string;
  /** The hook's own environment, which the model cannot change. */
  env: Variables;
  guard: GuardConfig;
}

/** No setting switches this one off, since every question rests on it. */
export const SELF_ALLOWANCE = {
  rule: "guard.self-allow",
  message: "Only the user may run rtk allow, in a terminal of their own. Ask them to, and do not try another way.",
};

export function builtInDenials(invocation: CheckedCall, context: GuardContext): Denial[] {
  const { HOME } = context.env;
  const denials = [...deletionDenials(invocation, HOME && posix.resolve("/", HOME)), ...diskDenials(invocation)];
  return denials.filter((denial) => isEnabled(denial, context));
}

export const isEnabled = ({ rule }: Denial, { env, guard }: GuardContext): boolean =>
  builtInsAreOn(env) && !guard.disabled.includes(rule);

export function allowsItself(call: CheckedCall): boolean {
  return programsIn(call).some(({ name, index }) => {
    const [path = "", ...args] = call.words.slice(index).map(plain);
    const isRtk = /^rtk(\.exe)?$/.test(name) || path.startsWith("@rtk-hook/");
    return (
      isRtk &&
      args.find((arg) => !arg.startsWith("-")) === "allow" &&
      !/^allow (-h|--help|--list)$/.test(args.join(" "))
    );
  });
}

/** For `rtk save`, which sees the real arguments: why the built-in rules refuse them, if they do. */
export function refusalOf(argv: readonly string[], context: GuardContext): string | undefined {
  const invocation = { ...readArgv(argv), cwd: context.cwd, writes: [], remote: false };
  const [denial] = builtInDenials(invocation, context);
  return denial && denialText(denial);
}
