/** Works out from the file tools' calls what some attempts did to each file, for where they have no checkpoints. */
import { readFile, stat } from 'node:fs/promises'
import { relative, resolve, sep } from 'node:path'
import { LIMITS } from '../../contract.ts'
import type { Dsh, Edit } from '../../dsh/port.ts'
import { loggedEdits } from '../../plan/work/logged-changes.ts'
import { ifPresent } from '../../revision/disk.ts'
import type { FileEdit, Read, Work } from '../../weakening/work.ts'
import type { Attempt, Run } from '../model/run.ts'
import { workOf } from '../observation/observe.ts'

async function textAt(path: string): Promise<string | undefined> {
  const found = await ifPresent(stat(path))
  return found?.isFile() && found.size <= LIMITS.testFileBytes ? readFile(path, 'utf8') : undefined
}

const withPlainLineEnds = (text: string): string => text.replaceAll('\r\n', '\n')

/** Takes the edits back out of a text. The result is undefined if something else has changed their lines since. */
function textBefore(now: string | undefined, edits: Edit[]): string | undefined {
  let text = now && withPlainLineEnds(now)
  for (const { before, after } of edits.flatMap(({ hunks }) => hunks).toReversed()) {
    if (!text?.includes(withPlainLineEnds(after))) return undefined
    text = text.replace(withPlainLineEnds(after), () => withPlainLineEnds(before))
  }
  return text
}

/** The paths of the result start at `directory`. */
export async function loggedWork(dsh: Dsh, run: Run, attempts: Attempt[], directory: string): Promise<Work> {
  const logged: Edit[] = []
  for (const { sessionId } of attempts) {
    const session = await dsh.open(sessionId)
    if (!session) continue
    for (const edit of loggedEdits(session, workOf(run, session))) {
      const absolute = resolve(session.location().directory, edit.path)
      logged.push({ ...edit, path: relative(directory, absolute).replaceAll(sep, '/') })
    }
  }

  const after: Read = path => textAt(resolve(directory, path))
  const earlier = new Map<string, string | undefined>()
  const edits: FileEdit[] = []
  for (const [path, own] of Map.groupBy(logged, edit => edit.path)) {
    const text = textBefore(await after(path), own)
    const { hunks } = own[0]!
    const replacesNothing = hunks.length > 0 && hunks.every(({ before }) => before === '')
    const isAdded = text === undefined ? replacesNothing : text.trim() === ''
    const isDeleted = !(await ifPresent(stat(resolve(directory, path))))
    earlier.set(path, text)
    if (!isAdded || !isDeleted) edits.push({ path, isAdded, isDeleted })
  }
  return { edits, after, before: async path => (earlier.has(path) ? earlier.get(path) : after(path)) }
}
