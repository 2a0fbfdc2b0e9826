/** Marks it as the latest used, and forgets the oldest beyond `most`. */
export function remember<T>(map: Map<string, T>, key: string, value: T, most: number): T {
  map.delete(key)
  map.set(key, value)
  if (map.size > most) map.delete(map.keys().next().value!)
  return value
}
