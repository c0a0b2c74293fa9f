import { getNodePath, type Node } from "jsonc-parser";
import { quote } from "../../src/system/quote.ts";
import { callsHook, isOnlyHook, WORD } from "./hook-line.ts";
import { FileProblem, type FileText, type HookEntry, type ManagedFile, type RegisteredHook } from "./installer.ts";
import {
  appendTo,
  type Dialect,
  type JsonPath,
  LENIENT,
  lineAt,
  nodeAt,
  parseSettings,
  removeNode,
} from "./json-text.ts";

export interface SettingsSpec {
  path: string;
  dialect: Dialect;
  /** The name in `rtk hook <agent>`, by which rtk's entries are known, however they were written. */
  agent: string;
  command: string;
  events: readonly HookEntry[];
  /** Where the events stand, if not under `hooks`. */
  eventsAt?: readonly string[];
  /** For hooks that stand directly in `hooks.EVENT[]`: the key of the command. */
  flat?: { commandKey: string };
  /** What else each hook holds. */
  fields?: object;
  /** The `version` that the file must declare. */
  version?: number;
  /** Strings to add to lists, such as pre-approvals. `earlier` matches those that another install added. */
  lists?: readonly { path: readonly string[]; values: readonly string[]; earlier?: RegExp }[];
}

/** The scripts that the Rust rtk registers. Beside this hook they would rewrite a command first. */
const SUPERSEDED = /rtk-(rewrite|hook-gemini)\.sh/;
const ONLY_A_SCRIPT = new RegExp(`^((ba)?sh )?${WORD}$`);
const emptyFile = ({ version }: SettingsSpec): string => (version ? `{\n  "version": ${version}\n}\n` : "{}\n");

/** A JSON settings file with hooks in the shape `hooks.EVENT[].hooks[].command`, or the flat one. */
export function settingsFile(spec: SettingsSpec): ManagedFile {
  return {
    path: spec.path,
    role: "hooks",
    install: (current) => install(current, spec),
    remove: (current, original) => remove(current, original, spec),
    manual: install(undefined, spec),
    hooks: { wanted: spec.events, read: (text) => registeredIn(text, spec) },
  };
}

function registeredIn(text: string, spec: SettingsSpec): RegisteredHook[] {
  const root = parseSettings(text, spec.dialect);
  const hooks = hooksIn(text, spec).flatMap((hook) => {
    const superseded = SUPERSEDED.test(hook.command);
    const usersOwn = !isOurs(hook, spec) && !isSuperseded(hook);
    return superseded || !usersOwn || callsHook(hook.command, spec.agent)
      ? { name: hook.event, matcher: hook.matcher, command: hook.command, superseded, usersOwn }
      : [];
  });
  if (hooks.length > 0) checkShape(root, text, spec);
  return hooks;
}

function install(current: FileText, spec: SettingsSpec): string {
  let text = current?.trim() ? current : emptyFile(spec);
  checkShape(parseSettings(text, spec.dialect), text, spec);
  const isWanted = ({ event, matcher, command }: Hook): boolean =>
    command === spec.command && spec.events.some((wanted) => wanted.name === event && wanted.matcher === matcher);
  const isStale = (hook: Hook): boolean => isSuperseded(hook) || (isOurs(hook, spec) && !isWanted(hook));
  text = removeHooks(text, spec, isStale, parseSettings(text, LENIENT));
  for (const { name, matcher } of spec.events) {
    if (hooksIn(text, spec).some((hook) => hook.event === name && hook.matcher === matcher && isWanted(hook))) continue;
    text = appendTo(text, [...eventsIn(spec), name], entryFor(matcher, spec));
  }
  for (const { path, values, earlier } of spec.lists ?? []) {
    for (const value of values) if (!stringsAt(text, path).includes(value)) text = appendTo(text, path, value);
    text = removeItems(text, path, (value) => !values.includes(value) && earlier?.test(value));
  }
  return text;
}

function entryFor(matcher: string | undefined, { flat, fields, command }: SettingsSpec): object {
  if (flat) return { ...fields, matcher, [flat.commandKey]: command };
  return { matcher, hooks: [{ type: "command", command, ...fields }] };
}

