import { execFileSync } from 'node:child_process'
import { ASSESSMENT_WORDING } from '../../host/prompts/runs/assessment-wording.ts'
import type { ModelRequest, Reply } from './model.ts'
import { APPROVED, bash, call, MARKER, MARKER_FILE, news, submitPlan, wasDismissed } from './script.ts'

const CHECK = 'node --test'

const COPY = {
  en: {
    label: '**Demo: this is a scripted model.**',
    title: 'Demo plan',
    hint: 'Type `/plan add a --shout flag` to get a plan that really runs.',
    mending: 'The check failed: with the flag first, it is taken for the name. I will mend that.',
    givingUp: 'The check still fails, and my script has no way to mend it.',
    looking: 'First, a look at the project.',
    waiting: 'Say what to change and I will submit another draft, or type `/great-plan` to reopen this one.',
    tasks: ['Add the flag', 'Try it', 'Describe the flag', 'Record the run'],
    notes: [
      'greet.mjs takes --shout in any position. I kept its output in sample.txt, which the plan does not ask for.',
      'README.md shows the flag. There is no CHANGELOG.md, so I left that out.',
      `${MARKER_FILE} has one more line.`,
    ],
    assessed:
      'The flag and its description are there. `sample.txt` was not in the plan, and can go. `CHANGELOG.md` does not exist, so no follow-up is needed.',
    summary: 'Demo summary: the planner read README.md and greet.mjs. The project prints a greeting and has no flags.',
    plan: (draft: number) => `# Add a --shout flag (demo)

## Background

This plan comes from a scripted model, so it is the same whatever you ask. The phases below really run.

## Evidence

- \`README.md\` describes a small greeter.
- \`greet.mjs\` is its only source file.

## Phase 1: Add the flag

Make \`greet.mjs\` print its greeting in capitals when it gets \`--shout\`, and test that in \`greet.test.mjs\`.

Check: \`${CHECK}\`

## Phase 2: Describe it

Show the flag in \`README.md\`. If there is a \`CHANGELOG.md\`, add a line there too.

Check: \`grep -e --shout README.md\`

## Phase 3: Record the run

Append the line \`${MARKER.trim()}\` to \`${MARKER_FILE}\`, and print it. It holds one line for each time that a plan has run here.

This is draft ${draft}.
`,
  },
  zh: {
    label: '**演示：这是一个按脚本回答的模型。**',
    title: '演示计划',
    hint: '输入 `/plan 添加 --shout 选项`，即可得到一份会真正执行的计划。',
    mending: '检查未通过：选项写在前面时被当成了名字。我来修正。',
    givingUp: '检查仍未通过，而我的脚本里没有修正它的办法。',
    looking: '先看看这个项目。',
    waiting: '请告诉我要改什么，我会再提交一稿；也可以输入 `/great-plan` 重新打开这份计划。',
    tasks: ['添加选项', '试运行', '补充说明', '记录本次执行'],
    notes: [
      'greet.mjs 已支持 --shout，位置不限。我把输出留在了 sample.txt 中，计划并没有要求这个文件。',
      'README.md 已介绍该选项。项目中没有 CHANGELOG.md，因此略过。',
      `${MARKER_FILE} 多了一行。`,
    ],
    assessed: '选项和说明都已完成。`sample.txt` 不在计划之内，可以删除。`CHANGELOG.md` 并不存在，因此不需要后续计划。',
    summary: '演示摘要：规划者读过 README.md 和 greet.mjs。该项目会打印一句问候，目前没有任何选项。',
    plan: (draft: number) => `# 添加 --shout 选项（演示）

## 背景

这份计划来自按脚本回答的模型，无论你问什么，内容都一样。下面的各个阶段会真正执行。

## 依据

- \`README.md\` 描述了一个小小的问候程序。
- \`greet.mjs\` 是唯一的源文件。

## 第一阶段：添加选项

让 \`greet.mjs\` 在收到 \`--shout\` 时用大写字母输出问候，并在 \`greet.test.mjs\` 中测试。

验证：\`${CHECK}\`

## 第二阶段：补充说明

在 \`README.md\` 中介绍该选项。如果有 \`CHANGELOG.md\`，也在其中添加一行。

验证：\`grep -e --shout README.md\`

## 第三阶段：记录本次执行

在 \`${MARKER_FILE}\` 末尾追加一行 \`${MARKER.trim()}\`，并打印该文件。计划在这里每执行一次，文件就多一行。

这是第 ${draft} 稿。
`,
  },
}

/** Enough reading that compaction has something to remove. */
const EXPLORATION = [
  (text: string) => call('read', { file_path: 'README.md' }, text),
  () => bash('node --help'),
  () => bash('node -p process.versions'),
  () => call('read', { file_path: 'greet.mjs' }),
  () => bash('node greet.mjs Ada'),
  () => bash('ls -l'),
]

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

