import fs from "node:fs";
import path from "node:path";
import { launchChromium, startReview } from "../review/browser.ts";
import { median, RTK, report, run, scratch } from "./support.ts";

const [STEPS, STEPS_PER_PROMPT, FILES, ROUNDS] = [2000, 10, 500, 9];

/** From starting `rtk review` to the first changed line on the screen, in a browser that is already open. */
export async function review() {
  const [small, large] = [history(1, 1), history(STEPS, FILES)];
  const browser = await launchChromium(small.env.HOME);
  const firstDiff = async (project) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const start = performance.now();
    const { server, address } = await startReview(RTK, project);
    await page.goto(address, { waitUntil: "commit" });
    // By frames, since a locator waits ever longer between its looks.
    await page.waitForFunction(() =>
      document.querySelector("diffs-container")?.shadowRoot.querySelector("[data-line-type=change-addition]"),
    );
    const elapsed = performance.now() - start;
    const files = await page.locator(".toolbar strong").textContent();
    await page.close();
    server.kill();
    if (Number.parseInt(files, 10) !== project.files) throw new Error(`the page shows ${files}`);
    return elapsed;
  };
  const times = [[], []];
  for (let round = 0; round < ROUNDS; round++)
    for (const [at, project] of [small, large].entries()) times[at].push(await firstDiff(project));
  await browser.close();
  const [one, many] = times.map(median);
  report(`The first diff of ${FILES} files after ${STEPS} steps, against one step`, many / one, {
    atMost: 3,
    unit: "×",
    detail: `${many.toFixed(0)} / ${one.toFixed(0)} ms`,
  });
}

/** A repository with that many steps of Claude's, of which the last is a prompt that changes that many files. */
function history(steps, files) {
  const { folder, env } = scratch();
  const cwd = path.join(folder, "project");
  const fileAt = (at) => path.join(cwd, `src/${Math.floor(at / 25)}/${at % 25}.ts`);
  for (let at = 0; at < FILES; at++) {
    fs.mkdirSync(path.dirname(fileAt(at)), { recursive: true });
    fs.writeFileSync(
      fileAt(at),
      Array.from({ length: 200 }, (_, line) => `export const value${line} = ${at};\n`).join(""),
    );
  }
  run(
    ["sh", "-c", "git init -q; git add .; git -c user.name=Test -c user.email=test@example.invalid commit -qm start"],
    { cwd, env },
  );
  const hook = (hook_event_name, fields) =>
    run([RTK, "hook", "claude"], {
      cwd,
      env,
      input: JSON.stringify({ session_id: "s", cwd, hook_event_name, ...fields }),
    });
  for (let step = 1; step <= steps; step++) {
    if (step % STEPS_PER_PROMPT === 1 || step === steps) hook("UserPromptSubmit", { prompt: `Prompt at step ${step}` });
    const call = { tool_name: "Bash", tool_input: { command: `./edit ${step}` }, tool_use_id: `call-${step}` };
    hook("PreToolUse", call);
    for (const at of step === steps ? Array(files).keys() : [step % 20])
      fs.appendFileSync(fileAt(at), `export const step${step} = true;\n`);
    hook("PostToolUse", call);
  }
  return { cwd, env, files };
}
