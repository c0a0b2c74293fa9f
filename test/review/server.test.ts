import http from "node:http";
import { expect, test } from "vitest";
import { agentRuns, agentWrites } from "../support/backups.ts";
import { eventually, numbered, project, serve, userAsks } from "./support.ts";

/** Not `fetch`, which sets Host by itself. */
const statusOf = (address, headers = {}) =>
  new Promise((resolve, reject) => {
    const request = http.request(address, { method: "POST", headers }, (response) =>
      resolve(response.resume().statusCode),
    );
    request.on("error", reject).end("{}");
  });

async function served() {
  const box = project({ ".gitignore": ".env\n", "a.ts": numbered(3), "untouched.ts": "unseen\n" });
  userAsks(box, "Change things");
  agentRuns(box, "echo more >> a.ts; echo TOKEN=swordfish > .env; echo '<svg/>' > a.svg");
  const review = await serve(box);
  const [{ scope }] = (await review.ask("timeline", { entries: 1 })).entries;
  return { box, scope, ...review };
}

test("only a request with the secret, and with the server's own Host and Origin, is answered", async () => {
  const { box, address } = await served();
  const { origin, port } = new URL(address);
  const stamp = `${address}api/stamp`;
  expect(await statusOf(stamp, { Origin: origin })).toBe(200);
  expect(await statusOf(stamp, { Host: `localhost:${port}` })).toBe(200);
  for (const headers of [
    { Host: `rebound.example:${port}` },
    { Origin: "https://other.example" },
    { Origin: "null" },
    { Origin: "http://127.0.0.1:1" },
  ])
    expect(await statusOf(stamp, headers), JSON.stringify(headers)).toBe(403);
  for (const path of ["/", "/api/stamp", "/page.js", `/${"0".repeat(32)}/api/stamp`])
    expect(await statusOf(origin + path), path).toBe(403);
  expect(box.bash(`ss -Hltn 'sport = :${port}' | awk '{ print $4 }'`).stdout).toBe(`127.0.0.1:${port}\n`);
  expect((await fetch(address)).headers.get("Content-Security-Policy")).toMatch(
    /^default-src 'none'; script-src 'self' /,
  );
});

test("it serves only what this project's history holds, and private content only when asked for it", async () => {
  const { box, address, ask, scope } = await served();
  box.write("~/elsewhere.txt", "unseen\n");
  for (const path of ["untouched.ts", "../home/elsewhere.txt", box.path("~/elsewhere.txt"), ".git/config"])
    for (const name of ["file", "history", "blame"])
      await expect(ask(name, { scope, id: path, path, versions: 1, reveal: true }), `${name} ${path}`).rejects.toThrow(
        /history|these changes/,
      );

  const other = box.path("../other");
  box.bash(`git init -q ${other}`);
  agentRuns(box, "echo unseen > b.ts", { cwd: other });
  const [{ id }] = JSON.parse(box.rtk(["undo", "--list", "--format=json"], { cwd: other }).stdout);
  await expect(ask("changes", { scope: `step/${id}` })).rejects.toThrow(/no step/);

  await expect(ask("file", { scope, id: ".env" })).rejects.toThrow(/private/);
  expect(await ask("blame", { path: ".env" })).toEqual({ kind: "private" });
  expect((await ask("search", { text: "swordfish" })).edits).toEqual([]);
  expect((await ask("file", { scope, id: ".env", reveal: true })).body.after).toBe("TOKEN=swordfish\n");
  const query = new URLSearchParams({ query: JSON.stringify({ scope, id: "a.svg", side: "after" }) });
  expect((await fetch(`${address}image?${query}`)).status).toBe(400);
});

test("a malformed request, or one for a diff that has grown since, gets its reason and changes nothing", async () => {
  const { box, ask, scope } = await served();
  await expect(ask("changes", { scope: 7 })).rejects.toThrow(/scope/);
  await expect(ask("constructor")).rejects.toThrow(/no such address/);
  await expect(ask("carryOut", { preview: "none" })).rejects.toThrow(/preview/);
  const file = (await ask("changes", { scope })).files.find(({ path }) => path === "a.ts");
  agentWrites(box, "a.ts", "newer\n");
  await expect(ask("preview", { action: "undo", overlaps: "stop", scope, file })).rejects.toThrow(/changed/);
  expect(box.read("a.ts")).toBe("newer\n");
});

test("the browser is given an address that works once, and a taken port is refused only if it was asked for", async () => {
  const box = project({});
  box.tool("xdg-open", `echo "$1" > "$HOME/opened"`);
  const { address } = await serve(box, []);
  await eventually(() => box.exists("~/opened") && box.read("~/opened")).toMatch(/^http.*\n$/);
  const ticket = box.read("~/opened").trim();
  expect(ticket).not.toContain(new URL(address).pathname.slice(1, -1));
  expect((await fetch(ticket)).url).toBe(address);
  expect((await fetch(ticket)).status).toBe(403);

  const { port } = new URL(address);
  expect(new URL((await serve(box)).address).port).not.toBe(port);
  expect(box.rtk(["review", "--port", port])).toMatchObject({ status: 1, stderr: `rtk: port ${port} is in use\n` });
});