function executorReply(request: ModelRequest, copy: typeof COPY.en): Reply | undefined {
  const { messages, tools } = request
  const start = messages.findLastIndex(({ text }) => text.includes(APPROVED))
  if (start < 0) return undefined
  // PTC calls its tools from a program, and Minimal has little but a shell.
  const programs = tools.includes('run_code')
  const has = (tool: string) => programs || tools.includes(tool)
  const use = (tool: string, args: object) =>
    tools.includes(tool)
      ? call(tool, args)
      : call('run_code', { code: `return await tools.${tool}(${JSON.stringify(args)})`, description: tool })
  const shell = (command: string) => use('bash', { command, description: 'Run a command' })
  const rewrite = (path: string, content: string) =>
    has('write')
      ? [use('read', { file_path: path }), use('write', { file_path: path, content })]
      : [shell(`cat > ${path} <<'END'\n${content}END`)]

  const own = ownPhases(messages[start]!.text)
  const reports = messages[start]!.text.includes('finish_phase')
  const flawed = messages[start]!.text.includes(`"""\n${CHECK}\n`) && (own?.includes(0) ?? true)
  const tasks = [
    {
      phase: 0,
      steps: [
        ...rewrite('greet.mjs', flawed ? FLAWED_GREET : GREET),
        shell(`cat > greet.test.mjs <<'END'\n${GREET_TEST}END`),
      ],
    },
    { phase: 0, steps: [shell('node greet.mjs Ada --shout | tee sample.txt')] },
    { phase: 1, steps: rewrite('README.md', README) },
    { phase: 2, steps: [shell(`echo ${MARKER.trim()} >> ${MARKER_FILE} && cat ${MARKER_FILE}`)] },
  ]
    .map((task, index) => ({ ...task, content: copy.tasks[index]! }))
    .filter(({ phase }) => own?.includes(phase) ?? true)
  const todosAt = (current: number) =>
    has('todo_write')
      ? [
          use('todo_write', {
            todos: tasks.map(({ content }, index) => ({
              content,
              status: index < current ? 'completed' : index === current ? 'in_progress' : 'pending',
            })),
          }),
        ]
      : []
  const notes = copy.notes.filter((_, phase) => own?.includes(phase) ?? true).join('\n\n')
  const report = use('finish_phase', { status: 'done', notes })
  const mend = rewrite('greet.mjs', GREET)
  const replies: Reply[] = [
    ...tasks.flatMap(({ steps }, index) => [...todosAt(index), ...steps]),
    ...todosAt(tasks.length),
    ...(flawed
      ? [report, { ...mend[0]!, text: `${copy.label} ${copy.mending}`, delayMs: FAILURE_MS }, ...mend.slice(1)]
      : []),
    ...(reports ? [report] : []),
    { text: `${copy.label} ${notes}` },
  ]
  const step = messages.slice(start).filter(({ role }) => role === 'assistant').length
  const reply =
    (step >= replies.length - 1 ? afterOwnCheck(request, report, copy) : undefined) ??
    replies[isReported(request) ? replies.length - 1 : step]
  return reply && { delayMs: STEP_MS, ...reply }
}

const isReported = (request: ModelRequest) => news(request).some(({ text }) => text.startsWith('Recorded.'))

/** It cannot mend a check that the user made up, so it reports again for as long as it is asked to. */
function afterOwnCheck(request: ModelRequest, report: Reply, copy: typeof COPY.en): Reply | undefined {
  const heard = (pattern: RegExp) => news(request).some(({ text }) => pattern.test(text))
  if (heard(/Tries left|还可以尝试|^Great Plan[:：]/)) return report
  return heard(/report was not recorded|报告未被记录/) ? { text: `${copy.label} ${copy.givingUp}` } : undefined
}

/** Which of the demo's phases a first message assigns, from 0. Undefined if the plan runs whole. */
function ownPhases(message: string): number[] | undefined {
  const [, quoted] = /(?:Yours is|你负责的是) \S+\/\d+.*\n"""\n([^]*?)\n"""/.exec(message) ?? []
  return quoted === undefined
    ? undefined
    : [/Phase 1|第一/, /Phase 2|第二/, /Phase 3|第三/].flatMap((title, phase) => (title.test(quoted) ? phase : []))
}

/** Diffs and undo need a git repository. Without git the demo still runs. */
export function makeRepository(cwd: string): void {
  try {
    for (const args of [
      ['init', '--quiet'],
      ['add', '--all'],
    ])
      execFileSync('git', args, { cwd })
  } catch (error) {
    console.warn(
      `The sample workspace is no git repository, so the Plan tab has no diffs and no undo: ${(error as Error).message}`,
    )
  }
}

function speaksChinese({ messages }: ModelRequest): boolean {
  return messages.some(({ role, text }) => role === 'user' && /\p{Script=Han}/u.test(text))
}

/** The model behind `npm start` when there is no API key. */
export function demoScript(request: ModelRequest): Reply {
  const copy = COPY[speaksChinese(request) ? 'zh' : 'en']
  const labelled = (text: string) => `${copy.label} ${text}`
  if (request.kind === 'title') return { text: copy.title }
  // Slow enough to see the progress, and to cancel it.
  if (request.kind === 'summary') return { text: copy.summary, delayMs: 2000 }
  if (!request.planMode) return executorReply(request, copy) ?? { text: labelled(copy.hint) }
  const asksForAssessment = news(request).some(({ text }) =>
    Object.values(ASSESSMENT_WORDING).some(({ request }) => text.includes(request)),
  )
  if (asksForAssessment) return { text: labelled(copy.assessed) }
  if (wasDismissed(request)) return { text: labelled(copy.waiting) }

  const calls = request.messages.flatMap(message => message.calls)
  const drafts = calls.filter(({ name }) => name === 'exit_plan_mode').length
  const look = drafts === 0 ? EXPLORATION[calls.length] : undefined
  return look ? look(labelled(copy.looking)) : submitPlan(copy.plan(drafts + 1))
}
