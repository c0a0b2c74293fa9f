import { getNodePath, type Node } from "jsonc-parser";
import { quote } from "../../src/system/quote.ts";
import { type Content, FileProblem, type ManagedFile, type RegisteredHook } from "./installer.ts";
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
  events: readonly { name: string; matcher?: string }[];
  /** For hooks that stand directly in `hooks.EVENT[]`: the key of the command, and the other fields. */
  flat?: { commandKey: string; fields?: object };
  /** The `version` that the file must declare. */
  version?: number;
  /** Strings to add to lists, such as pre-approvals. */
  lists?: readonly { path: readonly string[]; values: readonly string[] }[];
}

/** The scripts that the Rust rtk registers. Beside this hook they would rewrite a command first. */
const SUPERSEDED = /rtk-(rewrite|hook-gemini)\.sh/;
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
    return superseded || isOurs(hook, spec)
      ? { name: hook.event, matcher: hook.matcher, command: hook.command, superseded }
      : [];
  });
  if (hooks.length > 0) checkShape(root, text, spec);
  return hooks;
}

function install(current: Content, spec: SettingsSpec): string {
  let text = current?.trim() ? current : emptyFile(spec);
  checkShape(parseSettings(text, spec.dialect), text, spec);
  const isWanted = ({ event, matcher, command }: Hook): boolean =>
    command === spec.command && spec.events.some((wanted) => wanted.name === event && wanted.matcher === matcher);
  const isStale = (hook: Hook): boolean => SUPERSEDED.test(hook.command) || (isOurs(hook, spec) && !isWanted(hook));
  text = removeHooks(text, spec, isStale, parseSettings(text, LENIENT));
  for (const { name, matcher } of spec.events) {
    if (hooksIn(text, spec).some((hook) => hook.event === name && isWanted(hook))) continue;
    text = appendTo(text, ["hooks", name], entryFor(matcher, spec));
  }
  for (const { path, values } of spec.lists ?? []) {
    for (const value of values)
      if (!itemIn(parseSettings(text, LENIENT), path, value)) text = appendTo(text, path, value);
  }
  return text;
}

function entryFor(matcher: string | undefined, { flat, command }: SettingsSpec): object {
  if (flat) return { ...flat.fields, matcher, [flat.commandKey]: command };
  return { matcher, hooks: [{ type: "command", command }] };
}

function remove(current: string, original: Content, spec: SettingsSpec): Content {
  if (!current.trim()) return current;
  const before = original?.trim() ? parseSettings(original, LENIENT) : undefined;
  let text = removeHooks(current, spec, (hook) => isOurs(hook, spec), before);
  for (const { path, values } of spec.lists ?? []) {
    for (const value of values.filter((added) => !itemIn(before, path, added))) {
      const item = itemIn(parseSettings(text, LENIENT), path, value);
      if (item) text = removeNode(text, withEmptiedParents(item, before));
    }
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

function isOurs({ command }: Hook, spec: SettingsSpec): boolean {
  return command === spec.command || new RegExp(`(^|[\\s/'"])rtk[\\w.-]*['"]? hook ${spec.agent}\\b`).test(command);
}

function hooksIn(text: string, { flat }: SettingsSpec): Hook[] {
  const itemsAt = (node: Node | undefined, path: JsonPath): Node[] => nodeAt(node, path)?.children ?? [];
  return itemsAt(parseSettings(text, LENIENT), ["hooks"]).flatMap(({ children: [key, groups] = [] }) =>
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

function itemIn(root: Node | undefined, path: JsonPath, value: string): Node | undefined {
  return nodeAt(root, path)?.children?.find((item) => item.value === value);
}

/** One malformed entry can make an agent drop the others, rtk's among them. */
function checkShape(root: Node, text: string, { version, events, flat }: SettingsSpec): void {
  const declared = nodeAt(root, ["version"]);
  if (version && declared?.value !== version) {
    throw new FileProblem(`it needs "version": ${version}`, lineAt(text, (declared ?? root).offset));
  }
  const isSound = (entry: Node): boolean =>
    flat ? entry.type === "object" : nodeAt(entry, ["hooks"])?.type === "array";
  for (const { name } of events) {
    const entries = nodeAt(root, ["hooks", name]);
    const broken = entries?.type === "array" && entries.children?.find((entry) => !isSound(entry));
    const need = flat ? "must be an object" : 'needs a "hooks" array';
    if (broken) throw new FileProblem(`each entry of "${name}" ${need}`, lineAt(text, broken.offset));
  }
}
