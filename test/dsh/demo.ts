import { ASSESSMENT_WORDING } from '../../host/prompts/runs/assessment-wording.ts'
import { COPY } from './demo-copy.ts'
import { executorReply } from './demo-executor.ts'
import type { ModelRequest, Reply } from './model.ts'
import { bash, call, news, submitPlan, wasDismissed } from './script.ts'
import { commitAll, git } from './tree.ts'

/** Enough reading that compaction has something to remove. */
const EXPLORATION = [
  (text: string) => call('read', { file_path: 'README.md' }, text),
  () => bash('node --help'),
  () => bash('node -p process.versions'),
  () => call('read', { file_path: 'greet.mjs' }),
  () => bash('node greet.mjs Ada'),
  () => bash('ls -l'),
]

/** Diffs, undo and commits need a git repository. This one has a user of its own. Without git the demo still runs. */
export function makeRepository(cwd: string): void {
  try {
    commitAll(cwd)
    git(cwd, 'branch', '-M', 'main')
    git(cwd, 'config', 'user.name', 'Demo')
    git(cwd, 'config', 'user.email', 'demo@example.com')
    git(cwd, 'config', 'commit.gpgSign', 'false')
  } catch (error) {
    console.warn(
      `The sample workspace is no git repository, so the Plan tab has no diffs, undo or commits: ${(error as Error).message}`,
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
  const assessment = news(request).find(({ text }) =>
    Object.values(ASSESSMENT_WORDING).some(({ request }) => text.includes(request)),
  )
  // The request lists the tests that the run changed in this form.
  if (assessment)
    return { text: labelled(assessment.text.includes('- "greet.test.mjs" (') ? copy.assessedCheat : copy.assessed) }
  if (wasDismissed(request)) return { text: labelled(copy.waiting) }

  const calls = request.messages.flatMap(message => message.calls)
  const drafts = calls.filter(({ name }) => name === 'exit_plan_mode').length
  const look = drafts === 0 ? EXPLORATION[calls.length] : undefined
  return look ? look(labelled(copy.looking)) : submitPlan(copy.plan(drafts + 1))
}
