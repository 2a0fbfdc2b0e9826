/** The slices of DSH's own objects that only 0.2.x has. */
import type { Context } from '@deepseek-ai/cordis'
import type { Agent, DshSession, LogEvent, Selection } from '../common/shapes.ts'

interface SessionController {
  resolveAgent(sessionId: string): Promise<{ agent: Agent } | { error: Error & { code: string } }>
  create(request: {
    sessionId: string
    workspaceId?: string
    cwd?: string
    agentPreset?: string
  }): Promise<{ sessionId: string }>
  rename(request: { sessionId: string; title: string }): Promise<unknown>
  selectModel(request: { sessionId: string } & Selection): Promise<unknown>
}

export interface Log extends DshSession {
  eventAt(seq: number): LogEvent | undefined
  snapshotEvents(from?: number): readonly LogEvent[]
}

export interface FileReader {
  fileRequestText(file: unknown): string
}

export interface WorkingDirectory {
  get(session: DshSession): string
  set(agent: Agent, directory: string): Promise<unknown>
}

export interface PresetScopes {
  acquireScope(id: string): Promise<{ key: object } & AsyncDisposable>
}

export function controllerOf(ctx: Context): SessionController {
  return ctx.get('sessionController') as SessionController
}

export function eventsOf(session: DshSession, from?: number): readonly LogEvent[] {
  return (session as Log).snapshotEvents(from)
}
