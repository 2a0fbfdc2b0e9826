/** The port's session over one of DSH's agents. */
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { COMMANDS } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import { sessionHistory } from '../history/history.ts'
import type { Pruner } from '../history/trim.ts'
import { causeOf } from '../log/halts.ts'
import { isFromUser, newMessage, OUR_SOURCE, readUserMessage } from '../log/messages.ts'
import { LogReader } from '../log/reader.ts'
import type { PlanEntry, Session } from '../port.ts'
import type { watchQuestions } from '../review/questions.ts'
import type { watchReviews } from '../review/reviews.ts'
import { find, need, on, unwrap } from '../runtime/services.ts'
import type { Agent, Block, DshSession, ImageRef, Message } from '../runtime/shapes.ts'
import type { Numbering } from '../upgrade/numbering.ts'
import type { Activity } from './activity.ts'
import { directoryOf } from './agents.ts'
import { contextSize, hasImages, holds, startingTokens, summarizeBefore, summarizedThrough } from './context.ts'
import { inEmptyTurn } from './empty-turn.ts'
import { filesOf } from './files.ts'
import type { modelsOf } from './models.ts'
import { permissionAt, permissionOf, setPermissionOf } from './permissions.ts'
import { runShell } from './shell.ts'
import { logAfter } from './steps.ts'
import { sessionWork } from './work.ts'

/** Frozen, because Node adds a stack to an abort reason, and DSH then fails to log the end of the turn. */
const STOPPED_BY_USER = Object.freeze({ kind: 'user' } as const)

/** DSH's limit for the one-line summary of a notice. */
const SUMMARY_LENGTH = 120

/** What all sessions share for as long as the plugin is loaded. */
export interface Shared {
  stockPruner: Pruner | Error
  activity: Activity
  reviewOf: ReturnType<typeof watchReviews>
  answerQuestions: ReturnType<typeof watchQuestions>
  modelOf: ReturnType<typeof modelsOf>
  numberingOf(session: DshSession): Numbering
}

