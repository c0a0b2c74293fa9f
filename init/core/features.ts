import type { Capabilities, Lifecycle } from "../../protocols/capabilities.ts";
import { FEATURES } from "../../src/features/registry.ts";
import { switchPath } from "../../src/features/switches.ts";
import { existsSync } from "../../src/system/fs.ts";
import type { Installer, InstallTarget, ManagedFile } from "./installer.ts";

const EVENT_WORDS: Record<keyof Lifecycle, string> = {
  sessionStart: "session-start",
  turnStart: "turn-start",
  turnEnd: "turn-end",
  beforeCompaction: "before-compaction",
};

/** An agent's installer that also covers the features that are on already, or that the target asks for. */
export function withFeatures(installer: Installer, agent: string, capabilities: Capabilities): Installer {
  const { lifecycle } = capabilities;
  return {
    ...installer,
    files(target) {
      const features = featuresIn(agent, target);
      const names = new Set(features.flatMap(needsOf).flatMap(([event]) => lifecycle[event] ?? []));
      const files = installer.files({ ...target, events: [...names].map((name) => ({ name })) });
      return [...files, ...features.map((feature) => switchFile(feature, agent, target))];
    },
    lacks: (target) =>
      featuresIn(agent, target).flatMap((feature) => [
        ...needsOf(feature)
          .filter(([event, loss]) => loss && !lifecycle[event])
          .map(([event, loss]) => `${feature} has no ${EVENT_WORDS[event]} hook here, so ${loss}.`),
        ...(FEATURES.get(feature)?.lacks?.(capabilities) ?? []),
      ]),
  };
}

export function switchFile(feature: string, agent: string, { project }: InstallTarget): ManagedFile {
  const text = `While this file exists, "${feature}" is on for ${agent}${project ? ` in ${project}` : ""}.\n`;
  const path = switchPath(feature, agent, project);
  return { path, role: feature, isMarker: true, install: () => text, remove: () => undefined, manual: text };
}

const featuresIn = (agent: string, { features, project }: InstallTarget): string[] =>
  [...FEATURES.keys()].filter((name) => features?.[name] ?? existsSync(switchPath(name, agent, project)));

const needsOf = (feature: string): [keyof Lifecycle, string][] =>
  Object.entries(FEATURES.get(feature)?.needs ?? {}) as [keyof Lifecycle, string][];
