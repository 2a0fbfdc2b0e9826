/** Runs a command as a session's own shell tool would, outside any tool call. It fails if any part of it does. */
import { readFile } from 'node:fs/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { Printed, ShellOrder, ShellResult } from '../port.ts'
import { find, need } from '../runtime/services.ts'
import type { Agent, ShellExecution, ShellStream } from '../runtime/shapes.ts'
import { warn } from '../warnings.ts'
import { directoryOf } from './agents.ts'
import { endLeftovers, Trace } from './leftovers.ts'
import { type Dialect, strictScript, takeFailedLine } from './strict-script.ts'

const SPILL_POLL_MS = 500

/**
 * The script itself extends its path. DSH looks for the shell and the sandbox's launcher on the path that it is given,
 * and an executor can write to a project's folders.
 */
const PROGRAMS_FIRST: Record<Dialect, string> = {
  bash: 'PATH="$GREAT_PLAN_PROGRAMS:$PATH"; ',
  powershell: '$env:PATH = $env:GREAT_PLAN_PROGRAMS + $(if ($IsLinux -or $IsMacOS) { ":" } else { ";" }) + $env:PATH; ',
}

/** DSH keeps a long stream's end in memory, and the whole of it in a spill file. */
async function wholeOf({ text, truncated, spillPath }: ShellStream): Promise<Printed> {
  if (!truncated || spillPath === undefined) return { text, truncated }
  try {
    return { text: await readFile(spillPath, 'utf8'), truncated: false }
  } catch (error) {
    warn(`could not read all of a check's output: ${String(error)}`)
    return { text, truncated }
  }
}

const spillsOf = ({ observed }: ShellExecution): string[] =>
  [observed.stdout, observed.stderr].flatMap(stream => stream.readFrom(Infinity).spillPath ?? [])

/** DSH names a spill file only when asked, so it is asked while the command runs, in case DSH is killed. */
async function resultOf(execution: ShellExecution, trace: Trace): ReturnType<ShellExecution['result']> {
  const noteSpills = (): void => trace.noteSpills(spillsOf(execution))
  const polling = setInterval(noteSpills, SPILL_POLL_MS)
  try {
    return await execution.result()
  } finally {
    clearInterval(polling)
    noteSpills()
  }
}

export async function runShell(ctx: Context, agent: Agent, command: string, order: ShellOrder): Promise<ShellResult> {
  const { timeoutMs, signal, env, programs } = order
  const shell = need(ctx, 'shell', agent)
  const dialect = shell.pwshPath === undefined ? 'bash' : 'powershell'
  const home = need(ctx, 'dshHomePath')()
  await endLeftovers(home)

  const expired = AbortSignal.timeout(Math.ceil(timeoutMs))
  const over = new AbortController()
  const trace = new Trace(home)
  try {
    const spec = shell.resolve({
      command: (programs ? PROGRAMS_FIRST[dialect] : '') + strictScript(command, dialect),
      workdir: order.directory ?? directoryOf(ctx, agent),
      env: { ...env, ...trace.env, ...(programs && { GREAT_PLAN_PROGRAMS: programs }) },
      sandboxPolicy: find(ctx, 'sandboxPolicy')?.resolve({ session: agent.session, mode: order.sandbox }),
      signal: AbortSignal.any([signal, expired, over.signal]),
      // The signal keeps the time, since DSH caps its own limit at ten minutes.
      timeoutMs,
      onExpiry: 'none',
    })
    const ran = await resultOf(await shell.execute(spec), trace)
    const { exitCode, aborted, sandbox } = ran
    const timedOut = ran.timedOut || (aborted && expired.aborted)
    const [stdout, stderr] = await Promise.all([wholeOf(ran.stdout), wholeOf(ran.stderr)])
    const [out, err] = [takeFailedLine(stdout.text), takeFailedLine(stderr.text)]
    return {
      exitCode,
      aborted,
      timedOut,
      denied: sandbox?.denied === true,
      failedLine: err.line ?? out.line,
      stdout: { ...stdout, text: out.text },
      stderr: { ...stderr, text: err.text },
    }
  } finally {
    // Ends whatever the command left running in the background.
    over.abort()
    await trace.remove()
  }
}
