import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { Checkpoints } from '../../../host/checkpoints/store.ts'
import { LIMITS } from '../../../host/contract.ts'
import { commitAll, writeFiles } from '../../dsh/tree.ts'

/** A repository with these files committed, and a home beside it. */
export function project(files = {}, limits = {}) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'great-plan-')))
  onTestFinished(() => rmSync(scratch, { recursive: true, force: true }))
  const [home, directory] = [join(scratch, 'home'), join(scratch, 'the 项目')]
  for (const folder of [home, directory]) mkdirSync(folder)
  writeFiles(directory, files)
  commitAll(directory)
  const checkpoints = new Checkpoints(home, { ...LIMITS, ...limits })

  const prepare = async (pairs, overwrite = []) => {
    const { digest, files } = await checkpoints.undoer.preview(directory, pairs)
    const free = files.filter(({ conflict }) => !conflict).map(({ path }) => path)
    return checkpoints.undoer.prepare(directory, pairs, digest, [...free, ...overwrite])
  }
  return {
    scratch,
    home,
    directory,
    checkpoints,
    prepare,
    at: path => join(directory, path),
    write: some => writeFiles(directory, some),
    /** The checkpoints around `work`. */
    async around(work) {
      const before = await checkpoints.take(directory)
      work()
      return { before, after: await checkpoints.take(directory, before) }
    },
    changed: async (...pairs) =>
      (await checkpoints.reader.compare(directory, pairs)).map(({ status, path }) => `${status} ${path}`),
    async undo(pairs, overwrite = []) {
      const { pair, left } = await prepare(pairs, overwrite)
      if (pair) await checkpoints.undoer.restore(directory, pair)
      return { pair, left }
    },
  }
}
