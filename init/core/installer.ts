import type { Environment } from "../../protocols/protocol.ts";

/** Which files an agent needs, and what goes in them. `plan.ts` and `apply.ts` do the reading and writing. */
export interface Installer {
  /** What the features that are on cannot do in this agent, a sentence for each. */
  lacks?(target: InstallTarget): string[];
  title: string;
  /** A path that exists once the agent has been used. */
  usedIfExists?(env: Environment): string;
  files(target: InstallTarget): ManagedFile[];
  /** A payload for the hook, and what its answer must contain, to prove that the registered command works. */
  probe?: { command(target: InstallTarget): string; payload: unknown; expected: string };
  /** What rtk cannot do in this agent, in a sentence. */
  limit?: string;
  /** What the user has still to do before the install has its effect. */
  todo?(target: InstallTarget): SetUpFault[];
  /** For `rtk purge`: where the hook leaves output in the agent's own folders. */
  storedCopies?(env: Environment): string[];
  /** For `rtk doctor`: where else the agent takes hooks from, in the shape of its first file. */
  otherHookFiles?(here: AgentContext): HookFile[];
  /** For `rtk doctor`: the settings that keep a registered hook from running. */
  switchedOff?(here: AgentContext): SetUpFault[];
}

/** Each is a sentence or two. */
export interface SetUpFault {
  problem: string;
  fix: string;
  /** The hook works all the same. */
  minor?: boolean;
}

export interface AgentContext {
  /** The folders that the agent may have been started in, outermost first. */
  projects: readonly string[];
  env: Environment;
  /** The agent's version, and the executables that its hooks run, once they are known. */
  version?: string | null;
  binaries?: readonly string[];
}

export interface HookFile {
  path: string;
  /** The project that it came with. Its commands are then not the user's own. */
  project?: string | undefined;
  /** What the agent sets for the commands of a plugin. */
  variables?: Record<string, string>;
}

/** An event, and the tools that the hook is for. */
export interface HookEntry {
  name: string;
  matcher?: string | undefined;
  /** For `rtk doctor`: the tools that must reach the hook, the agent's shell first. */
  tools?: readonly string[];
}

export interface RegisteredHook extends HookEntry {
  command: string;
  /** It is the Rust rtk's script. */
  superseded?: boolean;
  /** Its command does more than call rtk, so `rtk init` leaves it alone. */
  usersOwn?: boolean;
}

export interface InstallTarget {
  /** The project's folder for a project install; undefined for the user's own. */
  project: string | undefined;
  /** Leave out the instructions for the model. */
  hookOnly: boolean;
  /** The program that the hook runs, and the one to try once an upgrade has taken that away. */
  rtk: string;
  fallback?: string | undefined;
  windows?: boolean;
  env: Environment;
  /** Features to turn on or off. One that is not named stays as it is. */
  features?: Readonly<Record<string, boolean>>;
  /** The further events to register, for the features that are on. */
  events?: readonly { name: string }[];
}

/** A file's text, or undefined if there is no such file. */
export type FileText = string | undefined;

/** rtk's part of one file, as pure changes of text. They throw a `FileProblem` for text that they cannot work with. */
export interface ManagedFile {
  path: string;
  /** What it is for, in a word or two. */
  role: string;
  /** Only its presence counts, so whatever it holds by now may go. */
  isMarker?: boolean;
  /** Changes nothing if rtk's part is already there. */
  install(current: FileText): string;
  /** `original` is the file before the install, so that what the user already had can stay. */
  remove(current: string, original: FileText): FileText;
  /** What to put in the file by hand. */
  manual: string;
  /** The hooks that rtk wants here, the pre-tool one first, and those that a text has. `read` is as strict as the agent. */
  hooks?: { wanted: readonly HookEntry[]; read(text: string): RegisteredHook[] };
}

export class FileProblem extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}

/** The hook takes `rtk` off a command that writes to a file, whatever the user's rules and settings are. */
export const PROBE = {
  command: "rtk probe >/dev/null",
  expected: '"probe >/dev/null"',
  /** From the hook of an agent that cannot rewrite. */
  denied: "instead: probe >/dev/null",
};

export const NO_REWRITE = 'no automatic rewrite. The guard is on, and the model is told to type "rtk" itself.';
