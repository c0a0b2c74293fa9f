import { visit } from "jsonc-parser";

/** Where a value stands in the text. jsonc-parser's own tree takes several times the memory. */
export interface Value {
  type: "object" | "array" | "string" | "number" | "boolean" | "null";
  offset: number;
  length: number;
  /** Its key in an object, as written. */
  key: string | undefined;
  children: Value[] | undefined;
}

/** The JSON value that a text begins with; undefined if it is broken or incomplete. */
export function readValue(text: string): Value | undefined {
  const top: Value[] = [];
  const open: Value[] = [];
  const keys = new Map<string, string>();
  let key: string | undefined;
  let broken = false;
  const add = (type: Value["type"], offset: number, length: number, children?: Value[]): Value => {
    const value = { type, offset, length, key, children };
    key = undefined;
    (open.at(-1)?.children ?? top).push(value);
    return value;
  };
  const close = (offset: number): void => {
    const value = open.pop();
    if (value) value.length = offset + 1 - value.offset;
  };
  visit(
    text,
    {
      onObjectBegin: (offset) => void open.push(add("object", offset, 0, [])),
      onArrayBegin: (offset) => void open.push(add("array", offset, 0, [])),
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty(name, offset, length) {
        key = keys.get(name) ?? text.slice(offset, offset + length);
        keys.set(name, key);
      },
      onLiteralValue: (value, offset, length) =>
        add(value === null ? "null" : (typeof value as Value["type"]), offset, length),
      onError(_, offset) {
        const [root] = top;
        // An unclosed container is reported after it has been ended at the text's end.
        broken ||= !root || open.length > 0 || offset < root.offset + root.length;
      },
    },
    { disallowComments: true },
  );
  return broken ? undefined : top[0];
}
