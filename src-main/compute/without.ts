export function without<Item>(items: readonly Item[], leaving: readonly Item[]): Item[] {
  const gone = new Set(leaving)
  return items.filter((item) => !gone.has(item))
}
