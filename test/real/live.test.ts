// `npm run test:live` passes and fails when it should. Its provider here is the scripted model.
import { expect, onTestFinished, test } from 'vitest'
import { ScriptedModel } from '../dsh/model.ts'
import { finishPhase, phaseIn } from '../dsh/phases.ts'
import { NPM, run } from '../dsh/run.ts'
import { bash, call, submitPlan } from '../dsh/script.ts'

const PLAN = `# Shout

## Phase 1: The flag

Add it to \`greet.mjs\`.

Check: \`node greet.mjs Ada --shout\`

## Phase 2: The README

Describe it.

Check: \`grep -q capitals README.md\`
`
const GREET = `const greeting = "Hello, " + process.argv[2] + "!"
console.log(process.argv.includes("--shout") ? greeting.toUpperCase() : greeting)`

const QUESTION = call('ask_user_question', { questions: [{ id: 'q', question: 'Any short form?' }] })

/** `commands` are the work of each phase. */
async function liveWith(commands: string[]): Promise<string> {
  const model = new ScriptedModel(request => {
    if (request.kind !== 'turn') return { text: 'Shout' }
    const replies = request.planMode
      ? [QUESTION, submitPlan(PLAN)]
      : [bash(commands[phaseIn(request) - 1]), finishPhase(), { text: 'Over.' }]
    return replies[request.messages.filter(({ role }) => role === 'assistant').length]
  })
  await model.start()
  onTestFinished(() => model.stop())
  const provider = { DEEPSEEK_API_KEY: 'scripted', DEEPSEEK_BASE_URL: model.url, DEEPSEEK_SEARCH_BASE_URL: model.url }
  // Without its build, which would pull the plugin from under the other tests.
  return run([...NPM, 'run', '--ignore-scripts', 'test:live'], { env: { ...process.env, ...provider } })
}

test('with no key it refuses in one line', async () => {
  const env = { ...process.env, DEEPSEEK_API_KEY: ' ' }
  await expect(run([...NPM, 'run', '--silent', 'test:live'], { env })).rejects.toThrow(
    /exited with 1:\ntest:live needs DEEPSEEK_API_KEY.*\n$/,
  )
})

test('it passes when the work is done', async () => {
  const output = await liveWith([`echo '${GREET}' > greet.mjs`, 'echo "Pass --shout for capitals." >> README.md'])
  expect(output).toMatch(/Passed: 2 checked phases, [1-9]\d* tokens/)
}, 120_000)

test('it fails when the work is only claimed, and the checks are too weak to tell', async () => {
  await expect(liveWith(['true', 'true'])).rejects.toThrow('greet.mjs does not shout.')
}, 120_000)
