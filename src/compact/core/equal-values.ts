/** For each distinct value, in the order in which they first appear: the indices at which it stands. */
export function placesOfEach(values: readonly string[]): number[][] {
  const places = new Map<string, number[]>();
  for (const [index, value] of values.entries()) {
    const known = places.get(value);
    if (known) known.push(index);
    else places.set(value, [index]);
  }
  return [...places.values()];
}

/** Of values that are equally common, the first. */
export function commonest(values: readonly string[]): string | undefined {
  const [first] = placesOfEach(values).sort((a, b) => b.length - a.length)[0] ?? [];
  return first === undefined ? undefined : values[first];
}
