/** Tells whether the file that a plan was read from, or saved to, has come to say something else. */
import { relative, sep } from 'node:path'
import type { FileDrift } from '../contract.ts'
import { failureOf } from '../contract/refusal.ts'
import { resembling } from '../plan/fingerprint.ts'
import type { Subject } from '../session/subject.ts'
import { markupOf, ownerOf, textsOf } from './markup.ts'
import { hashAsFile, readPlanAt } from './plan-file.ts'
import type { RevisionServices } from './services.ts'

type Needs = Pick<RevisionServices, 'revisions'>

/** Lists the files that this plan or its edit was saved to, latest first. Its own file is not among them. */
export function savedCopiesOf({ revisions }: Needs, subject: Subject): { path: string; hash?: string }[] {
  const { origin, plan } = subject.plan
  const markup = markupOf(revisions, subject)
  const { copies = [] } = markup
  if (copies.length === 0) return []
  const texts = [...new Set(Object.values(textsOf(plan, markup)))]
  const alike = new Set(texts.flatMap(text => resembling(text, copies)).map(({ match }) => match))
  return copies
    .filter(copy => alike.has(copy))
    .map(({ path, hash }) => ({
      path: relative(subject.session.location().directory, path).replaceAll(sep, '/'),
      hash,
    }))
    .filter(({ path }) => origin.kind !== 'file' || origin.path !== path)
    .toReversed()
}

/** A file counts as changed only if it says neither what it did nor what would run. */
export async function fileChangeOf(services: Needs, subject: Subject): Promise<FileDrift | undefined> {
  const { session, plan } = subject
  const copies = savedCopiesOf(services, subject)
  if (plan.origin.kind !== 'file' && copies.length === 0) return undefined
  const own = Object.values(textsOf(plan.plan, markupOf(services.revisions, subject))).map(hashAsFile)

  if (plan.origin.kind === 'file') {
    try {
      if (!own.includes(hashAsFile((await readPlanAt(session, plan.origin.path)).plan))) return { state: 'changed' }
    } catch (error) {
      return { state: 'unreadable', failure: failureOf(error) }
    }
  }
  for (const { path, hash } of copies) {
    const saved = hash ? [hash] : ownerOf(subject).versions.map(version => hashAsFile(version.plan))
    try {
      const { plan: text } = await readPlanAt(session, path)
      if (![...own, ...saved].includes(hashAsFile(text))) return { state: 'changed', saved: { path, text } }
    } catch (error) {
      // Deleting a copy says nothing against the plan.
      if (failureOf(error).code !== 'file-missing') return { state: 'unreadable', failure: failureOf(error) }
    }
  }
  return undefined
}
