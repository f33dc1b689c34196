/** The element at an index that the caller knows to be in range. */
export function at<Item>(items: ArrayLike<Item>, index: number): Item {
  const item = items[index];
  if (item === undefined) throw new RangeError(`There is no element ${index} among ${items.length}.`);
  return item;
}

/** How many leading elements satisfy `isBefore`, which must be true of a prefix and false after it. */
export function countWhile<Item>(items: ArrayLike<Item>, isBefore: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Remembers what `derive` made of each list, for lists that never change. */
export function remembered<List extends object, Derived>(derive: (list: List) => Derived): (list: List) => Derived {
  const known = new WeakMap<List, Derived>();
  return (list) => {
    if (!known.has(list)) known.set(list, derive(list));
    return known.get(list) as Derived;
  };
}

/** Items by their key, in order of first appearance. */
export function grouped<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Up to `count` items, each as likely as another, in their own order. */
export function sampleOf<Item>(items: readonly Item[], count: number, random: () => number): Item[] {
  let wanted = count;
  return items.filter((_, index) => random() * (items.length - index) < wanted && wanted-- > 0);
}

/** Adds an item, or replaces the one with its id. */
export function put<Item extends { id: string }>(items: readonly Item[], item: Item): Item[] {
  const index = items.findIndex(({ id }) => id === item.id);
  return index < 0 ? [...items, item] : items.with(index, item);
}
