/** Runs a check's commands in a session, and says how that went. It knows nothing of runs. */
import { type CheckResult, hasFailed, splitChecks } from '../contract.ts'
import { failureOf } from '../contract/refusal.ts'
import type { Printed, Session, ShellResult } from '../dsh/port.ts'
import { ranNoTests } from '../weakening/no-tests.ts'
import { environmentOf } from './environment.ts'
import { excerptOf, GAP } from './excerpt.ts'
import { keepLog, type LogHost } from './logs.ts'

/** This is what a shell answers for a command that it cannot find. */
const NOT_FOUND = 127

/** A terminal's colours, links and the like. Node's own remover takes quadratic time on links that never end. */
// oxlint-disable-next-line no-control-regex
const ESCAPES = /\u001B(?:\[[0-?]*[ -/]*[@-~]|\][^\u0007\u001B\n]*\u0007?|[ -/]*[0-~])?/g

type Shell = Pick<Session, 'shell' | 'location'>

interface Order {
  /** Whose log it is: any text that `readLog` and `removeLogs` are later given. */
  owner: string
  /** For all the commands together. */
  timeoutMs: number
  signal: AbortSignal
}

/** How one of a check's commands ended. */
interface Ending extends Pick<CheckResult, 'command' | 'outcome' | 'exitCode'> {
  failedLine?: number
  streams: string[]
  truncated: boolean
}

export function begun(command: string): CheckResult {
  return { command, outcome: 'running', exitCode: null, output: '', cut: false, at: Date.now(), ms: 0 }
}

function outcomeOf({ exitCode, denied, timedOut, aborted }: ShellResult): CheckResult['outcome'] {
  if (timedOut) return 'timeout'
  if (aborted) return 'stopped'
  if (exitCode === 0) return 'passed'
  if (denied) return 'denied'
  return exitCode === NOT_FOUND ? 'missing' : 'failed'
}

function plainText({ text, truncated }: Printed): string {
  const plain = text.replaceAll(ESCAPES, '').replaceAll(/\r\n?/g, '\n').trimEnd()
  return truncated ? `${GAP}\n${plain}` : plain
}

async function runCommand(session: Shell, command: string, deadline: number, signal: AbortSignal): Promise<Ending> {
  const unstarted = { command, exitCode: null, streams: [], truncated: false }
  const timeoutMs = deadline - Date.now()
  if (timeoutMs <= 0) return { ...unstarted, outcome: 'timeout' }
  try {
    // The environment is found anew for each command, since the one before may have made the `.venv`.
    const ran = await session.shell(command, { timeoutMs, signal, ...environmentOf(session.location()) })
    const { exitCode, failedLine, stdout, stderr } = ran
    const streams = [stdout, stderr].map(plainText)
    const truncated = stdout.truncated || stderr.truncated
    return { command, outcome: outcomeOf(ran), exitCode, failedLine, streams, truncated }
  } catch (error) {
    if (signal.aborted) return { ...unstarted, outcome: 'stopped' }
    return { ...unstarted, outcome: 'unavailable', streams: [failureOf(error).detail ?? ''] }
  }
}

/** Where a check has several commands, each one's output stands under it. */
function transcriptOf(endings: Ending[], count: number): string[] {
  if (count === 1) return endings[0]!.streams
  return [endings.flatMap(({ command, streams }) => [`$ ${command}`, ...streams.filter(Boolean)]).join('\n')]
}

function culpritOf({ command, failedLine }: Ending, number: number, count: number): CheckResult['culprit'] {
  const text = failedLine === undefined ? undefined : command.split('\n')[failedLine - 1]
  if (text !== undefined) return { number, count, line: failedLine, text: text.trim() }
  return count > 1 ? { number, count, text: command } : undefined
}

/** Each command is a shell call of its own, and the first that does not pass ends the check. It never rejects. */
export async function execute(dsh: LogHost, session: Shell, check: string, order: Order): Promise<CheckResult> {
  const start = begun(check)
  const parts = splitChecks(check)
  // Dividers alone must not pass, so the shell gets them and refuses.
  const commands = parts.length > 0 ? parts : [check]
  const endings: Ending[] = []
  for (const command of commands) {
    endings.push(await runCommand(session, command, start.at + order.timeoutMs, order.signal))
    if (endings.at(-1)!.outcome !== 'passed') break
  }

  const last = endings.at(-1)!
  const ended = { ...start, outcome: last.outcome, exitCode: last.exitCode, ms: Date.now() - start.at }
  const failed = hasFailed(ended)
  const transcript = transcriptOf(endings, commands.length)
  const excerpt = excerptOf(failed ? last.streams : transcript, failed)
  const truncated = endings.some(ending => ending.truncated)
  const printed = endings.flatMap(({ streams }) => streams).filter(Boolean)
  // The tests may have run in the part of the output that was lost.
  const noTests = ended.outcome === 'passed' && !truncated && ranNoTests(printed.join('\n'))
  const log = printed.length > 0 && (await keepLog(dsh, order.owner, `${transcript.filter(Boolean).join('\n')}\n`))
  const culprit = failed && culpritOf(last, endings.length, commands.length)
  return {
    ...ended,
    ...excerpt,
    cut: excerpt.cut || truncated,
    ...(noTests && { noTests }),
    ...(culprit && { culprit }),
    ...(log && { log: { ...log, truncated } }),
  }
}
