import type { ModelRequest, Reply } from './model.ts'
import { bash, call, lastCall, MARKER, MARKER_FILE, news, startsExecution, submitPlan, wasDismissed } from './script.ts'

const COPY = {
  en: {
    label: '**Demo: this is a scripted model.**',
    title: 'Demo plan',
    hint: 'Type `/plan add a marker file` to get a plan that really runs.',
    looking: 'First, a look at the project.',
    waiting: 'Say what to change and I will submit another draft, or type `/great-plan` to reopen this one.',
    running: 'Carrying out the plan.',
    finished: 'The command has run. It printed:',
    summary: 'Demo summary: the planner read README.md and greet.mjs. The project prints a greeting and has no marker.',
    plan: (draft: number) => `# Add a marker file (demo)

## Background

This plan comes from a scripted model, so it is the same whatever you ask. The step below really runs.

## Evidence

- \`README.md\` describes a small greeter.
- \`greet.mjs\` is its only source file.

## Handoff

1. Append the line \`${MARKER.trim()}\` to \`${MARKER_FILE}\`.
2. Print the file. It holds one line for each time that a plan has run here.

This is draft ${draft}.
`,
  },
  zh: {
    label: '**演示：这是一个按脚本回答的模型。**',
    title: '演示计划',
    hint: '输入 `/plan 添加一个标记文件`，即可得到一份会真正执行的计划。',
    looking: '先看看这个项目。',
    waiting: '请告诉我要改什么，我会再提交一稿；也可以输入 `/great-plan` 重新打开这份计划。',
    running: '开始执行计划。',
    finished: '命令已运行，输出如下：',
    summary: '演示摘要：规划者读过 README.md 和 greet.mjs。该项目会打印一句问候，目前没有标记文件。',
    plan: (draft: number) => `# 添加标记文件（演示）

## 背景

这份计划来自按脚本回答的模型，无论你问什么，内容都一样。下面的步骤会真正执行。

## 依据

- \`README.md\` 描述了一个小小的问候程序。
- \`greet.mjs\` 是唯一的源文件。

## 交接

1. 在 \`${MARKER_FILE}\` 末尾追加一行 \`${MARKER.trim()}\`。
2. 打印该文件。计划在这里每执行一次，文件就多一行。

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
  if (startsExecution(request)) {
    return bash(`echo ${MARKER.trim()} >> ${MARKER_FILE} && cat ${MARKER_FILE}`, labelled(copy.running))
  }
  if (!request.planMode) {
    const printed = `${copy.finished}\n\n\`\`\`\n${news(request)[0]?.text.trim()}\n\`\`\``
    return { text: labelled(lastCall(request)?.name === 'bash' ? printed : copy.hint) }
  }
  if (wasDismissed(request)) return { text: labelled(copy.waiting) }

  const calls = request.messages.flatMap(message => message.calls)
  const drafts = calls.filter(({ name }) => name === 'exit_plan_mode').length
  const look = drafts === 0 ? EXPLORATION[calls.length] : undefined
  return look ? look(labelled(copy.looking)) : submitPlan(copy.plan(drafts + 1))
}
