import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Compactor } from "../../src/compact/core/compactor.ts";
import { Dispatcher } from "../../src/compact/core/dispatcher.ts";
import { Page } from "../../src/compact/core/page.ts";
import { RECOGNISED } from "../../src/compact/registry.ts";
import { compact, memoryArchive, planFor, RECALL_LINE } from "../support/compact.ts";
import { SAMPLES } from "../support/samples.ts";

const RUNS = { seed: 1, numRuns: 40 };
const FOREIGN = ["quokka 7 lost its marbles", "    quokka: indented, and unexpected", "FATAL quokka overheated"];

describe.each(SAMPLES)("$id", ({ command, exit, raw, facts, expectedFile, foldsUnknownLines }) => {
  const lines = raw.split("\n");

  test("keeps its facts, and reads as recorded", async () => {
    const shown = await compact(command, raw, exit);
    expect(facts.length).toBeGreaterThan(0);
    for (const fact of facts) expect(shown).toContain(fact);
    expect(shown.length).toBeLessThanOrEqual(raw.length);
    await expect(shown).toMatchFileSnapshot(expectedFile);
  });

  test("a foreign line survives, or is counted where a whole part is folded", async () => {
    const anywhere = fc.asyncProperty(fc.nat(lines.length - 1), fc.constantFrom(...FOREIGN), async (index, foreign) => {
      const shown = await compact(command, lines.toSpliced(index, 0, foreign).join("\n"), exit);
      if (foldsUnknownLines && !shown.includes(foreign.trim())) expect(shown).toMatch(RECALL_LINE);
      else expect(shown).toContain(foreign.trim());
    });
    await fc.assert(anywhere, RUNS);
  });

  // The compactor would hide a throw by showing the raw output, so this reads pages itself.
  test("output cut at any point does not crash its readers", async () => {
    const plan = await planFor(command);
    const anyCut = fc.property(fc.nat(raw.length), fc.nat(raw.length), (a, b) => {
      const part = raw.slice(Math.min(a, b), Math.max(a, b));
      for (const text of [raw.slice(0, a), raw.slice(a), part]) {
        const page = new Page(text.split("\n"), text.length, true);
        const dispatcher = new Dispatcher(plan);
        dispatcher.read(page);
        dispatcher.summary(exit);
        expect(page.remaining).toBe(0);
      }
    });
    if (plan) fc.assert(anyCut, RUNS);
    else expect(await compact(command, raw, exit)).toBe(raw);
  });

  test("arriving in pieces, it keeps its facts and never grows", async () => {
    const plan = (await planFor(command)) ?? { readers: [], recognised: [], exact: true };
    const anyPauses = fc.property(fc.array(fc.nat(lines.length - 1), { maxLength: 6 }), (pauses) => {
      const shown = [];
      const archive = memoryArchive();
      const compactor = new Compactor(plan, archive, (bytes) => shown.push(Buffer.from(bytes)));
      for (const [index, line] of raw.split(/(?<=\n)/).entries()) {
        compactor.push(Buffer.from(line));
        if (pauses.includes(index)) compactor.showLines();
      }
      compactor.end(exit);
      const text = Buffer.concat(shown).toString();
      for (const fact of facts) expect(text).toContain(fact);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(Buffer.byteLength(raw));
      if (RECALL_LINE.test(text)) expect(archive.stored().toString()).toBe(raw);
    });
    fc.assert(anyPauses, { ...RUNS, numRuns: 15 });
  });
});

test("signatures are anchored and hold no state", () => {
  for (const { id, signatures } of RECOGNISED) {
    expect(signatures.length, id).toBeGreaterThan(0);
    for (const signature of signatures) expect(String(signature), id).toMatch(/^\/\^.*\/$/);
  }
  expect(new Set(RECOGNISED.map(({ id }) => id)).size).toBe(RECOGNISED.length);
});
