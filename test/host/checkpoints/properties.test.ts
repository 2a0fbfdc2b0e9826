// Over random trees and edits, an undo restores every byte, mode and link, and .git is never written.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { commitAll, dotGitOf, treeOf } from '../../dsh/tree.ts'
import { project } from './project.ts'
import { creation, edits, make } from './random-edits.ts'

test('an undo from any phase restores every byte, and so does undoing it', async () => {
  const history = fc.record({
    committed: fc.array(creation, { minLength: 3, maxLength: 12 }),
    uncommitted: edits,
    phases: fc.array(edits, { minLength: 1, maxLength: 3 }),
    from: fc.nat(),
  })
  const seen = new Set()
  await fc.assert(
    fc.asyncProperty(history, async ({ committed, uncommitted, phases, from }) => {
      const { directory, checkpoints, around, undo } = project({ '.gitattributes': '* text=auto eol=lf ident\n' })
      const makeAll = changes => changes.forEach(change => make(directory, change))
      makeAll(committed)
      commitAll(directory)
      makeAll(uncommitted)
      const dotGit = dotGitOf(directory)
      const [trees, pairs] = [[], []]
      for (const phase of phases) {
        trees.push(treeOf(directory))
        pairs.push(await around(() => makeAll(phase)))
      }
      const atEnd = treeOf(directory)
      const undone = pairs.slice(from % phases.length)
      for (const { status } of await checkpoints.reader.compare(directory, undone)) seen.add(status)

      const { pair, left } = await undo(undone)
      expect(left).toEqual([])
      expect(treeOf(directory)).toEqual(trees[from % phases.length])
      await undo(pair ? [pair] : [])
      expect(treeOf(directory)).toEqual(atEnd)
      expect(dotGitOf(directory)).toEqual(dotGit)
    }),
    { seed: 8472, numRuns: Number(process.env.PROPERTY_RUNS ?? 25) },
  )
  expect(seen).toEqual(new Set(['added', 'modified', 'deleted', 'renamed']))
})
