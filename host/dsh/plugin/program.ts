/** Runs a program in DSH's sandbox. It takes no shell, so it works the same beside bash and PowerShell. */
import { buffer } from 'node:stream/consumers'
import type { Context } from '@deepseek-ai/cordis'
import { orRefuse } from '../../contract/refusal.ts'
import type { ProgramOrder, ProgramResult } from '../port.ts'
import { need } from '../runtime/services.ts'

const GRACE_MS = 3000
const STDERR_BYTES = 4000

async function confined(ctx: Context, { argv, writable, mayRunUnconfined }: ProgramOrder): Promise<string[]> {
  try {
    return (await need(ctx, 'sandbox').confine(argv, { mode: 'workspace-write', workspaceRoot: writable })).argv
  } catch (error) {
    if (mayRunUnconfined) return argv
    throw error
  }
}

export async function runConfined(ctx: Context, order: ProgramOrder): Promise<ProgramResult> {
  const { directory, env, input, timeoutMs } = order
  const argv = await orRefuse('no-sandbox', () => confined(ctx, order))
  const child = need(ctx, 'subprocess').spawn({
    argv,
    cwd: directory,
    env,
    stdio: { stdin: input ? { data: input } : 'ignore', stdout: 'pipe', stderr: { maxBytes: STDERR_BYTES } },
    graceMs: GRACE_MS,
    signal: AbortSignal.timeout(timeoutMs),
  })
  const ended = child.done.finally(() => {
    child.terminate()
    return child.waitForExit()
  })
  const [{ exitCode }, stdout] = await Promise.all([ended, buffer(child.stdout)])
  return { exitCode, stdout, stderr: child.collected.stderr.readFrom(0).text }
}
