/** Runs a command as a session's own shell tool would, outside any tool call. It fails if any part of it does. */
import type { Context } from '@deepseek-ai/cordis'
import type { ShellResult } from '../port.ts'
import { find, need } from '../runtime/services.ts'
import type { Agent } from '../runtime/shapes.ts'
import { directoryOf } from './agents.ts'
import { strictScript } from './strict-script.ts'

export async function runShell(
  ctx: Context,
  agent: Agent,
  command: string,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<ShellResult> {
  const shell = need(ctx, 'shell', agent)
  const expired = AbortSignal.timeout(Math.ceil(timeoutMs))
  const over = new AbortController()
  const spec = shell.resolve({
    command: strictScript(command, shell.pwshPath === undefined ? 'bash' : 'powershell'),
    workdir: directoryOf(ctx, agent),
    sandboxPolicy: find(ctx, 'sandboxPolicy')?.resolve({ session: agent.session }),
    signal: AbortSignal.any([signal, expired, over.signal]),
    // The signal keeps the time, since DSH caps its own limit at ten minutes.
    timeoutMs,
    onExpiry: 'none',
  })
  try {
    const ran = await (await shell.execute(spec)).result()
    const { exitCode, aborted, stdout, stderr, sandbox } = ran
    const timedOut = ran.timedOut || (aborted && expired.aborted)
    return { exitCode, aborted, timedOut, stdout, stderr, denied: sandbox?.denied === true }
  } finally {
    // Ends whatever the command left running in the background.
    over.abort()
  }
}
