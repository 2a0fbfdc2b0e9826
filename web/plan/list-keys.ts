interface Key {
  key: string
  altKey: boolean
  metaKey: boolean
}

/**
 * Where a key takes the highlight of a list, or undefined for a key that does not move it. `groups` names each row's
 * group. An arrow goes one row, with Alt one group, and with Meta to the end.
 */
export function indexAfterKey({ key, altKey, metaKey }: Key, index: number, groups: string[]): number | undefined {
  const last = groups.length - 1
  if (key === 'Home' || (key === 'ArrowUp' && metaKey)) return 0
  if (key === 'End' || (key === 'ArrowDown' && metaKey)) return last
  if (key !== 'ArrowDown' && key !== 'ArrowUp') return undefined
  const step = key === 'ArrowDown' ? 1 : -1
  const names = [...new Set(groups)]
  const nextGroup = names[names.indexOf(groups[index]!) + step]
  if (altKey && nextGroup !== undefined) return groups.indexOf(nextGroup)
  return Math.min(Math.max(index + step, 0), last)
}
