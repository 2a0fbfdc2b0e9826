/** The port, built on DSH's services. */
import type { Context } from '@deepseek-ai/cordis'
import type { Feature, Unavailable } from '../../contract.ts'
import { historiesIn } from '../history/histories.ts'
import { loadStockPruner } from '../history/trim.ts'
import { NESTED_CALL, PLAN_TOOL } from '../log/reader.ts'
import { onSubagentUsage } from '../log/usage.ts'
import type { Dispose, Dsh, Location, Session, Table } from '../port.ts'
import { watchQuestions } from '../review/questions.ts'
import { watchReviews } from '../review/reviews.ts'
import { find, lacks, need, on } from '../runtime/services.ts'
import type { Agent } from '../runtime/shapes.ts'
import { aroundActions } from '../session/actions.ts'
import { watchActivity } from '../session/activity.ts'
import { createAgent, resolveAgent } from '../session/agents.ts'
import { beforeRequest, retryMalformed } from '../session/bounds.ts'
import { countTokens, GUIDANCE_SECTION } from '../session/context.ts'
import { endLeftovers } from '../session/leftovers.ts'
import { modelsOf } from '../session/models.ts'
import { defaultPermissionIn, permissionsIn } from '../session/permissions.ts'
import { createSession } from '../session/session.ts'
import { afterCompaction, beforeStep, beforeTurn } from '../session/steps.ts'
import { addSessionTool, onProgress, toolDefinition } from '../session/work.ts'
import { numberingsIn } from '../upgrade/numberings.ts'
import { warn } from '../warnings.ts'
import { catalogIn, presetsIn } from './catalog.ts'
import { runConfined } from './program.ts'

const NEEDS: [Feature, string][] = [
  ['goal', 'goals'],
  ['permissions', 'permissionPresets'],
  ['images', 'attachments'],
  ['estimates', 'tokenMeter'],
  ['guidance', 'systemPrompt'],
  ['commands', 'commands'],
  ['instant', 'tokenMeter.estimateMessage'],
  // Without recall, what Instant hides could not be read back.
  ['instant', 'tools.register'],
  ['automatic', 'tokenMeter.estimateMessage'],
  ['recall', 'tools.register'],
  ['phases', 'tools.register'],
]

/** DSH's plan policy is 500, and its plan status 501. */
const GUIDANCE_ORDER = 502

