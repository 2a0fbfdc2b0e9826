// Whatever its executors and the user write, and whenever, no phase starts by itself on files that did not pass.
import { command, edit, finish, Scripted, userWrites } from './scripted.ts'
import { existsSync, readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'

const PHASES = 3
const content = fc.constantFrom('good 1', 'good 2', 'good 3', 'bad')
const move = fc.oneof(
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('command', 'edit', 'user'), content }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant('report') }) },
)
const turn = fc.tuple(fc.array(move, { maxLength: 2 }), fc.array(move, { maxLength: 2 }))

const STEPS = {
  command: ({ content: state }) => command((_, { project }) => project.write({ state })),
  edit: ({ content: state }) => edit({ state }),
  user: ({ content: state }) => userWrites({ state }),
  report: () => finish(),
}
const stepsOf = moves => moves.map(one => STEPS[one.kind](one))

test('no phase starts by itself on files that did not pass, and a green run ends on files that did', async () => {
  const outcomes = new Set()
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(turn, { minLength: 1, maxLength: 2 }), { minLength: PHASES, maxLength: PHASES }),
      async phases => {
        const world = await Scripted.booted()
        world.project.write({ state: 'good 0' })
        const log = `${world.project.home}/passes`
        const lastPass = () => (existsSync(log) ? readFileSync(log, 'utf8') : undefined)
        const starts = []
        const noteStart = () => void starts.push({ files: world.read('state'), passed: lastPass() })
        for (const [index, turns] of phases.entries()) {
          const [first, ...later] = turns.map(([before, after]) => [...stepsOf(before), finish(), ...stepsOf(after)])
          world.says(index + 1, [noteStart, ...first], ...later)
        }
        const checks = Array(PHASES).fill(`grep -q good state && cp state '${log}'`)
        const run = await world.inPhases({ automatic: true, checks }, PHASES)
        world.close()

        for (const { files, passed } of starts.slice(1)) expect(files).toBe(passed)
        if (run.verdict?.isGreen) expect(world.read('state')).toBe(lastPass())
        outcomes.add(run.verdict ? `green: ${run.verdict.isGreen}` : run.reason)
      },
    ),
    { seed: 8472, numRuns: Number(process.env.PROPERTY_RUNS ?? 12) },
  )
  expect([...outcomes]).toEqual(expect.arrayContaining(['green: true', 'check-failed']))
})
