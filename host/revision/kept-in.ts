/** The file in which the user keeps a plan. */
import { relative, sep } from 'node:path'
import { resembling } from '../plan/fingerprint.ts'
import type { Subject } from '../session/subject.ts'
import { markupOf } from './markup.ts'
import type { RevisionServices } from './services.ts'

/**
 * From the session's directory: the file that the plan was read from, or else the last that it was saved to. A saved
 * draft counts only while the plan still resembles it.
 */
export function planFileOf({ revisions }: Pick<RevisionServices, 'revisions'>, subject: Subject): string | undefined {
  const { origin, plan } = subject.plan
  if (origin.kind === 'file') return origin.path
  const copy = resembling(plan, markupOf(revisions, subject).copies ?? []).at(-1)?.match
  return copy && relative(subject.session.location().directory, copy.path).replaceAll(sep, '/')
}
