import type { LifecycleEvent } from "../../protocols/lifecycle.ts";
import type { Answer, HookContext } from "../../protocols/protocol.ts";
import type { Feature } from "../features/feature.ts";
import { FEATURES } from "../features/registry.ts";
import { featuresOn } from "../features/switches.ts";
import { swallow } from "../store/error-log.ts";
import { setUpRoute } from "./session-start.ts";

/** Hands an event of the session to each feature that is on, and joins what they have to say. */
export async function lifecycle(event: LifecycleEvent, context: HookContext): Promise<Answer | undefined> {
  switch (event.kind) {
    case "session-start": {
      setUpRoute(event, context);
      const texts = await fromFeatures(context, (feature) => feature.sessionStart?.(event, context));
      return texts.length > 0 ? event.withContext(texts.join("\n\n")) : undefined;
    }
    case "turn-start": {
      const texts = await fromFeatures(context, (feature) => feature.turnStart?.(event, context));
      return texts.length > 0 ? event.withContext(texts.join("\n\n")) : undefined;
    }
    case "turn-end": {
      const parts = await fromFeatures(context, (feature) => feature.turnEnd?.(event, context));
      if (parts.length === 0) return undefined;
      const onGiven = (): void => {
        for (const part of parts) part.onGiven?.();
      };
      return { ...event.continueWith(parts.map(({ text }) => text).join("\n\n")), onGiven };
    }
    case "before-compaction":
      await fromFeatures(context, (feature) => feature.beforeCompaction?.(event, context));
      return undefined;
  }
}

async function fromFeatures<T>(
  { cwd, agent, config }: HookContext,
  handle: (feature: Feature) => Promise<T | undefined> | undefined,
): Promise<T[]> {
  if (config.fault) return [];
  const answerOf = (name: string): Promise<T | undefined> | undefined =>
    FEATURES.get(name)?.load().then(handle).catch(swallow("running a feature", name));
  return (await Promise.all(featuresOn(cwd, agent).map(answerOf))).flatMap((answer) => (answer ? [answer] : []));
}