function remove(current: string, original: FileText, spec: SettingsSpec): FileText {
  if (!current.trim()) return current;
  const before = original?.trim() ? parseSettings(original, LENIENT) : undefined;
  let text = removeHooks(current, spec, (hook) => isOurs(hook, spec), before);
  for (const { path, values, earlier } of spec.lists ?? []) {
    const usersOwn = before ? stringsAt(original ?? "", path) : [];
    const wasAdded = (value: string): unknown =>
      (values.includes(value) || earlier?.test(value)) && !usersOwn.includes(value);
    text = removeItems(text, path, wasAdded, before);
  }
  return original === undefined && text !== current && text === emptyFile(spec) ? undefined : text;
}

interface Hook {
  event: string;
  matcher: string | undefined;
  command: string;
  /** The hook, or its group if it is alone there. */
  node: Node;
}

const isOurs = ({ command }: Hook, spec: SettingsSpec): boolean =>
  command === spec.command || isOnlyHook(command, spec.agent);

const isSuperseded = ({ command }: Hook): boolean => SUPERSEDED.test(command) && ONLY_A_SCRIPT.test(command);

const eventsIn = ({ eventsAt = ["hooks"] }: SettingsSpec): readonly string[] => eventsAt;

function hooksIn(text: string, spec: SettingsSpec): Hook[] {
  const { flat } = spec;
  const itemsAt = (node: Node | undefined, path: JsonPath): Node[] => nodeAt(node, path)?.children ?? [];
  return itemsAt(parseSettings(text, LENIENT), eventsIn(spec)).flatMap(({ children: [key, groups] = [] }) =>
    itemsAt(groups, []).flatMap((group) =>
      (flat ? [group] : itemsAt(group, ["hooks"])).map((node, _index, siblings) => ({
        event: key?.value,
        matcher: nodeAt(group, ["matcher"])?.value,
        command: commandOf(node, flat?.commandKey ?? "command"),
        node: siblings.length === 1 ? group : node,
      })),
    ),
  );
}

/** With `args`, the command is a program's path, and no shell reads it. */
function commandOf(hook: Node, key: string): string {
  const command = String(nodeAt(hook, [key])?.value);
  const args = nodeAt(hook, ["args"])?.children?.map(({ value }) => String(value));
  return args ? [command, ...args].map(quote).join(" ") : command;
}

function removeHooks(text: string, spec: SettingsSpec, unwanted: (hook: Hook) => boolean, original?: Node): string {
  const hook = hooksIn(text, spec).find(unwanted);
  if (!hook) return text;
  return removeHooks(removeNode(text, withEmptiedParents(hook.node, original)), spec, unwanted, original);
}

/** The outermost container that holds nothing but this node, short of those that the original file had. */
function withEmptiedParents(node: Node, original: Node | undefined): Node {
  const container = node.parent?.type === "property" ? node.parent.parent : node.parent;
  if (!container?.parent || container.children?.length !== 1) return node;
  return nodeAt(original, getNodePath(container)) ? node : withEmptiedParents(container, original);
}

const listAt = (text: string, path: JsonPath): Node[] => nodeAt(parseSettings(text, LENIENT), path)?.children ?? [];

const stringsAt = (text: string, path: JsonPath): string[] => listAt(text, path).map(({ value }) => String(value));

function removeItems(text: string, path: JsonPath, unwanted: (value: string) => unknown, original?: Node): string {
  const item = listAt(text, path).find(({ value }) => unwanted(String(value)));
  return item ? removeItems(removeNode(text, withEmptiedParents(item, original)), path, unwanted, original) : text;
}

/** One malformed entry can make an agent drop the others, rtk's among them. */
function checkShape(root: Node, text: string, spec: SettingsSpec): void {
  const { version, events, flat } = spec;
  const declared = nodeAt(root, ["version"]);
  if (version && declared?.value !== version) {
    throw new FileProblem(`it needs "version": ${version}`, lineAt(text, (declared ?? root).offset));
  }
  const isSound = (entry: Node): boolean =>
    flat ? entry.type === "object" : nodeAt(entry, ["hooks"])?.type === "array";
  for (const { name } of events) {
    const entries = nodeAt(root, [...eventsIn(spec), name]);
    const broken = entries?.type === "array" && entries.children?.find((entry) => !isSound(entry));
    const need = flat ? "must be an object" : 'needs a "hooks" array';
    if (broken) throw new FileProblem(`each entry of "${name}" ${need}`, lineAt(text, broken.offset));
  }
}
