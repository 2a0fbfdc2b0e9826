import { relative, sep } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { ErrorCode } from '../../contract.ts'
import { failureOf, Refusal } from '../../contract/refusal.ts'
import type { Files } from '../port/files.ts'
import type { Agent, DshSession } from '../runtime/shapes.ts'
import { directoryOf } from './agents.ts'

type Target = object

interface FileSystem {
  resolve(path: string, options?: { cwd: string }): Promise<Target>
  processPath(target: Target): string
  contains(parent: Target, child: Target): boolean
  stat(target: Target): Promise<{ size?: number } | undefined>
  readText(target: Target): Promise<string>
  writeText(
    target: Target,
    text: string,
    intent: { kind: 'createIfAbsent' } | undefined,
    signal: undefined,
    policy: unknown,
  ): Promise<unknown>
}

const CODES: Record<string, ErrorCode> = {
  FS_NOT_FOUND: 'file-missing',
  FS_NOT_TEXT: 'file-not-text',
  FS_NOT_REGULAR_FILE: 'file-is-folder',
  FS_NOT_OBSERVED: 'file-exists',
  FS_SANDBOX_DENIED: 'file-denied',
}

export function filesOf(ctx: Context, agent: Agent): Files {
  async function at<T>(
    path: string,
    work: (fs: FileSystem, target: Target) => Promise<T>,
  ): Promise<T & { path: string }> {
    // The host's own service, since a preset can mount one that ignores permissions.
    const fs = ctx.get('fs') as FileSystem | undefined
    if (!fs) throw new Refusal('unsupported-host', { detail: 'fs' })
    try {
      const cwd = directoryOf(ctx, agent)
      const [directory, target] = await Promise.all([fs.resolve(cwd), fs.resolve(path, { cwd })])
      if (!fs.contains(directory, target)) throw new Refusal('file-outside', { detail: path })
      return {
        ...(await work(fs, target)),
        path: relative(fs.processPath(directory), fs.processPath(target)).replaceAll(sep, '/'),
      }
    } catch (error) {
      if (error instanceof Refusal) throw error
      const code = CODES[(error as { code?: string }).code ?? '']
      throw new Refusal(code ?? 'file-failed', { detail: code ? path : `${path}: ${failureOf(error).detail}` })
    }
  }

  return {
    read: (path, maxBytes) =>
      at(path, async (fs, target) => {
        if (((await fs.stat(target))?.size ?? 0) > maxBytes) throw new Refusal('file-too-long', { detail: path })
        return { text: await fs.readText(target) }
      }),
    write: (path, text, overwrite) =>
      at(path, async (fs, target) => {
        const policies = ctx.get('sandboxPolicy') as { resolve(request: { session: DshSession }): unknown } | undefined
        await fs.writeText(
          target,
          text,
          overwrite ? undefined : { kind: 'createIfAbsent' },
          undefined,
          policies?.resolve({ session: agent.session }),
        )
        return {}
      }),
  }
}
