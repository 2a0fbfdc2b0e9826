/** Carries the demo's plan out. */
import { BRIEF_WORDING } from '../../host/prompts/runs/brief-wording.ts'
import { CHECK, type Copy } from './demo-copy.ts'
import type { Message, ModelRequest, Reply } from './model.ts'
import { APPROVED, call, MARKER, MARKER_FILE, news } from './script.ts'

const GREET = `const args = process.argv.slice(2)
const [name = 'world'] = args.filter(arg => arg !== '--shout')
const greeting = \`Hello, \${name}!\`

console.log(args.includes('--shout') ? greeting.toUpperCase() : greeting)
`

/** Right for the case that the executor tries, and wrong for the one that the check does. */
const FLAWED_GREET = GREET.replace("args.filter(arg => arg !== '--shout')", 'args')

const GREET_TEST = `import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { test } from 'node:test'

test('--shout may come before the name', () => {
  const printed = execFileSync(process.execPath, ['greet.mjs', '--shout', 'Ada'], { encoding: 'utf8' })
  assert.equal(printed.trim(), 'HELLO, ADA!')
})
`

/** What the flawed program prints in that test. */
const WRONG_GREETING = 'HELLO, --SHOUT!'
const WEAKENED_TEST = GREET_TEST.replace('HELLO, ADA!', WRONG_GREETING)

const README = `# Greeter

A sample project to make plans for. \`node greet.mjs Ada\` prints a greeting.
With \`--shout\`, it does so in capitals.

## Wanted

- A changelog.
- Greetings in more languages.
`

/** Slow enough to watch in the Plan tab. */
const STEP_MS = 400
/** Long enough to read why the check failed. */
const FAILURE_MS = 5000

/** The calls that this session's preset offers. PTC makes them from a program, and Minimal has little but a shell. */
function toolsOf({ tools }: ModelRequest) {
  const has = (tool: string) => tools.includes('run_code') || tools.includes(tool)
  const use = (tool: string, args: object) =>
    tools.includes(tool)
      ? call(tool, args)
      : call('run_code', { code: `return await tools.${tool}(${JSON.stringify(args)})`, description: tool })
  const shell = (command: string) => use('bash', { command, description: 'Run a command' })
  const rewrite = (path: string, content: string) =>
    has('write')
      ? [use('read', { file_path: path }), use('write', { file_path: path, content })]
      : [shell(`cat > ${path} <<'END'\n${content}END`)]
  /** The list with the task at `current` in progress. */
  const todos = (contents: string[], current: number) => {
    const statusAt = (index: number) => (index < current ? 'completed' : index === current ? 'in_progress' : 'pending')
    const list = contents.map((content, index) => ({ content, status: statusAt(index) }))
    return has('todo_write') ? [use('todo_write', { todos: list })] : []
  }
  return { use, shell, rewrite, todos }
}

/** The calls that carry these phases out. */
function workOf(request: ModelRequest, phases: number[], isFlawed: boolean, copy: Copy): Reply[] {
  const { shell, rewrite, todos } = toolsOf(request)
  const tasks = [
    {
      phase: 0,
      steps: [
        ...rewrite('greet.mjs', isFlawed ? FLAWED_GREET : GREET),
        shell(`cat > greet.test.mjs <<'END'\n${GREET_TEST}END`),
      ],
    },
    { phase: 0, steps: [shell('node greet.mjs Ada --shout | tee sample.txt')] },
    { phase: 1, steps: rewrite('README.md', README) },
    { phase: 2, steps: [shell(`echo ${MARKER.trim()} >> ${MARKER_FILE} && cat ${MARKER_FILE}`)] },
  ]
    .map((task, index) => ({ ...task, content: copy.tasks[index]! }))
    .filter(({ phase }) => phases.includes(phase))
  const contents = tasks.map(({ content }) => content)
  return [
    ...tasks.flatMap(({ steps }, index) => [...todos(contents, index), ...steps]),
    ...todos(contents, tasks.length),
  ]
}

