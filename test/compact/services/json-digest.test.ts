import fs from "node:fs";
import { expect, test } from "vitest";
import { compact, RECALL_LINE } from "../../support/compact.ts";
import { SAMPLES } from "../../support/samples.ts";
import { sandbox } from "../../support/sandbox.ts";

const item = (id) => `{"id":${id},"sku":"SKU-${id}","cents":${100 + (id % 900)},"state":"active","error":null}`;
const items = (length, odd) => Array.from({ length }, (_, id) => (id === 700 && odd ? odd : item(id)));
const documentOf = (length, odd) => `{"total":90071992547409931,"items":[${items(length, odd)}],"rate":1.10}`;

test.each([
  ['"active"', '"held"'],
  ["null", '"card declined"'],
  ['"state":"active"', '"état":"gelé à 5 €"'],
  ["800", "-800"],
  ["800", "800.10"],
  ["800", "90071992547409933"],
  ["800", '"800"'],
  ['"SKU-700"', '""'],
  ['"state":"active",', ""],
  ["null", 'null,"note":"call first"'],
])("an entry with %s turned into %s stays, exactly", async (usual, unusual) => {
  const odd = item(700).replace(usual, unusual);
  const minified = documentOf(1500, odd);
  for (const raw of [minified, `\ufeff${minified.replace(/[{[,]/g, "$&\r\n  ")}\r\n`]) {
    const shown = await compact("cat orders.json", raw);
    for (const fact of [`/*700*/ ${odd}`, '"total":90071992547409931', '"rate":1.10', "1500 entries"])
      expect(shown).toContain(fact);
    expect(shown).toMatch(RECALL_LINE);
    expect(shown.length).toBeLessThan(1000);
  }
});

test("a rare error is not crowded out by a common one", async () => {
  const failed = (id) => item(id).replace("null", id === 2900 ? '"disk on fire"' : `"timeout after ${id} ms"`);
  const shown = await compact("cat runs.json", `[${Array.from({ length: 3000 }, (_, id) => failed(id))}]`);
  expect(shown).toContain("disk on fire");
  expect(shown.length).toBeLessThan(30_000);
});

test("nested lists, maps of records and JSON Lines keep their odd entry", async () => {
  const odd = item(700).replace("active", "held");
  const groups = Array.from({ length: 10 }, (_, index) => `{"rows":[${items(800, index === 6 ? odd : undefined)}]}`);
  const cases = [
    ["cat a.json", `[${groups}]`],
    ["cat a.json", `{${items(1500, odd).map((row, id) => `"k${id}":${row}`)}}`],
    ["cat a.jsonl", `${items(1500, odd).join("\n")}\n`],
    ["curl -si -w '%{http_code}' localhost", `HTTP/1.1 200 OK\r\nServer: x\r\n\r\n${documentOf(1500, odd)}200`],
  ];
  for (const [command, raw] of cases) {
    const shown = await compact(command, raw);
    expect(shown, command).toContain(odd);
    expect(shown.length, command).toBeLessThan(5000);
  }
});

test.each([
  ["cat orders.json", documentOf(300)],
  ["cat orders.json", documentOf(1500).slice(0, -20)],
  ["cat orders.json", documentOf(1500) + documentOf(1500)],
  ["cat orders.json", `${"[".repeat(40_000)}${"]".repeat(40_000)}`],
  ["cat en.json", `{${Array.from({ length: 3000 }, (_, id) => `"label${id}":"Text ${id}"`)}}`],
  ...["package-lock.json", "web/tsconfig.json", ".eslintrc.json", "locales/de.json", "data.js"].map((name) => [
    `cat ${name}`,
    documentOf(1500),
  ]),
])("%s stays exact (%#)", async (command, raw) => {
  expect(await compact(command, raw)).toBe(raw);
});

test("curl's meter leaves no trace in the body that it cut through", async () => {
  const { command, raw } = SAMPLES.find(({ id }) => id === "curl/slow");
  expect(JSON.parse(await compact(command, raw)).items[176]).toEqual({ id: 177, sku: "SKU-10176", status: "active" });
  expect(await compact("curl -s localhost/ci-output", raw)).toBe(raw);
});

test("several megabytes on one line are one document", () => {
  const box = sandbox();
  const odd = item(700).replace("active", "held");
  box.write("body", documentOf(70_000, odd));
  box.tool("curl", "exec cat body");
  const { stdout } = box.rtk(["curl", "-s", "localhost"]);
  expect(stdout.slice(0, 1000)).toContain(odd);
  const [, id] = /rtk recall (\w+)/.exec(stdout);
  expect(box.rtk(["recall", id]).stdout === fs.readFileSync(box.path("body"), "utf8")).toBe(true);
});

test.each([1000, 40_000])("the first %i bytes of a download that stalls are shown before it goes on", (size) => {
  const box = sandbox();
  box.write("body", documentOf(1500));
  box.tool("curl", `head -c ${size} body; for turn in $(seq 400); do test -s shown && exit; sleep 0.1; done; exit 1`);
  box.tool("fetch", "rtk curl -s localhost > shown");
  expect(box.rtk(["proxy", "fetch"]).status).toBe(0);
});