export async function createDsh(ctx: Context, numberings: Table): Promise<Dsh> {
  const home = find(ctx, 'dshHomePath')?.()
  if (home) void endLeftovers(home)
  const reviewOf = watchReviews(ctx)
  const modelOf = modelsOf(ctx)
  const numberingOf = numberingsIn(ctx, numberings)
  const stockPruner = await loadStockPruner()
  const refused: Unavailable[] = []
  let lookAgain: ((sessionId: string) => void) | undefined
  const activity = watchActivity(ctx, sessionId => lookAgain?.(sessionId))
  const shared = { stockPruner, activity, reviewOf, answerQuestions: watchQuestions(ctx), modelOf, numberingOf }
  // Only a cache of the log as read so far. DSH keeps idle agents live, so it must not last as long as they do.
  const sessions = new WeakMap<Agent, WeakRef<Session>>()
  const sessionOf = (agent: Agent): Session => {
    const cached = sessions.get(agent)?.deref()
    if (cached) return cached
    const session = createSession(ctx, agent, shared)
    sessions.set(agent, new WeakRef(session))
    return session
  }

  return {
    unavailable: () => [
      ...NEEDS.flatMap(([feature, missing]) => (lacks(ctx, missing) ? [{ feature, missing }] : [])),
      ...refused,
    ],
    async open(sessionId) {
      const agent = await resolveAgent(ctx, sessionId)
      return agent && sessionOf(agent)
    },
    create: async request =>
      sessionOf(await createAgent(ctx, { ...request, location: asItIsNow(ctx, request.location) })),
    ...historiesIn(ctx, stockPruner, numberingOf, sessionOf, warn),
    glance(sessionId) {
      const agent = need(ctx, 'agents').get(sessionId)
      return {
        atWork: agent !== undefined && (agent.status === 'running' || activity.of(agent).delegating()),
        archived: find(ctx, 'workspaceRegistry')?.archivedSessionIds.includes(sessionId) ?? false,
      }
    },
    async sessionIds() {
      // Asked for at start-up, when the service may be yet to come.
      await new Promise(resolve => ctx.inject(['sessionQuery'], () => resolve(undefined)))
      return new Set((await need(ctx, 'sessionQuery').listSessions()).map(({ header }) => header.id))
    },
    catalog: () => catalogIn(ctx),
    presets: () => presetsIn(ctx),
    permissions: () => permissionsIn(ctx),
    defaultPermission: () => defaultPermissionIn(ctx),
    async readImage({ attachment }) {
      const { ref, data } = await need(ctx, 'attachments').readImage(attachment)
      return { mediaType: ref.mediaType, data: Buffer.from(data).toString('base64') }
    },
    countTokens: text => countTokens(ctx, text),

    addCommand: ({ name, description, hint, run }) =>
      registerWith(ctx, 'commands', scope =>
        need(scope, 'commands').register({
          name,
          description,
          ...(hint === undefined ? {} : { input: { hint } }),
          async handler({ agent, rawInput, signal }) {
            const { ok, text } = await run(sessionOf(agent), rawInput, signal)
            return { kind: ok ? 'success' : 'error', text }
          },
        }),
      ),
    addTool: (tool, features) =>
      registerWith(ctx, 'tools', scope => {
        try {
          return need(scope, 'tools').register(toolDefinition(tool, sessionOf))
        } catch (error) {
          refused.push(...features.map(feature => ({ feature, missing: `tools.register(${tool.name})` })))
          warn(`${tool.name} could not be registered: ${String(error)}`)
          return undefined
        }
      }),
    addSessionTool: (...given) => addSessionTool(ctx, sessionOf, ...given),
    onProgress: listener => void (lookAgain = onProgress(ctx, sessionOf, listener)),
    onSubagentUsage: listener => onSubagentUsage(ctx, listener),
    addGuidance(text) {
      ctx.inject(
        ['systemPrompt'],
        scope =>
          void need(scope, 'systemPrompt').section({
            name: GUIDANCE_SECTION,
            order: GUIDANCE_ORDER,
            text: ({ agent }) => (agent ? text(sessionOf(agent)) : ''),
          }),
      )
    },
    afterPlan: listener =>
      void on(ctx, 'session/event', (session, { type, data }) => {
        const isCall = type === 'tool/call' || type === NESTED_CALL
        if (isCall && (data as { name: string }).name === PLAN_TOOL) listener(session.id)
      }),
    afterCompaction: listener => afterCompaction(ctx, sessionOf, listener),
    beforeStep: listener => beforeStep(ctx, sessionOf, listener),
    beforeTurn: listener => beforeTurn(ctx, sessionOf, listener),
    beforeRequest: listener => beforeRequest(ctx, sessionOf, listener),
    retryMalformed: listener => retryMalformed(ctx, sessionOf, listener),
    aroundActions: listener => aroundActions(ctx, sessionOf, listener),
    runConfined: order => runConfined(ctx, order),
    home: () => need(ctx, 'dshHomePath')(),
    warn,
  }
}

/** A workspace that was removed and added again has another id. */
function asItIsNow(ctx: Context, location: Location): Location {
  if (location.workspaceId === null) return location
  const candidates =
    find(ctx, 'workspaceRegistry')
      ?.list()
      .filter(({ path }) => path === location.project) ?? []
  const workspace = candidates.find(({ id }) => id === location.workspaceId) ?? candidates[0]
  return { ...location, workspaceId: workspace?.id ?? null }
}

/** Registers once the service is there. Cordis disposes a moment late, so the name is freed by hand. */
function registerWith(ctx: Context, service: string, register: (scope: Context) => Dispose | undefined): Dispose {
  let unregister: Dispose | undefined
  let withdrawn = false
  const fiber = ctx.inject([service], scope => {
    if (!withdrawn) unregister = register(scope)
  })
  return () => {
    withdrawn = true
    unregister?.()
    void fiber.dispose()
  }
}
