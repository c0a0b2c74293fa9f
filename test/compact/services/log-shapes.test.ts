import fc from "fast-check";
import { expect, test } from "vitest";
import { LogKinds } from "../../../src/compact/services/log-kinds.ts";
import { LogShapes } from "../../../src/compact/services/log-shapes.ts";

/** It has read the line often enough to know its shape. */
function familiarWith(line) {
  const shapes = new LogShapes();
  for (let turn = 0; turn < 100; turn++) shapes.read(line, "");
  return shapes;
}

test.each([
  ["GET /a 200 5ms", "GET /a 500 5ms"],
  ["GET /a 600 5ms", "GET /a 500 5ms"],
  ["upstream http2_status=200", "upstream http2_status=502"],
  ["12:00:01:failed=0", "12:00:01:failed=3"],
  ["ended with code=1234", "ended with code=1"],
  ["web-1  | ready", "web-2  | ready"],
  ["worker 5", "worker dead"],
  ["mounted sda1", "mounted sdb1"],
  ["a+b (1) [2] $3", "aab (1) [2] $3"],
])("after many of %j, %j is of another kind", (usual, odd) => {
  const shapes = familiarWith(usual);
  expect(shapes.read(odd, "").kind).not.toBe(shapes.read(usual, "").kind);
});

test("a known shape gives the kind and the duration that the line alone would", () => {
  const text = fc.constantFrom(
    ...[" ", " GET /items/", " status=", "_status ", ":failed=", " rc=", " in ", "ms ", "s ", " time=", '"latency": '],
    ...[" HTTP/1.1 ", " | ", "-", ".", " id=", "(", " größe ", " dead ", "T", "Z "],
  );
  const number = fc.constantFrom("0", "3", "200", "503", "1234", "1.5", "12:00:01", "a3f9", "7bc", "10.0.0.1");
  const anyPair = fc.property(fc.array(fc.tuple(text, number, number), { minLength: 1, maxLength: 5 }), (parts) => {
    const [usual, other] = [1, 2].map((index) => `${parts.map((part) => part[0] + part[index]).join("")}ms`);
    const [shapes, kinds] = [familiarWith(usual), new LogKinds()];
    const { kind, duration } = shapes.read(other, "");
    expect(kind === shapes.read(usual, "").kind).toBe(kinds.of(usual, "") === kinds.of(other, ""));
    expect(duration).toBe(new LogShapes().read(other, "").duration);
  });
  fc.assert(anyPair, { seed: 2, numRuns: 2000 });
});
