/** DSH 0.2.x. */
import type { Context } from '@deepseek-ai/cordis'
import { Refusal } from '../../contract/refusal.ts'
import type { Line } from '../common/line.ts'
import { find, need } from '../common/services.ts'
import type { Agent } from '../common/shapes.ts'
import { modelsOf } from './models.ts'
import { watchReviews } from './reviews.ts'
import {
  controllerOf,
  eventsOf,
  type FileReader,
  type Log,
  type PresetScopes,
  type WorkingDirectory,
} from './shapes.ts'

export const V02_NEEDS = [
  'sessionController.resolveAgent',
  'sessionController.create',
  'agents.get',
  'agents.list',
  'sessions.flush',
  'storageDomain.open',
]

/** Releases between the two lines have the same services, but wrap tool results as rc.8 does. */
const FLAT_RESULTS_FORMAT = 4

/** `agent-busy` means that the session is a subagent's. */
const NO_TOP_LEVEL_SESSION = ['session/not-found', 'session/agent-busy']

export function v02(ctx: Context): Line {
  const reviewOf = watchReviews(ctx)
  const modelMethods = modelsOf(ctx)

  /** The header keeps the directory that the session began in. Early releases cannot leave that one. */
  function directoryOf({ session }: Agent): string {
    return (ctx.get('workingDirectory') as WorkingDirectory | undefined)?.get(session) ?? session.header.cwd
  }

  async function resolveAgent(sessionId: string): Promise<Agent | undefined> {
    const found = await controllerOf(ctx).resolveAgent(sessionId)
    if ('error' in found) {
      if (NO_TOP_LEVEL_SESSION.includes(found.error.code)) return undefined
      throw found.error
    }
    if (found.agent.session.header.version < FLAT_RESULTS_FORMAT) {
      throw new Refusal('unsupported-host', { detail: `session format ${FLAT_RESULTS_FORMAT}` })
    }
    return found.agent
  }

  return {
    name: 'v02',
    // DSH's plan policy is 500, and its plan status 501.
    guidanceOrder: 502,
    source: { kind: 'great-plan' },
    nestedCall: 'tool/ptc-dispatch',
    events: eventsOf,
    reader: session => seq => (session as Log).eventAt(seq),
    // A log does not load if a fork's stand-in for a result was rewritten twice, or into more than one block.
    resultOf: ({ id, content, isError }) => ({ content, isError, sealed: id?.startsWith('forked-tool-result-') }),
    withResult: (message, content) => ({ ...message, content }),
    replace: (startSeq, endSeq) => ({ op: 'replace', startSeq, endSeq }),
    fileText: file => (ctx.get('llm') as FileReader).fileRequestText(file),
    permissionName: agent => need(ctx, 'permissionPresets').current(agent.session),
    reviewedPermission: 'auto',
    directory: directoryOf,

    // With no agent in the context: for one whose directory has vanished, assembling would move it to another.
    async startingPrompt(agent, preset) {
      const prompt = need(ctx, 'systemPrompt')
      if (preset === null) return prompt.assemble({ scope: agent })
      const lease = await (find(ctx, 'agentPresets') as unknown as PresetScopes).acquireScope(preset)
      try {
        return await prompt.assemble({ scope: lease.key })
      } finally {
        await lease[Symbol.asyncDispose]()
      }
    },

    resolveAgent,
    async createAgent({ sessionId, location: { workspaceId, project, directory }, preset }) {
      const place = workspaceId === null ? { cwd: project } : { workspaceId }
      // Given an id that is in use, DSH makes a session under another.
      const created = await controllerOf(ctx).create({
        sessionId,
        ...place,
        ...(preset !== null && { agentPreset: preset }),
      })
      const agent = await resolveAgent(created.sessionId)
      if (!agent) throw new Error(`session ${created.sessionId} has no agent`)
      // Moved there as the source was. Created there, it could write wherever the planner had merely looked.
      if (directoryOf(agent) !== directory)
        await (ctx.get('workingDirectory') as WorkingDirectory).set(agent, directory)
      return agent
    },

    ownMethods: (agent, shared) => ({
      review: () => reviewOf(agent, shared),
      archived: () => find(ctx, 'workspaceRegistry')?.archivedSessionIds.includes(agent.id) ?? false,
      async summarizeBefore(plan, signal) {
        // An answer may be past the hook that waits for a summary. Its turn would end inside ours, and the log no
        // longer load.
        if (shared.openPlan() && !(await reviewOf(agent, shared))) throw new Refusal('compaction-cancelled')
        await shared.summarizeBefore(plan, signal)
      },
      async rename(title) {
        await controllerOf(ctx).rename({ sessionId: agent.id, title })
      },
      ...modelMethods(agent),
    }),
  }
}
