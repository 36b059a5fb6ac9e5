/** `Array.from` is several times slower. */
export function upTo(length: number): number[] {
  const all: number[] = [];
  for (let at = 0; at < length; ++at) all.push(at);
  return all;
}

export const between = (first: number, end: number): number[] => upTo(end - first).map((at) => first + at);

export const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** NaN if there is no whole. */
export const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : NaN);

/** What is not known counts for nothing. */
export function sum<Item>(items: Iterable<Item>, of: (item: Item) => number): number {
  let all = 0;
  for (const item of items) all += of(item) || 0;
  return all;
}

/** At least 0. */
export function largest<Item>(items: Iterable<Item>, of: (item: Item) => number): number {
  let most = 0;
  for (const item of items) {
    const value = of(item);
    if (value > most && value < Infinity) most = value;
  }
  return most;
}

export function largestFirst<Item>(items: Item[], of: (item: Item) => number): Item[] {
  const valued = items.map((item) => ({ item, value: of(item) || 0 }));
  return valued.sort((a, b) => b.value - a.value).map(({ item }) => item);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The position of the last that is not above the value; -1 if there is none. */
export function lastUpTo(sorted: ArrayLike<number>, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The positions that hold this whole number. */
export const placesOf = (sorted: ArrayLike<number>, value: number): number[] =>
  between(lastUpTo(sorted, value - 1) + 1, lastUpTo(sorted, value) + 1);

/** By nearest rank, as the commands have it. */
export function percentile(values: number[], percent: number): number {
  return Float64Array.from(values).sort()[Math.ceil((values.length * percent) / 100) - 1] ?? NaN;
}

/** Keeps what was last made, for as long as the key stays the same. */
export function memo<Value>(): (key: unknown[], make: () => Value) => Value {
  let last: { key: unknown[]; value: Value } | undefined;
  return (key, make) => {
    if (!last || key.length !== last.key.length || last.key.some((part, at) => part !== key[at]))
      last = { key, value: make() };
    return last.value;
  };
}

export function once<Value>(make: () => Value): () => Value {
  const kept = memo<Value>();
  return () => kept([], make);
}
