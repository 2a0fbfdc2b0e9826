/** Lets two tabs save different fields without undoing each other. */
import { isDeepStrictEqual } from 'node:util'
import type { CompactionSettings, StepSettings } from '../contract/compaction.ts'

/** `current`, with each field in which `edited` differs from `base`. */
function changedFields<T extends object>(base: T, edited: T, current: T): T {
  const changed = Object.entries(edited).filter(([key, value]) => !isDeepStrictEqual(value, base[key as keyof T]))
  return { ...current, ...Object.fromEntries(changed) }
}

const orderOf = ({ steps }: CompactionSettings): string[] => steps.map(step => step.id)

/** All three must have been read against the same methods. The order of the steps counts as one field. */
export function mergeEdits(
  base: CompactionSettings,
  edited: CompactionSettings,
  current: CompactionSettings,
): CompactionSettings {
  const reordered = !isDeepStrictEqual(orderOf(base), orderOf(edited))
  return {
    ...changedFields(base, edited, current),
    automatic: changedFields(base.automatic, edited.automatic, current.automatic),
    steps: orderOf(reordered ? edited : current).map(id => {
      const stepIn = ({ steps }: CompactionSettings): StepSettings => steps.find(step => step.id === id)!
      const [was, is, saved] = [stepIn(base), stepIn(edited), stepIn(current)]
      return { ...changedFields(was, is, saved), options: changedFields(was.options, is.options, saved.options) }
    }),
  }
}
