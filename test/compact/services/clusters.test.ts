import { expect, test } from "vitest";
import { compact } from "../../support/compact.ts";
import { SAMPLES } from "../../support/samples.ts";

const sample = (id) => SAMPLES.find((entry) => entry.id === id).raw;

test("a table's empty cell and a value with spaces keep their columns", async () => {
  const row = (name, restarts, node) => `${name.padEnd(40)}${restarts.padEnd(20)}${node}\n`;
  const rows = Array.from({ length: 9 }, (_, n) =>
    row(`api-${n}`, n === 3 ? "4 (2m ago)" : "0", n === 5 ? "" : `node-${n}`),
  );
  const shown = await compact("kubectl -n shop get pods", row("NAME", "RESTARTS", "NODE") + rows.join(""));
  expect(shown).toContain("[NAME  NODE; unless shown: RESTARTS=0]\napi-0  node-0\n");
  expect(shown).toContain('api-3  node-3  RESTARTS=4 (2m ago)\napi-4  node-4\napi-5  ""\n');
});

test("the files in a config map stay exact", async () => {
  const data = `Data\n====\nsettings:\n----\n${"Port:      8080\n".repeat(40)}`;
  expect(await compact("kubectl describe configmap api", `Name:    api\n\n${data}`)).toContain(data);
});

test.each([
  [
    "terraform/apply",
    "tofu apply",
    "terraform_data.queue[6]: Creation complete",
    "terraform_data.queue[6]: Creating...",
  ],
  ["hooks/lint-staged-passing", "git commit -m x", "[COMPLETED] prettier", "[STARTED] prettier --write"],
])("%s keeps the work that has not ended", async (id, command, end, start) => {
  const raw = sample(id);
  expect(await compact(command, raw.slice(0, raw.indexOf(end)))).toContain(start);
  expect(await compact(command, raw)).not.toContain(start);
});
