import { once } from "node:events";
import fs from "node:fs";
import { expect, test } from "vitest";
import { MANIFEST } from "../../scripts/compile.mjs";
import { writeNpmPackages } from "../../scripts/npm-packages.mjs";
import { HOST } from "../../scripts/platforms.mjs";
import { RTK, SYSTEM_PATH, sandbox } from "../support/sandbox.ts";

/** The packages as npm lays them out. The release check installs them from a registry. */
function installed() {
  const box = sandbox();
  const [own, main] = writeNpmPackages(box.path("~/npm"), new Map([[HOST, RTK]]));
  const dependency = `${main}/node_modules/${MANIFEST.name}-${HOST.name}`;
  fs.mkdirSync(dependency, { recursive: true });
  fs.renameSync(own, dependency);
  fs.symlinkSync(`${main}/bin/rtk.cjs`, `${box.bin}/rtk`);
  box.env.PATH = `${box.bin}:${SYSTEM_PATH}`;
  return { box, dependency };
}

test("the npm package registers its platform's binary, and names that package if it is missing", () => {
  const { box, dependency } = installed();
  expect(box.bash("rtk init --claude").stdout).not.toContain("Note");
  const report = JSON.parse(box.bash("rtk doctor --json").stdout);
  expect(report).toMatchObject({ ok: true, findings: [] });
  expect(report.agents[0].hooks).toMatchObject([{ binary: `${dependency}/bin/rtk`, answers: true }]);
  fs.rmSync(dependency, { recursive: true });
  expect(box.bash("rtk --version")).toMatchObject({ status: 127, stdout: expect.stringContaining(HOST.name) });
});

test("its launcher passes on input, status and signals", async () => {
  const { box } = installed();
  expect(box.bash("echo in | rtk sh -c 'cat; exit 3'")).toMatchObject({ status: 3, stdout: "in\n" });
  const child = box.start(`${box.bin}/rtk`, ["proxy", "sh", "-c", "echo ready; exec sleep 30"]);
  await once(child.stdout, "data");
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([null, "SIGINT"]);
});
