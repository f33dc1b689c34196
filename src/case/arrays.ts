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
