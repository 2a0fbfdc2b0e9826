/** The dialog, its estimate and the start all read the same plan, and a long one takes a tenth of a second. */
import { type Outline, outline } from './outline.ts'

let last: { plan: string; read: Outline } | undefined

/** Callers get the same object, so none may change it. */
export function sharedOutline(plan: string): Outline {
  if (last?.plan !== plan) last = { plan, read: outline(plan) }
  return last.read
}