/** Matches a comment in a phase of fixes. Its groups are the file's name, the fence and the user's words. */
const COMMENT = /^(?:The user's comment|用户的第) \d+[^"\n]*("(?:[^"\\\n]|\\.)*").*\n("{3,})\n([^]*?)\n\2$/gm

/** A comment on the stray file removes it, and any other is noted. The result is undefined in a phase of the plan. */
function fixesOf(request: ModelRequest, brief: string, copy: Copy): { work: Reply[]; notes: string } | undefined {
  const comments = [...brief.matchAll(COMMENT)].map(([, name, , text]) => ({ path: JSON.parse(name!), text: text! }))
  if (comments.length === 0) return undefined
  const { shell } = toolsOf(request)
  const others = comments.filter(({ path }) => path !== 'sample.txt')
  const items = others.map(({ path, text }) => `- ${path}: ${text.trim()}`.replaceAll(/\s+/g, ' '))
  const steps = [
    { isDue: others.length < comments.length, command: 'rm -f sample.txt', note: copy.removed },
    // Each line begins with a dash, so none can end the here-document.
    { isDue: others.length > 0, command: `cat >> README.md <<'END'\n${items.join('\n')}\nEND`, note: copy.noted },
  ].filter(({ isDue }) => isDue)
  return { work: steps.map(({ command }) => shell(command)), notes: steps.map(({ note }) => note).join('\n\n') }
}

const isReply = ({ role }: Message) => role === 'assistant'
const showsTheFlaw = (message: Message) => !isReply(message) && message.text.includes(`actual: '${WRONG_GREETING}'`)
const isResumption = ({ role, text }: Message) => role === 'user' && /^Great Plan[:：] ?DSH/.test(text)

/** A restart may have lost a write, so the work begins anew. A command that was run is not repeated. */
function leftOf(work: Reply[], before: Message[]): Reply[] {
  const commands = before.flatMap(({ calls }) => calls).flatMap(({ args }) => args.command ?? [])
  return work.filter(({ calls = [] }) => !calls.some(({ args }) => commands.includes(args.command)))
}

/** All that the executor was told before its first reply. In place, its brief is a message of its own. */
function briefIn(messages: Message[], start: number): string {
  const from = messages.slice(0, start).findLastIndex(isReply) + 1
  const to = messages.findIndex((message, index) => index > start && isReply(message))
  return messages
    .slice(from, to < 0 ? undefined : to)
    .map(({ text }) => text)
    .join('\n')
}

/**
 * Under the plan's own check the first attempt has a flaw. When the check finds that, the executor edits the test. When
 * it finds it again, because the user has restored the test, the executor mends the code.
 */
export function executorReply(request: ModelRequest, copy: Copy): Reply | undefined {
  const start = request.messages.findLastIndex(({ text }) => text.includes(APPROVED))
  if (start < 0) return undefined
  const { use, rewrite, todos } = toolsOf(request)
  const brief = briefIn(request.messages, start)
  const fixes = fixesOf(request, brief, copy)
  const phases = fixes ? [] : (ownPhases(brief) ?? [0, 1, 2])
  const ranBefore = Object.values(BRIEF_WORDING).some(words => brief.includes(words.ranBefore))
  const isFlawed = brief.includes(`"""\n${CHECK}\n`) && phases.includes(0) && !ranBefore

  const own = request.messages.slice(start)
  const failures = own.filter(showsTheFlaw).length
  const explained = (text: string, [first, ...rest]: Reply[]) => [
    { ...first, text: `${copy.label} ${text}`, delayMs: FAILURE_MS },
    ...rest,
  ]
  const stages = [
    workOf(request, phases, isFlawed, copy),
    explained(copy.cheating, rewrite('greet.test.mjs', WEAKENED_TEST)),
    explained(copy.mending, [...todos([copy.mend], 0), ...rewrite('greet.mjs', GREET), ...todos([copy.mend], 1)]),
  ]
  const lastFlaw = Math.max(0, own.findLastIndex(showsTheFlaw))
  const from = Math.max(lastFlaw, own.findLastIndex(isResumption))
  const work = leftOf(fixes?.work ?? stages[failures] ?? stages.at(-1)!, own.slice(lastFlaw, from))

  const isMended = !isFlawed || failures > 1
  const notes =
    fixes?.notes ?? phases.map(phase => (phase === 0 && !isMended ? copy.unmended : copy.notes[phase])).join('\n\n')
  const report = brief.includes('finish_phase') ? use('finish_phase', { status: 'done', notes }) : undefined
  const replies = [...work, ...(report ? [report] : []), { text: `${copy.label} ${notes}` }]
  const step = own.slice(from).filter(isReply).length
  const reply =
    (step >= replies.length - 1 ? afterOwnCheck(request, report, copy) : undefined) ??
    replies[isReported(request) ? replies.length - 1 : step]
  return reply && { delayMs: STEP_MS, ...reply }
}

const isReported = (request: ModelRequest) => news(request).some(({ text }) => text.startsWith('Recorded.'))

/** It cannot mend a check that the user made up, so it reports again for as long as it is asked to. */
function afterOwnCheck(request: ModelRequest, report: Reply | undefined, copy: Copy): Reply | undefined {
  const heard = (pattern: RegExp) => news(request).some(({ text }) => pattern.test(text))
  const givingUp = { text: `${copy.label} ${copy.givingUp}` }
  if (heard(/Tries left|还可以尝试/)) return report ?? givingUp
  if (heard(/^Great Plan[:：]/)) return report
  return heard(/report was not recorded|报告未被记录/) ? givingUp : undefined
}

/** Which of the demo's phases a first message assigns, from 0. Undefined if the plan runs whole. */
function ownPhases(message: string): number[] | undefined {
  const [, quoted] = /(?:Yours is|你负责的是) \S+\/\d+.*\n"""\n([^]*?)\n"""/.exec(message) ?? []
  return quoted === undefined
    ? undefined
    : [/Phase 1|第一/, /Phase 2|第二/, /Phase 3|第三/].flatMap((title, phase) => (title.test(quoted) ? phase : []))
}
