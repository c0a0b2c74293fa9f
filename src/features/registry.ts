import type { Capabilities, Lifecycle } from "../../protocols/capabilities.ts";
import type { EndedCommand, Feature } from "./feature.ts";

/** What `rtk init --with NAME` can turn on. Each lives in the folder of its name, and is loaded only while it is on. */
export const FEATURES = new Map<string, FeatureEntry>([
  [
    "inbox",
    {
      needs: {
        sessionStart: "the model is not told of rtk bg, and there is no wake or channel",
        turnEnd: "no message reaches the model",
      },
      lacks: ({ lifecycle, headless }) =>
        lifecycle.turnEnd && !headless?.unattended ? ["inbox cannot wake this agent once it has ended."] : [],
      load: async () => (await import("./inbox/feature.ts")).inbox,
    },
  ],
  [
    "self",
    {
      needs: { sessionStart: "the model is not told of rtk self" },
      lacks: ({ screen }) => (screen ? [] : ["self does not know this agent's screen, so rtk self types nothing."]),
      load: async () => (await import("./self/feature.ts")).self,
    },
  ],
  [
    "memory",
    {
      needs: {
        sessionStart: "notes and the checkpoint reach the model only through rtk learn --show",
        beforeCompaction: "the checkpoint covers only the last day",
        turnStart: "",
      },
      load: async () => (await import("./memory/feature.ts")).memory,
      commandEnded: async (ended) => (await import("./memory/failing.ts")).noteOutcome(ended),
    },
  ],
]);

export interface FeatureEntry {
  /** The events to register, each with what is lost in an agent that does not have it, if anything is. */
  needs: { [Event in keyof Lifecycle]?: string };
  /** What it cannot do in an agent for other reasons than a missing event. */
  lacks?(capabilities: Capabilities): string[];
  load(): Promise<Feature>;
  /** Apart from `load`, because it runs after every command that rtk sees. */
  commandEnded?(ended: EndedCommand): Promise<void>;
}