export function createSession(
  ctx: Context,
  agent: Agent,
  { stockPruner, activity, reviewOf, answerQuestions, modelOf, numberingOf }: Shared,
): Session {
  const { session, inbox } = agent
  const fileText = (file: unknown): string => need(ctx, 'llm').fileRequestText(file)
  const numbering = numberingOf(session)
  const asLogged = (plan: PlanEntry): PlanEntry => ({ ...plan, seq: numbering.logged(plan.seq) })
  const log = new LogReader(session, fileText, numbering)
  const waiting = (): Message[] => [...inbox.nextStep, ...inbox.nextTurn]
  // Steering puts it ahead of what the user has queued.
  const begin = (message: Message): void => (inbox.nextTurn.length > 0 ? agent.steer(message) : agent.followup(message))
  function notice(text: string, summary: string, id?: string): Message {
    const source = { ...OUR_SOURCE, form: 'notice', summary: summary.slice(0, SUMMARY_LENGTH).toWellFormed() }
    return { ...newMessage(text, source), ...(id && { id }) }
  }
  function openPlan(): PlanEntry | undefined {
    const last = log.entries().findLast(({ type }) => type === 'plan' || type === 'verdict' || type === 'turn-end')
    return last?.type === 'plan' && last.origin.kind === 'review' && self.running() ? last : undefined
  }

  const self: Session = {
    ...modelOf(agent),
    ...sessionHistory(ctx, session, () => unwrap(find(ctx, 'toolResultPruner', agent)) ?? stockPruner, numbering),
    ...sessionWork(ctx, agent, log, activity, numbering),
    id: agent.id,
    files: filesOf(ctx, agent),
    running: () => agent.status === 'running',
    entries: () => log.entries(),
    review: () => reviewOf(agent, { id: agent.id, watch: self.watch, stop: self.stop, openPlan }),
    watch(listener) {
      const disposers = [
        on(ctx, 'session/event', changed => {
          if (changed === session) listener()
        }),
        on(ctx, 'agent/status', change => {
          if (change.agent === agent) listener()
        }),
        activity.onRequest(agent, listener),
      ]
      return () => {
        for (const dispose of disposers) dispose()
      }
    },
    async flush() {
      await need(ctx, 'sessions').flush(session)
    },
    stop: () => agent.cancel(STOPPED_BY_USER, { keepInbox: true }),
    halt: halt => agent.cancel(causeOf(halt), { keepInbox: true }),
    answer(callId, answers) {
      const asked = log.asked()
      return asked?.kind === 'question' && asked.callId === callId && answerQuestions(agent, asked.questions, answers)
    },

    queued: () =>
      waiting()
        .filter(isFromUser)
        .map(message => readUserMessage(message, fileText)),
    withdraw: messageId => void inbox.remove(messageId),
    // Straight into the inbox, as `/plan` does it: `prompt` would have us decode and upload stored images again.
    async send({ deliveryId, text, images, follower }) {
      const attachments = images.map(({ attachment }): Block => ({ type: 'image', attachment: attachment as ImageRef }))
      const message = newMessage(text, { kind: 'user', rpcId: deliveryId }, attachments)
      if (follower) logAfter(ctx, agent, message, notice(follower.text, follower.summary))
      begin(message)
    },
    steer: text => agent.steer(newMessage(text, { kind: 'user' })),
    wake: (text, summary, id) => begin(notice(text, summary, id)),
    // Not through the inbox: DSH takes messages out of it and flushes before it logs them, and a crash there loses
    // them.
    inject({ deliveryId, text, follower }) {
      const stopListening = on(ctx, 'agent/pre-step', (step, next) => {
        if (step.agent !== agent) return next()
        stopListening()
        session.append('user/message', newMessage(text, { kind: 'user', rpcId: deliveryId }), { surfaceOp: 'append' })
        if (follower) self.remind(follower.text, follower.summary)
        return next()
      })
      return stopListening
    },
    addCard(text) {
      // Written as DSH writes a command's card. A real command would let anyone forge the proof of an execution.
      const commandId = `great-plan-${randomUUID()}`
      session.append('command/run', { commandId, name: COMMANDS.link, source: { kind: 'user' } })
      session.append('command/done', { commandId, kind: 'success', text })
    },
    async rename(title) {
      await need(ctx, 'sessionController').rename({ sessionId: agent.id, title })
    },
    storePausedGoal(objective) {
      const goals = need(ctx, 'goals', agent)
      if (goals.get(agent)) return
      // With no wait between the two, or DSH starts a round. As the agent, or the pause stops its turn.
      need(ctx, 'agents').withInitiator(agent, () => {
        const { id, revision } = goals.create(agent, { objective })
        goals.pause(agent, { id, revision })
      })
    },
    completePausedGoal: objective => closePausedGoal(ctx, agent, objective, 'complete'),
    clearPausedGoal: objective => closePausedGoal(ctx, agent, objective, 'clear'),

    preset: () => find(ctx, 'agentPresets')?.composedPreset(agent.ctx) ?? null,
    location() {
      const project = session.header.cwd
      const workspace = find(ctx, 'workspaceRegistry')
        ?.list()
        .find(({ path, sessionIds }) => path === project && sessionIds.includes(agent.id))
      return { directory: directoryOf(ctx, agent), project, workspaceId: workspace?.id ?? null }
    },
    archived: () => find(ctx, 'workspaceRegistry')?.archivedSessionIds.includes(agent.id) ?? false,
    hasTool: name => find(ctx, 'tools')?.get(name, agent) !== undefined,
    shell: (command, order) => runShell(ctx, agent, command, order),
    inPlanMode() {
      const mode = find(ctx, 'planMode', agent)?.get(agent)
      return mode?.pending ?? mode?.active ?? false
    },
    canPlan: () => find(ctx, 'planMode', agent) !== undefined,
    setPlanMode: active => void need(ctx, 'planMode', agent).set(agent, active),
    hasImages: from => hasImages(agent, from && asLogged(from)),
    permission: () => permissionOf(ctx, agent),
    permissionAt: seq => permissionAt(ctx, agent, numbering.logged(seq)),
    setPermission: permission => setPermissionOf(ctx, agent, permission),

    canSummarize: () => find(ctx, 'compaction', agent) !== undefined,
    async summarizeBefore(plan, signal) {
      // An answer may be past the hook that waits for a summary. Its turn would end inside ours, and the log would not
      // load again.
      if (openPlan() && !(await self.review())) throw new Refusal('compaction-cancelled')
      await summarizeBefore(ctx, agent, asLogged(plan), signal, self.review)
    },
    summarizedThrough: () => numbering.known(summarizedThrough(agent)),
    inEmptyTurn: work => inEmptyTurn(ctx, agent, work),
    contextSize: plan => contextSize(ctx, agent, asLogged(plan)),
    startingTokens: preset => startingTokens(ctx, agent, preset),
    holds: (...sought) => holds(session.deriveMessages(), ...sought),
    remind: (text, summary, id) =>
      void session.append('user/message', notice(text, summary, id), { surfaceOp: 'append' }),
  }
  return self
}

function closePausedGoal(ctx: Context, agent: Agent, objective: string, how: 'complete' | 'clear'): void {
  const goals = need(ctx, 'goals', agent)
  const goal = goals.get(agent)
  if (goal?.phase === 'paused' && goal.objective === objective.trim())
    goals[how](agent, { id: goal.id, revision: goal.revision })
}
