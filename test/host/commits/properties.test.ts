// Over random work, the commits hold what `git add` would have made of it, and no line of anybody else's.
import { existsSync, renameSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { commitAll, git as gitIn, treeOf } from '../../dsh/tree.ts'
import { project } from '../checkpoints/project.ts'
import { creation, edits, make } from '../checkpoints/random-edits.ts'
import { lines, repository } from './repository.ts'

const RUNS = { seed: 8472, numRuns: Number(process.env.PROPERTY_RUNS ?? 15) }

test("each commit's tree is what git add would have made after its phase", async () => {
  const history = fc.record({
    attributes: fc.constantFrom('', '* text=auto ident\n', '* text eol=crlf\n', '[aAb]* filter=upper\n'),
    config: fc.subarray([
      ['core.autocrlf', 'true'],
      ['core.fileMode', 'false'],
    ]),
    committed: fc.array(creation, { minLength: 3, maxLength: 10 }),
    phases: fc.array(edits, { minLength: 1, maxLength: 3 }),
  })
  const seen = new Set()
  await fc.assert(
    fc.asyncProperty(history, async ({ attributes, config, committed, phases }) => {
      const { directory, phase, preview, commit, git, status } = repository({ '.gitattributes': attributes })
      const twin = project({ '.gitattributes': attributes }).directory
      for (const one of [directory, twin]) {
        for (const setting of [...config, ['filter.upper.clean', 'tr a-z A-Z']]) gitIn(one, 'config', ...setting)
        for (const change of committed) make(one, change)
        commitAll(one)
      }
      const trees = [gitIn(twin, 'write-tree').trim()]
      for (const changes of phases) {
        await phase(() => changes.forEach(change => make(directory, change)))
        for (const change of changes) make(twin, change)
        gitIn(twin, 'add', '--all')
        trees.push(gitIn(twin, 'write-tree').trim())
      }
      const expected = trees.filter((tree, at) => at > 0 && tree !== trees[at - 1])
      const onDisk = treeOf(directory, { times: true })
      const shown = await preview()
      expect([shown.parts.length, shown.omitted]).toEqual([expected.length, []])
      if (expected.length === 0) return

      const { commits } = await commit({}, shown)
      expect(commits.map(({ id }) => git('rev-parse', `${id}^{tree}`).trim())).toEqual(expected)
      expect([status(), treeOf(directory, { times: true })]).toEqual([[], onDisk])
      git('fsck', '--connectivity-only')
      for (const file of shown.files) seen.add(file.status)
    }),
    RUNS,
  )
  expect(seen).toEqual(new Set(['added', 'modified', 'deleted']))
})

test("in a file that all have edited, the run's lines are committed once, and the user's stay as they were", async () => {
  const history = fc.record({
    staged: fc.boolean(),
    unstaged: fc.boolean(),
    phases: fc.array(
      fc.record({
        line: fc.constantFrom(5, 6, 8),
        isEditedBefore: fc.boolean(),
        executor: fc.constantFrom('leaves it', 'leaves it', 'stages it', 'commits it'),
      }),
      { minLength: 1, maxLength: 3 },
    ),
  })
  await fc.assert(
    fc.asyncProperty(history, async ({ staged, unstaged, phases }) => {
      const { write, phase, preview, commit, git, read } = repository({ a: lines() })
      // What each place should hold, by line.
      const [disk, index, head] = [{}, {}, {}]
      const set = (places, line, text) => (places.forEach(place => (place[line] = text)), write({ a: lines(disk) }))
      if (staged) set([disk, index], 1, 'staged')
      git('add', 'a')
      if (unstaged) set([disk], 12, 'unstaged')
      for (const [at, { line, isEditedBefore, executor }] of phases.entries()) {
        if (isEditedBefore) set([disk], 3, `between ${at}`)
        await phase(() => {
          set([disk, index, head], line, `phase ${at}`)
          if (executor === 'leaves it') return
          git('add', 'a')
          Object.assign(index, disk)
          if (executor === 'stages it') return
          git('commit', '-m', 'Mine')
          Object.assign(head, disk)
        })
      }
      const left = [...phases.keys()].slice(phases.findLastIndex(({ executor }) => executor === 'commits it') + 1)
      const shown = await preview()
      expect([shown.parts.map(({ part }) => part), shown.omitted]).toEqual([left, []])
      if (left.length > 0) await commit({}, shown)
      expect([read('a'), git('show', ':a'), git('show', 'HEAD:a')]).toEqual([disk, index, head].map(lines))
    }),
    RUNS,
  )
})

test("whatever executors do to a file, Commit loses no line of the user's, and commits none", async () => {
  const round = fc.record({
    user: fc.constantFrom('stages', 'stages', 'stages and takes it off the disk', 'edits', 'rests'),
    executor: fc.constantFrom('overwrites', 'overwrites', 'appends', 'prepends', 'deletes', 'renames'),
    isStaged: fc.constantFrom(false, false, true),
  })
  const files = fc.array(fc.record({ isTracked: fc.boolean(), rounds: fc.tuple(round, round, round) }), {
    minLength: 8,
    maxLength: 8,
  })
  const seen = new Set()
  await fc.assert(
    fc.asyncProperty(files, async histories => {
      const textOf = (name, first = name) => lines({ 1: first }).replaceAll('\n', ` of ${name}\n`)
      const tracked = histories.flatMap(({ isTracked }, at) => (isTracked ? [[`f${at}`, textOf(`f${at}`)]] : []))
      const made = repository({ other: 'o', ...Object.fromEntries(tracked) })
      const { write, read, remove, phase, preview, commit, git, at: absolute, directory } = made
      const paths = histories.map((_, at) => `f${at}`)
      const textIn = path => (existsSync(absolute(path)) ? read(path) : '')
      const stage = path => git('update-index', '--add', '--remove', path)
      for (const turn of [0, 1, 2]) {
        for (const [at, path] of paths.entries()) {
          const [{ user }, text] = [histories[at].rounds[turn], textIn(path)]
          if (user === 'rests') continue
          write({ [path]: `${text}the user's line ${turn} in file ${at}\n` })
          if (user !== 'edits') stage(path)
          if (user.endsWith('disk') && text) write({ [path]: text })
          else if (user.endsWith('disk')) remove(path)
        }
        await phase(() => {
          for (const [at, path] of paths.entries()) {
            const [{ executor, isStaged }, text, line] = [histories[at].rounds[turn], textIn(path), `run ${turn}-${at}`]
            if (!text || executor === 'overwrites') write({ [path]: textOf(`f${at}`, line) })
            else if (executor === 'appends') write({ [path]: `${text}${line}\n` })
            else if (executor === 'prepends') write({ [path]: `${line}\n${text}` })
            else if (executor === 'deletes') remove(path)
            else renameSync(absolute(path), absolute((paths[at] = `${path}-moved`)))
            if (isStaged) stage(paths[at])
          }
          write({ other: `run ${turn}` })
        })
      }
      const usersIn = patch => (patch.match(/(?<=^\+)the user's.*/gm) ?? []).sort()
      const [staged, onDisk] = [usersIn(git('diff', '--cached')), treeOf(directory, { times: true })]
      const shown = await preview()
      await commit({}, shown)
      expect([usersIn(git('diff', '--cached')), usersIn(git('log', '--patch'))]).toEqual([staged, []])
      expect(treeOf(directory, { times: true })).toEqual(onDisk)
      for (const { reason } of shown.omitted) seen.add(reason)
      if (shown.files.some(({ shared }) => shared)) seen.add('shared')
    }),
    { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 2), endOnFailure: true },
  )
  expect([...seen]).toEqual(expect.arrayContaining(['staged', 'shared']))
})
