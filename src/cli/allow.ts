import { type Command, Option } from "commander";
import { visible } from "../config/print.ts";
import { allow, codeOf, listAllowances, revoke, type StoppedLine, stoppedLine } from "../store/allowances.ts";
import { messageOf, UserError } from "../system/errors.ts";

interface AllowOptions {
  always?: boolean;
  revoke?: boolean;
  list?: boolean;
}

export function addAllow(program: Command): void {
  program
    .command("allow")
    .description("let through once a line that the guard stopped")
    .argument("[code]", "from the guard's message")
    .option("--always", "for as long as the line and the scripts behind it stay the same")
    .addOption(new Option("--revoke", "take an allowance back").conflicts("always"))
    .addOption(new Option("--list", "list the allowances in force").conflicts(["always", "revoke"]))
    .addHelpText("after", "\nExamples:\n  rtk allow 3f9a1c\n  rtk allow 3f9a1c --always")
    .action((code: string | undefined, options: AllowOptions) => {
      if (options.list) list();
      else if (!code) throw new UserError("give the code from the guard's message, or --list");
      else if (options.revoke) takeBack(code.toLowerCase());
      else grant(code.toLowerCase(), options.always ?? false);
    });
}

const indented = (text: string): string => visible(text).replace(/^/gm, "  ");
const described = ({ folder, line }: StoppedLine): string => `in ${visible(folder)}:\n${indented(line)}`;

function grant(code: string, always: boolean): void {
  const stopped = stoppedLine(code);
  if (!stopped)
    throw new UserError(
      `no stopped line has the code ${visible(code)}. Codes last a week; the agent gets one by trying again`,
    );
  try {
    allow(stopped, always);
  } catch (error) {
    throw new UserError(`cannot store the allowance: ${messageOf(error)}`);
  }
  console.log(`Allowed ${always ? "from now on" : "once, within a day,"} ${described(stopped)}`);
  console.log(`The guard had said:\n${indented(stopped.reason)}`);
  console.log(`Tell the agent to run it again. To take this back: rtk allow ${code} --revoke`);
}

function takeBack(code: string): void {
  const allowance = listAllowances().find(({ hash }) => codeOf(hash) === code);
  if (!allowance) throw new UserError(`nothing is allowed under the code ${visible(code)}; see rtk allow --list`);
  revoke(allowance.hash);
  console.log(`No longer allowed ${described(allowance)}`);
}

function list(): void {
  const allowances = listAllowances();
  if (allowances.length === 0) console.log("Nothing is allowed.");
  for (const allowance of allowances) {
    console.log(`${codeOf(allowance.hash)} ${allowance.expires === null ? "always" : "once"} ${described(allowance)}`);
  }
}
